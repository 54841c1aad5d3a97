#include "plugin/play.h"

#include <stdio.h>
#include <stdlib.h>

play_state play;

static void receive(engine_call call)
{
    static const plugin_stage before[CALL_REDRAW + 1] = {
        [CALL_VIEW] = PLUGIN_VIEW,
        [CALL_NORMAL_TRIANGLES] = PLUGIN_OPAQUE_DONE,
        [CALL_TRANSPARENT_TRIANGLES] = PLUGIN_TRANSPARENT_DONE,
        [CALL_REDRAW] = PLUGIN_VIEW_DONE};
    if (call <= CALL_REDRAW)
        plugin_reach(play.plugin, before[call]);
    if (call == CALL_STUDIO_EVENT)
        plugin_pause(play.plugin);
    if (play.on_call)
        play.on_call(call);
    if (call == CALL_STUDIO_EVENT)
        plugin_resume(play.plugin);
    if (call == CALL_NORMAL_TRIANGLES)
        plugin_reach(play.plugin, PLUGIN_TRANSPARENT);
    if (call == CALL_TRANSPARENT_TRIANGLES)
        plugin_reach(play.plugin, PLUGIN_ENTITIES_DONE);
    if (call == CALL_REDRAW)
        plugin_reach(play.plugin, PLUGIN_HUD_DONE);
}

static void add_entity(const engine_entity *entity)
{
    plugin_add_entity(play.plugin, entity);
}

static void count_engine_part(const char *what)
{
    play.engine_parts += strcmp(what, "part") == 0;
}

static mrw_offscreen *create_context(void)
{
    mrw_offscreen_desc desc = {.width = PLAY_SIDE,
                               .height = PLAY_SIDE,
                               .samples = play.options.samples,
                               .profile = MRW_GL_PROFILE_COMPATIBILITY};
    mrw_offscreen *offscreen = mrw_offscreen_create(&desc, &test_error);
    assert_ok(offscreen);
    return offscreen;
}

static void start_client(void)
{
    engine_client_api client_api = play_make_client_api();
    engine_render_api render_api = play_make_render_api();
    play.plugin = plugin_create(&client_api);
    engine.client_triangles =
        *(engine_triangle_api *)plugin_patch_triangle_api(play.plugin, &engine.triangles);
    if (play.options.host == MRW_SHADING_XASH3D)
        plugin_take_render_api(play.plugin, &render_api);
    plugin_register_controls(play.plugin);
    engine_sven_coop_studio_api studio = {.common = engine.studio};
    engine.client_studio = *(engine_studio_api *)plugin_patch_studio_api(play.plugin, &studio);
    plugin_reset_video(play.plugin);
}

void play_open(play_options options)
{
    /* A test that failed has left its own behind. */
    plugin_destroy(play.plugin);
    memset(&play, 0, sizeof play);
    play.options = options;
    play.level = "";
    play.players = "p";
    char name[64];
    snprintf(name, sizeof name, "plugin_%s/valve", play_program);
    snprintf(play.folder, sizeof play.folder, "%s", test_scratch_folder(name));

    model_engine_open(options.host, create_context());
    engine.call = receive;
    engine.will_draw = count_engine_part;
    engine.add_entity = add_entity;
    if (options.host == MRW_SHADING_XASH3D) {
        model_engine_set("host_ver", "4000 0.21");
        model_engine_set("r_refdll_loaded", options.renderer ? options.renderer : "gl");
    }
    start_client();
    if (options.stays_in_menu)
        return;
    play_connect();
    play_frame(NULL, 0);
}

void play_close(void)
{
    mrw_offscreen *offscreen = engine.offscreen;
    plugin_destroy(play.plugin);
    play.plugin = NULL;
    assert_int_equal(engine.gl.GetError(), GL_NO_ERROR);
    assert_int_equal(play.open_files, 0);
    model_engine_close();
    mrw_offscreen_destroy(offscreen);
}

void play_connect(void)
{
    play.connected = true;
    play.level = "";
    plugin_reset_video(play.plugin);
    play.level = "maps/room.bsp";
}

void play_disconnect(void)
{
    play.connected = play.in_demo = false;
    play.level = "";
}

void play_restart_video(void)
{
    mrw_offscreen *old = engine.offscreen, *next = create_context();
    mrw_offscreen_destroy(old);
    assert_ok(mrw_offscreen_make_current(next, &test_error));
    model_engine_move_to(next);
    plugin_reset_video(play.plugin);
}

void play_frame(scene_entity *entities, size_t count)
{
    play.engine_parts = 0;
    plugin_begin_frame(play.plugin);
    model_engine_frame(entities, count);
}

void play_idle_frame(void)
{
    plugin_begin_frame(play.plugin);
    /* Xash3D draws the HUD behind its menu, but no view. */
    if (*play.level)
        receive(CALL_REDRAW);
}

size_t play_count(const char *text, const char *words)
{
    size_t count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

play_picture play_look(void)
{
    play_picture picture;
    mrw_offscreen_read(engine.offscreen, (uint8_t *)picture.rgba);
    return picture;
}

size_t play_difference(const play_picture *a, const play_picture *b)
{
    size_t count = 0;
    for (int y = 0; y < PLAY_SIDE; y++) {
        for (int x = 0; x < PLAY_SIDE; x++) {
            const uint8_t *p = a->rgba[y][x], *q = b->rgba[y][x];
            count += abs(p[0] - q[0]) > 4 || abs(p[1] - q[1]) > 4 || abs(p[2] - q[2]) > 4;
        }
    }
    return count;
}

void play_write(const char *name, const char *text)
{
    test_write_file(play.folder, name, text, strlen(text));
}

const char *play_path(const char *name)
{
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", play.folder, name);
    return path;
}

const char *play_read(const char *name, size_t *size)
{
    static char bytes[1 << 20];
    FILE *file = fopen(play_path(name), "rb");
    if (!file)
        return NULL;
    size_t length = fread(bytes, 1, sizeof bytes - 1, file);
    fclose(file);
    bytes[length] = '\0';
    if (size)
        *size = length;
    return bytes;
}
