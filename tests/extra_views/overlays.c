/* Extra views on real GL: where their pixels land, their light, and the host's state. */
#include "effects/effect.h"
#include "pixel/float_target.h"
#include "pixel/gl_state.h"
#include "pixel/quads.h"

/* The lower right quarter, in which one unit at Z = 0 is one pixel. */
#define CENTER 32
static const mrw_extra_view_setup corner = {.viewport = {64, 0, 64, 64},
                                            .origin = {0, 0, 32},
                                            .angles = {90, 90, 0},
                                            .fov_y = 90,
                                            .light = {.ambient = 255},
                                            .background = {40, 60, 70},
                                            .overlay = true};

typedef struct scene_state {
    mrw_extra_views *views;
    mrw_extra_view_setup setup;
    mrw_draw_desc draws[3];
    size_t draw_count;
    int step, fatal_step; /* callbacks so far, and the one in which `cut_short` runs */
    void (*cut_short)(void);
} scene_state;

static scene_state scene;

static void step(void *user)
{
    (void)user;
    if (++scene.step == scene.fatal_step)
        scene.cut_short();
}

static void camera(void *user, mrw_extra_view_setup *setup)
{
    *setup = scene.setup;
    step(user);
}

static void draw(void *user)
{
    for (size_t i = 0; i < scene.draw_count; i++)
        mrw_extra_views_draw(scene.views, NULL, NULL, &scene.draws[i], NULL);
    step(user);
}

static void after(void *user, bool complete)
{
    (void)complete;
    step(user);
}

static void open_scene_of(const mrw_extra_views_desc *host)
{
    scene = (scene_state){.views = mrw_extra_views_create(canvas.renderer, host, &test_error),
                          .setup = corner,
                          .draws = {QUAD(.x = 16, .y = 16, .color = RED)},
                          .draw_count = 1};
    scene.draws[0].light = (mrw_light){0};
    mrw_extra_view_desc desc = {step, camera, draw, draw, after, NULL};
    assert_ok(scene.views &&
              !mrw_extra_view_is_null(mrw_extra_views_add(scene.views, &desc, &test_error)));
}

static void open_scene(void)
{
    open_scene_of(NULL);
}

/* The main view here is a clear. */
static void play_frame(void)
{
    canvas_clear();
    assert_ok(mrw_extra_views_render(scene.views, 0, &test_error));
    canvas_clear();
    mrw_extra_views_present(scene.views);
    mrw_offscreen_read(canvas.offscreen, &canvas.picture.rgba[0][0][0]);
    assert_int_equal(canvas.gl.GetError(), GL_NO_ERROR);
}

static void check_overlay(void)
{
    open_scene();
    play_frame();
    assert_int_equal(canvas_count_covered(), 64 * 64);
    assert_color(0, -64, color_of(corner.background));
    assert_color(CENTER + 8, -CENTER + 8, fully_lit(RED));
    assert_color(CENTER + 23, -CENTER + 23, fully_lit(RED));
    assert_color(CENTER + 7, -CENTER + 8, color_of(corner.background));
    assert_color(CENTER + 23, -CENTER + 24, color_of(corner.background));

    /* Partly off the screen. */
    scene.setup.viewport = (mrw_rectangle){-32, -32, 64, 64};
    play_frame();
    assert_int_equal(canvas_count_covered(), 32 * 32);
    assert_color(-64 + 8, -64 + 8, fully_lit(RED));

    scene.setup.overlay = false;
    play_frame();
    assert_int_equal(canvas_count_covered(), 0);
    mrw_extra_views_destroy(scene.views);
}

TEST(an_overlay_outlasts_the_main_view_and_covers_only_its_viewport)
{
    check_overlay();
    canvas.variant.samples = 4;
    canvas_replace_context();
    check_overlay();
    canvas.variant.samples = 0;
    canvas_replace_context();
}

TEST(an_overlay_keeps_the_range_of_a_floating_point_screen)
{
    GLint usual = 0;
    const GLuint screen = make_float_target();
    canvas.gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &usual);
    canvas.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, screen);
    open_scene();
    scene.setup.background = (mrw_rgb){0, 0, 0};
    scene.draws[0] = QUAD(.x = 16, .y = 16);
    scene.draws[0].render_mode = MRW_RENDER_ADDITIVE;
    scene.draws[0].render_amount = 255;
    for (int transparent = 0; transparent <= 1; transparent++) {
        scene.setup.transparency = (float)transparent;
        assert_ok(mrw_extra_views_render(scene.views, 0, &test_error));
        canvas.gl.ClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 1});
        mrw_extra_views_present(scene.views);
        require_floats(screen, CENTER + 16, -CENTER + 16, 2, 2, 1); /* once in each pass */
    }
    canvas.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)usual);
    mrw_extra_views_destroy(scene.views);
}

#define BEHIND 0.4 /* the grey of the main view */

static void play_frame_over_gray(void)
{
    assert_ok(mrw_extra_views_render(scene.views, 0, &test_error));
    canvas.gl.ClearColor((float)BEHIND, (float)BEHIND, (float)BEHIND, 1);
    canvas.gl.Clear(GL_COLOR_BUFFER_BIT);
    mrw_extra_views_present(scene.views);
    mrw_offscreen_read(canvas.offscreen, &canvas.picture.rgba[0][0][0]);
    assert_int_equal(canvas.gl.GetError(), GL_NO_ERROR);
}

static color over_gray(color front, double share, double share_of_gray)
{
    double rest = 255 * BEHIND * share_of_gray;
    return (color){front.r * share + rest, front.g * share + rest, front.b * share + rest};
}

TEST(a_transparent_overlay_blends_as_if_it_were_drawn_over_the_main_view)
{
    open_scene();
    mrw_material_id outline = effect_material(canvas.renderer, OUTLINE(3));
    scene.draws[0].materials = &outline;
    scene.draws[1] = QUAD(.x = -16, .y = 16, .color = GREEN);
    scene.draws[1].render_mode = MRW_RENDER_TEXTURE;
    scene.draws[1].render_amount = 51;
    scene.draws[2] = QUAD(.x = -16, .y = -16, .color = SLATE, .flags = MRW_TEXTURE_ADDITIVE);
    scene.draw_count = 3;
    scene.setup.transparency = 1;
    play_frame_over_gray();
    assert_color(CENTER + 16, -CENTER + 16, fully_lit(RED));
    assert_color(CENTER + 6, -CENTER + 16, ((color){255, 127.5, 25.5}));
    /* Both callbacks draw, so these two blend twice. */
    assert_color(CENTER - 16, -CENTER + 16, over_gray(fully_lit(GREEN), 1 - 0.8 * 0.8, 0.8 * 0.8));
    assert_color(CENTER - 16, -CENTER - 16, over_gray(fully_lit(SLATE), 2, 1));
    assert_color(CENTER + 16, -CENTER - 16, gray(255 * BEHIND));

    /* A tinted pane, partly off the screen. */
    scene.setup.transparency = 0.25f;
    scene.setup.viewport = (mrw_rectangle){-32, -32, 64, 64};
    play_frame_over_gray();
    assert_color(-64 + 8, -64 + 8, fully_lit(RED));
    assert_color(-64 + 31, -64 + 31, over_gray(color_of(corner.background), 0.75, 0.25));
    assert_color(-64 + 32, -64 + 31, gray(255 * BEHIND));

    scene.setup = corner;
    play_frame_over_gray();
    assert_color(CENTER + 16, -CENTER - 16, color_of(corner.background));
    mrw_extra_views_destroy(scene.views);
}

static color lit(double ambient, double shade, double cosine)
{
    double level = light_level(ambient, shade, cosine);
    return gray(255 * brightness(canvas.shading, NEUTRAL_GAMMA, level));
}

TEST(a_draws_own_light_lasts_for_that_draw_and_falls_along_minus_x)
{
    open_scene();
    scene.setup.light = (mrw_light){.ambient = 40, .shade = 60, .direction = {9, 0, 0}};
    scene.draw_count = 3;
    for (int i = 0; i < 3; i++) {
        scene.draws[i] = QUAD(.x = 20 * (float)(i - 1), .normal = {1, 0, 0});
        scene.draws[i].light = (mrw_light){0};
    }
    scene.draws[1].light = (mrw_light){.ambient = 20, .shade = 150};
    play_frame();
    assert_color(CENTER - 20, -CENTER, lit(40, 60, 1));
    assert_color(CENTER, -CENTER, lit(20, 150, -1));
    assert_color(CENTER + 20, -CENTER, lit(40, 60, 1));
    mrw_extra_views_destroy(scene.views);
}

static void cancel(void)
{
    mrw_extra_views_cancel(scene.views);
}

/* The context itself stays, so that its state can be looked at. */
static void declare_context_lost(void)
{
    mrw_context_lost(canvas.renderer);
}

static void set_hostile(bool hostile)
{
    for (size_t i = 0; i < state_group_count; i++)
        state_groups[hostile ? i : state_group_count - 1 - i](hostile);
    canvas.gl.Viewport(0, 0, CANVAS_SIDE, CANVAS_SIDE);
}

static void check_state_after_cuts(float transparency)
{
    static state_snapshot before;
    open_scene();
    scene.setup.transparency = transparency;
    mrw_material_id outline = effect_material(canvas.renderer, OUTLINE(3));
    scene.draws[0].materials = &outline;
    /* Step 6 never comes. */
    for (int i = 0; i < 11; i++) {
        scene.step = 0;
        scene.fatal_step = 1 + i / 2;
        scene.cut_short = i % 2 ? declare_context_lost : cancel;
        canvas_clear();
        set_hostile(true);
        take_snapshot(&before);
        mrw_extra_views_render(scene.views, 0, NULL);
        require_state(&before);
        mrw_extra_views_present(scene.views);
        require_state(&before);
        set_hostile(false);
        assert_int_equal(scene.step, scene.fatal_step < 5 ? scene.fatal_step + 1 : 5);
        assert_ok(mrw_set_backend(canvas.renderer, mrw_offscreen_get_backend(canvas.offscreen),
                                  &test_error));
    }
    canvas_read();
    assert_int_equal(canvas_count_covered(), 64 * 64);
    assert_color(CENTER + 16, -CENTER + 16, fully_lit(RED));
    assert_color(CENTER + 6, -CENTER + 16, ((color){255, 127.5, 25.5}));
    mrw_extra_views_destroy(scene.views);
}

TEST(the_hosts_state_is_as_it_was_wherever_a_view_is_cut_short)
{
    create_hostile_objects();
    check_state_after_cuts(0);
    check_state_after_cuts(0.5f);
}

static void render_reversed(void *user, const mrw_extra_view_setup *setup)
{
    (void)user;
    mrw_camera reversed = mrw_camera_perspective(&(mrw_camera_desc){
        .origin = setup->origin, .angles = setup->angles, .fov_y = setup->fov_y});
    reversed.projection[10] *= -1;
    reversed.projection[14] *= -1;
    mrw_extra_views_run_pass(scene.views, MRW_PASS_OPAQUE, &reversed);
    mrw_extra_views_run_pass(scene.views, MRW_PASS_TRANSPARENT, &reversed);
}

TEST(a_view_is_cleared_to_suit_a_hosts_reversed_depth)
{
    open_scene_of(&(mrw_extra_views_desc){.render = render_reversed});
    play_frame();
    assert_color(CENTER + 16, -CENTER + 16, fully_lit(RED));
    mrw_extra_views_destroy(scene.views);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(an_overlay_outlasts_the_main_view_and_covers_only_its_viewport),
        CANVAS_TEST(an_overlay_keeps_the_range_of_a_floating_point_screen),
        CANVAS_TEST(a_transparent_overlay_blends_as_if_it_were_drawn_over_the_main_view),
        CANVAS_TEST(a_draws_own_light_lasts_for_that_draw_and_falls_along_minus_x),
        CANVAS_TEST(the_hosts_state_is_as_it_was_wherever_a_view_is_cut_short),
        CANVAS_TEST(a_view_is_cleared_to_suit_a_hosts_reversed_depth),
    };
    return CANVAS_RUN(tests, argc, argv);
}
