/* The panel of a build without Dear ImGui, which cannot be created. */
#include "panel/panel.h"

material_panel *panel_create(const panel_desc *desc, mrw_error *error)
{
    (void)desc;
    mrw_set_error(error, MRW_ERROR_UNSUPPORTED,
                  "this plugin was built without the panel; use r_mat_edit");
    return NULL;
}

void panel_destroy(material_panel *panel, bool has_context)
{
    (void)panel;
    (void)has_context;
}

bool panel_draw(material_panel *panel, const panel_input *input, mrw_error *error)
{
    (void)panel;
    (void)input;
    (void)error;
    return false;
}

const panel_view *panel_get_view(const material_panel *panel)
{
    (void)panel;
    return NULL;
}
