/* A game folder with no end. N.mdl is a model of a few squares, and every fourth has a document.
 * N.tga is an image. All are made from their number when they are opened. */
#ifndef TESTS_ENDURANCE_GENERATED_FILES_H
#define TESTS_ENDURANCE_GENERATED_FILES_H

#include "support/testing.h"

#define GENERATED_KINDS 24 /* models and images repeat after this many */
#define GENERATED_MAX_TEXTURES 3

extern const mrw_files generated_files;

/* Gives them to some models. Off at first: a real driver is slow to compile their programs. */
extern bool generated_weights_and_ink;

/* The caller frees it. */
sample_files generated_model(uint32_t number, const char *name);

/* How many times longer than usual the tests should run: MARROW_ENDURANCE, or 1. */
uint32_t endurance_factor(void);

#endif
