#include "core/draw/programs.h"

#include "core/base/base.h"

#include <stdio.h>

/* The build embeds these files of src/core/shaders. */
extern const char mrw_common_glsl[], mrw_surface_glsl[];
extern const char mrw_prelude_vert[], mrw_weights_vert[], mrw_stock_vert[], mrw_cel_vert[];
extern const char mrw_skin_frag[], mrw_image_frag[], mrw_surface_frag[], mrw_stock_frag[];
extern const char mrw_finish_frag[], mrw_light_frag[], mrw_cel_frag[], mrw_normal_map_frag[];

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

/* Lines of GLSL that define macros, on the stack while a program is compiled. */
typedef struct macros {
    char text[8192];
} macros;

static void define(macros *lines, const char *name, const char *format, int value)
{
    size_t used = strlen(lines->text);
    char spelled[32];
    snprintf(spelled, sizeof spelled, format, value);
    snprintf(lines->text + used, sizeof lines->text - used, "#define %s %s\n", name, spelled);
}

/* In GLSL a constant has its name in C, without the prefix. */
#define NAMED(name) #name, MRW_##name

static void define_interface(macros *lines)
{
    static const struct {
        const char *name;
        int value;
    } constants[] = {
        {NAMED(INSTANCES)},        {NAMED(BASE_INSTANCE)},    {NAMED(BASE_VERTEX)},
        {NAMED(LEVEL_CHROME)},     {NAMED(LEVEL_CUTOUT)},     {NAMED(LEVEL_FOG)},
        {NAMED(LEVEL_EVERYTHING)}, {NAMED(LEVEL_STUDIO)},     {NAMED(LEVEL_FINISH)},
        {NAMED(LEVEL_CEL)},        {NAMED(LEVEL_NORMAL_MAP)}, {NAMED(LEVEL_FIRST_HOST)},
        {NAMED(SURFACE_IMAGES)},   {NAMED(SURFACE_VALUES)},   {NAMED(SURFACE_TEXELS)},
        {NAMED(MOST_ANISOTROPY)},  {NAMED(INK_UNIT)},         {NAMED(VIEW_TEXELS)},
        {NAMED(PACKET_TEXELS)},    {NAMED(BONE_ROWS)},        {NAMED(FOG_LINEAR)},
        {NAMED(FOG_EXP2)},         {NAMED(MESH_FLAT)},        {NAMED(MESH_UNLIT)},
        {NAMED(MESH_GRAY)},        {NAMED(MESH_CHROME)},      {NAMED(MESH_MASKED)},
        {NAMED(MESH_BLENDED)},     {NAMED(MESH_UNFOGGED)},    {NAMED(MESH_UNIT_UV)},
        {NAMED(MESH_MIPMAPS)},     {NAMED(MESH_SURFACE)},     {NAMED(MESH_FINISH)},
        {NAMED(MESH_STOCK_ALPHA)}, {NAMED(MESH_STOCK_COLOR)},
    };
    for (size_t i = 0; i < MRW_COUNT_OF(constants); i++) {
        bool is_flag = strncmp(constants[i].name, "MESH_", 5) == 0;
        define(lines, constants[i].name, is_flag ? "%du" : "%d", constants[i].value);
    }
}

/* Indexing samplers takes GLSL 4.00, whose new keywords a host's GLSL 3.30 may use as names. */
#define GLSL_400                                                                                   \
    "#version 400 core\n#define sample sample_\n#define patch patch_\n"                            \
    "#define precise precise_\n#define subroutine subroutine_\n"

static macros write_preamble(const mrw_programs *programs, mrw_variant variant,
                             const mrw_material_program *material)
{
    const mrw_device *device = programs->device;
    const mrw_profile *profile = programs->look->profile;
    bool indexes = variant.has_slots && mrw_device_indexes_samplers(device);
    macros lines = indexes ? (macros){GLSL_400} : (macros){"#version 330 core\n"};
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
           variant.source == MRW_FROM_PAGES && programs->look->mipmaps != MRW_MIPMAPS_NONE);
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

/* Each parameter is a macro of its own name. `roles` gets the contract's, unless it is NULL. */
static void define_parameters(const mrw_material_program *material, macros *roles, macros *others)
{
    static const char *const accessors[] = {[MRW_PARAMETER_SCALAR] = "load_scalar(%d)",
                                            [MRW_PARAMETER_VEC4] = "load_vector(%d)",
                                            [MRW_PARAMETER_TEXTURE] = "load_image(%d)"};
    for (uint32_t i = 0; i < material->slot_count; i++) {
        const mrw_slot *slot = &material->slots[i];
        bool is_role = false;
        for (mrw_role role = 0; role < MRW_ROLE_COUNT; role++)
            is_role |= material->roles[role] == slot;
        macros *lines = is_role ? roles : others;
        if (lines)
            define(lines, slot->name, accessors[slot->type], (int)slot->index);
    }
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

static const char *label_of(mrw_variant variant, const mrw_material_program *material)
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

/* Below MRW_LEVEL_STUDIO, `material` is zeros. */
static bool compile(mrw_programs *programs, mrw_variant variant,
                    const mrw_material_program *material, mrw_error *error)
{
    static const char *const uniforms[MRW_UNIFORM_COUNT] = {[MRW_UNIFORM_VIEW] = "u_view",
                                                            [MRW_UNIFORM_PACKET] = "u_packet",
                                                            [MRW_UNIFORM_MESH] = "u_mesh",
                                                            [MRW_UNIFORM_SURFACE] = "u_surface",
                                                            [MRW_UNIFORM_SKINS] = "u_skin"};
    /* A program's own text comes last, so that a parameter may have a name that ours uses. The
     * driver's messages count its lines from 1. */
    static const char first_line[] = "#line 1\n";
    mrw_program *program = mrw_program_of(programs, variant);
    if (program->name || program->failed) /* so the text is not needed */
        return mrw_program_prepare(program, programs->device, NULL, &programs->failure, error);
    bool surfaces = variant.level >= MRW_LEVEL_STUDIO;
    macros lines = write_preamble(programs, variant, material), roles = {""}, others = {""};
    define_parameters(material, &roles, &others);
    /* A built-in program's shader draws those before it too, so no two may share another name. */
    for (uint32_t i = 0; i < material->number && material->number < MRW_PROGRAM_FIRST_HOST; i++)
        define_parameters(&programs->catalog->manifests[i]->program, NULL, &others);
    const char *vertex[] = {lines.text,
                            "#define VARYING out\n",
                            mrw_common_glsl,
                            roles.text,
                            text_if(surfaces, mrw_surface_glsl),
                            mrw_prelude_vert,
                            text_if(variant.has_weights, mrw_weights_vert),
                            mrw_stock_vert,
                            others.text,
                            text_from(MRW_LEVEL_CEL, variant, mrw_cel_vert),
                            first_line,
                            text_if(surfaces, material->vertex),
                            NULL};
    const char *fragment[] = {lines.text,
                              "#define VARYING in\n",
                              mrw_common_glsl,
                              mrw_skin_frag,
                              roles.text,
                              text_if(surfaces, mrw_surface_glsl),
                              text_if(surfaces, mrw_image_frag),
                              text_if(surfaces, mrw_surface_frag),
                              mrw_stock_frag,
                              others.text,
                              text_from(MRW_LEVEL_FINISH, variant, mrw_finish_frag),
                              text_from(MRW_LEVEL_CEL, variant, mrw_light_frag),
                              text_from(MRW_LEVEL_CEL, variant, mrw_cel_frag),
                              text_from(MRW_LEVEL_NORMAL_MAP, variant, mrw_normal_map_frag),
                              first_line,
                              text_if(surfaces, material->fragment),
                              NULL};
    mrw_sampler samplers[MRW_UNIT_COUNT];
    mrw_program_source source = {.vertex = vertex,
                                 .fragment = fragment,
                                 .samplers = samplers,
                                 .sampler_count = list_samplers(variant, samplers),
                                 .uniforms = uniforms,
                                 .uniform_count = MRW_UNIFORM_COUNT,
                                 .material = material->name,
                                 .label = label_of(variant, material)};
    return mrw_program_prepare(program, programs->device, &source, &programs->failure, error);
}

bool mrw_programs_compile(mrw_programs *programs, mrw_variant variant, mrw_error *error)
{
    static const mrw_manifest none = {0};
    const mrw_manifest *manifest = &none;
    if (variant.level >= MRW_LEVEL_STUDIO)
        manifest = mrw_catalog_get(programs->catalog, variant.level - MRW_LEVEL_STUDIO, error);
    mrw_variant twin = variant;
    for (int weights = 0; weights <= variant.has_weights; weights++) {
        for (int slots = 0; slots <= variant.has_slots; slots++) {
            twin.has_weights = weights;
            twin.has_slots = slots;
            if (!manifest || !compile(programs, twin, &manifest->program, error))
                return false;
        }
    }
    return true;
}

void mrw_programs_release_level(mrw_programs *programs, mrw_level level)
{
    for (size_t i = 0; i < MRW_COUNT_OF(*programs->variants); i++)
        mrw_program_release(&programs->variants[level][i], programs->device);
}

void mrw_programs_release(mrw_programs *programs)
{
    for (mrw_level level = MRW_LEVEL_PLAIN; level < MRW_LEVEL_COUNT; level++)
        mrw_programs_release_level(programs, level);
}
