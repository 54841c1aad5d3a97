/* `marrow install` and `marrow uninstall`. Failures are reported, and all paths and bytes are kept.
 *
 * Each step is one rename, and leaves a game that starts. What to do is decided from the files'
 * contents, so a run can follow one that was killed, or an update of the game. */
#include "arguments.h"
#include "disk.h"

#include <errno.h>

#define LARGEST_BINARY (256u << 20)

/* One run of either verb: how far it has come. */
typedef struct installation {
    bool removes;
    uint32_t done;      /* how many plugins it has dealt with */
    bool uses_metahook; /* for the Windows client, which then gets no proxy */
    bool metahook_is_ready;
} installation;

/* Telling a game's libraries from Marrow's, and the steps that change them */

typedef enum binary_kind {
    BINARY_MISSING,
    BINARY_FOREIGN, /* such as the game's client */
    BINARY_PROXY,
    BINARY_METAHOOK_PLUGIN, /* Marrow.dll */
    BINARY_METAHOOK_ALIAS,  /* the StandaloneView.dll that goes with it */
    BINARY_OTHER_PROXY      /* it loads a client_orig too */
} binary_kind;

typedef enum binary_target {
    TARGET_UNKNOWN,
    TARGET_LINUX64,
    TARGET_LINUX32,
    TARGET_WINDOWS32
} binary_target;

/* A file that may be a library, and what its bytes say it is. */
typedef struct binary {
    const char *path;
    binary_kind kind;
    binary_target target;
    char *bytes;
    size_t size;
} binary;

static bool has_at(const binary *file, size_t offset, const char *bytes, size_t size)
{
    return offset <= file->size && size <= file->size - offset &&
           memcmp(file->bytes + offset, bytes, size) == 0;
}

static bool contains(const binary *file, const char *bytes, size_t size)
{
    size_t offset = 0;
    while (offset < file->size && !has_at(file, offset, bytes, size))
        offset++;
    return offset < file->size;
}

static bool mentions(const binary *file, const char *text)
{
    return contains(file, text, strlen(text));
}

static bool has_same_bytes(const binary *first, const binary *second)
{
    return first->size == second->size &&
           (first->size == 0 || memcmp(first->bytes, second->bytes, first->size) == 0);
}

static binary_target identify_target(const binary *file)
{
    const size_t elf_machine = 18, pe_offset = 60;
    if (has_at(file, 0, "\177ELF\2", 5) && has_at(file, elf_machine, "\x3E\0", 2))
        return TARGET_LINUX64;
    if (has_at(file, 0, "\177ELF\1", 5) && has_at(file, elf_machine, "\3\0", 2))
        return TARGET_LINUX32;
    uint32_t header;
    if (!has_at(file, 0, "MZ", 2) || file->size < pe_offset + sizeof header)
        return TARGET_UNKNOWN;
    memcpy(&header, file->bytes + pe_offset, sizeof header);
    return has_at(file, header, "PE\0\0\x4C\1", 6) ? TARGET_WINDOWS32 : TARGET_UNKNOWN;
}

static binary_kind identify_kind(const binary *file)
{
    /* The proxy exports this name, and by it knows itself too. Marrow.dll looks for it. */
    if (contains(file, "MarrowProxy", sizeof "MarrowProxy"))
        return mentions(file, "METAHOOK_PLUGIN_API") ? BINARY_METAHOOK_PLUGIN : BINARY_PROXY;
    if (mentions(file, "Marrow.CreateInterface"))
        return BINARY_METAHOOK_ALIAS;
    return mentions(file, "client_orig") ? BINARY_OTHER_PROXY : BINARY_FOREIGN;
}

/* "folder/name", in the letter case that the disk has for each. */
static char *find_in(const char *folder, const char *name)
{
    return find_on_disk(join_path(folder, name));
}

static bool fail_on(const char *path)
{
    return FAIL("%s: %s", path, strerror(errno));
}

/* Finds it so. A missing one is no failure. */
static bool read_binary(binary *file, const char *folder, const char *name)
{
    *file = (binary){.path = find_in(folder, name)};
    file_kind found = examine_file(file->path).kind;
    if (found == FILE_KIND_MISSING)
        return errno == ENOENT || errno == ENOTDIR || fail_on(file->path);
    if (found != FILE_KIND_REGULAR)
        return FAIL("%s: it is not a client library", file->path);
    file->bytes = keep(read_file(file->path, LARGEST_BINARY, &file->size));
    if (!file->bytes)
        return false;
    file->target = identify_target(file);
    file->kind = identify_kind(file);
    return true;
}

/* The one that --plugin names, or else one called `name` that lies where building or installing
 * Marrow puts it. Reports nothing if there is none of that kind and target. */
static bool find_plugin(binary *plugin, const char *name, binary_kind kind, binary_target target)
{
    static const char *const places[] = {".", MARROW_PLUGIN_FOLDER,
                                         (MARROW_PLUGIN_FOLDER "/linux32"), "../build-linux32",
                                         "../build-windows32"};
    if (option("plugin"))
        return read_binary(plugin, "", option("plugin")) && plugin->kind == kind &&
               plugin->target == target;
    char program[PATH_SIZE];
    bool found = false, knows_path = get_program_path(program);
    for (size_t i = 0; knows_path && !found && i < sizeof places / sizeof *places; i++)
        found = read_binary(plugin, path_beside(program, places[i]), name) &&
                plugin->kind == kind && plugin->target == target;
    return found;
}

static bool write_file(const char *path, const char *bytes, size_t size)
{
    mrw_error error;
    return mrw_replace_file(path, bytes, size, &error) || report_error(&error);
}

static bool move_file(const char *from, const char *to)
{
    return rename_file(from, to) || fail_on(to);
}

/* A missing one is no failure. */
static bool erase_file(const char *path)
{
    return remove(path) == 0 || errno == ENOENT || fail_on(path);
}

/* The plugin for MetaHook: two files, and a line in its list */

#define LISTED_NAME "Marrow.dll"
#define ALIAS_NAME "Marrow/StandaloneView.dll"

/* What Marrow has or would have in the folder. */
typedef struct metahook_files {
    const char *folder, *alias_folder;
    binary list, plugin, alias;
} metahook_files;

static bool read_own_file(binary *file, const char *folder, const char *name, binary_kind kind)
{
    return read_binary(file, folder, name) && (file->kind == BINARY_MISSING || file->kind == kind ||
                                               FAIL("%s is not Marrow's; move it", file->path));
}

static bool update_file(const binary *now, const binary *wanted)
{
    return has_same_bytes(now, wanted) || write_file(now->path, wanted->bytes, wanted->size);
}

/* The length of a line without its ending. */
static size_t trim_ending(const char *line, size_t size)
{
    if (size == 0 || line[size - 1] != '\n')
        return size;
    return size - 1 - (size > 1 && line[size - 2] == '\r');
}

static void append(binary *file, const char *bytes, size_t size)
{
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

/* A list that ends with no newline still does so after either change, so one undoes the other.
 * Marrow comes last, since other plugins search the engine's functions, and must not find its. */
static bool update_list(const binary *old, bool lists_marrow)
{
    const size_t length = strlen(LISTED_NAME);
    binary list = {.bytes = keep(allocate(old->size + length + 2, 1))};
    for (size_t at = 0, size; at < old->size; at += size) {
        const char *line = old->bytes + at, *end = memchr(line, '\n', old->size - at);
        size = end ? (size_t)(end + 1 - line) : old->size - at;
        if (trim_ending(line, size) != length || strncasecmp(line, LISTED_NAME, length) != 0)
            append(&list, line, size);
        else if (!end)
            list.size = trim_ending(list.bytes, list.size);
    }
    if (lists_marrow) {
        const char *ending = mentions(&list, "\n") && !mentions(&list, "\r\n") ? "\n" : "\r\n";
        bool is_open = list.size > 0 && list.bytes[list.size - 1] != '\n';
        append(&list, ending, is_open ? strlen(ending) : 0);
        append(&list, LISTED_NAME, length);
        append(&list, ending, is_open ? 0 : strlen(ending));
    }
    return update_file(old, &list);
}

/* The list names the plugin only once its files are there. */
static bool put_files(const metahook_files *files, const binary *plugin, const binary *alias)
{
    const binary *list = &files->list;
    if (!make_folder(files->alias_folder))
        return fail_on(files->alias_folder);
    if (!update_file(&files->alias, alias) || !update_file(&files->plugin, plugin) ||
        !update_list(list, true))
        return false;
    print_path(files->plugin.path, ": Marrow is installed\n");
    if (strncmp(list->bytes, "Renderer.dll", 12) == 0 || mentions(list, "\nRenderer.dll"))
        report("%s lists Renderer.dll; Marrow draws nothing until that line is gone", list->path);
    return true;
}

static bool install_metahook(installation *work, const metahook_files *files)
{
    binary plugin = {0}, alias = {0};
    bool found = find_plugin(&plugin, LISTED_NAME, BINARY_METAHOOK_PLUGIN, TARGET_WINDOWS32) &&
                 read_binary(&alias, "", path_beside(plugin.path, ALIAS_NAME)) &&
                 alias.kind == BINARY_METAHOOK_ALIAS;
    /* Whoever names a proxy gets it. */
    work->uses_metahook = files->list.kind != BINARY_MISSING && plugin.kind != BINARY_PROXY;
    if (work->uses_metahook && !found)
        report("%s is passed over: it needs " LISTED_NAME ", with " ALIAS_NAME " beside it; build "
               "those for 32-bit Windows, or name the first with --plugin",
               files->folder);
    bool is_wanted = work->uses_metahook && found;
    work->metahook_is_ready = is_wanted && put_files(files, &plugin, &alias);
    work->done += work->metahook_is_ready;
    return work->metahook_is_ready || !is_wanted;
}

static bool uninstall_metahook(installation *work, const metahook_files *files)
{
    if (!update_list(&files->list, false) || !erase_file(files->plugin.path) ||
        !erase_file(files->alias.path))
        return false;
    remove_empty_folder(files->alias_folder);
    print_path(files->plugin.path,
               files->plugin.kind == BINARY_MISSING ? ": Marrow is not there\n" : ": removed\n");
    work->uses_metahook = true;
    work->done++;
    return true;
}

static bool update_metahook(installation *work, const char *folder)
{
    metahook_files files = {.folder = folder, .alias_folder = find_in(folder, "plugins/Marrow")};
    return read_binary(&files.list, folder, "configs/plugins.lst") &&
           read_own_file(&files.plugin, folder, "plugins/" LISTED_NAME, BINARY_METAHOOK_PLUGIN) &&
           read_own_file(&files.alias, folder, "plugins/" ALIAS_NAME, BINARY_METAHOOK_ALIAS) &&
           (work->removes ? uninstall_metahook : install_metahook)(work, &files);
}

/* The plugin as a proxy, which takes the name of a game's client and loads that as client_orig */

/* One of the folder's clients, and the files that go with it. */
typedef struct slot {
    const char *folder;
    binary client, original;
    const char *marker; /* exists while the original is there by Marrow's doing */
    const char *kept;   /* a file of somebody's that had the original's name */
    binary_target target;
    bool is_dll;
} slot;

/* Linux has two clients and one name for their originals. The second to come adds its width. */
static bool find_original(slot *place)
{
    if (place->is_dll)
        return read_binary(&place->original, place->folder, "client_orig.dll");
    const char *own = place->target == TARGET_LINUX64 ? "client_orig_64.so" : "client_orig_32.so";
    if (!read_binary(&place->original, place->folder, "client_orig.so"))
        return false;
    binary_target other = place->original.target;
    return (!path_exists(find_in(place->folder, own)) &&
            (other == place->target || other == TARGET_UNKNOWN)) ||
           read_binary(&place->original, place->folder, own);
}

static bool open_slot(slot *place, const char *name, binary_target usual)
{
    if (!read_binary(&place->client, place->folder, name))
        return false;
    place->marker = format_text("%s.marrow", place->client.path);
    place->kept = format_text("%s.marrow-kept", place->client.path);
    place->target = place->client.kind == BINARY_MISSING ? usual : place->client.target;
    place->is_dll = usual == TARGET_WINDOWS32;
    return find_original(place);
}

/* A link keeps its owner and its times, and a symbolic link stays one. Some disks have no links. */
static bool keep_original(const slot *place)
{
    const char *original = place->original.path;
    if (path_exists(original) && !path_exists(place->marker) &&
        place->original.kind != BINARY_PROXY) {
        if (path_exists(place->kept))
            return FAIL("%s is in the way; move it", place->kept);
        if (!move_file(original, place->kept))
            return false;
    }
    return write_file(place->marker, "", 0) && erase_file(original) &&
           (make_hard_link(place->client.path, original) ||
            write_file(original, place->client.bytes, place->client.size));
}

static bool check_original(const slot *place)
{
    const char *original = place->original.path;
    return place->original.kind == BINARY_FOREIGN ||
           FAIL("%s is Marrow, and the game's own client is not in %s; have the game verify its "
                "files, and then run this again",
                place->client.path, original + folder_length(original));
}

static bool put_plugin(const slot *place, const binary *plugin)
{
    /* Named like those of mrw_replace_file, so that one sweep finds what any killed run left. */
    const char *staged = find_in(place->folder, ".marrow-staged.tmp");
    /* The plugin is on the disk before anything of the game's changes. */
    bool is_current = has_same_bytes(&place->client, plugin);
    if (!is_current && !write_file(staged, plugin->bytes, plugin->size))
        return false;
    if (!is_current)
        copy_permissions(place->client.path, staged);
    return (place->client.kind == BINARY_FOREIGN
                ? keep_original(place)
                : path_exists(place->marker) || write_file(place->marker, "", 0)) &&
           (is_current || move_file(staged, place->client.path));
}

/* If the game has put a new client in the plugin's place, the original is its old one. */
static bool uninstall_proxy(installation *work, const slot *place)
{
    const char *original = place->original.path;
    bool is_replaced = place->client.kind == BINARY_PROXY || place->client.kind == BINARY_MISSING;
    bool is_stale = place->client.kind == BINARY_FOREIGN &&
                    (path_exists(place->marker) || place->original.kind == BINARY_PROXY);
    if (is_replaced && !(check_original(place) && move_file(original, place->client.path)))
        return false;
    if ((is_stale && !erase_file(original)) ||
        ((is_stale || is_replaced) && !erase_file(place->marker)) ||
        (path_exists(place->kept) && !path_exists(original) && !move_file(place->kept, original)))
        return false;
    print_path(place->client.path, is_replaced || is_stale ? ": the game's own client is back\n"
                                                           : ": Marrow is not there\n");
    work->done++;
    return true;
}

/* A client that has no plugin is passed over, since a game may ship several for other systems. */
static bool install_proxy(installation *work, const slot *place)
{
    static const char *const target_names[] = {[TARGET_LINUX64] = "64-bit Linux",
                                               [TARGET_LINUX32] = "32-bit Linux",
                                               [TARGET_WINDOWS32] = "32-bit Windows"};
    const char *path = place->client.path;
    if (work->uses_metahook && place->is_dll) {
        bool has_proxy = place->client.kind == BINARY_PROXY || path_exists(place->marker);
        return !work->metahook_is_ready || !has_proxy || uninstall_proxy(work, place);
    }
    if (place->client.kind == BINARY_OTHER_PROXY)
        return FAIL("%s is another plugin, which uses the name client_orig too; remove it first",
                    path);
    if (place->client.kind != BINARY_FOREIGN && !check_original(place))
        return false;
    if (place->target == TARGET_UNKNOWN) {
        report("%s is passed over: it is encrypted, or for a system that has no plugin", path);
        return true;
    }
    const char *name = place->target == TARGET_WINDOWS32 ? "marrow-client.dll" : "marrow-client.so";
    binary plugin = {0};
    bool found = find_plugin(&plugin, name, BINARY_PROXY, place->target);
    bool installed = found && put_plugin(place, &plugin);
    if (!found)
        report(
            "%s is passed over: it needs the plugin for %s; build that, or name it with --plugin",
            path, target_names[place->target]);
    if (installed)
        print_path(path, ": Marrow is installed\n");
    work->done += installed;
    return installed || !found;
}

/* A slot with no client counts if its original is there, and no other client has a claim on it. */
static bool update_proxies(installation *work, const char *folder)
{
    static const struct {
        const char *name;
        binary_target usual;
    } names[] = {{"client_amd64.so", TARGET_LINUX64},
                 {"client.so", TARGET_LINUX32},
                 {"client.dll", TARGET_WINDOWS32}};
    bool sound = true, has_client = false;
    for (int pass = 0; pass < 2 && !has_client; pass++) {
        for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
            slot place = {.folder = folder};
            bool opened = open_slot(&place, names[i].name, names[i].usual);
            bool counts = place.client.kind != BINARY_MISSING ||
                          (pass == 1 && place.original.kind == BINARY_FOREIGN &&
                           place.original.target == place.target);
            has_client |= counts || !opened;
            sound &= opened &&
                     (!counts || (work->removes ? uninstall_proxy : install_proxy)(work, &place));
        }
    }
    if (!has_client && !work->uses_metahook)
        report("%s has no client.so, client_amd64.so or client.dll", folder);
    return sound;
}

/* The verbs */

static void erase_if_temporary(void *folder, const char *name)
{
    if (strncmp(name, ".marrow-", 8) == 0 && strcmp(strrchr(name, '.'), ".tmp") == 0)
        remove(join_path(folder, name));
}

/* What a killed run has left, wherever either way of installing writes. */
static void sweep_temporaries(const char *folder)
{
    static const char *const places[] = {"", "configs", "plugins", "plugins/Marrow"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char *path = find_in(folder, places[i]);
        list_folder(path, erase_if_temporary, path);
    }
}

static bool work_in_folder(installation *work, const char *folder,
                           bool (*update)(installation *work, const char *folder))
{
    intptr_t lock;
    if (!lock_folder(folder, &lock))
        return FAIL("%s: %s; --game takes a mod's folder, such as valve or cstrike", folder,
                    strerror(errno));
    sweep_temporaries(folder);
    bool done = update(work, folder);
    sweep_temporaries(folder);
    unlock_folder(lock);
    return done;
}

/* MetaHook comes first, so that a proxy is taken out only once its successor is there. Under
 * MetaHook a mod needs no client of its own. */
static bool work_in_game(installation *work)
{
    const size_t longest = PATH_SIZE - 128;
    const char *game = option("game"), *plugin = option("plugin");
    if (!game)
        die_of_usage("say which game, with --game DIR");
    if (strlen(game) > longest)
        return FAIL("--game is longer than %zu bytes", longest);
    if (plugin && examine_file(plugin).kind == FILE_KIND_MISSING)
        return fail_on(plugin);
    const char *metahook = find_in(game, "metahook"), *clients = find_in(game, "cl_dlls");
    bool sound = !path_exists(metahook) || work_in_folder(work, metahook, update_metahook);
    if (sound && (!work->uses_metahook || path_exists(clients)))
        sound = work_in_folder(work, clients, update_proxies);
    return sound && work->done > 0;
}

static bool run_install(struct cli_host *host, char **operands)
{
    (void)host, (void)operands;
    return work_in_game(&(installation){0});
}

static bool run_uninstall(struct cli_host *host, char **operands)
{
    (void)host, (void)operands;
    return work_in_game(&(installation){.removes = true});
}

static const char game_help[] = "The mod's folder, which has cl_dlls in it";
static const flag install_flags[] = {
    {"game", "DIR", game_help},
    {"plugin", "FILE", "The build to install; by default, this Marrow's"},
    {0}};
static const flag uninstall_flags[] = {{"game", "DIR", game_help}, {0}};

const verb install_verb = {
    "install --game DIR [--plugin FILE]",
    "Puts the plugin in front of a game's client, or into its MetaHook, or updates it. "
    "Secured servers may not allow that.",
    "install --game Half-Life/valve",
    install_flags,
    0,
    run_install};

const verb uninstall_verb = {"uninstall --game DIR",
                             "Takes the plugin out of a game, and puts its own client back.",
                             "uninstall --game Half-Life/valve",
                             uninstall_flags,
                             0,
                             run_uninstall};
