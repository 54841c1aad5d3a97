/* Poses that outlive a run. */
#include "support/testing.h"

#include "core/pose/pool.h"

#include <stdlib.h>

static mrw_pose *capture(mrw_pose_pool *pool, float x)
{
    mrw_transform bones[MRW_MAX_BONES] = {0};
    bones[MRW_MAX_BONES - 1].rows[0][3] = x;
    mrw_pose *pose = mrw_pose_capture(pool, &(mrw_palette){bones, NULL, MRW_MAX_BONES}, NULL);
    REQUIRE(pose);
    return pose;
}

static int x_of(const mrw_pose *pose)
{
    return (int)mrw_pose_palette(pose)->bones[MRW_MAX_BONES - 1].rows[0][3];
}

TEST(a_pose_is_reused_only_after_its_last_release)
{
    test_memory memory = {0};
    mrw_pose_pool pool = {.allocator = test_allocator(&memory)};
    mrw_pose *first = capture(&pool, 1);
    mrw_pose_release(mrw_pose_retain(first));
    mrw_pose *second = capture(&pool, 2);
    assert_int_equal(x_of(first), 1);

    mrw_pose_release(first);
    mrw_pose *third = capture(&pool, 3);
    assert_int_equal(memory.live_blocks, 2);
    assert_int_equal(x_of(second), 2);
    assert_int_equal(x_of(third), 3);
    mrw_pose_release(second);
    mrw_pose_release(third);
    mrw_pose_pool_reset(&pool);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(a_held_pose_outlives_its_pool)
{
    test_memory memory = {0};
    mrw_pose_pool *pool = calloc(1, sizeof *pool);
    REQUIRE(pool);
    pool->allocator = test_allocator(&memory);
    mrw_pose *held = capture(pool, 5);
    mrw_pose_release(capture(pool, 6));
    mrw_pose_pool_reset(pool);
    free(pool);

    assert_int_equal(memory.live_blocks, 1);
    assert_int_equal(x_of(held), 5);
    mrw_pose_release(held);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(a_pose_enters_the_stream_once_in_each_run)
{
    test_memory memory = {0};
    mrw_pose_pool pool = {.allocator = test_allocator(&memory)};
    mrw_texel texels[1024];
    mrw_stream stream = {.texels = texels, .count = 10, .capacity = COUNT_OF(texels)};
    mrw_pose *pose = capture(&pool, 1);
    assert_int_equal(mrw_pose_stage(pose, &stream).offset, 10);
    assert_int_equal(mrw_pose_stage(pose, &stream).offset, 10);
    assert_int_equal((stream.count - 10) * sizeof(mrw_texel), 6144);
    mrw_stream_rewind(&stream, 0);
    assert_int_equal(mrw_pose_stage(pose, &stream).offset, 0);
    mrw_pose_release(pose);
    mrw_pose_pool_reset(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_is_reused_only_after_its_last_release),
        cmocka_unit_test(a_held_pose_outlives_its_pool),
        cmocka_unit_test(a_pose_enters_the_stream_once_in_each_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
