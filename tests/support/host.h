/* A host for tests that need no pixels: a renderer on the mock, with an allocator that counts and
 * fails, a log that remembers, and files in memory. */
#ifndef TESTS_SUPPORT_HOST_H
#define TESTS_SUPPORT_HOST_H

#include "support/shapes.h"
#include "support/testing.h"

typedef struct test_host test_host;

struct test_host {
    mrw_mock *mock;
    mrw_renderer *renderer;
    const mrw_mock_totals *totals;
    const mrw_stats *stats;

    test_memory memory;
    size_t log_count;
    char last_log[1024];

    sample_files files; /* what the renderer can open; freed with the host */
    size_t opens;
    void (*on_open)(test_host *host); /* runs once, inside the next open */
};

/* Fills in the backend, allocator and log of `renderer`, and its files unless it has a source. */
void test_host_open(test_host *host, mrw_mock_desc mock, mrw_renderer_desc renderer);

/* Destroys the renderer, and fails on any leak, or any violation that the mock saw. */
void test_host_close(test_host *host);

/* Defines a test that is given an open `host`, with default settings. */
#define HOST_TEST(name)                                                                            \
    static void name##_body(test_host *host);                                                      \
    TEST(name)                                                                                     \
    {                                                                                              \
        test_host opened;                                                                          \
        test_host_open(&opened, (mrw_mock_desc){0}, (mrw_renderer_desc){0});                       \
        name##_body(&opened);                                                                      \
        test_host_close(&opened);                                                                  \
    }                                                                                              \
    static void name##_body(test_host *host)

/* Loads test_write_meshes. */
mrw_model_id test_host_model(test_host *host, const char *name, const char *letters);

/* Replaces the files that the renderer can open. */
void test_host_serve(test_host *host, sample_files files);

/* Zeroes the counts of the renderer and the mock. */
void test_host_reset(test_host *host);

/* Fails unless the renderer has counted the calls, triangles and bytes that the mock got. */
void test_host_require_true_stats(const test_host *host);

/* The calls of a frame, each of which must succeed. */
void test_host_begin(test_host *host);
void test_host_draw(test_host *host, mrw_model_id model);
void test_host_end(test_host *host);

/* Resets, then draws one model in a pass of its own. */
void test_host_frame(test_host *host, mrw_model_id model);

/* The nth record of this command since the last reset, which must exist. */
const mrw_mock_record *test_host_record(const test_host *host, mrw_command command, size_t n);

#endif
