/* The engines' shading, in double precision. It shares no code with Marrow, so that each checks the
 * other. */
#ifndef TESTS_PIXEL_FORMULAS_H
#define TESTS_PIXEL_FORMULAS_H

#include <marrow/shading.h>

#define DEFAULT_GAMMA ((mrw_gamma){2.5f, 2, 2.5f, 0})
#define NEUTRAL_GAMMA ((mrw_gamma){2.5f, 2.5f, 2.5f, 0})

/* Each channel runs from 0 to 255. */
typedef struct color {
    double r, g, b;
} color;

color color_of(mrw_rgb rgb);
color gray(double level);
color scaled(color value, double factor);
color added(color a, color b); /* saturates */
color mixed(color from, color to, double share);

/* A skin's colour in an ambient light of 255, under the neutral gamma. */
color fully_lit(mrw_rgb skin);

double texture_table(mrw_gamma gamma, int index); /* 0 to 255 */
double light_table(mrw_gamma gamma, int index);   /* 0 to 1023 */

/* Light from 0 to 255 at a vertex, given its normal's dot product with the light's direction. */
double light_level(double ambient, double shade, double cosine);

/* What such a level multiplies a skin by. */
double brightness(mrw_shading shading, mrw_gamma gamma, double level);

/* A chrome texel, for a normal in the world whose bone is at `bone`. */
typedef struct texel_position {
    double s, t;
} texel_position;
texel_position chrome_texel(mrw_vec3 normal, mrw_vec3 bone, mrw_vec3 eye, mrw_vec3 view_right);

#endif
