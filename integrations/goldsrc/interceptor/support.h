/* The log and memory, as the library's conventions have them. */
#ifndef MRW_INTERCEPTOR_SUPPORT_H
#define MRW_INTERCEPTOR_SUPPORT_H

#include <marrow/base.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void mrw_warn(const mrw_log *log, const char *message)
{
    if (log->write)
        log->write(log->user, MRW_LOG_WARNING, message);
}

static inline void *allocate_zeroed(const mrw_allocator *allocator, size_t size, mrw_error *error)
{
    void *memory = allocator->allocate ? allocator->allocate(allocator->user, size) : malloc(size);
    if (memory)
        return memset(memory, 0, size);
    mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "out of memory");
    return NULL;
}

static inline void deallocate(const mrw_allocator *allocator, void *memory)
{
    if (!allocator->release)
        free(memory);
    else if (memory)
        allocator->release(allocator->user, memory);
}

#endif
