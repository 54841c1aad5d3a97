/* A preview on the pixel tests' canvas. Its camera is 64 units above the origin with a field of
 * view of 90, so that at Z = 0 one unit is one pixel, +X is right and +Y is up, as on the canvas.
 */
#ifndef TESTS_PREVIEW_VIEWER_H
#define TESTS_PREVIEW_VIEWER_H

#include "fixtures.h"
#include "pixel/quads.h"

enum {
    VIEWER_MIDDLE = CANVAS_SIDE / 2
};

/* Each test starts with an empty scene over SLATE, in an even light. */
typedef struct viewer_state {
    mrw_preview *preview;
    mrw_preview_scene scene;
    mrw_preview_model models[8];
    const mrw_preview_result *result;
} viewer_state;

extern viewer_state viewer;

#define VIEWER_TEST(name) cmocka_unit_test_setup_teardown(name, viewer_open, viewer_close)
int viewer_open(void **state);
int viewer_close(void **state);

/* Adds a model that was loaded on the canvas to the scene. */
mrw_preview_model *viewer_add(mrw_draw_desc loaded);

/* In camera space, facing the camera from this distance. */
mrw_preview_model *viewer_hold(mrw_draw_desc loaded, float distance);

/* A `studio` material with these parameters, such as "\"uNoise\": 0.5". It lasts for the test. */
const mrw_material_id *viewer_material(const char *parameters);

/* Clears the canvas to transparent black, draws the scene, and reads the picture. */
void viewer_show(void);

/* A skin's colour in the viewer's light. */
color viewer_lit(mrw_rgb skin);

/* The rectangle round the pixels of this colour, which must be filled, is as given on the canvas.
 */
#define assert_patch(expected, left, bottom, width, height)                                        \
    viewer_check_patch(expected, (mrw_rectangle){left, bottom, width, height}, __FILE__, __LINE__)
void viewer_check_patch(color expected, mrw_rectangle area, const char *file, int line);
bool viewer_pixel_is(int x, int y, color expected);

#endif
