/* Files for previews to read, and a preview on the mock. */
#ifndef TESTS_PREVIEW_FIXTURES_H
#define TESTS_PREVIEW_FIXTURES_H

#include "support/host.h"

#include <marrow/preview_controls.h>

#define assert_ready(call) assert_ok((call) == MRW_PREVIEW_READY)
#define assert_status(call, status, code, words)                                                   \
    assert_fails(fixture_check_status(call, status), code, words)
/* Returns false, like a call that failed. */
bool fixture_check_status(mrw_preview_status actual, mrw_preview_status expected);

/* A texture of 16x16 whose quarters are the colours 0, 1, 2 and 255, in reading order. */
typedef struct wad_lump {
    const char *name;
    mrw_rgb quarters[4];
    uint8_t type; /* 0 means a texture */
    uint8_t compression;
} wad_lump;

#define WAD_FIRST_LUMP 12

typedef struct wad_file {
    uint8_t bytes[8192];
    size_t size;
} wad_file;

/* Valid until the next call. */
wad_file *fixture_write_wad(const wad_lump *lumps, size_t count);
#define WAD(...) fixture_write_wad((wad_lump[]){__VA_ARGS__}, COUNT_OF(((wad_lump[]){__VA_ARGS__})))

/* Each adds to the files that the host serves, or replaces the one of that name. */
void fixture_serve(test_host *host, const char *name, const void *data, size_t size);
void fixture_serve_text(test_host *host, const char *name, const char *text);
void fixture_serve_wad(test_host *host, const char *name, const wad_file *wad);
void fixture_serve_model(test_host *host, sample_model model);

/* a.mdl and b.mdl, of a triangle each; room.obj, of two; and room.wad. */
void fixture_serve_room(test_host *host);
extern const mrw_backdrop_desc fixture_room;

/* Both models, the second in camera space, with every option that makes a GL object. */
extern const mrw_preview_scene fixture_full_scene;

mrw_preview *fixture_open(test_host *host);

/* Resets the counts, and draws one model. */
mrw_preview_status fixture_draw(test_host *host, mrw_preview *preview, const char *path);

#endif
