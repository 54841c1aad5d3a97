#include "core/io/files.h"

#include "core/base/base.h"

static void *reserve_bytes(mrw_source *source, uint64_t size, mrw_arena *arena,
                           mrw_memory_file *file, mrw_error *error)
{
    if (size > source->size_limit) {
        mrw_set_error(error, MRW_ERROR_LIMIT,
                      "it is too large: %.0f bytes, where the limit is %.0f", (double)size,
                      (double)source->size_limit);
        return NULL;
    }
    source->size_limit -= (size_t)size;
    void *data = mrw_arena_allocate(arena, (size_t)size, 1, error);
    file->data = data;
    file->size = (size_t)size;
    return data;
}

static bool read_through_interface(mrw_source *source, const char *path, mrw_arena *arena,
                                   mrw_memory_file *file, mrw_error *error)
{
    const mrw_files *files = source->files;
    uint64_t size = 0;
    mrw_error cause = {MRW_ERROR_NOT_FOUND, "no such file"};
    mrw_file_request request = {path, source->companion_of, source->is_image};
    void *handle = files->open(files->user, &request, &size, &cause);
    if (!handle)
        return MRW_FAIL(error, cause.code, "%.400s", cause.message);

    void *data = reserve_bytes(source, size, arena, file, error);
    cause = (mrw_error){MRW_ERROR_UNREADABLE, "reading it failed midway"};
    bool complete = data && files->read(files->user, handle, data, file->size, &cause);
    if (data && !complete)
        mrw_set_error(error, cause.code, "%.400s", cause.message);
    files->close(files->user, handle);
    return complete;
}

bool mrw_source_read(mrw_source *source, const char *path, mrw_arena *arena, mrw_memory_file *file,
                     mrw_error *error)
{
    file->name = mrw_arena_copy_text(arena, path, SIZE_MAX, error);
    if (!file->name)
        return false;
    for (size_t i = 0; i < source->memory_count; i++) {
        const mrw_memory_file *given = &source->memory[i];
        if (mrw_equal_ignoring_case(given->name, path)) {
            void *data = reserve_bytes(source, given->size, arena, file, error);
            if (data && given->size > 0)
                memcpy(data, given->data, given->size);
            return data != NULL;
        }
    }
    if (source->resident)
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the engine has not loaded it");
    return read_through_interface(source, file->name, arena, file, error);
}

bool mrw_probe_file(const mrw_files *files, const mrw_file_request *request, mrw_error *error)
{
    uint64_t size;
    *error = (mrw_error){MRW_ERROR_NOT_FOUND, "no such file"};
    void *handle = files->open(files->user, request, &size, error);
    if (handle)
        files->close(files->user, handle);
    return handle != NULL;
}

bool mrw_file_starts_with(const mrw_memory_file *file, const char *signature)
{
    return file->size >= strlen(signature) && memcmp(file->data, signature, strlen(signature)) == 0;
}

/* The file's first byte tells the order. Past the end it is 0. */
static uint32_t utf16_at(const mrw_memory_file *file, size_t offset)
{
    const uint8_t *bytes = file->data;
    size_t high = bytes[0] == 0xFF;
    return offset + 1 < file->size ? bytes[offset + high] * 256u + bytes[offset + !high] : 0;
}

/* Neither of these two terminates the text. */
static void copy_utf16(const mrw_memory_file *file, char *text)
{
    for (size_t i = 0; i < file->size; i += 2) {
        uint32_t code = utf16_at(file, i), next = utf16_at(file, i + 2);
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            i += 2;
        }
        if (code)
            text = mrw_encode_utf8(text, code);
    }
}

static void copy_bytes(const mrw_memory_file *file, char *text)
{
    const char *bytes = file->data;
    for (size_t i = 0; i < file->size; i++) {
        if (bytes[i])
            *text++ = bytes[i];
    }
}

char *mrw_decode_text(const mrw_memory_file *file, mrw_arena *arena, mrw_error *error)
{
    bool is_wide = file->size >= 2 && utf16_at(file, 0) == 0xFEFF;
    char *text = mrw_arena_allocate(arena, file->size + 1, is_wide ? 2 : 1, error);
    if (!text)
        return NULL;
    (is_wide ? copy_utf16 : copy_bytes)(file, text);
    return text + (strncmp(text, MRW_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
}

/* Paths that a stranger names */

#define LONGEST_SHORT_PATH 96

static const struct {
    size_t longest;
    const char *endings[4];
    const char *wrong_ending;
} RULES[] = {
    [MRW_PATH_IMAGE] = {MRW_LIMIT_PATH, {".png", ".tga"}, "must end in .png or .tga"},
    [MRW_PATH_PRESET_IMAGE] = {LONGEST_SHORT_PATH, {".png", ".tga"}, "must end in .png or .tga"},
    [MRW_PATH_SKIN] = {MRW_LIMIT_PATH,
                       {".png", ".tga", ".bmp", ".dds"},
                       "must end in .png, .tga, .bmp or .dds"},
    [MRW_PATH_PRESET] = {MRW_LIMIT_PATH, {".mat"}, "must end in .mat"},
    [MRW_PATH_STRINGS] = {LONGEST_SHORT_PATH, {".txt"}, "must end in .txt"},
};

static bool has_empty_or_dot_step(const char *path)
{
    for (;; path++) {
        size_t length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") == length)
            return true;
        path += length;
        if (*path == '\0')
            return false;
    }
}

static bool has_allowed_ending(const char *path, mrw_path_kind kind)
{
    for (size_t i = 0; i < MRW_COUNT_OF(RULES->endings) && RULES[kind].endings[i]; i++) {
        if (mrw_has_ending(path, RULES[kind].endings[i]))
            return true;
    }
    return false;
}

static const char *find_flaw(const char *path, mrw_path_kind kind)
{
    if (*path == '/' || strchr(path, ':'))
        return "must start from the game's folder, with no leading / and no colon";
    if (strchr(path, '\\'))
        return "has a backslash; write paths with /";
    if (strpbrk(path, "\b\f\n\r\t"))
        return "has a control character, which is what a backslash before b, f, n, r or t means "
               "in JSON; write paths with /";
    for (const char *letter = path; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == 0x7F)
            return "has a control character; remove it";
    }
    if (has_empty_or_dot_step(path))
        return "has an empty, \".\" or \"..\" step; name each folder from the game's down";
    return has_allowed_ending(path, kind) ? NULL : RULES[kind].wrong_ending;
}

bool mrw_check_game_path(const char *path, mrw_path_kind kind, mrw_error *error)
{
    if (strlen(path) > RULES[kind].longest)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "the path \"%.40s...\" is %.0f bytes long; it may be at most %u", path,
                        (double)strlen(path), (unsigned)RULES[kind].longest);
    const char *flaw = find_flaw(path, kind);
    return !flaw || MRW_FAIL(error, MRW_ERROR_CORRUPT, "the path \"%s\" %s", path, flaw);
}

bool mrw_join_game_path(const mrw_game_files *game, const char *path, char joined[MRW_MAX_PATH],
                        mrw_error *error)
{
    int length = snprintf(joined, MRW_MAX_PATH, "%s%s%s", game->directory ? game->directory : "",
                          game->directory ? "/" : "", path);
    return (length >= 0 && length < MRW_MAX_PATH) ||
           MRW_FAIL(error, MRW_ERROR_LIMIT, "with the game's folder, its path is too long");
}

bool mrw_read_game_file(const mrw_game_files *game, const char *path, size_t size_limit,
                        mrw_arena *arena, mrw_memory_file *file, mrw_error *error)
{
    char joined[MRW_MAX_PATH];
    mrw_source source = {.files = game->files,
                         .size_limit = size_limit,
                         .is_image = has_allowed_ending(path, MRW_PATH_SKIN)};
    return mrw_join_game_path(game, path, joined, error) &&
           mrw_source_read(&source, joined, arena, file, error);
}

bool mrw_probe_game_image(const mrw_game_files *game, const char *path, const char *model,
                          mrw_error *error)
{
    char joined[MRW_MAX_PATH];
    return mrw_join_game_path(game, path, joined, error) &&
           mrw_probe_file(game->files, &(mrw_file_request){joined, model, true}, error);
}
