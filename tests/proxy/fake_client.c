/* Stands in for a game's client. Every kind has the same functions, and exports them its
 * own way. */
#include "entry_points.h"
#include "journal.h"

#include "abi/client.h"

#include <string.h>

/* Where the caller's stack pointer was, which i386 Linux wants on a multiple of 16. */
#if defined(__i386__) && defined(__linux__)
#define CALLER_STACK ((uintptr_t)__builtin_dwarf_cfa())
#else
#define CALLER_STACK 0u
#endif

static int call_count;
static engine_function *security_hooks;

static intptr_t receive(entry_point entry, const char *name, call_arguments arguments,
                        uintptr_t stack)
{
    journal_note(name);
    journal()->arguments = arguments;
    journal()->calls_since_load = ++call_count;
    journal()->stack_was_misaligned = stack % 16 != 0;
    if (security_hooks && entry < ENTRY_HUD_ClipMoveToEntity)
        security_hooks[entry]();
    if (entry == ENTRY_Initialize) {
        journal()->triangles = ((engine_client_api *)(uintptr_t)arguments.values[0])->triangles;
        if (journal()->client_refuses)
            return 0;
    }
    return FAKE_RESULT(entry);
}

#define EXPORT_VOID(name, parameters, arguments) EXPORT void name parameters;
#define EXPORT_VALUE(result, name, parameters, arguments) EXPORT result name parameters;
#if defined(FAKE_NAMES)
ENTRY_POINTS(EXPORT_VOID, EXPORT_VALUE)
#elif defined(FAKE_MANDATORY)
MANDATORY(EXPORT_VOID, EXPORT_VALUE)
#elif defined(FAKE_BROKEN)
EXPORT int Initialize(char *engine, int client_version);
#endif

#define DEFINE_VOID(name, parameters, arguments)                                                   \
    void name parameters;                                                                          \
    void name parameters                                                                           \
    {                                                                                              \
        receive(ENTRY_##name, #name, CALL_ARGUMENTS arguments, CALLER_STACK);                      \
    }
#define DEFINE_VALUE(result, name, parameters, arguments)                                          \
    result name parameters;                                                                        \
    result name parameters                                                                         \
    {                                                                                              \
        return (result)receive(ENTRY_##name, #name, CALL_ARGUMENTS arguments, CALLER_STACK);       \
    }
ENTRY_POINTS(DEFINE_VOID, DEFINE_VALUE)

#define VOID_ADDRESS(name, parameters, arguments) (engine_function)(name),
#define VALUE_ADDRESS(result, name, parameters, arguments) (engine_function)(name),

#if defined(FAKE_NAMES) || defined(FAKE_F)
EXPORT void F(void *table);

void F(void *table)
{
    journal_note("F");
    security_hooks = ((void **)table)[2];
    const engine_function own[] = {GOLDSRC_TABLE(VOID_ADDRESS, VALUE_ADDRESS)};
    memcpy(table, own, sizeof own);
}
#endif

#if defined(FAKE_NAMES) || defined(FAKE_GET_CLIENT_API)
EXPORT void GetClientAPI(void *table);

void GetClientAPI(void *table)
{
    journal_note("GetClientAPI");
    const engine_function own[] = {XASH3D_TABLE(VOID_ADDRESS, VALUE_ADDRESS)};
    memcpy(table, own, sizeof own);
}
#endif
