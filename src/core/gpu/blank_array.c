#include "core/gpu/blank_array.h"

#define CORNERS 6u
#define ATTRIBUTE_SIZE 16u

bool mrw_blank_array_prepare(mrw_blank_array *blank, mrw_device *device, mrw_error *error)
{
    if (blank->vertex_array)
        return true;
    if (!blank->buffer)
        blank->buffer =
            mrw_device_create_buffer(device, (size_t)CORNERS * ATTRIBUTE_SIZE, false, error);
    if (!blank->buffer)
        return false;
    mrw_vertex_layout layout = {.attribute_count = 1,
                                .attributes = {{blank->buffer, 0, ATTRIBUTE_SIZE, false}}};
    blank->vertex_array = mrw_device_create_vertex_array(device, &layout, error);
    return blank->vertex_array != 0;
}

void mrw_blank_array_release(mrw_blank_array *blank, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_VERTEX_ARRAY, &blank->vertex_array);
    mrw_device_delete(device, MRW_OBJECT_BUFFER, &blank->buffer);
}
