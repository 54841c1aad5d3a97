/* The inputs of the stock look: profile, gamma, light, fog and render modes. Values only. */
#ifndef MARROW_SHADING_H
#define MARROW_SHADING_H

#include <marrow/base.h>

/* Whose picture to reproduce, where the engines differ. */
typedef enum mrw_shading {
    MRW_SHADING_GOLDSRC,
    MRW_SHADING_XASH3D,
    MRW_SHADING_SVENGINE /* Sven Co-op's: GoldSrc's, with fullbright skins */
} mrw_shading;

typedef enum mrw_filter {
    MRW_FILTER_LINEAR,
    MRW_FILTER_NEAREST
} mrw_filter;

typedef enum mrw_mipmaps {
    MRW_MIPMAPS_NONE,
    MRW_MIPMAPS_ALL,
    MRW_MIPMAPS_BY_FLAG /* GoldSrc: skins with MRW_TEXTURE_MIPMAP_FLAG. Xash3D: those without. */
} mrw_mipmaps;

/* The engines' variables of the same names. They act on skins and vertex light, not on the finished
 * image. The three gammas range from 1 to 4. */
typedef struct mrw_gamma {
    float gamma;      /* 0 means 2.5 */
    float texgamma;   /* 0 means 2 */
    float lightgamma; /* 0 means 2.5 */
    float brightness; /* 0 to 100 */
} mrw_gamma;

/* The light that an entity stands in. All zeros is an even white light of 192. */
typedef struct mrw_light {
    float ambient;      /* 0 to 255, rounded to a whole number as in the engines */
    float shade;        /* likewise: the directional part */
    mrw_vec3 color;     /* red, green, blue from 0 to 1; zeros mean white */
    mrw_vec3 direction; /* along which the light travels, of any length; zeros mean down */
} mrw_light;

/* A point light that affects models only, such as a muzzle flash. */
typedef struct mrw_entity_light {
    mrw_vec3 origin;
    float radius;
    mrw_rgb color;
} mrw_entity_light;

typedef enum mrw_fog_mode {
    MRW_FOG_NONE,
    MRW_FOG_LINEAR,
    MRW_FOG_EXP,
    MRW_FOG_EXP2
} mrw_fog_mode;

/* OpenGL's fog, on eye depth. */
typedef struct mrw_fog {
    mrw_fog_mode mode;
    mrw_vec3 color;   /* red, green, blue from 0 to 1 */
    float start, end; /* linear fog, in units */
    float density;    /* exponential fog, per unit */
} mrw_fog;

/* Numbered as in the engines. The four between normal and additive all blend by opacity. */
typedef enum mrw_render_mode {
    MRW_RENDER_NORMAL,
    MRW_RENDER_COLOR,
    MRW_RENDER_TEXTURE,
    MRW_RENDER_GLOW,
    MRW_RENDER_SOLID,
    MRW_RENDER_ADDITIVE
} mrw_render_mode;

#endif
