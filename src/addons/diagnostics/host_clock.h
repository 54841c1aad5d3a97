/* The clock that a recorder's descriptor names. */
#ifndef MRW_DIAGNOSTICS_HOST_CLOCK_H
#define MRW_DIAGNOSTICS_HOST_CLOCK_H

#include <marrow/diagnostics.h>

static inline uint64_t mrw_read_clock(const mrw_clock *clock)
{
    return clock->now_ns ? clock->now_ns(clock->user) : mrw_clock_ns();
}

#endif
