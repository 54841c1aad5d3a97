#include "core/gpu/timer.h"

#include "core/base/memory.h"

static const mrw_gpu_name *queries_of(const mrw_gpu_timer *timer, uint32_t run)
{
    return &timer->queries[run % MRW_TIMED_RUNS * 2];
}

void mrw_gpu_timer_collect(mrw_gpu_timer *timer, mrw_device *device)
{
    mrw_backend *backend = device->backend;
    while (timer->query_count < MRW_COUNT_OF(timer->queries) &&
           (timer->queries[timer->query_count] = backend->commands->create_query(backend)) != 0)
        timer->query_count++;

    for (uint64_t start, stop; timer->collected != timer->started; timer->collected++) {
        const mrw_gpu_name *queries = queries_of(timer, timer->collected);
        if (!backend->commands->read_time(backend, queries[1], &stop) ||
            !backend->commands->read_time(backend, queries[0], &start))
            break;
        device->stats.gpu_ns += stop > start ? stop - start : 0;
        device->stats.gpu_runs++;
    }
}

bool mrw_gpu_timer_start(mrw_gpu_timer *timer, mrw_device *device)
{
    if (timer->query_count < MRW_COUNT_OF(timer->queries) ||
        timer->started - timer->collected == MRW_TIMED_RUNS)
        return false;
    device->backend->commands->mark_time(device->backend, queries_of(timer, timer->started)[0]);
    return true;
}

void mrw_gpu_timer_stop(mrw_gpu_timer *timer, mrw_device *device)
{
    device->backend->commands->mark_time(device->backend, queries_of(timer, timer->started++)[1]);
}

void mrw_gpu_timer_release(mrw_gpu_timer *timer, mrw_device *device)
{
    while (timer->query_count > 0)
        mrw_device_delete(device, MRW_OBJECT_QUERY, &timer->queries[--timer->query_count]);
    timer->started = timer->collected = 0;
}
