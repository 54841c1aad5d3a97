/* Long random games on the mock. */
#include "random_host.h"
#include "support/host.h"

typedef struct game {
    random_host random_host; /* first, so that its callback finds the rest */
    test_host host;
} game;

static void replace_context(random_host *self)
{
    test_host *host = &((game *)self)->host;
    mrw_mock_lose_context(host->mock);
    mrw_context_lost(host->renderer);
    mrw_mock_set_current(host->mock, true);
    assert_ok(mrw_set_backend(host->renderer, mrw_mock_get_backend(host->mock), &test_error));
}

static void open_game(game *self, random_host script, mrw_mock_desc driver,
                      mrw_renderer_desc settings)
{
    settings.files = generated_files;
    generated_weights_and_ink = true;
    test_host_open(&self->host, driver, settings);
    self->random_host = script;
    self->random_host.renderer = self->host.renderer;
}

static uint32_t play_under_each_schedule(uint32_t seed)
{
    const mrw_mock_desc drivers[] = {
        {0},
        {.only_gl33 = true, .max_buffer_texels = 65536, .max_texture_size = 1024},
        {.software = true}};
    game games[3];
    for (mrw_schedule i = 0; i < COUNT_OF(games); i++) {
        random_host script = {.seed = seed,
                              .most_steps = 60,
                              .calm = 3 + seed % 5,
                              .replace_context = replace_context};
        mrw_renderer_desc settings = {.schedule = i,
                                      .mipmaps = seed & 4 ? MRW_MIPMAPS_ALL : MRW_MIPMAPS_NONE,
                                      .queue_budget = seed & 1 ? 4096 : 0,
                                      .team_color_budget = seed & 2 ? 30000 : 0};
        open_game(&games[i], script, drivers[seed % COUNT_OF(drivers)], settings);
        mrw_mock_set_screen(games[i].host.mock, seed & 8 ? 4 : 0, 24);
    }
    for (int frame = 0; frame < 25; frame++) {
        for (size_t i = 0; i < COUNT_OF(games); i++) {
            const mrw_stats *first = games[0].host.stats, *stats = games[i].host.stats;
            test_host_reset(&games[i].host);
            bool is_whole = random_host_frame(&games[i].random_host);
            if (mrw_mock_get_violation(games[i].host.mock) || games[i].host.log_count > 0 ||
                (is_whole && (stats->triangles_selected != first->triangles_selected ||
                              stats->silhouettes != first->silhouettes)))
                fail_msg("seed %u, frame %d, schedule %zu: %s %s", seed, frame, i,
                         games[i].host.last_log,
                         games[i].host.totals->violations
                             ? mrw_mock_get_violation(games[i].host.mock)
                             : "");
        }
    }
    for (size_t i = 0; i < COUNT_OF(games); i++)
        test_host_close(&games[i].host);
    return games[0].random_host.phases;
}

TEST(no_sequence_is_illegal_and_every_schedule_draws_the_same_triangles)
{
    uint32_t phases = 0;
    for (uint32_t seed = 0; seed < 12 * endurance_factor(); seed++)
        phases += play_under_each_schedule(seed);
    assert_true(phases > 30);
}

typedef struct usage {
    uint64_t cpu_bytes, gpu_bytes, gpu_objects;
    uint64_t model_bytes; /* of the GPU's, in shared buffers and pages */
} usage;

static void raise_to(uint64_t *peak, uint64_t value)
{
    *peak = value > *peak ? value : *peak;
}

static usage peak_over(game *self, uint32_t frames)
{
    usage peak = {0};
    for (uint32_t frame = 0; frame < frames; frame++) {
        random_host_frame(&self->random_host);
        raise_to(&peak.cpu_bytes, self->host.memory.live_bytes);
        raise_to(&peak.gpu_bytes, self->host.totals->live_bytes);
        raise_to(&peak.model_bytes, mrw_get_gpu_bytes(self->host.renderer));
        raise_to(&peak.gpu_objects, self->host.totals->live_objects);
    }
    print_message("%u frames, %u models so far: %llu CPU bytes, %llu GPU bytes in %llu objects\n",
                  frames, self->random_host.models_loaded, (unsigned long long)peak.cpu_bytes,
                  (unsigned long long)peak.gpu_bytes, (unsigned long long)peak.gpu_objects);
    return peak;
}

/* There is no map change to sweep up. */
TEST(memory_stays_flat_while_models_colours_materials_and_images_come_and_go)
{
    game played;
    open_game(&played, (random_host){.seed = 1, .most_steps = 6, .calm = 4},
              (mrw_mock_desc){.null_backend = true},
              (mrw_renderer_desc){.team_color_budget = 1 << 18});
    uint32_t frames = 25000 * endurance_factor();
    usage early = peak_over(&played, frames), late = peak_over(&played, 3 * frames);
    assert_true(played.random_host.models_loaded > frames / 20);
    assert_in_range(late.cpu_bytes, 1, early.cpu_bytes + early.cpu_bytes / 8);
    assert_in_range(late.gpu_bytes, 1, early.gpu_bytes + early.gpu_bytes / 16);
    assert_in_range(late.gpu_objects, 1, early.gpu_objects + early.gpu_objects / 4);
    assert_int_equal(late.model_bytes, early.model_bytes);
    test_host_close(&played.host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sequence_is_illegal_and_every_schedule_draws_the_same_triangles),
        cmocka_unit_test(memory_stays_flat_while_models_colours_materials_and_images_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
