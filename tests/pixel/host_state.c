/* Whatever state the host leaves, the picture is the same and the state comes back. */
#include "crowd.h"
#include "gl_state.h"
#include "quads.h"

static state_snapshot before;
static picture expected;

static struct {
    const draw_list *crowd;
    mrw_draw_desc sign;
    mrw_host_skin sign_skin;
} scene;

/* The crowd, and a sign that puts a host's skin on unit 0 and casts a stenciled shadow. */
static void load_scene(void)
{
    static const mrw_transform facing_the_camera = {
        {{0, 0, -1, -40}, {-1, 0, 0, 0}, {0, 1, 0, 60}}};
    const uint8_t texels[] = {255, 0, 0, 255, 0, 0, 255, 255};
    create_hostile_objects();
    scene.crowd = crowd_load();
    scene.sign = QUAD(.texels = {0, 0, 3, 3});
    scene.sign_skin.texture = host_texture(texels, 2, 1, GL_LINEAR);
    scene.sign.host_skins = &scene.sign_skin;
    scene.sign.bones = &facing_the_camera;
    scene.sign.shadow = (mrw_shadow){.cast = true, .stenciled = true};
    canvas.pass.viewport = (mrw_rectangle){0, 0, CANVAS_SIDE, CANVAS_SIDE};
}

static void draw_scene(const void *user)
{
    (void)user;
    canvas_draw_list(scene.crowd);
    canvas_draw(&scene.sign);
}

/* Control returns to the host after each call, so the state must be right after each. */
static void draw_scene_and_watch(const void *user)
{
    (void)user;
    for (size_t i = 0; i < scene.crowd->count; i++) {
        canvas_draw(&scene.crowd->draws[i]);
        require_state(&before);
    }
    canvas_draw(&scene.sign);
}

static void draw_expected(mrw_schedule schedule)
{
    canvas_frame(schedule, draw_scene, NULL);
    expected = canvas.picture;
}

static void draw_under(state_group *const *groups, size_t count)
{
    draw_in_hostile_state(groups, count, &before, draw_scene_and_watch, NULL);
    assert_picture(&expected, 0);
    assert_memory_equal(canvas.picture.depth, expected.depth, sizeof expected.depth);
}

/* Leaves the next draw to compile, create and upload everything again. */
static void make_cold(void)
{
    mrw_backend *backend = mrw_offscreen_get_backend(canvas.offscreen);
    assert_ok(mrw_set_backend(canvas.renderer, NULL, &test_error));
    assert_ok(mrw_set_backend(canvas.renderer, backend, &test_error));
    assert_int_equal(mrw_get_gpu_bytes(canvas.renderer), 0);
}

TEST(default_state_comes_back)
{
    load_scene();
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        draw_expected(schedule);
        draw_under(NULL, 0);
    }
}

TEST(each_kind_of_hostile_state_is_overridden_and_restored)
{
    load_scene();
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        draw_expected(schedule);
        for (size_t i = 0; i < state_group_count; i++)
            draw_under(&state_groups[i], 1);
    }
}

TEST(all_of_it_at_once_harms_neither_a_cold_frame_nor_a_warm_one)
{
    load_scene();
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_PER_PACKET; schedule++) {
        draw_expected(schedule);
        make_cold();
        draw_under(state_groups, state_group_count);
        draw_under(state_groups, state_group_count);
    }
}

TEST(repeating_a_run_and_releasing_storage_leave_the_state_alone)
{
    load_scene();
    draw_expected(MRW_SCHEDULE_MERGED);
    draw_expected(MRW_SCHEDULE_MERGED);
    canvas_clear();
    for (size_t i = 0; i < state_group_count; i++)
        state_groups[i](true);
    take_snapshot(&before);
    assert_ok(mrw_repeat_run(canvas.renderer, &test_error));
    require_state(&before);
    mrw_disconnect(canvas.renderer);
    require_state(&before);
    for (size_t i = state_group_count; i-- > 0;)
        state_groups[i](false);
    canvas_read();
    assert_picture(&expected, 0);
}

TEST(the_host_s_pending_gl_error_survives_a_cold_frame)
{
    load_scene();
    canvas.gl.DepthFunc(GL_TEXTURE_2D);
    canvas_pass(draw_scene, NULL);
    assert_int_equal(canvas.gl.GetError(), GL_INVALID_ENUM);
    assert_int_equal(canvas.gl.GetError(), GL_NO_ERROR);
}

TEST(a_timer_query_works_round_a_pass)
{
    load_scene();
    draw_expected(MRW_SCHEDULE_MERGED);
    GLuint query = 0;
    GLuint64 nanoseconds = 0;
    canvas.gl.GenQueries(1, &query);
    canvas.gl.BeginQuery(GL_TIME_ELAPSED, query);
    canvas_frame(MRW_SCHEDULE_MERGED, draw_scene, NULL);
    canvas.gl.EndQuery(GL_TIME_ELAPSED);
    canvas.gl.GetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
    assert_int_equal(canvas.gl.GetError(), GL_NO_ERROR);
    assert_true(nanoseconds > 0);
    assert_picture(&expected, 0);
}

/* All that MRW_HOST_STATE_STEADY lets a host change. */
static void change_unsteady_state(bool on)
{
    const mrw_gl_api *gl = &canvas.gl;
    const GLenum switches[] = {
        GL_BLEND,        GL_DEPTH_TEST,   GL_CULL_FACE, GL_POLYGON_OFFSET_FILL,
        GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_ALPHA_TEST};
    const bool is_core = canvas.variant.profile == MRW_GL_PROFILE_CORE;
    for (size_t i = 0; i < COUNT_OF(switches) - is_core; i++)
        (on ? gl->Enable : gl->Disable)(switches[i]);
    gl->BlendFunc(on ? GL_DST_COLOR : GL_ONE, GL_ZERO);
    gl->DepthFunc(on ? GL_GREATER : GL_LESS);
    gl->DepthMask(!on);
    gl->CullFace(on ? GL_FRONT : GL_BACK);
    gl->ActiveTexture(GL_TEXTURE0);
    gl->BindTexture(GL_TEXTURE_2D, on ? scene.sign_skin.texture : 0);
    gl->ActiveTexture(on ? GL_TEXTURE1 : GL_TEXTURE0);
}

static void draw_scene_between_changes(const void *user)
{
    (void)user;
    for (size_t i = 0; i <= scene.crowd->count; i++) {
        change_unsteady_state(i % 2);
        take_snapshot(&before);
        canvas_draw(i < scene.crowd->count ? &scene.crowd->draws[i] : &scene.sign);
        mrw_barrier(canvas.renderer);
        require_state(&before);
    }
    change_unsteady_state(false);
}

TEST(a_steady_host_gets_back_what_it_changes_between_runs)
{
    load_scene();
    draw_expected(MRW_SCHEDULE_MERGED);
    canvas.pass.host_state = MRW_HOST_STATE_STEADY;
    canvas_frame(MRW_SCHEDULE_MERGED, draw_scene_between_changes, NULL);
    assert_picture(&expected, 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(default_state_comes_back),
        CANVAS_TEST(each_kind_of_hostile_state_is_overridden_and_restored),
        CANVAS_TEST(all_of_it_at_once_harms_neither_a_cold_frame_nor_a_warm_one),
        CANVAS_TEST(repeating_a_run_and_releasing_storage_leave_the_state_alone),
        CANVAS_TEST(the_host_s_pending_gl_error_survives_a_cold_frame),
        CANVAS_TEST(a_timer_query_works_round_a_pass),
        CANVAS_TEST(a_steady_host_gets_back_what_it_changes_between_runs),
    };
    return CANVAS_RUN(tests, argc, argv);
}
