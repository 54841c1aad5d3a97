/* A draw, from its descriptor to packets in the queue. mrw_draw_sized lists the steps; a draw in
 * parts takes the same ones, some when it begins and the rest for each part. */
#include "core/base/base.h"
#include "core/pose/skeleton.h"
#include "core/renderer/renderer.h"

#include <math.h>

/* File callbacks may run, so this comes before anything else is looked at. */
static const mrw_surface *const *choose_materials(mrw_renderer *renderer, const mrw_draw_desc *desc)
{
    return mrw_materials_choose(&renderer->materials, desc->model, desc->entity, desc->materials);
}

/* Counts the draw in its view, and finds its model. */
static bool check_draw(mrw_renderer *renderer, mrw_checked_draw *draw, mrw_error *error)
{
    const mrw_draw_desc *desc = draw->desc;
    if (!mrw_renderer_check_in_pass(renderer, error))
        return false;
    mrw_view_stack_top(&renderer->views)->draw_count++;
    draw->model = mrw_cache_get_drawable(&renderer->models, desc->model, error);
    if (!draw->model)
        return false;
    if ((unsigned)desc->render_mode > MRW_RENDER_ADDITIVE ||
        (unsigned)desc->culling > MRW_CULL_NONE)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "render_mode or culling is not of its enum");
    if (desc->entity_light_count > 0 && !desc->entity_lights)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "entity_light_count is set, but entity_lights is not");
    return true;
}

/* A draw without bones is posed into `spare_bones`. */
static bool find_bones(mrw_checked_draw *draw, mrw_transform *spare_bones, mrw_error *error)
{
    const mrw_draw_desc *desc = draw->desc;
    draw->pose = NULL;
    draw->palette = (mrw_palette){desc->bones ? desc->bones : spare_bones,
                                  desc->light_bones != desc->bones ? desc->light_bones : NULL,
                                  draw->model->info.bone_count};
    return desc->bones ||
           mrw_pose_skeleton(draw->model, NULL, &(mrw_pose_desc){0}, spare_bones, error);
}

/* The engines skip what is fully transparent, depth and all. */
static bool is_invisible(const mrw_renderer *renderer, const mrw_checked_draw *draw)
{
    return draw->records[MRW_LAYER_SURFACE].amount == 0 || !renderer->queue.run.view.is_finite;
}

static void light_shell_and_shadow(mrw_checked_draw *draw, const mrw_look *look)
{
    const mrw_draw_desc *desc = draw->desc;
    if (mrw_has_layer(draw, MRW_LAYER_SHELL))
        mrw_light_shell(&draw->records[MRW_LAYER_SHELL], desc, look);
    if (!mrw_has_layer(draw, MRW_LAYER_SHADOW))
        return;
    if (desc->render_mode == MRW_RENDER_ADDITIVE || !isfinite(desc->shadow.ground))
        draw->layers &= ~(1u << MRW_LAYER_SHADOW);
    else
        mrw_light_shadow(&draw->records[MRW_LAYER_SHADOW], &draw->records[MRW_LAYER_SURFACE],
                         desc->shadow.ground, look);
}

/* It stands still while a full queue drains, and while timing is off. */
static uint64_t capture_clock(const mrw_device *device)
{
    return device->timing ? mrw_clock_ns() - device->stats.submit_ns : 0;
}

/* A material that cannot be drawn leaves the model its stock look. False if `cause` is another. */
static bool capture_without_materials(mrw_renderer *renderer, mrw_checked_draw *draw,
                                      mrw_error *cause)
{
    const mrw_error first = *cause;
    if (!draw->surfaces || (first.code != MRW_ERROR_PROGRAM && first.code != MRW_ERROR_LIMIT))
        return false;
    draw->surfaces = NULL;
    if (!mrw_capture(&renderer->queue, &renderer->styles, draw, cause))
        return false;
    /* A failed program has been logged already. */
    if (first.code == MRW_ERROR_LIMIT && !renderer->logged_material_limit) {
        MRW_WARN(&renderer->device.log, "%.600s is drawn without materials: %s",
                 draw->model->info.path, first.message);
        renderer->logged_material_limit = true;
    }
    return true;
}

static bool capture(mrw_renderer *renderer, mrw_checked_draw *draw, mrw_error *error)
{
    mrw_error cause;
    uint64_t start = capture_clock(&renderer->device);
    bool succeeded = mrw_capture(&renderer->queue, &renderer->styles, draw, &cause) ||
                     capture_without_materials(renderer, draw, &cause);
    renderer->device.stats.capture_ns += capture_clock(&renderer->device) - start;
    if (succeeded)
        return true;
    mrw_copy_error(error, &cause);
    return MRW_FAIL_IN(error, "%s", draw->model->info.path);
}

/* The view retains the packets that its effects or picking need. The rest wait, if they may. */
static void schedule(mrw_renderer *renderer, const mrw_checked_draw *draw)
{
    assert(renderer->in_pass && draw->packet_count <= renderer->queue.run.packet_count);
    bool at_once = draw->is_urgent || renderer->pauses > 0 ||
                   renderer->pass_kind == MRW_PASS_IMMEDIATE ||
                   renderer->queue.schedule == MRW_SCHEDULE_IMMEDIATE;
    if (draw->packet_count > 0 && mrw_view_stack_wants(&renderer->views, draw))
        mrw_view_stack_add_draw(&renderer->views, &renderer->queue.run, draw->packet_count, draw,
                                at_once);
    if (at_once)
        mrw_queue_drain(&renderer->queue, MRW_END_NOT_DEFERRED);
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
    /* Copying what the caller has only just written would stall, so a whole one is read
     * in place. */
    mrw_draw_desc completed;
    if (!desc || desc_size < sizeof completed) {
        mrw_read_descriptor(&completed, sizeof completed, desc, desc_size);
        desc = &completed;
    }
    mrw_transform spare_bones[MRW_MAX_BONES];
    mrw_checked_draw draw;
    draw.desc = desc;
    draw.submodel = NULL;
    draw.layers = 1u << MRW_LAYER_SURFACE | (uint32_t)desc->glow_shell << MRW_LAYER_SHELL |
                  (uint32_t)desc->shadow.cast << MRW_LAYER_SHADOW;

    draw.surfaces = choose_materials(renderer, desc);
    if (!check_draw(renderer, &draw, error) || !find_bones(&draw, spare_bones, error))
        return refuse(renderer);
    mrw_light_surface(&draw.records[MRW_LAYER_SURFACE], desc, &renderer->look);
    if (is_invisible(renderer, &draw))
        return true;
    light_shell_and_shadow(&draw, &renderer->look);
    if (!capture(renderer, &draw, error))
        return refuse(renderer);
    schedule(renderer, &draw);
    return true;
}

bool mrw_begin_parts_sized(mrw_renderer *renderer, const mrw_draw_desc *desc, size_t desc_size,
                           mrw_error *error)
{
    mrw_end_parts(renderer);
    renderer->in_parts = true;
    mrw_checked_draw *draw = &renderer->parts;
    mrw_transform spare_bones[MRW_MAX_BONES];
    mrw_read_descriptor(&renderer->parts_desc, sizeof renderer->parts_desc, desc, desc_size);
    draw->desc = &renderer->parts_desc;
    if (check_draw(renderer, draw, error) && find_bones(draw, spare_bones, error))
        draw->pose = mrw_pose_capture(&renderer->poses, &draw->palette, error);
    draw->palette = draw->pose ? *mrw_pose_palette(draw->pose) : (mrw_palette){0};
    if (!draw->pose) {
        draw->model = NULL;
        return refuse(renderer);
    }
    mrw_light_surface(&draw->records[MRW_LAYER_SURFACE], draw->desc, &renderer->look);
    return true;
}

static bool queue_part(mrw_renderer *renderer, uint32_t body_part, uint32_t submodel,
                       mrw_layer layer, mrw_error *error)
{
    mrw_checked_draw *draw = &renderer->parts;
    const mrw_model *model = draw->model;
    if (!model)
        return MRW_FAIL(error, MRW_ERROR_CANCELLED, "the rest of this model is the host's to draw");
    if (body_part >= model->info.body_part_count ||
        submodel >= model->body_parts[body_part].info.submodel_count ||
        (unsigned)layer > MRW_LAYER_SHADOW)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no body part %u, submodel %u, layer %d",
                        model->info.path, body_part, submodel, (int)layer);
    if (is_invisible(renderer, draw))
        return true;
    draw->submodel = &model->body_parts[body_part].submodels[submodel];
    draw->layers = 1u << layer;
    light_shell_and_shadow(draw, &renderer->look);
    if (!capture(renderer, draw, error))
        return false;
    schedule(renderer, draw);
    return true;
}

bool mrw_draw_part(mrw_renderer *renderer, uint32_t body_part, uint32_t submodel, mrw_layer layer,
                   mrw_error *error)
{
    if (!renderer->in_parts)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "call mrw_begin_parts before mrw_draw_part") ||
               refuse(renderer);
    uint32_t serial = renderer->parts_serial;
    bool has_materials = layer == MRW_LAYER_SURFACE && renderer->parts.model;
    const mrw_surface *const *surfaces =
        has_materials ? choose_materials(renderer, &renderer->parts_desc) : NULL;
    if (serial != renderer->parts_serial)
        return MRW_FAIL(error, MRW_ERROR_CANCELLED, "a file callback ended this model's draw") ||
               refuse(renderer);
    renderer->parts.surfaces = surfaces;
    if (queue_part(renderer, body_part, submodel, layer, error))
        return true;
    renderer->parts.model = NULL;
    return refuse(renderer);
}

void mrw_end_parts(mrw_renderer *renderer)
{
    mrw_pose_release(renderer->parts.pose);
    renderer->parts.pose = NULL;
    renderer->in_parts = false;
    renderer->parts_serial++;
}
