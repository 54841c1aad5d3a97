/* A fuzz target is given a few files. One input of libFuzzer holds them all, in order. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "preview/fixtures.h"

#include <string.h>

#define FUZZ_MAX_FILES 4
#define FUZZ_MAX_INPUT 16384

/* How a file is best changed. */
typedef enum fuzz_format {
    FUZZ_BYTES,
    FUZZ_FIELDS, /* binary, with offsets that an insertion would break */
    FUZZ_WORDS,
    FUZZ_JSON
} fuzz_format;

typedef struct fuzz_target {
    const char *name;
    struct {
        const char *name;
        fuzz_format format;
    } files[FUZZ_MAX_FILES];
    void (*write_seeds)(void); /* with fuzz_seed */
    /* The host serves the files, of which the last may be missing. Closing it checks for leaks and
     * illegal GL commands. */
    void (*run)(test_host *host);
    /* Reading the built-in manifests costs more than a run, so one renderer serves many. */
    bool shares_renderer;
} fuzz_target;

extern const fuzz_target fuzz_models, fuzz_materials, fuzz_manifests, fuzz_edits, fuzz_images,
    fuzz_wire, fuzz_backdrops, fuzz_scenes, fuzz_archives, fuzz_caches, fuzz_reports, fuzz_skins;

/* JSON in a seed is written with single quotes. */
void fuzz_seed(const mrw_memory_file *files, size_t count);
#define FUZZ_SEED(...)                                                                             \
    fuzz_seed((mrw_memory_file[]){__VA_ARGS__}, COUNT_OF(((mrw_memory_file[]){__VA_ARGS__})))

static inline mrw_memory_file fuzz_text(const char *text)
{
    return (mrw_memory_file){.data = text, .size = strlen(text)};
}

/* For parsers that read the disk. It writes in the target's own folder, or with NULL removes the
 * file. The absolute path lasts until the next call. */
const char *fuzz_write_file(const char *name, const mrw_memory_file *file);

/* Passes on a call's verdict, after checking that a failure came with a code and a sentence. */
#define SUCCEEDS(call) (test_error = (mrw_error){0}, fuzz_check_verdict(call))
bool fuzz_check_verdict(bool succeeded);

/* Offers the keys and values of a seed to fuzz_mutate. */
void fuzz_learn_json(const char *text, size_t size);

/* Changes a file in place, within `room` bytes, and returns its new size. */
size_t fuzz_mutate(fuzz_format format, uint8_t *data, size_t size, size_t room, unsigned seed);

#endif
