/* The 256 colours that best stand for a series of pictures. */
#ifndef MARROW_CLI_PALETTE_H
#define MARROW_CLI_PALETTE_H

#include "picture.h"

#define PALETTE_SIZE 256

/* Colour 0 is the background, exactly, or else stands for all that is under half opaque. */
typedef struct palette {
    mrw_rgb colors[PALETTE_SIZE];
    bool transparent;
    struct color_bin *histogram; /* is kept */
} palette;

/* NULL is a transparent background. */
palette new_palette(const mrw_rgb *background);

/* In this order: count every picture, choose once, then index the same pictures. Indexing leaves a
 * byte for each pixel at the start of `pixels`. */
void count_colors(palette *self, const picture *image);
void choose_colors(palette *self);
void index_colors(const palette *self, picture *image);

#endif
