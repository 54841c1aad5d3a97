/* r_studio_dump, r_studio_elights, and the names that a command may write to. */
#include "plugin/play.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

const char play_program[] = "dump";

static const engine_point_light flash = {
    .origin = {1, 2, 3}, .radius = 50, .color = {9, 8, 7}, .end_time = 9};

static const char *read_dump(const char *name)
{
    const char *text = play_read(name, NULL);
    REQUIRE(text);
    return text;
}

PLAY_TEST(a_dump_is_of_the_next_frame_that_has_a_view)
{
    scene_entity body = game_entity("om o"), gun = game_entity("o");
    engine.view_model = &gun;
    SHOW(body, body);
    play_type("r_studio_dump");
    play_idle_frame();
    assert_null(play_read("studio_dump.txt", NULL));
    SHOW(body);
    SHOW(body, body, body);
    assert_int_equal(play_count(play.console, "wrote "), 1);

    const char *dump = read_dump("studio_dump.txt");
    assert_contains(dump, "# totals: parts=3 shader=3 engine=0 meshes=4 ");
    assert_contains(dump, "# setting: map=maps/room.bsp\n# setting: r_studio_shader=1\n");
    assert_contains(dump, "# setting: gamma=2.5\n");
    assert_contains(dump, "\n1 ent=1 model=models/0.mdl ");
    assert_contains(dump, "\n2 ent=2* model=models/1.mdl ");

    engine.gl.Enable(GL_CLIP_PLANE0);
    engine.gl.Enable(GL_CLIP_PLANE1);
    play_type("r_studio_dump");
    SHOW(body);
    assert_contains(read_dump("studio_dump.txt"), "-> engine: more than one clip plane is on\n");
}

PLAY_TEST(lit_waits_for_an_entity_light)
{
    scene_entity body = game_entity("o");
    play_type("r_studio_dump flash lit");
    SHOW(body, body);
    assert_null(play_read("flash.txt", NULL));
    *play_last_light_slot() = flash;
    SHOW(body);
    assert_contains(read_dump("flash.txt"), "parts=1 shader=1 engine=0 meshes=1 lights=1 ");

    play_type("r_studio_dump lit");
    SHOW(body);
    assert_contains(read_dump("studio_dump.txt"), "# light: origin=1.00,2.00,3.00 radius=50.00");
    assert_contains(play_type("r_studio_dump flash lite"), "only \"lit\" may follow");
}

PLAY_TEST(no_command_takes_a_name_that_leaves_the_game_folder)
{
    static const char *const commands[] = {"r_studio_dump", "r_studio_ab", "r_studio_phases_start",
                                           "r_studio_phases_export"};
    static const char *const names[] = {
        "../out",   "..\\out", "sub/out",
        "c:out",    "..",      "NUL",
        "com1.x",   "a%sb",    "a\tb",
        "\xC3\xA9", ".cfg",    "a2345678901234567890123456789012345678901234567890123456789012345"};
    play_type("r_studio_phases_start a");
    play_type("r_studio_phases_stop");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        for (size_t j = 0; j < COUNT_OF(names); j++) {
            char line[128];
            snprintf(line, sizeof line, "%s %s", commands[i], names[j]);
            assert_contains(play_type(line), "is not a plain file name");
            play_frame(NULL, 0);
            play_frame(NULL, 0);
            assert_int_equal(play_count(play.console, "\n"), 1);
        }
    }
    /* This fails unless the folder is empty. */
    assert_int_equal(rmdir(play.folder), 0);
}

PLAY_TEST(a_dump_does_not_replace_a_file_of_the_games)
{
    play_write("titles.txt", "# Marrow is not the author of this\n");
    assert_contains(play_type("r_studio_dump titles"), "titles.txt is left alone");
    play_frame(NULL, 0);
    assert_string_equal(read_dump("titles.txt"), "# Marrow is not the author of this\n");
}

PLAY_TEST(a_failed_write_names_the_file_and_keeps_the_earlier_one)
{
    play_type("r_studio_dump console-1.0");
    SHOW(game_entity("o"));
    test_set_disk_full(true);
    play_type("r_studio_dump console-1.0");
    play_frame(NULL, 0);
    test_set_disk_full(false);
    assert_contains(play.console,
                    "console-1.0.txt: it cannot be written: writing failed: File too");
    assert_contains(read_dump("console-1.0.txt"), "parts=1 ");
}

static void wait_for_report(void)
{
    while (!strstr(play.console, "entity lights:")) {
        usleep(1000);
        play_idle_frame();
    }
}

TEST(the_watch_counts_frames_until_its_time_is_over)
{
    play_open((play_options){0});
    uint64_t start = mrw_clock_ns();
    play_type("r_studio_elights 1.5");
    play_frame(NULL, 0);
    *play_last_light_slot() = flash;
    play_frame(NULL, 0);
    wait_for_report();
    assert_true(mrw_clock_ns() - start >= 1500000000);
    assert_contains(play.console, "entity lights: frames=2 lit_frames=1 most_at_once=1\n"
                                  "last light: origin=1.00,2.00,3.00 radius=50.00 color=9,8,7\n");
    play_idle_frame();
    assert_int_equal(play_count(play.console, "entity lights:"), 1);
    play_close();
}

PLAY_TEST(the_watch_refuses_a_time_that_is_not_one)
{
    assert_contains(play_type("r_studio_elights"), "for 10 seconds");
    assert_contains(play_type("r_studio_elights 0"), "must be above 0");
    assert_contains(play_type("r_studio_elights -1"), "must be above 0");
    assert_contains(play_type("r_studio_elights 0,5"), "a number such as 0.5, not \"0,5\"");
    assert_contains(play_type("r_studio_elights nan"), "must be a number");
    assert_contains(play_type("r_studio_elights ."), "must be a number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dump_is_of_the_next_frame_that_has_a_view),
        cmocka_unit_test(lit_waits_for_an_entity_light),
        cmocka_unit_test(no_command_takes_a_name_that_leaves_the_game_folder),
        cmocka_unit_test(a_dump_does_not_replace_a_file_of_the_games),
        cmocka_unit_test(a_failed_write_names_the_file_and_keeps_the_earlier_one),
        cmocka_unit_test(the_watch_counts_frames_until_its_time_is_over),
        cmocka_unit_test(the_watch_refuses_a_time_that_is_not_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
