/* Poses, attachments and bounds of loaded models. */
#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/base/geometry.h"
#include "core/pose/bounds.h"
#include "core/pose/skeleton.h"
#include "core/renderer/renderer.h"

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

bool mrw_pose_bounds(const mrw_renderer *renderer, mrw_model_id model, const mrw_transform *bones,
                     mrw_bounds *bounds, mrw_error *error)
{
    const mrw_model *found = mrw_cache_get_drawable(&renderer->models, model, error);
    if (found)
        *bounds = mrw_bound_bones(found, bones);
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
