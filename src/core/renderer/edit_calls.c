/* Making an edit session or an unwrap. Their other calls are in core/editing and core/authoring. */
#include "core/authoring/unwrap.h"
#include "core/base/descriptor.h"
#include "core/editing/session.h"
#include "core/renderer/renderer.h"

mrw_edit *mrw_edit_create_sized(mrw_renderer *renderer, const mrw_edit_desc *desc, size_t desc_size,
                                mrw_error *error)
{
    mrw_edit_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    return mrw_edit_start(renderer, &renderer->materials, &given, error);
}

mrw_unwrap *mrw_unwrap_create(const mrw_renderer *renderer, mrw_model_id model, uint32_t skin,
                              mrw_error *error)
{
    mrw_model *found = mrw_cache_get_drawable(&renderer->models, model, error);
    return found ? mrw_unwrap_model(found, skin, renderer->look.profile,
                                    &renderer->device.allocator, error)
                 : NULL;
}
