/* Which lines stand for each part of a model, and how they look. */
#include "addons/debug_draw/lines.h"
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/model/triangle_walk.h"
#include "core/pose/skeleton.h"

#include <marrow/debug_draw.h>

/* Of the model's diagonal. */
#define NORMAL_LENGTH 0.018f

/* One call, on the stack. */
typedef struct drawing {
    mrw_lines *lines;
    const mrw_model *model;
    const mrw_transform *bones;
    uint32_t body;
    mrw_bounds bounds;
    uint32_t recent[1024]; /* see is_repeat */
} drawing;

/* The dark line that goes under one, so that it stands out on any skin. */
static mrw_stroke outline_of(mrw_stroke stroke)
{
    stroke.color = (mrw_rgb){16, 16, 20};
    stroke.opacity *= 0.75f;
    stroke.end_width += stroke.end_width > 0 ? 2 : 0;
    stroke.width += 2;
    return stroke;
}

static void add_outlined(drawing *self, mrw_vec3 from, mrw_vec3 to, mrw_stroke stroke)
{
    mrw_stroke outline = outline_of(stroke);
    mrw_lines_add(self->lines, from, to, &outline);
    mrw_lines_add(self->lines, from, to, &stroke);
}

/* Triangles that share an edge or a corner lie close in the file, so a small cache finds nearly
 * all that have been drawn. */
static bool is_repeat(drawing *self, uint16_t first, uint16_t second)
{
    uint32_t key = ((uint32_t)first << 16 | second) + 1;
    uint32_t *slot = &self->recent[key * 2654435761u >> 22];
    bool repeats = *slot == key;
    *slot = key;
    return repeats;
}

static void add_edges(drawing *self, const mrw_submodel *submodel, const mrw_mdl_corner corners[3])
{
    static const mrw_stroke wire = {{70, 235, 130}, 0.85f, 0.9f, 0, false};
    for (int i = 0; i < 3; i++) {
        uint16_t from = (uint16_t)corners[i].vertex, to = (uint16_t)corners[(i + 1) % 3].vertex;
        if (!is_repeat(self, MRW_MIN(from, to), MRW_MAX(from, to)))
            mrw_lines_add(self->lines, mrw_pose_point(&submodel->vertices, from, self->bones),
                          mrw_pose_point(&submodel->vertices, to, self->bones), &wire);
    }
}

static void add_normals(drawing *self, const mrw_submodel *submodel,
                        const mrw_mdl_corner corners[3])
{
    static const mrw_stroke normal = {{60, 210, 255}, 1, 1.4f, 0.7f, false};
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
        mrw_lines_add(self->lines, from, mrw_vec3_from(to), &normal);
    }
}

static void for_each_triangle(drawing *self,
                              void (*add)(drawing *, const mrw_submodel *, const mrw_mdl_corner[3]))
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
static void add_box(drawing *self, const mrw_bounds *box, const mrw_transform *place, mrw_rgb color,
                    float fill)
{
    const mrw_stroke face = {color, fill, 0, 0, false};
    const mrw_stroke hidden = {color, 0.3f, 1, 0, true}, seen = {color, 1, 1.4f, 0, false};
    mrw_vec3 at[8];
    for (int i = 0; i < 8; i++)
        at[i] = mrw_transform_point(place, mrw_bounds_corner(box, i));
    for (int side = 0; side < 6 && fill > 0; side++) {
        int first = side / 3 << side % 3, u = 1 << (side + 1) % 3, v = 1 << (side + 2) % 3;
        const mrw_vec3 strip[] = {at[first], at[first + u], at[first + v], at[first + u + v]};
        mrw_lines_add_triangle(self->lines, strip, &face);
        mrw_lines_add_triangle(self->lines, strip + 1, &face);
    }
    for (int i = 0; i < 8 * 3; i++) {
        int from = i / 3, to = from | 1 << i % 3;
        if (from == to)
            continue;
        mrw_lines_add(self->lines, at[from], at[to], &hidden);
        mrw_lines_add(self->lines, at[from], at[to], &seen);
    }
}

static void add_hitboxes(drawing *self)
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

static mrw_vec3 joint_of(const drawing *self, uint32_t bone)
{
    return mrw_transform_point(&self->bones[bone], (mrw_vec3){0});
}

static void add_bones(drawing *self)
{
    const mrw_stroke bone = {{255, 150, 30}, 1, 4, 1.5f, true};
    const mrw_stroke joint = {{255, 255, 255}, 1, 4.5f, 0, true};
    for (uint32_t i = 0; i < self->model->info.bone_count; i++) {
        int32_t parent = self->model->bones[i].info.parent;
        if (parent >= 0)
            add_outlined(self, joint_of(self, (uint32_t)parent), joint_of(self, i), bone);
    }
    for (uint32_t i = 0; i < self->model->info.bone_count; i++)
        add_outlined(self, joint_of(self, i), joint_of(self, i), joint);
}

static void add_attachments(drawing *self)
{
    const mrw_rgb magenta = {255, 60, 220};
    const mrw_stroke label = {{255, 255, 255}, 1, 1.6f, 0, true}, outline = outline_of(label);
    for (uint32_t i = 0; i < self->model->info.attachment_count; i++) {
        const mrw_attachment_info *each = &self->model->attachments[i];
        mrw_vec3 point = mrw_transform_point(&self->bones[each->bone], each->point);
        mrw_lines_add(self->lines, joint_of(self, each->bone), point,
                      &(mrw_stroke){magenta, 0.8f, 1.2f, 0, true});
        add_outlined(self, point, point, (mrw_stroke){magenta, 1, 8, 0, true});
        mrw_lines_add_number(self->lines, point, i, &outline);
        mrw_lines_add_number(self->lines, point, i, &label);
    }
}

bool mrw_debug_draw_sized(mrw_renderer *renderer, const mrw_debug_draw_desc *desc, size_t desc_size,
                          mrw_error *error)
{
    mrw_debug_draw_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_in_pass(renderer, error))
        return false;
    drawing self = {.model = mrw_cache_get_drawable(&renderer->models, given.model, error),
                    .bones = given.bones,
                    .body = given.body};
    if (!self.model)
        return false;
    if (!given.bones)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the bones, such as mrw_pose_evaluate's");
    self.lines = mrw_lines_begin(renderer, error);
    if (!self.lines)
        return false;

    if (given.show & (MRW_SHOW_NORMALS | MRW_SHOW_BOUNDS))
        self.bounds = mrw_bound_vertices(self.model, self.bones, self.body);
    if (given.show & MRW_SHOW_WIREFRAME)
        for_each_triangle(&self, add_edges);
    if (given.show & MRW_SHOW_NORMALS)
        for_each_triangle(&self, add_normals);
    if (given.show & MRW_SHOW_HITBOXES)
        add_hitboxes(&self);
    if (given.show & MRW_SHOW_BOUNDS && !mrw_bounds_are_empty(&self.bounds))
        add_box(&self, &self.bounds, &(mrw_transform){{{1}, {0, 1}, {0, 0, 1}}},
                (mrw_rgb){255, 240, 0}, 0);
    if (given.show & MRW_SHOW_BONES)
        add_bones(&self);
    if (given.show & MRW_SHOW_ATTACHMENTS)
        add_attachments(&self);
    mrw_lines_end(self.lines);
    return true;
}
