#include "core/gpu/slot_layouts.h"

#include "core/base/base.h"

bool mrw_slot_layouts_classify(mrw_slot_layouts *known, mrw_device *device, mrw_gpu_name texture,
                               uint8_t *texture_class, mrw_error *error)
{
    if (!mrw_device_check_current(device, error))
        return false;
    mrw_backend *backend = device->backend;
    uint32_t signature = backend->commands->describe_texture(backend, texture).signature;
    uint8_t found = 0;
    while (found < known->class_count && known->signatures[found] != signature &&
           found < MRW_TEXTURE_CLASSES - 1)
        found++;
    if (found == known->class_count) {
        known->dummies[found] = backend->commands->create_dummy_texture(backend, texture);
        if (!known->dummies[found])
            return MRW_FAIL(error, MRW_ERROR_OUT_OF_MEMORY,
                            "the GL driver has no memory for a texture");
        known->signatures[known->class_count++] = signature;
    }
    *texture_class = found;
    return true;
}

static bool holds(const mrw_slot_layout *layout, const mrw_slot_layout *wanted)
{
    bool held = true;
    for (int i = 0; i < MRW_TEXTURE_CLASSES; i++)
        held &= wanted->counts[i] <= layout->counts[i];
    return held;
}

/* The count of layouts if there is none. */
static uint8_t find_layout(const mrw_slot_layouts *known, const mrw_slot_layout *wanted)
{
    uint8_t layout = 0;
    while (layout < known->layout_count && !holds(&known->layouts[layout], wanted))
        layout++;
    return layout;
}

static bool has_new_class(const mrw_slot_layouts *known, const mrw_slot_layout *wanted)
{
    for (int i = 0; i < MRW_TEXTURE_CLASSES; i++) {
        mrw_slot_layout one = {0};
        one.counts[i] = 1;
        if (wanted->counts[i] > 0 && find_layout(known, &one) == known->layout_count)
            return true;
    }
    return false;
}

bool mrw_slot_layouts_allow(const mrw_slot_layouts *known, const mrw_slot_layout *wanted)
{
    return known->layout_count < MRW_FREE_LAYOUTS ||
           find_layout(known, wanted) < known->layout_count || has_new_class(known, wanted);
}

/* Spare slots go first to the classes that have none, then to the others in proportion. */
static mrw_slot_layout padded(const mrw_slot_layout *wanted, uint32_t class_count, uint32_t spare)
{
    mrw_slot_layout layout = *wanted;
    for (uint32_t i = 0; i < class_count && spare > 0; i++) {
        if (layout.counts[i] == 0) {
            layout.counts[i] = 1;
            spare--;
        }
    }
    for (uint32_t i = 0; spare > 0; i = i + 1 < class_count ? i + 1 : 0) {
        uint32_t share = wanted->counts[i] < spare ? wanted->counts[i] + 1u : spare;
        layout.counts[i] += (uint8_t)share;
        spare -= share;
    }
    return layout;
}

uint8_t mrw_slot_layouts_choose(mrw_slot_layouts *known, const mrw_slot_layout *wanted,
                                uint32_t slot_count)
{
    uint8_t layout = find_layout(known, wanted);
    if (layout < known->layout_count)
        return layout;
    assert(mrw_slot_layouts_allow(known, wanted));
    assert(known->layout_count < MRW_MOST_LAYOUTS && known->class_count > 0);
    for (uint32_t i = 0; i < known->class_count; i++)
        slot_count -= wanted->counts[i];
    known->layouts[known->layout_count++] = padded(wanted, known->class_count, slot_count);
    return layout;
}

void mrw_slot_layouts_fill(const mrw_slot_layouts *known, uint8_t layout, mrw_gpu_name *textures)
{
    assert(layout < known->layout_count);
    for (uint32_t i = 0; i < known->class_count; i++) {
        for (uint32_t slot = 0; slot < known->layouts[layout].counts[i]; slot++)
            *textures++ = known->dummies[i];
    }
}

void mrw_slot_layouts_release(mrw_slot_layouts *known, mrw_device *device)
{
    for (uint32_t i = 0; i < known->class_count; i++)
        mrw_device_delete(device, MRW_OBJECT_TEXTURE, &known->dummies[i]);
    *known = (mrw_slot_layouts){0};
}
