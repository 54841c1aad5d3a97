/* Loading a model from an engine's memory, where it has no pixels. */
#include "support/host.h"

#include <stdlib.h>
#include <string.h>

/* Cuts each file off before its pixels, into a block of just that size. */
static sample_files make_resident(sample_files files)
{
    for (size_t i = 0; i < files.count; i++) {
        mrw_mdl_header *header = (mrw_mdl_header *)files.files[i].data;
        if (memcmp(header->magic, MRW_MDL_MAGIC, 4) != 0 || header->textures.count == 0)
            continue;
        mrw_mdl_texture *records = (void *)((char *)header + header->textures.offset);
        for (int32_t j = 0; j < header->textures.count; j++)
            records[j].pixels = -1 - j;
        files.files[i].size = (size_t)header->pixel_data;
        files.files[i].data = realloc(header, files.files[i].size);
    }
    return files;
}

static mrw_model_id load(test_host *host, const sample_files *files, uint32_t count)
{
    return mrw_model_load_resident(host->renderer, files->files, count, &test_error);
}

static bool draw(test_host *host, mrw_model_id model, const mrw_host_skin *skins)
{
    static const mrw_transform bones[MRW_MAX_BONES];
    test_host_reset(host);
    test_host_begin(host);
    bool drawn = mrw_draw(host->renderer,
                          &(mrw_draw_desc){.model = model, .bones = bones, .host_skins = skins},
                          &test_error);
    test_host_end(host);
    return drawn;
}

static const mrw_host_skin host_skins[] = {
    {.texture = 900}, {.texture = 901}, {.texture = 902}, {.texture = 903}};

HOST_TEST(it_is_drawn_with_the_hosts_skins_after_its_bytes_are_gone)
{
    sample_files files = make_resident(test_write_meshes("a.mdl", "omc"));
    assert_true(mrw_model_is_null(mrw_model_load_memory(host->renderer, files.files, 1, NULL)));
    mrw_model_id model = load(host, &files, 1);
    sample_files_free(&files);
    assert_ok(draw(host, model, host_skins));
    assert_int_equal(host->totals->triangles, 3);
    assert_string_equal(mrw_model_get_texture(host->renderer, model, 2)->name, "chrome");
}

HOST_TEST(whatever_needs_its_pixels_or_sequences_fails_cleanly)
{
    sample_files files = make_resident(test_write_meshes("a.mdl", "o"));
    mrw_model_id model = load(host, &files, 1);
    sample_files_free(&files);
    uint8_t rgba[4];
    mrw_transform bones[MRW_MAX_BONES];
    assert_fails(draw(host, model, NULL), MRW_ERROR_MISUSE, "a.mdl");
    assert_fails(
        mrw_model_decode_texture(host->renderer, model, 0, (mrw_team_colors){0}, rgba, &test_error),
        MRW_ERROR_MISUSE, "a.mdl");
    assert_int_equal(mrw_model_get_info(host->renderer, model)->sequence_count, 0);
    assert_ok(
        mrw_pose_evaluate(host->renderer, &(mrw_pose_desc){.model = model}, bones, &test_error));
}

HOST_TEST(no_companion_or_sequence_group_is_opened)
{
    sample_model description = {.name = "man.mdl",
                                .sequences = &(sample_sequence){.group = 1},
                                .sequence_count = 1,
                                .texture_companion = true};
    test_host_serve(host, test_write_triangle(description));
    sample_files files = make_resident(test_write_triangle(description));
    assert_fails(!mrw_model_is_null(load(host, &files, 1)), MRW_ERROR_NO_COMPANION, "manT.mdl");

    /* The engine's name for the companion need not be the expected one. */
    const mrw_memory_file pair[] = {files.files[0],
                                    {"other.mdl", files.files[1].data, files.files[1].size}};
    mrw_model_id model = mrw_model_load_resident(host->renderer, pair, 2, &test_error);
    sample_files_free(&files);
    mrw_set_materials_enabled(host->renderer, false); /* or man.mat would be looked for */
    assert_ok(draw(host, model, host_skins));
    assert_int_equal(host->opens + host->log_count, 0);
}

HOST_TEST(a_resident_copy_and_the_whole_file_are_two_models)
{
    sample_files files = test_write_meshes("a.mdl", "o");
    mrw_model_id resident = load(host, &files, 1), again = load(host, &files, 1);
    assert_memory_equal(&resident, &again, sizeof again);
    test_host_serve(host, files);
    mrw_model_id whole = mrw_model_load(host->renderer, "a.mdl", &test_error);
    assert_memory_not_equal(&resident, &whole, sizeof whole);
    assert_non_null(mrw_model_get_info(host->renderer, resident));
    assert_ok(draw(host, whole, NULL));
}

HOST_TEST(bad_arguments_and_other_kinds_of_file_are_named)
{
    assert_fails(!mrw_model_is_null(mrw_model_load_resident(host->renderer, NULL, 0, &test_error)),
                 MRW_ERROR_MISUSE, "the model's own file");
    sample_files files = {{{"quake.mdl", "IDPO\6\0\0\0", 8}}, 1};
    assert_fails(!mrw_model_is_null(load(host, &files, 1)), MRW_ERROR_UNSUPPORTED, "Quake");
    files.files[0].size = 0;
    assert_fails(!mrw_model_is_null(load(host, &files, 1)), MRW_ERROR_CORRUPT, "quake.mdl");
}

static void require_drawn_or_refused(test_host *host, const void *bytes, size_t size)
{
    static const mrw_host_skin any_skins[4096];
    void *exact = malloc(size + !size);
    REQUIRE(exact);
    sample_files files = {{{"bad.mdl", memcpy(exact, bytes, size), size}}, 1};
    mrw_model_id model = load(host, &files, 1);
    free(exact);
    const mrw_model_info *info = mrw_model_get_info(host->renderer, model);
    if (!info ||
        !draw(host, model, info->texture_count <= COUNT_OF(host_skins) ? host_skins : any_skins))
        assert_contains(test_error.message, "bad.mdl");
    mrw_model_unload(host->renderer, model);
}

HOST_TEST(no_truncation_or_damaged_word_gets_past_the_checks)
{
    static const int32_t values[] = {-1, 0, 3, 1000, INT32_MAX, INT32_MIN};
    sample_files files = make_resident(test_write_meshes("bad.mdl", "om"));
    int32_t *words = (int32_t *)files.files[0].data;
    size_t size = files.files[0].size;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        require_drawn_or_refused(host, words, i * sizeof *words);
        int32_t original = words[i];
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            words[i] = values[j];
            require_drawn_or_refused(host, words, size);
        }
        words[i] = original;
    }
    sample_files_free(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_drawn_with_the_hosts_skins_after_its_bytes_are_gone),
        cmocka_unit_test(whatever_needs_its_pixels_or_sequences_fails_cleanly),
        cmocka_unit_test(no_companion_or_sequence_group_is_opened),
        cmocka_unit_test(a_resident_copy_and_the_whole_file_are_two_models),
        cmocka_unit_test(bad_arguments_and_other_kinds_of_file_are_named),
        cmocka_unit_test(no_truncation_or_damaged_word_gets_past_the_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
