/* marrow-editor: a window in which to edit a model's materials. See docs/artist/editing.md. */
#include "editor.h"

#include <stdio.h>

/* The command line, and the editor that it opened. */
typedef struct launch {
    char *game, *preset;
    gboolean xash3d_skins;
    char **operands;
    editor *editor;
} launch;

static void activate(GtkApplication *application, launch *options)
{
    editor *self = options->editor = editor_create(application);
    self->skin_conventions = options->xash3d_skins ? MRW_SKINS_ALL : MRW_SKINS_USUAL;
    const char *operand = options->operands ? options->operands[0] : NULL;
    if (options->game && editor_open_folder(self, options->game) && operand) {
        char *path = game_folder_path_of(self->space.folder, operand);
        editor_open_model(self, path ? path : operand);
        g_free(path);
    } else if (!options->game && operand) {
        editor_open_file(self, operand);
    }
    if (options->preset && self->space.edit)
        editor_open_preset(self, options->preset, NULL);
    gtk_window_present(find(self, "window"));
}

static bool parse(launch *options, int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"game", 0, 0, G_OPTION_ARG_FILENAME, &options->game,
         "The game folder; by default, the one round MODEL", "DIR"},
        {"preset", 0, 0, G_OPTION_ARG_FILENAME, &options->preset,
         "Edit this material of a preset, on MODEL", "FILE.mat:NAME"},
        {"xash3d-skins", 0, 0, G_OPTION_ARG_NONE, &options->xash3d_skins,
         "Show the replacement skins in Xash3D's folder too", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL,
         "[MODEL|DIR]"},
        {0},
    };
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Edits the materials of GoldSrc models, and shows them.");
    g_option_context_set_description(context, "Example: marrow-editor cstrike/models/v_usp.mdl\n");
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    bool parsed = g_option_context_parse(context, &argc, &argv, &error);
    g_option_context_free(context);
    if (parsed && (options->operands ? !options->operands[1] : !options->preset))
        return true;
    fprintf(stderr, "marrow-editor: %s; see --help\n", error ? error->message : "give one model");
    g_clear_error(&error);
    return false;
}

static int run(launch *options)
{
    if (!gtk_init_check()) {
        fputs("marrow-editor: there is no display to open; `marrow edit` needs none\n", stderr);
        return 1;
    }
    GtkApplication *application = gtk_application_new(NULL, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "activate", G_CALLBACK(activate), options);
    int status = g_application_run(G_APPLICATION(application), 0, NULL);
    editor_destroy(options->editor);
    g_object_unref(application);
    return status;
}

int main(int argc, char **argv)
{
    launch options = {0};
    int status = parse(&options, argc, argv) ? run(&options) : 2;
    g_free(options.game);
    g_free(options.preset);
    g_strfreev(options.operands);
    return status;
}
