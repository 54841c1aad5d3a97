/* The other tests trust the mock to object. Here it is given reason to, through the raw table. */
#include "support/testing.h"

#include "core/gpu/commands.h"

/* A mock with two objects. assert_one_violation destroys it. */
typedef struct fixture {
    mrw_mock *mock;
    mrw_backend *backend;
    const mrw_commands *gl;
    mrw_gpu_name indices, skins;
} fixture;

static fixture open_fixture(void)
{
    fixture opened = {.mock = mrw_mock_create(NULL)};
    REQUIRE(opened.mock);
    opened.backend = mrw_mock_get_backend(opened.mock);
    opened.gl = opened.backend->commands;
    opened.indices = opened.gl->create_buffer(opened.backend, 3 * sizeof(uint16_t), false, NULL);
    opened.skins = opened.gl->create_texture(
        opened.backend, &(mrw_texture_layout){.width = 1, .height = 1, .layers = 1});
    return opened;
}

/* A run that lacks only its skins, for a draw to be legal. */
static fixture open_run(void)
{
    fixture run = open_fixture();
    mrw_program_source source = {.samplers = &(mrw_sampler){"skins", MRW_UNIT_SKIN_PAGES},
                                 .sampler_count = 1};
    mrw_gpu_name program = run.gl->create_program(run.backend, &source, NULL, &test_error);
    mrw_gpu_name array =
        run.gl->create_vertex_array(run.backend, &(mrw_vertex_layout){.index_buffer = run.indices});
    run.gl->save_state(run.backend, &(mrw_target){0});
    run.gl->use_program(run.backend, program);
    run.gl->bind_vertex_array(run.backend, array);
    run.gl->set_raster(run.backend, (mrw_raster){0});
    return run;
}

static void assert_one_violation(fixture used, const char *words)
{
    assert_contains(mrw_mock_get_violation(used.mock), words);
    assert_int_equal(mrw_mock_get_totals(used.mock)->violations, 1);
    mrw_mock_destroy(used.mock);
}

TEST(a_use_after_delete_is_seen)
{
    fixture used = open_fixture();
    used.gl->delete_object(used.backend, MRW_OBJECT_BUFFER, used.indices);
    used.gl->write_buffer(used.backend, used.indices, 0, "ab", 2);
    assert_one_violation(used, "write_buffer: the object has been deleted (buffer 1, command 3)");
}

TEST(a_leak_is_seen)
{
    fixture used = open_fixture();
    used.gl->delete_object(used.backend, MRW_OBJECT_BUFFER, used.indices);
    mrw_mock_clear(used.mock);
    assert_false(mrw_mock_check_leaks(used.mock));
    assert_one_violation(
        used, "create_texture: leak: an object was never deleted (texture 2, command 1)");
}

TEST(a_command_with_no_context_is_seen)
{
    fixture used = open_fixture();
    mrw_mock_set_current(used.mock, false);
    used.gl->write_buffer(used.backend, used.indices, 0, "ab", 2);
    assert_one_violation(used, "no context");
}

TEST(a_write_out_of_bounds_is_seen)
{
    fixture used = open_fixture();
    mrw_mock_clear(used.mock);
    used.gl->write_buffer(used.backend, used.indices, 5, "ab", 2);
    assert_one_violation(used, "do not fit the buffer (buffer 1, command 0 after clear 1)");
}

TEST(state_set_outside_a_run_is_seen)
{
    fixture used = open_fixture();
    used.gl->set_raster(used.backend, (mrw_raster){0});
    assert_one_violation(used, "not been saved");
}

TEST(a_unit_of_the_hosts_is_seen)
{
    fixture run = open_run();
    run.gl->bind_texture(run.backend, 1, MRW_KIND_ARRAY, run.skins);
    assert_one_violation(run, "start at 3");
}

TEST(an_unbound_sampler_is_seen)
{
    fixture run = open_run();
    run.gl->draw_instanced(run.backend,
                           &(mrw_indirect_draw){.index_count = 3, .instance_count = 1});
    assert_one_violation(run,
                         "draw_instanced: a sampler has no texture bound (program 3, command 8)");
}

TEST(a_draw_past_the_indices_is_seen)
{
    fixture run = open_run();
    run.gl->bind_texture(run.backend, MRW_UNIT_SKIN_PAGES, MRW_KIND_ARRAY, run.skins);
    for (uint32_t first = 0; first < 2; first++)
        run.gl->draw_instanced(
            run.backend,
            &(mrw_indirect_draw){.index_count = 3, .instance_count = 1, .first_index = first});
    assert_one_violation(run, "leaves the index buffer");
}

TEST(a_range_that_is_not_what_its_label_says_is_seen)
{
    fixture run = open_run();
    run.gl->bind_texture(run.backend, MRW_UNIT_SKIN_PAGES, MRW_KIND_ARRAY, run.skins);
    mrw_range_label label = {.model_path = "", .texture_name = "", .index_count = 3};
    for (; label.first_index < 2; label.first_index++) {
        run.gl->label_range(run.backend, &label);
        run.gl->multi_draw(run.backend,
                           (mrw_ranges){(const void *[]){0}, (int32_t[]){3}, (int32_t[]){0}}, 1);
    }
    assert_one_violation(run, "not the mesh that was planned (vertex array 4, command 10)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_use_after_delete_is_seen),
        cmocka_unit_test(a_leak_is_seen),
        cmocka_unit_test(a_command_with_no_context_is_seen),
        cmocka_unit_test(a_write_out_of_bounds_is_seen),
        cmocka_unit_test(state_set_outside_a_run_is_seen),
        cmocka_unit_test(a_unit_of_the_hosts_is_seen),
        cmocka_unit_test(an_unbound_sampler_is_seen),
        cmocka_unit_test(a_draw_past_the_indices_is_seen),
        cmocka_unit_test(a_range_that_is_not_what_its_label_says_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
