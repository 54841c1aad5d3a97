/* Reading a backdrop into main memory: the triangles of a Wavefront file, grouped by texture,
 * and those textures from WAD3 files. */
#ifndef MRW_PREVIEW_BACKDROP_H
#define MRW_PREVIEW_BACKDROP_H

#include "core/base/memory.h"
#include "core/gpu/skin_pages.h"

#include <marrow/files.h>
#include <marrow/preview.h>

/* A vertex, as backdrop.vert reads it. */
typedef struct mrw_backdrop_corner {
    mrw_vec3 position;
    float s;
    mrw_vec3 normal; /* of length 1, or 0 on a face with no area */
    float t;
} mrw_backdrop_corner;

/* The triangles of one material. With no texture it has none. */
typedef struct mrw_backdrop_surface {
    uint32_t first_corner, corner_count;
    uint32_t width, height;
    const uint8_t *indices; /* followed by a whole palette; NULL if no WAD has the texture */
    bool masked;
    mrw_atlas_region region;
} mrw_backdrop_surface;

/* Its arena owns its corners, surfaces and textures. Zeroed is none. */
typedef struct mrw_backdrop {
    mrw_backdrop_info info;
    mrw_arena arena;
    mrw_backdrop_corner *corners;
    mrw_backdrop_surface *surfaces;
    uint32_t surface_count;
} mrw_backdrop;

/* What reading one borrows. */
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
