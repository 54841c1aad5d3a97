#include "core/gpu/page_grid.h"

#include <string.h>

bool mrw_page_grid_find(const mrw_page_grid *grid, mrw_cells *cells)
{
    if (grid->taken_count + (uint32_t)cells->width * cells->height > MRW_GRID_SIDE * MRW_GRID_SIDE)
        return false;

    /* How many free cells each column has, going up from the current row. */
    int free_above[MRW_GRID_SIDE] = {0};
    for (int y = 0; y < MRW_GRID_SIDE; y++) {
        int tall_columns = 0;
        for (int x = 0; x < MRW_GRID_SIDE; x++) {
            free_above[x] = grid->taken[y][x] ? 0 : free_above[x] + 1;
            tall_columns = free_above[x] >= cells->height ? tall_columns + 1 : 0;
            if (tall_columns == cells->width) {
                cells->x = (uint8_t)(x + 1 - cells->width);
                cells->y = (uint8_t)(y + 1 - cells->height);
                return true;
            }
        }
    }
    return false;
}

void mrw_page_grid_mark(mrw_page_grid *grid, mrw_cells cells, bool taken)
{
    for (int y = cells.y; y < cells.y + cells.height; y++)
        memset(&grid->taken[y][cells.x], taken, cells.width);
    uint32_t area = (uint32_t)cells.width * cells.height;
    grid->taken_count = taken ? grid->taken_count + area : grid->taken_count - area;
}
