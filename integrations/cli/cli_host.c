#include "cli_host.h"

mrw_offscreen_api backend_option(void)
{
    return (mrw_offscreen_api)choice_option("backend", NAMES("any", "osmesa", "egl", "wgl"));
}

/* What a game warns of is no fault of a model's, so it is not counted. */
static void write_log(void *user, mrw_log_level level, const char *message)
{
    (void)user;
    (void)level;
    report("%s", message);
}

void open_game(cli_host *host, bool allows_disk_paths)
{
    if (!option("game")) {
        if (any_option(
                NAMES("base", "core", "map", "language", "hd", "addons", "low-violence", "cache")))
            die_of_usage("the options about a game need --game DIR");
        return;
    }
    const char *cache = option("cache");
    mrw_game_desc desc = {.directory = option("game"),
                          .base = option("base"),
                          .core.items = list_option("core"),
                          .language = option("language"),
                          .hd = option("hd") != NULL,
                          .addons = option("addons") != NULL,
                          .low_violence = option("low-violence") != NULL,
                          .allows_disk_paths = allows_disk_paths,
                          .without_cache = cache && strcmp(cache, "none") == 0,
                          .cache = cache,
                          .log.write = write_log,
                          .observer.read = note_input};
    while (desc.core.items[desc.core.count])
        desc.core.count++;
    mrw_error error;
    host->game = mrw_game_create(&desc, &error);
    if (!host->game)
        die("%s%s", error.code == MRW_ERROR_NOT_FOUND ? "--game " : "", error.message);
    host->files = mrw_game_get_files(host->game);
    or_die(mrw_game_set_map(host->game, option("map"), &error) || report_error(&error));
}

void open_renderer(cli_host *host, mrw_renderer_desc desc)
{
    static const uint32_t conventions[] = {MRW_SKINS_USUAL, MRW_SKINS_ALL, 0};
    int choice = choice_option("replacements", NAMES("usual", "all", "none"));
    open_game(host, true);
    desc.files = host->files;
    desc.log.write = report_log;
    desc.observer.read = note_input;
    mrw_error error;
    host->renderer = mrw_renderer_create(&desc, &error);
    or_die(host->renderer || report_error(&error));
    mrw_set_skin_conventions(host->renderer, conventions[choice]);
}

void start_gl(cli_host *host, const mrw_offscreen_desc *desc)
{
    mrw_error error;
    host->offscreen = mrw_offscreen_create(desc, &error);
    or_die((host->offscreen &&
            mrw_set_backend(host->renderer, mrw_offscreen_get_backend(host->offscreen), &error)) ||
           report_error(&error));
}

void close_host(cli_host *host)
{
    mrw_renderer_destroy(host->renderer);
    mrw_offscreen_destroy(host->offscreen);
    mrw_game_destroy(host->game);
}

const mrw_model_info *load_model(const cli_host *host, const char *path, const char *second_path,
                                 mrw_model_id *model)
{
    mrw_error error;
    *model = mrw_model_load(host->renderer, path, &error);
    if (mrw_model_is_null(*model) && error.code == MRW_ERROR_NOT_FOUND && second_path)
        *model = mrw_model_load(host->renderer, second_path, &error);
    if (mrw_model_is_null(*model))
        report_error(&error);
    return mrw_model_get_info(host->renderer, *model);
}

void use_game_folder(const cli_host *host, const char *path, const char *fallback)
{
    if (host->game)
        return;
    char found[PATH_SIZE];
    const char *folder = find_game_folder(path, found) ? found : path_beside(fallback, "");
    if (!mrw_set_material_directory(host->renderer, *folder ? folder : "./", NULL))
        or_exit(NULL);
}

void use_preset_folder(const cli_host *host, const char *path)
{
    char *on_disk = find_on_disk(path), folder[PATH_SIZE];
    if (find_game_folder(on_disk, folder))
        use_game_folder(host, on_disk, on_disk);
}

char *read_input(const cli_host *host, const char *name, size_t limit, size_t *size)
{
    if (!host->game) {
        note_input(NULL, name);
        return read_file(name, limit, size);
    }
    const mrw_files *files = &host->files;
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
