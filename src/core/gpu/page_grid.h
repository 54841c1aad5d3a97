/* Which cells of one skin page are taken. A grid, unlike a shelf or skyline packer, gets back
 * exactly the space of a skin that leaves, so pages do not wear out as models come and go. */
#ifndef MRW_GPU_PAGE_GRID_H
#define MRW_GPU_PAGE_GRID_H

#include <marrow/base.h>

/* With cells of 8 texels, a side holds one bordered skin of 1024, two of 512 or four of 256. */
#define MRW_GRID_SIDE 132

typedef struct mrw_cells {
    uint8_t x, y, width, height;
} mrw_cells;

/* Zeroed is empty. */
typedef struct mrw_page_grid {
    bool taken[MRW_GRID_SIDE][MRW_GRID_SIDE];
    /* By width: the least height that is known not to fit, or 0. It spares a full page the search.
     */
    uint8_t too_tall[MRW_GRID_SIDE + 1];
} mrw_page_grid;

/* Takes the topmost, then leftmost, free place of the width and height given, and sets x and y. */
bool mrw_page_grid_take(mrw_page_grid *grid, mrw_cells *cells);

void mrw_page_grid_free(mrw_page_grid *grid, mrw_cells cells);

#endif
