#include "core/effects/compositor.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/effects/area.h"

#include <stdio.h>

extern const char mrw_steps_vert[], mrw_steps_frag[];

enum {
    ROWS_IN_WORD = 32,
    PROBE_SPACING = 8
};

/* As steps.frag reads it. */
typedef struct step_uniforms {
    mrw_rectangle mask, reached, visible;
    int32_t reach;
    uint32_t samples;
    float depth_tolerance; /* negative if nothing can hide a pixel */
    uint32_t mark;
} step_uniforms;

typedef struct step_run {
    const mrw_compositor *compositor;
    mrw_device *device;
    step_uniforms uniforms;
} step_run;

bool mrw_compositor_compile(mrw_compositor *compositor, mrw_device *device, mrw_step step,
                            mrw_error *error)
{
    static const struct {
        const char *name;
        mrw_sampler samplers[4];
    } steps[MRW_STEP_COUNT] = {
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
    if (compositor->programs[step].name)
        return true;
    char preamble[128];
    snprintf(preamble, sizeof preamble, "#version 330 core\n#define %s\n#define PROBE_SPACING %d\n",
             steps[step].name, PROBE_SPACING);
    mrw_program_source source = {(const char *[]){preamble, mrw_steps_vert, NULL},
                                 (const char *[]){preamble, mrw_steps_frag, NULL},
                                 steps[step].samplers,
                                 steps[step].samplers[1].name ? 4 : 1,
                                 (const char *[]){"u_step"},
                                 1,
                                 NULL};
    return mrw_program_prepare(&compositor->programs[step], device, &source, &compositor->failure,
                               error);
}

/* The shader needs no attribute, but some compatibility drivers draw nothing without one. */
static bool prepare_triangle(mrw_compositor *compositor, mrw_device *device, mrw_error *error)
{
    if (compositor->vertex_array)
        return true;
    if (!mrw_device_size_buffer(device, &compositor->corners, 0, 3 * sizeof(mrw_texel), false,
                                error))
        return false;
    mrw_vertex_layout layout = {.attribute_count = 1,
                                .attributes = {{compositor->corners, 0, sizeof(mrw_texel), false}}};
    compositor->vertex_array = mrw_device_create_vertex_array(device, &layout, error);
    return compositor->vertex_array != 0;
}

static bool copy_depth(mrw_compositor *compositor, mrw_device *device, const mrw_stage *stage,
                       mrw_rectangle area, mrw_error *error)
{
    /* With multisampling, some drivers copy only to the same coordinates. */
    mrw_canvas_layout layout = {(uint32_t)(stage->visible.x + stage->visible.width),
                                (uint32_t)(stage->visible.y + stage->visible.height),
                                MRW_FORMAT_NONE, stage->screen.depth, stage->screen.samples};
    if (!mrw_canvas_reserve(&compositor->scene_depth, device, layout, error))
        return false;
    mrw_pixel_copy copy = {stage->target.framebuffer,
                           compositor->scene_depth.framebuffer,
                           area,
                           area.x,
                           area.y,
                           MRW_COPY_DEPTH};
    device->backend->commands->copy_pixels(device->backend, &copy);
    return true;
}

bool mrw_compositor_begin(mrw_compositor *compositor, mrw_device *device, const mrw_stage *stage,
                          const mrw_effect_settings *settings, uint32_t settings_count,
                          mrw_rectangle depth_area, mrw_error *error)
{
    uint32_t texels = settings_count * MRW_TEXELS_IN(mrw_effect_settings);
    if (!prepare_triangle(compositor, device, error))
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
    device->stats.runs++;
    return true;
}

static void bind(const step_run *run, mrw_texture_unit unit, mrw_texture_kind kind,
                 mrw_gpu_name texture)
{
    run->device->backend->commands->bind_texture(run->device->backend, unit, kind, texture);
}

static void open_run(const step_run *run, mrw_target target, mrw_blend blend)
{
    mrw_backend *backend = run->device->backend;
    /* This puts the triangle on the near plane, where it passes every depth test. */
    target.depth_range[0] = target.depth_range[1] = 0;
    backend->commands->save_state(backend, &target);
    backend->commands->set_raster(backend, (mrw_raster){(uint8_t)blend, MRW_FACES_BOTH, false});
    backend->commands->bind_vertex_array(backend, run->compositor->vertex_array);
}

static void close_run(const step_run *run)
{
    run->device->backend->commands->restore_state(run->device->backend);
    run->device->stats.runs++;
}

static void draw_step(const step_run *run, mrw_step step)
{
    mrw_backend *backend = run->device->backend;
    const mrw_program *program = &run->compositor->programs[step];
    backend->commands->use_program(backend, program->name);
    backend->commands->set_uniforms(backend, program->locations[0], MRW_VALUE_WORD, &run->uniforms,
                                    MRW_TEXELS_IN(step_uniforms));
    backend->commands->draw_triangles(backend, 0, 3);

    mrw_stats *stats = &run->device->stats;
    stats->bytes_uploaded += sizeof run->uniforms;
    stats->triangles_submitted++;
    stats->draw_calls++;
    stats->batch_ends[MRW_END_EFFECT]++;
}

static void draw_step_into(const step_run *run, mrw_step step, const mrw_canvas *canvas,
                           mrw_rectangle size)
{
    run->device->backend->commands->redirect(run->device->backend, canvas->framebuffer, size);
    draw_step(run, step);
}

static mrw_step classifying_step(const mrw_stage *stage)
{
    return stage->screen.samples ? MRW_STEP_CLASSIFY_SAMPLES : MRW_STEP_CLASSIFY;
}

/* The part of its canvas that each step fills. */
typedef struct step_sizes {
    mrw_rectangle pixels, edges, columns, probes;
} step_sizes;

static step_sizes find_sizes(const step_uniforms *uniforms)
{
    mrw_rectangle mask = uniforms->mask, reached = uniforms->reached;
    return (step_sizes){{0, 0, mask.width, mask.height},
                        {0, 0, mask.width, (mask.height + ROWS_IN_WORD - 1) / ROWS_IN_WORD},
                        {0, 0, mask.width, reached.height},
                        {0, 0, reached.width / PROBE_SPACING + 2, reached.height}};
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

static void bind_results(const step_run *run)
{
    const mrw_compositor *compositor = run->compositor;
    bind(run, MRW_UNIT_STREAM, MRW_KIND_BUFFER, compositor->settings.texture);
    bind(run, MRW_UNIT_PIXELS, MRW_KIND_PLAIN, compositor->pixels.color);
    bind(run, MRW_UNIT_STEP, MRW_KIND_PLAIN, compositor->step.color);
    bind(run, MRW_UNIT_COLUMNS, MRW_KIND_PLAIN, compositor->columns.color);
}

static void measure(const step_run *run, const mrw_stage *stage, const mrw_canvas *mask,
                    const step_sizes *sizes)
{
    const mrw_compositor *compositor = run->compositor;
    open_run(run,
             (mrw_target){.framebuffer = compositor->pixels.framebuffer, .viewport = sizes->pixels},
             MRW_BLEND_OFF);
    bind_results(run);
    bind(run, MRW_UNIT_MARKS, mrw_canvas_kind(mask), mask->color);
    bind(run, MRW_UNIT_MARK_DEPTH, mrw_canvas_kind(mask), mask->depth);
    bind(run, MRW_UNIT_SCENE_DEPTH, mrw_canvas_kind(mask),
         compositor->has_scene_depth ? compositor->scene_depth.depth : mask->depth);
    draw_step(run, classifying_step(stage));
    if (run->uniforms.reach > 0) {
        draw_step_into(run, MRW_STEP_PACK_EDGES, &compositor->step, sizes->edges);
        draw_step_into(run, MRW_STEP_SEARCH_COLUMNS, &compositor->columns, sizes->columns);
        draw_step_into(run, MRW_STEP_PROBE_ROWS, &compositor->step, sizes->probes);
    }
    close_run(run);
}

static step_run plan_run(const mrw_compositor *compositor, mrw_device *device,
                         const mrw_stage *stage, const mrw_silhouette *silhouette, int32_t reach)
{
    mrw_rectangle reached =
        mrw_area_intersection(mrw_area_grown(silhouette->area, reach), stage->visible);
    float finest_step = 1.0f / 0xFFFFFF;
    float step = stage->screen.depth == MRW_FORMAT_DEPTH16 ? 1.0f / 0xFFFF : finest_step;
    return (step_run){compositor,
                      device,
                      {silhouette->area, reached, stage->visible, reach, stage->screen.samples,
                       compositor->has_scene_depth ? finest_step + step : -1, 0}};
}

static void open_screen_run(const step_run *run, const mrw_stage *stage)
{
    mrw_target target = stage->target;
    target.viewport = run->uniforms.reached;
    open_run(run, target, MRW_BLEND_ALPHA);
}

bool mrw_compositor_draw(mrw_compositor *compositor, mrw_device *device, const mrw_stage *stage,
                         const mrw_silhouette *silhouette, int32_t reach, mrw_error *error)
{
    step_run run = plan_run(compositor, device, stage, silhouette, reach);
    step_sizes sizes = find_sizes(&run.uniforms);
    if (!reserve_words(&compositor->pixels, device, sizes.pixels, error) ||
        !mrw_compositor_compile(compositor, device, classifying_step(stage), error) ||
        !mrw_compositor_compile(compositor, device, MRW_STEP_COMPOSITE, error) ||
        (reach > 0 && !prepare_distances(compositor, device, &sizes, error)))
        return false;
    measure(&run, stage, &silhouette->mask, &sizes);
    open_screen_run(&run, stage);
    bind_results(&run);
    draw_step(&run, MRW_STEP_COMPOSITE);
    close_run(&run);
    return true;
}

bool mrw_compositor_highlight(mrw_compositor *compositor, mrw_device *device,
                              const mrw_stage *stage, const mrw_silhouette *silhouette,
                              uint32_t mark, mrw_error *error)
{
    if (!prepare_triangle(compositor, device, error) ||
        !mrw_compositor_compile(compositor, device, MRW_STEP_HIGHLIGHT, error))
        return false;
    step_run run = plan_run(compositor, device, stage, silhouette, 1);
    run.uniforms.mark = mark;
    open_screen_run(&run, stage);
    bind(&run, MRW_UNIT_MARKS, MRW_KIND_PLAIN, silhouette->mask.color);
    draw_step(&run, MRW_STEP_HIGHLIGHT);
    close_run(&run);
    return true;
}

void mrw_compositor_release_programs(mrw_compositor *compositor, mrw_device *device)
{
    for (int step = 0; step < MRW_STEP_COUNT; step++)
        mrw_program_release(&compositor->programs[step], device);
}

void mrw_compositor_release(mrw_compositor *compositor, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_VERTEX_ARRAY, &compositor->vertex_array);
    mrw_device_delete(device, MRW_OBJECT_BUFFER, &compositor->corners);
    mrw_texel_buffer_release(&compositor->settings, device);
    compositor->settings_capacity = 0;
    mrw_canvas_release(&compositor->scene_depth, device);
    mrw_canvas_release(&compositor->pixels, device);
    mrw_canvas_release(&compositor->columns, device);
    mrw_canvas_release(&compositor->step, device);
}
