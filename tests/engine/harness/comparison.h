/* Compares what Marrow draws with what the engine draws, in one frozen frame. */
#ifndef TESTS_ENGINE_COMPARISON_H
#define TESTS_ENGINE_COMPARISON_H

#include "engine.h"

/* The percentage of the models' pixels that must be within 4 of the engine's in every channel. */
#define AGREEMENT 99.0
#define FEWEST_MODEL_PIXELS 500

/* The game must be frozen. Takes NAME_empty.png with no studio models, NAME_covered.png with their
 * bare triangles, NAME_off.png as the engine draws them, and NAME_on.png and a dump as
 * Marrow does. */
void script_comparison(const char *name);

typedef struct comparison {
    int model_pixels; /* those where either picture differs from the empty one */
    double percent_agreeing;
    int changed_outside; /* pixels that differ at all, and touch none of the engine's models */
} comparison;

/* Also writes NAME_difference.png: red for disagreeing, and green for changed outside. */
comparison compare_shots(const char *name);

/* The dump's text, valid until the next file is read. */
const char *read_dump(const char *name);

/* Prints the figures. True if the pictures agree, and Marrow drew every body part itself. */
bool comparison_passes(const char *name);

/* The same, where Marrow may hand any body part back to the engine. */
bool pictures_agree(const char *name);

/* How many pixels differ at all between FIRST.png and SECOND.png. */
int count_changed_pixels(const char *first, const char *second);

/* The same pixels: where they lie, inclusive, and their mean colour in the second picture. */
typedef struct change {
    int count, left, right;
    double red, green, blue;
} change;

change find_change(const char *first, const char *second);

/* Runs the engine with the plugin. The test fails if there is a GL error. */
const char *run_without_gl_error(void);

#endif
