/* How each render mode and texture flag blends, writes depth and takes fog. */
#include "quads.h"

#include <math.h>

#define AMOUNT 160
#define OPACITY (AMOUNT / 255.0)
#define WRITTEN 0.5f
#define UNWRITTEN 1.0f

static const mrw_shading shadings[] = {MRW_SHADING_GOLDSRC, MRW_SHADING_XASH3D};
static const mrw_rgb skin = {120, 80, 160};

static mrw_draw_desc in_mode(mrw_draw_desc draw, mrw_render_mode mode, uint8_t amount)
{
    draw.render_mode = mode;
    draw.render_amount = amount;
    return draw;
}

/* In half light, so that what is lit differs from what is not. */
static void show_over_slate(uint32_t flags, mrw_render_mode mode)
{
    mrw_draw_desc draw = QUAD(.color = skin, .flags = flags);
    draw.light.ambient = 128;
    draw.render_color = GREEN;
    canvas.background = SLATE;
    SHOW(in_mode(draw, mode, AMOUNT));
}

static color half_lit(void)
{
    return scaled(color_of(skin), brightness(canvas.shading, NEUTRAL_GAMMA, 128));
}

TEST(normal_mode_is_opaque_whatever_the_amount)
{
    show_over_slate(0, MRW_RENDER_NORMAL);
    assert_color(0, 0, half_lit());
    assert_depth(0, 0, WRITTEN);
}

TEST(the_four_translucent_modes_blend_by_amount_and_write_depth)
{
    for (mrw_render_mode mode = MRW_RENDER_COLOR; mode <= MRW_RENDER_SOLID; mode++) {
        show_over_slate(0, mode);
        assert_color(0, 0, mixed(color_of(SLATE), half_lit(), OPACITY));
        assert_depth(0, 0, WRITTEN);
    }
}

TEST(additive_mode_adds_the_unlit_skin_and_writes_no_depth)
{
    show_over_slate(0, MRW_RENDER_ADDITIVE);
    assert_color(0, 0, added(color_of(SLATE), scaled(color_of(skin), OPACITY)));
    assert_depth(0, 0, UNWRITTEN);
}

TEST(every_mode_is_hidden_by_what_is_nearer)
{
    mrw_draw_desc wall = QUAD(.z = 10, .color = RED), behind = QUAD(.color = GREEN);
    for (mrw_render_mode mode = MRW_RENDER_NORMAL; mode <= MRW_RENDER_ADDITIVE; mode++) {
        SHOW(wall, in_mode(behind, mode, AMOUNT));
        assert_color(0, 0, fully_lit(RED));
    }
}

TEST(an_amount_of_zero_leaves_no_depth)
{
    SHOW(in_mode(QUAD(.color = RED), MRW_RENDER_TEXTURE, 0));
    assert_empty(0, 0);
    assert_depth(0, 0, UNWRITTEN);
}

TEST(a_hole_leaves_neither_color_nor_depth)
{
    canvas.background = SLATE;
    SHOW(QUAD(.texture = half_hole(RED)));
    assert_color(-4, 0, fully_lit(RED));
    assert_depth(-4, 0, WRITTEN);
    assert_empty(4, 0);
    assert_depth(4, 0, UNWRITTEN);
}

TEST(index_255_is_an_ordinary_color_unless_the_skin_is_masked)
{
    sample_texture texture = *half_hole(RED);
    texture.flags = 0;
    SHOW(QUAD(.texture = &texture));
    assert_color(4, 0, fully_lit(texture.palette[255]));
}

TEST(a_masked_mesh_vanishes_below_an_amount_of_128)
{
    mrw_draw_desc draw = QUAD(.texture = half_hole(RED));
    SHOW(in_mode(draw, MRW_RENDER_TEXTURE, 128));
    assert_color(-4, 0, scaled(fully_lit(RED), 128 / 255.0));
    SHOW(in_mode(draw, MRW_RENDER_TEXTURE, 127));
    assert_int_equal(canvas_count_covered(), 0);
    assert_depth(-4, 0, UNWRITTEN);
}

TEST(a_masked_mesh_writes_depth_even_in_additive_mode)
{
    show_over_slate(MRW_TEXTURE_MASKED, MRW_RENDER_ADDITIVE);
    assert_color(0, 0, added(color_of(SLATE), scaled(color_of(skin), OPACITY)));
    assert_depth(0, 0, WRITTEN);
}

TEST(an_additive_mesh_is_still_lit_and_writes_no_depth)
{
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        canvas_use_shading(shadings[s]);
        show_over_slate(MRW_TEXTURE_ADDITIVE, MRW_RENDER_NORMAL);
        assert_color(0, 0, added(color_of(SLATE), half_lit()));
        assert_depth(0, 0, UNWRITTEN);
    }
}

TEST(only_xash3d_adds_an_additive_mesh_of_a_translucent_entity)
{
    show_over_slate(MRW_TEXTURE_ADDITIVE, MRW_RENDER_TEXTURE);
    assert_color(0, 0, mixed(color_of(SLATE), half_lit(), OPACITY));

    canvas_use_shading(MRW_SHADING_XASH3D);
    show_over_slate(MRW_TEXTURE_ADDITIVE, MRW_RENDER_TEXTURE);
    assert_color(0, 0, added(color_of(SLATE), scaled(half_lit(), OPACITY)));
}

TEST(with_both_flags_goldsrc_masks_and_adds_and_xash3d_only_masks)
{
    canvas.background = SLATE;
    SHOW(QUAD(.texture = half_hole(RED), .flags = MRW_TEXTURE_ADDITIVE));
    assert_color(-4, 0, added(color_of(SLATE), fully_lit(RED)));
    assert_depth(-4, 0, UNWRITTEN);
    assert_empty(2, 0);

    canvas_use_shading(MRW_SHADING_XASH3D);
    SHOW(QUAD(.texture = half_hole(RED), .flags = MRW_TEXTURE_ADDITIVE));
    assert_color(-4, 0, fully_lit(RED));
    assert_depth(-4, 0, WRITTEN);
    assert_empty(2, 0);
}

TEST(an_override_ends_with_its_mesh)
{
    const quad quads[] = {{.x = -32, .color = RED, .flags = MRW_TEXTURE_ADDITIVE},
                          {.x = -16, .color = GREEN},
                          {.x = 16, .color = RED, .flags = MRW_TEXTURE_MASKED},
                          {.x = 32, .color = BLUE}};
    mrw_draw_desc draw = load_quads(quads, COUNT_OF(quads));
    canvas.background = SLATE;
    SHOW(draw);
    assert_color(-16, 0, fully_lit(GREEN));
    assert_depth(-16, 0, WRITTEN);

    SHOW(in_mode(draw, MRW_RENDER_TEXTURE, 100));
    assert_empty(16, 0);
    assert_color(32, 0, mixed(color_of(SLATE), fully_lit(BLUE), 100 / 255.0));
}

TEST(alpha_over_a_transparent_background_is_coverage)
{
    mrw_draw_desc glass = in_mode(QUAD(.color = RED), MRW_RENDER_TEXTURE, AMOUNT), second = glass;
    mrw_transform overlapping = moved_to(8, 0, 0);
    second.bones = &overlapping;
    SHOW(QUAD(.x = -32, .color = RED), glass, second,
         in_mode(QUAD(.x = 32, .color = RED), MRW_RENDER_ADDITIVE, 255),
         QUAD(.y = 32, .texture = half_hole(RED)));
    assert_int_equal(canvas_pixel(-32, 0)[3], 255);
    assert_int_equal(canvas_pixel(-4, 0)[3], AMOUNT);
    assert_float_equal(canvas_pixel(4, 0)[3], (float)(255 * (1 - pow(1 - OPACITY, 2))), 1);
    assert_color(32, 0, color_of(RED));
    assert_int_equal(canvas_pixel(32, 0)[3], 0);
    /* Filtering thins the skin's alpha beside a hole, but what is kept is opaque. */
    assert_int_equal(canvas_pixel(-1, 32)[3], 255);
    assert_int_equal(canvas_pixel(0, 32)[3], 0);
}

static const color fog_color = {51, 153, 102};

static void set_fog(mrw_fog_mode mode)
{
    canvas.pass.fog =
        (mrw_fog){mode, {0.2f, 0.6f, 0.4f}, .start = 50, .end = 150, .density = 0.008f};
}

static double fog_factor(mrw_fog_mode mode, double depth)
{
    if (mode == MRW_FOG_LINEAR)
        return fmin(fmax((150 - depth) / (150 - 50), 0), 1);
    return exp(-pow(0.008 * depth, mode == MRW_FOG_EXP2 ? 2 : 1));
}

TEST(each_fog_mode_follows_eye_depth)
{
    quad quads[5];
    for (int i = 0; i < 5; i++)
        quads[i] = (quad){.x = (float)(i * 24 - 48), .z = (float)(80 - i * 40), .color = RED};
    mrw_draw_desc draw = load_quads(quads, COUNT_OF(quads));
    for (mrw_fog_mode mode = MRW_FOG_LINEAR; mode <= MRW_FOG_EXP2; mode++) {
        set_fog(mode);
        SHOW(draw);
        for (int i = 0; i < 5; i++) {
            double factor = fog_factor(mode, CANVAS_EYE_HEIGHT - quads[i].z);
            assert_color(i * 24 - 48, 0, mixed(fog_color, fully_lit(RED), factor));
        }
    }
}

TEST(fog_leaves_opacity_alone)
{
    canvas_use_shading(MRW_SHADING_XASH3D);
    set_fog(MRW_FOG_LINEAR);
    show_over_slate(0, MRW_RENDER_TEXTURE);
    assert_color(0, 0, mixed(color_of(SLATE), mixed(fog_color, half_lit(), 0.5), OPACITY));
    assert_int_equal(canvas_pixel(0, 0)[3], AMOUNT);
}

TEST(goldsrc_keeps_fog_off_translucent_modes_and_xash3d_off_what_glows)
{
    set_fog(MRW_FOG_LINEAR);
    for (size_t s = 0; s < COUNT_OF(shadings); s++) {
        canvas_use_shading(shadings[s]);
        const bool xash3d = shadings[s] == MRW_SHADING_XASH3D;
        const color fogged = mixed(fog_color, half_lit(), 0.5);

        show_over_slate(MRW_TEXTURE_ADDITIVE, MRW_RENDER_NORMAL);
        assert_color(0, 0, added(color_of(SLATE), xash3d ? half_lit() : fogged));
        show_over_slate(0, MRW_RENDER_TEXTURE);
        assert_color(0, 0, mixed(color_of(SLATE), xash3d ? fogged : half_lit(), OPACITY));
        show_over_slate(0, MRW_RENDER_GLOW);
        assert_color(0, 0, mixed(color_of(SLATE), half_lit(), OPACITY));
        show_over_slate(0, MRW_RENDER_ADDITIVE);
        assert_color(0, 0, added(color_of(SLATE), scaled(color_of(skin), OPACITY)));
        show_over_slate(0, MRW_RENDER_NORMAL);
        assert_color(0, 0, mixed(fog_color, half_lit(), 0.5));
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(normal_mode_is_opaque_whatever_the_amount),
        CANVAS_TEST(the_four_translucent_modes_blend_by_amount_and_write_depth),
        CANVAS_TEST(additive_mode_adds_the_unlit_skin_and_writes_no_depth),
        CANVAS_TEST(every_mode_is_hidden_by_what_is_nearer),
        CANVAS_TEST(an_amount_of_zero_leaves_no_depth),
        CANVAS_TEST(a_hole_leaves_neither_color_nor_depth),
        CANVAS_TEST(index_255_is_an_ordinary_color_unless_the_skin_is_masked),
        CANVAS_TEST(a_masked_mesh_vanishes_below_an_amount_of_128),
        CANVAS_TEST(a_masked_mesh_writes_depth_even_in_additive_mode),
        CANVAS_TEST(an_additive_mesh_is_still_lit_and_writes_no_depth),
        CANVAS_TEST(only_xash3d_adds_an_additive_mesh_of_a_translucent_entity),
        CANVAS_TEST(with_both_flags_goldsrc_masks_and_adds_and_xash3d_only_masks),
        CANVAS_TEST(an_override_ends_with_its_mesh),
        CANVAS_TEST(alpha_over_a_transparent_background_is_coverage),
        CANVAS_TEST(each_fog_mode_follows_eye_depth),
        CANVAS_TEST(fog_leaves_opacity_alone),
        CANVAS_TEST(goldsrc_keeps_fog_off_translucent_modes_and_xash3d_off_what_glows),
    };
    return CANVAS_RUN(tests, argc, argv);
}
