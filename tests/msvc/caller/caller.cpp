/* Makes each kind of call on which two compilers for Windows might differ. */
#include <marrow/fake_engine.h>
#include <marrow/marrow.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)

static void check(bool holds, const char *condition)
{
    if (!holds) {
        printf("Failed: %s\n", condition);
        exit(1);
    }
}

static bool is_about(float value, float expected)
{
    return value > expected - 1e-4f && value < expected + 1e-4f;
}

static void structures_pass_by_value()
{
    mrw_camera_desc desc = {};
    desc.fov_y = 90;
    desc.aspect = 2;
    /* If both sides popped the hidden pointer, or neither, this would run off the stack. */
    for (int i = 0; i < 300000; i++) {
        const mrw_camera camera = mrw_camera_perspective(&desc);
        CHECK(is_about(camera.projection[0], 0.5f) && is_about(camera.projection[5], 1));
    }

    mrw_orbit orbit = mrw_orbit_default();
    CHECK(orbit.pitch == 15);
    mrw_orbit_frame(&orbit, mrw_bounds{{0, 0, 0}, {4, 6, 12}});
    CHECK(orbit.target.x == 2 && orbit.target.z == 6 && is_about(orbit.distance, 2.8f * 7));

    orbit.pitch = 0;
    const mrw_preview_camera level = mrw_orbit_camera(&orbit);
    const mrw_lamp overhead = mrw_lamp_from_preset(MRW_LAMP_NEUTRAL);
    const mrw_vec3 bearing = mrw_lamp_bearing(&overhead, &level);
    CHECK(is_about(bearing.x, 0) && is_about(bearing.y, 1) && is_about(bearing.z, 0));
}

static void floats_and_bools_come_back()
{
    CHECK(mrw_cross_fade_weight(0) == 1 && mrw_cross_fade_weight(1) == 0);
    CHECK(mrw_pointer_is_dragging(4, 0) && !mrw_pointer_is_dragging(3, 0));
}

static void doubles_lie_where_the_caller_looks()
{
    const char text[] = "[2.5, true]";
    mrw_json_desc desc = {};
    desc.data = text;
    desc.size = strlen(text);
    mrw_json *root = mrw_json_create(&desc, nullptr);
    CHECK(root && root->count == 2 && root->first->number == 2.5);
    bool flags[2] = {false, false};
    CHECK(mrw_json_boolean(root->first->next, &flags[0]) && flags[0] && !flags[1]);
    mrw_json_destroy(root);
}

static void *allocate(void *live, size_t size)
{
    ++*static_cast<int *>(live);
    return malloc(size);
}

static void release(void *live, void *memory)
{
    --*static_cast<int *>(live);
    free(memory);
}

/* Ids take two registers, and the memory is of another C runtime than the DLL's. */
static void a_frame_is_counted_on_the_mock()
{
    int live = 0;
    mrw_mock *mock = mrw_mock_create(nullptr);
    mrw_renderer_desc desc = {};
    desc.backend = mrw_mock_get_backend(mock);
    desc.allocator = {allocate, release, &live};
    mrw_renderer *renderer = mrw_renderer_create(&desc, nullptr);
    CHECK(renderer && live > 0);

    mrw_error error = {};
    CHECK(mrw_model_is_null(mrw_model_load(renderer, "absent.mdl", &error)));
    CHECK(error.code == MRW_ERROR_NOT_FOUND && strstr(error.message, "absent.mdl"));

    const mrw_view_desc view_desc = {};
    const mrw_pass_desc pass = {};
    mrw_draw_desc draw = {};
    draw.model = mrw_make_fake_model(renderer, "three.mdl", "ooo", nullptr);
    const mrw_view_id view = mrw_begin_view(renderer, &view_desc, nullptr);
    CHECK(mrw_begin_pass(renderer, &pass, nullptr));
    CHECK(mrw_draw(renderer, &draw, nullptr) && mrw_draw(renderer, &draw, nullptr));
    CHECK(mrw_end_pass(renderer, nullptr) && mrw_end_view(renderer, view, nullptr));

    const mrw_mock_totals *totals = mrw_mock_get_totals(mock);
    CHECK(totals->draw_calls == 1 && totals->triangles == 2 * 3 * 2);
    CHECK(mrw_get_gpu_bytes(renderer) > 0 && mrw_get_gpu_bytes(renderer) >> 32 == 0);
    mrw_renderer_destroy(renderer);
    CHECK(live == 0 && mrw_mock_check_leaks(mock) && !mrw_mock_get_violation(mock));
    mrw_mock_destroy(mock);
}

int main()
{
    structures_pass_by_value();
    floats_and_bools_come_back();
    doubles_lie_where_the_caller_looks();
    a_frame_is_counted_on_the_mock();
    return 0;
}
