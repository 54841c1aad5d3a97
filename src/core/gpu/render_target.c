#include "core/gpu/render_target.h"

#include "core/base/base.h"

#define SIZE_STEP 32u

static bool create_attachment(mrw_device *device, const mrw_render_target *target,
                              mrw_format format, mrw_gpu_name *texture, mrw_error *error)
{
    if (format == MRW_FORMAT_NONE)
        return true;
    mrw_texture_layout layout = {
        .kind = target->layout.samples ? MRW_KIND_MULTISAMPLE : MRW_KIND_PLAIN,
        .width = target->layout.width,
        .height = target->layout.height,
        .layers = 1,
        .filter = format == MRW_FORMAT_RGBA8 || format == MRW_FORMAT_RGBA16F ? MRW_FILTER_LINEAR
                                                                             : MRW_FILTER_NEAREST,
        .format = format,
        .samples = target->layout.samples,
    };
    *texture = mrw_device_create_texture(device, &layout, error);
    return *texture != 0;
}

bool mrw_render_target_create(mrw_render_target *target, mrw_device *device,
                              mrw_render_target_layout layout, mrw_error *error)
{
    *target = (mrw_render_target){0};
    if (!mrw_device_check_current(device, error))
        return false;
    mrw_backend *backend = device->backend;
    if (MRW_MAX(layout.width, layout.height) > backend->limits.texture_size)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "a target of %ux%u is needed, and this GL allows %u a side", layout.width,
                        layout.height, backend->limits.texture_size);
    target->layout = layout;
    if (create_attachment(device, target, layout.color, &target->color, error) &&
        create_attachment(device, target, layout.depth, &target->depth, error)) {
        target->framebuffer =
            backend->commands->create_framebuffer(backend, target->color, target->depth);
        if (target->framebuffer)
            return true;
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "the GL driver cannot make a target of %ux%u",
                      layout.width, layout.height);
    }
    mrw_render_target_release(target, device);
    return false;
}

bool mrw_render_target_holds(const mrw_render_target *target, mrw_render_target_layout layout)
{
    const mrw_render_target_layout *own = &target->layout;
    return own->color == layout.color && own->depth == layout.depth &&
           own->samples == layout.samples && own->width >= layout.width &&
           own->height >= layout.height;
}

static uint32_t grown_side(uint32_t side, uint32_t needed)
{
    return MRW_MAX(side, (needed + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP);
}

bool mrw_render_target_reserve(mrw_render_target *target, mrw_device *device,
                               mrw_render_target_layout layout, mrw_error *error)
{
    if (mrw_render_target_holds(target, layout))
        return true;
    layout.width = grown_side(target->layout.width, layout.width);
    layout.height = grown_side(target->layout.height, layout.height);
    mrw_render_target_release(target, device);
    return mrw_render_target_create(target, device, layout, error);
}

void mrw_render_target_release(mrw_render_target *target, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_FRAMEBUFFER, &target->framebuffer);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &target->color);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &target->depth);
    *target = (mrw_render_target){0};
}
