/* What a phase capture holds: phases.c records it, and phases_export.c writes it out. */
#ifndef MRW_DIAGNOSTICS_PHASES_H
#define MRW_DIAGNOSTICS_PHASES_H

#include <marrow/diagnostics.h>

#include "core/base/memory.h"

typedef enum mrw_counter {
    MRW_COUNTER_PACKETS,
    MRW_COUNTER_DRAWS, /* draw calls, had nothing been instanced */
    MRW_COUNTER_MESHES,
    MRW_COUNTER_TRIANGLES,
    MRW_COUNTER_DRAW_CALLS,
    MRW_COUNTER_TRIANGLES_SUBMITTED,
    MRW_COUNTER_RUNS,
    MRW_COUNTER_CAPTURE_NS,
    MRW_COUNTER_SUBMIT_NS,
    MRW_COUNTER_GPU_NS,
    MRW_COUNTER_GPU_RUNS,
    MRW_COUNTER_COUNT
} mrw_counter;

typedef struct mrw_phases_row {
    mrw_phases_view view;
    bool nested, complete;
    uint64_t interval_ns, view_ns;
    uint64_t phase_ns[MRW_PHASE_TRANSPARENT + 1];
    uint64_t counters[MRW_COUNTER_COUNT]; /* while the view is open, their values at its start */
} mrw_phases_row;

typedef struct mrw_open_view {
    mrw_phases_row *row; /* NULL outside the range of demo frames */
    mrw_phase phase;
    uint64_t phase_start_ns;
} mrw_open_view;

struct mrw_phases {
    mrw_phases_desc desc; /* its settings are in the arena */
    mrw_arena arena;
    mrw_phases_status status;

    bool has_frame;
    uint64_t host_frame, frame_start_ns, interval_ns;

    uint32_t depth;
    mrw_open_view open[MRW_MAX_PHASES_DEPTH];
    mrw_phases_row rows[MRW_MAX_PHASES_VIEWS];
};

#endif
