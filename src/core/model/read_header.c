/* Tells what a file is. People open companions and other games' models by mistake, and deserve to
 * hear which it was. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/reader.h"

#define UNSUPPORTED(reader, ...) MRW_FAIL((reader)->error, MRW_ERROR_UNSUPPORTED, __VA_ARGS__)

static bool starts_with(const mrw_memory_file *file, const char *magic)
{
    return file->size >= strlen(magic) && memcmp(file->data, magic, strlen(magic)) == 0;
}

/* The companion of "man.mdl" is "man", then a suffix made of `letters`, then ".mdl". */
static bool refuse_companion(mrw_reader *reader, const char *path, const char *kind,
                             size_t suffix_length, const char *letters)
{
    const char *name = mrw_file_name(path);
    size_t stem = mrw_stem_length(name);
    if (stem <= suffix_length || strspn(name + stem - suffix_length, letters) < suffix_length)
        return UNSUPPORTED(reader, "it is a %s, not a model; open the model that it belongs to",
                           kind);
    return UNSUPPORTED(reader, "it is a %s, not a model; open %.*s%s instead", kind,
                       (int)(stem - suffix_length), name, name + stem);
}

static bool refuse_foreign(mrw_reader *reader, const mrw_memory_file *file, const char *magic)
{
    static const struct {
        const char *magic, *kind;
    } known[] = {
        {"IDPO", "a Quake model"},
        {"IDP2", "a Quake II model"},
        {"IDP3", "a Quake III model"},
        {"RAPO", "a Hexen II model"},
        {"IDSP", "a sprite"},
        {"IDAG", "a Source engine animation file"},
        {"IDSV", "a Source engine vertex file"},
        {"PK\3\4", "a zip archive"},
        {"PACK", "a pak archive"},
        {"version https://git-lfs", "a Git LFS pointer"},
        {MRW_MDL_MAGIC, "a model"},
    };
    bool wants_model = strcmp(magic, MRW_MDL_MAGIC) == 0;
    const char *wanted = wants_model ? "GoldSrc studio model" : "sequence group";
    if (starts_with(file, MRW_MDL_GROUP_MAGIC))
        return refuse_companion(reader, file->name, "sequence group", 2, "0123456789");
    for (size_t i = 0; i < MRW_COUNT_OF(known); i++) {
        if (starts_with(file, known[i].magic))
            return UNSUPPORTED(reader, "it is %s, not a %s", known[i].kind, wanted);
    }
    return UNSUPPORTED(reader, "it is not a %s: it does not start with %s", wanted, magic);
}

static bool check_version(mrw_reader *reader, int32_t version)
{
    if (version == MRW_MDL_VERSION)
        return true;
    const char *kind = version >= 25 && version <= 60   ? "a Source engine model"
                       : version == 20 || version == 21 ? "a Counter-Strike Online model"
                       : version > 0 && version < 10    ? "an alpha or pre-release Half-Life model"
                                                        : "a studio model of an unknown engine";
    return UNSUPPORTED(reader, "it is %s (version %d), not a GoldSrc one (version 10)", kind,
                       version);
}

bool mrw_read_header(mrw_reader *reader, const mrw_memory_file *file, const char *magic,
                     mrw_mdl_header *header)
{
    if (file->size == 0)
        return MRW_CORRUPT(reader, "the file is empty");
    if (memcmp(file->data, magic, MRW_MIN(file->size, 4)) != 0)
        return refuse_foreign(reader, file, magic);

    /* A model's header starts like a group's. */
    mrw_mdl_group_header start = {0};
    memcpy(&start, file->data, MRW_MIN(file->size, sizeof start));
    if (file->size >= offsetof(mrw_mdl_group_header, name) && !check_version(reader, start.version))
        return false;
    size_t header_size = header ? sizeof *header : sizeof start;
    if (file->size < header_size)
        return MRW_CORRUPT(reader, "it is truncated: %u bytes, where the header alone takes %u",
                           (unsigned)file->size, (unsigned)header_size);
    mrw_reader_note(reader, MRW_ODDITY_WRONG_LENGTH,
                    (uint32_t)start.length != file->size && !reader->source->resident);
    if (!header)
        return true;

    memcpy(header, file->data, sizeof *header);
    bool only_textures =
        header->bones.count == 0 && header->body_parts.count == 0 && header->textures.count > 0;
    if (only_textures && file == &reader->model->file)
        return refuse_companion(reader, file->name, "texture companion", 1, "Tt");
    return true;
}
