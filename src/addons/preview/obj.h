/* The triangles of a Wavefront file, and the names of their materials. */
#ifndef MRW_PREVIEW_OBJ_H
#define MRW_PREVIEW_OBJ_H

#include "addons/preview/backdrop.h"

#define MRW_LIMIT_OBJ_BYTES (64u << 20)
#define MRW_NO_MATERIAL UINT32_MAX

/* A triangle, and its material's index or MRW_NO_MATERIAL. */
typedef struct mrw_obj_triangle {
    mrw_backdrop_corner corners[3];
    uint32_t material;
} mrw_obj_triangle;

/* A name that a usemtl gave. */
typedef struct mrw_obj_material {
    char name[48];  /* in lower case; longer than any in a WAD, so one that is cut matches none */
    uint32_t index; /* in the order of first use */
} mrw_obj_material;

/* What the file holds. It owns its arrays, and lasts only while the backdrop is built. */
typedef struct mrw_obj {
    mrw_obj_triangle *triangles;
    uint32_t triangle_count, triangle_capacity;
    mrw_obj_material *materials; /* sorted by name */
    uint32_t material_count, material_capacity;
    uint32_t bad_faces;
    uint32_t first_bad_line;
} mrw_obj;

/* Release the result even on failure. An error does not name the file. */
bool mrw_obj_read(mrw_obj *mesh, const mrw_memory_file *file, const mrw_allocator *allocator,
                  mrw_error *error);

void mrw_obj_release(mrw_obj *mesh, const mrw_allocator *allocator);

/* The material of this name, which ends at a NUL or after `size` bytes, in any letter case. */
uint32_t mrw_obj_find_material(const mrw_obj *mesh, const char *name, size_t size);

#endif
