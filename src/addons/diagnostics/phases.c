#include "addons/diagnostics/phases.h"

#include "addons/diagnostics/host_clock.h"
#include "core/base/base.h"
#include "core/base/memory.h"

static const char *keep_text(mrw_phases *phases, const char *text, mrw_error *error)
{
    return text ? mrw_arena_copy_text(&phases->arena, text, strlen(text), error) : "";
}

static bool keep_settings(mrw_phases *phases, mrw_error *error)
{
    mrw_phases_desc *desc = &phases->desc;
    if (desc->setting_count == 0)
        return true;
    mrw_setting *kept =
        mrw_arena_allocate(&phases->arena, desc->setting_count, sizeof *kept, error);
    if (!kept)
        return false;
    for (size_t i = 0; i < desc->setting_count; i++) {
        kept[i].name = keep_text(phases, desc->settings[i].name, error);
        kept[i].value = keep_text(phases, desc->settings[i].value, error);
        if (!kept[i].name || !kept[i].value)
            return false;
    }
    desc->settings = kept;
    return true;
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
    mrw_allocator allocator = phases->desc.allocator;
    mrw_arena_release(&phases->arena);
    mrw_release(&allocator, phases);
}

static void read_counters(const mrw_stats *stats, uint64_t counters[MRW_COUNTER_COUNT])
{
    if (!stats)
        return;
    counters[MRW_COUNTER_PACKETS] = stats->packets;
    counters[MRW_COUNTER_DRAWS] = stats->draw_calls - stats->instanced_draws + stats->instances;
    counters[MRW_COUNTER_MESHES] = stats->meshes;
    counters[MRW_COUNTER_TRIANGLES] = stats->triangles_selected;
    counters[MRW_COUNTER_DRAW_CALLS] = stats->draw_calls;
    counters[MRW_COUNTER_TRIANGLES_SUBMITTED] = stats->triangles_submitted;
    counters[MRW_COUNTER_RUNS] = stats->runs;
    counters[MRW_COUNTER_CAPTURE_NS] = stats->capture_ns;
    counters[MRW_COUNTER_SUBMIT_NS] = stats->submit_ns;
    counters[MRW_COUNTER_GPU_NS] = stats->gpu_ns;
    counters[MRW_COUNTER_GPU_RUNS] = stats->gpu_runs;
}

void mrw_phases_enter(mrw_phases *phases, mrw_phase phase)
{
    mrw_open_view *open = phases->depth > 0 ? &phases->open[phases->depth - 1] : NULL;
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
    mrw_phases_enter(phases, MRW_PHASE_OTHER);
    mrw_phases_row *row = phases->open[--phases->depth].row;
    if (!row)
        return;
    uint64_t now[MRW_COUNTER_COUNT] = {0};
    read_counters(phases->desc.stats, now);
    bool was_reset = false;
    for (int i = 0; i < MRW_COUNTER_COUNT; i++)
        was_reset |= now[i] < row->counters[i];
    for (int i = 0; i < MRW_COUNTER_COUNT; i++)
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

static void note_frame(mrw_phases *phases, uint64_t host_frame, uint64_t now_ns)
{
    if (phases->has_frame && host_frame == phases->host_frame)
        return;
    phases->interval_ns = phases->has_frame ? now_ns - phases->frame_start_ns : 0;
    phases->has_frame = true;
    phases->host_frame = host_frame;
    phases->frame_start_ns = now_ns;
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
    if (phases->depth == 0)
        note_frame(phases, given.host_frame, now_ns);
    mrw_phases_row *row = NULL;
    if (is_wanted(&phases->desc, &given)) {
        row = &phases->rows[phases->status.views++];
        row->view = given;
        row->interval_ns = phases->interval_ns;
        for (uint32_t i = 0; i < phases->depth; i++)
            row->nested |= phases->open[i].row != NULL;
        read_counters(phases->desc.stats, row->counters);
    }
    phases->open[phases->depth++] = (mrw_open_view){row, MRW_PHASE_OTHER, now_ns};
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
