/* Collects the faults of one file. Readers go on after a fault, so that one run shows them all. */
#ifndef MRW_MATERIAL_FAULTS_H
#define MRW_MATERIAL_FAULTS_H

#include "core/base/error.h"

#include <marrow/material.h>

typedef struct mrw_faults {
    const char *file; /* NULL for a piece of text, whose first line is not named either */
    void (*report)(void *user, const mrw_fault *fault); /* may be NULL */
    void *user;

    uint32_t count; /* without warnings */
    mrw_fault_effect worst;
    mrw_error first; /* of the worst */
} mrw_faults;

void mrw_faults_add(mrw_faults *faults, mrw_fault_effect effect, uint32_t line,
                    const char *key_path, const mrw_error *cause);

/* One that is about no line, and costs the whole file. Returns false. */
bool mrw_faults_reject(mrw_faults *faults, const mrw_error *cause);

/* True if there were only warnings. */
bool mrw_faults_verdict(const mrw_faults *faults, mrw_error *error);

/* Finds, among the names that it is shown, the one that `wrong` most likely stands for. */
typedef struct mrw_guess {
    const char *wrong;
    const char *best; /* NULL while none is close */
    size_t distance;
    char names[400]; /* all of them, as far as they fit */
    char advice[480];
} mrw_guess;

void mrw_guess_consider(mrw_guess *guess, const char *name);

/* "; did you mean X?", or an empty string. */
const char *mrw_guess_advice(mrw_guess *guess);

/* The same, but where none is close it lists them all, after such words as "it has". */
const char *mrw_guess_or_list(mrw_guess *guess, const char *introduction);

#endif
