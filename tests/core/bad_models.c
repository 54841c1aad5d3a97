/* Files from strangers: truncated, foreign, damaged, or past a limit. */
#include "support/host.h"

#include <samples.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool loads(test_host *host, const mrw_memory_file *file)
{
    return !mrw_model_is_null(mrw_model_load_memory(host->renderer, file, 1, &test_error));
}

static void assert_refused(test_host *host, const mrw_memory_file *file, mrw_code code,
                           const char *cause)
{
    size_t live_bytes = host->memory.live_bytes;
    assert_fails(loads(host, file), code, cause);
    assert_contains(test_error.message, file->name);
    assert_int_equal(host->memory.live_bytes, live_bytes);
}

/* Refused while this field has this value. */
static void assert_fault(test_host *host, int32_t *field, int32_t value, mrw_code code,
                         const char *cause)
{
    int32_t original = *field;
    *field = value;
    assert_refused(host, host->files.files, code, cause);
    *field = original;
}

static mrw_mdl_header *serve_triangle(test_host *host)
{
    test_host_serve(host, test_write_triangle((sample_model){.name = "odd.mdl"}));
    return test_header(&host->files);
}

static mrw_mdl_submodel *first_submodel(const sample_files *files)
{
    mrw_mdl_body_part *part = test_record(files, test_header(files)->body_parts.offset);
    return test_record(files, part->submodels);
}

HOST_TEST(every_truncation_is_refused)
{
    serve_triangle(host);
    mrw_memory_file cut = host->files.files[0];
    while (--cut.size > 0)
        assert_refused(host, &cut, MRW_ERROR_CORRUPT, "truncated");
    assert_refused(host, &cut, MRW_ERROR_CORRUPT, "empty");
}

HOST_TEST(a_foreign_file_is_named_for_what_it_is)
{
    static const char *const kinds[][2] = {{"IDPO\6", "a Quake model"},
                                           {"IDP2\10", "a Quake II model"},
                                           {"IDSP\2", "a sprite"},
                                           {"IDST\60", "a Source engine model"},
                                           {"IDST\6", "version 6"},
                                           {"PK\3\4", "a zip archive"},
                                           {"<html>", "not a GoldSrc studio model"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char bytes[512] = {0};
        memcpy(bytes, kinds[i][0], strlen(kinds[i][0]) + 1);
        assert_refused(host, &(mrw_memory_file){"odd.mdl", bytes, sizeof bytes},
                       MRW_ERROR_UNSUPPORTED, kinds[i][1]);
    }
}

HOST_TEST(opening_a_companion_says_which_file_to_open)
{
    test_host_serve(host,
                    test_write_triangle((sample_model){.name = "man.mdl",
                                                       .sequences = &(sample_sequence){.group = 1},
                                                       .sequence_count = 1,
                                                       .texture_companion = true}));
    assert_refused(host, &host->files.files[1], MRW_ERROR_UNSUPPORTED,
                   "texture companion, not a model; open man.mdl");
    assert_refused(host, &host->files.files[2], MRW_ERROR_UNSUPPORTED,
                   "sequence group, not a model; open man.mdl");
}

HOST_TEST(counts_past_a_limit_are_refused)
{
    mrw_mdl_header *header = serve_triangle(host);
    mrw_mdl_texture *texture = test_record(&host->files, header->textures.offset);
    const mrw_code limit = MRW_ERROR_LIMIT;
    assert_fault(host, &header->bones.count, 129, limit, "129 bones, and the limit is 128");
    assert_fault(host, &header->controllers.count, 65, limit, "the limit is 64");
    assert_fault(host, &header->attachments.count, 1025, limit, "the limit is 1024");
    assert_fault(host, &header->body_parts.count, 1025, limit, "the limit is 1024");
    assert_fault(host, &header->textures.count, 2049, limit, "the limit is 2048");
    assert_fault(host, &header->skin_families.count, 1025, limit, "the limit is 1024");
    assert_fault(host, &header->sequences.count, 8193, limit, "the limit is 8192");
    assert_fault(host, &header->groups.count, 257, limit, "the limit is 256");
    assert_fault(host, &texture->width, 4097, limit, "4096 a side");
}

HOST_TEST(a_file_past_the_limit_is_not_read)
{
    serve_triangle(host);
    host->files.files[0].size = (256u << 20) + 1;
    assert_fails(!mrw_model_is_null(mrw_model_load(host->renderer, "odd.mdl", &test_error)),
                 MRW_ERROR_LIMIT, "odd.mdl: it is too large");
}

HOST_TEST(damaged_tables_are_refused)
{
    mrw_mdl_header *header = serve_triangle(host);
    mrw_mdl_bone *bone = test_record(&host->files, header->bones.offset);
    mrw_mdl_sequence *sequence = test_record(&host->files, header->sequences.offset);
    mrw_mdl_texture *texture = test_record(&host->files, header->textures.offset);
    const mrw_code corrupt = MRW_ERROR_CORRUPT;
    assert_fault(host, &header->bones.count, -1, corrupt, "negative");
    assert_fault(host, &header->bones.offset, INT32_MAX, corrupt, "outside the file");
    assert_fault(host, &header->body_parts.offset, -4, corrupt, "outside the file");
    assert_fault(host, &bone->parent, 1, corrupt, "bone 0: its parent is 1");
    assert_fault(host, &bone->controllers[2], 0, corrupt, "controller 0");
    assert_fault(host, &sequence->blend_count, 0, corrupt, "sequence 0: it claims 0 blends");
    assert_fault(host, &sequence->group, 3, corrupt, "group 3");
    assert_fault(host, &sequence->animation, header->length - 4, corrupt, "animation");
    assert_fault(host, &texture->height, 0, corrupt, "texture 0: its size is 1x0");
    assert_fault(host, &texture->pixels, header->length - 100, corrupt, "palette");
    bone->defaults[0] = NAN;
    assert_refused(host, host->files.files, corrupt, "not a finite number");
}

static void assert_only_drawing_fails(test_host *host, const char *cause)
{
    mrw_model_id model = mrw_model_load_memory(host->renderer, host->files.files, 1, &test_error);
    const mrw_model_info *info = mrw_model_get_info(host->renderer, model);
    assert_ok(info);
    assert_int_equal(info->bone_count, 1);
    REQUIRE(info->draw_error);
    assert_contains(host->last_log, cause);
    test_host_begin(host);
    assert_fails(mrw_draw(host->renderer, &(mrw_draw_desc){.model = model}, &test_error),
                 MRW_ERROR_CORRUPT, cause);
    assert_contains(test_error.message, "odd.mdl: body part 0, submodel 0");
    test_host_end(host);
    assert_int_equal(host->totals->commands, 0);
}

HOST_TEST(broken_geometry_leaves_the_metadata)
{
    serve_triangle(host);
    mrw_mdl_submodel *submodel = first_submodel(&host->files);
    mrw_mdl_mesh *mesh = test_record(&host->files, submodel->meshes.offset);
    int16_t *commands = test_record(&host->files, mesh->commands);

    /* Each fault is met before those made earlier. */
    commands[1] = 3;
    assert_only_drawing_fails(host, "vertex 3 of 3");
    commands[0] = 2;
    assert_only_drawing_fails(host, "only 2 corners");
    commands[0] = INT16_MIN;
    assert_only_drawing_fails(host, "outside the file");
    mesh->skin_reference = 1;
    assert_only_drawing_fails(host, "skin reference 1");
    ((mrw_vec3 *)test_record(&host->files, submodel->vertices.vectors))->x = INFINITY;
    assert_only_drawing_fails(host, "not a finite number");
    *(uint8_t *)test_record(&host->files, submodel->vertices.bones) = 1;
    assert_only_drawing_fails(host, "on bone 1");
}

HOST_TEST(meshes_that_share_their_commands_meet_a_limit)
{
    enum {
        LONG = 30000,
        MESHES = 80
    };
    sample_corner *corners = calloc((size_t)3 * LONG, sizeof *corners);
    sample_mesh meshes[MESHES];
    for (size_t i = 0; i < MESHES; i++)
        meshes[i] = (sample_mesh){corners, i ? 1 : LONG, 0};
    sample_body_part part = {"body", &(sample_submodel){"bomb", meshes, MESHES}, 1};
    sample_files files = sample_write(&(sample_model){.body_parts = &part, .body_part_count = 1});
    free(corners);
    mrw_mdl_mesh *records = test_record(&files, first_submodel(&files)->meshes.offset);
    for (size_t i = 1; i < MESHES; i++)
        records[i].commands = records[0].commands;

    mrw_model_id model = test_load_files(host->renderer, files);
    const mrw_error *error = mrw_model_get_info(host->renderer, model)->draw_error;
    REQUIRE(error);
    assert_int_equal(error->code, MRW_ERROR_LIMIT);
    assert_contains(error->message, "meshes share their bytes");
}

static void exercise(test_host *host, mrw_model_id model, uint32_t choice)
{
    mrw_transform bones[MRW_MAX_BONES];
    mrw_bounds bounds;
    mrw_pose_desc pose = {.model = model,
                          .playback = {choice % 5, (float)(choice % 97) / 4, {90, 200}},
                          .gait_sequence = choice % 2};
    if (!mrw_pose_evaluate(host->renderer, &pose, bones, NULL))
        return;
    mrw_pose_tight_bounds(host->renderer, model, bones, choice, &bounds, NULL);
    test_host_reset(host);
    test_host_begin(host);
    mrw_draw_desc draw = {
        .model = model, .bones = bones, .body = choice, .skin = choice % 3, .glow_shell = true};
    mrw_draw(host->renderer, &draw, NULL);
    test_host_end(host);
}

/* Most of its worth is under the sanitizers. */
HOST_TEST(random_damage_is_refused_or_harmless)
{
    static const int32_t values[] = {0,   1,      -1,      2,         127,       128,
                                     255, 0x7FFF, 0x10000, INT32_MAX, INT32_MIN, 0x7F7FFFFF};
    uint32_t seed = 7;
    test_host_serve(host, sample_player(0));
    int32_t *words = (int32_t *)test_header(&host->files);
    size_t structure = (size_t)test_header(&host->files)->pixel_data / 4;
    size_t refused = 0, accepted = 0;
    for (uint32_t i = 0; i < 1500; i++) {
        int32_t *word = &words[test_random_below(&seed, i % 3 ? structure : 200)];
        int32_t original = *word;
        *word = values[test_random_below(&seed, COUNT_OF(values))];
        mrw_model_id model =
            mrw_model_load_memory(host->renderer, host->files.files, 1, &test_error);
        if (mrw_model_is_null(model)) {
            assert_contains(test_error.message, host->files.files[0].name);
            refused++;
        } else {
            exercise(host, model, i);
            accepted++;
        }
        *word = original;
    }
    assert_true(refused > 50 && accepted > 50);
}

static bool has_oddity(test_host *host, mrw_model_id model, mrw_oddity oddity)
{
    return mrw_model_get_info(host->renderer, model)->oddities >> oddity & 1;
}

HOST_TEST(the_first_bone_of_each_parent_loop_becomes_a_root)
{
    static const int32_t written[] = {2, 2, 1, 3, 5, 6, 4}, read[] = {2, -1, 1, -1, -1, 6, 4};
    sample_bone bones[COUNT_OF(written)] = {0};
    sample_files files =
        test_write_triangle((sample_model){.bones = bones, .bone_count = COUNT_OF(bones)});
    mrw_mdl_bone *records = test_record(&files, test_header(&files)->bones.offset);
    for (size_t i = 0; i < COUNT_OF(written); i++)
        records[i].parent = written[i];
    mrw_model_id model = test_load_files(host->renderer, files);
    for (uint32_t i = 0; i < COUNT_OF(read); i++)
        assert_int_equal(mrw_model_get_bone(host->renderer, model, i)->parent, read[i]);
    assert_true(has_oddity(host, model, MRW_ODDITY_PARENT_LOOP));
}

HOST_TEST(the_length_in_a_header_decides_nothing)
{
    static const int32_t lengths[] = {-1, 0, 300, INT32_MAX};
    const sample_sequence far = {.label = "far", .group = 1};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        sample_files files = test_write_triangle(
            (sample_model){.sequences = &far, .sequence_count = 1, .texture_companion = true});
        for (uint32_t file = 0; file < files.count; file++)
            ((mrw_mdl_group_header *)files.files[file].data)->length = lengths[i];
        mrw_model_id model = test_load_files(host->renderer, files);
        assert_null(mrw_model_get_sequence(host->renderer, model, 0)->error);
        assert_true(has_oddity(host, model, MRW_ODDITY_WRONG_LENGTH));
        test_host_frame(host, model);
        assert_int_equal(host->stats->triangles_submitted, 1);
    }
}

HOST_TEST(a_consoles_skin_is_refused_by_name)
{
    static const struct {
        uint8_t pixels[32];
        const char *file, *console;
    } cases[] = {{"GBIX\10\0\0\0\0\0\0\0\0\0\0\0PVRT", "a.mdl", "Dreamcast"},
                 {"PVRT", "a.mdl", "Dreamcast"},
                 {"skin", "a.mdl", "PlayStation 2"},
                 {"", "a.DOL", "PlayStation 2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sample_texture skin = {.name = "skin.bmp", .width = 32, .indices = cases[i].pixels};
        test_host_serve(host,
                        test_write_triangle((sample_model){.textures = &skin, .texture_count = 1}));
        mrw_memory_file file = host->files.files[0];
        file.name = cases[i].file;
        assert_refused(host, &file, MRW_ERROR_UNSUPPORTED, cases[i].console);
    }
}

/* Each record starts one byte after the last, so that no two are equal. */
static bool loads_with_shared_skins(test_host *host, uint32_t count, sample_texture skin)
{
    sample_texture skins[200] = {skin};
    for (uint32_t i = 1; i < count; i++)
        skins[i].name = skin.name;
    test_host_serve(host,
                    test_write_triangle((sample_model){.textures = skins, .texture_count = count}));
    mrw_mdl_texture *records =
        test_record(&host->files, test_header(&host->files)->textures.offset);
    for (uint32_t i = 1; i < count; i++) {
        records[i] = records[0];
        records[i].pixels += (int32_t)i;
    }
    return loads(host, host->files.files);
}

HOST_TEST(skins_may_share_their_bytes_a_few_times_and_no_more)
{
    const sample_texture square = {"a", 0, 540, 540, NULL, NULL, 0},
                         thin = {"a", 0, 4096, 1, NULL, NULL, 0};
    const sample_texture team = {"DM_Base.bmp", 0, 128, 128, NULL, NULL, 0};
    assert_ok(loads_with_shared_skins(host, 4, square) && loads_with_shared_skins(host, 4, team));
    assert_fails(loads_with_shared_skins(host, 200, square), MRW_ERROR_LIMIT, "skins share");
    assert_fails(loads_with_shared_skins(host, 200, thin), MRW_ERROR_LIMIT, "skins share");
    assert_fails(loads_with_shared_skins(host, 30, team), MRW_ERROR_LIMIT, "team-coloured");
}

HOST_TEST(sequences_that_share_their_animation_meet_a_limit)
{
    sample_bone bones[MRW_MAX_BONES] = {0};
    sample_sequence sequences[100] = {{.blend_count = 64}};
    test_host_serve(host,
                    test_write_triangle((sample_model){.bones = bones,
                                                       .bone_count = COUNT_OF(bones),
                                                       .sequences = sequences,
                                                       .sequence_count = COUNT_OF(sequences)}));
    mrw_mdl_sequence *records =
        test_record(&host->files, test_header(&host->files)->sequences.offset);
    for (size_t i = 1; i < COUNT_OF(sequences); i++)
        records[i] = records[0];
    assert_refused(host, host->files.files, MRW_ERROR_LIMIT, "sequences share their bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_foreign_file_is_named_for_what_it_is),
        cmocka_unit_test(opening_a_companion_says_which_file_to_open),
        cmocka_unit_test(counts_past_a_limit_are_refused),
        cmocka_unit_test(a_file_past_the_limit_is_not_read),
        cmocka_unit_test(damaged_tables_are_refused),
        cmocka_unit_test(broken_geometry_leaves_the_metadata),
        cmocka_unit_test(meshes_that_share_their_commands_meet_a_limit),
        cmocka_unit_test(random_damage_is_refused_or_harmless),
        cmocka_unit_test(the_first_bone_of_each_parent_loop_becomes_a_root),
        cmocka_unit_test(the_length_in_a_header_decides_nothing),
        cmocka_unit_test(a_consoles_skin_is_refused_by_name),
        cmocka_unit_test(skins_may_share_their_bytes_a_few_times_and_no_more),
        cmocka_unit_test(sequences_that_share_their_animation_meet_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
