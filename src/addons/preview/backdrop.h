/* A preview's scenery: the triangles of a Wavefront file, with their textures from WAD3 files. */
#ifndef MRW_PREVIEW_BACKDROP_H
#define MRW_PREVIEW_BACKDROP_H

#include "core/draw/view.h"
#include "core/effects/steps.h"
#include "core/gpu/skin_pages.h"

#include <marrow/preview.h>

/* A vertex, as backdrop.vert reads it. */
typedef struct mrw_backdrop_corner {
    mrw_vec3 position;
    float s;
    mrw_vec3 normal; /* of length 1, or 0 on a face with no area */
    float t;
} mrw_backdrop_corner;

/* In lower case. It is longer than any name in a WAD, so one that is cut matches none. */
typedef struct mrw_obj_name {
    char text[48];
} mrw_obj_name;

/* The triangles of one material, and its texture. It owns both. */
typedef struct mrw_backdrop_surface {
    mrw_obj_name name;
    uint32_t first_use;           /* how many materials the file named before it */
    mrw_backdrop_corner *corners; /* none after reading, if it has no texture */
    uint32_t corner_count;
    uint32_t corner_capacity; /* only while it is read */
    uint32_t width, height;
    uint8_t *indices; /* followed by a whole palette; NULL if no WAD has the texture */
    mrw_atlas_region region;
} mrw_backdrop_surface;

/* A preview owns it. Zeroed is none. */
typedef struct mrw_backdrop {
    mrw_backdrop_info info;
    mrw_backdrop_surface *surfaces; /* sorted by name while it is read, and then by first use */
    uint32_t surface_count, surface_capacity;
    uint32_t triangle_count, texel_count; /* of all that was read */
    uint32_t first_bad_line;
    mrw_skin_pages pages;
    mrw_vertex_buffer vertices; /* there only if the whole backdrop is uploaded */
} mrw_backdrop;

/* The first adds the surfaces, and the second the textures that they still lack. An error does not
 * name the file. */
bool mrw_obj_read(mrw_backdrop *backdrop, const mrw_memory_file *file,
                  const mrw_allocator *allocator, mrw_error *error);
bool mrw_wad_read(mrw_backdrop *backdrop, const mrw_memory_file *file,
                  const mrw_allocator *allocator, mrw_error *error);

/* The surface of this name, which ends at a NUL or after `size` bytes, in any letter case. */
mrw_backdrop_surface *mrw_obj_find_surface(const mrw_backdrop *backdrop, const char *name,
                                           size_t size);

/* Does all that can fail. It opens no file, and once it has succeeded it costs nothing. */
bool mrw_backdrop_prepare(mrw_backdrop *backdrop, mrw_steps *steps, mrw_error *error);
void mrw_backdrop_draw(const mrw_backdrop *backdrop, const mrw_steps *steps, const mrw_view *view,
                       const mrw_lamp *lamp);

/* The first deletes only the GL objects, which mrw_backdrop_prepare makes again. */
void mrw_backdrop_evict(mrw_backdrop *backdrop, mrw_device *device);
void mrw_backdrop_release(mrw_backdrop *backdrop, mrw_device *device);

#endif
