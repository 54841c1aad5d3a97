#include "models.h"

#include "fail.h"

#include <buffer.h>
#include <marrow/pose.h>
#include <samples.h>

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define MAX_MODELS 512 /* no scene has more entities than this to give to different models */
#define PLAYER_BONES 15
#define LIGHT_COUNT                                                                                \
    (SAMPLE_PLAYER_COUNT + SAMPLE_WEAPON_COUNT + SAMPLE_PROP_COUNT + SAMPLE_SCENERY_COUNT)

typedef enum model_kind {
    ANY_KIND,
    PLAYER,
    CARRIED,
    RIGID,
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
    [BENCH_ANYTHING_LIGHT] = {"mixed models", ANY_KIND, 1, 5000, 1, MAX_MODELS,
                              generate_anything_light, LIGHT_COUNT},
    [BENCH_WALLS] = {"walls", RIGID, 1, 5000, 1, 1, generate_wall, 1},
    [BENCH_EVERYTHING] = {"models", ANY_KIND, 0, UINT32_MAX, 1, MAX_MODELS, generate_anything_light,
                          LIGHT_COUNT},
};

static model_kind classify(const mrw_renderer *renderer, const stock_model *model, const char *name)
{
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

static uint8_t *read_file(const FTSENT *entry)
{
    size_t size = (size_t)entry->fts_statp->st_size;
    uint8_t *bytes = sample_allocate(size, 1);
    FILE *file = fopen(entry->fts_path, "rb");
    if (!file || fread(bytes, 1, size, file) != size)
        bench_fail(entry->fts_path, "cannot be read");
    fclose(file);
    return bytes;
}

static void add_if_fit(bench_model_set *set, mrw_renderer *renderer, const role_rules *role,
                       const FTSENT *entry)
{
    mrw_model_id id = mrw_model_load(renderer, entry->fts_path, NULL);
    if (!is_drawable(renderer, id))
        return;
    uint8_t *bytes = read_file(entry);
    stock_model model = stock_model_read(renderer, id, bytes, 0, 0);
    model.file = bytes;
    /* One that does not fit stays loaded, since another role may have taken the same id. */
    if (!fits(renderer, role, &model, entry->fts_name)) {
        stock_model_free(&model);
        return;
    }
    if (role != &roles[BENCH_EVERYTHING])
        fprintf(stderr, "%s: %s (%u triangles)\n", role->name, BENCH_PRINTABLE(entry->fts_path),
                model.triangle_count);
    set->models[set->count++] = model;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void search(bench_model_set *set, mrw_renderer *renderer, const role_rules *role,
                   const char *folder)
{
    FTS *tree = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    const FTSENT *entry = tree ? fts_read(tree) : NULL;
    if (!entry)
        bench_fail(folder, strerror(errno));
    if (entry->fts_info != FTS_D)
        bench_fail(folder, strerror(entry->fts_errno ? entry->fts_errno : ENOTDIR));
    while (set->count < role->most && (entry = fts_read(tree))) {
        const char *extension = strrchr(entry->fts_name, '.');
        if (entry->fts_info == FTS_F && extension && strcasecmp(extension, ".mdl") == 0)
            add_if_fit(set, renderer, role, entry);
    }
    fts_close(tree);
}

static void fill_up(bench_model_set *set, mrw_renderer *renderer, const role_rules *role)
{
    for (uint32_t index = 0; set->count < role->generated_count; index++) {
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

bench_model_set bench_model_set_load(mrw_renderer *renderer, bench_role role, const char *folder)
{
    if (role == BENCH_NO_MODELS)
        return (bench_model_set){0};
    const role_rules *rules = &roles[role];
    bench_model_set set = {.models = sample_allocate(rules->most, sizeof *set.models)};
    if (folder)
        search(&set, renderer, rules, folder);
    if (set.count >= rules->fewest)
        return set;
    if (folder)
        fprintf(stderr, "%s: %zu of the models fit, so %zu generated ones are added\n", rules->name,
                set.count, rules->generated_count - set.count);
    fill_up(&set, renderer, rules);
    return set;
}

void bench_model_set_free(bench_model_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        stock_model_free(&set->models[i]);
    free(set->models);
}
