/* The dump of one frame. */
#include "diagnostics/recording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const mrw_entity_light flash = {{1.5f, -2, 3}, 96, {255, 192, 64}};

static mrw_dump *create(mrw_dump_desc desc)
{
    mrw_dump *dump = mrw_dump_create(&desc, &test_error);
    assert_ok(dump);
    return dump;
}

static void write_and_destroy(mrw_dump *dump)
{
    assert_true(mrw_dump_end_frame(dump, NULL, 0));
    assert_ok(mrw_dump_write(dump, NULL, 0, test_writer(), &test_error));
    mrw_dump_destroy(dump);
}

static void check_whole_text(void)
{
    mrw_dump *dump = create((mrw_dump_desc){0});
    mrw_dump_add_part(dump, &(mrw_part_report){.model = "models/v_gun.mdl",
                                               .submodel = "slide",
                                               .header = 0xBEEF0,
                                               .entity = 1,
                                               .view_model = true,
                                               .opacity = 1,
                                               .mesh_count = 3,
                                               .light = {64, 128, {1, 0.5f, 0.25f}, {0, 0, -1}},
                                               .entity_light_count = 1,
                                               .material_meshes = 2,
                                               .server_meshes = 1});
    mrw_dump_add_part(dump, &(mrw_part_report){.model = "models/guard.mdl",
                                               .submodel = "head",
                                               .refusal = "shadow",
                                               .entity = 70,
                                               .forced_flags = MRW_TEXTURE_CHROME,
                                               .render_effect = 19,
                                               .effective_mode = MRW_RENDER_ADDITIVE,
                                               .opacity = 0.125f,
                                               .shell = true,
                                               .shell_amount = 16,
                                               .shell_color = {0, 128, 255},
                                               .mesh_count = 4});
    assert_true(mrw_dump_end_frame(dump, &flash, 1));
    assert_ok(mrw_dump_write(dump, &(mrw_setting){"gamma", "2.5"}, 1, test_writer(), &test_error));
    mrw_dump_destroy(dump);
    assert_string_equal(
        test_text,
        "# Marrow studio dump\n"
        "# totals: parts=2 shader=1 engine=1 meshes=7 lights=1 overflow=0\n"
        "# setting: gamma=2.5\n"
        "# light: origin=1.50,-2.00,3.00 radius=96.00 color=255,192,64\n"
        "# fallback: 1 shadow\n"
        "0 ent=1* model=models/v_gun.mdl hdr=0xbeef0 sub=slide forced=0x0 fx=0 rm=0>0 blend=1.000 "
        "meshes=3 shade=64+128*1.00,0.50,0.25@0.00,0.00,-1.00 mat=2 srv=1 elight=1 -> shader\n"
        "1 ent=70 model=models/guard.mdl hdr=0x0 sub=head forced=0x2 fx=19 rm=0>5 blend=0.125 "
        "shell=16 glow=0,128,255 meshes=4 shade=0+0*0.00,0.00,0.00@0.00,0.00,0.00 mat=0 srv=0 "
        "elight=0 -> engine: shadow\n");
}

TEST(a_dump_has_totals_settings_lights_reasons_and_a_line_for_each_part)
{
    check_whole_text();
}

TEST(a_decimal_comma_does_not_change_the_text)
{
    test_enter_comma_locale();
    check_whole_text();
    test_leave_comma_locale();
}

TEST(a_dump_holds_nothing_of_the_hosts)
{
    char model[] = "a.mdl", submodel[] = "body", reason[] = "shadow";
    mrw_entity_light light = flash;
    mrw_dump *dump = create((mrw_dump_desc){0});
    mrw_dump_add_part(dump,
                      &(mrw_part_report){.model = model, .submodel = submodel, .refusal = reason});
    mrw_dump_end_frame(dump, &light, 1);
    model[0] = submodel[0] = reason[0] = 'X';
    light.radius = 0;
    write_and_destroy(dump);
    assert_null(strchr(test_text, 'X'));
    assert_contains(test_text, "radius=96.00");
}

TEST(parts_and_reasons_past_the_limits_are_counted)
{
    mrw_dump *dump = create((mrw_dump_desc){0});
    for (int i = 0; i < 4100; i++) {
        char reason[16];
        snprintf(reason, sizeof reason, "cause%d", i % 41);
        mrw_dump_add_part(dump, &(mrw_part_report){.refusal = reason, .mesh_count = 2});
    }
    write_and_destroy(dump);
    assert_contains(test_text, "parts=4100 shader=0 engine=4100 meshes=8200 lights=0 overflow=4\n");
    assert_int_equal(test_count_in_text(" ent="), 4096);
    assert_int_equal(test_count_in_text("# fallback: 100 cause"), 32);
    assert_contains(test_text, "# fallbacks for other reasons: 900\n");
}

TEST(waiting_for_a_light_passes_over_dark_frames)
{
    mrw_dump *dump = create((mrw_dump_desc){.wait_for_light = true});
    mrw_dump_add_part(dump, &(mrw_part_report){.model = "dark.mdl"});
    assert_false(mrw_dump_end_frame(dump, NULL, 0));
    assert_fails(mrw_dump_write(dump, NULL, 0, test_writer(), &test_error), MRW_ERROR_MISUSE,
                 "no frame");

    /* This light is gone by the end of its frame. */
    mrw_dump_add_part(dump, &(mrw_part_report){.model = "lit.mdl", .entity_light_count = 1});
    assert_true(mrw_dump_end_frame(dump, NULL, 0));
    mrw_dump_add_part(dump, &(mrw_part_report){.model = "late.mdl"});
    write_and_destroy(dump);
    assert_contains(test_text, "parts=1 ");
    assert_contains(test_text, "model=lit.mdl");
}

TEST(a_restart_forgets_the_frame)
{
    mrw_dump *dump = create((mrw_dump_desc){0});
    mrw_dump_add_part(dump, &(mrw_part_report){.refusal = "shadow"});
    mrw_dump_end_frame(dump, &flash, 1);
    mrw_dump_restart(dump);
    write_and_destroy(dump);
    assert_string_equal(test_text, MRW_DUMP_FIRST_LINE
                        "# totals: parts=0 shader=0 engine=0 meshes=0 lights=0 overflow=0\n");
}

TEST(odd_names_and_numbers_stay_on_their_line)
{
    mrw_dump *dump = create((mrw_dump_desc){0});
    mrw_dump_add_part(dump, &(mrw_part_report){.model = "a\nb\r.mdl",
                                               .entity = INT32_MIN,
                                               .opacity = NAN,
                                               .light = {.ambient = INFINITY, .shade = -INFINITY}});
    write_and_destroy(dump);
    assert_int_equal(test_count_in_text("\n"), 3);
    assert_contains(test_text, "ent=-2147483648 model=a?b?.mdl");
    assert_contains(test_text, "blend=nan meshes=0 shade=inf+-inf*");
}

TEST(a_writer_that_fails_loses_nothing)
{
    mrw_dump *dump = create((mrw_dump_desc){0});
    for (int i = 0; i < 200; i++)
        mrw_dump_add_part(dump, &(mrw_part_report){0});
    mrw_dump_end_frame(dump, NULL, 0);
    assert_fails(mrw_dump_write(dump, NULL, 0, test_refusing_writer(), &test_error),
                 MRW_ERROR_CANCELLED, "writer");
    assert_fails(mrw_dump_write(dump, NULL, 0, (mrw_writer){0}, &test_error), MRW_ERROR_MISUSE,
                 "write");
    write_and_destroy(dump);
    assert_int_equal(test_count_in_text(" ent="), 200);
}

static bool dumps_with(test_memory *memory)
{
    mrw_dump *dump =
        mrw_dump_create(&(mrw_dump_desc){.allocator = test_allocator(memory)}, &test_error);
    if (!dump)
        return false;
    for (int i = 0; i < 2000; i++)
        mrw_dump_add_part(dump, &(mrw_part_report){.model = "models/a/rather/long/path.mdl"});
    mrw_dump_end_frame(dump, &flash, 1);
    bool written = mrw_dump_write(dump, NULL, 0, test_writer(), &test_error);
    mrw_dump_destroy(dump);
    return written;
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing)
{
    test_memory needed = {0};
    assert_ok(dumps_with(&needed));
    assert_true(needed.allocations > 1);
    for (size_t i = 1; i <= needed.allocations; i++) {
        test_memory memory = {.failing_allocation = i};
        assert_fails(dumps_with(&memory), MRW_ERROR_OUT_OF_MEMORY, "memory");
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dump_has_totals_settings_lights_reasons_and_a_line_for_each_part),
        cmocka_unit_test(a_decimal_comma_does_not_change_the_text),
        cmocka_unit_test(a_dump_holds_nothing_of_the_hosts),
        cmocka_unit_test(parts_and_reasons_past_the_limits_are_counted),
        cmocka_unit_test(waiting_for_a_light_passes_over_dark_frames),
        cmocka_unit_test(a_restart_forgets_the_frame),
        cmocka_unit_test(odd_names_and_numbers_stay_on_their_line),
        cmocka_unit_test(a_writer_that_fails_loses_nothing),
        cmocka_unit_test(running_out_of_memory_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
