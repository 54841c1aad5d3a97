/* Finds the files that hold a model's textures and extra sequences. */
#include "core/base/text.h"
#include "core/files/directory.h"
#include "core/model/reader.h"

#include <stdio.h>

/* "man.mdl" and "T" give "manT.mdl". */
static void add_suffix(char path[MRW_MAX_PATH], const char *model_path, const char *suffix)
{
    snprintf(path, MRW_MAX_PATH, "%.*s%s.mdl", (int)mrw_stem_length(model_path), model_path,
             suffix);
}

/* Every group may name the same file, which is then read once. */
static bool find_open_group(const mrw_model *model, const char *path, mrw_memory_file *file)
{
    for (uint32_t i = 0; i < model->companion_count; i++) {
        *file = model->companions[i];
        if (mrw_equal_ignoring_case(mrw_file_name(file->name), mrw_file_name(path)) &&
            memcmp(file->data, MRW_MDL_GROUP_MAGIC, 4) == 0)
            return true;
    }
    return false;
}

/* Takes the first of `paths` that exists. If none does, the error names the first. */
static bool open_companion(mrw_reader *reader, const char *kind, const char *const *paths,
                           size_t path_count, mrw_memory_file *file, mrw_mdl_header *header)
{
    mrw_model *model = reader->model;
    reader->source->companion_of = model->info.path;
    for (size_t i = 0; i < path_count; i++) {
        if (!header && find_open_group(model, paths[i], file))
            return true;
        bool opened = mrw_source_read(reader->source, paths[i], &model->arena, file, reader->error);
        if (!opened && reader->error->code == MRW_ERROR_NOT_FOUND)
            continue;
        if (!opened ||
            !mrw_read_header(reader, file, header ? MRW_MDL_MAGIC : MRW_MDL_GROUP_MAGIC, header))
            return MRW_FAIL_IN(reader->error, "its %s %s", kind, paths[i]);
        reader->file_bytes += file->size;
        model->companions[model->companion_count++] = *file;
        return true;
    }
    return MRW_FAIL(reader->error, MRW_ERROR_NO_COMPANION, "its %s %s is missing", kind, paths[0]);
}

bool mrw_open_texture_file(mrw_reader *reader, mrw_memory_file *file, mrw_mdl_header *header)
{
    char path[MRW_MAX_PATH];
    add_suffix(path, reader->model->info.path, "T");
    const mrw_source *source = reader->source;
    const char *name = source->resident && source->memory_count > 1 ? source->memory[1].name : path;
    return open_companion(reader, "texture companion", &name, 1, file, header);
}

/* Xash3D names the file after the model, which survives a move. GoldSrc uses the stored name, which
 * survives a rename. */
bool mrw_open_group_file(mrw_reader *reader, uint32_t group, const mrw_mdl_group *record,
                         mrw_memory_file *file)
{
    const char *model_path = reader->model->info.path;
    char number[16], after_model[MRW_MAX_PATH];
    snprintf(number, sizeof number, "%02u", group);
    add_suffix(after_model, model_path, number);

    char stored[sizeof record->file + 1] = {0};
    memcpy(stored, record->file, sizeof record->file);
    for (char *slash = strchr(stored, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    char beside_model[MRW_MAX_PATH];
    snprintf(beside_model, sizeof beside_model, "%.*s%s",
             (int)(mrw_file_name(model_path) - model_path), model_path, mrw_file_name(stored));

    /* A stranger's file does not get to name anything outside the game. */
    bool trusted = !mrw_path_leaves_root(stored) &&
                   mrw_equal_ignoring_case(stored + mrw_stem_length(stored), ".mdl");
    const char *paths[] = {after_model, beside_model, stored};
    return open_companion(reader, "sequence group", paths, trusted ? 3 : 1, file, NULL);
}
