/* The view manager on the mock: order, rules, and what is left after a view is cut short. */
#include "effects/effect.h"
#include "support/host.h"

#include <samples.h>

#include <stdio.h>
#include <string.h>

typedef struct scene_state {
    test_host *host;
    mrw_extra_views *views;
    mrw_extra_view_id first;
    mrw_model_id model;
    mrw_material_id materials[8]; /* more than the model has textures */
    char journal[512];
    const char *trigger; /* the entry at which `action` runs, once */
    void (*action)(void);
} scene_state;

static scene_state scene;

static void note(const char *view, const char *step)
{
    size_t length = strlen(scene.journal);
    char *entry = scene.journal + length;
    snprintf(entry, sizeof scene.journal - length, "%s%s ", view, step);
    if (scene.trigger && strcmp(entry, scene.trigger) == 0) {
        scene.trigger = NULL;
        scene.action();
    }
}

static bool draw_model(void)
{
    return mrw_extra_views_draw(scene.views, &(mrw_pose_desc){.model = scene.model}, NULL,
                                &(mrw_draw_desc){.materials = scene.materials}, &test_error);
}

static void before(void *name)
{
    note(name, "before");
}

static void camera(void *name, mrw_extra_view_setup *setup)
{
    setup->viewport = (mrw_rectangle){600, 440, 100, 100}; /* partly off the screen */
    setup->origin.x = -20;
    setup->overlay = true;
    note(name, "camera");
}

/* An action finds a draw in the queue, and is followed by another. */
static void draw_round(const char *name, const char *step)
{
    draw_model();
    note(name, step);
    draw_model();
}

static void opaque(void *name)
{
    draw_round(name, "opaque");
}

static void transparent(void *name)
{
    draw_round(name, "transparent");
}

static void after(void *name, bool complete)
{
    note(name, complete ? "after" : "cut");
}

static void enter(void *user)
{
    note(user, "enter");
}

static void leave(void *user)
{
    note(user, "leave");
}

static mrw_extra_view_id add(const char *name)
{
    mrw_extra_view_desc desc = {before, camera, opaque, transparent, after, (void *)name};
    return mrw_extra_views_add(scene.views, &desc, &test_error);
}

static void open_scene(test_host *host)
{
    mrw_extra_views_desc desc = {.enter = enter, .leave = leave, .user = ""};
    scene = (scene_state){.host = host, .model = test_host_model(host, "a.mdl", "o")};
    scene.views = mrw_extra_views_create(host->renderer, &desc, &test_error);
    assert_ok(scene.views);
    scene.first = add("");
}

#define VIEWS_TEST(name)                                                                           \
    static void name##_steps(test_host *host);                                                     \
    HOST_TEST(name)                                                                                \
    {                                                                                              \
        open_scene(host);                                                                          \
        name##_steps(host);                                                                        \
        mrw_extra_views_destroy(scene.views);                                                      \
    }                                                                                              \
    static void name##_steps(test_host *host)

static bool frame(const char *trigger, void (*action)(void))
{
    test_host_reset(scene.host);
    scene.journal[0] = '\0';
    scene.trigger = trigger;
    scene.action = action;
    bool succeeded = mrw_extra_views_render(scene.views, 0, &test_error);
    mrw_extra_views_present(scene.views);
    assert_null(scene.trigger);
    return succeeded;
}

#define FIRST "before camera opaque transparent after "
#define SECOND "2before 2camera 2opaque 2transparent 2after "
#define assert_journal(views) assert_string_equal(scene.journal, "enter " views "leave ")

VIEWS_TEST(active_views_run_in_order_and_inactive_ones_cost_nothing)
{
    mrw_extra_view_id second = add("2");
    assert_ok(frame(NULL, NULL));
    assert_journal(FIRST SECOND);
    assert_int_equal(host->totals->triangles, 8);
    assert_int_equal(host->totals->draw_calls, 4);
    assert_int_equal(host->totals->calls[MRW_COMMAND_COPY_PIXELS], 4);

    size_t allocations = host->memory.allocations;
    assert_ok(mrw_extra_views_remove(scene.views, scene.first, &test_error) && frame(NULL, NULL));
    assert_journal(SECOND);
    assert_int_equal(host->memory.allocations, allocations);
    assert_fails(mrw_extra_views_remove(scene.views, scene.first, &test_error), MRW_ERROR_STALE_ID,
                 "was removed");

    assert_ok(mrw_extra_views_set_active(scene.views, second, false, &test_error));
    assert_ok(frame(NULL, NULL));
    assert_string_equal(scene.journal, "");
    assert_int_equal(host->totals->commands, 0);
}

static void add_second(void)
{
    assert_ok(add("2").serial);
}

VIEWS_TEST(a_view_added_in_a_callback_starts_next_frame_up_to_the_limit)
{
    assert_ok(frame("before ", add_second));
    assert_journal(FIRST);
    assert_ok(frame(NULL, NULL));
    assert_journal(FIRST SECOND);
    for (int i = 2; i < MRW_MAX_EXTRA_VIEWS; i++)
        add_second();
    assert_fails(add("").serial, MRW_ERROR_LIMIT, "32 views");
    assert_contains(host->last_log, "32 views");
}

static const char *const steps[] = {"before ", "camera ", "opaque ", "transparent ", "after "};

static void remove_and_render(void)
{
    assert_fails(mrw_extra_views_remove(scene.views, scene.first, &test_error), MRW_ERROR_MISUSE,
                 "cannot remove");
    assert_fails(mrw_extra_views_render(scene.views, 0, &test_error), MRW_ERROR_MISUSE,
                 "cannot render");
}

static void draw_out_of_turn(void)
{
    assert_fails(draw_model(), MRW_ERROR_MISUSE, "draw only in");
    assert_fails(mrw_extra_views_draw_entity(scene.views, &scene, &test_error), MRW_ERROR_MISUSE,
                 "draw only in");
}

VIEWS_TEST(calls_out_of_turn_are_reported_and_have_no_effect)
{
    draw_out_of_turn();
    mrw_extra_views_cancel(scene.views);
    mrw_extra_views_run_pass(scene.views, MRW_PASS_OPAQUE, &(mrw_camera){0});
    assert_string_equal(scene.journal, "");
    assert_int_equal(host->log_count, 1);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_ok(frame(steps[i], remove_and_render));
        assert_journal(FIRST);
        if (i != 2 && i != 3)
            assert_ok(frame(steps[i], draw_out_of_turn));
        assert_int_equal(host->totals->triangles, 4);
    }
}

static void cancel(void)
{
    mrw_extra_views_cancel(scene.views);
}

static void change_map(void)
{
    mrw_change_map(scene.host->renderer);
}

static void lose_context_unannounced(void)
{
    mrw_mock_lose_context(scene.host->mock);
}

static void lose_context(void)
{
    lose_context_unannounced();
    mrw_context_lost(scene.host->renderer);
}

/* The mock counts any command without a context as a violation, which fails the host's close. */
static void check_cut_short(size_t step, void (*action)(void), bool is_warm)
{
    static const char *const journals[] = {"before cut ", "before camera cut ",
                                           "before camera opaque cut ",
                                           "before camera opaque transparent cut ", FIRST};
    static const uint64_t triangles[] = {0, 0, 0, 2, 4};
    bool is_lost = action != cancel && action != change_map, is_last = step == 4;
    test_host host;
    test_host_open(&host, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
    open_scene(&host);
    add_second();
    assert_ok(!is_warm || frame(NULL, NULL));

    assert_int_equal(frame(steps[step], action), action == cancel || (is_last && !is_lost));
    char expected[256];
    snprintf(expected, sizeof expected, "enter %s%sleave ", journals[step], is_lost ? "" : SECOND);
    assert_string_equal(scene.journal, expected);
    const mrw_mock_totals *totals = host.totals;
    assert_int_equal(totals->triangles, triangles[step] + (action == cancel ? 4 : 0));
    assert_int_equal(totals->calls[MRW_COMMAND_SAVE_STATE],
                     totals->calls[MRW_COMMAND_RESTORE_STATE]);
    assert_int_equal(totals->calls[MRW_COMMAND_COPY_PIXELS], is_lost ? is_last : 2u + 2 * is_last);

    if (is_lost) {
        mrw_context_lost(host.renderer);
        mrw_mock_set_current(host.mock, true);
        assert_ok(mrw_set_backend(host.renderer, mrw_mock_get_backend(host.mock), &test_error));
    }
    scene.model = test_host_model(&host, "a.mdl", "o");
    assert_ok(frame(NULL, NULL));
    assert_int_equal(totals->triangles, 8);
    mrw_extra_views_destroy(scene.views);
    test_host_close(&host);
}

TEST(a_view_cut_short_in_any_callback_leaves_no_leak_and_no_stray_call)
{
    void (*const actions[])(void) = {cancel, change_map, lose_context, lose_context_unannounced};
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        for (size_t i = 0; i < 2 * COUNT_OF(actions); i++)
            check_cut_short(step, actions[i / 2], i % 2);
    }
}

VIEWS_TEST(a_cancelled_view_drops_its_effects)
{
    scene.materials[0] = effect_material(host->renderer, OUTLINE(2));
    assert_ok(frame(NULL, NULL));
    assert_true(host->totals->calls[MRW_COMMAND_DRAW_TRIANGLES] > 0);
    assert_ok(frame("transparent ", cancel));
    assert_int_equal(host->totals->calls[MRW_COMMAND_DRAW_TRIANGLES], 0);
    assert_fails(frame("transparent ", lose_context), MRW_ERROR_CANCELLED, "lost context");
}

TEST(a_failed_creation_costs_one_frame_and_leaks_nothing)
{
    bool has_failed = true;
    for (uint32_t successes = 0; has_failed; successes++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
        open_scene(&host);
        mrw_mock_fail_creation(host.mock, successes);
        frame(NULL, NULL);
        has_failed = host.log_count > 0;
        assert_true(has_failed || successes > 3);
        mrw_reload_programs(host.renderer);
        mrw_mock_fail_creation(host.mock, UINT32_MAX - 1);
        assert_ok(frame(NULL, NULL));
        assert_int_equal(host.totals->triangles, 4);
        mrw_extra_views_destroy(scene.views);
        test_host_close(&host);
    }
}

static void draw_what_cannot_be(void)
{
    mrw_pose_desc pose = {.model = scene.model}, stale = {0};
    assert_fails(mrw_extra_views_draw(scene.views, &pose, &stale, NULL, &test_error),
                 MRW_ERROR_STALE_ID, "the bone source");
    assert_fails(mrw_extra_views_draw(scene.views, NULL, NULL, NULL, &test_error),
                 MRW_ERROR_STALE_ID, "null");
    assert_fails(mrw_extra_views_draw_entity(scene.views, &scene, &test_error),
                 MRW_ERROR_UNSUPPORTED, "brushes and sprites");
    mrw_draw_desc unseen = {.render_mode = MRW_RENDER_TEXTURE};
    assert_ok(mrw_extra_views_draw(scene.views, &pose, NULL, &unseen, &test_error));
}

VIEWS_TEST(a_draw_that_fails_or_has_no_opacity_is_skipped_and_the_view_goes_on)
{
    for (int i = 0; i < 2; i++)
        assert_ok(frame("opaque ", draw_what_cannot_be));
    assert_int_equal(host->log_count, 3);
    assert_journal(FIRST);
    assert_int_equal(host->totals->triangles, 4);
}

static const mrw_transform *find_bone(mrw_model_id model, const mrw_transform *bones,
                                      const char *name)
{
    const mrw_bone_info *bone;
    for (uint32_t i = 0; (bone = mrw_model_get_bone(scene.host->renderer, model, i)); i++) {
        if (strcmp(bone->name, name) == 0)
            return &bones[i];
    }
    test_stop(name, __FILE__, __LINE__);
}

VIEWS_TEST(a_follower_takes_the_bones_that_its_source_has_now)
{
    mrw_pose_desc player = {.model = test_load_files(host->renderer, sample_player(0))};
    mrw_pose_desc weapon = {.model = test_load_files(host->renderer, sample_weapon(0))};
    mrw_transform own[MRW_MAX_BONES], carried[MRW_MAX_BONES];
    for (uint32_t sequence = 0; sequence < SAMPLE_SEQUENCE_COUNT; sequence++) {
        player.playback.sequence = sequence;
        assert_ok(mrw_pose_evaluate(host->renderer, &player, own, &test_error));
        assert_ok(mrw_extra_views_pose(scene.views, &weapon, &player, carried, &test_error));
        assert_memory_equal(find_bone(weapon.model, carried, "Bip01 R Hand"),
                            find_bone(player.model, own, "Bip01 R Hand"), sizeof *own);
    }
    assert_int_equal(host->totals->commands, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(active_views_run_in_order_and_inactive_ones_cost_nothing),
        cmocka_unit_test(a_view_added_in_a_callback_starts_next_frame_up_to_the_limit),
        cmocka_unit_test(calls_out_of_turn_are_reported_and_have_no_effect),
        cmocka_unit_test(a_view_cut_short_in_any_callback_leaves_no_leak_and_no_stray_call),
        cmocka_unit_test(a_cancelled_view_drops_its_effects),
        cmocka_unit_test(a_failed_creation_costs_one_frame_and_leaks_nothing),
        cmocka_unit_test(a_draw_that_fails_or_has_no_opacity_is_skipped_and_the_view_goes_on),
        cmocka_unit_test(a_follower_takes_the_bones_that_its_source_has_now),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
