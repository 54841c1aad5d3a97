/* GL's own lines are a pixel wide and jagged, so each line is a rectangle, placed here. */
#include "addons/debug_draw/lines.h"

#include "core/base/base.h"
#include "core/base/geometry.h"

#include <stdio.h>

#define MAX_CORNERS (6 * 1024)

/* Lines start to grow in a picture whose shorter side passes this. */
#define SMALL_PICTURE 640.0f

/* How far a line is lifted towards the eye, so that the surface that it lies on does not hide it.
 */
#define LIFT_PIXELS 3.0f

extern const char mrw_lines_vert[], mrw_lines_frag[];
static const mrw_step STEP = {
    .label = "lines", .vertex = mrw_lines_vert, .fragment = {mrw_lines_frag}};

/* As lines.vert reads it. */
typedef struct corner {
    vec4 position, capsule, color;
} corner;

struct mrw_lines {
    mrw_listener listener;
    mrw_renderer *renderer;
    mrw_vertex_buffer vertices;

    mat4 clip_from_world;
    vec3 lift; /* for each unit of a point's clip W */
    vec2 half_size;
    float scale, nearest_z;

    uint32_t count;
    corner corners[MAX_CORNERS];
};

static void notify(mrw_listener *listener, mrw_event event)
{
    if (event != MRW_EVENT_GPU_RELEASED)
        return;
    mrw_lines *lines = MRW_CONTAINER_OF(listener, mrw_lines, listener);
    mrw_device *device = &lines->renderer->device;
    mrw_vertex_buffer_release(&lines->vertices, device);
    mrw_renderer_remove_listener(lines->renderer, listener);
    mrw_release(&device->allocator, lines);
}

static mrw_lines *find_or_create(mrw_renderer *renderer, mrw_error *error)
{
    mrw_listener *listener = mrw_renderer_find_listener(renderer, notify);
    if (listener)
        return MRW_CONTAINER_OF(listener, mrw_lines, listener);
    mrw_lines *lines = mrw_allocate_zeroed(&renderer->device.allocator, 1, sizeof *lines, error);
    if (lines) {
        lines->renderer = renderer;
        lines->listener.notify = notify;
        mrw_renderer_add_listener(renderer, &lines->listener);
    }
    return lines;
}

static bool prepare(mrw_lines *lines, mrw_device *device, mrw_error *error)
{
    return mrw_device_check_current(device, error) &&
           mrw_step_prepare(&lines->renderer->views.steps, &STEP, error) &&
           mrw_vertex_buffer_prepare(&lines->vertices, device, MAX_CORNERS, sizeof(corner), true,
                                     error);
}

static void set_view(mrw_lines *lines, const mrw_view *view, mrw_backend *backend)
{
    const mrw_view_target where = mrw_view_target_of(view, backend);
    const mrw_rectangle viewport = where.viewport;
    memcpy(lines->clip_from_world, view->uniforms.clip_from_world, sizeof(mat4));
    lines->half_size[0] = (float)viewport.width / 2;
    lines->half_size[1] = (float)viewport.height / 2;
    lines->scale = fmaxf((float)MRW_MIN(viewport.width, viewport.height) / SMALL_PICTURE, 1);
    const float *range = view->target.depth_range;
    const float least_z = where.screen.depth_from_zero ? 0.00005f : -0.9999f;
    lines->nearest_z = view->target.reversed_depth != (range[0] > range[1]) ? 0.9999f : least_z;

    vec3 up = {lines->clip_from_world[0][1], lines->clip_from_world[1][1],
               lines->clip_from_world[2][1]};
    float pixel = lines->scale / (glm_vec3_norm(up) * lines->half_size[1]);
    glm_vec3_scale_as((float *)view->uniforms.depth_from_world, -LIFT_PIXELS * pixel, lines->lift);
}

mrw_lines *mrw_lines_begin(mrw_renderer *renderer, mrw_error *error)
{
    mrw_lines *lines = find_or_create(renderer, error);
    if (!lines || !prepare(lines, &renderer->device, error))
        return NULL;
    mrw_barrier(renderer);
    mrw_backend *backend = renderer->device.backend;
    const mrw_view *view = &renderer->queue.run.view;
    set_view(lines, view, backend);
    mrw_target target = view->target;
    target.state.wireframe = target.state.clips = false;
    /* Lines lie before the surfaces, so a function such as "equal" would pass none. */
    if (target.state.depth_function != MRW_DEPTH_ALWAYS)
        target.state.depth_function = MRW_DEPTH_NEARER_OR_EQUAL;
    mrw_device_begin_run(&renderer->device, &target, MRW_BLEND_PREMULTIPLIED, MRW_DEPTH_TEST,
                         &lines->vertices);
    return lines;
}

static void submit(mrw_lines *lines)
{
    mrw_device *device = &lines->renderer->device;
    if (lines->count == 0)
        return;
    mrw_device_stream_buffer(device, lines->vertices.buffer, lines->corners,
                             lines->count * sizeof(corner));
    mrw_step_use(&lines->renderer->views.steps, &STEP, NULL);
    mrw_device_draw_triangles(device, 0, lines->count);
    lines->count = 0;
}

void mrw_lines_end(mrw_lines *lines)
{
    submit(lines);
    mrw_device_end_run(&lines->renderer->device);
}

static corner *add_corners(mrw_lines *lines, uint32_t count, const mrw_stroke *stroke)
{
    if (lines->count + count > MAX_CORNERS)
        submit(lines);
    corner *added = lines->corners + lines->count;
    lines->count += count;
    mrw_rgb color = stroke->color;
    for (uint32_t i = 0; i < count; i++)
        added[i] = (corner){.capsule = {0, 0, 0, 1},
                            .color = {(float)color.r / 255, (float)color.g / 255,
                                      (float)color.b / 255, stroke->opacity}};
    return added;
}

/* False if the result is not finite. */
static bool project(mrw_lines *lines, mrw_vec3 point, bool on_top, vec4 clip)
{
    vec4 world = {point.x, point.y, point.z, 1}, lifted;
    glm_mat4_mulv(lines->clip_from_world, world, clip);
    glm_vec3_muladds(lines->lift, clip[3], world);
    glm_mat4_mulv(lines->clip_from_world, world, lifted);
    if (on_top)
        clip[2] = lines->nearest_z * clip[3];
    else if (clip[3] > 0)
        clip[2] = lifted[2] / lifted[3] * clip[3];
    return isfinite(glm_vec4_norm2(clip));
}

/* Cuts a line to twice the picture, and so to what is before the eye. Its ends become pixels from
 * the middle, with their depth. False if nothing is left. */
static bool clip_to_pixels(const mrw_lines *lines, vec4 ends[2])
{
    for (int side = 0; side < 4; side++) {
        float inside[2];
        for (int i = 0; i < 2; i++)
            inside[i] = 2 * ends[i][3] + (side & 1 ? -1.0f : 1.0f) * ends[i][side / 2];
        if (inside[0] <= 0 && inside[1] <= 0)
            return false;
        if (inside[0] < 0 || inside[1] < 0)
            glm_vec4_lerp(ends[0], ends[1], inside[0] / (inside[0] - inside[1]),
                          ends[inside[1] < 0]);
    }
    for (int i = 0; i < 2; i++) {
        if (!isnormal(ends[i][3]))
            return false;
        glm_vec3_divs(ends[i], ends[i][3], ends[i]);
        glm_vec2_mul(ends[i], (float *)lines->half_size, ends[i]);
    }
    return true;
}

static void add_capsule(mrw_lines *lines, vec4 ends[2], const mrw_stroke *stroke)
{
    static const int quad[6][2] = {{0, -1}, {1, -1}, {1, 1}, {0, -1}, {1, 1}, {0, 1}};
    const float widths[] = {stroke->width,
                            stroke->end_width > 0 ? stroke->end_width : stroke->width};
    float reach = fmaxf(widths[0], widths[1]) * lines->scale / 2 + 0.5f;
    float length = glm_vec2_distance(ends[0], ends[1]);
    vec2 along = {1, 0};
    if (length > 1e-3f) {
        glm_vec2_sub(ends[1], ends[0], along);
        glm_vec2_divs(along, length, along);
    }
    corner *corners = add_corners(lines, 6, stroke);
    for (int i = 0; i < 6; i++) {
        int end = quad[i][0];
        float beyond = end ? reach : -reach, aside = reach * (float)quad[i][1];
        float x = ends[end][0] + along[0] * beyond - along[1] * aside;
        float y = ends[end][1] + along[1] * beyond + along[0] * aside;
        glm_vec4_copy((vec4){x / lines->half_size[0], y / lines->half_size[1], ends[end][2], 1},
                      corners[i].position);
        glm_vec4_copy(
            (vec4){(float)end * length + beyond, aside, length, widths[end] * lines->scale / 2},
            corners[i].capsule);
    }
}

static bool place_line(mrw_lines *lines, mrw_vec3 from, mrw_vec3 to, bool on_top, vec4 ends[2])
{
    return project(lines, from, on_top, ends[0]) && project(lines, to, on_top, ends[1]) &&
           clip_to_pixels(lines, ends);
}

void mrw_lines_add(mrw_lines *lines, mrw_vec3 from, mrw_vec3 to, const mrw_stroke *stroke)
{
    vec4 ends[2];
    if (place_line(lines, from, to, stroke->on_top, ends))
        add_capsule(lines, ends, stroke);
}

void mrw_lines_add_triangle(mrw_lines *lines, const mrw_vec3 corners[3], const mrw_stroke *stroke)
{
    vec4 clip[3];
    for (int i = 0; i < 3; i++) {
        if (!project(lines, corners[i], stroke->on_top, clip[i]))
            return;
    }
    corner *added = add_corners(lines, 3, stroke);
    for (int i = 0; i < 3; i++)
        glm_vec4_copy(clip[i], added[i].position);
}

void mrw_lines_add_number(mrw_lines *lines, mrw_vec3 at, uint32_t number, const mrw_stroke *stroke)
{
    /* Each digit is one path over a grid of 3 by 5, in pairs of X and Y. */
    static const char *const paths[] = {
        "10010314232110", "031410",         "0314230020", "042412211000",     "20240121",
        "24040212211000", "14020110211202", "042410",     "1203142301102112", "10222314031222"};
    vec4 place[2];
    if (!place_line(lines, at, at, stroke->on_top, place))
        return;
    char digits[12];
    snprintf(digits, sizeof digits, "%u", number);
    for (int i = 0; digits[i]; i++) {
        for (const char *step = paths[digits[i] - '0']; step[2]; step += 2) {
            vec4 ends[2];
            for (int end = 0; end < 2; end++) {
                glm_vec4_copy(place[0], ends[end]);
                ends[end][0] += (float)(10 + 10 * i + 3 * (step[2 * end] - '0')) * lines->scale;
                ends[end][1] += 2.5f * (float)(step[2 * end + 1] - '2') * lines->scale;
            }
            add_capsule(lines, ends, stroke);
        }
    }
}
