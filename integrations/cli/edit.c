/* `marrow edit`: one edit session, from the command line to the save. */
#include "game.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

/* One run of the verb: its options, and all that it has opened. */
typedef struct job {
    const char *path, *program, *preset;
    game_options game;
    const char **textures, **settings, **clearings;

    mrw_renderer *renderer;
    mrw_model_id model;
    mrw_edit *edit;
    const mrw_edit_state *state;
} job;

/* A name that was cut out of an argument. */
typedef struct parameter_name {
    char text[128];
} parameter_name;

static parameter_name name_of(const char *setting)
{
    parameter_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(setting, "="), setting);
    return name;
}

static bool check_usage(const job *work)
{
    if (!work->textures[0] && !work->preset)
        return FAIL("name a texture with --texture; marrow info %s lists them", work->path);
    if (work->preset && work->textures[0] && work->textures[1])
        return FAIL("a preset's material is for one texture; run this once for each, under names "
                    "of their own");
    for (const char **setting = work->settings; *setting; setting++) {
        if (**setting == '=' || !strchr(*setting, '='))
            return FAIL("--set is \"%s\"; it takes PARAM=VALUE, such as uWear=0.4", *setting);
        for (const char **name = work->clearings; *name; name++) {
            if (strcmp(*name, name_of(*setting).text) == 0)
                return FAIL("%s is both set and cleared", *name);
        }
    }
    return true;
}

static bool select_textures(const job *work)
{
    mrw_error error;
    uint32_t textures[MRW_MAX_EDIT_SELECTION], count = 0;
    if (work->state->document_error)
        return report_error(work->state->document_error);
    if (!work->textures[0])
        return true;
    for (; work->textures[count]; count++) {
        if (count == MRW_MAX_EDIT_SELECTION)
            return FAIL("at most %d textures can be edited at once", MRW_MAX_EDIT_SELECTION);
        int32_t found = mrw_edit_find_texture(work->edit, work->textures[count], &error);
        if (found < 0)
            return report_error(&error);
        textures[count] = (uint32_t)found;
        const mrw_error *fault = mrw_edit_get_texture(work->edit, textures[count])->error;
        if (fault)
            return report_error(fault);
    }
    return mrw_edit_select(work->edit, textures, count, &error) || report_error(&error);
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

/* A session would clamp these, which suits a slider; in a script they are mistakes. */
static bool check_range(const mrw_parameter_info *info, const char *text, const float *numbers,
                        int count)
{
    for (int i = 0; info->bounded && i < count; i++) {
        if (numbers[i] < info->min || numbers[i] > info->max)
            return FAIL("%s is \"%s\"; %s must be from %g to %g", info->name, text,
                        count > 1 ? "each of the four" : "it", info->min, info->max);
    }
    return true;
}

static bool set_parameter(const job *work, const char *name, const char *text)
{
    mrw_error error;
    mrw_edit_value old;
    if (!mrw_edit_get_value(work->edit, name, &old, &error))
        return report_error(&error);
    const mrw_parameter_info *info = mrw_program_find_parameter(work->state->program, name);
    if (info->type == MRW_PARAMETER_TEXTURE)
        return mrw_edit_set_image(work->edit, name, text, &error) || report_error(&error);

    float numbers[4];
    int count = info->type == MRW_PARAMETER_VEC4 ? 4 : 1;
    if (!read_numbers(text, numbers, count))
        return FAIL("%s is \"%s\"; it takes %s", name, text,
                    count > 1 ? "4 numbers, such as 1,0.5,0,1" : "a number, such as 0.4");
    if (!check_range(info, text, numbers, count))
        return false;
    bool set = count > 1 ? mrw_edit_set_vec4(work->edit, name, numbers, &error)
                         : mrw_edit_set_scalar(work->edit, name, numbers[0], &error);
    return set || report_error(&error);
}

static bool make_changes(const job *work)
{
    mrw_error error;
    if (work->program && !mrw_edit_set_program(work->edit, work->program, &error))
        return report_error(&error);
    for (const char **name = work->clearings; *name; name++) {
        if (!mrw_edit_clear(work->edit, *name, &error))
            return report_error(&error);
    }
    for (const char **setting = work->settings; *setting; setting++) {
        if (!set_parameter(work, name_of(*setting).text, strchr(*setting, '=') + 1))
            return false;
    }
    return true;
}

static void warn_if_just_set(void *user, const mrw_fault *fault)
{
    const job *work = user;
    for (const char **setting = work->settings; *setting; setting++) {
        char step[160];
        int length = snprintf(step, sizeof step, ".params.%s", name_of(*setting).text);
        const char *found = strstr(fault->key_path, step);
        if (found && (found[length] == '\0' || found[length] == '.'))
            report("warning: %s: %s", fault->key_path, fault->cause);
    }
}

static mrw_edit_form form_of(const job *work)
{
    return work->preset ? MRW_EDIT_AS_PRESET : MRW_EDIT_AS_DOCUMENT;
}

/* A missing image, or a value that cannot show yet, may be the script's next concern. */
static void warn_of_settings(job *work)
{
    const char *text = mrw_edit_print(work->edit, form_of(work), NULL);
    if (!text || !work->settings[0])
        return;
    mrw_check_desc desc = {.data = text,
                           .size = strlen(text),
                           .report = warn_if_just_set,
                           .user = work,
                           .model = work->model};
    mrw_check_materials(work->renderer, &desc, NULL);
}

/* Names the file on the disk, which for a model in an archive is not beside it. */
static void print_outcome(const job *work, bool changed)
{
    const mrw_files *files = &work->game.files;
    const char *path = work->state->document_path;
    char located[4096];
    if (changed && files->locate &&
        files->locate(files->user, path, located, sizeof located, &(mrw_error){0}))
        path = located;
    char *on_disk = find_on_disk(path);
    print_path(on_disk, changed ? ": saved\n" : ": nothing to change\n");
    free(on_disk);
}

static bool change_and_save(job *work)
{
    mrw_error error;
    /* A gesture that ends where it began leaves no step. */
    mrw_edit_begin_gesture(work->edit);
    if (!make_changes(work))
        return false;
    mrw_edit_end_gesture(work->edit);
    bool changed = work->state->can_undo || work->state->dirty;
    if (!mrw_edit_save(work->edit, NULL, &error))
        return report_error(&error);
    print_outcome(work, changed);
    warn_of_settings(work);
    return true;
}

static bool print_materials(const job *work)
{
    mrw_error error;
    const char *text = mrw_edit_print(work->edit, form_of(work), &error);
    if (text)
        fputs(text, stdout);
    return text || report_error(&error);
}

/* A file that is yet to be made would get the game's folder a second time. */
static const char *preset_in_game(const job *work)
{
    const char *folder = work->game.directory, *path = work->preset;
    size_t length = folder && path ? strlen(folder) : 0;
    length -= length > 0 && is_separator(folder[length - 1]);
    return length > 0 && strncmp(path, folder, length) == 0 && is_separator(path[length])
               ? path + length + 1
               : path;
}

static bool begin(job *work)
{
    mrw_error error;
    work->renderer = create_game_renderer(&work->game, (mrw_renderer_desc){0});
    if (!work->renderer)
        return false;
    work->model = load_model(work->renderer, work->path, NULL);
    const mrw_model_info *info = mrw_model_get_info(work->renderer, work->model);
    if (!info)
        return false;
    use_game_folder(work->renderer, &work->game, info->path, info->path);
    mrw_edit_desc desc = {
        .model = work->model, .preset = preset_in_game(work), .new_texture = work->textures[0]};
    work->edit = mrw_edit_create(work->renderer, &desc, &error);
    if (!work->edit) {
        report_error(&error);
        if (work->preset && !desc.new_texture && error.code == MRW_ERROR_NOT_FOUND)
            report("to make a material, give --preset a new name and add --texture NAME");
        return false;
    }
    work->state = mrw_edit_get_state(work->edit);
    if (work->preset)
        use_preset_folder(work->renderer, &work->game, work->state->document_path);
    return true;
}

static exit_status run(job *work)
{
    if (!check_usage(work))
        return STATUS_USAGE;
    bool changes = work->program || work->settings[0] || work->clearings[0];
    bool done = begin(work) && select_textures(work) &&
                (changes ? change_and_save(work) : print_materials(work));
    mrw_edit_destroy(work->edit);
    mrw_renderer_destroy(work->renderer);
    close_game(&work->game);
    return done ? STATUS_SUCCESS : STATUS_FAILURE;
}

exit_status run_edit(int argc, char **argv)
{
    const char **lists = allocate(3 * (size_t)argc, sizeof *lists);
    job work = {.textures = lists, .settings = lists + argc, .clearings = lists + 2 * argc};
    const flag flags[] = {
        {"texture", "NAME...", "The textures to edit together", work.textures, 0},
        {"preset", "FILE.mat:NAME", "Edit this instead; a new one needs --texture", &work.preset,
         0},
        {"program", "NAME", "weapon_finish, normal_map, cel, studio or studio_legacy",
         &work.program, 0},
        {"set", "PARAM=VALUE...", "A number, 4 numbers with commas, or an image", work.settings, 0},
        {"clear", "PARAM...", "Bring back the default", work.clearings, 0},
        GAME_FLAGS(&work.game),
        {0},
    };
    const syntax verb = {
        "edit MODEL [--game DIR] [--preset FILE.mat:NAME] [--texture NAME...] [--program NAME] "
        "[--set PARAM=VALUE]... [--clear PARAM]...",
        "Changes materials in a model's document or a preset. With no change, prints them.",
        "edit v_glock18.mdl --texture slide.bmp --program weapon_finish --set uWear=0.4",
        flags,
        &work.path,
        1};
    exit_status status;
    if (parse_arguments(&verb, argc, argv, &status))
        status = run(&work);
    free((void *)lists);
    return status;
}
