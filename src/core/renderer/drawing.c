/* Passes and draws: checks each call, and decides when the queue drains. */
#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/draw/lighting.h"
#include "core/pose/skeleton.h"
#include "core/renderer/renderer.h"

static void trim_team_skins(mrw_renderer *renderer)
{
    mrw_store *store = &renderer->store;
    if (++store->pass % MRW_IDLE_PASSES == 0 &&
        store->team_skin_bytes > renderer->team_color_budget)
        mrw_cache_evict_each(&renderer->models, mrw_store_evict_idle_skins);
}

bool mrw_begin_pass_sized(mrw_renderer *renderer, const mrw_pass_desc *desc, size_t desc_size,
                          mrw_error *error)
{
    mrw_pass_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (renderer->in_pass)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "a pass is open; call mrw_end_pass first");
    if ((unsigned)given.kind > MRW_PASS_IMMEDIATE)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the pass's kind is not an mrw_pass_kind");
    if (!mrw_renderer_check_alive(renderer, error) ||
        !mrw_device_check_current(&renderer->device, error) ||
        !mrw_view_build(&renderer->queue.run.view, &given, error))
        return false;

    mrw_queue_discard(&renderer->queue);
    trim_team_skins(renderer);
    if (renderer->device.timing)
        mrw_gpu_timer_collect(&renderer->queue.timer, &renderer->device);
    renderer->in_pass = true;
    renderer->pass_kind = given.kind;
    return true;
}

static bool check_in_pass(const mrw_renderer *renderer, mrw_error *error)
{
    return renderer->in_pass ||
           MRW_FAIL(
               error, MRW_ERROR_MISUSE,
               "no pass is open; call mrw_begin_pass, also after a map change or a lost context");
}

bool mrw_end_pass(mrw_renderer *renderer, mrw_error *error)
{
    if (!check_in_pass(renderer, error))
        return false;
    mrw_end_parts(renderer);
    mrw_queue_drain(&renderer->queue, MRW_END_PASS);
    renderer->in_pass = false;
    return !renderer->queue.dropped ||
           MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                    "draws were dropped, because the renderer's GL context was not current");
}

void mrw_barrier(mrw_renderer *renderer)
{
    mrw_queue_drain(&renderer->queue, MRW_END_BARRIER);
}

void mrw_pause(mrw_renderer *renderer)
{
    mrw_barrier(renderer);
    renderer->pauses++;
}

void mrw_resume(mrw_renderer *renderer)
{
    renderer->pauses -= renderer->pauses > 0;
}

bool mrw_repeat_run(mrw_renderer *renderer, mrw_error *error)
{
    return mrw_queue_repeat(&renderer->queue, error);
}

/* Completes a subject whose descriptor is set. Its palette may be `spare_bones`. */
static bool examine(const mrw_renderer *renderer, mrw_subject *subject, mrw_transform *spare_bones,
                    mrw_error *error)
{
    const mrw_draw_desc *desc = &subject->desc;
    if (!check_in_pass(renderer, error))
        return false;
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
    mrw_light_shell(&subject->records[MRW_LAYER_SHELL], desc, &renderer->look);
    return true;
}

/* It stands still while a full queue drains, and while timing is off. */
static uint64_t capture_clock(const mrw_device *device)
{
    return device->timing ? mrw_clock_ns() - device->stats.submit_ns : 0;
}

static bool enqueue(mrw_renderer *renderer, const mrw_subject *subject, mrw_selection selection,
                    mrw_error *error)
{
    /* The engines skip what is fully transparent, depth and all. */
    if (subject->records[MRW_LAYER_SURFACE].amount == 0)
        return true;
    bool urgent = false;
    uint64_t start = capture_clock(&renderer->device);
    bool captured =
        mrw_capture(&renderer->queue, &renderer->styles, subject, selection, &urgent, error);
    renderer->device.stats.capture_ns += capture_clock(&renderer->device) - start;
    if (!captured)
        return MRW_FAIL_IN(error, "%s", subject->model->info.path);
    if (urgent || renderer->pauses > 0 || renderer->pass_kind == MRW_PASS_IMMEDIATE ||
        renderer->queue.schedule == MRW_SCHEDULE_IMMEDIATE)
        mrw_queue_drain(&renderer->queue, MRW_END_NOT_DEFERRED);
    return true;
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
    mrw_read_descriptor(&subject.desc, sizeof subject.desc, desc, desc_size);
    mrw_selection body = {NULL, MRW_LAYER_SURFACE,
                          subject.desc.glow_shell ? MRW_LAYER_SHELL : MRW_LAYER_SURFACE};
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
    mrw_read_descriptor(&subject->desc, sizeof subject->desc, desc, desc_size);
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
    if (renderer->parts_state == MRW_PARTS_REFUSED)
        return MRW_FAIL(error, MRW_ERROR_CANCELLED, "the rest of this model is the host's to draw");
    const mrw_model *model = renderer->parts.model;
    if (body_part >= model->info.body_part_count ||
        submodel >= model->body_parts[body_part].info.submodel_count ||
        (unsigned)layer > MRW_LAYER_SHELL)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no body part %u, submodel %u, layer %d",
                        model->info.path, body_part, submodel, (int)layer);
    mrw_selection part = {&model->body_parts[body_part].submodels[submodel], layer, layer};
    return enqueue(renderer, &renderer->parts, part, error);
}

bool mrw_draw_part(mrw_renderer *renderer, uint32_t body_part, uint32_t submodel, mrw_layer layer,
                   mrw_error *error)
{
    if (renderer->parts_state == MRW_PARTS_CLOSED)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "call mrw_begin_parts before mrw_draw_part") ||
               refuse(renderer);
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
}

void mrw_renderer_refuse_parts_of(mrw_renderer *renderer, const mrw_model *model)
{
    if (renderer->parts_state == MRW_PARTS_OPEN && renderer->parts.model == model)
        renderer->parts_state = MRW_PARTS_REFUSED;
}
