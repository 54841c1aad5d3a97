/* When the effects of an engine's view are gathered, and when they are drawn. */
#ifndef MRW_INTERCEPTOR_EFFECTS_H
#define MRW_INTERCEPTOR_EFFECTS_H

#include <marrow/goldsrc.h>
#include <marrow/views.h>

/* Zeroed is outside any view. */
typedef struct mrw_engine_effects {
    bool gathers;
    mrw_view_id view;    /* null until the first part */
    bool saw_view_model; /* since the entities last ended */
    bool has_warned;     /* on this map */
} mrw_engine_effects;

/* Ends the last view, and gathers from now on. */
void mrw_begin_engine_effects(mrw_interceptor *self);

/* Call it before a pass is opened. */
bool mrw_open_engine_effects(mrw_interceptor *self, mrw_error *error);

void mrw_before_view_model(mrw_interceptor *self);

/* Logs the first on each map. */
void mrw_report_lost_effect(mrw_interceptor *self, const mrw_error *error);

#endif
