#include "arguments.h"

#include <string.h>

static const struct {
    const char *name;
    exit_status (*run)(int argc, char **argv);
    const char *summary;
} verbs[] = {
    {"render", run_render, "Draw a model or a scene file to a picture or an animation"},
    {"info", run_info, "List what a model holds, and anything odd about it"},
    {"compare", run_compare, "Judge whether two pictures show the same thing"},
    {"sheet", run_sheet, "Draw many models on one labelled sheet"},
    {"check", run_check, "Report every fault in a material document, preset or manifest"},
    {"edit", run_edit, "Change or print the materials in a model's document or a preset"},
    {"textures", run_textures, "Write a model's skins out as pictures"},
    {"uv", run_uv, "Draw where a model's triangles lie on its textures"},
    {"bake", run_bake, "Make wear maps in which a model's edges wear first"},
    {"which", run_which, "Explain which of a game's files wins for a name"},
    {"images", run_images, "List the stock images of materials, or write them out"},
    {"install", run_install, "Put the plugin into a game, or update it there"},
    {"uninstall", run_uninstall, "Take the plugin out of a game again"},
};

#define VERB_COUNT (sizeof verbs / sizeof *verbs)

static void print_help(FILE *stream)
{
    fputs("Usage: marrow VERB [ARGUMENT]...\n"
          "Draws and inspects GoldSrc studio models.\n\n",
          stream);
    for (size_t i = 0; i < VERB_COUNT; i++)
        fprintf(stream, "  %-11s%s\n", verbs[i].name, verbs[i].summary);
    fputs("\nEach verb has --help. --version prints the version.\n"
          "Example: marrow render barney.mdl -o barney.png\n",
          stream);
}

static exit_status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    for (size_t i = 0; i < VERB_COUNT; i++) {
        if (strcmp(argv[1], verbs[i].name) == 0)
            return verbs[i].run(argc - 1, argv + 1);
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("marrow %s\n", mrw_version());
        return STATUS_SUCCESS;
    }
    if (find_name((const char *[]){"--help", "-h", "help", NULL}, argv[1]) >= 0) {
        print_help(stdout);
        return STATUS_SUCCESS;
    }
    report("there is no verb \"%s\"; see marrow --help", argv[1]);
    return STATUS_USAGE;
}

int main(int argc, char **argv)
{
    prepare_output();
    exit_status status = dispatch(argc, argv);
    if (!close_output(stdout, "standard output") && status == STATUS_SUCCESS)
        status = STATUS_FAILURE;
    return (int)status;
}
