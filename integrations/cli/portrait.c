#include "portrait.h"

#include "animation.h"
#include "view_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_SIDE 512u
#define SECONDS_PER_TURN 4.0
#define SHOTS_PER_SECOND 25

bool parse_view(const char *text, portrait *wanted)
{
    if (!text)
        return true;
    char *comma, *end = NULL;
    float round = strtof(text, &comma);
    float above = comma > text && *comma == ',' ? strtof(comma + 1, &end) : 0;
    if (!end || end == comma + 1 || *end || !(fabsf(round) <= 360 && fabsf(above) <= 90))
        return FAIL("--view is \"%s\"; it takes degrees round the model, up to 360, and above it, "
                    "up to 90, such as -60,15",
                    text);
    wanted->has_view = true;
    wanted->view = (mrw_vec3){above, round + 180, 0};
    return true;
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
