/* What every other header needs: the version, errors, the allocator, the log and small values.
 *
 * Conventions of the whole API:
 * - mrw_X_create makes an X, which the caller owns and gives to mrw_X_destroy. Other calls on it
 *   start with mrw_X_; those that name no X are the renderer's.
 * - A call that can fail returns false, NULL or a null id, and fills its last argument, an
 *   mrw_error that may be NULL. Success leaves the error untouched.
 * - Three codes go without saying: MRW_ERROR_OUT_OF_MEMORY, MRW_ERROR_STALE_ID where there is an
 *   id, and MRW_ERROR_MISUSE for a call out of order or a value out of range. A call that reads a
 *   file can add the codes of files, and one that uses GL, MRW_ERROR_NO_CONTEXT and _PROGRAM.
 * - Arguments are borrowed for the length of the call, and are not NULL, unless it says otherwise.
 *   Callbacks and their `user` must last as long as the object that was given them.
 * - A zeroed descriptor is the default, and is copied: it need not outlive the call.
 * - Descriptors grow only at the end. Each call that takes one is an inline wrapper that hands its
 *   size to an exported `_sized` function, so a program keeps working with a later library.
 * - What mrw_X_get_Y returns by pointer belongs to the X, and may also grow at the end. Any other
 *   structure keeps its size for good. Enums may gain values at their end.
 * - A count is a uint32_t, and a size, which is in bytes, a size_t.
 * - X is forward, Y is left and Z is up, in game units. Angles are in degrees.
 *
 * Threads: the functions here may be called from any thread. */
#ifndef MARROW_BASE_H
#define MARROW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MRW_VERSION_MAJOR 0
#define MRW_VERSION_MINOR 1
#define MRW_VERSION_PATCH 0

/* Only the shared library exports anything, so two plugins can each link a static Marrow. On
 * Windows the build lists the DLL's exports from the lines that start with MRW_API, so the same
 * declarations serve a static library and the DLL. */
#if !defined(MRW_BUILD_SHARED)
#define MRW_API
#else
#define MRW_API __attribute__((visibility("default")))
#endif

/* Has the compiler check the arguments of a printf format. */
#if defined(__MINGW32__) && !defined(__clang__)
#define MRW_PRINTF(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#elif defined(__GNUC__)
#define MRW_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define MRW_PRINTF(position)
#endif

#ifdef __cplusplus
#define MRW_BEGIN_DECLARATIONS extern "C" {
#define MRW_END_DECLARATIONS }
#else
#define MRW_BEGIN_DECLARATIONS
#define MRW_END_DECLARATIONS
#endif

MRW_BEGIN_DECLARATIONS

/* Owns models, GPU resources and the queue. See renderer.h. */
typedef struct mrw_renderer mrw_renderer;

/* The library's version, such as "1.2.3". */
MRW_API const char *mrw_version(void);

/* A monotonic clock, in nanoseconds from an arbitrary start. */
MRW_API uint64_t mrw_clock_ns(void);

typedef enum mrw_code {
    MRW_OK,
    MRW_ERROR_MISUSE,        /* the call is wrong; the message says how to fix it */
    MRW_ERROR_STALE_ID,      /* the id is null, or what it named is gone */
    MRW_ERROR_OUT_OF_MEMORY, /* on the CPU or the GPU */
    MRW_ERROR_NOT_FOUND,     /* the file that was asked for does not exist */
    MRW_ERROR_NO_COMPANION,  /* a texture or sequence file that a model needs does not exist */
    MRW_ERROR_UNREADABLE,    /* the file exists but cannot be read */
    MRW_ERROR_CORRUPT,       /* the file is truncated or damaged */
    MRW_ERROR_UNSUPPORTED,   /* another kind of file, or a feature that Marrow or GL lacks */
    MRW_ERROR_LIMIT,         /* past a documented limit */
    MRW_ERROR_NO_CONTEXT,    /* no GL context, or it is not current */
    MRW_ERROR_PROGRAM,       /* a shader did not compile or link */
    MRW_ERROR_CANCELLED,     /* a callback or an earlier failure ended the operation */
    MRW_ERROR_UNWRITABLE     /* a file cannot be saved */
} mrw_code;

typedef struct mrw_error {
    mrw_code code;
    char message[1020]; /* one sentence: the file, the place and the cause */
} mrw_error;

/* For a callback that fails. `error` may be NULL, and its old message an argument. The message is
 * made printable, since it may hold a stranger's text. MRW_FAIL is the same as an expression that
 * is false. */
MRW_API void mrw_set_error(mrw_error *error, mrw_code code, const char *format, ...) MRW_PRINTF(3);
#define MRW_FAIL(...) (mrw_set_error(__VA_ARGS__), false)

/* Set both functions or neither. The default is malloc and free. */
typedef struct mrw_allocator {
    void *(*allocate)(void *user, size_t size); /* aligned like malloc; NULL on failure */
    void (*release)(void *user, void *memory);  /* never given NULL */
    void *user;
} mrw_allocator;

typedef enum mrw_log_level {
    MRW_LOG_INFO,
    MRW_LOG_WARNING,
    MRW_LOG_ERROR
} mrw_log_level;

/* The default discards everything. `write` must not call Marrow. */
typedef struct mrw_log {
    void (*write)(void *user, mrw_log_level level, const char *message);
    void *user;
} mrw_log;

typedef struct mrw_vec3 {
    float x, y, z;
} mrw_vec3;

typedef struct mrw_rgb {
    uint8_t r, g, b;
} mrw_rgb;

/* A row-major 3x4 matrix with the translation in its last column, as the engines store bones. */
typedef struct mrw_transform {
    float rows[3][4];
} mrw_transform;

MRW_END_DECLARATIONS

#endif
