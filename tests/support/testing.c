#include "support/testing.h"

#include <ftw.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

mrw_error test_error;

void test_stop(const char *message, const char *file, int line)
{
    _assert_true(false, message, file, line);
    abort();
}

void test_check_contains(const char *text, const char *words, const char *file, int line)
{
    if (text && strstr(text, words))
        return;
    char message[4096];
    snprintf(message, sizeof message, "\"%s\" is not in \"%s\"", words, text ? text : "(null)");
    test_stop(message, file, line);
}

void test_check_failure(bool succeeded, mrw_code code, const char *words, const char *file,
                        int line)
{
    if (succeeded)
        test_stop("the call succeeded", file, line);
    test_check_contains(test_error.message, words, file, line);
    _assert_int_equal(test_error.code, code, file, line);
}

static void *allocate(void *user, size_t size)
{
    test_memory *memory = user;
    void *block = ++memory->allocations == memory->failing_allocation ? NULL : malloc(size);
    memory->live_blocks += block != NULL;
    memory->live_bytes += malloc_usable_size(block);
    return block;
}

static void release(void *user, void *block)
{
    test_memory *memory = user;
    memory->live_blocks--;
    memory->live_bytes -= malloc_usable_size(block);
    free(block);
}

mrw_allocator test_allocator(test_memory *memory)
{
    return (mrw_allocator){allocate, release, memory};
}

uint32_t test_random(uint32_t *seed)
{
    *seed = *seed * 1664525u + 1013904223u;
    return *seed;
}

uint32_t test_random_below(uint32_t *seed, size_t limit)
{
    return (uint32_t)((uint64_t)test_random(seed) * limit >> 32);
}

double test_random_between(uint32_t *seed, double low, double high)
{
    return low + (high - low) * (test_random(seed) >> 8) / 0x1p24;
}

mrw_model_id test_load_files(mrw_renderer *renderer, sample_files files)
{
    mrw_model_id model = mrw_model_load_memory(renderer, files.files, files.count, &test_error);
    sample_files_free(&files);
    assert_ok(!mrw_model_is_null(model));
    return model;
}

void test_skip_program(const char *reason)
{
    printf("Skipped: %s\n", reason);
    exit(77);
}

const char *test_data_folder(void)
{
    const char *folder = getenv("MARROW_TEST_DATA");
    if (!folder || !*folder)
        test_skip_program("MARROW_TEST_DATA is not set");
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

const char *test_scratch_folder(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", TEST_SCRATCH_ROOT, name);
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    make_parents(path);
    REQUIRE(mkdir(path, 0777) == 0);
    return path;
}

void test_write_file(const char *folder, const char *name, const void *data, size_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    make_parents(path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    bool written = fwrite(data, 1, size, file) == size;
    REQUIRE(fclose(file) == 0 && written);
}

void test_set_disk_full(bool full)
{
    struct rlimit limit;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    limit.rlim_cur = full ? 16 : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}
