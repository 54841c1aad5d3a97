/* `marrow edit`: one edit session, from the command line to the save. Any failure ends the program
 * before anything is saved. */
#include "cli_host.h"

/* PARAM, of PARAM=VALUE. */
static const char *name_of(const char *setting)
{
    return format_text("%.*s", (int)strcspn(setting, "="), setting);
}

static void check_usage(const char *path)
{
    if (!option("texture") && !option("preset"))
        die_of_usage("name a texture with --texture; marrow info %s lists them", path);
    if (option("preset") && option("texture") && list_option("texture")[1])
        die_of_usage("a preset's material is for one texture; run this once for each, under names "
                     "of their own");
    for (const char *const *setting = list_option("set"); *setting; setting++) {
        if (**setting == '=' || !strchr(*setting, '='))
            die_of_usage("--set is \"%s\"; it takes PARAM=VALUE, such as uWear=0.4", *setting);
        const char *name = name_of(*setting);
        for (const char *const *cleared = list_option("clear"); *cleared; cleared++) {
            if (strcmp(*cleared, name) == 0)
                die_of_usage("%s is both set and cleared", name);
        }
    }
}

static bool select_textures(mrw_edit *edit)
{
    mrw_error error;
    const char *const *names = list_option("texture");
    uint32_t textures[MRW_MAX_EDIT_SELECTION], count = 0;
    for (; names[count]; count++) {
        if (count == MRW_MAX_EDIT_SELECTION)
            return FAIL("at most %d textures can be edited at once", MRW_MAX_EDIT_SELECTION);
        int32_t found = mrw_edit_find_texture(edit, names[count], &error);
        const mrw_error *fault =
            found < 0 ? &error : mrw_edit_get_texture(edit, (uint32_t)found)->error;
        if (fault)
            return report_error(fault);
        textures[count] = (uint32_t)found;
    }
    return count == 0 || mrw_edit_select(edit, textures, count, &error) || report_error(&error);
}

/* Between commas or spaces, and in brackets if they were copied from a document. */
static bool read_numbers(const char *text, float *numbers, int count)
{
    text += count > 1 && *text == '[';
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtof(text, &end);
        if (end == text || (i + 1 < count && *end != ',' && *end != ' '))
            return false;
        text = end + strspn(end, " ");
        text += i + 1 < count && *text == ',';
    }
    return text[count > 1 && *text == ']'] == '\0';
}

static bool set_parameter(mrw_edit *edit, const char *name, const char *text, mrw_error *error)
{
    mrw_edit_value old;
    if (!mrw_edit_get_value(edit, name, &old, error))
        return false;
    const mrw_parameter_info *info =
        mrw_program_find_parameter(mrw_edit_get_state(edit)->program, name);
    if (info->type == MRW_PARAMETER_TEXTURE)
        return mrw_edit_set_image(edit, name, text, error);

    float numbers[4];
    int count = info->type == MRW_PARAMETER_VEC4 ? 4 : 1;
    if (!read_numbers(text, numbers, count))
        die("%s is \"%s\"; it takes %s", name, text,
            count > 1 ? "4 numbers, such as 1,0.5,0,1" : "a number, such as 0.4");
    /* A session would clamp these, which suits a slider; in a script they are mistakes. */
    for (int i = 0; info->bounded && i < count; i++) {
        if (numbers[i] < info->min || numbers[i] > info->max)
            die("%s is \"%s\"; %s must be from %g to %g", info->name, text,
                count > 1 ? "each of the four" : "it", info->min, info->max);
    }
    return count > 1 ? mrw_edit_set_vec4(edit, name, numbers, error)
                     : mrw_edit_set_scalar(edit, name, numbers[0], error);
}

/* A gesture that ends where it began leaves no step. */
static bool make_changes(mrw_edit *edit, mrw_error *error)
{
    mrw_edit_begin_gesture(edit);
    bool made = !option("program") || mrw_edit_set_program(edit, option("program"), error);
    for (const char *const *name = list_option("clear"); made && *name; name++)
        made = mrw_edit_clear(edit, *name, error);
    for (const char *const *setting = list_option("set"); made && *setting; setting++)
        made = set_parameter(edit, name_of(*setting), strchr(*setting, '=') + 1, error);
    mrw_edit_end_gesture(edit);
    return made;
}

/* A missing image, or a value that cannot show yet, may be the script's next concern. */
static void warn_if_just_set(void *user, const mrw_fault *fault)
{
    (void)user;
    for (const char *const *setting = list_option("set"); *setting; setting++) {
        const char *step = format_text(".params.%s", name_of(*setting));
        const char *found = strstr(fault->key_path, step);
        if (found && (found[strlen(step)] == '\0' || found[strlen(step)] == '.'))
            report("warning: %s: %s", fault->key_path, fault->cause);
    }
}

static const char *print_materials(mrw_edit *edit, mrw_error *error)
{
    return mrw_edit_print(edit, option("preset") ? MRW_EDIT_AS_PRESET : MRW_EDIT_AS_DOCUMENT,
                          error);
}

static void change_and_save(const cli_host *host, mrw_edit *edit, mrw_model_id model)
{
    mrw_error error;
    const mrw_edit_state *state = mrw_edit_get_state(edit);
    or_die(make_changes(edit, &error) || report_error(&error));
    bool changed = state->can_undo || state->dirty;
    or_die(mrw_edit_save(edit, NULL, &error) || report_error(&error));

    /* Names the file on the disk, which for a model in an archive is not beside it. */
    const mrw_files *files = &host->files;
    char located[PATH_SIZE];
    bool is_located =
        changed && files->locate &&
        files->locate(files->user, state->document_path, located, sizeof located, &(mrw_error){0});
    print_path(find_on_disk(is_located ? located : state->document_path),
               changed ? ": saved\n" : ": nothing to change\n");

    const char *text = print_materials(edit, NULL);
    if (!text || !option("set"))
        return;
    mrw_check_desc desc = {
        .data = text, .size = strlen(text), .report = warn_if_just_set, .model = model};
    mrw_check_materials(host->renderer, &desc, NULL);
}

/* A file that is yet to be made would get the game's folder a second time. */
static const char *preset_in_game(void)
{
    const char *folder = option("game"), *path = option("preset");
    size_t length = folder && path ? strlen(folder) : 0;
    length -= length > 0 && is_separator(folder[length - 1]);
    return length > 0 && strncmp(path, folder, length) == 0 && is_separator(path[length])
               ? path + length + 1
               : path;
}

static mrw_edit *begin(const cli_host *host, mrw_model_id model)
{
    mrw_error error;
    mrw_edit_desc desc = {
        .model = model, .preset = preset_in_game(), .new_texture = option("texture")};
    mrw_edit *edit = mrw_edit_create(host->renderer, &desc, &error);
    if (!edit) {
        report_error(&error);
        if (desc.preset && !desc.new_texture && error.code == MRW_ERROR_NOT_FOUND)
            report("to make a material, give --preset a new name and add --texture NAME");
        end_program(STATUS_FAILURE);
    }
    const mrw_edit_state *state = mrw_edit_get_state(edit);
    if (desc.preset)
        use_preset_folder(host, state->document_path);
    or_die(state->document_error ? report_error(state->document_error) : select_textures(edit));
    return edit;
}

static bool run_edit(cli_host *host, char **operands)
{
    check_usage(operands[0]);
    open_renderer(host, (mrw_renderer_desc){0});
    mrw_model_id model;
    const mrw_model_info *info = load_model(host, operands[0], NULL, &model);
    if (!info)
        return false;
    use_game_folder(host, info->path, info->path);
    mrw_edit *edit = begin(host, model);
    if (any_option(NAMES("program", "set", "clear"))) {
        change_and_save(host, edit, model);
    } else {
        mrw_error error;
        const char *text = print_materials(edit, &error);
        or_die(text ? fputs(text, stdout) >= 0 : report_error(&error));
    }
    mrw_edit_destroy(edit);
    return true;
}

static const flag flags[] = {
    {"texture", "NAME...", "The textures to edit together"},
    {"preset", "FILE.mat:NAME", "Edit this instead; a new one needs --texture"},
    {"program", "NAME", "weapon_finish, normal_map, cel, studio or studio_legacy"},
    {"set", "PARAM=VALUE...", "A number, 4 numbers with commas, or an image"},
    {"clear", "PARAM...", "Bring back the default"},
    GAME_FLAGS,
    {0},
};

const verb edit_verb = {
    "edit MODEL [--game DIR] [--preset FILE.mat:NAME] [--texture NAME...] [--program NAME] "
    "[--set PARAM=VALUE]... [--clear PARAM]...",
    "Changes materials in a model's document or a preset. With no change, prints them.",
    "edit v_glock18.mdl --texture slide.bmp --program weapon_finish --set uWear=0.4",
    flags,
    1,
    run_edit};
