/* Fill, outline and glow on pixels, with and without multisampling. */
#include "pixel/gl_state.h"
#include "pixel/quads.h"
#include "reference.h"

#include <string.h>

#define BLUE_LINE 0.1f, 0.3f, 0.9f, 0.7f
#define FILLED .fill = 0.8f, .fill_color = {0, 1, 0.2f, 0.6f}

/* The first is turned, so that its sides cross the pixels at every offset. */
#define TURNED(x, y, z) .centre = {x, y, z}, .across = {19.3f, 7.1f, 0}, .up = {-5.2f, 14.6f, 0}
#define UPRIGHT(x, y, z, half_width, half_height)                                                  \
    .centre = {x, y, z}, .across = {half_width, 0, 0}, .up = {0, half_height, 0}
#define WALL_ON_THE_RIGHT UPRIGHT(17, 0, 32, 16, 40)

typedef struct scene {
    const panel *panels;
    size_t count;
} scene;

#define SCENE(...) (&(scene){(panel[]){__VA_ARGS__}, COUNT_OF(((panel[]){__VA_ARGS__}))})

static mrw_draw_desc square;
static picture plain;

static int set_up(void **state)
{
    canvas_reset(state);
    canvas.background = SLATE;
    canvas.pass.camera = mrw_camera_perspective(&(mrw_camera_desc){.origin = {0, 0, EYE_HEIGHT},
                                                                   .angles = {90, 90, 0},
                                                                   .fov_y = 90,
                                                                   .near_plane = NEAR_PLANE,
                                                                   .far_plane = 256});
    square = QUAD(.size = 2, .color = RED);
    square.culling = MRW_CULL_NONE;
    return 0;
}

/* Every input is gone as soon as the draw returns. */
static void draw_panel(const panel *each)
{
    mrw_transform bone = {{{each->across.x, each->up.x, 0, each->centre.x},
                           {each->across.y, each->up.y, 0, each->centre.y},
                           {each->across.z, each->up.z, 1, each->centre.z}}};
    mrw_material_id material = effect_material(canvas.renderer, each->effect);
    mrw_draw_desc draw = square;
    draw.bones = &bone;
    draw.entity = each->entity;
    draw.materials = each->entity ? &material : NULL;
    draw.render_mode = each->render_amount ? MRW_RENDER_TEXTURE : MRW_RENDER_NORMAL;
    draw.render_amount = each->render_amount;
    canvas_draw(&draw);
    mrw_material_destroy(canvas.renderer, material);
}

static void draw_panels(const void *user)
{
    const scene *shown = user;
    for (size_t i = 0; i < shown->count; i++)
        draw_panel(&shown->panels[i]);
}

/* Being connected turns the effects off, and the player's own game keeps the rest. */
static void draw_plain(canvas_scene *draw, const void *user)
{
    mrw_set_connected(canvas.renderer, true);
    mrw_set_own_game(canvas.renderer, true);
    canvas_frame(MRW_SCHEDULE_MERGED, draw, user);
    mrw_set_connected(canvas.renderer, false);
    plain = canvas.picture;
}

/* Returns how many pixels the effects changed. */
static int check(const scene *shown)
{
    draw_plain(draw_panels, shown);
    canvas_play(draw_panels, shown);
    return require_effects_of_panels(&plain, shown->panels, shown->count);
}

static bool is_line(int x, int y)
{
    return canvas_pixel(x, y)[0] == 255;
}

TEST(a_line_is_as_wide_as_asked)
{
    for (int width = 1; width <= 16; width += 5) {
        check(SCENE({1, UPRIGHT(0, 0, 0, 20, 20), OUTLINE((float)width)}));
        int lined = 0;
        for (int i = 0; i < CANVAS_SIDE / 2; i++)
            lined += is_line(i, 0) + is_line(0, -1 - i);
        assert_int_equal(lined, 2 * width);
    }
    assert_true(check(SCENE({1, TURNED(3, -2, 0), OUTLINE(2.5f)})) > 300);
}

TEST(a_glow_fades_with_the_distance_from_the_nearest_edge)
{
    const float radii[] = {0, 1, 7.5f, 64};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        effect glow = {2, ALL_EDGES, radii[i], 1.5f, {BLUE_LINE}, 0, {0}, 0};
        int changed = check(SCENE({1, TURNED(-30, 21, 0), glow}, {1, TURNED(25, -29, -9), glow},
                                  {1, UPRIGHT(40, 50, 0, 1, 1), glow}));
        assert_true((float)changed > 500 + 150 * radii[i]);
    }
}

TEST(each_mode_lines_its_own_edges_and_a_wall_makes_none)
{
    for (edges mode = HIDDEN_EDGES; mode <= VISIBLE_EDGES; mode++) {
        effect line = {.width = 3, .mode = mode, .line_color = {ORANGE}};
        check(SCENE({1, TURNED(0, 0, 0), line}, {0, WALL_ON_THE_RIGHT, {0}}));
        assert_int_equal(is_line(22, 0), mode != VISIBLE_EDGES);
        assert_int_equal(is_line(-23, 0), mode != HIDDEN_EDGES);
        for (int x = -10; x < 10; x++)
            assert_false(is_line(x, 0));
    }
}

TEST(a_fill_covers_hidden_pixels_only)
{
    int filled = check(SCENE({0, WALL_ON_THE_RIGHT, {0}}, {1, UPRIGHT(0, 0, 0, 20, 10), {FILLED}}));
    assert_int_equal(filled, 18 * 20);
    panel poster = {0, UPRIGHT(0, 0, 0.01f, 5, 5), {0}};
    assert_int_equal(check(SCENE(poster, {1, UPRIGHT(0, 0, 0, 20, 10), {FILLED}})), 10 * 10);
}

TEST(a_surface_does_not_hide_itself_at_any_slope)
{
    for (int slope = 0; slope < 4; slope++) {
        float rise = 17.0f * (float)slope;
        panel steep = {1, {3, 1, -60}, {19.3f, 7.1f, rise}, {-5.2f, 14.6f, rise / 3}, {FILLED}, 0};
        assert_int_equal(check(SCENE(steep)), 0);
    }
}

TEST(opacity_and_the_tint_fade_all_three)
{
    effect faint = {2, ALL_EDGES, 9, 0.5f, {ORANGE}, FILLED, 0.25f};
    assert_true(check(SCENE({1, TURNED(0, 0, 0), faint, 150}, {0, WALL_ON_THE_RIGHT, {0}})) > 1500);
}

TEST(overlapping_entities_composite_in_the_order_drawn)
{
    panel near = {1, TURNED(-6, 3, 8), {4, ALL_EDGES, .line_color = {ORANGE}, FILLED}, 0};
    panel far = {2, TURNED(9, -7, 0), {6, ALL_EDGES, 6, 1, {BLUE_LINE}, FILLED}, 0};
    check(SCENE(near, far));
    picture first = canvas.picture;
    check(SCENE(far, near));
    assert_true(canvas_count_different(&first, 40) > 50);
}

TEST(an_entity_has_one_silhouette_whose_nearest_surface_decides)
{
    effect other = {5, ALL_EDGES, .line_color = {BLUE_LINE}, FILLED};
    check(SCENE({1, UPRIGHT(-25, 20, 5, 8, 20), {0}}, {1, TURNED(-9, 0, 0), OUTLINE(2)},
                {1, TURNED(14, -8, 3), other}, {0, WALL_ON_THE_RIGHT, {0}}));
    assert_false(is_line(-37, 30)); /* beside the part with no effect */
}

TEST(the_border_of_the_screen_makes_no_edge)
{
    effect glow = {3, ALL_EDGES, 12, 1, {ORANGE}, FILLED};
    assert_true(
        check(SCENE({1, TURNED(-60, 57, 0), glow}, {2, UPRIGHT(66, -59, 0, 20, 15), glow})) > 900);
    assert_int_equal(check(SCENE({1, UPRIGHT(0, 0, 0, 500, 500), glow})), 0);
    assert_int_equal(check(SCENE({1, UPRIGHT(90, 0, 0, 20, 20), glow})), 0);
}

TEST(a_model_is_lined_across_the_near_plane_and_past_the_eye)
{
    effect glow = {2, ALL_EDGES, 5, 1, {ORANGE}, FILLED};
    panel ramp = {1, {0.7f, -3.3f, 30}, {3.1f, 0, 0}, {0, 0.9f, 50}, glow, 0};
    assert_true(check(SCENE(ramp, {0, UPRIGHT(8, 0, 33, 7, 40), {0}})) > 500);
}

TEST(a_pooled_mask_shows_nothing_of_its_last_use)
{
    check(SCENE({1, UPRIGHT(0, 0, 0, 55, 55), {4, ALL_EDGES, 30, 1, {ORANGE}, FILLED}}));
    check(SCENE({1, UPRIGHT(-31, -17, 0, 3, 2), {2, ALL_EDGES, 30, 1, {ORANGE}, FILLED}}));
}

TEST(a_line_follows_holes_dissolve_noise_and_glitch)
{
    static const char *const settings[][2] = {
        {"uDissolve", NULL}, {"uNoise", "uNoiseSpace"}, {"uNoise", NULL}, {"uGlitchAmount", NULL}};
    mrw_draw_desc draw = QUAD(.x = 3, .y = -5, .size = 70, .texture = half_hole(GREEN));
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        mrw_renderer *renderer = canvas.renderer;
        mrw_material_id material = effect_material(renderer, OUTLINE(1));
        assert_ok(mrw_material_set_image(renderer, material, "uDissolveMap",
                                         "materials/masks/noise/coarse.png", &test_error) &&
                  mrw_material_set_scalar(renderer, material, "uNoiseScale", 11, &test_error) &&
                  mrw_material_set_scalar(renderer, material, settings[i][0], 0.5f, &test_error));
        if (settings[i][1])
            assert_ok(mrw_material_set_scalar(renderer, material, settings[i][1], 1, &test_error));
        draw.materials = &material;
        draw_plain(canvas_draw_list, DRAWS(draw));
        assert_in_range(canvas_count_covered(), 500, i < 3 ? 35 * 70 * 3 / 4 : 37 * 70);
        SHOW(draw);
        assert_true(require_effect_round_picture(&plain, OUTLINE(1)) > 150);
    }
}

#define TWO_PARTS_AND_A_WALL                                                                       \
    SCENE({1, TURNED(-30, 20, 0), {2, HIDDEN_EDGES, 8, 1, {ORANGE}, FILLED}},                      \
          {1, TURNED(10, -20, 0), {2, ALL_EDGES, 8, 1, {ORANGE}, FILLED}},                         \
          {0, WALL_ON_THE_RIGHT, {0}})

static mrw_view_id begin_view(void)
{
    mrw_view_id view = mrw_begin_view(canvas.renderer, NULL, &test_error);
    assert_ok(view.serial);
    return view;
}

TEST(a_view_uses_its_final_depth_though_its_models_are_unloaded_on_the_way)
{
    const scene *shown = TWO_PARTS_AND_A_WALL;
    check(shown);
    picture expected = canvas.picture;

    canvas_clear();
    mrw_view_id view = begin_view();
    for (size_t i = 0; i < shown->count; i++) {
        canvas_pass(draw_panels, SCENE(shown->panels[i]));
        mrw_model_unload(canvas.renderer, square.model);
        square.model = QUAD(.size = 2, .color = RED).model;
    }
    canvas_read();
    assert_picture(&plain, 0);
    assert_ok(mrw_end_view(canvas.renderer, view, &test_error));
    canvas_read();
    assert_picture(&expected, 0);
}

TEST(a_cancelled_view_leaves_the_one_round_it_whole)
{
    const scene *shown = TWO_PARTS_AND_A_WALL;
    check(shown);
    picture expected = canvas.picture;

    canvas_clear();
    mrw_view_id outer = begin_view();
    canvas_pass(draw_panels, shown);
    mrw_view_id inner = begin_view();
    canvas_pass(draw_panels, SCENE({1, UPRIGHT(40, 0, 0, 9, 9), OUTLINE(4)}));
    mrw_cancel_view(canvas.renderer, inner);
    assert_ok(mrw_end_view(canvas.renderer, outer, &test_error));
    canvas_read();
    assert_picture(&expected, 0);
}

TEST(nothing_is_drawn_outside_the_viewport_or_the_clip)
{
    const scene *shown = SCENE({1, TURNED(0, 0, 0), {2, ALL_EDGES, 64, 4, {ORANGE}, FILLED}});
    canvas.pass.viewport = (mrw_rectangle){33, 21, 40, 40};
    canvas_play(draw_panels, shown);
    assert_int_equal(canvas_count_covered(), 40 * 40);
    assert_true(is_line(-31, -43) && is_line(8, -4));
    canvas.pass.clip = (mrw_rectangle){0, 0, 50, 50};
    canvas_play(draw_panels, shown);
    assert_int_equal(canvas_count_covered(), 17 * 29);
}

TEST(hostile_state_changes_no_effect_and_comes_back)
{
    static state_snapshot before;
    const scene *shown = TWO_PARTS_AND_A_WALL;
    create_hostile_objects();
    canvas.pass.viewport = (mrw_rectangle){0, 0, CANVAS_SIDE, CANVAS_SIDE};
    canvas_frame(MRW_SCHEDULE_MERGED, draw_panels, shown);
    picture expected = canvas.picture;

    mrw_disconnect(canvas.renderer); /* so that every target is made again */
    square.model = QUAD(.size = 2, .color = RED).model;
    draw_in_hostile_state(state_groups, state_group_count, &before, draw_panels, shown);
    assert_picture(&expected, 0);
}

/* In two goes, so that the entity's mask has to grow. */
static void draw_and_secure(const void *user)
{
    const scene *shown = user;
    for (size_t i = 0; i < shown->count; i++) {
        draw_panel(&shown->panels[i]);
        mrw_secure_views(canvas.renderer);
    }
}

/* Depth becomes `scale` times itself plus `offset`. The other way up, Y is turned back. */
static void remap_projection(mrw_camera *camera, float scale, float offset, bool upside_down)
{
    for (float *column = camera->projection; column < camera->projection + 16; column += 4) {
        column[1] *= upside_down ? -1 : 1;
        column[2] = scale * column[2] + offset * column[3];
    }
}

TEST(every_convention_of_clipping_and_depth_gives_the_same_picture)
{
    static const struct {
        GLenum origin, depth;
        float scale, offset, range[2];
    } conventions[] = {
        {GL_LOWER_LEFT, GL_ZERO_TO_ONE, 0.5f, 0.5f, {0, 1}},
        {GL_UPPER_LEFT, GL_NEGATIVE_ONE_TO_ONE, 1, 0, {0, 1}},
        {GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE, -1, 0, {0, 1}},
        {GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE, 1, 0, {1, 0}},
        {GL_UPPER_LEFT, GL_ZERO_TO_ONE, -0.5f, 0.5f, {0, 1}},
    };
    if (canvas.gl.version < 45)
        skip();
    const scene *shown = TWO_PARTS_AND_A_WALL;
    canvas.pass.clear_depth = true;
    canvas_frame(MRW_SCHEDULE_MERGED, draw_and_secure, shown);
    const picture usual = canvas.picture;
    const mrw_camera camera = canvas.pass.camera;
    for (size_t i = 0; i < COUNT_OF(conventions); i++) {
        canvas.pass.camera = camera;
        remap_projection(&canvas.pass.camera, conventions[i].scale, conventions[i].offset,
                         conventions[i].origin == GL_UPPER_LEFT);
        memcpy(canvas.pass.depth_range, conventions[i].range, sizeof canvas.pass.depth_range);
        canvas.gl.ClipControl(conventions[i].origin, conventions[i].depth);
        canvas_frame(MRW_SCHEDULE_MERGED, draw_and_secure, shown);
        canvas.gl.ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
        assert_picture(&usual, 0);
    }
}

TEST(a_parallel_projection_may_reverse_depth_too)
{
    const scene *shown = TWO_PARTS_AND_A_WALL;
    canvas.pass.camera = canvas_camera((mrw_vec3){0, 0, CANVAS_EYE_HEIGHT});
    canvas_frame(MRW_SCHEDULE_MERGED, draw_panels, shown);
    const picture usual = canvas.picture;
    remap_projection(&canvas.pass.camera, -1, 0, false);
    canvas.pass.clear_depth = true;
    canvas_frame(MRW_SCHEDULE_MERGED, draw_panels, shown);
    assert_picture(&usual, 0);
}

#define EFFECT_TEST(name) cmocka_unit_test_setup(name, set_up)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        EFFECT_TEST(a_line_is_as_wide_as_asked),
        EFFECT_TEST(a_glow_fades_with_the_distance_from_the_nearest_edge),
        EFFECT_TEST(each_mode_lines_its_own_edges_and_a_wall_makes_none),
        EFFECT_TEST(a_fill_covers_hidden_pixels_only),
        EFFECT_TEST(a_surface_does_not_hide_itself_at_any_slope),
        EFFECT_TEST(opacity_and_the_tint_fade_all_three),
        EFFECT_TEST(overlapping_entities_composite_in_the_order_drawn),
        EFFECT_TEST(an_entity_has_one_silhouette_whose_nearest_surface_decides),
        EFFECT_TEST(the_border_of_the_screen_makes_no_edge),
        EFFECT_TEST(a_model_is_lined_across_the_near_plane_and_past_the_eye),
        EFFECT_TEST(a_pooled_mask_shows_nothing_of_its_last_use),
        EFFECT_TEST(a_line_follows_holes_dissolve_noise_and_glitch),
        EFFECT_TEST(a_view_uses_its_final_depth_though_its_models_are_unloaded_on_the_way),
        EFFECT_TEST(a_cancelled_view_leaves_the_one_round_it_whole),
        EFFECT_TEST(nothing_is_drawn_outside_the_viewport_or_the_clip),
        EFFECT_TEST(hostile_state_changes_no_effect_and_comes_back),
        EFFECT_TEST(every_convention_of_clipping_and_depth_gives_the_same_picture),
        EFFECT_TEST(a_parallel_projection_may_reverse_depth_too),
    };
    return CANVAS_RUN(tests, argc, argv);
}
