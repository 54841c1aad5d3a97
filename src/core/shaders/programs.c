#include "core/shaders/programs.h"

#include "core/base/base.h"
#include "core/shaders/embedded.h"

#include <stdio.h>

/* The lines of macros that come before a shader. */
typedef struct preamble {
    char text[2560];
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
    DEFINE_NUMBER(lines, LEVEL_STUDIO);
    DEFINE_NUMBER(lines, LEVEL_FINISH);
    DEFINE_NUMBER(lines, LEVEL_CEL);
    DEFINE_NUMBER(lines, LEVEL_NORMAL_MAP);
    DEFINE_NUMBER(lines, LEVEL_FIRST_HOST);
    DEFINE_NUMBER(lines, SURFACE_IMAGES);
    DEFINE_NUMBER(lines, SURFACE_VALUES);
    DEFINE_NUMBER(lines, SURFACE_TEXELS);
    DEFINE_NUMBER(lines, MOST_ANISOTROPY);
    DEFINE_NUMBER(lines, INK_UNIT);
    DEFINE_NUMBER(lines, VIEW_TEXELS);
    DEFINE_NUMBER(lines, PACKET_TEXELS);
    DEFINE_NUMBER(lines, BONE_ROWS);
    DEFINE_NUMBER(lines, FOG_LINEAR);
    DEFINE_NUMBER(lines, FOG_EXP2);
    DEFINE_FLAG(lines, MESH_FLAT);
    DEFINE_FLAG(lines, MESH_UNLIT);
    DEFINE_FLAG(lines, MESH_GRAY);
    DEFINE_FLAG(lines, MESH_CHROME);
    DEFINE_FLAG(lines, MESH_MASKED);
    DEFINE_FLAG(lines, MESH_BLENDED);
    DEFINE_FLAG(lines, MESH_UNFOGGED);
    DEFINE_FLAG(lines, MESH_UNIT_UV);
    DEFINE_FLAG(lines, MESH_MIPMAPS);
    DEFINE_FLAG(lines, MESH_SURFACE);
    DEFINE_FLAG(lines, MESH_FINISH);
    DEFINE_FLAG(lines, MESH_STOCK_ALPHA);
    DEFINE_FLAG(lines, MESH_STOCK_COLOR);
}

/* Indexing samplers takes GLSL 4.00, whose new keywords a host's GLSL 3.30 may use as names. */
#define GLSL_400                                                                                   \
    "#version 400 core\n#define sample sample_\n#define patch patch_\n"                            \
    "#define precise precise_\n#define subroutine subroutine_\n"

static preamble write_preamble(const mrw_device *device, const mrw_look *look, mrw_variant variant,
                               const mrw_material_source *material)
{
    const mrw_profile *profile = look->profile;
    bool indexes = variant.has_slots && mrw_device_indexes_samplers(device);
    preamble lines = indexes ? (preamble){GLSL_400} : (preamble){"#version 330 core\n"};
    define_interface(&lines);
    define(&lines, "ADDRESSING", "%d", (int)variant.addressing);
    define(&lines, "LEVEL", "%d", (int)variant.level);
    define(&lines, "SHELL", "%d", variant.output == MRW_OUTPUT_SHELL);
    define(&lines, "SHADOW", "%d", variant.output == MRW_OUTPUT_SHADOW);
    define(&lines, "MARKS", "%d", variant.output == MRW_OUTPUT_MARKS);
    define(&lines, "CLIPS", "%d", variant.clips);
    define(&lines, "SLOTS", "%d",
           variant.has_slots ? (int)mrw_slot_count(device, variant.source) : 1);
    define(&lines, "WEIGHTS", "%d", variant.has_weights);
    define(&lines, "HAS_CONTRACT", "%d", material->has_contract);
    define(&lines, "MOVES_VERTICES", "%d", material->vertex != NULL);
    define(&lines, "HOST_SKIN", "%d", variant.source == MRW_FROM_HOST);
    define(&lines, "MIPMAPS", "%d",
           variant.source == MRW_FROM_PAGES && look->mipmaps != MRW_MIPMAPS_NONE);
    define(&lines, "TRUNCATES_COLORS_TO_BYTES", "bool(%d)", profile->truncates_colors_to_bytes);
    define(&lines, "FULLBRIGHT_TAKES_LIGHT_COLOR", "bool(%d)",
           profile->fullbright_takes_light_color);
    define(&lines, "ADDS_FALLOFF_TO_LIGHT_COLOR", "bool(%d)", profile->adds_falloff_to_light_color);
    define(&lines, "MIRROR_NEGATES_LIGHT_INCIDENCE", "bool(%d)",
           profile->mirror_negates_light_incidence);
    define(&lines, "LIGHTS_STORED_VECTORS", "bool(%d)", profile->lights_stored_vectors);
    define(&lines, "SHELL_HAS_SMOOTH_NORMALS", "bool(%d)", profile->shell_has_smooth_normals);
    return lines;
}

static uint32_t list_samplers(mrw_variant variant, mrw_sampler *samplers)
{
    uint32_t count = 0;
    if (variant.output != MRW_OUTPUT_SHADOW)
        samplers[count++] = (mrw_sampler){
            "u_skin", variant.source == MRW_FROM_HOST ? MRW_UNIT_HOST_SKIN : MRW_UNIT_SKIN_PAGES};
    samplers[count++] = (mrw_sampler){"u_gamma", MRW_UNIT_GAMMA};
    if (variant.addressing == MRW_BASE_INSTANCE || variant.addressing == MRW_BASE_VERTEX)
        samplers[count++] = (mrw_sampler){"u_stream", MRW_UNIT_STREAM};
    if (mrw_variant_fetches_vertices(variant))
        samplers[count++] = (mrw_sampler){"u_vertices", MRW_UNIT_VERTICES};
    if (variant.level >= MRW_LEVEL_STUDIO)
        samplers[count++] = (mrw_sampler){"u_images", MRW_UNIT_IMAGE_PAGES};
    return count;
}

static const char *label_of(mrw_variant variant, const mrw_material_source *material)
{
    static const char *const outputs[MRW_OUTPUT_COUNT] = {[MRW_OUTPUT_SHELL] = "shell",
                                                          [MRW_OUTPUT_SHADOW] = "shadow",
                                                          [MRW_OUTPUT_MARKS] = "silhouette"};
    static const char *const levels[MRW_LEVEL_STUDIO] = {[MRW_LEVEL_PLAIN] = "plain",
                                                         [MRW_LEVEL_CHROME] = "chrome",
                                                         [MRW_LEVEL_FOG] = "fog",
                                                         [MRW_LEVEL_CUTOUT] = "cutout",
                                                         [MRW_LEVEL_EVERYTHING] = "everything"};
    if (outputs[variant.output])
        return outputs[variant.output];
    return variant.level < MRW_LEVEL_STUDIO ? levels[variant.level] : material->name;
}

static const char *text_if(bool wanted, const char *text)
{
    return wanted && text ? text : "";
}

/* A built-in program's text, for the levels of the chain that can draw it. */
static const char *text_from(mrw_level first, mrw_variant variant, const char *text)
{
    return text_if(variant.level >= first && variant.level < MRW_LEVEL_FIRST_HOST, text);
}

bool mrw_program_prepare(mrw_program *program, mrw_device *device, const mrw_program_source *source,
                         mrw_error *failure, mrw_error *error)
{
    if (!program->name && !program->failed) {
        if (!mrw_device_check_current(device, error))
            return false;
        program->name = device->backend->commands->create_program(device->backend, source,
                                                                  program->locations, failure);
        program->failed = !program->name;
        if (program->failed && source->material)
            mrw_locate_error(failure, "program %s", source->material);
        if (program->failed)
            mrw_write_log(&device->log, MRW_LOG_ERROR, "%s", failure->message);
    }
    if (program->failed)
        mrw_copy_error(error, failure);
    return !program->failed;
}

void mrw_program_release(mrw_program *program, mrw_device *device)
{
    mrw_device_delete(device, MRW_OBJECT_PROGRAM, &program->name);
    program->failed = false;
}

bool mrw_programs_prepare(mrw_programs *programs, mrw_device *device, const mrw_look *look,
                          mrw_variant variant, const mrw_material_source *material,
                          mrw_error *error)
{
    static const char *const uniforms[MRW_UNIFORM_COUNT] = {[MRW_UNIFORM_VIEW] = "u_view",
                                                            [MRW_UNIFORM_PACKET] = "u_packet",
                                                            [MRW_UNIFORM_MESH] = "u_mesh",
                                                            [MRW_UNIFORM_SURFACE] = "u_surface",
                                                            [MRW_UNIFORM_SKINS] = "u_skin"};
    /* A program's own text comes last, so that a parameter may have a name that ours uses. The
     * driver's messages count its lines from 1. */
    static const char first_line[] = "#line 1\n";
    mrw_program *program = &MRW_PROGRAM(*programs, variant);
    if (program->name || program->failed) /* so the text is not needed */
        return mrw_program_prepare(program, device, NULL, &programs->failure, error);
    bool surfaces = variant.level >= MRW_LEVEL_STUDIO;
    preamble lines = write_preamble(device, look, variant, material);
    const char *vertex[] = {lines.text,
                            "#define VARYING out\n",
                            mrw_common_glsl,
                            text_if(surfaces, material->roles),
                            text_if(surfaces, mrw_surface_glsl),
                            mrw_prelude_vert,
                            text_if(variant.has_weights, mrw_weights_vert),
                            mrw_stock_vert,
                            text_if(surfaces, material->parameters),
                            text_from(MRW_LEVEL_CEL, variant, mrw_cel_vert),
                            first_line,
                            text_if(surfaces, material->vertex),
                            NULL};
    const char *fragment[] = {lines.text,
                              "#define VARYING in\n",
                              mrw_common_glsl,
                              mrw_skin_frag,
                              text_if(surfaces, material->roles),
                              text_if(surfaces, mrw_surface_glsl),
                              text_if(surfaces, mrw_image_frag),
                              text_if(surfaces, mrw_surface_frag),
                              mrw_stock_frag,
                              text_if(surfaces, material->parameters),
                              text_from(MRW_LEVEL_FINISH, variant, mrw_finish_frag),
                              text_from(MRW_LEVEL_CEL, variant, mrw_light_frag),
                              text_from(MRW_LEVEL_CEL, variant, mrw_cel_frag),
                              text_from(MRW_LEVEL_NORMAL_MAP, variant, mrw_normal_map_frag),
                              first_line,
                              text_if(surfaces, material->fragment),
                              NULL};
    mrw_sampler samplers[MRW_UNIT_COUNT];
    mrw_program_source source = {vertex,
                                 fragment,
                                 samplers,
                                 list_samplers(variant, samplers),
                                 uniforms,
                                 MRW_UNIFORM_COUNT,
                                 surfaces ? material->name : NULL,
                                 label_of(variant, material)};
    return mrw_program_prepare(program, device, &source, &programs->failure, error);
}

void mrw_programs_release_level(mrw_programs *programs, mrw_device *device, mrw_level level)
{
    for (size_t i = 0; i < MRW_COUNT_OF(*programs->variants); i++)
        mrw_program_release(&programs->variants[level][i], device);
}

void mrw_programs_release(mrw_programs *programs, mrw_device *device)
{
    for (mrw_level level = MRW_LEVEL_PLAIN; level < MRW_LEVEL_COUNT; level++)
        mrw_programs_release_level(programs, device, level);
}
