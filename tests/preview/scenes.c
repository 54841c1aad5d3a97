/* Where a preview draws, and how its models look. */
#include "booth.h"

#include <string.h>

TEST(a_model_is_placed_scaled_and_mirrored)
{
    mrw_preview_model *model = booth_add(QUAD(.y = 6, .size = 8, .color = RED));
    model->origin = (mrw_vec3){20, 0, 0};
    model->scale = 2;
    booth_show();
    assert_patch(booth_lit(RED), 12, 4, 16, 16);
    model->mirrored = true;
    booth_show();
    assert_patch(booth_lit(RED), 12, -20, 16, 16);
    model->angles.y = 90;
    booth_show();
    assert_patch(booth_lit(RED), 24, -8, 16, 16);
}

TEST(the_field_of_view_is_horizontal)
{
    booth_add(QUAD(.color = RED));
    booth.scene.viewport = (mrw_rectangle){0, 32, 128, 64};
    booth_show();
    assert_patch(booth_lit(RED), -8, -8, 16, 16);
    booth.scene.viewport = (mrw_rectangle){64, 0, 64, 128};
    booth_show();
    assert_patch(booth_lit(RED), 28, -4, 8, 8);
}

TEST(the_planes_are_at_4_and_4096)
{
    static const float distances[] = {3.9f, 4.1f, 4050, 4150};
    mrw_preview_model *model = booth_add(QUAD(.size = 1000, .color = RED));
    for (int i = 0; i < 4; i++) {
        model->origin.z = BOOTH_MIDDLE - distances[i];
        booth_show();
        assert_color(0, 0, i == 1 || i == 2 ? booth_lit(RED) : color_of(SLATE));
    }
}

TEST(nothing_changes_outside_the_viewport_and_the_clip)
{
    booth_add(QUAD(.size = 500, .color = RED));
    booth_hold(QUAD(.x = 250, .size = 500, .color = RED), 64);
    booth.scene.viewport = (mrw_rectangle){10, 20, 100, 60};
    booth.scene.clip = (mrw_rectangle){-5, 30, 90, 500};
    stage_clear();
    stage.gl.ClearBufferfv(GL_DEPTH, 0, &(GLfloat){0.25f});
    assert_ready(mrw_preview_draw(booth.preview, &booth.scene, &test_error));
    stage_read();
    assert_patch(booth_lit(RED), -54, -34, 75, 50);
    assert_int_equal(stage_count_covered(), 75 * 50);
    assert_depth(21, 0, 0.25f);
    assert_depth(0, -35, 0.25f);
}

TEST(the_background_is_optional_and_may_be_transparent)
{
    stage.background = GREEN;
    booth_show();
    assert_memory_equal(stage_pixel(0, 0), ((uint8_t[]){40, 60, 70, 255}), 4);
    booth.scene.transparent = true;
    booth_show();
    assert_memory_equal(stage_pixel(0, 0), (uint8_t[4]){0}, 4);
    booth.scene.clear = false;
    booth_show();
    assert_empty(0, 0);
}

TEST(the_lamp_lights_a_model_as_the_engine_would)
{
    booth_add(QUAD(.x = -20, .normal = FACING));
    booth_hold(QUAD(.x = 20, .normal = FACING), 64);
    booth.scene.lamp = (mrw_lamp){200, 30, 0.25f, 0.5f, {1, 0.5f, 0.25f}};
    booth_show();
    double level = 255 * brightness(MRW_SHADING_GOLDSRC, NEUTRAL_GAMMA, light_level(32, 128, -0.5));
    assert_color(-20, 0, ((color){level, level / 2, level / 4}));
    assert_color(20, 0, ((color){level, level / 2, level / 4}));
}

TEST(camera_space_comes_second_and_covers_the_world)
{
    booth_hold(QUAD(.size = 64, .color = RED), 256);
    booth_add(QUAD(.z = 32, .size = 32, .color = GREEN));
    booth_show();
    assert_patch(booth_lit(RED), -8, -8, 16, 16);
    assert_color(20, 0, booth_lit(GREEN));

    booth.scene.camera = (mrw_preview_camera){{500, -300, 90}, {-20, 33, 10}, 20};
    booth_show();
    assert_patch(booth_lit(RED), -8, -8, 16, 16);
}

TEST(each_model_in_camera_space_has_its_own_field_of_view)
{
    /* The tangent of half of it is a half. */
    booth_hold(QUAD(.x = 16, .color = RED), 64)->fov = 53.1301f;
    booth_hold(QUAD(.x = -16, .color = GREEN), 64);
    booth_show();
    assert_patch(booth_lit(RED), 16, -16, 32, 32);
    assert_patch(booth_lit(GREEN), -24, -8, 16, 16);
}

TEST(a_carried_model_follows_its_carriers_bones)
{
    booth_hold(QUAD(.color = RED), 64)->origin.z = 30;
    mrw_preview_model *weapon = booth_add(QUAD(.x = 20, .color = GREEN));
    weapon->carried = true;
    weapon->origin.x = 999;
    booth_show();
    assert_patch(booth_lit(GREEN), 12, 22, 16, 16);
}

TEST(one_outline_goes_round_a_model_and_what_it_carries)
{
    const mrw_material_id *lined = booth_material("\"uOutlineWidth\": 2, \"uOutlineMode\": 1");
    booth_add(QUAD(.size = 40, .color = RED))->materials = lined;
    mrw_preview_model *weapon = booth_add(QUAD(.z = 0.5f, .color = GREEN));
    weapon->materials = lined;
    booth_show();
    assert_color(8, 0, ((color){255, 127.5, 25.5}));
    weapon->carried = true;
    booth_show();
    assert_color(8, 0, booth_lit(RED));
}

TEST(the_body_is_chosen)
{
    const quad bodies[] = {{.x = -20, .color = RED}, {.x = 20}};
    booth_add(load_bodies(bodies, 2))->body = 1;
    booth_show();
    assert_patch(booth_lit(RED), 12, -8, 16, 16);
}

TEST(compare_turns_materials_off_in_that_viewport_only)
{
    booth_add(QUAD(.size = 32))->materials = booth_material("\"uBaseTint\": [1, 0, 0, 1]");
    stage_clear();
    for (int side = 0; side < 2; side++) {
        booth.scene.viewport = (mrw_rectangle){side * 64, 32, 64, 64};
        booth.scene.compare = side == 0;
        assert_ready(mrw_preview_draw(booth.preview, &booth.scene, &test_error));
    }
    stage_read();
    assert_patch(booth_lit(WHITE), -40, -8, 16, 16);
    assert_patch(booth_lit((mrw_rgb){255, 0, 0}), 24, -8, 16, 16);
}

static void add_full_scene(void)
{
    booth_add(QUAD(.size = 40, .color = RED))->materials =
        booth_material("\"uOutlineWidth\": 2, \"uOutlineMode\": 1, \"uOccludedAmount\": 1");
    booth_hold(QUAD(.x = 30, .y = 30, .color = GREEN), 64);
    booth.scene.obstacle = booth.scene.highlight = true;
    booth.scene.pointer_x = booth.scene.pointer_y = BOOTH_MIDDLE + 30;
}

TEST(a_texture_gets_the_same_picture_and_the_screen_none)
{
    add_full_scene();
    booth_show();
    picture expected = stage.picture;
    booth.scene.to_texture = true;
    booth.scene.viewport = (mrw_rectangle){0, 0, 9, 7};
    booth_show();
    booth.scene.viewport = (mrw_rectangle){300, 200, STAGE_SIDE, STAGE_SIDE};
    booth.scene.pointer_x += 300;
    booth.scene.pointer_y += 200;
    booth_show();
    assert_int_equal(stage_count_covered(), 0);

    static uint8_t texels[STAGE_SIDE][STAGE_SIDE][4];
    stage.gl.BindTexture(GL_TEXTURE_2D, booth.result->texture);
    stage.gl.GetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    stage.gl.BindTexture(GL_TEXTURE_2D, 0);
    for (int y = 0; y < STAGE_SIDE; y++)
        memcpy(stage.picture.rgba[y], texels[STAGE_SIDE - 1 - y], sizeof texels[0]);
    assert_picture(&expected, 0);
}

TEST(a_named_framebuffer_is_drawn_to_and_the_bound_one_kept)
{
    add_full_scene();
    booth_show();
    picture expected = stage.picture;
    GLint screen = 0, bound = -1;
    stage.gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &screen);
    booth.scene.framebuffer = (uint32_t)screen;
    GLuint other;
    stage_clear();
    stage.gl.GenFramebuffers(1, &other);
    stage.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, other);
    assert_ready(mrw_preview_draw(booth.preview, &booth.scene, &test_error));
    stage.gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    stage.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)screen);
    stage.gl.DeleteFramebuffers(1, &other);
    assert_int_equal(bound, other);
    stage_read();
    assert_picture(&expected, 0);
}

static float thumbnail_width(const char *path)
{
    stage_clear();
    booth.scene.clear = false;
    assert_ready(mrw_preview_thumbnail(booth.preview, path, &booth.scene, &test_error));
    stage_read();
    int left = BOOTH_MIDDLE, right = -BOOTH_MIDDLE;
    for (int i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        int x = i % STAGE_SIDE - BOOTH_MIDDLE;
        if (booth_pixel_is(x, i / STAGE_SIDE - BOOTH_MIDDLE, booth_lit(RED))) {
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
        const char *path = booth_add(QUAD(.x = sizes[i], .size = sizes[i], .color = RED))->path;
        assert_float_equal(thumbnail_width(path), 119, 6);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        BOOTH_TEST(a_model_is_placed_scaled_and_mirrored),
        BOOTH_TEST(the_field_of_view_is_horizontal),
        BOOTH_TEST(the_planes_are_at_4_and_4096),
        BOOTH_TEST(nothing_changes_outside_the_viewport_and_the_clip),
        BOOTH_TEST(the_background_is_optional_and_may_be_transparent),
        BOOTH_TEST(the_lamp_lights_a_model_as_the_engine_would),
        BOOTH_TEST(camera_space_comes_second_and_covers_the_world),
        BOOTH_TEST(each_model_in_camera_space_has_its_own_field_of_view),
        BOOTH_TEST(a_carried_model_follows_its_carriers_bones),
        BOOTH_TEST(one_outline_goes_round_a_model_and_what_it_carries),
        BOOTH_TEST(the_body_is_chosen),
        BOOTH_TEST(compare_turns_materials_off_in_that_viewport_only),
        BOOTH_TEST(a_texture_gets_the_same_picture_and_the_screen_none),
        BOOTH_TEST(a_named_framebuffer_is_drawn_to_and_the_bound_one_kept),
        BOOTH_TEST(a_thumbnail_frames_a_model_of_any_size),
    };
    return STAGE_RUN(tests, argc, argv);
}
