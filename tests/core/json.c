/* The JSON reader as a host uses it. tests/materials/syntax.c has the faults of strict syntax. */
#include "support/host.h"

#include <marrow/json.h>

#include <stdio.h>
#include <string.h>

static uint32_t reports;
static char last_report[1024];

static void note(void *user, const mrw_fault *fault)
{
    (void)user;
    reports++;
    snprintf(last_report, sizeof last_report, "%s", fault->message);
}

static mrw_json_desc describe(const char *text, bool lenient)
{
    reports = 0;
    return (mrw_json_desc){
        .name = "a.json", .data = text, .size = strlen(text), .report = note, .lenient = lenient};
}

static mrw_json *parse(const char *text, bool lenient)
{
    mrw_json_desc desc = describe(text, lenient);
    return mrw_json_create(&desc, &test_error);
}

static void assert_prints(const char *text, bool lenient, const char *expected)
{
    mrw_json *root = parse(text, lenient);
    REQUIRE(root);
    assert_string_equal(mrw_json_print(root, NULL), expected);
    assert_int_equal(reports, 0);
    mrw_json_destroy(root);
}

TEST(values_have_their_lines_keys_and_order)
{
    mrw_json *root = parse("{\"a\": [1,\n true],\r\n\"b\\u00e9\": \"\\ud83d\\ude00\\n\"}", false);
    REQUIRE(root && root->count == 2);
    const mrw_json *flag = mrw_json_required(root, "a")->first->next, *last = root->first->next;
    assert_true(flag->line == 2 && flag->index == 1 && flag->number == 1 && !flag->key);
    assert_true(last->line == 3 && last->parent == root && !last->next);
    assert_string_equal(last->key, "b\xC3\xA9");
    assert_string_equal(last->text, "\xF0\x9F\x98\x80\n");
    assert_string_equal(mrw_json_print(root->first, NULL), "[1,true]");
    assert_true(mrw_json_verify(root, NULL));
    mrw_json_destroy(root);
}

TEST(printing_gives_strict_json_on_one_line)
{
    assert_prints(" [ {}, [[]], {\"a\": {\"\": null}, \"b\": false},\n 2.50, 1e999 ] ", false,
                  "[{},[[]],{\"a\":{\"\":null},\"b\":false},2.5,1e999]");
    assert_prints("\xEF\xBB\xBF[01, 1., -.5, \"a\tb\"]\x1A", true, "[1,1,-0.5,\"a\\u0009b\"]");
}

TEST(only_a_lenient_reader_takes_what_json_does_not_allow)
{
    static const char *const texts[] = {
        "01", "1.e2", "\"caf\xE9\"", "\"a\nb\"", "\"C:\\users\"", "\f1", "{\"a\": 1, \"a\": 2}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_null(parse(texts[i], false));
        assert_int_equal(test_error.code, MRW_ERROR_CORRUPT);
        mrw_json *root = parse(texts[i], true);
        assert_non_null(root);
        mrw_json_destroy(root);
    }
    static const char *const never[] = {"+1",       ".5",        "[1,]", "1 // one",
                                        "\"a\\m\"", "\"\\u12\"", ""};
    for (size_t i = 0; i < COUNT_OF(never); i++)
        assert_null(parse(never[i], true));
}

TEST(a_lenient_reader_ignores_case_and_takes_null_for_absent)
{
    const char *text = "{\"Mode\": \"ON\", \"size\": null}", *const modes[] = {"off", "on", NULL};
    mrw_json *strict = parse(text, false), *lenient = parse(text, true);
    assert_null(mrw_json_optional(strict, "mode"));
    assert_non_null(mrw_json_optional(strict, "size"));
    assert_int_equal(mrw_json_choice(mrw_json_optional(lenient, "mode"), modes), 1);
    assert_null(mrw_json_optional(lenient, "size"));
    assert_int_equal(reports, 0);
    assert_int_equal(mrw_json_choice(mrw_json_optional(strict, "Mode"), modes), -1);
    assert_false(mrw_json_verify(strict, &test_error));
    assert_string_equal(test_error.message,
                        "a.json:1: Mode: found \"ON\"; it must be \"off\" or \"on\"");
    mrw_json_destroy(strict);
    mrw_json_destroy(lenient);
}

TEST(warnings_do_not_use_up_the_reports_of_faults)
{
    mrw_json_desc desc = describe("{\"a\": 0, \"b\": 0, \"c\": 0, \"d\": [7, 8, 9]}", false);
    desc.report_limit = 2;
    mrw_json *root = mrw_json_create(&desc, &test_error);
    assert_true(mrw_json_record(root, (const char *const[]){"d", NULL}));
    assert_true(reports == 2 && mrw_json_verify(root, NULL));
    assert_false(mrw_json_numbers(mrw_json_required(root, "d"), 3, &(mrw_json_range){0, 1, true},
                                  (float[3]){0}));
    assert_int_equal(reports, 4);
    assert_string_equal(last_report,
                        "a.json:1: d[1]: found 8; it must be a whole number from 0 to 1");
    mrw_json_destroy(root);
}

TEST(an_absent_value_is_no_fault)
{
    assert_false(mrw_json_optional(NULL, "a") || mrw_json_required(NULL, "a") ||
                 mrw_json_text(NULL) || mrw_json_print(NULL, NULL) || mrw_json_fail(NULL, "no") ||
                 mrw_json_record(NULL, NULL) || mrw_json_collection(NULL, MRW_JSON_ARRAY, 0) ||
                 mrw_json_boolean(NULL, NULL) || mrw_json_numbers(NULL, 1, NULL, NULL) ||
                 mrw_json_verify(NULL, NULL) || mrw_json_choice(NULL, NULL) != -1);
    mrw_json_destroy(NULL);
    assert_null(mrw_json_create(NULL, &test_error));
    assert_contains(test_error.message, "empty");
    assert_null(mrw_json_create(&(mrw_json_desc){.size = 1}, &test_error));
    assert_int_equal(test_error.code, MRW_ERROR_MISUSE);
}

TEST(size_and_depth_are_limited)
{
    static char nested[2003];
    memset(nested, '[', 1001);
    memset(nested + 1001, ']', 1001);
    assert_null(parse(nested, true));
    assert_int_equal(test_error.code, MRW_ERROR_LIMIT);
    nested[2001] = '\0';
    assert_prints(nested + 1, true, nested + 1);

    mrw_json_desc desc = describe("[1]", false);
    desc.size_limit = 2;
    assert_null(mrw_json_create(&desc, &test_error));
    assert_int_equal(test_error.code, MRW_ERROR_LIMIT);
}

TEST(each_failed_allocation_is_an_error_and_leaks_nothing)
{
    static char text[16384] = "{\"\": 0";
    for (int i = 0; i < 1000; i++)
        snprintf(text + strlen(text), 32, ",\"%d\": 0%s", i, i == 999 ? "}" : "");
    size_t step = 1;
    for (bool done = false; !done; step++) {
        test_memory memory = {.failing_allocation = step};
        mrw_json_desc desc = describe(text, false);
        desc.allocator = test_allocator(&memory);
        test_error.code = MRW_OK;
        mrw_json *root = mrw_json_create(&desc, &test_error);
        done = mrw_json_print(root, &test_error) != NULL;
        assert_int_equal(test_error.code, done ? MRW_OK : MRW_ERROR_OUT_OF_MEMORY);
        mrw_json_destroy(root);
        assert_int_equal(memory.live_blocks, 0);
    }
    assert_true(step > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_have_their_lines_keys_and_order),
        cmocka_unit_test(printing_gives_strict_json_on_one_line),
        cmocka_unit_test(only_a_lenient_reader_takes_what_json_does_not_allow),
        cmocka_unit_test(a_lenient_reader_ignores_case_and_takes_null_for_absent),
        cmocka_unit_test(warnings_do_not_use_up_the_reports_of_faults),
        cmocka_unit_test(an_absent_value_is_no_fault),
        cmocka_unit_test(size_and_depth_are_limited),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
