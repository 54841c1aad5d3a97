/* `marrow which`: every candidate for a name, and why each stands where it does. */
#include "game.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The model that `name` is a companion of, or NULL: "man.mdl" for "manT.mdl" and "man01.mdl". */
static char *name_owner(const game_options *game, const char *name)
{
    size_t length = strlen(name);
    if (length < strlen("aT.mdl") || strcasecmp(name + length - 4, ".mdl") != 0)
        return NULL;
    const unsigned char *dot = (const unsigned char *)name + length - 4;
    size_t suffix = tolower(dot[-1]) == 't' ? 1 : isdigit(dot[-1]) && isdigit(dot[-2]) ? 2 : 0;
    if (suffix == 0 || mrw_identify_mdl(&game->files, name) == MRW_MDL_MODEL)
        return NULL;
    char *owner = allocate(length, 1);
    snprintf(owner, length, "%.*s.mdl", (int)(length - 4 - suffix), name);
    return owner;
}

/* A name is a stranger's, and must not steer the terminal. */
static void print_column(const char *text, size_t width)
{
    for (const char *letter = text; *letter; letter++)
        putchar(iscntrl((unsigned char)*letter) ? '?' : *letter);
    printf("%*s", (int)(width - strlen(text) + 2), "");
}

static void print_candidates(const mrw_game *game)
{
    size_t place_width = 0, name_width = 0;
    const mrw_candidate *each, *above = NULL;
    for (uint32_t i = 0; (each = mrw_game_get_candidate(game, i)); i++) {
        place_width = strlen(each->place) > place_width ? strlen(each->place) : place_width;
        name_width = strlen(each->name) > name_width ? strlen(each->name) : name_width;
    }
    for (uint32_t i = 0; (each = mrw_game_get_candidate(game, i)); i++, above = each) {
        print_column(each->place, place_width);
        print_column(each->name, name_width);
        if (each->block != MRW_BLOCK_NONE)
            printf("blocked: it %s\n", mrw_block_text(each->block));
        else if (above)
            printf("loses: the one above %s\n", mrw_rule_text(above->rule));
        else
            printf("wins: it %s\n", mrw_rule_text(each->rule));
    }
}

/* With no winner, nothing goes to standard output, whose first line would be taken for one. */
static bool explain(const game_options *game, const char *name, bool is_image)
{
    mrw_error error;
    char *owner = name_owner(game, name);
    bool found = mrw_game_find(game->opened, &(mrw_file_request){name, owner, is_image}, &error);
    free(owner);
    if (found) {
        print_candidates(game->opened);
        return true;
    }
    report_error(&error);
    const mrw_candidate *each;
    for (uint32_t i = 1; (each = mrw_game_get_candidate(game->opened, i)); i++)
        report("%s: so is the one in %s, since it %s", name, each->place,
               mrw_block_text(each->block));
    return false;
}

exit_status run_which(int argc, char **argv)
{
    const char *name, *image = NULL;
    game_options game = {.is_exclusive = true};
    const flag flags[] = {
        GAME_FLAGS(&game),
        {"image", NULL, "NAME is an image's, without its extension", &image, 0},
        {0},
    };
    const syntax verb = {
        "which NAME --game DIR [--base NAME] [--core FILENAME]... [--map NAME] [--image]",
        "Lists every candidate for a game's file, best first, with the rule that decided.",
        "which models/v_ak47.mdl --game cstrike --core pak0.pak --map de_dust",
        flags,
        &name,
        1};
    exit_status status;
    if (!parse_arguments(&verb, argc, argv, &status))
        return status;
    if (!game.directory) {
        report("say which game to search, with --game DIR");
        return STATUS_USAGE;
    }
    bool found = open_game(&game) && explain(&game, name, image != NULL);
    close_game(&game);
    return found ? STATUS_SUCCESS : STATUS_FAILURE;
}
