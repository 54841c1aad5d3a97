#include "core/effects/compositor.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/effects/area.h"

#define ROWS_IN_WORD 32

bool mrw_compositor_compile(mrw_compositor *compositor, mrw_device *device, mrw_step step,
                            mrw_error *error)
{
    static const mrw_step_source steps[MRW_STEP_COUNT] = {
        {"CLASSIFY",
         {{"u_marks", MRW_UNIT_MARKS},
          {"u_mark_depth", MRW_UNIT_MARK_DEPTH},
          {"u_scene_depth", MRW_UNIT_SCENE_DEPTH},
          {"u_settings", MRW_UNIT_STREAM}}},
        {"CLASSIFY_SAMPLES",
         {{"u_marks", MRW_UNIT_MARKS},
          {"u_mark_depth", MRW_UNIT_MARK_DEPTH},
          {"u_scene_depth", MRW_UNIT_SCENE_DEPTH},
          {"u_settings", MRW_UNIT_STREAM}}},
        {"PACK_EDGES", {{"u_pixels", MRW_UNIT_PIXELS}}},
        {"SEARCH_COLUMNS", {{"u_edges", MRW_UNIT_STEP}}},
        {"PROBE_ROWS", {{"u_columns", MRW_UNIT_COLUMNS}}},
        {"COMPOSITE",
         {{"u_pixels", MRW_UNIT_PIXELS},
          {"u_columns", MRW_UNIT_COLUMNS},
          {"u_probes", MRW_UNIT_STEP},
          {"u_settings", MRW_UNIT_STREAM}}},
        {"HIGHLIGHT", {{"u_marks", MRW_UNIT_MARKS}}},
    };
    return mrw_step_compile(&compositor->programs[step], device, &steps[step], &compositor->failure,
                            error);
}

static mrw_format with_other_stencil(mrw_format format)
{
    switch (format) {
    case MRW_FORMAT_DEPTH24:
        return MRW_FORMAT_DEPTH24_STENCIL;
    case MRW_FORMAT_DEPTH24_STENCIL:
        return MRW_FORMAT_DEPTH24;
    case MRW_FORMAT_DEPTH_FLOAT:
        return MRW_FORMAT_DEPTH_FLOAT_STENCIL;
    case MRW_FORMAT_DEPTH_FLOAT_STENCIL:
        return MRW_FORMAT_DEPTH_FLOAT;
    default:
        return format;
    }
}

/* The formats must match exactly, and a screen may hold a stencil that it does not report, or keep
 * the one that it reports apart. */
static bool copy_depth(mrw_compositor *compositor, mrw_device *device, const mrw_stage *stage,
                       mrw_rectangle area, mrw_error *error)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        mrw_format format = stage->screen.depth;
        /* With multisampling, some drivers copy only to the same coordinates. */
        mrw_canvas_layout layout = {
            (uint32_t)(stage->visible.x + stage->visible.width),
            (uint32_t)(stage->visible.y + stage->visible.height), MRW_FORMAT_NONE,
            compositor->stencil_is_misreported ? with_other_stencil(format) : format,
            mrw_stage_mask_samples(stage, device)};
        if (!mrw_canvas_reserve(&compositor->scene_depth, device, layout, error))
            return false;
        mrw_pixel_copy copy = {stage->target.framebuffer,
                               compositor->scene_depth.framebuffer,
                               area,
                               area.x,
                               area.y,
                               MRW_COPY_DEPTH};
        if (device->backend->commands->copy_pixels(device->backend, &copy))
            return true;
        compositor->stencil_is_misreported = !compositor->stencil_is_misreported;
    }
    return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                    "the GL driver refuses to copy the screen's depth, which tells what is hidden");
}

bool mrw_compositor_begin(mrw_compositor *compositor, mrw_device *device, const mrw_stage *stage,
                          const mrw_effect_settings *settings, uint32_t settings_count,
                          mrw_rectangle depth_area, mrw_error *error)
{
    uint32_t texels = settings_count * MRW_TEXELS_IN(mrw_effect_settings);
    if (!mrw_blank_array_prepare(&compositor->triangle, device, error))
        return false;
    if (texels > compositor->settings_capacity) {
        uint32_t capacity = MRW_MIN(2 * texels, device->backend->limits.buffer_texels);
        if (!mrw_texel_buffer_resize(&compositor->settings, device, capacity, error))
            return false;
        compositor->settings_capacity = capacity;
    }
    compositor->has_scene_depth =
        stage->screen.depth != MRW_FORMAT_NONE && !mrw_area_is_empty(depth_area);
    if (compositor->has_scene_depth && !copy_depth(compositor, device, stage, depth_area, error))
        return false;

    /* Streamed, since a plain write could wait for the last view's draws. */
    const mrw_commands *gl = device->backend->commands;
    gl->save_state(device->backend, &stage->target);
    gl->stream_buffer(device->backend, compositor->settings.buffer, settings,
                      texels * sizeof(mrw_texel));
    gl->restore_state(device->backend);
    device->stats.bytes_uploaded += texels * sizeof(mrw_texel);
    return true;
}

static void draw_step_into(const mrw_step_run *run, const mrw_program *program,
                           const mrw_canvas *canvas, mrw_rectangle size)
{
    run->device->backend->commands->redirect(run->device->backend, canvas->framebuffer, size);
    mrw_step_run_draw(run, program);
}

static mrw_step classifying_step(const mrw_canvas *mask)
{
    return mask->layout.samples ? MRW_STEP_CLASSIFY_SAMPLES : MRW_STEP_CLASSIFY;
}

/* The part of its canvas that each step fills. */
typedef struct step_sizes {
    mrw_rectangle pixels, edges, columns, probes;
} step_sizes;

static step_sizes find_sizes(const mrw_step_uniforms *uniforms)
{
    mrw_rectangle mask = uniforms->mask, reached = uniforms->reached;
    return (step_sizes){{0, 0, mask.width, mask.height},
                        {0, 0, mask.width, (mask.height + ROWS_IN_WORD - 1) / ROWS_IN_WORD},
                        {0, 0, mask.width, reached.height},
                        {0, 0, reached.width / MRW_PROBE_SPACING + 2, reached.height}};
}

static bool reserve_words(mrw_canvas *canvas, mrw_device *device, mrw_rectangle size,
                          mrw_error *error)
{
    mrw_canvas_layout layout = {(uint32_t)size.width, (uint32_t)size.height, MRW_FORMAT_WORD,
                                MRW_FORMAT_NONE, 0};
    return mrw_canvas_reserve(canvas, device, layout, error);
}

static bool prepare_distances(mrw_compositor *compositor, mrw_device *device,
                              const step_sizes *sizes, mrw_error *error)
{
    return reserve_words(&compositor->step, device, mrw_area_union(sizes->edges, sizes->probes),
                         error) &&
           reserve_words(&compositor->columns, device, sizes->columns, error) &&
           mrw_compositor_compile(compositor, device, MRW_STEP_PACK_EDGES, error) &&
           mrw_compositor_compile(compositor, device, MRW_STEP_SEARCH_COLUMNS, error) &&
           mrw_compositor_compile(compositor, device, MRW_STEP_PROBE_ROWS, error);
}

static void bind_results(const mrw_step_run *run, const mrw_compositor *compositor)
{
    mrw_step_run_bind(run, MRW_UNIT_STREAM, MRW_KIND_BUFFER, compositor->settings.texture);
    mrw_step_run_bind(run, MRW_UNIT_PIXELS, MRW_KIND_PLAIN, compositor->pixels.color);
    mrw_step_run_bind(run, MRW_UNIT_STEP, MRW_KIND_PLAIN, compositor->step.color);
    mrw_step_run_bind(run, MRW_UNIT_COLUMNS, MRW_KIND_PLAIN, compositor->columns.color);
}

static void measure(const mrw_step_run *run, const mrw_compositor *compositor,
                    const mrw_canvas *mask, const step_sizes *sizes)
{
    const mrw_program *programs = compositor->programs;
    mrw_target target = {.framebuffer = compositor->pixels.framebuffer, .viewport = sizes->pixels};
    mrw_step_run_open(run, &target, MRW_BLEND_OFF, MRW_DEPTH_TEST);
    bind_results(run, compositor);
    mrw_step_run_bind(run, MRW_UNIT_MARKS, mrw_canvas_kind(mask), mask->color);
    mrw_step_run_bind(run, MRW_UNIT_MARK_DEPTH, mrw_canvas_kind(mask), mask->depth);
    mrw_step_run_bind(run, MRW_UNIT_SCENE_DEPTH, mrw_canvas_kind(mask),
                      compositor->has_scene_depth ? compositor->scene_depth.depth : mask->depth);
    mrw_step_run_draw(run, &programs[classifying_step(mask)]);
    if (run->uniforms.reach > 0) {
        draw_step_into(run, &programs[MRW_STEP_PACK_EDGES], &compositor->step, sizes->edges);
        draw_step_into(run, &programs[MRW_STEP_SEARCH_COLUMNS], &compositor->columns,
                       sizes->columns);
        draw_step_into(run, &programs[MRW_STEP_PROBE_ROWS], &compositor->step, sizes->probes);
    }
    mrw_step_run_close(run);
}

static mrw_step_run plan_run(const mrw_compositor *compositor, mrw_device *device,
                             const mrw_stage *stage, const mrw_silhouette *silhouette,
                             int32_t reach)
{
    mrw_rectangle reached =
        mrw_area_intersection(mrw_area_grown(silhouette->area, reach), stage->visible);
    float finest_step = 1.0f / 0xFFFFFF;
    float step = stage->screen.depth == MRW_FORMAT_DEPTH16 ? 1.0f / 0xFFFF : finest_step;
    return (mrw_step_run){device,
                          &compositor->triangle,
                          {silhouette->area,
                           reached,
                           stage->visible,
                           reach,
                           stage->screen.samples,
                           compositor->has_scene_depth ? finest_step + step : -1,
                           0,
                           stage->target.reversed_depth,
                           {0}}};
}

static void open_screen_run(const mrw_step_run *run, const mrw_stage *stage)
{
    mrw_target target = stage->target;
    target.viewport = run->uniforms.reached;
    mrw_step_run_open(run, &target, MRW_BLEND_ALPHA, MRW_DEPTH_TEST);
}

bool mrw_compositor_draw(mrw_compositor *compositor, mrw_device *device, const mrw_stage *stage,
                         const mrw_silhouette *silhouette, int32_t reach, mrw_error *error)
{
    mrw_step_run run = plan_run(compositor, device, stage, silhouette, reach);
    step_sizes sizes = find_sizes(&run.uniforms);
    if (!reserve_words(&compositor->pixels, device, sizes.pixels, error) ||
        !mrw_compositor_compile(compositor, device, classifying_step(&silhouette->mask), error) ||
        !mrw_compositor_compile(compositor, device, MRW_STEP_COMPOSITE, error) ||
        (reach > 0 && !prepare_distances(compositor, device, &sizes, error)))
        return false;
    measure(&run, compositor, &silhouette->mask, &sizes);
    open_screen_run(&run, stage);
    bind_results(&run, compositor);
    mrw_step_run_draw(&run, &compositor->programs[MRW_STEP_COMPOSITE]);
    mrw_step_run_close(&run);
    return true;
}

bool mrw_compositor_highlight(mrw_compositor *compositor, mrw_device *device,
                              const mrw_stage *stage, const mrw_silhouette *silhouette,
                              uint32_t mark, mrw_error *error)
{
    if (!mrw_blank_array_prepare(&compositor->triangle, device, error) ||
        !mrw_compositor_compile(compositor, device, MRW_STEP_HIGHLIGHT, error))
        return false;
    mrw_step_run run = plan_run(compositor, device, stage, silhouette, 1);
    run.uniforms.mark = mark;
    open_screen_run(&run, stage);
    mrw_step_run_bind(&run, MRW_UNIT_MARKS, MRW_KIND_PLAIN, silhouette->mask.color);
    mrw_step_run_draw(&run, &compositor->programs[MRW_STEP_HIGHLIGHT]);
    mrw_step_run_close(&run);
    return true;
}

void mrw_compositor_release_programs(mrw_compositor *compositor, mrw_device *device)
{
    for (int step = 0; step < MRW_STEP_COUNT; step++)
        mrw_program_release(&compositor->programs[step], device);
}

void mrw_compositor_release(mrw_compositor *compositor, mrw_device *device)
{
    mrw_blank_array_release(&compositor->triangle, device);
    mrw_texel_buffer_release(&compositor->settings, device);
    compositor->settings_capacity = 0;
    mrw_canvas_release(&compositor->scene_depth, device);
    mrw_canvas_release(&compositor->pixels, device);
    mrw_canvas_release(&compositor->columns, device);
    mrw_canvas_release(&compositor->step, device);
}
