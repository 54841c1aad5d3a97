/* Animated pictures, which loop for ever: GIF and WebP. Failures are reported. */
#ifndef MARROW_CLI_ANIMATION_H
#define MARROW_CLI_ANIMATION_H

#include "picture.h"

/* Browsers slow a shorter frame down to a tenth of a second. */
#define SHORTEST_FRAME_SECONDS 0.02

/* What to write, and where its frames come from. */
typedef struct animation {
    const char *path;
    uint32_t width, height;
    uint32_t frame_count;
    double frame_seconds; /* from the shortest to a minute */
    bool transparent;
    mrw_rgb background;
    /* Fills a picture, premultiplied. The frames are asked for in order, and may be again. */
    bool (*draw)(void *user, uint32_t frame, picture *image);
    void *user;
} animation;

/* By its ending. NULL is none. */
bool is_animation_path(const char *path);

/* Whether this build has its format, and it is within the limit. */
bool check_animation(const animation *wanted);

/* It must have passed the check. */
bool write_animation(const animation *wanted);

#endif
