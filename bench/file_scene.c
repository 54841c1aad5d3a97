/* A user's scene file as a scene of the benchmark. */
#include "scene.h"

#include <math.h>

#define MAX_VARIANTS 512 /* the baselines hold a copy of a model for each body and skin */

static bool has_material(mrw_renderer *renderer, const mrw_draw_desc *draw)
{
    for (uint32_t i = 0; mrw_model_get_texture(renderer, draw->model, i); i++) {
        mrw_material_query query = {.model = draw->model, .texture = i};
        query.material = draw->materials ? draw->materials[i] : query.material;
        mrw_material_origin origin;
        if (!mrw_query_material(renderer, &query, &origin, NULL, NULL) ||
            origin != MRW_MATERIAL_FROM_FLAGS)
            return true;
    }
    return false;
}

static bool has_replacement(mrw_renderer *renderer, mrw_model_id model)
{
    for (uint32_t i = 0; mrw_model_get_texture(renderer, model, i); i++) {
        if (mrw_model_find_replacement(renderer, model, i))
            return true;
    }
    return false;
}

/* What the baselines cannot draw. The check of the pictures finds whatever this misses. */
static const char *find_obstacle(mrw_renderer *renderer, const entity *each)
{
    const mrw_draw_desc *draw = &each->draw;
    const struct {
        bool is_there;
        const char *name;
    } obstacles[] = {
        {has_replacement(renderer, draw->model), "a replacement skin"},
        {has_material(renderer, draw), "a material"},
        {draw->entity_light_count > 0, "entity lights"},
        {draw->glow_shell, "a glow shell"},
        {draw->shadow.cast, "a shadow"},
        {draw->render_mode == MRW_RENDER_ADDITIVE, "the additive render mode"},
        {each->pose.mirrored, "a mirrored model"},
        {draw->culling == MRW_CULL_NONE, "a model with no culling"},
    };
    for (size_t i = 0; i < sizeof obstacles / sizeof *obstacles; i++) {
        if (obstacles[i].is_there)
            return obstacles[i].name;
    }
    return NULL;
}

static stock_model read_variant(const cli_host *host, const mrw_draw_desc *draw)
{
    const char *name = mrw_model_get_info(host->renderer, draw->model)->path;
    uint8_t *bytes = (uint8_t *)read_input(host, host->game ? name : find_on_disk(name),
                                           STOCK_MAX_FILE_BYTES, &(size_t){0});
    or_die(bytes != NULL);
    stock_model model =
        stock_model_read(host->renderer, draw->model, bytes, draw->body, draw->skin);
    free(bytes);
    return model;
}

/* These three return an obstacle, or NULL. */

static const char *choose_variant(const cli_host *host, bench_model_set *set, bench_entity *each)
{
    const mrw_draw_desc *draw = &each->draw;
    stock_model *model = set->models, *end = model + set->count;
    while (model < end && (model->id.index != draw->model.index || model->body != draw->body ||
                           model->skin != draw->skin))
        model++;
    if (model == set->models + MAX_VARIANTS)
        return "more than 512 combinations of model, body and skin";
    if (model == end)
        set->models[set->count++] = read_variant(host, draw);
    each->model = model;
    return model->problem;
}

static const char *find_flag_obstacle(const stock_model *model, uint32_t honored_flags)
{
    uint32_t flags = model->flags & honored_flags;
    if (flags & MRW_TEXTURE_FULLBRIGHT)
        return "a fullbright skin";
    return flags & MRW_TEXTURE_BOTH_SIDES ? "a two-sided skin" : NULL;
}

static const char *choose_team(mrw_team_colors *teams, size_t *count, bench_entity *each)
{
    const mrw_team_colors colors = each->draw.team_colors;
    while (each->team < *count && memcmp(&teams[each->team], &colors, sizeof colors) != 0)
        each->team++;
    if (each->team == STOCK_TEAMS)
        return "more than 64 pairs of team colours";
    teams[each->team] = colors;
    *count += each->team == *count;
    return NULL;
}

/* The baselines take values as the engines hold them. To Marrow these mean the same. */
static void spell_out_defaults(mrw_draw_desc *draw)
{
    mrw_light *light = &draw->light;
    light->ambient = roundf(light->ambient);
    light->shade = roundf(light->shade);
    if (light->direction.x == 0 && light->direction.y == 0 && light->direction.z == 0)
        light->direction.z = -1;
    if (draw->render_mode == MRW_RENDER_NORMAL)
        draw->render_amount = UINT8_MAX;
}

static void prepare_baselines(const cli_host *host, bench_scene *shown)
{
    mrw_team_colors teams[STOCK_TEAMS];
    size_t team_count = 0;
    shown->bodies.models = allocate(MAX_VARIANTS, sizeof *shown->bodies.models);
    for (uint32_t i = 0; i < shown->count; i++) {
        bench_entity *each = &shown->originals[i];
        const entity *original = entity_in_order(shown->file, i);
        const char *obstacle = find_obstacle(host->renderer, original);
        obstacle = obstacle ? obstacle : choose_variant(host, &shown->bodies, each);
        obstacle =
            obstacle ? obstacle : find_flag_obstacle(each->model, shown->file->honored_flags);
        obstacle = obstacle ? obstacle : choose_team(teams, &team_count, each);
        if (obstacle) {
            shown->obstacle = format_text("%s (entities[%zu])", obstacle,
                                          (size_t)(original - shown->file->entities));
            return;
        }
        spell_out_defaults(&each->draw);
    }
}

bench_scene bench_file_scene_load(const cli_host *host, scene *file)
{
    or_die(load_scene_models(file, host) && pose_scene(file, host->renderer));
    bench_scene shown = {.name = file->path,
                         .file = file,
                         .count = file->entity_count,
                         .size = {file->size[0], file->size[1]},
                         .background = file->background,
                         .gamma = file->gamma,
                         .pass = scene_pass(file),
                         .eye = file->camera.origin};
    const float *view = shown.pass.camera.view;
    shown.right = (mrw_vec3){view[0], view[4], view[8]};
    shown.originals = allocate(shown.count, sizeof *shown.originals);
    for (uint32_t i = 0; i < shown.count; i++)
        shown.originals[i].draw = entity_in_order(file, i)->draw;
    prepare_baselines(host, &shown);
    return shown;
}

void bench_file_scene_arrange(const mrw_renderer *renderer, bench_scene *shown, size_t count)
{
    shown->entities = allocate(count, sizeof *shown->entities);
    shown->entity_count = count;
    for (size_t i = 0; i < count; i++) {
        shown->entities[i] = shown->originals[i % shown->count];
        shown->bone_count +=
            mrw_model_get_info(renderer, shown->entities[i].draw.model)->bone_count;
    }
    mrw_transform *bones = shown->bones = allocate(shown->bone_count, sizeof *bones);
    for (size_t i = 0; i < count; i++) {
        mrw_draw_desc *draw = &shown->entities[i].draw;
        uint32_t bone_count = mrw_model_get_info(renderer, draw->model)->bone_count;
        draw->bones = memcpy(bones, draw->bones, bone_count * sizeof *bones);
        bones += bone_count;
    }
}
