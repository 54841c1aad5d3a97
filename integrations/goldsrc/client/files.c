/* Files in the game's folder: those that Marrow reads, and those that commands write. A server can
 * name both, so neither may lie outside it. */
#include "client/state.h"

#include <marrow/files.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Xash3D cuts a longer path short, and so would open another file. */
enum {
    LONGEST_PATH = 255
};

/* An open file: one that the engine has loaded, and owns until it is closed, or one of the index.
 */
typedef struct game_file {
    uint8_t *bytes;
    size_t size, position;
    void *indexed;
} game_file;

static bool is_mounted(const client_plugin *plugin, const char *xash3d_variable)
{
    const engine_variable *variable = plugin->engine.find_variable(xash3d_variable);
    return variable && variable->value != 0;
}

/* NULL if the game's folder cannot be read. */
static mrw_game *create_game(client_plugin *plugin, mrw_error *error)
{
    const char *read_only_root = plugin->host == MRW_SHADING_XASH3D ? getenv("XASH3D_RODIR") : NULL;
    return mrw_game_create(
        &(mrw_game_desc){.directory = plugin->engine.game_directory(),
                         .other_roots = {&read_only_root, read_only_root && *read_only_root},
                         .hd = is_mounted(plugin, "fs_mount_hd"),
                         .addons = is_mounted(plugin, "fs_mount_addon") ||
                                   plugin->engine.find_launch_option("-addons", NULL),
                         .low_violence = is_mounted(plugin, "fs_mount_lv"),
                         .log = console_log(plugin)},
        error);
}

mrw_game *game_scan(client_plugin *plugin, mrw_error *error)
{
    game_index *index = &plugin->index;
    if (!index->game)
        index->game = create_game(plugin, error);
    else if (!mrw_game_rescan(index->game, error))
        console_say(plugin, "%s", error->message);
    if (index->game)
        mrw_game_set_map(index->game, plugin_has_map(plugin) ? plugin->engine.level_name() : NULL,
                         NULL);
    index->is_current = true;
    index->frame = plugin->frame;
    return index->game;
}

/* Scans only when a file is wanted, since most frames and commands want none. */
static mrw_game *current_game(client_plugin *plugin)
{
    mrw_error error;
    if (!plugin->index.is_current && !game_scan(plugin, &error))
        console_tell_developer(plugin, error.message);
    return plugin->index.game;
}

/* Whether the ranking has a winner, or a reason to refuse. Which folders are searched is the
 * engine's to say, so a file in a folder that the index takes for inactive is left to it. */
static bool is_ranked(mrw_game *game, const mrw_file_request *request)
{
    if (!game)
        return false;
    mrw_game_find(game, request, NULL);
    const mrw_candidate *each;
    for (uint32_t i = 0; (each = mrw_game_get_candidate(game, i)); i++) {
        if (each->block != MRW_BLOCK_INACTIVE)
            return true;
    }
    return false;
}

static bool is_model(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && mrw_equal_ignoring_case(dot, ".mdl");
}

/* A model must be the one that the engine chose. All else goes through the ranking. */
static bool open_either(client_plugin *plugin, const mrw_file_request *request, game_file *file,
                        uint64_t *size, mrw_error *error)
{
    bool ranks = !is_model(request->path);
    if (!ranks || !is_ranked(current_game(plugin), request)) {
        int length = 0;
        file->bytes = plugin->engine.load_file(request->path, ENGINE_LOAD_FOR_CALLER, &length);
        *size = file->size = length > 0 ? (size_t)length : 0;
        if (!ranks || !file->bytes || !plugin->index.game)
            return file->bytes != NULL;
        /* No callback tells of a download. A file that only the engine knows may be a new one. */
        plugin->index.is_current = plugin->index.frame == plugin->frame;
        if (!is_ranked(current_game(plugin), request))
            return true;
        plugin->engine.free_file(file->bytes);
        file->bytes = NULL;
    }
    mrw_files ranked = mrw_game_get_files(plugin->index.game);
    file->indexed = ranked.open(ranked.user, request, size, error);
    return file->indexed != NULL;
}

/* A server names the models, and GoldSrc opens whatever it is asked to. */
static bool check_path(const char *path, mrw_code code, mrw_error *error)
{
    return !mrw_path_leaves_root(path) ||
           MRW_FAIL(error, code, "the path leaves the game's folders");
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    /* Nothing replaces the skins of such a model. */
    const char *model = request->companion_of;
    if ((model && !is_model(request->path) && mrw_path_leaves_root(model)) ||
        !check_path(request->path, MRW_ERROR_UNREADABLE, error))
        return NULL;
    game_file *file = calloc(1, sizeof *file);
    if (!file)
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "out of memory");
    else if (strlen(request->path) > LONGEST_PATH)
        mrw_set_error(error, MRW_ERROR_LIMIT, "the path is longer than %d bytes", LONGEST_PATH);
    else if (open_either(user, request, file, size, error))
        return file;
    free(file);
    return NULL;
}

static bool read_file(void *user, void *handle, void *destination, size_t size, mrw_error *error)
{
    const client_plugin *plugin = user;
    game_file *file = handle;
    if (file->indexed) {
        mrw_files ranked = mrw_game_get_files(plugin->index.game);
        return ranked.read(ranked.user, file->indexed, destination, size, error);
    }
    if (size > file->size - file->position)
        return false;
    memcpy(destination, file->bytes + file->position, size);
    file->position += size;
    return true;
}

static void close_file(void *user, void *handle)
{
    const client_plugin *plugin = user;
    game_file *file = handle;
    if (file->indexed) {
        mrw_files ranked = mrw_game_get_files(plugin->index.game);
        ranked.close(ranked.user, file->indexed);
    } else {
        plugin->engine.free_file(file->bytes);
    }
    free(file);
}

static bool locate(void *user, const char *path, char *located, size_t size, mrw_error *error)
{
    mrw_game *game = current_game(user);
    if (!game)
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE, "the game's folder cannot be read");
    return check_path(path, MRW_ERROR_UNWRITABLE, error) &&
           mrw_game_get_files(game).locate(game, path, located, size, error);
}

mrw_files game_files(client_plugin *plugin)
{
    return (mrw_files){open_file, read_file, close_file, plugin, locate};
}

/* Windows opens a device for these, in any folder and with any extension. */
static bool is_device(const char *word)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul"};
    char stem[8];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(word, "."), word);
    if (strlen(stem) == 4 && stem[3] >= '0' && stem[3] <= '9') {
        stem[3] = '\0';
        return mrw_equal_ignoring_case(stem, "com") || mrw_equal_ignoring_case(stem, "lpt");
    }
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (mrw_equal_ignoring_case(stem, devices[i]))
            return true;
    return false;
}

bool output_read_name(const client_plugin *plugin, const char *word, output_name *name)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    size_t length = strlen(word);
    if (length == 0 || length >= sizeof name->text || strspn(word, allowed) < length ||
        word[0] == '.') {
        console_say(plugin,
                    "\"%s\" is not a plain file name: use 1 to 64 letters, digits, '_', '-' and "
                    "'.', with no folder and no '.' in front",
                    word);
        return false;
    }
    if (is_device(word)) {
        console_say(plugin, "\"%s\" is not a plain file name: Windows takes it for a device", word);
        return false;
    }
    memcpy(name->text, word, length + 1);
    return true;
}

output_path output_make_path(const client_plugin *plugin, const char *folder, const char *name,
                             const char *suffix)
{
    output_path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s%s%s", plugin->engine.game_directory(),
                          folder, name, suffix);
    if (length < 0 || (size_t)length >= sizeof path.text)
        path.text[0] = '\0';
    return path;
}

bool output_may_replace(const client_plugin *plugin, const output_path *path, const char *signature)
{
    FILE *file = fopen(path->text, "rb");
    if (!file && errno == ENOENT)
        return true;
    bool matches = file != NULL;
    for (; matches && *signature; signature++)
        matches = fgetc(file) == (unsigned char)*signature;
    if (file)
        fclose(file);
    if (!matches)
        console_say(plugin, "%s is left alone, as this command did not write it; use another name",
                    path->text);
    return matches;
}

/* A file that is being put together in memory, inside output_write. */
typedef struct buffer {
    char *bytes;
    size_t size, capacity;
} buffer;

static bool append(void *user, const char *bytes, size_t size)
{
    buffer *file = user;
    if (size > file->capacity - file->size) {
        size_t capacity = 2 * file->size + size;
        char *grown = realloc(file->bytes, capacity);
        if (!grown)
            return false;
        *file = (buffer){grown, file->size, capacity};
    }
    if (size > 0)
        memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return true;
}

bool output_write(const client_plugin *plugin, const output_path *path, output_filler *fill,
                  const void *source)
{
    if (!path->text[0]) {
        console_say(plugin, "cannot write a file: the path of the game's folder is too long");
        return false;
    }
    buffer file = {0};
    mrw_error error = {.code = MRW_ERROR_CANCELLED};
    bool filled = fill(source, (mrw_writer){append, &file}, &error);
    bool written = filled && mrw_replace_file(path->text, file.bytes, file.size, &error);
    free(file.bytes);
    if (written)
        console_say(plugin, "wrote %s", path->text);
    else if (filled)
        console_say(plugin, "%s", error.message);
    else
        console_say(plugin, "cannot write %s: %s", path->text,
                    error.code == MRW_ERROR_CANCELLED ? "out of memory" : error.message);
    return written;
}
