/* The planar shadow: where it falls, how dark it is, and what has none. */
#include "quads.h"

#define FLOOR ((mrw_rgb){200, 160, 120})
#define GROUND (-10.0f)
#define HEIGHT 40

/* A square of 16 units, HEIGHT above the ground. */
static mrw_draw_desc casting(quad square)
{
    square.z = GROUND + HEIGHT;
    mrw_draw_desc draw = load_quads(&square, 1);
    draw.shadow = (mrw_shadow){.cast = true, .ground = GROUND};
    canvas.background = FLOOR;
    return draw;
}

static color shaded(double opacity)
{
    return scaled(color_of(FLOOR), 1 - opacity / 2);
}

TEST(goldsrc_slants_it_along_x_whatever_the_light)
{
    mrw_draw_desc draw = casting((quad){.color = RED});
    draw.light.direction = (mrw_vec3){0, 0.6f, -0.8f};
    SHOW(draw);
    assert_color(0, 0, fully_lit(RED));
    /* Its centre is at -0.70711 * HEIGHT. */
    assert_color(-36, 0, shaded(1));
    assert_color(-21, 7, shaded(1));
    assert_depth(-28, 0, 0.5f - (GROUND + 1) / (2 * CANVAS_EYE_HEIGHT));
    assert_int_equal(canvas_count_covered(), 2 * 16 * 16);
}

TEST(xash3d_slants_it_eight_times_as_far_as_the_light)
{
    canvas_use_shading(MRW_SHADING_XASH3D);
    mrw_draw_desc draw = casting((quad){.color = RED});
    draw.light.direction = (mrw_vec3){0.1f, -0.05f, -0.99373f};
    SHOW(draw);
    assert_color(32 - 8, -16 - 8, shaded(1));
    assert_color(32 + 7, -16 + 7, shaded(1));
    assert_int_equal(canvas_count_covered(), 2 * 16 * 16);
}

TEST(it_is_half_as_opaque_as_its_model_and_an_additive_model_has_none)
{
    mrw_draw_desc draw = casting((quad){.color = RED});
    draw.render_amount = 102;
    for (draw.render_mode = MRW_RENDER_COLOR; draw.render_mode <= MRW_RENDER_ADDITIVE;
         draw.render_mode++) {
        SHOW(draw);
        assert_color(-28, 0, shaded(draw.render_mode == MRW_RENDER_ADDITIVE ? 0 : 0.4));
    }
}

TEST(a_hole_in_a_masked_skin_casts_it_too)
{
    SHOW(casting((quad){.texture = half_hole(RED)}));
    assert_empty(4, 0);
    assert_color(-24, 0, shaded(1));
}

TEST(only_a_stencil_keeps_a_second_one_from_darkening_the_first)
{
    mrw_draw_desc lower = casting((quad){0}), upper = lower;
    upper.shadow.ground += 1;
    SHOW(lower, upper);
    assert_color(-28, 0, scaled(shaded(1), 0.5));
    lower.shadow.stenciled = upper.shadow.stenciled = true;
    SHOW(lower, upper);
    assert_color(-28, 0, shaded(1));
    assert_false(canvas.gl.IsEnabled(GL_STENCIL_TEST));
}

TEST(it_takes_fog_and_is_hidden_by_what_is_above_it)
{
    const mrw_draw_desc draw = casting((quad){0});
    canvas.pass.fog = (mrw_fog){MRW_FOG_LINEAR, {0, 0, 1}, .start = 99, .end = 119};
    SHOW(QUAD(.x = -28, .y = 8, .z = 5, .color = GREEN), draw);
    assert_color(-28, -4, mixed(color_of(FLOOR), (color){0, 0, 127.5}, 0.5));
    assert_color(-28, 4, fully_lit(GREEN));
}

static void draw_in_parts(const void *draw)
{
    assert_ok(mrw_begin_parts(canvas.renderer, draw, &test_error) &&
              mrw_draw_part(canvas.renderer, 0, 0, MRW_LAYER_SURFACE, &test_error) &&
              mrw_draw_part(canvas.renderer, 0, 0, MRW_LAYER_SHADOW, &test_error));
}

TEST(a_host_that_draws_parts_gets_the_same_one)
{
    mrw_draw_desc draw = casting((quad){.color = RED});
    SHOW(draw);
    const picture whole = canvas.picture;
    draw.shadow.cast = false;
    canvas_play(draw_in_parts, &draw);
    assert_picture(&whole, 0);
    assert_int_equal(mrw_get_stats(canvas.renderer)->runs, 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(goldsrc_slants_it_along_x_whatever_the_light),
        CANVAS_TEST(xash3d_slants_it_eight_times_as_far_as_the_light),
        CANVAS_TEST(it_is_half_as_opaque_as_its_model_and_an_additive_model_has_none),
        CANVAS_TEST(a_hole_in_a_masked_skin_casts_it_too),
        CANVAS_TEST(only_a_stencil_keeps_a_second_one_from_darkening_the_first),
        CANVAS_TEST(it_takes_fog_and_is_hidden_by_what_is_above_it),
        CANVAS_TEST(a_host_that_draws_parts_gets_the_same_one),
    };
    return CANVAS_RUN(tests, argc, argv);
}
