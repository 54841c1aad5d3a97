#include "scene.h"

#include "fail.h"
#include "looks.h"

#include <buffer.h>
#include <marrow/pose.h>

#include <cglm/struct.h>

#define CELL 96.0f /* the side of an entity's square in the grid, in units */
#define FOV_Y 30.0f
#define ASPECT ((float)BENCH_WIDTH / BENCH_HEIGHT)
#define TRANSLUCENT_AMOUNT 160 /* over half, so that masked meshes stay */

typedef struct recipe {
    const char *name;
    size_t count;
    bench_role leads, carried;
    bench_look look;
    bool shuffled; /* and then a tenth are translucent */
} recipe;

static const recipe recipes[] = {
    {"crowd", 256, BENCH_PLAYERS, BENCH_WEAPONS, BENCH_STOCK, false},
    {"props", 4096, BENCH_PROPS, BENCH_NOBODY, BENCH_STOCK, false},
    {"heavy", 30, BENCH_HEAVY_PLAYERS, BENCH_NOBODY, BENCH_STOCK, false},
    {"mixed", 512, BENCH_ANYTHING_LIGHT, BENCH_NOBODY, BENCH_STOCK, true},
    {"finishes", 256, BENCH_WEAPONS, BENCH_NOBODY, BENCH_FINISHED, false},
    {"outlines", 32, BENCH_PLAYERS, BENCH_NOBODY, BENCH_OUTLINED, false},
};

const mrw_team_colors bench_team_colors[STOCK_TEAMS] = {{0, 12}, {150, 170}, {40, 30}, {85, 110}};

typedef struct staging {
    const mrw_renderer *renderer;
    bench_scene *scene;
    unsigned short random[3]; /* erand48 gives the same numbers on every system */
} staging;

const char *bench_scene_name(size_t index)
{
    return index < sizeof recipes / sizeof *recipes ? recipes[index].name : NULL;
}

static float between(staging *stage, float low, float high)
{
    return low + (high - low) * (float)erand48(stage->random);
}

static size_t below(staging *stage, size_t limit)
{
    return (size_t)nrand48(stage->random) % limit;
}

static mrw_light pick_light(staging *stage)
{
    float turn = between(stage, -1.2f, 1.2f), dip = between(stage, 0.3f, 1.2f);
    mrw_light light = {.direction = {cosf(turn) * cosf(dip), sinf(turn) * cosf(dip), -sinf(dip)}};
    light.ambient = floorf(between(stage, 64, 112));
    light.shade = floorf(between(stage, 96, 140));
    light.color.x = between(stage, 0.8f, 1);
    light.color.y = between(stage, 0.8f, 1);
    light.color.z = between(stage, 0.8f, 1);
    return light;
}

static mrw_playback pick_playback(staging *stage, mrw_model_id model)
{
    uint32_t count = mrw_model_get_info(stage->renderer, model)->sequence_count;
    uint32_t index = count ? (uint32_t)below(stage, count) : 0;
    const mrw_sequence_info *sequence = mrw_model_get_sequence(stage->renderer, model, index);
    if (!sequence || sequence->error)
        return (mrw_playback){0};
    mrw_playback playback = {index, between(stage, 0, (float)sequence->frame_count), {0, 127}};
    playback.blends[0] = between(stage, 64, 192);
    return playback;
}

/* Poses `entity`, adds it to the scene, and grows `box` round it. */
static void add_entity(staging *stage, bench_entity entity, mrw_pose_desc pose, vec3s box[2])
{
    bench_scene *scene = stage->scene;
    mrw_transform *bones = &scene->bones[scene->bone_count];
    mrw_bounds bounds;
    mrw_error error;
    pose.model = entity.model->id;
    if (!mrw_pose_evaluate(stage->renderer, &pose, bones, &error) ||
        !mrw_pose_tight_bounds(stage->renderer, pose.model, bones, 0, &bounds, &error))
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

static void fill_cell(staging *stage, bench_entity lead, const stock_model *carried, vec3s center)
{
    size_t first_bone = stage->scene->bone_count;
    vec3s box[2] = {glms_vec3_fill(FLT_MAX), glms_vec3_fill(-FLT_MAX)};
    mrw_pose_desc pose = {.angles.y = between(stage, 100, 260),
                          .controllers = {127, 127, 127, 127}};
    pose.playback = pick_playback(stage, lead.model->id);
    add_entity(stage, lead, pose, box);
    if (carried) {
        pose.playback = (mrw_playback){0};
        pose.parent = lead.model->id;
        pose.parent_bones = &stage->scene->bones[first_bone];
        lead.model = carried;
        add_entity(stage, lead, pose, box);
    }
    float scale = 0.95f * CELL / fmaxf(glms_vec3_max(glms_vec3_sub(box[1], box[0])), 0.01f);
    fit(stage->scene, first_bone, box, glms_vec3_fill(scale), center);
}

/* It stands in front of the left half of the grid. */
static void add_wall(staging *stage, size_t columns, size_t rows)
{
    size_t first_bone = stage->scene->bone_count;
    vec3s box[2] = {glms_vec3_fill(FLT_MAX), glms_vec3_fill(-FLT_MAX)};
    bench_entity wall = {.model = stage->scene->walls.models,
                         .number = (uint32_t)stage->scene->entity_count + 1,
                         .light = pick_light(stage)};
    add_entity(stage, wall, (mrw_pose_desc){.angles.y = 180}, box);
    vec3s size = {{CELL / 8, CELL * (float)columns / 2, CELL * (float)rows}};
    vec3s scale = glms_vec3_div(size, glms_vec3_sub(box[1], box[0]));
    fit(stage->scene, first_bone, box, scale, (vec3s){{-CELL / 2 - size.x, size.y / 2, 0}});
}

/* Which lead stands in each cell: all of them in turn. The caller frees it. */
static size_t *deal_leads(staging *stage, size_t count, bool shuffled)
{
    size_t *order = sample_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t place = shuffled ? below(stage, i + 1) : i;
        order[i] = order[place];
        order[place] = i % stage->scene->leads.count;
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

static uint32_t most_bones(const bench_cast *cast)
{
    uint32_t most = 0;
    for (size_t i = 0; i < cast->count; i++) {
        if (cast->models[i].bone_count > most)
            most = cast->models[i].bone_count;
    }
    return most;
}

bench_scene bench_scene_create(mrw_renderer *renderer, size_t index, double scale,
                               const char *folder)
{
    const recipe *plan = &recipes[index];
    size_t count = (size_t)ceil((double)plan->count * scale);
    size_t columns = (size_t)ceilf(sqrtf((float)count * ASPECT));
    bool walled = plan->look == BENCH_OUTLINED;
    columns += walled ? columns % 2 : 0;
    size_t rows = (count + columns - 1) / columns;
    bench_scene scene = {.name = plan->name, .look = plan->look};
    scene.leads = bench_cast_load(renderer, plan->leads, folder);
    scene.carried = bench_cast_load(renderer, plan->carried, folder);
    scene.walls = bench_cast_load(renderer, walled ? BENCH_WALLS : BENCH_NOBODY, NULL);
    size_t cell_bones = most_bones(&scene.leads) + most_bones(&scene.carried);
    scene.entities = sample_allocate(2 * count, sizeof *scene.entities);
    scene.bones =
        sample_allocate(count * cell_bones + most_bones(&scene.walls), sizeof *scene.bones);
    place_camera(&scene, columns, rows);

    staging stage = {renderer, &scene, {1, 2, 3}};
    size_t *order = deal_leads(&stage, count, plan->shuffled);
    for (size_t i = 0; i < count; i++) {
        bool translucent = plan->shuffled && i % 10 == 9;
        bench_entity lead = {
            .model = &scene.leads.models[order[i]],
            .number = (uint32_t)i + 1,
            .light = pick_light(&stage),
            .render_mode = translucent ? MRW_RENDER_TEXTURE : MRW_RENDER_NORMAL,
            .render_amount = translucent ? TRANSLUCENT_AMOUNT : UINT8_MAX,
        };
        lead.team = (uint8_t)below(&stage, STOCK_TEAMS);
        const stock_model *carried =
            scene.carried.count ? &scene.carried.models[below(&stage, scene.carried.count)] : NULL;
        size_t column = i % columns, row = i / columns;
        vec3s center = {{0, CELL * ((float)(columns - 1) / 2 - (float)column),
                         CELL * ((float)(rows - 1) / 2 - (float)row)}};
        fill_cell(&stage, lead, carried, center);
    }
    free(order);
    bench_dress(renderer, &scene);
    if (walled)
        add_wall(&stage, columns, rows);
    return scene;
}

void bench_scene_free(bench_scene *scene)
{
    bench_cast_free(&scene->leads);
    bench_cast_free(&scene->carried);
    bench_cast_free(&scene->walls);
    for (size_t i = 0; i < scene->entity_count; i++)
        free(scene->entities[i].materials);
    free(scene->entities);
    free(scene->bones);
}
