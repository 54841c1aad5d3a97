/* A plugin that shows a walking player with a weapon in a corner of the screen. It links nothing:
 * it stands in front of Marrow's client library, and finds the view manager through its factory.
 * See docs/plugin/extra-views.md.
 *
 *     corner_player                 hides or shows the view
 *     corner_player MODEL WEAPON    shows other models */
#include <marrow/goldsrc_views.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#define EXPORT __declspec(dllexport)
#define open_library LoadLibraryA
#define find_symbol GetProcAddress
#else
#include <dlfcn.h>
#define EXPORT __attribute__((visibility("default")))
#define open_library(path) dlopen(path, RTLD_NOW)
#define find_symbol dlsym
#endif

typedef void (*function)(void);

/* The start of cl_enginefunc_t, which a real plugin takes from the SDK. */
typedef struct engine_api {
    function unread_before_commands[17];
    int (*add_command)(const char *name, function run);
    function unread_before_arguments[20];
    int (*argument_count)(void);
    const char *(*argument)(int index);
    void (*print)(const char *format, ...);
} engine_api;

static struct {
    engine_api engine;
    int (*initialize_marrow)(engine_api *engine, int version);
    const mrw_extra_api *api;
    mrw_extra_view_id view;
    bool is_shown;
    char player_path[128], weapon_path[128];
    mrw_pose_desc player, weapon;
} plugin = {.player_path = "models/player.mdl", .weapon_path = "models/p_crowbar.mdl"};

static void show(bool is_shown)
{
    plugin.is_shown = is_shown;
    plugin.api->set_active(plugin.api->views, plugin.view, is_shown, NULL);
}

static void load_models(void *user)
{
    const mrw_extra_api *api = plugin.api;
    mrw_error error = {0};
    (void)user;
    plugin.player.model = api->load_model(api->renderer, plugin.player_path, &error);
    plugin.weapon.model = api->load_model(api->renderer, plugin.weapon_path, &error);
    if (error.code == MRW_OK)
        return;
    plugin.engine.print("corner_player: %.900s\n", error.message);
    api->cancel(api->views);
    show(false);
}

/* The first of two sequences that the player has, or else its very first. */
static mrw_playback play(const char *name, const char *other_name, float time)
{
    const mrw_extra_api *api = plugin.api;
    int32_t found = api->find_sequence(api->renderer, plugin.player.model, name);
    if (found < 0)
        found = api->find_sequence(api->renderer, plugin.player.model, other_name);
    uint32_t index = found < 0 ? 0 : (uint32_t)found;
    const mrw_sequence_info *info = api->get_sequence(api->renderer, plugin.player.model, index);
    return (mrw_playback){index, info ? time * info->fps : 0, {127, 127}};
}

static void set_up_camera(void *user, mrw_extra_view_setup *setup)
{
    const mrw_extra_api *api = plugin.api;
    (void)user;
    /* Some players stand on their origin, and some have it in their middle. */
    mrw_transform bones[MRW_MAX_BONES];
    mrw_bounds box = {0};
    if (mrw_extra_api_pose(api, &(mrw_pose_desc){.model = plugin.player.model}, NULL, bones, NULL))
        api->tight_bounds(api->renderer, plugin.player.model, bones, 0, &box, NULL);

    mrw_rectangle screen = setup->screen;
    int32_t height = screen.height * 2 / 5, width = height * 3 / 4, margin = 16;
    setup->viewport = (mrw_rectangle){screen.x + screen.width - width - margin,
                                      screen.y + screen.height - height - margin, width, height};
    setup->origin = (mrw_vec3){2.2f * (box.max.z - box.min.z), 0, (box.max.z + box.min.z) / 2};
    setup->angles = (mrw_vec3){0, 180, 0};
    setup->fov_y = 32;
    setup->light = (mrw_light){.ambient = 70, .shade = 170, .direction = {-2, 1, -1}};
    setup->background = (mrw_rgb){28, 34, 44};
    setup->overlay = true;

    mrw_playback legs = play("walk2handed", "walk", setup->time);
    plugin.player = (mrw_pose_desc){.model = plugin.player.model,
                                    .angles = {0, 35, 0},
                                    .playback = play("ref_aim_crowbar", "aim", setup->time),
                                    .controllers = {127, 127, 127, 127},
                                    .gait_sequence = legs.sequence,
                                    .gait_frame = legs.frame};
}

static void draw(void *user)
{
    (void)user;
    mrw_extra_api_draw(plugin.api, &plugin.player, NULL, &(mrw_draw_desc){.team_colors = {20, 150}},
                       NULL);
    mrw_extra_api_draw(plugin.api, &plugin.weapon, &plugin.player, NULL, NULL);
}

static void run_command(void)
{
    bool names_models = plugin.engine.argument_count() == 3;
    if (names_models) {
        snprintf(plugin.player_path, sizeof plugin.player_path, "%s", plugin.engine.argument(1));
        snprintf(plugin.weapon_path, sizeof plugin.weapon_path, "%s", plugin.engine.argument(2));
    }
    show(names_models || !plugin.is_shown);
}

static function find_in_marrow(const char *name)
{
    const char *path = getenv("MARROW_CLIENT");
    void *library = path ? open_library(path) : NULL;
    if (!library) {
        fputs("corner_player: set MARROW_CLIENT to the path of Marrow's client library\n", stderr);
        exit(EXIT_FAILURE);
    }
    return (function)(uintptr_t)find_symbol(library, name);
}

static int initialize(engine_api *engine, int version)
{
    typedef void *factory(const char *name, int *failed);
    if (!plugin.initialize_marrow(engine, version))
        return 0;
    plugin.engine = *engine;
    plugin.api = ((factory *)find_in_marrow("CreateInterface"))(MRW_EXTRA_API_NAME, NULL);
    if (!plugin.api) {
        engine->print("corner_player: Marrow does not offer " MRW_EXTRA_API_NAME " here\n");
        return 1;
    }
    mrw_extra_view_desc view = {.before = load_models, .camera = set_up_camera, .opaque = draw};
    plugin.view = mrw_extra_api_add(plugin.api, &view, NULL);
    plugin.is_shown = true;
    engine->add_command("corner_player", run_command);
    return 1;
}

/* An engine takes all of a client's functions in one table, whose first is Initialize. */
static void fill_table(const char *name, function *table)
{
    ((void (*)(function *))find_in_marrow(name))(table);
    plugin.initialize_marrow = (int (*)(engine_api *, int))table[0];
    table[0] = (function)initialize;
}

EXPORT void GetClientAPI(function *table); /* Xash3D's way */
EXPORT void F(function *table);            /* GoldSrc's */

void GetClientAPI(function *table)
{
    fill_table("GetClientAPI", table);
}

void F(function *table)
{
    fill_table("F", table);
}
