/* The file interface on a game: reading the file that wins, and saving one where it will. */
#include "addons/game_files/game.h"

#include <errno.h>

/* Reading. */

/* A free one: that which has this archive open, or else the one whose .pk3 was used longest ago. */
static mrw_file_slot *choose_slot(mrw_game *game, const mrw_listing *listing, mrw_error *error)
{
    mrw_file_slot *oldest = NULL;
    for (mrw_file_slot *slot = game->slots; slot < game->slots + MRW_LIMIT_OPEN_FILES; slot++) {
        if (!slot->is_open && slot->listing == listing)
            return slot;
        if (!slot->is_open && (!oldest || slot->last_use < oldest->last_use))
            oldest = slot;
    }
    if (!oldest)
        mrw_set_error(error, MRW_ERROR_LIMIT, "%d of the game's files are already open; close one",
                      MRW_LIMIT_OPEN_FILES);
    return oldest;
}

static bool read_file(void *user, void *handle, void *destination, size_t size, mrw_error *error)
{
    (void)user;
    mrw_file_slot *slot = handle;
    assert(slot->is_open);
    if (size > slot->left)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "that is more than is left of the file");
    slot->left -= size;
    if (slot->file)
        return fread(destination, 1, size, slot->file) == size ||
               MRW_FAIL(error, MRW_ERROR_UNREADABLE, "reading it failed midway");
    return mrw_pk3_reader.read(slot->pk3, destination, size, slot->left == 0, error) ||
           MRW_FAIL_IN(error, "in %s", mrw_file_name(mrw_listing_text(slot->listing)));
}

static void close_file(void *user, void *handle)
{
    (void)user;
    mrw_file_slot *slot = handle;
    if (slot->file)
        fclose(slot->file);
    if (slot->pk3)
        mrw_pk3_reader.close_entry(slot->pk3);
    slot->file = NULL;
    slot->is_open = false;
}

static void empty_slot(mrw_game *game, mrw_file_slot *slot)
{
    close_file(game, slot);
    if (slot->pk3)
        mrw_pk3_reader.close(slot->pk3);
    mrw_listing_release(&game->desc.allocator, slot->listing);
    *slot = (mrw_file_slot){0};
}

void mrw_close_game_files(mrw_game *game)
{
    for (size_t i = 0; i < MRW_LIMIT_OPEN_FILES; i++)
        empty_slot(game, &game->slots[i]);
    mrw_directory_forget(&game->disk);
}

static bool open_in_pak(mrw_file_slot *slot, const mrw_match *match, mrw_error *error)
{
    /* The entry may come from the index cache, which is no more to be trusted than the archive. */
    if ((uint64_t)match->entry->position + match->entry->size > match->place->listing->stamp.size)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "the index puts it outside the archive");
    slot->file = mrw_open_indexed_archive(match->place, error);
    return slot->file && (fseek(slot->file, (long)match->entry->position, SEEK_SET) == 0 ||
                          MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno)));
}

static bool open_in_pk3(mrw_game *game, mrw_file_slot *slot, const mrw_match *match,
                        mrw_error *error)
{
    mrw_listing *listing = match->place->listing;
    if (slot->listing != listing) {
        empty_slot(game, slot);
        FILE *zip = mrw_open_indexed_archive(match->place, error);
        if (zip)
            slot->pk3 = mrw_pk3_reader.open(zip, listing->stamp.size, &game->desc.allocator, error);
        if (!slot->pk3)
            return false;
        slot->listing = listing;
        listing->references++;
    }
    slot->last_use = ++game->pk3_uses;
    return mrw_pk3_reader.open_entry(slot->pk3, match->entry, error);
}

static bool open_on_disk(mrw_game *game, mrw_file_slot *slot, const char *path, mrw_error *error)
{
    slot->file = mrw_directory_open(&game->disk, path, &slot->left, error);
    return slot->file != NULL;
}

/* Errors name the archive, and not the file. */
static bool open_match(mrw_game *game, mrw_file_slot *slot, const mrw_match *match,
                       mrw_error *error)
{
    const mrw_place *place = match->place;
    char path[MRW_MAX_PATH];
    if (!mrw_is_packed(place))
        return mrw_join_path(path, place->path, match->candidate.name, error) &&
               open_on_disk(game, slot, path, error);
    if (match->entry->size > MRW_LIMIT_ENTRY_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "in %.600s: its stated size is past the limit of %u MiB", place->label,
                        MRW_LIMIT_ENTRY_BYTES >> 20);
    bool opened = place->kind == MRW_PLACE_PAK ? open_in_pak(slot, match, error)
                                               : open_in_pk3(game, slot, match, error);
    slot->left = match->entry->size;
    return opened || MRW_FAIL_IN(error, "in %s", place->label);
}

static bool is_spelled_for_disk(const char *path)
{
    return path && (mrw_path_leaves_root(path) || (path[0] == '.' && mrw_is_separator(path[1])));
}

static bool is_on_disk(mrw_game *game, const char *path, size_t length, const char *ending)
{
    char located[MRW_MAX_PATH];
    snprintf(located, sizeof located, "%.*s%s", (int)length, path, ending);
    return mrw_match_case(&game->disk, located, NULL) &&
           mrw_disk_examine(located).kind != MRW_DISK_OTHER;
}

/* Looks the request up, unless it is plainly the disk's. A model of the game's is never given a
 * document or a companion that merely lies in the current folder. */
static bool route(mrw_game *game, const mrw_file_request *request, bool *to_disk, mrw_error *error)
{
    const char *path = request->path;
    bool may = game->desc.allows_disk_paths && !request->is_image;
    *to_disk = may && is_spelled_for_disk(path);
    if (*to_disk || !mrw_look_up(game, request, false, error))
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
    if (lookup->count == 0 || lookup->matches->candidate.block != MRW_BLOCK_MODEL)
        return;
    mrw_write_log(&game->desc.log, MRW_LOG_INFO,
                  "%s in %.300s may not restyle the model in %.300s (it is ignored)", lookup->name,
                  lookup->matches->candidate.place,
                  mrw_restyled_model(lookup, lookup->matches)->candidate.place);
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    mrw_game *game = user;
    bool to_disk;
    if (!route(game, request, &to_disk, error))
        return NULL;
    const mrw_match *match = to_disk ? NULL : mrw_lookup_winner(&game->lookup, error);
    if (!to_disk && !match) {
        note_blocked_document(game);
        return NULL;
    }
    mrw_file_slot *slot = choose_slot(game, match ? match->place->listing : NULL, error);
    if (!slot)
        return NULL;
    slot->is_open = match ? open_match(game, slot, match, error)
                          : open_on_disk(game, slot, request->path, error);
    if (!slot->is_open) {
        close_file(game, slot);
        return NULL;
    }
    *size = slot->left;
    return slot;
}

/* Saving. */

/* A file is changed where it already is, and a new one belongs to the game. None is ever made
 * in basemod, where it would change every mod. */
static const char *choose_folder(const mrw_game *game, const mrw_match *winner, mrw_error *error)
{
    const char *folder = game->search.mod;
    if (winner && (winner->place->priority.role == MRW_FOLDER_MOD || winner->is_own_document ||
                   (winner->place->priority.role == MRW_FOLDER_BASEMOD &&
                    winner->place->kind == MRW_PLACE_FOLDER)))
        folder = winner->place->folder;
    if (mrw_would_win_in(game, folder))
        return folder;
    if (!winner || winner->place->priority.pure)
        mrw_set_error(error, MRW_ERROR_UNWRITABLE,
                      "the server's pure list would outrank it, wherever it were saved");
    else
        mrw_set_error(error, MRW_ERROR_UNWRITABLE,
                      "saved in %.200s, it would lose to the one in %.200s, and not be read",
                      folder, winner->candidate.place);
    return NULL;
}

static bool add_pending_file(mrw_game *game, const char *path, mrw_error *error)
{
    for (const mrw_pending_file *each = game->pending; each; each = each->next) {
        if (strcmp(each->path, path) == 0)
            return true;
    }
    const char *name = game->lookup.name;
    const char *copy = mrw_arena_copy_text(&game->strings, path, SIZE_MAX, error);
    mrw_pending_file *file =
        copy ? mrw_arena_allocate(&game->strings, 1, sizeof *file, error) : NULL;
    if (!file)
        return false;
    *file = (mrw_pending_file){game->pending, mrw_hash_stem(name, mrw_stem_length(name)), copy};
    game->pending = file;
    return true;
}

static bool locate_in_game(mrw_game *game, char path[MRW_MAX_PATH], mrw_error *error)
{
    const mrw_match *winner = mrw_lookup_winner(&game->lookup, NULL);
    const char *folder = choose_folder(game, winner, error), *name = game->lookup.name;
    if (!folder)
        return false;
    if (winner && winner->place->kind == MRW_PLACE_FOLDER && winner->place->root == 0 &&
        mrw_equal_ignoring_case(winner->place->folder, folder) &&
        mrw_equal_ignoring_case(winner->candidate.name, name))
        return mrw_join_path(path, winner->place->path, winner->candidate.name, error);
    return mrw_join_path(path, game->roots.items[0], folder, error) &&
           mrw_join_path(path, path, name, error) && mrw_match_case(NULL, path, error) &&
           add_pending_file(game, path, error);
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
