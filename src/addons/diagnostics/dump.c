/* The dump of one frame's model parts, and the watch for entity lights. */
#include "addons/diagnostics/output.h"

#include <math.h>

/* Recording a dump */

/* How many parts were left to the engine for one reason. The text is in the dump's arena. */
typedef struct reason_count {
    const char *text;
    uint32_t count;
} reason_count;

/* The totals of the frame. They are part of the dump, and start again with it. */
typedef struct dump_frame {
    bool lit, finished, out_of_memory;
    uint32_t parts, refused;
    uint64_t meshes;
    reason_count reasons[MRW_MAX_DUMP_REASONS];
    uint32_t reason_count;
    uint32_t other_reasons;
    mrw_entity_light *lights;
    uint32_t light_count;
} dump_frame;

/* One recorded frame. The host owns it. */
struct mrw_dump {
    mrw_dump_desc desc;
    mrw_arena arena; /* the frame's strings and lights */
    dump_frame frame;
    mrw_part_report parts[MRW_MAX_DUMP_PARTS];
};

mrw_dump *mrw_dump_create_sized(const mrw_dump_desc *desc, size_t desc_size, mrw_error *error)
{
    mrw_dump_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_allocator_resolve(&given.allocator, error))
        return NULL;
    mrw_dump *dump = mrw_allocate_zeroed(&given.allocator, 1, sizeof *dump, error);
    if (dump) {
        dump->desc = given;
        dump->arena.allocator = &dump->desc.allocator;
    }
    return dump;
}

void mrw_dump_destroy(mrw_dump *dump)
{
    if (!dump)
        return;
    mrw_arena_release(&dump->arena);
    mrw_release(&dump->desc.allocator, dump);
}

void mrw_dump_restart(mrw_dump *dump)
{
    mrw_arena_release(&dump->arena);
    dump->frame = (dump_frame){0};
}

static const char *keep_text(mrw_dump *dump, const char *text)
{
    if (!text)
        return NULL;
    const char *copy = mrw_arena_copy_text(&dump->arena, text, strlen(text), NULL);
    dump->frame.out_of_memory |= !copy;
    return copy ? copy : "";
}

static void count_refusal(mrw_dump *dump, const char *text)
{
    dump_frame *frame = &dump->frame;
    frame->refused++;
    for (uint32_t i = 0; i < frame->reason_count; i++) {
        if (strcmp(frame->reasons[i].text, text) == 0) {
            frame->reasons[i].count++;
            return;
        }
    }
    if (frame->reason_count < MRW_MAX_DUMP_REASONS)
        frame->reasons[frame->reason_count++] = (reason_count){keep_text(dump, text), 1};
    else
        frame->other_reasons++;
}

void mrw_dump_add_part_sized(mrw_dump *dump, const mrw_part_report *part, size_t part_size)
{
    dump_frame *frame = &dump->frame;
    if (frame->finished)
        return;
    mrw_part_report given;
    mrw_read_descriptor(&given, sizeof given, part, part_size);
    frame->lit |= given.entity_light_count > 0;
    frame->meshes += given.mesh_count;
    if (given.refusal)
        count_refusal(dump, given.refusal);
    if (frame->parts < MRW_MAX_DUMP_PARTS) {
        given.model = keep_text(dump, given.model);
        given.submodel = keep_text(dump, given.submodel);
        given.refusal = keep_text(dump, given.refusal);
        dump->parts[frame->parts] = given;
    }
    frame->parts++;
}

bool mrw_dump_end_frame(mrw_dump *dump, const mrw_entity_light *lights, uint32_t light_count)
{
    dump_frame *frame = &dump->frame;
    if (frame->finished)
        return true;
    if (dump->desc.wait_for_light && !frame->lit && light_count == 0) {
        mrw_dump_restart(dump);
        return false;
    }
    if (light_count > 0) {
        frame->lights = mrw_arena_allocate(&dump->arena, light_count, sizeof *lights, NULL);
        frame->out_of_memory |= !frame->lights;
    }
    if (frame->lights) {
        memcpy(frame->lights, lights, light_count * sizeof *lights);
        frame->light_count = light_count;
    }
    frame->finished = true;
    return true;
}

/* Writing it */

/* A stranger's control characters become question marks, so that a line stays one line. */
static void put_name(mrw_text_writer *output, const char *label, const char *name)
{
    char printable[1024];
    mrw_put(output, "%s%s", label,
            mrw_make_printable(printable, sizeof printable, name ? name : ""));
}

static void put_rgb(mrw_text_writer *output, const char *label, mrw_rgb color)
{
    mrw_put(output, "%s%u,%u,%u", label, color.r, color.g, color.b);
}

static void put_vec3(mrw_text_writer *output, const char *label, mrw_vec3 vector)
{
    mrw_put_decimal(output, label, vector.x, 2);
    mrw_put_decimal(output, ",", vector.y, 2);
    mrw_put_decimal(output, ",", vector.z, 2);
}

static void put_light(mrw_text_writer *output, const char *label, const mrw_entity_light *light)
{
    put_vec3(output, label, light->origin);
    mrw_put_decimal(output, " radius=", light->radius, 2);
    put_rgb(output, " color=", light->color);
}

static void put_summary(mrw_text_writer *output, const dump_frame *frame,
                        const mrw_setting *settings, uint32_t setting_count)
{
    mrw_put(output,
            MRW_DUMP_FIRST_LINE "# totals: parts=%u shader=%u engine=%u meshes=%" PRIu64
                                " lights=%u overflow=%u",
            frame->parts, frame->parts - frame->refused, frame->refused, frame->meshes,
            frame->light_count, frame->parts - MRW_MIN(frame->parts, MRW_MAX_DUMP_PARTS));
    for (size_t i = 0; i < setting_count; i++) {
        put_name(output, "\n# setting: ", settings[i].name);
        put_name(output, "=", settings[i].value);
    }
    for (uint32_t i = 0; i < frame->light_count; i++)
        put_light(output, "\n# light: origin=", &frame->lights[i]);
    for (uint32_t i = 0; i < frame->reason_count; i++) {
        mrw_put(output, "\n# fallback: %u", frame->reasons[i].count);
        put_name(output, " ", frame->reasons[i].text);
    }
    if (frame->other_reasons > 0)
        mrw_put(output, "\n# fallbacks for other reasons: %u", frame->other_reasons);
    mrw_put(output, "\n");
}

static void put_part(mrw_text_writer *output, uint32_t number, const mrw_part_report *part)
{
    mrw_put(output, "%u ent=%d%s", number, part->entity, part->view_model ? "*" : "");
    put_name(output, " model=", part->model);
    mrw_put(output, " hdr=0x%" PRIx64, (uint64_t)part->header);
    put_name(output, " sub=", part->submodel);
    mrw_put(output, " forced=0x%x fx=%u rm=%d>%d", part->forced_flags, part->render_effect,
            (int)part->own_mode, (int)part->effective_mode);
    mrw_put_decimal(output, " blend=", part->opacity, 3);
    if (part->shell) {
        mrw_put(output, " shell=%u", part->shell_amount);
        put_rgb(output, " glow=", part->shell_color);
    }
    mrw_put(output, " meshes=%u", part->mesh_count);
    mrw_put_decimal(output, " shade=", part->light.ambient, 0);
    mrw_put_decimal(output, "+", part->light.shade, 0);
    put_vec3(output, "*", part->light.color);
    put_vec3(output, "@", part->light.direction);
    mrw_put(output, " mat=%u srv=%u elight=%u", part->material_meshes, part->server_meshes,
            part->entity_light_count);
    put_name(output, part->refusal ? " -> engine: " : " -> shader", part->refusal);
    mrw_put(output, "\n");
}

bool mrw_dump_write(const mrw_dump *dump, const mrw_setting *settings, uint32_t setting_count,
                    mrw_writer writer, mrw_error *error)
{
    const dump_frame *frame = &dump->frame;
    if (!frame->finished)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the dump has no frame; wait until mrw_dump_end_frame returns true");
    if (setting_count > 0 && !settings)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "setting_count is set, but settings is not");
    if (frame->out_of_memory)
        return MRW_FAIL(error, MRW_ERROR_OUT_OF_MEMORY, "memory ran out during the dump's frame");

    mrw_text_writer output = {.writer = writer};
    put_summary(&output, frame, settings, setting_count);
    for (uint32_t i = 0; i < MRW_MIN(frame->parts, MRW_MAX_DUMP_PARTS); i++)
        put_part(&output, i, &dump->parts[i]);
    return mrw_output_finish(&output, error);
}

/* The light watch */

/* Counts of entity lights over some seconds. The host owns it. */
struct mrw_light_watch {
    mrw_light_watch_desc desc;
    uint64_t start_ns;
    mrw_light_watch_totals totals;
};

mrw_light_watch *mrw_light_watch_create_sized(const mrw_light_watch_desc *desc, size_t desc_size,
                                              mrw_error *error)
{
    mrw_light_watch_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!isfinite(given.seconds) || given.seconds < 0) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "the watch's seconds are negative or not finite");
        return NULL;
    }
    if (given.seconds == 0)
        given.seconds = 10;
    if (!mrw_allocator_resolve(&given.allocator, error))
        return NULL;
    mrw_light_watch *watch = mrw_allocate(&given.allocator, 1, sizeof *watch, error);
    if (watch)
        *watch = (mrw_light_watch){.desc = given, .start_ns = mrw_read_clock(&given.clock)};
    return watch;
}

void mrw_light_watch_destroy(mrw_light_watch *watch)
{
    if (!watch)
        return;
    mrw_release(&watch->desc.allocator, watch);
}

bool mrw_light_watch_is_over(const mrw_light_watch *watch)
{
    uint64_t elapsed_ns = mrw_read_clock(&watch->desc.clock) - watch->start_ns;
    return (double)elapsed_ns >= watch->desc.seconds * 1e9;
}

void mrw_light_watch_add_frame(mrw_light_watch *watch, const mrw_entity_light *lights,
                               uint32_t light_count)
{
    mrw_light_watch_totals *totals = &watch->totals;
    if (mrw_light_watch_is_over(watch))
        return;
    totals->frames++;
    if (light_count == 0)
        return;
    totals->lit_frames++;
    totals->most_at_once = MRW_MAX(totals->most_at_once, light_count);
    totals->last = lights[light_count - 1];
}

const mrw_light_watch_totals *mrw_light_watch_get_totals(const mrw_light_watch *watch)
{
    return &watch->totals;
}

bool mrw_light_watch_write(const mrw_light_watch *watch, mrw_writer writer, mrw_error *error)
{
    const mrw_light_watch_totals *totals = &watch->totals;
    mrw_text_writer output = {.writer = writer};
    mrw_put(&output, "entity lights: frames=%" PRIu64 " lit_frames=%" PRIu64 " most_at_once=%u",
            totals->frames, totals->lit_frames, totals->most_at_once);
    if (totals->lit_frames > 0)
        put_light(&output, "\nlast light: origin=", &totals->last);
    mrw_put(&output, "\n");
    return mrw_output_finish(&output, error);
}
