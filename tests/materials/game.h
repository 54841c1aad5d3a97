/* A game folder in memory, with a gun whose textures are Slide.bmp and grip.bmp. In each text that
 * these take, single quotes stand for double ones. */
#ifndef TESTS_MATERIALS_GAME_H
#define TESTS_MATERIALS_GAME_H

#include "support/host.h"

#include "core/renderer/renderer.h"

#define GUN "models/gun.mdl"
#define GUN_DOCUMENT "models/gun.mat"
#define GUN_PROBES 6 /* for its replacement skins: two lists, and two images for each texture */

enum {
    SLIDE,
    GRIP
};

#define FINISH(parameters) "{'program': 'weapon_finish', 'params': {" parameters "}}"
#define DOCUMENT(entries) "{'version': 1, 'materials': {" entries "}}"
#define ON_SLIDE(material) DOCUMENT("'slide.bmp': " material)
#define ENTRY(name, material)                                                                      \
    "{'name': '" name "', 'texture': 'slide.bmp', 'material': " material "}"
#define PRESET(entries) "{'version': 1, 'materials': [" entries "]}"

/* Valid until the next call. */
const char *game_json(const char *text);

/* `count` copies of `item`, with commas between and the number in place of each #. Valid until the
 * next call. */
const char *game_list(const char *before, const char *item, int count, const char *after);

/* Each adds the file, or replaces it. */
void game_put(test_host *host, const char *name, const void *data, size_t size);
void game_put_text(test_host *host, const char *name, const char *text);
void game_put_png(test_host *host, const char *name, int width, int height, uint8_t red);

/* Loads the gun through the files, with this document beside it unless that is NULL. */
mrw_model_id game_gun(test_host *host, const char *document);

mrw_material_id game_material(test_host *host, const char *text);

/* What a draw with no entity and no materials of its own is given. NULL for the stock look. */
const mrw_surface *game_surface(test_host *host, mrw_model_id model, uint32_t texture);
const float *surface_numbers(const mrw_surface *surface, const char *parameter);
const mrw_material_image *surface_image(const mrw_surface *surface, const char *parameter);

typedef struct findings {
    size_t count; /* of which the first few are kept */
    struct finding {
        mrw_fault_effect effect;
        uint32_t line;
        char key_path[256], message[1024];
    } faults[16];
} findings;

/* Valid until the next call. */
const findings *game_check_bytes(test_host *host, const void *data, size_t size);
const findings *game_check(test_host *host, const char *text);

/* The text has this one fault, or none at all. */
#define assert_one_fault(host, text, effect, words)                                                \
    game_expect_fault(host, text, effect, words, __FILE__, __LINE__)
#define assert_sound(host, text) game_expect_fault(host, text, 0, NULL, __FILE__, __LINE__)
void game_expect_fault(test_host *host, const char *text, mrw_fault_effect effect,
                       const char *words, const char *file, int line);

#endif
