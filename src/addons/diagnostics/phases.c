/* Phase capture: the time and the counters of each view, as CSV and as JSON. */
#include "addons/diagnostics/output.h"
#include "core/io/json_writer.h"

typedef enum counter_index {
    COUNTER_PACKETS,
    COUNTER_DRAWS, /* draw calls, had nothing been instanced */
    COUNTER_MESHES,
    COUNTER_TRIANGLES,
    COUNTER_DRAW_CALLS,
    COUNTER_TRIANGLES_SUBMITTED,
    COUNTER_RUNS,
    COUNTER_CAPTURE_NS,
    COUNTER_SUBMIT_NS,
    COUNTER_GPU_NS,
    COUNTER_GPU_RUNS,
    COUNTER_COUNT
} counter_index;

/* One recorded view. It is part of the capture. */
typedef struct view_row {
    mrw_phases_view view;
    bool nested, complete;
    uint64_t interval_ns, view_ns;
    uint64_t phase_ns[MRW_PHASE_TRANSPARENT + 1];
    uint64_t counters[COUNTER_COUNT]; /* while the view is open, their values at its start */
} view_row;

/* A view that has begun and not ended. It is part of the capture. */
typedef struct open_view {
    view_row *row; /* NULL outside the range of demo frames */
    mrw_phase phase;
    uint64_t phase_start_ns;
} open_view;

/* A capture. The host owns it. */
struct mrw_phases {
    mrw_phases_desc desc; /* its settings are in the arena */
    mrw_arena arena;
    mrw_phases_status status;

    bool has_frame;
    uint64_t host_frame, frame_start_ns, interval_ns;

    uint32_t depth;
    open_view open[MRW_MAX_PHASES_DEPTH];
    view_row rows[MRW_MAX_PHASES_VIEWS];
};

/* Recording */

static bool keep_settings(mrw_phases *phases, mrw_error *error)
{
    mrw_phases_desc *desc = &phases->desc;
    mrw_arena *arena = &phases->arena;
    mrw_setting *kept = mrw_arena_allocate(arena, desc->setting_count, sizeof *kept, error);
    for (size_t i = 0; kept && i < desc->setting_count; i++) {
        const char *name = desc->settings[i].name, *value = desc->settings[i].value;
        kept[i].name = mrw_arena_copy_text(arena, name ? name : "", SIZE_MAX, error);
        kept[i].value = mrw_arena_copy_text(arena, value ? value : "", SIZE_MAX, error);
        if (!kept[i].name || !kept[i].value)
            return false;
    }
    desc->settings = kept;
    return kept != NULL;
}

static bool check_desc(mrw_phases_desc *desc, mrw_error *error)
{
    if (desc->has_range && desc->first_demo_frame > desc->last_demo_frame)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the first demo frame comes after the last");
    if (desc->setting_count > 0 && !desc->settings)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "setting_count is set, but settings is not");
    return mrw_allocator_resolve(&desc->allocator, error);
}

mrw_phases *mrw_phases_create_sized(const mrw_phases_desc *desc, size_t desc_size, mrw_error *error)
{
    mrw_phases_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!check_desc(&given, error))
        return NULL;
    mrw_phases *phases = mrw_allocate_zeroed(&given.allocator, 1, sizeof *phases, error);
    if (!phases)
        return NULL;
    phases->desc = given;
    phases->arena.allocator = &phases->desc.allocator;
    if (keep_settings(phases, error))
        return phases;
    mrw_phases_destroy(phases);
    return NULL;
}

void mrw_phases_destroy(mrw_phases *phases)
{
    if (!phases)
        return;
    mrw_arena_release(&phases->arena);
    mrw_release(&phases->desc.allocator, phases);
}

static void read_counters(const mrw_stats *stats, uint64_t counters[COUNTER_COUNT])
{
    if (!stats)
        return;
    counters[COUNTER_PACKETS] = stats->packets;
    counters[COUNTER_DRAWS] = stats->draw_calls - stats->instanced_draws + stats->instances;
    counters[COUNTER_MESHES] = stats->meshes;
    counters[COUNTER_TRIANGLES] = stats->triangles_selected;
    counters[COUNTER_DRAW_CALLS] = stats->draw_calls;
    counters[COUNTER_TRIANGLES_SUBMITTED] = stats->triangles_submitted;
    counters[COUNTER_RUNS] = stats->runs;
    counters[COUNTER_CAPTURE_NS] = stats->capture_ns;
    counters[COUNTER_SUBMIT_NS] = stats->submit_ns;
    counters[COUNTER_GPU_NS] = stats->gpu_ns;
    counters[COUNTER_GPU_RUNS] = stats->gpu_runs;
}

void mrw_phases_enter(mrw_phases *phases, mrw_phase phase)
{
    open_view *open = phases->depth > 0 ? &phases->open[phases->depth - 1] : NULL;
    if (!open || !open->row)
        return;
    uint64_t now_ns = mrw_read_clock(&phases->desc.clock);
    open->row->phase_ns[open->phase] += now_ns - open->phase_start_ns;
    open->row->view_ns += now_ns - open->phase_start_ns;
    open->phase = (unsigned)phase <= MRW_PHASE_TRANSPARENT ? phase : MRW_PHASE_OTHER;
    open->phase_start_ns = now_ns;
}

static void close_view(mrw_phases *phases, bool complete)
{
    assert(phases->depth > 0);
    mrw_phases_enter(phases, MRW_PHASE_OTHER);
    view_row *row = phases->open[--phases->depth].row;
    if (!row)
        return;
    uint64_t now[COUNTER_COUNT] = {0};
    read_counters(phases->desc.stats, now);
    bool was_reset = false;
    for (int i = 0; i < COUNTER_COUNT; i++)
        was_reset |= now[i] < row->counters[i];
    for (int i = 0; i < COUNTER_COUNT; i++)
        row->counters[i] = was_reset ? now[i] : now[i] - row->counters[i];
    row->complete = complete && !was_reset;
    phases->status.complete_views += row->complete;
}

void mrw_phases_end_view(mrw_phases *phases)
{
    if (phases->depth > 0)
        close_view(phases, true);
}

void mrw_phases_abandon_views(mrw_phases *phases)
{
    while (phases->depth > 0)
        close_view(phases, false);
}

static void stop(mrw_phases *phases, mrw_phases_state reason)
{
    mrw_phases_abandon_views(phases);
    if (phases->status.state == MRW_PHASES_RECORDING)
        phases->status.state = reason;
}

void mrw_phases_stop(mrw_phases *phases)
{
    stop(phases, MRW_PHASES_STOPPED);
}

static bool is_wanted(const mrw_phases_desc *desc, const mrw_phases_view *view)
{
    return !desc->has_range || (view->in_demo && view->demo_frame >= desc->first_demo_frame);
}

static mrw_phases_state state_after(const mrw_phases *phases, const mrw_phases_view *view)
{
    const mrw_phases_desc *desc = &phases->desc;
    if (phases->status.state != MRW_PHASES_RECORDING)
        return phases->status.state;
    if (desc->has_range && view->in_demo && view->demo_frame > desc->last_demo_frame)
        return MRW_PHASES_RANGE_ENDED;
    if (phases->depth == MRW_MAX_PHASES_DEPTH)
        return MRW_PHASES_TOO_DEEP;
    if (phases->status.views == MRW_MAX_PHASES_VIEWS && is_wanted(desc, view))
        return MRW_PHASES_TOO_MANY_VIEWS;
    return MRW_PHASES_RECORDING;
}

void mrw_phases_begin_view_sized(mrw_phases *phases, const mrw_phases_view *view, size_t view_size)
{
    mrw_phases_view given;
    mrw_read_descriptor(&given, sizeof given, view, view_size);
    mrw_phases_state state = state_after(phases, &given);
    if (state != MRW_PHASES_RECORDING) {
        stop(phases, state);
        return;
    }

    uint64_t now_ns = mrw_read_clock(&phases->desc.clock);
    if (phases->depth == 0 && (!phases->has_frame || given.host_frame != phases->host_frame)) {
        phases->interval_ns = phases->has_frame ? now_ns - phases->frame_start_ns : 0;
        phases->has_frame = true;
        phases->host_frame = given.host_frame;
        phases->frame_start_ns = now_ns;
    }
    view_row *row = NULL;
    if (is_wanted(&phases->desc, &given)) {
        assert(phases->status.views < MRW_MAX_PHASES_VIEWS);
        row = &phases->rows[phases->status.views++];
        row->view = given;
        row->interval_ns = phases->interval_ns;
        for (uint32_t i = 0; i < phases->depth; i++)
            row->nested |= phases->open[i].row != NULL;
        read_counters(phases->desc.stats, row->counters);
    }
    assert(phases->depth < MRW_MAX_PHASES_DEPTH);
    phases->open[phases->depth++] = (open_view){row, MRW_PHASE_OTHER, now_ns};
}

const mrw_phases_status *mrw_phases_get_status(const mrw_phases *phases)
{
    return &phases->status;
}

const char *mrw_phases_state_name(mrw_phases_state state)
{
    static const char *const names[] = {
        [MRW_PHASES_RECORDING] = "recording",     [MRW_PHASES_STOPPED] = "stopped",
        [MRW_PHASES_RANGE_ENDED] = "range_ended", [MRW_PHASES_TOO_MANY_VIEWS] = "too_many_views",
        [MRW_PHASES_TOO_DEEP] = "too_deep",
    };
    return (size_t)state < MRW_COUNT_OF(names) ? names[state] : NULL;
}

/* Writing */

static bool check_stopped(const mrw_phases *phases, mrw_error *error)
{
    return phases->status.state != MRW_PHASES_RECORDING ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "it is still recording; call mrw_phases_stop first");
}

static void put_microseconds(mrw_text_writer *output, const char *label, uint64_t nanoseconds)
{
    mrw_put_decimal(output, label, (double)nanoseconds / 1000, 3);
}

static void put_row(mrw_text_writer *output, uint32_t id, const view_row *row)
{
    const mrw_phases_view *view = &row->view;
    const uint64_t *counters = row->counters;
    mrw_put(output, "%u,%" PRIu64 ",%" PRIu64 ",%u,%" PRId64, id, view->host_frame,
            view->render_frame, view->output, view->in_demo ? (int64_t)view->demo_frame : -1);
    mrw_put_decimal(output, ",", view->time, 6);
    mrw_put_decimal(output, ",", view->previous_time, 6);
    put_microseconds(output, ",", row->view_ns);
    put_microseconds(output, ",", row->interval_ns);
    put_microseconds(output, ",", row->phase_ns[MRW_PHASE_OPAQUE]);
    put_microseconds(output, ",", row->phase_ns[MRW_PHASE_TRANSPARENT]);
    put_microseconds(output, ",", row->phase_ns[MRW_PHASE_WORLD]);
    for (int i = COUNTER_PACKETS; i <= COUNTER_TRIANGLES; i++)
        mrw_put(output, ",%" PRIu64, counters[i]);
    mrw_put(output, ",%d,%" PRIu64 ",%" PRIu64 "\n", row->complete, counters[COUNTER_DRAW_CALLS],
            counters[COUNTER_TRIANGLES_SUBMITTED]);
}

bool mrw_phases_write_csv(const mrw_phases *phases, mrw_writer writer, mrw_error *error)
{
    if (!check_stopped(phases, error))
        return false;
    mrw_text_writer output = {.writer = writer};
    mrw_put(&output, "view_id,host_frame,render_frame,output_id,demo_frame,client_time,"
                     "old_client_time,view_cpu_us,frame_interval_us,opaque_cpu_us,"
                     "transparent_cpu_us,world_cpu_us,packets,draws,meshes,triangles,complete,"
                     "physical_draws,submitted_triangles\n");
    for (uint32_t i = 0; i < phases->status.views && !output.failed; i++)
        put_row(&output, i, &phases->rows[i]);
    return mrw_output_finish(&output, error);
}

static void put_json(mrw_text_writer *output, const char *label, const char *text)
{
    mrw_put(output, "%s\"", label);
    for (char spelled[MRW_JSON_ESCAPE_SIZE]; *text; mrw_put(output, "%s", spelled))
        text = mrw_json_escape(spelled, text, false);
    mrw_put(output, "\"");
}

static void put_totals(mrw_text_writer *output, const mrw_phases *phases)
{
    uint64_t view_ns = 0, counters[COUNTER_COUNT] = {0};
    for (uint32_t i = 0; i < phases->status.views; i++) {
        const view_row *row = &phases->rows[i];
        /* It is already in its parent's numbers. */
        if (row->nested)
            continue;
        view_ns += row->view_ns;
        for (int counter = 0; counter < COUNTER_COUNT; counter++)
            counters[counter] += row->counters[counter];
    }
    put_microseconds(output, ",\n  \"totals\": {\n    \"view_cpu_us\": ", view_ns);
    put_microseconds(output, ",\n    \"capture_cpu_us\": ", counters[COUNTER_CAPTURE_NS]);
    put_microseconds(output, ",\n    \"submit_cpu_us\": ", counters[COUNTER_SUBMIT_NS]);
    mrw_put(output, ",\n    \"runs\": %" PRIu64, counters[COUNTER_RUNS]);
    put_microseconds(output, ",\n    \"gpu_us\": ", counters[COUNTER_GPU_NS]);
    mrw_put(output, ",\n    \"gpu_runs\": %" PRIu64 "\n  }", counters[COUNTER_GPU_RUNS]);
}

bool mrw_phases_write_metadata(const mrw_phases *phases, mrw_writer writer, mrw_error *error)
{
    if (!check_stopped(phases, error))
        return false;
    const mrw_phases_status *status = &phases->status;
    bool overflow =
        status->state == MRW_PHASES_TOO_MANY_VIEWS || status->state == MRW_PHASES_TOO_DEEP;
    mrw_text_writer output = {.writer = writer};
    mrw_put(&output,
            "{\n  \"schema\": 2,\n  \"marrow\": \"%s\",\n  \"state\": \"%s\",\n"
            "  \"overflow\": %s,\n  \"views\": %u,\n  \"complete_views\": %u",
            mrw_version(), mrw_phases_state_name(status->state), overflow ? "true" : "false",
            status->views, status->complete_views);
    if (phases->desc.has_range)
        mrw_put(&output, ",\n  \"first_demo_frame\": %u,\n  \"last_demo_frame\": %u",
                phases->desc.first_demo_frame, phases->desc.last_demo_frame);
    put_totals(&output, phases);
    mrw_put(&output, ",\n  \"settings\": {");
    for (size_t i = 0; i < phases->desc.setting_count; i++) {
        put_json(&output, i > 0 ? ",\n    " : "\n    ", phases->desc.settings[i].name);
        put_json(&output, ": ", phases->desc.settings[i].value);
    }
    mrw_put(&output, "%s}\n}\n", phases->desc.setting_count > 0 ? "\n  " : "");
    return mrw_output_finish(&output, error);
}
