/* The cameras, the light and the playback of a model viewer, as plain values and pure functions.
 * A host keeps the values, feeds them its input, and puts them in a scene: see preview.h.
 *
 * Pointer movement is in pixels, rightwards and upwards. A wheel step is positive to come closer.
 * Input that is not finite changes nothing.
 *
 * Threads: any. */
#ifndef MARROW_PREVIEW_CONTROLS_H
#define MARROW_PREVIEW_CONTROLS_H

#include <marrow/preview.h>

MRW_BEGIN_DECLARATIONS

/* Whether a press that has moved this far is no longer a click: from 4 pixels. */
MRW_API bool mrw_pointer_is_dragging(float right, float up);

/* A camera that circles a point. */
typedef struct mrw_orbit {
    mrw_vec3 target;
    float yaw;      /* where the eye is: at 0 it is on the +X side, and faces a model */
    float pitch;    /* of the eye above the target, -89 to 89 */
    float distance; /* 4 to 4096 */
} mrw_orbit;

/* At yaw 0 and pitch 15, framing the origin. */
MRW_API mrw_orbit mrw_orbit_default(void);

/* Aims at the centre from 2.8 half-diagonals away. An empty box counts as 24 round the origin. */
MRW_API void mrw_orbit_frame(mrw_orbit *orbit, mrw_bounds bounds);

/* Adds to the angles. */
MRW_API void mrw_orbit_turn(mrw_orbit *orbit, float yaw, float pitch);
MRW_API void mrw_orbit_zoom(mrw_orbit *orbit, float steps);

/* The scene follows the pointer, by 0.002 of the distance for each pixel. */
MRW_API void mrw_orbit_pan(mrw_orbit *orbit, float right, float up);

/* With a field of view of 60. */
MRW_API mrw_preview_camera mrw_orbit_camera(const mrw_orbit *orbit);

/* The weapon view: these move a model in camera space, and the camera stays. */

/* Adds to the angles. */
MRW_API void mrw_weapon_turn(mrw_preview_model *model, float yaw, float pitch);

/* The model follows the pointer, by 0.02 units for each pixel. */
MRW_API void mrw_weapon_shift(mrw_preview_model *model, float right, float up);

/* Narrows or widens its field of view, within 40 to 140. */
MRW_API void mrw_weapon_zoom(mrw_preview_model *model, float steps);

/* Zeroed is paused at the start. */
typedef struct mrw_transport {
    float position; /* for mrw_preview_model */
    float speed;    /* 0.25 to 2; 0 means 1 */
    bool playing;
} mrw_transport;

/* Every sequence loops. A step counts as 0.1 s at most, so a stall skips nothing. */
MRW_API void mrw_transport_advance(mrw_transport *transport, const mrw_sequence_info *sequence,
                                   float seconds);

typedef enum mrw_lamp_preset {
    MRW_LAMP_NEUTRAL, /* half ambient, half from overhead */
    MRW_LAMP_AMBIENT, /* no shading at all */
    MRW_LAMP_GRAZING  /* strong and level, from +X */
} mrw_lamp_preset;

/* Anything that is not a preset gives the neutral one. */
MRW_API mrw_lamp mrw_lamp_from_preset(mrw_lamp_preset preset);

/* The light that models get from a lamp. */
MRW_API mrw_light mrw_lamp_light(const mrw_lamp *lamp);

/* For drawing an indicator: the unit vector towards the lamp as the camera sees it. X is right, Y
 * is up, and Z points out of the screen. */
MRW_API mrw_vec3 mrw_lamp_bearing(const mrw_lamp *lamp, const mrw_preview_camera *camera);

/* The moving sun. Starting it lifts or lowers a lamp to 35 degrees, unless it is at 5 to 80. */
MRW_API void mrw_sun_start(mrw_lamp *lamp);

/* Circles at 15 degrees a second times `speed`, which is 0.25 to 4; 0 means 1. */
MRW_API void mrw_sun_advance(mrw_lamp *lamp, float speed, float seconds);

MRW_END_DECLARATIONS

#endif
