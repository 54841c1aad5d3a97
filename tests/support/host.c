#include "support/host.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static void remember(void *user, mrw_log_level level, const char *message)
{
    (void)level;
    test_host *host = user;
    host->log_count++;
    snprintf(host->last_log, sizeof host->last_log, "%s", message);
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    (void)error;
    test_host *host = user;
    void (*on_open)(test_host *) = host->on_open;
    host->on_open = NULL;
    host->opens++;
    if (on_open)
        on_open(host);
    for (size_t i = 0; i < host->files.count; i++) {
        if (strcasecmp(host->files.files[i].name, request->path) == 0) {
            *size = host->files.files[i].size;
            return &host->files.files[i];
        }
    }
    return NULL;
}

static bool read_file(void *user, void *file, void *destination, size_t size, mrw_error *error)
{
    (void)user;
    (void)error;
    memcpy(destination, ((const mrw_memory_file *)file)->data, size);
    return true;
}

static void close_file(void *user, void *file)
{
    (void)user;
    (void)file;
}

void test_host_open(test_host *host, mrw_mock_desc mock, mrw_renderer_desc renderer)
{
    *host = (test_host){.mock = mrw_mock_create(&mock)};
    REQUIRE(host->mock);
    renderer.backend = mrw_mock_get_backend(host->mock);
    renderer.allocator = test_allocator(&host->memory);
    renderer.log = (mrw_log){remember, host};
    if (!renderer.files.open && !renderer.directory)
        renderer.files = (mrw_files){open_file, read_file, close_file, host, NULL};
    host->renderer = mrw_renderer_create(&renderer, &test_error);
    assert_ok(host->renderer);
    host->totals = mrw_mock_get_totals(host->mock);
    host->stats = mrw_get_stats(host->renderer);
}

void test_host_close(test_host *host)
{
    mrw_renderer_destroy(host->renderer);
    mrw_mock_check_leaks(host->mock);
    if (mrw_mock_get_violation(host->mock))
        test_stop(mrw_mock_get_violation(host->mock), __FILE__, __LINE__);
    mrw_mock_destroy(host->mock);
    sample_files_free(&host->files);
    assert_int_equal(host->memory.live_bytes, 0);
}

mrw_model_id test_host_model(test_host *host, const char *name, const char *letters)
{
    return test_load_files(host->renderer, test_write_meshes(name, letters));
}

void test_host_serve(test_host *host, sample_files files)
{
    sample_files_free(&host->files);
    host->files = files;
}

void test_host_reset(test_host *host)
{
    mrw_mock_clear(host->mock);
    mrw_reset_stats(host->renderer);
}

void test_host_require_true_stats(const test_host *host)
{
    uint64_t ends = 0;
    for (size_t i = 0; i < MRW_MAX_REASONS; i++)
        ends += host->stats->batch_ends[i];
    assert_int_equal(ends, host->totals->draw_calls);
    assert_int_equal(host->stats->draw_calls, host->totals->draw_calls);
    assert_int_equal(host->stats->triangles_submitted, host->totals->triangles);
    assert_int_equal(host->stats->bytes_uploaded, host->totals->bytes_uploaded);
}

void test_host_begin(test_host *host)
{
    assert_ok(mrw_begin_pass(host->renderer, &(mrw_pass_desc){0}, &test_error));
}

void test_host_draw(test_host *host, mrw_model_id model)
{
    assert_ok(mrw_draw(host->renderer, &(mrw_draw_desc){.model = model}, &test_error));
}

void test_host_end(test_host *host)
{
    assert_ok(mrw_end_pass(host->renderer, &test_error));
}

void test_host_frame(test_host *host, mrw_model_id model)
{
    test_host_reset(host);
    test_host_begin(host);
    test_host_draw(host, model);
    test_host_end(host);
}

const mrw_mock_record *test_host_record(const test_host *host, mrw_command command, size_t n)
{
    for (size_t i = 0;; i++) {
        const mrw_mock_record *record = mrw_mock_get_record(host->mock, i);
        REQUIRE(record);
        if (record->command == command && n-- == 0)
            return record;
    }
}
