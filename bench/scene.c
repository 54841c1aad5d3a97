#include "scene.h"

#include "fail.h"

#include <cglm/struct.h>

#include <assert.h>
#include <string.h>

#define CELL 96.0f /* the side of an entity's square in the grid, in units */
#define FOV_Y 30.0f
#define TRANSLUCENT_AMOUNT 160 /* over half, so that masked meshes stay */

#define IMAGE(parameter, path) "\"" parameter "\": {\"texture\": \"materials/" path ".png\"},"

/* clang-format off */
static const char finish[] =
    "{\"program\": \"weapon_finish\", \"params\": {"
    IMAGE("uPattern", "surfaces/brass")
    IMAGE("uWearMap", "masks/wear/blotches")
    IMAGE("uUnderlay", "surfaces/steel_dark")
    IMAGE("uReflectMask", "masks/reflect/brushed")
    IMAGE("uSphereMap", "matcaps/metal_soft")
    "\"uLayerMix\": 1, \"uReflectivity\": 0.3, \"uSpecular\": 0.5}}";

static const char normal_map[] =
    "{\"program\": \"normal_map\", \"params\": {"
    IMAGE("uNormalMap", "masks/reflect/brushed")
    IMAGE("uSpecularMap", "masks/reflect/patchy")
    "\"uShininess\": 24}}";

static const char replaced[] =
    "{\"program\": \"studio\", \"params\": {"
    IMAGE("uBaseTexture", "surfaces/brass")
    "\"uBaseUvMode\": 0}}";

static const char cel[] = "{\"program\": \"cel\"}";

static const char outline[] =
    "{\"program\": \"studio\", \"params\": {"
    "\"uOccludedAmount\": 1, \"uOutlineMode\": 1, \"uOutlineWidth\": 2, \"uGlowStrength\": 0.5}}";
/* clang-format on */

static void set_scalar(mrw_renderer *renderer, const bench_entity *each, const char *name,
                       float value)
{
    mrw_error error;
    if (!mrw_material_set_scalar(renderer, each->draw.materials[0], name, value, &error))
        bench_fail(name, error.message);
}

/* A row of the table of scenes. A new scene needs nothing else. */
typedef struct bench_scene_desc {
    const char *name;
    size_t count;
    bench_role bodies, carried;
    const char *material; /* as JSON, or NULL */
    const char
        *varied; /* NULL, or its parameter that rises by 1 from the first entity to the last */
    float lowest;
    uint32_t show;
    bool shuffled; /* and then a tenth are translucent */
    bool outlined; /* and then half are behind a wall */
} bench_scene_desc;

static const bench_scene_desc scene_descs[] = {
    {"crowd", 256, .bodies = BENCH_PLAYERS, .carried = BENCH_WEAPONS},
    {"props", 4096, .bodies = BENCH_PROPS},
    {"heavy", 30, .bodies = BENCH_HEAVY_PLAYERS},
    {"weights", 256, .bodies = BENCH_WEIGHTED},
    {"mixed", 512, .bodies = BENCH_ANYTHING_LIGHT, .shuffled = true},
    {"finishes", 256, .bodies = BENCH_WEAPONS, .material = finish, .varied = "uWear"},
    {"normal_maps", 256, .bodies = BENCH_WEAPONS, .material = normal_map,
     .varied = "uNormalStrength"},
    {"replaced", 256, .bodies = BENCH_WEAPONS, .material = replaced},
    {"cel", 256, .bodies = BENCH_PLAYERS, .material = cel, .varied = "uInkWidth", .lowest = 1},
    {"outlines", 32, .bodies = BENCH_PLAYERS, .material = outline, .outlined = true},
    {"show", 32, .bodies = BENCH_PLAYERS, .show = UINT32_MAX},
};

static const mrw_team_colors teams[] = {{0, 12}, {150, 170}, {40, 30}, {85, 110}};

/* A scene while bench_scene_arrange fills it. */
typedef struct scene_builder {
    const mrw_renderer *renderer;
    bench_scene *scene;
    uint64_t random;
} scene_builder;

const char *bench_scene_name(size_t index)
{
    return index < sizeof scene_descs / sizeof *scene_descs ? scene_descs[index].name : NULL;
}

/* The 48 bits of POSIX's erand48, which not every system has. */
static uint64_t next_random(scene_builder *builder)
{
    builder->random = (builder->random * 0x5DEECE66D + 0xB) & 0xFFFFFFFFFFFF;
    return builder->random;
}

static float between(scene_builder *builder, float low, float high)
{
    return low + (high - low) * ldexpf((float)next_random(builder), -48);
}

static size_t below(scene_builder *builder, size_t limit)
{
    return (size_t)(next_random(builder) >> 17) % limit;
}

static mrw_light pick_light(scene_builder *builder)
{
    float turn = between(builder, -1.2f, 1.2f), dip = between(builder, 0.3f, 1.2f);
    mrw_light light = {.direction = {cosf(turn) * cosf(dip), sinf(turn) * cosf(dip), -sinf(dip)}};
    light.ambient = floorf(between(builder, 64, 112));
    light.shade = floorf(between(builder, 96, 140));
    light.color.x = between(builder, 0.8f, 1);
    light.color.y = between(builder, 0.8f, 1);
    light.color.z = between(builder, 0.8f, 1);
    return light;
}

static mrw_playback pick_playback(scene_builder *builder, mrw_model_id model)
{
    uint32_t count = mrw_model_get_info(builder->renderer, model)->sequence_count;
    uint32_t index = count ? (uint32_t)below(builder, count) : 0;
    const mrw_sequence_info *sequence = mrw_model_get_sequence(builder->renderer, model, index);
    if (!sequence || sequence->error)
        return (mrw_playback){0};
    mrw_playback playback = {index, between(builder, 0, (float)sequence->frame_count), {0, 127}};
    playback.blends[0] = between(builder, 64, 192);
    return playback;
}

/* Poses an entity, adds it to the scene, and grows `box` round it. */
static void add_entity(scene_builder *builder, bench_entity each, mrw_pose_desc pose, vec3s box[2])
{
    bench_scene *shown = builder->scene;
    mrw_transform *bones = &shown->bones[shown->bone_count];
    mrw_bounds bounds;
    mrw_error error;
    pose.model = each.draw.model = each.model->id;
    if (!mrw_pose_evaluate(builder->renderer, &pose, bones, &error) ||
        !mrw_pose_tight_bounds(builder->renderer, pose.model, bones, 0, &bounds, &error))
        bench_fail(shown->name, error.message);
    box[0] = glms_vec3_minv(box[0], (vec3s){{bounds.min.x, bounds.min.y, bounds.min.z}});
    box[1] = glms_vec3_maxv(box[1], (vec3s){{bounds.max.x, bounds.max.y, bounds.max.z}});
    each.draw.bones = bones;
    shown->entities[shown->entity_count++] = each;
    shown->bone_count += each.model->bone_count;
}

/* Scales and moves the bones from `first` on, so that the middle of `box` is at `center`. */
static void fit(bench_scene *shown, size_t first, vec3s box[2], vec3s scale, vec3s center)
{
    vec3s shift = glms_vec3_sub(center, glms_vec3_mul(glms_vec3_center(box[0], box[1]), scale));
    for (size_t bone = first; bone < shown->bone_count; bone++) {
        for (size_t axis = 0; axis < 3; axis++) {
            float *row = shown->bones[bone].rows[axis];
            for (size_t column = 0; column < 4; column++)
                row[column] *= scale.raw[axis];
            row[3] += shift.raw[axis];
        }
    }
}

static void fill_cell(scene_builder *builder, bench_entity body, const stock_model *carried,
                      vec3s center)
{
    size_t first_bone = builder->scene->bone_count;
    vec3s box[2] = {glms_vec3_fill(FLT_MAX), glms_vec3_fill(-FLT_MAX)};
    mrw_pose_desc pose = {.angles.y = between(builder, 100, 260),
                          .controllers = {127, 127, 127, 127}};
    pose.playback = pick_playback(builder, body.model->id);
    add_entity(builder, body, pose, box);
    if (carried) {
        pose.playback = (mrw_playback){0};
        pose.parent = body.model->id;
        pose.parent_bones = &builder->scene->bones[first_bone];
        body.model = carried;
        add_entity(builder, body, pose, box);
    }
    float scale = 0.95f * CELL / fmaxf(glms_vec3_max(glms_vec3_sub(box[1], box[0])), 0.01f);
    fit(builder->scene, first_bone, box, glms_vec3_fill(scale), center);
}

/* It stands in front of the left half of the grid. */
static void add_wall(scene_builder *builder, size_t columns, size_t rows)
{
    size_t first_bone = builder->scene->bone_count;
    vec3s box[2] = {glms_vec3_fill(FLT_MAX), glms_vec3_fill(-FLT_MAX)};
    bench_entity wall = {.model = builder->scene->walls.models,
                         .draw.entity = (uint32_t)builder->scene->entity_count + 1,
                         .draw.light = pick_light(builder)};
    add_entity(builder, wall, (mrw_pose_desc){.angles.y = 180}, box);
    vec3s size = {{CELL / 8, CELL * (float)columns / 2, CELL * (float)rows}};
    vec3s scale = glms_vec3_div(size, glms_vec3_sub(box[1], box[0]));
    fit(builder->scene, first_bone, box, scale, (vec3s){{-CELL / 2 - size.x, size.y / 2, 0}});
}

/* Which body stands in each cell: all of them in turn. The caller frees it. */
static size_t *assign_cells(scene_builder *builder, size_t count, bool shuffled)
{
    size_t *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t place = shuffled ? below(builder, i + 1) : i;
        order[i] = order[place];
        order[place] = i % builder->scene->bodies.count;
    }
    return order;
}

static float aspect_of(const bench_scene *shown)
{
    return (float)shown->size[0] / (float)shown->size[1];
}

/* The grid lies in the plane X = 0, and the camera sees the whole front of its cells. */
static void place_camera(bench_scene *shown, size_t columns, size_t rows)
{
    float height = CELL * fmaxf((float)rows, (float)columns / aspect_of(shown));
    float distance = CELL / 2 + height / 2 / tanf(glm_rad(FOV_Y / 2));
    shown->eye = (mrw_vec3){-distance, 0, 0};
    shown->right = (mrw_vec3){0, -1, 0};
    shown->pass.camera = mrw_camera_perspective(&(mrw_camera_desc){.origin = shown->eye,
                                                                   .fov_y = FOV_Y,
                                                                   .aspect = aspect_of(shown),
                                                                   .near_plane = distance - CELL,
                                                                   .far_plane = distance + CELL});
}

static uint32_t most_bones(const bench_model_set *set)
{
    uint32_t most = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (set->models[i].bone_count > most)
            most = set->models[i].bone_count;
    }
    return most;
}

/* Gives each entity a material of its own, for all of its textures. */
static void dress(mrw_renderer *renderer, bench_scene *shown)
{
    const bench_scene_desc *desc = shown->desc;
    for (size_t i = 0; desc->material && i < shown->entity_count; i++) {
        bench_entity *each = &shown->entities[i];
        mrw_error error;
        mrw_material_id material = mrw_material_parse(renderer, desc->material, &error);
        if (mrw_material_is_null(material))
            bench_fail(shown->name, error.message);
        uint32_t count = mrw_model_get_info(renderer, each->model->id)->texture_count;
        mrw_material_id *materials = allocate(count, sizeof *materials);
        for (uint32_t texture = 0; texture < count; texture++)
            materials[texture] = material;
        each->draw.materials = materials;
        if (desc->varied)
            set_scalar(renderer, each, desc->varied,
                       desc->lowest + (float)i / (float)shown->entity_count);
    }
}

void bench_set_glow_radius(mrw_renderer *renderer, const bench_scene *shown, float pixels)
{
    for (size_t i = 0; i < shown->entity_count; i++) {
        if (shown->entities[i].draw.materials)
            set_scalar(renderer, &shown->entities[i], "uGlowRadius", pixels);
    }
}

bench_scene bench_scene_load(mrw_renderer *renderer, const char *name, const bench_options *options,
                             const uint32_t size[2])
{
    const bench_scene_desc *desc = scene_descs;
    while (strcmp(desc->name, name) != 0) {
        desc++;
        assert(bench_scene_name((size_t)(desc - scene_descs)));
    }
    bench_scene shown = {.name = name,
                         .desc = desc,
                         .count = desc->count,
                         .outlined = desc->outlined,
                         .show = desc->show,
                         .size = {size[0], size[1]},
                         .background = {40, 44, 52}};
    shown.obstacle = desc->material ? "a material" : desc->show ? "debug lines" : NULL;
    size_t cells = (size_t)ceil((double)desc->count * options->scale);
    shown.bodies = bench_model_set_load(renderer, desc->bodies, option("models"), cells);
    shown.carried = bench_model_set_load(renderer, desc->carried, option("models"), SIZE_MAX);
    shown.walls =
        bench_model_set_load(renderer, desc->outlined ? BENCH_WALLS : BENCH_NO_MODELS, NULL, 1);
    return shown;
}

void bench_scene_arrange(mrw_renderer *renderer, bench_scene *shown, size_t count)
{
    size_t columns = (size_t)ceilf(sqrtf((float)count * aspect_of(shown)));
    columns += shown->outlined ? columns % 2 : 0;
    size_t rows = (count + columns - 1) / columns;
    size_t cell_bones = most_bones(&shown->bodies) + most_bones(&shown->carried);
    shown->entities = allocate(2 * count, sizeof *shown->entities);
    shown->bones = allocate(count * cell_bones + most_bones(&shown->walls), sizeof *shown->bones);
    place_camera(shown, columns, rows);

    scene_builder builder = {renderer, shown, 0x300020001};
    size_t *order = assign_cells(&builder, count, shown->desc->shuffled);
    for (size_t i = 0; i < count; i++) {
        bool translucent = shown->desc->shuffled && i % 10 == 9;
        bench_entity body = {
            .model = &shown->bodies.models[order[i]],
            .draw.entity = (uint32_t)i + 1,
            .draw.light = pick_light(&builder),
            .draw.render_mode = translucent ? MRW_RENDER_TEXTURE : MRW_RENDER_NORMAL,
            .draw.render_amount = translucent ? TRANSLUCENT_AMOUNT : UINT8_MAX,
        };
        body.team = (uint8_t)below(&builder, sizeof teams / sizeof *teams);
        body.draw.team_colors = teams[body.team];
        const stock_model *carried =
            shown->carried.count ? &shown->carried.models[below(&builder, shown->carried.count)]
                                 : NULL;
        size_t column = i % columns, row = i / columns;
        vec3s center = {{0, CELL * ((float)(columns - 1) / 2 - (float)column),
                         CELL * ((float)(rows - 1) / 2 - (float)row)}};
        fill_cell(&builder, body, carried, center);
    }
    free(order);
    dress(renderer, shown);
    if (shown->outlined)
        add_wall(&builder, columns, rows);
}

void bench_scene_clear(bench_scene *shown)
{
    for (size_t i = 0; shown->desc && i < shown->entity_count; i++)
        free((void *)shown->entities[i].draw.materials);
    free(shown->entities);
    free(shown->bones);
    shown->entity_count = shown->bone_count = 0;
}

void bench_scene_free(bench_scene *shown)
{
    bench_scene_clear(shown);
    bench_model_set_free(&shown->bodies);
    bench_model_set_free(&shown->carried);
    bench_model_set_free(&shown->walls);
    free(shown->originals);
}
