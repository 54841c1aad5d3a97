#include "core/stock_images/canvas.h"

#include <string.h>

int32_t mrw_random(mrw_canvas *canvas, int32_t low, int32_t high)
{
    canvas->random = canvas->random * 747796405u + 2891336453u;
    uint32_t bits = (canvas->random ^ canvas->random >> 15) * 0x2C1B3C6Du;
    return low + (int32_t)((uint64_t)bits * (uint32_t)(high - low + 1) >> 32);
}

void mrw_merge_spare(mrw_canvas *canvas, int32_t percent)
{
    int32_t weight = percent * 256 / 100;
    for (int32_t y = 0; y < MRW_SIDE; y++) {
        for (int32_t x = 0; x < MRW_SIDE; x++)
            canvas->image.rows[y][x] =
                (int16_t)(canvas->image.rows[y][x] + (canvas->spare.rows[y][x] * weight >> 8));
    }
    memset(&canvas->spare, 0, sizeof canvas->spare);
}

void mrw_sample_ramp(const mrw_stop *ramp, int32_t position, uint8_t rgb[3])
{
    while (ramp[1].at * 256 < position)
        ramp++;
    int32_t span = (ramp[1].at - ramp[0].at) * 256, along = position - ramp[0].at * 256;
    for (int i = 0; i < 3; i++)
        rgb[i] =
            (uint8_t)((ramp[0].rgb[i] * (span - along) + ramp[1].rgb[i] * along + span / 2) / span);
}

static uint32_t level_of(int16_t height)
{
    return (uint32_t)(height - INT16_MIN) / (65536 / MRW_LEVEL_COUNT);
}

void mrw_develop(mrw_canvas *canvas, const mrw_stop *ramp, uint8_t *rgba)
{
    uint32_t *levels = canvas->levels;
    for (int32_t y = 0; y < MRW_SIDE; y++) {
        for (int32_t x = 0; x < MRW_SIDE; x++)
            levels[level_of(canvas->image.rows[y][x])]++;
    }
    /* Each level's count gives way to its colour. */
    uint32_t below = 0;
    for (uint32_t i = 0; i < MRW_LEVEL_COUNT; i++) {
        uint32_t rank = below + levels[i] / 2;
        below += levels[i];
        uint8_t color[4] = {0, 0, 0, 255};
        mrw_sample_ramp(ramp, (int32_t)(rank * 255 / (MRW_SIDE * MRW_SIDE / 256)), color);
        memcpy(&levels[i], color, 4);
    }
    for (int32_t y = 0; y < MRW_SIDE; y++) {
        for (int32_t x = 0; x < MRW_SIDE; x++, rgba += 4)
            memcpy(rgba, &levels[level_of(canvas->image.rows[y][x])], 4);
    }
}
