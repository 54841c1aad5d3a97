/* Clocks, in milliseconds from any start. */
#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

double bench_now_ms(void);

/* Stands still while this thread waits, or another process has its core. */
double bench_thread_ms(void);

#endif
