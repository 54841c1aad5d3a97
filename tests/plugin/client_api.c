/* The engine's side of the tables that a client library is given. */
#include "plugin/play.h"

#include "client/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static struct client_api_state {
    struct {
        const char *name;
        void (*run)(void);
    } commands[32];
    struct {
        const char *name;
        engine_message_hook hook;
    } hooks[8];
    size_t command_count, hook_count;
    const char *userinfo_variable;

    char line[512];
    const char *words[16];
    int word_count;
    engine_point_light xash3d_lights[ENGINE_XASH3D_ENTITY_LIGHTS];
} api;

static engine_variable *find_variable(const char *name)
{
    return engine.studio.find_variable(name);
}

static engine_variable *register_variable(const char *name, const char *value, int flags)
{
    size_t used = strlen(play.saved_variables);
    if (flags & ENGINE_VARIABLE_IS_SAVED)
        snprintf(play.saved_variables + used, sizeof play.saved_variables - used, "%s ", name);
    if (flags & ENGINE_VARIABLE_IS_USERINFO)
        api.userinfo_variable = name;
    return model_engine_set(name, value);
}

static void set_variable(const char *name, float value)
{
    const engine_variable *variable = find_variable(name);
    REQUIRE(variable);
    if (api.userinfo_variable && strcmp(name, api.userinfo_variable) == 0 &&
        variable->value != value)
        snprintf(play.userinfo, sizeof play.userinfo, "\\%s\\%g", name, value);
    char text[32];
    snprintf(text, sizeof text, "%g", value);
    model_engine_set(name, text);
}

static int add_command(const char *name, void (*run)(void))
{
    REQUIRE(api.command_count < COUNT_OF(api.commands));
    api.commands[api.command_count].name = name;
    api.commands[api.command_count++].run = run;
    return 1;
}

static int hook_message(const char *name, engine_message_hook hook)
{
    REQUIRE(api.hook_count < COUNT_OF(api.hooks));
    api.hooks[api.hook_count].name = name;
    api.hooks[api.hook_count++].hook = hook;
    return 1;
}

static void append(char *text, size_t capacity, const char *more)
{
    size_t used = strlen(text);
    REQUIRE(used + strlen(more) < capacity);
    memcpy(text + used, more, strlen(more) + 1);
}

static int queue_command(const char *text)
{
    append(play.queued_commands, sizeof play.queued_commands, text);
    return 1;
}

/* GoldSrc's buffer is this small, and is not checked. */
__attribute__((format(printf, 3, 0))) static void print_to(char *text, size_t capacity,
                                                           const char *format, va_list arguments)
{
    char piece[1024];
    REQUIRE(vsnprintf(piece, sizeof piece, format, arguments) < (int)sizeof piece);
    append(text, capacity, piece);
}

__attribute__((format(printf, 1, 2))) static void print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_to(play.console, sizeof play.console, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 1, 2))) static void print_for_developer(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_to(play.developer_console, sizeof play.developer_console, format, arguments);
    va_end(arguments);
}

static int argument_count(void)
{
    return api.word_count;
}

static const char *argument(int index)
{
    return index < api.word_count ? api.words[index] : "";
}

static int find_launch_option(const char *option, const char **next)
{
    (void)next;
    return play.options.launch_option && strcmp(option, play.options.launch_option) == 0;
}

static float client_time(void)
{
    return (float)engine.time;
}

static const char *game_directory(void)
{
    return play.folder;
}

static const char *level_name(void)
{
    return play.level;
}

static uint8_t *load_file(const char *path, int storage, int *size)
{
    REQUIRE(storage == 5);
    play.loads++;
    size_t length = 0;
    const char *text = play_read(path, &length);
    if (!text)
        return NULL;
    uint8_t *bytes = malloc(length + 1);
    REQUIRE(bytes);
    *size = (int)length;
    play.open_files++;
    return memcpy(bytes, text, length + 1);
}

static void free_file(void *bytes)
{
    play.open_files--;
    free(bytes);
}

static engine_point_light *allocate_entity_light(int key)
{
    (void)key;
    REQUIRE(play.options.host == MRW_SHADING_GOLDSRC);
    return memset(engine.lights, 0, sizeof *engine.lights);
}

static int is_playing_demo(void)
{
    return play.in_demo;
}

static void get_network_status(engine_network_status *status)
{
    /* The size of net_status_t. */
    memset(status, 0, 72);
    status->connected = play.connected;
    ((int32_t *)status)[6] = play.is_own_game ? 1 : 3; /* the server's kind of address */
}

static const char *player_value(int player, const char *key)
{
    REQUIRE(player >= 1 && player <= 32);
    if (player > (int)strlen(play.players) || play.players[player - 1] == ' ')
        return NULL;
    if (strcmp(key, "*bot") == 0)
        return play.players[player - 1] == 'b' ? "1" : "";
    return strcmp(key, "name") == 0 ? "Player" : "";
}

static engine_entity *view_model(void)
{
    return &play.view_model;
}

static void get_view_angles(mrw_vec3 *angles)
{
    *angles = play.view_angles;
}

static void set_view_angles(const mrw_vec3 *angles)
{
    play.view_angles = *angles;
}

static void get_pointer(int *x, int *y)
{
    *x = play.pointer_x;
    *y = play.pointer_y;
}

engine_client_api play_make_client_api(void)
{
    static const engine_effects_api effects = {.allocate_entity_light = allocate_entity_light};
    static const engine_demo_api demos = {.is_playing = is_playing_demo};
    static const engine_network_api network = {.get_status = get_network_status};
    memset(&api, 0, sizeof api);
    return (engine_client_api){
        .register_variable = register_variable,
        .set_variable = set_variable,
        .add_command = add_command,
        .hook_message = hook_message,
        .run_command = queue_command,
        .argument_count = argument_count,
        .argument = argument,
        .print = print,
        .print_for_developer = print_for_developer,
        .find_launch_option = find_launch_option,
        .client_time = client_time,
        .game_directory = game_directory,
        .find_variable = find_variable,
        .level_name = level_name,
        .load_file = load_file,
        .free_file = free_file,
        .triangles = &engine.triangles,
        .effects = &effects,
        .demos = &demos,
        .network = &network,
        .player_value = player_value,
        .view_model = view_model,
        .get_view_angles = get_view_angles,
        .set_view_angles = set_view_angles,
        .get_pointer = get_pointer,
    };
}

static engine_point_light *entity_light(int slot)
{
    return &api.xash3d_lights[slot];
}

static engine_function get_proc_address(const char *name)
{
    return platform_find_gl_function(NULL, name);
}

engine_render_api play_make_render_api(void)
{
    engine_render_api render = engine.render;
    render.entity_light = entity_light;
    render.get_proc_address = get_proc_address;
    return render;
}

engine_point_light *play_last_light_slot(void)
{
    return play.options.host == MRW_SHADING_XASH3D ? &api.xash3d_lights[127] : &engine.lights[63];
}

const char *play_type(const char *line)
{
    play.console[0] = play.developer_console[0] = play.queued_commands[0] = '\0';
    snprintf(api.line, sizeof api.line, "%s", line);
    api.word_count = 0;
    for (char *word = strtok(api.line, " "); word; word = strtok(NULL, " "))
        api.words[api.word_count++] = word;

    for (size_t i = 0; i < api.command_count; i++) {
        if (strcasecmp(api.commands[i].name, argument(0)) == 0) {
            api.commands[i].run();
            return play.console;
        }
    }
    REQUIRE(find_variable(argument(0)));
    model_engine_set(argument(0), argument(1));
    return play.console;
}

void play_receive(const mrw_message *message)
{
    play_receive_as(mrw_message_name(message->kind), message);
}

void play_receive_as(const char *name, const mrw_message *message)
{
    mrw_message copy = *message;
    size_t i = 0;
    while (i < api.hook_count && strcmp(api.hooks[i].name, name) != 0)
        i++;
    REQUIRE(i < api.hook_count);
    api.hooks[i].hook(name, (int)copy.size, copy.payload);
}

static void deliver(void *user, uint32_t client, const mrw_message *message)
{
    (void)user;
    (void)client;
    play_receive(message);
}

mrw_sender *play_create_server(void)
{
    mrw_sender *server = mrw_sender_create(&(mrw_sender_desc){.send = deliver}, &test_error);
    assert_ok(server && mrw_sender_add_client(server, 0, &test_error));
    return server;
}
