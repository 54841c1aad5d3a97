/* A C++ module that makes its own draws. */
#include <marrow/marrow.h>

extern "C" int plugin_count_draw_calls(const char *path);

static int count_draw_calls(mrw_backend *backend, const char *path)
{
    mrw_renderer_desc desc = {};
    desc.backend = backend;
    mrw_renderer *renderer = mrw_renderer_create(&desc, nullptr);
    if (!renderer)
        return 0;
    mrw_pass_desc pass = {};
    mrw_draw_desc draw = {};
    draw.model = mrw_model_load(renderer, path, nullptr);
    bool drawn = mrw_begin_pass(renderer, &pass, nullptr) && mrw_draw(renderer, &draw, nullptr) &&
                 mrw_end_pass(renderer, nullptr);
    int calls = drawn ? static_cast<int>(mrw_get_stats(renderer)->draw_calls) : 0;
    mrw_renderer_destroy(renderer);
    return calls;
}

/* Draws the model once on the mock, and once on real GL. */
int plugin_count_draw_calls(const char *path)
{
    mrw_mock *mock = mrw_mock_create(nullptr);
    mrw_offscreen *offscreen = mrw_offscreen_create(nullptr, nullptr);
    int calls = 0;
    if (mock && offscreen)
        calls = count_draw_calls(mrw_mock_get_backend(mock), path) +
                count_draw_calls(mrw_offscreen_get_backend(offscreen), path);
    mrw_offscreen_destroy(offscreen);
    mrw_mock_destroy(mock);
    return calls;
}
