/* A host that does whatever its seed says. Two with the same seed make the same calls. */
#ifndef TESTS_ENDURANCE_RANDOM_HOST_H
#define TESTS_ENDURANCE_RANDOM_HOST_H

#include "generated_files.h"

typedef struct random_host random_host;

/* Set the first group of fields and zero the rest. */
struct random_host {
    mrw_renderer *renderer; /* on generated_files */
    uint32_t seed;
    uint32_t most_steps; /* in a frame */
    uint32_t calm;       /* one step in this many is not a draw */
    /* Gives the renderer a new context, if it is set. Without it there are no phases at all. */
    void (*replace_context)(random_host *self);

    struct {
        mrw_model_id id;
        char path[16];
    } models[8];
    mrw_material_id materials[4];
    uint32_t models_loaded, phases;
    mrw_view_id view;
    bool is_paused;
};

/* One view of a few passes, for the canvas's screen. Returns false if it discarded queued draws on
 * purpose, which leaves the picture to the schedule. */
bool random_host_frame(random_host *self);

#endif
