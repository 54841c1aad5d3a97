/* The two parts that Clang compiles as C++ for Microsoft's ABI: a model of MetaHook, and a plugin
 * that calls StandaloneView. They use no declaration of Marrow's, and no library. */
#ifndef TESTS_METAHOOK_MSVC_SIDE_H
#define TESTS_METAHOOK_MSVC_SIDE_H

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

/* What the model of MetaHook has found in the game. The test owns it. */
typedef struct loader_setup {
    const char *other_plugin; /* a file name that is listed too, or NULL */
    void *client_base;
    int engine_type;
    bool is_old;                            /* its table ends before ResolveGameSymbol */
    void *(*find_symbol)(const char *name); /* NULL for one that the catalogs lack */
    void (**render_view)(void);             /* an inline hook replaces this */
} loader_setup;

/* Loads Marrow.dll, and calls Init and LoadEngine. Returns its version, or NULL. */
const char *loader_start(const loader_setup *setup, void *engine);

/* LoadClient, after which the hooks take effect. */
void loader_load_client(void *table);

/* ExitGame and Shutdown, and unloads the plugin. */
void loader_stop(void);

#define CALLER_VIEW_COUNT 2

/* What one of the caller's views does. It is static, and the test fills it in. */
typedef struct caller_script {
    bool is_active;
    int viewport[4];
    void (*draw)(void *functions); /* in DrawNormalTriangles */
    void (*copy_out)(int view);    /* in OnAfterRenderView */
} caller_script;

extern caller_script caller_scripts[CALLER_VIEW_COUNT];

/* Each callback adds its letter: Before, Camera, Normal, Transparent, After; in lower case for the
 * second view. */
extern char caller_journal[64];

/* As StandaloneView's manual has it. False if there is no module, or no such interface. */
bool caller_find_manager(const char *version);
void caller_register(int view);
void caller_unregister(int view);

typedef enum caller_light {
    LIGHT_OF_WORLD,
    LIGHT_BY_DEFAULT,
    LIGHT_GREEN,
    LIGHT_DISABLED
} caller_light;

void caller_draw_model(void *functions, void *entity, void *source, caller_light light);
void caller_draw_brush(void *functions, void *entity);
void caller_draw_sprite(void *functions, void *entity);
bool caller_set_up_pose(void *functions, void *entity, void *source);

#ifdef __cplusplus
/* There is no Windows SDK to take these from. */
using factory = void *(*)(const char *name, int *status);
void *__stdcall LoadLibraryA(const char *path);
void *__stdcall GetModuleHandleA(const char *name);
factory __stdcall GetProcAddress(void *module, const char *name);
int __stdcall FreeLibrary(void *module);
}
#endif

#endif
