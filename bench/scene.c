#include "scene.h"

#include "fail.h"

#include <buffer.h>
#include <marrow/pose.h>

#include <cglm/struct.h>

#define CELL 96.0f /* the side of an entity's square in the grid, in units */
#define FOV_Y 30.0f
#define ASPECT ((float)BENCH_WIDTH / BENCH_HEIGHT)
#define TRANSLUCENT_AMOUNT 160 /* over half, so that masked meshes stay */

/* A row of the table of scenes. */
typedef struct scene_desc {
    const char *name;
    size_t count;
    bench_role bodies, carried;
    bench_look look;
    bool shuffled; /* and then a tenth are translucent */
} scene_desc;

static const scene_desc scene_descs[] = {
    {"crowd", 256, BENCH_PLAYERS, BENCH_WEAPONS, BENCH_STOCK, false},
    {"props", 4096, BENCH_PROPS, BENCH_NO_MODELS, BENCH_STOCK, false},
    {"heavy", 30, BENCH_HEAVY_PLAYERS, BENCH_NO_MODELS, BENCH_STOCK, false},
    {"mixed", 512, BENCH_ANYTHING_LIGHT, BENCH_NO_MODELS, BENCH_STOCK, true},
    {"finishes", 256, BENCH_WEAPONS, BENCH_NO_MODELS, BENCH_FINISHED, false},
    {"outlines", 32, BENCH_PLAYERS, BENCH_NO_MODELS, BENCH_OUTLINED, false},
};

const mrw_team_colors bench_team_colors[STOCK_TEAMS] = {{0, 12}, {150, 170}, {40, 30}, {85, 110}};

/* A scene while bench_scene_create fills it. */
typedef struct scene_builder {
    const mrw_renderer *renderer;
    bench_scene *scene;
    unsigned short random[3]; /* erand48 gives the same numbers on every system */
} scene_builder;

const char *bench_scene_name(size_t index)
{
    return index < sizeof scene_descs / sizeof *scene_descs ? scene_descs[index].name : NULL;
}

static float between(scene_builder *builder, float low, float high)
{
    return low + (high - low) * (float)erand48(builder->random);
}

static size_t below(scene_builder *builder, size_t limit)
{
    return (size_t)nrand48(builder->random) % limit;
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

/* Poses `entity`, adds it to the scene, and grows `box` round it. */
static void add_entity(scene_builder *builder, bench_entity entity, mrw_pose_desc pose,
                       vec3s box[2])
{
    bench_scene *scene = builder->scene;
    mrw_transform *bones = &scene->bones[scene->bone_count];
    mrw_bounds bounds;
    mrw_error error;
    pose.model = entity.model->id;
    if (!mrw_pose_evaluate(builder->renderer, &pose, bones, &error) ||
        !mrw_pose_tight_bounds(builder->renderer, pose.model, bones, 0, &bounds, &error))
        bench_fail(scene->name, error.message);
    box[0] = glms_vec3_minv(box[0], (vec3s){{bounds.min.x, bounds.min.y, bounds.min.z}});
    box[1] = glms_vec3_maxv(box[1], (vec3s){{bounds.max.x, bounds.max.y, bounds.max.z}});
    entity.bones = bones;
    scene->entities[scene->entity_count++] = entity;
    scene->bone_count += entity.model->bone_count;
}

/* Scales and moves the bones from `first` on, so that the middle of `box` is at `center`. */
static void fit(bench_scene *scene, size_t first, vec3s box[2], vec3s scale, vec3s center)
{
    vec3s shift = glms_vec3_sub(center, glms_vec3_mul(glms_vec3_center(box[0], box[1]), scale));
    for (size_t bone = first; bone < scene->bone_count; bone++) {
        for (size_t axis = 0; axis < 3; axis++) {
            float *row = scene->bones[bone].rows[axis];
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
                         .number = (uint32_t)builder->scene->entity_count + 1,
                         .light = pick_light(builder)};
    add_entity(builder, wall, (mrw_pose_desc){.angles.y = 180}, box);
    vec3s size = {{CELL / 8, CELL * (float)columns / 2, CELL * (float)rows}};
    vec3s scale = glms_vec3_div(size, glms_vec3_sub(box[1], box[0]));
    fit(builder->scene, first_bone, box, scale, (vec3s){{-CELL / 2 - size.x, size.y / 2, 0}});
}

/* Which body stands in each cell: all of them in turn. The caller frees it. */
static size_t *assign_cells(scene_builder *builder, size_t count, bool shuffled)
{
    size_t *order = sample_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t place = shuffled ? below(builder, i + 1) : i;
        order[i] = order[place];
        order[place] = i % builder->scene->bodies.count;
    }
    return order;
}

/* The grid lies in the plane X = 0, and the camera sees the whole front of its cells. */
static void place_camera(bench_scene *scene, size_t columns, size_t rows)
{
    float height = CELL * fmaxf((float)rows, (float)columns / ASPECT);
    float distance = CELL / 2 + height / 2 / tanf(glm_rad(FOV_Y / 2));
    scene->eye = (mrw_vec3){-distance, 0, 0};
    scene->right = (mrw_vec3){0, -1, 0};
    scene->camera = mrw_camera_perspective(&(mrw_camera_desc){.origin = scene->eye,
                                                              .fov_y = FOV_Y,
                                                              .aspect = ASPECT,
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

static const char outline[] =
    "{\"program\": \"studio\", \"params\": {"
    "\"uOccludedAmount\": 1, \"uOutlineMode\": 1, \"uOutlineWidth\": 2, \"uGlowStrength\": 0.5}}";
/* clang-format on */

static void set_scalar(mrw_renderer *renderer, const bench_entity *entity, const char *name,
                       float value)
{
    mrw_error error;
    if (!mrw_material_set_scalar(renderer, entity->materials[0], name, value, &error))
        bench_fail(name, error.message);
}

/* Gives each entity a material of its own, in the scene's look, for all of its textures. */
static void assign_materials(mrw_renderer *renderer, bench_scene *scene)
{
    const char *text = scene->look == BENCH_FINISHED ? finish : outline;
    for (size_t i = 0; scene->look != BENCH_STOCK && i < scene->entity_count; i++) {
        bench_entity *entity = &scene->entities[i];
        mrw_error error;
        mrw_material_id material = mrw_material_parse(renderer, text, &error);
        if (mrw_material_is_null(material))
            bench_fail(scene->name, error.message);
        uint32_t count = mrw_model_get_info(renderer, entity->model->id)->texture_count;
        entity->materials = sample_allocate(count, sizeof *entity->materials);
        for (uint32_t texture = 0; texture < count; texture++)
            entity->materials[texture] = material;
        if (scene->look == BENCH_FINISHED)
            set_scalar(renderer, entity, "uWear", (float)i / (float)scene->entity_count);
    }
}

void bench_set_glow_radius(mrw_renderer *renderer, const bench_scene *scene, float pixels)
{
    for (size_t i = 0; i < scene->entity_count; i++) {
        if (scene->entities[i].materials)
            set_scalar(renderer, &scene->entities[i], "uGlowRadius", pixels);
    }
}

bench_scene bench_scene_create(mrw_renderer *renderer, size_t index, double scale,
                               const char *folder)
{
    const scene_desc *desc = &scene_descs[index];
    size_t count = (size_t)ceil((double)desc->count * scale);
    size_t columns = (size_t)ceilf(sqrtf((float)count * ASPECT));
    bool walled = desc->look == BENCH_OUTLINED;
    columns += walled ? columns % 2 : 0;
    size_t rows = (count + columns - 1) / columns;
    bench_scene scene = {.name = desc->name, .look = desc->look};
    scene.bodies = bench_model_set_load(renderer, desc->bodies, folder);
    scene.carried = bench_model_set_load(renderer, desc->carried, folder);
    scene.walls = bench_model_set_load(renderer, walled ? BENCH_WALLS : BENCH_NO_MODELS, NULL);
    size_t cell_bones = most_bones(&scene.bodies) + most_bones(&scene.carried);
    scene.entities = sample_allocate(2 * count, sizeof *scene.entities);
    scene.bones =
        sample_allocate(count * cell_bones + most_bones(&scene.walls), sizeof *scene.bones);
    place_camera(&scene, columns, rows);

    scene_builder builder = {renderer, &scene, {1, 2, 3}};
    size_t *order = assign_cells(&builder, count, desc->shuffled);
    for (size_t i = 0; i < count; i++) {
        bool translucent = desc->shuffled && i % 10 == 9;
        bench_entity body = {
            .model = &scene.bodies.models[order[i]],
            .number = (uint32_t)i + 1,
            .light = pick_light(&builder),
            .render_mode = translucent ? MRW_RENDER_TEXTURE : MRW_RENDER_NORMAL,
            .render_amount = translucent ? TRANSLUCENT_AMOUNT : UINT8_MAX,
        };
        body.team = (uint8_t)below(&builder, STOCK_TEAMS);
        const stock_model *carried =
            scene.carried.count ? &scene.carried.models[below(&builder, scene.carried.count)]
                                : NULL;
        size_t column = i % columns, row = i / columns;
        vec3s center = {{0, CELL * ((float)(columns - 1) / 2 - (float)column),
                         CELL * ((float)(rows - 1) / 2 - (float)row)}};
        fill_cell(&builder, body, carried, center);
    }
    free(order);
    assign_materials(renderer, &scene);
    if (walled)
        add_wall(&builder, columns, rows);
    return scene;
}

void bench_scene_free(bench_scene *scene)
{
    bench_model_set_free(&scene->bodies);
    bench_model_set_free(&scene->carried);
    bench_model_set_free(&scene->walls);
    for (size_t i = 0; i < scene->entity_count; i++)
        free(scene->entities[i].materials);
    free(scene->entities);
    free(scene->bones);
}
