/* How a draw is lit, shaded and blended, by the engines' rules. */
#ifndef MRW_DRAW_LIGHTING_H
#define MRW_DRAW_LIGHTING_H

#include "core/draw/packet.h"
#include "core/gpu/commands.h"
#include "core/shaders/interface.h"
#include "core/shaders/shading.h"

/* These fill in a record, and leave its bones to capture. */
void mrw_light_surface(mrw_packet_record *record, const mrw_draw_desc *desc, const mrw_look *look);
void mrw_light_shell(mrw_packet_record *record, const mrw_draw_desc *desc, const mrw_look *look);
/* `surface` is the draw's own record. */
void mrw_light_shadow(mrw_packet_record *record, const mrw_packet_record *surface, float ground,
                      const mrw_look *look);

/* How a mesh is shaded and blended, from its entity's render mode and its texture's flags. */
typedef struct mrw_mesh_style {
    uint16_t flags;   /* MRW_MESH_* */
    uint8_t blend;    /* mrw_blend */
    uint8_t level;    /* mrw_level */
    uint8_t depth;    /* mrw_depth_mode */
    bool keeps_order; /* the order of its triangles can show, so it is the file's */
} mrw_mesh_style;

#define MRW_STYLED_FLAGS 0x80u

/* Every style, worked out once for a renderer, since capture asks for each mesh. */
typedef struct mrw_mesh_styles {
    mrw_mesh_style by[MRW_RENDER_ADDITIVE + 1][MRW_LAYER_SHADOW + 1][MRW_STYLED_FLAGS];
    uint32_t honored_flags; /* see mrw_set_honored_flags */
    uint8_t overrides;      /* the same, as MRW_OVERRIDE_ bits */
} mrw_mesh_styles;

void mrw_mesh_styles_build(mrw_mesh_styles *styles, const mrw_profile *profile,
                           uint32_t honored_flags);

#endif
