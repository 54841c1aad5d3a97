/* What a pass can ask of the raster state, alone and with effects and picking. */
#include "effect.h"
#include "pixel/float_target.h"
#include "pixel/gl_state.h"
#include "pixel/quads.h"

#include <math.h>

#define HALF (CANVAS_SIDE / 2)

static const mrw_pick_result *pick(mrw_view_id view, int x, int y)
{
    const mrw_pick_result *result =
        mrw_get_pick(canvas.renderer, view, HALF + x, HALF + y, &test_error);
    assert_ok(result);
    return result;
}

static mrw_view_id begin_pickable(void)
{
    canvas_clear();
    return mrw_begin_view(canvas.renderer, &(mrw_view_desc){.pickable = true}, &test_error);
}

static mrw_draw_desc with_effect(mrw_draw_desc draw, effect wanted)
{
    static mrw_material_id material;
    material = effect_material(canvas.renderer, wanted);
    draw.materials = &material;
    return draw;
}

static const effect white_fill = {.fill = 1, .fill_color = {1, 1, 1, 1}};

TEST(each_depth_function_passes_what_gl_s_does)
{
    /* Whether it passes what is nearer, level and farther. */
    static const char *const passes[] = {[MRW_DEPTH_NEARER_OR_EQUAL] = "110",
                                         [MRW_DEPTH_NEVER] = "000",
                                         [MRW_DEPTH_LESS] = "100",
                                         [MRW_DEPTH_EQUAL] = "010",
                                         [MRW_DEPTH_LESS_OR_EQUAL] = "110",
                                         [MRW_DEPTH_GREATER] = "001",
                                         [MRW_DEPTH_NOT_EQUAL] = "101",
                                         [MRW_DEPTH_GREATER_OR_EQUAL] = "011",
                                         [MRW_DEPTH_ALWAYS] = "111"};
    const draw_list *wall = DRAWS(QUAD(.size = 128, .color = BLUE));
    const draw_list *three = DRAWS(QUAD(.x = -32, .z = 9, .color = RED), QUAD(.color = RED),
                                   QUAD(.x = 32, .z = -9, .color = RED));
    for (size_t i = 0; i < 3 * COUNT_OF(passes); i++) {
        canvas.pass.depth_function = MRW_DEPTH_NEARER_OR_EQUAL;
        canvas_frame((mrw_schedule)(i % 3), canvas_draw_list, wall);
        canvas.pass.depth_function = (mrw_depth_function)(i / 3);
        canvas_pass(canvas_draw_list, three);
        canvas_read();
        for (int j = 0; j < 3; j++)
            assert_color(32 * j - 32, 0, fully_lit(passes[i / 3][j] == '1' ? RED : BLUE));
    }
}

TEST(without_a_depth_test_the_last_draw_shows_and_is_picked)
{
    const draw_list *draws = DRAWS(QUAD(.z = 9, .color = RED), QUAD(.z = -9, .color = GREEN));
    canvas.pass.depth_function = MRW_DEPTH_ALWAYS;
    canvas.pass.masked = MRW_MASK_DEPTH;
    canvas_play(canvas_draw_list, draws);
    assert_color(0, 0, fully_lit(GREEN));
    assert_depth(0, 0, 1);
    mrw_view_id view = begin_pickable();
    canvas_pass(canvas_draw_list, draws);
    assert_int_equal(pick(view, 0, 0)->hit.draw, 1);
    mrw_cancel_view(canvas.renderer, view);
}

TEST(a_clip_plane_cuts_surfaces_shells_and_shadows_in_one_run)
{
    mrw_draw_desc shelled = QUAD(.y = -40, .size = 30),
                  shadowed = QUAD(.y = 40, .z = 10, .size = 30);
    shelled.glow_shell = shadowed.shadow.cast = true;
    shelled.render_color = GREEN;
    shelled.render_amount = 1;
    const draw_list *draws = DRAWS(QUAD(.x = -20, .size = 30, .color = RED),
                                   QUAD(.x = 20, .size = 30), shelled, shadowed);
    canvas.background = SLATE;
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, draws);
    const picture whole = canvas.picture;
    const uint64_t calls = mrw_get_stats(canvas.renderer)->draw_calls;

    canvas.pass.clip_plane = (mrw_plane){{-4, 1, 0}, -6};
    canvas_play(canvas_draw_list, draws);
    assert_int_equal(mrw_get_stats(canvas.renderer)->draw_calls, calls);
    for (int y = -HALF; y < HALF; y++) {
        for (int x = -HALF; x < HALF; x++) {
            const uint8_t *was = whole.rgba[HALF - 1 - y][HALF + x];
            if (-4 * (x + 0.5) + (y + 0.5) >= -6)
                assert_color(x, y, ((color){was[0], was[1], was[2]}));
            else
                assert_empty(x, y);
        }
    }
    assert_true(canvas_count_covered() > 1000 && canvas_count_different(&whole, 1) > 1000);
}

TEST(effects_and_picking_end_at_each_pass_s_own_plane)
{
    mrw_draw_desc lined = with_effect(QUAD(.size = 40, .color = BLUE), OUTLINE(3));
    mrw_view_id view = begin_pickable();
    canvas.pass.clip_plane = (mrw_plane){{1, 0, 0}, 10};
    canvas_pass(canvas_draw_list, DRAWS(lined));
    canvas.pass.clip_plane = (mrw_plane){{-1, 0, 0}, 10};
    canvas_pass(canvas_draw_list, DRAWS(lined));
    assert_int_equal(pick(view, -11, 0)->hit.draw, 1);
    assert_true(mrw_model_is_null(pick(view, 9, 0)->hit.model));
    assert_false(mrw_model_is_null(pick(view, 10, 0)->hit.model));
    assert_ok(mrw_end_view(canvas.renderer, view, &test_error));
    canvas_read();
    assert_color(8, 0, ((color){255, 127.5, 25.5}));
    assert_color(-9, 0, ((color){255, 127.5, 25.5}));
    assert_empty(0, 0);
}

TEST(a_mask_keeps_its_channels_from_draws_clears_and_effects)
{
    canvas.background = SLATE;
    canvas.pass.masked = MRW_MASK_GREEN | MRW_MASK_ALPHA;
    canvas.pass.clear_color = true;
    canvas.pass.background = (mrw_rgb){1, 2, 3};
    SHOW(with_effect(QUAD(.color = RED), OUTLINE(3)));
    assert_color(0, 0, ((color){fully_lit(RED).r, 60, fully_lit(RED).b}));
    assert_color(9, 0, ((color){255, 60, 25.5}));
    assert_color_within(40, 0, ((color){1, 60, 3}), 0);
    assert_int_equal(canvas_pixel(0, 0)[3], 0);
}

TEST(a_depth_only_pass_has_no_effects_and_prepares_for_an_equal_one)
{
    const draw_list *draws = DRAWS(with_effect(QUAD(.z = 20, .color = RED), OUTLINE(3)),
                                   QUAD(.size = 40, .color = GREEN));
    canvas_play(canvas_draw_list, draws);
    const picture usual = canvas.picture;
    canvas.pass.masked = MRW_MASK_COLOR;
    canvas_play(canvas_draw_list, draws);
    assert_int_equal(canvas_count_covered(), 0);
    assert_int_equal(mrw_get_stats(canvas.renderer)->draw_calls, 1);
    assert_depth(0, 0, 0.4f);

    mrw_view_id view = begin_pickable();
    canvas_pass(canvas_draw_list, draws);
    canvas.pass.masked = MRW_MASK_DEPTH;
    canvas.pass.depth_function = MRW_DEPTH_EQUAL;
    canvas_pass(canvas_draw_list, draws);
    assert_ok(mrw_end_view(canvas.renderer, view, &test_error));
    canvas_read();
    assert_picture(&usual, 0);
}

/* Its height is half its X, so depth falls by 1/400 for each pixel to the right. */
static const mrw_transform sloping = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0.5f, 0, 1, 0}}};

TEST(an_offset_adds_slopes_and_steps_and_no_surface_hides_itself)
{
    mrw_draw_desc ramp = with_effect(QUAD(.size = 40, .color = RED), white_fill);
    ramp.bones = &sloping;
    for (int sign = -1; sign <= 1; sign += 2) {
        canvas.pass.polygon_offset = (mrw_polygon_offset){(float)sign * 8, 0};
        SHOW(ramp);
        assert_depth(0, 0, 0.5f - 0.5f / 400 + (float)sign * 8 / 400);
        assert_color(0, 0, fully_lit(RED));

        /* GL leaves the size of a step to the driver: it is one or two of the buffer's. */
        canvas.pass.polygon_offset = (mrw_polygon_offset){0, (float)sign * 4096};
        SHOW(QUAD(.color = RED));
        assert_in_range(lround(sign * (canvas_depth(0, 0) - 0.5) * 0x1p24), 4090, 8200);
    }
}

TEST(a_wireframe_is_the_edges_but_is_filled_and_picked_whole)
{
    mrw_draw_desc square = QUAD(.x = 0.5f, .y = 0.5f, .size = 40, .color = RED);
    canvas.pass.wireframe = true;
    SHOW(square, QUAD(.x = 40, .faces_away = true));
    assert_in_range(canvas_count_covered(), 5 * 40 - 6, 5 * 40 + 2); /* four sides and a diagonal */
    for (int i = -19; i < 20; i++) {
        assert_color(i, 20, fully_lit(RED));
        assert_color(-20, i, fully_lit(RED));
    }
    square.bones = &sloping;
    SHOW(square);
    const picture lines = canvas.picture;
    square = with_effect(square, white_fill);
    SHOW(square);
    assert_picture(&lines, 1);

    mrw_view_id view = begin_pickable();
    canvas_pass(canvas_draw_list, DRAWS(square, QUAD(.x = 40)));
    canvas.pass.wireframe = false;
    canvas_pass(canvas_draw_list, DRAWS(QUAD(.x = -15, .z = 50)));
    assert_false(mrw_model_is_null(pick(view, 10, 0)->hit.model));
    assert_ok(mrw_end_view(canvas.renderer, view, &test_error));
    canvas_read();
    assert_color_within(-15, 3, gray(255), 0);
}

TEST(lines_take_one_colour_and_an_offset)
{
    canvas_use_shading(MRW_SHADING_XASH3D); /* which leaves what is additive out of the fog */
    mrw_draw_desc square = QUAD(.x = 0.5f, .y = 0.5f, .size = 40, .color = RED);
    mrw_draw_desc glow = QUAD(.x = 40.5f, .y = 0.5f, .color = RED);
    glow.render_mode = MRW_RENDER_ADDITIVE;
    glow.render_amount = 255;
    canvas.pass.wireframe = true;
    canvas.pass.wire_color = GREEN;
    canvas.pass.polygon_offset.units = -40000;
    SHOW(square, glow);
    assert_color(0, 20, color_of(GREEN));
    assert_color(40, 8, color_of(GREEN));
    assert_true(canvas_depth(0, 20) < 0.498f);
}

TEST(all_of_it_leaves_a_hostile_host_s_state_as_it_was)
{
    static state_snapshot before;
    const draw_list *draws = DRAWS(with_effect(QUAD(.size = 40, .color = RED), OUTLINE(2)));
    create_hostile_objects();
    canvas.pass.viewport = (mrw_rectangle){0, 0, CANVAS_SIDE, CANVAS_SIDE};
    canvas.pass.depth_function = MRW_DEPTH_NOT_EQUAL;
    canvas.pass.masked = MRW_MASK_BLUE;
    canvas.pass.clip_plane = (mrw_plane){{1, 1, 0}, 0.25f};
    canvas.pass.polygon_offset = (mrw_polygon_offset){1, 900};
    for (int i = 0; i < 4; i++) {
        canvas.pass.wireframe = i % 2;
        canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, draws);
        const picture expected = canvas.picture;
        const size_t groups = i < 2 ? 0 : state_group_count;
        draw_in_hostile_state(state_groups, groups, &before, canvas_draw_list, draws);
        assert_picture(&expected, 0);
    }
}

TEST(a_floating_point_target_takes_colours_above_1_when_asked)
{
    const mrw_material_id shiny = mrw_material_parse(
        canvas.renderer, "{\"program\":\"weapon_finish\",\"params\":{\"uSpecular\":1}}",
        &test_error);
    mrw_draw_desc gleaming = QUAD(.x = -40, .normal = FACING), light = QUAD(.x = 40);
    gleaming.materials = &shiny;
    gleaming.light = (mrw_light){.ambient = 255, .shade = 255};
    light.render_mode = MRW_RENDER_ADDITIVE;
    light.render_amount = 255;
    effect glow = OUTLINE(4);
    glow.glow_radius = 8;
    glow.glow_strength = 2;
    const draw_list *draws = DRAWS(gleaming, with_effect(QUAD(.x = 0), glow), light, light, light);
    canvas.pass.camera = canvas_camera((mrw_vec3){-40, 0, CANVAS_EYE_HEIGHT});
    canvas.pass.framebuffer = make_float_target();
    canvas.pass.clear_color = canvas.pass.clear_depth = true;
    for (int i = 0; i < 6; i++) {
        const bool high = canvas.pass.high_dynamic_range = i % 2;
        canvas_frame((mrw_schedule)(i / 2), canvas_draw_list, draws);
        require_floats(canvas.pass.framebuffer, 0, 0, 1, 1, 1);
        require_floats(canvas.pass.framebuffer, 40, 0, 3, 3, 0); /* blending adds up in any case */
        require_floats(canvas.pass.framebuffer, -40, 0, high ? 2 : 1, high ? 2 : 1,
                       1); /* white, and a full highlight */
        require_floats(canvas.pass.framebuffer, 9, 0, high ? 3 : 1, high ? 1.5f : 1,
                       1); /* orange times 1 + the glow */
    }
}

/* A square that faces an eye 200 units away along X, far from the world's origin. */
static const mrw_vec3 eye = {3000, -3500, 700};

static mrw_draw_desc square_ahead(float size)
{
    static const mrw_transform upright = {{{0, 0, -1, 3200}, {-1, 0, 0, -3500}, {0, 1, 0, 700}}};
    mrw_draw_desc square = QUAD(.size = size);
    square.bones = &upright;
    canvas.pass.camera = mrw_camera_perspective(&(mrw_camera_desc){.origin = eye, .fov_y = 90});
    return square;
}

static void require_pick(const mrw_draw_desc *square, double depth, double units_per_pixel, int up)
{
    canvas.pass.clear_depth = true;
    mrw_view_id view = begin_pickable();
    canvas_pass(canvas_draw_list, DRAWS(*square));
    canvas_read();
    const mrw_pick_result *found = pick(view, 10, -7);
    assert_float_equal(found->depth, (float)depth, 2e-6f);
    assert_float_equal(found->depth, canvas_depth(10, -7), 2e-7f);
    assert_float_equal(found->position.x, eye.x + 200, 0.05f);
    assert_float_equal(found->position.y, (float)(eye.y - 10.5 * units_per_pixel), 0.05f);
    assert_float_equal(found->position.z, (float)(eye.z - up * 6.5 * units_per_pixel), 0.05f);
    assert_true(pick(view, -60, 60)->depth == 0);
    mrw_cancel_view(canvas.renderer, view);
}

TEST(a_pick_has_the_depth_and_the_place_under_every_convention)
{
    const mrw_draw_desc square = square_ahead(100);
    const double depth = (1 - 4.0 / 200) / (1 - 4.0 / 8192), pixel = 400.0 / CANVAS_SIDE;
    require_pick(&square, depth, pixel, 1);
    canvas.pass.depth_range[0] = 0.3f;
    require_pick(&square, 0.3 * (1 - depth), pixel, 1);
    canvas.pass.depth_range[0] = 0;
    canvas.pass.fov = 90;
    require_pick(&square, depth, pixel * 0.75, 1);
    canvas.pass.fov = 0;
    if (!canvas.gl.ClipControl)
        return;
    /* Reversed, with no far plane. */
    canvas.pass.camera.projection[10] = 0;
    canvas.pass.camera.projection[14] = 4;
    canvas.gl.ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    require_pick(&square, 4.0 / 200, pixel, -1);
    canvas.gl.ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

TEST(a_field_of_view_is_measured_across_4_to_3_whatever_the_picture_s_shape)
{
    const mrw_draw_desc square = square_ahead(75);
    /* At 90 degrees the picture is 300 units high there, so the square is a quarter of that. */
    canvas.pass.fov = 90;
    SHOW(square);
    assert_int_equal(canvas_count_covered(), 32 * 32);
    canvas.pass.camera =
        mrw_camera_perspective(&(mrw_camera_desc){.origin = eye, .fov_y = 20, .aspect = 2});
    canvas.pass.viewport = (mrw_rectangle){0, 0, CANVAS_SIDE, HALF};
    SHOW(square);
    assert_int_equal(canvas_count_covered(), 16 * 16);

    const mrw_vec3 matched =
        mrw_camera_match_fov(&canvas.pass.camera, 90, (mrw_vec3){3200, -3425, 670});
    const float scale = (float)(tan(10 * acos(-1) / 180) / 0.75);
    assert_float_equal(matched.x, 3200, 0.01f);
    assert_float_equal(matched.y, eye.y + 75 * scale, 0.01f);
    assert_float_equal(matched.z, eye.z - 30 * scale, 0.01f);
}

TEST(values_out_of_range_are_refused)
{
    const struct {
        mrw_pass_desc pass;
        const char *words;
    } cases[] = {{{.depth_function = MRW_DEPTH_ALWAYS + 1}, "depth_function"},
                 {{.masked = 32}, "masked"},
                 {{.clip_plane.distance = NAN}, "clip plane"},
                 {{.polygon_offset.units = INFINITY}, "polygon offset"},
                 {{.fov = 180}, "fov"},
                 {{.fov = NAN}, "fov"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(mrw_begin_pass(canvas.renderer, &cases[i].pass, &test_error), MRW_ERROR_MISUSE,
                     cases[i].words);
}

/* A step of a floating-point depth is finer the nearer that is to 0, and the screen's is not. */
TEST(a_surface_that_is_offset_by_steps_does_not_hide_itself_at_any_depth)
{
    const mrw_draw_desc square = with_effect(QUAD(.color = RED), white_fill);
    canvas.pass.polygon_offset.units = -64;
    for (int i = 0; i < 6; i++) {
        canvas.pass.depth_range[1] = 1.0f / (float)(1 << i);
        SHOW(square);
        assert_color(0, 0, fully_lit(RED));
        SHOW(square, QUAD(.z = 5, .color = BLUE));
        assert_color_within(0, 0, gray(255), 0);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(each_depth_function_passes_what_gl_s_does),
        CANVAS_TEST(without_a_depth_test_the_last_draw_shows_and_is_picked),
        CANVAS_TEST(a_clip_plane_cuts_surfaces_shells_and_shadows_in_one_run),
        CANVAS_TEST(effects_and_picking_end_at_each_pass_s_own_plane),
        CANVAS_TEST(a_mask_keeps_its_channels_from_draws_clears_and_effects),
        CANVAS_TEST(a_depth_only_pass_has_no_effects_and_prepares_for_an_equal_one),
        CANVAS_TEST(an_offset_adds_slopes_and_steps_and_no_surface_hides_itself),
        CANVAS_TEST(a_wireframe_is_the_edges_but_is_filled_and_picked_whole),
        CANVAS_TEST(lines_take_one_colour_and_an_offset),
        CANVAS_TEST(all_of_it_leaves_a_hostile_host_s_state_as_it_was),
        CANVAS_TEST(a_floating_point_target_takes_colours_above_1_when_asked),
        CANVAS_TEST(a_pick_has_the_depth_and_the_place_under_every_convention),
        CANVAS_TEST(a_field_of_view_is_measured_across_4_to_3_whatever_the_picture_s_shape),
        CANVAS_TEST(values_out_of_range_are_refused),
        CANVAS_TEST(a_surface_that_is_offset_by_steps_does_not_hide_itself_at_any_depth),
    };
    return CANVAS_RUN(tests, argc, argv);
}
