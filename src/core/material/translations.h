/* A manifest's strings file, in the form of the engine's own: pairs of a quoted token and its
 * quoted text, inside any braces, in UTF-8 or UTF-16. */
#ifndef MRW_MATERIAL_TRANSLATIONS_H
#define MRW_MATERIAL_TRANSLATIONS_H

#include "core/material/manifest.h"

/* Replaces each label, hint and choice "#Token" that the file has a text for. */
bool mrw_manifest_translate(mrw_manifest *manifest, const mrw_memory_file *strings,
                            mrw_error *error);

#endif
