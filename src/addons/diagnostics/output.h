/* What the recorders share: the host's clock, and text for its writer that no locale changes. */
#ifndef MRW_DIAGNOSTICS_OUTPUT_H
#define MRW_DIAGNOSTICS_OUTPUT_H

#include "core/base/base.h"

#include <marrow/diagnostics.h>

#include <inttypes.h>

static inline uint64_t mrw_read_clock(const mrw_clock *clock)
{
    return clock->now_ns ? clock->now_ns(clock->user) : mrw_clock_ns();
}

/* Text on its way to the writer. It lives for one call. */
typedef struct mrw_text_writer {
    mrw_writer writer;
    bool failed; /* the writer is not called again */
    size_t used;
    char buffer[4096];
} mrw_text_writer;

/* At most half a buffer. A %f would follow the locale. */
MRW_PRINTF(2) void mrw_put(mrw_text_writer *output, const char *format, ...);

/* Puts `label` first, as do the recorders' own functions of this kind. */
void mrw_put_decimal(mrw_text_writer *output, const char *label, double value, int places);

/* Hands over what is left, and tells whether the writer took everything. */
bool mrw_output_finish(mrw_text_writer *output, mrw_error *error);

#endif
