/* Beginning an edit session. Its other calls are in core/editing. */
#include "core/base/descriptor.h"
#include "core/editing/session.h"
#include "core/renderer/renderer.h"

mrw_edit *mrw_edit_begin_sized(mrw_renderer *renderer, const mrw_edit_desc *desc, size_t desc_size,
                               mrw_error *error)
{
    mrw_edit_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    return mrw_edit_create(renderer, &renderer->materials, &given, error);
}
