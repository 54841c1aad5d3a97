/* A program's manifest: its parameters, where a material keeps each, and how an editor shows
 * them. */
#ifndef MRW_MATERIAL_MANIFEST_H
#define MRW_MATERIAL_MANIFEST_H

#include "core/base/memory.h"
#include "core/material/surface.h"

#include <marrow/json.h>

#define MRW_LIMIT_PARAMETERS 64
#define MRW_LIMIT_OVERLAYS 8

/* All that is known of a program but its compiled shaders. The catalog owns it. */
typedef struct mrw_manifest {
    mrw_program_info info; /* first, so that the public pointer leads back here */
    mrw_material_program program;
    mrw_parameter_info *parameters; /* in the order of program.slots */
    mrw_group_info *groups;
    const struct mrw_manifest *base; /* whose parameters and groups come first, or NULL */
    const char *strings_path;        /* may be NULL */
    mrw_arena arena;                 /* the catalog sets it; it holds the manifest itself too */
} mrw_manifest;

/* `studio_legacy`, the stock look, which has no parameters and no shaders of its own. */
extern const mrw_manifest mrw_legacy_manifest;

/* It lies in the arena of the root's file, points to none of the JSON, and is sound unless that
 * file has a fault. `studio` is the manifest that defines the contract, or NULL while that one is
 * being read. */
mrw_manifest *mrw_manifest_read(const mrw_json *root, const mrw_manifest *studio);

/* The parameter's index, or -1 with an error that suggests the nearest name. NULL is "". */
int32_t mrw_manifest_find(const mrw_manifest *manifest, const char *name, mrw_error *error);

/* Such as "a number". */
const char *mrw_parameter_shape(mrw_parameter_type type);

/* Whether the parameter takes a value of this type and, unless it is a texture, these numbers. */
bool mrw_parameter_accepts(const mrw_parameter_info *parameter, mrw_parameter_type type,
                           const float *numbers, mrw_error *error);

static inline size_t mrw_component_count(mrw_parameter_type type)
{
    return type == MRW_PARAMETER_VEC4 ? 4 : type == MRW_PARAMETER_SCALAR;
}

#endif
