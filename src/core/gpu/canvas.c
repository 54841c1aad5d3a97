#include "core/gpu/canvas.h"

#include "core/base/error.h"
#include "core/base/memory.h"

#define SIZE_STEP 32u

static bool create_attachment(mrw_device *device, const mrw_canvas *canvas, mrw_format format,
                              mrw_gpu_name *texture, mrw_error *error)
{
    if (format == MRW_FORMAT_NONE)
        return true;
    mrw_texture_layout layout = {
        .kind = mrw_canvas_kind(canvas),
        .width = canvas->layout.width,
        .height = canvas->layout.height,
        .layers = 1,
        .filter = format == MRW_FORMAT_RGBA8 ? MRW_FILTER_LINEAR : MRW_FILTER_NEAREST,
        .format = format,
        .samples = canvas->layout.samples,
    };
    *texture = mrw_device_create_texture(device, &layout, error);
    return *texture != 0;
}

bool mrw_canvas_create(mrw_canvas *canvas, mrw_device *device, mrw_canvas_layout layout,
                       mrw_error *error)
{
    *canvas = (mrw_canvas){0};
    if (!mrw_device_check_current(device, error))
        return false;
    mrw_backend *backend = device->backend;
    if (MRW_MAX(layout.width, layout.height) > backend->limits.texture_size)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "a target of %ux%u is needed, and this GL allows %u a side", layout.width,
                        layout.height, backend->limits.texture_size);
    canvas->layout = layout;
    if (create_attachment(device, canvas, layout.color, &canvas->color, error) &&
        create_attachment(device, canvas, layout.depth, &canvas->depth, error)) {
        canvas->framebuffer =
            backend->commands->create_framebuffer(backend, canvas->color, canvas->depth);
        if (canvas->framebuffer)
            return true;
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "the GL driver cannot make a target of %ux%u",
                      layout.width, layout.height);
    }
    mrw_canvas_release(canvas, device);
    return false;
}

bool mrw_canvas_holds(const mrw_canvas *canvas, mrw_canvas_layout layout)
{
    const mrw_canvas_layout *own = &canvas->layout;
    return own->color == layout.color && own->depth == layout.depth &&
           own->samples == layout.samples && own->width >= layout.width &&
           own->height >= layout.height;
}

static uint32_t grown_side(uint32_t side, uint32_t needed)
{
    return MRW_MAX(side, (needed + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP);
}

bool mrw_canvas_reserve(mrw_canvas *canvas, mrw_device *device, mrw_canvas_layout layout,
                        mrw_error *error)
{
    if (mrw_canvas_holds(canvas, layout))
        return true;
    layout.width = grown_side(canvas->layout.width, layout.width);
    layout.height = grown_side(canvas->layout.height, layout.height);
    mrw_canvas_release(canvas, device);
    return mrw_canvas_create(canvas, device, layout, error);
}

void mrw_canvas_release(mrw_canvas *canvas, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_FRAMEBUFFER, &canvas->framebuffer);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &canvas->color);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &canvas->depth);
    *canvas = (mrw_canvas){0};
}
