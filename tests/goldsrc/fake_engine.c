/* The fake engine as a plugin's author has it: through its public header. */
#include "support/shapes.h"
#include "support/testing.h"

#include <marrow/fake_engine.h>
#include <marrow/goldsrc.h>

#include <gl_loader.h>

#include <stdio.h>
#include <string.h>

static mrw_fake_engine *engine;
static mrw_mock *mock;
static mrw_interceptor *interceptor;
static char calls[512];
static void (*in_event)(void);

static void note(void *user, const char *what)
{
    assert_ptr_equal(user, calls);
    snprintf(calls + strlen(calls), sizeof calls - strlen(calls), "%s ", what);
}

#define EXPORT(name, work)                                                                         \
    static void name(void *user)                                                                   \
    {                                                                                              \
        note(user, #name);                                                                         \
        work;                                                                                      \
    }

EXPORT(frame, mrw_interceptor_begin_frame(interceptor))
EXPORT(refdef, mrw_interceptor_begin_pass(interceptor, MRW_PASS_OPAQUE))
EXPORT(normal, mrw_interceptor_begin_pass(interceptor, MRW_PASS_TRANSPARENT))
EXPORT(transparent, mrw_interceptor_end_entities(interceptor))
EXPORT(redraw, mrw_interceptor_end_view(interceptor))
EXPORT(event, in_event())
EXPORT(vid_init, mrw_interceptor_change_map(interceptor))
EXPORT(barrier, mrw_interceptor_barrier(interceptor))
EXPORT(particles, mrw_interceptor_end_view(interceptor))

static void add_entity(void *user, const void *entity)
{
    note(user, "add");
    mrw_interceptor_add_entity(interceptor, entity);
}

static void open_game(mrw_shading host)
{
    engine = mrw_fake_engine_create(&(mrw_fake_engine_desc){host, calls, frame, add_entity, refdef,
                                                            normal, transparent, redraw, event,
                                                            vid_init, barrier, particles, note},
                                    &test_error);
    assert_ok(engine);
    mock = mrw_mock_create(NULL);
    mrw_interceptor_desc desc = {.host = host,
                                 .get_proc_address = mrw_fake_engine_get_proc_address,
                                 .backend = mrw_mock_get_backend(mock),
                                 .reports_barriers = true};
    interceptor = mrw_interceptor_create(&desc, &test_error);
    assert_ok(interceptor);
    const mrw_fake_tables *tables = mrw_fake_engine_get_tables(engine);
    assert_int_equal(tables->render_api != NULL, host == MRW_SHADING_XASH3D);
    mrw_fake_engine_set_client_tables(
        engine, mrw_interceptor_patch_studio_api(interceptor, tables->studio_api),
        mrw_interceptor_patch_triangle_api(interceptor, tables->triangle_api));
    assert_ok(mrw_fake_engine_make_model(engine, "man.mdl", "o c/m", &test_error));
}

static void close_game(void)
{
    mrw_interceptor_destroy(interceptor);
    mrw_fake_engine_destroy(engine);
    mrw_mock_check_leaks(mock);
    assert_null(mrw_mock_get_violation(mock));
    mrw_mock_destroy(mock);
}

#define ENGINE_TEST(name)                                                                          \
    static void name##_body(void);                                                                 \
    TEST(name)                                                                                     \
    {                                                                                              \
        for (mrw_shading host = MRW_SHADING_GOLDSRC; host <= MRW_SHADING_XASH3D; host++) {         \
            open_game(host);                                                                       \
            name##_body();                                                                         \
            close_game();                                                                          \
        }                                                                                          \
    }                                                                                              \
    static void name##_body(void)

#define ADD(...)                                                                                   \
    mrw_fake_engine_add_entity(engine, &(mrw_fake_entity_desc){__VA_ARGS__}, &test_error)

static bool run_frame(void)
{
    *calls = '\0';
    mrw_mock_clear(mock);
    return mrw_fake_engine_run_frame(engine, &test_error);
}

/* Each call's entities and meshes, and why it ended. */
static void assert_draws(const char *expected)
{
    char listed[512] = "";
    const mrw_mock_draw *draw;
    for (size_t i = 0; (draw = mrw_mock_get_draw(mock, i)); i++) {
        for (uint32_t j = 0; j < draw->range_count; j++)
            sprintf(listed + strlen(listed), "%u.%u ", draw->ranges[j].entity,
                    draw->ranges[j].mesh);
        sprintf(listed + strlen(listed), "%s; ", mrw_batch_end_name(draw->end));
    }
    assert_string_equal(listed, expected);
}

ENGINE_TEST(a_frame_calls_the_plugin_and_draws_in_the_engines_order)
{
    assert_ok(mrw_fake_engine_make_model(engine, "gun.mdl", "o", &test_error));
    assert_ok(
        ADD(.index = 5, .model = "gun.mdl", .render_mode = MRW_RENDER_TEXTURE, .render_amount = 9));
    assert_ok(ADD(.index = 1, .model = "MAN.mdl", .weapon = "gun.mdl"));
    assert_ok(ADD(.index = 2, .model = "gun.mdl", .follows = 1));
    assert_ok(ADD(.kind = MRW_FAKE_BRUSH));
    assert_ok(ADD(.index = 3, .model = "man.mdl", .body = 1));
    assert_ok(ADD(.kind = MRW_FAKE_VIEW_MODEL, .index = 4, .model = "gun.mdl"));
    for (int i = 0; i < 2; i++) {
        assert_ok(run_frame());
        assert_string_equal(
            calls,
            "frame add add add add add refdef barrier brush normal transparent particles redraw ");
        assert_draws("1.0 1.1 1.0 2.0 barrier; 3.0 3.2 pass_end; 5.0 pass_end; 4.0 not_deferred; ");
    }
    assert_true(mrw_mock_get_draw(mock, 3)->depth_range[1] == 0.3f);

    mrw_fake_engine_clear_entities(engine);
    assert_ok(run_frame());
    assert_draws("");
}

ENGINE_TEST(with_its_own_tables_the_engine_draws)
{
    mrw_fake_engine_set_client_tables(engine, NULL, NULL);
    assert_ok(ADD(.model = "man.mdl", .blob_shadow = true) && run_frame());
    assert_contains(calls, "refdef part part shadow normal");
    assert_draws("");
}

ENGINE_TEST(a_map_change_frees_models_and_tells_the_plugin)
{
    assert_ok(ADD(.model = "man.mdl") && run_frame());
    assert_ok(mrw_fake_engine_change_map(engine, &test_error));
    assert_contains(calls, "vid_init");
    assert_fails(ADD(.model = "man.mdl"), MRW_ERROR_NOT_FOUND, "man.mdl");
    assert_ok(mrw_fake_engine_make_model(engine, "man.mdl", "ooo", &test_error));
    assert_ok(ADD(.model = "man.mdl") && run_frame());
    assert_int_equal(mrw_mock_get_totals(mock)->triangles, 6);
}

static void leave_a_texture_bound(void)
{
    ((PFNGLBINDTEXTUREPROC)mrw_fake_engine_get_proc_address(NULL, "glBindTexture"))(GL_TEXTURE_2D,
                                                                                    7);
}

static void allocate_from_the_engine(void)
{
    void *(*allocate)(int count, size_t size);
    memcpy(&allocate, mrw_fake_engine_get_tables(engine)->studio_api, sizeof allocate);
    assert_null(allocate(1, 1));
}

static void reenter(void)
{
    assert_fails(run_frame(), MRW_ERROR_MISUSE, "a frame is running");
    assert_fails(mrw_fake_engine_change_map(engine, &test_error), MRW_ERROR_MISUSE, "is running");
}

ENGINE_TEST(a_plugins_fault_fails_that_frame)
{
    assert_ok(ADD(.model = "man.mdl", .studio_event = true));
    in_event = allocate_from_the_engine;
    assert_fails(run_frame(), MRW_ERROR_MISUSE, "a function that the fake engine lacks");
    in_event = reenter;
    assert_ok(run_frame());
    in_event = leave_a_texture_bound;
    assert_fails(run_frame(), MRW_ERROR_MISUSE, "the bound texture");
}

static bool load(sample_files files, uint32_t count)
{
    bool loaded = mrw_fake_engine_load_model(engine, files.files, count, &test_error);
    sample_files_free(&files);
    return loaded;
}

ENGINE_TEST(a_model_may_come_from_files)
{
    sample_model model = {.name = "own.mdl", .texture_companion = true};
    assert_fails(load(test_write_triangle(model), 1), MRW_ERROR_NO_COMPANION, "own");
    sample_files files = test_write_triangle(model);
    ((mrw_mdl_header *)files.files[1].data)->pixel_data = INT32_MAX;
    assert_fails(load(files, 2), MRW_ERROR_CORRUPT, "own.mdl");
    files = test_write_triangle(model);
    ((mrw_mdl_header *)files.files[0].data)->textures.count = 9999;
    assert_fails(load(files, 2), MRW_ERROR_CORRUPT, "own.mdl");
    files = test_write_triangle(model);
    ((mrw_mdl_header *)files.files[0].data)->length = INT32_MAX;
    assert_ok(load(files, 2) && ADD(.model = "own.mdl") && run_frame());
    assert_string_equal(mrw_mock_get_draw(mock, 0)->ranges->model_path, "own.mdl");
    assert_fails(load(test_write_triangle(model), 2), MRW_ERROR_MISUSE, "loaded already");
}

ENGINE_TEST(misuse_and_limits_are_errors)
{
    assert_fails(mrw_fake_engine_create(NULL, &test_error), MRW_ERROR_MISUSE, "already");
    assert_fails(mrw_fake_engine_make_model(engine, "a\n", "o", &test_error), MRW_ERROR_MISUSE,
                 "a?: the name must end in .mdl");
    assert_fails(mrw_fake_engine_make_model(engine, "a.mdl", "x", &test_error), MRW_ERROR_MISUSE,
                 "o, m, c, a or t");
    assert_fails(ADD(.index = 1), MRW_ERROR_NOT_FOUND, "needs a model");
    assert_fails(ADD(.model = "man.mdl", .follows = 3), MRW_ERROR_MISUSE, "follows");
    assert_fails(ADD(.model = "man.mdl", .body = UINT32_MAX), MRW_ERROR_MISUSE, "out of range");
    assert_ok(mrw_fake_engine_make_model(engine, "empty.mdl", " /", &test_error));
    assert_ok(ADD(.model = "empty.mdl"));
    for (uint32_t i = 1; i < 512; i++)
        assert_ok(ADD(.index = i, .model = "man.mdl"));
    assert_fails(ADD(.model = "man.mdl"), MRW_ERROR_LIMIT, "512");
    assert_ok(run_frame());
    assert_int_equal(mrw_mock_get_totals(mock)->multi_draws, 1);

    char name[16];
    uint32_t count = 2;
    do
        snprintf(name, sizeof name, "%u.mdl", count++);
    while (mrw_fake_engine_make_model(engine, name, "o", &test_error));
    assert_int_equal(count, 161);
    assert_int_equal(test_error.code, MRW_ERROR_LIMIT);
}

TEST(a_made_up_model_needs_no_engine)
{
    mrw_renderer *renderer = mrw_renderer_create(&(mrw_renderer_desc){0}, &test_error);
    mrw_model_id model = mrw_make_fake_model(renderer, "a.mdl", "o o/c a", &test_error);
    assert_ok(!mrw_model_is_null(model));
    assert_int_equal(mrw_model_get_info(renderer, model)->body_part_count, 3);
    assert_int_equal(mrw_model_get_body_part(renderer, model, 1)->submodel_count, 2);
    mrw_renderer_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_calls_the_plugin_and_draws_in_the_engines_order),
        cmocka_unit_test(with_its_own_tables_the_engine_draws),
        cmocka_unit_test(a_map_change_frees_models_and_tells_the_plugin),
        cmocka_unit_test(a_plugins_fault_fails_that_frame),
        cmocka_unit_test(a_model_may_come_from_files),
        cmocka_unit_test(misuse_and_limits_are_errors),
        cmocka_unit_test(a_made_up_model_needs_no_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
