/* The other tests trust the mock to object. Here it is given reason to, through the raw table. */
#include "support/testing.h"

#include "core/gpu/commands.h"

/* The mock takes no allocator, so the linker sends its calls here. 0 fails none. */
static uint32_t allocations_until_failure;

static bool allocation_fails(void)
{
    return allocations_until_failure > 0 && --allocations_until_failure == 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size)
{
    return allocation_fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return allocation_fails() ? NULL : __real_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier)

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
static fixture begin_run(fixture run)
{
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
    fixture run = begin_run(open_fixture());
    run.gl->bind_texture(run.backend, 1, MRW_KIND_ARRAY, run.skins);
    assert_one_violation(run, "start at 3");
}

TEST(an_unbound_sampler_is_seen)
{
    fixture run = begin_run(open_fixture());
    run.gl->draw_instanced(run.backend,
                           &(mrw_indirect_draw){.index_count = 3, .instance_count = 1});
    assert_one_violation(run,
                         "draw_instanced: a sampler has no texture bound (program 3, command 8)");
}

TEST(a_draw_past_the_indices_is_seen)
{
    fixture run = begin_run(open_fixture());
    run.gl->bind_texture(run.backend, MRW_UNIT_SKIN_PAGES, MRW_KIND_ARRAY, run.skins);
    for (uint32_t first = 0; first < 2; first++)
        run.gl->draw_instanced(
            run.backend,
            &(mrw_indirect_draw){.index_count = 3, .instance_count = 1, .first_index = first});
    assert_one_violation(run, "leaves the index buffer");
}

TEST(a_range_that_is_not_what_its_label_says_is_seen)
{
    fixture run = begin_run(open_fixture());
    run.gl->bind_texture(run.backend, MRW_UNIT_SKIN_PAGES, MRW_KIND_ARRAY, run.skins);
    mrw_range_label label = {.model_path = "", .texture_name = "", .index_count = 3};
    for (; label.first_index < 2; label.first_index++) {
        run.gl->label_range(run.backend, &label);
        run.gl->multi_draw(run.backend,
                           (mrw_ranges){(const void *[]){0}, (int32_t[]){3}, (int32_t[]){0}}, 1);
    }
    assert_one_violation(run, "not the mesh that was planned (vertex array 4, command 10)");
}

/* Legal, and long enough for each of the mock's arrays to grow. */
static void draw_frame(fixture run, mrw_gpu_name commands)
{
    const mrw_range_label label = {.model_path = "a.mdl", .texture_name = "b", .index_count = 3};
    const mrw_indirect_draw draw = {.index_count = 3, .instance_count = 1};
    mrw_mock_clear(run.mock);
    run.gl->bind_texture(run.backend, MRW_UNIT_SKIN_PAGES, MRW_KIND_ARRAY, run.skins);
    for (int i = 0; i < 8; i++) {
        run.gl->stream_buffer(run.backend, commands, &draw, sizeof draw);
        run.gl->label_range(run.backend, &label);
        run.gl->multi_draw_indirect(run.backend, commands, 0, 1);
    }
}

static fixture open_run_with_commands(mrw_gpu_name *commands)
{
    fixture run = open_fixture();
    *commands = run.gl->create_buffer(run.backend, sizeof(mrw_indirect_draw), true, NULL);
    return begin_run(run);
}

TEST(a_mock_that_runs_out_of_memory_says_so_and_shows_only_whole_records)
{
    mrw_gpu_name commands;
    fixture sound = open_run_with_commands(&commands);
    draw_frame(sound, commands);
    assert_null(mrw_mock_get_violation(sound.mock));
    const char *whole = mrw_mock_print_commands(sound.mock);

    uint32_t failing = 0;
    for (bool failed = true; failed;) {
        fixture run = open_run_with_commands(&commands);
        allocations_until_failure = ++failing;
        draw_frame(run, commands);
        failed = allocations_until_failure == 0;
        allocations_until_failure = 0;
        if (failed)
            assert_contains(mrw_mock_get_violation(run.mock), "the mock has no memory");
        assert_int_equal(mrw_mock_get_totals(run.mock)->draw_calls, 8);
        const char *kept = mrw_mock_print_commands(run.mock);
        assert_int_equal(strncmp(kept, whole, strlen(kept)), 0);

        draw_frame(run, commands);
        assert_string_equal(mrw_mock_print_commands(run.mock), whole);
        mrw_mock_destroy(run.mock);
    }
    assert_true(failing > 8);
    mrw_mock_destroy(sound.mock);
}

TEST(text_that_finds_no_memory_is_null_and_can_be_asked_for_again)
{
    mrw_gpu_name commands;
    fixture run = open_run_with_commands(&commands);
    draw_frame(run, commands);
    for (uint32_t failing = 1; allocations_until_failure == 0; failing++) {
        allocations_until_failure = failing;
        const char *text = mrw_mock_print_draws(run.mock);
        assert_int_equal(text == NULL, allocations_until_failure == 0);
    }
    allocations_until_failure = 0;
    assert_null(mrw_mock_get_violation(run.mock));
    mrw_mock_destroy(run.mock);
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
        cmocka_unit_test(a_mock_that_runs_out_of_memory_says_so_and_shows_only_whole_records),
        cmocka_unit_test(text_that_finds_no_memory_is_null_and_can_be_asked_for_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
