/* Builds painted models out of one kind of shape: a skin stretched over a stack of rings. */
#ifndef SAMPLES_SHAPE_H
#define SAMPLES_SHAPE_H

#include "buffer.h"
#include "paint.h"

#define SAMPLE_MAX_SKINS 6
#define SAMPLE_MAX_PARTS 32
#define SAMPLE_COUNT(array) ((uint32_t)(sizeof(array) / sizeof(array)[0]))

#define RINGS(...) .rings = {SAMPLE_LIST(sample_ring, __VA_ARGS__)}
#define SHAPES(...)                                                                                \
    {                                                                                              \
        SAMPLE_LIST(sample_shape, __VA_ARGS__)                                                     \
    }
/* The rings of a shape that keeps its depth and width all along. */
#define PRISM(from, to, depth, width) RINGS({from, depth, width, 0}, {to, depth, width, 0})

/* Rings are listed in rising order along the shape's axis. */
typedef struct sample_ring {
    float along;
    float depth, width; /* half the extent to the front, and to the side */
    float shift;        /* of its centre, to the front */
} sample_ring;

/* An upright shape's front is +X. The front of the other two is up. */
typedef enum sample_axis {
    UPRIGHT,
    FORWARD,
    SIDEWAYS
} sample_axis;

/* A solid whose surface joins a row of rings along an axis. */
typedef struct sample_shape {
    struct {
        const sample_ring *items;
        size_t count;
    } rings;
    mrw_vec3 at; /* in its bone's space */
    sample_axis axis;
    /* 0 makes a box, each of whose faces shows the whole panel. Otherwise the panel runs from the
     * front to the back on both sides. Its top is at the last ring. */
    uint8_t sides;
    uint8_t bone, skin, panel;
    uint8_t cap;  /* the two ends show the panel this far after `panel` */
    bool open;    /* has no ends */
    bool paired;  /* is repeated on the right, on the twin of a left bone */
    bool creased; /* has a hard edge at each ring, as a box always does */
    float square; /* from 0 for an ellipse towards 1 for a rectangle */
} sample_shape;

/* A constant list of shapes. */
typedef struct sample_shapes {
    const sample_shape *items;
    size_t count;
} sample_shapes;

/* Set the first group of fields and zero the rest. */
typedef struct sample_builder {
    const sample_skin *skins[SAMPLE_MAX_SKINS]; /* up to the first NULL */
    sample_scheme scheme;
    uint32_t extra_cuts;                      /* through every face, both ways */
    float bulk;                               /* thickens every ring by this fraction */
    uint8_t first_left_bone, left_bone_count; /* their right twins follow them */
    const uint8_t *hit_groups;                /* by bone; NULL is 0 for all */
    void (*weigh)(sample_corner *corner);     /* gives it its bones, in a weighted model */

    sample_buffer corners[SAMPLE_MAX_PARTS][SAMPLE_MAX_SKINS];
    uint32_t part;   /* the body part being filled */
    uint32_t points; /* an upper bound on its vertices, and on its normals */
} sample_builder;

void sample_add_shapes(sample_builder *builder, sample_shapes shapes, mrw_vec3 offset);

/* Writes `model` with the builder's geometry, skins and hit boxes, and frees what it holds. */
sample_files sample_build(sample_builder *builder, sample_model model);

#endif
