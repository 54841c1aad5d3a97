#include "client/state.h"

static void drop_dump(recorders *self)
{
    mrw_dump_destroy(self->dump);
    self->dump = NULL;
}

static void drop_watch(recorders *self)
{
    mrw_light_watch_destroy(self->watch);
    self->watch = NULL;
}

void recorders_start_dump(client_plugin *plugin, const console_arguments *arguments)
{
    int count = arguments->count;
    bool lit = count > 0 && console_word_is(arguments->words[count - 1], "lit");
    if (count == 2 && !lit) {
        console_say(plugin, "only \"lit\" may follow the name, not \"%s\"", arguments->words[1]);
        return;
    }
    output_name name = {"studio_dump"};
    if (count > (int)lit && !output_read_name(plugin, arguments->words[0], &name))
        return;
    output_path path = output_make_path(plugin, "", name.text, ".txt");
    if (!output_may_replace(plugin, &path, MRW_DUMP_FIRST_LINE))
        return;

    mrw_error error;
    mrw_dump *dump = mrw_dump_create(&(mrw_dump_desc){.wait_for_light = lit}, &error);
    if (!dump) {
        console_say(plugin, "r_studio_dump: %s", error.message);
        return;
    }
    drop_dump(&plugin->recorders);
    plugin->recorders.dump = dump;
    plugin->recorders.dump_path = path;
    console_say(plugin, "dumping the next frame%s", lit ? " that has an entity light" : "");
}

void recorders_start_light_watch(client_plugin *plugin, const console_arguments *arguments)
{
    const char *seconds = arguments->count > 0 ? arguments->words[0] : "10";
    mrw_light_watch_desc desc = {0};
    if (!console_read_number(plugin, seconds, "the time in seconds", &desc.seconds))
        return;
    if (desc.seconds <= 0) {
        console_say(plugin, "the time in seconds must be above 0, not %s", seconds);
        return;
    }
    mrw_error error;
    drop_watch(&plugin->recorders);
    plugin->recorders.watch = mrw_light_watch_create(&desc, &error);
    if (plugin->recorders.watch)
        console_say(plugin, "watching entity lights for %s seconds", seconds);
    else
        console_say(plugin, "r_studio_elights: %s", error.message);
}

void recorders_begin_frame(client_plugin *plugin)
{
    recorders *self = &plugin->recorders;
    /* The last frame may have been cut short. */
    if (self->dump)
        mrw_dump_restart(self->dump);
    if (self->watch && mrw_light_watch_is_over(self->watch)) {
        mrw_light_watch_write(self->watch, console_writer(plugin), NULL);
        drop_watch(self);
    }
}

void recorders_add_part(client_plugin *plugin, const mrw_part_report *part)
{
    if (plugin->recorders.dump)
        mrw_dump_add_part(plugin->recorders.dump, part);
}

static bool fill_dump(const void *source, mrw_writer writer, mrw_error *error)
{
    const client_plugin *plugin = source;
    setting_list settings = variables_list_settings(plugin);
    return mrw_dump_write(plugin->recorders.dump, settings.items, settings.count, writer, error);
}

void recorders_end_frame(client_plugin *plugin)
{
    recorders *self = &plugin->recorders;
    if (!self->dump && !self->watch)
        return;
    uint32_t count;
    const mrw_entity_light *lights = mrw_interceptor_get_live_lights(plugin->interceptor, &count);
    if (self->watch)
        mrw_light_watch_add_frame(self->watch, lights, count);
    if (self->dump && mrw_dump_end_frame(self->dump, lights, count)) {
        output_write(plugin, &self->dump_path, fill_dump, plugin);
        drop_dump(self);
    }
}

void recorders_release(client_plugin *plugin)
{
    drop_dump(&plugin->recorders);
    drop_watch(&plugin->recorders);
}
