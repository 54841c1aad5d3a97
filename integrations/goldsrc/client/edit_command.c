/* r_mat_edit: an edit session on the console. */
#include "client/state.h"

#include <marrow/game.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The words after the verb. */
typedef struct request {
    client_plugin *plugin;
    const char *const *words;
    int count;
    mrw_error error; /* has no message if the failure was already explained */
} request;

static const mrw_edit_state *state_of(const request *asked)
{
    return mrw_edit_get_state(asked->plugin->edit);
}

/* What the callback of mrw_game_list needs. */
typedef struct model_list {
    const request *asked;
    mrw_files files;
    uint32_t count;
} model_list;

static bool contains(const char *name, const char *part)
{
    char window[256];
    for (; *name; name++) {
        snprintf(window, sizeof window, "%.*s", (int)strlen(part), name);
        if (mrw_equal_ignoring_case(window, part))
            return true;
    }
    return false;
}

static bool print_model(void *user, const char *name)
{
    model_list *list = user;
    if ((list->asked->count == 0 || contains(name, list->asked->words[0])) &&
        mrw_identify_mdl(&list->files, name) == MRW_MDL_MODEL) {
        console_print(list->asked->plugin, "%s", name);
        list->count++;
    }
    return true;
}

static bool list_models(request *asked)
{
    mrw_game *game = game_scan(asked->plugin, &asked->error);
    if (!game)
        return false;
    model_list list = {asked, mrw_game_get_files(game), 0};
    bool listed = mrw_game_list(game, "models", ".mdl", print_model, &list, &asked->error);
    console_print(asked->plugin, "models: %" PRIu32, list.count);
    return listed;
}

static bool list_programs(request *asked)
{
    const mrw_program_info *program;
    for (uint32_t i = 0; (program = mrw_get_program(asked->plugin->renderer, i)); i++)
        console_print(asked->plugin, "%s: parameters=%" PRIu32, program->name,
                      program->parameter_count);
    console_print(asked->plugin, "studio_legacy: the stock look");
    return true;
}

static mrw_edit *open_model(request *asked)
{
    mrw_renderer *renderer = asked->plugin->renderer;
    mrw_edit_desc desc = {.model = mrw_model_load(renderer, asked->words[0], &asked->error)};
    const engine_entity *weapon = plugin_find_weapon(asked->plugin);
    if (weapon && mrw_equal_ignoring_case(weapon->model->name, asked->words[0]))
        desc.entity = (uint32_t)weapon->index;
    return mrw_model_is_null(desc.model) ? NULL : mrw_edit_create(renderer, &desc, &asked->error);
}

static bool is_open(const request *asked)
{
    return asked->plugin->edit &&
           mrw_equal_ignoring_case(asked->words[0], state_of(asked)->model_path);
}

const char *edit_origin_name(const mrw_edit_texture *texture)
{
    static const char *const origins[] = {[MRW_MATERIAL_FROM_FLAGS] = "built-in",
                                          [MRW_MATERIAL_FROM_DOCUMENT] = "document",
                                          [MRW_MATERIAL_FROM_BINDING] = "binding"};
    assert((size_t)texture->origin < COUNT_OF(origins));
    return origins[texture->origin];
}

static void print_texture(const client_plugin *plugin, const mrw_edit_texture *texture)
{
    console_print(plugin, "%s: program=%s from=%s%s", texture->name, texture->program->name,
                  edit_origin_name(texture), texture->dirty ? " (unsaved)" : "");
    if (texture->error)
        console_say(plugin, "%s", texture->error->message);
}

static void print_document_error(const client_plugin *plugin, const mrw_edit *edit)
{
    const mrw_error *error = mrw_edit_get_state(edit)->document_error;
    if (error)
        console_say(plugin, "%s", error->message);
}

static bool list_textures(request *asked)
{
    mrw_edit *edit = is_open(asked) ? asked->plugin->edit : open_model(asked);
    if (!edit)
        return false;
    print_document_error(asked->plugin, edit);
    for (uint32_t i = 0; mrw_edit_get_texture(edit, i); i++)
        print_texture(asked->plugin, mrw_edit_get_texture(edit, i));
    if (edit != asked->plugin->edit)
        mrw_edit_destroy(edit);
    return true;
}

static bool print_selection(request *asked)
{
    const mrw_edit_state *state = state_of(asked);
    for (uint32_t i = 0; i < state->selection_count; i++)
        print_texture(asked->plugin,
                      mrw_edit_get_texture(asked->plugin->edit, state->selection[i]));
    return true;
}

static bool select_textures(request *asked, mrw_edit *edit)
{
    uint32_t textures[CONSOLE_MAX_WORDS] = {0};
    for (int i = 1; i < asked->count; i++) {
        int32_t found = mrw_edit_find_texture(edit, asked->words[i], &asked->error);
        if (found < 0)
            return false;
        textures[i - 1] = (uint32_t)found;
    }
    return mrw_edit_select(edit, textures, (uint32_t)asked->count - 1, &asked->error);
}

static bool begin(request *asked)
{
    client_plugin *plugin = asked->plugin;
    if (is_open(asked))
        return select_textures(asked, plugin->edit) && print_selection(asked);
    if (plugin->edit && state_of(asked)->dirty) {
        console_say(plugin, "%s has unsaved changes; use r_mat_edit save, or r_mat_edit end",
                    state_of(asked)->model_path);
        return false;
    }
    mrw_edit *edit = open_model(asked);
    if (!edit || !select_textures(asked, edit)) {
        mrw_edit_destroy(edit);
        return false;
    }
    mrw_edit_destroy(plugin->edit);
    plugin->edit = edit;
    print_document_error(plugin, edit);
    return print_selection(asked);
}

/* As `set` takes them, whatever the game's locale is. */
static void spell_numbers(char *text, size_t size, const float *numbers, int count)
{
    for (int i = 0, used = 0; i < count; i++)
        used += snprintf(text + used, size - (size_t)used, "%s%g", i ? " " : "", numbers[i]);
    for (char *comma = text; (comma = strchr(comma, ','));)
        *comma = '.';
}

static bool print_parameter(request *asked, const char *name)
{
    mrw_edit_value value;
    if (!mrw_edit_get_value(asked->plugin->edit, name, &value, &asked->error))
        return false;
    mrw_parameter_type type = mrw_program_find_parameter(state_of(asked)->program, name)->type;
    char numbers[80] = "none";
    if (type != MRW_PARAMETER_TEXTURE)
        spell_numbers(numbers, sizeof numbers, value.first.numbers,
                      type == MRW_PARAMETER_VEC4 ? 4 : 1);
    const char *remark = value.any_set ? "" : " (default)";
    console_print(asked->plugin, "  %s %s%s", name, value.first.image ? value.first.image : numbers,
                  value.mixed ? " (mixed)" : remark);
    return true;
}

static bool show(request *asked)
{
    client_plugin *plugin = asked->plugin;
    const mrw_edit_state *state = state_of(asked);
    console_print(plugin, "%s: %s", state->document_path,
                  state->dirty ? "unsaved changes" : "no unsaved changes");
    print_document_error(plugin, plugin->edit);
    print_selection(asked);
    for (uint32_t i = 0; state->program && i < state->program->parameter_count; i++)
        print_parameter(asked, mrw_program_get_parameter(state->program, i)->name);
    const mrw_edit_sibling *sibling;
    for (uint32_t i = 0; (sibling = mrw_edit_get_sibling(plugin->edit, i)); i++)
        console_print(plugin, "sibling %s%s%s", sibling->model_path,
                      sibling->missing_texture ? " lacks " : "",
                      sibling->missing_texture ? sibling->missing_texture : "");
    return true;
}

static bool set_program(request *asked)
{
    return mrw_edit_set_program(asked->plugin->edit, asked->words[0], &asked->error) &&
           print_selection(asked);
}

static bool set_value(request *asked, const mrw_parameter_info *info)
{
    static const char *const takes[] = {[MRW_PARAMETER_SCALAR] = "one number",
                                        [MRW_PARAMETER_VEC4] = "4 numbers",
                                        [MRW_PARAMETER_TEXTURE] = "an image's path"};
    mrw_edit *edit = asked->plugin->edit;
    int count = info->type == MRW_PARAMETER_VEC4 ? 4 : 1;
    if (asked->count - 1 != count) {
        console_say(asked->plugin, "%s takes %s", info->name, takes[info->type]);
        return false;
    }
    if (info->type == MRW_PARAMETER_TEXTURE)
        return mrw_edit_set_image(edit, info->name, asked->words[1], &asked->error);
    float numbers[4];
    for (int i = 0; i < count; i++)
        if (!console_read_number(asked->plugin, asked->words[1 + i], info->name, &numbers[i]))
            return false;
    return count == 4 ? mrw_edit_set_vec4(edit, info->name, numbers, &asked->error)
                      : mrw_edit_set_scalar(edit, info->name, numbers[0], &asked->error);
}

static bool set(request *asked)
{
    const char *name = asked->words[0];
    mrw_edit_value old;
    return mrw_edit_get_value(asked->plugin->edit, name, &old, &asked->error) &&
           set_value(asked, mrw_program_find_parameter(state_of(asked)->program, name)) &&
           print_parameter(asked, name);
}

static bool clear(request *asked)
{
    return mrw_edit_clear(asked->plugin->edit, asked->words[0], &asked->error) &&
           print_parameter(asked, asked->words[0]);
}

static bool undo(request *asked)
{
    if (!mrw_edit_undo(asked->plugin->edit))
        console_say(asked->plugin, "there is nothing to undo");
    return print_selection(asked);
}

static bool redo(request *asked)
{
    if (!mrw_edit_redo(asked->plugin->edit))
        console_say(asked->plugin, "there is nothing to redo");
    return print_selection(asked);
}

static bool bake(request *asked)
{
    client_plugin *plugin = asked->plugin;
    mrw_wear_bake_desc desc = {0};
    if (asked->count > 0 &&
        !console_read_number(plugin, asked->words[0], "scratches", &desc.scratches))
        return false;
    mrw_wear_bake *wear = mrw_wear_bake_create(plugin->edit, &desc, &asked->error);
    bool baked = wear && mrw_wear_bake_run(wear, &asked->error) &&
                 mrw_edit_apply_wear(plugin->edit, wear, &asked->error);
    mrw_wear_bake_destroy(wear);
    return baked && print_parameter(asked, "uWearMap");
}

static void report_save(void *plugin, const char *path, const mrw_error *failure)
{
    if (failure)
        console_say(plugin, "not saved: %s", failure->message);
    else
        console_say(plugin, "saved %s", path);
}

static bool save(request *asked)
{
    mrw_edit_save_desc desc = {asked->words, (uint32_t)asked->count, report_save, asked->plugin};
    return mrw_edit_save(asked->plugin->edit, &desc, NULL);
}

static bool print_stub(request *asked)
{
    const char *line = mrw_edit_print(asked->plugin->edit, MRW_EDIT_AS_PRESET, &asked->error);
    for (const char *end; line && (end = strchr(line, '\n')); line = end + 1)
        console_print(asked->plugin, "%.*s", (int)(end - line), line);
    return line != NULL;
}

static bool reload(request *asked)
{
    return mrw_edit_reload(asked->plugin->edit, &asked->error) && print_selection(asked);
}

static bool end(request *asked)
{
    console_say(asked->plugin, "closed %s%s", state_of(asked)->model_path,
                state_of(asked)->dirty ? ", and discarded its unsaved changes" : "");
    mrw_edit_destroy(asked->plugin->edit);
    asked->plugin->edit = NULL;
    return true;
}

/* A row of the table of r_mat_edit's verbs. */
typedef struct verb {
    const char *name, *usage;
    int fewest, most;
    bool needs_session;
    bool (*run)(request *asked);
} verb;

static const verb verbs[] = {
    {"models", " [part of a name]", 0, 1, false, list_models},
    {"programs", "", 0, 0, false, list_programs},
    {"textures", " <model>", 1, 1, false, list_textures},
    {"begin", " <model> <texture>...", 2, CONSOLE_MAX_WORDS, false, begin},
    {"show", "", 0, 0, true, show},
    {"program", " <name>", 1, 1, true, set_program},
    {"set", " <parameter> <number | 4 numbers | path>", 2, 5, true, set},
    {"clear", " <parameter>", 1, 1, true, clear},
    {"bake", " [scratches]", 0, 1, true, bake},
    {"undo", "", 0, 0, true, undo},
    {"redo", "", 0, 0, true, redo},
    {"save", " [other model]...", 0, CONSOLE_MAX_WORDS, true, save},
    {"stub", "", 0, 0, true, print_stub},
    {"reload", "", 0, 0, true, reload},
    {"end", "", 0, 0, true, end},
};

static void print_usage(const client_plugin *plugin, const verb *described)
{
    console_print(plugin, "usage: r_mat_edit %s%s", described->name, described->usage);
}

void edit_command_run(client_plugin *plugin, const console_arguments *arguments)
{
    const verb *found = NULL;
    for (size_t i = 0; arguments->count > 0 && i < COUNT_OF(verbs); i++)
        if (mrw_equal_ignoring_case(arguments->words[0], verbs[i].name))
            found = &verbs[i];

    request asked = {
        .plugin = plugin, .words = arguments->words + 1, .count = arguments->count - 1};
    if (!found) {
        for (size_t i = 0; i < COUNT_OF(verbs); i++)
            print_usage(plugin, &verbs[i]);
    } else if (asked.count < found->fewest || asked.count > found->most) {
        print_usage(plugin, found);
    } else if (!connection_check_unlocked(plugin)) {
        return;
    } else if (found->needs_session && !plugin->edit) {
        console_say(plugin, "nothing is being edited; use r_mat_edit begin <model> <texture>");
    } else if (!found->run(&asked) && asked.error.message[0]) {
        console_say(plugin, "%s", asked.error.message);
    }
}
