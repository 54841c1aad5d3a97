/* The r_studio_phases commands. */
#include "plugin/play.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char play_program[] = "phase_capture";

#define ROWS "studio_diagnostics/run.phases.csv"
#define METADATA "studio_diagnostics/run.phases.metadata.json"

static const char *after(const char *text, char separator, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text = strchr(text, separator);
        REQUIRE(text);
        text++;
    }
    return text;
}

static double cell(size_t row, const char *column)
{
    const char *text = play_read(ROWS, NULL);
    REQUIRE(text);
    size_t index = 0;
    while (strncmp(after(text, ',', index), column, strlen(column)) != 0)
        index++;
    return strtod(after(after(text, '\n', row + 1), ',', index), NULL);
}

#define assert_cell(row, column, expected) assert_float_equal(cell(row, column), expected, 1e-6)

static void stop_and_export(void)
{
    play_type("r_studio_phases_stop");
    assert_int_equal(play_count(play_type("r_studio_phases_export"), "wrote "), 2);
}

PLAY_TEST(each_frame_is_a_row_and_export_waits_for_the_end)
{
    scene_entity entity = game_entity("oo");
    play_type("r_studio_phases_start run");
    SHOW(entity, entity, entity);
    play_idle_frame();
    engine.time = 1.5;
    SHOW(entity);
    assert_string_equal(play_type("r_studio_phases_status"),
                        "Marrow: phase capture run: state=recording views=2 complete=2\n");
    assert_contains(play_type("r_studio_phases_export"), "run is still recording");
    assert_contains(play_type("r_studio_phases_start other"), "run is still recording");
    assert_null(play_read(ROWS, NULL));
    stop_and_export();

    assert_cell(0, "packets", 3);
    assert_cell(0, "triangles", 12);
    assert_cell(0, "physical_draws", 1);
    assert_cell(0, "demo_frame", -1);
    assert_cell(1, "packets", 1);
    assert_cell(1, "host_frame", cell(0, "host_frame") + 2);
    assert_cell(1, "render_frame", cell(0, "render_frame") + 1);
    assert_cell(1, "client_time", 1.5);
    assert_cell(1, "old_client_time", 1);
    const char *metadata = play_read(METADATA, NULL);
    REQUIRE(metadata);
    assert_contains(metadata, "\"r_studio_schedule\": \"merged\"");
    assert_null(strstr(metadata, "\"submit_cpu_us\": 0.000"));
}

static int squares;

static void dawdle(engine_call call)
{
    if (call == CALL_BRUSH_OR_SPRITE)
        usleep((useconds_t)++squares * 10000);
}

PLAY_TEST(time_goes_to_the_world_until_the_first_model_and_then_to_each_list)
{
    scene_entity entity = game_entity("o");
    SHOW(entity);
    play_type("r_studio_phases_start run");
    squares = 0;
    play.on_call = dawdle;
    SHOW(BRUSH, entity, BRUSH, game_in_mode(SPRITE, MRW_RENDER_ADDITIVE, 255));
    stop_and_export();
    assert_true(cell(0, "world_cpu_us") >= 10000);
    assert_true(cell(0, "opaque_cpu_us") >= 20000);
    assert_true(cell(0, "transparent_cpu_us") >= 30000);
}

PLAY_TEST(a_second_view_has_its_own_row_and_a_frame_cut_short_is_incomplete)
{
    play_type("r_studio_phases_start run");
    plugin_begin_frame(play.plugin);
    plugin_reach(play.plugin, PLUGIN_VIEW);
    plugin_reach(play.plugin, PLUGIN_VIEW);
    play_frame(NULL, 0);
    stop_and_export();
    assert_cell(1, "output_id", 1);
    assert_cell(1, "host_frame", cell(0, "host_frame"));
    assert_cell(2, "output_id", 0);
    for (size_t row = 0; row < 3; row++)
        assert_cell(row, "complete", row != 1);
}

PLAY_TEST(a_range_counts_the_frames_of_a_demo_and_stops_by_itself)
{
    play_type("r_studio_phases_start run 2 3");
    play_frame(NULL, 0);
    play.in_demo = true;
    play_frame(NULL, 0);
    play_connect();
    for (int frame = 0; frame < 7; frame++) {
        engine.time = frame;
        play_frame(NULL, 0);
    }
    assert_int_equal(play_count(play.console, "state=range_ended views=2"), 1);
    play_type("r_studio_phases_export");
    assert_cell(0, "demo_frame", 2);
    assert_cell(1, "demo_frame", 3);
    assert_cell(1, "client_time", 3);
}

PLAY_TEST(a_failed_export_leaves_no_marker_and_can_be_repeated)
{
    play_type("r_studio_phases_start run");
    play_frame(NULL, 0);
    stop_and_export();
    test_set_disk_full(true);
    play_type("r_studio_phases_export");
    test_set_disk_full(false);
    assert_contains(play.console, "it cannot be written");
    assert_null(play_read(METADATA, NULL));

    play_type("r_studio_phases_export again");
    const char *metadata = play_read("studio_diagnostics/again.phases.metadata.json", NULL);
    REQUIRE(metadata);
    assert_contains(metadata, "\"views\": 1,");
}

PLAY_TEST(a_refused_start_keeps_the_last_capture)
{
    assert_contains(play_type("r_studio_phases_stop"), "there is no phase capture");
    assert_contains(play_type("r_studio_phases_export"), "there is no phase capture");
    play_type("r_studio_phases_start run");
    play_frame(NULL, 0);
    play_type("r_studio_phases_stop");
    assert_contains(play_type("r_studio_phases_start b 5 4"), "comes after the last");
    assert_contains(play_type("r_studio_phases_start b -1 4"),
                    "whole number such as 12, not \"-1\"");
    assert_contains(play_type("r_studio_phases_start b 1 4294967296"), "whole number");
    assert_contains(play_type("r_studio_phases_status"), "run: state=stopped views=1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_is_a_row_and_export_waits_for_the_end),
        cmocka_unit_test(time_goes_to_the_world_until_the_first_model_and_then_to_each_list),
        cmocka_unit_test(a_second_view_has_its_own_row_and_a_frame_cut_short_is_incomplete),
        cmocka_unit_test(a_range_counts_the_frames_of_a_demo_and_stops_by_itself),
        cmocka_unit_test(a_failed_export_leaves_no_marker_and_can_be_repeated),
        cmocka_unit_test(a_refused_start_keeps_the_last_capture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
