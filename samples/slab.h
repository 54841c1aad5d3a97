/* Machined parts: an outline with rounded corners, given a thickness and bevelled on both faces.
 * Lengths are millimetres, and ten of them make a unit. */
#ifndef SAMPLES_SLAB_H
#define SAMPLES_SLAB_H

#include "buffer.h"
#include "paint.h"

#define OUTLINE(...) .outline = {SAMPLE_LIST(sample_bend, __VA_ARGS__)}
#define ROUND(x, z, radius)                                                                        \
    OUTLINE({(x) - (radius), (z) - (radius), radius}, {(x) + (radius), (z) - (radius), radius},    \
            {(x) + (radius), (z) + (radius), radius}, {(x) - (radius), (z) + (radius), radius})

/* Every skin is the same view from the side, so that a pattern runs on from part to part. */
#define SAMPLE_SLAB_SKIN_SIDE 512
#define SAMPLE_TEXELS_PER_MILLIMETRE 1.9f
#define SAMPLE_SLAB_SKIN_LEFT (-34.0f)
#define SAMPLE_SLAB_SKIN_TOP 205.0f

#define SAMPLE_MAX_OUTLINE_POINTS 160

/* A corner of an outline, and the radius that rounds it. */
typedef struct sample_bend {
    float x, z, radius;
} sample_bend;

/* An extruded outline, or a row of copies of one. */
typedef struct sample_slab {
    struct {
        const sample_bend *items; /* anticlockwise, with X to the right and Z up */
        size_t count;
    } outline;
    float half_width, bevel;
    /* A second ring of vertices this far inside the bevel, which is where baked wear ends. */
    float margin;
    float crown;   /* how far the faces' normals lean out at their ends, so that reflections move */
    float forward; /* if set, it is turned to face along X, with its middle here */
    float pitch;   /* between the copies of a row */
    uint8_t copies;
    uint8_t skin;
    bool proud; /* stands out, and so shades what lies round it */
} sample_slab;

/* A point of an outline, and the direction out of it. */
typedef struct sample_rim_point {
    float x, z, out_x, out_z;
} sample_rim_point;

/* The outline of one copy, moved in by `inset`. Returns the count, which no inset changes. */
size_t sample_trace_slab(const sample_slab *slab, uint32_t copy, float inset,
                         sample_rim_point points[SAMPLE_MAX_OUTLINE_POINTS]);

/* Appends the sample_corner of each triangle. */
void sample_add_slab(sample_buffer *corners, const sample_slab *slab);

#endif
