#include "check.h"

#include "arguments.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct tally {
    unsigned faults, warnings;
} tally;

static void print_fault(void *user, const mrw_fault *fault)
{
    static const char *const costs[] = {
        [MRW_FAULT_WARNING] = "warning",
        [MRW_FAULT_IMAGE] = "the image is ignored",
        [MRW_FAULT_MATERIAL] = "the material is ignored",
        [MRW_FAULT_FILE] = "the whole file is ignored",
    };
    tally *counts = user;
    *(fault->effect == MRW_FAULT_WARNING ? &counts->warnings : &counts->faults) += 1;
    fprintf(stderr, "%s (%s)\n", fault->message, costs[fault->effect]);
}

static bool check_file(mrw_renderer *renderer, const char *path)
{
    tally counts = {0};
    bool sound = mrw_check_materials(
        renderer, &(mrw_check_desc){.path = path, .report = print_fault, .user = &counts}, NULL);
    if (sound)
        printf("%s: no faults", path);
    else
        printf("%s: %u fault%s", path, counts.faults, counts.faults == 1 ? "" : "s");
    if (counts.warnings > 0)
        printf(", %u warning%s", counts.warnings, counts.warnings == 1 ? "" : "s");
    putchar('\n');
    return sound;
}

exit_status run_check(int argc, char **argv)
{
    const char *path, *game = NULL;
    const flag flags[] = {
        {"game", "DIR", "The game folder that image paths start from (the one round the file)",
         &game, 0},
        {0},
    };
    const syntax verb = {
        "check FILE.mat [--game DIR]",
        "Reports every fault in a model's document or a preset, and in its images.",
        "check cstrike/models/v_glock18.mat",
        flags,
        &path,
        1};
    exit_status status;
    if (!parse_arguments(&verb, argc, argv, &status))
        return status;

    struct stat file_status;
    char *in_game = game ? join_path(game, strlen(game), path) : NULL;
    if (in_game && stat(path, &file_status) != 0)
        path = in_game;
    mrw_renderer *renderer = create_renderer(&(mrw_renderer_desc){0});
    bool sound =
        renderer && use_game_folder(renderer, game, path, path) && check_file(renderer, path);
    mrw_renderer_destroy(renderer);
    free(in_game);
    return sound ? STATUS_SUCCESS : STATUS_FAILURE;
}
