/* What a model says about itself, and the odd things that real files contain. */
#include "support/host.h"

#include <string.h>

static uint32_t oddities_of(test_host *host, sample_files files)
{
    mrw_model_id model = test_load_files(host->renderer, files);
    test_host_frame(host, model);
    assert_true(host->totals->triangles > 0);
    uint32_t oddities = mrw_model_get_info(host->renderer, model)->oddities;
    mrw_model_unload(host->renderer, model);
    return oddities;
}

/* The model loads and draws, and reports an oddity that the plain triangle lacks. */
static void assert_odd(test_host *host, sample_model model, mrw_oddity oddity)
{
    assert_false(oddities_of(host, test_write_triangle((sample_model){0})) & 1u << oddity);
    assert_true(oddities_of(host, test_write_triangle(model)) & 1u << oddity);
}

static sample_model with_texture(const sample_texture *texture)
{
    return (sample_model){.textures = texture, .texture_count = 1};
}

TEST(metadata_needs_no_backend)
{
    const sample_bone bones[] = {{.name = "root"}, {.name = "arm", .parent = 0}};
    const sample_sequence sequences[] = {
        {.label = "idle"}, {.label = "Walk", .fps = 24, .loops = true, .frame_count = 9}};
    const sample_texture texture = {.name = "DM_Base.bmp", .width = 5, .height = 3};
    mrw_renderer *renderer = mrw_renderer_create(NULL, NULL);
    mrw_model_id model =
        test_load_files(renderer, test_write_triangle((sample_model){.name = "man.mdl",
                                                                     .bones = bones,
                                                                     .bone_count = 2,
                                                                     .sequences = sequences,
                                                                     .sequence_count = 2,
                                                                     .textures = &texture,
                                                                     .texture_count = 1}));

    assert_string_equal(mrw_model_get_info(renderer, model)->path, "man.mdl");
    assert_string_equal(mrw_model_get_bone(renderer, model, 1)->name, "arm");
    assert_int_equal(mrw_model_get_bone(renderer, model, 0)->parent, -1);
    assert_int_equal(mrw_model_find_sequence(renderer, model, "WALK"), 1);
    assert_int_equal(mrw_model_find_sequence(renderer, model, "run"), -1);
    assert_int_equal(mrw_model_get_sequence(renderer, model, 1)->frame_count, 9);
    assert_true(mrw_model_get_sequence(renderer, model, 1)->loops);
    assert_int_equal(mrw_model_get_submodel(renderer, model, 0, 0)->triangle_count, 1);
    assert_int_equal(mrw_model_get_texture(renderer, model, 0)->width, 5);
    assert_true(mrw_model_get_texture(renderer, model, 0)->team_colored);
    assert_fails(mrw_begin_pass(renderer, &(mrw_pass_desc){0}, &test_error), MRW_ERROR_NO_CONTEXT,
                 "mrw_set_backend");
    mrw_renderer_destroy(renderer);
}

HOST_TEST(an_index_out_of_range_gives_nothing)
{
    mrw_model_id model = test_load_files(host->renderer, test_write_triangle((sample_model){0}));
    assert_null(mrw_model_get_bone(host->renderer, model, 1));
    assert_null(mrw_model_get_controller(host->renderer, model, 0));
    assert_null(mrw_model_get_attachment(host->renderer, model, 0));
    assert_null(mrw_model_get_sequence(host->renderer, model, 1));
    assert_null(mrw_model_get_body_part(host->renderer, model, 1));
    assert_null(mrw_model_get_submodel(host->renderer, model, 0, 1));
    assert_null(mrw_model_get_submodel(host->renderer, model, 1, 0));
    assert_null(mrw_model_get_texture(host->renderer, model, 1));
    assert_int_equal(mrw_model_find_texture(host->renderer, model, 0, 1), -1);
    assert_null(mrw_model_get_info(host->renderer, (mrw_model_id){0}));
}

HOST_TEST(a_skin_past_the_last_family_selects_the_first)
{
    const sample_texture textures[2] = {{.name = "a"}, {.name = "b"}};
    mrw_model_id model = test_load_files(
        host->renderer, test_write_triangle((sample_model){.textures = textures,
                                                           .texture_count = 2,
                                                           .skins = (int16_t[]){1, 0},
                                                           .skin_count = 2,
                                                           .skin_reference_count = 1}));
    assert_int_equal(mrw_model_find_texture(host->renderer, model, 1, 0), 0);
    assert_int_equal(mrw_model_find_texture(host->renderer, model, 2, 0), 1);
}

HOST_TEST(odd_skeletons_load)
{
    const sample_bone roots[] = {{.name = "a"}, {.name = "b", .parent = -1}};
    const sample_bone twins[] = {{.name = "a"}, {.name = "A"}};
    const sample_bone reversed[] = {{.name = "child", .parent = 1}, {.name = "root", .parent = -1}};
    const sample_bone accented[] = {{.name = "t\xEAte"}};
    assert_odd(host, (sample_model){.bones = roots, .bone_count = 2}, MRW_ODDITY_SEVERAL_ROOTS);
    assert_odd(host, (sample_model){.bones = twins, .bone_count = 2},
               MRW_ODDITY_DUPLICATE_BONE_NAME);
    assert_odd(host, (sample_model){.bones = reversed, .bone_count = 2},
               MRW_ODDITY_PARENT_AFTER_CHILD);
    assert_odd(host, (sample_model){.bones = accented, .bone_count = 1}, MRW_ODDITY_NON_ASCII_NAME);
}

HOST_TEST(odd_textures_load)
{
    assert_odd(host, with_texture(&(sample_texture){.width = 7, .height = 5}),
               MRW_ODDITY_NON_POWER_OF_TWO);
    assert_odd(host, with_texture(&(sample_texture){.flags = MRW_TEXTURE_CHROME, .width = 128}),
               MRW_ODDITY_CHROME_SIZE);
    assert_odd(host, with_texture(&(sample_texture){.flags = 0x8000}),
               MRW_ODDITY_UNKNOWN_TEXTURE_FLAGS);
    assert_odd(host, with_texture(&(sample_texture){.name = "Remap1_000_128_256.bmp"}),
               MRW_ODDITY_IRREGULAR_REMAP_NAME);
    assert_odd(host, with_texture(&(sample_texture){.name = "remap.bmp"}),
               MRW_ODDITY_IRREGULAR_REMAP_NAME);
}

HOST_TEST(odd_sequences_load)
{
    const sample_sequence three = {.blend_count = 3};
    assert_odd(host, (sample_model){.sequences = &three, .sequence_count = 1},
               MRW_ODDITY_UNUSUAL_BLEND_COUNT);

    const uint32_t common = 1u << MRW_ODDITY_EMPTY_HEADER_BOXES |
                            1u << MRW_ODDITY_ONE_FRAME_SEQUENCE | 1u << MRW_ODDITY_STOPPED_SEQUENCE;
    sample_sequence sequence = {.fps = -5};
    sample_model model = {.sequences = &sequence, .sequence_count = 1};
    assert_int_equal(oddities_of(host, test_write_triangle(model)), common);
    sequence = (sample_sequence){.fps = 30, .frame_count = 2};
    model.box[1].z = 2;
    assert_int_equal(oddities_of(host, test_write_triangle(model)), 0);
}

HOST_TEST(odd_geometry_loads)
{
    const sample_corner corners[3] = {{.s = -40}, {.position.y = 1}, {.position.z = 1}};
    const sample_submodel submodels[] = {{"shown", &(sample_mesh){corners, 1, 0}, 1},
                                         {"blank", NULL, 0}};
    sample_model model = {.body_parts = &(sample_body_part){"body", submodels, 2},
                          .body_part_count = 1};
    assert_odd(host, model, MRW_ODDITY_ZERO_NORMAL);
    assert_odd(host, model, MRW_ODDITY_REPEATING_UV);
    assert_odd(host, model, MRW_ODDITY_EMPTY_SUBMODEL);

    const uint32_t order = 1u << MRW_ODDITY_ADDITIVE_BEFORE_OPAQUE;
    assert_true(oddities_of(host, test_write_meshes("a.mdl", "ao")) & order);
    assert_false(oddities_of(host, test_write_meshes("a.mdl", "oa")) & order);
}

HOST_TEST(a_name_that_fills_its_field_gets_a_terminator)
{
    sample_files files = test_write_triangle((sample_model){0});
    mrw_mdl_bone *bone = test_record(&files, test_header(&files)->bones.offset);
    memset(bone->name, 'x', sizeof bone->name);
    mrw_model_id model = test_load_files(host->renderer, files);
    assert_int_equal(strlen(mrw_model_get_bone(host->renderer, model, 0)->name), 32);
    assert_true(mrw_model_get_info(host->renderer, model)->oddities &
                1u << MRW_ODDITY_UNTERMINATED_NAME);
}

HOST_TEST(a_body_value_selects_one_submodel_of_each_part)
{
    const sample_mesh mesh = test_triangle_part.submodels->meshes[0];
    const sample_mesh meshes[8] = {mesh, mesh, mesh, mesh, mesh, mesh, mesh, mesh};
    const sample_submodel first[] = {{"none", NULL, 0}, {"one", meshes, 1}, {"two", meshes, 2}};
    const sample_submodel second[] = {{"four", meshes, 4}, {"eight", meshes, 8}};
    const sample_body_part parts[] = {{"first", first, 3}, {"second", second, 2}};
    mrw_draw_desc draw = {
        .model = test_load_files(host->renderer, sample_write(&(sample_model){
                                                     .body_parts = parts, .body_part_count = 2}))};
    const uint64_t triangles[] = {4, 5, 6, 8, 9, 10, 4};
    for (; draw.body < COUNT_OF(triangles); draw.body++) {
        test_host_reset(host);
        test_host_begin(host);
        assert_ok(mrw_draw(host->renderer, &draw, &test_error));
        test_host_end(host);
        assert_int_equal(host->totals->triangles, triangles[draw.body]);
    }
}

TEST(every_reason_and_oddity_has_a_name)
{
    for (mrw_oddity i = 0; i <= MRW_ODDITY_SHARED_EVENTS + 1; i++)
        assert_int_equal(mrw_oddity_text(i) != NULL, i <= MRW_ODDITY_SHARED_EVENTS);
    for (mrw_batch_end i = 0; i < MRW_MAX_REASONS; i++)
        assert_int_equal(mrw_batch_end_name(i) != NULL, i <= MRW_END_EFFECT);
    for (mrw_rigid_fallback i = 0; i < MRW_MAX_REASONS; i++)
        assert_int_equal(mrw_rigid_fallback_name(i) != NULL, i <= MRW_RIGID_MATERIAL);
    for (mrw_command i = 0; i < MRW_MAX_COMMANDS; i++)
        assert_int_equal(mrw_command_name(i) != NULL, i <= MRW_COMMAND_POLL_FENCE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metadata_needs_no_backend),
        cmocka_unit_test(an_index_out_of_range_gives_nothing),
        cmocka_unit_test(a_skin_past_the_last_family_selects_the_first),
        cmocka_unit_test(odd_skeletons_load),
        cmocka_unit_test(odd_textures_load),
        cmocka_unit_test(odd_sequences_load),
        cmocka_unit_test(odd_geometry_loads),
        cmocka_unit_test(a_name_that_fills_its_field_gets_a_terminator),
        cmocka_unit_test(a_body_value_selects_one_submodel_of_each_part),
        cmocka_unit_test(every_reason_and_oddity_has_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
