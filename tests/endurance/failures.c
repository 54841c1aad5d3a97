/* Each allocation, and each creation on the GPU, fails in turn, through all that a renderer does:
 * loading, drawing, materials, effects, picking, previews, editing and saving. */
#include "generated_files.h"
#include "preview/fixtures.h"

#include <marrow/editing.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MATERIAL                                                                                   \
    "{\"program\": \"studio\", \"params\": {\"uOutlineWidth\": 2, \"uOccludedAmount\": 1, "        \
    "\"uBaseTexture\": {\"texture\": \"a.tga\"}, \"uNoise\": %s}}"
#define DOCUMENT "{\"version\": 1, \"materials\": {\"DM_Base.bmp\": " MATERIAL "}}"
#define PRESET                                                                                     \
    "{\"version\": 1, \"materials\": [{\"name\": \"gold\", \"texture\": \"DM_Base.bmp\", "         \
    "\"material\": " MATERIAL "}]}"

static const char *folder;

static void write_text(const char *name, const char *format, const char *value)
{
    char text[512];
    test_write_file(folder, name, text, (size_t)snprintf(text, sizeof text, format, value));
}

static bool document_has(const char *value)
{
    char path[4096], wanted[512], found[512] = "";
    snprintf(path, sizeof path, "%s/a.mat", folder);
    snprintf(wanted, sizeof wanted, DOCUMENT, value);
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fread(found, 1, sizeof found - 1, file) > 0);
    fclose(file);
    return strcmp(found, wanted) == 0;
}

static void write_model(sample_model model)
{
    sample_files written = test_write_triangle(model);
    for (size_t i = 0; i < written.count; i++)
        test_write_file(folder, written.files[i].name, written.files[i].data,
                        written.files[i].size);
    sample_files_free(&written);
}

static int write_game(void **state)
{
    (void)state;
    folder = test_scratch_folder("endurance-failures");
    const sample_texture skin = {.name = "DM_Base.bmp", .width = 70, .height = 70};
    const sample_sequence sequences[] = {{0}, {.group = 1}};
    write_model((sample_model){.name = "a.mdl",
                               .sequences = sequences,
                               .sequence_count = 2,
                               .textures = &skin,
                               .texture_count = 1,
                               .texture_companion = true});
    write_model((sample_model){.name = "b.mdl"});
    write_model((sample_model){.name = "weighted.mdl",
                               .pose_to_bone = &(mrw_transform){{{1}, {0, 1}, {0, 0, 1}}}});
    const wad_file *wad = WAD({.name = "floor"});
    test_write_file(folder, "room.wad", wad->bytes, wad->size);
    write_text("room.obj", "%s", "v 0 0 0\nv 1 0 0\nv 1 1 0\nusemtl floor\nf 1 2 3\n");
    test_write_file(folder, "a.tga", (uint8_t[21]){[2] = 2, [12] = 1, 0, 1, 0, 24}, 21);
    write_text("p.mat", PRESET, "0");
    return 0;
}

/* Enough draws and colours to grow the queue and the skin pages. */
static bool draw_stock(mrw_renderer *renderer, mrw_model_id model, mrw_error *error)
{
    mrw_set_materials_enabled(renderer, false);
    bool drawn = mrw_begin_pass(renderer, &(mrw_pass_desc){0}, error);
    mrw_draw_desc draw = {.model = model};
    for (int i = 0; drawn && i < 300; i++) {
        draw.team_colors.top = (uint8_t)(i / 100);
        draw.glow_shell = i == 299;
        drawn = mrw_draw(renderer, &draw, error);
    }
    drawn = drawn && mrw_begin_parts(renderer, &draw, error) &&
            mrw_draw_part(renderer, 0, 0, MRW_LAYER_SURFACE, error);
    mrw_set_materials_enabled(renderer, true);
    return mrw_end_pass(renderer, drawn ? error : NULL) && drawn;
}

static bool draw_weights_and_ink(mrw_renderer *renderer, mrw_error *error)
{
    mrw_model_id model = mrw_model_load(renderer, "weighted.mdl", error);
    if (mrw_model_is_null(model))
        return false;
    mrw_material_id cel = mrw_material_parse(
        renderer, "{\"program\": \"cel\", \"params\": {\"uInkWidth\": 2}}", error);
    if (mrw_material_is_null(cel))
        return false;
    const mrw_draw_desc draw = {.model = model, .materials = &cel, .glow_shell = true};
    bool drawn =
        mrw_begin_pass(renderer, &(mrw_pass_desc){0}, error) && mrw_draw(renderer, &draw, error);
    mrw_material_destroy(renderer, cel);
    return mrw_end_pass(renderer, drawn ? error : NULL) && drawn;
}

/* One entity each with the document, a binding and the host's material. */
static bool draw_effects(mrw_renderer *renderer, mrw_model_id model, mrw_error *error)
{
    char text[256];
    snprintf(text, sizeof text, MATERIAL, "0");
    mrw_material_id own = mrw_material_parse(renderer, text, error);
    mrw_view_id view = {0};
    bool drawn = !mrw_material_is_null(own) &&
                 mrw_bind_material(renderer, 2, "p.mat", "gold", error) &&
                 (view = mrw_begin_view(renderer, &(mrw_view_desc){true}, error)).serial &&
                 mrw_begin_pass(renderer, &(mrw_pass_desc){0}, error);
    for (uint32_t entity = 1; drawn && entity <= 3; entity++) {
        mrw_draw_desc draw = {
            .model = model, .entity = entity, .materials = entity == 3 ? &own : NULL};
        drawn = mrw_draw(renderer, &draw, error);
    }
    drawn = drawn && mrw_end_pass(renderer, error) &&
            mrw_pick(renderer, view, 320, 240, &(mrw_hit){0}, error) &&
            mrw_end_view(renderer, view, error);
    mrw_cancel_view(renderer, view);
    mrw_material_destroy(renderer, own);
    return drawn;
}

static bool show_preview(mrw_renderer *renderer, mrw_error *error)
{
    mrw_preview *preview = mrw_preview_create(renderer, error);
    bool shown =
        preview && mrw_preview_set_backdrop(preview, &fixture_room, error) &&
        mrw_preview_thumbnail(preview, "b.mdl", &fixture_full_scene, error) == MRW_PREVIEW_READY &&
        mrw_preview_draw(preview, &fixture_full_scene, error) == MRW_PREVIEW_READY;
    mrw_preview_destroy(preview);
    return shown;
}

static bool edit_and_save(mrw_renderer *renderer, mrw_model_id model, mrw_error *error)
{
    mrw_edit *edit = mrw_edit_create(renderer, &(mrw_edit_desc){.model = model}, error);
    bool saved = edit && mrw_edit_select(edit, (uint32_t[]){0}, 1, error) &&
                 mrw_edit_set_scalar(edit, "uNoise", 0.5f, error) &&
                 mrw_edit_print(edit, MRW_EDIT_AS_PRESET, error) &&
                 mrw_edit_save(edit, NULL, error);
    mrw_edit_destroy(edit);
    assert_true(document_has(saved ? "0.5" : "0"));
    return saved;
}

static bool run_cycle(test_host *host)
{
    mrw_renderer *renderer = host->renderer;
    mrw_error *error = &test_error;
    *error = (mrw_error){0};
    test_host_reset(host);
    mrw_model_id model = mrw_model_load(renderer, "a.mdl", error);
    return !mrw_model_is_null(model) &&
           mrw_set_shell_image(renderer, (uint8_t[16]){0}, 2, 2, error) &&
           mrw_set_schedule(renderer, MRW_SCHEDULE_PER_PACKET, error) &&
           draw_stock(renderer, model, error) && mrw_model_reload(renderer, model, error) &&
           mrw_set_schedule(renderer, MRW_SCHEDULE_MERGED, error) &&
           draw_stock(renderer, model, error) && draw_weights_and_ink(renderer, error) &&
           draw_effects(renderer, model, error) && show_preview(renderer, error) &&
           edit_and_save(renderer, model, error);
}

/* Makes this step of a cycle fail, or none if it is 0. Returns how many there have been. */
typedef size_t saboteur(test_host *host, size_t step);

static size_t fail_allocation(test_host *host, size_t step)
{
    host->memory.failing_allocation = step ? host->memory.allocations + step : 0;
    return host->memory.allocations;
}

static size_t fail_creation(test_host *host, size_t step)
{
    mrw_mock_fail_creation(host->mock, (uint32_t)step - 1);
    uint64_t count = host->totals->calls[MRW_COMMAND_RESIZE_BUFFER];
    for (int command = 0; command <= MRW_COMMAND_CREATE_FRAMEBUFFER; command++)
        count += host->totals->calls[command];
    return (size_t)count;
}

static void open_game(test_host *host, bool only_gl33)
{
    test_host_open(host, (mrw_mock_desc){.max_texture_size = 1024, .only_gl33 = only_gl33},
                   (mrw_renderer_desc){.directory = folder});
    write_text("a.mat", DOCUMENT, "0");
}

static void fail_step(saboteur *arm, size_t step, bool only_gl33, const mrw_stats *whole)
{
    test_host host;
    open_game(&host, only_gl33);
    arm(&host, step);
    /* A model is drawn even without its material, and then only the log is told. */
    bool finished = run_cycle(&host);
    const char *message = finished ? host.last_log : test_error.message;
    if (!(finished
              ? host.log_count > 0
              : test_error.code == MRW_ERROR_OUT_OF_MEMORY || test_error.code == MRW_ERROR_PROGRAM))
        fail_msg("step %zu %s: %s", step, finished ? "failed in silence" : "gave another error",
                 message);

    /* Only a program that did not compile is remembered. */
    arm(&host, 0);
    mrw_reload_programs(host.renderer);
    write_text("a.mat", DOCUMENT, "0");
    if (!run_cycle(&host) || host.stats->triangles_selected != whole->triangles_selected ||
        host.stats->silhouettes != whole->silhouettes)
        fail_msg("after step %zu, the next cycle fell short: %s", step, test_error.message);
    test_host_close(&host);
}

/* Returns how many steps there are. */
static size_t fail_each_step(saboteur *arm, bool only_gl33)
{
    test_host host;
    open_game(&host, only_gl33);
    size_t before = arm(&host, 0);
    assert_ok(run_cycle(&host));
    size_t count = arm(&host, 0) - before;
    mrw_stats whole = *host.stats;
    assert_true(host.log_count == 0 && whole.silhouettes >= 3);
    test_host_close(&host);
    for (size_t step = 1; step <= count; step++)
        fail_step(arm, step, only_gl33, &whole);
    print_message("%zu steps\n", count);
    return count;
}

TEST(any_failed_allocation_is_an_error_that_passes)
{
    assert_true(fail_each_step(fail_allocation, false) > 100);
}

TEST(any_failed_creation_is_an_error_that_passes)
{
    assert_true(fail_each_step(fail_creation, true) > 40);
    if (endurance_factor() > 1)
        fail_each_step(fail_creation, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_failed_allocation_is_an_error_that_passes),
        cmocka_unit_test(any_failed_creation_is_an_error_that_passes),
    };
    return cmocka_run_group_tests(tests, write_game, NULL);
}
