/* Marrow poses each entity itself, where StandaloneView has the client do it. A client needs the
 * engine's private state and a world for that, and this way needs neither. */
#include "metahook/standalone_views.h"

#include "client/state.h"
#include "metahook/interfaces.h"

#include <gl_loader.h>

#include <float.h>
#include <math.h>

/* One call of RegisterStandaloneView. */
typedef struct registration {
    standalone_view *view; /* NULL once it is unregistered, until the next update */
    mrw_extra_view_id id;  /* null until the next update */
} registration;

/* The callers' calls carry no context of Marrow's. */
static struct {
    /* In the order of registration, with room for as many that have just left. */
    registration list[2 * MRW_MAX_EXTRA_VIEWS];
    uint32_t count;
    bool has_overflowed;

    client_plugin *plugin; /* NULL while detached */
    const mrw_extra_api *api;
    engine_studio_api studio;
    bool engine_renders;
    mrw_gl_api gl; /* only what set_up_gl and restore_gl call */

    mrw_extra_view_setup setup; /* of the view under way */
    bool is_drawing;
    char said[8][160];
    size_t said_count;
} self;

/* A fault comes back in every frame, so each is said once, and only the first few. */
static bool complain(const char *text)
{
    for (size_t i = 0; i < self.said_count; i++) {
        if (strncmp(self.said[i], text, sizeof *self.said - 1) == 0)
            return false;
    }
    if (self.plugin && self.said_count < COUNT_OF(self.said)) {
        snprintf(self.said[self.said_count++], sizeof *self.said, "%.159s", text);
        console_say(self.plugin, "a standalone view: %s", text);
    }
    return false;
}

/* From an entity to a pose. */

/* All that is needed to draw one entity. It lives on the stack. */
typedef struct posed_entity {
    mrw_pose_desc pose;
    mrw_team_colors colors;
    const engine_model *weapon; /* a player's, or NULL */
} posed_entity;

static bool load_model(const engine_model *model, mrw_model_id *id)
{
    if (!model || model->type != ENGINE_MODEL_IS_STUDIO)
        return complain("the entity has no studio model");
    mrw_error error;
    *id = mrw_model_load(self.api->renderer, model->name, &error);
    return !mrw_model_is_null(*id) || complain(error.message);
}

static const mrw_sequence_info *find_sequence(const mrw_pose_desc *pose)
{
    const mrw_renderer *renderer = self.api->renderer;
    const mrw_sequence_info *found =
        mrw_model_get_sequence(renderer, pose->model, pose->playback.sequence);
    return found ? found : mrw_model_get_sequence(renderer, pose->model, 0);
}

static void describe_player(int slot, posed_entity *posed)
{
    const engine_player *player = self.studio.player(slot);
    const engine_entity_state *state = self.studio.player_state(slot);
    posed->colors = (mrw_team_colors){(uint8_t)player->top_color, (uint8_t)player->bottom_color};
    if (state->weapon_model)
        posed->weapon = self.studio.model_by_index(state->weapon_model);

    mrw_pose_desc *pose = &posed->pose;
    const mrw_sequence_info *sequence = find_sequence(pose);
    for (size_t i = 0; i < COUNT_OF(pose->controllers); i++)
        pose->controllers[i] = 127;
    pose->gait_sequence = (uint32_t)state->gait_sequence;
    /* The legs are read and not advanced, since they belong to the main view. */
    if (pose->gait_sequence && sequence)
        mrw_gait_apply(&(mrw_gait){.yaw = pose->angles.y, .frame = player->gait_frame}, sequence,
                       pose->angles.x, pose);
}

static bool describe_entity(const engine_entity *entity, posed_entity *posed)
{
    if (!entity)
        return complain("the entity is NULL");
    const engine_entity_state *state = &entity->current;
    int slot = entity->index - 1;
    bool is_player = entity->is_player && slot >= 0 && slot < ENGINE_MAX_PLAYERS;
    *posed = (posed_entity){
        .pose = {.origin = entity->origin,
                 .angles = entity->angles,
                 .scale = self.plugin->in_sven_coop ? state->scale : 0,
                 .playback = {(uint32_t)state->sequence, 0, {state->blends[0], state->blends[1]}}},
        .colors = {(uint8_t)state->colors, (uint8_t)(state->colors >> 8)}};
    mrw_pose_desc *pose = &posed->pose;
    if (!load_model(is_player ? self.studio.player_model(slot) : entity->model, &pose->model))
        return false;

    for (size_t i = 0; i < COUNT_OF(pose->controllers); i++)
        pose->controllers[i] = state->controllers[i];
    const mrw_sequence_info *sequence = find_sequence(pose);
    if (sequence)
        pose->playback.frame = mrw_sequence_frame(sequence, state->cycle, state->rate,
                                                  fmaxf(self.setup.time - state->cycle_time, 0));
    if (is_player)
        describe_player(slot, posed);
    return true;
}

static bool pose_entity(const engine_entity *entity, const engine_entity *source,
                        posed_entity *posed, mrw_transform bones[MRW_MAX_BONES])
{
    posed_entity parent;
    if (!describe_entity(entity, posed) || (source && !describe_entity(source, &parent)))
        return false;
    bool follows = source && entity->current.move_type == ENGINE_MOVES_WITH_PARENT;
    return mrw_extra_api_pose(self.api, &posed->pose, follows ? &parent.pose : NULL, bones, NULL);
}

/* IStandaloneViewDrawfuncs */

static bool check_drawing(void)
{
    return self.is_drawing || complain("use the draw functions only in a triangle callback");
}

static mrw_light convert_light(const standalone_light *given)
{
    /* The interface's defaults stand in for the light of the map. */
    if (!given)
        return (mrw_light){.ambient = 96, .shade = 96};
    if (!given->enabled)
        return (mrw_light){.ambient = 255};
    mrw_light light = {(float)given->ambient, (float)given->shade, given->color, given->direction};
    /* To Marrow, zeros would be white. */
    if (light.color.x == 0 && light.color.y == 0 && light.color.z == 0)
        light.color.x = FLT_MIN;
    return light;
}

static METHOD void draw_model(void *object, const engine_entity *entity,
                              const engine_entity *source, const standalone_light *light)
{
    (void)object;
    posed_entity posed;
    mrw_transform bones[MRW_MAX_BONES];
    if (!check_drawing() || !pose_entity(entity, source, &posed, bones))
        return;
    const engine_entity_state *state = &entity->current;
    mrw_draw_desc look = {.model = posed.pose.model,
                          .bones = bones,
                          .body = (uint32_t)state->body,
                          .skin = (uint32_t)state->skin,
                          .light = convert_light(light),
                          .origin = entity->origin,
                          .render_mode = (mrw_render_mode)state->render_mode,
                          .render_amount =
                              (uint8_t)fminf(fmaxf((float)state->render_amount, 0), 255),
                          .render_color = state->render_color,
                          .glow_shell = state->render_effect == ENGINE_EFFECT_GLOW_SHELL,
                          .team_colors = posed.colors,
                          .entity = entity->index > 0 ? (uint32_t)entity->index : 0};
    mrw_extra_api_draw(self.api, NULL, NULL, &look, NULL);

    mrw_pose_desc weapon = {.origin = entity->origin, .parent = look.model, .parent_bones = bones};
    if (posed.weapon && load_model(posed.weapon, &weapon.model))
        mrw_extra_api_draw(self.api, &weapon, NULL, &look, NULL);
    /* The caller may draw by other means next, and expects the model to be there. */
    mrw_extra_views_barrier(self.api->views);
}

static METHOD bool set_up_pose(void *object, const engine_entity *entity,
                               const engine_entity *source)
{
    (void)object;
    posed_entity posed;
    if (!check_drawing() || !pose_entity(entity, source, &posed, self.studio.bones()))
        return false;
    memcpy(self.studio.light_bones(), self.studio.bones(), MRW_MAX_BONES * sizeof(mrw_transform));
    return true;
}

static METHOD void draw_through_engine(void *object, engine_entity *entity)
{
    (void)object;
    if (check_drawing())
        mrw_extra_views_draw_entity(self.api->views, entity, NULL);
}

static const standalone_draw_methods draw_methods = {draw_through_engine, draw_model,
                                                     draw_through_engine, set_up_pose};
static const standalone_draw_methods *draw_object = &draw_methods;

/* GL's state for a caller's own drawing, as the engine would have set it for the view. */

#define FIND_GL(name, type) (self.gl.name = (type)plugin_find_gl_function(self.plugin, "gl" #name))

static bool find_gl(void)
{
    return self.gl.LoadMatrixf ||
           (FIND_GL(PushAttrib, PFNGLPUSHATTRIBPROC) && FIND_GL(PopAttrib, PFNGLPOPATTRIBPROC) &&
            FIND_GL(PushMatrix, PFNGLPUSHMATRIXPROC) && FIND_GL(PopMatrix, PFNGLPOPMATRIXPROC) &&
            FIND_GL(Enable, PFNGLENABLEPROC) && FIND_GL(Disable, PFNGLDISABLEPROC) &&
            FIND_GL(Viewport, PFNGLVIEWPORTPROC) && FIND_GL(MatrixMode, PFNGLMATRIXMODEPROC) &&
            FIND_GL(LoadMatrixf, PFNGLLOADMATRIXFPROC));
}

static void push_matrix(GLenum mode, const float matrix[16])
{
    self.gl.MatrixMode(mode);
    self.gl.PushMatrix();
    self.gl.LoadMatrixf(matrix);
}

static void set_up_gl(void)
{
    const mrw_gl_api *gl = &self.gl;
    mrw_rectangle area = self.setup.viewport;
    mrw_camera camera = mrw_camera_perspective(
        &(mrw_camera_desc){.origin = self.setup.origin,
                           .angles = self.setup.angles,
                           .fov_y = self.setup.fov_y,
                           .aspect = (float)area.width / (float)area.height});
    /* Not the textures, whose state the engine keeps a copy of. */
    gl->PushAttrib(GL_COLOR_BUFFER_BIT | GL_CURRENT_BIT | GL_DEPTH_BUFFER_BIT | GL_POLYGON_BIT |
                   GL_TRANSFORM_BIT | GL_VIEWPORT_BIT);
    gl->Viewport(area.x, area.y, area.width, area.height);
    gl->Enable(GL_DEPTH_TEST);
    gl->Disable(GL_BLEND);
    gl->Disable(GL_ALPHA_TEST);
    push_matrix(GL_PROJECTION, camera.projection);
    push_matrix(GL_MODELVIEW, camera.view);
}

static void restore_gl(void)
{
    self.gl.MatrixMode(GL_PROJECTION);
    self.gl.PopMatrix();
    self.gl.MatrixMode(GL_MODELVIEW);
    self.gl.PopMatrix();
    self.gl.PopAttrib();
}

/* The callbacks of an extra view. A view may be gone by the time of any of them. */

static registration *find_registration(const standalone_view *view)
{
    for (uint32_t i = 0; view && i < self.count; i++) {
        if (self.list[i].view == view)
            return &self.list[i];
    }
    return NULL;
}

static standalone_view *find_running(void *user)
{
    const registration *found = find_registration(user);
    return found && !mrw_extra_view_is_null(found->id) ? found->view : NULL;
}

static void before(void *user)
{
    standalone_view *view = find_running(user);
    if (view)
        view->methods->before(view);
}

static void set_camera(void *user, mrw_extra_view_setup *setup)
{
    standalone_view *view = find_running(user);
    mrw_rectangle screen = setup->screen;
    engine_view asked = {.time = setup->time,
                         .viewport = {screen.x, 0, screen.width, screen.height}};
    if (view)
        view->methods->set_camera(view, &asked);
    else
        mrw_extra_views_cancel(self.api->views);

    int32_t width = asked.viewport[2], height = asked.viewport[3];
    setup->viewport = (mrw_rectangle){
        asked.viewport[0], screen.y + screen.height - asked.viewport[1] - height, width, height};
    setup->origin = asked.origin;
    setup->angles = asked.angles;
    /* The engine's default, which is 90 degrees across. */
    setup->fov_y = 2 * atan2f((float)height, (float)width) * 57.29578f;
    self.setup = *setup;
}

static void run_pass(standalone_view *view, mrw_pass_kind kind)
{
    if (!view)
        return;
    bool sets_gl = !self.engine_renders && find_gl();
    if (sets_gl)
        set_up_gl();
    self.is_drawing = true;
    if (kind == MRW_PASS_OPAQUE)
        view->methods->draw_opaque(view, &draw_object);
    else
        view->methods->draw_transparent(view, &draw_object);
    self.is_drawing = false;
    if (sets_gl)
        restore_gl();
}

static void draw_opaque(void *user)
{
    run_pass(find_running(user), MRW_PASS_OPAQUE);
}

static void draw_transparent(void *user)
{
    run_pass(find_running(user), MRW_PASS_TRANSPARENT);
}

static void after(void *user, bool complete)
{
    (void)complete;
    standalone_view *view = find_running(user);
    if (view)
        view->methods->after(view);
}

/* IStandaloneViewManager. It only keeps the list, so it is safe to call at any time. */

static METHOD void add_view(void *object, standalone_view *view)
{
    (void)object;
    if (!view || find_registration(view))
        return;
    if (self.count < COUNT_OF(self.list))
        self.list[self.count++] = (registration){.view = view};
    else
        self.has_overflowed = true;
}

static METHOD void remove_view(void *object, standalone_view *view)
{
    (void)object;
    registration *found = find_registration(view);
    if (found)
        found->view = NULL;
}

void *standalone_views_manager(void)
{
    static const standalone_manager_methods methods = {keep_object, add_view, remove_view};
    static const standalone_manager_methods *object = &methods;
    return &object;
}

static void drop_unregistered(void)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self.count; i++) {
        if (self.list[i].view)
            self.list[kept++] = self.list[i];
        else if (!mrw_extra_view_is_null(self.list[i].id))
            mrw_extra_views_remove(self.api->views, self.list[i].id, NULL);
    }
    self.count = kept;
}

void standalone_views_update(void)
{
    assert(!self.is_drawing);
    if (!self.plugin)
        return;
    if (self.has_overflowed)
        complain("too many views are registered; some are left out");
    drop_unregistered();
    for (uint32_t i = 0, count = self.count; i < count; i++) {
        registration *each = &self.list[i];
        mrw_extra_view_desc desc = {before,           set_camera, draw_opaque,
                                    draw_transparent, after,      each->view};
        if (mrw_extra_view_is_null(each->id))
            each->id = mrw_extra_api_add(self.api, &desc, NULL);
        bool is_active = each->view && each->view->methods->is_active(each->view);
        if (!mrw_extra_view_is_null(each->id))
            mrw_extra_views_set_active(self.api->views, each->id, is_active, NULL);
    }
}

void standalone_views_attach(client_plugin *plugin, const engine_studio_api *studio,
                             bool engine_renders)
{
    assert(plugin && studio && (!self.plugin || self.plugin == plugin));
    self.plugin = plugin;
    self.api = plugin_find_interface(plugin, MRW_EXTRA_API_NAME);
    self.studio = *studio;
    self.engine_renders = engine_renders;
    self.gl.LoadMatrixf = NULL;
}

void standalone_views_detach(void)
{
    self.plugin = NULL;
    for (uint32_t i = 0; i < self.count; i++)
        self.list[i].id = (mrw_extra_view_id){0};
}

void standalone_views_forget(void)
{
    memset(&self, 0, sizeof self);
}
