#include "published_map.h"

#include "game.h"

#include <buffer.h>

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The engine prefers what is here to the generated files. */
#define OVERRIDES GAME_FOLDER "/custom"
#define MAX_ENTITY_BYTES (16 << 20)

typedef struct entity {
    int count;
    struct {
        const char *key, *value;
    } pairs[128];
} entity;

/* The caller frees it. */
static char *read_entity_lump(const char *path)
{
    struct {
        uint32_t version, offset, size;
    } header;
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fread(&header, sizeof header, 1, file) == 1);
    REQUIRE(header.version == 30 && header.size < MAX_ENTITY_BYTES);
    char *text = sample_allocate(header.size + 1, 1);
    REQUIRE(fseek(file, (long)header.offset, SEEK_SET) == 0 &&
            fread(text, 1, header.size, file) == header.size);
    fclose(file);
    return text;
}

/* Cuts the next quoted string out of the text. NULL at the end of an entity. */
static const char *take_string(char **text)
{
    *text += strcspn(*text, "\"}");
    if (**text != '"')
        return NULL;
    ++*text;
    const char *string = strsep(text, "\"");
    REQUIRE(*text);
    return string;
}

static bool take_entity(char **text, entity *taken)
{
    *text = strchr(*text, '{');
    taken->count = 0;
    for (const char *key; *text && (key = take_string(text)); taken->count++) {
        const char *value = take_string(text);
        REQUIRE(value && (size_t)taken->count < COUNT_OF(taken->pairs));
        taken->pairs[taken->count].key = key;
        taken->pairs[taken->count].value = value;
    }
    return *text != NULL;
}

static const char *value_of(const entity *subject, const char *key)
{
    for (int i = 0; i < subject->count; i++)
        if (strcmp(subject->pairs[i].key, key) == 0)
            return subject->pairs[i].value;
    return "";
}

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static const char *studio_model_of(const entity *subject, char *const *class_models)
{
    const char *model = value_of(subject, "model"), *class = value_of(subject, "classname");
    if (matches("*.mdl", model))
        return model;
    const size_t length = strlen(class);
    for (; *class_models; class_models++)
        if (strncmp(*class_models, class, length) == 0 && (*class_models)[length] == '=')
            return *class_models + length + 1;
    return NULL;
}

static void append_pair(sample_buffer *text, const char *key, const char *value)
{
    const char *const pieces[] = {"\"", key, "\" \"", value, "\"\n"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        sample_append(text, pieces[i], strlen(pieces[i]));
}

static void append_entity(sample_buffer *text, const entity *subject, const char *class,
                          const char *model)
{
    sample_append(text, "{\n", 2);
    append_pair(text, "classname", class);
    if (*model)
        append_pair(text, "model", model);
    for (int i = 0; i < subject->count; i++)
        if (!matches("@(classname|model)", subject->pairs[i].key))
            append_pair(text, subject->pairs[i].key, subject->pairs[i].value);
    sample_append(text, "}\n", 2);
}

static bool game_has(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, OVERRIDES "/%s", name);
    return access(path, R_OK) == 0;
}

static void note_place(published_map *map, const entity *subject)
{
    float xyz[3];
    char *text = (char *)value_of(subject, "origin");
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = strtof(text, &text);
    if ((size_t)map->place_count < COUNT_OF(map->places))
        map->places[map->place_count++] = (mrw_vec3){xyz[0], xyz[1], xyz[2]};
}

static void link_game(const char *map_path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s/..", (int)(strrchr(map_path, '/') - map_path), map_path);
    REQUIRE(mkdir(OVERRIDES, 0777) == 0);
    game_link_files(folder, "{models,sprites,gfx,*.wad}", OVERRIDES);
}

void published_map_install(const char *path, char *const *class_models, published_map *map)
{
    link_game(path);
    *map = (published_map){0};
    char *lump = read_entity_lump(path);
    sample_buffer text = {0};
    entity each;
    for (char *rest = lump; take_entity(&rest, &each);) {
        const char *class = value_of(&each, "classname");
        const char *model = studio_model_of(&each, class_models);
        if (matches("@(info_player_*|info_node)", class)) {
            note_place(map, &each);
            append_entity(&text, &each, "info_player_start", "");
        } else if (model && game_has(model)) {
            map->models++;
            append_entity(&text, &each, "cycler_sprite", model);
        } else if (model) {
            map->missing_models++;
        } else if (matches("@(worldspawn|func_*|light*|path_*|env_sprite|env_glow)", class)) {
            append_entity(&text, &each, class, value_of(&each, "model"));
        }
    }
    /* The engine reads this in place of the map's own entities. */
    test_write_file(GAME_FOLDER, "maps/" PUBLISHED_MAP ".ent", text.data, text.size);
    REQUIRE(symlink(path, GAME_FOLDER "/maps/" PUBLISHED_MAP ".bsp") == 0);
    free(text.data);
    free(lump);
}
