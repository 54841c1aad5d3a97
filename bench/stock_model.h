/* A model as the two baselines hold it: one body in one skin, with everything done at load time
 * that does not depend on the pose. */
#ifndef BENCH_STOCK_MODEL_H
#define BENCH_STOCK_MODEL_H

#include <marrow/model.h>

#define STOCK_TEAMS 64
#define STOCK_MAX_FILE_BYTES (1u << 30)
#define STOCK_MAX_POINTS 32768  /* a file's vertex and normal indices are signed 16-bit */
#define STOCK_MAX_CORNERS 65536 /* distinct ones in a mesh, so that indices fit 16 bits */

/* A triangle's corner, with indices into its part's points. */
typedef struct stock_corner {
    float uv[2];
    uint16_t vertex, normal;
} stock_corner;

/* The triangles of one texture, both as strips and fans and as an indexed list. */
typedef struct stock_mesh {
    uint32_t texture, flags;
    float chrome_scale[2];             /* from a normal's part, plus one, to a coordinate */
    uint32_t first_normal, end_normal; /* those that it uses */

    int16_t *runs; /* corner counts, negative for a fan, ending in 0 */
    stock_corner *run_corners;
    uint32_t run_count;

    stock_corner *corners; /* each distinct one once */
    uint16_t *indices;
    uint32_t corner_count, index_count;
} stock_mesh;

/* A vertex or a normal, in its bone's space. */
typedef struct stock_point {
    mrw_vec3 vector;
    uint32_t bone;
} stock_point;

/* A weighted vertex or normal, in the space of each of its bones. */
typedef struct stock_blend {
    stock_point points[4];
    float shares[4];
    uint32_t count;
} stock_blend;

/* The submodel that one body part draws. */
typedef struct stock_part {
    stock_point *vertices, *normals;            /* the normals have length 1, or 0 */
    stock_blend *vertex_blends, *normal_blends; /* NULL unless it is weighted */
    stock_mesh *meshes;
    uint32_t vertex_count, normal_count, mesh_count;
} stock_part;

/* Owns its parts and their meshes. A bench_model_set owns it. */
typedef struct stock_model {
    mrw_model_id id;
    uint32_t body, skin;
    const char *problem; /* NULL, or what in it the baselines cannot draw */
    uint8_t *file;       /* its own; NULL unless it was found in a folder */
    stock_part *parts;
    uint32_t part_count, bone_count, triangle_count;
    uint32_t flags; /* of all its meshes together */
} stock_model;

/* `file` holds the bytes that Marrow loaded as `id` with no draw error, so they are not checked. */
stock_model stock_model_read(const mrw_renderer *renderer, mrw_model_id id, const uint8_t *file,
                             uint32_t body, uint32_t skin);

void stock_model_free(stock_model *model);

#endif
