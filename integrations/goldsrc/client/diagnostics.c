/* The commands that show what Marrow draws: its counts, a dump of a frame, the entity lights, a
 * pair of screenshots, and a test square. */
#include "client/state.h"

#include <inttypes.h>

static frame_counts count_since(const client_plugin *plugin, frame_counts start)
{
    const mrw_stats *stats = mrw_get_stats(plugin->renderer);
    return (frame_counts){stats->packets - start.packets,
                          stats->meshes - start.meshes,
                          stats->triangles_selected - start.triangles,
                          stats->runs - start.runs,
                          stats->draw_calls - start.draw_calls,
                          stats->bytes_uploaded - start.bytes_uploaded};
}

void reports_begin_frame(client_plugin *plugin)
{
    plugin->reports.at_frame_start = count_since(plugin, (frame_counts){0});
}

void reports_end_frame(client_plugin *plugin)
{
    plugin->reports.last_frame = count_since(plugin, plugin->reports.at_frame_start);
}

static void print_counts(const client_plugin *plugin, const char *label, frame_counts counts)
{
    console_print(plugin,
                  "%s: packets=%" PRIu64 " meshes=%" PRIu64 " triangles=%" PRIu64 " runs=%" PRIu64
                  " draw_calls=%" PRIu64 " bytes_uploaded=%" PRIu64,
                  label, counts.packets, counts.meshes, counts.triangles, counts.runs,
                  counts.draw_calls, counts.bytes_uploaded);
}

static void print_reason(const client_plugin *plugin, const char *label, const char *name,
                         uint64_t count)
{
    if (count > 0)
        console_print(plugin, "  %s %s: %" PRIu64, label, name, count);
}

static void print_last_model(const client_plugin *plugin, mrw_model_id model)
{
    const mrw_model_info *info = mrw_model_get_info(plugin->renderer, model);
    if (!info) {
        console_print(plugin, "last model: none");
        return;
    }
    uint64_t submodels = 0, meshes = 0, vertices = 0, triangles = 0;
    for (uint32_t part = 0; part < info->body_part_count; part++) {
        const mrw_submodel_info *submodel;
        for (uint32_t i = 0; (submodel = mrw_model_get_submodel(plugin->renderer, model, part, i));
             i++) {
            submodels++;
            meshes += submodel->mesh_count;
            vertices += submodel->vertex_count;
            triangles += submodel->triangle_count;
        }
    }
    console_print(plugin, "last model: %s", info->path);
    console_print(plugin,
                  "  bones=%" PRIu32 " textures=%" PRIu32 " body_parts=%" PRIu32
                  " submodels=%" PRIu64 " meshes=%" PRIu64 " vertices=%" PRIu64
                  " triangles=%" PRIu64,
                  info->bone_count, info->texture_count, info->body_part_count, submodels, meshes,
                  vertices, triangles);
}

void reports_print_info(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    const mrw_interceptor_stats *parts = mrw_interceptor_get_stats(plugin->interceptor);
    console_print(plugin, "Marrow %s: host=%s gl=%s schedule=%s", mrw_version(),
                  variables_host_name(plugin),
                  mrw_interceptor_get_backend(plugin->interceptor) ? "ready" : "none",
                  variables_schedule_name(plugin->variables.schedule));
    console_print(plugin, "held: models=%" PRIu32 " gpu_bytes=%" PRIu64, parts->models,
                  mrw_get_gpu_bytes(plugin->renderer));
    print_last_model(plugin, parts->last_model);

    console_print(plugin, "body parts: drawn=%" PRIu64 " refused=%" PRIu64, parts->parts_drawn,
                  parts->parts_refused);
    for (int i = 0; mrw_refusal_name((mrw_refusal)i); i++)
        print_reason(plugin, "refused for", mrw_refusal_name((mrw_refusal)i), parts->refusals[i]);
    console_print(plugin, "last refusal: %s", *parts->last_refusal ? parts->last_refusal : "none");

    print_counts(plugin, "last frame", plugin->reports.last_frame);
    print_counts(plugin, "all frames", count_since(plugin, (frame_counts){0}));
    const uint64_t *ends = mrw_get_stats(plugin->renderer)->batch_ends;
    for (int i = 0; mrw_batch_end_name((mrw_batch_end)i); i++)
        print_reason(plugin, "batches ended by", mrw_batch_end_name((mrw_batch_end)i), ends[i]);
}

void reports_print_rigid_stats(client_plugin *plugin, const console_arguments *arguments)
{
    const mrw_stats *now = mrw_get_stats(plugin->renderer);
    mrw_stats *start = &plugin->reports.at_rigid_reset;
    if (arguments->count > 0 && !mrw_equal_ignoring_case(arguments->words[0], "reset")) {
        console_say(plugin, "only \"reset\" may follow, not \"%s\"", arguments->words[0]);
        return;
    }
    if (arguments->count > 0)
        *start = *now;

    console_print(plugin, "rigid instancing: draws=%" PRIu64 " instances=%" PRIu64,
                  now->instanced_draws - start->instanced_draws, now->instances - start->instances);
    for (int i = 0; mrw_rigid_fallback_name((mrw_rigid_fallback)i); i++)
        print_reason(plugin, "not instanced for", mrw_rigid_fallback_name((mrw_rigid_fallback)i),
                     now->rigid_fallbacks[i] - start->rigid_fallbacks[i]);
    if (plugin->variables.schedule != MRW_SCHEDULE_PER_PACKET)
        console_print(plugin, "  only r_studio_schedule per-packet uses instancing");
}

static void drop_dump(recorders *self)
{
    mrw_dump_destroy(self->dump);
    self->dump = NULL;
}

static void drop_watch(recorders *self)
{
    mrw_light_watch_destroy(self->watch);
    self->watch = NULL;
}

void recorders_start_dump(client_plugin *plugin, const console_arguments *arguments)
{
    int count = arguments->count;
    bool lit = count > 0 && mrw_equal_ignoring_case(arguments->words[count - 1], "lit");
    if (count == 2 && !lit) {
        console_say(plugin, "only \"lit\" may follow the name, not \"%s\"", arguments->words[1]);
        return;
    }
    output_name name = {"studio_dump"};
    if (count > (int)lit && !output_read_name(plugin, arguments->words[0], &name))
        return;
    output_path path = output_make_path(plugin, "", name.text, ".txt");
    if (!output_may_replace(plugin, &path, MRW_DUMP_FIRST_LINE))
        return;

    mrw_error error;
    mrw_dump *dump = mrw_dump_create(&(mrw_dump_desc){.wait_for_light = lit}, &error);
    if (!dump) {
        console_say(plugin, "r_studio_dump: %s", error.message);
        return;
    }
    drop_dump(&plugin->recorders);
    plugin->recorders.dump = dump;
    plugin->recorders.dump_path = path;
    console_say(plugin, "dumping the next frame%s", lit ? " that has an entity light" : "");
}

void recorders_start_light_watch(client_plugin *plugin, const console_arguments *arguments)
{
    const char *seconds = arguments->count > 0 ? arguments->words[0] : "10";
    mrw_light_watch_desc desc = {0};
    if (!console_read_number(plugin, seconds, "the time in seconds", &desc.seconds))
        return;
    if (desc.seconds <= 0) {
        console_say(plugin, "the time in seconds must be above 0, not %s", seconds);
        return;
    }
    mrw_error error;
    drop_watch(&plugin->recorders);
    plugin->recorders.watch = mrw_light_watch_create(&desc, &error);
    if (plugin->recorders.watch)
        console_say(plugin, "watching entity lights for %s seconds", seconds);
    else
        console_say(plugin, "r_studio_elights: %s", error.message);
}

void recorders_begin_frame(client_plugin *plugin)
{
    recorders *self = &plugin->recorders;
    /* The last frame may have been cut short. */
    if (self->dump)
        mrw_dump_restart(self->dump);
    if (self->watch && mrw_light_watch_is_over(self->watch)) {
        mrw_light_watch_write(self->watch, console_writer(plugin), NULL);
        drop_watch(self);
    }
}

void recorders_add_part(client_plugin *plugin, const mrw_part_report *part)
{
    if (plugin->recorders.dump)
        mrw_dump_add_part(plugin->recorders.dump, part);
}

static bool fill_dump(const void *source, mrw_writer writer, mrw_error *error)
{
    const client_plugin *plugin = source;
    setting_list settings = variables_list_settings(plugin);
    return mrw_dump_write(plugin->recorders.dump, settings.items, settings.count, writer, error);
}

void recorders_end_frame(client_plugin *plugin)
{
    recorders *self = &plugin->recorders;
    if (!self->dump && !self->watch)
        return;
    uint32_t count;
    const mrw_entity_light *lights = mrw_interceptor_get_live_lights(plugin->interceptor, &count);
    if (self->watch)
        mrw_light_watch_add_frame(self->watch, lights, count);
    if (self->dump && mrw_dump_end_frame(self->dump, lights, count)) {
        output_write(plugin, &self->dump_path, fill_dump, plugin);
        drop_dump(self);
    }
}

void recorders_release(client_plugin *plugin)
{
    drop_dump(&plugin->recorders);
    drop_watch(&plugin->recorders);
}

static void finish_ab_capture(ab_capture *self)
{
    screenshot_release(&self->off);
    self->pending = false;
}

void ab_capture_start(client_plugin *plugin, const console_arguments *arguments)
{
    ab_capture *self = &plugin->ab;
    output_name name = {"studio_ab"};
    if (arguments->count > 0 && !output_read_name(plugin, arguments->words[0], &name))
        return;
    if (!plugin_has_map(plugin)) {
        console_say(plugin, "r_studio_ab needs a map");
        return;
    }
    if (self->pending) {
        console_say(plugin, "r_studio_ab is still waiting for its frames");
        return;
    }
    if (!mrw_interceptor_prepare(plugin->interceptor, NULL)) {
        console_say(plugin, "r_studio_ab has nothing to compare, as Marrow cannot draw here");
        return;
    }
    self->off_path = output_make_path(plugin, "", name.text, "_off.tga");
    self->on_path = output_make_path(plugin, "", name.text, "_on.tga");
    self->pending = true;
}

void ab_capture_begin_frame(client_plugin *plugin)
{
    if (plugin->ab.pending && !plugin_has_map(plugin))
        ab_capture_cancel(plugin, "the map is gone");
}

void ab_capture_override(const client_plugin *plugin, bool *shader, bool *materials)
{
    if (!plugin->ab.pending)
        return;
    *shader = plugin->ab.off.pixels != NULL;
    *materials = false;
}

static bool fill_picture(const void *source, mrw_writer writer, mrw_error *error)
{
    (void)error;
    return screenshot_write_tga(source, writer);
}

void ab_capture_end_frame(client_plugin *plugin)
{
    ab_capture *self = &plugin->ab;
    if (!self->pending)
        return;
    screenshot shot = screenshot_take(plugin_find_gl_function, plugin);
    if (!shot.pixels) {
        ab_capture_cancel(plugin, "the frame cannot be read");
    } else if (!self->off.pixels) {
        self->off = shot;
    } else {
        if (output_write(plugin, &self->off_path, fill_picture, &self->off))
            output_write(plugin, &self->on_path, fill_picture, &shot);
        screenshot_release(&shot);
        finish_ab_capture(self);
    }
}

void ab_capture_cancel(client_plugin *plugin, const char *reason)
{
    if (plugin->ab.pending)
        console_say(plugin, "r_studio_ab is cancelled: %s", reason);
    finish_ab_capture(&plugin->ab);
}

enum {
    SKIN_SIDE = 16
};

/* The model of r_test_quad, as the bytes of its .mdl file. */
typedef struct quad_file {
    mrw_mdl_header header;
    mrw_mdl_bone bone;
    mrw_mdl_body_part part;
    mrw_mdl_submodel submodel;
    mrw_mdl_mesh mesh;
    mrw_mdl_texture texture;
    mrw_vec3 vertices[4], normal;
    int16_t skin_family, fan;
    mrw_mdl_corner corners[4];
    int16_t end_of_commands;
    uint8_t point_bones[4];
    uint8_t pixels[SKIN_SIDE * SKIN_SIDE];
    mrw_rgb palette[256];
} quad_file;

#define AT(member) ((int32_t)offsetof(quad_file, member))

static const quad_file blank_quad = {
    .header = {.magic = {'I', 'D', 'S', 'T'},
               .version = MRW_MDL_VERSION,
               .length = sizeof(quad_file),
               .bones = {1, AT(bone)},
               .textures = {1, AT(texture)},
               .pixel_data = AT(pixels),
               .skin_references = 1,
               .skin_families = {1, AT(skin_family)},
               .body_parts = {1, AT(part)}},
    .bone = {.parent = -1, .controllers = {-1, -1, -1, -1, -1, -1}},
    .part = {.submodel_count = 1, .base = 1, .submodels = AT(submodel)},
    .submodel = {.meshes = {1, AT(mesh)},
                 .vertices = {4, AT(point_bones), AT(vertices)},
                 .normals = {1, AT(point_bones), AT(normal)}},
    .mesh = {.triangle_count = 2, .commands = AT(fan), .normal_count = 1},
    .texture = {"quad", MRW_TEXTURE_FULLBRIGHT, SKIN_SIDE, SKIN_SIDE, AT(pixels)},
    /* With no camera these are device coordinates: the whole viewport, in front of everything. */
    .vertices = {{-1, 1, -0.999f}, {1, 1, -0.999f}, {1, -1, -0.999f}, {-1, -1, -0.999f}},
    .normal = {0, 0, 1},
    .fan = -4,
    .corners = {{0, 0, 1, 1},
                {1, 0, SKIN_SIDE - 1, 1},
                {2, 0, SKIN_SIDE - 1, SKIN_SIDE - 1},
                {3, 0, 1, SKIN_SIDE - 1}},
    .palette = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255}},
};

static mrw_model_id load_quad(mrw_renderer *renderer)
{
    quad_file quad = blank_quad;
    for (int y = 0; y < SKIN_SIDE; y++)
        for (int x = 0; x < SKIN_SIDE; x++)
            quad.pixels[y * SKIN_SIDE + x] = (uint8_t)(2 * (2 * y / SKIN_SIDE) + 2 * x / SKIN_SIDE);
    return mrw_model_load_memory(renderer, &(mrw_memory_file){"*test_quad", &quad, sizeof quad}, 1,
                                 NULL);
}

void test_quad_draw(client_plugin *plugin)
{
    mrw_renderer *renderer = plugin->renderer;
    if (!mrw_interceptor_prepare(plugin->interceptor, NULL))
        return;
    if (!mrw_model_get_info(renderer, plugin->test_quad))
        plugin->test_quad = load_quad(renderer);

    const mrw_transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    mrw_pass_desc pass = {.kind = MRW_PASS_IMMEDIATE, .viewport = {16, 16, 64, 64}};
    mrw_draw_desc draw = {.model = plugin->test_quad,
                          .bones = &identity,
                          .light = {.ambient = 255},
                          .culling = MRW_CULL_NONE};
    mrw_interceptor_begin_pass(plugin->interceptor, MRW_PASS_IMMEDIATE);
    if (!mrw_begin_pass(renderer, &pass, NULL))
        return;
    mrw_draw(renderer, &draw, NULL);
    mrw_end_pass(renderer, NULL);
}
