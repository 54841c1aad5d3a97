/* The time that one pose of a player of about 50 bones takes, between two frames and two blends. */
#include "fail.h"
#include "models.h"
#include "report.h"
#include "scalar_pose.h"

#include <mdl_writer.h>

#include <math.h>

enum {
    BONES = 50,
    FRAMES = 30,
    POSES_IN_ROUND = 256,
    DEFAULT_ROUNDS = 101
};

/* The model that is posed, and the poses of one round. The file is borrowed. */
typedef struct player {
    mrw_renderer *renderer;
    mrw_model_id model;
    const uint8_t *file;
    uint32_t sequence, bone_count;
    mrw_pose_desc poses[POSES_IN_ROUND];
} player;

/* Five limbs on a root. Every bone turns about every axis in every frame, and the root moves. */
static sample_files generate_player(void)
{
    static sample_key keys[2][FRAMES][BONES];
    sample_bone bones[BONES];
    for (int bone = 0; bone < BONES; bone++) {
        bones[bone] =
            (sample_bone){"bone", bone % 10 == 1 ? 0 : bone - 1, {4, 0, 0}, {0, 0.1f, 0.2f}};
        for (int i = 0; i < 2 * FRAMES * 6; i++) {
            int blend = i / 6 / FRAMES, frame = i / 6 % FRAMES, channel = i % 6;
            float swing = 0.4f * sinf(0.2f * (float)frame + (float)(bone + 2 * channel + blend));
            keys[blend][frame][bone].channels[channel] = channel >= 3 || bone == 0 ? swing : 0;
        }
    }
    sample_sequence aim = {.frame_count = FRAMES, .blend_count = 2, .keys = &keys[0][0][0]};
    return sample_write(&(sample_model){
        .bones = bones, .bone_count = BONES, .sequences = &aim, .sequence_count = 1});
}

/* Takes the model if it is nearer to 50 bones, with its longest sequence of two blends. */
static void consider(player *best, mrw_model_id model, const uint8_t *file)
{
    const mrw_model_info *info = mrw_model_get_info(best->renderer, model);
    if (best->file && abs((int)info->bone_count - BONES) >= abs((int)best->bone_count - BONES))
        return;
    for (uint32_t i = 0, longest = 1; i < info->sequence_count; i++) {
        const mrw_sequence_info *each = mrw_model_get_sequence(best->renderer, model, i);
        if (each->blend_count == 2 && each->group == 0 && each->frame_count > longest) {
            longest = each->frame_count;
            *best = (player){best->renderer, model, file, i, .bone_count = info->bone_count};
        }
    }
}

static void choose_poses(player *chosen)
{
    uint32_t frames =
        mrw_model_get_sequence(chosen->renderer, chosen->model, chosen->sequence)->frame_count;
    const mrw_controller_info *each;
    for (int i = 0; i < POSES_IN_ROUND; i++) {
        mrw_pose_desc *pose = &chosen->poses[i];
        float share = fmodf(0.618034f * (float)(i + 1), 0.99f);
        *pose = (mrw_pose_desc){
            .model = chosen->model,
            .playback = {chosen->sequence, share * (float)(frames - 1), {(float)(i % 254 + 1)}}};
        /* The inputs at which the controllers add nothing. */
        for (uint32_t n = 0; (each = mrw_model_get_controller(chosen->renderer, chosen->model, n));
             n++) {
            if (each->input < 4)
                pose->controllers[each->input] = mrw_controller_input(each, 0);
        }
    }
}

static void evaluate(const player *chosen, bool by_marrow, int pose, mrw_transform *bones)
{
    if (by_marrow)
        mrw_pose_evaluate(chosen->renderer, &chosen->poses[pose], bones, NULL);
    else
        scalar_pose(chosen->file, &chosen->poses[pose].playback, bones);
}

static void check_agreement(const player *chosen)
{
    mrw_transform bones[2][MRW_MAX_BONES];
    for (int pose = 0; pose < POSES_IN_ROUND; pose++) {
        evaluate(chosen, false, pose, bones[0]);
        evaluate(chosen, true, pose, bones[1]);
        for (uint32_t i = 0; i < 12 * chosen->bone_count; i++) {
            float error =
                bones[0][i / 12].rows[i / 4 % 3][i % 4] - bones[1][i / 12].rows[i / 4 % 3][i % 4];
            if (!(fabsf(error) < (i % 4 == 3 ? 1e-3f : 2e-5f)))
                bench_fail("poses", "Marrow's bones differ from the baseline's");
        }
    }
}

static void time_poses(const player *chosen, uint32_t rounds, double microseconds[2])
{
    static double times[2][BENCH_MAX_ROUNDS];
    mrw_transform bones[MRW_MAX_BONES];
    for (uint32_t turn = 0; turn < 2 * rounds; turn++) {
        double start = bench_thread_ms();
        for (int pose = 0; pose < POSES_IN_ROUND; pose++)
            evaluate(chosen, turn % 2, pose, bones);
        times[turn % 2][turn / 2] = (bench_thread_ms() - start) * 1000 / POSES_IN_ROUND;
    }
    for (int path = 0; path < 2; path++)
        microseconds[path] = bench_median(times[path], rounds);
}

static void measure(const bench_options *options, double microseconds[2])
{
    player *chosen = allocate(1, sizeof *chosen);
    chosen->renderer = or_exit(mrw_renderer_create(NULL, NULL));
    const char *folder = option("models");
    bench_model_set set = bench_model_set_load(
        chosen->renderer, folder ? BENCH_EVERYTHING : BENCH_NO_MODELS, folder, SIZE_MAX);
    for (size_t i = 0; i < set.count && set.models[i].file; i++)
        consider(chosen, set.models[i].id, set.models[i].file);
    sample_files generated = generate_player();
    if (!chosen->file)
        consider(chosen, mrw_model_load_memory(chosen->renderer, generated.files, 1, NULL),
                 generated.files[0].data);
    else
        fprintf(stderr, "poses: %s (%u bones)\n",
                printable(mrw_model_get_info(chosen->renderer, chosen->model)->path),
                chosen->bone_count);

    choose_poses(chosen);
    check_agreement(chosen);
    time_poses(chosen, options->rounds ? options->rounds : DEFAULT_ROUNDS, microseconds);
    sample_files_free(&generated);
    bench_model_set_free(&set);
    mrw_renderer_destroy(chosen->renderer);
    free(chosen);
}

const bench_comparison bench_poses = {"poses", {"scalar_us", "marrow_us"}, measure};
