#include "core/material/translations.h"

#include "core/base/text.h"

#include <string.h>

static char *put_character(char *text, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *text++ = (char)(leads[extra] | code >> 6 * extra);
    while (extra-- > 0)
        *text++ = (char)(0x80 | (code >> 6 * extra & 0x3F));
    return text;
}

static uint32_t unit_at(const mrw_memory_file *file, size_t offset)
{
    const uint8_t *bytes = file->data;
    size_t high = bytes[0] == 0xFF;
    return offset + 1 < file->size ? bytes[offset + high] * 256u + bytes[offset + !high] : 0;
}

/* `text` is zeroed, with room for twice the file. */
static void copy_as_utf8(const mrw_memory_file *file, char *text)
{
    if (file->size < 2 || unit_at(file, 0) != 0xFEFF) {
        memcpy(text, file->data, file->size);
        return;
    }
    for (size_t offset = 2; offset + 1 < file->size; offset += 2) {
        uint32_t code = unit_at(file, offset), next = unit_at(file, offset + 2);
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            offset += 2;
        }
        text = put_character(text, code);
    }
}

/* Unescapes and terminates, in place, the string that follows a quote. Returns what is after it. */
static char *cut_string(char *read)
{
    char *write = read;
    while (*read && *read != '"') {
        bool escaped = *read == '\\' && read[1] && strchr("\"\\n", read[1]);
        read += escaped;
        *write++ = (char)(escaped && *read == 'n' ? '\n' : *read);
        read++;
    }
    read += *read == '"';
    *write = '\0';
    return read;
}

static void replace(const char **label, const char *token, const char *text)
{
    if (**label == '#' && mrw_equal_ignoring_case(*label + 1, token))
        *label = text;
}

static void apply(mrw_manifest *manifest, const char *token, const char *text)
{
    token += *token == '#';
    for (uint32_t i = 0; i < manifest->info.group_count; i++)
        replace(&manifest->groups[i].label, token, text);
    for (uint32_t i = 0; i < manifest->info.parameter_count; i++) {
        mrw_parameter_info *parameter = &manifest->parameters[i];
        replace(&parameter->label, token, text);
        replace(&parameter->hint, token, text);
        for (uint32_t choice = 0; choice < parameter->choice_count; choice++)
            replace((const char **)&parameter->choices[choice], token, text);
    }
}

bool mrw_manifest_translate(mrw_manifest *manifest, const mrw_memory_file *strings,
                            mrw_error *error)
{
    char *at = mrw_arena_allocate(&manifest->arena, strings->size + 1, 2, error);
    if (!at)
        return false;
    copy_as_utf8(strings, at);
    for (const char *token = NULL; *at;) {
        if (*at == '"') {
            const char *text = at + 1;
            at = cut_string(at + 1);
            if (token)
                apply(manifest, token, text);
            token = token ? NULL : text;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\r\n");
        } else if (*at++ == '{') {
            token = NULL;
        }
    }
    return true;
}
