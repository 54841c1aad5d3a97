/* The fake engine's models, laid out in memory as GoldSrc or Xash3D keeps them. */
#include "fake_engine/engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static mrw_mdl_header header_of(const mrw_memory_file *file)
{
    mrw_mdl_header header;
    memcpy(&header, file->data, sizeof header);
    return header;
}

/* GoldSrc drops the pixels. `header` is NULL if memory runs out. */
static loaded_model copy_file(const mrw_memory_file *file, size_t extra)
{
    mrw_mdl_header header = header_of(file);
    bool drops_pixels = mrw_fake.host == MRW_SHADING_GOLDSRC && header.textures.offset != 0;
    size_t kept = drops_pixels && mrw_fake.trims_headers ? (size_t)header.pixel_data : file->size;
    loaded_model model = {.base = {.type = ENGINE_MODEL_IS_STUDIO, .flags = header.flags},
                          .header = malloc(kept + extra),
                          .size = kept + extra};
    snprintf(model.base.name, sizeof model.base.name, "%s", file->name);
    if (model.header) {
        memcpy(model.header, file->data, kept);
        model.header->length = (int32_t)file->size;
    }
    return model;
}

/* Xash3D puts the companion's records and skin table behind the model. */
static loaded_model join(const mrw_memory_file *file, const mrw_memory_file *companion)
{
    const uint8_t *bytes = companion->data;
    mrw_mdl_header from = header_of(companion);
    size_t records = (size_t)from.textures.count * sizeof(mrw_mdl_texture);
    size_t skins = (size_t)from.skin_families.count * (size_t)from.skin_references * 2;
    size_t end = (file->size + 3) / 4 * 4;
    loaded_model model = copy_file(file, end - file->size + records + skins);
    mrw_mdl_header *joined = model.header;
    if (!joined)
        return model;
    memcpy((uint8_t *)joined + end, bytes + from.textures.offset, records);
    if (skins > 0)
        memcpy((uint8_t *)joined + end + records, bytes + from.skin_families.offset, skins);
    joined->textures = (mrw_mdl_table){from.textures.count, (int32_t)end};
    joined->skin_references = from.skin_references;
    joined->skin_families = (mrw_mdl_table){from.skin_families.count, (int32_t)(end + records)};
    joined->length = (int32_t)model.size;
    return model;
}

static const mrw_memory_file *find_companion(const mrw_memory_file *files, uint32_t file_count)
{
    char name[sizeof(engine_model){0}.name + sizeof "T.mdl"];
    const char *dot = strrchr(files->name, '.');
    int stem = (int)(dot ? (size_t)(dot - files->name) : strlen(files->name));
    snprintf(name, sizeof name, "%.*sT.mdl", stem, files->name);
    for (uint32_t i = 1; i < file_count; i++) {
        if (mrw_equal_ignoring_case(files[i].name, name))
            return &files[i];
    }
    return NULL;
}

static bool holds_table(const mrw_memory_file *file, mrw_mdl_table table, uint64_t record_size)
{
    return table.count == 0 ||
           (table.count > 0 && table.offset > 0 && (size_t)table.offset <= file->size &&
            record_size <= (file->size - (size_t)table.offset) / (size_t)table.count);
}

/* The engines trust these, where Marrow's reader may do without them. */
static bool is_laid_out_for_engines(const mrw_memory_file *file)
{
    mrw_mdl_header header = header_of(file);
    return (header.textures.offset | header.body_parts.offset) % 4 == 0 &&
           holds_table(file, header.textures, sizeof(mrw_mdl_texture)) &&
           (header.textures.offset == 0 ||
            ((uint32_t)header.pixel_data <= file->size &&
             holds_table(file, header.skin_families,
                         2 * (uint64_t)(uint32_t)header.skin_references)));
}

static bool check_model(const mrw_memory_file *file, const mrw_memory_file *companion,
                        const mrw_model_info *info, mrw_error *error)
{
    if (info->draw_error)
        return mrw_fake_fail(error, info->draw_error->code, NULL, info->draw_error->message);
    if (!companion && header_of(file).textures.count == 0)
        return mrw_fake_fail(error, MRW_ERROR_NO_COMPANION, file->name,
                             "its texture companion is not among the files");
    if (!is_laid_out_for_engines(file) || (companion && !is_laid_out_for_engines(companion)))
        return mrw_fake_fail(error, MRW_ERROR_CORRUPT, file->name,
                             "a table is misaligned, or an offset leaves the file");
    return (mrw_fake.model_count + 1 + (companion != NULL) <= ENGINE_MAX_MODELS &&
            mrw_fake.texture_count + info->texture_count <= ENGINE_MAX_TEXTURES) ||
           mrw_fake_fail(error, MRW_ERROR_LIMIT, file->name,
                         "the map would have over 160 models or 1,000 textures");
}

static engine_model *add_model(loaded_model model, mrw_model_id id)
{
    model.id = id;
    mrw_fake_load_textures(model.header, id);
    mrw_fake.models[mrw_fake.model_count] = model;
    return &mrw_fake.models[mrw_fake.model_count++].base;
}

engine_model *mrw_fake_load(const mrw_memory_file *files, uint32_t file_count, mrw_error *error)
{
    mrw_model_id id = mrw_model_load_memory(mrw_fake.poser, files, file_count, error);
    if (mrw_model_is_null(id))
        return NULL;
    const mrw_memory_file *companion =
        header_of(files).textures.count == 0 ? find_companion(files, file_count) : NULL;
    if (!check_model(files, companion, mrw_model_get_info(mrw_fake.poser, id), error))
        return NULL;

    bool keeps_apart = companion && mrw_fake.host == MRW_SHADING_GOLDSRC;
    loaded_model model = companion && !keeps_apart ? join(files, companion) : copy_file(files, 0);
    loaded_model textures = keeps_apart ? copy_file(companion, 0) : (loaded_model){0};
    if (!model.header || (keeps_apart && !textures.header)) {
        free(model.header);
        free(textures.header);
        mrw_fake_fail(error, MRW_ERROR_OUT_OF_MEMORY, files->name, "out of memory");
        return NULL;
    }
    model.is_cached = true;
    engine_model *added = add_model(model, id);
    if (keeps_apart)
        add_model(textures, id);
    return added;
}

bool mrw_fake_engine_load_model(mrw_fake_engine *engine, const mrw_memory_file *files,
                                uint32_t file_count, mrw_error *error)
{
    if (file_count == 0 || !files->name)
        return mrw_fake_fail(error, MRW_ERROR_MISUSE, NULL, "give a model's file, with its name");
    if (strlen(files->name) >= sizeof engine->models->base.name)
        return mrw_fake_fail(error, MRW_ERROR_LIMIT, files->name, "the name has over 63 bytes");
    if (mrw_fake_find_model(files->name))
        return mrw_fake_fail(error, MRW_ERROR_MISUSE, files->name, "it is loaded already");
    return mrw_fake_load(files, file_count, error) != NULL;
}

void mrw_fake_unload_all(void)
{
    while (mrw_fake.model_count > 0)
        free(mrw_fake.models[--mrw_fake.model_count].header);
    mrw_fake_delete_textures();
    mrw_fake.header = NULL;
    mrw_change_map(mrw_fake.poser);
}

void mrw_fake_relocate(engine_model *model)
{
    loaded_model *loaded = (loaded_model *)model;
    mrw_mdl_header *old = loaded->header, *moved = malloc(loaded->size);
    if (!moved)
        return;
    loaded->header = memcpy(moved, old, loaded->size);
    if (mrw_fake.header == old)
        mrw_fake.header = moved;
    free(old);
}

mrw_mdl_header *mrw_fake_model_data(engine_model *model)
{
    loaded_model *loaded = (loaded_model *)model;
    if (!loaded->is_cached) {
        loaded->is_cached = true;
        mrw_fake_call(CALL_LOAD);
    }
    return loaded->header;
}

engine_model *mrw_fake_find_model(const char *name)
{
    for (uint32_t i = 0; i < mrw_fake.model_count; i++) {
        if (mrw_equal_ignoring_case(mrw_fake.models[i].base.name, name))
            return &mrw_fake.models[i].base;
    }
    return NULL;
}

engine_model *mrw_fake_model_for_name(const char *name, int fatal_if_missing)
{
    engine_model *model = mrw_fake_find_model(name);
    if (model)
        mrw_fake_model_data(model);
    mrw_fake_expect(model || !fatal_if_missing, name, "Mod_ForName found no such model");
    return model;
}

mrw_mdl_header *mrw_fake_texture_header(mrw_mdl_header *header)
{
    for (uint32_t i = 0; header->textures.count == 0 && i + 1 < mrw_fake.model_count; i++) {
        if (mrw_fake.models[i].header == header)
            return mrw_fake.models[i + 1].header;
    }
    return header;
}
