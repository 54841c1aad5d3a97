/* The numbers that the C code and the shaders share. draw/programs.c defines them in GLSL. */
#ifndef MRW_SHADERS_INTERFACE_H
#define MRW_SHADERS_INTERFACE_H

#include "core/shaders/shading.h"

#include <marrow/model.h>

/* How a vertex finds the values of its draw. */
typedef enum mrw_addressing {
    MRW_UNIFORMS,      /* per packet */
    MRW_INSTANCES,     /* per packet, rigid: the one bone is an instanced attribute */
    MRW_BASE_INSTANCE, /* merged, from GL 4.3 */
    MRW_BASE_VERTEX,   /* merged, on GL 3.3 */
    MRW_ADDRESSING_COUNT
} mrw_addressing;

/* Each level can draw all that the ones before it can, a little slower. A chain, rather than every
 * combination, keeps the programs few enough to compile ahead. */
typedef enum mrw_level {
    MRW_LEVEL_PLAIN,
    MRW_LEVEL_CHROME,
    MRW_LEVEL_FOG,
    MRW_LEVEL_CUTOUT,     /* from here on they discard, which costs a GPU its early depth writes */
    MRW_LEVEL_EVERYTHING, /* entity lights, and normals with bones of their own */
    MRW_LEVEL_STUDIO,     /* the built-in material programs */
    MRW_LEVEL_FINISH,
    MRW_LEVEL_CEL,
    MRW_LEVEL_NORMAL_MAP,
    MRW_LEVEL_FIRST_HOST, /* the chain ends: each of a host's programs draws only its own meshes */
    MRW_LEVEL_COUNT = MRW_LEVEL_FIRST_HOST + 30
} mrw_level;

/* What a program samples. A change of it ends a batch anyway, so each has its own programs. */
typedef enum mrw_skin_source {
    MRW_FROM_PAGES,
    MRW_FROM_HOST,
    MRW_SKIN_SOURCE_COUNT
} mrw_skin_source;

/* What a program draws. The first three are the mrw_layer values. */
typedef enum mrw_output {
    MRW_OUTPUT_SURFACE,
    MRW_OUTPUT_SHELL,
    MRW_OUTPUT_SHADOW,
    MRW_OUTPUT_MARKS, /* which surface covers a pixel, rather than its colour */
    MRW_OUTPUT_COUNT
} mrw_output;

/* All that tells the programs apart. */
typedef struct mrw_variant {
    mrw_addressing addressing;
    mrw_level level;
    mrw_skin_source source;
    mrw_output output;
    bool has_slots;   /* each mesh picks its texture from several */
    bool clips;       /* by the view's plane */
    bool has_weights; /* some vertices may have bone weights */
} mrw_variant;

enum {
    MRW_MESH_FLAT = 1 << 0,
    MRW_MESH_UNLIT = 1 << 1, /* white, or the packet's colour as it is */
    MRW_MESH_GRAY = 1 << 2,  /* its opacity in each channel */
    MRW_MESH_CHROME = 1 << 3,
    MRW_MESH_SHELL = 1 << 4,
    MRW_MESH_MASKED = 1 << 5,
    MRW_MESH_BLENDED = 1 << 6,
    MRW_MESH_UNFOGGED = 1 << 7,
    MRW_MESH_UNIT_UV = 1 << 8,
    MRW_MESH_MIPMAPS = 1 << 9,
    MRW_MESH_HOST_SKIN = 1 << 10,
    MRW_MESH_SURFACE = 1 << 11, /* it has a material */
    MRW_MESH_FINISH = 1 << 12,  /* whose program is weapon_finish */
    MRW_MESH_SHADOW = 1 << 13,
    MRW_MESH_STOCK_ALPHA = 1 << 14, /* whatever its material says */
    MRW_MESH_STOCK_COLOR = 1 << 15
};

enum {
    MRW_VIEW_TEXELS = 12, /* the last is only for a program that clips */
    MRW_PACKET_TEXELS = 3 + 2 * MRW_MAX_ENTITY_LIGHTS,
    MRW_SURFACE_IMAGES = 1, /* where a surface record's parts start */
    MRW_SURFACE_VALUES = 5,
    MRW_SURFACE_TEXELS = MRW_SURFACE_VALUES + 64,
    MRW_MOST_ANISOTROPY = 16,
    MRW_INK_UNIT = 16000,                 /* see ink_hull.h */
    MRW_BONE_ROWS = 2 * 3 * MRW_MAX_BONES /* the bones, then the light bones */
};

typedef enum mrw_uniform {
    MRW_UNIFORM_VIEW,
    MRW_UNIFORM_PACKET,
    MRW_UNIFORM_MESH,
    MRW_UNIFORM_SURFACE,
    MRW_UNIFORM_SKINS,
    MRW_UNIFORM_COUNT
} mrw_uniform;

#endif
