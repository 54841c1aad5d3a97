/* StandaloneView's interface, on Marrow's extra views. Its objects are static, so a plugin can
 * register a view before the client starts, and unregister it after the client has stopped. */
#ifndef MRW_METAHOOK_STANDALONE_VIEWS_H
#define MRW_METAHOOK_STANDALONE_VIEWS_H

#include "client/plugin.h"

/* An IStandaloneViewManager. */
void *standalone_views_manager(void);

/* Once the client has the engine's studio table. Unless the `engine_renders` each view, the
 * viewport and matrices for a caller's own drawing are set here. */
void standalone_views_attach(client_plugin *plugin, const engine_studio_api *studio,
                             bool engine_renders);

/* Before the plugin is destroyed. The views stay registered. */
void standalone_views_detach(void);

/* Just before the extra views are rendered: asks each view whether it is active. */
void standalone_views_update(void);

/* When the plugins that registered the views are unloaded. */
void standalone_views_forget(void);

#endif
