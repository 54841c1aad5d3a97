#include "host.h"

#include <marrow/renderer.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define ENGINE_CALL __stdcall
#else
#include <dlfcn.h>
#define ENGINE_CALL
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define BY_WIDTH(in_32_bits, in_64_bits) (sizeof(void *) == 4 ? (in_32_bits) : (in_64_bits))
#define RELIABLE_BUFFER_SIZE 3990
#define FIRST_MESSAGE 64

/* Offsets in an edict. */
enum {
    FREE = 0,
    SERIAL = 4,
    CLASS_NAME = BY_WIDTH(128, 144),
    MODEL_INDEX = BY_WIDTH(308, 324),
    MODEL = MODEL_INDEX + 4,
    VIEW_MODEL = MODEL_INDEX + 8,
    WEAPON_MODEL = MODEL_INDEX + 12,
    EFFECTS = BY_WIDTH(408, 424),
    OWNER = BY_WIDTH(536, 568),
    FLAGS = BY_WIDTH(548, 588)
};

typedef void (*function)(void);

/* An entity, as bytes to be reached by offset. The host owns it. */
typedef union edict {
    int32_t words[200];
    void *pointers[800 / sizeof(void *)];
} edict;
#define FIELD(index, offset) (inner.entities[index].words[(offset) / 4])

/* A name and what it stands for, both borrowed. */
typedef struct named_function {
    const char *name;
    function run;
} named_function;

/* A file of the game. Its path and its bytes are the test's. */
typedef struct game_file {
    const char *path;
    const void *bytes;
    size_t size;
} game_file;

host_state host;

/* The rest of the host. */
static struct inner_state {
    void *module;
    function engine[160], hooks[8][160];
    union {
        float time;
        int32_t words[50];
    } globals;
    int32_t result;
    int frame;

    edict entities[HOST_ENTITIES];
    char strings[1 << 16];
    int strings_size, open_files;
    game_file files[16];
    bool is_loading;
    const char *downloads[512];
    size_t download_count;

    const char *message_names[MRW_MESSAGE_KIND_COUNT];
    mrw_message message;
    host_client *recipient;

    named_function commands[8];
    const named_function *natives;
    const char *words[8];
    int word_count;
} inner;

/* The order of Metamod's getters. */
enum {
    BEFORE_GAME = 2,
    AFTER_GAME,
    BEFORE_NEWER_GAME,
    BEFORE_ENGINE = 6
};

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CALL_HOOK(table, slot, type, arguments)                                                    \
    (inner.hooks[table][slot] ? (inner.result = 0, ((type)inner.hooks[table][slot])arguments,      \
                                 CHECK(inner.result == 1, "a hook's result"))                      \
                              : (void)0)
/* NOLINTEND(bugprone-macro-parentheses) */

static void call_game(int slot, edict *entity)
{
    typedef void (*hook)(edict *);
    CALL_HOOK(BEFORE_GAME, slot, hook, (entity));
    CALL_HOOK(AFTER_GAME, slot, hook, (entity));
}

/* Files. */

static game_file *find_file(const char *path)
{
    game_file *file = inner.files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file;
}

void host_write_bytes(const char *path, const void *bytes, size_t size)
{
    *find_file(path) = (game_file){path, bytes, size};
}

void host_write(const char *path, const char *text)
{
    host_write_bytes(path, text, text ? strlen(text) : 0);
}

static void *load_file(const char *path, int *size)
{
    const game_file *file = find_file(path);
    if (!file->bytes)
        return NULL;
    *size = (int)file->size;
    char *bytes = malloc(file->size + 1);
    CHECK(bytes, path);
    inner.open_files++;
    return memcpy(bytes, file->bytes, file->size);
}

static void free_file(void *bytes)
{
    inner.open_files--;
    free(bytes);
}

static int precache_file(const char *path)
{
    CHECK(inner.is_loading && inner.download_count < COUNT_OF(inner.downloads), path);
    inner.downloads[inner.download_count] = path;
    return (int)++inner.download_count;
}

const char *host_downloads(void)
{
    static char text[1024];
    text[0] = '\0';
    for (size_t i = 0; i < inner.download_count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s ", inner.downloads[i]);
    return text;
}

/* Entities. */

static const char *text_at(int string)
{
    return inner.strings + string;
}

static int copy_text(const char *text)
{
    if (!text)
        return 0;
    int start = inner.strings_size + 1;
    inner.strings_size = start + (int)strlen(text);
    CHECK(inner.strings_size < (int)sizeof inner.strings, text);
    memcpy(inner.strings + start, text, strlen(text) + 1);
    return start;
}

static int index_of(const edict *entity)
{
    CHECK(entity >= inner.entities && entity < inner.entities + HOST_ENTITIES, "an edict");
    return (int)(entity - inner.entities);
}

static edict *entity_at(int index)
{
    return index >= 0 && index < HOST_ENTITIES && !FIELD(index, FREE) ? &inner.entities[index]
                                                                      : NULL;
}

void host_spawn(int index, const char *class_name, const char *model)
{
    int32_t serial = FIELD(index, SERIAL);
    inner.entities[index] = (edict){{0}};
    FIELD(index, SERIAL) = serial;
    FIELD(index, CLASS_NAME) = copy_text(class_name);
    host_set_model(index, model);
}

void host_set_model(int index, const char *model)
{
    FIELD(index, MODEL) = FIELD(index, MODEL_INDEX) = copy_text(model);
    FIELD(index, EFFECTS) = model ? 0 : 128;
}

void host_set_owner(int index, int owner)
{
    inner.entities[index].pointers[OWNER / sizeof(void *)] = owner ? &inner.entities[owner] : NULL;
}

void host_hold(int player, const char *view_model, const char *weapon_model)
{
    FIELD(player, VIEW_MODEL) = copy_text(view_model);
    FIELD(player, WEAPON_MODEL) = copy_text(weapon_model);
}

void host_free(int index, bool tells)
{
    typedef void (*hook)(edict *);
    if (tells)
        CALL_HOOK(BEFORE_NEWER_GAME, 0, hook, (&inner.entities[index]));
    FIELD(index, FREE) = 1;
    FIELD(index, SERIAL)++;
}

static bool passes_visibility(int index)
{
    inner.result = 0;
    int answer =
        ((int (*)(edict *, void *))inner.hooks[BEFORE_ENGINE][126])(&inner.entities[index], NULL);
    CHECK(inner.result == 1 || inner.result == 4, "a hook's result");
    return inner.result == 4 && answer;
}

bool host_sends_through_wall(int index, int viewer)
{
    typedef int (*hook)(void *, int, edict *, edict *, int, int, uint8_t *);
    edict *entity = &inner.entities[index], *player = &inner.entities[viewer];
    CALL_HOOK(BEFORE_GAME, 39, hook, (NULL, index, entity, player, 0, 0, NULL));
    bool is_sent = passes_visibility(index);
    CALL_HOOK(AFTER_GAME, 39, hook, (NULL, index, entity, player, 0, 0, NULL));
    CHECK(!passes_visibility(index), "the game's other tests of visibility");
    return is_sent;
}

/* Clients and messages. */

static int register_message(const char *name, int size)
{
    CHECK(size == -1, name);
    if (strlen(name) > 11 || host.has_no_room_for_messages)
        return 0;
    int kind = 0;
    while (strcmp(name, mrw_message_short_name((mrw_message_kind)kind)) != 0)
        kind++;
    inner.message_names[kind] = name;
    return FIRST_MESSAGE + kind;
}

static void begin_message(int destination, int number, const float *origin, edict *client)
{
    CHECK(destination == 1 && !origin && !inner.recipient, "a message's start");
    CHECK(number >= FIRST_MESSAGE && inner.message_names[number - FIRST_MESSAGE], "its number");
    inner.recipient = &host.clients[index_of(client)];
    CHECK(inner.recipient->renderer && inner.recipient->has_spawned, "its recipient");
    inner.message = (mrw_message){.kind = (mrw_message_kind)(number - FIRST_MESSAGE)};
}

static void write_byte(int value)
{
    CHECK(inner.message.size < MRW_MAX_MESSAGE_SIZE, "a message's size");
    inner.message.payload[inner.message.size++] = (uint8_t)value;
}

static void end_message(void)
{
    host_client *client = inner.recipient;
    inner.recipient = NULL;
    client->received += 2 + inner.message.size;
    client->unacknowledged += 2 + inner.message.size;
    if (client->unacknowledged > client->most_unacknowledged)
        client->most_unacknowledged = client->unacknowledged;
    CHECK(client->unacknowledged <= RELIABLE_BUFFER_SIZE, client->name);
    mrw_error error;
    CHECK(mrw_receive_message(client->renderer, inner.message.kind, inner.message.payload,
                              inner.message.size, &error),
          error.message);
}

static void *userinfo(edict *client)
{
    return &host.clients[index_of(client)];
}

static const char *info_value(const host_client *client, const char *key)
{
    return strcmp(key, "name") == 0      ? client->name
           : strcmp(key, "_marrow") == 0 ? client->announcement
                                         : "";
}

static const char *auth_id(edict *client)
{
    return host.clients[index_of(client)].auth_id;
}

static void *open_for_client(void *user, const mrw_file_request *request, uint64_t *size,
                             mrw_error *error)
{
    (void)user;
    (void)error;
    game_file *file = find_file(request->path);
    *size = file->size;
    return file->bytes ? file : NULL;
}

static bool read_for_client(void *user, void *file, void *into, size_t size, mrw_error *error)
{
    (void)user;
    (void)error;
    memcpy(into, ((game_file *)file)->bytes, size);
    return true;
}

static void close_for_client(void *user, void *file)
{
    (void)user;
    (void)file;
}

void host_join(int index, const char *name, const char *announcement)
{
    host_client *client = &host.clients[index];
    mrw_renderer_destroy(client->renderer);
    *client = (host_client){.name = name, .auth_id = "PENDING", .announcement = announcement};
    const mrw_files files = {
        .open = open_for_client, .read = read_for_client, .close = close_for_client};
    client->renderer = mrw_renderer_create(&(mrw_renderer_desc){.files = files}, NULL);
    CHECK(client->renderer, name);
    host_spawn(index, "player", "models/player.mdl");
    call_game(18, &inner.entities[index]);
}

void host_make_bot(int index)
{
    FIELD(index, FLAGS) |= 1 << 13;
}

void host_leave(int index)
{
    call_game(16, &inner.entities[index]);
    mrw_renderer_destroy(host.clients[index].renderer);
    host.clients[index] = (host_client){0};
}

/* Maps and frames. */

void host_start_map(void)
{
    typedef void (*hook)(edict *, int, int);
    host.console[0] = '\0';
    inner.globals.time = 1;
    inner.is_loading = true;
    CALL_HOOK(AFTER_GAME, 21, hook, (inner.entities, HOST_ENTITIES, HOST_CLIENTS));
    inner.is_loading = false;
}

void host_end_map(void)
{
    CALL_HOOK(AFTER_GAME, 22, function, ());
    for (int index = 1; index <= HOST_CLIENTS; index++)
        host.clients[index].has_spawned = false;
    for (int index = 1; index < HOST_ENTITIES; index++)
        FIELD(index, FREE) = 1;
    inner.download_count = 0;
}

void host_run(float seconds)
{
    for (int frames = (int)(seconds * 100); frames > 0; frames--) {
        inner.globals.time += 0.01f;
        inner.frame++;
        for (int index = 1; index <= HOST_CLIENTS; index++) {
            host_client *client = &host.clients[index];
            if (!client->renderer || client->is_stalled || FIELD(index, FREE))
                continue;
            client->has_spawned = true;
            if (inner.frame % 50 == 0)
                client->unacknowledged = 0;
            call_game(24, &inner.entities[index]);
        }
        CALL_HOOK(AFTER_GAME, 25, function, ());
    }
}

/* The console and scripts. */

static void print(const char *text)
{
    size_t used = strlen(host.console), length = strlen(text);
    CHECK(length < 1024 && strchr(text, '\n') == text + length - 1, text);
    snprintf(host.console + used, sizeof host.console - used, "%s", text);
}

static const char *argument(int index)
{
    return index < inner.word_count ? inner.words[index] : "";
}

static int argument_count(void)
{
    return inner.word_count;
}

static void add_command(const char *name, function run)
{
    named_function *command = inner.commands;
    while (command->name)
        command++;
    *command = (named_function){name, run};
}

static function find_named(const named_function *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    CHECK(list->name, name);
    return list->run;
}

const char *host_type(const char *line)
{
    static char copy[512];
    snprintf(copy, sizeof copy, "%s", line);
    host.console[0] = '\0';
    inner.word_count = 0;
    for (char *word = strtok(copy, " "); word; word = strtok(NULL, " "))
        inner.words[inner.word_count++] = word;
    find_named(inner.commands, argument(0))();
    return host.console;
}

static int add_natives(const named_function *natives)
{
    inner.natives = natives;
    return 1;
}

/* A script is the array of its strings. */
static char *get_string(const char **script, int32_t address, int buffer, int *length)
{
    static char buffers[4][512];
    CHECK(buffer >= 0 && buffer < 4, "a string's buffer");
    *length = snprintf(buffers[buffer], sizeof *buffers, "%s", script[address]);
    return buffers[buffer];
}

static function find_in_amxx(const char *name)
{
    static const named_function offered[] = {
        {"AddNatives", (function)add_natives}, {"GetAmxString", (function)get_string}, {0}};
    return find_named(offered, name);
}

int host_call(const char *native, const char *types, ...)
{
    const char *script[8];
    int32_t cells[8] = {4 * (int32_t)strlen(types)};
    va_list arguments;
    va_start(arguments, types);
    for (int i = 1; *types; i++, types++) {
        if (*types == 's') {
            script[i] = va_arg(arguments, const char *);
            cells[i] = i;
        } else if (*types == 'f') {
            memcpy(&cells[i], &(float){(float)va_arg(arguments, double)}, sizeof *cells);
        } else {
            cells[i] = va_arg(arguments, int);
        }
    }
    va_end(arguments);
    host.console[0] = '\0';
    return ((int32_t(*)(void *, int32_t *))find_named(inner.natives, native))(script, cells);
}

/* Loading. */

static function find_export(const char *name)
{
#ifdef _WIN32
    function found = (function)GetProcAddress(inner.module, name);
#else
    function found;
    memcpy(&found, &(void *){dlsym(inner.module, name)}, sizeof found);
#endif
    CHECK(found, name);
    return found;
}

static void fill_engine(void)
{
    const function engine[COUNT_OF(inner.engine)] = {
        [46] = (function)begin_message,  [47] = (function)end_message,
        [48] = (function)write_byte,     [66] = (function)text_at,
        [67] = (function)copy_text,      [71] = (function)index_of,
        [72] = (function)entity_at,      [75] = (function)register_message,
        [81] = (function)print,          [83] = (function)argument,
        [84] = (function)argument_count, [95] = (function)load_file,
        [96] = (function)free_file,      [106] = (function)userinfo,
        [107] = (function)info_value,    [112] = (function)precache_file,
        [140] = (function)add_command,   [143] = (function)auth_id};
    memcpy(inner.engine, engine, sizeof engine);
    inner.globals.words[BY_WIDTH(36, 38)] = HOST_CLIENTS;
    inner.globals.words[BY_WIDTH(37, 39)] = HOST_ENTITIES;
    for (int index = 1; index < HOST_ENTITIES; index++)
        FIELD(index, FREE) = 1;
}

static void attach_to_metamod(void)
{
    typedef void(ENGINE_CALL * give)(void *, void *);
    ((give)find_export("GiveFnptrsToDll"))(inner.engine, &inner.globals);
    const char **info = NULL;
    CHECK(((int (*)(const char *, void *, void *))find_export("Meta_Query"))("5:13", &info, NULL),
          "Meta_Query");
    CHECK(strcmp(info[0], "5:13") == 0 && strcmp(info[2], mrw_version()) == 0, info[0]);
    int (*getters[COUNT_OF(inner.hooks)])(function *, int *) = {0};
    CHECK(((int (*)(int, void *, void *, void *))find_export("Meta_Attach"))(1, getters,
                                                                             &inner.result, NULL),
          "Meta_Attach");
    static const int versions[] = {0, 0, 140, 140, 1, 1, 138, 138};
    for (size_t i = 0; i < COUNT_OF(getters); i++)
        CHECK(!getters[i] || getters[i](inner.hooks[i], &(int){versions[i]}), "a getter");
}

static void attach_to_amxx(void)
{
    int (*query)(int *, void *) = (int (*)(int *, void *))find_export("AMXX_Query");
    const char *info[7];
    int version = 3;
    CHECK(query(&version, info) == 1 && version == 4, "an old AMX Mod X");
    CHECK(query(&version, info) == 0 && strcmp(info[5], "marrow") == 0, "AMXX_Query");
    CHECK(((int (*)(function(*)(const char *)))find_export("AMXX_Attach"))(find_in_amxx) == 0,
          "AMXX_Attach");
    CHECK(((int (*)(void))find_export("AMXX_PluginsLoaded"))() == 0, "AMXX_PluginsLoaded");
}

void host_open(void)
{
    memset(&inner, 0, sizeof inner);
    memset(&host, 0, sizeof host);
#ifdef _WIN32
    inner.module = LoadLibraryA(MODULE_PATH);
#else
    inner.module = dlopen(MODULE_PATH, RTLD_NOW);
#endif
    CHECK(inner.module, MODULE_PATH);
    fill_engine();
    attach_to_metamod();
    attach_to_amxx();
}

void host_close(void)
{
    CHECK(((int (*)(void))find_export("AMXX_Detach"))() == 0, "AMXX_Detach");
    CHECK(((int (*)(int, int))find_export("Meta_Detach"))(2, 0), "Meta_Detach");
    CHECK(inner.open_files == 0, "files that were not given back");
    for (int index = 1; index <= HOST_CLIENTS; index++)
        mrw_renderer_destroy(host.clients[index].renderer);
#ifdef _WIN32
    FreeLibrary(inner.module);
#else
    dlclose(inner.module);
#endif
}
