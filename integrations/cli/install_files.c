/* Telling a game's libraries from Marrow's, and the steps that change them. */
#include "install.h"

#include <errno.h>
#include <stdlib.h>

#define LARGEST_BINARY (256u << 20)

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

bool mentions(const binary *file, const char *text)
{
    return contains(file, text, strlen(text));
}

bool has_same_bytes(const binary *first, const binary *second)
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

void find_in(char path[PATH_SIZE], const char *folder, const char *name)
{
    char *joined = join_path(folder, strlen(folder), name), *found = find_on_disk(joined);
    snprintf(path, PATH_SIZE, "%s", found);
    free(found);
    free(joined);
}

static bool fail_on(const char *path)
{
    return FAIL("%s: %s", path, strerror(errno));
}

bool read_binary(binary *file, const char *folder, const char *name)
{
    free(file->bytes);
    *file = (binary){0};
    find_in(file->path, folder, name);
    file_kind found = examine_file(file->path).kind;
    if (found == FILE_KIND_MISSING)
        return errno == ENOENT || errno == ENOTDIR || fail_on(file->path);
    if (found != FILE_KIND_REGULAR)
        return FAIL("%s: it is not a client library", file->path);
    file->bytes = read_file(file->path, LARGEST_BINARY, &file->size);
    if (!file->bytes)
        return false;
    file->target = identify_target(file);
    file->kind = identify_kind(file);
    return true;
}

bool find_plugin(binary *plugin, const installation *work, const char *name, binary_kind kind,
                 binary_target target)
{
    static const char *const places[] = {".", MARROW_PLUGIN_FOLDER,
                                         (MARROW_PLUGIN_FOLDER "/linux32"), "../build-linux32",
                                         "../build-windows32"};
    char program[PATH_SIZE];
    size_t count = work->plugin                ? 1
                   : get_program_path(program) ? sizeof places / sizeof *places
                                               : 0;
    bool found = false;
    for (size_t i = 0; !found && i < count; i++) {
        char *folder = work->plugin ? NULL : join_path(program, folder_length(program), places[i]);
        found = read_binary(plugin, folder ? folder : "", folder ? name : work->plugin) &&
                plugin->kind == kind && plugin->target == target;
        free(folder);
    }
    return found;
}

bool write_file(const char *path, const char *bytes, size_t size)
{
    mrw_error error;
    return mrw_replace_file(path, bytes, size, &error) || report_error(&error);
}

bool move_file(const char *from, const char *to)
{
    return rename_file(from, to) || fail_on(to);
}

bool erase_file(const char *path)
{
    return remove(path) == 0 || errno == ENOENT || fail_on(path);
}
