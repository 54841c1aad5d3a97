/* Reads a .mdl file and its companions. Each step checks all that it reads, so no later code has
 * to. */
#ifndef MRW_MODEL_READER_H
#define MRW_MODEL_READER_H

#include "core/base/base.h"
#include "core/io/files.h"
#include "core/model/limits.h"
#include "core/model/model.h"

/* Reads a model and its companions. NULL on failure. */
mrw_model *mrw_read_model(mrw_source *source, const char *path, const mrw_profile *profile,
                          const mrw_allocator *allocator, mrw_error *error);

#endif
