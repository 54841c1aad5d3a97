#include "calls.h"

#include "fake_engine.h"

/* A double does not survive a float, nor an int a short. */
static const int i1 = 100001, i2 = -100002, i3 = 100003, i4 = 100004, i6 = -100006;
static const float f1 = 1.25f, f2 = 2.25f, f3 = 3.25f, f4 = 4.25f, f5 = 5.25f, f6 = 6.25f;
static const double d1 = 1.1, d2 = 2.1, d3 = 3.1, d5 = 5.1;
static _Alignas(8) char p1[8], p2[8], p3[8], p4[8], p5[8], p6[8], p7[8];

static const int client_version = 7, studio_version = 1, render_version = 37;
static char *const engine = (char *)&fake_engine;
static char *const studio = (char *)&fake_studio;
static char *const render = (char *)&fake_render;

/* NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own. */
#define DEFINE_VOID(name, parameters, arguments)                                                   \
    static call_outcome call_##name(engine_function function)                                      \
    {                                                                                              \
        typedef void signature parameters;                                                         \
        ((signature *)function) arguments;                                                         \
        return (call_outcome){CALL_ARGUMENTS arguments, false, 0};                                 \
    }
#define DEFINE_VALUE(result, name, parameters, arguments)                                          \
    static call_outcome call_##name(engine_function function)                                      \
    {                                                                                              \
        typedef result signature parameters;                                                       \
        result value = ((signature *)function)arguments;                                           \
        return (call_outcome){CALL_ARGUMENTS arguments, true, (intptr_t)value};                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
ENTRY_POINTS(DEFINE_VOID, DEFINE_VALUE)

#define VOID_ROW(name, parameters, arguments) {#name, call_##name},
#define VALUE_ROW(result, name, parameters, arguments) {#name, call_##name},
static const struct {
    const char *name;
    call_outcome (*call)(engine_function function);
} entries[] = {ENTRY_POINTS(VOID_ROW, VALUE_ROW)};

const char *entry_name(entry_point entry)
{
    return entries[entry].name;
}

call_outcome call_entry(entry_point entry, engine_function function)
{
    journal()->names[0] = '\0';
    return entries[entry].call(function);
}
