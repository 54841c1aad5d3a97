#include "core/draw/submitter.h"

#include "core/base/memory.h"

#include <assert.h>

mrw_submitter mrw_submitter_begin(const mrw_pipeline *pipeline, const mrw_run *run,
                                  const mrw_plan *plan)
{
    mrw_device *device = pipeline->store->device;
    mrw_submitter submitter = {.pipeline = pipeline,
                               .run = run,
                               .plan = plan,
                               .backend = device->backend,
                               .gl = device->backend->commands,
                               .stats = &device->stats};
    mrw_target target = run->view.target;
    target.host_is_steady = run->host_is_steady;
    submitter.gl->save_state(submitter.backend, &target);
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

mrw_variant mrw_batch_variant(const mrw_run *run, const mrw_batch *batch)
{
    const mrw_mesh_draw *mesh = &run->meshes[batch->first_mesh];
    mrw_variant variant =
        mrw_run_variant(run, mrw_mesh_layer(mesh), mrw_mesh_source(mesh), batch->level);
    variant.addressing = batch->instanced ? MRW_INSTANCES : variant.addressing;
    variant.has_slots = batch->texture_count > 1;
    return variant;
}

void mrw_submitter_use(mrw_submitter *submitter, mrw_variant variant)
{
    const mrw_pipeline *pipeline = submitter->pipeline;
    const mrw_store *store = pipeline->store;
    submitter->program = &MRW_PROGRAM(pipeline->programs, variant);
    submitter->program_slots = 0;
    assert(submitter->program->name);
    submitter->gl->use_program(submitter->backend, submitter->program->name);
    set_uniforms(submitter, MRW_UNIFORM_VIEW, MRW_VALUE_FLOAT, &submitter->run->view.uniforms,
                 MRW_VIEW_TEXELS);
    if (variant.level >= MRW_LEVEL_STUDIO)
        mrw_submitter_bind(submitter, MRW_UNIT_IMAGE_PAGES, MRW_KIND_ARRAY,
                           store->images.array_count ? store->images.arrays->texture : 0);
    if (mrw_variant_fetches_vertices(variant))
        mrw_submitter_bind(submitter, MRW_UNIT_VERTICES, MRW_KIND_BUFFER, store->vertices.view);
    mrw_gpu_name vertex_array = submitter->run->mapped
                                    ? mrw_ring_last_block(&pipeline->ring)->vertex_array
                                    : pipeline->vertex_arrays[variant.addressing];
    if (submitter->vertex_array != vertex_array) {
        submitter->vertex_array = vertex_array;
        submitter->gl->bind_vertex_array(submitter->backend, vertex_array);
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

/* Returns how many slots it has filled. */
static uint8_t list_textures(const mrw_submitter *submitter, const mrw_batch *batch,
                             mrw_gpu_name *by_slot)
{
    const mrw_batch_texture *textures = submitter->plan->textures + batch->first_mesh;
    uint8_t count = MRW_MAX(batch->texture_count, 1);
    if (batch->layout != MRW_NO_LAYOUT)
        mrw_slot_layouts_fill(submitter->run->layouts, batch->layout, by_slot);
    for (uint32_t i = 0; i < count; i++)
        by_slot[textures[i].slot] = textures[i].name;
    return batch->layout != MRW_NO_LAYOUT ? submitter->run->slot_counts[MRW_FROM_HOST] : count;
}

static void bind_skins(mrw_submitter *submitter, const mrw_batch *batch, mrw_skin_source source)
{
    static const struct {
        mrw_texture_kind kind;
        mrw_texture_unit first, more;
    } units[] = {[MRW_FROM_PAGES] = {MRW_KIND_ARRAY, MRW_UNIT_SKIN_PAGES, MRW_UNIT_MORE_PAGES},
                 [MRW_FROM_HOST] = {MRW_KIND_HOST, MRW_UNIT_HOST_SKIN, MRW_UNIT_MORE_HOST_SKINS}};
    mrw_gpu_name textures[MRW_MOST_SLOTS] = {0};
    uint8_t used = list_textures(submitter, batch, textures);
    mrw_submitter_bind(submitter, units[source].first, units[source].kind, textures[0]);
    if (used <= 1)
        return;
    submitter->gl->bind_textures(submitter->backend, units[source].more, units[source].kind,
                                 textures + 1, used - 1u);

    /* The spare samplers share the first unit, so that no other has to be taken from the host. */
    uint8_t *bound = &submitter->bound_slots[source];
    *bound = MRW_MAX(*bound, used);
    if (submitter->program_slots == *bound)
        return;
    submitter->program_slots = *bound;
    int32_t samplers[MRW_MOST_SLOTS];
    uint32_t count = submitter->run->slot_counts[source];
    for (uint32_t i = 0; i < count; i++)
        samplers[i] =
            (int32_t)(i > 0 && i < *bound ? units[source].more + i - 1 : units[source].first);
    submitter->gl->set_samplers(submitter->backend,
                                submitter->program->locations[MRW_UNIFORM_SKINS], samplers, count,
                                *bound);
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
    if (mrw_mesh_layer(mesh) != MRW_LAYER_SHADOW)
        bind_skins(submitter, batch, mrw_mesh_source(mesh));
    count_batch(submitter->stats, submitter->run, batch);
}
