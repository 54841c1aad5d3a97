/* Where a preview draws, and how its models look. */
#include "viewer.h"

#include <string.h>

TEST(a_model_is_placed_scaled_and_mirrored)
{
    mrw_preview_model *model = viewer_add(QUAD(.y = 6, .size = 8, .color = RED));
    model->origin = (mrw_vec3){20, 0, 0};
    model->scale = 2;
    viewer_show();
    assert_patch(viewer_lit(RED), 12, 4, 16, 16);
    model->mirrored = true;
    viewer_show();
    assert_patch(viewer_lit(RED), 12, -20, 16, 16);
    model->angles.y = 90;
    viewer_show();
    assert_patch(viewer_lit(RED), 24, -8, 16, 16);
}

TEST(the_field_of_view_is_horizontal)
{
    viewer_add(QUAD(.color = RED));
    viewer.scene.viewport = (mrw_rectangle){0, 32, 128, 64};
    viewer_show();
    assert_patch(viewer_lit(RED), -8, -8, 16, 16);
    viewer.scene.viewport = (mrw_rectangle){64, 0, 64, 128};
    viewer_show();
    assert_patch(viewer_lit(RED), 28, -4, 8, 8);
}

TEST(the_planes_are_at_4_and_4096)
{
    static const float distances[] = {3.9f, 4.1f, 4050, 4150};
    mrw_preview_model *model = viewer_add(QUAD(.size = 1000, .color = RED));
    for (int i = 0; i < 4; i++) {
        model->origin.z = VIEWER_MIDDLE - distances[i];
        viewer_show();
        assert_color(0, 0, i == 1 || i == 2 ? viewer_lit(RED) : color_of(SLATE));
    }
}

TEST(nothing_changes_outside_the_viewport_and_the_clip)
{
    viewer_add(QUAD(.size = 500, .color = RED));
    viewer_hold(QUAD(.x = 250, .size = 500, .color = RED), 64);
    viewer.scene.viewport = (mrw_rectangle){10, 20, 100, 60};
    viewer.scene.clip = (mrw_rectangle){-5, 30, 90, 500};
    canvas_clear();
    canvas.gl.ClearBufferfv(GL_DEPTH, 0, &(GLfloat){0.25f});
    assert_ready(mrw_preview_draw(viewer.preview, &viewer.scene, &test_error));
    canvas_read();
    assert_patch(viewer_lit(RED), -54, -34, 75, 50);
    assert_int_equal(canvas_count_covered(), 75 * 50);
    assert_depth(21, 0, 0.25f);
    assert_depth(0, -35, 0.25f);
}

TEST(the_background_is_optional_and_may_be_transparent)
{
    canvas.background = GREEN;
    viewer_show();
    assert_memory_equal(canvas_pixel(0, 0), ((uint8_t[]){40, 60, 70, 255}), 4);
    viewer.scene.transparent = true;
    viewer_show();
    assert_memory_equal(canvas_pixel(0, 0), (uint8_t[4]){0}, 4);
    viewer.scene.clear = false;
    viewer_show();
    assert_empty(0, 0);
}

TEST(the_lamp_lights_a_model_as_the_engine_would)
{
    viewer_add(QUAD(.x = -20, .normal = FACING));
    viewer_hold(QUAD(.x = 20, .normal = FACING), 64);
    viewer.scene.lamp = (mrw_lamp){200, 30, 0.25f, 0.5f, {1, 0.5f, 0.25f}};
    viewer_show();
    double level = 255 * brightness(MRW_SHADING_GOLDSRC, NEUTRAL_GAMMA, light_level(32, 128, -0.5));
    assert_color(-20, 0, ((color){level, level / 2, level / 4}));
    assert_color(20, 0, ((color){level, level / 2, level / 4}));
}

TEST(camera_space_comes_second_and_covers_the_world)
{
    viewer_hold(QUAD(.size = 64, .color = RED), 256);
    viewer_add(QUAD(.z = 32, .size = 32, .color = GREEN));
    viewer_show();
    assert_patch(viewer_lit(RED), -8, -8, 16, 16);
    assert_color(20, 0, viewer_lit(GREEN));

    viewer.scene.camera = (mrw_preview_camera){{500, -300, 90}, {-20, 33, 10}, 20};
    viewer_show();
    assert_patch(viewer_lit(RED), -8, -8, 16, 16);
}

TEST(each_model_in_camera_space_has_its_own_field_of_view)
{
    /* The tangent of half of it is a half. */
    viewer_hold(QUAD(.x = 16, .color = RED), 64)->fov = 53.1301f;
    viewer_hold(QUAD(.x = -16, .color = GREEN), 64);
    viewer_show();
    assert_patch(viewer_lit(RED), 16, -16, 32, 32);
    assert_patch(viewer_lit(GREEN), -24, -8, 16, 16);
}

TEST(a_carried_model_follows_its_carriers_bones)
{
    viewer_hold(QUAD(.color = RED), 64)->origin.z = 30;
    mrw_preview_model *weapon = viewer_add(QUAD(.x = 20, .color = GREEN));
    weapon->carried = true;
    weapon->origin.x = 999;
    viewer_show();
    assert_patch(viewer_lit(GREEN), 12, 22, 16, 16);
}

TEST(one_outline_goes_round_a_model_and_what_it_carries)
{
    const mrw_material_id *lined = viewer_material("\"uOutlineWidth\": 2, \"uOutlineMode\": 1");
    viewer_add(QUAD(.size = 40, .color = RED))->materials = lined;
    mrw_preview_model *weapon = viewer_add(QUAD(.z = 0.5f, .color = GREEN));
    weapon->materials = lined;
    viewer_show();
    assert_color(8, 0, ((color){255, 127.5, 25.5}));
    weapon->carried = true;
    viewer_show();
    assert_color(8, 0, viewer_lit(RED));
}

TEST(blends_controllers_and_the_mouth_move_bones_from_where_they_rest)
{
    sample_corner corners[6];
    const sample_texture skin = {.palette = &RED, .palette_count = 1};
    quad_corners(&(quad){0}, &skin, corners);
    const sample_submodel square = {"square", &(sample_mesh){corners, 2, 0}, 1};
    const sample_key grid[] = {{{-8, -4}}, {{8, -4}}, {{-8, 4}}, {{8, 4}}};
    const mrw_mdl_controller controllers[] = {{0, MRW_MDL_MOVE_X, -10, 30, 0, 2},
                                              {0, MRW_MDL_MOVE_X << 1, 0, 12, 0, 4}};
    mrw_preview_model *model = viewer_add(
        load_model((sample_model){.controllers = controllers,
                                  .controller_count = 2,
                                  .sequences = &(sample_sequence){.blend_count = 4, .keys = grid},
                                  .sequence_count = 1,
                                  .body_parts = &(sample_body_part){"body", &square, 1},
                                  .body_part_count = 1,
                                  .textures = &skin,
                                  .texture_count = 1}));
    viewer_show();
    assert_patch(viewer_lit(RED), -8, -8, 16, 16);
    model->blends[0] = 0.5f;
    model->blends[1] = -1;
    viewer_show();
    assert_patch(viewer_lit(RED), -4, -12, 16, 16);
    model->controllers[2] = 20;
    model->mouth = 0.5f;
    viewer_show();
    assert_patch(viewer_lit(RED), 16, -6, 16, 16);
}

TEST(the_body_is_chosen)
{
    const quad bodies[] = {{.x = -20, .color = RED}, {.x = 20}};
    viewer_add(load_bodies(bodies, 2))->body = 1;
    viewer_show();
    assert_patch(viewer_lit(RED), 12, -8, 16, 16);
}

TEST(compare_turns_materials_off_in_that_viewport_only)
{
    viewer_add(QUAD(.size = 32))->materials = viewer_material("\"uBaseTint\": [1, 0, 0, 1]");
    canvas_clear();
    for (int side = 0; side < 2; side++) {
        viewer.scene.viewport = (mrw_rectangle){side * 64, 32, 64, 64};
        viewer.scene.compare = side == 0;
        assert_ready(mrw_preview_draw(viewer.preview, &viewer.scene, &test_error));
    }
    canvas_read();
    assert_patch(viewer_lit(WHITE), -40, -8, 16, 16);
    assert_patch(viewer_lit((mrw_rgb){255, 0, 0}), 24, -8, 16, 16);
}

static void add_full_scene(void)
{
    viewer_add(QUAD(.size = 40, .color = RED))->materials =
        viewer_material("\"uOutlineWidth\": 2, \"uOutlineMode\": 1, \"uOccludedAmount\": 1");
    viewer_hold(QUAD(.x = 30, .y = 30, .color = GREEN), 64);
    viewer.scene.obstacle = viewer.scene.highlight = true;
    viewer.scene.pointer_x = viewer.scene.pointer_y = VIEWER_MIDDLE + 30;
}

TEST(a_texture_gets_the_same_picture_and_the_screen_none)
{
    add_full_scene();
    viewer_show();
    picture expected = canvas.picture;
    viewer.scene.to_texture = true;
    viewer.scene.viewport = (mrw_rectangle){0, 0, 9, 7};
    viewer_show();
    viewer.scene.viewport = (mrw_rectangle){300, 200, CANVAS_SIDE, CANVAS_SIDE};
    viewer.scene.pointer_x += 300;
    viewer.scene.pointer_y += 200;
    viewer_show();
    assert_int_equal(canvas_count_covered(), 0);

    static uint8_t texels[CANVAS_SIDE][CANVAS_SIDE][4];
    canvas.gl.BindTexture(GL_TEXTURE_2D, viewer.result->texture);
    canvas.gl.GetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    canvas.gl.BindTexture(GL_TEXTURE_2D, 0);
    for (int y = 0; y < CANVAS_SIDE; y++)
        memcpy(canvas.picture.rgba[y], texels[CANVAS_SIDE - 1 - y], sizeof texels[0]);
    assert_picture(&expected, 0);
}

TEST(a_named_framebuffer_is_drawn_to_and_the_bound_one_kept)
{
    add_full_scene();
    viewer_show();
    picture expected = canvas.picture;
    GLint screen = 0, bound = -1;
    canvas.gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &screen);
    viewer.scene.framebuffer = (uint32_t)screen;
    GLuint other;
    canvas_clear();
    canvas.gl.GenFramebuffers(1, &other);
    canvas.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, other);
    assert_ready(mrw_preview_draw(viewer.preview, &viewer.scene, &test_error));
    canvas.gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    canvas.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)screen);
    canvas.gl.DeleteFramebuffers(1, &other);
    assert_int_equal(bound, other);
    canvas_read();
    assert_picture(&expected, 0);
}

static float thumbnail_width(const char *path)
{
    canvas_clear();
    viewer.scene.clear = false;
    assert_ready(mrw_preview_thumbnail(viewer.preview, path, &viewer.scene, &test_error));
    canvas_read();
    int left = VIEWER_MIDDLE, right = -VIEWER_MIDDLE;
    for (int i = 0; i < CANVAS_SIDE * CANVAS_SIDE; i++) {
        int x = i % CANVAS_SIDE - VIEWER_MIDDLE;
        if (viewer_pixel_is(x, i / CANVAS_SIDE - VIEWER_MIDDLE, viewer_lit(RED))) {
            left = x < left ? x : left;
            right = x > right ? x : right;
        }
    }
    return (float)(right - left + 1);
}

TEST(a_thumbnail_frames_a_model_of_any_size)
{
    /* The square's diagonal is nearly across the view: 2 * 64 / (2.8 * tan 21) pixels. */
    static const float sizes[] = {0.5f, 30, 20000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *path = viewer_add(QUAD(.x = sizes[i], .size = sizes[i], .color = RED))->path;
        assert_float_equal(thumbnail_width(path), 119, 6);
    }
}

TEST(with_high_dynamic_range_the_texture_holds_a_glow_above_1)
{
    static float texels[CANVAS_SIDE][CANVAS_SIDE][4];
    viewer_add(QUAD(.x = 0))->materials =
        viewer_material("\"uOutlineWidth\": 4, \"uOutlineMode\": 1, \"uOutlineColor\": [1, 1, 1, "
                        "1], \"uGlowRadius\": 8, \"uGlowStrength\": 2");
    viewer.scene.to_texture = true;
    for (int high = 0; high <= 1; high++) {
        viewer.scene.high_dynamic_range = high;
        viewer_show();
        canvas.gl.BindTexture(GL_TEXTURE_2D, viewer.result->texture);
        canvas.gl.GetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels);
        canvas.gl.BindTexture(GL_TEXTURE_2D, 0);
        assert_float_equal(texels[VIEWER_MIDDLE][VIEWER_MIDDLE + 9][0], high ? 3.0f : 1.0f, 0.01f);
    }
}

TEST(the_picture_is_the_same_where_the_host_has_depth_start_at_0)
{
    if (!canvas.gl.ClipControl)
        skip();
    add_full_scene();
    viewer_show();
    const picture expected = canvas.picture;
    canvas.gl.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    viewer_show();
    canvas.gl.ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    assert_picture(&expected, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(with_high_dynamic_range_the_texture_holds_a_glow_above_1),
        VIEWER_TEST(a_model_is_placed_scaled_and_mirrored),
        VIEWER_TEST(the_field_of_view_is_horizontal),
        VIEWER_TEST(the_planes_are_at_4_and_4096),
        VIEWER_TEST(nothing_changes_outside_the_viewport_and_the_clip),
        VIEWER_TEST(the_background_is_optional_and_may_be_transparent),
        VIEWER_TEST(the_lamp_lights_a_model_as_the_engine_would),
        VIEWER_TEST(camera_space_comes_second_and_covers_the_world),
        VIEWER_TEST(each_model_in_camera_space_has_its_own_field_of_view),
        VIEWER_TEST(a_carried_model_follows_its_carriers_bones),
        VIEWER_TEST(one_outline_goes_round_a_model_and_what_it_carries),
        VIEWER_TEST(blends_controllers_and_the_mouth_move_bones_from_where_they_rest),
        VIEWER_TEST(the_body_is_chosen),
        VIEWER_TEST(compare_turns_materials_off_in_that_viewport_only),
        VIEWER_TEST(a_texture_gets_the_same_picture_and_the_screen_none),
        VIEWER_TEST(a_named_framebuffer_is_drawn_to_and_the_bound_one_kept),
        VIEWER_TEST(a_thumbnail_frames_a_model_of_any_size),
        VIEWER_TEST(the_picture_is_the_same_where_the_host_has_depth_start_at_0),
    };
    return CANVAS_RUN(tests, argc, argv);
}
