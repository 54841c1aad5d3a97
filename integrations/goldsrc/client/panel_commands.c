/* The panel in the engine: opening it, taking the input while it is open, and the commands that
 * report on it. */
#include "client/state.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static mrw_game *scan_game(void *plugin, mrw_error *error)
{
    return game_scan(plugin, error);
}

void panel_close(client_plugin *plugin)
{
    panel_host *self = &plugin->panel;
    if (self->open)
        panel_destroy(self->open, self->context == plugin->gl.context);
    *self = (panel_host){0};
}

static void open_panel(client_plugin *plugin)
{
    panel_host *self = &plugin->panel;
    mrw_error error;
    panel_desc desc = {plugin->renderer, &plugin->edit, scan_game, plugin_find_gl_function, plugin};
    if (mrw_interceptor_prepare(plugin->interceptor, &error))
        self->open = panel_create(&desc, &error);
    if (!self->open) {
        console_say(plugin, "%s", error.message);
        return;
    }
    self->context = plugin->gl.context;
    plugin->engine.get_view_angles(&self->view_angles);
}

void panel_toggle(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    if (!connection_check_unlocked(plugin))
        return;
    if (plugin->panel.open)
        plugin->panel.input.asks_to_close = true;
    else if (plugin_has_map(plugin))
        open_panel(plugin);
    else /* the engines give a client no frame to draw in their menus */
        console_say(plugin, "the panel needs a map; start a game of your own, or use r_mat_edit");
}

static const char *find_reason_to_close(const client_plugin *plugin)
{
    if (!plugin_has_map(plugin))
        return "the map has ended";
    if (mrw_is_locked(plugin->renderer))
        return "you are no longer alone in a game of your own";
    return plugin->panel.context != plugin->gl.context ? "the video mode changed" : NULL;
}

void panel_begin_frame(client_plugin *plugin)
{
    if (!plugin->panel.open)
        return;
    const char *reason = find_reason_to_close(plugin);
    if (!reason) {
        /* Xash3D turns the view by itself, and has done so by now. */
        plugin->engine.set_view_angles(&plugin->panel.view_angles);
        return;
    }
    panel_close(plugin);
    bool dirty = plugin->edit && mrw_edit_get_state(plugin->edit)->dirty;
    console_say(plugin, "the panel has closed: %s%s", reason,
                dirty ? "; it keeps your unsaved changes" : "");
    if (!dirty) {
        mrw_edit_destroy(plugin->edit);
        plugin->edit = NULL;
    }
}

void panel_end_frame(client_plugin *plugin)
{
    panel_host *self = &plugin->panel;
    if (!self->open || find_reason_to_close(plugin))
        return;
    panel_input input = self->input;
    self->input = (panel_input){0};
    plugin->engine.get_pointer(&input.pointer_x, &input.pointer_y);
    input.buttons |= self->held_buttons;
    for (size_t key = 0; key < ENGINE_KEY_COUNT; key++)
        input.keys[key] |= self->held_keys[key];
    const engine_entity *weapon = plugin_find_weapon(plugin);
    input.weapon = weapon ? weapon->model->name : NULL;
    input.weapon_entity = weapon ? (uint32_t)weapon->index : 0;

    /* The preview always has materials. The next frame sets the switch from its variable again. */
    mrw_interceptor_begin_pass(plugin->interceptor, MRW_PASS_IMMEDIATE);
    mrw_interceptor_set_switch(plugin->interceptor, MRW_SWITCH_MATERIALS, true);
    mrw_error error = {0};
    if (panel_draw(self->open, &input, &error))
        return;
    if (error.code != MRW_OK)
        console_say(plugin, "%s", error.message);
    panel_close(plugin);
}

/* Input. */

bool plugin_holds_input(const client_plugin *plugin)
{
    return plugin && plugin->panel.open;
}

bool plugin_take_buttons(client_plugin *plugin, int buttons)
{
    if (!plugin_holds_input(plugin))
        return false;
    plugin->panel.held_buttons = (unsigned)buttons;
    plugin->panel.input.buttons |= (unsigned)buttons;
    return true;
}

/* A client is told of keys and not of text, so this is the layout of an American keyboard. */
static void type_key(panel_host *self, int key)
{
    static const char plain[] = "1234567890-=[]\\;',./", shifted[] = "!@#$%^&*()_+{}|:\"<>?";
    char *text = self->input.text;
    size_t length = strlen(text);
    if (key < ' ' || key > '~' || self->held_keys[ENGINE_KEY_CONTROL] ||
        length + 1 == sizeof self->input.text)
        return;
    const char *found = strchr(plain, key);
    if (self->held_keys[ENGINE_KEY_SHIFT])
        key = found ? shifted[found - plain] : toupper(key);
    text[length] = (char)key;
}

/* The game hears of every release, so that what was held when the panel opened does not stick. */
bool plugin_take_key(client_plugin *plugin, bool down, int key, const char *binding)
{
    if (!plugin_holds_input(plugin) || key < 0 || key >= ENGINE_KEY_COUNT)
        return false;
    panel_host *self = &plugin->panel;
    if (key == '`' || key == '~') {
        /* The console takes the releases that follow. */
        memset(self->held_keys, 0, sizeof self->held_keys);
        return false;
    }
    self->held_keys[key] = down;
    if (!down)
        return false;
    self->input.keys[key] = true;
    self->input.wheel += (float)((key == ENGINE_KEY_WHEEL_UP) - (key == ENGINE_KEY_WHEEL_DOWN));
    self->input.asks_to_close |=
        key > ENGINE_KEY_BACKSPACE && binding && mrw_equal_ignoring_case(binding, "r_mat_panel");
    type_key(self, key);
    return true;
}

/* Reports. */

static bool write_line(mrw_writer writer, const char *const *pieces)
{
    char printable[1024];
    bool written = true;
    for (; written && *pieces; pieces++) {
        mrw_make_printable(printable, sizeof printable, *pieces);
        written = writer.write(writer.user, printable, strlen(printable));
    }
    return written && writer.write(writer.user, "\n", 1);
}

#define WRITE_LINE(writer, ...) write_line(writer, (const char *[]){__VA_ARGS__, NULL})
#define STATE_SIGNATURE "# Marrow's material editor"

static const char *yes_or_no(bool answer)
{
    return answer ? "yes" : "no";
}

static bool write_state(const void *source, mrw_writer writer, mrw_error *error)
{
    (void)error;
    const client_plugin *plugin = source;
    bool written = WRITE_LINE(writer, STATE_SIGNATURE) &&
                   WRITE_LINE(writer, "panel=", plugin->panel.open ? "open" : "closed",
                              " locked=", yes_or_no(mrw_is_locked(plugin->renderer)));
    if (!written || !plugin->edit)
        return written;
    const mrw_edit_state *state = mrw_edit_get_state(plugin->edit);
    written = WRITE_LINE(writer, "model=", state->model_path, " document=", state->document_path,
                         " unsaved=", yes_or_no(state->dirty), " undo=", yes_or_no(state->can_undo),
                         " redo=", yes_or_no(state->can_redo));
    for (uint32_t i = 0; written && i < state->selection_count; i++) {
        const mrw_edit_texture *texture = mrw_edit_get_texture(plugin->edit, state->selection[i]);
        written =
            WRITE_LINE(writer, "selected=", texture->name, " program=", texture->program->name,
                       " from=", edit_origin_name(texture));
    }
    return written;
}

void panel_print_state(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    write_state(plugin, console_writer(plugin), NULL);
    output_path path = output_make_path(plugin, "", "materials_state", ".txt");
    if (output_may_replace(plugin, &path, STATE_SIGNATURE))
        output_write(plugin, &path, write_state, plugin);
}

void panel_print_preview(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    console_print(plugin, "previews: files=%" PRIu32 " of %d silhouettes=%" PRIu64,
                  mrw_get_preview_file_count(plugin->renderer), MRW_MAX_PREVIEW_FILES,
                  mrw_get_stats(plugin->renderer)->silhouettes);
    if (!plugin->panel.open) {
        console_print(plugin, "the panel is closed");
        return;
    }
    const panel_view *view = panel_get_view(plugin->panel.open);
    console_print(plugin, "camera: yaw=%.0f pitch=%.0f distance=%.0f in_hand=%s", view->orbit.yaw,
                  view->orbit.pitch, view->orbit.distance, yes_or_no(view->model.camera_space));
    console_print(plugin, "light: azimuth=%.0f elevation=%.0f moving=%s", view->lamp.azimuth,
                  view->lamp.elevation, yes_or_no(view->moving_sun));
    console_print(plugin, "pose: sequence=%" PRIu32 " body=%" PRIu32 " skin=%" PRIu32 " playing=%s",
                  view->model.sequence, view->model.body, view->model.skin,
                  yes_or_no(view->transport.playing));
    console_print(plugin, "last load error: %s",
                  view->load_error.code == MRW_OK ? "none" : view->load_error.message);
}
