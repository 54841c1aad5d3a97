#include "game.h"

#include "../proxy/check.h"
#include "../windows/bitmap_context.h"
#include "abi/view.h"

#include <marrow/marrow.h>
#include <samples.h>

#include <stdlib.h>

#include <GL/gl.h>

game_state game;

static sample_files soldier;
static GLuint red_skin;
static mrw_transform standing[MRW_MAX_BONES];
static engine_studio_api client_studio; /* the client's copy */

/* The engine's tables. */

static uint8_t *load_file(const char *path, int storage, int *size)
{
    (void)storage;
    char located[300];
    snprintf(located, sizeof located, "valve/%s", path);
    FILE *file = fopen(located, "rb");
    if (!file)
        return NULL;
    uint8_t *bytes = malloc(1 << 20);
    CHECK(bytes, path);
    *size = (int)fread(bytes, 1, 1 << 20, file);
    fclose(file);
    return bytes;
}

static const char *game_directory(void)
{
    return "valve";
}

static engine_variable *register_variable(const char *name, const char *value, int flags)
{
    static engine_variable variables[256];
    static size_t count;
    CHECK(count < 256, name);
    variables[count] = (engine_variable){name, value, (uint32_t)flags, strtof(value, NULL), NULL};
    return &variables[count++];
}

static int plays_demo(void)
{
    return game.plays_demo;
}

static engine_entity *entity_by_index(int index)
{
    return index == 1 ? &game.entities[1] : NULL;
}

static engine_entity *current_entity(void)
{
    return game.current_entity;
}

static engine_entity *view_entity(void)
{
    static engine_entity none;
    return &none;
}

static mrw_mdl_header *model_data(engine_model *model)
{
    CHECK(model == &game.soldier, model->name);
    return (void *)soldier.files[0].data;
}

static engine_model *model_by_index(int index)
{
    return index == 7 ? &game.weapon : NULL;
}

static engine_model *player_model(int slot)
{
    return slot == 0 ? &game.soldier : NULL;
}

static engine_player *player(int slot)
{
    static engine_player info = {.top_color = 150, .bottom_color = 150};
    return slot == 0 ? &info : NULL;
}

static engine_entity_state *player_state(int slot)
{
    return slot == 0 ? &game.player_state : NULL;
}

static void get_times(int *frame, double *now, double *before)
{
    *frame = game.frames;
    *now = *before = 1;
}

static mrw_transform *bones(void)
{
    return game.bones;
}

static mrw_transform *light_bones(void)
{
    return game.light_bones;
}

static int is_hardware(void)
{
    return 1;
}

static void set_up_skin(void *header, int texture)
{
    (void)header, (void)texture;
    glBindTexture(GL_TEXTURE_2D, red_skin);
}

static void draw_points(void)
{
    game.engine_parts++;
}

/* The engine's private functions. */

static void set_up_gl(const engine_view *view)
{
    const int32_t *area = view->viewport;
    double aspect = (double)area[3] / area[2];
    glViewport(area[0], SCREEN_HEIGHT - area[1] - area[3], area[2], area[3]);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-4, 4, -4 * aspect, 4 * aspect, 4, 4096);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glRotatef(-90, 1, 0, 0);
    glRotatef(90 - view->angles.y, 0, 0, 1);
    glTranslatef(-view->origin.x, -view->origin.y, -view->origin.z);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glClear(GL_DEPTH_BUFFER_BIT);
}

/* As a client draws a model, through its copy of the table. */
static void draw_soldier(void)
{
    const engine_studio_api *api = &client_studio;
    engine_lighting lighting = {255, 0, {1, 1, 1}, &(mrw_vec3){0, 0, -1}};
    game.current_entity = &game.entities[1];
    mrw_mdl_header *header = api->model_data(&game.soldier);
    api->set_header(header);
    api->set_render_model(&game.soldier);
    memcpy(game.bones, standing, sizeof standing);
    memcpy(game.light_bones, standing, sizeof standing);
    api->set_up_lighting(&lighting);
    api->set_up_renderer(MRW_RENDER_NORMAL);
    for (int i = 0; i < header->body_parts.count; i++) {
        void *part, *submodel;
        api->set_up_model(i, &part, &submodel);
        api->draw_points();
    }
    api->restore_renderer();
    game.current_entity = NULL;
}

static void render_view(void)
{
    if (game.state != ENGINE_GOLDSRC_IS_ACTIVE || game.signon != ENGINE_SIGNON_IS_DONE)
        return;
    engine_view view = {.viewport = {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}};
    game.client.V_CalcRefdef(&view);
    CHECK(game.world && game.entities[0].model, "the engine needs a world");
    set_up_gl(&view);
    if (!view.only_client_draws) {
        glClear(GL_COLOR_BUFFER_BIT);
        draw_soldier();
    }
    game.client.HUD_DrawNormalTriangles();
    game.client.HUD_DrawTransparentTriangles();
}

static int entity_blend(void *entity)
{
    return ((engine_entity *)entity)->current.render_amount;
}

static void draw_brush(void *entity)
{
    CHECK(game.current_entity == entity && game.blend == 1, "a brush");
    game.last_brush = entity;
}

static void draw_sprite(void *entity)
{
    CHECK(game.current_entity == entity && game.blend > 0.19f && game.blend < 0.21f, "a sprite");
    game.last_sprite = entity;
}

void *game_find_symbol(const char *name)
{
    const struct {
        const char *name;
        uintptr_t address;
    } symbols[] = {{"cls.state", (uintptr_t)&game.state},
                   {"cls.signon", (uintptr_t)&game.signon},
                   {"cl_worldmodel", (uintptr_t)&game.world},
                   {"r_worldentity", (uintptr_t)&game.entities[0]},
                   {"currententity", (uintptr_t)&game.current_entity},
                   {"r_blend", (uintptr_t)&game.blend},
                   {"r_entorigin", (uintptr_t)&game.sprite_origin},
                   {"V_RenderView", (uintptr_t)render_view},
                   {"CL_FxBlend", (uintptr_t)entity_blend},
                   {"R_DrawBrushModel", (uintptr_t)draw_brush},
                   {"R_DrawSpriteModel", (uintptr_t)draw_sprite}};
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        if (strcmp(symbols[i].name, name) == 0)
            return (void *)symbols[i].address;
    }
    return NULL;
}

/* The client. */

static int accept_call(void)
{
    return 1;
}

static int take_studio_table(int version, void *drawing, void *studio)
{
    (void)version, (void)drawing;
    client_studio = *(engine_studio_api *)studio;
    return 1;
}

static void calculate_view(void *view)
{
    ((engine_view *)view)->origin = (mrw_vec3){64, 0, 36};
    ((engine_view *)view)->angles.y = 180;
    game.client_views++;
}

/* The game's life. */

static void save(const char *path, const sample_files *model)
{
    mrw_error error;
    CHECK(mrw_replace_file(path, model->files[0].data, model->files[0].size, &error),
          error.message);
}

static void make_context(void)
{
    make_bitmap_context(SCREEN_WIDTH, SCREEN_HEIGHT);
    glGenTextures(1, &red_skin);
    glBindTexture(GL_TEXTURE_2D, red_skin);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, "\xFF\0\0\xFF");
}

void game_install(void)
{
    sample_files weapon = sample_weapon(0);
    soldier = sample_player(0);
    CreateDirectoryA("valve/models", NULL);
    save("valve/models/soldier.mdl", &soldier);
    save("valve/models/weapon.mdl", &weapon);
    sample_files_free(&weapon);

    mrw_error error;
    mrw_renderer *poser = mrw_renderer_create(&(mrw_renderer_desc){.directory = "valve"}, &error);
    mrw_pose_desc pose = {.model = mrw_model_load(poser, "models/soldier.mdl", &error)};
    CHECK(mrw_pose_evaluate(poser, &pose, standing, &error), error.message);
    mrw_renderer_destroy(poser);
    make_context();
}

static void fill_tables(void)
{
    static const engine_demo_api demos = {.is_playing = plays_demo};
    fake_engine_reset();
    engine_client_api *engine = &fake_engine.client;
    engine->load_file = load_file;
    engine->free_file = free;
    engine->game_directory = game_directory;
    engine->register_variable = register_variable;
    engine->entity_by_index = entity_by_index;
    engine->demos = &demos;

    engine_studio_api *studio = (engine_studio_api *)&fake_studio;
    studio->model_data = model_data;
    studio->model_by_index = model_by_index;
    studio->current_entity = current_entity;
    studio->view_entity = view_entity;
    studio->player = player;
    studio->player_state = player_state;
    studio->player_model = player_model;
    studio->get_times = get_times;
    studio->bones = bones;
    studio->light_bones = light_bones;
    studio->is_hardware = is_hardware;
    studio->set_up_skin = set_up_skin;
    studio->draw_points = draw_points;
}

void game_reset(void)
{
    game = (game_state){.render_view = render_view,
                        .soldier = {"models/soldier.mdl", .type = ENGINE_MODEL_IS_STUDIO},
                        .weapon = {"models/weapon.mdl", .type = ENGINE_MODEL_IS_STUDIO},
                        .brush = {"*1", .type = ENGINE_MODEL_IS_BRUSH},
                        .sprite = {"sprites/dot.spr", .type = ENGINE_MODEL_IS_SPRITE},
                        .entities[1] = {.index = 1, .model = &game.soldier},
                        .state = 1};
    fill_tables();
    for (size_t i = 0; i < CLIENT_GOLDSRC_COUNT; i++)
        game.client.functions[i] = (engine_function)accept_call;
    game.client.V_CalcRefdef = calculate_view;
    game.client.HUD_GetStudioModelInterface = take_studio_table;
}

void game_start_client(void)
{
    CHECK(game.client.Initialize(&fake_engine.client, 7), "Initialize");
    game.client.HUD_Init();
    CHECK(game.client.HUD_GetStudioModelInterface(1, NULL, &fake_studio), "the studio table");
}

void game_load_map(void)
{
    game.client.HUD_VidInit();
    game.world = game.entities[0].model = &game.brush;
    game.state = ENGINE_GOLDSRC_IS_ACTIVE;
    game.signon = ENGINE_SIGNON_IS_DONE;
}

void game_play_frame(void)
{
    game.frames++;
    caller_journal[0] = '\0';
    glViewport(0, 0, SCREEN_WIDTH, SCREEN_HEIGHT);
    glClear(GL_COLOR_BUFFER_BIT);
    game.client.HUD_Frame(0.01);
    game.render_view();
    if (game.world)
        game.client.HUD_Redraw(1, 0);
    CHECK(glGetError() == GL_NO_ERROR, "GL");
}
