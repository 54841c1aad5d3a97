#include "cli_host.h"

extern const verb render_verb, info_verb, compare_verb, sheet_verb, check_verb, edit_verb,
    textures_verb, uv_verb, bake_verb, which_verb, images_verb, install_verb, uninstall_verb;

static const struct {
    const char *name;
    const verb *verb;
    const char *summary;
} verbs[] = {
    {"render", &render_verb, "Draw a model or a scene file to a picture or an animation"},
    {"info", &info_verb, "List what a model holds, and anything odd about it"},
    {"compare", &compare_verb, "Judge whether two pictures show the same thing"},
    {"sheet", &sheet_verb, "Draw many models on one labelled sheet"},
    {"check", &check_verb, "Report every fault in a material document, preset or manifest"},
    {"edit", &edit_verb, "Change or print the materials in a model's document or a preset"},
    {"textures", &textures_verb, "Write a model's skins out as pictures"},
    {"uv", &uv_verb, "Draw where a model's triangles lie on its textures"},
    {"bake", &bake_verb, "Make wear maps in which a model's edges wear first"},
    {"which", &which_verb, "Explain which of a game's files wins for a name"},
    {"images", &images_verb, "List the stock images of materials, or write them out"},
    {"install", &install_verb, "Put the plugin into a game, or update it there"},
    {"uninstall", &uninstall_verb, "Take the plugin out of a game again"},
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

static int run_verb(const verb *wanted, int argc, char **argv)
{
    cli_host host = {0};
    bool done = wanted->run(&host, parse_arguments(wanted, argc, argv));
    close_host(&host);
    release_kept();
    return done ? STATUS_SUCCESS : STATUS_FAILURE;
}

int main(int argc, char **argv)
{
    prepare_output();
    if (argc < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    for (size_t i = 0; i < VERB_COUNT; i++) {
        if (strcmp(argv[1], verbs[i].name) == 0)
            end_program(run_verb(verbs[i].verb, argc - 1, argv + 1));
    }
    if (strcmp(argv[1], "--version") == 0)
        printf("marrow %s\n", mrw_version());
    else if (find_name(NAMES("--help", "-h", "help"), argv[1]) >= 0)
        print_help(stdout);
    else
        die_of_usage("there is no verb \"%s\"; see marrow --help", argv[1]);
    end_program(STATUS_SUCCESS);
}
