#include "models.h"

#include "fail.h"

#include <cli/disk.h>
#include <samples.h>

#include <errno.h>

#define MAX_MODELS 512 /* no scene has more entities than this to give to different models */
#define PLAYER_BONES 15
#define LIGHT_COUNT                                                                                \
    (SAMPLE_PLAYER_COUNT + SAMPLE_WEAPON_COUNT + SAMPLE_PROP_COUNT + SAMPLE_SCENERY_COUNT)

typedef enum model_kind {
    ANY_KIND,
    PLAYER,
    CARRIED,
    RIGID,
    WEIGHTED,
    OTHER_KIND
} model_kind;

/* Which models fit a role, and how to generate some if too few do. */
typedef struct role_rules {
    const char *name;
    model_kind kind; /* all but ANY_KIND also rule out additive meshes */
    uint32_t min_triangles, triangle_limit;
    size_t fewest, most; /* real models */
    sample_files (*generate)(uint32_t index);
    size_t generated_count;
} role_rules;

static sample_files generate_anything_light(uint32_t index)
{
    if (index < SAMPLE_PLAYER_COUNT)
        return sample_player(index);
    index -= SAMPLE_PLAYER_COUNT;
    if (index < SAMPLE_WEAPON_COUNT)
        return sample_weapon(index);
    index -= SAMPLE_WEAPON_COUNT;
    return index < SAMPLE_PROP_COUNT ? sample_prop(index)
                                     : sample_scenery(index - SAMPLE_PROP_COUNT);
}

static sample_files generate_wall(uint32_t index)
{
    return sample_scenery(index + 1);
}

static const role_rules roles[] = {
    [BENCH_PLAYERS] = {"players", PLAYER, 1, 5000, 8, MAX_MODELS, sample_player,
                       SAMPLE_PLAYER_COUNT},
    [BENCH_WEAPONS] = {"weapons", CARRIED, 1, 5000, 1, MAX_MODELS, sample_weapon,
                       SAMPLE_WEAPON_COUNT},
    [BENCH_PROPS] = {"props", RIGID, 1, 200, 16, 16, sample_prop, SAMPLE_PROP_COUNT},
    [BENCH_HEAVY_PLAYERS] = {"heavy players", PLAYER, 35000, 70000, 1, 30, sample_heavy_player,
                             SAMPLE_PLAYER_COUNT},
    [BENCH_WEIGHTED] = {"weighted models", WEIGHTED, 1, 70000, 1, MAX_MODELS, sample_tentacle,
                        SAMPLE_TENTACLE_COUNT},
    [BENCH_ANYTHING_LIGHT] = {"mixed models", ANY_KIND, 1, 5000, 1, MAX_MODELS,
                              generate_anything_light, LIGHT_COUNT},
    [BENCH_WALLS] = {"walls", RIGID, 1, 5000, 1, 1, generate_wall, 1},
    [BENCH_EVERYTHING] = {"models", ANY_KIND, 0, UINT32_MAX, 1, MAX_MODELS, generate_anything_light,
                          LIGHT_COUNT},
};

static model_kind classify(const mrw_renderer *renderer, const stock_model *model, const char *name)
{
    if (model->part_count > 0 && model->parts->vertex_blends)
        return WEIGHTED;
    if (strncasecmp(name, "p_", 2) == 0)
        return CARRIED;
    if (strncasecmp(name, "v_", 2) == 0)
        return OTHER_KIND;
    if (model->bone_count == 1)
        return RIGID;
    uint32_t biped_bones = 0;
    for (uint32_t i = 0; i < model->bone_count; i++)
        biped_bones +=
            strncasecmp(mrw_model_get_bone(renderer, model->id, i)->name, "Bip01", 5) == 0;
    return biped_bones >= PLAYER_BONES ? PLAYER : OTHER_KIND;
}

static bool fits(const mrw_renderer *renderer, const role_rules *role, const stock_model *model,
                 const char *name)
{
    if (model->problem || model->triangle_count < role->min_triangles ||
        model->triangle_count >= role->triangle_limit)
        return false;
    return role->kind == ANY_KIND || (!(model->flags & MRW_TEXTURE_ADDITIVE) &&
                                      classify(renderer, model, name) == role->kind);
}

static bool is_drawable(const mrw_renderer *renderer, mrw_model_id id)
{
    const mrw_model_info *info = mrw_model_get_info(renderer, id);
    mrw_transform bones[MRW_MAX_BONES];
    return info && !info->draw_error && info->bone_count > 0 &&
           mrw_pose_evaluate(renderer, &(mrw_pose_desc){.model = id}, bones, NULL);
}

/* A walk through the folder of --models. */
typedef struct model_search {
    bench_model_set *set;
    mrw_renderer *renderer;
    const role_rules *role;
} model_search;

static void add_if_fit(const model_search *search, const char *path)
{
    mrw_model_id id = mrw_model_load(search->renderer, path, NULL);
    if (!is_drawable(search->renderer, id))
        return;
    uint8_t *bytes = (uint8_t *)read_file(path, STOCK_MAX_FILE_BYTES, &(size_t){0});
    or_die(bytes != NULL);
    stock_model model = stock_model_read(search->renderer, id, bytes, 0, 0);
    model.file = bytes;
    /* One that does not fit stays loaded, since another role may have taken the same id. */
    if (!fits(search->renderer, search->role, &model, path + folder_length(path))) {
        stock_model_free(&model);
        return;
    }
    if (search->role != &roles[BENCH_EVERYTHING])
        fprintf(stderr, "%s: %s (%u triangles)\n", search->role->name, printable(path),
                model.triangle_count);
    search->set->models[search->set->count++] = model;
}

static bool visit(void *user, const char *path, file_status status)
{
    const model_search *search = user;
    if (status.kind == FILE_KIND_REGULAR && has_ending(path, ".mdl"))
        add_if_fit(search, path);
    return search->set->count < search->role->most;
}

static void fill_up(bench_model_set *set, mrw_renderer *renderer, const role_rules *role,
                    size_t count)
{
    for (uint32_t index = 0; set->count < count; index++) {
        sample_files generated = role->generate(index);
        mrw_error error;
        mrw_model_id id = mrw_model_load_memory(renderer, generated.files, generated.count, &error);
        const mrw_model_info *info = mrw_model_get_info(renderer, id);
        if (!info || info->draw_error)
            bench_fail("a generated model", info ? info->draw_error->message : error.message);
        set->models[set->count++] = stock_model_read(renderer, id, generated.files[0].data, 0, 0);
        sample_files_free(&generated);
    }
}

bench_model_set bench_model_set_load(mrw_renderer *renderer, bench_role role, const char *folder,
                                     size_t needed)
{
    if (role == BENCH_NO_MODELS)
        return (bench_model_set){0};
    const role_rules *rules = &roles[role];
    bench_model_set set = {.models = allocate(rules->most, sizeof *set.models)};
    if (folder && !walk_folder(folder, visit, &(model_search){&set, renderer, rules}))
        bench_fail(folder, strerror(errno));
    size_t count = needed < rules->generated_count ? needed : rules->generated_count;
    if (set.count >= rules->fewest || set.count >= count)
        return set;
    if (folder)
        fprintf(stderr, "%s: %zu of the models fit, so %zu generated ones are added\n", rules->name,
                set.count, count - set.count);
    fill_up(&set, renderer, rules, count);
    return set;
}

void bench_model_set_free(bench_model_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        stock_model_free(&set->models[i]);
    free(set->models);
}
