#include "core/draw/pipeline.h"

#include "core/draw/packet.h"
#include "core/draw/surface_record.h"
#include "core/model/mesh_builder.h"

static bool view_as_texels(mrw_device *device, mrw_gpu_name buffer, mrw_gpu_name *texture,
                           mrw_error *error)
{
    if (!*texture)
        *texture = mrw_device_create_texture(
            device, &(mrw_texture_layout){.kind = MRW_KIND_BUFFER, .buffer = buffer}, error);
    return *texture != 0;
}

static bool upload_gamma(mrw_pipeline *pipeline, mrw_error *error)
{
    mrw_device *device = pipeline->store->device;
    const mrw_gamma_tables *tables = &pipeline->store->look->gamma;
    mrw_texel_buffer *gamma = &pipeline->gamma;
    pipeline->gamma_is_current =
        (gamma->buffer ||
         mrw_device_size_buffer(device, &gamma->buffer, 0, sizeof tables->entries, false, error)) &&
        mrw_device_write_buffer(device, gamma->buffer, 0, tables->entries, sizeof tables->entries,
                                error) &&
        view_as_texels(device, gamma->buffer, &gamma->texture, error);
    return pipeline->gamma_is_current;
}

bool mrw_texel_buffer_resize(mrw_texel_buffer *texels, mrw_device *device, uint32_t count,
                             mrw_error *error)
{
    return mrw_device_size_buffer(device, &texels->buffer, 0, count * sizeof(mrw_texel), true,
                                  error) &&
           view_as_texels(device, texels->buffer, &texels->texture, error);
}

void mrw_texel_buffer_release(mrw_texel_buffer *texels, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &texels->texture);
    mrw_device_delete(device, MRW_OBJECT_BUFFER, &texels->buffer);
}

static bool grow_stream(mrw_pipeline *pipeline, uint32_t texels, mrw_error *error)
{
    if (!mrw_texel_buffer_resize(&pipeline->stream, pipeline->store->device, texels, error))
        return false;
    pipeline->stream_capacity = texels;
    return true;
}

/* One attribute for each texel of a record. */
static void add_attributes(mrw_vertex_layout *layout, mrw_gpu_name buffer, uint32_t record_size,
                           bool per_instance)
{
    for (uint32_t offset = 0; offset < record_size; offset += sizeof(mrw_texel))
        layout->attributes[layout->attribute_count++] =
            (mrw_attribute){buffer, offset, record_size, per_instance};
}

static bool create_vertex_array(mrw_pipeline *pipeline, mrw_addressing addressing, mrw_error *error)
{
    const mrw_store *store = pipeline->store;
    mrw_device *device = store->device;
    bool per_packet = addressing == MRW_UNIFORMS || addressing == MRW_INSTANCES;
    if (per_packet && !pipeline->packet_buffer &&
        !mrw_device_size_buffer(device, &pipeline->packet_buffer, 0,
                                MRW_BONE_ROWS * sizeof(mrw_texel), true, error))
        return false;
    if (addressing == MRW_BASE_VERTEX &&
        !view_as_texels(device, store->vertices.name, &pipeline->vertex_texture, error))
        return false;

    /* By base vertex the shader fetches for itself. But some compatibility drivers draw nothing
     * unless attribute 0 is on, so it is, as an instanced one that the vertex's number cannot
     * carry out of bounds. */
    mrw_vertex_layout layout = {.index_buffer = store->indices.name};
    add_attributes(&layout, store->vertices.name, sizeof(mrw_vertex),
                   addressing == MRW_BASE_VERTEX);
    if (addressing == MRW_BASE_INSTANCE)
        add_attributes(&layout, pipeline->stream.buffer, sizeof(mrw_mesh_record), true);
    if (addressing == MRW_INSTANCES)
        add_attributes(&layout, pipeline->packet_buffer, sizeof(mrw_instance_record), true);
    pipeline->vertex_arrays[addressing] = mrw_device_create_vertex_array(device, &layout, error);
    return pipeline->vertex_arrays[addressing] != 0;
}

bool mrw_pipeline_compile_with(mrw_pipeline *pipeline, mrw_variant variant,
                               const mrw_material_program *program, mrw_error *error)
{
    const mrw_store *store = pipeline->store;
    mrw_parameter_macros macros;
    mrw_material_source source =
        program ? mrw_surface_source(program, &macros) : (mrw_material_source){0};
    return mrw_programs_prepare(&pipeline->programs, store->device, store->look, variant, &source,
                                error);
}

bool mrw_pipeline_compile(mrw_pipeline *pipeline, mrw_variant variant, mrw_error *error)
{
    if (variant.level < MRW_LEVEL_STUDIO)
        return mrw_pipeline_compile_with(pipeline, variant, NULL, error);
    const mrw_manifest *manifest =
        mrw_catalog_get(pipeline->catalog, variant.level - MRW_LEVEL_STUDIO, error);
    return manifest && mrw_pipeline_compile_with(pipeline, variant, &manifest->program, error);
}

bool mrw_pipeline_prepare(mrw_pipeline *pipeline, mrw_variant variant, uint32_t stream_texels,
                          mrw_error *error)
{
    return (pipeline->gamma_is_current || upload_gamma(pipeline, error)) &&
           (stream_texels <= pipeline->stream_capacity ||
            grow_stream(pipeline, stream_texels, error)) &&
           (pipeline->vertex_arrays[variant.addressing] ||
            create_vertex_array(pipeline, variant.addressing, error)) &&
           (MRW_PROGRAM(pipeline->programs, variant).name ||
            mrw_pipeline_compile(pipeline, variant, error));
}

void mrw_pipeline_release(mrw_pipeline *pipeline)
{
    mrw_device *device = pipeline->store->device;
    for (int addressing = 0; addressing < MRW_ADDRESSING_COUNT; addressing++)
        mrw_device_delete(device, MRW_OBJECT_VERTEX_ARRAY, &pipeline->vertex_arrays[addressing]);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &pipeline->vertex_texture);
    mrw_texel_buffer_release(&pipeline->stream, device);
    mrw_texel_buffer_release(&pipeline->gamma, device);
    mrw_device_delete(device, MRW_OBJECT_BUFFER, &pipeline->packet_buffer);
    pipeline->stream_capacity = 0;
    pipeline->gamma_is_current = false;
}
