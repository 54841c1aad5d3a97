/* Posing a generated model, and checking where its bones went. */
#ifndef TESTS_CORE_POSING_H
#define TESTS_CORE_POSING_H

#include "support/host.h"

#include <math.h>

#define DEGREE (3.14159265f / 180)

/* cmocka takes NaN for equal to anything. */
#define assert_near(value, expected)                                                               \
    (REQUIRE(!isnan(value)), assert_float_equal((value), (expected), 0.02f))

/* The result is valid until the next call. */
static inline const mrw_transform *pose_bones(const test_host *host, mrw_pose_desc pose)
{
    static mrw_transform bones[MRW_MAX_BONES];
    assert_ok(mrw_pose_evaluate(host->renderer, &pose, bones, &test_error));
    return bones;
}

static inline float x_of(const mrw_transform *bone)
{
    return bone->rows[0][3];
}

static inline float yaw_of(const mrw_transform *bone)
{
    return atan2f(bone->rows[1][0], bone->rows[0][0]) / DEGREE;
}

static inline mrw_model_id load_sequences(test_host *host, const sample_sequence *sequences,
                                          uint32_t count)
{
    return test_load_files(host->renderer, test_write_triangle((sample_model){
                                               .sequences = sequences, .sequence_count = count}));
}

#endif
