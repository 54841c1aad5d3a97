/* What is under the pointer, against the picture that was drawn. */
#include "viewer.h"

#define BORDER ((color){255, 0.78 * 255, 0.12 * 255})

static void point_at(int x, int y)
{
    viewer.scene.pick = true;
    viewer.scene.pointer_x = VIEWER_MIDDLE + x;
    viewer.scene.pointer_y = VIEWER_MIDDLE + y;
    viewer_show();
}

typedef struct surface {
    mrw_rgb skin;
    uint32_t index, texture;
} surface;

/* Each surface must be met, and so must the background. */
static void require_agreement(const surface *surfaces, size_t count)
{
    unsigned met = 0;
    for (int y = -39; y < 40; y += 7) {
        for (int x = -39; x < 40; x += 7) {
            point_at(x, y);
            size_t seen = 0;
            while (seen < count && !viewer_pixel_is(x, y, viewer_lit(surfaces[seen].skin)))
                seen++;
            met |= 1u << seen;
            const mrw_model_info *picked =
                mrw_model_get_info(canvas.renderer, viewer.result->picked_model);
            assert_int_equal(picked != NULL, seen < count);
            if (!picked || seen == count)
                continue;
            assert_int_equal(viewer.result->picked_index, surfaces[seen].index);
            assert_int_equal(viewer.result->picked_texture, surfaces[seen].texture);
            assert_string_equal(picked->path, viewer.models[surfaces[seen].index].path);
        }
    }
    assert_int_equal(met, (2u << count) - 1);
}

TEST(picking_agrees_with_the_picture_in_both_groups_and_through_holes)
{
    const quad pair[] = {{.x = -10, .z = -9, .size = 50, .color = GREEN},
                         {.x = 15, .y = 9, .size = 30, .color = BLUE}};
    viewer_hold(QUAD(.y = -60, .size = 70, .color = WHITE), 200)->fov = 70;
    viewer_add(load_quads(pair, 2))->angles.y = 20;
    viewer_add(QUAD(.z = 20, .size = 30, .texture = half_hole(RED), .texels = {1, 0, 3, 1}));
    viewer.scene.viewport = (mrw_rectangle){9, 5, 110, 120};
    viewer.scene.clip = (mrw_rectangle){35, 0, 128, 128};
    require_agreement((surface[]){{WHITE, 0, 0}, {GREEN, 1, 0}, {BLUE, 1, 1}, {RED, 2, 0}}, 4);
}

TEST(a_pick_has_its_place_in_the_world_in_both_groups)
{
    viewer_add(QUAD(.x = 10, .z = 32));
    viewer_hold(QUAD(.x = -40), 128)->fov = 90;
    point_at(20, 4);
    assert_float_equal(viewer.result->picked_position.x, 20.5f / 2, 0.01f);
    assert_float_equal(viewer.result->picked_position.y, 4.5f / 2, 0.01f);
    assert_float_equal(viewer.result->picked_position.z, 32, 0.01f);
    assert_float_equal(viewer.result->picked_depth, (1 - 4 / 32.0f) / (1 - 4 / 4096.0f), 1e-5f);
    point_at(-20, 0);
    assert_float_equal(viewer.result->picked_position.x, -19.5f * 2, 0.01f);
    assert_float_equal(viewer.result->picked_position.z, -64, 0.01f);
}

TEST(picking_sees_through_noise)
{
    viewer_add(QUAD(.size = 40, .color = GREEN));
    viewer_add(QUAD(.z = 10, .size = 50, .color = RED))->materials =
        viewer_material("\"uNoise\": 0.5");
    require_agreement((surface[]){{GREEN, 0, 0}, {RED, 1, 0}}, 2);
}

TEST(picking_ignores_the_obstacle)
{
    viewer_add(QUAD(.x = -20));
    viewer.scene.obstacle = true;
    point_at(-20, 0);
    assert_false(viewer_pixel_is(-20, 0, viewer_lit(WHITE)));
    assert_false(mrw_model_is_null(viewer.result->picked_model));
}

TEST(the_index_is_right_after_a_model_that_failed)
{
    viewer_add(QUAD(.size = 8))->path = "gone.mdl";
    viewer_add(QUAD(.size = 8));
    viewer.scene.pick = true;
    viewer.scene.pointer_x = viewer.scene.pointer_y = VIEWER_MIDDLE;
    assert_int_equal(mrw_preview_draw(viewer.preview, &viewer.scene, NULL),
                     MRW_PREVIEW_MODEL_FAILED);
    assert_int_equal(viewer.result->picked_index, 1);
}

static bool is_within(int x, int y, int left, int right, int half_height)
{
    return x >= left && x < right && y >= -half_height && y < half_height;
}

TEST(the_border_lies_a_pixel_to_each_side_of_the_visible_edge)
{
    /* The second square hides the first from X = 8 on. */
    const quad pair[] = {{.size = 40, .color = GREEN},
                         {.x = 19, .z = 32, .size = 30, .color = BLUE}};
    viewer_add(load_quads(pair, 2));
    point_at(0, 0);
    picture plain = canvas.picture;
    viewer.scene.highlight = true;
    point_at(0, 0);
    int border = 0;
    for (int y = -30; y < 30; y++) {
        for (int x = -30; x < 30; x++) {
            bool expected = is_within(x, y, -21, 9, 21) && !is_within(x, y, -19, 7, 19);
            bool is_corner = (x == -21 || x == 8) && (y == -21 || y == 20);
            REQUIRE(is_corner || viewer_pixel_is(x, y, BORDER) == expected);
            border += viewer_pixel_is(x, y, BORDER);
        }
    }
    assert_int_equal(canvas_count_different(&plain, 0), border);
    point_at(-50, 0);
    assert_picture(&plain, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(picking_agrees_with_the_picture_in_both_groups_and_through_holes),
        VIEWER_TEST(a_pick_has_its_place_in_the_world_in_both_groups),
        VIEWER_TEST(picking_sees_through_noise),
        VIEWER_TEST(picking_ignores_the_obstacle),
        VIEWER_TEST(the_index_is_right_after_a_model_that_failed),
        VIEWER_TEST(the_border_lies_a_pixel_to_each_side_of_the_visible_edge),
    };
    return CANVAS_RUN(tests, argc, argv);
}
