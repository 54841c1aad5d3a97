#include "client_file.h"

#include "paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

bool read_client_file(client_file *file, const char *path)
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

const char *build_name(client_build build)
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

bool find_plugin(client_file *plugin, client_build build, const char *given)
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
