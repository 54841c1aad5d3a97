/* `marrow install` and `marrow uninstall`. */
#include "install.h"

#include "arguments.h"

#include <errno.h>
#include <stdlib.h>

static void erase_if_temporary(void *folder, const char *name)
{
    if (strncmp(name, ".marrow-", 8) != 0 || strcmp(strrchr(name, '.'), ".tmp") != 0)
        return;
    char *path = join_path(folder, strlen(folder), name);
    remove(path);
    free(path);
}

/* What a killed run has left, wherever either way of installing writes. */
static void sweep_temporaries(const char *folder)
{
    static const char *const places[] = {"", "configs", "plugins", "plugins/Marrow"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char path[PATH_SIZE];
        find_in(path, folder, places[i]);
        list_folder(path, erase_if_temporary, path);
    }
}

static bool work_in_folder(installation *work, const char *folder,
                           bool (*update)(installation *work, const char *folder))
{
    intptr_t lock;
    if (!lock_folder(folder, &lock))
        return FAIL("%s: %s; --game takes a mod's folder, such as valve or cstrike", folder,
                    strerror(errno));
    sweep_temporaries(folder);
    bool done = update(work, folder);
    sweep_temporaries(folder);
    unlock_folder(lock);
    return done;
}

/* MetaHook comes first, so that a proxy is taken out only once its successor is there. Under
 * MetaHook a mod needs no client of its own. */
static bool work_in_game(installation *work)
{
    const size_t longest = PATH_SIZE - 128;
    if (strlen(work->game) > longest)
        return FAIL("--game is longer than %zu bytes", longest);
    if (work->plugin && examine_file(work->plugin).kind == FILE_KIND_MISSING)
        return FAIL("%s: %s", work->plugin, strerror(errno));
    char folder[PATH_SIZE];
    find_in(folder, work->game, "metahook");
    bool sound = !path_exists(folder) || work_in_folder(work, folder, update_metahook);
    find_in(folder, work->game, "cl_dlls");
    if (sound && (!work->uses_metahook || path_exists(folder)))
        sound = work_in_folder(work, folder, update_proxies);
    return sound && work->done > 0;
}

static exit_status run(installation *work, syntax verb, int argc, char **argv)
{
    flag flags[] = {
        {"game", "DIR", "The mod's folder, which has cl_dlls in it", &work->game, 0},
        {"plugin", "FILE", "The build to install; by default, this Marrow's", &work->plugin, 0},
        {0},
    };
    if (work->removes)
        flags[1] = (flag){0};
    verb.flags = flags;
    exit_status status;
    if (!parse_arguments(&verb, argc, argv, &status))
        return status;
    if (!work->game) {
        report("say which game, with --game DIR");
        return STATUS_USAGE;
    }
    return work_in_game(work) ? STATUS_SUCCESS : STATUS_FAILURE;
}

exit_status run_install(int argc, char **argv)
{
    const syntax verb = {
        .usage = "install --game DIR [--plugin FILE]",
        .summary =
            "Puts the plugin in front of a game's client, or into its MetaHook, or updates it. "
            "Secured servers may not allow that.",
        .example = "install --game Half-Life/valve"};
    return run(&(installation){0}, verb, argc, argv);
}

exit_status run_uninstall(int argc, char **argv)
{
    const syntax verb = {.usage = "uninstall --game DIR",
                         .summary = "Takes the plugin out of a game, and puts its own client back.",
                         .example = "uninstall --game Half-Life/valve"};
    return run(&(installation){.removes = true}, verb, argc, argv);
}
