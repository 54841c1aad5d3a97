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
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum client_kind {
    CLIENT_MISSING,
    CLIENT_GAME,
    CLIENT_MARROW,
    CLIENT_OTHER_PROXY /* it loads a client_orig too */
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
    /* The plugin exports this name, and by it knows itself too. */
    file->kind = contains(file, "MarrowProxy", sizeof "MarrowProxy")    ? CLIENT_MARROW
                 : contains(file, "client_orig", strlen("client_orig")) ? CLIENT_OTHER_PROXY
                                                                        : CLIENT_GAME;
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

static void announce(job *work, const slot *place, const char *outcome)
{
    char *path = join_path(work->folder, strlen(work->folder), place->name);
    print_path(path, outcome);
    free(path);
    work->done++;
}

/* A client that has no plugin is passed over, since a game may ship several for other systems. */
static bool install(job *work, const slot *place)
{
    client_file plugin;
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
        announce(work, place, ": Marrow is installed\n");
    free(plugin.bytes);
    return installed;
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
    announce(work, place,
             is_replaced || is_stale ? ": the game's own client is back\n"
                                     : ": Marrow is not there\n");
    return true;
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
    if (work->clients == 0)
        report("%s has no client.so, client_amd64.so or client.dll", work->folder);
    return sound && work->done > 0;
}

static void sweep_temporaries(void)
{
    glob_t found = {0};
    glob(".marrow-*.tmp", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

static bool work_in_folder(job *work, slot_action *act)
{
    int folder = open(work->folder, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return FAIL("%s: %s; --game takes a mod's folder, such as valve or cstrike", work->folder,
                    strerror(errno));
    flock(folder, LOCK_EX);
    bool done = fchdir(folder) == 0 || fail_on(work, "");
    if (done) {
        sweep_temporaries();
        done = visit_slots(work, act);
        sweep_temporaries();
        fsync(folder);
    }
    close(folder);
    return done;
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
    char *folder = join_path(work->game, strlen(work->game), "cl_dlls");
    work->folder = find_on_disk(folder);
    work->plugin = plugin;
    bool done = work_in_folder(work, act);
    free(work->folder);
    free(folder);
    free(plugin);
    return done ? STATUS_SUCCESS : STATUS_FAILURE;
}

exit_status run_install(int argc, char **argv)
{
    const syntax verb = {.usage = "install --game DIR [--plugin FILE]",
                         .summary = "Puts the plugin in front of a game's client, or updates it. "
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
