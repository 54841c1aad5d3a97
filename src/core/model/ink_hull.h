/* An ink line is the back of a hull round the model. The hull's triangles are turned inside out, so
 * that the model's own culling shows that back, and both can share a draw call. */
#ifndef MRW_MODEL_INK_HULL_H
#define MRW_MODEL_INK_HULL_H

#include "core/model/mesh_builder.h"

/* Turns a surface's geometry into its hull. `cache_indices` are reversed, and each normal becomes
 * the way that its vertex moves for a hull of unit thickness, in steps of 1 / MRW_INK_UNIT. */
bool mrw_geometry_make_ink_hull(mrw_geometry *geometry, const mrw_model *model,
                                const mrw_allocator *allocator, mrw_error *error);

#endif
