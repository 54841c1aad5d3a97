/* `marrow install` and `marrow uninstall`.
 *
 * Each step is one rename, and leaves a game that starts. What to do is decided from the files'
 * contents, so a run can follow one that was killed, or an update of the game. */
#include "arguments.h"
#include "cli.h"
#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum client_kind {
    CLIENT_MISSING,
    CLIENT_GAME,
    CLIENT_MARROW,
    CLIENT_METAHOOK_PLUGIN, /* Marrow.dll */
    CLIENT_METAHOOK_ALIAS,  /* the StandaloneView.dll that goes with it */
    CLIENT_OTHER_PROXY      /* it loads a client_orig too */
} client_kind;

typedef enum client_build {
    BUILD_UNKNOWN,
    BUILD_LINUX64,
    BUILD_LINUX32,
    BUILD_WINDOWS32
} client_build;

/* The owner frees `bytes`. */
typedef struct client_file {
    client_kind kind;
    client_build build;
    char *bytes;
    size_t size;
} client_file;

#define LARGEST_CLIENT (256 << 20)

static bool has_at(const client_file *file, size_t offset, const char *bytes, size_t size)
{
    return offset <= file->size && size <= file->size - offset &&
           memcmp(file->bytes + offset, bytes, size) == 0;
}

static bool contains(const client_file *file, const char *bytes, size_t size)
{
    size_t offset = 0;
    while (offset < file->size && !has_at(file, offset, bytes, size))
        offset++;
    return offset < file->size;
}

static client_build identify_build(const client_file *file)
{
    const size_t elf_machine = 18, pe_offset = 60;
    if (has_at(file, 0, "\177ELF\2", 5) && has_at(file, elf_machine, "\x3E\0", 2))
        return BUILD_LINUX64;
    if (has_at(file, 0, "\177ELF\1", 5) && has_at(file, elf_machine, "\3\0", 2))
        return BUILD_LINUX32;
    uint32_t header;
    if (!has_at(file, 0, "MZ", 2) || file->size < pe_offset + sizeof header)
        return BUILD_UNKNOWN;
    memcpy(&header, file->bytes + pe_offset, sizeof header);
    return has_at(file, header, "PE\0\0\x4C\1", 6) ? BUILD_WINDOWS32 : BUILD_UNKNOWN;
}

static bool mentions(const client_file *file, const char *text)
{
    return contains(file, text, strlen(text));
}

static client_kind identify_kind(const client_file *file)
{
    /* The proxy exports this name, and by it knows itself too. Marrow.dll looks for it. */
    if (contains(file, "MarrowProxy", sizeof "MarrowProxy"))
        return mentions(file, "METAHOOK_PLUGIN_API") ? CLIENT_METAHOOK_PLUGIN : CLIENT_MARROW;
    if (mentions(file, "Marrow.CreateInterface"))
        return CLIENT_METAHOOK_ALIAS;
    return mentions(file, "client_orig") ? CLIENT_OTHER_PROXY : CLIENT_GAME;
}

/* Reports a failure, which a missing file is not. */
static bool read_client_file(client_file *file, const char *path)
{
    memset(file, 0, sizeof *file);
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT || FAIL("%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_CLIENT)
        return FAIL("%s: it is not a client library", path);
    file->size = (size_t)status.st_size;
    file->bytes = allocate(file->size, 1);
    FILE *stream = fopen(path, "rb");
    bool read = stream && fread(file->bytes, 1, file->size, stream) == file->size;
    if (!read)
        report("%s: it cannot be read: %s", path, strerror(errno));
    if (stream)
        fclose(stream);
    file->build = identify_build(file);
    file->kind = identify_kind(file);
    return read;
}

/* Such as "32-bit Linux". */
static const char *build_name(client_build build)
{
    static const char *const names[] = {
        [BUILD_UNKNOWN] = "an unknown system",
        [BUILD_LINUX64] = "64-bit Linux",
        [BUILD_LINUX32] = "32-bit Linux",
        [BUILD_WINDOWS32] = "32-bit Windows",
    };
    return names[build];
}

static bool try_plugin(client_file *plugin, client_build build, const char *path)
{
    client_file file;
    bool fits = read_client_file(&file, path) && file.kind == CLIENT_MARROW && file.build == build;
    if (fits)
        *plugin = file;
    else
        free(file.bytes);
    return fits;
}

/* The plugin for a build: `given` if that is not NULL, or else one that lies where building or
 * installing Marrow puts it. Reports nothing if there is none. */
static bool find_plugin(client_file *plugin, client_build build, const char *given)
{
    static const char *const places[] = {
        "marrow-client.so",
        "marrow-client.dll",
        MARROW_PLUGIN_FOLDER "/marrow-client.so",
        MARROW_PLUGIN_FOLDER "/linux32/marrow-client.so",
        MARROW_PLUGIN_FOLDER "/marrow-client.dll",
        "../build-linux32/marrow-client.so",
        "../build-windows32/marrow-client.dll",
    };
    if (given)
        return try_plugin(plugin, build, given);
    char *program = realpath("/proc/self/exe", NULL);
    bool found = false;
    for (size_t i = 0; program && !found && i < sizeof places / sizeof *places; i++) {
        char *path = join_path(program, folder_length(program), places[i]);
        found = try_plugin(plugin, build, path);
        free(path);
    }
    free(program);
    return found;
}

/* Named like those of mrw_replace_file, so that one sweep finds what any killed run has left. */
#define STAGED ".marrow-staged.tmp"

/* One of the folder's clients. All names are in the folder, which is the current one. */
typedef struct slot {
    char name[NAME_MAX], original_name[NAME_MAX];
    char marker[NAME_MAX + 16]; /* exists while the original is there by Marrow's doing */
    char kept[NAME_MAX + 16];   /* a file of somebody's that had the original's name */
    client_file client, original;
    client_build build;
} slot;

/* One run of either verb: its options, and how many clients it has found and dealt with. */
typedef struct job {
    const char *game, *plugin;
    char *folder;
    uint32_t clients, done;
    bool uses_metahook; /* for the Windows client, which then gets no proxy */
    bool metahook_is_ready;
} job;

static bool exists(const char *name)
{
    struct stat status;
    return lstat(name, &status) == 0;
}

static bool fail_on(const job *work, const char *name)
{
    return FAIL("%s/%s: %s", work->folder, name, strerror(errno));
}

static bool move(const job *work, const char *from, const char *to)
{
    return rename(from, to) == 0 || fail_on(work, to);
}

static bool erase(const job *work, const char *name)
{
    return unlink(name) == 0 || errno == ENOENT || fail_on(work, name);
}

static bool write_file(const job *work, const char *name, const char *bytes, size_t size)
{
    mrw_error error;
    return mrw_replace_file(name, bytes, size, &error) ||
           FAIL("%s/%s", work->folder, error.message);
}

static void copy_disk_name(char name[NAME_MAX], const char *wanted)
{
    char *found = find_on_disk(wanted);
    snprintf(name, NAME_MAX, "%s", found);
    free(found);
}

/* Linux has two clients and one name for their originals. The second to come adds its width. */
static bool find_original(slot *place)
{
    const char *own = place->build == BUILD_LINUX64 ? "client_orig_64.so" : "client_orig_32.so";
    bool is_linux = strchr(place->name, '.')[1] != 'd' && strchr(place->name, '.')[1] != 'D';
    copy_disk_name(place->original_name, is_linux ? "client_orig.so" : "client_orig.dll");
    if (!read_client_file(&place->original, place->original_name))
        return false;
    client_build other = place->original.build;
    if (!is_linux || (!exists(own) && (other == place->build || other == BUILD_UNKNOWN)))
        return true;
    free(place->original.bytes);
    copy_disk_name(place->original_name, own);
    return read_client_file(&place->original, own);
}

static bool open_slot(slot *place, const char *name, client_build usual)
{
    copy_disk_name(place->name, name);
    snprintf(place->marker, sizeof place->marker, "%s.marrow", place->name);
    snprintf(place->kept, sizeof place->kept, "%s.marrow-kept", place->name);
    if (!read_client_file(&place->client, place->name))
        return false;
    place->build = place->client.kind == CLIENT_MISSING ? usual : place->client.build;
    return find_original(place);
}

/* A link keeps its owner and its times, and a symbolic link stays one. Some disks have no links. */
static bool keep_original(const job *work, const slot *place)
{
    if (exists(place->original_name) && !exists(place->marker) &&
        place->original.kind != CLIENT_MARROW) {
        if (exists(place->kept))
            return FAIL("%s/%s is in the way; move it", work->folder, place->kept);
        if (!move(work, place->original_name, place->kept))
            return false;
    }
    return write_file(work, place->marker, "", 0) && erase(work, place->original_name) &&
           (linkat(AT_FDCWD, place->name, AT_FDCWD, place->original_name, 0) == 0 ||
            write_file(work, place->original_name, place->client.bytes, place->client.size));
}

static bool check_original(const job *work, const slot *place)
{
    return place->original.kind == CLIENT_GAME ||
           FAIL("%s/%s is Marrow, and the game's own client is not in %s; have the game verify its "
                "files, and then run this again",
                work->folder, place->name, place->original_name);
}

static bool put_plugin(const job *work, const slot *place, const client_file *plugin)
{
    const client_file *client = &place->client;
    struct stat status;
    /* The plugin is on the disk before anything of the game's changes. */
    bool is_current =
        client->size == plugin->size && memcmp(client->bytes, plugin->bytes, plugin->size) == 0;
    if (!is_current && !write_file(work, STAGED, plugin->bytes, plugin->size))
        return false;
    if (!is_current && stat(place->name, &status) == 0)
        chmod(STAGED, status.st_mode & 0777);
    return (client->kind == CLIENT_GAME
                ? keep_original(work, place)
                : exists(place->marker) || write_file(work, place->marker, "", 0)) &&
           (is_current || move(work, STAGED, place->name));
}

static void announce(job *work, const char *name, const char *outcome)
{
    char *path = join_path(work->folder, strlen(work->folder), name);
    print_path(path, outcome);
    free(path);
    work->done++;
}

/* If the game has put a new client in the plugin's place, the original is its old one. */
static bool uninstall(job *work, const slot *place)
{
    bool is_replaced = place->client.kind == CLIENT_MARROW || place->client.kind == CLIENT_MISSING;
    bool is_stale = place->client.kind == CLIENT_GAME &&
                    (exists(place->marker) || place->original.kind == CLIENT_MARROW);
    if (is_replaced &&
        !(check_original(work, place) && move(work, place->original_name, place->name)))
        return false;
    if ((is_stale && !erase(work, place->original_name)) ||
        ((is_stale || is_replaced) && !erase(work, place->marker)) ||
        (exists(place->kept) && !exists(place->original_name) &&
         !move(work, place->kept, place->original_name)))
        return false;
    announce(work, place->name,
             is_replaced || is_stale ? ": the game's own client is back\n"
                                     : ": Marrow is not there\n");
    return true;
}

/* A client that has no plugin is passed over, since a game may ship several for other systems. */
static bool install(job *work, const slot *place)
{
    client_file plugin;
    if (work->uses_metahook && strcasecmp(place->name, "client.dll") == 0) {
        bool has_proxy = place->client.kind == CLIENT_MARROW || exists(place->marker);
        return !work->metahook_is_ready || !has_proxy || uninstall(work, place);
    }
    if (place->client.kind == CLIENT_OTHER_PROXY)
        return FAIL("%s/%s is another plugin, which uses the name client_orig too; remove it first",
                    work->folder, place->name);
    if (place->client.kind != CLIENT_GAME && !check_original(work, place))
        return false;
    if (place->build == BUILD_UNKNOWN) {
        report("%s/%s is passed over: it is encrypted, or for a system that has no plugin",
               work->folder, place->name);
        return true;
    }
    if (!find_plugin(&plugin, place->build, work->plugin)) {
        report("%s/%s is passed over: it needs the plugin for %s; build that, or name it with "
               "--plugin",
               work->folder, place->name, build_name(place->build));
        return true;
    }
    bool installed = put_plugin(work, place, &plugin);
    if (installed)
        announce(work, place->name, ": Marrow is installed\n");
    free(plugin.bytes);
    return installed;
}

typedef bool slot_action(job *work, const slot *place);

/* A slot with no client counts if its original is there, and no other client has a claim on it. */
static bool visit_slots(job *work, slot_action *act)
{
    static const struct {
        const char *name;
        client_build usual;
    } names[] = {{"client_amd64.so", BUILD_LINUX64},
                 {"client.so", BUILD_LINUX32},
                 {"client.dll", BUILD_WINDOWS32}};
    bool sound = true;
    for (int pass = 0; pass < 2 && work->clients == 0; pass++) {
        for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
            slot place = {0};
            bool opened = open_slot(&place, names[i].name, names[i].usual);
            bool counts = place.client.kind != CLIENT_MISSING ||
                          (pass == 1 && place.original.kind == CLIENT_GAME &&
                           place.original.build == place.build);
            work->clients += counts || !opened;
            sound &= opened && (!counts || act(work, &place));
            free(place.client.bytes);
            free(place.original.bytes);
        }
    }
    if (work->clients == 0 && !work->uses_metahook)
        report("%s has no client.so, client_amd64.so or client.dll", work->folder);
    return sound;
}

/* MetaHook. The current folder is the mod's `metahook`. */

#define LISTED_NAME "Marrow.dll"
#define ALIAS_NAME "Marrow/StandaloneView.dll"

/* What Marrow has or would have in that folder, by their names on the disk. It owns them all. */
typedef struct metahook_files {
    char *list_name, *plugin_name, *alias_folder, *alias_name;
    client_file list, plugin, alias;
} metahook_files;

static char *find_in(const char *folder, const char *name)
{
    char *parent = find_on_disk(folder), *path = join_path(parent, strlen(parent), name);
    char *found = find_on_disk(path);
    free(path);
    free(parent);
    return found;
}

static bool read_own_file(const job *work, client_file *file, const char *name, client_kind kind)
{
    return read_client_file(file, name) &&
           (file->kind == CLIENT_MISSING || file->kind == kind ||
            FAIL("%s/%s is not Marrow's; move it", work->folder, name));
}

static bool open_metahook(const job *work, metahook_files *files)
{
    files->list_name = find_in("configs", "plugins.lst");
    files->plugin_name = find_in("plugins", LISTED_NAME);
    files->alias_folder = find_in("plugins", "Marrow");
    files->alias_name = find_in(files->alias_folder, "StandaloneView.dll");
    return read_client_file(&files->list, files->list_name) &&
           read_own_file(work, &files->plugin, files->plugin_name, CLIENT_METAHOOK_PLUGIN) &&
           read_own_file(work, &files->alias, files->alias_name, CLIENT_METAHOOK_ALIAS);
}

static void close_metahook(metahook_files *files)
{
    void *owned[] = {files->list_name,  files->plugin_name,  files->alias_folder, files->alias_name,
                     files->list.bytes, files->plugin.bytes, files->alias.bytes};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free(owned[i]);
}

static bool update_file(const job *work, const char *name, const client_file *now,
                        const client_file *wanted)
{
    return (now->size == wanted->size &&
            (now->size == 0 || memcmp(now->bytes, wanted->bytes, now->size) == 0)) ||
           write_file(work, name, wanted->bytes, wanted->size);
}

/* The length of a line without its ending. */
static size_t trim_ending(const char *line, size_t size)
{
    if (size == 0 || line[size - 1] != '\n')
        return size;
    return size - 1 - (size > 1 && line[size - 2] == '\r');
}

static void append(client_file *file, const char *bytes, size_t size)
{
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

/* A list that ends with no newline still does so after either change, so one undoes the other.
 * Marrow comes last, since other plugins search the engine's functions, and must not find its. */
static bool update_list(const job *work, const metahook_files *files, bool lists_marrow)
{
    const client_file *old = &files->list;
    const size_t length = strlen(LISTED_NAME);
    client_file list = {.bytes = allocate(old->size + length + 2, 1)};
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
    bool updated = update_file(work, files->list_name, old, &list);
    free(list.bytes);
    return updated;
}

/* Marrow.dll, and the alias in the folder beside it. */
static bool try_metahook_plugin(client_file pair[2], const char *path)
{
    char *alias = join_path(path, folder_length(path), ALIAS_NAME);
    for (int i = 0; i < 2; i++) {
        free(pair[i].bytes);
        pair[i] = (client_file){0};
    }
    bool fits = read_client_file(&pair[0], path) && pair[0].kind == CLIENT_METAHOOK_PLUGIN &&
                read_client_file(&pair[1], alias) && pair[1].kind == CLIENT_METAHOOK_ALIAS;
    free(alias);
    return fits;
}

static bool find_metahook_plugin(client_file pair[2], const char *given)
{
    static const char *const places[] = {MARROW_PLUGIN_FOLDER "/" LISTED_NAME,
                                         "../build-windows32/" LISTED_NAME};
    if (given)
        return try_metahook_plugin(pair, given);
    char *program = realpath("/proc/self/exe", NULL);
    bool found = false;
    for (size_t i = 0; program && !found && i < sizeof places / sizeof *places; i++) {
        char *path = join_path(program, folder_length(program), places[i]);
        found = try_metahook_plugin(pair, path);
        free(path);
    }
    free(program);
    return found;
}

/* The list names the plugin only once its files are there. */
static bool install_in_metahook(job *work, const metahook_files *files)
{
    client_file pair[2] = {0};
    bool found = find_metahook_plugin(pair, work->plugin), sound = true;
    /* Whoever names a proxy gets it. */
    work->uses_metahook = files->list.kind != CLIENT_MISSING && pair[0].kind != CLIENT_MARROW;
    if (work->uses_metahook && !found) {
        report("%s is passed over: it needs " LISTED_NAME ", with " ALIAS_NAME " beside it; build "
               "those for 32-bit Windows, or name the first with --plugin",
               work->folder);
    } else if (work->uses_metahook) {
        sound = (mkdir(files->alias_folder, 0777) == 0 || errno == EEXIST ||
                 fail_on(work, files->alias_folder)) &&
                update_file(work, files->alias_name, &files->alias, &pair[1]) &&
                update_file(work, files->plugin_name, &files->plugin, &pair[0]) &&
                update_list(work, files, true);
        work->metahook_is_ready = sound;
    }
    if (work->metahook_is_ready)
        announce(work, files->plugin_name, ": Marrow is installed\n");
    if (work->metahook_is_ready &&
        (has_at(&files->list, 0, "Renderer.dll", 12) || mentions(&files->list, "\nRenderer.dll")))
        report("%s/%s lists Renderer.dll; Marrow draws nothing until that line is gone",
               work->folder, files->list_name);
    free(pair[0].bytes);
    free(pair[1].bytes);
    return sound;
}

static bool uninstall_from_metahook(job *work, const metahook_files *files)
{
    if (!update_list(work, files, false) || !erase(work, files->plugin_name) ||
        !erase(work, files->alias_name))
        return false;
    rmdir(files->alias_folder);
    work->uses_metahook = true;
    announce(work, files->plugin_name,
             files->plugin.kind == CLIENT_MISSING ? ": Marrow is not there\n" : ": removed\n");
    return true;
}

static bool visit_metahook(job *work, slot_action *act)
{
    metahook_files files = {0};
    bool sound = open_metahook(work, &files) &&
                 (act == install ? install_in_metahook : uninstall_from_metahook)(work, &files);
    close_metahook(&files);
    return sound;
}

/* Both verbs. */

static void sweep_temporaries(void)
{
    glob_t found = {0};
    glob(".marrow-*.tmp", 0, NULL, &found);
    glob("*/.marrow-*.tmp", GLOB_APPEND, NULL, &found);
    glob("*/Marrow/.marrow-*.tmp", GLOB_APPEND, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

typedef bool folder_visitor(job *work, slot_action *act);

static bool work_in_folder(job *work, folder_visitor *visit, slot_action *act)
{
    int folder = open(work->folder, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return FAIL("%s: %s; --game takes a mod's folder, such as valve or cstrike", work->folder,
                    strerror(errno));
    flock(folder, LOCK_EX);
    int before = open(".", O_RDONLY | O_DIRECTORY);
    bool done = fchdir(folder) == 0 || fail_on(work, "");
    if (done) {
        sweep_temporaries();
        done = visit(work, act);
        sweep_temporaries();
        fsync(folder);
    }
    if (before >= 0) {
        done &= fchdir(before) == 0 || fail_on(work, "..");
        close(before);
    }
    close(folder);
    return done;
}

/* MetaHook comes first, so that a proxy is taken out only once its successor is there. Under
 * MetaHook a mod needs no client of its own. */
static bool work_in_game(job *work, slot_action *act)
{
    work->folder = find_in(work->game, "metahook");
    bool sound = !exists(work->folder) || work_in_folder(work, visit_metahook, act);
    free(work->folder);
    work->folder = find_in(work->game, "cl_dlls");
    if (sound && (!work->uses_metahook || exists(work->folder)))
        sound = work_in_folder(work, visit_slots, act);
    free(work->folder);
    return sound && work->done > 0;
}

static exit_status run(job *work, syntax verb, slot_action *act, int argc, char **argv)
{
    flag flags[] = {
        {"game", "DIR", "The mod's folder, which has cl_dlls in it", &work->game, 0},
        {"plugin", "FILE", "The build to install; by default, this Marrow's", &work->plugin, 0},
        {0},
    };
    if (act != install)
        flags[1] = (flag){0};
    verb.flags = flags;
    exit_status status;
    if (!parse_arguments(&verb, argc, argv, &status))
        return status;
    if (!work->game) {
        report("say which game, with --game DIR");
        return STATUS_USAGE;
    }
    char *plugin = work->plugin ? realpath(work->plugin, NULL) : NULL;
    if (work->plugin && !plugin) {
        report("%s: %s", work->plugin, strerror(errno));
        return STATUS_FAILURE;
    }
    work->plugin = plugin;
    bool done = work_in_game(work, act);
    free(plugin);
    return done ? STATUS_SUCCESS : STATUS_FAILURE;
}

exit_status run_install(int argc, char **argv)
{
    const syntax verb = {
        .usage = "install --game DIR [--plugin FILE]",
        .summary =
            "Puts the plugin in front of a game's client, or into its MetaHook, or updates it. "
            "Secured servers may not allow that.",
        .example = "install --game Half-Life/valve"};
    return run(&(job){0}, verb, install, argc, argv);
}

exit_status run_uninstall(int argc, char **argv)
{
    const syntax verb = {.usage = "uninstall --game DIR",
                         .summary = "Takes the plugin out of a game, and puts its own client back.",
                         .example = "uninstall --game Half-Life/valve"};
    return run(&(job){0}, verb, uninstall, argc, argv);
}
