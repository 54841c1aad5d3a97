/* A Wavefront file and its WAD, through to drawing. */
#include "fuzz.h"

static void write_seeds(void)
{
    const wad_file *wad = WAD({.name = "floor"}, {.name = "{fence"});
    mrw_memory_file textures = {.data = wad->bytes, .size = wad->size};
    FUZZ_SEED(fuzz_text("v 0 0 0\nv 1 0 0\nv 1 1 0\nusemtl floor\nf 1 2 3\n"), textures);
    FUZZ_SEED(
        fuzz_text("\xEF\xBB\xBF# room\r\nmtllib room.mtl\r\no room\r\nv 0 0 0 1\r\n"
                  "v 64 0 -1.5e1\r\nv 64 +64 .5\r\nv 0 64 \\\r\n0\r\nvt 0 0\r\nvt 2.5 -1 0\r\n"
                  "vn 0 0 1\r\nf 1 2 3\r\nusemtl FLOOR\r\nf 1/1 2/2 3/1 4/2 # quad\r\n"
                  "usemtl {fence\r\nf -1//1 -2//-1 -3//1\r\nusemtl lost\r\n"
                  "f 1/1/1 2/2/1 3/1/1\r\nf 1 2 9"),
        textures);
}

static void run(test_host *host)
{
    mrw_preview *preview = fixture_open(host);
    if (SUCCEEDS(mrw_preview_set_backdrop(preview, &fixture_room, &test_error))) {
        mrw_preview_scene scene = {.viewport = {0, 0, 64, 64}};
        SUCCEEDS(mrw_preview_draw(preview, &scene, &test_error) == MRW_PREVIEW_READY);
    } else {
        REQUIRE(!mrw_preview_get_backdrop(preview));
    }
    mrw_preview_destroy(preview);
}

const fuzz_target fuzz_backdrops = {
    "backdrops", {{"room.obj", FUZZ_WORDS}, {"room.wad", FUZZ_FIELDS}}, write_seeds, run, false};
