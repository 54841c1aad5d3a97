/* Telling a model from its companions, which have the same extension. */
#include "core/files/directory.h"

#include <marrow/mdl_format.h>
#include <marrow/model.h>

#include <string.h>

mrw_mdl_kind mrw_identify_mdl(const mrw_files *files, const char *path)
{
    mrw_files reader = files && files->open ? *files : mrw_directory_files(NULL);
    mrw_error ignored = {MRW_ERROR_NOT_FOUND, ""};
    uint64_t size = 0;
    void *file = reader.open(reader.user, &(mrw_file_request){.path = path}, &size, &ignored);
    if (!file)
        return MRW_MDL_UNKNOWN;
    mrw_mdl_header header = {0};
    bool is_whole = size >= sizeof header;
    bool read =
        reader.read(reader.user, file, &header, is_whole ? sizeof header : (size_t)size, &ignored);
    reader.close(reader.user, file);

    if (read && memcmp(header.magic, MRW_MDL_GROUP_MAGIC, sizeof header.magic) == 0)
        return MRW_MDL_COMPANION;
    if (!read || !is_whole || memcmp(header.magic, MRW_MDL_MAGIC, sizeof header.magic) != 0 ||
        header.version != MRW_MDL_VERSION)
        return MRW_MDL_UNKNOWN;
    bool has_only_textures =
        header.bones.count == 0 && header.body_parts.count == 0 && header.textures.count > 0;
    return has_only_textures ? MRW_MDL_COMPANION : MRW_MDL_MODEL;
}
