/* A model that is plain enough to predict what each option does to its picture. */
#ifndef TESTS_TOOLS_FLAG_MODEL_H
#define TESTS_TOOLS_FLAG_MODEL_H

#include "support/testing.h"

/* A square of 16 units at X = 0, seen from +X, on a bone called "pole". Body 1 is half as wide.
 * Skin 0 is red and skin 1 green. In three frames, sequence 1, "rise", lifts it by 16 units. */
sample_model flag_model(const char *name);

#endif
