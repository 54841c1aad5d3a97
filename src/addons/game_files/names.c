#include "addons/game_files/names.h"

#include "core/base/text.h"

#include <string.h>

const char *mrw_tidy_name(const char *given, char name[MRW_NAME_SIZE])
{
    size_t used = 0;
    name[0] = '\0';
    if (mrw_path_leaves_root(given))
        return "leads out of the game";
    for (const char *step = given; *step;) {
        size_t length = 0;
        for (; step[length] && !mrw_is_separator(step[length]); length++) {
            if ((unsigned char)step[length] < ' ' || step[length] == 0x7F)
                return "has a control character";
        }
        if (length > 1 || (length == 1 && *step != '.')) {
            if (used + (used > 0) + length > MRW_LIMIT_NAME)
                return "is longer than 255 bytes";
            if (used > 0)
                name[used++] = '/';
            memcpy(name + used, step, length);
            used += length;
            name[used] = '\0';
        }
        step += length + (step[length] != '\0');
    }
    return used > 0 ? NULL : "is empty";
}

bool mrw_is_folder_name(const char *name)
{
    char tidy[MRW_NAME_SIZE];
    return !strpbrk(name, "/\\") && !mrw_tidy_name(name, tidy);
}

/* FNV-1a, with its well-mixed high half folded into the low bits that choose a bucket. */
uint32_t mrw_hash_stem(const char *name, size_t stem_length)
{
    uint32_t hash = mrw_hash_prefix(name, stem_length);
    return hash ^ hash >> 16;
}

bool mrw_has_ending(const char *name, const char *ending)
{
    size_t length = strlen(name), ending_length = strlen(ending);
    return length >= ending_length &&
           mrw_equal_ignoring_case(name + length - ending_length, ending);
}

mrw_place_kind mrw_archive_kind(const char *file_name, bool is_folder)
{
    if (is_folder)
        return mrw_has_ending(file_name, ".pk3dir") ? MRW_PLACE_PK3DIR : MRW_PLACE_FOLDER;
    if (mrw_has_ending(file_name, ".pk3"))
        return MRW_PLACE_PK3;
    return mrw_has_ending(file_name, ".pak") ? MRW_PLACE_PAK : MRW_PLACE_FOLDER;
}

/* Letters outrank digits, and digits all else. */
static int weight(char letter)
{
    int byte = (int)mrw_fold_case(letter);
    return byte + (byte >= 'a' && byte <= 'z' ? 512 : byte >= '0' && byte <= '9' ? 256 : 0);
}

int mrw_compare_archive_names(const char *a, const char *b)
{
    size_t a_length = mrw_stem_length(a), b_length = mrw_stem_length(b);
    for (size_t i = 0; i < a_length && i < b_length; i++) {
        if (weight(a[i]) != weight(b[i]))
            return weight(a[i]) - weight(b[i]);
    }
    return (int)a_length - (int)b_length;
}
