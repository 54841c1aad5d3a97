/* Bone weights: a bent sheet looks like its twin, which was bent here and has none. */
#include "quads.h"

#include <math.h>

enum {
    CELLS = 8,
    CORNERS = 6 * CELLS * CELLS,
    BONES = 4
};

static const sample_bone bones[BONES] = {
    {.name = "a"}, {.name = "b"}, {.name = "c"}, {.name = "d"}};
static const mrw_transform pose_to_bone[BONES] = {
    {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
    {{{0.8f, 0.6f, 0, -16}, {-0.6f, 0.8f, 0, 12}, {0, 0, 1, 0}}},
    {{{0.48f, 0.8f, 0.36f, -9}, {-0.64f, 0.6f, -0.48f, 2}, {-0.6f, 0, 0.8f, -5}}},
    {{{-0.28f, 0.96f, 0, 3}, {-0.96f, -0.28f, 0, -21}, {0, 0, 1, 0}}}};

/* Bone 0 stays where it is, so the twin can hang on it. */
static const mrw_transform pose[BONES] = {
    {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
    {{{0.6f, -0.8f, 0, 24}, {0.8f, 0.6f, 0, 5}, {0, 0, 1, 8}}},
    {{{0.28f, -0.96f, 0, 9}, {0.96f, 0.28f, 0, 4}, {0, 0, 1, -3}}},
    {{{-0.6f, -0.8f, 0, -24}, {0.8f, -0.6f, 0, -12}, {0, 0, 1, 6}}}};

static mrw_vec3 apply(mrw_transform matrix, mrw_vec3 v, float w)
{
    float out[3];
    for (int i = 0; i < 3; i++)
        out[i] = matrix.rows[i][0] * v.x + matrix.rows[i][1] * v.y + matrix.rows[i][2] * v.z +
                 matrix.rows[i][3] * w;
    return (mrw_vec3){out[0], out[1], out[2]};
}

static mrw_vec3 blend(mrw_mdl_weights weights, mrw_vec3 vector, float w)
{
    mrw_vec3 sum = {0};
    float left = 1;
    for (int i = 3; i >= 0; i--) {
        if (weights.bones[i] < 0)
            continue;
        uint32_t bone = (uint8_t)weights.bones[i];
        float share = i == 0 ? left : (float)weights.shares[i] / 255;
        mrw_vec3 posed = apply(pose[bone], apply(pose_to_bone[bone], vector, w), w);
        sum = (mrw_vec3){sum.x + share * posed.x, sum.y + share * posed.y, sum.z + share * posed.z};
        left -= share;
    }
    return sum;
}

/* From one bone on the left to four on the right. The shares never add up to 255. */
static sample_corner grid_corner(int column, int row)
{
    sample_corner corner = {
        .position = {(float)column * 8 - 32, (float)row * 8 - 32, 0},
        .normal = {(float)(column - 4) / 8, (float)(row - 4) / 8, 0.8f},
        .s = (int16_t)(column * 8),
        .t = (int16_t)(row * 8),
        .weights = {{9, (uint8_t)(10 * column), (uint8_t)(8 * row), 70}, {3, 1, 2, 0}}};
    for (int slot = 1 + column / 2; slot < 4; slot++)
        corner.weights.bones[slot] = -1;
    return corner;
}

static mrw_draw_desc load_sheet(bool weighted, uint32_t texture_flags)
{
    static const int across[] = {0, 0, 1, 1, 0, 1}, up[] = {0, 1, 0, 0, 1, 1};
    static sample_corner corners[CORNERS];
    static uint8_t ramp[64 * 64];
    for (int i = 0; i < 64 * 64; i++)
        ramp[i] = (uint8_t)(i % 64 * 2 + i / 64);
    for (int i = 0; i < CORNERS; i++) {
        corners[i] = grid_corner(i / 6 % CELLS + across[i % 6], i / 6 / CELLS + up[i % 6]);
        if (!weighted) {
            corners[i].position = blend(corners[i].weights, corners[i].position, 1);
            corners[i].normal = blend(corners[i].weights, corners[i].normal, 0);
        }
    }
    const sample_submodel submodel = {"sheet", &(sample_mesh){corners, CORNERS / 3, 0}, 1};
    mrw_draw_desc draw = load_model((sample_model){
        .bones = bones,
        .bone_count = BONES,
        .body_parts = &(sample_body_part){"body", &submodel, 1},
        .body_part_count = 1,
        .textures = &(sample_texture){"ramp", texture_flags, 64, 64, .indices = ramp},
        .texture_count = 1,
        .pose_to_bone = weighted ? pose_to_bone : NULL});
    draw.bones = pose;
    draw.light = (mrw_light){30, 160, .direction = {1, 0.3f, -0.4f}};
    return draw;
}

/* `change` is made to both. A quad without weights is drawn on either side. */
static void require_twins(uint32_t texture_flags, void (*change)(mrw_draw_desc *draw))
{
    const mrw_draw_desc before = QUAD(.x = -54, .y = 54), after = QUAD(.x = 54, .y = -54);
    mrw_draw_desc twin = load_sheet(false, texture_flags), sheet = load_sheet(true, texture_flags);
    if (change) {
        change(&twin);
        change(&sheet);
    }
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, DRAWS(before, twin, after));
    const picture expected = canvas.picture;
    const uint64_t calls = mrw_get_stats(canvas.renderer)->draw_calls;
    assert_true(canvas_count_covered() > 3000);
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        canvas_frame(schedule, canvas_draw_list, DRAWS(before, sheet, after));
        assert_in_range(canvas_count_different(&expected, 2), 0, 6);
        if (schedule == MRW_SCHEDULE_MERGED)
            assert_int_equal(mrw_get_stats(canvas.renderer)->draw_calls, calls);
    }
}

static void add_entity_light(mrw_draw_desc *draw)
{
    static const mrw_entity_light light = {{20, 10, 40}, 25, {255, 40, 0}};
    draw->entity_lights = &light;
    draw->entity_light_count = 1;
}

static void add_shell_and_shadow(mrw_draw_desc *draw)
{
    canvas.background = SLATE;
    draw->glow_shell = true;
    draw->render_amount = canvas.shading == MRW_SHADING_XASH3D ? 255 : 120;
    draw->render_color = BLUE;
    draw->shadow = (mrw_shadow){.cast = true, .ground = -20};
    draw->light.direction = (mrw_vec3){0.1f, 0, -1};
}

static void add_outlined_material(mrw_draw_desc *draw)
{
    static mrw_material_id material;
    material =
        mrw_material_parse(canvas.renderer,
                           "{\"program\":\"studio\",\"params\":{\"uBaseTint\":[0,1,0,1],"
                           "\"uOutlineColor\":[1,0,0,1],\"uOutlineMode\":1,\"uOutlineWidth\":2}}",
                           &test_error);
    assert_ok(material.generation != 0);
    draw->materials = &material;
}

TEST(shape_and_light_follow_the_weights)
{
    require_twins(0, NULL);
}

TEST(chrome_and_entity_lights_follow_the_weights)
{
    require_twins(MRW_TEXTURE_CHROME, add_entity_light);
}

TEST(shells_and_shadows_follow_the_weights_in_both_engines_looks)
{
    require_twins(0, add_shell_and_shadow);
    /* Xash3D's light is its own, and is compared with the engine's. */
    canvas_use_shading(MRW_SHADING_XASH3D);
    require_twins(MRW_TEXTURE_FLAT_SHADE, add_shell_and_shadow);
}

TEST(materials_and_outlines_follow_the_weights)
{
    require_twins(0, add_outlined_material);
    assert_true(mrw_get_stats(canvas.renderer)->draw_calls > 3);
}

/* The parent has the same bones in the opposite order. */
static void merge_with_parent(mrw_draw_desc *draw)
{
    static mrw_transform merged[BONES];
    const mrw_pose_desc follower = {
        .model = draw->model,
        .parent = load_model((sample_model){
                                 .bones = (sample_bone[]){bones[3], bones[2], bones[1], bones[0]},
                                 .bone_count = BONES})
                      .model,
        .parent_bones = (mrw_transform[]){pose[3], pose[2], pose[1], pose[0]}};
    assert_ok(mrw_pose_evaluate(canvas.renderer, &follower, merged, &test_error));
    draw->bones = merged;
}

TEST(a_follower_s_weights_take_its_parent_s_bones)
{
    require_twins(0, merge_with_parent);
}

TEST(shares_above_the_whole_stretch_an_outline_too)
{
    sample_corner corners[6];
    const sample_submodel square = {"", &(sample_mesh){corners, 2, 0}, 1};
    sample_model model = {.body_parts = &(sample_body_part){"", &square, 1}, .body_part_count = 1};
    quad_corners(&(quad){.x = 20, .size = 40}, &(sample_texture){0}, corners);
    mrw_draw_desc draw = load_model(model);
    add_outlined_material(&draw);
    SHOW(draw);
    const picture expected = canvas.picture;

    quad_corners(&(quad){.x = 10, .size = 20}, &(sample_texture){0}, corners);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        corners[i].weights = (mrw_mdl_weights){{255, 255}, {0, 0, -1, -1}};
    model.pose_to_bone = pose_to_bone;
    draw.model = load_model(model).model;
    SHOW(draw);
    assert_picture(&expected, 0);
}

TEST(bounds_follow_the_weights)
{
    mrw_bounds expected, tight, loose;
    mrw_model_id sheet = load_sheet(true, 0).model;
    assert_ok(mrw_pose_tight_bounds(canvas.renderer, load_sheet(false, 0).model, pose, 0, &expected,
                                    &test_error) &&
              mrw_pose_tight_bounds(canvas.renderer, sheet, pose, 0, &tight, &test_error) &&
              mrw_pose_bounds(canvas.renderer, sheet, pose, &loose, &test_error));
    for (int i = 0; i < 6; i++) {
        float side = ((float *)&tight)[i], outer = ((float *)&loose)[i];
        assert_true(fabsf(side - ((float *)&expected)[i]) < 1e-3f);
        assert_true(i < 3 ? outer <= side + 1e-3f : outer >= side - 1e-3f);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(shape_and_light_follow_the_weights),
        CANVAS_TEST(chrome_and_entity_lights_follow_the_weights),
        CANVAS_TEST(shells_and_shadows_follow_the_weights_in_both_engines_looks),
        CANVAS_TEST(materials_and_outlines_follow_the_weights),
        CANVAS_TEST(a_follower_s_weights_take_its_parent_s_bones),
        CANVAS_TEST(shares_above_the_whole_stretch_an_outline_too),
        CANVAS_TEST(bounds_follow_the_weights),
    };
    return CANVAS_RUN(tests, argc, argv);
}
