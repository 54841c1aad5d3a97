/* Where other engines and plugins look for the images that replace a model's skins. */
#ifndef MRW_REPLACEMENT_SKINS_CONVENTIONS_H
#define MRW_REPLACEMENT_SKINS_CONVENTIONS_H

#include "core/material/replacement.h"

mrw_skin_hook mrw_skins_find;

#endif
