/* Times runs on the GPU without ever waiting for it. It uses time stamps, which unlike elapsed-time
 * queries may lie inside a query of the host's. */
#ifndef MRW_GPU_TIMER_H
#define MRW_GPU_TIMER_H

#include "core/gpu/device.h"

#define MRW_TIMED_RUNS 256u

/* A ring of pairs of queries. Zeroed is empty, and times nothing. */
typedef struct mrw_gpu_timer {
    mrw_gpu_name queries[2 * MRW_TIMED_RUNS];
    uint32_t query_count;
    uint32_t started, collected; /* both count runs */
} mrw_gpu_timer;

/* Adds the results that are ready to the device's statistics, and creates the queries if it must.
 * The context must be current. */
void mrw_gpu_timer_collect(mrw_gpu_timer *timer, mrw_device *device);

/* Returns whether there was room to time this run, in which case `stop` must follow. */
bool mrw_gpu_timer_start(mrw_gpu_timer *timer, mrw_device *device);
void mrw_gpu_timer_stop(mrw_gpu_timer *timer, mrw_device *device);

void mrw_gpu_timer_release(mrw_gpu_timer *timer, mrw_device *device);

#endif
