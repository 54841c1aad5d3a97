#include "core/shaders/programs.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/shaders/embedded.h"

#include <stdio.h>
#include <string.h>

typedef struct preamble {
    char text[2048];
} preamble;

static void define(preamble *lines, const char *name, const char *format, int value)
{
    size_t used = strlen(lines->text);
    char spelled[32];
    snprintf(spelled, sizeof spelled, format, value);
    snprintf(lines->text + used, sizeof lines->text - used, "#define %s %s\n", name, spelled);
}

#define DEFINE_NUMBER(lines, name) define(lines, #name, "%d", MRW_##name)
#define DEFINE_FLAG(lines, name) define(lines, #name, "%du", MRW_##name)

static void define_interface(preamble *lines)
{
    DEFINE_NUMBER(lines, INSTANCES);
    DEFINE_NUMBER(lines, BASE_INSTANCE);
    DEFINE_NUMBER(lines, BASE_VERTEX);
    DEFINE_NUMBER(lines, LEVEL_CHROME);
    DEFINE_NUMBER(lines, LEVEL_CUTOUT);
    DEFINE_NUMBER(lines, LEVEL_FOG);
    DEFINE_NUMBER(lines, LEVEL_EVERYTHING);
    DEFINE_NUMBER(lines, VIEW_TEXELS);
    DEFINE_NUMBER(lines, PACKET_TEXELS);
    DEFINE_NUMBER(lines, BONE_ROWS);
    DEFINE_NUMBER(lines, FOG_LINEAR);
    DEFINE_NUMBER(lines, FOG_EXP2);
    DEFINE_FLAG(lines, MESH_FLAT);
    DEFINE_FLAG(lines, MESH_UNLIT);
    DEFINE_FLAG(lines, MESH_GRAY);
    DEFINE_FLAG(lines, MESH_CHROME);
    DEFINE_FLAG(lines, MESH_SHELL);
    DEFINE_FLAG(lines, MESH_MASKED);
    DEFINE_FLAG(lines, MESH_BLENDED);
    DEFINE_FLAG(lines, MESH_UNFOGGED);
    DEFINE_FLAG(lines, MESH_UNIT_UV);
    DEFINE_FLAG(lines, MESH_MIPMAPS);
}

static preamble write_preamble(const mrw_look *look, mrw_variant variant)
{
    const mrw_profile *profile = look->profile;
    preamble lines = {"#version 330 core\n"};
    define_interface(&lines);
    define(&lines, "ADDRESSING", "%d", (int)variant.addressing);
    define(&lines, "LEVEL", "%d", (int)variant.level);
    define(&lines, "HOST_SKIN", "%d", variant.source == MRW_FROM_HOST);
    define(&lines, "MIPMAPS", "%d",
           variant.source == MRW_FROM_PAGES && look->mipmaps != MRW_MIPMAPS_NONE);
    define(&lines, "TRUNCATES_COLORS_TO_BYTES", "bool(%d)", profile->truncates_colors_to_bytes);
    define(&lines, "ADDS_FALLOFF_TO_LIGHT_COLOR", "bool(%d)", profile->adds_falloff_to_light_color);
    define(&lines, "MIRROR_NEGATES_LIGHT_INCIDENCE", "bool(%d)",
           profile->mirror_negates_light_incidence);
    return lines;
}

static mrw_gpu_name compile(mrw_backend *backend, const mrw_look *look, mrw_variant variant,
                            int32_t *locations, mrw_error *error)
{
    static const char *const uniforms[MRW_UNIFORM_COUNT] = {[MRW_UNIFORM_VIEW] = "u_view",
                                                            [MRW_UNIFORM_PACKET] = "u_packet",
                                                            [MRW_UNIFORM_MESH] = "u_mesh"};
    mrw_addressing addressing = variant.addressing;
    mrw_texture_unit skin_unit =
        variant.source == MRW_FROM_HOST ? MRW_UNIT_HOST_SKIN : MRW_UNIT_SKIN_PAGES;
    mrw_sampler samplers[MRW_UNIT_COUNT] = {{"u_skin", skin_unit}, {"u_gamma", MRW_UNIT_GAMMA}};
    uint32_t sampler_count = 2;
    if (addressing == MRW_BASE_INSTANCE || addressing == MRW_BASE_VERTEX)
        samplers[sampler_count++] = (mrw_sampler){"u_stream", MRW_UNIT_STREAM};
    if (addressing == MRW_BASE_VERTEX)
        samplers[sampler_count++] = (mrw_sampler){"u_vertices", MRW_UNIT_VERTICES};

    preamble lines = write_preamble(look, variant);
    const char *vertex[] = {lines.text,       "#define VARYING out\n", mrw_common_glsl,
                            mrw_prelude_vert, mrw_stock_vert,          NULL};
    const char *fragment[] = {lines.text, "#define VARYING in\n", mrw_common_glsl, mrw_stock_frag,
                              NULL};
    mrw_program_source source = {vertex,        fragment, samplers,
                                 sampler_count, uniforms, MRW_UNIFORM_COUNT};
    return backend->commands->create_program(backend, &source, locations, error);
}

bool mrw_programs_prepare(mrw_programs *programs, mrw_device *device, const mrw_look *look,
                          mrw_variant variant, mrw_error *error)
{
    mrw_program *program = &MRW_PROGRAM(*programs, variant);
    if (!program->name && !program->failed) {
        if (!mrw_device_check_current(device, error))
            return false;
        program->name =
            compile(device->backend, look, variant, program->locations, &programs->failure);
        program->failed = !program->name;
        if (program->failed)
            mrw_log_message(&device->log, MRW_LOG_ERROR, programs->failure.message);
    }
    if (program->failed)
        mrw_copy_error(error, &programs->failure);
    return !program->failed;
}

void mrw_programs_release(mrw_programs *programs, mrw_device *device)
{
    for (int addressing = 0; addressing < MRW_ADDRESSING_COUNT; addressing++) {
        for (int level = 0; level < MRW_LEVEL_COUNT; level++) {
            for (int source = 0; source < MRW_SKIN_SOURCE_COUNT; source++) {
                mrw_program *program = &programs->variants[addressing][level][source];
                mrw_device_delete(device, MRW_OBJECT_PROGRAM, &program->name);
                program->failed = false;
            }
        }
    }
}
