/* `marrow which`: every candidate for a name, and why each stands where it does. */
#include "game.h"
#include "paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

/* The text of one cell of the table. */
typedef struct cell {
    char text[4096];
} cell;

static cell spell_name(const mrw_candidate *candidate)
{
    cell name;
    mrw_make_printable(name.text, sizeof name.text, candidate->name);
    return name;
}

/* With its checksum, it can be given to --core or put on a pure list. */
static cell spell_place(mrw_game *game, const mrw_candidate *candidate, bool with_checksum)
{
    cell place;
    uint32_t checksum;
    mrw_make_printable(place.text, sizeof place.text - 16, candidate->place);
    if (with_checksum && mrw_game_get_checksum(game, candidate->place, &checksum, NULL))
        snprintf(place.text + strlen(place.text), 16, ":%08x", checksum);
    return place;
}

static int wider(int width, cell other)
{
    return (int)strlen(other.text) > width ? (int)strlen(other.text) : width;
}

static void print_candidates(mrw_game *game, bool with_checksums)
{
    int place_width = 0, name_width = 0;
    const mrw_candidate *each, *above = NULL;
    for (uint32_t i = 0; (each = mrw_game_get_candidate(game, i)); i++) {
        place_width = wider(place_width, spell_place(game, each, with_checksums));
        name_width = wider(name_width, spell_name(each));
    }
    for (uint32_t i = 0; (each = mrw_game_get_candidate(game, i)); i++, above = each) {
        printf("%-*s  %-*s  ", place_width, spell_place(game, each, with_checksums).text,
               name_width, spell_name(each).text);
        if (each->block != MRW_BLOCK_NONE)
            printf("blocked: it %s\n", mrw_block_text(each->block));
        else if (above)
            printf("loses: the one above %s\n", mrw_rule_text(above->rule));
        else
            printf("wins: it %s\n", mrw_rule_text(each->rule));
    }
}

static bool is_named_like_a_sound(const char *name)
{
    return has_ending(name, ".wav") || has_ending(name, ".ogg") || has_ending(name, ".opus");
}

/* With no winner, nothing goes to standard output, whose first line would be taken for one. */
static bool explain(const game_options *game, const char *name, bool is_image, bool is_sound,
                    bool with_checksums)
{
    mrw_error error;
    char *owner = name_owner(game, name);
    bool found =
        is_sound ? mrw_game_find_sound(game->opened, name, &error)
                 : mrw_game_find(game->opened, &(mrw_file_request){name, owner, is_image}, &error);
    free(owner);
    if (found) {
        print_candidates(game->opened, with_checksums);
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
    const char *name, *image = NULL, *sound = NULL, *checksums = NULL;
    game_options game = {.is_exclusive = true};
    const flag flags[] = {
        GAME_FLAGS(&game),
        {"image", NULL, "NAME is an image's, without its extension", &image, 0},
        {"sound", NULL, "NAME is a sound's, without its extension", &sound, 0},
        {"checksums", NULL, "Give each archive's checksum after its name", &checksums, 0},
        {0},
    };
    const syntax verb = {
        "which NAME --game DIR [--base NAME] [--core FILENAME]... [--map NAME] [--image|--sound]",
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
    if (image && sound) {
        report("give --image or --sound, not both");
        return STATUS_USAGE;
    }
    bool found = open_game(&game) &&
                 explain(&game, name, image != NULL,
                         !image && (sound || is_named_like_a_sound(name)), checksums != NULL);
    close_game(&game);
    return found ? STATUS_SUCCESS : STATUS_FAILURE;
}
