#include "booth.h"

#include <math.h>
#include <stdio.h>

booth_state booth;

static mrw_material_id materials[4];
static size_t material_count;

int booth_open(void **state)
{
    stage_reset(state);
    booth = (booth_state){
        .preview = mrw_preview_create(stage.renderer, &test_error),
        .scene = {.viewport = {0, 0, STAGE_SIDE, STAGE_SIDE},
                  .clear = true,
                  .background = SLATE,
                  .camera = {{0, 0, BOOTH_MIDDLE}, {90, 90, 0}, 90},
                  .lamp = mrw_lamp_from_preset(MRW_LAMP_AMBIENT),
                  .models = booth.models},
    };
    assert_ok(booth.preview);
    booth.result = mrw_preview_get_result(booth.preview);
    return 0;
}

int booth_close(void **state)
{
    (void)state;
    while (material_count > 0)
        mrw_material_destroy(stage.renderer, materials[--material_count]);
    mrw_preview_destroy(booth.preview);
    return 0;
}

mrw_preview_model *booth_add(mrw_draw_desc loaded)
{
    REQUIRE(booth.scene.model_count < COUNT_OF(booth.models));
    mrw_preview_model *model = &booth.models[booth.scene.model_count++];
    *model = (mrw_preview_model){.path = mrw_model_get_info(stage.renderer, loaded.model)->path};
    return model;
}

mrw_preview_model *booth_hold(mrw_draw_desc loaded, float distance)
{
    mrw_preview_model *model = booth_add(loaded);
    model->camera_space = true;
    model->origin.x = distance;
    model->angles = (mrw_vec3){0, -90, 90};
    return model;
}

const mrw_material_id *booth_material(const char *parameters)
{
    char text[256];
    snprintf(text, sizeof text, "{\"program\": \"studio\", \"params\": {%s}}", parameters);
    REQUIRE(material_count < COUNT_OF(materials));
    mrw_material_id *material = &materials[material_count++];
    *material = mrw_material_parse(stage.renderer, text, &test_error);
    assert_ok(!mrw_material_is_null(*material));
    return material;
}

void booth_show(void)
{
    stage_clear();
    assert_ready(mrw_preview_draw(booth.preview, &booth.scene, &test_error));
    stage_read();
}

color booth_lit(mrw_rgb skin)
{
    return scaled(color_of(skin), brightness(MRW_SHADING_GOLDSRC, NEUTRAL_GAMMA, 128));
}

bool booth_pixel_is(int x, int y, color expected)
{
    const uint8_t *pixel = stage_pixel(x, y);
    return fabs(pixel[0] - expected.r) <= 1.5 && fabs(pixel[1] - expected.g) <= 1.5 &&
           fabs(pixel[2] - expected.b) <= 1.5;
}

void booth_check_patch(color expected, mrw_rectangle area, const char *file, int line)
{
    for (int y = -BOOTH_MIDDLE; y < BOOTH_MIDDLE; y++) {
        for (int x = -BOOTH_MIDDLE; x < BOOTH_MIDDLE; x++) {
            if (x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height) {
                stage_check_color(x, y, expected, 1.5, file, line);
            } else if (booth_pixel_is(x, y, expected)) {
                char message[64];
                snprintf(message, sizeof message, "the colour is also at (%d, %d)", x, y);
                test_stop(message, file, line);
            }
        }
    }
}
