/* Checks that every path draws what `merged` draws: a time means nothing otherwise. */
#ifndef BENCH_PICTURES_H
#define BENCH_PICTURES_H

#include "paths.h"

#define BENCH_BACKGROUND ((mrw_rgb){40, 44, 52})

/* Draws each path once, and says on standard error which of them differ. With a `folder`, it also
 * writes the frames there. Passes where nothing is drawn: on the null backend and Mesa's NOOP. */
bool bench_check_pictures(bench_rig *rig, const char *folder);

#endif
