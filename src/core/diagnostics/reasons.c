#include <marrow/stats.h>

#include "core/base/memory.h"

const char *mrw_batch_end_name(mrw_batch_end reason)
{
    static const char *const names[] = {
        [MRW_END_PASS] = "pass_end",
        [MRW_END_BARRIER] = "barrier",
        [MRW_END_QUEUE_FULL] = "queue_full",
        [MRW_END_RESOURCE_CHANGE] = "resource_change",
        [MRW_END_NOT_DEFERRED] = "not_deferred",
        [MRW_END_RASTER_STATE] = "raster_state",
        [MRW_END_TEXTURE] = "texture",
        [MRW_END_SLICE] = "slice",
        [MRW_END_PACKET] = "packet",
        [MRW_END_MESH_INPUTS] = "mesh_inputs",
        [MRW_END_PROGRAM] = "program",
        [MRW_END_EFFECT] = "effect",
    };
    return (size_t)reason < MRW_COUNT_OF(names) ? names[reason] : NULL;
}

const char *mrw_rigid_fallback_name(mrw_rigid_fallback reason)
{
    static const char *const names[] = {
        [MRW_RIGID_SEVERAL_MESHES] = "several_meshes", [MRW_RIGID_SEVERAL_BONES] = "several_bones",
        [MRW_RIGID_TOO_LARGE] = "too_large",           [MRW_RIGID_OTHER_MODEL] = "other_model",
        [MRW_RIGID_OTHER_STATE] = "other_state",       [MRW_RIGID_MATERIAL] = "material",
    };
    return (size_t)reason < MRW_COUNT_OF(names) ? names[reason] : NULL;
}
