/* Animation: from a sequence and a frame to bone matrices, and what follows from those. A host that
 * has bones of its own, as an engine does, needs none of this.
 *
 * Threads: any number at once, on one renderer and one model, with no GL context. These calls only
 * read: a model's sequence groups are loaded with it. The renderer's own thread may go on drawing,
 * but until they return it must not load, reload or unload a model, as previews and the interceptor
 * also do, nor begin a phase. */
#ifndef MARROW_POSE_H
#define MARROW_POSE_H

#include <marrow/model.h>

MRW_BEGIN_DECLARATIONS

/* A moment in a sequence. */
typedef struct mrw_playback {
    uint32_t sequence; /* past the last one means 0 */
    float frame;       /* in the sequence's own frames; wraps if it loops, else stops at the end */
    float blends[2];   /* 0 to 255: across, then down, a grid of 2, 4 or 9 blends */
} mrw_playback;

typedef struct mrw_pose_desc {
    mrw_model_id model;
    mrw_vec3 origin;
    mrw_vec3 angles; /* pitch, yaw, roll; positive pitch lifts the nose */
    float scale;     /* 0 means 1 */
    bool mirrored;   /* swaps left and right, as for a view model in the other hand */

    mrw_playback playback;
    float controllers[4]; /* 0 to 255; fractions let a host smooth them */
    float mouth;          /* fully open from 64 */

    mrw_playback previous; /* the sequence being left, frozen where it was */
    float previous_weight; /* 0 to 1; see mrw_cross_fade_weight */

    uint32_t gait_sequence; /* what a player's legs play; 0 for none */
    float gait_frame;

    /* Bones named like one of the parent's take its matrix: a carried weapon, or a follower. */
    mrw_model_id parent;
    const mrw_transform *parent_bones;

    bool at_rest; /* the bones' defaults, in place of any sequence */
} mrw_pose_desc;

MRW_API bool mrw_pose_evaluate_sized(const mrw_renderer *renderer, const mrw_pose_desc *desc,
                                     size_t desc_size, mrw_transform *bones, mrw_error *error);

/* Writes one bone-to-world matrix for each of the model's bones, MRW_MAX_BONES at most. `bones`
 * must not overlap `parent_bones`. Fails if a sequence lies in a group that could not be loaded. */
static inline bool mrw_pose_evaluate(const mrw_renderer *renderer, const mrw_pose_desc *desc,
                                     mrw_transform *bones, mrw_error *error)
{
    return mrw_pose_evaluate_sized(renderer, desc, sizeof *desc, bones, error);
}

/* Where an attachment is in the world. Fails for an index that the model lacks. */
MRW_API bool mrw_pose_attachment(const mrw_renderer *renderer, mrw_model_id model,
                                 const mrw_transform *bones, uint32_t index, mrw_vec3 *position,
                                 mrw_error *error);

/* Where a ray enters a hit box. */
typedef struct mrw_trace {
    int32_t hitbox; /* for mrw_model_get_hitbox, or -1 if it misses them all */
    float distance; /* in lengths of the ray's direction; 0 if it starts inside */
    mrw_vec3 point;
    mrw_vec3 normal; /* of the face that it enters; zero if it starts inside */
} mrw_trace;

/* Finds the nearest hit box of the posed model along a ray. A miss is no failure. For a segment,
 * give end - start as the direction, and ignore a distance above 1. */
MRW_API bool mrw_pose_trace_hitboxes(const mrw_renderer *renderer, mrw_model_id model,
                                     const mrw_transform *bones, mrw_vec3 origin,
                                     mrw_vec3 direction, mrw_trace *hit, mrw_error *error);

/* An axis-aligned box. With nothing in it, min is greater than max. */
typedef struct mrw_bounds {
    mrw_vec3 min, max;
} mrw_bounds;

/* A box that holds every body of the posed model. It costs a step for each bone: use it to cull. */
MRW_API bool mrw_pose_bounds(const mrw_renderer *renderer, mrw_model_id model,
                             const mrw_transform *bones, mrw_bounds *bounds, mrw_error *error);

MRW_API bool mrw_pose_sequence_bounds_sized(const mrw_renderer *renderer, const mrw_pose_desc *desc,
                                            size_t desc_size, mrw_bounds *bounds, mrw_error *error);

/* The boxes that the file gives for the sequences that `desc` plays, in its place: what the engines
 * cull by. It needs no bones, and is only as true as the file. Where that has no box, at rest and
 * for a follower, the result holds everything. */
static inline bool mrw_pose_sequence_bounds(const mrw_renderer *renderer, const mrw_pose_desc *desc,
                                            mrw_bounds *bounds, mrw_error *error)
{
    return mrw_pose_sequence_bounds_sized(renderer, desc, sizeof *desc, bounds, error);
}

/* The smallest box round one body. It costs a step for each vertex: use it to frame. */
MRW_API bool mrw_pose_tight_bounds(const mrw_renderer *renderer, mrw_model_id model,
                                   const mrw_transform *bones, uint32_t body, mrw_bounds *bounds,
                                   mrw_error *error);

/* The frame that an entity shows: it was at `cycle` (0 to 256) `seconds` ago, and has played at
 * `rate` times the sequence's speed since. */
MRW_API float mrw_sequence_frame(const mrw_sequence_info *sequence, float cycle, float rate,
                                 float seconds);

/* The events that playing passes from one time to another, in the order that it passes them.
 * Returns their number, and writes the first `capacity`.
 *
 * A time is in frames, which is seconds * fps, and is not wrapped: a loop's events come again in
 * each cycle, and `to` before `from` plays backwards. An event lies just after the start of its
 * frame, or just before it for the last frame. So playing from 0 to the end passes all of them, and
 * intervals that join give each one once. */
MRW_API uint32_t mrw_sequence_events_between(const mrw_sequence_info *sequence, double from,
                                             double to, const mrw_event_info **events,
                                             uint32_t capacity);

/* The input that turns or moves a controller's bone by `value`. An input of 0 is seldom at rest: it
 * twists a player's spine right round. The result is not held within 0 to 255. */
MRW_API float mrw_controller_input(const mrw_controller_info *controller, float value);

/* The weight of the previous sequence, `seconds` after a change. It reaches 0 at 0.2 s. */
MRW_API float mrw_cross_fade_weight(float seconds);

/* What a player's legs remember between frames. Start it zeroed. */
typedef struct mrw_gait {
    float yaw;   /* draw the model at this yaw */
    float twist; /* from the legs to the view, -120 to 120 */
    float frame; /* for mrw_pose_desc.gait_frame */
} mrw_gait;

/* Turns and steps the legs, given the `sequence` that they play. */
MRW_API void mrw_gait_advance(mrw_gait *gait, const mrw_sequence_info *sequence, mrw_vec3 velocity,
                              float view_yaw, float seconds);

/* Makes a player walk by `gait` and aim up or down by `pitch`, as an entity's angles give it: a
 * third of the view's. Sets the angles, gait frame, blends and controllers of `pose`, whose
 * playback is of `sequence`. Nine blends follow Counter-Strike, anything else Half-Life. */
MRW_API void mrw_gait_apply(const mrw_gait *gait, const mrw_sequence_info *sequence, float pitch,
                            mrw_pose_desc *pose);

MRW_END_DECLARATIONS

#endif
