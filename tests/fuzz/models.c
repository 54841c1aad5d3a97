/* A model and its companions: loading, every query, posing, drawing and unwrapping. */
#include "fuzz.h"

static void keep(sample_model model)
{
    model.name = "a.mdl";
    sample_files written = test_write_triangle(model);
    fuzz_seed(written.files, written.count);
    sample_files_free(&written);
}

static void make_strip(sample_corner corners[12])
{
    for (int i = 0; i < 12; i++) {
        int point = i / 3 + i % 3;
        corners[i] =
            (sample_corner){.position = {(float)point, (float)(point % 2), 0},
                            .normal = {0, 0, 1},
                            .s = (int16_t)point,
                            .t = (int16_t)(point % 2 * 3),
                            .bone = (uint8_t)(point % 3),
                            .weights = {{90, 80, 70}, {2, 1, (int8_t)(point % 2 - 1), -1}}};
    }
}

static void write_seeds(void)
{
    const sample_bone bones[] = {{"Bip01", -1, {0, 0, 1}, {0, 0, 1}},
                                 {"Bip01 Pelvis", 0, {1, 0, 0}, {0, 1, 0}},
                                 {"Bip01 Spine", 1, {0, 2, 0}, {1, 0, 0}}};
    sample_key keys[3 * 3 * 9] = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i].channels[i % 3 * 2] = i / 3 % 3 == 2 ? 1 : 0;
    sample_sequence sequences[] = {
        {.label = "walk",
         .fps = 9,
         .loops = true,
         .frame_count = 3,
         .keys = keys,
         .motion = 1,
         .events = (mrw_mdl_event[]){{2, 5004, 0, "a.wav"}, {0, 1, 0, ""}},
         .event_count = 2},
        {.label = "aim", .frame_count = 3, .blend_count = 2, .keys = keys, .blend_end = 45}};
    sample_corner corners[12];
    make_strip(corners);
    const sample_mesh meshes[] = {{corners, 4, 0}, {corners, 1, 1}};
    const sample_submodel submodels[] = {{"whole", meshes, 2}, {"blank", NULL, 0}};
    const sample_texture textures[] = {
        {.name = "DM_Base.bmp", .flags = MRW_TEXTURE_MASKED, .width = 5, .height = 4},
        {.name = "Remap1_010_020_030.bmp", .flags = MRW_TEXTURE_CHROME | MRW_TEXTURE_ADDITIVE}};
    const mrw_mdl_controller controllers[] = {{1, MRW_MDL_ROTATE_X, -30, 30, 0, 0},
                                              {2, MRW_MDL_MOVE_X, 0, 4, 0, 4}};
    sample_model model = {.bones = bones,
                          .bone_count = 3,
                          .controllers = controllers,
                          .controller_count = 2,
                          .attachments = &(sample_attachment){"tip", 2, {1, 2, 3}},
                          .attachment_count = 1,
                          .hitboxes = &(mrw_mdl_hitbox){1, 2, {-1, -1, -1}, {1, 2, 3}},
                          .hitbox_count = 1,
                          .sequences = sequences,
                          .sequence_count = 2,
                          .body_parts = &(sample_body_part){"body", submodels, 2},
                          .body_part_count = 1,
                          .textures = textures,
                          .texture_count = 2,
                          .skins = (int16_t[]){0, 1, 1, 0},
                          .skin_count = 2};
    keep((sample_model){.flags = 1});
    keep((sample_model){.flags = 9});
    keep(model);
    model.pose_to_bone = (mrw_transform[3]){{{{1}, {0, 1}, {0, 0, 1, 5}}}};
    keep(model);
    model.pose_to_bone = NULL;
    model.texture_companion = true;
    sequences[1].group = 1;
    sequences[1].blend_count = 9;
    keep(model);
}

static void read_textures(mrw_renderer *renderer, mrw_model_id model)
{
    static uint8_t rgba[FUZZ_MAX_INPUT * 4];
    const mrw_texture_info *texture;
    for (uint32_t i = 0; i < 4 && (texture = mrw_model_get_texture(renderer, model, i)); i++) {
        REQUIRE((size_t)texture->width * texture->height * 4 <= sizeof rgba);
        assert_ok(mrw_model_decode_texture(renderer, model, i, (mrw_team_colors){9, 200}, rgba,
                                           &test_error));
    }
}

static void unwrap(mrw_renderer *renderer, mrw_model_id model, bool bakes)
{
    mrw_unwrap *layout = NULL;
    if (!SUCCEEDS((layout = mrw_unwrap_create(renderer, model, 1, &test_error)) != NULL))
        return;
    mrw_unwrap_image_desc desc = {bakes ? MRW_UNWRAP_EDGES : MRW_UNWRAP_WIREFRAME, 0, 64, 0};
    mrw_unwrap_image *image = NULL;
    SUCCEEDS((image = mrw_unwrap_draw(layout, &desc, &test_error)) != NULL);
    mrw_unwrap_release_image(layout, image);
    mrw_unwrap_destroy(layout);
}

static bool pose(mrw_renderer *renderer, mrw_model_id model, uint32_t index, mrw_transform *bones)
{
    const mrw_sequence_info *sequence = mrw_model_get_sequence(renderer, model, index);
    mrw_pose_desc desc = {.model = model,
                          .playback = {index, 0, {200, 90}},
                          .controllers = {0, 90, 200, 255},
                          .mouth = 30,
                          .previous = {index / 2, 1e6f, {10, 250}},
                          .previous_weight = (float)(index % 2) / 2,
                          .gait_sequence = index ^ 1};
    if (sequence) {
        mrw_gait gait = {0};
        mrw_gait_advance(&gait, sequence, (mrw_vec3){90, 30, 0}, 20, 0.1f);
        mrw_gait_apply(&gait, sequence, 10, &desc);
        desc.playback.frame = mrw_sequence_frame(sequence, 200, 1, 0.01f);
        REQUIRE(mrw_model_find_sequence(renderer, model, sequence->name) >= 0);
        const mrw_event_info *events[4];
        mrw_sequence_events_between(sequence, 7.5, -9, events, 4);
    }
    if (!SUCCEEDS(mrw_pose_evaluate(renderer, &desc, bones, &test_error)))
        return false;
    mrw_transform follower[MRW_MAX_BONES];
    desc.parent = model;
    desc.parent_bones = bones;
    assert_ok(mrw_pose_evaluate(renderer, &desc, follower, &test_error));
    mrw_bounds bounds;
    SUCCEEDS(mrw_pose_bounds(renderer, model, bones, &bounds, &test_error));
    SUCCEEDS(mrw_pose_tight_bounds(renderer, model, bones, index, &bounds, &test_error));
    SUCCEEDS(mrw_pose_attachment(renderer, model, bones, index, &bounds.min, &test_error));
    assert_ok(mrw_pose_trace_hitboxes(renderer, model, bones, (mrw_vec3){9, 0, 0},
                                      (mrw_vec3){-1, 0, 0}, &(mrw_trace){0}, &test_error));
    return true;
}

static void draw_resident(test_host *host)
{
    static mrw_host_skin skins[2048];
    static const mrw_transform bones[MRW_MAX_BONES];
    uint32_t count = host->files.count > 1 ? 2 : 1;
    mrw_draw_desc draw = {.bones = bones, .host_skins = skins};
    draw.model = mrw_model_load_resident(host->renderer, host->files.files, count, NULL);
    test_host_begin(host);
    if (SUCCEEDS(mrw_begin_parts(host->renderer, &draw, &test_error)))
        SUCCEEDS(mrw_draw_part(host->renderer, 0, 0, MRW_LAYER_SURFACE, &test_error));
    test_host_end(host);
}

static void run(test_host *host)
{
    mrw_renderer *renderer = host->renderer;
    draw_resident(host);
    mrw_model_id model = {0};
    if (!SUCCEEDS(!mrw_model_is_null(model = mrw_model_load(renderer, "a.mdl", &test_error))))
        return;
    const mrw_model_info *info = mrw_model_get_info(renderer, model);
    read_textures(renderer, model);
    test_host_begin(host);
    for (uint32_t i = 0; i <= info->sequence_count && i < 4; i++) {
        mrw_transform bones[MRW_MAX_BONES];
        mrw_draw_desc draw = {.model = model, .body = i, .skin = i / 2, .glow_shell = i == 2};
        draw.bones = pose(renderer, model, i, bones) ? bones : NULL;
        bool drawn = SUCCEEDS(mrw_draw(renderer, &draw, &test_error));
        REQUIRE(!drawn || !info->draw_error);
        mrw_debug_draw_desc shown = {model, draw.bones, draw.body, UINT32_MAX};
        if (drawn && draw.bones && i == 0)
            (void)SUCCEEDS(mrw_debug_draw(renderer, &shown, &test_error));
    }
    test_host_end(host);
    /* Rasterising costs as much as all the rest, so only models with these flags get it. */
    if (info->flags % 8 == 1)
        unwrap(renderer, model, info->flags & 8);
}

const fuzz_target fuzz_models = {
    "models",
    {{"a.mdl", FUZZ_FIELDS}, {"aT.mdl", FUZZ_FIELDS}, {"a01.mdl", FUZZ_FIELDS}},
    write_seeds,
    run,
    false};
