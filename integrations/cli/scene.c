#include "scene.h"

#include "preset.h"

#include <math.h>

#define EVERY_OTHER_TEXTURE "*"

static void ignore_material(const scene *shown, const entity *each, const mrw_json *entry,
                            const char *cause)
{
    report("%s:%u: entities[%u].materials[\"%.64s\"]: %s (the material is ignored)", shown->path,
           entry->line, (unsigned)(each - shown->entities), entry->key, cause);
}

static mrw_material_id parse_material(const scene *shown, const entity *each, const mrw_json *entry,
                                      mrw_renderer *renderer)
{
    mrw_error error;
    const char *text = mrw_json_print(entry, &error);
    mrw_material_id material =
        text ? mrw_material_parse(renderer, text, &error) : (mrw_material_id){0};
    if (mrw_material_is_null(material))
        ignore_material(shown, each, entry, error.message);
    return material;
}

/* Returns why it cannot, or NULL. */
static const char *assign_material(const mrw_renderer *renderer, mrw_model_id model,
                                   const char *name, mrw_material_id material,
                                   mrw_material_id *materials)
{
    const char *cause = "the model has no such texture; marrow info lists them";
    for (uint32_t i = 0; mrw_model_get_texture(renderer, model, i); i++) {
        if (!mrw_model_texture_has_name(renderer, model, i, name))
            continue;
        if (!mrw_material_is_null(materials[i]))
            return "this texture is given twice";
        materials[i] = material;
        cause = NULL;
    }
    return cause;
}

/* Fills in draw.materials. One that is faulty, or has no texture, is reported and left out. */
static void make_inline_materials(const scene *shown, entity *each, mrw_renderer *renderer)
{
    if (!each->materials)
        return;
    uint32_t count = mrw_model_get_info(renderer, each->draw.model)->texture_count;
    mrw_material_id *materials = allocate(count, sizeof *materials), for_the_rest = {0};
    for (const mrw_json *entry = each->materials->first; entry; entry = entry->next) {
        mrw_material_id material = parse_material(shown, each, entry, renderer);
        if (mrw_material_is_null(material))
            continue;
        const char *cause = NULL;
        if (strcmp(entry->key, EVERY_OTHER_TEXTURE) != 0)
            cause = assign_material(renderer, each->draw.model, entry->key, material, materials);
        else if (mrw_material_is_null(for_the_rest))
            for_the_rest = material;
        else
            cause = "it is given twice";
        if (cause)
            ignore_material(shown, each, entry, cause);
    }
    for (uint32_t i = 0; i < count; i++)
        materials[i] = mrw_material_is_null(materials[i]) ? for_the_rest : materials[i];
    each->draw.materials = materials;
}

/* A name in a scene file is looked for beside it, and then in the game. */
static bool has_two_places(const scene *shown, const cli_host *host)
{
    return shown->path && host->game;
}

/* Spelled with "./", it is not looked for in the game. */
static const char *first_place(const scene *shown, const cli_host *host, const char *name)
{
    const char *path = shown->path ? path_beside(shown->path, name) : name;
    return has_two_places(shown, host) ? join_path(".", path) : path;
}

static bool load_preset(const scene *shown, const preset_use *use, const cli_host *host)
{
    const char *name = use->name->text;
    const preset_use *first = shown->presets;
    while (strcmp(first->name->text, name) != 0)
        first++;
    const char *path = first_place(shown, host, name);
    mrw_error error, in_game;
    bool given = give_preset(use->wearer, path, first == use, host, &error);
    if (!given && error.code == MRW_ERROR_NOT_FOUND && has_two_places(shown, host))
        given =
            give_preset(use->wearer, name, first == use, host, &in_game) || report_error(&in_game);
    return given ||
           FAIL("%s:%u: entities[%u].presets[%u]: %s", shown->path, use->name->line,
                (unsigned)(use->wearer - shown->entities), use->name->index, error.message);
}

/* Sequence 0 is the default, so its missing file must not hide the model. */
static void replace_missing_sequence(entity *each, const mrw_renderer *renderer, mrw_model_id model)
{
    uint32_t index = 0;
    const mrw_sequence_info *sequence;
    while ((sequence = mrw_model_get_sequence(renderer, model, index)) && sequence->error)
        index++;
    if (index == 0)
        return;
    each->pose.at_rest = !sequence;
    each->pose.playback.sequence = sequence ? index : 0;
    report("%s cannot play sequence 0, so %s%s is shown", mrw_model_get_info(renderer, model)->path,
           sequence ? "sequence " : "its rest pose", sequence ? sequence->name : "");
}

static bool load_entity(const scene *shown, entity *each, const cli_host *host)
{
    mrw_renderer *renderer = host->renderer;
    mrw_model_id model;
    const mrw_model_info *info =
        load_model(host, first_place(shown, host, each->model_path),
                   has_two_places(shown, host) ? each->model_path : NULL, &model);
    if (!info || info->draw_error)
        return info && report_error(info->draw_error);

    if (each->sequence_name) {
        int32_t sequence = mrw_model_find_sequence(renderer, model, each->sequence_name);
        if (sequence < 0)
            return FAIL("%s has no sequence named \"%s\"; marrow info lists them", info->path,
                        each->sequence_name);
        each->pose.playback.sequence = (uint32_t)sequence;
    }
    if (each->pose.playback.sequence > 0 && each->pose.playback.sequence >= info->sequence_count)
        report("%s has no sequence %u, so 0 is shown", info->path, each->pose.playback.sequence);
    bool is_default =
        each->pose.playback.sequence == 0 || each->pose.playback.sequence >= info->sequence_count;
    if (is_default && !each->sequence_name && !each->has_chosen_sequence)
        replace_missing_sequence(each, renderer, model);
    if (each->draw.skin > 0 && each->draw.skin >= info->skin_count)
        report("%s has no skin %u, so 0 is shown", info->path, each->draw.skin);

    each->bone_count = info->bone_count;
    each->bones = allocate(info->bone_count, sizeof *each->bones);
    each->pose.model = each->draw.model = model;
    each->draw.bones = each->bones;
    /* What is carried shares its carrier's outline. */
    each->draw.entity =
        each->parent ? each->parent->draw.entity : (uint32_t)(each - shown->entities) + 1;
    each->draw.entity_lights = shown->lights;
    each->draw.entity_light_count = shown->light_count;
    make_inline_materials(shown, each, renderer);
    if (each->parent) {
        each->pose.parent = each->parent->pose.model;
        each->pose.parent_bones = each->parent->bones;
    }
    return true;
}

bool load_scene_models(scene *shown, const cli_host *host)
{
    for (uint32_t i = 0; i < shown->entity_count; i++) {
        if (!load_entity(shown, &shown->entities[i], host))
            return shown->path && FAIL("%s: entities[%u] cannot be drawn", shown->path, i);
    }
    if (shown->entity_count == 0)
        return true;
    const char *first = mrw_model_get_info(host->renderer, shown->entities[0].draw.model)->path;
    use_game_folder(host, first, shown->path ? shown->path : first);
    for (uint32_t i = 0; i < shown->preset_count; i++) {
        if (!load_preset(shown, &shown->presets[i], host))
            return false;
    }
    return true;
}

void read_scene_materials(const scene *shown, mrw_renderer *renderer)
{
    for (uint32_t i = 0; i < shown->entity_count; i++) {
        mrw_model_id model = shown->entities[i].draw.model;
        uint32_t earlier = 0;
        while (shown->entities[earlier].draw.model.index != model.index)
            earlier++;
        if (earlier < i)
            continue;
        const char *document = with_ending(mrw_model_get_info(renderer, model)->path, ".mat");
        mrw_check_materials(renderer, &(mrw_check_desc){.path = document}, NULL);
    }
}

bool pose_scene(scene *shown, const mrw_renderer *renderer)
{
    mrw_error error;
    for (uint32_t i = 0; i < shown->entity_count; i++) {
        if (!mrw_pose_evaluate(renderer, &shown->entities[i].pose, shown->entities[i].bones,
                               &error))
            return report_error(&error);
    }
    return true;
}

/* An entity's place in the order of drawing. */
typedef struct draw_rank {
    double distance; /* infinite if it is opaque */
    uint32_t entity;
} draw_rank;

static int compare_ranks(const void *first, const void *second)
{
    const draw_rank *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    return (a->entity > b->entity) - (a->entity < b->entity);
}

void sort_scene(scene *shown)
{
    shown->order = allocate(shown->entity_count, sizeof *shown->order);
    double *distances = allocate(shown->entity_count, sizeof *distances);
    for (uint32_t i = 0; i < shown->entity_count; i++) {
        const entity *each = &shown->entities[i];
        mrw_vec3 at = each->pose.origin, eye = shown->camera.origin;
        distances[i] = each->parent ? distances[each->parent - shown->entities]
                                    : hypotf(hypotf(at.x - eye.x, at.y - eye.y), at.z - eye.z);
        bool is_opaque = each->draw.render_mode == MRW_RENDER_NORMAL && !each->draw.glow_shell;
        shown->order[i] = (draw_rank){is_opaque ? INFINITY : distances[i], i};
    }
    qsort(shown->order, shown->entity_count, sizeof *shown->order, compare_ranks);
    free(distances);
}

const entity *entity_in_order(const scene *shown, uint32_t place)
{
    return &shown->entities[shown->order ? shown->order[place].entity : place];
}

mrw_pass_desc scene_pass(const scene *shown)
{
    mrw_camera_desc camera = shown->camera;
    camera.aspect = (float)shown->size[0] / (float)shown->size[1];
    mrw_pass_desc pass = shown->pass;
    pass.camera = mrw_camera_perspective(&camera);
    return pass;
}

/* In a pass of its own, so that no effect covers it. */
static bool debug_draw_scene(const scene *shown, mrw_renderer *renderer, mrw_error *error)
{
    mrw_pass_desc pass = scene_pass(shown);
    bool drawn = mrw_begin_pass(renderer, &pass, error);
    for (uint32_t i = 0; drawn && i < shown->entity_count; i++) {
        const mrw_draw_desc *draw = &shown->entities[i].draw;
        mrw_debug_draw_desc desc = {draw->model, draw->bones, draw->body, shown->show};
        drawn = mrw_debug_draw(renderer, &desc, error);
    }
    return drawn && mrw_end_pass(renderer, error);
}

bool draw_scene(const scene *shown, const cli_host *host)
{
    mrw_renderer *renderer = host->renderer;
    mrw_pass_desc pass = scene_pass(shown);
    mrw_offscreen_clear(host->offscreen, shown->transparent ? (mrw_rgb){0} : shown->background,
                        shown->transparent ? 0 : 255);

    mrw_error error;
    bool drawn = mrw_begin_pass(renderer, &pass, &error);
    for (uint32_t i = 0; drawn && i < shown->entity_count; i++)
        drawn = mrw_draw(renderer, &entity_in_order(shown, i)->draw, &error);
    return (drawn && mrw_end_pass(renderer, &error) &&
            (!shown->show || debug_draw_scene(shown, renderer, &error))) ||
           report_error(&error);
}

static void write_bone(output *file, const mrw_transform *bone)
{
    for (int i = 0; i < 12; i++) {
        double value = bone->rows[i / 4][i % 4];
        append_text(file, i ? "," : "[");
        /* JSON has no infinity, and a damaged scale can give one. */
        append_text(file, isfinite(value) ? "%.6g" : "null", value);
    }
    append_text(file, "]");
}

void print_bones(const scene *shown, output *bones)
{
    append_text(bones, "{\"entities\":[");
    for (uint32_t i = 0; i < shown->entity_count; i++) {
        append_text(bones, i ? ",\n[" : "\n[");
        for (uint32_t bone = 0; bone < shown->entities[i].bone_count; bone++) {
            append_text(bones, "%s", bone ? ",\n" : "");
            write_bone(bones, &shown->entities[i].bones[bone]);
        }
        append_text(bones, "]");
    }
    append_text(bones, "\n]}\n");
}

void free_scene(scene *shown)
{
    for (uint32_t i = 0; i < shown->entity_count; i++) {
        free(shown->entities[i].bones);
        free((void *)shown->entities[i].draw.materials);
    }
    free(shown->entities);
    free(shown->presets);
    free(shown->order);
    free(shown->lights);
    mrw_json_destroy(shown->document);
}
