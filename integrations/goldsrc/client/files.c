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

/* An open file. The engine owns the bytes until it is closed. */
typedef struct game_file {
    uint8_t *bytes;
    size_t size, position;
} game_file;

/* A server names the models, and GoldSrc opens whatever it is asked to. */
static bool stays_in_game(const char *path)
{
    if (*path == '/' || *path == '\\' || strchr(path, ':'))
        return false;
    while (*path) {
        size_t length = strcspn(path, "/\\");
        if (length == 2 && strncmp(path, "..", 2) == 0)
            return false;
        path += length + (path[length] != '\0');
    }
    return true;
}

static void *refuse(mrw_error *error, mrw_code code, const char *cause)
{
    error->code = code;
    snprintf(error->message, sizeof error->message, "%s", cause);
    return NULL;
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    const engine_client_api *engine = user;
    const char *path = request->path;
    if (!stays_in_game(path))
        return refuse(error, MRW_ERROR_UNREADABLE, "the path leaves the game's folders");
    if (strlen(path) > LONGEST_PATH)
        return refuse(error, MRW_ERROR_LIMIT, "the path is longer than 255 bytes");

    int length = 0;
    uint8_t *bytes = engine->load_file(path, ENGINE_LOAD_FOR_CALLER, &length);
    if (!bytes)
        return NULL;
    game_file *file = malloc(sizeof *file);
    if (!file) {
        engine->free_file(bytes);
        return refuse(error, MRW_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    *file = (game_file){.bytes = bytes, .size = length > 0 ? (size_t)length : 0};
    *size = file->size;
    return file;
}

static bool read_file(void *user, void *handle, void *destination, size_t size, mrw_error *error)
{
    (void)user;
    (void)error;
    game_file *file = handle;
    if (size > file->size - file->position)
        return false;
    memcpy(destination, file->bytes + file->position, size);
    file->position += size;
    return true;
}

static void close_file(void *user, void *handle)
{
    const engine_client_api *engine = user;
    game_file *file = handle;
    engine->free_file(file->bytes);
    free(file);
}

/* The engines write to the mod's own folder too. */
static bool locate(void *user, const char *path, char *located, size_t size, mrw_error *error)
{
    const engine_client_api *engine = user;
    int length = snprintf(located, size, "%s/%s", engine->game_directory(), path);
    if (!stays_in_game(path))
        refuse(error, MRW_ERROR_UNWRITABLE, "the path leaves the game's folders");
    else if (length < 0 || (size_t)length >= size)
        refuse(error, MRW_ERROR_LIMIT, "the path of the game's folder is too long");
    else
        return true;
    return false;
}

mrw_files game_files(engine_client_api *engine)
{
    return (mrw_files){open_file, read_file, close_file, engine, locate};
}

/* Windows opens a device for these, in any folder and with any extension. */
static bool is_device(const char *word)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul"};
    char stem[8];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(word, "."), word);
    if (strlen(stem) == 4 && stem[3] >= '0' && stem[3] <= '9') {
        stem[3] = '\0';
        return console_word_is(stem, "com") || console_word_is(stem, "lpt");
    }
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (console_word_is(stem, devices[i]))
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
