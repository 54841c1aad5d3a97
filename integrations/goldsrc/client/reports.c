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
                  plugin->host == MRW_SHADING_XASH3D ? "xash3d" : "goldsrc",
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
    if (arguments->count > 0 && !console_word_is(arguments->words[0], "reset")) {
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
