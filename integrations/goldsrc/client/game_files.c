#include "client/game_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Xash3D cuts a longer path short, and so would open another file. */
enum {
    LONGEST_PATH = 255
};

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
