/* The public calls on models: loading them, asking what they hold, and posing them. */
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/model/model.h"
#include "core/model/reader.h"
#include "core/pose/skeleton.h"
#include "core/renderer/renderer.h"

/* Loading, replacing and unloading models. A file callback may call back in and do any of these, so
 * nothing found in the cache before a read is trusted after it. */

static const mrw_model_id NULL_ID = {0};

static void log_faults(const mrw_renderer *renderer, const mrw_model *model)
{
    const mrw_log *log = &renderer->device.log;
    if (model->info.draw_error)
        MRW_WARN(log, "%s", model->info.draw_error->message);
    if (model->missing_textures)
        MRW_WARN(log, "%s", model->missing_textures->message);
    bool logged[MRW_LIMIT_GROUPS] = {0};
    for (uint32_t i = 0; i < model->info.sequence_count; i++) {
        const mrw_sequence_info *sequence = &model->sequences[i].info;
        if (sequence->error && !logged[sequence->group])
            MRW_WARN(log, "%s", sequence->error->message);
        logged[sequence->group] = true;
    }
}

static mrw_model *read_model(mrw_renderer *renderer, const char *path, mrw_source source,
                             mrw_error *error)
{
    source.files = &renderer->files;
    source.companion_may_lack = renderer->placeholder_skins && !source.resident;
    source.size_limit = MRW_LIMIT_FILE_BYTES;
    uint32_t session = renderer->models.session;
    mrw_model *model =
        mrw_read_model(&source, path, renderer->look.profile, &renderer->device.allocator, error);
    if (model && session != renderer->models.session) {
        mrw_set_error(error, MRW_ERROR_CANCELLED, "%s: the map changed while it was being read",
                      model->info.path);
        mrw_model_free(model);
        return NULL;
    }
    if (model)
        log_faults(renderer, model);
    return model;
}

/* Before a model is freed. If it is being drawn in parts, the rest is left to the host. */
static void forget_model(mrw_renderer *renderer, mrw_model *model)
{
    if (renderer->parts.model == model)
        renderer->parts.model = NULL;
    mrw_materials_forget_model(&renderer->materials, model);
}

static bool has_bytes(const mrw_model *model, const mrw_memory_file *file)
{
    return model->file.size == file->size && memcmp(model->file.data, file->data, file->size) == 0;
}

/* The same bytes under the same name are the same model; other bytes replace it. */
static mrw_model_id load(mrw_renderer *renderer, const char *path, mrw_source source,
                         mrw_error *error)
{
    const mrw_model *cached = mrw_cache_find(&renderer->models, path, source.resident);
    if (cached && (!source.memory || has_bytes(cached, source.memory)))
        return cached->id;
    mrw_model *model = read_model(renderer, path, source, error);
    if (!model)
        return NULL_ID;
    mrw_model *old = mrw_cache_find(&renderer->models, model->info.path, model->resident);
    if (old && has_bytes(old, &model->file)) {
        mrw_model_free(model);
        return old->id;
    }
    if (old) {
        mrw_renderer_flush(renderer);
        forget_model(renderer, old);
        mrw_cache_remove(&renderer->models, old);
    }
    return mrw_cache_add(&renderer->models, model, error);
}

mrw_model_id mrw_model_load(mrw_renderer *renderer, const char *path, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL_ID;
    if (path)
        return load(renderer, path, (mrw_source){0}, error);
    mrw_set_error(error, MRW_ERROR_MISUSE, "the model's path is NULL");
    return NULL_ID;
}

static bool check_memory_files(const mrw_renderer *renderer, const mrw_memory_file *files,
                               size_t count, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return false;
    if (!files || count == 0)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give at least the model's own file");
    for (size_t i = 0; i < count; i++) {
        if (!files[i].name || (!files[i].data && files[i].size > 0))
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "give each file in memory a name and data");
    }
    return true;
}

mrw_model_id mrw_model_load_memory(mrw_renderer *renderer, const mrw_memory_file *files,
                                   uint32_t file_count, mrw_error *error)
{
    mrw_source source = {.memory = files, .memory_count = file_count};
    return check_memory_files(renderer, files, file_count, error)
               ? load(renderer, files->name, source, error)
               : NULL_ID;
}

mrw_model_id mrw_model_load_resident(mrw_renderer *renderer, const mrw_memory_file *files,
                                     uint32_t file_count, mrw_error *error)
{
    mrw_source source = {.memory = files, .memory_count = file_count, .resident = true};
    return check_memory_files(renderer, files, file_count, error)
               ? load(renderer, files->name, source, error)
               : NULL_ID;
}

bool mrw_model_reload(mrw_renderer *renderer, mrw_model_id model, mrw_error *error)
{
    mrw_model *old = mrw_cache_get(&renderer->models, model, error);
    if (!old)
        return false;
    /* A callback may unload the model, and its path with it. */
    mrw_arena scratch = {.allocator = &renderer->device.allocator};
    const char *path = mrw_arena_copy_text(&scratch, old->info.path, SIZE_MAX, error);
    mrw_model *fresh = path ? read_model(renderer, path, (mrw_source){0}, error) : NULL;
    mrw_arena_release(&scratch);
    old = fresh ? mrw_cache_get(&renderer->models, model, error) : NULL;
    if (!old) {
        mrw_model_free(fresh);
        return false;
    }
    mrw_renderer_flush(renderer);
    forget_model(renderer, old);
    mrw_cache_replace(&renderer->models, old, fresh);
    return true;
}

void mrw_model_unload(mrw_renderer *renderer, mrw_model_id model)
{
    mrw_model *loaded = mrw_cache_get(&renderer->models, model, NULL);
    if (!loaded)
        return;
    mrw_queue_discard_model(&renderer->queue, loaded);
    mrw_view_stack_flush_masks(&renderer->views);
    forget_model(renderer, loaded);
    mrw_cache_remove(&renderer->models, loaded);
}

static bool was_read_from(const mrw_model *model, const char *path)
{
    for (uint32_t i = 0; i < model->companion_count; i++) {
        if (mrw_equal_ignoring_case(model->companions[i].name, path))
            return true;
    }
    return mrw_equal_ignoring_case(model->info.path, path);
}

void mrw_model_unload_file(mrw_renderer *renderer, const char *path)
{
    /* `path` may be a model's own, which goes with it; so that model goes last. */
    mrw_model_id owner = NULL_ID;
    for (uint32_t i = 0; i < renderer->models.ids.count; i++) {
        const mrw_model *model = mrw_cache_at(&renderer->models, i);
        if (model && model->info.path == path)
            owner = model->id;
        else if (model && was_read_from(model, path))
            mrw_model_unload(renderer, model->id);
    }
    mrw_model_unload(renderer, owner);
}

/* What a loaded model holds. */

/* A stale id reads as a model with nothing in it. */
static const mrw_model *find(const mrw_renderer *renderer, mrw_model_id id)
{
    static const mrw_model nothing = {0};
    const mrw_model *model = mrw_cache_get(&renderer->models, id, NULL);
    return model ? model : &nothing;
}

const mrw_model_info *mrw_model_get_info(const mrw_renderer *renderer, mrw_model_id model)
{
    const mrw_model *found = find(renderer, model);
    return found->info.path ? &found->info : NULL;
}

const mrw_bone_info *mrw_model_get_bone(const mrw_renderer *renderer, mrw_model_id model,
                                        uint32_t index)
{
    const mrw_model *found = find(renderer, model);
    return index < found->info.bone_count ? &found->bones[index].info : NULL;
}

const mrw_controller_info *mrw_model_get_controller(const mrw_renderer *renderer,
                                                    mrw_model_id model, uint32_t index)
{
    const mrw_model *found = find(renderer, model);
    return index < found->info.controller_count ? &found->controllers[index].info : NULL;
}

const mrw_attachment_info *mrw_model_get_attachment(const mrw_renderer *renderer,
                                                    mrw_model_id model, uint32_t index)
{
    const mrw_model *found = find(renderer, model);
    return index < found->info.attachment_count ? &found->attachments[index] : NULL;
}

const mrw_hitbox_info *mrw_model_get_hitbox(const mrw_renderer *renderer, mrw_model_id model,
                                            uint32_t index)
{
    const mrw_model *found = find(renderer, model);
    return index < found->info.hitbox_count ? &found->hitboxes[index] : NULL;
}

const mrw_sequence_info *mrw_model_get_sequence(const mrw_renderer *renderer, mrw_model_id model,
                                                uint32_t index)
{
    const mrw_model *found = find(renderer, model);
    return index < found->info.sequence_count ? &found->sequences[index].info : NULL;
}

const mrw_body_part_info *mrw_model_get_body_part(const mrw_renderer *renderer, mrw_model_id model,
                                                  uint32_t index)
{
    const mrw_model *found = find(renderer, model);
    return index < found->info.body_part_count ? &found->body_parts[index].info : NULL;
}

const mrw_submodel_info *mrw_model_get_submodel(const mrw_renderer *renderer, mrw_model_id model,
                                                uint32_t body_part, uint32_t index)
{
    const mrw_model *found = find(renderer, model);
    if (body_part >= found->info.body_part_count)
        return NULL;
    const mrw_body_part *part = &found->body_parts[body_part];
    return index < part->info.submodel_count ? &part->submodels[index].info : NULL;
}

const mrw_texture_info *mrw_model_get_texture(const mrw_renderer *renderer, mrw_model_id model,
                                              uint32_t index)
{
    const mrw_model *found = find(renderer, model);
    return index < found->info.texture_count ? &found->textures[index].info : NULL;
}

int32_t mrw_model_find_texture(const mrw_renderer *renderer, mrw_model_id model, uint32_t skin,
                               uint32_t reference)
{
    const mrw_model *found = find(renderer, model);
    return reference < found->info.skin_reference_count ? mrw_select_skin(found, skin)[reference]
                                                        : -1;
}

int32_t mrw_model_find_sequence(const mrw_renderer *renderer, mrw_model_id model, const char *name)
{
    const mrw_model *found = find(renderer, model);
    const uint64_t spelled = mrw_spelled_key(name), verbatim = mrw_name_key(name);
    int32_t index = -1;
    for (uint32_t i = 0; i < found->info.sequence_count; i++) {
        uint64_t key = mrw_name_key(found->sequences[i].info.name);
        if (key == spelled)
            return (int32_t)i;
        if (key == verbatim && index < 0)
            index = (int32_t)i;
    }
    return index;
}

bool mrw_model_texture_has_name(const mrw_renderer *renderer, mrw_model_id model, uint32_t index,
                                const char *name)
{
    const mrw_model *found = find(renderer, model);
    return index < found->info.texture_count &&
           mrw_keys_match(found->textures[index].keys, mrw_spelled_key(name));
}

bool mrw_model_decode_texture(const mrw_renderer *renderer, mrw_model_id model, uint32_t index,
                              mrw_team_colors colors, uint8_t *rgba, mrw_error *error)
{
    const mrw_model *found = mrw_cache_get(&renderer->models, model, error);
    if (!found)
        return false;
    if (index >= found->info.texture_count)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no texture %u", found->info.path, index);
    if (!mrw_texture_check_pixels(&found->textures[index], error))
        return MRW_FAIL_IN(error, "%s", found->info.path);
    mrw_decode_skin(&found->textures[index], colors, &renderer->look, rgba);
    return true;
}

/* Poses, attachments and bounds of loaded models. */

bool mrw_pose_evaluate_sized(const mrw_renderer *renderer, const mrw_pose_desc *desc,
                             size_t desc_size, mrw_transform *bones, mrw_error *error)
{
    mrw_pose_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    const mrw_model *model = mrw_cache_get(&renderer->models, given.model, error);
    if (!model)
        return false;
    if (mrw_model_is_null(given.parent) != !given.parent_bones)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "set both parent and parent_bones, or neither");

    const mrw_model *parent = NULL;
    if (given.parent_bones) {
        parent = mrw_cache_get(&renderer->models, given.parent, error);
        if (!parent)
            return MRW_FAIL_IN(error, "the parent of %s", model->info.path);
    }
    return mrw_pose_skeleton(model, parent, &given, bones, error);
}

bool mrw_pose_attachment(const mrw_renderer *renderer, mrw_model_id model,
                         const mrw_transform *bones, uint32_t index, mrw_vec3 *position,
                         mrw_error *error)
{
    const mrw_model *found = mrw_cache_get(&renderer->models, model, error);
    if (!found)
        return false;
    if (index >= found->info.attachment_count)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no attachment %u", found->info.path,
                        index);
    const mrw_attachment_info *attachment = &found->attachments[index];
    *position = mrw_transform_point(&bones[attachment->bone], attachment->point);
    return true;
}

bool mrw_pose_trace_hitboxes(const mrw_renderer *renderer, mrw_model_id model,
                             const mrw_transform *bones, mrw_vec3 origin, mrw_vec3 direction,
                             mrw_trace *hit, mrw_error *error)
{
    const mrw_model *found = mrw_cache_get(&renderer->models, model, error);
    if (found)
        *hit = mrw_trace_hitboxes(found, bones, origin, direction);
    return found != NULL;
}

bool mrw_pose_bounds(const mrw_renderer *renderer, mrw_model_id model, const mrw_transform *bones,
                     mrw_bounds *bounds, mrw_error *error)
{
    const mrw_model *found = mrw_cache_get_drawable(&renderer->models, model, error);
    if (found)
        *bounds = mrw_bound_bones(found, bones);
    return found != NULL;
}

bool mrw_pose_sequence_bounds_sized(const mrw_renderer *renderer, const mrw_pose_desc *desc,
                                    size_t desc_size, mrw_bounds *bounds, mrw_error *error)
{
    mrw_pose_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    const mrw_model *found = mrw_cache_get(&renderer->models, given.model, error);
    if (found)
        *bounds = mrw_bound_sequences(found, &given);
    return found != NULL;
}

bool mrw_pose_tight_bounds(const mrw_renderer *renderer, mrw_model_id model,
                           const mrw_transform *bones, uint32_t body, mrw_bounds *bounds,
                           mrw_error *error)
{
    const mrw_model *found = mrw_cache_get_drawable(&renderer->models, model, error);
    if (found)
        *bounds = mrw_bound_vertices(found, bones, body);
    return found != NULL;
}
