/* The plugin for MetaHook: two files, and a line in its list. */
#include "install.h"

#include <errno.h>
#include <stdlib.h>

#define LISTED_NAME "Marrow.dll"
#define ALIAS_NAME "Marrow/StandaloneView.dll"

/* What Marrow has or would have in the folder. */
typedef struct metahook_files {
    const char *folder;
    char alias_folder[PATH_SIZE];
    binary list, plugin, alias;
} metahook_files;

static bool read_own_file(binary *file, const char *folder, const char *name, binary_kind kind)
{
    return read_binary(file, folder, name) && (file->kind == BINARY_MISSING || file->kind == kind ||
                                               FAIL("%s is not Marrow's; move it", file->path));
}

static bool open_metahook(metahook_files *files)
{
    find_in(files->alias_folder, files->folder, "plugins/Marrow");
    return read_binary(&files->list, files->folder, "configs/plugins.lst") &&
           read_own_file(&files->plugin, files->folder, "plugins/" LISTED_NAME,
                         BINARY_METAHOOK_PLUGIN) &&
           read_own_file(&files->alias, files->folder, "plugins/" ALIAS_NAME,
                         BINARY_METAHOOK_ALIAS);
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
    binary list = {.bytes = allocate(old->size + length + 2, 1)};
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
    bool updated = update_file(old, &list);
    free(list.bytes);
    return updated;
}

static bool find_alias(binary *alias, const binary *plugin)
{
    char *path = join_path(plugin->path, folder_length(plugin->path), ALIAS_NAME);
    bool found = read_binary(alias, "", path) && alias->kind == BINARY_METAHOOK_ALIAS;
    free(path);
    return found;
}

/* The list names the plugin only once its files are there. */
static bool put_files(const metahook_files *files, const binary *plugin, const binary *alias)
{
    const binary *list = &files->list;
    if (!make_folder(files->alias_folder))
        return FAIL("%s: %s", files->alias_folder, strerror(errno));
    if (!update_file(&files->alias, alias) || !update_file(&files->plugin, plugin) ||
        !update_list(list, true))
        return false;
    print_path(files->plugin.path, ": Marrow is installed\n");
    if (strncmp(list->bytes, "Renderer.dll", 12) == 0 || mentions(list, "\nRenderer.dll"))
        report("%s lists Renderer.dll; Marrow draws nothing until that line is gone", list->path);
    return true;
}

static bool install(installation *work, const metahook_files *files)
{
    binary plugin = {0}, alias = {0};
    bool found =
        find_plugin(&plugin, work, LISTED_NAME, BINARY_METAHOOK_PLUGIN, TARGET_WINDOWS32) &&
        find_alias(&alias, &plugin);
    /* Whoever names a proxy gets it. */
    work->uses_metahook = files->list.kind != BINARY_MISSING && plugin.kind != BINARY_PROXY;
    if (work->uses_metahook && !found)
        report("%s is passed over: it needs " LISTED_NAME ", with " ALIAS_NAME " beside it; build "
               "those for 32-bit Windows, or name the first with --plugin",
               files->folder);
    bool is_wanted = work->uses_metahook && found;
    work->metahook_is_ready = is_wanted && put_files(files, &plugin, &alias);
    work->done += work->metahook_is_ready;
    free(plugin.bytes);
    free(alias.bytes);
    return work->metahook_is_ready || !is_wanted;
}

static bool uninstall(installation *work, const metahook_files *files)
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

bool update_metahook(installation *work, const char *folder)
{
    metahook_files files = {.folder = folder};
    bool sound = open_metahook(&files) && (work->removes ? uninstall : install)(work, &files);
    free(files.list.bytes);
    free(files.plugin.bytes);
    free(files.alias.bytes);
    return sound;
}
