#include "viewer.h"

#include "view_model.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define DEGREES_PER_PIXEL 0.4f
#define TANGENT_OF_HALF_FOV 0.577f
#define MARGIN 1.2f

/* A black gun, a white one and the obstacle all stand out against it. */
static const mrw_rgb background = {88, 95, 110};

viewer viewer_default(void)
{
    return (viewer){.model.scale = 1,
                    .orbit = mrw_orbit_default(),
                    .transport.speed = 1,
                    .lamp = mrw_lamp_from_preset(MRW_LAMP_NEUTRAL),
                    .sun_speed = 1,
                    .top_hue = 150,
                    .bottom_hue = 30};
}

static bool is_view_model(const char *path)
{
    const char *slash = strrchr(path, '/');
    return strncasecmp(slash ? slash + 1 : path, "v_", 2) == 0;
}

static mrw_vec3 size_of(mrw_bounds bounds)
{
    return (mrw_vec3){fmaxf(bounds.max.x - bounds.min.x, 0), fmaxf(bounds.max.y - bounds.min.y, 0),
                      fmaxf(bounds.max.z - bounds.min.z, 0)};
}

void viewer_show(viewer *self, mrw_preview *preview, const char *path, uint32_t sequence)
{
    self->model = (mrw_preview_model){.path = path, .sequence = sequence, .scale = 1};
    self->transport = (mrw_transport){.speed = self->transport.speed};
    self->weapon_view = path && is_view_model(path);
    self->orbit = mrw_orbit_default();
    viewer_frame(self, preview);
    /* Something long, such as a gun, shows most from the side. */
    mrw_vec3 size = size_of(self->bounds);
    mrw_orbit_turn(&self->orbit, size.x > 2 * size.y ? 70 : 25, 0);
}

void viewer_frame(viewer *self, mrw_preview *preview)
{
    mrw_preview_model *model = &self->model;
    if (!model->path)
        return;
    model->origin = model->angles = (mrw_vec3){0};
    model->fov = VIEW_MODEL_FOV;
    model->position = self->transport.position;
    mrw_preview_measure(preview, model, &self->bounds, NULL);
    mrw_orbit_frame(&self->orbit, self->bounds);
    self->fitted = true;

    /* Any other model than a view model was made round the origin, which is the eye. */
    mrw_vec3 middle = self->orbit.target;
    mrw_vec3 ahead = {self->orbit.distance * 0.6f - middle.x, -middle.y, -middle.z};
    model->origin = is_view_model(model->path) ? VIEW_MODEL_ORIGIN : ahead;
}

/* The library's framing allows for a sphere. This allows for a model that turns on the spot. */
static void fit(viewer *self, float aspect)
{
    mrw_vec3 size = size_of(self->bounds);
    float radius = hypotf(size.x, size.y) / 2;
    float extent = fmaxf(radius, (size.z / 2 + radius / 4) * aspect);
    if (extent > 0) {
        self->orbit.distance = MARGIN * extent / TANGENT_OF_HALF_FOV + radius / 4;
        mrw_orbit_zoom(&self->orbit, 0); /* holds it within its range */
    }
}

void viewer_turn(viewer *self, float right, float down)
{
    if (self->weapon_view)
        mrw_weapon_turn(&self->model, right * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL);
    else
        mrw_orbit_turn(&self->orbit, -right * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL);
}

void viewer_pan(viewer *self, float right, float down)
{
    if (self->weapon_view) {
        mrw_weapon_shift(&self->model, right, -down);
    } else {
        mrw_orbit_pan(&self->orbit, right, -down);
        self->fitted = false;
    }
}

void viewer_zoom(viewer *self, float steps)
{
    if (self->weapon_view) {
        mrw_weapon_zoom(&self->model, steps);
    } else {
        mrw_orbit_zoom(&self->orbit, steps);
        self->fitted = false;
    }
}

mrw_preview_camera viewer_camera(const viewer *self)
{
    return self->weapon_view ? (mrw_preview_camera){0} : mrw_orbit_camera(&self->orbit);
}

void viewer_advance(viewer *self, const mrw_sequence_info *sequence, float seconds)
{
    self->time += seconds;
    if (sequence)
        mrw_transport_advance(&self->transport, sequence, seconds);
    if (self->sun_moves)
        mrw_sun_advance(&self->lamp, self->sun_speed, seconds);
}

static mrw_preview_model placed_model(const viewer *self, float aspect)
{
    mrw_preview_model model = self->model;
    model.position = self->transport.position;
    model.team_colors = (mrw_team_colors){(uint8_t)self->top_hue, (uint8_t)self->bottom_hue};
    model.fov = stretch_fov(view_model_fov_y(model.fov, aspect), aspect);
    model.show = self->show;
    model.camera_space = self->weapon_view;
    if (!self->weapon_view)
        model.origin = model.angles = (mrw_vec3){0};
    return model;
}

static void draw_bars(mrw_preview *preview, uint32_t framebuffer, int32_t width, int32_t height)
{
    mrw_preview_scene empty = {.viewport = {0, 0, width, height},
                               .framebuffer = framebuffer,
                               .clear = true,
                               .background = {34, 36, 40}};
    mrw_preview_draw(preview, &empty, NULL);
}

bool viewer_draw(viewer *self, mrw_preview *preview, uint32_t framebuffer, int32_t width,
                 int32_t height, int32_t *hovered, mrw_error *error)
{
    /* Compare puts the stock look in a pane of its own, on the left. */
    int32_t split = self->compare ? width / 2 : 0;
    /* No player's screen is narrower than 4:3, so none shows where a view model's arms end. */
    int32_t tallest = self->weapon_view ? (width - split) * 3 / 4 + 1 : height;
    int32_t bar = height > tallest ? (height - tallest) / 2 : 0, rows = height - 2 * bar;
    if (bar > 0)
        draw_bars(preview, framebuffer, width, height);
    float aspect = (float)(width - split) / (float)rows;
    if (self->fitted)
        fit(self, aspect);
    mrw_preview_model model = placed_model(self, aspect);
    mrw_preview_scene scene = {
        .framebuffer = framebuffer,
        .clear = true,
        .background = background,
        .obstacle = self->obstacle,
        .camera = viewer_camera(self),
        .lamp = self->lamp,
        .time = self->time,
        .models = &model,
        .model_count = model.path ? 1 : 0,
        .highlight = self->has_pointer && !self->dragging,
        .pointer_x = (int32_t)self->pointer_x,
        .pointer_y = height - 1 - (int32_t)self->pointer_y,
    };
    const mrw_rectangle panes[] = {{0, bar, split, rows}, {split, bar, width - split, rows}};
    const mrw_preview_result *result = mrw_preview_get_result(preview);
    bool drawn = true;
    *hovered = NO_TEXTURE;
    for (int pane = split > 0 ? 0 : 1; pane < 2; pane++) {
        scene.viewport = panes[pane];
        scene.compare = pane == 0;
        drawn &= mrw_preview_draw(preview, &scene, error) == MRW_PREVIEW_READY;
        if (!mrw_model_is_null(result->picked_model))
            *hovered = (int32_t)result->picked_texture;
    }
    return drawn;
}
