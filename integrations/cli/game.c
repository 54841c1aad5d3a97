#include "game.h"

#include "output.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

static void write_log(void *user, mrw_log_level level, const char *message)
{
    (void)user;
    (void)level;
    report("%s", message);
}

bool open_game(game_options *game)
{
    if (!game->directory) {
        bool needs_game = game->base || game->core[0] || game->map || game->language || game->hd ||
                          game->addons || game->low_violence || game->cache;
        return !needs_game || FAIL("the options about a game need --game DIR");
    }
    mrw_game_desc desc = {.directory = game->directory,
                          .base = game->base,
                          .core.items = game->core,
                          .language = game->language,
                          .hd = game->hd != NULL,
                          .addons = game->addons != NULL,
                          .low_violence = game->low_violence != NULL,
                          .allows_disk_paths = !game->is_exclusive,
                          .without_cache = game->cache && strcmp(game->cache, "none") == 0,
                          .cache = game->cache,
                          .log.write = write_log,
                          .observer.read = note_input};
    while (game->core[desc.core.count])
        desc.core.count++;
    mrw_error error;
    game->opened = mrw_game_create(&desc, &error);
    if (!game->opened)
        return FAIL("%s%s", error.code == MRW_ERROR_NOT_FOUND ? "--game " : "", error.message);
    game->files = mrw_game_get_files(game->opened);
    return mrw_game_set_map(game->opened, game->map, &error) || report_error(&error);
}

mrw_renderer *create_game_renderer(game_options *game, mrw_renderer_desc desc)
{
    static const char *const names[] = {"usual", "all", "none", NULL};
    static const uint32_t conventions[] = {MRW_SKINS_USUAL, MRW_SKINS_ALL, 0};
    int choice = 0;
    if (!parse_choice("replacements", game->replacements, names, &choice) || !open_game(game))
        return NULL;
    desc.files = game->files;
    mrw_renderer *renderer = create_renderer(&desc);
    if (renderer)
        mrw_set_skin_conventions(renderer, conventions[choice]);
    return renderer;
}

void close_game(game_options *game)
{
    mrw_game_destroy(game->opened);
}

void use_game_folder(mrw_renderer *renderer, const game_options *game, const char *path,
                     const char *fallback)
{
    if (game->opened)
        return;
    char folder[PATH_SIZE];
    if (!find_game_folder(path, folder)) {
        int length = (int)folder_length(fallback);
        snprintf(folder, sizeof folder, "%.*s", length ? length : 2, length ? fallback : "./");
    }
    if (!mrw_set_material_directory(renderer, folder, NULL))
        or_exit(NULL);
}

void use_preset_folder(mrw_renderer *renderer, const game_options *game, const char *path)
{
    char *on_disk = find_on_disk(path), folder[PATH_SIZE];
    if (find_game_folder(on_disk, folder))
        use_game_folder(renderer, game, on_disk, on_disk);
    free(on_disk);
}

char *read_input(const game_options *game, const char *name, size_t limit, size_t *size)
{
    if (!game->opened) {
        note_input(NULL, name);
        return read_file(name, limit, size);
    }
    const mrw_files *files = &game->files;
    mrw_error error = {MRW_ERROR_LIMIT, "it is too large"};
    uint64_t length = 0;
    void *file = files->open(files->user, &(mrw_file_request){.path = name}, &length, &error);
    *size = (size_t)length;
    char *bytes = file && length <= limit ? allocate(*size + 1, 1) : NULL;
    bool whole = bytes && files->read(files->user, file, bytes, *size, &error);
    if (file)
        files->close(files->user, file);
    if (whole)
        return bytes;
    report("%s: %s", name, error.message);
    free(bytes);
    return NULL;
}
