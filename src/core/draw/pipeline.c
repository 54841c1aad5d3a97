#include "core/draw/pipeline.h"

#include "core/base/base.h"
#include "core/model/mesh_builder.h"

#include <stdio.h>

/* Buffers and vertex arrays. */

bool mrw_texel_buffer_resize(mrw_texel_buffer *texels, mrw_device *device, uint32_t count,
                             mrw_error *error)
{
    size_t size = count * sizeof(mrw_texel);
    if (!texels->buffer)
        texels->buffer = mrw_device_create_buffer(device, size, true, error);
    else if (!mrw_device_resize_buffer(device, texels->buffer, texels->texture, 0, size, error))
        return false;
    if (!texels->buffer || !mrw_device_view_buffer(device, texels->buffer, &texels->texture, error))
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
    if (!gamma->buffer)
        gamma->buffer = mrw_device_create_buffer(device, sizeof tables->entries, false, error);
    pipeline->gamma_is_current =
        gamma->buffer &&
        mrw_device_write_buffer(device, gamma->buffer, 0, tables->entries, sizeof tables->entries,
                                error) &&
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
    if (per_packet && !pipeline->packet_buffer)
        pipeline->packet_buffer = mrw_device_create_buffer(
            pipeline->store->device, MRW_BONE_ROWS * sizeof(mrw_texel), true, error);
    if (per_packet && !pipeline->packet_buffer)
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
    buffer->buffer =
        mrw_device_create_mapped_buffer(device, texels * sizeof(mrw_texel), &mapping, error);
    if (buffer->buffer && mrw_device_view_buffer(device, buffer->buffer, &buffer->texture, error))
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

/* Programs. */

/* The GLSL that names a material program's parameters, on the stack while it is compiled. */
typedef struct parameter_macros {
    char roles[2048], others[8192];
} parameter_macros;

static bool is_role(const mrw_material_program *program, const mrw_slot *slot)
{
    for (mrw_role role = 0; role < MRW_ROLE_COUNT; role++) {
        if (program->roles[role] == slot)
            return true;
    }
    return false;
}

static void append_macros(char *text, size_t size, const mrw_material_program *program, bool roles)
{
    static const char *const accessors[] = {[MRW_PARAMETER_SCALAR] = "load_scalar",
                                            [MRW_PARAMETER_VEC4] = "load_vector",
                                            [MRW_PARAMETER_TEXTURE] = "load_image"};
    for (uint32_t i = 0; i < program->slot_count; i++) {
        const mrw_slot *slot = &program->slots[i];
        size_t used = strlen(text);
        if (is_role(program, slot) == roles)
            snprintf(text + used, size - used, "#define %s %s(%u)\n", slot->name,
                     accessors[slot->type], slot->index);
    }
}

/* The result points into `macros`. */
static mrw_material_source surface_source(const mrw_catalog *catalog,
                                          const mrw_material_program *program,
                                          parameter_macros *macros)
{
    macros->roles[0] = macros->others[0] = '\0';
    append_macros(macros->roles, sizeof macros->roles, program, true);
    append_macros(macros->others, sizeof macros->others, program, false);
    /* A built-in program's shader draws those before it too, so no two may share another name. */
    for (uint32_t i = 0; i < program->number && program->number < MRW_PROGRAM_FIRST_HOST; i++)
        append_macros(macros->others, sizeof macros->others, &catalog->manifests[i]->program,
                      false);
    return (mrw_material_source){program->name,   macros->roles,     macros->others,
                                 program->vertex, program->fragment, program->has_contract};
}

bool mrw_pipeline_compile(mrw_pipeline *pipeline, mrw_variant variant, mrw_error *error)
{
    const mrw_store *store = pipeline->store;
    parameter_macros macros;
    mrw_material_source source = {0};
    if (variant.level >= MRW_LEVEL_STUDIO) {
        const mrw_manifest *manifest =
            mrw_catalog_get(pipeline->catalog, variant.level - MRW_LEVEL_STUDIO, error);
        if (!manifest)
            return false;
        source = surface_source(pipeline->catalog, &manifest->program, &macros);
    }
    return mrw_programs_prepare(&pipeline->programs, store->device, store->look, variant, &source,
                                error);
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
           (MRW_PROGRAM(pipeline->programs, variant).name ||
            mrw_pipeline_compile(pipeline, variant, error));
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

/* Materials' records in the stream. */

/* As surface.glsl reads it. The values follow. */
typedef struct surface_record {
    mrw_surface_header header;
    mrw_image_record images[MRW_MAX_MATERIAL_IMAGES];
} surface_record;

static_assert(sizeof(surface_record) == sizeof(mrw_texel) * MRW_SURFACE_VALUES &&
                  sizeof(mrw_surface_header) == sizeof(mrw_texel) * MRW_SURFACE_IMAGES,
              "see surface.glsl");
static_assert(MRW_LEVEL_COUNT == MRW_LEVEL_STUDIO + MRW_MAX_MATERIAL_PROGRAMS &&
                  MRW_LEVEL_FINISH == MRW_LEVEL_STUDIO + MRW_PROGRAM_WEAPON_FINISH &&
                  MRW_LEVEL_CEL == MRW_LEVEL_STUDIO + MRW_PROGRAM_CEL,
              "each material program is a level");

/* An image that finds no room costs only itself, like one that cannot be read. */
static bool upload_image(mrw_store *store, mrw_material_image *image, mrw_image_source source,
                         mrw_error *error)
{
    mrw_error cause;
    if (mrw_image_tile_add(&store->images, store->device, source, &image->region, &cause))
        return true;
    image->lacks_room = cause.code == MRW_ERROR_LIMIT || cause.code == MRW_ERROR_OUT_OF_MEMORY;
    mrw_locate_error(&cause, "%s", image->path);
    if (image->lacks_room)
        MRW_WARN(&store->device->log, "%s", cause.message);
    else
        mrw_copy_error(error, &cause);
    return image->lacks_room;
}

static bool record_image(mrw_store *store, mrw_material_image *image, mrw_image_record *record,
                         mrw_error *error)
{
    mrw_image_source source = {image->rgba, image->width, image->height};
    if (!image->region.bytes && !image->lacks_room && !upload_image(store, image, source, error))
        return false;
    if (image->region.bytes)
        *record = mrw_image_tile_record(&store->images, source, &image->region);
    return true;
}

static bool write_record(mrw_store *store, mrw_stream *stream, const mrw_surface *surface,
                         const mrw_packet *packet, mrw_error *error)
{
    const mrw_material_program *program = surface->program;
    surface_record *record = mrw_stream_append(stream, mrw_surface_texels(surface));
    *record = (surface_record){.header = {.packet = packet->record,
                                          .level = MRW_LEVEL_STUDIO + program->number,
                                          .is_ink = packet->is_ink}};
    if (program->value_count > 0)
        memcpy(record + 1, surface->values, program->value_count * sizeof(float));
    for (uint32_t i = 0; i < program->image_count; i++) {
        if (surface->images[i] &&
            !record_image(store, surface->images[i], &record->images[i], error))
            return false;
    }
    return true;
}

/* What texel coordinates are divided by, where an image replaces the skin. False if none does. */
static bool find_skin_size(const mrw_surface *surface, uint32_t flags, uint16_t size[2])
{
    const mrw_slot *mode = surface->program->roles[MRW_ROLE_BASE_UV_MODE];
    const mrw_material_image *image = mrw_base_image(surface);
    if (!image || image->lacks_room)
        return false;
    if (surface->skin_size[0]) {
        memcpy(size, surface->skin_size, sizeof surface->skin_size);
    } else if (mode && surface->values[mode->index] >= 0.5f && !(flags & MRW_MESH_CHROME)) {
        size[0] = (uint16_t)MRW_MIN(image->file_size[0], UINT16_MAX);
        size[1] = (uint16_t)MRW_MIN(image->file_size[1], UINT16_MAX);
    }
    return true;
}

/* What a guarded mesh covers must stay the skin's. Added light covers as much as it is bright, and
 * another target would move a masked skin's holes, so those keep the stock colour too. */
static void fit_to_surface(const mrw_surface *surface, mrw_mesh_draw *mesh)
{
    mrw_mesh_record *record = &mesh->record;
    uint16_t size[2] = {record->skin_size[0], record->skin_size[1]};
    bool is_replaced = find_skin_size(surface, record->flags, size);
    bool adds = mesh->raster.blend == MRW_BLEND_ADD || mesh->raster.blend == MRW_BLEND_ADD_BY_ALPHA;
    bool moves_holes =
        (record->flags & MRW_MESH_MASKED) && memcmp(size, record->skin_size, sizeof size) != 0;
    if (surface->is_guarded)
        record->flags |= MRW_MESH_STOCK_ALPHA;
    if (surface->is_guarded && (adds || moves_holes))
        record->flags |= MRW_MESH_STOCK_COLOR;
    else
        memcpy(record->skin_size, size, sizeof size);
    /* A skin that no longer shows need take no slot, and so ends no batch. */
    bool shapes = adds || record->flags & (MRW_MESH_MASKED | MRW_MESH_BLENDED);
    if (is_replaced && surface->program->number < MRW_PROGRAM_FIRST_HOST &&
        !(surface->is_guarded && shapes))
        mesh->texture = 0;
}

static void choose_level(const mrw_material_program *program, mrw_packet *packet,
                         mrw_mesh_draw *mesh)
{
    uint8_t level = (uint8_t)(MRW_LEVEL_STUDIO + program->number);
    mesh->record.flags |=
        level == MRW_LEVEL_FINISH ? MRW_MESH_SURFACE | MRW_MESH_FINISH : MRW_MESH_SURFACE;
    mesh->level = level;
    packet->needs |= mrw_needs_level(level);
}

bool mrw_attach_surfaces(mrw_store *store, mrw_run *run, mrw_packet *packet,
                         const mrw_surface *const *surfaces, mrw_error *error)
{
    assert(packet == &run->packets[run->packet_count - 1]);
    const mrw_surface *written = NULL;
    uint32_t offset = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++) {
        mrw_mesh_draw *mesh = &run->meshes[packet->first_mesh + i];
        const mrw_surface *surface = surfaces[mesh->texture_index];
        if (!surface)
            continue;
        if (surface != written) {
            written = surface;
            offset = run->stream.count;
            if (!write_record(store, &run->stream, surface, packet, error))
                return false;
        }
        mesh->record.packet = offset;
        mesh->surface_texels = (uint8_t)mrw_surface_texels(surface);
        fit_to_surface(surface, mesh);
        choose_level(surface->program, packet, mesh);
    }
    if (written && !run->knows_viewport) {
        if (!mrw_device_check_current(store->device, error))
            return false;
        mrw_view_set_viewport_uniform(&run->view,
                                      mrw_view_viewport(&run->view, store->device->backend));
        run->knows_viewport = true;
    }
    return true;
}
