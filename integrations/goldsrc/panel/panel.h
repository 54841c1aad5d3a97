/* The material editor in the game, on Dear ImGui. It knows no engine: its host gives it the input,
 * and calls it once a frame with a GL 3.3 context current. There is at most one. */
#ifndef MRW_PANEL_PANEL_H
#define MRW_PANEL_PANEL_H

#include "abi/client.h"

#include <marrow/editing.h>
#include <marrow/game.h>
#include <marrow/gl.h>
#include <marrow/preview_controls.h>

MRW_BEGIN_DECLARATIONS

typedef struct material_panel material_panel;

/* What the host lends the panel, for as long as that lives. */
typedef struct panel_desc {
    mrw_renderer *renderer;
    mrw_edit **edit; /* the host's session or NULL, which both may replace between frames */
    mrw_game *(*scan_game)(void *user, mrw_error *error); /* the host's index, made current */
    mrw_gl_function (*get_proc_address)(void *user, const char *name);
    void *user;
} panel_desc;

/* One frame's input. A button or key that went down since the last frame counts as held. */
typedef struct panel_input {
    int pointer_x, pointer_y; /* from the top left of the viewport */
    unsigned buttons;         /* left, right and middle, from the lowest bit */
    float wheel;
    bool keys[ENGINE_KEY_COUNT];
    char text[32];
    bool asks_to_close;
    const char *weapon; /* the model in hand, or NULL */
    uint32_t weapon_entity;
} panel_input;

/* What the preview shows. The panel owns it. */
typedef struct panel_view {
    mrw_orbit orbit;
    mrw_lamp lamp;
    mrw_transport transport;
    mrw_preview_model model; /* without its path */
    bool compare, obstacle, moving_sun;
    mrw_error load_error; /* the last; MRW_OK if there was none */
} panel_view;

/* Makes no GL call. With no session, it starts one on the weapon in hand. */
material_panel *panel_create(const panel_desc *desc, mrw_error *error);

/* Leaves the session as it is. `has_context` says that the context it drew in is current. */
void panel_destroy(material_panel *panel, bool has_context);

/* Draws over the bound framebuffer's viewport, and leaves GL's state as it was. False once the
 * player has closed it, which ends the session, or with an error if it cannot draw. */
bool panel_draw(material_panel *panel, const panel_input *input, mrw_error *error);

const panel_view *panel_get_view(const material_panel *panel);

MRW_END_DECLARATIONS

#endif
