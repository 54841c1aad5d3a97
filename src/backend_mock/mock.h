/* The command table as a recording, validating, fault-injecting double. It is a library of its own,
 * so of the core it uses only headers and the public API. An illegal command is a violation to
 * report, never an assertion. */
#ifndef MRW_BACKEND_MOCK_MOCK_H
#define MRW_BACKEND_MOCK_MOCK_H

#include <marrow/mock.h>

#include "core/gpu/commands.h"

/* Above any name that a host would make up for a framebuffer or a skin of its own. */
#define FIRST_NAME 0x40000000u

/* Which command of all that the mock was given. */
typedef struct command_place {
    mrw_command command;
    uint64_t index, clears;
} command_place;

/* A GL object, alive or deleted. The mock owns it. */
typedef struct mock_object {
    mrw_object_kind kind;
    bool alive;
    command_place creation;
    uint64_t size;  /* in bytes */
    void *streamed; /* a buffer's mapping or last streamed bytes, for reading indirect draws */
    size_t streamed_size;
    mrw_texture_layout layout;                            /* a texture's */
    mrw_vertex_layout arrays;                             /* a vertex array's */
    mrw_gpu_name color, depth;                            /* a framebuffer's */
    uint64_t time;                                        /* a query's */
    uint8_t sampled_units[MRW_UNIT_COUNT], sampler_count; /* these three are a program's */
    char label[80];
} mock_object;

/* What the current run has set. */
typedef struct run_state {
    bool open;
    bool has_raster;
    mrw_raster raster;
    mrw_gpu_name program, vertex_array;
    bool bound_units[MRW_UNIT_COUNT];
} run_state;

/* Such as "buffer 1". It is spelled at once, since a new context gives the name to another. */
typedef struct object_text {
    char text[32];
} object_text;

/* A command. The mock owns it. */
typedef struct mock_record {
    mrw_mock_record shown;
    object_text object;
} mock_record;

/* The backend, its objects and its records. The host owns it. */
struct mrw_mock {
    mrw_backend base;
    bool records_kept;
    bool current;
    uint64_t creations_until_failure; /* 0 for never */

    mock_object *objects; /* by name, from FIRST_NAME; a name is not reused within a context */
    size_t object_count, object_capacity;
    run_state run;
    /* The run's too, but too large to zero for each, which the null backend would feel. */
    mrw_target target;
    mrw_mock_texture textures[MRW_UNIT_COUNT]; /* of its bound units */
    mrw_screen screen;
    uint64_t time; /* on the GPU, in nanoseconds */
    uint32_t fence_latency;

    mrw_mock_totals totals;
    uint64_t clears;
    mrw_command command; /* these two are of the latest command, for a violation */
    mrw_gpu_name object;
    char violation[256];

    mock_record *records;
    size_t record_count, record_capacity;
    mrw_mock_draw **draws;
    size_t draw_count, draw_capacity;
    void **blocks; /* all that the records point to */
    size_t block_count, block_capacity;
    bool out_of_memory; /* so nothing more is recorded until the next clear */

    mrw_range_label *labels; /* of the next draw call, or of the one under way */
    size_t label_count, label_capacity;
    mrw_mock_draw *draw; /* of the latest call, or NULL if it was not kept */
    char *text;
};

static inline mrw_mock *mock_of(mrw_backend *backend)
{
    return (mrw_mock *)backend;
}

/* NULL for 0, and for a name that the mock never gave out, which is the host's. */
static inline mock_object *object_named(const mrw_mock *mock, mrw_gpu_name name)
{
    return name - FIRST_NAME < mock->object_count ? &mock->objects[name - FIRST_NAME] : NULL;
}

static inline bool is_multi_draw(mrw_command command)
{
    return command == MRW_COMMAND_MULTI_DRAW || command == MRW_COMMAND_MULTI_DRAW_INDIRECT;
}

/* records.c */

object_text mrw_mock_spell_object(const mrw_mock *mock, mrw_gpu_name name);

/* Counts a violation by the latest command. */
void mrw_mock_report(mrw_mock *mock, mrw_gpu_name object, const char *fault);

/* Both report unless `holds`, and return it. The second blames the command's own object. */
static inline bool mrw_mock_expect_of(mrw_mock *mock, bool holds, mrw_gpu_name object,
                                      const char *fault)
{
    if (!holds)
        mrw_mock_report(mock, object, fault);
    return holds;
}

static inline bool mrw_mock_expect(mrw_mock *mock, bool holds, const char *fault)
{
    return mrw_mock_expect_of(mock, holds, mock->object, fault);
}

/* As the core's MRW_RESERVE, but with realloc. */
#define MOCK_RESERVE(array, capacity, needed)                                                      \
    mrw_mock_reserve((void *)&(array), &(capacity), needed,                                        \
                     sizeof *(array) /* NOLINT(bugprone-sizeof-expression) */)
bool mrw_mock_reserve(void *array, size_t *capacity, size_t needed, size_t size);

/* Reports unless memory was `found`. False from the first failure on, so that no record with a hole
 * in it is ever shown. */
bool mrw_mock_check_memory(mrw_mock *mock, bool found);

/* Counts and records a command, and checks that it may be issued now. */
void mrw_mock_issue(mrw_mock *mock, mrw_mock_record record);

void mrw_mock_label_range(mrw_backend *backend, const mrw_range_label *label);

/* The latest command is a draw call: keeps it, with its labels and the state in force. */
void mrw_mock_keep_draw(mrw_mock *mock, const char *program);

/* Holds that call's labels, from `first` on, to what it really draws. */
void mrw_mock_keep_range(mrw_mock *mock, mrw_indirect_draw drawn, uint32_t first);

#endif
