/* Parsing a file for use, rather than to check it. */
#ifndef MRW_MATERIAL_LOADING_H
#define MRW_MATERIAL_LOADING_H

#include "core/material/materials.h"

/* A fault that costs the whole file is the error. Otherwise lesser ones are logged. */
mrw_document *mrw_load_document(mrw_materials *materials, const mrw_memory_file *file,
                                bool is_preset, mrw_error *error);

#endif
