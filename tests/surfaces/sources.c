/* From a document, a host's material or a server's message to the pixels. */
#include "diagnostics/comma_locale.h"
#include "materials.h"

#include <string.h>

#define DOCUMENT(texture, parameters)                                                              \
    "{'version': 1, 'materials': {'" texture "': {'program': 'studio', 'params': {" parameters     \
    "}}}}"
#define HALF_RED "'uBaseTint': [0.5, 1, 1, 1]"
#define REPLACED "'uBaseTexture': {'texture': 'base.png'}"

static const sample_texture slide = {.name = "Slide.bmp", .width = 1, .height = 1};

static void save_document(mrw_draw_desc draw, const char *text)
{
    const char *model = mrw_model_get_info(canvas.renderer, draw.model)->path;
    save_text(json("%.*s.mat", (int)strlen(model) - 4, model), text);
}

#define SAVED(start, gap, texture, path)                                                           \
    start "{" gap "'version': 1," gap "'materials': {'" texture "': {" gap                         \
          "'program': 'studio'," gap "'params': {'uBaseTint': [0.25, 0.5, 0.75, 1]," gap           \
          "'uBaseTexture': {'texture': '" path "'}}}}" gap "}" gap

TEST(a_document_gives_the_same_picture_however_it_was_saved)
{
    static const char *const ways[] = {
        SAVED("", "\n", "Slide.bmp", "art/base.png"),
        SAVED("\xEF\xBB\xBF", "\n", "Slide.bmp", "art/base.png"),
        SAVED("", "\r\n\t", "Slide.bmp", "art/base.png"),
        SAVED("\r\n", "\r", "SLIDE.BMP", "Art/BASE.PNG"),
        SAVED("", " ", "slide.bmp", "d\xC3\xA9j\xC3\xA0 vu/base.png"),
        SAVED("", "", "slide.bmp", "d\\u00e9j\\u00E0 vu\\/base.png"),
    };
    image base = speckles(8, 8, 1);
    save_image("art/base.png", base);
    save_image("d\xC3\xA9j\xC3\xA0 vu/base.png", base);
    mrw_draw_desc draw = SHEET(.texture = &slide);
    for (size_t i = 0; i < 2 * COUNT_OF(ways); i++) {
        if (i == COUNT_OF(ways))
            test_enter_comma_locale();
        save_document(draw, ways[i % COUNT_OF(ways)]);
        mrw_reload_materials(canvas.renderer, NULL);
        /* So that a shader, too, is written under the comma. */
        if (i == COUNT_OF(ways))
            mrw_reload_programs(canvas.renderer);
        canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(draw));
        for (spot at = {0}; next_spot(&at);)
            assert_color_within(
                at.x, at.y,
                in_full_light(product(sample(base, 0, at.u, at.v), (color){63.75, 127.5, 191.25})),
                2);
    }
    test_leave_comma_locale();
}

TEST(a_bad_document_leaves_the_model_its_stock_look)
{
    static const char *const documents[] = {
        "",
        "[]",
        "// mine\n" DOCUMENT("slide.bmp", HALF_RED),
        DOCUMENT("slide.bmp", HALF_RED ","),
        DOCUMENT("slide.bmp", HALF_RED ", " HALF_RED),
        DOCUMENT("slide.bmp", HALF_RED ", 'uWear': 0.5"),
        DOCUMENT("slide.bmp", HALF_RED ", 'uDissolve': 2"),
        DOCUMENT("slide.bmp", "'uBaseTexture': {'texture': 'art\\\\base.png'}"),
        DOCUMENT("grip.bmp", HALF_RED),
        "{'version': 1, 'materials': {'slide.bmp': {'program': 'absent'}}}",
    };
    mrw_draw_desc draw = QUAD(.texture = &slide);
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        save_document(draw, documents[i]);
        SHOW(draw);
        assert_color(0, 0, fully_lit(WHITE));
    }
}

/* Draws at the next of a row of places. */
static void draw_at(mrw_draw_desc draw, int place)
{
    mrw_transform bone = moved_to((float)(place * 20 - 50), 0, 0);
    draw.bones = &bone;
    canvas_draw(&draw);
}

static void require_row(const color *expected, int count)
{
    for (int place = 0; place < count; place++)
        assert_color(place * 20 - 50, 0, in_full_light(expected[place]));
}

static void reload_between_draws(const void *user)
{
    const mrw_draw_desc *draw = user;
    save_plain_image("base.png", (texel){200, 30, 10, 255});
    save_document(*draw, DOCUMENT("slide.bmp", REPLACED));
    draw_at(*draw, 0);
    save_plain_image("base.png", (texel){20, 160, 40, 255});
    draw_at(*draw, 1);
    save_document(*draw, DOCUMENT("slide.bmp", REPLACED ", " HALF_RED));
    draw_at(*draw, 2);
    save_text("base.png", "half written");
    draw_at(*draw, 3);
    save_document(*draw, "{");
    draw_at(*draw, 4);
}

TEST(a_reload_changes_later_draws_and_leaves_the_queued_ones)
{
    canvas_play(reload_between_draws, (mrw_draw_desc[]){QUAD(.texture = &slide)});
    require_row(
        (color[]){{200, 30, 10}, {20, 160, 40}, {10, 160, 40}, {127.5, 255, 255}, gray(255)}, 5);
}

static void edit_between_draws(const void *user)
{
    mrw_material_id material = material_of("studio", "'uBaseTexture': {'texture': 'red.png'}");
    mrw_draw_desc draw = with_material(*(const mrw_draw_desc *)user, material);
    draw_at(draw, 0);
    assert_ok(mrw_material_set_vec4(canvas.renderer, material, "uBaseTint",
                                    (float[]){0.5f, 0, 1, 1}, &test_error));
    draw_at(draw, 1);
    assert_ok(
        mrw_material_set_image(canvas.renderer, material, "uBaseTexture", "blue.png", &test_error));
    draw_at(draw, 2);
    assert_ok(mrw_material_set_scalar(canvas.renderer, material, "uDissolve", 1, &test_error));
    draw_at(draw, 3);
    mrw_material_destroy(canvas.renderer, material);
    draw_at(draw, 4);
}

TEST(a_packet_owns_its_material_s_values)
{
    save_plain_image("red.png", (texel){200, 30, 10, 255});
    save_plain_image("blue.png", (texel){30, 50, 180, 255});
    canvas_play(edit_between_draws, (mrw_draw_desc[]){QUAD(.texture = &slide)});
    require_row((color[]){{200, 30, 10}, {100, 0, 10}, {15, 0, 180}, gray(0), gray(255)}, 5);
}

static void deliver(void *user, uint32_t client, const mrw_message *message)
{
    (void)user, (void)client;
    assert_ok(mrw_receive_message(canvas.renderer, message->kind, message->payload, message->size,
                                  &test_error));
}

static void hear_a_server_between_draws(const void *user)
{
    mrw_draw_desc draw = *(const mrw_draw_desc *)user, bystander = draw;
    draw.entity = 5;
    bystander.entity = 6;
    mrw_sender *server = mrw_sender_create(&(mrw_sender_desc){.send = deliver}, &test_error);
    assert_ok(server && mrw_sender_add_client(server, 0, &test_error));
    draw_at(draw, 0);
    assert_ok(mrw_sender_bind(server, 5, "materials/skins.mat", "gold", &test_error));
    draw_at(draw, 1);
    draw_at(bystander, 2);
    assert_ok(mrw_sender_set_parameter(server, 5, "uWear", 1, &test_error));
    draw_at(draw, 3);
    assert_ok(mrw_sender_move(server, 5, 6, &test_error));
    draw_at(draw, 4);
    draw_at(bystander, 5);
    mrw_sender_clear(server, 5);
    mrw_sender_destroy(server);
}

TEST(a_server_s_binding_and_its_wear_change_only_that_entity_s_pixels)
{
    save_text("materials/skins.mat",
              "{'version': 1, 'materials': [{'name': 'gold', 'texture': 'slide.bmp', 'material': {"
              "'program': 'weapon_finish', 'params': {'uBaseTint': [1, 0.8, 0, 1],"
              "'uUnderlayTint': [0, 0, 0, 1], 'uOutlineMode': 1, 'uOutlineWidth': 2}}}]}");
    mrw_draw_desc draw = QUAD(.texture = &slide);
    save_document(draw, DOCUMENT("slide.bmp", HALF_RED ", 'uOutlineMode': 1, 'uOutlineWidth': 2"));
    mrw_set_connected(canvas.renderer, true);
    canvas_play(hear_a_server_between_draws, &draw);
    mrw_set_connected(canvas.renderer, false);
    const color own = {127.5, 255, 255}, gold = {255, 204, 0}, worn = {127.5, 102, 0};
    require_row((color[]){own, gold, own, worn, own, worn}, 6);
    /* Neither outline is drawn. */
    assert_int_equal(canvas_count_covered(), 6 * 16 * 16);
}

TEST(materials_are_drawn_among_many_of_a_hosts_skins_and_over_several_pages)
{
    const quad quads[] = {{.x = -20}, {.x = 0}, {.x = 20}};
    const mrw_host_skin skins[] = {{.texture = plain_texture(RED)},
                                   {.texture = plain_texture(GREEN)},
                                   {.texture = plain_texture(BLUE)}};
    const mrw_transform above = moved_to(0, 20, 0);
    mrw_draw_desc plain = load_quads(quads, COUNT_OF(quads));
    plain.host_skins = skins;
    mrw_draw_desc tinted = STUDIO(plain, "'uBaseTint': [0.5, 0.5, 0.5, 1]");
    tinted.bones = &above;
    const sample_texture wide = {.width = 4000, .height = 1, .palette = &SLATE, .palette_count = 1};
    SHOW(plain, tinted, plain, STUDIO(QUAD(.y = -20, .texture = &wide), "'uNoise': 0"),
         STUDIO(QUAD(.y = -40, .color = RED), "'uNoise': 0"));
    assert_color(20, 0, fully_lit(BLUE));
    assert_color(-20, 20, scaled(fully_lit(RED), 0.5));
    assert_color(20, 20, scaled(fully_lit(BLUE), 0.5));
    assert_color(0, -20, fully_lit(SLATE));
    assert_color(0, -40, fully_lit(RED));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_document_gives_the_same_picture_however_it_was_saved),
        CANVAS_TEST(a_bad_document_leaves_the_model_its_stock_look),
        CANVAS_TEST(a_reload_changes_later_draws_and_leaves_the_queued_ones),
        CANVAS_TEST(a_packet_owns_its_material_s_values),
        CANVAS_TEST(a_server_s_binding_and_its_wear_change_only_that_entity_s_pixels),
        CANVAS_TEST(materials_are_drawn_among_many_of_a_hosts_skins_and_over_several_pages),
    };
    return MATERIALS_RUN("sources", tests, argc, argv);
}
