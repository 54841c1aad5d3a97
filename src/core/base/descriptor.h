/* Reading a descriptor from a program that may have been built against another version. */
#ifndef MRW_BASE_DESCRIPTOR_H
#define MRW_BASE_DESCRIPTOR_H

#include <string.h>

/* Fields that the caller's header did not have yet read as zero, which is their default. So a new
 * field must start at or past the old sizeof: padding holds anything. */
static inline void mrw_read_descriptor(void *copy, size_t size, const void *given,
                                       size_t given_size)
{
    if (given && given_size >= size) {
        memcpy(copy, given, size);
        return;
    }
    memset(copy, 0, size);
    if (given)
        memcpy(copy, given, given_size);
}

#endif
