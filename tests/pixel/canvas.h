/* What the pixel tests draw on: an offscreen context of the variant that the program was given, and
 * an orthographic camera above the origin. One unit is one pixel, +X is right and +Y is up. */
#ifndef TESTS_PIXEL_CANVAS_H
#define TESTS_PIXEL_CANVAS_H

#include "formulas.h"
#include "support/testing.h"

#include <gl_loader.h>

#define CANVAS_SIDE 128
#define CANVAS_EYE_HEIGHT 100.0f /* Z = 0 is halfway through the depth range */

typedef struct picture {
    uint8_t rgba[CANVAS_SIDE][CANVAS_SIDE][4]; /* top row first */
    float depth[CANVAS_SIDE][CANVAS_SIDE];     /* bottom row first; zeros with MSAA */
} picture;

/* Each test starts with the default pass and renderer, over transparent black. */
typedef struct canvas_state {
    mrw_offscreen_desc variant;
    mrw_offscreen *offscreen;
    mrw_gl_api gl;
    mrw_renderer *renderer;
    mrw_shading shading;
    mrw_pass_desc pass;
    mrw_rgb background;
    picture picture; /* of the last frame */
} canvas_state;

extern canvas_state canvas;

#define CANVAS_TEST(name) cmocka_unit_test_setup(name, canvas_reset)
#define CANVAS_RUN(tests, argc, argv)                                                              \
    (canvas_open(argc, argv), cmocka_run_group_tests(tests, NULL, canvas_close))
void canvas_open(int argc, char **argv);
int canvas_reset(void **state);
int canvas_close(void **state);

/* Switches to an empty renderer with this shading, filter, mipmaps and queue budget. Its gamma
 * changes neither skins nor light. Renderers are kept, because compiling is most of a
 * test's time. */
void canvas_use(mrw_renderer_desc desc);
void canvas_use_shading(mrw_shading shading);

/* Tells the renderers that the context is lost, and gives them a new one. */
void canvas_replace_context(void);

/* Looks down from `eye`, and frames the same square wherever that is. */
mrw_camera canvas_camera(mrw_vec3 eye);

/* Draws inside an open pass. */
typedef void canvas_scene(const void *user);

void canvas_clear(void);
void canvas_pass(canvas_scene *scene, const void *user);
void canvas_read(void); /* fails on any GL error */

/* Clears, runs a pass and reads the picture. */
void canvas_frame(mrw_schedule schedule, canvas_scene *scene, const void *user);

/* A frame under each schedule, all of which must agree. The merged one is last. */
void canvas_play(canvas_scene *scene, const void *user);

typedef struct draw_list {
    const mrw_draw_desc *draws;
    size_t count;
} draw_list;

void canvas_draw(const mrw_draw_desc *draw);
void canvas_draw_list(const void *list);

#define DRAWS(...)                                                                                 \
    (&(draw_list){(mrw_draw_desc[]){__VA_ARGS__}, COUNT_OF(((mrw_draw_desc[]){__VA_ARGS__}))})
#define SHOW(...) canvas_play(canvas_draw_list, DRAWS(__VA_ARGS__))

/* The pixel whose lower left corner is at this point of the world. */
const uint8_t *canvas_pixel(int x, int y);
float canvas_depth(int x, int y);

/* The default allows for truncation in a gamma table, and then rounding in the framebuffer. */
#define assert_color(x, y, expected) assert_color_within(x, y, expected, 1.5)
#define assert_color_within(x, y, expected, tolerance)                                             \
    canvas_check_color(x, y, expected, tolerance, __FILE__, __LINE__)
void canvas_check_color(int x, int y, color expected, double tolerance, const char *file, int line);

#define assert_empty(x, y) assert_color_within(x, y, color_of(canvas.background), 0)
#define assert_depth(x, y, expected) assert_float_equal(canvas_depth(x, y), (expected), 1e-4f)

/* Both count pixels: those of the last frame that were drawn on, and those that differ from
 * `other` by more than `tolerance` in a channel. */
int canvas_count_covered(void);
int canvas_count_different(const picture *other, int tolerance);

/* Two empty pictures prove nothing, so they fail too. */
#define assert_picture(expected, tolerance)                                                        \
    canvas_check_picture(expected, tolerance, __FILE__, __LINE__)
void canvas_check_picture(const picture *expected, int tolerance, const char *file, int line);

#endif
