/* A backdrop in main memory: its triangles, grouped by texture, and those textures. */
#ifndef MRW_PREVIEW_BACKDROP_H
#define MRW_PREVIEW_BACKDROP_H

#include "addons/preview/wad.h"
#include "addons/preview/wavefront.h"
#include "core/base/memory.h"
#include "core/gpu/skin_pages.h"

#include <marrow/preview.h>

#define MRW_BACKDROP_MAX_WADS 64u
#define MRW_BACKDROP_MAX_TEXELS (32u << 20)

/* The triangles of one material. With no texture it has none. */
typedef struct mrw_backdrop_surface {
    uint32_t first_corner, corner_count;
    uint32_t width, height;
    const uint8_t *indices; /* followed by a whole palette; NULL if no WAD has the texture */
    bool masked;
    mrw_skin_slot slot;
} mrw_backdrop_surface;

/* Zeroed is none. */
typedef struct mrw_backdrop {
    mrw_backdrop_info info;
    mrw_arena arena;
    mrw_backdrop_corner *corners;
    mrw_backdrop_surface *surfaces;
    uint32_t surface_count;
} mrw_backdrop;

typedef struct mrw_backdrop_source {
    const mrw_files *files;
    const mrw_allocator *allocator;
    const mrw_log *log;
    /* Asked after each file is read. False stops the load, and has filled the error. */
    bool (*may_go_on)(void *user, mrw_error *error);
    void *user;
} mrw_backdrop_source;

/* On failure the backdrop is none. Otherwise its arena is the caller's to release. */
bool mrw_backdrop_read(mrw_backdrop *backdrop, const mrw_backdrop_desc *desc,
                       const mrw_backdrop_source *source, mrw_error *error);

#endif
