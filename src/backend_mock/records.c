/* What the mock keeps: the first violation, each command, and each draw call. */
#include "backend_mock/mock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define NO_MEMORY "the mock has no memory to record it"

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

/* Commands. */

void *mrw_mock_grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    void *grown = realloc(items, (count * 2 + 16) * size);
    if (grown)
        *capacity = count * 2 + 16;
    return grown;
}

static bool keep_record(mrw_mock *mock, mrw_mock_record record)
{
    mock_record *records =
        mrw_mock_grow(mock->records, mock->record_count, &mock->record_capacity, sizeof *records);
    if (!records)
        return false;
    mock->records = records;
    void *copy = record.size ? malloc(record.size) : NULL;
    if (record.size && !copy)
        return false;
    record.data = copy ? memcpy(copy, record.data, record.size) : NULL;
    records[mock->record_count++] =
        (mock_record){record, mrw_mock_spell_object(mock, record.object)};
    return true;
}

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
    if (mock->records_kept)
        mrw_mock_expect(mock, keep_record(mock, record), NO_MEMORY);
}

/* Draw calls. The core's labels say whose each range is; the state comes from the commands. */

static void free_draw(mock_draw *draw)
{
    if (!draw)
        return;
    for (uint32_t i = 0; i < draw->shown.range_count; i++)
        free((void *)draw->ranges[i].model_path);
    free(draw->ranges);
    free(draw->labelled);
    free(draw->textures);
    free(draw);
}

/* NULL if memory runs out. */
static mock_draw *next_draw(mrw_mock *mock)
{
    if (mock->next_draw)
        return mock->next_draw;
    mock->next_draw = calloc(1, sizeof *mock->next_draw);
    if (mock->next_draw)
        mock->next_draw->shown.end = MRW_END_EFFECT;
    return mock->next_draw;
}

static bool keep_label(mock_draw *draw, const mrw_range_label *label)
{
    uint32_t count = draw->shown.range_count;
    mrw_mock_range *ranges =
        mrw_mock_grow(draw->ranges, count, &draw->range_capacity, sizeof *ranges);
    draw->shown.ranges = draw->ranges = ranges ? ranges : draw->ranges;
    labelled_range *labelled =
        mrw_mock_grow(draw->labelled, count, &draw->labelled_capacity, sizeof *labelled);
    draw->labelled = labelled ? labelled : draw->labelled;
    size_t path_size = strlen(label->model_path) + 1, name_size = strlen(label->texture_name) + 1;
    char *names = ranges && labelled ? malloc(path_size + name_size) : NULL;
    if (!names)
        return false;
    memcpy(names, label->model_path, path_size);
    memcpy(names + path_size, label->texture_name, name_size);
    ranges[count] = (mrw_mock_range){.model = label->model,
                                     .model_path = names,
                                     .texture_name = names + path_size,
                                     .entity = label->entity,
                                     .mesh = label->mesh,
                                     .triangles = label->index_count / 3,
                                     .layer = label->layer,
                                     .skin = label->skin,
                                     .skin_is_hosts = label->skin_is_hosts};
    labelled[count] = (labelled_range){label->first_index, label->index_count};
    draw->shown.range_count++;
    draw->shown.end = label->end;
    draw->shown.clip_plane = label->clip_plane;
    return true;
}

void mrw_mock_label_range(mrw_backend *backend, const mrw_range_label *label)
{
    mrw_mock *mock = mock_of(backend);
    mock_draw *draw = next_draw(mock);
    mrw_mock_expect(mock, draw && keep_label(draw, label), NO_MEMORY);
}

static bool keep_textures(const mrw_mock *mock, mock_draw *draw)
{
    uint32_t count = 0;
    mrw_mock_texture bound[MRW_UNIT_COUNT];
    for (size_t unit = 0; unit < MRW_UNIT_COUNT; unit++) {
        if (mock->run.bound_units[unit])
            bound[count++] = mock->textures[unit];
    }
    draw->shown.textures = draw->textures = count ? malloc(count * sizeof *bound) : NULL;
    if (draw->textures)
        memcpy(draw->textures, bound, count * sizeof *bound);
    draw->shown.texture_count = count;
    return draw->textures || count == 0;
}

static void keep_state(const run_state *run, const mrw_target *target, mrw_mock_draw *draw)
{
    draw->program = run->program;
    draw->blend = (mrw_blend)run->raster.blend;
    draw->faces = (mrw_visible_faces)run->raster.faces;
    draw->depth_function = mrw_depth_function_of(target, run->raster);
    draw->depth_write =
        run->raster.depth != MRW_DEPTH_TEST && !(target->state.masked & MRW_MASK_DEPTH);
    draw->stenciled = run->raster.depth == MRW_DEPTH_WRITE_NEARER_ONCE;
    draw->wireframe = target->state.wireframe;
    draw->masked = target->state.masked;
    if (!target->state.clips)
        draw->clip_plane = (mrw_plane){0};
    draw->polygon_offset = target->state.polygon_offset;
    memcpy(draw->depth_range, target->depth_range, sizeof draw->depth_range);
    draw->framebuffer = target->framebuffer;
    draw->viewport = target->viewport;
    draw->clip = target->clip;
}

void mrw_mock_keep_draw(mrw_mock *mock, const char *program)
{
    mock_draw *draw = next_draw(mock);
    mock->draw = mock->next_draw = NULL;
    mock_draw **draws =
        mrw_mock_grow(mock->draws, mock->draw_count, &mock->draw_capacity, sizeof(mock_draw *));
    mock->draws = draws ? draws : mock->draws;
    if (!draw || !draws || mock->record_count != mock->totals.commands ||
        !keep_textures(mock, draw)) {
        mrw_mock_report(mock, 0, NO_MEMORY);
        free_draw(draw);
        return;
    }
    mock->draw = draws[mock->draw_count++] = draw;
    mrw_mock_record *record = &mock->records[mock->record_count - 1].shown;
    record->draw = &draw->shown;
    draw->shown.command = record->command;
    draw->shown.is_multi_draw = is_multi_draw(record->command);
    draw->shown.record = mock->record_count - 1;
    draw->shown.program_name = memcpy(draw->program, program, strlen(program) + 1);
    keep_state(&mock->run, &mock->target, &draw->shown);
    mrw_mock_expect_of(mock,
                       draw->shown.range_count == 0 || draw->shown.range_count == record->count,
                       mock->run.vertex_array, "it draws more or fewer ranges than were planned");
}

void mrw_mock_keep_range(mrw_mock *mock, mrw_indirect_draw drawn, uint32_t first)
{
    mock_draw *draw = mock->draw;
    draw->shown.triangles += (uint64_t)drawn.index_count / 3 * drawn.instance_count;
    for (uint32_t i = first; i - first < drawn.instance_count && i < draw->shown.range_count; i++) {
        /* An instance draws the indices of all the call's meshes, and clips the others' away. */
        labelled_range range = draw->labelled[i];
        bool fits = range.first_index >= drawn.first_index &&
                    range.first_index + range.index_count <= drawn.first_index + drawn.index_count;
        mrw_mock_expect_of(
            mock, fits && (!draw->shown.is_multi_draw || range.index_count == drawn.index_count),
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
    return index < mock->draw_count ? &mock->draws[index]->shown : NULL;
}

void mrw_mock_clear(mrw_mock *mock)
{
    while (mock->record_count > 0)
        free((void *)mock->records[--mock->record_count].shown.data);
    while (mock->draw_count > 0)
        free_draw(mock->draws[--mock->draw_count]);
    free_draw(mock->next_draw);
    mock->draw = mock->next_draw = NULL;
    mock->clears++;
    mock->totals = (mrw_mock_totals){.live_objects = mock->totals.live_objects,
                                     .live_bytes = mock->totals.live_bytes,
                                     .violations = mock->totals.violations};
}
