/* The file interface, on a game. */
#include "addons/game_files/game.h"
#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/directory.h"

#include <string.h>

static bool is_spelled_for_disk(const char *path)
{
    return path && (mrw_path_leaves_root(path) || (path[0] == '.' && mrw_is_separator(path[1])));
}

static bool is_on_disk(mrw_game *game, const char *path, size_t length, const char *ending)
{
    char located[MRW_MAX_PATH];
    snprintf(located, sizeof located, "%.*s%s", (int)length, path, ending);
    return mrw_match_case(&game->open.disk, located, NULL) &&
           mrw_disk_examine(located).kind != MRW_DISK_OTHER;
}

/* Looks the request up, unless it is plainly the disk's. A model of the game's is never given a
 * document or a companion that merely lies in the current folder. */
static bool route(mrw_game *game, const mrw_file_request *request, bool *to_disk, mrw_error *error)
{
    const char *path = request->path;
    bool may = game->installation.desc.allows_disk_paths && !request->is_image;
    *to_disk = may && is_spelled_for_disk(path);
    if (*to_disk || !mrw_game_look_up(game, request, error))
        return *to_disk;
    *to_disk =
        may && !game->lookup.model.place && !mrw_lookup_winner(&game->lookup, NULL) &&
        (is_on_disk(game, path, strlen(path), "") ||
         (mrw_has_ending(path, ".mat") && is_on_disk(game, path, mrw_stem_length(path), ".mdl")));
    return true;
}

/* A model without a document is nothing to remark on, so this would otherwise go unseen. */
static void note_blocked_document(const mrw_game *game)
{
    const mrw_lookup *lookup = &game->lookup;
    if (lookup->count == 0 || lookup->contenders->shown.block != MRW_BLOCK_MODEL)
        return;
    mrw_error note;
    mrw_set_error(&note, MRW_OK, "%s in %.300s may not restyle the model in %.300s (it is ignored)",
                  lookup->name, lookup->contenders->shown.place, lookup->model.shown.place);
    mrw_log_message(&game->installation.desc.log, MRW_LOG_INFO, note.message);
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    mrw_game *game = user;
    bool to_disk;
    if (!route(game, request, &to_disk, error))
        return NULL;
    mrw_open_file *file = NULL;
    if (to_disk)
        file = mrw_open_disk_file(&game->open, request->path, error);
    else if (mrw_lookup_winner(&game->lookup, error))
        file = mrw_open_contender(&game->open, game->lookup.contenders, error);
    else
        note_blocked_document(game);
    if (file)
        *size = file->left;
    return file;
}

static bool read_file(void *user, void *file, void *destination, size_t size, mrw_error *error)
{
    (void)user;
    return mrw_read_open_file(file, destination, size, error);
}

static void close_file(void *user, void *file)
{
    (void)user;
    mrw_close_open_file(file);
}

static bool would_win_in(const mrw_game *game, const char *folder)
{
    mrw_place place = {.kind = MRW_PLACE_FOLDER, .label = folder, .folder = folder, .archive = ""};
    mrw_stand_places(&place, 1, &game->precedence);
    return mrw_lookup_would_win(&game->lookup, &place);
}

/* A file is changed where its owner keeps it, and a new one belongs to the game. None is ever made
 * in basemod, where it would change every mod. */
static const char *choose_folder(const mrw_game *game, mrw_error *error)
{
    const mrw_contender *winner = mrw_lookup_winner(&game->lookup, NULL);
    const char *folder = game->precedence.search.game;
    if (winner && (winner->place->standing.role == MRW_FOLDER_MOD || winner->is_own_document ||
                   (winner->place->standing.role == MRW_FOLDER_BASEMOD &&
                    winner->place->kind == MRW_PLACE_FOLDER)))
        folder = winner->place->folder;
    if (would_win_in(game, folder))
        return folder;
    if (!winner || winner->place->standing.pure)
        mrw_set_error(error, MRW_ERROR_UNWRITABLE,
                      "the server's pure list would outrank it, wherever it were saved");
    else
        mrw_set_error(error, MRW_ERROR_UNWRITABLE,
                      "saved in %.200s, it would lose to the one in %.200s, and not be read",
                      folder, winner->shown.place);
    return NULL;
}

static bool await(mrw_game *game, const char *path, mrw_error *error)
{
    for (const mrw_awaited_file *each = game->awaited; each; each = each->next) {
        if (strcmp(each->path, path) == 0)
            return true;
    }
    const char *name = game->lookup.name;
    const char *copy = mrw_arena_copy_text(&game->strings, path, SIZE_MAX, error);
    mrw_awaited_file *file =
        copy ? mrw_arena_allocate(&game->strings, 1, sizeof *file, error) : NULL;
    if (!file)
        return false;
    *file = (mrw_awaited_file){game->awaited, mrw_hash_stem(name, mrw_stem_length(name)), copy};
    game->awaited = file;
    return true;
}

static bool locate_in_game(mrw_game *game, char path[MRW_MAX_PATH], mrw_error *error)
{
    const char *folder = choose_folder(game, error), *name = game->lookup.name;
    if (!folder)
        return false;
    const mrw_contender *winner = mrw_lookup_winner(&game->lookup, NULL);
    if (winner && winner->place->kind == MRW_PLACE_FOLDER && winner->place->root == 0 &&
        mrw_equal_ignoring_case(winner->place->folder, folder) &&
        mrw_equal_ignoring_case(winner->shown.name, name))
        return mrw_join_path(path, winner->place->path, winner->shown.name, error);
    return mrw_join_path(path, game->installation.roots.items[0], folder, error) &&
           mrw_join_path(path, path, name, error) && mrw_match_case(NULL, path, error) &&
           await(game, path, error);
}

static bool locate(void *user, const char *name, char *located, size_t size, mrw_error *error)
{
    mrw_game *game = user;
    bool is_image = mrw_has_ending(name, ".png") || mrw_has_ending(name, ".tga"), to_disk;
    mrw_file_request request = {.path = name, .is_image = is_image && !is_spelled_for_disk(name)};
    char path[MRW_MAX_PATH];
    if (!route(game, &request, &to_disk, error) || (!to_disk && !locate_in_game(game, path, error)))
        return false;
    return mrw_directory_files(NULL).locate(NULL, to_disk ? name : path, located, size, error);
}

mrw_files mrw_game_get_files(mrw_game *game)
{
    return (mrw_files){open_file, read_file, close_file, game, locate};
}
