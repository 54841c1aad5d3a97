/* What a loaded model holds. */
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/skin_decoder.h"
#include "core/renderer/renderer.h"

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
