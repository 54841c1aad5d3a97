/* The plugin as a proxy, which takes the name of a game's client and loads that as client_orig. */
#include "install.h"

#include <stdlib.h>

/* One of the folder's clients, and the files that go with it. */
typedef struct slot {
    const char *folder;
    binary client, original;
    char marker[PATH_SIZE + 16]; /* exists while the original is there by Marrow's doing */
    char kept[PATH_SIZE + 16];   /* a file of somebody's that had the original's name */
    binary_target target;
    bool is_dll;
} slot;

/* Linux has two clients and one name for their originals. The second to come adds its width. */
static bool find_original(slot *place)
{
    if (place->is_dll)
        return read_binary(&place->original, place->folder, "client_orig.dll");
    const char *own = place->target == TARGET_LINUX64 ? "client_orig_64.so" : "client_orig_32.so";
    char own_path[PATH_SIZE];
    find_in(own_path, place->folder, own);
    if (!read_binary(&place->original, place->folder, "client_orig.so"))
        return false;
    binary_target other = place->original.target;
    return (!path_exists(own_path) && (other == place->target || other == TARGET_UNKNOWN)) ||
           read_binary(&place->original, place->folder, own);
}

static bool open_slot(slot *place, const char *name, binary_target usual)
{
    if (!read_binary(&place->client, place->folder, name))
        return false;
    snprintf(place->marker, sizeof place->marker, "%s.marrow", place->client.path);
    snprintf(place->kept, sizeof place->kept, "%s.marrow-kept", place->client.path);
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
    char staged[PATH_SIZE];
    find_in(staged, place->folder, ".marrow-staged.tmp");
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
static bool uninstall(installation *work, const slot *place)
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
static bool install(installation *work, const slot *place)
{
    static const char *const target_names[] = {[TARGET_LINUX64] = "64-bit Linux",
                                               [TARGET_LINUX32] = "32-bit Linux",
                                               [TARGET_WINDOWS32] = "32-bit Windows"};
    const char *path = place->client.path;
    if (work->uses_metahook && place->is_dll) {
        bool has_proxy = place->client.kind == BINARY_PROXY || path_exists(place->marker);
        return !work->metahook_is_ready || !has_proxy || uninstall(work, place);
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
    bool found = find_plugin(&plugin, work, name, BINARY_PROXY, place->target);
    bool installed = found && put_plugin(place, &plugin);
    if (!found)
        report(
            "%s is passed over: it needs the plugin for %s; build that, or name it with --plugin",
            path, target_names[place->target]);
    if (installed)
        print_path(path, ": Marrow is installed\n");
    work->done += installed;
    free(plugin.bytes);
    return installed || !found;
}

/* A slot with no client counts if its original is there, and no other client has a claim on it. */
bool update_proxies(installation *work, const char *folder)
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
            sound &= opened && (!counts || (work->removes ? uninstall : install)(work, &place));
            free(place.client.bytes);
            free(place.original.bytes);
        }
    }
    if (!has_client && !work->uses_metahook)
        report("%s has no client.so, client_amd64.so or client.dll", folder);
    return sound;
}
