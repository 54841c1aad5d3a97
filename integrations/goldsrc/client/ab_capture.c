#include "client/state.h"

static void finish(ab_capture *self)
{
    screenshot_release(&self->off);
    self->pending = false;
}

void ab_capture_start(client_plugin *plugin, const console_arguments *arguments)
{
    ab_capture *self = &plugin->ab;
    output_name name = {"studio_ab"};
    if (arguments->count > 0 && !output_read_name(plugin, arguments->words[0], &name))
        return;
    if (!plugin_has_map(plugin)) {
        console_say(plugin, "r_studio_ab needs a map");
        return;
    }
    if (self->pending) {
        console_say(plugin, "r_studio_ab is still waiting for its frames");
        return;
    }
    if (!mrw_interceptor_prepare(plugin->interceptor, NULL)) {
        console_say(plugin, "r_studio_ab has nothing to compare, as Marrow cannot draw here");
        return;
    }
    self->off_path = output_make_path(plugin, "", name.text, "_off.tga");
    self->on_path = output_make_path(plugin, "", name.text, "_on.tga");
    self->pending = true;
}

void ab_capture_begin_frame(client_plugin *plugin)
{
    if (plugin->ab.pending && !plugin_has_map(plugin))
        ab_capture_cancel(plugin, "the map is gone");
}

void ab_capture_override(const client_plugin *plugin, bool *shader, bool *materials)
{
    if (!plugin->ab.pending)
        return;
    *shader = plugin->ab.off.pixels != NULL;
    *materials = false;
}

static bool fill_picture(const void *source, mrw_writer writer, mrw_error *error)
{
    (void)error;
    return screenshot_write_tga(source, writer);
}

void ab_capture_end_frame(client_plugin *plugin)
{
    ab_capture *self = &plugin->ab;
    if (!self->pending)
        return;
    screenshot shot = screenshot_take(&plugin->gl);
    if (!shot.pixels) {
        ab_capture_cancel(plugin, "the frame cannot be read");
    } else if (!self->off.pixels) {
        self->off = shot;
    } else {
        if (output_write(plugin, &self->off_path, fill_picture, &self->off))
            output_write(plugin, &self->on_path, fill_picture, &shot);
        screenshot_release(&shot);
        finish(self);
    }
}

void ab_capture_cancel(client_plugin *plugin, const char *reason)
{
    if (plugin->ab.pending)
        console_say(plugin, "r_studio_ab is cancelled: %s", reason);
    finish(&plugin->ab);
}
