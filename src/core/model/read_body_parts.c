/* Body parts and the names of their submodels. Their geometry is read last. */
#include "core/model/reader.h"

static bool read_submodel(mrw_reader *reader, const uint8_t *bytes, mrw_submodel *submodel)
{
    mrw_mdl_submodel record;
    MRW_READ_RECORD(record, bytes, 0);
    submodel->record = bytes;
    reader->claimed_meshes += (uint32_t)record.meshes.count;
    submodel->info.name = mrw_reader_name(reader, record.name, sizeof record.name);
    mrw_reader_note(reader, MRW_ODDITY_EMPTY_SUBMODEL, record.meshes.count == 0);
    return submodel->info.name != NULL;
}

static bool read_body_part(mrw_reader *reader, const mrw_mdl_body_part *record,
                           uint32_t *submodel_total, mrw_body_part *part)
{
    mrw_mdl_table submodels = {record->submodel_count, record->submodels};
    const uint8_t *table =
        mrw_reader_table(reader, &reader->model->file, submodels, sizeof(mrw_mdl_submodel),
                         MRW_LIMIT_SUBMODELS, "submodels");
    uint32_t count = (uint32_t)submodels.count;
    if (!table ||
        !mrw_reader_count(reader, submodel_total, count, MRW_LIMIT_SUBMODELS, "submodels"))
        return false;

    /* With dozens of parts the compiler's product of counts overflows. */
    part->info.base = record->base > 0 ? (uint32_t)record->base : 0;
    part->info.submodel_count = count;
    part->info.name = mrw_reader_name(reader, record->name, sizeof record->name);
    part->submodels = mrw_reader_allocate(reader, count, sizeof *part->submodels);
    bool intact = part->info.name && part->submodels;
    for (uint32_t i = 0; intact && i < count; i++)
        intact = read_submodel(reader, table + i * sizeof(mrw_mdl_submodel), &part->submodels[i]);
    return intact;
}

bool mrw_read_body_parts(mrw_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_body_part record;
    const uint8_t *table = mrw_reader_table(reader, &model->file, reader->header.body_parts,
                                            sizeof record, MRW_LIMIT_BODY_PARTS, "body parts");
    uint32_t count = model->info.body_part_count = (uint32_t)reader->header.body_parts.count;
    if (!table)
        return false;
    model->body_parts = mrw_reader_allocate(reader, count, sizeof *model->body_parts);
    uint32_t submodel_total = 0;
    for (uint32_t i = 0; model->body_parts && i < count; i++) {
        MRW_READ_RECORD(record, table, i);
        if (!read_body_part(reader, &record, &submodel_total, &model->body_parts[i]))
            return MRW_FAIL_IN(reader->error, "body part %u", i);
    }
    return model->body_parts != NULL;
}
