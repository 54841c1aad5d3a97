#include "core/material/faults.h"

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/material/limits.h"

#include <stdio.h>
#include <string.h>

void mrw_faults_add(mrw_faults *faults, mrw_fault_effect effect, uint32_t line,
                    const char *key_path, const mrw_error *cause)
{
    mrw_error whole = *cause;
    if (*key_path)
        mrw_locate_error(&whole, "%s", key_path);
    if (faults->file && line)
        mrw_locate_error(&whole, "%.400s:%u", faults->file, line);
    else if (faults->file)
        mrw_locate_error(&whole, "%s", faults->file);
    else if (line > 1)
        mrw_locate_error(&whole, "line %u", line);

    faults->count += effect != MRW_FAULT_WARNING;
    if (effect > faults->worst) {
        faults->worst = effect;
        faults->first = whole;
    }
    if (faults->report)
        faults->report(faults->user,
                       &(mrw_fault){effect, line, key_path, cause->message, whole.message});
}

bool mrw_faults_reject(mrw_faults *faults, const mrw_error *cause)
{
    mrw_faults_add(faults, MRW_FAULT_FILE, 0, "", cause);
    return false;
}

bool mrw_faults_verdict(const mrw_faults *faults, mrw_error *error)
{
    if (faults->count > 0)
        mrw_copy_error(error, &faults->first);
    return faults->count == 0;
}

/* Letters added, dropped or changed, with case free. Both are at most MRW_LIMIT_NAME long. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[MRW_LIMIT_NAME + 1], length = strlen(b);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            bool same = mrw_starts_ignoring_case(b + j, (char[]){*a, '\0'});
            size_t changed = diagonal + !same;
            diagonal = row[j + 1];
            row[j + 1] = MRW_MIN(changed, MRW_MIN(row[j], diagonal) + 1);
        }
    }
    return row[length];
}

static void list_name(mrw_guess *guess, const char *name)
{
    static const char more[] = ", ...";
    size_t used = strlen(guess->names), room = sizeof guess->names - used;
    if (strstr(guess->names, more))
        return;
    if (room > strlen(name) + 2 + sizeof more)
        snprintf(guess->names + used, room, "%s%s", used ? ", " : "", name);
    else
        snprintf(guess->names + used, room, "%s", more);
}

/* As when a path is written without its first folders. */
static bool is_tail_of(const char *tail, const char *path)
{
    for (; (path = strchr(path, '/')); path++) {
        if (mrw_equal_ignoring_case(path + 1, tail))
            return true;
    }
    return false;
}

void mrw_guess_consider(mrw_guess *guess, const char *name)
{
    list_name(guess, name);
    size_t length = MRW_MAX(strlen(guess->wrong), strlen(name));
    if (length > MRW_LIMIT_NAME)
        return;
    size_t distance = is_tail_of(guess->wrong, name) ? 1 : edit_distance(guess->wrong, name);
    if (distance <= MRW_MIN(length / 2, 4) && (!guess->best || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
}

const char *mrw_guess_advice(mrw_guess *guess)
{
    if (!guess->best)
        return "";
    snprintf(guess->advice, sizeof guess->advice, "; did you mean %s?", guess->best);
    return guess->advice;
}

const char *mrw_guess_or_list(mrw_guess *guess, const char *introduction)
{
    if (guess->best || !*guess->names)
        return mrw_guess_advice(guess);
    snprintf(guess->advice, sizeof guess->advice, "; %.60s %s", introduction, guess->names);
    return guess->advice;
}
