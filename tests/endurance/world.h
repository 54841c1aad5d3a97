/* A game folder with no end. N.mdl is a model of a few squares, and every fourth has a document.
 * N.tga is an image. All are made from their number when they are opened. */
#ifndef TESTS_ENDURANCE_WORLD_H
#define TESTS_ENDURANCE_WORLD_H

#include "support/testing.h"

#define WORLD_KINDS 24 /* models and images repeat after this many */
#define WORLD_MAX_TEXTURES 3

extern const mrw_files world_files;

/* The caller frees it. */
sample_files world_model(uint32_t number, const char *name);

/* How many times longer than usual the tests should run: MARROW_ENDURANCE, or 1. */
uint32_t world_endurance(void);

#endif
