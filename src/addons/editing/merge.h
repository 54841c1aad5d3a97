/* Comparing and merging materials. A parameter that is set to its default differs from one that is
 * not set, as it does in a document. */
#ifndef MRW_EDITING_MERGE_H
#define MRW_EDITING_MERGE_H

#include "core/material/material.h"

/* These two are for materials of one program. The first ignores whether the value is set. */
bool mrw_parameter_looks_same(const mrw_material *a, const mrw_material *b, uint32_t parameter);
bool mrw_parameter_is_same(const mrw_material *a, const mrw_material *b, uint32_t parameter);

bool mrw_material_is_same(const mrw_material *a, const mrw_material *b);

/* Whether `material` is `saved`, but for defaults that it spells out. */
bool mrw_material_is_clean(const mrw_material *material, const mrw_material *saved);

/* A copy under any program, with each value that a parameter of the same name there accepts. */
mrw_material *mrw_material_convert(mrw_image_cache *images, const mrw_material *source,
                                   const mrw_manifest *manifest, mrw_error *error);

/* `theirs`, with the changes that lead from `base` to `ours`. Where both changed, ours wins. */
mrw_material *mrw_material_merge(mrw_image_cache *images, const mrw_material *base,
                                 const mrw_material *theirs, const mrw_material *ours,
                                 mrw_error *error);

#endif
