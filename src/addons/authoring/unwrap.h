/* A model laid out on its textures, and the images that are drawn from that. */
#ifndef MRW_AUTHORING_UNWRAP_H
#define MRW_AUTHORING_UNWRAP_H

#include "core/model/mesh_builder.h"

#include <marrow/authoring.h>

typedef struct mrw_flat_corner {
    float u, v;  /* 1 is the whole texture */
    float shade; /* of the edge bake, from 0 to 1 */
} mrw_flat_corner;

/* One texture's share of the corners, three to a triangle. */
typedef struct mrw_chart {
    uint32_t width, height;
    uint32_t first, count;
} mrw_chart;

struct mrw_unwrap {
    mrw_allocator allocator;
    char *path;
    mrw_chart *charts;
    uint32_t chart_count;
    mrw_flat_corner *corners;
};

mrw_unwrap *mrw_unwrap_model(mrw_model *model, uint32_t skin, const mrw_profile *profile,
                             const mrw_allocator *allocator, mrw_error *error);

/* A corner of a triangle in the rest pose. */
typedef struct mrw_solid_corner {
    mrw_vec3 position, normal;
} mrw_solid_corner;

/* Sets the shade of each of `flat` from the model's curvature at its twin in `solid`. */
bool mrw_shade_by_curvature(const mrw_solid_corner *solid, mrw_flat_corner *flat, uint32_t count,
                            const mrw_allocator *allocator, mrw_error *error);

/* Both fill an image that starts zeroed. */
bool mrw_draw_wireframe(const mrw_unwrap *unwrap, const mrw_chart *chart, mrw_unwrap_image *image,
                        mrw_error *error);
bool mrw_bake_edges(const mrw_unwrap *unwrap, const mrw_chart *chart, float scratches,
                    mrw_unwrap_image *image, mrw_error *error);

/* A stranger's coordinates can span millions of tiles. This bounds the pixels visited for one image
 * at 64 times the largest, and is checked before any is. */
bool mrw_check_pixel_visits(double visits, mrw_error *error);

/* The pixel that a coordinate falls in, on an image that repeats. */
static inline uint32_t mrw_wrap_pixel(int32_t pixel, uint32_t side)
{
    int32_t rest = pixel % (int32_t)side;
    return (uint32_t)(rest < 0 ? rest + (int32_t)side : rest);
}

#endif
