/* Recorders for finding out what a frame drew and what it cost. They are given numbers and names,
 * hold no packet, entity or model, and never draw, so they work with or without an engine.
 *
 * Threads: one at a time for each recorder. Two recorders share nothing. */
#ifndef MARROW_DIAGNOSTICS_H
#define MARROW_DIAGNOSTICS_H

#include <marrow/shading.h>
#include <marrow/stats.h>

MRW_BEGIN_DECLARATIONS

/* Where a recorder's text goes, in pieces with no terminator. It is the same in any locale. */
typedef struct mrw_writer {
    /* False ends the output with MRW_ERROR_CANCELLED. The recorder keeps its data. */
    bool (*write)(void *user, const char *text, size_t size);
    void *user;
} mrw_writer;

/* Nanoseconds that never run backwards. The default is mrw_clock_ns. */
typedef struct mrw_clock {
    uint64_t (*now_ns)(void *user);
    void *user;
} mrw_clock;

/* Something of the host's to note beside the results, such as a variable or the map. */
typedef struct mrw_setting {
    const char *name;
    const char *value;
} mrw_setting;

/* The dump: one frame, with a line for each body part. */

#define MRW_MAX_DUMP_PARTS 4096 /* more are only counted */
#define MRW_MAX_DUMP_REASONS 32 /* likewise */
#define MRW_DUMP_FIRST_LINE "# Marrow studio dump\n"

typedef struct mrw_dump mrw_dump;

/* One body part, and who drew it. The strings are borrowed for the length of a call. */
typedef struct mrw_part_report {
    const char *model;    /* its path */
    const char *submodel; /* its name */
    const char *refusal;  /* NULL if Marrow drew it; otherwise why the host did */
    uintptr_t header;     /* the address of the host's copy, to tell namesakes apart */
    int32_t entity;
    bool view_model;
    uint32_t forced_flags; /* MRW_TEXTURE_* */
    uint32_t render_effect;
    mrw_render_mode own_mode, effective_mode;
    float opacity; /* 0 to 1 */
    bool shell;
    uint8_t shell_amount;
    mrw_rgb shell_color;
    uint32_t mesh_count;
    mrw_light light;
    uint32_t entity_light_count; /* live ones that were offered to it */
    uint32_t material_meshes;    /* those that have a material, from any source */
    uint32_t server_meshes;      /* those whose material a server bound */
} mrw_part_report;

typedef struct mrw_dump_desc {
    bool wait_for_light; /* passes over frames that have no entity light */
    mrw_allocator allocator;
} mrw_dump_desc;

MRW_API mrw_dump *mrw_dump_create_sized(const mrw_dump_desc *desc, size_t desc_size,
                                        mrw_error *error);
MRW_API void mrw_dump_add_part_sized(mrw_dump *dump, const mrw_part_report *part, size_t part_size);

/* Starts on a frame. `desc` may be NULL. */
static inline mrw_dump *mrw_dump_create(const mrw_dump_desc *desc, mrw_error *error)
{
    return mrw_dump_create_sized(desc, sizeof *desc, error);
}

/* NULL is ignored. */
MRW_API void mrw_dump_destroy(mrw_dump *dump);

/* Copies the report. If memory runs out, mrw_dump_write says so. */
static inline void mrw_dump_add_part(mrw_dump *dump, const mrw_part_report *part)
{
    mrw_dump_add_part_sized(dump, part, sizeof *part);
}

/* Takes the frame's live lights. True if the dump has its frame, after which it ignores all input;
 * otherwise it starts on the next one. */
MRW_API bool mrw_dump_end_frame(mrw_dump *dump, const mrw_entity_light *lights,
                                uint32_t light_count);

/* Forgets what it has, and starts on a frame anew. */
MRW_API void mrw_dump_restart(mrw_dump *dump);

/* Fails until the dump has its frame. */
MRW_API bool mrw_dump_write(const mrw_dump *dump, const mrw_setting *settings,
                            uint32_t setting_count, mrw_writer writer, mrw_error *error);

/* The watch: whether entity lights, which are often gone within a frame, turn up at all. */

typedef struct mrw_light_watch mrw_light_watch;

typedef struct mrw_light_watch_desc {
    float seconds; /* from its creation; 0 means 10 */
    mrw_clock clock;
    mrw_allocator allocator;
} mrw_light_watch_desc;

typedef struct mrw_light_watch_totals {
    uint64_t frames;
    uint64_t lit_frames; /* those with an entity light */
    uint32_t most_at_once;
    mrw_entity_light last; /* the last light of the last lit frame */
} mrw_light_watch_totals;

MRW_API mrw_light_watch *mrw_light_watch_create_sized(const mrw_light_watch_desc *desc,
                                                      size_t desc_size, mrw_error *error);

/* `desc` may be NULL. */
static inline mrw_light_watch *mrw_light_watch_create(const mrw_light_watch_desc *desc,
                                                      mrw_error *error)
{
    return mrw_light_watch_create_sized(desc, sizeof *desc, error);
}

/* NULL is ignored. */
MRW_API void mrw_light_watch_destroy(mrw_light_watch *watch);

/* Takes a frame's live lights, unless the time is over. */
MRW_API void mrw_light_watch_add_frame(mrw_light_watch *watch, const mrw_entity_light *lights,
                                       uint32_t light_count);
MRW_API bool mrw_light_watch_is_over(const mrw_light_watch *watch);

/* Live totals, valid until the watch is destroyed, and the same as a line or two of text. */
MRW_API const mrw_light_watch_totals *mrw_light_watch_get_totals(const mrw_light_watch *watch);
MRW_API bool mrw_light_watch_write(const mrw_light_watch *watch, mrw_writer writer,
                                   mrw_error *error);

/* Phase capture: a row of times and counts for each view. It takes all its memory when it is
 * created, and neither allocates nor writes while it records. */

#define MRW_MAX_PHASES_VIEWS 16384
#define MRW_MAX_PHASES_DEPTH 8

typedef struct mrw_phases mrw_phases;

typedef struct mrw_phases_desc {
    /* From mrw_get_stats, and read only while recording. Without it the counts are 0. The CPU and
     * GPU totals need mrw_set_timing too. */
    const mrw_stats *stats;

    bool has_range; /* keeps only views of these demo frames, and stops after them */
    uint32_t first_demo_frame, last_demo_frame;

    const mrw_setting *settings; /* copied, for the metadata */
    uint32_t setting_count;
    mrw_clock clock;
    mrw_allocator allocator;
} mrw_phases_desc;

/* The host's own numbers for a view. */
typedef struct mrw_phases_view {
    uint64_t host_frame; /* views with the same number share one frame interval */
    uint64_t render_frame;
    uint32_t output; /* 0 for the main view */
    bool in_demo;    /* otherwise the demo frame is written as -1 */
    uint32_t demo_frame;
    double time, previous_time; /* the game's, in seconds */
} mrw_phases_view;

typedef enum mrw_phase {
    MRW_PHASE_OTHER, /* counts toward the view's time only */
    MRW_PHASE_WORLD,
    MRW_PHASE_OPAQUE,
    MRW_PHASE_TRANSPARENT
} mrw_phase;

typedef enum mrw_phases_state {
    MRW_PHASES_RECORDING,
    MRW_PHASES_STOPPED,
    MRW_PHASES_RANGE_ENDED,
    MRW_PHASES_TOO_MANY_VIEWS, /* these two are overflows */
    MRW_PHASES_TOO_DEEP
} mrw_phases_state;

typedef struct mrw_phases_status {
    mrw_phases_state state;
    uint32_t views;
    uint32_t complete_views; /* those that were ended, with no reset of the stats on the way */
} mrw_phases_status;

MRW_API mrw_phases *mrw_phases_create_sized(const mrw_phases_desc *desc, size_t desc_size,
                                            mrw_error *error);
MRW_API void mrw_phases_begin_view_sized(mrw_phases *phases, const mrw_phases_view *view,
                                         size_t view_size);

/* Starts recording. `desc` may be NULL. */
static inline mrw_phases *mrw_phases_create(const mrw_phases_desc *desc, mrw_error *error)
{
    return mrw_phases_create_sized(desc, sizeof *desc, error);
}

/* NULL is ignored. */
MRW_API void mrw_phases_destroy(mrw_phases *phases);

/* The next five do nothing once recording has stopped. */

/* Opens a view, in MRW_PHASE_OTHER. A view's times and counts include those of views inside it.
 * `view` may be NULL. */
static inline void mrw_phases_begin_view(mrw_phases *phases, const mrw_phases_view *view)
{
    mrw_phases_begin_view_sized(phases, view, sizeof *view);
}

/* Charges the innermost view's time to `phase` from now on. */
MRW_API void mrw_phases_enter(mrw_phases *phases, mrw_phase phase);

/* Ends the innermost view, if there is one. End the pass first: queued draws are not counted. */
MRW_API void mrw_phases_end_view(mrw_phases *phases);

/* Both end every open view as incomplete. The first, for a map change, goes on recording. */
MRW_API void mrw_phases_abandon_views(mrw_phases *phases);
MRW_API void mrw_phases_stop(mrw_phases *phases);

/* Live, and valid until the capture is destroyed. */
MRW_API const mrw_phases_status *mrw_phases_get_status(const mrw_phases *phases);

/* Such as "too_deep", or NULL past the last one. */
MRW_API const char *mrw_phases_state_name(mrw_phases_state state);

/* The rows as CSV, and the rest as JSON. Both fail while recording, so as not to be measured. */
MRW_API bool mrw_phases_write_csv(const mrw_phases *phases, mrw_writer writer, mrw_error *error);
MRW_API bool mrw_phases_write_metadata(const mrw_phases *phases, mrw_writer writer,
                                       mrw_error *error);

MRW_END_DECLARATIONS

#endif
