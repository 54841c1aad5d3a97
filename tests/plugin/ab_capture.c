/* r_studio_ab. */
#include "plugin/play.h"

const char play_program[] = "ab_capture";

static void assert_file_shows(const char *name, const play_picture *picture)
{
    static const uint8_t header[18] = {[2] = 2, [12] = PLAY_SIDE, [14] = PLAY_SIDE, [16] = 24};
    size_t size = 0;
    const uint8_t *file = (const uint8_t *)play_read(name, &size);
    REQUIRE(file && size == sizeof header + PLAY_SIDE * PLAY_SIDE * 3);
    assert_memory_equal(file, header, sizeof header);
    const uint8_t *pixel = file + sizeof header;
    for (int y = PLAY_SIDE - 1; y >= 0; y--)
        for (int x = 0; x < PLAY_SIDE; x++)
            for (int channel = 2; channel >= 0; channel--)
                REQUIRE(*pixel++ == picture->rgba[y][x][channel]);
}

static void set_odd_strings(void)
{
    play_type("r_studio_shader 0.0");
    play_type("r_studio_materials 1.50");
}

static void assert_settings_as_before(scene_entity entity)
{
    assert_string_equal(engine.studio.find_variable("r_studio_shader")->string, "0.0");
    assert_string_equal(engine.studio.find_variable("r_studio_materials")->string, "1.50");
    for (int i = 0; i < 2; i++) {
        SHOW(entity);
        assert_int_equal(play.engine_parts, 1);
    }
}

static void check_pair(void)
{
    scene_entity entity = game_entity("om");
    entity.yaw = 20;
    set_odd_strings();
    play_type("r_studio_ab pair");
    play_idle_frame();
    SHOW(entity);
    play_picture off = play_look();
    assert_int_equal(play.engine_parts, 1);
    assert_contains(play_type("r_studio_ab other"), "still waiting");

    entity.origin.y = 30;
    SHOW(entity);
    play_picture on = play_look();
    assert_int_equal(play.engine_parts, 0);
    assert_true(play_difference(&off, &on) > 200);
    assert_settings_as_before(entity);
    assert_file_shows("pair_off.tga", &off);
    assert_file_shows("pair_on.tga", &on);
    assert_null(play_read("other_off.tga", NULL));
}

PLAY_TEST(it_saves_the_engines_frame_then_marrows_and_leaves_the_settings)
{
    check_pair();
}

TEST(a_framebuffer_with_several_samples_is_resolved)
{
    play_open((play_options){.samples = 4});
    check_pair();
    play_close();
}

PLAY_TEST(reading_the_frame_neither_heeds_nor_changes_the_engines_pixel_store)
{
    scene_entity entity = game_entity("o");
    play_type("r_studio_shader 0");
    SHOW(entity);
    play_picture expected = play_look();

    GLuint buffer;
    engine.gl.GenBuffers(1, &buffer);
    engine.gl.BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    engine.gl.PixelStorei(GL_PACK_ROW_LENGTH, 7);
    play_type("r_studio_ab");
    SHOW(entity);
    SHOW(entity);
    GLint length, binding;
    engine.gl.GetIntegerv(GL_PACK_ROW_LENGTH, &length);
    engine.gl.GetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &binding);
    assert_int_equal(length, 7);
    assert_int_equal(binding, buffer);
    assert_file_shows("studio_ab_off.tga", &expected);
}

static void disconnect_and_return(void)
{
    play_disconnect();
    play_idle_frame();
    play.level = "maps/room.bsp";
}

PLAY_TEST(a_cancelled_capture_writes_nothing_and_leaves_the_settings)
{
    void (*const interruptions[])(void) = {play_connect, play_restart_video, disconnect_and_return};
    scene_entity entity = game_entity("o");
    set_odd_strings();
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        play_type("r_studio_ab");
        SHOW(entity);
        interruptions[i]();
        assert_contains(play.console, "r_studio_ab is cancelled");
        assert_settings_as_before(entity);
        assert_null(play_read("studio_ab_off.tga", NULL));
        assert_null(play_read("studio_ab_on.tga", NULL));
    }
}

PLAY_TEST(it_needs_a_map)
{
    play_disconnect();
    assert_string_equal(play_type("r_studio_ab"), "Marrow: r_studio_ab needs a map\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_saves_the_engines_frame_then_marrows_and_leaves_the_settings),
        cmocka_unit_test(a_framebuffer_with_several_samples_is_resolved),
        cmocka_unit_test(reading_the_frame_neither_heeds_nor_changes_the_engines_pixel_store),
        cmocka_unit_test(a_cancelled_capture_writes_nothing_and_leaves_the_settings),
        cmocka_unit_test(it_needs_a_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
