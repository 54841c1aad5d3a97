/* The backdrop and the obstacle. */
#include "pixel/gl_state.h"
#include "viewer.h"

#include <stdio.h>
#include <string.h>

/* From -32 to 32, with one texel to a pixel: the texture repeats four times each way. */
#define FLOOR "v -32 -32 0\nv 32 -32 0\nv 32 32 0\nv -32 32 0\nvt -2 -2\nvt 2 -2\nvt 2 2\nvt -2 2\n"
#define UPWARDS "f 1/1 2/2 3/3 4/4\n"
#define DOWNWARDS "f 4/4 3/3 2/2 1/1\n"

#define PANEL ((color){0.24 * 255, 0.26 * 255, 0.29 * 255})

static void set_backdrop(const char *text)
{
    const char *folder = test_scratch_folder(
        canvas.variant.api == MRW_OFFSCREEN_EGL ? "preview_scenery_egl" : "preview_scenery_osmesa");
    const wad_file *wad = WAD({.name = "TILES", .quarters = {RED, GREEN, BLUE, WHITE}},
                              {.name = "{fence", .quarters = {RED, RED, RED, {0, 0, 255}}});
    test_write_file(folder, "first.wad", wad->bytes, wad->size);
    wad = WAD({.name = "tiles"}, {.name = "lawn", .quarters = {GREEN, GREEN, GREEN, GREEN}});
    test_write_file(folder, "second.wad", wad->bytes, wad->size);
    test_write_file(folder, "room.obj", text, strlen(text));

    static const char *const names[] = {"room.obj", "first.wad", "second.wad"};
    char paths[3][1024];
    for (int i = 0; i < 3; i++)
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
    mrw_backdrop_desc desc = {paths[0], (const char *const[]){paths[1], paths[2]}, 2};
    assert_ok(mrw_preview_set_backdrop(viewer.preview, &desc, &test_error));
}

TEST(a_texture_stands_upright_and_repeats_from_the_first_wad_that_has_it)
{
    const mrw_rgb from_below[2][2] = {{BLUE, WHITE}, {RED, GREEN}};
    set_backdrop(FLOOR "usemtl tiles\n" UPWARDS);
    viewer_show();
    for (int y = -32; y < 32; y++) {
        for (int x = -32; x < 32; x++)
            assert_color(x, y, color_of(from_below[(y + 32) / 8 % 2][(x + 32) / 8 % 2]));
    }
    assert_color(32, 0, color_of(SLATE));
    viewer.scene.hide_backdrop = true;
    viewer_show();
    assert_color(0, 0, color_of(SLATE));
}

TEST(a_distant_texture_is_averaged)
{
    set_backdrop(FLOOR "vt 0 0\nvt 333 0\nvt 333 333\nusemtl tiles\nf 1/5 2/6 3/7\n");
    viewer_show();
    for (int x = 0; x < 30; x++)
        assert_color(x, -10, ((color){505 / 4.0, 495 / 4.0, 485 / 4.0}));
}

TEST(the_lamp_lights_the_side_that_the_normal_is_on_and_both_are_drawn)
{
    viewer.scene.lamp = (mrw_lamp){70, 30, 0.25f, 0.8f, {1, 0.5f, 0.75f}};
    const color tinted = {20, 160 * 0.5, 40 * 0.75};
    set_backdrop(FLOOR "usemtl lawn\n" UPWARDS);
    viewer_show();
    assert_patch(scaled(tinted, 0.25 + 0.8 * 0.5), -32, -32, 64, 64);
    set_backdrop(FLOOR "usemtl lawn\n" DOWNWARDS);
    viewer_show();
    assert_patch(scaled(tinted, 0.25), -32, -32, 64, 64);
}

TEST(a_fence_has_holes_with_no_fringe)
{
    set_backdrop(FLOOR "usemtl {fence\n" UPWARDS);
    viewer.scene.camera.origin.z = 21;
    viewer_show();
    int holes = 0;
    for (int y = -VIEWER_MIDDLE; y < VIEWER_MIDDLE; y++) {
        for (int x = -VIEWER_MIDDLE; x < VIEWER_MIDDLE; x++) {
            holes += viewer_pixel_is(x, y, color_of(SLATE));
            if (!viewer_pixel_is(x, y, color_of(SLATE)))
                assert_color(x, y, color_of(RED));
        }
    }
    assert_in_range(holes, 128 * 128 / 5, 128 * 128 * 3 / 10);
}

TEST(the_backdrop_and_the_models_hide_each_other)
{
    set_backdrop(FLOOR "usemtl lawn\n" UPWARDS);
    viewer_add(QUAD(.x = -10, .z = 0.5f, .color = RED));
    viewer_add(QUAD(.x = 10, .z = -0.5f, .color = BLUE));
    viewer_show();
    assert_color(-10, 0, viewer_lit(RED));
    assert_color(10, 0, color_of(GREEN));
}

TEST(the_obstacle_covers_both_groups)
{
    viewer_add(QUAD(.y = 20, .color = RED));
    viewer_hold(QUAD(.y = -20, .color = GREEN), 64);
    viewer.scene.obstacle = true;
    viewer_show();
    assert_patch(PANEL, -54, -51, 54, 102);
    assert_depth(-20, 0, 0.0005f);
    assert_patch(viewer_lit(RED), 0, 12, 8, 16);
    assert_patch(viewer_lit(GREEN), 0, -28, 8, 16);
}

TEST(effects_are_composited_after_each_group)
{
    const color yellow = {255, 255, 0}, cyan = {0, 255, 255};
    viewer_add(QUAD(.y = 20))->materials =
        viewer_material("\"uOccludedAmount\": 1, \"uOccludedColor\": [1, 1, 0, 1]");
    viewer_hold(QUAD(.y = 12), 64)->materials =
        viewer_material("\"uOccludedAmount\": 1, \"uOccludedColor\": [0, 1, 1, 1]");
    viewer.scene.obstacle = true;
    viewer_show();
    assert_patch(yellow, -8, 20, 8, 8);
    assert_patch(cyan, -8, 4, 8, 16);
}

static void add_everything(void)
{
    set_backdrop(FLOOR "usemtl tiles\n" UPWARDS);
    viewer_add(QUAD(.z = 8, .color = RED));
    viewer_hold(QUAD(.x = 20, .color = GREEN), 64);
    viewer.scene.obstacle = true;
    viewer.scene.clip = (mrw_rectangle){4, 4, 100, 110};
}

TEST(hostile_state_changes_nothing_and_is_restored)
{
    static state_snapshot before;
    create_hostile_objects();
    add_everything();
    viewer_show();
    picture expected = canvas.picture;
    canvas_clear();
    for (size_t i = 0; i < state_group_count; i++)
        state_groups[i](true);
    take_snapshot(&before);
    set_backdrop(FLOOR "usemtl tiles\n" UPWARDS);
    for (int to_texture = 0; to_texture < 2; to_texture++) {
        viewer.scene.to_texture = to_texture;
        assert_ready(mrw_preview_draw(viewer.preview, &viewer.scene, &test_error));
        require_state(&before);
    }
    for (size_t i = state_group_count; i-- > 0;)
        state_groups[i](false);
    canvas_read();
    assert_picture(&expected, 0);
}

TEST(a_new_context_gives_the_same_picture)
{
    add_everything();
    viewer_show();
    picture expected = canvas.picture;
    canvas_replace_context();
    viewer_show();
    assert_picture(&expected, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(a_texture_stands_upright_and_repeats_from_the_first_wad_that_has_it),
        VIEWER_TEST(a_distant_texture_is_averaged),
        VIEWER_TEST(the_lamp_lights_the_side_that_the_normal_is_on_and_both_are_drawn),
        VIEWER_TEST(a_fence_has_holes_with_no_fringe),
        VIEWER_TEST(the_backdrop_and_the_models_hide_each_other),
        VIEWER_TEST(the_obstacle_covers_both_groups),
        VIEWER_TEST(effects_are_composited_after_each_group),
        VIEWER_TEST(hostile_state_changes_nothing_and_is_restored),
        VIEWER_TEST(a_new_context_gives_the_same_picture),
    };
    return CANVAS_RUN(tests, argc, argv);
}
