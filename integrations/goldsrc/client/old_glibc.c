/* A program needs the newest version of each glibc function that it was linked with. These stand in
 * for the few that have had one since 2.17, so that the plugin loads where the old games run. */

#ifdef __i386__
#define BIND(alias, name, version) __asm__(".symver " #alias ", " #name "@GLIBC_" version)
#define STAT_LAYOUT 3
#else
#define BIND(alias, name, version) __asm__(".symver " #alias ", " #name "@GLIBC_2.2.5")
#define STAT_LAYOUT 1
#endif

/* The version is that of 32-bit x86. The linker sends the plugin's calls of `name` here. */
/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier) */
#define REPLACE(result, name, parameters, old_name, version, old_parameters, arguments)            \
    result old_##name old_parameters;                                                              \
    BIND(old_##name, old_name, version);                                                           \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters                                                                \
    {                                                                                              \
        return old_##name arguments;                                                               \
    }
#define FORWARD(result, name, version, parameters, arguments)                                      \
    REPLACE(result, name, parameters, name, version, parameters, arguments)

FORWARD(void *, dlopen, "2.1", (const char *path, int flags), (path, flags))
FORWARD(void *, dlsym, "2.0", (void *library, const char *name), (library, name))
FORWARD(int, dlclose, "2.0", (void *library), (library))
FORWARD(char *, dlerror, "2.0", (void), ())
FORWARD(int, dladdr, "2.0", (const void *address, void *found), (address, found))
FORWARD(double, log, "2.0", (double value), (value))
FORWARD(float, logf, "2.0", (float value), (value))
FORWARD(float, expf, "2.0", (float value), (value))
FORWARD(double, pow, "2.0", (double base, double exponent), (base, exponent))
FORWARD(float, powf, "2.0", (float base, float exponent), (base, exponent))
REPLACE(int, stat64, (const char *path, void *status), __xstat64, "2.2",
        (int layout, const char *path, void *status), (STAT_LAYOUT, path, status))
REPLACE(int, fstat64, (int file, void *status), __fxstat64, "2.2",
        (int layout, int file, void *status), (STAT_LAYOUT, file, status))
REPLACE(int, lstat64, (const char *path, void *status), __lxstat64, "2.2",
        (int layout, const char *path, void *status), (STAT_LAYOUT, path, status))
/* NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier) */
