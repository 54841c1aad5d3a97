/* What the files that read a manifest share. Any fault rejects it. */
#ifndef MRW_MATERIAL_MANIFEST_READER_H
#define MRW_MATERIAL_MANIFEST_READER_H

#include "core/material/json.h"
#include "core/material/manifest.h"

/* These report running out of memory at `value`. The second gives `fallback` for an absent or
 * faulty string. */
void *mrw_manifest_allocate(mrw_manifest *manifest, const mrw_json *value, size_t count,
                            size_t size);
const char *mrw_manifest_keep_text(mrw_manifest *manifest, const mrw_json *value,
                                   const char *fallback);

/* A copy of `name`, which must be fit for GLSL; otherwise an empty string. */
const char *mrw_manifest_keep_identifier(mrw_manifest *manifest, const mrw_json *value,
                                         const char *name);

void mrw_manifest_read_parameters(mrw_manifest *manifest, const mrw_json *parameters);

/* These need sound parameters. */
void mrw_manifest_read_groups(mrw_manifest *manifest, const mrw_json *root);
void mrw_manifest_check_contract(mrw_manifest *manifest, const mrw_json *root,
                                 const mrw_manifest *studio);

#endif
