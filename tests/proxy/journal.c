#include "journal.h"

#include <stdio.h>
#include <string.h>

call_journal *journal(void)
{
    static call_journal the_journal;
    return &the_journal;
}

void journal_note(const char *name)
{
    char *names = journal()->names;
    size_t length = strlen(names);
    snprintf(names + length, sizeof journal()->names - length, "%s ", name);
}
