#include "core/draw/submitter.h"

mrw_submitter mrw_submitter_begin(const mrw_pipeline *pipeline, const mrw_run *run)
{
    mrw_device *device = pipeline->store->device;
    mrw_submitter submitter = {.pipeline = pipeline,
                               .run = run,
                               .backend = device->backend,
                               .gl = device->backend->commands,
                               .stats = &device->stats};
    submitter.gl->save_state(submitter.backend, &run->view.target);
    if (run->clears_color || run->clears_depth)
        submitter.gl->clear(submitter.backend, run->clears_color ? (const float[4]){0} : NULL,
                            run->clears_depth);
    mrw_submitter_bind(&submitter, MRW_UNIT_GAMMA, MRW_KIND_BUFFER, pipeline->gamma.texture);
    return submitter;
}

void mrw_submitter_end(mrw_submitter *submitter)
{
    submitter->gl->restore_state(submitter->backend);
    submitter->stats->runs++;
    if (submitter->run->marks)
        return;
    submitter->stats->packets += submitter->run->packet_count;
    submitter->stats->meshes += submitter->run->mesh_count;
}

static void set_uniforms(mrw_submitter *submitter, mrw_uniform uniform, mrw_value_type type,
                         const void *texels, uint32_t count)
{
    submitter->gl->set_uniforms(submitter->backend, submitter->program->locations[uniform], type,
                                texels, count);
    submitter->stats->bytes_uploaded += count * sizeof(mrw_texel);
}

void mrw_submitter_use(mrw_submitter *submitter, mrw_variant variant)
{
    const mrw_pipeline *pipeline = submitter->pipeline;
    submitter->program = &MRW_PROGRAM(pipeline->programs, variant);
    submitter->gl->use_program(submitter->backend, submitter->program->name);
    set_uniforms(submitter, MRW_UNIFORM_VIEW, MRW_VALUE_FLOAT, &submitter->run->view.uniforms,
                 MRW_VIEW_TEXELS);
    if (variant.level >= MRW_LEVEL_STUDIO)
        mrw_submitter_bind(submitter, MRW_UNIT_IMAGE_PAGES, MRW_KIND_ARRAY,
                           pipeline->store->images.texture);
    if (submitter->vertex_array != pipeline->vertex_arrays[variant.addressing]) {
        submitter->vertex_array = pipeline->vertex_arrays[variant.addressing];
        submitter->gl->bind_vertex_array(submitter->backend, submitter->vertex_array);
    }
}

void mrw_submitter_set_words(mrw_submitter *submitter, mrw_uniform uniform, const void *texels,
                             uint32_t count)
{
    set_uniforms(submitter, uniform, MRW_VALUE_WORD, texels, count);
}

void mrw_submitter_stream(mrw_submitter *submitter, mrw_gpu_name buffer, const void *texels,
                          uint32_t count)
{
    submitter->gl->stream_buffer(submitter->backend, buffer, texels, count * sizeof(mrw_texel));
    submitter->stats->bytes_uploaded += count * sizeof(mrw_texel);
}

void mrw_submitter_bind(mrw_submitter *submitter, mrw_texture_unit unit, mrw_texture_kind kind,
                        mrw_gpu_name texture)
{
    if (submitter->unit_is_set[unit] && submitter->textures[unit] == texture)
        return;
    submitter->unit_is_set[unit] = true;
    submitter->textures[unit] = texture;
    submitter->gl->bind_texture(submitter->backend, unit, kind, texture);
}

static void bind_skin(mrw_submitter *submitter, const mrw_mesh_draw *mesh)
{
    mrw_gpu_name pages = submitter->pipeline->store->pages.texture;
    if (mrw_mesh_source(mesh) == MRW_FROM_HOST)
        mrw_submitter_bind(submitter, MRW_UNIT_HOST_SKIN, MRW_KIND_HOST, mesh->texture);
    else
        mrw_submitter_bind(submitter, MRW_UNIT_SKIN_PAGES, MRW_KIND_ARRAY,
                           mesh->texture ? mesh->texture : pages);
}

static void count_batch(mrw_stats *stats, const mrw_run *run, const mrw_batch *batch)
{
    const mrw_mesh_draw *meshes = &run->meshes[batch->first_mesh];
    uint64_t indices = 0;
    for (uint32_t i = 0; i < batch->mesh_count; i++)
        indices += meshes[i].index_count;
    stats->triangles_selected += run->marks ? 0 : indices / 3;

    if (batch->instanced) {
        indices =
            (uint64_t)mrw_instanced_draw(meshes, batch->mesh_count).index_count * batch->mesh_count;
        stats->instanced_draws++;
        stats->instances += batch->mesh_count;
    } else if (batch->mesh_count == 1) {
        stats->single_groups++;
    } else {
        stats->multi_groups++;
    }
    stats->triangles_submitted += indices / 3;
    stats->draw_calls++;
    stats->batch_ends[batch->end]++;
    if (batch->fallback != MRW_NO_FALLBACK)
        stats->rigid_fallbacks[batch->fallback]++;
}

void mrw_submitter_open_batch(mrw_submitter *submitter, const mrw_batch *batch)
{
    const mrw_mesh_draw *mesh = &submitter->run->meshes[batch->first_mesh];
    if (!submitter->raster_is_set || !mrw_raster_equal(submitter->raster, mesh->raster)) {
        submitter->raster_is_set = true;
        submitter->raster = mesh->raster;
        submitter->gl->set_raster(submitter->backend, mesh->raster);
    }
    bind_skin(submitter, mesh);
    count_batch(submitter->stats, submitter->run, batch);
}
