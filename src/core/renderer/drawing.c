/* Draws: checks each, chooses its materials, and decides whether it may wait. */
#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/draw/lighting.h"
#include "core/pose/skeleton.h"
#include "core/renderer/renderer.h"

#include <math.h>

/* Completes a subject whose descriptor is set. Its palette may be `spare_bones`. */
static bool examine(mrw_renderer *renderer, mrw_subject *subject, mrw_transform *spare_bones,
                    mrw_error *error)
{
    const mrw_draw_desc *desc = subject->desc;
    if (!mrw_renderer_check_in_pass(renderer, error))
        return false;
    mrw_view_stack_top(&renderer->views)->draw_count++;
    subject->model = mrw_cache_get_drawable(&renderer->models, desc->model, error);
    if (!subject->model)
        return false;
    if ((unsigned)desc->render_mode > MRW_RENDER_ADDITIVE ||
        (unsigned)desc->culling > MRW_CULL_NONE)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "render_mode or culling is not of its enum");
    if (desc->entity_light_count > 0 && !desc->entity_lights)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "entity_light_count is set, but entity_lights is not");
    if (!desc->bones &&
        !mrw_pose_skeleton(subject->model, NULL, &(mrw_pose_desc){0}, spare_bones, error))
        return false;

    subject->pose = NULL;
    subject->palette = (mrw_palette){desc->bones ? desc->bones : spare_bones,
                                     desc->light_bones != desc->bones ? desc->light_bones : NULL,
                                     subject->model->info.bone_count};
    mrw_light_surface(&subject->records[MRW_LAYER_SURFACE], desc, &renderer->look);
    /* The engines skip what is fully transparent, depth and all. */
    subject->invisible =
        subject->records[MRW_LAYER_SURFACE].amount == 0 || !renderer->queue.run.view.is_finite;
    return true;
}

/* It stands still while a full queue drains, and while timing is off. */
static uint64_t capture_clock(const mrw_device *device)
{
    return device->timing ? mrw_clock_ns() - device->stats.submit_ns : 0;
}

/* A material that cannot be drawn leaves the model its stock look. */
static bool capture(mrw_renderer *renderer, mrw_subject *subject, mrw_selection selection,
                    mrw_captured *captured, mrw_error *error)
{
    if (subject->surfaces) {
        mrw_error cause;
        if (mrw_capture(&renderer->queue, &renderer->styles, subject, selection, captured, &cause))
            return true;
        if (cause.code != MRW_ERROR_PROGRAM && cause.code != MRW_ERROR_LIMIT) {
            mrw_copy_error(error, &cause);
            return false;
        }
        /* A failed program has been logged already. */
        if (cause.code == MRW_ERROR_LIMIT && !renderer->logged_material_limit) {
            mrw_locate_error(&cause, "%s is drawn without materials", subject->model->info.path);
            mrw_log_message(&renderer->device.log, MRW_LOG_WARNING, cause.message);
            renderer->logged_material_limit = true;
        }
        subject->surfaces = NULL;
    }
    return mrw_capture(&renderer->queue, &renderer->styles, subject, selection, captured, error);
}

static bool enqueue(mrw_renderer *renderer, mrw_subject *subject, mrw_selection selection,
                    mrw_error *error)
{
    const mrw_draw_desc *desc = subject->desc;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): examine() has set it
    if (subject->invisible)
        return true;
    if (mrw_has_layer(selection.layers, MRW_LAYER_SHELL))
        mrw_light_shell(&subject->records[MRW_LAYER_SHELL], desc, &renderer->look);
    if (mrw_has_layer(selection.layers, MRW_LAYER_SHADOW)) {
        if (desc->render_mode == MRW_RENDER_ADDITIVE || !isfinite(desc->shadow.ground))
            selection.layers -= 1u << MRW_LAYER_SHADOW;
        mrw_light_shadow(&subject->records[MRW_LAYER_SHADOW], &subject->records[MRW_LAYER_SURFACE],
                         desc->shadow.ground, &renderer->look);
    }
    mrw_captured captured = {0};
    uint64_t start = capture_clock(&renderer->device);
    bool succeeded = capture(renderer, subject, selection, &captured, error);
    renderer->device.stats.capture_ns += capture_clock(&renderer->device) - start;
    if (!succeeded)
        return MRW_FAIL_IN(error, "%s", subject->model->info.path);

    bool at_once = captured.urgent || renderer->pauses > 0 ||
                   renderer->pass_kind == MRW_PASS_IMMEDIATE ||
                   renderer->queue.schedule == MRW_SCHEDULE_IMMEDIATE;
    if (captured.packet_count > 0 && mrw_view_stack_wants(&renderer->views, subject))
        mrw_view_stack_note(&renderer->views, &renderer->queue.run, captured.packet_count, subject,
                            at_once);
    if (at_once)
        mrw_queue_drain(&renderer->queue, MRW_END_NOT_DEFERRED);
    return true;
}

/* File callbacks may run, so this comes before anything else is looked at. */
static const mrw_surface *const *choose_surfaces(mrw_renderer *renderer, const mrw_draw_desc *desc)
{
    return mrw_materials_choose(&renderer->materials, desc->model, desc->entity, desc->materials);
}

/* The host may now draw it by other means, which must come after what is queued. */
static bool refuse(mrw_renderer *renderer)
{
    mrw_barrier(renderer);
    return false;
}

bool mrw_draw_sized(mrw_renderer *renderer, const mrw_draw_desc *desc, size_t desc_size,
                    mrw_error *error)
{
    mrw_subject subject;
    mrw_transform spare_bones[MRW_MAX_BONES];
    /* Copying what the caller has only just written would stall, so a whole one is read
     * in place. */
    mrw_draw_desc completed;
    if (!desc || desc_size < sizeof completed) {
        mrw_read_descriptor(&completed, sizeof completed, desc, desc_size);
        desc = &completed;
    }
    subject.desc = desc;
    subject.surfaces = choose_surfaces(renderer, desc);
    mrw_selection body = {NULL, 1u << MRW_LAYER_SURFACE |
                                    (uint32_t)desc->glow_shell << MRW_LAYER_SHELL |
                                    (uint32_t)desc->shadow.cast << MRW_LAYER_SHADOW};
    return (examine(renderer, &subject, spare_bones, error) &&
            enqueue(renderer, &subject, body, error)) ||
           refuse(renderer);
}

bool mrw_begin_parts_sized(mrw_renderer *renderer, const mrw_draw_desc *desc, size_t desc_size,
                           mrw_error *error)
{
    mrw_end_parts(renderer);
    renderer->parts_state = MRW_PARTS_REFUSED;
    mrw_subject *subject = &renderer->parts;
    mrw_transform spare_bones[MRW_MAX_BONES];
    mrw_read_descriptor(&renderer->parts_desc, sizeof renderer->parts_desc, desc, desc_size);
    subject->desc = &renderer->parts_desc;
    if (!examine(renderer, subject, spare_bones, error))
        return refuse(renderer);
    subject->pose = mrw_pose_capture(&renderer->poses, &subject->palette, error);
    subject->palette = subject->pose ? *mrw_pose_palette(subject->pose) : (mrw_palette){0};
    if (!subject->pose)
        return refuse(renderer);
    renderer->parts_state = MRW_PARTS_OPEN;
    return true;
}

static bool enqueue_part(mrw_renderer *renderer, uint32_t body_part, uint32_t submodel,
                         mrw_layer layer, mrw_error *error)
{
    if (renderer->parts_state != MRW_PARTS_OPEN)
        return MRW_FAIL(error, MRW_ERROR_CANCELLED, "the rest of this model is the host's to draw");
    const mrw_model *model = renderer->parts.model;
    if (body_part >= model->info.body_part_count ||
        submodel >= model->body_parts[body_part].info.submodel_count ||
        (unsigned)layer > MRW_LAYER_SHADOW)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no body part %u, submodel %u, layer %d",
                        model->info.path, body_part, submodel, (int)layer);
    mrw_selection part = {&model->body_parts[body_part].submodels[submodel], 1u << layer};
    return enqueue(renderer, &renderer->parts, part, error);
}

bool mrw_draw_part(mrw_renderer *renderer, uint32_t body_part, uint32_t submodel, mrw_layer layer,
                   mrw_error *error)
{
    if (renderer->parts_state == MRW_PARTS_CLOSED)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "call mrw_begin_parts before mrw_draw_part") ||
               refuse(renderer);
    uint32_t serial = renderer->parts_serial;
    bool dressed = layer == MRW_LAYER_SURFACE && renderer->parts_state == MRW_PARTS_OPEN;
    const mrw_surface *const *surfaces =
        dressed ? choose_surfaces(renderer, &renderer->parts_desc) : NULL;
    if (serial != renderer->parts_serial)
        return MRW_FAIL(error, MRW_ERROR_CANCELLED, "a file callback ended this model's draw") ||
               refuse(renderer);
    renderer->parts.surfaces = surfaces;
    if (enqueue_part(renderer, body_part, submodel, layer, error))
        return true;
    renderer->parts_state = MRW_PARTS_REFUSED;
    return refuse(renderer);
}

void mrw_end_parts(mrw_renderer *renderer)
{
    mrw_pose_release(renderer->parts.pose);
    renderer->parts.pose = NULL;
    renderer->parts_state = MRW_PARTS_CLOSED;
    renderer->parts_serial++;
}

void mrw_renderer_refuse_parts_of(mrw_renderer *renderer, const mrw_model *model)
{
    if (renderer->parts_state == MRW_PARTS_OPEN && renderer->parts.model == model)
        renderer->parts_state = MRW_PARTS_REFUSED;
}
