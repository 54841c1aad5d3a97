/* What a crowd of real models costs, counted on the mock. */
#include "support/testing.h"

#include <stdio.h>

#define DRAWS 512
#define MOST_DRAW_CALLS 8

static const char *const paths[] = {
    "models/hl-players/squad.mdl",       "models/hl-players/fassn.mdl",
    "models/web-hlmv/jpngirl01.mdl",     "models/hl-players/toon_medic.mdl",
    "models/sevenkewp/hgrunt_opfor.mdl", "models/zombie-panic/pi_tree1.mdl",
    "models/hl-players/hsarge.mdl",      "models/web-hlmv/leet.mdl",
    "models/sc-players/kof_ninon.mdl",   "models/hl-players/tetris1.mdl",
};

typedef struct crowd {
    mrw_renderer *renderer;
    mrw_model_id models[COUNT_OF(paths)];
    test_memory memory;
} crowd;

/* The promise is about this mix, so the test must not pass on a tamer one. */
static void check_variety(const crowd *loaded)
{
    uint32_t flags = 0, plain = 0, team_colored = 0, odd_sized = 0, narrowest = 4096, widest = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const mrw_texture_info *skin;
        for (uint32_t j = 0; (skin = mrw_model_get_texture(loaded->renderer, loaded->models[i], j));
             j++) {
            flags |= skin->flags;
            plain += skin->flags == 0;
            team_colored += skin->team_colored;
            odd_sized += (skin->width & (skin->width - 1)) != 0;
            narrowest = skin->width < narrowest ? skin->width : narrowest;
            widest = skin->width > widest ? skin->width : widest;
        }
    }
    assert_true((flags & MRW_TEXTURE_CHROME) && (flags & MRW_TEXTURE_MASKED));
    assert_true(plain && team_colored && odd_sized && narrowest <= 32 && widest >= 512);
}

static void draw_frame(const crowd *loaded, float time)
{
    mrw_pass_desc pass = {.camera = mrw_camera_perspective(&(mrw_camera_desc){.fov_y = 90})};
    assert_ok(mrw_begin_pass(loaded->renderer, &pass, &test_error));
    for (uint32_t i = 0; i < DRAWS; i++) {
        mrw_transform bones[MRW_MAX_BONES];
        mrw_pose_desc pose = {.model = loaded->models[i % COUNT_OF(paths)],
                              .origin = {100 + (float)i, (float)(i % 32), 0},
                              .playback = {.sequence = i % 7, .frame = time + (float)(i % 11)}};
        assert_ok(mrw_pose_evaluate(loaded->renderer, &pose, bones, &test_error));
        mrw_draw_desc draw = {.model = pose.model,
                              .bones = bones,
                              .team_colors = {(uint8_t)(i % 7 * 36), (uint8_t)(i % 3 * 80)},
                              .light = {.ambient = (float)(40 + i % 80),
                                        .shade = (float)(60 + i % 120),
                                        .color = {1, (float)(i % 5) / 4, (float)(i % 9) / 8},
                                        .direction = {(float)(i % 3), (float)(i % 4), -1}}};
        assert_ok(mrw_draw(loaded->renderer, &draw, &test_error));
    }
    assert_ok(mrw_end_pass(loaded->renderer, &test_error));
}

static void check_crowd(bool only_gl33)
{
    crowd loaded = {0};
    mrw_mock *mock = mrw_mock_create(&(mrw_mock_desc){.only_gl33 = only_gl33});
    loaded.renderer =
        mrw_renderer_create(&(mrw_renderer_desc){.backend = mrw_mock_get_backend(mock),
                                                 .directory = test_data_folder(),
                                                 .allocator = test_allocator(&loaded.memory)},
                            &test_error);
    assert_ok(loaded.renderer);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        loaded.models[i] = mrw_model_load(loaded.renderer, paths[i], &test_error);
        assert_ok(!mrw_model_is_null(loaded.models[i]));
    }
    check_variety(&loaded);

    const mrw_mock_totals *totals = mrw_mock_get_totals(mock);
    const mrw_stats *stats = mrw_get_stats(loaded.renderer);
    for (int frame = 0; frame < 3; frame++) {
        mrw_mock_clear(mock);
        mrw_reset_stats(loaded.renderer);
        loaded.memory.allocations = 0;
        draw_frame(&loaded, (float)frame);
        printf("Frame %d: %d draws, %u draw calls, %zu allocations.\n", frame, DRAWS,
               (unsigned)totals->draw_calls, loaded.memory.allocations);
        assert_int_equal(stats->packets, DRAWS);
        assert_int_equal(totals->triangles, stats->triangles_selected);
        assert_in_range(totals->draw_calls, 1, MOST_DRAW_CALLS);
        assert_int_equal(totals->calls[MRW_COMMAND_MULTI_DRAW_INDIRECT] == 0, only_gl33);
        assert_int_equal(loaded.memory.allocations > 0, frame == 0);
    }
    mrw_renderer_destroy(loaded.renderer);
    assert_true(mrw_mock_check_leaks(mock));
    assert_null(mrw_mock_get_violation(mock));
    mrw_mock_destroy(mock);
}

TEST(a_crowd_takes_a_few_calls_and_once_warm_no_allocation)
{
    check_crowd(false);
}

TEST(it_takes_no_more_on_gl33)
{
    check_crowd(true);
}

int main(void)
{
    test_data_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_takes_a_few_calls_and_once_warm_no_allocation),
        cmocka_unit_test(it_takes_no_more_on_gl33),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
