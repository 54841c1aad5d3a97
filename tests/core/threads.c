/* Several threads pose one model while its renderer draws it. Worth running under
 * -fsanitize=thread. */
#include "support/host.h"

#include <samples.h>

#include <pthread.h>

#define THREADS 4
#define POSES 200

/* All that is worked out of one pose. It has no padding. */
typedef struct result {
    mrw_transform player[MRW_MAX_BONES], weapon[MRW_MAX_BONES];
    mrw_bounds bounds[3];
    mrw_vec3 muzzle;
    mrw_trace trace;
} result;

typedef struct job {
    const mrw_renderer *renderer;
    mrw_model_id player, weapon;
    result results[POSES];
    bool succeeded;
} job;

static bool evaluate(const job *given, uint32_t number, result *out)
{
    const mrw_renderer *renderer = given->renderer;
    const uint32_t sequences = mrw_model_get_info(renderer, given->player)->sequence_count;
    const mrw_pose_desc player = {
        .model = given->player,
        .playback = {.sequence = number % sequences, .frame = (float)number / 7},
        .previous = {.sequence = (number + 1) % sequences, .frame = 2},
        .previous_weight = 0.3f,
        .controllers = {(float)number},
        .gait_sequence = 1};
    const mrw_pose_desc weapon = {
        .model = given->weapon, .parent = given->player, .parent_bones = out->player};
    mrw_error error;
    return mrw_pose_evaluate(renderer, &player, out->player, &error) &&
           mrw_pose_evaluate(renderer, &weapon, out->weapon, &error) &&
           mrw_pose_attachment(renderer, given->weapon, out->weapon, 0, &out->muzzle, &error) &&
           mrw_pose_sequence_bounds(renderer, &player, &out->bounds[0], &error) &&
           mrw_pose_bounds(renderer, given->player, out->player, &out->bounds[1], &error) &&
           mrw_pose_tight_bounds(renderer, given->player, out->player, 0, &out->bounds[2],
                                 &error) &&
           mrw_pose_trace_hitboxes(renderer, given->player, out->player, (mrw_vec3){-50, 0, 40},
                                   (mrw_vec3){1, 0, 0}, &out->trace, &error) &&
           !mrw_pose_evaluate(renderer, &(mrw_pose_desc){0}, out->player, &error) &&
           error.code == MRW_ERROR_STALE_ID;
}

static void *run(void *user)
{
    job *given = user;
    given->succeeded = true;
    for (uint32_t i = 0; i < POSES; i++)
        given->succeeded &= evaluate(given, i, &given->results[i]);
    return NULL;
}

/* Nothing has been posed or drawn before the threads start, so anything lazy would happen now. */
HOST_TEST(threads_get_the_bits_that_one_thread_does)
{
    static job jobs[THREADS + 1];
    const mrw_model_id player = test_load_files(host->renderer, sample_player(0));
    const mrw_model_id weapon = test_load_files(host->renderer, sample_weapon(0));
    pthread_t threads[THREADS];
    for (size_t i = 0; i <= THREADS; i++) {
        jobs[i].renderer = host->renderer;
        jobs[i].player = player;
        jobs[i].weapon = weapon;
        if (i < THREADS)
            assert_int_equal(pthread_create(&threads[i], NULL, run, &jobs[i]), 0);
    }
    for (uint8_t frame = 0; frame < 8; frame++) {
        const mrw_draw_desc draw = {.model = frame % 2 ? weapon : player,
                                    .glow_shell = frame > 3,
                                    .team_colors = {frame, 0}};
        test_host_begin(host);
        assert_ok(mrw_draw(host->renderer, &draw, &test_error));
        test_host_end(host);
    }
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);

    const result *expected = jobs[THREADS].results;
    run(&jobs[THREADS]);
    assert_memory_not_equal(&expected[0], &expected[1], sizeof *expected);
    for (size_t i = 0; i < THREADS; i++) {
        assert_true(jobs[i].succeeded);
        assert_memory_equal(jobs[i].results, expected, sizeof jobs[i].results);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_the_bits_that_one_thread_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
