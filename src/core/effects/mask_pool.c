#include "core/effects/mask_pool.h"

#include "core/base/error.h"
#include "core/base/memory.h"

static uint64_t pixels_of(const mrw_canvas *mask)
{
    return (uint64_t)mask->layout.width * mask->layout.height;
}

static mrw_canvas take(mrw_mask_pool *pool, mrw_canvas *mask)
{
    mrw_canvas taken = *mask;
    *mask = pool->idle[--pool->idle_count];
    return taken;
}

static bool create(mrw_mask_pool *pool, mrw_device *device, mrw_canvas_layout layout,
                   mrw_canvas *mask, mrw_error *error)
{
    mrw_canvas *idle = mrw_reserve(&device->allocator, pool->idle, &pool->capacity,
                                   pool->idle_count + pool->lent_count + 1, sizeof *idle, error);
    pool->idle = idle ? idle : pool->idle;
    *mask = (mrw_canvas){0};
    return idle && mrw_canvas_reserve(mask, device, layout, error);
}

bool mrw_mask_pool_borrow(mrw_mask_pool *pool, mrw_device *device, mrw_rectangle area,
                          uint32_t samples, mrw_canvas *mask, mrw_error *error)
{
    mrw_canvas_layout layout = {(uint32_t)area.width, (uint32_t)area.height, MRW_FORMAT_RGBA8,
                                MRW_FORMAT_DEPTH_FLOAT, samples};
    mrw_canvas *smallest = NULL;
    for (uint32_t i = 0; i < pool->idle_count; i++) {
        mrw_canvas *idle = &pool->idle[i];
        if (mrw_canvas_holds(idle, layout) && (!smallest || pixels_of(idle) < pixels_of(smallest)))
            smallest = idle;
    }
    if (smallest)
        *mask = take(pool, smallest);
    else if (!create(pool, device, layout, mask, error))
        return false;
    pool->lent_count++;
    return true;
}

void mrw_mask_pool_return(mrw_mask_pool *pool, mrw_canvas *mask)
{
    if (!mask->framebuffer)
        return;
    pool->idle[pool->idle_count++] = *mask;
    pool->lent_count--;
    *mask = (mrw_canvas){0};
}

bool mrw_mask_pool_compile(mrw_mask_pool *pool, mrw_device *device, mrw_error *error)
{
    static const mrw_step_source step = {
        "COPY_SAMPLES", {{"u_marks", MRW_UNIT_MARKS}, {"u_mark_depth", MRW_UNIT_MARK_DEPTH}}};
    return mrw_step_compile(&pool->copier, device, &step, &pool->failure, error);
}

bool mrw_mask_pool_copy(mrw_mask_pool *pool, mrw_device *device, const mrw_canvas *from,
                        const mrw_canvas *to, mrw_rectangle place, bool reversed_depth,
                        mrw_error *error)
{
    if (from->layout.samples == 0) {
        mrw_pixel_copy copy = {
            from->framebuffer, to->framebuffer, {0, 0, place.width, place.height},
            place.x,           place.y,         MRW_COPY_BOTH};
        return device->backend->commands->copy_pixels(device->backend, &copy) ||
               MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "the GL driver refuses to copy a mask");
    }
    /* With multisampling, some drivers copy only to the same coordinates, so a shader does it. */
    if (!mrw_blank_array_prepare(&pool->triangle, device, error) ||
        !mrw_mask_pool_compile(pool, device, error))
        return false;
    mrw_step_run run = {
        device,
        &pool->triangle,
        {.mask = place, .samples = from->layout.samples, .reversed_depth = reversed_depth}};
    mrw_target target = {.framebuffer = to->framebuffer, .viewport = place};
    mrw_step_run_open(&run, &target, MRW_BLEND_OFF, MRW_DEPTH_WRITE);
    mrw_step_run_bind(&run, MRW_UNIT_MARKS, MRW_KIND_MULTISAMPLE, from->color);
    mrw_step_run_bind(&run, MRW_UNIT_MARK_DEPTH, MRW_KIND_MULTISAMPLE, from->depth);
    mrw_step_run_draw(&run, &pool->copier);
    mrw_step_run_close(&run);
    return true;
}

uint64_t mrw_mask_pool_pixels(const mrw_mask_pool *pool)
{
    uint64_t pixels = 0;
    for (uint32_t i = 0; i < pool->idle_count; i++)
        pixels += pixels_of(&pool->idle[i]);
    return pixels;
}

/* One that can never be kept, or else the smallest: a large mask can stand in for a small one. */
static mrw_canvas *least_useful(mrw_mask_pool *pool, uint64_t budget)
{
    mrw_canvas *smallest = pool->idle;
    for (mrw_canvas *mask = pool->idle; mask < pool->idle + pool->idle_count; mask++) {
        if (pixels_of(mask) > budget)
            return mask;
        smallest = pixels_of(mask) < pixels_of(smallest) ? mask : smallest;
    }
    return smallest;
}

void mrw_mask_pool_trim(mrw_mask_pool *pool, mrw_device *device, uint64_t pixels)
{
    while (mrw_mask_pool_pixels(pool) > pixels) {
        mrw_canvas mask = take(pool, least_useful(pool, pixels));
        mrw_canvas_release(&mask, device);
    }
}

void mrw_mask_pool_release(mrw_mask_pool *pool, mrw_device *device)
{
    mrw_mask_pool_trim(pool, device, 0);
    mrw_program_release(&pool->copier, device);
    mrw_blank_array_release(&pool->triangle, device);
    mrw_release(&device->allocator, pool->idle);
    *pool = (mrw_mask_pool){0};
}
