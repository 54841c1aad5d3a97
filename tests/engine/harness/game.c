#include "game.h"

#include "map.h"

#include <samples.h>

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum sprite_format {
    SPRITE_OPAQUE,
    SPRITE_ADDITIVE,
    SPRITE_MASKED = 3
};

void game_write_text(const char *name, const char *text)
{
    test_write_file(GAME_FOLDER, name, text, strlen(text));
}

static void save_buffer(const char *name, sample_buffer buffer)
{
    test_write_file(GAME_FOLDER, name, buffer.data, buffer.size);
    free(buffer.data);
}

/* A disc that fades towards its rim, in a sprite that faces the viewer. */
static void save_sprite(const char *name, enum sprite_format format)
{
    enum {
        SIZE = 32,
        FACES_VIEWER = 2
    };
    const struct {
        char magic[4];
        int32_t version, orientation, format;
        float radius;
        int32_t width, height, frame_count, beam_length, synchronisation;
    } header = {{'I', 'D', 'S', 'P'}, 2, FACES_VIEWER, (int32_t)format, SIZE, SIZE, SIZE, 1, 0, 0};
    sample_buffer file = {0};
    sample_append(&file, &header, sizeof header);
    sample_append(&file, &(int16_t){256}, sizeof(int16_t));
    for (int entry = 255; entry >= 0; entry--)
        sample_append(&file, &(mrw_rgb){(uint8_t)entry, (uint8_t)entry, (uint8_t)(entry / 2)}, 3);

    const int32_t frame[] = {0, -SIZE / 2, SIZE / 2, SIZE, SIZE};
    sample_append(&file, frame, sizeof frame);
    for (int y = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++) {
            float distance = hypotf((float)x - 15.5f, (float)y - 15.5f) / 16;
            sample_append(&file, &(uint8_t){(uint8_t)fminf(distance * distance * 255, 255)}, 1);
        }
    }
    save_buffer(name, file);
}

/* Under its own name if `stem` is NULL. */
static void save_model(sample_files model, const char *stem, int number)
{
    char name[64];
    if (!stem)
        snprintf(name, sizeof name, "%s", model.files[0].name);
    else
        snprintf(name, sizeof name, number < 0 ? "%s.mdl" : "%s%d.mdl", stem, number);
    REQUIRE(model.count == 1);
    test_write_file(GAME_FOLDER "/models", name, model.files[0].data, model.files[0].size);
    sample_files_free(&model);
}

static void save_models(void)
{
    for (int i = 0; i < SAMPLE_PLAYER_COUNT; i++)
        save_model(sample_player((uint32_t)i), "player", i);
    for (int i = 0; i < SAMPLE_WEAPON_COUNT; i++)
        save_model(sample_weapon((uint32_t)i), "weapon", i);
    for (uint32_t i = 0; i < SAMPLE_PROP_COUNT; i++)
        save_model(sample_prop(i), NULL, 0);
    for (uint32_t i = 0; i < SAMPLE_TENTACLE_COUNT; i++)
        save_model(sample_tentacle(i), "tentacle", (int)i);
    for (uint32_t i = 0; i < SAMPLE_SCENERY_COUNT; i++)
        save_model(sample_scenery(i), NULL, 0);

    /* The names that the SDK asks for. */
    save_model(sample_player(0), "player", -1);
    save_model(sample_weapon(0), "p_crowbar", -1);
}

void game_link_files(const char *folder, const char *pattern, const char *into)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, pattern);
    glob_t found;
    if (glob(path, GLOB_BRACE, NULL, &found) != 0)
        test_stop(path, __FILE__, __LINE__);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        snprintf(path, sizeof path, "%s%s", into, strrchr(found.gl_pathv[i], '/'));
        REQUIRE(symlink(found.gl_pathv[i], path) == 0);
    }
    globfree(&found);
}

static void write_game_info(const char *server_library)
{
    char text[256];
    snprintf(text, sizeof text,
             "title \"Marrow\"\n"
             "basedir \"" GAME_FOLDER "\"\n"
             "gamedll_linux \"%s\"\n"
             "dllpath \"cl_dlls\"\n"
             "max_edicts 2048\n",
             server_library);
    game_write_text("gameinfo.txt", text);
}

void game_write(const char *engine_folder)
{
    write_game_info("dlls/hl.so");
    game_write_text("valve.rc", "stuffcmds\n");
    game_write_text("sprites/hud.txt", "2\n"
                                       "number_0 320 glow 0 0 12 16\n"
                                       "number_0 640 glow 0 0 20 24\n");
    game_write_text("gfx/conchars", ""); /* the engine only insists that there is a font */
    save_sprite("sprites/glow.spr", SPRITE_ADDITIVE);
    save_sprite("sprites/beam.spr", SPRITE_ADDITIVE);
    save_sprite("sprites/disc.spr", SPRITE_MASKED);
    save_sprite("sprites/shellchrome.spr", SPRITE_OPAQUE);
    save_models();

    game_link_files(engine_folder, "valve/delta.lst", GAME_FOLDER);
    game_link_files(engine_folder, "valve/*dlls", GAME_FOLDER);
    const char *data = getenv("MARROW_TEST_DATA");
    if (data && *data)
        game_link_files(data, "models/*", GAME_FOLDER "/models");
}

void game_install_material_server(void)
{
    glob_t found;
    char games_own[PATH_MAX];
    REQUIRE(glob(GAME_FOLDER "/dlls/hl*.so", 0, NULL, &found) == 0);
    REQUIRE(realpath(found.gl_pathv[0], games_own));
    /* Until now the folder is a link into the engine's, which is not to be written to. */
    REQUIRE(unlink(GAME_FOLDER "/dlls") == 0 && mkdir(GAME_FOLDER "/dlls", 0777) == 0);
    REQUIRE(symlink(SERVER_PATH, found.gl_pathv[0]) == 0);
    REQUIRE(symlink(games_own, GAME_FOLDER "/dlls/" GAME_SERVER_NAME) == 0);
    globfree(&found);
}

void game_install_metamod(const char *library)
{
    write_game_info("addons/metamod/dlls/metamod.so");
    game_write_text("addons/metamod/plugins.ini", "");
    REQUIRE(mkdir(GAME_FOLDER "/addons/metamod/dlls", 0777) == 0);
    /* On all but 32-bit x86, the engine adds the processor to the name. */
    REQUIRE(symlink(library, sizeof(void *) == 4 ? GAME_FOLDER "/addons/metamod/dlls/metamod.so"
                                                 : GAME_FOLDER
                                 "/addons/metamod/dlls/metamod_amd64.so") == 0);
}

void game_write_map(const char *name, const char *entities)
{
    static const char start[] =
        "{ \"classname\" \"info_player_start\" \"origin\" \"-400 0 37\" }\n";
    sample_buffer text = {0};
    sample_append(&text, start, strlen(start));
    sample_append(&text, entities, strlen(entities) + 1);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "maps/%s.bsp", name);
    save_buffer(path, map_write(text.data));
    free(text.data);
}
