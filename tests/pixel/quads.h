/* Models made of squares that face the canvas's camera. Vertex light and chrome are even across
 * each, so one pixel tells all. */
#ifndef TESTS_PIXEL_QUADS_H
#define TESTS_PIXEL_QUADS_H

#include "canvas.h"

#define WHITE ((mrw_rgb){255, 255, 255})
#define RED ((mrw_rgb){200, 30, 10})
#define GREEN ((mrw_rgb){20, 160, 40})
#define BLUE ((mrw_rgb){30, 50, 180})
#define SLATE ((mrw_rgb){40, 60, 70})

#define FACING ((mrw_vec3){0, 0, 1})

typedef struct quad {
    float x, y, z; /* of its centre */
    float size;    /* 0 means 16 */
    mrw_vec3 normal;
    uint8_t bone, normal_bone; /* the model has two bones if any of these is 1 */
    bool faces_away;

    mrw_rgb color;                 /* of a plain skin; zeros mean white */
    int16_t texels[4];             /* left, top, right, bottom; zeros mean the whole skin */
    uint32_t flags;                /* added to the skin's */
    const sample_texture *texture; /* instead of a plain skin */
} quad;

void quad_corners(const quad *square, const sample_texture *texture, sample_corner corners[6]);

/* Loads the model under a new name, and returns a draw of it in an ambient light of 255. */
mrw_draw_desc load_model(sample_model model);

/* A mesh and a skin for each quad, in this order. */
mrw_draw_desc load_quads(const quad *quads, size_t count);
#define QUAD(...) load_quads(&(quad){__VA_ARGS__}, 1)

/* Each quad is a submodel, for `body` to choose from. All wear the first one's skin. */
mrw_draw_desc load_bodies(const quad *quads, size_t count);

/* A masked skin of 4x1 texels, whose right half is a hole. Valid until the next call. */
const sample_texture *half_hole(mrw_rgb solid);

mrw_transform moved_to(float x, float y, float z);

/* A GL_TEXTURE_2D as a host would make it: repeating, and mipmapped if the filter needs that. */
GLuint host_texture(const uint8_t *rgba, uint32_t width, uint32_t height, GLint filter);
GLuint plain_texture(mrw_rgb rgb);

#endif
