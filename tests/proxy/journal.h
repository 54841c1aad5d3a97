/* What reached the fake client and the spy plugin. It is a library of its own, so that the host
 * and every module see the same one. */
#ifndef TESTS_PROXY_JOURNAL_H
#define TESTS_PROXY_JOURNAL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

#define CALL_ARGUMENT_LIMIT 7

typedef struct call_arguments {
    double values[CALL_ARGUMENT_LIMIT];
} call_arguments;

typedef struct call_journal {
    char names[512];          /* of the calls since it was last emptied, each followed by a space */
    call_arguments arguments; /* of the last call to the client */
    const void *triangles;    /* as the client's Initialize found them */
    char patched_triangles, patched_studio; /* the spy hands out their addresses as its tables */
    int calls_since_load;
    bool stack_was_misaligned;
    bool plugin_wants_entities, plugin_holds_input;
    bool client_refuses; /* the host sets this to make the client's Initialize fail */
} call_journal;

call_journal *journal(void);
void journal_note(const char *name);

static inline double from_pointer(const char *pointer)
{
    return (double)(uintptr_t)pointer;
}

static inline double from_number(double number)
{
    return number;
}

/* Takes up to seven arguments, or none: adding zero makes an empty one a number. */
#define CALL_ARGUMENTS(...) FIRST_SEVEN(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define FIRST_SEVEN(a, b, c, d, e, f, g, ...)                                                      \
    ((call_arguments){{REAL(a), REAL(b), REAL(c), REAL(d), REAL(e), REAL(f), REAL(g)}})
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument may be empty. */
#define REAL(x) _Generic(x + 0, char * : from_pointer, default : from_number)(x + 0)

#endif
