/* Textures and the skin table, from the model or its texture companion. */
#include "core/model/reader.h"

#define PALETTE_SIZE 768
#define KNOWN_FLAGS (0x7Fu | MRW_TEXTURE_HALF_FLOAT_UV)

static void note_texture_oddities(mrw_reader *reader, const mrw_texture *texture)
{
    uint32_t width = texture->info.width, height = texture->info.height;
    mrw_reader_note(reader, MRW_ODDITY_NON_POWER_OF_TWO,
                    (width & (width - 1)) || (height & (height - 1)));
    mrw_reader_note(reader, MRW_ODDITY_CHROME_SIZE,
                    (texture->info.flags & MRW_TEXTURE_CHROME) && (width != 64 || height != 64));
    mrw_reader_note(reader, MRW_ODDITY_UNKNOWN_TEXTURE_FLAGS, texture->info.flags & ~KNOWN_FLAGS);
    mrw_reader_note(reader, MRW_ODDITY_IRREGULAR_REMAP_NAME, texture->remap.irregular);
}

static bool read_texture(mrw_reader *reader, const mrw_memory_file *file,
                         const mrw_mdl_texture *record, uint32_t *texel_total, mrw_texture *texture)
{
    if (record->width < 1 || record->height < 1)
        return MRW_CORRUPT(reader, "its size is %dx%d", record->width, record->height);
    if (record->width > MRW_LIMIT_TEXTURE_SIDE || record->height > MRW_LIMIT_TEXTURE_SIDE)
        return MRW_FAIL(reader->error, MRW_ERROR_LIMIT,
                        "its size is %dx%d, and the limit is %d a side", record->width,
                        record->height, MRW_LIMIT_TEXTURE_SIDE);
    int32_t texels = record->width * record->height;
    mrw_mdl_table bytes = {texels + PALETTE_SIZE, record->pixels};
    if (!reader->source->resident) {
        texture->indices =
            mrw_reader_table(reader, file, bytes, 1, INT32_MAX, "pixel and palette bytes");
        if (!texture->indices ||
            !mrw_reader_count(reader, texel_total, (uint32_t)texels, MRW_LIMIT_TEXELS, "texels"))
            return false;
    }

    const char *name = mrw_reader_name(reader, record->name, sizeof record->name);
    if (!name)
        return false;
    texture->remap = mrw_remap_from_name(name, reader->profile);
    texture->info = (mrw_texture_info){name, record->flags, (uint32_t)record->width,
                                       (uint32_t)record->height, texture->remap.applies};
    note_texture_oddities(reader, texture);
    return true;
}

static bool read_skin_table(mrw_reader *reader, const mrw_memory_file *file,
                            const mrw_mdl_header *header)
{
    mrw_model_info *info = &reader->model->info;
    if (header->skin_references < 0 || header->skin_references > MRW_LIMIT_TEXTURES)
        return MRW_CORRUPT(reader, "it claims %d skin references", header->skin_references);
    uint32_t references = (uint32_t)header->skin_references;
    const uint8_t *table =
        mrw_reader_table(reader, file, header->skin_families, references * sizeof(int16_t),
                         MRW_LIMIT_SKIN_FAMILIES, "skin families");
    if (!table)
        return false;
    info->skin_count = (uint32_t)header->skin_families.count;
    info->skin_reference_count = info->skin_count ? references : 0;

    uint32_t count = info->skin_count * references;
    uint16_t *entries = mrw_reader_allocate(reader, count, sizeof *entries);
    for (uint32_t i = 0; entries && i < count; i++) {
        MRW_READ_RECORD(entries[i], table, i);
        if (entries[i] >= info->texture_count)
            return MRW_CORRUPT(reader, "the skin table names texture %u, and there are %u",
                               entries[i], info->texture_count);
    }
    reader->model->skin_table = entries;
    return entries != NULL;
}

static bool read_textures_of(mrw_reader *reader, const mrw_memory_file *file,
                             const mrw_mdl_header *header)
{
    mrw_model *model = reader->model;
    mrw_mdl_texture record;
    const uint8_t *table = mrw_reader_table(reader, file, header->textures, sizeof record,
                                            MRW_LIMIT_TEXTURES, "textures");
    if (!table)
        return false;
    uint32_t count = model->info.texture_count = (uint32_t)header->textures.count;
    model->textures = mrw_reader_allocate(reader, count, sizeof *model->textures);
    uint32_t texel_total = 0;
    for (uint32_t i = 0; model->textures && i < count; i++) {
        MRW_READ_RECORD(record, table, i);
        if (!read_texture(reader, file, &record, &texel_total, &model->textures[i]))
            return MRW_FAIL_IN(reader->error, "texture %u", i);
    }
    return model->textures && read_skin_table(reader, file, header);
}

bool mrw_read_textures(mrw_reader *reader)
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
        return false;
    return read_textures_of(reader, &file, &header) ||
           MRW_FAIL_IN(reader->error, "its texture companion %s", file.name);
}
