/* The camera and the light of a portrait. */
#ifndef MARROW_CLI_FRAMING_H
#define MARROW_CLI_FRAMING_H

#include "portrait.h"

/* Places one camera for all the shots. A flat model, such as a gun, is seen from its broad side.
 * It draws, to find a side that shows. Reports a failure. */
bool frame_portrait(scene *shown, const portrait *wanted, mrw_renderer *renderer,
                    mrw_offscreen *offscreen);

#endif
