/* The built-in programs' parameters, and the manifests of the host's. */
#include "game.h"

#include <stdio.h>
#include <string.h>

#define MANIFEST(rest) "{'version': 1, 'program': 'toon', " rest "}"
#define PARAMETER(keys) MANIFEST("'parameters': {'uA': {" keys "}}")
#define GROUPED(groups) MANIFEST("'parameters': {'uA': {'type': 'scalar'}}, 'groups': [" groups "]")
#define CHOICE "'type': 'scalar', 'widget': 'choice', "

extern const char mrw_studio_json[];

static const mrw_program_info *add(test_host *host, const char *manifest)
{
    mrw_program_desc desc = {.manifest = game_json(manifest), .fragment = "fragment"};
    return mrw_register_program(host->renderer, &desc, &test_error);
}

/* "name default min..max", with * for an instance, then the widget. */
static int describe(const mrw_parameter_info *parameter, char *text)
{
    const float *numbers = parameter->defaults;
    char *end = text + sprintf(text, " %s%s", parameter->name, parameter->instance ? "*" : "");
    if (parameter->type == MRW_PARAMETER_SCALAR)
        end += sprintf(end, " %g", numbers[0]);
    if (parameter->type == MRW_PARAMETER_VEC4)
        end += sprintf(end, " %g,%g,%g,%g", numbers[0], numbers[1], numbers[2], numbers[3]);
    if (parameter->bounded)
        end += sprintf(end, " %g..%g", parameter->min, parameter->max);
    end += sprintf(end, "%s;", (const char *[]){"", " color", " choice"}[parameter->widget]);
    return (int)(end - text);
}

static const char *describe_groups(const mrw_program_info *program)
{
    static char text[4096];
    char *end = text;
    const mrw_group_info *group;
    REQUIRE(program);
    for (uint32_t i = 0; (group = mrw_program_get_group(program, i)); i++) {
        end += sprintf(end, "%s:", group->name);
        for (uint32_t j = 0; j < group->parameter_count; j++)
            end += describe(group->parameters[j], end);
        end += sprintf(end, "\n");
    }
    return text;
}

#define EFFECTS                                                                                    \
    "glitch: uGlitchAmount* 0 0..1; uGlitchDisplacement* 12 0..64; uGlitchBands* 24 1..128; "      \
    "uGlitchRgbSplit* 2 0..16; uGlitchSpeed* 12 0..60; uGlitchSeed* 0 0..32767;\n"                 \
    "occluded: uOccludedAmount* 0 0..1; uOccludedColor 1,0.2,0.05,0.5 0..1 color;\n"               \
    "outline: uOutlineMode* 0 0..2 choice; uOutlineWidth* 0 0..16; "                               \
    "uOutlineColor 1,0.5,0.1,1 0..1 color; uGlowRadius 8 0..64; uGlowStrength* 0 0..4;\n"
#define BASE "base: uBaseTexture; uBaseUvMode 0 0..1 choice; uBaseTint 1,1,1,1 0..1 color;\n"
#define COVERAGE                                                                                   \
    "dissolve: uDissolveMap; uDissolveTransform 1,1,0,0; uDissolveSpace 0 0..1; "                  \
    "uDissolve* 0 0..1;\n"                                                                         \
    "noise: uNoise* 0 0..1; uNoiseSpace 0 0..1; uNoiseScale 256 1..1024; "                         \
    "uNoiseSeed* 0 0..32767; uNoiseSpeed* 0 0..60;\n"

HOST_TEST(the_built_in_programs_have_nextclients_parameters)
{
    assert_string_equal(describe_groups(mrw_get_program(host->renderer, 0)), EFFECTS BASE COVERAGE);
    assert_string_equal(
        describe_groups(mrw_find_program(host->renderer, "weapon_finish", NULL)),
        EFFECTS COVERAGE BASE
        "pattern: uPattern; uPatternTint 1,1,1,1 0..1 color; uPatternTransform 1,1,0,0; "
        "uLayerMix* 0 0..1;\n"
        "wear: uWearMap; uWearMapTransform 1,1,0,0; uWear* 0 0..1; uWearSoftness 0.08 0.001..0.5;\n"
        "underlay: uUnderlay; uUnderlayTint 1,1,1,1 0..1 color; uUnderlayTransform 1,1,0,0;\n"
        "highlight: uReflectMask; uReflectMaskTransform 1,1,0,0; uReflectTint 1,1,1,1 0..1 color; "
        "uReflectWear 0 -1..1; uSpecular 0 0..4; uGloss 32 1..256; uSphereMap; "
        "uReflectivity 0 0..4;\n");

    const mrw_parameter_info *parameter;
    const mrw_program_info *program;
    for (uint32_t number = 0; (program = mrw_get_program(host->renderer, number)); number++) {
        for (uint32_t i = 0; (parameter = mrw_program_get_parameter(program, i)); i++)
            assert_true(*parameter->hint && strcmp(parameter->label, parameter->name) != 0);
    }
}

static const char *list_programs(test_host *host)
{
    static char names[256];
    const mrw_program_info *program;
    names[0] = '\0';
    for (uint32_t i = 0; (program = mrw_get_program(host->renderer, i)); i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s ", program->name);
    return names;
}

HOST_TEST(a_hosts_program_takes_the_place_of_cel_or_normal_map_but_of_no_other)
{
    assert_string_equal(list_programs(host), "studio weapon_finish cel normal_map ");
    assert_ok(add(host, MANIFEST("'parameters': {}")));
    static const char own[] =
        "{'version': 1, 'program': 'cel', 'parameters': {'uInkWidth': {'type': 'scalar'}}}";
    const mrw_program_info *cel = add(host, own);
    assert_ptr_equal(cel, mrw_get_program(host->renderer, 3));
    assert_string_equal(list_programs(host), "studio weapon_finish toon cel normal_map ");
    assert_fails(add(host, own), MRW_ERROR_MISUSE, "already a program");
    assert_fails(add(host, "{'version': 1, 'program': 'weapon_finish', 'parameters': {}}"),
                 MRW_ERROR_MISUSE, "already a program");

    mrw_model_id gun = game_gun(host, ON_SLIDE("{'program': 'cel', 'params': {'uInkWidth': 99}}"));
    assert_true(*surface_numbers(game_surface(host, gun, SLIDE), "uInkWidth") == 99);
    test_host_frame(host, gun);
    assert_int_equal(host->totals->triangles, 1);
}

HOST_TEST(the_values_of_weapon_finish_start_with_those_of_studio)
{
    mrw_catalog *catalog = &host->renderer->materials.programs;
    const mrw_material_program *studio = &mrw_catalog_get(catalog, 0, NULL)->program;
    const mrw_material_program *finish = &mrw_catalog_get(catalog, 1, NULL)->program;
    assert_int_equal(studio->slot_count, MRW_ROLE_COUNT);
    for (int role = 0; role < MRW_ROLE_COUNT; role++) {
        assert_ptr_equal(finish->roles[role], &finish->slots[role]);
        assert_int_equal(finish->slots[role].index, studio->roles[role]->index);
        assert_memory_equal(catalog->manifests[1]->parameters[role].defaults,
                            catalog->manifests[0]->parameters[role].defaults, 4 * sizeof(float));
    }
    assert_string_equal(studio->roles[MRW_ROLE_OUTLINE_WIDTH]->name, "uOutlineWidth");

    bool taken[256] = {0};
    for (const mrw_slot *slot = finish->slots; slot < finish->slots + finish->slot_count; slot++) {
        uint32_t size = slot->type == MRW_PARAMETER_VEC4 ? 4 : slot->type == MRW_PARAMETER_SCALAR;
        for (uint32_t i = slot->index; i < slot->index + size; i++) {
            assert_true(!taken[i] && i < finish->value_count && slot->index % size == 0);
            taken[i] = true;
        }
    }
}

HOST_TEST(a_registered_program_can_be_named_by_a_document)
{
    game_put_png(host, "ramp.png", 1, 1, 10);
    const mrw_program_info *toon =
        add(host, MANIFEST("'overlays': {'max': 2}, 'parameters': {"
                           "'uZ': {'type': 'vec4'}, 'uSteps': {'type': 'scalar', 'min': 2, "
                           "'max': 9, 'instance': true}, 'uInk': {'type': 'scalar', 'default': -3},"
                           "'uRamp': {'type': 'texture', 'default': 'ramp.png'}},"
                           "'groups': [{'name': 'main', 'params': ['uSteps']}]"));
    assert_ok(toon);
    assert_ptr_equal(toon, mrw_get_program(host->renderer, 2));
    assert_string_equal(describe_groups(toon),
                        "main: uSteps* 2 2..9;\n: uInk -3; uRamp; uZ 0,0,0,0;\n");
    assert_int_equal(toon->max_overlays, 2);
    assert_null(toon->render_contract);

    const mrw_surface *surface = game_surface(
        host, game_gun(host, ON_SLIDE("{'program': 'toon', 'params': {'uSteps': 4}}")), SLIDE);
    assert_true(*surface_numbers(surface, "uSteps") == 4);
    assert_int_equal(surface_image(surface, "uRamp")->pixels.rgba[0], 10);
    assert_int_equal(surface->program->number, MRW_PROGRAM_FIRST_HOST);
    assert_string_equal(surface->program->fragment, "fragment");
}

HOST_TEST(any_fault_rejects_a_manifest)
{
    static const char *const cases[][2] = {
        {"{'version': 2, 'program': 'a', 'parameters': {}}", "it must be 1"},
        {"{'version': 1, 'parameters': {}}", "\"program\" is missing"},
        {"{'version': 1, 'program': 'a'}", "\"parameters\" is missing"},
        {MANIFEST("'parameters': {},"), "trailing comma"},
        {MANIFEST("'parameters': {}, 'overlays': {'max': 9}"), "from 0 to 8"},
        {MANIFEST("'parameters': {}, 'strings': '../a.txt'"), "step"},
        {MANIFEST("'parameters': {}, 'strings': 'a.json'"), "must end in .txt"},
        {MANIFEST("'parameters': {}, 'render_contract': 'other'"), "the only known contract"},
        {MANIFEST("'parameters': {}, 'render_contract': 'studio_effects_v1'"), "needs the param"},
        {MANIFEST("'parameters': {}, 'extends': 'weapon_finish'"), "the only program that can"},
        {MANIFEST("'parameters': {'uNoise': {'type': 'vec4'}}, 'extends': 'studio'"), "already"},
        {MANIFEST("'parameters': {'a;b': {'type': 'scalar'}}"), "letters, digits"},
        {MANIFEST("'parameters': {'1a': {'type': 'scalar'}}"), "not start with a digit"},
        {PARAMETER(""), "\"type\" is missing"},
        {PARAMETER("'type': 'vec3'"), "\"scalar\", \"vec4\" or \"texture\""},
        {PARAMETER("'type': 'scalar', 'min': 0"), "both min and max"},
        {PARAMETER("'type': 'scalar', 'min': 1, 'max': 1"), "above min"},
        {PARAMETER("'type': 'texture', 'min': 0, 'max': 1"), "takes no min"},
        {PARAMETER("'type': 'scalar', 'min': 0, 'max': 1, 'default': 2"), "from 0 to 1"},
        {PARAMETER("'type': 'vec4', 'min': 0, 'max': 1, 'default': [0, 0, 0, 2]"), "found 2"},
        {PARAMETER("'type': 'vec4', 'default': 1"), "an array of 4"},
        {PARAMETER("'type': 'texture', 'default': {'texture': 'a.png'}"), "a string"},
        {PARAMETER("'type': 'texture', 'default': '/a.png'"), "no leading /"},
        {PARAMETER("'type': 'scalar', 'instance': 1"), "true or false"},
        {PARAMETER("'type': 'scalar', 'widget': 'color'"), "needs the type vec4"},
        {PARAMETER("'type': 'scalar', 'widget': 'dial'"), "\"color\" or \"choice\""},
        {PARAMETER("'type': 'vec4', 'widget': 'choice'"), "needs the type scalar"},
        {PARAMETER("'type': 'scalar', 'choices': ['a', 'b']"), "only the choice widget"},
        {PARAMETER(CHOICE "'min': 0, 'max': 1"), "\"choices\" is missing"},
        {PARAMETER(CHOICE "'choices': ['a']"), "2 to 64 labels"},
        {PARAMETER(CHOICE "'choices': ['a', 'b'], 'min': 0, 'max': 2"), "and max 1"},
        {PARAMETER(CHOICE "'choices': ['a', 'b'], 'min': 0, 'max': 1, 'default': 0.5"), "whole"},
        {GROUPED("{'name': 'a', 'params': []}"), "at least one"},
        {GROUPED("{'params': ['uA']}"), "\"name\" is missing"},
        {GROUPED("{'name': 'a', 'params': ['uB']}"), "no parameter \"uB\""},
        {GROUPED("{'name': 'a', 'params': ['uA']}, {'name': 'b', 'params': ['uA']}"), "only one"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(add(host, cases[i][0]), MRW_ERROR_CORRUPT, cases[i][1]);
    assert_null(mrw_find_program(host->renderer, "toon", NULL));
}

HOST_TEST(parameters_and_programs_are_limited)
{
    static const char start[] = "{'version': 1, 'program': 'toon', 'parameters': {";
    assert_fails(add(host, game_list(start, "'u#': {'type': 'vec4'}", 65, "}}")), MRW_ERROR_LIMIT,
                 "at most 64");
    assert_fails(add(host, game_list(start, "'u#': {'type': 'texture'}", 9, "}}")),
                 MRW_ERROR_CORRUPT, "at most 8");
    assert_ok(add(host, game_list(start, "'u#': {'type': 'vec4'}", 64, "}}")));
    assert_fails(add(host, MANIFEST("'parameters': {}")), MRW_ERROR_MISUSE, "already a program");
    for (int count = 3; count <= 32; count++) {
        char text[128];
        snprintf(text, sizeof text, "{'version': 1, 'program': 'p%d', 'parameters': {}}", count);
        assert_int_equal(add(host, text) != NULL, count < 32);
    }
    assert_int_equal(test_error.code, MRW_ERROR_LIMIT);
    mrw_program_desc misnamed = {"other", game_json(MANIFEST("'parameters': {}")), NULL, ""};
    assert_fails(mrw_register_program(host->renderer, &misnamed, &test_error), MRW_ERROR_CORRUPT,
                 "other: its manifest is for the program toon");
}

/* The manifest of studio under another name, with the first `old` after `place` replaced. */
static const char *studio_but(const char *place, const char *old, const char *replacement)
{
    static char text[8192];
    const char *rest = strstr(mrw_studio_json, "\"render_contract\"");
    const char *cut = strstr(strstr(rest, place), old), *groups = strstr(rest, "\"groups\"");
    REQUIRE(cut && groups);
    snprintf(text, sizeof text, "{'version': 1, 'program': 'toon', %.*s%s%.*s'groups': []}",
             (int)(cut - rest), rest, replacement, (int)(groups - cut - (int)strlen(old)),
             cut + strlen(old));
    for (char *apostrophe = text; (apostrophe = strstr(apostrophe, "'s "));)
        *apostrophe = ' ';
    return text;
}

HOST_TEST(the_contract_fixes_each_roles_type_range_flag_and_default)
{
    static const char *const cases[][4] = {
        {"uGlowRadius", "uGlowRadius", "uGlow", "needs the parameter uGlowRadius"},
        {"uGlowRadius", "\"max\": 64", "'max': 65", "needs the range"},
        {"uGlowRadius", "\"default\": 8", "'default': 9", "needs the default"},
        {"uOutlineWidth", "true", "false", "needs the instance flag"},
        {"uDissolveMap", "texture", "scalar", "needs the type"},
        {"uDissolveMap", "\"label\"", "'default': 'a.png', 'label'", "needs the default"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(add(host, studio_but(cases[i][0], cases[i][1], cases[i][2])),
                     MRW_ERROR_CORRUPT, cases[i][3]);

    assert_ok(add(host, studio_but("uBaseTexture", "uBaseTexture", "uOther")));
    const mrw_surface *surface =
        game_surface(host, game_gun(host, ON_SLIDE("{'program': 'toon'}")), SLIDE);
    REQUIRE(surface && surface->program->has_contract);
    assert_null(surface->program->roles[MRW_ROLE_BASE_TEXTURE]);
}

HOST_TEST(a_program_that_extends_studio_has_its_parameters_groups_and_contract)
{
    const mrw_program_info *toon =
        add(host, MANIFEST("'extends': 'studio', 'parameters': {'uA': {'type': 'scalar'}}"));
    assert_ok(toon);
    assert_string_equal(describe_groups(toon), EFFECTS BASE COVERAGE ": uA 0;\n");
    assert_string_equal(toon->render_contract, "studio_effects_v1");
    static const char start[] =
        "{'version': 1, 'program': 'big', 'extends': 'studio', 'parameters': {";
    assert_fails(add(host, game_list(start, "'u#': {'type': 'vec4'}", 40, "}}")), MRW_ERROR_LIMIT,
                 "at most 39");
    assert_ok(add(host, game_list(start, "'u#': {'type': 'vec4'}", 39, "}}")));
}

HOST_TEST(a_default_outline_is_off_while_connected)
{
    assert_ok(add(host, studio_but("uOutlineWidth", "\"default\": 0", "'default': 3")));
    mrw_model_id gun = game_gun(host, ON_SLIDE("{'program': 'toon'}"));
    assert_true(*surface_numbers(game_surface(host, gun, SLIDE), "uOutlineWidth") == 3);
    mrw_set_connected(host->renderer, true);
    assert_true(*surface_numbers(game_surface(host, gun, SLIDE), "uOutlineWidth") == 0);
}

#define TOKENS                                                                                     \
    "'strings': 'toon.txt', 'groups': [{'name': 'g', 'label': '#Ink', 'params': ['uA']}],"         \
    "'parameters': {'uA': {" CHOICE "'min': 0, 'max': 1, 'choices': ['#Off', 'Ink'],"              \
    "'label': '#ink', 'hint': '#Absent'}}"

HOST_TEST(the_built_in_manifests_do_not_keep_their_json)
{
    size_t before = host->memory.live_bytes;
    assert_non_null(mrw_get_program(host->renderer, 0));
    assert_in_range(host->memory.live_bytes - before, 1, 64 << 10);
}

HOST_TEST(a_default_image_goes_with_the_map_whose_materials_used_it)
{
    assert_ok(add(host, PARAMETER("'type': 'texture', 'default': 'a.png'")));
    game_put_png(host, "a.png", 512, 512, 9);
    size_t before = host->memory.live_bytes;
    mrw_model_id gun = game_gun(host, ON_SLIDE("{'program': 'toon'}"));
    assert_non_null(surface_image(game_surface(host, gun, SLIDE), "uA"));
    mrw_change_map(host->renderer);
    assert_in_range(host->memory.live_bytes, 0, before + 512 * 512);
}

HOST_TEST(tokens_are_looked_up_in_the_strings_file)
{
    game_put_text(host, "toon.txt",
                  "\xEF\xBB\xBF'lang'\r\n{ 'Language' 'English' 'Tokens' {\r\n"
                  "// 'Ink' 'old'\r\n'Ink'\t'Encr\xC3\xA9 \\'2\\''\r\n'Off' 'None' } }");
    const mrw_program_info *toon = add(host, MANIFEST(TOKENS));
    const mrw_parameter_info *parameter = mrw_program_find_parameter(toon, "uA");
    assert_ok(parameter);
    assert_string_equal(parameter->label, "Encr\xC3\xA9 \"2\"");
    assert_string_equal(mrw_program_get_group(toon, 0)->label, parameter->label);
    assert_string_equal(parameter->hint, "#Absent");
    assert_string_equal(parameter->choices[0], "None");
    assert_string_equal(parameter->choices[1], "Ink");
}

HOST_TEST(a_strings_file_may_be_utf16)
{
    static const char wide[] = "\xFF\xFE\"\0i\0n\0k\0\"\0\"\0\x36\x04\xAC\x20\x3D\xD8\0\xDE\"\0";
    game_put(host, "toon.txt", wide, sizeof wide - 1);
    const mrw_parameter_info *parameter = mrw_program_get_parameter(add(host, MANIFEST(TOKENS)), 0);
    assert_ok(parameter);
    assert_string_equal(parameter->label, "\xD0\xB6\xE2\x82\xAC\xF0\x9F\x98\x80");
}

HOST_TEST(a_missing_strings_file_leaves_the_tokens)
{
    const mrw_parameter_info *parameter = mrw_program_get_parameter(add(host, MANIFEST(TOKENS)), 0);
    assert_ok(parameter);
    assert_string_equal(parameter->label, "#ink");
    assert_contains(host->last_log, "toon: its strings file toon.txt: no such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_programs_have_nextclients_parameters),
        cmocka_unit_test(the_values_of_weapon_finish_start_with_those_of_studio),
        cmocka_unit_test(a_registered_program_can_be_named_by_a_document),
        cmocka_unit_test(a_hosts_program_takes_the_place_of_cel_or_normal_map_but_of_no_other),
        cmocka_unit_test(any_fault_rejects_a_manifest),
        cmocka_unit_test(parameters_and_programs_are_limited),
        cmocka_unit_test(the_contract_fixes_each_roles_type_range_flag_and_default),
        cmocka_unit_test(a_program_that_extends_studio_has_its_parameters_groups_and_contract),
        cmocka_unit_test(a_default_outline_is_off_while_connected),
        cmocka_unit_test(the_built_in_manifests_do_not_keep_their_json),
        cmocka_unit_test(a_default_image_goes_with_the_map_whose_materials_used_it),
        cmocka_unit_test(tokens_are_looked_up_in_the_strings_file),
        cmocka_unit_test(a_strings_file_may_be_utf16),
        cmocka_unit_test(a_missing_strings_file_leaves_the_tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
