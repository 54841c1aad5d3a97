/* The manager of extra views, which extra_views.c keeps, extra_frame.c runs and extra_draws.c
 * draws for. */
#ifndef MRW_EXTRA_VIEWS_EXTRA_VIEWS_H
#define MRW_EXTRA_VIEWS_EXTRA_VIEWS_H

#include "core/gpu/render_target.h"
#include "core/renderer/renderer.h"

#include <marrow/extra_views.h>
#include <marrow/views.h>

typedef struct mrw_extra_view {
    mrw_extra_view_desc desc;
    uint64_t serial;
    bool active;
    mrw_render_target picture;
    mrw_rectangle waiting; /* where the picture is to be presented; empty once it has been */
} mrw_extra_view;

/* One frame of one view. Zeroed between views. */
typedef struct mrw_extra_turn {
    const mrw_extra_view_desc *view;
    mrw_view_id scope; /* gathers its effects; a phase or a cancellation closes it */
    mrw_extra_view_setup setup;
    mrw_pass_desc pass;
    bool is_drawing;   /* in `opaque` or `transparent` */
    bool pass_is_open; /* it waits for the first model, since the host's draws need it closed */
    bool is_cancelled;
    mrw_pass_kind next_pass;
    mrw_error failure;
} mrw_extra_turn;

struct mrw_extra_views {
    mrw_listener listener;
    mrw_renderer *renderer;
    mrw_extra_views_desc host;

    mrw_extra_view list[MRW_MAX_EXTRA_VIEWS]; /* in the order that they were added */
    uint32_t count;
    uint64_t last_serial;

    bool is_running;
    mrw_extra_turn turn;
    uint32_t logged[16]; /* hashes of the latest messages, in a ring */
    uint32_t log_count;
};

/* Logs the cause unless that was done lately, copies it to `error`, and returns false. */
bool mrw_extra_report(mrw_extra_views *views, const mrw_error *cause, mrw_error *error);
bool mrw_extra_refuse(mrw_extra_views *views, mrw_code code, const char *message, mrw_error *error);

/* Whether the view under way has been neither cancelled nor ended by a failure or a phase. */
bool mrw_extra_may_go_on(mrw_extra_views *views);

#endif
