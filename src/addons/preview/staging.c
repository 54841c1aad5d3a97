#include "addons/preview/staging.h"

#include "addons/preview/controls.h"
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/pose/skeleton.h"

/* Keeps every sum of a corner and a size far from overflow. */
#define FARTHEST_CORNER (1 << 24)
#define MIDDLE_BLEND 127.5f

/* It just holds the sphere that mrw_orbit_frame allows for. */
#define THUMBNAIL_FOV 42.0f
#define THUMBNAIL_DIAGONAL 64.0f

static bool is_field_of_view(float fov)
{
    return fov >= 0 && fov < 180;
}

static bool is_within(int32_t value, int64_t low, int64_t high)
{
    return value >= low && value <= high;
}

bool mrw_staging_check(const mrw_preview_scene *scene, uint32_t largest_side, mrw_error *error)
{
    const mrw_rectangle *viewport = &scene->viewport;
    if (!is_within(viewport->width, 1, largest_side) ||
        !is_within(viewport->height, 1, largest_side))
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the viewport is %dx%d; each side must be 1 to %u",
                        viewport->width, viewport->height, largest_side);
    if (!is_within(viewport->x, -FARTHEST_CORNER, FARTHEST_CORNER) ||
        !is_within(viewport->y, -FARTHEST_CORNER, FARTHEST_CORNER))
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the viewport is at %d, %d, outside any target",
                        viewport->x, viewport->y);
    if (scene->clip.width < 0 || scene->clip.height < 0)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the clip has a negative size");
    if (!mrw_vec3_is_finite(scene->camera.origin) || !mrw_vec3_is_finite(scene->camera.angles) ||
        !is_field_of_view(scene->camera.fov))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the camera must be finite, with a field of view below 180");
    return true;
}

static mrw_rectangle visible_part(mrw_rectangle viewport, mrw_rectangle clip)
{
    if (clip.x == 0 && clip.y == 0 && clip.width == 0 && clip.height == 0)
        return viewport;
    int32_t left = MRW_MAX(viewport.x, clip.x), bottom = MRW_MAX(viewport.y, clip.y);
    int64_t right = MRW_MIN(viewport.x + viewport.width, (int64_t)clip.x + clip.width);
    int64_t top = MRW_MIN(viewport.y + viewport.height, (int64_t)clip.y + clip.height);
    if (right <= left || top <= bottom)
        return (mrw_rectangle){0};
    return (mrw_rectangle){left, bottom, (int32_t)(right - left), (int32_t)(top - bottom)};
}

/* The full angle of a picture that is `ratio` times as long as one of `angle`. */
static float stretched_angle(float angle, float ratio)
{
    return glm_deg(2 * atanf(tanf(glm_rad(angle) / 2) * ratio));
}

static float aspect_of(const mrw_preview_scene *scene)
{
    return (float)scene->viewport.width / (float)scene->viewport.height;
}

mrw_camera mrw_staging_camera(const mrw_preview_scene *scene, float fov)
{
    return mrw_camera_perspective(&(mrw_camera_desc){
        .origin = scene->camera.origin,
        .angles = scene->camera.angles,
        .fov_y = stretched_angle(fov, 1 / aspect_of(scene)),
        .aspect = aspect_of(scene),
        .near_plane = MRW_PREVIEW_NEAR,
        .far_plane = MRW_PREVIEW_FAR,
    });
}

mrw_scenery_view mrw_staging_view(const mrw_preview_scene *scene)
{
    mrw_scenery_view view = {
        .target = {.framebuffer = scene->framebuffer,
                   .viewport = scene->viewport,
                   .clip = visible_part(scene->viewport, scene->clip),
                   .depth_range = {0, 1}},
        .clears_color = scene->clear || scene->to_texture,
        .backdrop = !scene->hide_backdrop,
        .obstacle = scene->obstacle,
        .camera =
            mrw_staging_camera(scene, scene->camera.fov != 0 ? scene->camera.fov : MRW_ORBIT_FOV),
        .lamp = scene->lamp,
    };
    if (scene->to_texture)
        view.target.viewport = view.target.clip =
            (mrw_rectangle){0, 0, scene->viewport.width, scene->viewport.height};
    if (scene->clear && !scene->transparent) {
        const uint8_t bytes[] = {scene->background.r, scene->background.g, scene->background.b,
                                 255};
        for (int channel = 0; channel < 4; channel++)
            view.background[channel] = (float)bytes[channel] / 255;
    }
    return view;
}

/* The inputs at which each controller does nothing. At 0, a player's spine is twisted round. */
static void center_controllers(mrw_pose_desc *desc, const mrw_model *model)
{
    for (uint32_t i = 0; i < model->info.controller_count; i++) {
        const mrw_controller_info *each = &model->controllers[i].info;
        float span = each->wraps ? 360.0f / 256 * 255 : each->end - each->start;
        if (each->input < MRW_COUNT_OF(desc->controllers) && span != 0)
            desc->controllers[each->input] = -each->start * 255 / span;
    }
}

bool mrw_staging_pose(mrw_staged_pose *pose, const mrw_preview_model *entry,
                      const mrw_preview_model *place, const mrw_staged_pose *carrier,
                      mrw_error *error)
{
    const mrw_model *model = pose->model;
    if (!mrw_vec3_is_finite(place->origin) || !mrw_vec3_is_finite(place->angles) ||
        !isfinite(place->scale) || !is_field_of_view(place->fov))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "%s: its place and scale must be finite, and its field of view below 180",
                        model->info.path);
    mrw_pose_desc desc = {
        .origin = place->origin,
        .angles = place->angles,
        .scale = place->scale,
        .mirrored = place->mirrored,
        .playback = {.sequence = entry->sequence < model->info.sequence_count ? entry->sequence : 0,
                     .blends = {MIDDLE_BLEND, MIDDLE_BLEND}},
        .parent_bones = carrier ? carrier->bones : NULL,
    };
    if (model->info.sequence_count > 0) {
        uint32_t frame_count = model->sequences[desc.playback.sequence].info.frame_count;
        desc.playback.frame = mrw_clamp(entry->position, 0, 1) * (float)(frame_count - 1);
        /* Nobody chose sequence 0, so its missing file must not hide the model. */
        desc.at_rest = desc.playback.sequence == 0 && model->sequences[0].info.error;
    }
    center_controllers(&desc, model);
    return mrw_pose_skeleton(model, carrier ? carrier->model : NULL, &desc, pose->bones, error);
}

void mrw_staging_move(mrw_staged_pose *pose, const mrw_transform *by)
{
    for (uint32_t i = 0; i < pose->model->info.bone_count; i++)
        pose->bones[i] = mrw_transform_multiply(by, &pose->bones[i]);
}

void mrw_staging_thumbnail(mrw_staged_pose *pose, mrw_preview_scene *scene)
{
    /* At one size, neither a cartridge nor a sky is cut by the near or the far plane. */
    mrw_model_rest_pose(pose->model, pose->bones);
    mrw_bounds bounds = mrw_bound_vertices(pose->model, pose->bones, 0);
    float scale = THUMBNAIL_DIAGONAL / glm_vec3_distance(MRW_XYZ(bounds.min), MRW_XYZ(bounds.max));
    if (isnormal(scale))
        mrw_staging_move(pose, &(mrw_transform){{{scale}, {0, scale}, {0, 0, scale}}});

    /* At rest, some models face +X and most face -Y. */
    mrw_orbit orbit = mrw_orbit_default();
    mrw_orbit_turn(&orbit, -50, 0);
    mrw_orbit_frame(&orbit, mrw_bound_vertices(pose->model, pose->bones, 0));
    scene->camera = mrw_orbit_camera(&orbit);
    scene->camera.fov = stretched_angle(THUMBNAIL_FOV, MRW_MAX(aspect_of(scene), 1));
}
