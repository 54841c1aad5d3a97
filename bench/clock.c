#include "clock.h"

#ifdef _WIN32
#include <windows.h>

double bench_now_ms(void)
{
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return 1e3 * (double)ticks.QuadPart / (double)frequency.QuadPart;
}

/* GetThreadTimes moves in steps that are longer than a frame. */
double bench_thread_ms(void)
{
    return bench_now_ms();
}
#else
#include <time.h>

static double read_clock(clockid_t id)
{
    struct timespec time;
    clock_gettime(id, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

double bench_now_ms(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double bench_thread_ms(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}
#endif
