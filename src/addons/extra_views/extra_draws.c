/* What an extra view's callbacks draw with. */
#include "addons/extra_views/extra_views.h"
#include "core/base/base.h"
#include "core/base/geometry.h"

/* A view that has ended says why by itself, so its later draws are not logged. */
static bool check_drawing(mrw_extra_views *views, mrw_error *error)
{
    if (!views->turn.is_drawing)
        return mrw_extra_refuse(views, MRW_ERROR_MISUSE,
                                "draw only in the opaque and transparent callbacks", error);
    return mrw_extra_may_go_on(views) || MRW_FAIL(error, MRW_ERROR_CANCELLED, "the view has ended");
}

void mrw_extra_views_barrier(mrw_extra_views *views)
{
    mrw_extra_turn *turn = &views->turn;
    if (turn->pass_is_open && mrw_extra_may_go_on(views))
        mrw_end_pass(views->renderer, &turn->failure);
    turn->pass_is_open = false;
}

bool mrw_extra_views_pose_sized(mrw_extra_views *views, const mrw_pose_desc *pose,
                                const mrw_pose_desc *bone_source, size_t pose_size,
                                mrw_transform *bones, mrw_error *error)
{
    mrw_error cause;
    mrw_pose_desc follower;
    mrw_transform source_bones[MRW_MAX_BONES];
    mrw_read_descriptor(&follower, sizeof follower, pose, pose_size);
    if (bone_source) {
        if (!mrw_pose_evaluate_sized(views->renderer, bone_source, pose_size, source_bones,
                                     &cause)) {
            mrw_locate_error(&cause, "the bone source");
            return mrw_extra_report(views, &cause, error);
        }
        follower.parent = bone_source->model;
        follower.parent_bones = source_bones;
    }
    return mrw_pose_evaluate(views->renderer, &follower, bones, &cause) ||
           mrw_extra_report(views, &cause, error);
}

static bool is_set(const mrw_light *light)
{
    return light->ambient != 0 || light->shade != 0 || !mrw_vec3_is_zero(light->color) ||
           !mrw_vec3_is_zero(light->direction);
}

static mrw_light choose_light(const mrw_light *of_draw, const mrw_light *of_view)
{
    mrw_light light = is_set(of_draw) ? *of_draw : *of_view;
    /* Onto the front of a model that has not been turned. */
    if (is_set(&light) && mrw_vec3_is_zero(light.direction))
        light.direction.x = -1;
    return light;
}

bool mrw_extra_views_draw_sized(mrw_extra_views *views, const mrw_pose_desc *pose,
                                const mrw_pose_desc *bone_source, size_t pose_size,
                                const mrw_draw_desc *look, size_t look_size, mrw_error *error)
{
    mrw_extra_turn *turn = &views->turn;
    mrw_transform bones[MRW_MAX_BONES];
    if (!check_drawing(views, error) ||
        (pose && !mrw_extra_views_pose_sized(views, pose, bone_source, pose_size, bones, error)))
        return false;

    mrw_draw_desc draw;
    mrw_read_descriptor(&draw, sizeof draw, look, look_size);
    draw.light = choose_light(&draw.light, &turn->setup.light);
    if (pose) {
        draw.model = pose->model;
        draw.bones = bones;
        draw.origin = (bone_source ? bone_source : pose)->origin;
    }
    mrw_error cause;
    if (!turn->pass_is_open)
        turn->pass_is_open = mrw_begin_pass(views->renderer, &turn->pass, &cause);
    return (turn->pass_is_open && mrw_draw(views->renderer, &draw, &cause)) ||
           mrw_extra_report(views, &cause, error);
}

bool mrw_extra_views_draw_entity(mrw_extra_views *views, void *entity, mrw_error *error)
{
    if (!check_drawing(views, error))
        return false;
    if (!views->host.draw_entity)
        return mrw_extra_refuse(views, MRW_ERROR_UNSUPPORTED,
                                "this host cannot draw its brushes and sprites in a view", error);
    mrw_extra_views_barrier(views);
    mrw_error cause = {MRW_ERROR_MISUSE, "the host refused the entity"};
    return views->host.draw_entity(views->host.user, entity, &cause) ||
           mrw_extra_report(views, &cause, error);
}
