#include "core/draw/packet.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(mrw_packet_record) == sizeof(mrw_texel) * MRW_PACKET_TEXELS &&
                  sizeof(mrw_mesh_record) == sizeof(mrw_texel) * 2 &&
                  sizeof(mrw_instance_record) == sizeof(mrw_texel) * 4,
              "see prelude.vert");

static_assert((int)MRW_OUTPUT_SHELL == MRW_LAYER_SHELL &&
                  (int)MRW_OUTPUT_SHADOW == MRW_LAYER_SHADOW,
              "a layer is an output");

mrw_level mrw_highest_level(uint32_t needs)
{
    mrw_level level = MRW_LEVEL_PLAIN;
    while ((needs & MRW_NEEDS_LEVELS) >> (level + 1))
        level++;
    return level;
}

mrw_variant mrw_run_variant(const mrw_run *run, mrw_layer layer, mrw_skin_source source,
                            mrw_level level)
{
    if (layer != MRW_LAYER_SURFACE)
        level = layer == MRW_LAYER_SHELL ? MRW_LEVEL_EVERYTHING : run->view.level;
    return (mrw_variant){.addressing = run->addressing,
                         .level = level,
                         .source = source,
                         .output = run->marks ? MRW_OUTPUT_MARKS : (mrw_output)layer,
                         .clips = run->view.target.state.clips};
}

mrw_packet_record mrw_run_record(const mrw_run *run, const mrw_packet *packet)
{
    assert(packet->record >= run->stream.first && packet->record < run->stream.count);
    const mrw_texel *texels = run->stream.texels + packet->record;
    mrw_packet_record record = {0};
    memcpy(&record, texels, offsetof(mrw_packet_record, lights));
    assert(record.light_count <= MRW_MAX_ENTITY_LIGHTS);
    memcpy(&record, texels, mrw_record_texels(&record) * sizeof *texels);
    return record;
}
