/* A game's folders, archives and index cache on Windows. */
#include "../proxy/check.h"

#include <archive_writer.h>
#include <marrow/game.h>

#include <direct.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CACHE "hl\\cache\\game.index"

static mrw_error error, last_logged;

static void save(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(data, size, 1, file) == 1 && fclose(file) == 0, path);
}

static void save_pak(const char *content)
{
    sample_entry entry = {"models/a.mdl", content, .size = strlen(content)};
    sample_buffer pak = sample_write_pak(&entry, 1);
    save("hl/valve/PAK0.PAK", pak.data, pak.size);
    free(pak.data);
}

static void remember(void *user, mrw_log_level level, const char *message)
{
    (void)user, (void)level;
    snprintf(last_logged.message, sizeof last_logged.message, "%s", message);
}

static void expect_content(mrw_game *game, const char *name, const char *expected)
{
    char content[16] = "";
    uint64_t size;
    mrw_files files = mrw_game_get_files(game);
    void *file = files.open(game, &(mrw_file_request){.path = name}, &size, &error);
    CHECK(file && size == strlen(expected), error.message);
    CHECK(files.read(game, file, content, (size_t)size, &error), error.message);
    CHECK(strcmp(content, expected) == 0, content);
    files.close(game, file);
}

static void start(const char *directory, uint32_t archives_opened, const char *content)
{
    mrw_game_desc desc = {.directory = directory, .cache = CACHE, .log.write = remember};
    mrw_game *game = mrw_game_create(&desc, &error);
    CHECK(game, error.message);
    CHECK(mrw_game_get_info(game)->archives_opened == archives_opened, directory);
    expect_content(game, "MODELS\\A.mdl", content);
    expect_content(game, "models/b.mdl", "loose");
    expect_content(game, "models/c.mdl", "zipped");
    CHECK(strstr(last_logged.message, "x.pk3: it is cut short or damaged"), last_logged.message);
    mrw_game_destroy(game);
}

static void a_game_is_read_cold_warm_and_after_a_change(void)
{
    const char *folders[] = {"hl", "hl/valve", "hl/mod", "hl/mod/Models"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        _mkdir(folders[i]);
    remove(CACHE);
    save("hl/mod/Models/B.mdl", "loose", 5);
    save("hl/mod/x.pk3", "PK", 2);
    sample_buffer pk3 =
        sample_write_pk3(&(sample_entry){"models/c.mdl", "zipped", 6, .method = 8}, 1);
    save("hl/mod/y.pk3", pk3.data, pk3.size);
    free(pk3.data);
    save_pak("line\r\n");
    start("hl\\MOD\\", 3, "line\r\n");
    start("hl/mod/models/..", 0, "line\r\n");
    save_pak("changed");
    start("hl/mod", 1, "changed");
    start("hl/mod", 0, "changed");
}

int main(void)
{
    RUN(a_game_is_read_cold_warm_and_after_a_change);
    return 0;
}
