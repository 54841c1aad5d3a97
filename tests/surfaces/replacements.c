/* A replacement skin on pixels: the stock look, the guard, and the largest size. */
#include "materials.h"

#include <stdlib.h>
#include <string.h>

static mrw_draw_desc replaced(mrw_draw_desc draw, image pixels)
{
    const char *model = mrw_model_get_info(canvas.renderer, draw.model)->path;
    save_image(json("textures/%.*s/skin.tga", (int)strlen(model) - 4, model), pixels);
    return draw;
}

static const sample_texture plain = {"skin.bmp", .width = 4, .height = 4};

TEST(an_image_of_the_skin_s_own_colors_gives_the_stock_picture)
{
    const sample_texture skin = {"skin.bmp",
                                 .width = 2,
                                 .height = 2,
                                 .indices = (uint8_t[]){0, 1, 1, 1},
                                 .palette = (mrw_rgb[]){RED, BLUE},
                                 .palette_count = 2};
    const texel red = {200, 30, 10, 255}, blue = {30, 50, 180, 255};
    const uint32_t flags[] = {0, MRW_TEXTURE_CHROME, MRW_TEXTURE_ADDITIVE, MRW_TEXTURE_FLAT_SHADE};
    canvas.background = SLATE;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        mrw_draw_desc draw = SHEET(.texture = &skin, .flags = flags[i], .normal = {0.6f, 0, 0.8f});
        draw.light = (mrw_light){.ambient = 40, .shade = 120, .direction = {0, 0, -1}};
        SHOW(draw);
        picture stock = canvas.picture;
        SHOW(replaced(draw, (image){2, 2, (texel[]){red, blue, blue, blue}}));
        assert_non_null(mrw_model_find_replacement(canvas.renderer, draw.model, 0));
        assert_picture(&stock, 2);
    }
}

TEST(on_another_s_server_it_covers_what_the_skin_does)
{
    const image half = {2, 1, (texel[]){{20, 160, 40, 255}, {20, 160, 40, 0}}};
    mrw_draw_desc masked = replaced(SHEET(.texture = &plain, .flags = MRW_TEXTURE_MASKED), half);
    mrw_draw_desc additive = replaced(SHEET(.texture = &plain, .flags = MRW_TEXTURE_ADDITIVE),
                                      (image){1, 1, &(texel){0, 0, 0, 255}});
    SHOW(masked);
    assert_int_equal(canvas_count_covered(), SHEET_SIDE * SHEET_SIDE / 2);
    SHOW(additive);
    assert_color(0, 0, gray(0));

    mrw_set_connected(canvas.renderer, true);
    SHOW(masked);
    assert_int_equal(canvas_count_covered(), SHEET_SIDE * SHEET_SIDE);
    assert_color(-16, 0, fully_lit(GREEN));
    SHOW(additive);
    assert_color(0, 0, fully_lit(WHITE));
    mrw_set_connected(canvas.renderer, false);
}

TEST(the_largest_image_keeps_each_texel_and_has_mipmaps)
{
    enum {
        SIDE = 4096
    };
    uint8_t *file = malloc(18 + SIDE * SIDE);
    REQUIRE(file);
    memcpy(file, (uint8_t[18]){[2] = 3, [13] = SIDE >> 8, [15] = SIDE >> 8, [16] = 8}, 18);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        file[18 + i] = i % 2 ? 200 : 40;
    test_write_file(".", "models/texture/@large.tga", file, 18 + SIDE * SIDE);
    free(file);

    const sample_texture stub = {"@large.bmp", .width = 4};
    mrw_draw_desc small =
        replaced(QUAD(.texture = &plain, .x = 48), (image){1, 1, &(texel){200, 30, 10, 255}});
    SHOW(small, SHEET(.texture = &stub, .texels = {4000, 4000, 4064, 4064}));
    assert_color(0, 0, in_full_light(gray(40)));
    assert_color(1, 0, in_full_light(gray(200)));
    assert_color(48, 0, fully_lit(RED));
    SHOW(SHEET(.texture = &stub, .texels = {0, 0, SIDE - 37, SIDE - 37}));
    for (spot at = {0}; next_spot(&at);)
        assert_color(at.x, at.y, in_full_light(gray(120)));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(an_image_of_the_skin_s_own_colors_gives_the_stock_picture),
        CANVAS_TEST(on_another_s_server_it_covers_what_the_skin_does),
        CANVAS_TEST(the_largest_image_keeps_each_texel_and_has_mipmaps),
    };
    return MATERIALS_RUN("replacements", tests, argc, argv);
}
