/* Where each part's lines fall, and what hides them. The model is a black square of 80 units, whose
 * first bone puts its edges through the middles of pixels. */
#include "pixel/quads.h"

#include <math.h>

static mrw_transform bones[2];
static mrw_draw_desc square, cover;
static uint32_t shown;

static void load_square(sample_model model, const sample_corner corners[6])
{
    static const sample_bone skeleton[] = {{.parent = -1}, {.parent = 0}};
    const sample_mesh mesh = {corners, 2, 0};
    const sample_submodel submodels[] = {{"square", &mesh, 1}, {.name = "blank"}};
    model.bones = skeleton;
    model.bone_count = 2;
    model.body_parts = &(sample_body_part){"body", submodels, 2};
    model.body_part_count = 1;
    model.textures = &(sample_texture){.palette = &(mrw_rgb){0}, .palette_count = 1};
    model.texture_count = 1;
    square = load_model(model);
    square.bones = bones;
    bones[0] = moved_to(0.5f, 0.5f, 0);
    bones[1] = moved_to(0.5f, 30.5f, -10);
    cover = (mrw_draw_desc){0};
}

static void load_plain_square(sample_model model)
{
    sample_corner corners[6];
    quad_corners(&(quad){.size = 80, .normal = {0.6f, 0, 0.8f}}, &(sample_texture){0}, corners);
    load_square(model, corners);
}

static void draw_scene(const void *unused)
{
    (void)unused;
    canvas_draw(&square);
    if (!mrw_model_is_null(cover.model))
        canvas_draw(&cover);
    mrw_debug_draw_desc desc = {square.model, bones, square.body, shown};
    assert_ok(mrw_debug_draw(canvas.renderer, &desc, &test_error));
}

static void show(uint32_t parts)
{
    shown = parts;
    canvas_frame(MRW_SCHEDULE_MERGED, draw_scene, NULL);
}

#define assert_rgb(x, y, ...) assert_color_within(x, y, color_of((mrw_rgb){__VA_ARGS__}), 3)

static bool is_wire(int x, int y)
{
    return canvas_pixel(x, y)[1] > 150 && canvas_pixel(x, y)[0] < 80;
}

TEST(the_wireframe_lies_on_the_edges_of_the_body_and_is_hidden_by_what_is_nearer)
{
    load_plain_square((sample_model){0});
    cover = QUAD(.x = -40, .z = 10, .color = BLUE);
    show(MRW_SHOW_WIREFRAME);
    assert_true(is_wire(40, 7) && is_wire(7, 40) && is_wire(-40, 20) && is_wire(0, 0));
    assert_false(is_wire(38, 7) || is_wire(42, 7) || is_wire(-40, 0));
    square.body = 1;
    show(MRW_SHOW_WIREFRAME | MRW_SHOW_NORMALS | MRW_SHOW_BOUNDS);
    assert_int_equal(canvas_count_covered(), 16 * 16);
}

TEST(normals_point_as_their_bones_turn_them)
{
    load_plain_square((sample_model){0});
    show(MRW_SHOW_NORMALS);
    assert_true(canvas_pixel(41, 40)[2] > 150 && canvas_pixel(40, 42)[3] == 0);
    bones[0] = (mrw_transform){{{0, -1, 0, 0.5f}, {1, 0, 0, 0.5f}, {0, 0, 1, 0}}};
    show(MRW_SHOW_NORMALS);
    assert_true(canvas_pixel(40, 41)[2] > 150 && canvas_pixel(42, 40)[3] == 0);
}

TEST(the_wireframe_and_normals_follow_bone_weights)
{
    sample_corner corners[6];
    quad_corners(&(quad){.size = 80, .normal = {0.6f, 0, 0.8f}}, &(sample_texture){0}, corners);
    for (int i = 0; i < 6; i++)
        corners[i].weights = (mrw_mdl_weights){{170, 85}, {0, 1, -1, -1}};
    load_square(
        (sample_model){.pose_to_bone = (mrw_transform[]){moved_to(0, 0, 0), moved_to(0, 0, 0)}},
        corners);
    /* The second bone is 30 units further along Y, and has a third of each vertex. */
    show(MRW_SHOW_WIREFRAME);
    assert_true(is_wire(7, 50) && is_wire(7, -30) && !is_wire(7, 40));
    show(MRW_SHOW_NORMALS);
    assert_true(canvas_pixel(41, 50)[2] > 150 && canvas_pixel(41, 40)[3] == 0);
}

TEST(bones_and_attachments_show_through_the_model_whichever_way_depth_runs)
{
    load_plain_square((sample_model){.attachments = &(sample_attachment){"", 1, {-30, 0, 0}},
                                     .attachment_count = 1});
    for (int reversed = 0; reversed < 2; reversed++) {
        canvas.pass.clear_depth = true;
        canvas.pass.depth_range[0] = (float)reversed;
        show(MRW_SHOW_BONES | MRW_SHOW_ATTACHMENTS);
        assert_rgb(0, 0, 255, 255, 255);
        assert_rgb(0, 10, 255, 150, 30);
        assert_rgb(-30, 30, 255, 60, 220);
        assert_rgb(-20, 30, 255, 255, 255); /* the left of the digit 0 */
    }
}

TEST(a_hit_box_has_its_groups_colour_and_is_fainter_where_it_is_hidden)
{
    load_plain_square((sample_model){
        .hitboxes = &(mrw_mdl_hitbox){1, 9, {-10, -20, -1}, {10, 20, 1}}, .hitbox_count = 1});
    show(MRW_SHOW_HITBOXES);
    assert_rgb(10, 45, 255, 80, 80);
    assert_in_range(canvas_pixel(10, 20)[0], 80, 190);
    assert_in_range(canvas_pixel(0, 45)[3], 30, 100);
    assert_empty(13, 45);
}

TEST(the_bounds_follow_the_worlds_axes)
{
    load_plain_square((sample_model){0});
    bones[0] = (mrw_transform){{{0.6f, -0.8f, 0, 0.5f}, {0.8f, 0.6f, 0, 0.5f}, {0, 0, 1, 0}}};
    show(MRW_SHOW_BOUNDS);
    assert_rgb(56, 50, 255, 240, 0);
    assert_rgb(-50, -56, 255, 240, 0);
}

TEST(a_line_is_cut_at_the_eye_and_one_that_is_not_finite_is_left_out)
{
    load_plain_square((sample_model){0});
    square.body = 1;
    canvas.pass.camera = mrw_camera_perspective(&(mrw_camera_desc){.fov_y = 90});
    bones[0] = moved_to(64, 0, -0.5f);
    bones[1] = moved_to(-64, -64, 0.5f);
    show(MRW_SHOW_BONES);
    assert_true(canvas_pixel(60, -1)[0] > 200);
    assert_empty(-10, -1);
    bones[0] = bones[1] = moved_to(NAN, INFINITY, 0);
    show(UINT32_MAX);
    assert_int_equal(canvas_count_covered(), 0);
}

TEST(lines_show_after_a_depth_prepass_and_where_depth_starts_at_0)
{
    load_plain_square((sample_model){0});
    canvas.pass.masked = MRW_MASK_COLOR;
    show(0);
    canvas.pass.masked = 0;
    canvas.pass.depth_function = MRW_DEPTH_EQUAL;
    shown = MRW_SHOW_BONES | MRW_SHOW_WIREFRAME;
    canvas_pass(draw_scene, NULL);
    canvas_read();
    assert_rgb(0, 10, 255, 150, 30);
    assert_true(is_wire(40, 7));
    if (!canvas.gl.ClipControl)
        return;
    canvas.pass.depth_function = MRW_DEPTH_NEARER_OR_EQUAL;
    canvas.pass.camera.projection[10] /= 2;
    canvas.pass.camera.projection[14] = 0;
    canvas.gl.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    show(MRW_SHOW_BONES);
    canvas.gl.ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    assert_rgb(0, 10, 255, 150, 30);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(the_wireframe_lies_on_the_edges_of_the_body_and_is_hidden_by_what_is_nearer),
        CANVAS_TEST(normals_point_as_their_bones_turn_them),
        CANVAS_TEST(the_wireframe_and_normals_follow_bone_weights),
        CANVAS_TEST(bones_and_attachments_show_through_the_model_whichever_way_depth_runs),
        CANVAS_TEST(a_hit_box_has_its_groups_colour_and_is_fainter_where_it_is_hidden),
        CANVAS_TEST(the_bounds_follow_the_worlds_axes),
        CANVAS_TEST(a_line_is_cut_at_the_eye_and_one_that_is_not_finite_is_left_out),
        CANVAS_TEST(lines_show_after_a_depth_prepass_and_where_depth_starts_at_0),
    };
    return CANVAS_RUN(tests, argc, argv);
}
