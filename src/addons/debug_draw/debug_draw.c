/* A model's bones, hit boxes and the like, as lines over it in the open pass. */
#include <marrow/debug_draw.h>

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/model/triangle_walk.h"
#include "core/pose/skeleton.h"
#include "core/renderer/addon.h"

#include <stdio.h>

#define MAX_CORNERS (6 * 1024)

/* Lines start to grow in a picture whose shorter side passes this. */
#define SMALL_PICTURE 640.0f

/* How far a line is lifted towards the eye, so that the surface that it lies on does not hide it.
 */
#define LIFT_PIXELS 3.0f

/* Of the model's diagonal. */
#define NORMAL_LENGTH 0.018f

extern const char mrw_lines_vert[], mrw_lines_frag[];
static const mrw_step STEP = {
    .label = "lines", .vertex = mrw_lines_vert, .fragment = {mrw_lines_frag}};

/* As lines.vert reads it. */
typedef struct corner {
    vec4 position, capsule, color;
} corner;

/* How a line looks. Widths are in pixels of a small picture, and grow with a large one. */
typedef struct line_style {
    mrw_rgb color;
    float opacity;
    float width, end_width; /* an end of 0 is as wide as the start */
    bool on_top;            /* of the models, which otherwise hide it */
} line_style;

/* The GL objects and the state of one call. The renderer's, until it releases its GPU storage. */
typedef struct line_drawer {
    mrw_addon core;
    mrw_vertex_buffer vertices;

    mat4 clip_from_world;
    vec3 lift; /* for each unit of a point's clip W */
    vec2 half_size;
    float scale, nearest_z;

    const mrw_model *model;
    const mrw_transform *bones;
    uint32_t body;
    mrw_bounds bounds;
    uint32_t recent[1024]; /* see is_repeat */

    uint32_t count;
    corner corners[MAX_CORNERS];
} line_drawer;

/* Smooth lines, dots and flat triangles. They are blended in the order given, and write no depth.
 * GL's own lines are a pixel wide and jagged, so each line is a rectangle, placed here. */

static void notify(void *addon, mrw_event event)
{
    line_drawer *self = addon;
    if (event == MRW_EVENT_GPU_RELEASED) {
        mrw_vertex_buffer_release(&self->vertices, self->core.device);
        mrw_addon_destroy(&self->core);
    }
}

static const mrw_hooks hooks = {.notify = notify};

static void set_view(line_drawer *self, const mrw_view *view, mrw_backend *backend)
{
    const mrw_rectangle viewport = mrw_view_viewport(view, backend);
    const mrw_screen screen = backend->commands->describe_screen(backend, view->target.framebuffer);
    memcpy(self->clip_from_world, view->uniforms.clip_from_world, sizeof(mat4));
    self->half_size[0] = (float)viewport.width / 2;
    self->half_size[1] = (float)viewport.height / 2;
    self->scale = fmaxf((float)MRW_MIN(viewport.width, viewport.height) / SMALL_PICTURE, 1);
    const float *range = view->target.depth_range;
    const float least_z = screen.depth_from_zero ? 0.00005f : -0.9999f;
    self->nearest_z = view->target.reversed_depth != (range[0] > range[1]) ? 0.9999f : least_z;

    vec3 up = {self->clip_from_world[0][1], self->clip_from_world[1][1],
               self->clip_from_world[2][1]};
    float pixel = self->scale / (glm_vec3_norm(up) * self->half_size[1]);
    glm_vec3_scale_as((float *)view->uniforms.depth_from_world, -LIFT_PIXELS * pixel, self->lift);
}

/* Submits the queue, and does all that can fail. Nothing else may draw until the run ends. */
static line_drawer *begin_lines(mrw_renderer *renderer, mrw_error *error)
{
    line_drawer *self = mrw_addon_find(renderer, &hooks);
    if (!self && !(self = mrw_addon_create(renderer, &hooks, sizeof *self, error)))
        return NULL;
    mrw_device *device = self->core.device;
    if (!mrw_device_check_current(device, error) ||
        !mrw_step_prepare(self->core.steps, &STEP, error) ||
        !mrw_vertex_buffer_prepare(&self->vertices, device, MAX_CORNERS, sizeof(corner), true,
                                   error))
        return NULL;
    mrw_barrier(renderer);
    const mrw_view *view = self->core.view;
    set_view(self, view, device->backend);
    mrw_target target = view->target;
    target.state.wireframe = target.state.clips = false;
    /* Lines lie before the surfaces, so a function such as "equal" would pass none. */
    if (target.state.depth_function != MRW_DEPTH_ALWAYS)
        target.state.depth_function = MRW_DEPTH_NEARER_OR_EQUAL;
    mrw_device_begin_run(device, &target, MRW_BLEND_PREMULTIPLIED, MRW_DEPTH_TEST, &self->vertices);
    return self;
}

static void submit(line_drawer *self)
{
    mrw_device *device = self->core.device;
    if (self->count == 0)
        return;
    mrw_device_stream_buffer(device, self->vertices.buffer, self->corners,
                             self->count * sizeof(corner));
    mrw_step_use(self->core.steps, &STEP, NULL);
    mrw_device_draw_triangles(device, 0, self->count);
    self->count = 0;
}

static corner *add_corners(line_drawer *self, uint32_t count, const line_style *stroke)
{
    if (self->count + count > MAX_CORNERS)
        submit(self);
    corner *added = self->corners + self->count;
    self->count += count;
    mrw_rgb color = stroke->color;
    for (uint32_t i = 0; i < count; i++)
        added[i] = (corner){.capsule = {0, 0, 0, 1},
                            .color = {(float)color.r / 255, (float)color.g / 255,
                                      (float)color.b / 255, stroke->opacity}};
    return added;
}

/* False if the result is not finite. */
static bool project(line_drawer *self, mrw_vec3 point, bool on_top, vec4 clip)
{
    vec4 world = {point.x, point.y, point.z, 1}, lifted;
    glm_mat4_mulv(self->clip_from_world, world, clip);
    glm_vec3_muladds(self->lift, clip[3], world);
    glm_mat4_mulv(self->clip_from_world, world, lifted);
    if (on_top)
        clip[2] = self->nearest_z * clip[3];
    else if (clip[3] > 0)
        clip[2] = lifted[2] / lifted[3] * clip[3];
    return isfinite(glm_vec4_norm2(clip));
}

/* Cuts a line to twice the picture, and so to what is before the eye. Its ends become pixels from
 * the middle, with their depth. False if nothing is left. */
static bool clip_to_pixels(const line_drawer *self, vec4 ends[2])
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
        glm_vec2_mul(ends[i], (float *)self->half_size, ends[i]);
    }
    return true;
}

static void add_capsule(line_drawer *self, vec4 ends[2], const line_style *stroke)
{
    static const int quad[6][2] = {{0, -1}, {1, -1}, {1, 1}, {0, -1}, {1, 1}, {0, 1}};
    const float widths[] = {stroke->width,
                            stroke->end_width > 0 ? stroke->end_width : stroke->width};
    float reach = fmaxf(widths[0], widths[1]) * self->scale / 2 + 0.5f;
    float length = glm_vec2_distance(ends[0], ends[1]);
    vec2 along = {1, 0};
    if (length > 1e-3f) {
        glm_vec2_sub(ends[1], ends[0], along);
        glm_vec2_divs(along, length, along);
    }
    corner *corners = add_corners(self, 6, stroke);
    for (int i = 0; i < 6; i++) {
        int end = quad[i][0];
        float beyond = end ? reach : -reach, aside = reach * (float)quad[i][1];
        float x = ends[end][0] + along[0] * beyond - along[1] * aside;
        float y = ends[end][1] + along[1] * beyond + along[0] * aside;
        glm_vec4_copy((vec4){x / self->half_size[0], y / self->half_size[1], ends[end][2], 1},
                      corners[i].position);
        glm_vec4_copy(
            (vec4){(float)end * length + beyond, aside, length, widths[end] * self->scale / 2},
            corners[i].capsule);
    }
}

static bool place_line(line_drawer *self, mrw_vec3 from, mrw_vec3 to, bool on_top, vec4 ends[2])
{
    return project(self, from, on_top, ends[0]) && project(self, to, on_top, ends[1]) &&
           clip_to_pixels(self, ends);
}

/* Points are in the world. What is not finite is left out. Equal ends make a dot. */
static void add_line(line_drawer *self, mrw_vec3 from, mrw_vec3 to, const line_style *stroke)
{
    vec4 ends[2];
    if (place_line(self, from, to, stroke->on_top, ends))
        add_capsule(self, ends, stroke);
}

static void add_triangle(line_drawer *self, const mrw_vec3 corners[3], const line_style *stroke)
{
    vec4 clip[3];
    for (int i = 0; i < 3; i++) {
        if (!project(self, corners[i], stroke->on_top, clip[i]))
            return;
    }
    corner *added = add_corners(self, 3, stroke);
    for (int i = 0; i < 3; i++)
        glm_vec4_copy(clip[i], added[i].position);
}

/* Upright, to the right of a point. */
static void add_number(line_drawer *self, mrw_vec3 at, uint32_t number, const line_style *stroke)
{
    /* Each digit is one path over a grid of 3 by 5, in pairs of X and Y. */
    static const char *const paths[] = {
        "10010314232110", "031410",         "0314230020", "042412211000",     "20240121",
        "24040212211000", "14020110211202", "042410",     "1203142301102112", "10222314031222"};
    vec4 place[2];
    if (!place_line(self, at, at, stroke->on_top, place))
        return;
    char digits[12];
    snprintf(digits, sizeof digits, "%u", number);
    for (int i = 0; digits[i]; i++) {
        for (const char *step = paths[digits[i] - '0']; step[2]; step += 2) {
            vec4 ends[2];
            for (int end = 0; end < 2; end++) {
                glm_vec4_copy(place[0], ends[end]);
                ends[end][0] += (float)(10 + 10 * i + 3 * (step[2 * end] - '0')) * self->scale;
                ends[end][1] += 2.5f * (float)(step[2 * end + 1] - '2') * self->scale;
            }
            add_capsule(self, ends, stroke);
        }
    }
}

/* Which lines stand for each part of a model, and how they look. */

/* The dark line that goes under one, so that it stands out on any skin. */
static line_style outline_of(line_style stroke)
{
    stroke.color = (mrw_rgb){16, 16, 20};
    stroke.opacity *= 0.75f;
    stroke.end_width += stroke.end_width > 0 ? 2 : 0;
    stroke.width += 2;
    return stroke;
}

static void add_outlined(line_drawer *self, mrw_vec3 from, mrw_vec3 to, line_style stroke)
{
    line_style outline = outline_of(stroke);
    add_line(self, from, to, &outline);
    add_line(self, from, to, &stroke);
}

/* Triangles that share an edge or a corner lie close in the file, so a small cache finds nearly
 * all that have been drawn. */
static bool is_repeat(line_drawer *self, uint16_t first, uint16_t second)
{
    uint32_t key = ((uint32_t)first << 16 | second) + 1;
    uint32_t *slot = &self->recent[key * 2654435761u >> 22];
    bool repeats = *slot == key;
    *slot = key;
    return repeats;
}

static void add_edges(line_drawer *self, const mrw_submodel *submodel,
                      const mrw_mdl_corner corners[3])
{
    static const line_style wire = {{70, 235, 130}, 0.85f, 0.9f, 0, false};
    for (int i = 0; i < 3; i++) {
        uint16_t from = (uint16_t)corners[i].vertex, to = (uint16_t)corners[(i + 1) % 3].vertex;
        if (!is_repeat(self, MRW_MIN(from, to), MRW_MAX(from, to)))
            add_line(self, mrw_pose_point(&submodel->vertices, from, self->bones),
                     mrw_pose_point(&submodel->vertices, to, self->bones), &wire);
    }
}

static void add_normals(line_drawer *self, const mrw_submodel *submodel,
                        const mrw_mdl_corner corners[3])
{
    static const line_style normal = {{60, 210, 255}, 1, 1.4f, 0.7f, false};
    float length =
        NORMAL_LENGTH * glm_vec3_distance(MRW_XYZ(self->bounds.min), MRW_XYZ(self->bounds.max));
    for (int i = 0; i < 3; i++) {
        uint16_t vertex = (uint16_t)corners[i].vertex, index = (uint16_t)corners[i].normal;
        if (is_repeat(self, vertex, index))
            continue;
        mrw_vec3 from = mrw_pose_point(&submodel->vertices, vertex, self->bones);
        mrw_vec3 direction = mrw_pose_point(&submodel->normals, index, self->bones);
        vec3 to;
        glm_vec3_scale_as(MRW_XYZ(direction), length, to);
        glm_vec3_add(to, MRW_XYZ(from), to);
        add_line(self, from, mrw_vec3_from(to), &normal);
    }
}

static void for_each_triangle(line_drawer *self, void (*add)(line_drawer *, const mrw_submodel *,
                                                             const mrw_mdl_corner[3]))
{
    for (uint32_t part = 0; part < self->model->info.body_part_count; part++) {
        const mrw_submodel *submodel =
            mrw_select_submodel(&self->model->body_parts[part], self->body);
        memset(self->recent, 0, sizeof self->recent);
        for (triangle_walk walk = {.submodel = submodel}; submodel && walk_next(&walk);)
            add(self, submodel, walk.corners);
    }
}

/* `fill` is the opacity of its faces. */
static void add_box(line_drawer *self, const mrw_bounds *box, const mrw_transform *place,
                    mrw_rgb color, float fill)
{
    const line_style face = {color, fill, 0, 0, false};
    const line_style hidden = {color, 0.3f, 1, 0, true}, seen = {color, 1, 1.4f, 0, false};
    mrw_vec3 at[8];
    for (int i = 0; i < 8; i++)
        at[i] = mrw_transform_point(place, mrw_bounds_corner(box, i));
    for (int side = 0; side < 6 && fill > 0; side++) {
        int first = side / 3 << side % 3, u = 1 << (side + 1) % 3, v = 1 << (side + 2) % 3;
        const mrw_vec3 strip[] = {at[first], at[first + u], at[first + v], at[first + u + v]};
        add_triangle(self, strip, &face);
        add_triangle(self, strip + 1, &face);
    }
    for (int i = 0; i < 8 * 3; i++) {
        int from = i / 3, to = from | 1 << i % 3;
        if (from == to)
            continue;
        add_line(self, at[from], at[to], &hidden);
        add_line(self, at[from], at[to], &seen);
    }
}

static void add_hitboxes(line_drawer *self)
{
    static const mrw_rgb colors[] = {{235, 235, 235}, {255, 80, 80},   {110, 235, 110},
                                     {250, 225, 80},  {100, 150, 255}, {235, 120, 255},
                                     {80, 230, 230},  {255, 165, 90}};
    for (uint32_t i = 0; i < self->model->info.hitbox_count; i++) {
        const mrw_hitbox_info *box = &self->model->hitboxes[i];
        add_box(self, &(mrw_bounds){box->min, box->max}, &self->bones[box->bone],
                colors[(uint32_t)box->group % MRW_COUNT_OF(colors)], 0.13f);
    }
}

static mrw_vec3 joint_of(const line_drawer *self, uint32_t bone)
{
    return mrw_transform_point(&self->bones[bone], (mrw_vec3){0});
}

static void add_bones(line_drawer *self)
{
    const line_style bone = {{255, 150, 30}, 1, 4, 1.5f, true};
    const line_style joint = {{255, 255, 255}, 1, 4.5f, 0, true};
    for (uint32_t i = 0; i < self->model->info.bone_count; i++) {
        int32_t parent = self->model->bones[i].info.parent;
        if (parent >= 0)
            add_outlined(self, joint_of(self, (uint32_t)parent), joint_of(self, i), bone);
    }
    for (uint32_t i = 0; i < self->model->info.bone_count; i++)
        add_outlined(self, joint_of(self, i), joint_of(self, i), joint);
}

static void add_attachments(line_drawer *self)
{
    const mrw_rgb magenta = {255, 60, 220};
    const line_style label = {{255, 255, 255}, 1, 1.6f, 0, true}, outline = outline_of(label);
    for (uint32_t i = 0; i < self->model->info.attachment_count; i++) {
        const mrw_attachment_info *each = &self->model->attachments[i];
        mrw_vec3 point = mrw_transform_point(&self->bones[each->bone], each->point);
        add_line(self, joint_of(self, each->bone), point,
                 &(line_style){magenta, 0.8f, 1.2f, 0, true});
        add_outlined(self, point, point, (line_style){magenta, 1, 8, 0, true});
        add_number(self, point, i, &outline);
        add_number(self, point, i, &label);
    }
}

bool mrw_debug_draw_sized(mrw_renderer *renderer, const mrw_debug_draw_desc *desc, size_t desc_size,
                          mrw_error *error)
{
    mrw_debug_draw_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_in_pass(renderer, error))
        return false;
    const mrw_model *model =
        mrw_cache_get_drawable(mrw_addon_of(renderer).models, given.model, error);
    if (!model)
        return false;
    if (!given.bones)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the bones, such as mrw_pose_evaluate's");
    line_drawer *self = begin_lines(renderer, error);
    if (!self)
        return false;
    self->model = model;
    self->bones = given.bones;
    self->body = given.body;

    if (given.show & (MRW_SHOW_NORMALS | MRW_SHOW_BOUNDS))
        self->bounds = mrw_bound_vertices(self->model, self->bones, self->body);
    if (given.show & MRW_SHOW_WIREFRAME)
        for_each_triangle(self, add_edges);
    if (given.show & MRW_SHOW_NORMALS)
        for_each_triangle(self, add_normals);
    if (given.show & MRW_SHOW_HITBOXES)
        add_hitboxes(self);
    if (given.show & MRW_SHOW_BOUNDS && !mrw_bounds_are_empty(&self->bounds))
        add_box(self, &self->bounds, &(mrw_transform){{{1}, {0, 1}, {0, 0, 1}}},
                (mrw_rgb){255, 240, 0}, 0);
    if (given.show & MRW_SHOW_BONES)
        add_bones(self);
    if (given.show & MRW_SHOW_ATTACHMENTS)
        add_attachments(self);
    submit(self);
    mrw_device_end_run(self->core.device);
    return true;
}
