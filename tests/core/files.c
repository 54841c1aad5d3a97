/* Finding a model and its companions: in a folder, in memory, and through the host. */
#include "support/host.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const sample_sequence sequences[] = {{.label = "own"}, {.label = "far", .group = 1}};

/* man.mdl, manT.mdl and man01.mdl */
static sample_files write_man(void)
{
    return test_write_triangle((sample_model){
        .name = "man.mdl", .sequences = sequences, .sequence_count = 2, .texture_companion = true});
}

static const char *save(sample_files files, const char *const names[3])
{
    const char *folder = test_scratch_folder("files");
    for (size_t i = 0; i < 3; i++) {
        if (i < files.count && names[i])
            test_write_file(folder, names[i], files.files[i].data, files.files[i].size);
    }
    sample_files_free(&files);
    return folder;
}

static bool can_pose(mrw_renderer *renderer, mrw_model_id model, uint32_t sequence)
{
    mrw_transform bones[1];
    return mrw_pose_evaluate(renderer,
                             &(mrw_pose_desc){.model = model, .playback.sequence = sequence}, bones,
                             &test_error);
}

/* Whether the model loads whole, its sequence group included. */
static bool loads_from(const char *folder, const char *path)
{
    mrw_renderer *renderer = mrw_renderer_create(&(mrw_renderer_desc){.directory = folder}, NULL);
    mrw_model_id model = mrw_model_load(renderer, path, &test_error);
    bool whole = !mrw_model_is_null(model) && can_pose(renderer, model, 1);
    mrw_renderer_destroy(renderer);
    return whole;
}

static void store_group_name(const sample_files *files, const char *name)
{
    mrw_mdl_group *groups = test_record(files, test_header(files)->groups.offset);
    snprintf(groups[1].file, sizeof groups[1].file, "%s", name);
}

TEST(names_match_ignoring_case_and_slashes)
{
    const char *folder = save(
        write_man(), (const char *[]){"Models/MAN.MDL", "Models/mant.mdl", "Models/Man01.Mdl"});
    assert_ok(loads_from(folder, "models/man.mdl"));
    assert_ok(loads_from(folder, "MODELS\\Man.mdl"));
}

TEST(names_that_differ_only_in_case_are_ambiguous_unless_one_is_exact)
{
    const char *folder = save(write_man(), (const char *[]){"Man.mdl", "manT.mdl", "man01.mdl"});
    test_write_file(folder, "MAN.mdl", "", 0);
    assert_ok(loads_from(folder, "Man.mdl"));
    assert_fails(loads_from(folder, "man.mdl"), MRW_ERROR_UNREADABLE, "differ only in case");
}

TEST(what_is_not_a_file_in_the_folder_is_refused)
{
    const char *folder =
        save(write_man(), (const char *[]){"a/man.mdl", "a/manT.mdl", "a/man01.mdl"});
    assert_fails(loads_from(folder, "woman.mdl"), MRW_ERROR_NOT_FOUND, "woman.mdl: no such file");
    assert_fails(loads_from(folder, "a"), MRW_ERROR_UNREADABLE, "folder");
    assert_fails(loads_from(folder, "../files/a/man.mdl"), MRW_ERROR_UNREADABLE, "leads out");
    assert_fails(loads_from(folder, "..\\files\\a\\man.mdl"), MRW_ERROR_UNREADABLE, "leads out");
}

TEST(a_missing_texture_companion_is_named)
{
    const char *folder = save(write_man(), (const char *[]){"man.mdl", NULL, "man01.mdl"});
    assert_fails(loads_from(folder, "man.mdl"), MRW_ERROR_NO_COMPANION, "manT.mdl is missing");
    test_write_file(folder, "manT.mdl", "IDST\12", 5);
    assert_fails(loads_from(folder, "man.mdl"), MRW_ERROR_CORRUPT, "manT.mdl: it is truncated");
}

TEST(a_renamed_model_finds_its_group_by_the_stored_path)
{
    sample_files files = write_man();
    store_group_name(&files, "models\\man01.mdl");
    assert_ok(
        loads_from(save(files, (const char *[]){"x/hero.mdl", "x/heroT.mdl", "models/man01.mdl"}),
                   "x/hero.mdl"));
}

HOST_TEST(a_stored_path_cannot_lead_out_of_the_game)
{
    test_host_serve(host, write_man());
    store_group_name(&host->files, "..\\secret.mdl");
    mrw_memory_file *group = &host->files.files[2];
    const char *name = group->name;
    group->name = "../secret.mdl";
    mrw_model_id model = mrw_model_load(host->renderer, "man.mdl", NULL);
    group->name = name;
    assert_fails(can_pose(host->renderer, model, 1), MRW_ERROR_NO_COMPANION, "man01.mdl");
}

HOST_TEST(a_missing_group_takes_only_its_own_sequences)
{
    test_host_serve(host, write_man());
    sample_files files = host->files;
    host->files.count = 0;
    mrw_model_id model = mrw_model_load_memory(host->renderer, files.files, 2, &test_error);
    host->files = files;
    assert_ok(can_pose(host->renderer, model, 0));
    assert_fails(can_pose(host->renderer, model, 1), MRW_ERROR_NO_COMPANION,
                 "man01.mdl is missing");
    assert_int_equal(host->log_count, 1);
}

HOST_TEST(a_model_in_memory_finds_its_companions_through_the_host)
{
    test_host_serve(host, write_man());
    mrw_model_id model = mrw_model_load_memory(host->renderer, host->files.files, 1, &test_error);
    assert_int_equal(host->opens, 2);
    sample_files_free(&host->files);
    assert_ok(can_pose(host->renderer, model, 1));
    test_host_frame(host, model);
    assert_int_equal(host->totals->triangles, 1);
}

HOST_TEST(no_file_is_read_twice)
{
    test_host_serve(host, write_man());
    mrw_model_id first = mrw_model_load(host->renderer, "man.mdl", NULL);
    mrw_model_id second = mrw_model_load(host->renderer, "man.mdl", NULL);
    assert_memory_equal(&first, &second, sizeof first);
    assert_ok(can_pose(host->renderer, first, 1));
    assert_int_equal(host->opens, 3);

    /* Only the first draw looks for man.mat, two lists of skins, a TGA and a DDS. */
    for (int frame = 0; frame < 2; frame++) {
        test_host_frame(host, first);
        assert_int_equal(host->opens, 8);
    }
}

HOST_TEST(groups_that_name_one_file_read_it_once)
{
    const sample_sequence far[] = {{.group = 1}, {.group = 2}, {.group = 3}};
    sample_files files = test_write_triangle(
        (sample_model){.name = "man.mdl", .sequences = far, .sequence_count = 3});
    mrw_mdl_group *groups = test_record(&files, test_header(&files)->groups.offset);
    groups[2] = groups[3] = groups[1];
    mrw_model_id model = mrw_model_load_memory(host->renderer, files.files, 2, &test_error);
    sample_files_free(&files);
    assert_ok(can_pose(host->renderer, model, 2));
    assert_int_equal(host->opens, 2); /* for man02.mdl and man03.mdl, which are missing */
}

/* A folder that has only just changed is not remembered. */
static void make_old(const char *folder, time_t when)
{
    REQUIRE(utimensat(AT_FDCWD, folder, (struct timespec[]){{when, 0}, {when, 0}}, 0) == 0);
}

TEST(a_large_folder_is_listed_once_until_it_changes)
{
    const char *folder = test_scratch_folder("files");
    sample_files model = test_write_triangle((sample_model){0});
    const mrw_memory_file *file = model.files;
    char name[32];
    for (int i = 0; i < 600; i++) {
        snprintf(name, sizeof name, "M%d.MDL", i);
        test_write_file(folder, name, file->data, file->size);
    }
    test_write_file(folder, "M7.mdl", file->data, file->size);
    make_old(folder, 1000);
    mrw_renderer *renderer = mrw_renderer_create(&(mrw_renderer_desc){.directory = folder}, NULL);
    for (uint32_t i = 0; i < 2 * 592; i++) {
        snprintf(name, sizeof name, "m%u.mdl", 8 + i % 592);
        mrw_model_id loaded = mrw_model_load(renderer, name, &test_error);
        assert_true(!mrw_model_is_null(loaded) && loaded.index == i % 592);
    }
    assert_fails(mrw_model_load(renderer, "m7.mdl", &test_error).generation, MRW_ERROR_UNREADABLE,
                 "differ only in case");

    /* With the time put back, only a new listing could find this. */
    test_write_file(folder, "NEW.MDL", file->data, file->size);
    make_old(folder, 1000);
    assert_fails(mrw_model_load(renderer, "new.mdl", &test_error).generation, MRW_ERROR_NOT_FOUND,
                 "no such file");
    make_old(folder, 2000);
    assert_ok(mrw_model_load(renderer, "new.mdl", &test_error).generation);
    mrw_renderer_destroy(renderer);
    sample_files_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_match_ignoring_case_and_slashes),
        cmocka_unit_test(names_that_differ_only_in_case_are_ambiguous_unless_one_is_exact),
        cmocka_unit_test(what_is_not_a_file_in_the_folder_is_refused),
        cmocka_unit_test(a_missing_texture_companion_is_named),
        cmocka_unit_test(a_renamed_model_finds_its_group_by_the_stored_path),
        cmocka_unit_test(a_stored_path_cannot_lead_out_of_the_game),
        cmocka_unit_test(a_missing_group_takes_only_its_own_sequences),
        cmocka_unit_test(a_model_in_memory_finds_its_companions_through_the_host),
        cmocka_unit_test(no_file_is_read_twice),
        cmocka_unit_test(groups_that_name_one_file_read_it_once),
        cmocka_unit_test(a_large_folder_is_listed_once_until_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
