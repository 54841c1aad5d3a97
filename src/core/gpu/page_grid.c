#include "core/gpu/page_grid.h"

#include <string.h>

static void mark(mrw_page_grid *grid, mrw_cells cells, bool taken)
{
    for (int y = cells.y; y < cells.y + cells.height; y++)
        memset(&grid->taken[y][cells.x], taken, cells.width);
}

static bool find(const mrw_page_grid *grid, mrw_cells *cells)
{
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

static bool is_too_tall(const mrw_page_grid *grid, int width, int height)
{
    return grid->too_tall[width] && height >= grid->too_tall[width];
}

bool mrw_page_grid_take(mrw_page_grid *grid, mrw_cells *cells)
{
    if (is_too_tall(grid, cells->width, cells->height))
        return false;
    if (find(grid, cells)) {
        mark(grid, *cells, true);
        return true;
    }
    for (int width = cells->width;
         width <= MRW_GRID_SIDE && !is_too_tall(grid, width, cells->height); width++)
        grid->too_tall[width] = cells->height;
    return false;
}

void mrw_page_grid_free(mrw_page_grid *grid, mrw_cells cells)
{
    mark(grid, cells, false);
    memset(grid->too_tall, 0, sizeof grid->too_tall);
}
