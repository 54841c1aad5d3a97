/* How the model is being looked at: camera, light, playback and pointer. It knows no toolkit.
 * Places and distances are in pixels, rightwards and downwards from the upper left. */
#ifndef MARROW_EDITOR_VIEWER_H
#define MARROW_EDITOR_VIEWER_H

#include <marrow/preview_controls.h>

#define NO_TEXTURE (-1)

/* How the model is shown: its pose, the camera and the light. Part of the editor. */
typedef struct viewer {
    mrw_preview_model model; /* its place is that of the weapon view, and its fov the game's */
    uint32_t show;           /* MRW_SHOW_* */
    mrw_orbit orbit;
    mrw_transport transport;
    mrw_lamp lamp;
    float sun_speed;
    float top_hue, bottom_hue;
    float time;
    bool weapon_view, obstacle, compare, sun_moves;

    mrw_bounds bounds;
    bool fitted; /* the camera follows the size of the picture, until it is zoomed or panned */

    bool has_pointer, dragging;
    float pointer_x, pointer_y;
} viewer;

viewer viewer_default(void);

/* Keeps the light and the switches. `path` must last until the next call; NULL shows nothing. */
void viewer_show(viewer *self, mrw_preview *preview, const char *path, uint32_t sequence);

/* Brings all of the model into view, from where the camera is. */
void viewer_frame(viewer *self, mrw_preview *preview);

void viewer_turn(viewer *self, float right, float down);
void viewer_pan(viewer *self, float right, float down);
void viewer_zoom(viewer *self, float steps);
mrw_preview_camera viewer_camera(const viewer *self);

/* `sequence` may be NULL. */
void viewer_advance(viewer *self, const mrw_sequence_info *sequence, float seconds);

/* Fills a framebuffer of this size, and gives the texture under the pointer or NO_TEXTURE. */
bool viewer_draw(viewer *self, mrw_preview *preview, uint32_t framebuffer, int32_t width,
                 int32_t height, int32_t *hovered, mrw_error *error);

#endif
