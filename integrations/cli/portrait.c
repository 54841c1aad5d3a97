#include "portrait.h"

#include "animation.h"
#include "view_model.h"

#include <cglm/cglm.h>

#define DEFAULT_SIDE 512u
#define SECONDS_PER_TURN 4.0
#define SHOTS_PER_SECOND 25

void read_view_option(portrait *wanted)
{
    const char *text = option("view");
    if (!text)
        return;
    char *comma, *end = NULL;
    float round = strtof(text, &comma);
    float above = comma > text && *comma == ',' ? strtof(comma + 1, &end) : 0;
    if (!end || end == comma + 1 || *end || !(fabsf(round) <= 360 && fabsf(above) <= 90))
        die_of_usage("--view is \"%s\"; it takes degrees round the model, up to 360, and above it, "
                     "up to 90, such as -60,15",
                     text);
    wanted->has_view = true;
    wanted->view = (mrw_vec3){above, round + 180, 0};
}

void set_up_portrait(scene *shown, const portrait *wanted)
{
    *shown = (scene){.size = {DEFAULT_SIDE, DEFAULT_SIDE},
                     .background = PORTRAIT_BACKGROUND,
                     .entities = allocate(2, sizeof *shown->entities),
                     .entity_count = wanted->weapon_path ? 2 : 1};
    entity *model = &shown->entities[0];
    *model = (entity){
        .model_path = wanted->model_path,
        .has_chosen_sequence = wanted->sequence != NULL,
        .pose.mirrored = wanted->mirrored,
        .draw = {.body = wanted->body, .skin = wanted->skin, .team_colors = wanted->colors}};
    shown->entities[1] = (entity){.model_path = wanted->weapon_path, .parent = model};
    if (wanted->first_person) {
        shown->size[0] = 640;
        shown->size[1] = 480;
        model->pose.origin = VIEW_MODEL_ORIGIN;
        model->draw.culling = wanted->mirrored ? MRW_CULL_NONE : MRW_CULL_HIDDEN;
    }
}

/* The inputs at which blends and controllers do nothing. */
static void center_inputs(mrw_pose_desc *pose, const mrw_renderer *renderer)
{
    pose->playback.blends[0] = pose->playback.blends[1] = 127;
    const mrw_controller_info *each;
    for (uint32_t i = 0; (each = mrw_model_get_controller(renderer, pose->model, i)); i++) {
        if (each->input < 4)
            pose->controllers[each->input] = mrw_controller_input(each, 0);
    }
}

static bool choose_sequence(mrw_pose_desc *pose, const char *name, const mrw_renderer *renderer)
{
    const mrw_model_info *info = mrw_model_get_info(renderer, pose->model);
    bool is_number = *name && !name[strspn(name, "0123456789")];
    long long sequence =
        is_number ? strtoll(name, NULL, 10) : mrw_model_find_sequence(renderer, pose->model, name);
    if (sequence < 0 || sequence >= info->sequence_count)
        return FAIL("%s has no sequence \"%s\"; marrow info lists its %u", info->path, name,
                    info->sequence_count);
    pose->playback.sequence = (uint32_t)sequence;
    return true;
}

bool prepare_portrait(scene *shown, portrait *wanted, const mrw_renderer *renderer)
{
    mrw_pose_desc *pose = &shown->entities[0].pose;
    center_inputs(pose, renderer);
    if (wanted->sequence && !choose_sequence(pose, wanted->sequence, renderer))
        return false;
    const mrw_sequence_info *sequence =
        mrw_model_get_sequence(renderer, pose->model, pose->playback.sequence);
    if (!sequence || sequence->frame_count < 2 || pose->at_rest ||
        !(wanted->sequence || wanted->first_person))
        return true;
    wanted->played_frames =
        fmax(sequence->frame_count - 1 - (sequence->loops ? 0 : wanted->frame), 0);
    wanted->played = wanted->played_frames > 0 ? sequence : NULL;
    return true;
}

double time_shots(portrait *wanted)
{
    const mrw_sequence_info *sequence = wanted->played;
    double seconds = SECONDS_PER_TURN;
    if (sequence)
        seconds = wanted->played_frames / (sequence->fps > 0 ? sequence->fps : 30.0);
    uint32_t last = sequence && !sequence->loops;
    double most = fmax(floor(seconds / SHORTEST_FRAME_SECONDS + 1e-3), 1) + last;
    if (wanted->shot_count == 0)
        wanted->shot_count =
            (uint32_t)fmin(fmax(round(seconds * SHOTS_PER_SECOND), 1) + last, MAX_SHOTS);
    if (sequence && wanted->shot_count > most) {
        wanted->shot_count = (uint32_t)most;
        report("sequence %s lasts %.3g s, so it gets %u frame%s; more would play too slowly",
               sequence->name, seconds, wanted->shot_count, wanted->shot_count == 1 ? "" : "s");
    }
    return fmin(fmax(seconds / fmax(wanted->shot_count - last, 1), SHORTEST_FRAME_SECONDS), 60);
}

bool pose_shot(scene *shown, const portrait *wanted, uint32_t shot, const mrw_renderer *renderer)
{
    const mrw_sequence_info *sequence = wanted->played;
    /* The last frame of a loop or a turn is its first again, so it is left out. */
    uint32_t steps = wanted->shot_count - (sequence && !sequence->loops && wanted->shot_count > 1);
    float progress = (float)shot / (float)steps;
    shown->entities[0].pose.playback.frame =
        (float)(wanted->frame + progress * wanted->played_frames);
    for (uint32_t i = 0; i < shown->entity_count; i++)
        shown->entities[i].pose.angles.y = sequence || wanted->first_person ? 0 : 360 * progress;
    return pose_scene(shown, renderer);
}

/* The camera and the light */

#define FIELD_OF_VIEW 25.0f
#define MARGIN 1.06f

/* Pitch, yaw and roll. A model faces +X, and the first is a three-quarter view of its front. */
static const mrw_vec3 viewpoints[] = {{12, 210, 0}, {12, 30, 0},  {12, 300, 0},
                                      {12, 120, 0}, {60, 210, 0}, {-60, 210, 0}};

/* Grows a box in the space of a camera that only turns. */
static void add_to_box(const entity *each, const mrw_renderer *renderer, mat4 view, vec3 box[2])
{
    mrw_transform turned[MRW_MAX_BONES] = {0};
    for (uint32_t bone = 0; bone < each->bone_count; bone++) {
        for (int row = 0; row < 3; row++) {
            for (int axis = 0; axis < 3; axis++)
                glm_vec4_muladds(each->bones[bone].rows[axis], view[axis][row],
                                 turned[bone].rows[row]);
        }
    }
    mrw_bounds bounds;
    if (mrw_pose_tight_bounds(renderer, each->draw.model, turned, each->draw.body, &bounds, NULL) &&
        bounds.min.x <= bounds.max.x) {
        glm_vec3_minv(box[0], (vec3){bounds.min.x, bounds.min.y, bounds.min.z}, box[0]);
        glm_vec3_maxv(box[1], (vec3){bounds.max.x, bounds.max.y, bounds.max.z}, box[1]);
    }
}

/* A NULL `place` is the world. */
static void add_corners(mrw_vec3 min, mrw_vec3 max, const mrw_transform *place, mat4 view,
                        vec3 box[2])
{
    for (int i = 0; i < 8; i++) {
        vec4 corner = {i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z, 1};
        vec3 point;
        for (int axis = 0; axis < 3; axis++)
            point[axis] = place ? glm_vec4_dot((float *)place->rows[axis], corner) : corner[axis];
        glm_mat4_mulv3(view, point, 1, point);
        if (glm_vec3_isvalid(point)) {
            glm_vec3_minv(box[0], point, box[0]);
            glm_vec3_maxv(box[1], point, box[1]);
        }
    }
}

/* What --show draws may stand out from the model. */
static void add_shown_to_box(const entity *each, uint32_t show, const mrw_renderer *renderer,
                             mat4 view, vec3 box[2])
{
    const mrw_model_id model = each->draw.model;
    const mrw_model_info *info = mrw_model_get_info(renderer, model);
    for (uint32_t i = 0; show & MRW_SHOW_BONES && i < info->bone_count; i++)
        add_corners((mrw_vec3){0}, (mrw_vec3){0}, &each->bones[i], view, box);
    for (uint32_t i = 0; show & MRW_SHOW_HITBOXES && i < info->hitbox_count; i++) {
        const mrw_hitbox_info *hitbox = mrw_model_get_hitbox(renderer, model, i);
        add_corners(hitbox->min, hitbox->max, &each->bones[hitbox->bone], view, box);
    }
    for (uint32_t i = 0; show & MRW_SHOW_ATTACHMENTS && i < info->attachment_count; i++) {
        const mrw_attachment_info *at = mrw_model_get_attachment(renderer, model, i);
        add_corners(at->point, at->point, &each->bones[at->bone], view, box);
    }
    mrw_bounds bounds;
    if (show & MRW_SHOW_BOUNDS &&
        mrw_pose_tight_bounds(renderer, model, each->bones, each->draw.body, &bounds, NULL) &&
        bounds.min.x <= bounds.max.x)
        add_corners(bounds.min, bounds.max, NULL, view, box);
}

static mrw_vec3 to_world(mat4 view, vec3 seen)
{
    return (mrw_vec3){glm_vec3_dot(view[0], seen), glm_vec3_dot(view[1], seen),
                      glm_vec3_dot(view[2], seen)};
}

/* From over the viewer's left shoulder. */
static void light_scene(scene *shown, mat4 view)
{
    for (uint32_t i = 0; i < shown->entity_count; i++)
        shown->entities[i].draw.light = (mrw_light){
            .ambient = 90, .shade = 165, .direction = to_world(view, (vec3){-0.4f, -0.6f, -0.7f})};
}

static void fit_camera(scene *shown, mat4 view, vec3 box[2])
{
    vec3 size, eye;
    glm_vec3_sub(box[1], box[0], size);
    glm_aabb_center(box, eye);
    float aspect = (float)shown->size[0] / (float)shown->size[1];
    float half_height = fmaxf(fmaxf(size[0] / aspect, size[1]) / 2, 1e-3f);
    float gap = half_height * MARGIN / tanf(glm_rad(FIELD_OF_VIEW / 2));
    eye[2] = box[1][2] + gap;
    shown->camera.origin = to_world(view, eye);
    shown->camera.near_plane = gap / 2;
    shown->camera.far_plane = (gap + size[2]) * 2;
    light_scene(shown, view);
}

static void turn_camera(mrw_vec3 angles, mat4 view)
{
    mrw_camera turned = mrw_camera_perspective(&(mrw_camera_desc){.angles = angles});
    memcpy(view, turned.view, sizeof(mat4));
}

static bool look_from(scene *shown, const portrait *wanted, const mrw_renderer *renderer,
                      mrw_vec3 viewpoint)
{
    shown->camera = (mrw_camera_desc){.angles = viewpoint, .fov_y = FIELD_OF_VIEW};
    mat4 view;
    turn_camera(viewpoint, view);
    vec3 box[2];
    glm_aabb_invalidate(box);
    /* Backwards, which leaves the first shot posed. */
    for (uint32_t shot = wanted->shot_count; shot-- > 0;) {
        if (!pose_shot(shown, wanted, shot, renderer))
            return false;
        for (uint32_t i = 0; i < shown->entity_count; i++) {
            add_to_box(&shown->entities[i], renderer, view, box);
            add_shown_to_box(&shown->entities[i], shown->show, renderer, view, box);
        }
    }
    if (glm_aabb_isvalid(box))
        fit_camera(shown, view, box);
    return true;
}

/* How a model fills the picture from one side. */
typedef struct coverage {
    double share; /* of the largest square in the picture */
    bool is_top_heavy;
} coverage;

static bool measure_coverage(const scene *shown, const cli_host *host, coverage *found)
{
    scene probe = *shown;
    probe.transparent = true;
    probe.show = 0;
    if (!draw_scene(&probe, host))
        return false;
    picture image = new_picture(shown->size[0], shown->size[1]);
    mrw_offscreen_read(host->offscreen, image.pixels);
    size_t halves[2] = {0};
    for (size_t i = 0; i < pixel_count(&image); i++)
        halves[i >= pixel_count(&image) / 2] +=
            memcmp(image.pixels + i * 4, (uint8_t[4]){0}, 4) != 0;
    free(image.pixels);
    uint32_t side = image.width < image.height ? image.width : image.height;
    *found = (coverage){(double)(halves[0] + halves[1]) / side / side, halves[0] >= halves[1]};
    return true;
}

/* The width, height and depth of what is posed, to a camera at these angles. */
static mrw_vec3 measure_extent(const scene *shown, const mrw_renderer *renderer, mrw_vec3 angles)
{
    mat4 view;
    vec3 box[2];
    turn_camera(angles, view);
    glm_aabb_invalidate(box);
    for (uint32_t i = 0; i < shown->entity_count; i++)
        add_to_box(&shown->entities[i], renderer, view, box);
    return (mrw_vec3){box[1][0] - box[0][0], box[1][1] - box[0][1], box[1][2] - box[0][2]};
}

/* Looks from above and from the front in steps of 30 degrees, then round the best in ever smaller
 * ones. */
static mrw_vec3 find_thinnest_view(const scene *shown, const mrw_renderer *renderer)
{
    mrw_vec3 best = {90, 180, 0};
    float least = measure_extent(shown, renderer, best).z;
    for (int round = 0; round <= 6; round++) {
        const mrw_vec3 middle = best;
        const float step = 30.0f / (float)(1 << (round + 1) / 2);
        for (int i = 0; i < (round ? 9 : 36); i++) {
            int down = round ? i % 3 - 1 : -(i % 3) - 1, across = round ? i / 3 - 1 : i / 3 - 5;
            mrw_vec3 view = {middle.x + step * (float)down, middle.y + step * (float)across, 0};
            float depth = measure_extent(shown, renderer, view).z;
            best = depth < least * 0.999f ? view : best;
            least = fminf(least, depth);
        }
    }
    return best;
}

static float cosine_between(mrw_vec3 a, mrw_vec3 b)
{
    mat4 views[2];
    turn_camera(a, views[0]);
    turn_camera(b, views[1]);
    return views[0][0][2] * views[1][0][2] + views[0][1][2] * views[1][1][2] +
           views[0][2][2] * views[1][2][2];
}

/* False unless the model is flat, and the usual view would take it by the edge. What lies on its
 * side has no top, so it is turned to fit a small, wide frame. */
static bool find_broad_side(const scene *shown, const portrait *wanted,
                            const mrw_renderer *renderer, mrw_vec3 *view)
{
    *view = find_thinnest_view(shown, renderer);
    float level = 0, least_area = INFINITY, breadth = INFINITY, depth = 0;
    for (int roll = 0; roll < 180; roll += 5) {
        mrw_vec3 extent =
            measure_extent(shown, renderer, (mrw_vec3){view->x, view->y, (float)roll});
        /* A pistol fits as well askew, so the axes that its maker used get a lead. */
        float area = extent.x * extent.y * (roll % 90 ? 1.15f : 1);
        if (extent.y <= extent.x && area < least_area) {
            level = (float)roll;
            least_area = area;
        }
        breadth = fminf(breadth, extent.y);
        depth = extent.z;
    }
    bool lies = view->x > 45, turns = wanted->shot_count > 1 && !wanted->played;
    view->z = lies ? level : 0;
    return depth < 0.45f * breadth && fabsf(cosine_between(*view, viewpoints[0])) < 0.55f &&
           (lies || !turns);
}

static bool look_from_the_eye(scene *shown, const portrait *wanted, const cli_host *host)
{
    float aspect = (float)shown->size[0] / (float)shown->size[1];
    shown->camera = (mrw_camera_desc){.fov_y = view_model_fov_y((float)wanted->fov, aspect)};
    mat4 view;
    turn_camera(shown->camera.angles, view);
    light_scene(shown, view);
    coverage seen;
    if (!pose_shot(shown, wanted, wanted->shot_count / 2, host->renderer) ||
        !measure_coverage(shown, host, &seen))
        return false;
    if (seen.share == 0)
        report("%s is out of the player's sight in this sequence and frame", wanted->model_path);
    return true;
}

bool frame_portrait(scene *shown, const portrait *wanted, const cli_host *host)
{
    if (wanted->first_person)
        return look_from_the_eye(shown, wanted, host);
    if (wanted->has_view)
        return look_from(shown, wanted, host->renderer, wanted->view);
    const mrw_renderer *renderer = host->renderer;
    const double enough = 0.03, clearly_better = 3;
    mrw_vec3 best = viewpoints[0], broad;
    coverage most = {0}, seen;
    if (!pose_shot(shown, wanted, 0, renderer))
        return false;
    if (find_broad_side(shown, wanted, renderer, &broad)) {
        if (!look_from(shown, wanted, renderer, broad) || !measure_coverage(shown, host, &most))
            return false;
        /* A gun's barrel outweighs its grip. */
        best = broad;
        best.z += broad.x > 45 && !most.is_top_heavy ? 180 : 0;
    }
    for (size_t i = 0; i < sizeof viewpoints / sizeof *viewpoints && most.share < enough; i++) {
        if (!look_from(shown, wanted, renderer, viewpoints[i]) ||
            !measure_coverage(shown, host, &seen))
            return false;
        if (seen.share > most.share * clearly_better) {
            best = viewpoints[i];
            most = seen;
        }
    }
    if (most.share == 0)
        report("%s shows nothing in this body, sequence and frame", wanted->model_path);
    return look_from(shown, wanted, renderer, best);
}
