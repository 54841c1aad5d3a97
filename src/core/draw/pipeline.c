#include "core/draw/pipeline.h"

#include "core/base/base.h"
#include "core/model/mesh_builder.h"

/* Buffers and vertex arrays. */

bool mrw_texel_buffer_resize(mrw_texel_buffer *texels, mrw_device *device, uint32_t count,
                             mrw_error *error)
{
    size_t size = count * sizeof(mrw_texel);
    if (texels->buffer &&
        !mrw_device_resize_buffer(device, texels->buffer, texels->texture, 0, size, error))
        return false;
    if (!mrw_device_prepare_buffer(device, &texels->buffer, size, true, NULL, error) ||
        !mrw_device_view_buffer(device, texels->buffer, &texels->texture, error))
        return false;
    texels->capacity = count;
    return true;
}

void mrw_texel_buffer_release(mrw_texel_buffer *texels, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &texels->texture);
    mrw_device_delete(device, MRW_OBJECT_BUFFER, &texels->buffer);
    texels->capacity = 0;
}

static bool upload_gamma(mrw_pipeline *pipeline, mrw_error *error)
{
    mrw_device *device = pipeline->store->device;
    const mrw_gamma_tables *tables = &pipeline->store->look->gamma;
    mrw_texel_buffer *gamma = &pipeline->gamma;
    const size_t size = sizeof tables->entries;
    pipeline->gamma_is_current =
        mrw_device_prepare_buffer(device, &gamma->buffer, size, false, NULL, error) &&
        mrw_device_write_buffer(device, gamma->buffer, 0, tables->entries, size, error) &&
        mrw_device_view_buffer(device, gamma->buffer, &gamma->texture, error);
    return pipeline->gamma_is_current;
}

/* `records` is the buffer of the instanced attributes, if the addressing has any. */
static mrw_gpu_name create_vertex_array(const mrw_store *store, mrw_addressing addressing,
                                        mrw_gpu_name records, mrw_error *error)
{
    /* By base vertex the shader fetches for itself. But some compatibility drivers draw nothing
     * unless attribute 0 is on, so it is, as an instanced one that the vertex's number cannot
     * carry out of bounds. */
    mrw_vertex_layout layout = {.index_buffer = store->indices.name};
    mrw_add_attributes(&layout, store->vertices.name, sizeof(mrw_vertex),
                       addressing == MRW_BASE_VERTEX);
    if (addressing == MRW_BASE_INSTANCE)
        mrw_add_attributes(&layout, records, sizeof(mrw_mesh_record), true);
    if (addressing == MRW_INSTANCES)
        mrw_add_attributes(&layout, records, sizeof(mrw_instance_record), true);
    return mrw_device_create_vertex_array(store->device, &layout, error);
}

static bool prepare_vertex_array(mrw_pipeline *pipeline, mrw_addressing addressing,
                                 mrw_error *error)
{
    bool per_packet = addressing == MRW_UNIFORMS || addressing == MRW_INSTANCES;
    if (per_packet &&
        !mrw_device_prepare_buffer(pipeline->store->device, &pipeline->packet_buffer,
                                   MRW_BONE_ROWS * sizeof(mrw_texel), true, NULL, error))
        return false;
    pipeline->vertex_arrays[addressing] =
        create_vertex_array(pipeline->store, addressing,
                            per_packet ? pipeline->packet_buffer : pipeline->stream.buffer, error);
    return pipeline->vertex_arrays[addressing] != 0;
}

/* The ring of mapped blocks. */

#define LEAST_BLOCK_TEXELS 32768u

/* GL keeps what the GPU still reads. */
static void release_block(mrw_ring_block *block, mrw_device *device)
{
    if (block->fence && mrw_device_check_current(device, NULL))
        device->backend->commands->poll_fence(device->backend, block->fence, true);
    mrw_device_delete(device, MRW_OBJECT_VERTEX_ARRAY, &block->vertex_array);
    mrw_texel_buffer_release(&block->buffer, device);
    *block = (mrw_ring_block){0};
}

static bool create_block(const mrw_store *store, uint32_t texels, mrw_ring_block *block,
                         mrw_error *error)
{
    mrw_device *device = store->device;
    mrw_texel_buffer *buffer = &block->buffer;
    void *mapping = NULL;
    assert(!buffer->buffer);
    if (mrw_device_prepare_buffer(device, &buffer->buffer, texels * sizeof(mrw_texel), true,
                                  &mapping, error) &&
        mrw_device_view_buffer(device, buffer->buffer, &buffer->texture, error))
        block->vertex_array = create_vertex_array(store, MRW_BASE_INSTANCE, buffer->buffer, error);
    block->texels = mapping;
    buffer->capacity = texels;
    if (block->vertex_array)
        return true;
    release_block(block, device);
    return false;
}

/* Returns the oldest block if the GPU is done with it and its size suits, or else none. */
static mrw_ring_block recycle_block(mrw_ring *ring, mrw_device *device, uint32_t texels)
{
    mrw_ring_block oldest = ring->waiting[0];
    bool passed = ring->waiting_count > 0 && oldest.fence &&
                  device->backend->commands->poll_fence(device->backend, oldest.fence, false);
    if (ring->waiting_count < MRW_MOST_WAITING_BLOCKS && !passed)
        return (mrw_ring_block){0};
    memmove(ring->waiting, ring->waiting + 1, --ring->waiting_count * sizeof oldest);
    if (passed)
        oldest.fence = NULL;
    if (!passed || oldest.buffer.capacity < texels || oldest.buffer.capacity / 4 > texels)
        release_block(&oldest, device);
    return oldest;
}

bool mrw_pipeline_advance_ring(mrw_pipeline *pipeline, uint32_t texels, mrw_error *error)
{
    mrw_ring *ring = &pipeline->ring;
    mrw_device *device = pipeline->store->device;
    if (!mrw_device_check_current(device, error))
        return false;
    texels = MRW_MAX(texels, LEAST_BLOCK_TEXELS);
    mrw_ring_block next = recycle_block(ring, device, texels);
    /* With room to spare, so that a scene that grows a little can keep its blocks. */
    uint32_t capacity = MRW_MIN(texels + texels / 2, device->backend->limits.buffer_texels);
    if (!next.texels && !create_block(pipeline->store, capacity, &next, error))
        return false;
    assert(ring->waiting_count < MRW_MOST_WAITING_BLOCKS);
    if (ring->current.texels) {
        ring->current.fence = device->backend->commands->place_fence(device->backend);
        ring->waiting[ring->waiting_count++] = ring->current;
    }
    ring->current = next;
    ring->used = 0;
    return true;
}

/* The pipeline as a whole. */

bool mrw_pipeline_prepare(mrw_pipeline *pipeline, mrw_variant variant, uint32_t stream_texels,
                          mrw_error *error)
{
    mrw_device *device = pipeline->store->device;
    mrw_shared_buffer *vertices = &pipeline->store->vertices;
    assert(vertices->name && pipeline->store->indices.name);
    bool in_ring = variant.addressing == MRW_BASE_INSTANCE && stream_texels == 0;
    return (pipeline->gamma_is_current || upload_gamma(pipeline, error)) &&
           (stream_texels <= pipeline->stream.capacity ||
            mrw_texel_buffer_resize(&pipeline->stream, device, stream_texels, error)) &&
           (in_ring || pipeline->vertex_arrays[variant.addressing] ||
            prepare_vertex_array(pipeline, variant.addressing, error)) &&
           (!mrw_variant_fetches_vertices(variant) ||
            mrw_device_view_buffer(device, vertices->name, &vertices->view, error)) &&
           (mrw_program_of(&pipeline->programs, variant)->name ||
            mrw_programs_compile(&pipeline->programs, variant, error));
}

void mrw_pipeline_release(mrw_pipeline *pipeline)
{
    mrw_device *device = pipeline->store->device;
    for (int addressing = 0; addressing < MRW_ADDRESSING_COUNT; addressing++)
        mrw_device_delete(device, MRW_OBJECT_VERTEX_ARRAY, &pipeline->vertex_arrays[addressing]);
    for (uint32_t i = 0; i < pipeline->ring.waiting_count; i++)
        release_block(&pipeline->ring.waiting[i], device);
    release_block(&pipeline->ring.current, device);
    pipeline->ring = (mrw_ring){0};
    mrw_texel_buffer_release(&pipeline->stream, device);
    mrw_texel_buffer_release(&pipeline->gamma, device);
    mrw_device_delete(device, MRW_OBJECT_BUFFER, &pipeline->packet_buffer);
    pipeline->gamma_is_current = false;
}
