/* The r_studio_phases commands. */
#include "client/state.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define EXPORT_FOLDER "studio_diagnostics"

static bool check_exists(const client_plugin *plugin)
{
    if (!plugin->phases.recording)
        console_say(plugin, "there is no phase capture; r_studio_phases_start makes one");
    return plugin->phases.recording != NULL;
}

void phase_capture_print_status(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    if (!check_exists(plugin))
        return;
    const mrw_phases_status *status = mrw_phases_get_status(plugin->phases.recording);
    console_say(plugin, "phase capture %s: state=%s views=%" PRIu32 " complete=%" PRIu32,
                plugin->phases.name.text, mrw_phases_state_name(status->state), status->views,
                status->complete_views);
}

static void set_running(client_plugin *plugin, bool running)
{
    plugin->phases.running = running;
    plugin->phases.in_world = false;
    mrw_set_timing(plugin->renderer, running);
    phase_capture_print_status(plugin, NULL);
}

void phase_capture_start(client_plugin *plugin, const console_arguments *arguments)
{
    phase_capture *self = &plugin->phases;
    if (self->running) {
        console_say(plugin, "%s is still recording; r_studio_phases_stop ends it", self->name.text);
        return;
    }
    setting_list settings = variables_list_settings(plugin);
    mrw_phases_desc desc = {.stats = mrw_get_stats(plugin->renderer),
                            .has_range = arguments->count == 3,
                            .settings = settings.items,
                            .setting_count = settings.count};
    output_name name;
    if (!output_read_name(plugin, arguments->words[0], &name))
        return;
    if (desc.has_range &&
        !(console_read_count(plugin, arguments->words[1], "a demo frame", &desc.first_demo_frame) &&
          console_read_count(plugin, arguments->words[2], "a demo frame", &desc.last_demo_frame)))
        return;

    mrw_error error;
    mrw_phases *recording = mrw_phases_create(&desc, &error);
    if (!recording) {
        console_say(plugin, "r_studio_phases_start: %s", error.message);
        return;
    }
    mrw_phases_destroy(self->recording);
    self->recording = recording;
    self->name = name;
    set_running(plugin, true);
}

void phase_capture_stop(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    if (!check_exists(plugin))
        return;
    mrw_phases_stop(plugin->phases.recording);
    set_running(plugin, false);
}

static bool fill_rows(const void *source, mrw_writer writer, mrw_error *error)
{
    return mrw_phases_write_csv(source, writer, error);
}

static bool fill_metadata(const void *source, mrw_writer writer, mrw_error *error)
{
    return mrw_phases_write_metadata(source, writer, error);
}

void phase_capture_export(client_plugin *plugin, const console_arguments *arguments)
{
    const phase_capture *self = &plugin->phases;
    output_name name = self->name;
    if (!check_exists(plugin) ||
        (arguments->count > 0 && !output_read_name(plugin, arguments->words[0], &name)))
        return;
    if (self->running) {
        console_say(plugin, "%s is still recording; r_studio_phases_stop ends it", self->name.text);
        return;
    }
    output_path folder = output_make_path(plugin, "", EXPORT_FOLDER, "");
    if (!platform_make_folder(folder.text)) {
        console_say(plugin, "cannot make the folder %s", folder.text);
        return;
    }
    output_path rows = output_make_path(plugin, EXPORT_FOLDER "/", name.text, ".phases.csv");
    output_path metadata =
        output_make_path(plugin, EXPORT_FOLDER "/", name.text, ".phases.metadata.json");

    /* The metadata marks the rows as complete, so an old one must not stay beside new rows. */
    if (remove(metadata.text) != 0 && errno != ENOENT)
        console_say(plugin, "cannot replace %s: %s", metadata.text, strerror(errno));
    else if (output_write(plugin, &rows, fill_rows, self->recording))
        output_write(plugin, &metadata, fill_metadata, self->recording);
}

void phase_capture_change_map(client_plugin *plugin)
{
    plugin->phases.demo_frames = 0;
}

void phase_capture_begin_frame(client_plugin *plugin)
{
    phase_capture *self = &plugin->phases;
    if (!self->running)
        return;
    mrw_phases_abandon_views(self->recording);
    self->in_world = false;
    if (mrw_phases_get_status(self->recording)->state != MRW_PHASES_RECORDING)
        set_running(plugin, false);
}

void phase_capture_begin_view(client_plugin *plugin)
{
    phase_capture *self = &plugin->phases;
    bool in_demo = plugin->engine.demos->is_playing() != 0;
    if (!plugin->frame_has_view) {
        self->demo_frames = in_demo ? self->demo_frames + 1 : 0;
        self->previous_time = self->time;
        self->time = plugin->engine.client_time();
        self->output = 0;
    }
    if (!self->running)
        return;
    /* A frame's views follow one another, as when a spectator has an inset. */
    mrw_phases_end_view(self->recording);
    mrw_phases_begin_view(self->recording,
                          &(mrw_phases_view){.host_frame = plugin->frame,
                                             .render_frame = plugin->view,
                                             .output = self->output++,
                                             .in_demo = in_demo,
                                             .demo_frame = self->demo_frames - 1,
                                             .time = self->time,
                                             .previous_time = self->previous_time});
    mrw_phases_enter(self->recording, MRW_PHASE_WORLD);
    self->in_world = true;
}

void phase_capture_note_model(client_plugin *plugin)
{
    if (plugin->phases.in_world)
        phase_capture_enter(plugin, MRW_PHASE_OPAQUE);
}

void phase_capture_enter(client_plugin *plugin, mrw_phase phase)
{
    plugin->phases.in_world = false;
    if (plugin->phases.running)
        mrw_phases_enter(plugin->phases.recording, phase);
}

void phase_capture_end_view(client_plugin *plugin)
{
    plugin->phases.in_world = false;
    if (plugin->phases.running)
        mrw_phases_end_view(plugin->phases.recording);
}

void phase_capture_release(client_plugin *plugin)
{
    mrw_phases_destroy(plugin->phases.recording);
    plugin->phases = (phase_capture){0};
}
