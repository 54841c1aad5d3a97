/* How a mesh is shaded and blended, from its entity's render mode and its texture's flags. */
#ifndef MRW_DRAW_MESH_STYLE_H
#define MRW_DRAW_MESH_STYLE_H

#include "core/gpu/commands.h"
#include "core/shaders/interface.h"

typedef struct mrw_mesh_style {
    uint16_t flags;   /* MRW_MESH_* */
    uint8_t blend;    /* mrw_blend */
    uint8_t level;    /* mrw_level */
    uint8_t depth;    /* mrw_depth_mode */
    bool keeps_order; /* the order of its triangles can show, so it is the file's */
} mrw_mesh_style;

#define MRW_STYLED_FLAGS 0x80u

/* Every answer, worked out once: capture asks for each mesh. */
typedef struct mrw_mesh_styles {
    mrw_mesh_style by[MRW_RENDER_ADDITIVE + 1][MRW_LAYER_SHADOW + 1][MRW_STYLED_FLAGS];
} mrw_mesh_styles;

void mrw_mesh_styles_build(mrw_mesh_styles *styles, const mrw_profile *profile);

#endif
