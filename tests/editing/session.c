#include "session.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

session_state session;

void session_open(const char *name)
{
    REQUIRE(chdir(test_scratch_folder(name)) == 0);
    session = (session_state){0};
    test_host_open(&session.host, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
    session.host.renderer->files = mrw_directory_files(NULL);
    PUT_MODEL(V_GUN, "Slide.bmp", "grip.bmp");
}

void session_close(void)
{
    mrw_edit_destroy(session.edit);
    test_host_close(&session.host);
}

void put_model(const char *path, const char *const *textures, size_t count)
{
    sample_texture described[8] = {0};
    REQUIRE(count <= COUNT_OF(described));
    for (size_t i = 0; i < count; i++)
        described[i].name = textures[i];
    sample_files model = test_write_triangle(
        (sample_model){.name = path, .textures = described, .texture_count = (uint32_t)count});
    test_write_file(".", path, model.files[0].data, model.files[0].size);
    sample_files_free(&model);
}

void put_text(const char *path, const char *text)
{
    if (text)
        test_write_file(".", path, game_json(text), strlen(text));
    else
        remove(path);
}

const char *text_of(const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

size_t count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    REQUIRE(listing);
    size_t count = 0;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count - 2;
}

void begin_with(const char *document)
{
    mrw_renderer *renderer = session.host.renderer;
    mrw_edit_destroy(session.edit);
    put_text(V_GUN_DOCUMENT, document);
    mrw_reload_materials(renderer, NULL);
    session.model = mrw_model_load(renderer, V_GUN, &test_error);
    session.edit = mrw_edit_create(renderer, &(mrw_edit_desc){.model = session.model}, &test_error);
    assert_ok(session.edit);
    session.state = mrw_edit_get_state(session.edit);
    SELECT(SLIDE);
}

mrw_edit_value value_of(const char *parameter)
{
    mrw_edit_value value;
    assert_ok(mrw_edit_get_value(session.edit, parameter, &value, &test_error));
    return value;
}

float drawn(uint32_t texture, const char *parameter)
{
    return *surface_numbers(game_surface(&session.host, session.model, texture), parameter);
}
