/* Keeps the combinations of bound textures few, for a backend that sets `fixed_slot_layouts`.
 *
 * A host's textures are sorted into classes, and a batch takes one of a few layouts, each of which
 * gives every slot a class for good. A slot that a batch does not need gets a dummy texture. */
#ifndef MRW_GPU_SLOT_LAYOUTS_H
#define MRW_GPU_SLOT_LAYOUTS_H

#include "core/gpu/device.h"

#define MRW_TEXTURE_CLASSES 16

/* Past the first few, only a class that no layout has makes a new one. */
#define MRW_FREE_LAYOUTS 6
#define MRW_MOST_LAYOUTS (MRW_FREE_LAYOUTS + MRW_TEXTURE_CLASSES)

/* How many slots each class has. They lie in the order of the classes. */
typedef struct mrw_slot_layout {
    uint8_t counts[MRW_TEXTURE_CLASSES];
} mrw_slot_layout;

/* The classes and the layouts that are known so far. The store owns it. Zeroed is empty. */
typedef struct mrw_slot_layouts {
    uint32_t signatures[MRW_TEXTURE_CLASSES];
    mrw_gpu_name dummies[MRW_TEXTURE_CLASSES];
    uint32_t class_count;
    mrw_slot_layout layouts[MRW_MOST_LAYOUTS];
    uint32_t layout_count;
} mrw_slot_layouts;

/* A texture past the last class gets that one, which costs only time. */
bool mrw_slot_layouts_classify(mrw_slot_layouts *known, mrw_device *device, mrw_gpu_name texture,
                               uint8_t *texture_class, mrw_error *error);

/* Whether a layout holds, or may be made to hold, these textures. */
bool mrw_slot_layouts_allow(const mrw_slot_layouts *known, const mrw_slot_layout *wanted);

/* Returns the number of a layout of `slot_count` slots for textures that are allowed. */
uint8_t mrw_slot_layouts_choose(mrw_slot_layouts *known, const mrw_slot_layout *wanted,
                                uint32_t slot_count);

/* Writes a dummy texture for each slot. */
void mrw_slot_layouts_fill(const mrw_slot_layouts *known, uint8_t layout, mrw_gpu_name *textures);

void mrw_slot_layouts_release(mrw_slot_layouts *known, mrw_device *device);

#endif
