/* Measures PNG files. The test fails if one cannot be read. */
#ifndef TESTS_TOOLS_PICTURES_H
#define TESTS_TOOLS_PICTURES_H

#include "support/testing.h"

typedef struct survey {
    int width, height, channels;
    uint8_t corner[4];            /* the top left pixel, which is taken as the background */
    int covered;                  /* pixels that are not the background */
    int translucent;              /* pixels whose alpha is neither 0 nor 255 */
    int left, top, right, bottom; /* of the covered pixels, inclusive */
    double mean[3];               /* their red, green and blue */
} survey;

survey survey_picture(const char *path);

/* It covers some pixels, and none on an edge. */
bool is_framed(survey picture);

/* Of the pixels where either picture is not `background`, the percentage that are within
 * `tolerance` in every channel. The test fails if there are none. */
double percent_agreeing(const char *first, const char *second, mrw_rgb background, int tolerance);

/* Exactly, over the background of the first. The test fails if both are empty. */
bool same_picture(const char *first, const char *second);

#endif
