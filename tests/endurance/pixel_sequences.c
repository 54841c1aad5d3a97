/* Random games on real GL: the same calls under two schedules, frame by frame. */
#include "pixel/canvas.h"
#include "random_host.h"

static random_host hosts[2];
static uint32_t spare_contexts;

static void attach(const random_host *self)
{
    assert_ok(
        mrw_set_backend(self->renderer, mrw_offscreen_get_backend(canvas.offscreen), &test_error));
}

/* A new context means compiling again, so there are few. Each host meets the loss in mid-frame, and
 * the other one between frames. */
static void replace_context(random_host *self)
{
    if (spare_contexts == 0) {
        mrw_change_map(self->renderer);
        return;
    }
    spare_contexts -= self == &hosts[1];
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        mrw_context_lost(hosts[i].renderer);
    canvas_replace_context();
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        attach(&hosts[i]);
}

static bool show_frame(random_host *self)
{
    canvas_clear();
    bool is_whole = random_host_frame(self);
    canvas_read();
    return is_whole;
}

TEST(merged_draws_what_immediate_draws)
{
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        mrw_renderer_desc desc = {.schedule = i ? MRW_SCHEDULE_MERGED : MRW_SCHEDULE_IMMEDIATE,
                                  .files = generated_files,
                                  .team_color_budget = 30000};
        hosts[i] = (random_host){mrw_renderer_create(&desc, NULL), .seed = 1, .most_steps = 60,
                                 .calm = 5, .replace_context = replace_context};
        attach(&hosts[i]);
    }
    uint32_t frames = 40 * endurance_factor(), compared = 0;
    spare_contexts = endurance_factor() / 8;
    for (uint32_t frame = 0; frame < frames; frame++) {
        bool is_whole = show_frame(&hosts[0]);
        picture immediate = canvas.picture;
        show_frame(&hosts[1]);
        if (is_whole && canvas_count_different(&immediate, 1) > 0)
            fail_msg("frame %u: %d pixels differ", frame, canvas_count_different(&immediate, 1));
        compared += is_whole && canvas_count_covered() > 1000;
    }
    assert_true(compared > frames / 2 && hosts[1].phases > 0);
    assert_true(mrw_get_stats(hosts[1].renderer)->silhouettes > 0);
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        mrw_renderer_destroy(hosts[i].renderer);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {CANVAS_TEST(merged_draws_what_immediate_draws)};
    return CANVAS_RUN(tests, argc, argv);
}
