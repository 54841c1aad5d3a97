/* Reads the triangles of a Wavefront .obj file, and the names of their materials. */
#ifndef MRW_PREVIEW_WAVEFRONT_H
#define MRW_PREVIEW_WAVEFRONT_H

#include <marrow/files.h>

#define MRW_WAVEFRONT_MAX_BYTES (64u << 20)
#define MRW_WAVEFRONT_MAX_POINTS (1u << 20) /* of each of v, vt and vn */
#define MRW_WAVEFRONT_MAX_TRIANGLES (1u << 19)
#define MRW_WAVEFRONT_MAX_MATERIALS 1024u

/* Longer than any name in a WAD, so that one which is cut to fit matches none. */
#define MRW_MATERIAL_NAME_SIZE 48
#define MRW_NO_MATERIAL UINT32_MAX

/* As backdrop.vert reads it. */
typedef struct mrw_backdrop_corner {
    mrw_vec3 position;
    float s;
    mrw_vec3 normal; /* of length 1, or 0 on a face with no area */
    float t;
} mrw_backdrop_corner;

typedef struct mrw_wavefront_triangle {
    mrw_backdrop_corner corners[3];
    uint32_t material;
} mrw_wavefront_triangle;

typedef struct mrw_wavefront_material {
    char name[MRW_MATERIAL_NAME_SIZE]; /* in lower case */
    uint32_t index;                    /* in the order of first use */
} mrw_wavefront_material;

typedef struct mrw_wavefront {
    mrw_wavefront_triangle *triangles;
    uint32_t triangle_count, triangle_capacity;
    mrw_wavefront_material *materials; /* sorted by name */
    uint32_t material_count, material_capacity;
    uint32_t bad_faces;
    uint32_t first_bad_line;
} mrw_wavefront;

/* Release the result even on failure. An error does not name the file. */
bool mrw_wavefront_read(mrw_wavefront *mesh, const mrw_memory_file *file,
                        const mrw_allocator *allocator, mrw_error *error);

/* The material of this name, which ends at a NUL or after `size` bytes, in any letter case. */
uint32_t mrw_wavefront_find_material(const mrw_wavefront *mesh, const char *name, size_t size);

void mrw_wavefront_release(mrw_wavefront *mesh, const mrw_allocator *allocator);

#endif
