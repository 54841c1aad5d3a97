#include "addons/replacement_skins/skin_lists.h"

#include "core/base/base.h"

#include <float.h>
#include <math.h>

#define MOST_WARNINGS 8

typedef enum token_kind {
    TOKEN_END,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_WORD,
    TOKEN_OPEN_QUOTE /* that its line does not close */
} token_kind;

/* One list while it is read. Its texts lie in the search's arena. After its first fault it is at
 * the end of the file, so its callers need not look for one. */
typedef struct list_reader {
    mrw_skin_search *search;
    mrw_listed_skin *listed;
    const char *name, *next;
    uint32_t line, warnings;
    char *word, *spare; /* the last word, and where the next one goes */
    bool failed;
    mrw_error *error;
} list_reader;

static void skip_blanks(list_reader *reader)
{
    for (;;) {
        const char *next = reader->next;
        if (next[0] == '/' && next[1] == '/') {
            reader->next += strcspn(next, "\r\n");
        } else if (*next && (unsigned char)*next <= ' ') {
            reader->line += *next == '\n' || (*next == '\r' && next[1] != '\n');
            reader->next++;
        } else {
            return;
        }
    }
}

static token_kind read_token(list_reader *reader)
{
    skip_blanks(reader);
    char first = *reader->next;
    if (!first)
        return TOKEN_END;
    bool is_quoted = first == '"';
    const char *start = reader->next + is_quoted;
    size_t length = strcspn(start, is_quoted ? "\"\r\n" : " \t\r\n\"{}");
    if (first == '{' || first == '}') {
        reader->next++;
        return first == '{' ? TOKEN_OPEN : TOKEN_CLOSE;
    }
    reader->next = start + length;
    if (is_quoted && *reader->next != '"')
        return TOKEN_OPEN_QUOTE;
    reader->next += is_quoted;
    reader->word = memcpy(reader->spare, start, length);
    reader->spare += length + 1;
    return TOKEN_WORD;
}

static void refuse(list_reader *reader, token_kind found, const char *wanted)
{
    static const char *const names[] = {"the end of the file", "{", "}", NULL,
                                        "a quote that is not closed"};
    if (!reader->failed)
        mrw_set_error(reader->error, MRW_ERROR_CORRUPT, "%.600s:%u: expected %s, found %.80s",
                      reader->name, reader->line, wanted,
                      found == TOKEN_WORD ? reader->word : names[found]);
    reader->failed = true;
    reader->next = "";
}

/* True if the next token is `wanted`. Any other but `ending` is a fault. */
static bool expect(list_reader *reader, token_kind wanted, token_kind ending,
                   const char *description)
{
    token_kind found = read_token(reader);
    if (found != wanted && found != ending)
        refuse(reader, found, description);
    return found == wanted;
}

/* The next word of a block, or NULL at its end. */
static const char *read_key(list_reader *reader)
{
    return expect(reader, TOKEN_WORD, TOKEN_CLOSE, "a name or }") ? reader->word : NULL;
}

/* The same for a pair, whose value is then the reader's word. */
static const char *read_pair(list_reader *reader)
{
    const char *key = read_key(reader);
    return key && expect(reader, TOKEN_WORD, TOKEN_WORD, "a value") ? key : NULL;
}

/* A name counts before "*", which leaves team colours alone. Otherwise the last entry counts. */
static void assign(list_reader *reader, const char *texture, mrw_listed_skin entry)
{
    const mrw_skin_search *search = reader->search;
    uint64_t key = mrw_spelled_key(texture);
    entry.by_name = strcmp(texture, "*") != 0;
    bool is_known = !entry.by_name;
    for (uint32_t i = 0; i < search->skin_count; i++) {
        const mrw_found_skin *skin = &search->skins[i];
        if (entry.by_name ? mrw_keys_match(skin->keys, key)
                          : !reader->listed[i].by_name && !skin->texture.team_colored) {
            reader->listed[i] = entry;
            is_known = true;
        }
    }
    if (!is_known && reader->warnings++ < MOST_WARNINGS)
        MRW_WARN(search->log, "%.600s:%u: the model has no texture \"%.80s\"", reader->name,
                 entry.line, texture);
}

/* MetaHookSv: blocks of pairs, as a map's entities are. */

/* Returns the next word's start, or NULL if there is no number. */
static const char *read_number(const char *text, float *number)
{
    const char *end = text + strcspn(text, " \t");
    double value;
    if (!mrw_parse_number(text, end, &value) || fabs(value) > FLT_MAX)
        return NULL;
    *number = (float)value;
    return end + strspn(end, " \t");
}

static void read_scale(list_reader *reader, float scale[2])
{
    const char *rest = read_number(reader->word + strspn(reader->word, " \t"), &scale[0]);
    scale[1] = scale[0];
    rest = rest && *rest ? read_number(rest, &scale[1]) : rest;
    if (!rest || *rest)
        refuse(reader, TOKEN_WORD, "a scale of one or two numbers");
}

static void read_entity(list_reader *reader)
{
    const char *class_name = "", *texture = NULL;
    mrw_listed_skin entry = {0};
    for (const char *key; (key = read_pair(reader)) != NULL;) {
        if (mrw_equal_ignoring_case(key, "classname"))
            class_name = reader->word;
        if (mrw_equal_ignoring_case(key, "basetexture"))
            texture = reader->word;
        if (mrw_equal_ignoring_case(key, "replacetexture") && *reader->word) {
            entry.path = reader->word;
            entry.line = reader->line;
        }
        if (mrw_equal_ignoring_case(key, "normaltexture") && *reader->word) {
            entry.normal_path = reader->word;
            entry.normal_line = reader->line;
        }
        if (mrw_equal_ignoring_case(key, "replacescale") && *reader->word)
            read_scale(reader, entry.scale);
    }
    if (!reader->failed && texture && entry.path &&
        mrw_equal_ignoring_case(class_name, "studio_texture"))
        assign(reader, texture, entry);
}

/* csldr: a block of textures, each of which is a block of pairs. */

/* A model's read-me has the same name, so a file with no such block has no fault. */
static void read_textures(list_reader *reader)
{
    bool follows_keyword = false;
    for (token_kind found; (found = read_token(reader)) != TOKEN_OPEN || !follows_keyword;) {
        if (found == TOKEN_END)
            return;
        follows_keyword = found == TOKEN_WORD && mrw_equal_ignoring_case(reader->word, "textures");
    }
    for (const char *texture; (texture = read_key(reader)) != NULL;) {
        expect(reader, TOKEN_OPEN, TOKEN_OPEN, "{");
        for (const char *key; (key = read_pair(reader)) != NULL;) {
            if (mrw_equal_ignoring_case(key, "diffuse"))
                assign(reader, texture,
                       (mrw_listed_skin){.path = reader->word, .line = reader->line});
        }
    }
}

bool mrw_skins_read_list(mrw_skin_search *search, mrw_skin_convention convention,
                         const mrw_memory_file *file, mrw_listed_skin *listed, mrw_error *error)
{
    char *text = mrw_decode_text(file, &search->arena, error);
    char *words = text ? mrw_arena_allocate(&search->arena, strlen(text) + 1, 2, error) : NULL;
    if (!words)
        return false;
    mrw_use_forward_slashes(text);
    list_reader reader = {search,    listed,         file->name,    text,
                          .line = 1, .spare = words, .error = error};
    if (convention == MRW_SKINS_METAHOOK) {
        while (expect(&reader, TOKEN_OPEN, TOKEN_END, "{"))
            read_entity(&reader);
    } else {
        read_textures(&reader);
    }
    return !reader.failed;
}
