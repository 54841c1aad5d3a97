#include "addons/game_files/game.h"
#include "core/io/files.h"

/* A mod's liblist.gam: lines of a key and a value, which may be quoted, and // comments. */

#define KEY "fallback_dir"

static bool starts_comment(const char *text, const char *end)
{
    return end - text >= 2 && text[0] == '/' && text[1] == '/';
}

static bool is_blank(char letter)
{
    return (unsigned char)letter <= ' ';
}

/* Copies the next word of a line, cut to fit, and returns what follows it. */
static const char *take_word(const char *text, const char *end, char word[MRW_NAME_SIZE])
{
    while (text < end && is_blank(*text))
        text++;
    bool quoted = text < end && *text == '"';
    size_t length = 0;
    for (text += quoted; text < end && *text != '"'; text++) {
        if (!quoted && (is_blank(*text) || starts_comment(text, end)))
            break;
        if (length < MRW_LIMIT_FILE_NAME)
            word[length++] = *text;
    }
    word[length] = '\0';
    return text + (quoted && text < end);
}

/* The first fallback_dir, or "" if there is none. An error does not name the file. */
static bool read_fallback(const mrw_memory_file *liblist, char folder[MRW_NAME_SIZE],
                          mrw_error *error)
{
    const char *text = liblist->data, *end = text + liblist->size;
    /* Some tools end a text with one NUL, but UTF-16 is full of them. */
    const char *nul = memchr(text, '\0', liblist->size);
    if (nul && end - nul > 2 && nul - text < 4)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it is UTF-16, or not text; save it as UTF-8");
    if (liblist->size >= 3 && memcmp(text, MRW_BYTE_ORDER_MARK, 3) == 0)
        text += 3;
    for (const char *line_end; text < end; text = line_end + (line_end < end)) {
        for (line_end = text; line_end < end && *line_end != '\n' && *line_end != '\r';)
            line_end++;
        char key[MRW_NAME_SIZE];
        take_word(take_word(text, line_end, key), line_end, folder);
        if (mrw_equal_ignoring_case(key, KEY))
            return !*folder || mrw_is_folder_name(folder) ||
                   MRW_FAIL(error, MRW_ERROR_CORRUPT,
                            "its " KEY " \"%s\" must be just the name of a folder", folder);
        if (mrw_starts_ignoring_case(key, KEY))
            return MRW_FAIL(error, MRW_ERROR_CORRUPT,
                            "\"%s\" is no key; write " KEY ", a space, and the name in quotes",
                            key);
    }
    *folder = '\0';
    return true;
}

/* The search path. */

uint32_t mrw_search_path_find(const mrw_search_path *search, const char *folder)
{
    uint32_t i = 0;
    while (i < search->count && !mrw_equal_ignoring_case(search->folders[i].name, folder))
        i++;
    return i;
}

static bool find_in_roots(const mrw_game *game, const char *name, mrw_disk_kind kind,
                          char path[MRW_MAX_PATH])
{
    for (size_t i = 0; i < game->roots.count; i++) {
        if (mrw_join_path(path, game->roots.items[i], name, NULL) &&
            mrw_match_case(NULL, path, NULL) && mrw_disk_examine(path).kind == kind)
            return true;
    }
    return false;
}

bool mrw_is_installed(const mrw_game *game, const char *folder)
{
    char path[MRW_MAX_PATH];
    return find_in_roots(game, folder, MRW_DISK_FOLDER, path);
}

static void add(mrw_search_path *search, const char *name, const char *suffix, mrw_folder_role role)
{
    assert(search->count < MRW_COUNT_OF(search->folders));
    mrw_search_folder *folder = &search->folders[search->count];
    int length = snprintf(folder->name, sizeof folder->name, "%s%s", name, suffix);
    folder->role = role;
    if (length <= MRW_LIMIT_FILE_NAME &&
        mrw_search_path_find(search, folder->name) == search->count)
        search->count++;
}

static bool is_translated(const mrw_game_desc *desc)
{
    return desc->language && !mrw_equal_ignoring_case(desc->language, "english");
}

static void add_variants(mrw_search_path *search, const mrw_game_desc *desc, const char *name,
                         mrw_folder_role role)
{
    if (desc->low_violence)
        add(search, name, "_lv", role);
    if (desc->addons)
        add(search, name, "_addon", role);
    if (is_translated(desc)) {
        char suffix[MRW_NAME_SIZE + 1];
        snprintf(suffix, sizeof suffix, "_%s", desc->language);
        add(search, name, suffix, role);
    }
    if (desc->hd)
        add(search, name, "_hd", role);
}

/* Replaces `mod` with its fallback, or with "" if it has none. */
static bool follow_fallback(const mrw_game *game, char mod[MRW_NAME_SIZE],
                            char liblist[MRW_MAX_PATH], mrw_error *error)
{
    char name[MRW_MAX_PATH];
    mrw_join_path(name, mod, "liblist.gam", NULL);
    *mod = '\0';
    if (!find_in_roots(game, name, MRW_DISK_FILE, liblist))
        return true;
    mrw_observe_read(&game->desc.observer, liblist);
    mrw_files disk = mrw_directory_files(NULL);
    mrw_source source = {.files = &disk, .size_limit = MRW_LIMIT_LIBLIST_BYTES};
    mrw_arena arena = {.allocator = &game->desc.allocator};
    mrw_memory_file file;
    bool read =
        mrw_source_read(&source, liblist, &arena, &file, error) && read_fallback(&file, mod, error);
    mrw_arena_release(&arena);
    return read;
}

/* `liblist` is the file that an error is about. */
static bool add_fallbacks(mrw_search_path *search, const mrw_game *game, char liblist[MRW_MAX_PATH],
                          mrw_error *error)
{
    char mod[MRW_NAME_SIZE];
    memcpy(mod, search->mod, sizeof mod);
    for (int depth = 0; follow_fallback(game, mod, liblist, error); depth++) {
        if (!*mod || mrw_equal_ignoring_case(mod, game->desc.base))
            return true;
        if (!mrw_is_installed(game, mod))
            return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "its " KEY " \"%s\" is not installed", mod);
        if (mrw_search_path_find(search, mod) < search->count)
            return true;
        if (depth == MRW_LIMIT_FALLBACKS)
            return MRW_FAIL(error, MRW_ERROR_LIMIT, "it leads past the limit of %d fallbacks",
                            depth);
        add_variants(search, &game->desc, mod, MRW_FOLDER_PLAIN);
        add(search, mod, "", MRW_FOLDER_PLAIN);
    }
    return false;
}

bool mrw_search_path_build(mrw_search_path *search, const mrw_game *game, const char *mod,
                           mrw_error *error)
{
    const mrw_game_desc *desc = &game->desc;
    search->count = 0;
    snprintf(search->mod, sizeof search->mod, "%s", mod);
    mrw_folder_role role =
        mrw_equal_ignoring_case(mod, desc->base) ? MRW_FOLDER_PLAIN : MRW_FOLDER_MOD;
    add_variants(search, desc, mod, role);
    add(search, mod, "", role);
    add(search, MRW_BASEMOD, "", MRW_FOLDER_BASEMOD);
    add(search, mod, MRW_DOWNLOADS_SUFFIX, MRW_FOLDER_DOWNLOADS);

    char liblist[MRW_MAX_PATH];
    mrw_error cause;
    if (!add_fallbacks(search, game, liblist, &cause)) {
        mrw_locate_error(&cause, "%s", liblist);
        if (cause.code == MRW_ERROR_OUT_OF_MEMORY)
            return MRW_FAIL_WITH(error, &cause);
        MRW_WARN(&desc->log, "%s", cause.message);
    }

    /* Under a mod, an English GoldSrc mounts no variant of the base game but this one. */
    if (is_translated(desc))
        add_variants(search, desc, desc->base, MRW_FOLDER_PLAIN);
    else if (desc->hd)
        add(search, desc->base, "_hd", MRW_FOLDER_PLAIN);
    add(search, MRW_INSTALLATION_FOLDER, "", MRW_FOLDER_PLAIN);
    add(search, desc->base, "", MRW_FOLDER_PLAIN);
    add(search, "platform", "", MRW_FOLDER_PLAIN);
    return true;
}
