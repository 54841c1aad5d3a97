/* Reads the frame that the engine is drawing. */
#ifndef MRW_CLIENT_SCREENSHOT_H
#define MRW_CLIENT_SCREENSHOT_H

#include <marrow/diagnostics.h>
#include <marrow/gl.h>

/* A frame in memory. Whoever takes it releases it. */
typedef struct screenshot {
    uint8_t *pixels; /* BGR, bottom row first; NULL if there is no picture */
    int width, height;
} screenshot;

/* Takes the viewport, and leaves GL's state as it was. Needs GL 3.3. */
screenshot screenshot_take(mrw_gl_function (*get_proc_address)(void *, const char *), void *user);
void screenshot_release(screenshot *shot);

bool screenshot_write_tga(const screenshot *shot, mrw_writer writer);

#endif
