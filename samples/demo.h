/* The demo: a squad in a hangar. */
#ifndef SAMPLES_DEMO_H
#define SAMPLES_DEMO_H

#include <stdio.h>

/* Prints it as a scene file, which names models that lie beside it. */
void sample_print_demo(FILE *file);

#endif
