/* Random games on real GL: the same calls under two schedules, frame by frame. */
#include "pixel/stage.h"
#include "player.h"

static player players[2];
static uint32_t spare_contexts;

static void attach(const player *self)
{
    assert_ok(
        mrw_set_backend(self->renderer, mrw_offscreen_get_backend(stage.offscreen), &test_error));
}

/* A new context means compiling again, so there are few. Each player meets the loss in mid-frame,
 * and the other one between frames. */
static void replace_context(player *self)
{
    if (spare_contexts == 0) {
        mrw_change_map(self->renderer);
        return;
    }
    spare_contexts -= self == &players[1];
    for (size_t i = 0; i < COUNT_OF(players); i++)
        mrw_context_lost(players[i].renderer);
    stage_replace_context();
    for (size_t i = 0; i < COUNT_OF(players); i++)
        attach(&players[i]);
}

static bool show_frame(player *self)
{
    stage_clear();
    bool is_whole = player_frame(self);
    stage_read();
    return is_whole;
}

TEST(merged_draws_what_immediate_draws)
{
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        mrw_renderer_desc desc = {.schedule = i ? MRW_SCHEDULE_MERGED : MRW_SCHEDULE_IMMEDIATE,
                                  .files = world_files,
                                  .team_color_budget = 30000};
        players[i] = (player){mrw_renderer_create(&desc, NULL), .seed = 1, .most_steps = 60,
                              .calm = 5, .replace_context = replace_context};
        attach(&players[i]);
    }
    uint32_t frames = 40 * world_endurance(), compared = 0;
    spare_contexts = world_endurance() / 8;
    for (uint32_t frame = 0; frame < frames; frame++) {
        bool is_whole = show_frame(&players[0]);
        picture immediate = stage.picture;
        show_frame(&players[1]);
        if (is_whole && stage_count_different(&immediate, 1) > 0)
            fail_msg("frame %u: %d pixels differ", frame, stage_count_different(&immediate, 1));
        compared += is_whole && stage_count_covered() > 1000;
    }
    assert_true(compared > frames / 2 && players[1].phases > 0);
    assert_true(mrw_get_stats(players[1].renderer)->silhouettes > 0);
    for (size_t i = 0; i < COUNT_OF(players); i++)
        mrw_renderer_destroy(players[i].renderer);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {STAGE_TEST(merged_draws_what_immediate_draws)};
    return STAGE_RUN(tests, argc, argv);
}
