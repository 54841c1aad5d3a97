/* Textures and the skin table, from the model or its texture companion. */
#include "core/model/reading.h"

#define PALETTE_SIZE 768
#define KNOWN_FLAGS                                                                                \
    (0x7Fu | MRW_TEXTURE_NORMAL_MAP | MRW_TEXTURE_SOLID | MRW_TEXTURE_BOTH_SIDES |                 \
     MRW_TEXTURE_HEIGHT_MAP | MRW_TEXTURE_CEL_HAIR | MRW_TEXTURE_HALF_FLOAT_UV)

static void note_texture_oddities(model_reader *reader, const mrw_texture *texture)
{
    uint32_t width = texture->info.width, height = texture->info.height;
    note_oddity(reader, MRW_ODDITY_NON_POWER_OF_TWO,
                (width & (width - 1)) || (height & (height - 1)));
    note_oddity(reader, MRW_ODDITY_CHROME_SIZE,
                (texture->info.flags & MRW_TEXTURE_CHROME) && (width != 64 || height != 64));
    note_oddity(reader, MRW_ODDITY_UNKNOWN_TEXTURE_FLAGS, texture->info.flags & ~KNOWN_FLAGS);
    note_oddity(reader, MRW_ODDITY_IRREGULAR_REMAP_NAME, texture->remap.irregular);
}

/* The consoles kept version 10 and changed the pixels, which start with a header of their own. */
static bool check_platform(model_reader *reader, const mrw_memory_file *file,
                           const mrw_mdl_texture *record)
{
    enum {
        HEADER_SIZE = 32,
        NAME_SIZE = 16
    };
    if (record->pixels < 0 || (uint64_t)record->pixels + HEADER_SIZE > file->size)
        return true;
    const char *pixels = (const char *)file->data + record->pixels;
    char name[sizeof record->name + 1] = {0}, stem[NAME_SIZE] = {0};
    memcpy(name, record->name, sizeof record->name);
    memcpy(stem, name, MRW_MIN(mrw_stem_length(name), sizeof stem - 1));
    bool starts_with_name = strlen(stem) >= 3 && (memcmp(pixels, stem, sizeof stem) == 0 ||
                                                  strncmp(pixels, name, NAME_SIZE - 1) == 0);
    const char *console = NULL;
    if (memcmp(pixels + (memcmp(pixels, "GBIX", 4) == 0 ? 16 : 0), "PVRT", 4) == 0)
        console = "Dreamcast";
    else if (starts_with_name || mrw_has_ending(file->name, ".dol"))
        console = "PlayStation 2";
    return !console || MRW_FAIL(reader->error, MRW_ERROR_UNSUPPORTED,
                                "it is in the %s's format; convert the model for the PC", console);
}

/* What the textures so far cost, against their limits. */
typedef struct texel_totals {
    uint32_t plain;
    uint64_t padded, team_colored;
} texel_totals;

/* On the GPU a thin skin costs about as much as one of 32 rows. A team-coloured one is there once
 * for each pair of hues, so those get none of the allowance for small files. */
static bool count_texels(model_reader *reader, const mrw_texture_info *info, texel_totals *totals)
{
    uint32_t texels = info->width * info->height;
    totals->padded += (uint64_t)MRW_MAX(info->width, 32) * MRW_MAX(info->height, 32);
    totals->team_colored += info->team_colored ? texels : 0;
    return mrw_add_to_total(reader, &totals->plain, texels, MRW_LIMIT_TEXELS, "texels") &&
           mrw_check_sharing(reader, totals->team_colored + MRW_LIMIT_SHARED_BYTES,
                             "team-coloured skins") &&
           mrw_check_sharing(reader, totals->padded, "skins");
}

static bool read_texture(model_reader *reader, const mrw_memory_file *file,
                         const mrw_mdl_texture *record, texel_totals *totals, mrw_texture *texture)
{
    const bool resident = reader->source->resident;
    if (!resident && !check_platform(reader, file, record))
        return false;
    if (record->width < 1 || record->height < 1)
        return CORRUPT(reader, "its size is %dx%d", record->width, record->height);
    if (record->width > MRW_LIMIT_TEXTURE_SIDE || record->height > MRW_LIMIT_TEXTURE_SIDE)
        return MRW_FAIL(reader->error, MRW_ERROR_LIMIT,
                        "its size is %dx%d, and the limit is %d a side", record->width,
                        record->height, MRW_LIMIT_TEXTURE_SIDE);
    int32_t texels = record->width * record->height;
    mrw_mdl_table bytes = {texels + PALETTE_SIZE, record->pixels};
    if (!resident) {
        texture->indices =
            mrw_find_table(reader, file, bytes, 1, INT32_MAX, "pixel and palette bytes");
        if (!texture->indices)
            return false;
    }

    const char *name = mrw_copy_name(reader, record->name, sizeof record->name);
    if (!name)
        return false;
    texture->remap = mrw_remap_from_name(name, reader->profile);
    texture->info = (mrw_texture_info){name, record->flags, (uint32_t)record->width,
                                       (uint32_t)record->height, texture->remap.applies};
    texture->keys = (mrw_name_keys){mrw_name_key(name), mrw_spelled_key(name)};
    note_texture_oddities(reader, texture);
    return resident || count_texels(reader, &texture->info, totals);
}

static void settle_verbatim_keys(mrw_model *model)
{
    const mrw_texture *end = model->textures + model->info.texture_count;
    for (mrw_texture *texture = model->textures; texture < end; texture++) {
        mrw_name_keys *keys = &texture->keys;
        for (const mrw_texture *other = model->textures; keys->verbatim != keys->own && other < end;
             other++) {
            if (other->keys.own == keys->verbatim)
                keys->verbatim = keys->own;
        }
    }
}

static bool read_skin_table(model_reader *reader, const mrw_memory_file *file,
                            const mrw_mdl_header *header)
{
    mrw_model_info *info = &reader->model->info;
    if (header->skin_references < 0 || header->skin_references > MRW_LIMIT_TEXTURES)
        return CORRUPT(reader, "it claims %d skin references", header->skin_references);
    uint32_t references = (uint32_t)header->skin_references;
    const uint8_t *table =
        mrw_find_table(reader, file, header->skin_families, references * sizeof(int16_t),
                       MRW_LIMIT_SKIN_FAMILIES, "skin families");
    if (!table)
        return false;
    info->skin_count = (uint32_t)header->skin_families.count;
    info->skin_reference_count = info->skin_count ? references : 0;

    uint32_t count = info->skin_count * references;
    uint16_t *entries = allocate(reader, count, sizeof *entries);
    for (uint32_t i = 0; entries && i < count; i++) {
        READ_RECORD(entries[i], table, i);
        if (entries[i] >= info->texture_count)
            return CORRUPT(reader, "the skin table names texture %u, and there are %u", entries[i],
                           info->texture_count);
    }
    reader->model->skin_table = entries;
    return entries != NULL;
}

static bool read_textures_of(model_reader *reader, const mrw_memory_file *file,
                             const mrw_mdl_header *header)
{
    mrw_model *model = reader->model;
    mrw_mdl_texture record;
    const uint8_t *table = mrw_find_table(reader, file, header->textures, sizeof record,
                                          MRW_LIMIT_TEXTURES, "textures");
    if (!table)
        return false;
    uint32_t count = model->info.texture_count = (uint32_t)header->textures.count;
    model->textures = allocate(reader, count, sizeof *model->textures);
    texel_totals totals = {0};
    for (uint32_t i = 0; model->textures && i < count; i++) {
        READ_RECORD(record, table, i);
        if (!read_texture(reader, file, &record, &totals, &model->textures[i]))
            return MRW_FAIL_IN(reader->error, "texture %u", i);
    }
    if (!model->textures)
        return false;
    settle_verbatim_keys(model);
    return read_skin_table(reader, file, header);
}

/* One grey texel, for every skin reference that a mesh may have. */
static bool make_placeholder(model_reader *reader)
{
    static const uint8_t pixels[1 + PALETTE_SIZE] = {0, 176, 176, 176};
    mrw_model *model = reader->model;
    model->missing_textures = mrw_keep_error(reader);
    model->textures = allocate(reader, 1, sizeof *model->textures);
    model->skin_table = allocate(reader, MRW_LIMIT_TEXTURES, sizeof *model->skin_table);
    if (!model->missing_textures || !model->textures || !model->skin_table)
        return false;
    *model->textures = (mrw_texture){.info = {"", 0, 1, 1, false}, .indices = pixels};
    model->info.texture_count = model->info.skin_count = 1;
    model->info.skin_reference_count = MRW_LIMIT_TEXTURES;
    note_oddity(reader, MRW_ODDITY_NO_TEXTURE_COMPANION, true);
    return true;
}

bool mrw_read_textures(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_header header = reader->header;
    /* GoldSrc goes by the offset and Xash3D by the count. */
    if (header.textures.count != 0 && header.textures.offset != 0)
        return read_textures_of(reader, &model->file, &header);
    /* An invisible placeholder needs no textures, and ships with none. */
    if (reader->claimed_meshes == 0)
        return read_textures_of(reader, &model->file, &(mrw_mdl_header){0});

    mrw_memory_file file;
    if (!mrw_open_texture_file(reader, &file, &header))
        return reader->error->code == MRW_ERROR_NO_COMPANION &&
               reader->source->companion_may_lack && make_placeholder(reader);
    return read_textures_of(reader, &file, &header) ||
           MRW_FAIL_IN(reader->error, "its texture companion %s", file.name);
}
