#include "installation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_FILES 64

watched_game watched;

void begin_installation(const char *suite)
{
    REQUIRE(chdir("/") == 0 && chdir(test_scratch_folder(suite)) == 0);
}

static bool ends_with(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

void install_archive(const char *path, const sample_entry *entries, size_t count)
{
    sample_buffer archive =
        (ends_with(path, ".pak") ? sample_write_pak : sample_write_pk3)(entries, count);
    test_write_file(".", path, archive.data, archive.size);
    free(archive.data);
}

void install_text(const char *path, const char *text)
{
    test_write_file(".", path, text, strlen(text));
}

void install(const char *files)
{
    char *words = strdup(files), *places[MAX_FILES];
    sample_entry all[MAX_FILES], entries[MAX_FILES];
    size_t count = 0;
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "), count++) {
        const char *colon = strchr(word, ':');
        REQUIRE(colon && count < MAX_FILES);
        places[count] = strndup(word, (size_t)(colon - word));
        all[count] = (sample_entry){.name = colon + 1, .data = word, .size = strlen(word)};
    }
    for (size_t i = 0; i < count; i++) {
        size_t entry_count = 0;
        for (size_t other = 0; other < count; other++) {
            if (strcmp(places[other], places[i]) == 0)
                entries[entry_count++] = all[other];
        }
        if (ends_with(places[i], ".pak") || ends_with(places[i], ".pk3"))
            install_archive(places[i], entries, entry_count);
        else
            test_write_file(places[i], all[i].name, all[i].data, all[i].size);
    }
    while (count > 0)
        free(places[--count]);
    free(words);
}

sample_buffer read_whole_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    sample_buffer whole = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        sample_append(&whole, block, size);
    fclose(file);
    REQUIRE(whole.data);
    return whole;
}

static void remember(void *user, mrw_log_level level, const char *message)
{
    (void)user, (void)level;
    size_t used = strlen(watched.log);
    snprintf(watched.log + used, sizeof watched.log - used, "%s\n", message);
}

mrw_game *try_game(mrw_game_desc desc)
{
    watched = (watched_game){.memory.failing_allocation = watched.memory.failing_allocation};
    if (!desc.directory) {
        desc.directory = "mod";
        mkdir(desc.directory, 0777);
    }
    desc.without_cache = !desc.cache;
    desc.allocator = test_allocator(&watched.memory);
    desc.log.write = remember;
    watched.game = mrw_game_create(&desc, &test_error);
    if (watched.game) {
        watched.files = mrw_game_get_files(watched.game);
        watched.info = mrw_game_get_info(watched.game);
    }
    return watched.game;
}

mrw_game *open_game(mrw_game_desc desc)
{
    watched.memory.failing_allocation = 0;
    assert_ok(try_game(desc));
    return watched.game;
}

void close_game(void)
{
    mrw_game_destroy(watched.game);
    assert_int_equal(watched.memory.live_bytes, 0);
}

const char *read_request(mrw_file_request request)
{
    static char content[4096];
    const mrw_files *files = &watched.files;
    uint64_t size;
    void *file = files->open(files->user, &request, &size, &test_error);
    if (!file)
        return NULL;
    REQUIRE(size < sizeof content);
    bool read = files->read(files->user, file, content, (size_t)size, &test_error);
    files->close(files->user, file);
    content[size] = '\0';
    return read ? content : NULL;
}

const char *read_name(const char *name)
{
    return read_request((mrw_file_request){.path = name});
}

const char *list_candidates(mrw_file_request request)
{
    static char list[4096];
    *list = '\0';
    mrw_game_find(watched.game, &request, &test_error);
    const mrw_candidate *each;
    for (uint32_t i = 0; (each = mrw_game_get_candidate(watched.game, i)); i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s%s:%s", i ? " " : "",
                 each->block ? "!" : "", each->place, each->name);
    return list;
}
