/* Documents and presets; manifests and their strings; saving over a document; and images. */
#include "fuzz.h"

#include <marrow/editing.h>

#include <stb_image_write.h>

#define FINISH                                                                                     \
    "{'program': 'weapon_finish', 'params': {'uWear': 0.5, 'uOutlineWidth': 2, 'uOutlineMode': 1," \
    "'uGlowStrength': 1, 'uGlowRadius': 9, 'uOccludedAmount': 1, 'uGlitchAmount': 0.5,"            \
    "'uNoise': 0.1, 'uDissolve': 0.2, 'uPatternTransform': [1, 1, 0, 0], 'uBaseUvMode': 1,"        \
    "'uPattern': {'texture': 'a.tga'}, 'uBaseTexture': {'texture': 'materials/b.png'}}}"
#define PLAIN "{'program': 'studio', 'params': {'uBaseTint': [1, 0, 1, 1]}, 'overlays': []}"
#define TOON                                                                                       \
    "{'program': 'toon', 'params': {'uSteps': 1, 'uInk': [0, 0.5, 1, 1]},"                         \
    "'overlays': [{'name': 'badge', 'rect': [0, 0, 0.5, 1], 'rotation': 90}]}"
#define MANIFEST(base)                                                                             \
    "{'version': 1, 'program': 'toon', " base "'strings': 'toon.txt', 'overlays': {'max': 2},"     \
    "'parameters': {'uSteps': {'type': 'scalar', 'default': 1, 'min': 0, 'max': 1, 'instance':"    \
    "true, 'widget': 'choice', 'choices': ['#few', 'Many'], 'label': '#steps', 'hint': 'Tones'},"  \
    "'uInk': {'type': 'vec4', 'default': [0, 0, 0, 1], 'min': 0, 'max': 1, 'widget': 'color'},"    \
    "'uRamp': {'type': 'texture', 'default': 'a.tga'}},"                                           \
    "'groups': [{'name': 'main', 'label': '#steps', 'params': ['uSteps', 'uInk']}]}"

/* Two pixels, uncompressed. */
static const uint8_t TARGA[] = {0, 0, 2, [12] = 2, 0, 1, 0, 24, 0, 1, 2, 3, 4, 5, 6};

static void write_material_seeds(void)
{
    mrw_memory_file document =
        fuzz_text("{'version': 1, 'materials': {'opaque': " FINISH ", 'masked': " PLAIN
                  ", 'chrome': {'program': 'studio_legacy'}, 'additive': {'program': 'studio'}}}");
    mrw_memory_file preset =
        fuzz_text("{'version': 1, 'materials': [{'name': 'gold', 'texture': 'opaque', "
                  "'material': " FINISH "}, {'name': 'ink', 'texture': 'masked', "
                  "'material': " PLAIN "}]}");
    FUZZ_SEED(document, preset, fuzz_text(FINISH));
}

static void write_manifest_seeds(void)
{
    static const char wide[] = "\xFF\xFE\"\0f\0e\0w\0\"\0\"\0\x3D\xD8\x00\xDE\xE9\0\"\0";
    FUZZ_SEED(fuzz_text(MANIFEST("")), fuzz_text(TOON),
              fuzz_text("\"lang\" { // note\n\"steps\" \"A \\\"b\\\"\\n\" \"#few\" \"Few\" }"));
    FUZZ_SEED(fuzz_text(MANIFEST("'extends': 'studio', 'render_contract': 'studio_effects_v1',")),
              fuzz_text(TOON), {.data = wide, .size = sizeof wide - 1});
}

/* The file as C text, in place: the host keeps a spare byte. */
static const char *text_of(const test_host *host, size_t index)
{
    if (index >= host->files.count)
        return "";
    char *text = (char *)host->files.files[index].data;
    text[host->files.files[index].size] = '\0';
    return text;
}

static void read_fault(void *user, const mrw_fault *fault)
{
    (void)user;
    REQUIRE(strlen(fault->cause) > 0 && strlen(fault->message) > 0 && fault->key_path);
}

static void read_program(const mrw_program_info *program)
{
    const mrw_group_info *group;
    uint32_t grouped = 0;
    for (uint32_t i = 0; (group = mrw_program_get_group(program, i)); i++) {
        for (uint32_t j = 0; j < group->parameter_count; j++, grouped++) {
            const mrw_parameter_info *parameter = group->parameters[j];
            REQUIRE(mrw_program_find_parameter(program, parameter->name) == parameter);
            REQUIRE(strlen(group->label) + strlen(parameter->label) + strlen(parameter->hint) <
                    6 * (size_t)FUZZ_MAX_INPUT);
        }
    }
    REQUIRE(grouped == program->parameter_count);
}

/* Whatever is wrong with a material, the model is drawn. */
static void draw(test_host *host, mrw_draw_desc desc)
{
    test_host_begin(host);
    assert_ok(mrw_draw(host->renderer, &desc, &test_error));
    test_host_end(host);
}

static mrw_material_id parse(const test_host *host, const char *text)
{
    mrw_material_id material = {0};
    SUCCEEDS(
        !mrw_material_is_null(material = mrw_material_parse(host->renderer, text, &test_error)));
    return material;
}

static void run_materials(test_host *host)
{
    mrw_renderer *renderer = host->renderer;
    mrw_material_id materials[4] = {[2] = parse(host, text_of(host, 2))};
    fixture_serve(host, "a.tga", TARGA, sizeof TARGA);
    mrw_model_id model = test_host_model(host, "a.mdl", "omca");
    for (int i = 0; i < 2; i++) {
        mrw_check_desc check = {
            .path = i ? "p.mat" : "a.mat", .report = read_fault, .model = model};
        SUCCEEDS(mrw_check_materials(renderer, &check, &test_error));
    }
    SUCCEEDS(mrw_bind_material(renderer, 1, "p.mat", "gold", &test_error));
    SUCCEEDS(mrw_bind_material(renderer, 1, "p.mat", "ink", &test_error));
    draw(host, (mrw_draw_desc){.model = model});
    draw(host, (mrw_draw_desc){.model = model, .entity = 1, .materials = materials});
    mrw_material_destroy(renderer, materials[2]);
}

const fuzz_target fuzz_materials = {
    "materials",
    {{"a.mat", FUZZ_JSON}, {"p.mat", FUZZ_JSON}, {"material", FUZZ_JSON}},
    write_material_seeds,
    run_materials,
    true};

static void run_manifests(test_host *host)
{
    mrw_program_desc desc = {.manifest = text_of(host, 0), .fragment = "shade"};
    const mrw_program_info *added = NULL;
    if (!SUCCEEDS((added = mrw_register_program(host->renderer, &desc, &test_error)) != NULL))
        return;
    read_program(added);
    mrw_material_id materials[4] = {mrw_material_create(host->renderer, added->name, NULL),
                                    parse(host, text_of(host, 1))};
    fixture_serve(host, "a.tga", TARGA, sizeof TARGA);
    draw(host,
         (mrw_draw_desc){.model = test_host_model(host, "a.mdl", "om"), .materials = materials});
}

const fuzz_target fuzz_manifests = {
    "manifests",
    {{"manifest", FUZZ_JSON}, {"material", FUZZ_JSON}, {"toon.txt", FUZZ_BYTES}},
    write_manifest_seeds,
    run_manifests,
    false};

static void write_edit_seeds(void)
{
    FUZZ_SEED(fuzz_text("{'version': 1, 'materials': {}}"));
    FUZZ_SEED(fuzz_text("{\r\n\t'materials': {\r\n\t\t'OPAQUE': " FINISH ",\r\n\t\t'm\\u0061sked':"
                        "{'program': 'studio_legacy'}, 'other': " PLAIN
                        "\r\n\t},'version': 1}\r\n"));
}

static mrw_edit *edit_two_textures(mrw_renderer *renderer, mrw_model_id model)
{
    mrw_edit *edit = mrw_edit_create(renderer, &(mrw_edit_desc){.model = model}, &test_error);
    assert_ok(edit && mrw_edit_select(edit, (uint32_t[]){0, 1}, 2, &test_error));
    return edit;
}

/* A save rewrites a document as text. Whatever it accepts must read back with the change. */
static void run_edits(test_host *host)
{
    static mrw_renderer *on_disk;
    if (!on_disk)
        on_disk = mrw_renderer_create(&(mrw_renderer_desc){.directory = fuzz_write_file(".", NULL)},
                                      NULL);
    fuzz_write_file("a.mat", &host->files.files[0]);
    mrw_model_id model = test_load_files(on_disk, test_write_meshes("a.mdl", "om"));
    mrw_edit *edit = edit_two_textures(on_disk, model);
    bool saved = SUCCEEDS(mrw_edit_set_program(edit, "weapon_finish", &test_error) &&
                          mrw_edit_set_scalar(edit, "uWear", 0.375f, &test_error) &&
                          mrw_edit_clear(edit, "uOutlineMode", &test_error) &&
                          mrw_edit_save(edit, NULL, &test_error));
    mrw_edit_destroy(edit);
    if (saved) {
        mrw_edit_value wear = {0};
        edit = edit_two_textures(on_disk, model);
        assert_ok(mrw_edit_get_value(edit, "uWear", &wear, &test_error));
        REQUIRE(!wear.mixed && wear.first.numbers[0] == 0.375f);
        mrw_edit_destroy(edit);
    }
    mrw_change_map(on_disk);
}

const fuzz_target fuzz_edits = {"edits", {{"a.mat", FUZZ_JSON}}, write_edit_seeds, run_edits, true};

static void keep_image(void *user, void *data, int size)
{
    (void)user;
    FUZZ_SEED({.data = data, .size = (size_t)size});
}

static void write_image_seeds(void)
{
    /* With a palette and transparency, and rows that are stored rather than compressed. Checksums
     * are not looked at. */
    static const char stored[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\3\0\0\0\2\4\3\0\0\0sums"
                                 "\0\0\0\6PLTEabcdefsums\0\0\0\1tRNS\x80sums"
                                 "\0\0\0\x47IDAT\x78\1\1\x40\0\xBF\xFF"
                                 "\0\1\0\1\0\0\2\0\0\3\0\0\4\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                                 "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                                 "sums\0\0\0\0IENDsums";
    static const uint8_t runs[] = {0, 1, 9, 0, 0, 2, 0,    16, [12] = 3, 0, 2, 0,
                                   8, 0, 1, 2, 3, 4, 0x82, 1,  2,        0, 1, 0};
    uint8_t pixels[8 * 8 * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i / 64);
    for (int channels = 1; channels <= 4; channels++)
        stbi_write_png_to_func(keep_image, NULL, 8, 8, channels, pixels, 0);
    FUZZ_SEED({.data = stored, .size = sizeof stored - 1});
    FUZZ_SEED({.data = TARGA, .size = sizeof TARGA});
    FUZZ_SEED({.data = runs, .size = sizeof runs});
}

static void run_images(test_host *host)
{
    mrw_material_id material = mrw_material_create(host->renderer, "studio", &test_error);
    assert_ok(
        mrw_material_set_image(host->renderer, material, "uBaseTexture", "a.png", &test_error));
    draw(host, (mrw_draw_desc){.model = test_host_model(host, "a.mdl", "o"),
                               .materials = (mrw_material_id[4]){material}});
    mrw_material_destroy(host->renderer, material);
}

const fuzz_target fuzz_images = {
    "images", {{"a.png", FUZZ_BYTES}}, write_image_seeds, run_images, true};
