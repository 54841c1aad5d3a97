/* What a host gives a recorder: a place for its text, and a clock. */
#ifndef TESTS_DIAGNOSTICS_RECORDING_H
#define TESTS_DIAGNOSTICS_RECORDING_H

#include "diagnostics/comma_locale.h"
#include "support/testing.h"

#include <marrow/diagnostics.h>

/* Everything written since the last call of test_writer. */
extern char test_text[];
mrw_writer test_writer(void);

/* Refuses its first piece, and fails the test if it is offered a second. */
mrw_writer test_refusing_writer(void);

size_t test_count_in_text(const char *words);

/* It stands still until the test moves it. */
extern uint64_t test_now_ns;
mrw_clock test_clock(void);

#endif
