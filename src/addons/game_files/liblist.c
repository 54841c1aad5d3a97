#include "addons/game_files/liblist.h"

#include "core/base/base.h"
#include "core/base/text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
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
        if (length < MRW_LIMIT_NAME)
            word[length++] = *text;
    }
    word[length] = '\0';
    return text + (quoted && text < end);
}

bool mrw_read_fallback(const mrw_memory_file *liblist, char folder[MRW_NAME_SIZE], mrw_error *error)
{
    const char *text = liblist->data, *end = text + liblist->size;
    /* Some tools end a text with one NUL, but UTF-16 is full of them. */
    const char *nul = memchr(text, '\0', liblist->size);
    if (nul && end - nul > 2 && nul - text < 4)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it is UTF-16, or not text; save it as UTF-8");
    if (liblist->size >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0)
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
