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
    size_t live_bytes = host->live_bytes;
    assert_fails(loads(host, file), code, cause);
    assert_contains(test_error.message, file->name);
    assert_int_equal(host->live_bytes, live_bytes);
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

HOST_TEST(bone_weights_are_refused_by_name)
{
    serve_triangle(host)->flags = MRW_MDL_HAS_BONE_WEIGHTS;
    assert_refused(host, host->files.files, MRW_ERROR_UNSUPPORTED, "bone weights");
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
    assert_fault(host, &bone->parent, 0, corrupt, "cycle");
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

HOST_TEST(meshes_that_share_their_commands_meet_the_triangle_limit)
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
    assert_contains(error->message, "2097152 triangles");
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
    unsigned short seed[3] = {7, 7, 7};
    test_host_serve(host, sample_player(0));
    int32_t *words = (int32_t *)test_header(&host->files);
    long structure = test_header(&host->files)->pixel_data / 4;
    size_t refused = 0, accepted = 0;
    for (uint32_t i = 0; i < 1500; i++) {
        int32_t *word = &words[nrand48(seed) % (i % 3 ? structure : 200)], original = *word;
        *word = values[(size_t)nrand48(seed) % COUNT_OF(values)];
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_foreign_file_is_named_for_what_it_is),
        cmocka_unit_test(opening_a_companion_says_which_file_to_open),
        cmocka_unit_test(bone_weights_are_refused_by_name),
        cmocka_unit_test(counts_past_a_limit_are_refused),
        cmocka_unit_test(a_file_past_the_limit_is_not_read),
        cmocka_unit_test(damaged_tables_are_refused),
        cmocka_unit_test(broken_geometry_leaves_the_metadata),
        cmocka_unit_test(meshes_that_share_their_commands_meet_the_triangle_limit),
        cmocka_unit_test(random_damage_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
