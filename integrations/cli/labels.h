/* Text on a picture. The font has only ASCII, so any other character becomes a question mark. */
#ifndef MARROW_CLI_LABELS_H
#define MARROW_CLI_LABELS_H

#include "picture.h"

#define LINE_HEIGHT 12u

/* A part of a picture, to which all drawing is clipped. */
typedef struct area {
    picture *image;
    uint32_t left, top, width, height;
    uint32_t zoom; /* pixels to each of the font's */
} area;

void fill_area(area place, mrw_rgb color);

/* One centred line. If it is too long it loses its start, since paths differ at their ends. */
void write_label(area place, mrw_rgb color, const char *text, size_t length);

/* As many lines as it takes, broken between words. */
void write_paragraph(area place, mrw_rgb color, const char *text);

#endif
