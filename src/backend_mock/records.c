/* What the mock keeps: the first violation, each command, and each draw call. */
#include "backend_mock/mock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Violations. */

object_text mrw_mock_spell_object(const mrw_mock *mock, mrw_gpu_name name)
{
    static const char *const kinds[] = {[MRW_OBJECT_BUFFER] = "buffer",
                                        [MRW_OBJECT_TEXTURE] = "texture",
                                        [MRW_OBJECT_VERTEX_ARRAY] = "vertex array",
                                        [MRW_OBJECT_PROGRAM] = "program",
                                        [MRW_OBJECT_QUERY] = "query",
                                        [MRW_OBJECT_FRAMEBUFFER] = "framebuffer"};
    const mock_object *object = object_named(mock, name);
    object_text spelled = {"no object"};
    if (name >= FIRST_NAME)
        snprintf(spelled.text, sizeof spelled.text, "%s %" PRIu32,
                 object ? kinds[object->kind] : "lost object", name - FIRST_NAME + 1);
    else if (name)
        snprintf(spelled.text, sizeof spelled.text, "host's %" PRIu32, name);
    return spelled;
}

static void report_at(mrw_mock *mock, command_place place, mrw_gpu_name object, const char *fault)
{
    if (mock->totals.violations++ > 0)
        return;
    char clears[48] = "";
    if (place.clears > 0)
        snprintf(clears, sizeof clears, " after clear %" PRIu64, place.clears);
    snprintf(mock->violation, sizeof mock->violation, "%s: %s (%s, command %" PRIu64 "%s)",
             mrw_command_name(place.command), fault, mrw_mock_spell_object(mock, object).text,
             place.index, clears);
}

void mrw_mock_report(mrw_mock *mock, mrw_gpu_name object, const char *fault)
{
    report_at(mock, (command_place){mock->command, mock->totals.commands - 1, mock->clears}, object,
              fault);
}

const char *mrw_mock_get_violation(const mrw_mock *mock)
{
    return mock->totals.violations ? mock->violation : NULL;
}

bool mrw_mock_check_leaks(mrw_mock *mock)
{
    for (size_t i = 0; i < mock->object_count; i++) {
        if (mock->objects[i].alive) {
            report_at(mock, mock->objects[i].creation, FIRST_NAME + (mrw_gpu_name)i,
                      "leak: an object was never deleted");
            return false;
        }
    }
    return true;
}

/* Memory. */

bool mrw_mock_reserve(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    void *items;
    memcpy(&items, array, sizeof items);
    items = needed <= SIZE_MAX / 2 / size ? realloc(items, needed * 2 * size) : NULL;
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = needed * 2;
    return true;
}

bool mrw_mock_check_memory(mrw_mock *mock, bool found)
{
    mock->out_of_memory |= !mrw_mock_expect(mock, found, "the mock has no memory to record it");
    return !mock->out_of_memory;
}

/* It lasts until the next clear. NULL for no bytes. */
static void *allocate(mrw_mock *mock, size_t size)
{
    if (size == 0 || !mrw_mock_check_memory(mock, MOCK_RESERVE(mock->blocks, mock->block_capacity,
                                                               mock->block_count + 1)))
        return NULL;
    void *block = mock->blocks[mock->block_count++] = malloc(size);
    mrw_mock_check_memory(mock, block != NULL);
    return block;
}

static void *keep(mrw_mock *mock, const void *data, size_t size)
{
    void *copy = allocate(mock, size);
    return copy ? memcpy(copy, data, size) : NULL;
}

static const char *keep_text(mrw_mock *mock, const char *text)
{
    return keep(mock, text, strlen(text) + 1);
}

/* Commands. */

void mrw_mock_issue(mrw_mock *mock, mrw_mock_record record)
{
    mrw_command command = record.command;
    mock->command = command;
    mock->object = record.object;
    mock->totals.commands++;
    mock->totals.calls[command]++;
    mock->totals.bytes_uploaded += record.size;
    bool belongs_in_run = command > MRW_COMMAND_SAVE_STATE && command < MRW_COMMAND_PLACE_FENCE;
    mrw_mock_expect(mock, mock->current, "no context is current");
    mrw_mock_expect(mock, mock->run.open == belongs_in_run,
                    belongs_in_run ? "the host's state has not been saved"
                                   : "the host's state has not been restored");
    if (!mock->records_kept)
        return;
    record.data = keep(mock, record.data, record.size);
    if (mrw_mock_check_memory(
            mock, MOCK_RESERVE(mock->records, mock->record_capacity, mock->record_count + 1)))
        mock->records[mock->record_count++] =
            (mock_record){record, mrw_mock_spell_object(mock, record.object)};
}

/* Draw calls. The core's labels say whose each range is; the state comes from the commands. */

void mrw_mock_label_range(mrw_backend *backend, const mrw_range_label *label)
{
    mrw_mock *mock = mock_of(backend);
    if (mrw_mock_check_memory(
            mock, MOCK_RESERVE(mock->labels, mock->label_capacity, mock->label_count + 1)))
        mock->labels[mock->label_count++] = *label;
}

static void keep_labels(mrw_mock *mock, mrw_mock_draw *draw)
{
    mrw_mock_range *ranges = allocate(mock, mock->label_count * sizeof *ranges);
    for (size_t i = 0; ranges && i < mock->label_count; i++) {
        const mrw_range_label *label = &mock->labels[i];
        ranges[i] = (mrw_mock_range){.model = label->model,
                                     .model_path = keep_text(mock, label->model_path),
                                     .texture_name = keep_text(mock, label->texture_name),
                                     .entity = label->entity,
                                     .mesh = label->mesh,
                                     .triangles = label->index_count / 3,
                                     .layer = label->layer,
                                     .skin = label->skin,
                                     .skin_is_hosts = label->skin_is_hosts};
        draw->end = label->end;
        if (mock->target.state.clips)
            draw->clip_plane = label->clip_plane;
    }
    draw->ranges = ranges;
    draw->range_count = (uint32_t)mock->label_count;
    mock->label_count = 0;
}

static void keep_textures(mrw_mock *mock, mrw_mock_draw *draw)
{
    mrw_mock_texture bound[MRW_UNIT_COUNT];
    for (size_t unit = 0; unit < MRW_UNIT_COUNT; unit++) {
        if (mock->run.bound_units[unit])
            bound[draw->texture_count++] = mock->textures[unit];
    }
    draw->textures = keep(mock, bound, draw->texture_count * sizeof *bound);
}

void mrw_mock_keep_draw(mrw_mock *mock, const char *program)
{
    const mrw_target *target = &mock->target;
    const mrw_raster raster = mock->run.raster;
    mrw_mock_draw draw = {
        .command = mock->command,
        .is_multi_draw = is_multi_draw(mock->command),
        .record = mock->record_count - 1,
        .end = MRW_END_EFFECT,
        .program = mock->run.program,
        .program_name = keep_text(mock, program),
        .blend = (mrw_blend)raster.blend,
        .faces = (mrw_visible_faces)raster.faces,
        .depth_function = mrw_depth_function_of(target, raster),
        .depth_write = raster.depth != MRW_DEPTH_TEST && !(target->state.masked & MRW_MASK_DEPTH),
        .stenciled = raster.depth == MRW_DEPTH_WRITE_NEARER_ONCE,
        .wireframe = target->state.wireframe,
        .masked = target->state.masked,
        .polygon_offset = target->state.polygon_offset,
        .depth_range = {target->depth_range[0], target->depth_range[1]},
        .framebuffer = target->framebuffer,
        .viewport = target->viewport,
        .clip = target->clip,
    };
    keep_labels(mock, &draw);
    keep_textures(mock, &draw);
    mrw_mock_check_memory(mock,
                          MOCK_RESERVE(mock->draws, mock->draw_capacity, mock->draw_count + 1));
    mock->draw = keep(mock, &draw, sizeof draw);
    if (!mock->draw) {
        /* The command's own record goes too, if it was kept. */
        if (mock->record_count == mock->totals.commands)
            mock->record_count--;
        return;
    }
    mrw_mock_record *record = &mock->records[draw.record].shown;
    record->draw = mock->draws[mock->draw_count++] = mock->draw;
    mrw_mock_expect_of(mock, draw.range_count == 0 || draw.range_count == record->count,
                       mock->run.vertex_array, "it draws more or fewer ranges than were planned");
}

void mrw_mock_keep_range(mrw_mock *mock, mrw_indirect_draw drawn, uint32_t first)
{
    mrw_mock_draw *draw = mock->draw;
    draw->triangles += (uint64_t)drawn.index_count / 3 * drawn.instance_count;
    for (uint32_t i = first; i - first < drawn.instance_count && i < draw->range_count; i++) {
        /* An instance draws the indices of all the call's meshes, and clips the others' away. */
        const mrw_range_label *label = &mock->labels[i];
        bool fits =
            label->first_index >= drawn.first_index &&
            label->first_index + label->index_count <= drawn.first_index + drawn.index_count;
        mrw_mock_expect_of(
            mock, fits && (!draw->is_multi_draw || label->index_count == drawn.index_count),
            mock->run.vertex_array, "a range is not the mesh that was planned");
    }
}

const mrw_mock_totals *mrw_mock_get_totals(const mrw_mock *mock)
{
    return &mock->totals;
}

const mrw_mock_record *mrw_mock_get_record(const mrw_mock *mock, size_t index)
{
    return index < mock->record_count ? &mock->records[index].shown : NULL;
}

const mrw_mock_draw *mrw_mock_get_draw(const mrw_mock *mock, size_t index)
{
    return index < mock->draw_count ? mock->draws[index] : NULL;
}

void mrw_mock_clear(mrw_mock *mock)
{
    while (mock->block_count > 0)
        free(mock->blocks[--mock->block_count]);
    mock->record_count = mock->draw_count = mock->label_count = 0;
    mock->draw = NULL;
    mock->out_of_memory = false;
    mock->clears++;
    mock->totals = (mrw_mock_totals){.live_objects = mock->totals.live_objects,
                                     .live_bytes = mock->totals.live_bytes,
                                     .violations = mock->totals.violations};
}
