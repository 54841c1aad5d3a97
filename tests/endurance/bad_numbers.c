/* A number that is not finite costs only the model, or the pass, that it was given to. */
#include "effects/effect.h"
#include "pixel/quads.h"

#include <math.h>
#include <string.h>

/* The victim stands in the upper half of the picture, and its neighbours in the lower. */
typedef struct victim {
    mrw_transform bones[2], light_bones[2];
    mrw_entity_light flash;
    mrw_draw_desc draw;
    mrw_pass_desc pass;
} victim;

#define FIELD(member)                                                                              \
    {                                                                                              \
#member, offsetof(victim, member)                                                          \
    }
static const struct {
    const char *name;
    size_t offset;
} fields[] = {
    FIELD(bones[0].rows[0][0]),
    FIELD(bones[0].rows[1][1]),
    FIELD(bones[0].rows[1][3]),
    FIELD(bones[0].rows[2][3]),
    FIELD(light_bones[0].rows[2][2]),
    FIELD(flash.origin.x),
    FIELD(flash.radius),
    FIELD(draw.light.ambient),
    FIELD(draw.light.shade),
    FIELD(draw.light.color.y),
    FIELD(draw.light.direction.z),
    FIELD(draw.origin.x),
    FIELD(pass.camera.view[0]),
    FIELD(pass.camera.view[13]),
    FIELD(pass.camera.projection[5]),
    FIELD(pass.camera.projection[14]),
    FIELD(pass.camera.projection[15]),
    FIELD(pass.fog.end),
    FIELD(pass.time),
    FIELD(pass.depth_range[1]),
};

static void draw_neighbour(mrw_draw_desc draw, float x, uint32_t entity)
{
    const mrw_transform bones[] = {moved_to(x, -32, 0), moved_to(x, -32, 0)};
    draw.bones = bones;
    draw.entity = entity;
    canvas_draw(&draw);
}

static void switch_pass(const mrw_pass_desc *pass)
{
    assert_ok(mrw_end_pass(canvas.renderer, &test_error) &&
              mrw_begin_pass(canvas.renderer, pass, &test_error));
}

/* The victim comes between its neighbours, is the same model, and shares an outline with one. */
static void show(const mrw_draw_desc *model, size_t field, float value)
{
    const mrw_transform place = moved_to(0, 32, 0);
    victim odd = {{place, place}, {place, place}, {{0, 32, 20}, 30, RED}, *model, canvas.pass};
    odd.draw.bones = odd.bones;
    odd.draw.light_bones =
        fields[field].offset < offsetof(victim, light_bones) ? NULL : odd.light_bones;
    odd.draw.entity_lights = &odd.flash;
    odd.draw.entity_light_count = odd.draw.light_bones != NULL;
    odd.draw.entity = 1;
    odd.pass.fog = (mrw_fog){MRW_FOG_LINEAR, .end = 400};
    bool has_own_pass = fields[field].offset >= offsetof(victim, pass);
    if (value != 0)
        memcpy((char *)&odd + fields[field].offset, &value, sizeof value);

    canvas_clear();
    mrw_view_id view = mrw_begin_view(canvas.renderer, NULL, &test_error);
    assert_ok(mrw_begin_pass(canvas.renderer, &canvas.pass, &test_error));
    draw_neighbour(*model, -30, 1);
    if (has_own_pass)
        switch_pass(&odd.pass);
    canvas_draw(&odd.draw);
    if (has_own_pass)
        switch_pass(&canvas.pass);
    draw_neighbour(*model, 30, 2);
    assert_ok(mrw_end_pass(canvas.renderer, &test_error));
    assert_ok(mrw_end_view(canvas.renderer, view, &test_error));
    canvas_read();
    memset(canvas.picture.rgba, 0, sizeof canvas.picture.rgba / 2);
}

static void require_neighbours_intact(const mrw_draw_desc *model)
{
    const float values[] = {NAN, INFINITY, -INFINITY};
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        assert_ok(mrw_set_schedule(canvas.renderer, schedule, &test_error));
        show(model, 0, 0);
        picture sound = canvas.picture;
        assert_true(canvas_count_covered() >= 2 * 16 * 16);
        for (size_t i = 0; i < COUNT_OF(fields) * COUNT_OF(values); i++) {
            size_t field = i / COUNT_OF(values);
            float value = values[i % COUNT_OF(values)];
            show(model, field, value);
            if (canvas_count_different(&sound, 1) > 0)
                fail_msg("%s = %g under schedule %d changes %d pixels", fields[field].name, value,
                         schedule, canvas_count_different(&sound, 1));
        }
    }
}

TEST(neighbours_keep_their_pixels)
{
    mrw_draw_desc model = QUAD(.color = GREEN, .normal = FACING);
    require_neighbours_intact(&model);
}

TEST(neighbours_keep_their_outline_and_glow)
{
    mrw_draw_desc model = QUAD(.color = GREEN, .normal = FACING);
    effect look = OUTLINE(2);
    look.glow_radius = 4;
    look.glow_strength = look.fill = look.fill_color[3] = 1;
    mrw_material_id material = effect_material(canvas.renderer, look);
    model.materials = &material;
    require_neighbours_intact(&model);
}

/* Only one corner is lost, and a slanted camera has no zeros that would turn infinity into NaN. */
TEST(a_triangle_is_not_stretched_over_its_neighbours)
{
    sample_corner corners[6];
    quad_corners(&(quad){.normal = FACING, .bone = 1}, &(sample_texture){0}, corners);
    corners[1].bone = 0;
    const sample_submodel square = {.meshes = &(sample_mesh){corners, 2, 0}, .mesh_count = 1};
    mrw_draw_desc model =
        load_model((sample_model){.bones = (sample_bone[2]){{.name = "a"}, {.name = "b"}},
                                  .bone_count = 2,
                                  .body_parts = &(sample_body_part){"", &square, 1},
                                  .body_part_count = 1});
    canvas.pass.camera =
        mrw_camera_perspective(&(mrw_camera_desc){.origin = {0, -15, 100}, .angles = {81, 87, 2}});
    require_neighbours_intact(&model);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(neighbours_keep_their_pixels),
        CANVAS_TEST(neighbours_keep_their_outline_and_glow),
        CANVAS_TEST(a_triangle_is_not_stretched_over_its_neighbours),
    };
    return CANVAS_RUN(tests, argc, argv);
}
