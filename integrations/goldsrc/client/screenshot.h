/* Reads the frame that the engine is drawing. */
#ifndef MRW_CLIENT_SCREENSHOT_H
#define MRW_CLIENT_SCREENSHOT_H

#include "client/engine_gl.h"

#include <marrow/diagnostics.h>

typedef struct screenshot {
    uint8_t *pixels; /* BGR, bottom row first; NULL if there is no picture */
    int width, height;
} screenshot;

/* Takes the viewport, and leaves GL's state as it was. Needs GL 3.3. */
screenshot screenshot_take(const engine_gl *engine);
void screenshot_release(screenshot *shot);

bool screenshot_write_tga(const screenshot *shot, mrw_writer writer);

#endif
