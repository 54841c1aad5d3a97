/* Where skins live: in shared pages that grow, alone if too large, or in the host's textures. */
#include "quads.h"

#include <string.h>

#define SKIN_COUNT 64

static mrw_rgb skin_color(int number, int half)
{
    return (mrw_rgb){(uint8_t)(number * 3 + 10), (uint8_t)(number * 53), half ? 40 : 220};
}

static int cell_x(int number)
{
    return number % 8 * 16 - 56;
}

static int cell_y(int number)
{
    return number / 8 * 16 - 56;
}

/* Its upper and lower halves have colours that no other number has. */
static mrw_draw_desc load_numbered(int number, uint32_t width, uint32_t height)
{
    static uint8_t indices[512 * 512];
    memset(indices, 1, width * height);
    memset(indices, 0, width * (height / 2));
    const mrw_rgb palette[] = {skin_color(number, 0), skin_color(number, 1)};
    sample_texture skin = {.width = width,
                           .height = height,
                           .indices = indices,
                           .palette = palette,
                           .palette_count = COUNT_OF(palette)};
    return QUAD(.x = (float)cell_x(number), .y = (float)cell_y(number), .texture = &skin);
}

static mrw_draw_desc load_mixed(int number)
{
    return load_numbered(number, 1 + (uint32_t)number * 197 % 500,
                         32 + (uint32_t)number * 89 % 480);
}

static void require_numbered(int number)
{
    for (int i = 0; i < 16 * 16; i++) {
        int x = cell_x(number) + i % 16 - 8, row = i / 16;
        bool by_a_seam = row % 8 == 0 || row % 8 == 7;
        if (!by_a_seam)
            assert_color(x, cell_y(number) + 7 - row, fully_lit(skin_color(number, row / 8)));
    }
}

static void load_and_draw_each(const void *user)
{
    (void)user;
    int growths = 0;
    for (int i = 0; i < SKIN_COUNT; i++) {
        uint64_t before = mrw_get_gpu_bytes(canvas.renderer);
        mrw_draw_desc draw = load_mixed(i);
        canvas_draw(&draw);
        growths += mrw_get_gpu_bytes(canvas.renderer) > before + 512 * 512 * 4 - 1;
    }
    assert_true(growths >= 3);
}

TEST(pages_that_grow_midway_through_a_pass_keep_earlier_skins)
{
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        mrw_disconnect(canvas.renderer);
        canvas_frame(schedule, load_and_draw_each, NULL);
        for (int i = 0; i < SKIN_COUNT; i++)
            require_numbered(i);
    }
}

TEST(new_skins_take_the_room_of_unloaded_ones_without_harming_the_rest)
{
    mrw_draw_desc draws[SKIN_COUNT];
    const draw_list list = {draws, SKIN_COUNT};
    for (int i = 0; i < SKIN_COUNT; i++)
        draws[i] = load_mixed(i);
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, &list);
    assert_int_equal(mrw_get_stats(canvas.renderer)->draw_calls, 1);
    uint64_t bytes = mrw_get_gpu_bytes(canvas.renderer);

    for (int i = 0; i < SKIN_COUNT; i += 2) {
        mrw_model_unload(canvas.renderer, draws[i].model);
        draws[i] = load_numbered(i, 150, 140);
    }
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, &list);
    assert_int_equal(mrw_get_gpu_bytes(canvas.renderer), bytes);
    for (int i = 0; i < SKIN_COUNT; i++)
        require_numbered(i);
}

TEST(oversize_skins_share_a_call_with_the_pages)
{
    SHOW(load_numbered(0, 40, 40), load_numbered(1, 4000, 32), load_numbered(2, 32, 4000),
         load_numbered(3, 40, 40));
    assert_int_equal(mrw_get_stats(canvas.renderer)->draw_calls, 1);
    for (int i = 0; i < 4; i++)
        require_numbered(i);
}

TEST(the_skin_family_chooses_the_texture)
{
    const mrw_rgb colors[] = {RED, GREEN};
    const sample_texture textures[] = {{.palette = &colors[0], .palette_count = 1},
                                       {.palette = &colors[1], .palette_count = 1}};
    sample_corner corners[6];
    quad_corners(&(quad){0}, textures, corners);
    sample_submodel submodel = {.meshes = &(sample_mesh){corners, 2, 0}, .mesh_count = 1};
    sample_body_part part = {.submodels = &submodel, .submodel_count = 1};
    mrw_draw_desc draw = load_model((sample_model){.body_parts = &part,
                                                   .body_part_count = 1,
                                                   .textures = textures,
                                                   .texture_count = 2,
                                                   .skins = (const int16_t[]){0, 1},
                                                   .skin_count = 2,
                                                   .skin_reference_count = 1});
    for (draw.skin = 0; draw.skin < 3; draw.skin++) {
        SHOW(draw);
        assert_color(0, 0, fully_lit(colors[draw.skin == 1]));
    }
}

TEST(host_skins_replace_only_the_textures_that_they_name)
{
    const quad quads[] = {{.x = -20}, {.color = GREEN}, {.x = 20}, {.x = 40}};
    const mrw_host_skin skins[] = {{.texture = plain_texture(RED)},
                                   {0},
                                   {.texture = plain_texture(BLUE)},
                                   {.texture = plain_texture(SLATE)}};
    mrw_draw_desc draw = load_quads(quads, COUNT_OF(quads));
    draw.host_skins = skins;
    SHOW(draw);
    assert_color(-20, 0, fully_lit(RED));
    assert_color(0, 0, fully_lit(GREEN));
    assert_color(20, 0, fully_lit(BLUE));
    assert_color(40, 0, fully_lit(SLATE));
}

static void rewrite_between_draws(const void *user)
{
    const mrw_rgb colors[] = {RED, GREEN, BLUE};
    mrw_draw_desc draw = *(const mrw_draw_desc *)user;
    canvas.gl.BindTexture(GL_TEXTURE_2D, draw.host_skins->texture);
    for (int i = 0; i < 3; i++) {
        canvas.gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, &colors[i]);
        mrw_transform place = moved_to((float)i * 20, 0, 0);
        draw.bones = &place;
        canvas_draw(&draw);
    }
}

TEST(a_host_skin_rewritten_between_draws_shows_what_it_held_at_each)
{
    mrw_draw_desc draw = QUAD(.color = WHITE);
    draw.host_skins = &(mrw_host_skin){plain_texture(WHITE), .rewritten = true};
    canvas_play(rewrite_between_draws, &draw);
    assert_color(0, 0, fully_lit(RED));
    assert_color(20, 0, fully_lit(GREEN));
    assert_color(40, 0, fully_lit(BLUE));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(pages_that_grow_midway_through_a_pass_keep_earlier_skins),
        CANVAS_TEST(new_skins_take_the_room_of_unloaded_ones_without_harming_the_rest),
        CANVAS_TEST(oversize_skins_share_a_call_with_the_pages),
        CANVAS_TEST(the_skin_family_chooses_the_texture),
        CANVAS_TEST(host_skins_replace_only_the_textures_that_they_name),
        CANVAS_TEST(a_host_skin_rewritten_between_draws_shows_what_it_held_at_each),
    };
    return CANVAS_RUN(tests, argc, argv);
}
