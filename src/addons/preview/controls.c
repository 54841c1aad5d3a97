/* Cameras, lamps and playback, as a pointer and a clock move them. */
#include "addons/preview/preview.h"
#include "core/base/geometry.h"

#define DRAG_PIXELS 4.0f
#define ZOOM_PER_STEP 0.12f
#define PAN_PER_PIXEL 0.002f
#define SHIFT_PER_PIXEL 0.02f
#define STEEPEST_PITCH 89.0f
#define FRAMING_DISTANCE 2.8f
#define EMPTY_HALF_DIAGONAL 24.0f
#define LONGEST_STEP 0.1f
#define SUN_DEGREES_PER_SECOND 15.0f
#define LOWEST_SUN 5.0f
#define HIGHEST_SUN 80.0f

static float finite_or_zero(float value)
{
    return isfinite(value) ? value : 0;
}

/* To 0 and up to, but not including, `period`. */
static float wrap(float value, float period)
{
    float rest = fmodf(finite_or_zero(value), period);
    rest += rest < 0 ? period : 0;
    return rest < period ? rest : 0;
}

static float zoomed(float value, float steps, float low, float high)
{
    return mrw_clamp(value * expf(-ZOOM_PER_STEP * finite_or_zero(steps)), low, high);
}

bool mrw_pointer_is_dragging(float right, float up)
{
    return right * right + up * up >= DRAG_PIXELS * DRAG_PIXELS;
}

mrw_transform mrw_preview_camera_place(const mrw_preview_camera *camera)
{
    return mrw_transform_from_degrees(camera->origin, camera->angles.x, camera->angles.y,
                                      camera->angles.z);
}

mrw_orbit mrw_orbit_default(void)
{
    return (mrw_orbit){.pitch = 15, .distance = FRAMING_DISTANCE * EMPTY_HALF_DIAGONAL};
}

void mrw_orbit_frame(mrw_orbit *orbit, mrw_bounds bounds)
{
    float half_diagonal = glm_vec3_distance(MRW_XYZ(bounds.min), MRW_XYZ(bounds.max)) / 2;
    vec3 center = {0};
    if (bounds.min.x <= bounds.max.x && isfinite(half_diagonal))
        glm_vec3_center(MRW_XYZ(bounds.min), MRW_XYZ(bounds.max), center);
    else
        half_diagonal = EMPTY_HALF_DIAGONAL;
    orbit->target = mrw_vec3_from(center);
    orbit->distance =
        mrw_clamp(FRAMING_DISTANCE * half_diagonal, MRW_PREVIEW_NEAR, MRW_PREVIEW_FAR);
}

void mrw_orbit_turn(mrw_orbit *orbit, float yaw, float pitch)
{
    orbit->yaw = wrap(orbit->yaw + finite_or_zero(yaw), 360);
    orbit->pitch = mrw_clamp(orbit->pitch + finite_or_zero(pitch), -STEEPEST_PITCH, STEEPEST_PITCH);
}

void mrw_orbit_zoom(mrw_orbit *orbit, float steps)
{
    orbit->distance = zoomed(orbit->distance, steps, MRW_PREVIEW_NEAR, MRW_PREVIEW_FAR);
}

static mrw_preview_camera camera_at_target(const mrw_orbit *orbit)
{
    return (mrw_preview_camera){orbit->target, {orbit->pitch, orbit->yaw + 180, 0}, MRW_ORBIT_FOV};
}

/* The point that lies at `offset` from the target, in the camera's own axes. */
static mrw_vec3 from_target(const mrw_orbit *orbit, mrw_vec3 offset)
{
    mrw_preview_camera camera = camera_at_target(orbit);
    mrw_transform place = mrw_preview_camera_place(&camera);
    return mrw_transform_point(&place, offset);
}

void mrw_orbit_pan(mrw_orbit *orbit, float right, float up)
{
    float units = PAN_PER_PIXEL * orbit->distance;
    orbit->target = from_target(
        orbit, (mrw_vec3){0, finite_or_zero(right) * units, -finite_or_zero(up) * units});
}

mrw_preview_camera mrw_orbit_camera(const mrw_orbit *orbit)
{
    mrw_preview_camera camera = camera_at_target(orbit);
    camera.origin = from_target(orbit, (mrw_vec3){-orbit->distance, 0, 0});
    return camera;
}

void mrw_weapon_turn(mrw_preview_model *model, float yaw, float pitch)
{
    model->angles.x = wrap(model->angles.x + finite_or_zero(pitch), 360);
    model->angles.y = wrap(model->angles.y + finite_or_zero(yaw), 360);
}

void mrw_weapon_shift(mrw_preview_model *model, float right, float up)
{
    model->origin.y -= SHIFT_PER_PIXEL * finite_or_zero(right);
    model->origin.z += SHIFT_PER_PIXEL * finite_or_zero(up);
}

void mrw_weapon_zoom(mrw_preview_model *model, float steps)
{
    model->fov = zoomed(model->fov != 0 ? model->fov : MRW_WEAPON_FOV, steps, 40, 140);
}

static float speed_within(float speed, float fastest)
{
    return finite_or_zero(speed) != 0 ? mrw_clamp(speed, 0.25f, fastest) : 1;
}

void mrw_transport_advance(mrw_transport *transport, const mrw_sequence_info *sequence,
                           float seconds)
{
    if (!transport->playing || !sequence || sequence->frame_count < 2)
        return;
    float frames = mrw_clamp(finite_or_zero(seconds), 0, LONGEST_STEP) *
                   speed_within(transport->speed, 2) * finite_or_zero(sequence->fps);
    transport->position =
        wrap(transport->position + frames / (float)(sequence->frame_count - 1), 1);
}

mrw_lamp mrw_lamp_from_preset(mrw_lamp_preset preset)
{
    const mrw_vec3 white = {1, 1, 1};
    switch (preset) {
    case MRW_LAMP_AMBIENT:
        return (mrw_lamp){0, 90, 1, 0, white};
    case MRW_LAMP_GRAZING:
        return (mrw_lamp){0, 0, 0.15f, 0.85f, white};
    default:
        return (mrw_lamp){0, 90, 0.5f, 0.5f, white};
    }
}

mrw_lamp mrw_lamp_resolve(const mrw_lamp *lamp)
{
    bool white = mrw_vec3_is_zero(lamp->color);
    if (white && lamp->azimuth == 0 && lamp->elevation == 0 && lamp->ambient == 0 &&
        lamp->directional == 0)
        return mrw_lamp_from_preset(MRW_LAMP_NEUTRAL);
    vec3 color;
    for (int channel = 0; channel < 3; channel++)
        color[channel] = white ? 1 : mrw_clamp(MRW_XYZ(lamp->color)[channel], 0, 1);
    return (mrw_lamp){wrap(lamp->azimuth, 360), mrw_clamp(lamp->elevation, -90, 90),
                      mrw_clamp(lamp->ambient, 0, 1), mrw_clamp(lamp->directional, 0, 1),
                      mrw_vec3_from(color)};
}

mrw_light mrw_lamp_light(const mrw_lamp *lamp)
{
    mrw_lamp lit = mrw_lamp_resolve(lamp);
    float azimuth = glm_rad(lit.azimuth), elevation = glm_rad(lit.elevation);
    return (mrw_light){
        .ambient = roundf(128 * lit.ambient),
        .shade = roundf(255 * lit.directional),
        .color = lit.color,
        .direction = {-cosf(elevation) * cosf(azimuth), -cosf(elevation) * sinf(azimuth),
                      -sinf(elevation)},
    };
}

mrw_vec3 mrw_lamp_bearing(const mrw_lamp *lamp, const mrw_preview_camera *camera)
{
    mrw_vec3 travel = mrw_lamp_light(lamp).direction;
    mrw_transform place = mrw_preview_camera_place(camera);
    vec3 along; /* forward, left and up */
    for (int axis = 0; axis < 3; axis++)
        along[axis] = place.rows[0][axis] * travel.x + place.rows[1][axis] * travel.y +
                      place.rows[2][axis] * travel.z;
    return (mrw_vec3){along[1], -along[2], along[0]};
}

void mrw_sun_start(mrw_lamp *lamp)
{
    *lamp = mrw_lamp_resolve(lamp);
    if (lamp->elevation < LOWEST_SUN || lamp->elevation > HIGHEST_SUN)
        lamp->elevation = 35;
}

void mrw_sun_advance(mrw_lamp *lamp, float speed, float seconds)
{
    *lamp = mrw_lamp_resolve(lamp);
    float turn = finite_or_zero(SUN_DEGREES_PER_SECOND * speed_within(speed, 4) * seconds);
    lamp->azimuth = wrap(lamp->azimuth + turn, 360);
    lamp->elevation = mrw_clamp(lamp->elevation, LOWEST_SUN, HIGHEST_SUN);
}
