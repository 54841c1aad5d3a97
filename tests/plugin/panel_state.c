/* Whatever GL state the host leaves, the panel looks the same and the state comes back. */
#include "panel/panel.h"
#include "pixel/gl_state.h"
#include "support/shapes.h"

static mrw_gl_function find_gl_function(void *user, const char *name)
{
    (void)user;
    return mrw_offscreen_get_proc_address(canvas.offscreen, name);
}

/* A large window, of which the canvas holds some text and a corner of the preview. */
static void set_viewport(void)
{
    if (canvas.gl.version >= 41)
        canvas.gl.ViewportIndexedf(0, -240, -500, 1024, 640);
    else
        canvas.gl.Viewport(-240, -500, 1024, 640);
}

static void play_panel(bool hostile)
{
    static state_snapshot before;
    canvas_clear();
    for (size_t i = 0; hostile && i < state_group_count; i++)
        state_groups[i](true);
    set_viewport();
    take_snapshot(&before);

    mrw_edit *edit = NULL;
    panel_desc desc = {canvas.renderer, &edit, NULL, find_gl_function, NULL};
    material_panel *panel = panel_create(&desc, &test_error);
    assert_ok(panel);
    const panel_input input = {.pointer_x = 340, .pointer_y = 100, .weapon = "gun.mdl"};
    for (int frame = 0; frame < 3; frame++) {
        assert_ok(panel_draw(panel, &input, &test_error));
        require_state(&before);
    }
    assert_non_null(edit);
    panel_destroy(panel, true);
    mrw_edit_destroy(edit);
    require_state(&before);
    for (size_t i = state_group_count; i-- > 0;)
        state_groups[i](false);
    canvas_read();
}

TEST(the_panel_neither_depends_on_the_hosts_state_nor_changes_it)
{
    static picture expected;
    create_hostile_objects();
    test_load_files(canvas.renderer, test_write_meshes("gun.mdl", "oc"));
    play_panel(false);
    expected = canvas.picture;
    const uint8_t preview_background[] = {66, 72, 84, 255};
    assert_memory_equal(expected.rgba[120][124], preview_background, 4);
    play_panel(true);
    assert_picture(&expected, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(the_panel_neither_depends_on_the_hosts_state_nor_changes_it),
    };
    return CANVAS_RUN(tests, argc, argv);
}
