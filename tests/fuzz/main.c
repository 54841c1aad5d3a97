/* marrow-fuzz TARGET [OPTION]... CORPUS: writes the target's seeds into the folder CORPUS, and
 * hands over to libFuzzer. Given a file in its place, it runs that one input. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*run)(const uint8_t *data, size_t size));
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static const fuzz_target *const targets[] = {&fuzz_models,
                                             &fuzz_materials,
                                             &fuzz_manifests,
                                             &fuzz_edits,
                                             &fuzz_images,
                                             &fuzz_wire,
                                             &fuzz_backdrops,
                                             &fuzz_scenes,
                                             &fuzz_archives,
                                             &fuzz_caches,
                                             &fuzz_reports,
                                             &fuzz_skins,
                                             NULL};
static const char SEPARATOR[] = "=next file=";
#define SEPARATOR_SIZE (sizeof SEPARATOR - 1)

typedef struct fuzz_input {
    mrw_memory_file files[FUZZ_MAX_FILES];
    size_t count;
} fuzz_input;

static const fuzz_target *target;
static const char *corpus;

static const uint8_t *find_separator(const uint8_t *at, const uint8_t *end)
{
    for (; at < end && (at = memchr(at, SEPARATOR[0], (size_t)(end - at))); at++) {
        if ((size_t)(end - at) >= SEPARATOR_SIZE && memcmp(at, SEPARATOR, SEPARATOR_SIZE) == 0)
            return at;
    }
    return NULL;
}

static fuzz_input split(const uint8_t *data, size_t size)
{
    fuzz_input input = {0};
    const uint8_t *end = data + size;
    while (data && input.count < FUZZ_MAX_FILES && target->files[input.count].name) {
        const uint8_t *mark = find_separator(data, end);
        input.files[input.count] = (mrw_memory_file){target->files[input.count].name, data,
                                                     (size_t)((mark ? mark : end) - data)};
        input.count++;
        data = mark ? mark + SEPARATOR_SIZE : NULL;
    }
    return input;
}

void fuzz_seed(const mrw_memory_file *files, size_t count)
{
    static char input[FUZZ_MAX_INPUT];
    static unsigned serial;
    char *end = input;
    for (size_t i = 0; i < count; i++) {
        size_t size = files[i].size;
        REQUIRE((size_t)(end - input) + size + SEPARATOR_SIZE <= sizeof input);
        memcpy(end, files[i].data, size);
        if (target->files[i].format == FUZZ_JSON) {
            for (char *quote = end; (quote = memchr(quote, '\'', (size_t)(end + size - quote)));)
                *quote = '"';
            fuzz_learn_json(end, size);
        }
        memcpy(end + size, SEPARATOR, SEPARATOR_SIZE);
        end += size + (i + 1 < count ? SEPARATOR_SIZE : 0);
    }
    char name[32];
    snprintf(name, sizeof name, "seed-%u", serial++);
    test_write_file(corpus, name, input, (size_t)(end - input));
}

const char *fuzz_write_file(const char *name, const mrw_memory_file *file)
{
    static char folder[2048], path[4096];
    if (!*folder) {
        snprintf(path, sizeof path, "fuzz-%s", target->name);
        snprintf(folder, sizeof folder, "%s", test_scratch_folder(path));
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    /* A file system may flush a file that is overwritten. */
    remove(path);
    if (file)
        test_write_file(folder, name, file->data, file->size);
    return path;
}

bool fuzz_check_verdict(bool succeeded)
{
    REQUIRE(succeeded || (test_error.code != MRW_OK && test_error.message[0]));
    return succeeded;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static uint8_t changed[FUZZ_MAX_INPUT];
    fuzz_input input = split(data, size);
    if (input.count == 0 || room > sizeof changed || size > room)
        return size;
    /* The first file is the one that matters most. */
    size_t index = seed % 3 == 0 ? 0 : seed / 3 % input.count;
    const mrw_memory_file *file = &input.files[index];
    size_t start = (size_t)((const uint8_t *)file->data - data), rest = size - start - file->size;
    memcpy(changed, file->data, file->size);
    size_t new_size =
        fuzz_mutate(target->files[index].format, changed, file->size, room - start - rest, seed);
    memmove(data + start + new_size, data + start + file->size, rest);
    memcpy(data + start, changed, new_size);
    return start + new_size + rest;
}

static int run(const uint8_t *data, size_t size)
{
    /* The size picks the settings, so that each is met without being searched for. */
    mrw_mock_desc driver = {.only_gl33 = size % 5 == 1};
    mrw_renderer_desc settings = {.shading = size & 1 ? MRW_SHADING_XASH3D : MRW_SHADING_GOLDSRC,
                                  .mipmaps = (mrw_mipmaps)(size % 3),
                                  .schedule = size % 5 == 2 ? MRW_SCHEDULE_PER_PACKET : 0};
    static test_host host;
    static unsigned runs;
    if (runs++ == 0)
        test_host_open(&host, driver, settings);
    fuzz_input input = split(data, size);
    for (size_t i = 0; i < input.count; i++)
        fixture_serve(&host, input.files[i].name, input.files[i].data, input.files[i].size);
    target->run(&host);
    mrw_change_map(host.renderer);
    mrw_reload_materials(host.renderer, NULL);
    test_host_serve(&host, (sample_files){0});
    mrw_mock_clear(host.mock);
    if (!target->shares_renderer || runs == 100 || mrw_mock_get_violation(host.mock)) {
        test_host_close(&host);
        runs = 0;
    }
    return 0;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 2 && targets[i]; i++)
        target = strcmp(argv[1], targets[i]->name) == 0 ? targets[i] : target;
    if (!target) {
        for (size_t i = 0; targets[i]; i++)
            puts(targets[i]->name);
        return argc > 1 ? 2 : 0;
    }
    /* A failed check then prints its message, and libFuzzer keeps the input. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    struct stat status;
    corpus = argv[argc - 1];
    if (stat(corpus, &status) != 0 || S_ISDIR(status.st_mode))
        target->write_seeds();

    char longest[32];
    snprintf(longest, sizeof longest, "-max_len=%d", FUZZ_MAX_INPUT);
    argv[1] = longest;
    return LLVMFuzzerRunDriver(&argc, &argv, run);
}
