#include "viewer.h"

#include <math.h>
#include <stdio.h>

viewer_state viewer;

static mrw_material_id materials[4];
static size_t material_count;

int viewer_open(void **state)
{
    canvas_reset(state);
    viewer = (viewer_state){
        .preview = mrw_preview_create(canvas.renderer, &test_error),
        .scene = {.viewport = {0, 0, CANVAS_SIDE, CANVAS_SIDE},
                  .clear = true,
                  .background = SLATE,
                  .camera = {{0, 0, VIEWER_MIDDLE}, {90, 90, 0}, 90},
                  .lamp = mrw_lamp_from_preset(MRW_LAMP_AMBIENT),
                  .models = viewer.models},
    };
    assert_ok(viewer.preview);
    viewer.result = mrw_preview_get_result(viewer.preview);
    return 0;
}

int viewer_close(void **state)
{
    (void)state;
    while (material_count > 0)
        mrw_material_destroy(canvas.renderer, materials[--material_count]);
    mrw_preview_destroy(viewer.preview);
    return 0;
}

mrw_preview_model *viewer_add(mrw_draw_desc loaded)
{
    REQUIRE(viewer.scene.model_count < COUNT_OF(viewer.models));
    mrw_preview_model *model = &viewer.models[viewer.scene.model_count++];
    *model = (mrw_preview_model){.path = mrw_model_get_info(canvas.renderer, loaded.model)->path};
    return model;
}

mrw_preview_model *viewer_hold(mrw_draw_desc loaded, float distance)
{
    mrw_preview_model *model = viewer_add(loaded);
    model->camera_space = true;
    model->origin.x = distance;
    model->angles = (mrw_vec3){0, -90, 90};
    return model;
}

const mrw_material_id *viewer_material(const char *parameters)
{
    char text[256];
    snprintf(text, sizeof text, "{\"program\": \"studio\", \"params\": {%s}}", parameters);
    REQUIRE(material_count < COUNT_OF(materials));
    mrw_material_id *material = &materials[material_count++];
    *material = mrw_material_parse(canvas.renderer, text, &test_error);
    assert_ok(!mrw_material_is_null(*material));
    return material;
}

void viewer_show(void)
{
    canvas_clear();
    assert_ready(mrw_preview_draw(viewer.preview, &viewer.scene, &test_error));
    canvas_read();
}

color viewer_lit(mrw_rgb skin)
{
    return scaled(color_of(skin), brightness(MRW_SHADING_GOLDSRC, NEUTRAL_GAMMA, 128));
}

bool viewer_pixel_is(int x, int y, color expected)
{
    const uint8_t *pixel = canvas_pixel(x, y);
    return fabs(pixel[0] - expected.r) <= 1.5 && fabs(pixel[1] - expected.g) <= 1.5 &&
           fabs(pixel[2] - expected.b) <= 1.5;
}

void viewer_check_patch(color expected, mrw_rectangle area, const char *file, int line)
{
    for (int y = -VIEWER_MIDDLE; y < VIEWER_MIDDLE; y++) {
        for (int x = -VIEWER_MIDDLE; x < VIEWER_MIDDLE; x++) {
            if (x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height) {
                canvas_check_color(x, y, expected, 1.5, file, line);
            } else if (viewer_pixel_is(x, y, expected)) {
                char message[64];
                snprintf(message, sizeof message, "the colour is also at (%d, %d)", x, y);
                test_stop(message, file, line);
            }
        }
    }
}
