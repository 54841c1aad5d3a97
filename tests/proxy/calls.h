/* Calls any entry point as an engine would, with arguments that can be told apart. */
#ifndef TESTS_PROXY_CALLS_H
#define TESTS_PROXY_CALLS_H

#include "entry_points.h"
#include "journal.h"

#include "abi/client.h"

typedef struct call_outcome {
    call_arguments sent;
    bool has_result;
    intptr_t result;
} call_outcome;

const char *entry_name(entry_point entry);

/* Empties the journal's names first. */
call_outcome call_entry(entry_point entry, engine_function function);

#endif
