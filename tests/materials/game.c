#include "game.h"

#include <stb_image_write.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *game_json(const char *text)
{
    static char json[2 << 20];
    REQUIRE(strlen(text) < sizeof json);
    memmove(json, text, strlen(text) + 1);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

const char *game_list(const char *before, const char *item, int count, const char *after)
{
    static char list[2 << 20];
    char *end = stpcpy(list, before);
    for (int i = 0; i < count; i++) {
        REQUIRE(end + 4 * strlen(item) + strlen(after) + 16 < list + sizeof list);
        end = stpcpy(end, i ? "," : "");
        for (const char *letter = item; *letter; letter++)
            end += *letter == '#' ? sprintf(end, "%d", i) : sprintf(end, "%c", *letter);
    }
    stpcpy(end, after);
    return list;
}

void game_put(test_host *host, const char *name, const void *data, size_t size)
{
    sample_files *files = &host->files;
    size_t index = 0;
    while (index < files->count && strcmp(files->files[index].name, name) != 0)
        index++;
    REQUIRE(index < COUNT_OF(files->files));
    mrw_memory_file *file = &files->files[index];
    if (index == files->count++)
        *file = (mrw_memory_file){.name = strdup(name)};
    else
        files->count--;
    void *copy = realloc((void *)file->data, size + 1);
    REQUIRE(copy);
    file->data = memcpy(copy, data, size);
    file->size = size;
}

void game_put_text(test_host *host, const char *name, const char *text)
{
    game_put(host, name, game_json(text), strlen(text));
}

typedef struct destination {
    test_host *host;
    const char *name;
} destination;

static void put_whole_png(void *user, void *data, int size)
{
    const destination *target = user;
    game_put(target->host, target->name, data, (size_t)size);
}

void game_put_png(test_host *host, const char *name, int width, int height, uint8_t red)
{
    uint8_t *grey = malloc((size_t)width * (size_t)height);
    REQUIRE(grey);
    memset(grey, red, (size_t)width * (size_t)height);
    stbi_write_png_to_func(put_whole_png, &(destination){host, name}, width, height, 1, grey, 0);
    free(grey);
}

mrw_model_id game_gun(test_host *host, const char *document)
{
    static const sample_texture textures[] = {{.name = "Slide.bmp"}, {.name = "grip.bmp"}};
    sample_files gun =
        test_write_triangle((sample_model){.name = GUN, .textures = textures, .texture_count = 2});
    game_put(host, GUN, gun.files[0].data, gun.files[0].size);
    sample_files_free(&gun);
    if (document)
        game_put_text(host, GUN_DOCUMENT, document);
    mrw_reload_materials(host->renderer, NULL);
    mrw_model_id model = mrw_model_load(host->renderer, GUN, &test_error);
    assert_ok(!mrw_model_is_null(model));
    host->log_count = host->opens = 0;
    return model;
}

mrw_material_id game_material(test_host *host, const char *text)
{
    mrw_material_id material = mrw_material_parse(host->renderer, game_json(text), &test_error);
    assert_ok(!mrw_material_is_null(material));
    return material;
}

const mrw_surface *game_surface(test_host *host, mrw_model_id model, uint32_t texture)
{
    const mrw_surface *const *surfaces =
        mrw_materials_choose(&host->renderer->materials, model, 0, NULL);
    return surfaces ? surfaces[texture] : NULL;
}

static uint32_t index_of(const mrw_surface *surface, const char *parameter)
{
    REQUIRE(surface);
    for (uint32_t i = 0;; i++) {
        REQUIRE(i < surface->program->slot_count);
        if (strcmp(surface->program->slots[i].name, parameter) == 0)
            return surface->program->slots[i].index;
    }
}

const float *surface_numbers(const mrw_surface *surface, const char *parameter)
{
    uint32_t index = index_of(surface, parameter);
    return surface->values + index;
}

const mrw_material_image *surface_image(const mrw_surface *surface, const char *parameter)
{
    uint32_t index = index_of(surface, parameter);
    return surface->images[index];
}

static void keep_fault(void *user, const mrw_fault *fault)
{
    findings *found = user;
    if (found->count++ >= COUNT_OF(found->faults))
        return;
    struct finding *kept = &found->faults[found->count - 1];
    *kept = (struct finding){.effect = fault->effect, .line = fault->line};
    snprintf(kept->key_path, sizeof kept->key_path, "%s", fault->key_path);
    snprintf(kept->message, sizeof kept->message, "%s", fault->message);
    assert_contains(fault->message, fault->cause);
}

const findings *game_check_bytes(test_host *host, const void *data, size_t size)
{
    static findings found;
    found.count = 0;
    mrw_check_materials(host->renderer,
                        &(mrw_check_desc){"x.mat", data, size, keep_fault, &found, {0}},
                        &test_error);
    return &found;
}

const findings *game_check(test_host *host, const char *text)
{
    return game_check_bytes(host, game_json(text), strlen(text));
}

void game_expect_fault(test_host *host, const char *text, mrw_fault_effect effect,
                       const char *words, const char *file, int line)
{
    const findings *found = game_check(host, text);
    if (found->count == (words != NULL) && (!words || found->faults[0].effect == effect)) {
        if (words)
            test_check_contains(found->faults[0].message, words, file, line);
        return;
    }
    for (size_t i = 0; i < found->count && i < COUNT_OF(found->faults); i++)
        print_error("effect %d: %s\n", found->faults[i].effect, found->faults[i].message);
    print_error("in %.300s\n", text);
    test_stop("these are not the expected faults", file, line);
}
