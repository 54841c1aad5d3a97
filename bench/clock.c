#include "clock.h"

#include <marrow/base.h>

#include <time.h>

double bench_now_ms(void)
{
    return (double)mrw_clock_ns() / 1e6;
}

double bench_thread_ms(void)
{
#ifdef _WIN32
    /* GetThreadTimes moves in steps that are longer than a frame. */
    return bench_now_ms();
#else
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
#endif
}
