/* The command table as a recording, validating, fault-injecting double. It is a library of its own,
 * so it uses nothing of the core's but headers. */
#ifndef MRW_BACKEND_MOCK_MOCK_H
#define MRW_BACKEND_MOCK_MOCK_H

#include "core/gpu/commands.h"

#include <marrow/mock.h>

#define MRW_MOCK_DRAW_NS 1000u

/* Above any name that a host would make up for a framebuffer or a skin of its own. */
#define MRW_MOCK_FIRST_NAME 0x40000000u

typedef struct mrw_mock_object {
    mrw_object_kind kind;
    bool alive;
    uint64_t size;  /* in bytes */
    void *streamed; /* a buffer's mapping or last streamed bytes, for reading indirect draws */
    size_t streamed_size;
    mrw_texture_layout layout;          /* a texture's */
    mrw_vertex_layout arrays;           /* a vertex array's */
    mrw_gpu_name color, depth;          /* a framebuffer's */
    uint64_t time;                      /* a query's */
    bool sampled_units[MRW_UNIT_COUNT]; /* a program's */
} mrw_mock_object;

/* What the current run has set. */
typedef struct mrw_mock_run {
    bool open;
    bool has_raster;
    bool can_redirect;
    mrw_gpu_name program, vertex_array;
    bool bound_units[MRW_UNIT_COUNT];
} mrw_mock_run;

struct mrw_mock {
    mrw_backend base;
    mrw_commands commands;
    bool records_kept;
    bool current;
    uint64_t creations_until_failure; /* 0 for never */

    mrw_mock_object *objects; /* by name - 1; a name is not reused within a context */
    size_t object_count, object_capacity;
    mrw_mock_run run;
    mrw_screen screen;
    uint64_t time; /* on the GPU, in nanoseconds */
    uint32_t fence_latency;

    mrw_mock_totals totals;
    mrw_mock_record *records;
    size_t record_count, record_capacity;
    char violation[256];
};

static inline mrw_mock *mrw_mock_self(mrw_backend *backend)
{
    return (mrw_mock *)backend;
}

/* Counts a violation unless `holds`, and returns it. */
bool mrw_mock_expect(mrw_mock *mock, bool holds, mrw_command command, const char *fault);

/* Counts and records a command, and checks that it may be issued now. */
void mrw_mock_note(mrw_mock *mock, mrw_mock_record record);

/* NULL, and a violation, unless the name is a live object of this kind. */
mrw_mock_object *mrw_mock_find(mrw_mock *mock, mrw_command command, mrw_object_kind kind,
                               mrw_gpu_name name);

/* 0 if the mock was told to fail. */
mrw_gpu_name mrw_mock_create_object(mrw_mock *mock, mrw_command command, mrw_mock_object object);

/* Checks a framebuffer, which may be the host's own: 0, or a name that the mock never gave out. */
void mrw_mock_check_framebuffer(mrw_mock *mock, mrw_command command, mrw_gpu_name framebuffer);

/* Room for one more item, or NULL. */
void *mrw_mock_grow(void *items, size_t count, size_t *capacity, size_t size);

void mrw_mock_add_resource_commands(mrw_commands *commands);
void mrw_mock_add_framebuffer_commands(mrw_commands *commands);
void mrw_mock_add_run_commands(mrw_commands *commands);

#endif
