/* A material as drawing sees it: a program, and a value for each of its parameters. */
#ifndef MRW_MATERIAL_SURFACE_H
#define MRW_MATERIAL_SURFACE_H

#include "core/gpu/skin_pages.h"

#include <marrow/material.h>

#include <assert.h>

#define MRW_MAX_MATERIAL_IMAGES 8

/* An image's pixels and its place on the GPU. The image cache owns it. */
typedef struct mrw_material_image {
    mrw_image pixels;
    uint32_t file_size[2]; /* which texel coordinates count; larger if the cache halved it */
    const char *path;
    mrw_atlas_region region; /* on the GPU, once it has been drawn */
    bool lacks_room;         /* the GPU had no room, and is not asked again on this map */
} mrw_material_image;

/* Where a material keeps one parameter. */
typedef struct mrw_slot {
    const char *name; /* a GLSL identifier */
    mrw_parameter_type type;
    uint32_t index; /* into `images`, or into `values`, where a vector's is a multiple of 4 */
} mrw_slot;

/* The parameters of the contract studio_effects_v1. */
typedef enum mrw_role {
    MRW_ROLE_GLITCH_AMOUNT,
    MRW_ROLE_GLITCH_DISPLACEMENT,
    MRW_ROLE_GLITCH_BANDS,
    MRW_ROLE_GLITCH_RGB_SPLIT,
    MRW_ROLE_GLITCH_SPEED,
    MRW_ROLE_GLITCH_SEED,
    MRW_ROLE_OCCLUDED_AMOUNT,
    MRW_ROLE_OCCLUDED_COLOR,
    MRW_ROLE_OUTLINE_MODE,
    MRW_ROLE_OUTLINE_WIDTH,
    MRW_ROLE_OUTLINE_COLOR,
    MRW_ROLE_GLOW_RADIUS,
    MRW_ROLE_GLOW_STRENGTH,
    MRW_ROLE_BASE_TEXTURE,
    MRW_ROLE_BASE_UV_MODE,
    MRW_ROLE_BASE_TINT,
    MRW_ROLE_DISSOLVE_MAP,
    MRW_ROLE_DISSOLVE_TRANSFORM,
    MRW_ROLE_DISSOLVE_SPACE,
    MRW_ROLE_DISSOLVE,
    MRW_ROLE_NOISE,
    MRW_ROLE_NOISE_SPACE,
    MRW_ROLE_NOISE_SCALE,
    MRW_ROLE_NOISE_SEED,
    MRW_ROLE_NOISE_SPEED,
    MRW_ROLE_COUNT
} mrw_role;

/* Programs are never removed, so a pointer to one lasts as long as the renderer. */
enum {
    MRW_PROGRAM_STUDIO,
    MRW_PROGRAM_WEAPON_FINISH,
    MRW_PROGRAM_CEL, /* from here on, a host's program may take the name */
    MRW_PROGRAM_NORMAL_MAP,
    MRW_PROGRAM_FIRST_HOST,
    MRW_MAX_MATERIAL_PROGRAMS = MRW_PROGRAM_FIRST_HOST + 30
};

/* What drawing needs of a manifest, which owns it. */
typedef struct mrw_material_program {
    const char *name;
    uint32_t number;               /* in the order of registration */
    const char *vertex, *fragment; /* a host's GLSL, or NULL */
    const mrw_slot *slots;         /* in the manifest's order */
    uint32_t slot_count;
    uint32_t value_count; /* a multiple of 4; padding is 0 in every material */
    uint32_t image_count;
    bool has_contract;
    const mrw_slot *roles[MRW_ROLE_COUNT]; /* NULL where the program has none */
    const mrw_slot *ink_width;             /* likewise */
} mrw_material_program;

/* `studio` lists its parameters in the order of the roles, and the other built-in programs start
 * with the same ones. So its values and images are the start of theirs, and one shader draws them
 * all. */
typedef struct mrw_surface {
    const mrw_material_program *program;
    const float *values;
    mrw_material_image *images[MRW_MAX_MATERIAL_IMAGES]; /* NULL if omitted or unloadable */
    uint16_t skin_size[2]; /* zeros, or for a replacement skin what s and t are divided by */
    bool is_guarded;       /* its colours and images must not change what the mesh covers */
} mrw_surface;

/* The values of a role of the contract, which the surface's program must have. */
static inline const float *mrw_role_values(const mrw_surface *surface, mrw_role role)
{
    assert(surface->program->roles[role]);
    return &surface->values[surface->program->roles[role]->index];
}

/* 0 for NULL, and for a program without the contract. */
static inline float mrw_role_value(const mrw_surface *surface, mrw_role role)
{
    return surface && surface->program->has_contract ? *mrw_role_values(surface, role) : 0;
}

/* The image that is drawn in place of the skin, or NULL. */
static inline mrw_material_image *mrw_base_image(const mrw_surface *surface)
{
    const mrw_slot *base = surface ? surface->program->roles[MRW_ROLE_BASE_TEXTURE] : NULL;
    return base ? surface->images[base->index] : NULL;
}

/* 0 for NULL, and for a program without an ink line. */
static inline float mrw_ink_width(const mrw_surface *surface)
{
    const mrw_slot *width = surface ? surface->program->ink_width : NULL;
    return width ? surface->values[width->index] : 0;
}

#endif
