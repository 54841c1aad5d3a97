/* A game folder on the disk, which is also the current folder, and a session on its gun. In each
 * text that these take, single quotes stand for double ones. */
#ifndef TESTS_EDITING_SESSION_H
#define TESTS_EDITING_SESSION_H

#include "materials/game.h"

#include <string.h>

#define V_GUN "models/v_gun.mdl"
#define V_GUN_DOCUMENT "models/v_gun.mat"

typedef struct session_state {
    test_host host;
    mrw_model_id model;
    mrw_edit *edit;
    const mrw_edit_state *state;
} session_state;

extern session_state session;

/* The folder holds V_GUN, whose textures are SLIDE and GRIP. Closing fails on a leak. */
void session_open(const char *name);
void session_close(void);

#define SESSION_TEST(name)                                                                         \
    static void name##_body(void);                                                                 \
    TEST(name)                                                                                     \
    {                                                                                              \
        session_open("editing/" #name);                                                            \
        name##_body();                                                                             \
        session_close();                                                                           \
    }                                                                                              \
    static void name##_body(void)

/* A model whose one triangle has the first of these textures. */
void put_model(const char *path, const char *const *textures, size_t count);
#define PUT_MODEL(path, ...)                                                                       \
    put_model(path, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* NULL removes the file. */
void put_text(const char *path, const char *text);

/* NULL if there is no such file. Valid until the next call. */
const char *text_of(const char *path);
#define assert_file(path, text)                                                                    \
    (REQUIRE(text_of(path)), assert_string_equal(text_of(path), game_json(text)))

size_t count_files(const char *folder);

/* Ends any session, and begins one on V_GUN with this document, or none, and SLIDE selected. */
void begin_with(const char *document);

#define SELECT(...)                                                                                \
    assert_ok(mrw_edit_select(session.edit, (uint32_t[]){__VA_ARGS__},                             \
                              COUNT_OF(((uint32_t[]){__VA_ARGS__})), &test_error))
#define PROGRAM(name) assert_ok(mrw_edit_set_program(session.edit, name, &test_error))
#define SET(name, value) assert_ok(mrw_edit_set_scalar(session.edit, name, value, &test_error))
#define CLEAR(name) assert_ok(mrw_edit_clear(session.edit, name, &test_error))
#define SAVE() mrw_edit_save(session.edit, NULL, &test_error)

mrw_edit_value value_of(const char *parameter);

/* What a draw of the gun is given. */
float drawn(uint32_t texture, const char *parameter);

#endif
