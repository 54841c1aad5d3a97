/* A preview on the pixel tests' stage. Its camera is 64 units above the origin with a field of view
 * of 90, so that at Z = 0 one unit is one pixel, +X is right and +Y is up, as on the stage. */
#ifndef TESTS_PREVIEW_BOOTH_H
#define TESTS_PREVIEW_BOOTH_H

#include "fixtures.h"
#include "pixel/quads.h"

enum {
    BOOTH_MIDDLE = STAGE_SIDE / 2
};

/* Each test starts with an empty scene over SLATE, in an even light. */
typedef struct booth_state {
    mrw_preview *preview;
    mrw_preview_scene scene;
    mrw_preview_model models[8];
    const mrw_preview_result *result;
} booth_state;

extern booth_state booth;

#define BOOTH_TEST(name) cmocka_unit_test_setup_teardown(name, booth_open, booth_close)
int booth_open(void **state);
int booth_close(void **state);

/* Adds a model that was loaded on the stage to the scene. */
mrw_preview_model *booth_add(mrw_draw_desc loaded);

/* In camera space, facing the camera from this distance. */
mrw_preview_model *booth_hold(mrw_draw_desc loaded, float distance);

/* A `studio` material with these parameters, such as "\"uNoise\": 0.5". It lasts for the test. */
const mrw_material_id *booth_material(const char *parameters);

/* Clears the stage to transparent black, draws the scene, and reads the picture. */
void booth_show(void);

/* A skin's colour in the booth's light. */
color booth_lit(mrw_rgb skin);

/* The rectangle round the pixels of this colour, which must be filled, is as given on the stage. */
#define assert_patch(expected, left, bottom, width, height)                                        \
    booth_check_patch(expected, (mrw_rectangle){left, bottom, width, height}, __FILE__, __LINE__)
void booth_check_patch(color expected, mrw_rectangle area, const char *file, int line);
bool booth_pixel_is(int x, int y, color expected);

#endif
