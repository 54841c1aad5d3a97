/* `marrow which`: every candidate for a name, and why each stands where it does. */
#include "cli_host.h"

#include <ctype.h>

/* The model that `name` is a companion of, or NULL: "man.mdl" for "manT.mdl" and "man01.mdl". */
static const char *name_owner(const cli_host *host, const char *name)
{
    size_t length = strlen(name);
    if (length < strlen("aT.mdl") || strcasecmp(name + length - 4, ".mdl") != 0)
        return NULL;
    const unsigned char *dot = (const unsigned char *)name + length - 4;
    size_t suffix = tolower(dot[-1]) == 't' ? 1 : isdigit(dot[-1]) && isdigit(dot[-2]) ? 2 : 0;
    if (suffix == 0 || mrw_identify_mdl(&host->files, name) == MRW_MDL_MODEL)
        return NULL;
    return format_text("%.*s.mdl", (int)(length - 4 - suffix), name);
}

/* With its checksum, it can be given to --core or put on a pure list. */
static const char *spell_place(mrw_game *game, const mrw_candidate *candidate)
{
    uint32_t checksum;
    if (option("checksums") && mrw_game_get_checksum(game, candidate->place, &checksum, NULL))
        return format_text("%s:%08x", printable(candidate->place), checksum);
    return printable(candidate->place);
}

static int wider(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_candidates(mrw_game *game)
{
    int place_width = 0, name_width = 0;
    const mrw_candidate *each, *above = NULL;
    for (uint32_t i = 0; (each = mrw_game_get_candidate(game, i)); i++) {
        place_width = wider(place_width, spell_place(game, each));
        name_width = wider(name_width, printable(each->name));
    }
    for (uint32_t i = 0; (each = mrw_game_get_candidate(game, i)); i++, above = each) {
        printf("%-*s  %-*s  ", place_width, spell_place(game, each), name_width,
               printable(each->name));
        if (each->block != MRW_BLOCK_NONE)
            printf("blocked: it %s\n", mrw_block_text(each->block));
        else if (above)
            printf("loses: the one above %s\n", mrw_rule_text(above->rule));
        else
            printf("wins: it %s\n", mrw_rule_text(each->rule));
    }
}

/* With no winner, nothing goes to standard output, whose first line would be taken for one. */
static bool run_which(cli_host *host, char **operands)
{
    const char *name = operands[0];
    bool is_image = option("image") != NULL;
    if (!option("game"))
        die_of_usage("say which game to search, with --game DIR");
    if (is_image && option("sound"))
        die_of_usage("give --image or --sound, not both");
    open_game(host, false);

    mrw_error error;
    mrw_file_request request = {name, name_owner(host, name), is_image};
    bool is_sound =
        option("sound") || find_name(NAMES(".wav", ".ogg", ".opus"), find_ending(name)) >= 0;
    if (is_sound && !is_image ? mrw_game_find_sound(host->game, name, &error)
                              : mrw_game_find(host->game, &request, &error)) {
        print_candidates(host->game);
        return true;
    }
    report_error(&error);
    const mrw_candidate *each;
    for (uint32_t i = 1; (each = mrw_game_get_candidate(host->game, i)); i++)
        report("%s: so is the one in %s, since it %s", name, each->place,
               mrw_block_text(each->block));
    return false;
}

static const flag flags[] = {
    GAME_FLAGS,
    {"image", NULL, "NAME is an image's, without its extension"},
    {"sound", NULL, "NAME is a sound's, without its extension"},
    {"checksums", NULL, "Give each archive's checksum after its name"},
    {0},
};

const verb which_verb = {
    "which NAME --game DIR [--base NAME] [--core FILENAME]... [--map NAME] [--image|--sound]",
    "Lists every candidate for a game's file, best first, with the rule that decided.",
    "which models/v_ak47.mdl --game cstrike --core pak0.pak --map de_dust",
    flags,
    1,
    run_which};
