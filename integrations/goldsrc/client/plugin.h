/* What the plugin does at each of the client's entry points. exports.c calls these round the real
 * client's own. Each ignores a NULL plugin, and then hands any table back unchanged. */
#ifndef MRW_CLIENT_PLUGIN_H
#define MRW_CLIENT_PLUGIN_H

#include "abi/client.h"

#include <marrow/draw.h>

typedef struct client_plugin client_plugin;

/* In Initialize, first. NULL, after a word on the console, if it cannot run here. */
client_plugin *plugin_create(const engine_client_api *engine);

static inline bool plugin_host_is_xash3d(const engine_client_api *engine)
{
    return engine->find_variable("host_ver") != NULL;
}

/* In HUD_Shutdown, last. */
void plugin_destroy(client_plugin *plugin);

/* The tables that the real client is to copy, in Initialize and HUD_GetStudioModelInterface. */
void *plugin_patch_triangle_api(client_plugin *plugin, void *table);
void *plugin_patch_studio_api(client_plugin *plugin, void *table);

/* In CreateInterface, first. NULL leaves the name to the real client. */
void *plugin_find_interface(client_plugin *plugin, const char *name);

/* In HUD_GetRenderInterface, which only Xash3D calls. */
void plugin_take_render_api(client_plugin *plugin, const engine_render_api *api);

/* After HUD_Init. */
void plugin_register_controls(client_plugin *plugin);

/* Before HUD_VidInit: a new map, or a new video mode. */
void plugin_reset_video(client_plugin *plugin);

/* Before HUD_Frame. */
void plugin_begin_frame(client_plugin *plugin);

/* After the client has accepted an entity in HUD_AddEntity, or shown one in HUD_TempEntUpdate. */
bool plugin_wants_entities(const client_plugin *plugin);
void plugin_add_entity(client_plugin *plugin, const void *entity);

typedef enum plugin_stage {
    PLUGIN_VIEW,             /* after V_CalcRefdef: the world and the opaque entities follow */
    PLUGIN_OPAQUE_DONE,      /* before HUD_DrawNormalTriangles */
    PLUGIN_TRANSPARENT,      /* after it */
    PLUGIN_TRANSPARENT_DONE, /* before HUD_DrawTransparentTriangles */
    PLUGIN_ENTITIES_DONE,    /* after it */
    PLUGIN_VIEW_DONE,        /* before HUD_Redraw */
    PLUGIN_HUD_DONE          /* after it */
} plugin_stage;

void plugin_reach(client_plugin *plugin, plugin_stage stage);

/* While the panel is open, the client is to let go of the mouse. */
bool plugin_holds_input(const client_plugin *plugin);

/* In IN_MouseEvent and HUD_Key_Event. True if the game is not to hear of it. */
bool plugin_take_buttons(client_plugin *plugin, int buttons);
bool plugin_take_key(client_plugin *plugin, bool down, int key, const char *binding);

/* Round HUD_StudioEvent. */
void plugin_pause(client_plugin *plugin);
void plugin_resume(client_plugin *plugin);

#endif
