/* Every shader that the library hands to GL must pass glslang, which is stricter than Mesa. */
#include "scenes.h"

#include "preview/fixtures.h"
#include "tools/program.h"

#include <samples.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SHADERS 4096
#define GLSLANG "/usr/bin/env", "glslangValidator"

static struct {
    char *source;
    char file[16];
} shaders[MOST_SHADERS];
static size_t shader_count;

/* The driver gets an empty one, which it compiles at once. */
static void keep_shader(GLuint shader, char *source)
{
    size_t found = 0;
    while (found < shader_count && strcmp(shaders[found].source, source) != 0)
        found++;
    if (found == shader_count) {
        REQUIRE(++shader_count < MOST_SHADERS);
        shaders[found].source = strdup(source);
        snprintf(shaders[found].file, sizeof shaders[found].file, "%zu.%s", found,
                 is_vertex_shader(shader) ? "vert" : "frag");
        save_text(shaders[found].file, source);
    }
    snprintf(source, MOST_SOURCE_BYTES, "#version 330 core\nvoid main() {}\n");
}

static void register_programs(void)
{
    const mrw_program_desc programs[] = {
        {.manifest = "{\"version\": 1, \"program\": \"bare\", \"parameters\": "
                     "{\"uStamp\": {\"type\": \"texture\"}}}",
         .fragment = "vec4 shade(Fragment f) { return sample_image(uStamp, f.chrome); }"},
        {.manifest = "{\"version\": 1, \"program\": \"moving\", \"extends\": \"studio\", "
                     "\"parameters\": {\"uLift\": {\"type\": \"scalar\"}}}",
         .vertex = "vec3 move_vertex(Vertex v, Packet p, vec3 world) { return world + uLift; }",
         .fragment = "vec4 shade(Fragment f) { return f.base; }"},
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        assert_ok(mrw_register_program(canvas.renderer, &programs[i], &test_error));
    assert_ok(mrw_find_program(canvas.renderer, "cel", &test_error) &&
              mrw_find_program(canvas.renderer, "normal_map", &test_error));
}

static void draw_preview(void)
{
    const wad_file *wad = WAD({.name = "floor"});
    test_write_file(".", "room.wad", wad->bytes, wad->size);
    save_text("room.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nusemtl floor\nf 1 2 3\n");
    mrw_preview *preview = mrw_preview_create(canvas.renderer, &test_error);
    assert_ok(preview && mrw_preview_set_backdrop(preview, &fixture_room, &test_error));
    mrw_preview_scene scene = {.viewport = {0, 0, 8, 8}, .obstacle = true};
    test_load_files(canvas.renderer, test_write_meshes("shown.mdl", "o"));
    scene.models = &(mrw_preview_model){.path = "shown.mdl", .show = MRW_SHOW_BONES};
    scene.model_count = 1;
    assert_ready(mrw_preview_draw(preview, &scene, &test_error));
    mrw_preview_destroy(preview);
}

static void make_transparent(void *user, mrw_extra_view_setup *setup)
{
    (void)user;
    setup->overlay = true;
    setup->transparency = 1;
}

static void draw_overlay(void)
{
    mrw_extra_views *views = mrw_extra_views_create(canvas.renderer, NULL, &test_error);
    mrw_extra_views_add(views, &(mrw_extra_view_desc){.camera = make_transparent}, &test_error);
    assert_ok(mrw_extra_views_render(views, 0, &test_error));
    mrw_extra_views_destroy(views);
}

static void gather(bool only_gl33, mrw_shading shading, mrw_mipmaps mipmaps)
{
    PLAY(.edit_shader = keep_shader, .backend.only_gl33 = only_gl33,
         .renderer = {.shading = shading, .mipmaps = mipmaps});
    register_programs();
    /* Weights double the programs, and their text depends on none of these. */
    if (!only_gl33 && shading == MRW_SHADING_GOLDSRC && mipmaps == MRW_MIPMAPS_NONE)
        test_load_files(canvas.renderer, sample_tentacle(0));
    for (int i = 0; i < 2 * (MRW_SCHEDULE_IMMEDIATE + 1); i++) {
        mrw_schedule schedule = (mrw_schedule)(i / 2);
        mrw_set_sampler_arrays(canvas.renderer, i % 2);
        assert_ok(mrw_set_schedule(canvas.renderer, schedule, &test_error) &&
                  mrw_compile_programs(canvas.renderer, &test_error));
    }
    canvas_pass(canvas_draw_list, load_walled_scene()); /* whose mask grows */
    draw_preview();
    draw_overlay();
}

static void require_every_kind(void)
{
    static const char *const kinds[] = {
        "#version 4",           "#define MARKS 1",   "#define WEIGHTS 1", "#define SHADOW 1",
        "#define COPY_SAMPLES", "#define HIGHLIGHT", "u_scene[",          "u_color[",
        "world + uLift",        "f.chrome",          "#define COPY\n",    "tangent_frame("};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t found = 0;
        while (found < shader_count && !strstr(shaders[found].source, kinds[i]))
            found++;
        if (found == shader_count)
            fail_msg("no shader has %s", kinds[i]);
    }
}

TEST(every_variant_of_every_shader_is_valid_glsl)
{
    for (int bits = 0; bits < 8; bits++)
        gather(bits & 1, bits & 2 ? MRW_SHADING_XASH3D : MRW_SHADING_GOLDSRC,
               bits & 4 ? MRW_MIPMAPS_ALL : MRW_MIPMAPS_NONE);
    require_every_kind();
    static const char *arguments[MOST_SHADERS + 2] = {GLSLANG};
    for (size_t i = 0; i < shader_count; i++) {
        arguments[i + 2] = shaders[i].file;
        free(shaders[i].source);
    }
    print_message("%zu different shaders\n", shader_count);
    outcome run = run_program(arguments);
    /* It names each file, and then its faults. */
    const char *fault = strstr(run.output, "ERROR");
    if (fault)
        fail_msg("%.900s", fault - run.output > 20 ? fault - 20 : run.output);
    assert_succeeds(run);
}

TEST(the_validator_notices_one_fault_among_sound_shaders)
{
    save_text("sound.vert", "#version 330 core\nvoid main() {}\n");
    save_text("faulty.vert", "#version 330 core\nvoid main() { uint signless = 1; }\n");
    outcome run = run_program((const char *[]){GLSLANG, "faulty.vert", "sound.vert", NULL});
    assert_int_not_equal(run.status, 0);
    assert_contains(run.output, "cannot convert");
}

int main(int argc, char **argv)
{
    enter_scratch_folder("drivers-shaders");
    const struct CMUnitTest tests[] = {
        DRIVER_TEST(every_variant_of_every_shader_is_valid_glsl),
        DRIVER_TEST(the_validator_notices_one_fault_among_sound_shaders),
    };
    return CANVAS_RUN(tests, argc, argv);
}
