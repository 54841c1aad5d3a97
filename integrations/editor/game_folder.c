#include "game_folder.h"

#include "folders.h"

#include <marrow/authoring.h>
#include <marrow/game.h>
#include <marrow/model.h>

#include <gio/gio.h>

#define MOST_LISTED 16384u
/* A paint program writes a file in several steps. */
#define SETTLING_MILLISECONDS 150

/* An open game and the monitors on its files, which it owns. The workspace owns it. */
struct game_folder {
    char *directory; /* absolute */
    mrw_game *game;
    mrw_files files;
    mrw_log log;
    GPtrArray *listed; /* the paths so far, during a listing */

    folder_watcher watcher;
    GHashTable *monitors; /* by the path on the disk */
    guint settling;
    bool image_changed;
};

game_folder *game_folder_open(const char *directory, folder_watcher watcher, mrw_log log,
                              mrw_error *error)
{
    mrw_game_desc desc = {.directory = directory,
                          .inactive_mods = MRW_INACTIVE_MODS_NONE,
                          .allows_disk_paths = true,
                          .log = log};
    mrw_game *game = mrw_game_create(&desc, error);
    if (!game)
        return NULL;
    game_folder *folder = g_new0(game_folder, 1);
    *folder = (game_folder){
        .directory = g_canonicalize_filename(directory, NULL),
        .game = game,
        .files = mrw_game_get_files(game),
        .log = log,
        .watcher = watcher,
        .monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref)};
    return folder;
}

void game_folder_close(game_folder *folder)
{
    if (!folder)
        return;
    g_clear_handle_id(&folder->settling, g_source_remove);
    g_hash_table_unref(folder->monitors);
    mrw_game_destroy(folder->game);
    g_free(folder->directory);
    g_free(folder);
}

static void rescan(game_folder *folder)
{
    mrw_error error;
    if (!mrw_game_rescan(folder->game, &error))
        folder->log.write(folder->log.user, MRW_LOG_ERROR, error.message);
}

/* NULL unless the file that the game would read is a loose one. */
static char *find_on_disk(game_folder *folder, const mrw_file_request *request)
{
    const mrw_candidate *best =
        mrw_game_find(folder->game, request, NULL) ? mrw_game_get_candidate(folder->game, 0) : NULL;
    bool is_loose = best && (best->kind == MRW_PLACE_FOLDER || best->kind == MRW_PLACE_PK3DIR);
    return is_loose ? g_build_filename(best->place_path, best->name, NULL) : NULL;
}

static gboolean settle(gpointer user)
{
    game_folder *folder = user;
    bool image_changed = folder->image_changed;
    folder->settling = 0;
    folder->image_changed = false;
    rescan(folder);
    folder->watcher.changed(folder->watcher.user, image_changed);
    return G_SOURCE_REMOVE;
}

static void note_change(game_folder *folder, GFile *file)
{
    folder->image_changed |= !has_ending(g_file_peek_path(file), ".mat");
    g_clear_handle_id(&folder->settling, g_source_remove);
    folder->settling = g_timeout_add(SETTLING_MILLISECONDS, settle, folder);
}

/* A file that is missing, or in an archive, is watched for where a loose one would be put. That
 * leaves out replacement skins, which most textures of most models lack. */
static void watch(game_folder *folder, const mrw_file_request *request)
{
    char *path = find_on_disk(folder, request), located[4096];
    mrw_error ignored = {0};
    if (!path && !request->companion_of &&
        folder->files.locate(folder->files.user, request->path, located, sizeof located, &ignored))
        path = g_strdup(located);
    if (path && !g_hash_table_contains(folder->monitors, path)) {
        GFile *file = g_file_new_for_path(path);
        GFileMonitor *monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
        g_object_unref(file);
        if (monitor) {
            g_signal_connect_swapped(monitor, "changed", G_CALLBACK(note_change), folder);
            g_hash_table_insert(folder->monitors, g_strdup(path), monitor);
        }
    }
    g_free(path);
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    game_folder *folder = user;
    if (!has_ending(request->path, ".mdl"))
        watch(folder, request);
    return folder->files.open(folder->files.user, request, size, error);
}

static bool read_file(void *user, void *file, void *destination, size_t size, mrw_error *error)
{
    const mrw_files *files = &((game_folder *)user)->files;
    return files->read(files->user, file, destination, size, error);
}

static void close_file(void *user, void *file)
{
    const mrw_files *files = &((game_folder *)user)->files;
    files->close(files->user, file);
}

static bool locate_file(void *user, const char *path, char *located, size_t size, mrw_error *error)
{
    const mrw_files *files = &((game_folder *)user)->files;
    return files->locate(files->user, path, located, size, error);
}

mrw_files game_folder_files(game_folder *folder)
{
    return (mrw_files){open_file, read_file, close_file, folder, locate_file};
}

void *game_folder_read_image(game_folder *folder, const char *path, size_t limit, uint64_t *size)
{
    mrw_error ignored = {0};
    mrw_file_request request = {.path = path, .is_image = true};
    void *file = folder->files.open(folder->files.user, &request, size, &ignored);
    if (!file)
        return NULL;
    void *data = *size <= limit ? g_malloc((size_t)*size) : NULL;
    if (data && !read_file(folder, file, data, (size_t)*size, &ignored))
        g_clear_pointer(&data, g_free);
    close_file(folder, file);
    return data;
}

static bool add_path(void *user, const char *path)
{
    const game_folder *folder = user;
    if (folder->listed->len >= MOST_LISTED) {
        folder->log.write(folder->log.user, MRW_LOG_WARNING,
                          "The game has over 16,384 such files; the rest are not listed");
        return false;
    }
    g_ptr_array_add(folder->listed, g_strdup(path));
    return true;
}

static bool add_model(void *user, const char *path)
{
    const game_folder *folder = user;
    return mrw_identify_mdl(&folder->files, path) == MRW_MDL_COMPANION || add_path(user, path);
}

static bool add_image(void *user, const char *path)
{
    /* A document can name only what is UTF-8. */
    return mrw_stock_image_find(path) >= 0 || !g_utf8_validate(path, -1, NULL) ||
           add_path(user, path);
}

static void begin_listing(game_folder *folder)
{
    folder->listed = g_ptr_array_new();
    rescan(folder);
}

static char **finish_listing(game_folder *folder)
{
    g_ptr_array_add(folder->listed, NULL);
    return (char **)g_ptr_array_free(folder->listed, false);
}

char **game_folder_list_models(game_folder *folder)
{
    begin_listing(folder);
    mrw_game_list(folder->game, "models", ".mdl", add_model, folder, NULL);
    /* It is no game, but it may be a folder of models. */
    if (folder->listed->len == 0)
        mrw_game_list(folder->game, NULL, ".mdl", add_model, folder, NULL);
    return finish_listing(folder);
}

char **game_folder_list_presets(game_folder *folder)
{
    begin_listing(folder);
    mrw_game_list(folder->game, "materials", ".mat", add_path, folder, NULL);
    return finish_listing(folder);
}

char **game_folder_list_images(game_folder *folder)
{
    begin_listing(folder);
    mrw_game_list(folder->game, "materials", ".png", add_image, folder, NULL);
    mrw_game_list(folder->game, "materials", ".tga", add_image, folder, NULL);
    for (uint32_t i = 0; mrw_stock_image_path(i); i++)
        g_ptr_array_add(folder->listed, g_strdup(mrw_stock_image_path(i)));
    return finish_listing(folder);
}

char *game_folder_of(const char *model_file)
{
    char *file = g_canonicalize_filename(model_file, NULL), directory[PATH_SIZE];
    find_game_folder(file, directory);
    g_free(file);
    return g_strdup(directory);
}

/* The file's path below `directory`, if under that name the game reads this very file. */
static char *path_below(game_folder *folder, const char *directory, GFile *file)
{
    GFile *parent = g_file_new_for_path(directory);
    char *path = g_file_get_relative_path(parent, file);
    char *winner = path ? find_on_disk(folder, &(mrw_file_request){.path = path}) : NULL;
    char *real_winner = winner ? realpath(winner, NULL) : NULL;
    char *real_file = realpath(g_file_peek_path(file), NULL);
    if (!real_winner || g_strcmp0(real_winner, real_file) != 0)
        g_clear_pointer(&path, g_free);
    free(real_file);
    free(real_winner);
    g_free(winner);
    g_object_unref(parent);
    return path;
}

char *game_folder_path_of(game_folder *folder, const char *file)
{
    GFile *wanted = g_file_new_for_path(file);
    char *directory = game_folder_of(file);
    rescan(folder);
    char *path = path_below(folder, folder->directory, wanted);
    if (!path)
        path = path_below(folder, directory, wanted);
    g_free(directory);
    g_object_unref(wanted);
    return path;
}
