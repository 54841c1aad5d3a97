/* The planner, with no renderer and no backend. */
#include "support/testing.h"

#include "core/draw/planner.h"
#include "core/model/model.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST = 400
};

static mrw_batch batches[MOST];

/* Each word is a packet and each letter a mesh: 'a' and 'b' are skins in the shared pages, 'h' is
 * the host's, '+' adds, 'm' is masked, 'f' has a finish and 'L' is long. 's' is a shell and 'w' is
 * weighted; in capitals they have another base vertex. Returns the plan as "meshes:reason" for each
 * batch. */
static const char *plan(const char *packets, mrw_addressing addressing, bool sliced)
{
    static mrw_mesh_draw meshes[MOST];
    static mrw_packet packet_list[MOST];
    static char text[1024];
    static mrw_batch_texture textures[MOST];
    mrw_run run = {.addressing = addressing,
                   .slice_packets = sliced ? 80 : 0,
                   .slice_triangles = 32768,
                   .slot_counts = {1, 1},
                   .packets = packet_list,
                   .meshes = meshes};
    while (*packets) {
        uint32_t count = (uint32_t)strcspn(packets, " ");
        run.packets[run.packet_count++] =
            (mrw_packet){.first_mesh = run.mesh_count, .mesh_count = count};
        for (; count > 0; count--, packets++) {
            mrw_level level = *packets == 'm'   ? MRW_LEVEL_CUTOUT
                              : *packets == 'f' ? MRW_LEVEL_FINISH
                                                : MRW_LEVEL_PLAIN;
            uint32_t index_count = *packets == 'L' ? 3 * MRW_LIGHT_STRETCH_TRIANGLES : 3;
            run.needs |= mrw_needs_level(level) | (*packets == 'L' ? MRW_NEEDS_LIGHTER_LEVELS : 0);
            run.index_count += index_count;
            meshes[run.mesh_count++] =
                (mrw_mesh_draw){.record.layer = *packets == 'b',
                                .record.base_vertex = *packets == 'S' || *packets == 'W',
                                .record.flags = strchr("sS", *packets) ? MRW_MESH_SHELL : 0,
                                .rigid_bone = strchr("wW", *packets) ? MRW_WEIGHTED : 0,
                                .index_count = index_count,
                                .level = (uint8_t)level,
                                .texture = 1 + (*packets == 'h'),
                                .raster.blend = *packets == '+' ? MRW_BLEND_ADD : MRW_BLEND_OFF};
        }
        packets += *packets == ' ';
    }

    uint32_t batch_count = mrw_plan_run(&run, MRW_END_BARRIER, batches, textures), covered = 0;
    text[0] = '\0';
    for (uint32_t i = 0; i < batch_count; i++) {
        assert_int_equal(batches[i].first_mesh, covered);
        covered += batches[i].mesh_count;
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%u:%s", i ? " " : "",
                 batches[i].mesh_count, mrw_batch_end_name(batches[i].end));
    }
    assert_int_equal(covered, run.mesh_count);
    return text;
}

TEST(a_merged_batch_spans_packets_and_skins)
{
    assert_string_equal(plan("ab a bba", MRW_BASE_INSTANCE, false), "6:barrier");
    assert_string_equal(plan("", MRW_BASE_INSTANCE, false), "");
}

TEST(only_neighbours_share_a_batch)
{
    assert_string_equal(plan("a+ +a ha", MRW_BASE_VERTEX, false),
                        "1:raster_state 2:raster_state 1:texture 1:texture 1:barrier");
}

TEST(a_group_of_shells_or_weighted_meshes_has_one_base_vertex)
{
    assert_string_equal(plan("ssS wWW", MRW_UNIFORMS, false),
                        "2:mesh_inputs 1:packet 1:mesh_inputs 2:barrier");
}

TEST(per_packet_groups_need_equal_inputs_within_one_packet)
{
    assert_string_equal(plan("aaba a+", MRW_UNIFORMS, false),
                        "2:mesh_inputs 1:mesh_inputs 1:packet 1:raster_state 1:barrier");
}

TEST(a_long_run_is_sliced_only_on_request_and_leaves_no_sliver)
{
    char packets[2 * 250 + 1] = {0};
    for (size_t i = 0; i < 250; i++)
        memcpy(packets + 2 * i, "a ", 3);
    assert_string_equal(plan(packets, MRW_BASE_INSTANCE, false), "250:barrier");
    assert_string_equal(plan(packets, MRW_BASE_INSTANCE, true), "80:slice 80:slice 90:barrier");
    packets[2 * 159] = '\0';
    assert_string_equal(plan(packets, MRW_BASE_INSTANCE, true), "159:barrier");
}

TEST(a_long_stretch_is_spared_the_program_that_a_few_meshes_need)
{
    assert_string_equal(plan("aL m La", MRW_BASE_INSTANCE, false), "2:program 1:program 2:barrier");
    assert_int_equal(batches[0].level, MRW_LEVEL_PLAIN);
    assert_int_equal(batches[1].level, MRW_LEVEL_CUTOUT);
    assert_int_equal(batches[2].level, MRW_LEVEL_PLAIN);
    assert_string_equal(plan("f aLm", MRW_BASE_INSTANCE, false), "1:program 2:program 1:barrier");
    assert_int_equal(batches[0].level, MRW_LEVEL_FINISH);
    assert_int_equal(batches[2].level, MRW_LEVEL_CUTOUT);
}

TEST(short_stretches_are_not_worth_a_call)
{
    assert_string_equal(plan("aa m aa f", MRW_BASE_INSTANCE, false), "6:barrier");
    assert_int_equal(batches[0].level, MRW_LEVEL_FINISH);
    assert_string_equal(plan("Lm Lm Lm Lm Lm", MRW_BASE_INSTANCE, false), "10:barrier");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_merged_batch_spans_packets_and_skins),
        cmocka_unit_test(only_neighbours_share_a_batch),
        cmocka_unit_test(a_group_of_shells_or_weighted_meshes_has_one_base_vertex),
        cmocka_unit_test(per_packet_groups_need_equal_inputs_within_one_packet),
        cmocka_unit_test(a_long_run_is_sliced_only_on_request_and_leaves_no_sliver),
        cmocka_unit_test(a_long_stretch_is_spared_the_program_that_a_few_meshes_need),
        cmocka_unit_test(short_stretches_are_not_worth_a_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
