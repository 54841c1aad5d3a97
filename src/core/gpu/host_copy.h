/* A copy in the skin pages of a texture that the host owns, so that draws with it can merge
 * where samplers cannot be indexed. */
#ifndef MRW_GPU_HOST_COPY_H
#define MRW_GPU_HOST_COPY_H

#include "core/gpu/skin_pages.h"

/* Zeroed is not yet tried. */
typedef struct mrw_host_copy {
    mrw_gpu_name source;
    mrw_skin_slot slot; /* nowhere, if the pages would not give the same picture */
} mrw_host_copy;

/* Copies the first texture that it is given, with its own mipmaps. Returns NULL for any other, and
 * wherever the copy cannot be made: the texture is then bound as it is, which is never wrong. */
const mrw_skin_slot *mrw_host_copy_find(mrw_host_copy *copy, mrw_host_skin skin, bool with_mipmaps,
                                        mrw_skin_pages *pages, mrw_device *device);

void mrw_host_copy_release(mrw_host_copy *copy, mrw_skin_pages *pages, mrw_device *device);

#endif
