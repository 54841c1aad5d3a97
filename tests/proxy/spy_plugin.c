/* Takes the plugin's place behind the proxy, and notes when it is called. */
#include "journal.h"

#include "client/plugin.h"

struct client_plugin {
    char unused;
};

static void note(const client_plugin *plugin, const char *name)
{
    if (plugin)
        journal_note(name);
}

client_plugin *plugin_create(const engine_client_api *engine)
{
    static client_plugin plugin;
    (void)engine;
    journal_note("create");
    return &plugin;
}

void plugin_destroy(client_plugin *plugin)
{
    note(plugin, "destroy");
}

void *plugin_patch_triangle_api(client_plugin *plugin, void *table)
{
    note(plugin, "patch_triangles");
    return plugin ? &journal()->patched_triangles : table;
}

void *plugin_patch_studio_api(client_plugin *plugin, void *table)
{
    note(plugin, "patch_studio");
    return plugin ? &journal()->patched_studio : table;
}

void *plugin_find_interface(client_plugin *plugin, const char *name)
{
    (void)name;
    note(plugin, "find_interface");
    return NULL;
}

void plugin_take_render_api(client_plugin *plugin, const engine_render_api *api)
{
    (void)api;
    note(plugin, "take_render_api");
}

void plugin_register_controls(client_plugin *plugin)
{
    note(plugin, "register_controls");
}

void plugin_reset_video(client_plugin *plugin)
{
    note(plugin, "reset_video");
}

void plugin_begin_frame(client_plugin *plugin)
{
    note(plugin, "begin_frame");
}

bool plugin_wants_entities(const client_plugin *plugin)
{
    return plugin && journal()->plugin_wants_entities;
}

void plugin_add_entity(client_plugin *plugin, const void *entity)
{
    (void)entity;
    note(plugin, "add_entity");
}

void plugin_reach(client_plugin *plugin, plugin_stage stage)
{
    static const char *const names[] = {
        [PLUGIN_VIEW] = "view",
        [PLUGIN_OPAQUE_DONE] = "opaque_done",
        [PLUGIN_TRANSPARENT] = "transparent",
        [PLUGIN_TRANSPARENT_DONE] = "transparent_done",
        [PLUGIN_ENTITIES_DONE] = "entities_done",
        [PLUGIN_VIEW_DONE] = "view_done",
        [PLUGIN_HUD_DONE] = "hud_done",
    };
    note(plugin, names[stage]);
}

bool plugin_holds_input(const client_plugin *plugin)
{
    return plugin && journal()->plugin_holds_input;
}

bool plugin_take_buttons(client_plugin *plugin, int buttons)
{
    (void)buttons;
    return plugin_holds_input(plugin);
}

bool plugin_take_key(client_plugin *plugin, bool down, int key, const char *binding)
{
    (void)down;
    (void)key;
    (void)binding;
    return plugin_holds_input(plugin);
}

void plugin_pause(client_plugin *plugin)
{
    note(plugin, "pause");
}

void plugin_resume(client_plugin *plugin)
{
    note(plugin, "resume");
}
