/* The plugin's state, and what its files call of one another. plugin.c tells the others what the
 * engine is doing. */
#ifndef MRW_CLIENT_STATE_H
#define MRW_CLIENT_STATE_H

#include "client/platform.h"
#include "client/plugin.h"
#include "client/screenshot.h"
#include "panel/panel.h"

#include <marrow/diagnostics.h>
#include <marrow/editing.h>
#include <marrow/files.h>
#include <marrow/game.h>
#include <marrow/goldsrc_views.h>
#include <marrow/renderer.h>
#include <marrow/text.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* console.c */

/* Each prints one line, with any control character as '?'. The first puts "Marrow: " before it. */
MRW_PRINTF(2) void console_say(const client_plugin *plugin, const char *format, ...);
MRW_PRINTF(2) void console_print(const client_plugin *plugin, const char *format, ...);

/* The engine shows this only while its variable `developer` is on. */
void console_tell_developer(const client_plugin *plugin, const char *text);

mrw_log console_log(client_plugin *plugin);
mrw_writer console_writer(client_plugin *plugin);

#define CONSOLE_MAX_WORDS 24

/* The words after a command's name. Those past `count` are NULL. */
typedef struct console_arguments {
    int count;
    const char *words[CONSOLE_MAX_WORDS];
} console_arguments;

/* Both take a whole word in any locale. Otherwise they say what `meaning` has to be. */
bool console_read_count(const client_plugin *plugin, const char *word, const char *meaning,
                        uint32_t *count);
bool console_read_number(const client_plugin *plugin, const char *word, const char *meaning,
                         float *number);

/* Also hooks the server's messages. */
void commands_register(client_plugin *plugin);

/* The engine keeps its pointers to them. From now on they do nothing. */
void commands_detach(void);

/* files.c */

/* The ranking of the game's folders and archives. The plugin owns it. */
typedef struct game_index {
    mrw_game *game;  /* NULL until a file is wanted, and if the folder cannot be read */
    bool is_current; /* clear it when files may have changed */
    uint64_t frame;  /* of the last scan */
} game_index;

/* Brings the index up to date, for listing: the engines let a client read files but not list them.
 * NULL if the game's folder cannot be read. `error` is never NULL. */
mrw_game *game_scan(client_plugin *plugin, mrw_error *error);

/* Models come from the engine. Documents, presets and images come through the ranking, or from the
 * engine if it has them in a place that the ranking does not know. */
mrw_files game_files(client_plugin *plugin);

/* One word that is a plain file name on every system. */
typedef struct output_name {
    char text[65];
} output_name;

/* Says what is wrong with `word`, and then leaves `name` alone. */
bool output_read_name(const client_plugin *plugin, const char *word, output_name *name);

/* Where a command writes. A server can send commands too, so it is inside the game's folder. */
typedef struct output_path {
    char text[1024]; /* empty if it would not fit */
} output_path;

/* In the game's folder. `folder` is empty, or ends in a slash. */
output_path output_make_path(const client_plugin *plugin, const char *folder, const char *name,
                             const char *suffix);

/* True if there is no such file, or it starts with `signature`. Otherwise it says that the file is
 * left alone. */
bool output_may_replace(const client_plugin *plugin, const output_path *path,
                        const char *signature);

typedef bool output_filler(const void *source, mrw_writer writer, mrw_error *error);

/* Writes the whole file, or says why not and leaves any earlier one as it was. */
bool output_write(const client_plugin *plugin, const output_path *path, output_filler *fill,
                  const void *source);

/* connection.c */

/* Asks the engine. No callback tells of a disconnect, so call this before each frame
 * and command. */
void connection_update(client_plugin *plugin);

/* Says so if the player may not change materials now. A server can send commands too. */
bool connection_check_unlocked(const client_plugin *plugin);

/* For what happens only while connected, whatever the engine would answer. */
void connection_confirm(client_plugin *plugin);

/* Forgets the last map's models, and all that its server sent. */
void connection_change_map(client_plugin *plugin);

void connection_receive(client_plugin *plugin, const char *name, const void *bytes, int size);

/* variables.c */

typedef enum variable_id {
    VARIABLE_SHADER,
    VARIABLE_MATERIALS,
    VARIABLE_QUEUE,
    VARIABLE_ANISOTROPY,
    VARIABLE_SAMPLER_ARRAYS,
    VARIABLE_VIEW_MODEL_FOV,
    VARIABLE_FULLBRIGHT,
    VARIABLE_TWO_SIDED,
    VARIABLE_SCHEDULE,
    VARIABLE_DEBUG_OUTPUT,
    VARIABLE_TEST_QUAD,
    VARIABLE_COUNT
} variable_id;

/* The console variables, which the engine owns. They are read once a frame, so a frame never mixes
 * two settings. */
typedef struct variables {
    const engine_variable *own[VARIABLE_COUNT]; /* NULL if the engine refused one */

    /* What has been applied, so that a fault is reported once. */
    char schedule_text[32];
    mrw_schedule schedule;
    mrw_gl_debug debug;
} variables;

void variables_register(client_plugin *plugin);
void variables_apply(client_plugin *plugin);
bool variables_is_on(const client_plugin *plugin, variable_id id);

const char *variables_host_name(const client_plugin *plugin);
const char *variables_schedule_name(mrw_schedule schedule);

/* What a recording should be read with: the host, the map, and the variables that shape a frame.
 * The strings are valid until the engine runs again. */
typedef struct setting_list {
    mrw_setting items[24];
    uint32_t count;
} setting_list;

setting_list variables_list_settings(const client_plugin *plugin);

/* material_commands.c */

void material_presets(client_plugin *plugin, const console_arguments *arguments);
void material_bind(client_plugin *plugin, const console_arguments *arguments);
void material_set_parameter(client_plugin *plugin, const console_arguments *arguments);
void material_reload(client_plugin *plugin, const console_arguments *arguments);
void material_print_strings(client_plugin *plugin, const console_arguments *arguments);

#define ENTITY_LIST_DRAWS 64

/* r_mat_entities: which entity is which, for somebody who wants to bind a material to one. */
typedef struct entity_list {
    uint32_t draws_left;
    int32_t listed[ENTITY_LIST_DRAWS];
    uint32_t listed_count;

    /* The draw that the last body part belonged to. */
    uint64_t view;
    uintptr_t header;
    int32_t entity;
} entity_list;

void entity_list_start(client_plugin *plugin, const console_arguments *arguments);
void entity_list_add_part(client_plugin *plugin, const mrw_part_report *part);

/* edit_command.c */

void edit_command_run(client_plugin *plugin, const console_arguments *arguments);

/* Where its material came from: "built-in", "document" or "binding". */
const char *edit_origin_name(const mrw_edit_texture *texture);

/* panel_commands.c */

/* The panel, which it owns, and the input that the game does not get while that is open. */
typedef struct panel_host {
    material_panel *open; /* NULL while closed */
    void *context;        /* of GL, that it draws in */
    mrw_vec3 view_angles; /* from when it opened */
    panel_input input;    /* what was pressed since the last frame */
    unsigned held_buttons;
    bool held_keys[ENGINE_KEY_COUNT];
} panel_host;

void panel_toggle(client_plugin *plugin, const console_arguments *arguments);
void panel_print_state(client_plugin *plugin, const console_arguments *arguments);
void panel_print_preview(client_plugin *plugin, const console_arguments *arguments);

void panel_begin_frame(client_plugin *plugin);

/* After the HUD. */
void panel_end_frame(client_plugin *plugin);

/* Leaves the edit session as it is. */
void panel_close(client_plugin *plugin);

/* diagnostics.c */

/* The part of mrw_stats that r_studio_info prints. */
typedef struct frame_counts {
    uint64_t packets, meshes, triangles, runs, draw_calls, bytes_uploaded;
} frame_counts;

/* Where r_studio_info and r_studio_rigid_stats count from. The renderer's totals are never reset,
 * since a phase capture may be reading them. */
typedef struct reports {
    frame_counts at_frame_start, last_frame;
    mrw_stats at_rigid_reset;
} reports;

/* Round the views of a frame. */
void reports_begin_frame(client_plugin *plugin);
void reports_end_frame(client_plugin *plugin);

void reports_print_info(client_plugin *plugin, const console_arguments *arguments);
void reports_print_rigid_stats(client_plugin *plugin, const console_arguments *arguments);

/* What r_studio_dump and r_studio_elights are recording. It owns both recorders. */
typedef struct recorders {
    mrw_dump *dump; /* NULL while none is pending */
    output_path dump_path;
    mrw_light_watch *watch;
} recorders;

void recorders_start_dump(client_plugin *plugin, const console_arguments *arguments);
void recorders_start_light_watch(client_plugin *plugin, const console_arguments *arguments);

void recorders_begin_frame(client_plugin *plugin);
void recorders_add_part(client_plugin *plugin, const mrw_part_report *part);

/* Only for a frame that drew a view. */
void recorders_end_frame(client_plugin *plugin);

void recorders_release(client_plugin *plugin);

/* r_studio_ab: one frame by the engine and the next by Marrow, both without materials. It overrides
 * the switches and never sets a variable, so even a crash leaves the player's settings alone. */
typedef struct ab_capture {
    bool pending;
    output_path off_path, on_path;
    screenshot off; /* kept until both are taken, so that a pair on disk is always a true one */
} ab_capture;

void ab_capture_start(client_plugin *plugin, const console_arguments *arguments);

void ab_capture_begin_frame(client_plugin *plugin);
void ab_capture_override(const client_plugin *plugin, bool *shader, bool *materials);

/* With the finished view in the framebuffer. */
void ab_capture_end_frame(client_plugin *plugin);

/* Says nothing if none is pending. */
void ab_capture_cancel(client_plugin *plugin, const char *reason);

/* r_test_quad: a square of four colours in a corner of the screen. It is a studio model and goes
 * the whole way from the reader to the shaders, so it shows whether Marrow can draw at all. */
void test_quad_draw(client_plugin *plugin);

/* phase_capture.c */

/* What the r_studio_phases commands are recording. It owns the recording. */
typedef struct phase_capture {
    mrw_phases *recording; /* kept after it stops, until the next one starts */
    output_name name;
    bool running;
    bool in_world; /* the view has drawn no model yet */

    uint32_t demo_frames; /* drawn since the demo or its map began */
    uint32_t output;      /* of the next view in this frame */
    double time, previous_time;
} phase_capture;

void phase_capture_start(client_plugin *plugin, const console_arguments *arguments);
void phase_capture_stop(client_plugin *plugin, const console_arguments *arguments);
void phase_capture_print_status(client_plugin *plugin, const console_arguments *arguments);
void phase_capture_export(client_plugin *plugin, const console_arguments *arguments);

void phase_capture_change_map(client_plugin *plugin);
void phase_capture_begin_frame(client_plugin *plugin);

/* Before the frame is marked as having a view. */
void phase_capture_begin_view(client_plugin *plugin);

/* No callback tells a client that the world is drawn, so the first model stands for that. */
void phase_capture_note_model(client_plugin *plugin);
void phase_capture_enter(client_plugin *plugin, mrw_phase phase);
void phase_capture_end_view(client_plugin *plugin);

void phase_capture_release(client_plugin *plugin);

/* plugin.c */

/* All of the plugin's state, and the owner of its parts. The caller of plugin_create owns it. */
struct client_plugin {
    engine_client_api engine; /* a copy, since the proxy lends the original to the client */
    mrw_shading host;
    bool in_sven_coop;
    mrw_interceptor *interceptor;
    mrw_renderer *renderer; /* the interceptor's */
    mrw_engine_views *extra_views;
    bool loader_runs_extra_views; /* as under MetaHook, where they also run in the main menu */
    struct {
        mrw_gl_function (*get_proc_address)(const char *name); /* Xash3D's own, or NULL */
        platform_function get_context;
        void *context;
        bool context_is_new; /* until the start of a frame has dealt with it */
    } gl;

    bool has_entity_lights;
    bool wants_warm_up; /* the schedule or the video mode has changed since the last one */
    bool frame_has_view;
    bool is_leaving;      /* the server sent too much, and the engine has been told to disconnect */
    uint64_t frame, view; /* how many have begun */

    game_index index;
    variables variables;
    reports reports;
    entity_list entities;
    recorders recorders;
    ab_capture ab;
    phase_capture phases;
    mrw_edit *edit; /* of r_mat_edit and the panel, or NULL */
    panel_host panel;
    mrw_model_id test_quad;
};

/* From the server's first message until the connection ends. */
static inline bool plugin_has_map(const client_plugin *plugin)
{
    const char *level = plugin->engine.level_name();
    return level && *level;
}

/* The entity of the weapon in hand, or NULL. */
static inline const engine_entity *plugin_find_weapon(const client_plugin *plugin)
{
    const engine_entity *weapon = plugin_has_map(plugin) ? plugin->engine.view_model() : NULL;
    return weapon && weapon->model && weapon->index > 0 ? weapon : NULL;
}

/* Makes the interceptor report body parts only while somebody wants them. */
void plugin_update_observer(client_plugin *plugin);

mrw_gl_function plugin_find_gl_function(void *user, const char *name);

/* Asking the system is too slow for every draw, and an engine keeps its context within a view. So
 * call this wherever the engine may have changed it. */
void plugin_note_context(client_plugin *plugin);

#endif
