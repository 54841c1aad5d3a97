#include "addons/diagnostics/host_clock.h"
#include "addons/diagnostics/output.h"
#include "core/base/base.h"
#include "core/base/memory.h"

#include <math.h>

struct mrw_light_watch {
    mrw_light_watch_desc desc;
    uint64_t start_ns;
    mrw_light_watch_totals totals;
};

mrw_light_watch *mrw_light_watch_create_sized(const mrw_light_watch_desc *desc, size_t desc_size,
                                              mrw_error *error)
{
    mrw_light_watch_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!isfinite(given.seconds) || given.seconds < 0) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "the watch's seconds are negative or not finite");
        return NULL;
    }
    if (given.seconds == 0)
        given.seconds = 10;
    if (!mrw_allocator_resolve(&given.allocator, error))
        return NULL;
    mrw_light_watch *watch = mrw_allocate(&given.allocator, 1, sizeof *watch, error);
    if (watch)
        *watch = (mrw_light_watch){.desc = given, .start_ns = mrw_read_clock(&given.clock)};
    return watch;
}

void mrw_light_watch_destroy(mrw_light_watch *watch)
{
    if (!watch)
        return;
    mrw_allocator allocator = watch->desc.allocator;
    mrw_release(&allocator, watch);
}

bool mrw_light_watch_is_over(const mrw_light_watch *watch)
{
    uint64_t elapsed_ns = mrw_read_clock(&watch->desc.clock) - watch->start_ns;
    return (double)elapsed_ns >= watch->desc.seconds * 1e9;
}

void mrw_light_watch_add_frame(mrw_light_watch *watch, const mrw_entity_light *lights,
                               uint32_t light_count)
{
    mrw_light_watch_totals *totals = &watch->totals;
    if (mrw_light_watch_is_over(watch))
        return;
    totals->frames++;
    if (light_count == 0)
        return;
    totals->lit_frames++;
    totals->most_at_once = MRW_MAX(totals->most_at_once, light_count);
    totals->last = lights[light_count - 1];
}

const mrw_light_watch_totals *mrw_light_watch_get_totals(const mrw_light_watch *watch)
{
    return &watch->totals;
}

bool mrw_light_watch_write(const mrw_light_watch *watch, mrw_writer writer, mrw_error *error)
{
    const mrw_light_watch_totals *totals = &watch->totals;
    mrw_output output = {.writer = writer};
    mrw_put_count(&output, "entity lights: frames=", totals->frames);
    mrw_put_count(&output, " lit_frames=", totals->lit_frames);
    mrw_put_count(&output, " most_at_once=", totals->most_at_once);
    if (totals->lit_frames > 0)
        mrw_put_light(&output, "\nlast light: ", &totals->last);
    mrw_put(&output, "\n");
    return mrw_output_finish(&output, error);
}
