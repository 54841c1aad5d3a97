/* With mapped buffers, runs are captured in place into a ring that never waits for the GPU. */
#include "support/host.h"

#include <samples.h>

typedef struct game {
    test_host host;
    mrw_model_id model;
} game;

static void open_game(game *self, uint32_t fence_latency)
{
    test_host_open(&self->host, (mrw_mock_desc){.fence_latency = fence_latency},
                   (mrw_renderer_desc){0});
    self->model = test_load_files(self->host.renderer, sample_player(0));
}

/* Returns the buffer that its last call drew from. */
static uint32_t frame(game *self, int draws)
{
    test_host_reset(&self->host);
    test_host_begin(&self->host);
    for (int i = 0; i < draws; i++)
        test_host_draw(&self->host, self->model);
    test_host_end(&self->host);
    const uint64_t calls = self->host.totals->calls[MRW_COMMAND_MULTI_DRAW_INDIRECT];
    return test_host_record(&self->host, MRW_COMMAND_MULTI_DRAW_INDIRECT, (size_t)calls - 1)
        ->object;
}

TEST(a_warm_frame_uploads_creates_and_allocates_nothing)
{
    game self;
    open_game(&self, 3);
    for (int i = 0; i < 20; i++)
        frame(&self, 300);
    const size_t allocations = self.host.memory.allocations;
    for (int i = 0; i < 20; i++) {
        frame(&self, 300);
        assert_int_equal(self.host.totals->draw_calls, 1);
        assert_int_equal(self.host.totals->calls[MRW_COMMAND_STREAM_BUFFER], 0);
        assert_int_equal(self.host.totals->calls[MRW_COMMAND_CREATE_BUFFER], 0);
    }
    assert_int_equal(self.host.memory.allocations, allocations);
    test_host_close(&self.host);
}

/* Each frame is one call and fills most of a block. */
TEST(no_block_is_written_again_before_the_gpu_is_done_with_it)
{
    for (uint32_t latency = 2; latency < 20; latency += 3) {
        game self;
        open_game(&self, latency);
        uint32_t buffers[60];
        for (uint32_t i = 0; i < COUNT_OF(buffers); i++) {
            buffers[i] = frame(&self, 1000);
            for (uint32_t age = 1; age < latency && age <= i; age++)
                assert_int_not_equal(buffers[i], buffers[i - age]);
        }
        test_host_close(&self.host);
    }
}

TEST(a_gpu_that_never_catches_up_costs_bounded_memory)
{
    game self;
    open_game(&self, 1000000);
    for (int i = 0; i < 30; i++)
        frame(&self, 1000);
    const uint64_t bytes = self.host.totals->live_bytes;
    for (int i = 0; i < 100; i++)
        frame(&self, 1000);
    assert_int_equal(self.host.totals->live_bytes, bytes);
    test_host_close(&self.host);
}

TEST(short_runs_share_a_block_and_a_run_that_outgrows_one_stays_whole)
{
    game self;
    open_game(&self, 3);
    const uint32_t first = frame(&self, 1);
    const uint64_t triangles = self.host.totals->triangles;
    for (int i = 0; i < 10; i++) {
        assert_int_equal(frame(&self, 2), first);
        assert_int_equal(self.host.totals->calls[MRW_COMMAND_PLACE_FENCE], 0);
    }
    assert_int_not_equal(frame(&self, 1000), first);
    assert_int_equal(self.host.totals->draw_calls, 1);
    assert_int_equal(self.host.totals->triangles, 1000 * triangles);
    test_host_close(&self.host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_frame_uploads_creates_and_allocates_nothing),
        cmocka_unit_test(no_block_is_written_again_before_the_gpu_is_done_with_it),
        cmocka_unit_test(a_gpu_that_never_catches_up_costs_bounded_memory),
        cmocka_unit_test(short_runs_share_a_block_and_a_run_that_outgrows_one_stays_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
