/* Checks that each path draws what `merged` draws: a time means nothing otherwise. */
#ifndef BENCH_PICTURES_H
#define BENCH_PICTURES_H

#include "paths.h"

/* Draws each path once, and reports those that differ from the frame that bench_choose_paths left.
 * A baseline that differs on a scene file is skipped instead. With a `folder`, it also writes the
 * frames there. */
bool bench_check_pictures(bench_rig *rig, bench_result *result, const char *folder);

#endif
