/* Compiling programs ahead of the draws that need them. */
#include "core/base/memory.h"
#include "core/renderer/renderer.h"

static bool compile_sources(mrw_pipeline *pipeline, mrw_variant variant, mrw_error *error)
{
    if (variant.output == MRW_OUTPUT_SHADOW)
        return mrw_pipeline_compile(pipeline, variant, error);
    bool merged = variant.addressing == MRW_BASE_INSTANCE || variant.addressing == MRW_BASE_VERTEX;
    for (variant.source = MRW_FROM_PAGES; variant.source < MRW_SKIN_SOURCE_COUNT;
         variant.source++) {
        mrw_variant with_slots = variant;
        with_slots.has_slots =
            merged && mrw_slot_count(pipeline->store->device, variant.source) > 1;
        if (!mrw_pipeline_compile(pipeline, variant, error) ||
            !mrw_pipeline_compile(pipeline, with_slots, error))
            return false;
    }
    return true;
}

static bool compile_level(mrw_renderer *renderer, mrw_level level, mrw_error *error)
{
    const bool has_output[MRW_OUTPUT_COUNT] = {
        [MRW_OUTPUT_SURFACE] = true,
        [MRW_OUTPUT_SHELL] = level == MRW_LEVEL_EVERYTHING,
        [MRW_OUTPUT_SHADOW] = level == MRW_LEVEL_PLAIN || level == MRW_LEVEL_FOG,
        [MRW_OUTPUT_MARKS] = level == MRW_LEVEL_STUDIO || level >= MRW_LEVEL_FIRST_HOST,
    };
    mrw_variant variant = {.addressing = mrw_queue_addressing(&renderer->queue), .level = level};
    for (variant.output = 0; variant.output < MRW_OUTPUT_COUNT; variant.output++) {
        if (has_output[variant.output] && !compile_sources(&renderer->pipeline, variant, error))
            return false;
    }
    return level >= MRW_LEVEL_STUDIO ||
           !mrw_queue_instances(&renderer->queue, variant.addressing) ||
           compile_sources(&renderer->pipeline,
                           (mrw_variant){.addressing = MRW_INSTANCES, .level = level}, error);
}

bool mrw_compile_programs(mrw_renderer *renderer, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error) ||
        !mrw_device_check_current(&renderer->device, error))
        return false;
    uint32_t levels =
        MRW_MAX(MRW_LEVEL_FIRST_HOST, MRW_LEVEL_STUDIO + renderer->materials.programs.count);
    for (mrw_level level = MRW_LEVEL_PLAIN; (uint32_t)level < levels; level++) {
        if (!compile_level(renderer, level, error))
            return false;
    }
    for (mrw_step step = MRW_STEP_CLASSIFY; step < MRW_STEP_COUNT; step++) {
        if (!mrw_compositor_compile(&renderer->views.compositor, &renderer->device, step, error))
            return false;
    }
    return mrw_mask_pool_compile(&renderer->views.marker.masks, &renderer->device, error);
}

bool mrw_renderer_try_program(mrw_renderer *renderer, const mrw_material_program *program,
                              mrw_error *error)
{
    if (!mrw_device_check_current(&renderer->device, NULL))
        return true;
    mrw_variant variant = {.addressing = mrw_queue_addressing(&renderer->queue),
                           .level = (mrw_level)(MRW_LEVEL_STUDIO + program->number)};
    if (mrw_pipeline_compile_with(&renderer->pipeline, variant, program, error))
        return true;
    mrw_programs_release_level(&renderer->pipeline.programs, &renderer->device, variant.level);
    return false;
}

void mrw_reload_programs(mrw_renderer *renderer)
{
    mrw_renderer_settle(renderer);
    mrw_programs_release(&renderer->pipeline.programs, &renderer->device);
    mrw_compositor_release_programs(&renderer->views.compositor, &renderer->device);
    renderer->program_reloads++;
}
