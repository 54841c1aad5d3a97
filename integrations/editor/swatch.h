/* Small square pictures of skins and images, for lists and buttons. Each is SWATCH_SIDE squared
 * RGBA pixels, top row first; NULL means that there is no such picture. */
#ifndef MARROW_EDITOR_SWATCH_H
#define MARROW_EDITOR_SWATCH_H

#include "workspace.h"

#define SWATCH_SIDE 64

GBytes *swatch_of_skin(const workspace *space, uint32_t texture);

/* The game's file of that path, or else the stock image. */
GBytes *swatch_of_image(const workspace *space, const char *path);

#endif
