/* The interfaces of MetaHookSv and of its plugin StandaloneView, as far as Marrow uses them.
 *
 * Both are C++ as Microsoft's compiler lays it out on 32-bit Windows. An object starts with a
 * pointer to its methods, and a virtual destructor is one of them. MinGW's C++ would make it two,
 * so the tables are written out. */
#ifndef MRW_METAHOOK_INTERFACES_H
#define MRW_METAHOOK_INTERFACES_H

#include "abi/client.h"
#include "abi/view.h"

/* The object comes in ECX, and the method removes the other arguments. GCC does that in C
 * too, though -Wpedantic has it warn. */
#pragma GCC diagnostic ignored "-Wattributes"
#define METHOD __attribute__((thiscall))

#define METAHOOK_PLUGIN_NAME "METAHOOK_PLUGIN_API_VERSION004"
#define METAHOOK_ENGINE_IS_SVEN_COOP 3
#define METAHOOK_SYMBOL_IS_FUNCTION 1
#define METAHOOK_SYMBOL_IS_GLOBAL 2

/* One loaded plugin. MetaHook owns the strings. */
typedef struct metahook_plugin_info {
    int32_t index;
    const char *file_name;
    const void *unread[5];
} metahook_plugin_info;

/* MetaHook's table of services. A NULL ends it, and an older version's ends before the last. */
typedef struct metahook_api {
    engine_function unread_unhook;
    /* Fills in `original` only once every plugin has returned from the call under way. */
    void *(*hook)(engine_function target, engine_function replacement, engine_function *original);
    engine_function unread_hooks[6];
    void *(*engine_base)(void);
    engine_function unread_memory[13];
    int (*engine_type)(void);
    engine_function unread_searches[7];
    engine_function (*client_base)(void);
    engine_function unread_client[2];
    int (*next_plugin)(int after, metahook_plugin_info *info);
    engine_function unread_rest[63];
    int (*find_symbol)(void *base, const char *name, int kind, void *address); /* 0 on success */
} metahook_api;

/* The methods of IPluginsV4. */
typedef struct metahook_plugin_methods {
    METHOD void *(*destroy)(void *self, unsigned flags);
    METHOD void (*start)(void *self, const metahook_api *api, void *interfaces, void *saved);
    METHOD void (*shut_down)(void *self);
    METHOD void (*load_engine)(void *self, const engine_client_api *engine);
    METHOD void (*load_client)(void *self, engine_function *table);
    METHOD void (*exit_game)(void *self, int result);
    METHOD const char *(*get_version)(void *self);
} metahook_plugin_methods;

#define STANDALONE_MANAGER_NAME "StandaloneViewManager_API_003"

/* StudioLighting. The caller owns it. */
typedef struct standalone_light {
    mrw_vec3 color, direction;
    int32_t ambient, shade;
    bool enabled;
} standalone_light;

/* The methods of IStandaloneViewDrawfuncs. */
typedef struct standalone_draw_methods {
    METHOD void (*draw_brush)(void *self, engine_entity *entity);
    METHOD void (*draw_model)(void *self, const engine_entity *entity, const engine_entity *source,
                              const standalone_light *light);
    METHOD void (*draw_sprite)(void *self, engine_entity *entity);
    METHOD bool (*set_up_pose)(void *self, const engine_entity *entity,
                               const engine_entity *source);
} standalone_draw_methods;

/* The methods of IStandaloneView. */
typedef struct standalone_view_methods {
    METHOD bool (*is_active)(void *self);
    METHOD void (*set_camera)(void *self, engine_view *view);
    METHOD void (*before)(void *self);
    METHOD void (*after)(void *self);
    METHOD void (*draw_opaque)(void *self, void *draw);
    METHOD void (*draw_transparent)(void *self, void *draw);
} standalone_view_methods;

/* An IStandaloneView. The plugin that registers it owns it. */
typedef struct standalone_view {
    const standalone_view_methods *methods;
} standalone_view;

/* The methods of IStandaloneViewManager. */
typedef struct standalone_manager_methods {
    METHOD void *(*destroy)(void *self, unsigned flags);
    METHOD void (*add)(void *self, standalone_view *view);
    METHOD void (*remove)(void *self, standalone_view *view);
} standalone_manager_methods;

/* The destructor of an object that is static. */
static inline METHOD void *keep_object(void *self, unsigned flags)
{
    (void)flags;
    return self;
}

static_assert(ENGINE_SLOT_IS(metahook_api, engine_base, 8) &&
                  ENGINE_SLOT_IS(metahook_api, engine_type, 22) &&
                  ENGINE_SLOT_IS(metahook_api, client_base, 30) &&
                  ENGINE_SLOT_IS(metahook_api, next_plugin, 33) &&
                  ENGINE_SLOT_IS(metahook_api, find_symbol, 97),
              "metahook_api_t");
static_assert(sizeof(standalone_light) == 36, "StudioLighting");

#endif
