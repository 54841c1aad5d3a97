/* Materials for the pixel tests' canvas. The current folder is the game's. In each text that these
 * take, single quotes stand for double ones. */
#ifndef TESTS_SURFACES_MATERIALS_H
#define TESTS_SURFACES_MATERIALS_H

#include "pixel/quads.h"

/* As CANVAS_RUN, in a scratch folder of this name. */
#define MATERIALS_RUN(name, tests, argc, argv)                                                     \
    (enter_game_folder(name, argc, argv), CANVAS_RUN(tests, argc, argv))
void enter_game_folder(const char *name, int argc, char **argv);

/* Valid for the next few calls. */
__attribute__((format(printf, 1, 2))) const char *json(const char *format, ...);

typedef struct texel {
    uint8_t r, g, b, a;
} texel;

typedef struct image {
    int width, height;
    const texel *texels; /* top row first */
} image;

/* Each writes a file, and has the renderer read it again. */
void save_text(const char *path, const char *text);
void save_image(const char *path, image pixels);
void save_plain_image(const char *path, texel value);

/* Every byte is random, but for an opaque alpha. Valid for the next few calls. */
image speckles(int width, int height, uint32_t seed);

/* A repeating, bilinear sampler with box-filtered levels, in double precision. */
color sample(image pixels, int level, double u, double v);

mrw_material_id material_of(const char *program, const char *parameters);

/* The draw with this material on each texture. It is valid for the next few dozen calls. */
mrw_draw_desc with_material(mrw_draw_desc draw, mrw_material_id material);
#define STUDIO(draw, ...) with_material(draw, material_of("studio", json(__VA_ARGS__)))
#define FINISH(draw, ...) with_material(draw, material_of("weapon_finish", json(__VA_ARGS__)))
#define CEL(draw, ...) with_material(draw, material_of("cel", json(__VA_ARGS__)))
#define NORMAL_MAP(draw, ...) with_material(draw, material_of("normal_map", json(__VA_ARGS__)))

/* The sheet is a square of 64 pixels in the middle of the canvas, which its skin covers once. */
#define SHEET_SIDE 64
#define SHEET(...) QUAD(.size = SHEET_SIDE, __VA_ARGS__)

typedef struct spot {
    int x, y;    /* of the pixel, as the canvas counts them */
    double u, v; /* at its centre */
    int visited;
} spot;

/* Moves to the sheet's next pixel, from a zeroed spot. It gives false after the last. */
bool next_spot(spot *at);

double dot(mrw_vec3 a, mrw_vec3 b);
double cosine(mrw_vec3 a, mrw_vec3 b);
mrw_vec3 unit(mrw_vec3 vector);

/* The normal's cosine with the half vector, at the centre of a pixel. */
double facing(mrw_vec3 normal, mrw_vec3 light, int x, int y);

/* A white sheet whose normal at a point is along (x, y, height). */
mrw_draw_desc load_dome(float height);

color product(color a, color b); /* b is a share of 255 */

/* What a colour of an image comes to in the canvas's ambient light of 255. */
color in_full_light(color value);

#endif
