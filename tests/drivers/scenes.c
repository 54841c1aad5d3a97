#include "scenes.h"

#include "effects/effect.h"

#define PURE_GREEN 0, 1, 0, 1

static mrw_draw_desc draws[4];
static mrw_transform bones[4];

static mrw_draw_desc load_marked_square(void)
{
    static mrw_material_id material;
    material = effect_material(canvas.renderer, (effect){.width = 2,
                                                         .mode = HIDDEN_EDGES,
                                                         .line_color = {PURE_GREEN},
                                                         .fill = 1,
                                                         .fill_color = {PURE_GREEN}});
    mrw_draw_desc square = QUAD(.size = 2, .color = RED);
    square.materials = &material;
    square.entity = 1;
    return square;
}

/* Turned, so that its sides cross the pixels at every offset. */
static mrw_transform turned(float x, float y, float rise_across, float rise_up)
{
    return (mrw_transform){
        {{19.3f, -5.2f, 0, x}, {7.1f, 14.6f, 0, y}, {rise_across, rise_up, 1, 0}}};
}

const draw_list *load_walled_scene(void)
{
    static const draw_list list = {draws, 3};
    draws[0] = draws[1] = load_marked_square();
    for (int i = 0; i < 2; i++) {
        bones[i] = turned(i ? -9 : 12, i ? -14 : 11, i ? 10 : -10, 4);
        draws[i].bones = &bones[i];
    }
    draws[2] = QUAD(.x = 20, .y = 4, .z = 50, .size = 48, .color = BLUE);
    return &list;
}

const draw_list *load_steep_scene(void)
{
    static const draw_list list = {draws, 4};
    mrw_draw_desc square = load_marked_square();
    for (uint32_t i = 0; i < 4; i++) {
        /* They run off each side of the screen. */
        bones[i] = turned(i & 1 ? 45 : -45, i & 2 ? 48 : -48, i & 1 ? 30 : -30, i & 2 ? -40 : 40);
        draws[i] = square;
        draws[i].bones = &bones[i];
        draws[i].entity = i + 1;
    }
    return &list;
}

int count_green(void)
{
    int count = 0;
    for (int y = 0; y < CANVAS_SIDE; y++) {
        for (int x = 0; x < CANVAS_SIDE; x++)
            count += canvas.picture.rgba[y][x][1] > 200;
    }
    return count;
}

picture show_walled_scene(void)
{
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, load_walled_scene());
    REQUIRE(count_green() > 1000);
    return canvas.picture;
}

void require_steep_surfaces_unhidden(void)
{
    canvas_frame(MRW_SCHEDULE_MERGED, canvas_draw_list, load_steep_scene());
    assert_true(canvas_count_covered() > 4000);
    assert_int_equal(count_green(), 0);
}
