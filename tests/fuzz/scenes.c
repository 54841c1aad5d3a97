/* The command line's scene files, through to drawing. */
#include "fuzz.h"

#include <scene.h>

#define LIGHTING "'lighting': {'ambient': 90, 'shade': 160, 'direction': [-1, 0, -1]"
#define STAGE                                                                                      \
    "{'version': 1, 'size': [64, 48], 'background': [1, 2, 3], 'camera': {'origin': [90, 0, 9],"   \
    "'angles': [0, 180, 0], 'fov_y': 45, 'near': 4, 'far': 999},"

static void write_seeds(void)
{
    FUZZ_SEED(fuzz_text(STAGE "'entities': [{'model': 'a.mdl', " LIGHTING "}}]}"));
    FUZZ_SEED(fuzz_text(
        STAGE "'order': 'engine', 'entities': [{'model': 'a.mdl', 'presets': ['p.mat:a'], " LIGHTING
              "}}]}"));
    FUZZ_SEED(fuzz_text(
        STAGE "'gamma': {'gamma': 2, 'texgamma': 2, 'lightgamma': 2, 'brightness': 1}, 'time': 3,"
              "'fog': {'mode': 'linear', 'color': [9, 9, 9], 'start': 1, 'end': 99, 'density': 1},"
              "'entity_lights': [{'origin': [1, 2, 3], 'radius': 50, 'color': [255, 0, 0]}],"
              "'entities': [{'model': 'a.mdl', 'origin': [1, 2, 3], 'angles': [0, 30, 0],"
              "'scale': 2, 'mirrored': true, 'sequence': 'idle', 'frame': 1.5, 'blending': [9, 9],"
              "'controllers': [1, 2, 3, 4], 'mouth': 9, 'gait_sequence': 1, 'gait_frame': 2,"
              "'previous': {'weight': 0.5, 'sequence': 0, 'frame': 1}, " LIGHTING
              ", 'color': [1, 0, 1]}, 'materials': {'*': {'program': 'studio'}, 'masked': {"
              "'program': 'studio', 'params': {'uOutlineWidth': 2, 'uGlowStrength': 1}}}},"
              "{'model': 'a.mdl', 'presets': [], 'follow': 0, 'body': 1, 'skin': 1, 'top_color': 9,"
              "'bottom_color': 9, 'render_mode': 'additive', 'render_amount': 99,"
              "'render_fx': 'glow_shell', 'render_color': [1, 2, 3], " LIGHTING "}}]}"));
}

static void draw(const scene *stage, test_host *host)
{
    mrw_pass_desc pass = stage->pass;
    pass.camera = mrw_camera_perspective(&stage->camera);
    pass.viewport = (mrw_rectangle){0, 0, (int32_t)stage->size[0], (int32_t)stage->size[1]};
    assert_ok(mrw_set_gamma(host->renderer, stage->gamma, &test_error));
    if (!SUCCEEDS(mrw_begin_pass(host->renderer, &pass, &test_error)))
        return;
    for (uint32_t i = 0; i < stage->entity_count; i++)
        assert_ok(mrw_draw(host->renderer, &stage->entities[i].draw, &test_error));
    SUCCEEDS(mrw_end_pass(host->renderer, &test_error));
}

static void run(test_host *host)
{
    const char *path = fuzz_write_file("scene.json", &host->files.files[0]);
    scene stage;
    if (read_scene_file(&stage, path)) {
        /* The models are then asked of the host. */
        stage.path = "scene.json";
        test_host_serve(host, test_write_meshes("a.mdl", "omca"));
        if (load_scene_models(&stage, &(cli_host){.renderer = host->renderer}) &&
            pose_scene(&stage, host->renderer))
            draw(&stage, host);
    }
    free_scene(&stage);
    release_kept();
    mrw_set_connected(host->renderer, false); /* as it was before any preset */
}

const fuzz_target fuzz_scenes = {"scenes", {{"scene.json", FUZZ_JSON}}, write_seeds, run, true};
