/* The owner's file: reading it, and finding the rules that an entity meets. */
#include "server.h"

#include <marrow/json.h>
#include <marrow/renderer.h>

#include <stdlib.h>
#include <string.h>

#define MAX_RULES 1024
#define MOST_FAULTS_SHOWN 10

/* Matching. */

/* Not tolower, which follows the locale. Either slash may part the folders of a model's path. */
static int fold(char letter)
{
    if (letter == '\\')
        return '/';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *resume = text;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = text;
        } else if (*pattern == '?' || fold(*pattern) == fold(*text)) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++resume;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static bool matches_string(const char *pattern, engine_string string)
{
    return string && matches(pattern, server.engine->text(string));
}

static bool meets(condition kind, const char *pattern, const entity_traits *traits)
{
    if (kind == CONDITION_CLASS)
        return matches_string(pattern, traits->class_name);
    if (kind == CONDITION_MODEL)
        return matches_string(pattern, traits->models[0]) ||
               matches_string(pattern, traits->models[1]) ||
               matches_string(pattern, traits->models[2]);
    if (!traits->player)
        return false;
    const engine_api *engine = server.engine;
    edict *player = server.clients[traits->player].entity;
    const char *text = kind == CONDITION_PLAYER
                           ? engine->info_value(engine->userinfo(player), "name")
                           : engine->auth_id(player);
    return text && matches(pattern, text);
}

static bool meets_all(const rule *subject, const entity_traits *traits)
{
    /* A rule that names only a player is for him, and not for all that he owns. */
    if (!*subject->patterns[CONDITION_MODEL] && !*subject->patterns[CONDITION_CLASS] &&
        !traits->is_player)
        return false;
    for (condition kind = 0; kind < CONDITION_COUNT; kind++) {
        if (*subject->patterns[kind] && !meets(kind, subject->patterns[kind], traits))
            return false;
    }
    return true;
}

bool rules_apply(const entity_traits *traits, finish *result, mrw_error *error)
{
    for (uint32_t i = 0; i < server.rules.count; i++) {
        const rule *next = &server.rules.rules[i];
        if (meets_all(next, traits) && !finish_overlay(result, &next->finish, error))
            return false;
    }
    return true;
}

/* Reading. Each fault is reported through the JSON reader, which knows its line. */

/* The conditions come first, in their order. */
static const char *const rule_keys[] = {"model",  "class",    "player", "auth_id",
                                        "preset", "material", "values", NULL};

static void read_conditions(const mrw_json *object, rule *result)
{
    bool has_condition = false;
    for (condition kind = 0; kind < CONDITION_COUNT; kind++) {
        const mrw_json *value = mrw_json_optional(object, rule_keys[kind]);
        const char *pattern = mrw_json_text(value);
        has_condition |= value != NULL;
        if (pattern && strlen(pattern) >= TEXT_SIZE)
            mrw_json_fail(value, "it may have at most %d bytes", TEXT_SIZE - 1);
        else if (pattern)
            memcpy(result->patterns[kind], pattern, strlen(pattern) + 1);
    }
    if (!has_condition)
        mrw_json_fail(object, "say what the rule is for, with model, class, player or auth_id");
}

static void read_values(mrw_renderer *reader, const mrw_json *values, finish *result)
{
    if (!mrw_json_collection(values, MRW_JSON_OBJECT, MAX_SETTINGS))
        return;
    for (const mrw_json *item = values->first; item; item = item->next) {
        float number;
        mrw_error error;
        /* Looking it up is what finds a key that is given twice. */
        mrw_json_optional(values, item->key);
        if (mrw_json_numbers(item, 1, NULL, &number) &&
            !presets_set_value(reader, result, item->key, number, &error))
            mrw_json_fail(item, "%s", error.message);
    }
}

static void read_rule(mrw_renderer *reader, const mrw_json *object, rule *result)
{
    if (!mrw_json_record(object, rule_keys))
        return;
    read_conditions(object, result);
    const mrw_json *preset = mrw_json_required(object, "preset");
    const char *path = mrw_json_text(preset);
    const char *pattern = mrw_json_text(mrw_json_optional(object, "material"));
    mrw_error error;
    if (!path)
        return;
    if (presets_choose(reader, path, pattern ? pattern : "*", &result->finish, &error))
        read_values(reader, mrw_json_optional(object, "values"), &result->finish);
    else
        mrw_json_fail(preset, "%s", error.message);
}

static void read_rules(mrw_renderer *reader, const mrw_json *list, rule_set *set)
{
    if (!mrw_json_collection(list, MRW_JSON_ARRAY, MAX_RULES) || list->count > MAX_RULES)
        return;
    set->rules = calloc(list->count + 1, sizeof *set->rules);
    if (!set->rules) {
        mrw_json_fail(list, "out of memory");
        return;
    }
    for (const mrw_json *item = list->first; item; item = item->next)
        read_rule(reader, item, &set->rules[set->count++]);
}

/* Those that only commands and scripts bind, which are named to have them downloaded. */
static void read_presets(mrw_renderer *reader, const mrw_json *list)
{
    if (!mrw_json_collection(list, MRW_JSON_ARRAY, MRW_MAX_PRESETS))
        return;
    for (const mrw_json *item = list->first; item; item = item->next) {
        const char *path = mrw_json_text(item);
        finish all = {0};
        mrw_error error;
        if (path && !presets_choose(reader, path, "*", &all, &error))
            mrw_json_fail(item, "%s", error.message);
        finish_release(&all);
    }
}

/* A warning counts too: a misspelt condition would widen its rule to everybody. */
static void report(void *is_sound, const mrw_fault *fault)
{
    say("%s", fault->message);
    *(bool *)is_sound = false;
}

static bool read_text(const uint8_t *bytes, size_t size, rule_set *set)
{
    bool is_sound = true;
    mrw_error error;
    mrw_renderer *reader = presets_open(&set->downloads, &error);
    mrw_json *root = reader ? mrw_json_create(&(mrw_json_desc){.name = RULES_PATH,
                                                               .data = bytes,
                                                               .size = size,
                                                               .report = report,
                                                               .user = &is_sound,
                                                               .report_limit = MOST_FAULTS_SHOWN,
                                                               .lenient = true},
                                              &error)
                            : NULL;
    if (!root && is_sound)
        report(&is_sound, &(mrw_fault){.message = error.message});
    if (mrw_json_record(root, (const char *const[]){"rules", "presets", NULL})) {
        read_rules(reader, mrw_json_optional(root, "rules"), set);
        read_presets(reader, mrw_json_optional(root, "presets"));
    }
    mrw_json_destroy(root);
    mrw_renderer_destroy(reader);
    return is_sound;
}

void rules_reload(void)
{
    int size = 0;
    uint8_t *bytes = server.engine->load_file(RULES_PATH, &size);
    if (!bytes) {
        rules_release(&server.rules);
        say("there is no " RULES_PATH ", so there are no rules");
        return;
    }
    rule_set set = {0};
    if (read_text(bytes, (size_t)size, &set)) {
        rules_release(&server.rules);
        server.rules = set;
        say(RULES_PATH ": rules: %u, files to download: %u", set.count, set.downloads.count);
    } else {
        rules_release(&set);
        say(RULES_PATH " is not used; rules that stay in force: %u", server.rules.count);
    }
    server.engine->free_file(bytes);
}

void rules_release(rule_set *set)
{
    for (uint32_t i = 0; i < set->count; i++)
        finish_release(&set->rules[i].finish);
    free(set->rules);
    *set = (rule_set){0};
}
