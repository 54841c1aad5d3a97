#include "materials.h"

#include <stb_image_write.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void enter_game_folder(const char *name, int argc, char **argv)
{
    REQUIRE(chdir(test_scratch_folder(json("surfaces-%s-%s", name, argv[argc - 1]))) == 0);
}

const char *json(const char *format, ...)
{
    static char texts[8][8192];
    static size_t turn;
    char *text = texts[turn++ % COUNT_OF(texts)];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof *texts, format, arguments);
    va_end(arguments);
    REQUIRE(length < (int)sizeof *texts);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

void save_text(const char *path, const char *text)
{
    test_write_file(".", path, json("%s", text), strlen(text));
    mrw_reload_materials(canvas.renderer, path);
}

void save_image(const char *path, image pixels)
{
    test_write_file(".", path, "", 0);
    REQUIRE(stbi_write_png(path, pixels.width, pixels.height, 4, pixels.texels, 0));
    mrw_reload_materials(canvas.renderer, path);
}

void save_plain_image(const char *path, texel value)
{
    save_image(path, (image){1, 1, &value});
}

image speckles(int width, int height, uint32_t seed)
{
    static texel buffers[4][1 << 14];
    static size_t turn;
    texel *texels = buffers[turn++ % COUNT_OF(buffers)];
    REQUIRE(width * height <= (int)COUNT_OF(*buffers));
    for (int i = 0; i < width * height; i++) {
        uint32_t bits = test_random(&seed);
        texels[i] =
            (texel){(uint8_t)(bits >> 24), (uint8_t)(bits >> 17), (uint8_t)(bits >> 10), 255};
    }
    return (image){width, height, texels};
}

static int level_side(int side, int level)
{
    return side >> level > 0 ? side >> level : 1;
}

static color level_texel(image pixels, int level, int x, int y)
{
    int width = level_side(pixels.width, level), height = level_side(pixels.height, level);
    int across = pixels.width / width, down = pixels.height / height;
    x = (x % width + width) % width;
    y = (y % height + height) % height;
    color sum = {0};
    for (int i = 0; i < across * down; i++) {
        texel one = pixels.texels[(y * down + i / across) * pixels.width + x * across + i % across];
        sum = (color){sum.r + one.r, sum.g + one.g, sum.b + one.b};
    }
    return scaled(sum, 1.0 / (across * down));
}

color sample(image pixels, int level, double u, double v)
{
    double s = u * level_side(pixels.width, level) - 0.5;
    double t = v * level_side(pixels.height, level) - 0.5;
    int x = (int)floor(s), y = (int)floor(t);
    color rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = mixed(level_texel(pixels, level, x, y + i),
                        level_texel(pixels, level, x + 1, y + i), s - x);
    return mixed(rows[0], rows[1], t - y);
}

mrw_material_id material_of(const char *program, const char *parameters)
{
    const char *text = json("{'program': '%s', 'params': {%s}}", program, parameters);
    mrw_material_id material = mrw_material_parse(canvas.renderer, text, &test_error);
    assert_ok(!mrw_material_is_null(material));
    return material;
}

mrw_draw_desc with_material(mrw_draw_desc draw, mrw_material_id material)
{
    static mrw_material_id lists[64][16];
    static size_t turn;
    mrw_material_id *materials = lists[turn++ % COUNT_OF(lists)];
    REQUIRE(mrw_model_get_info(canvas.renderer, draw.model)->texture_count <= COUNT_OF(*lists));
    for (size_t i = 0; i < COUNT_OF(*lists); i++)
        materials[i] = material;
    draw.materials = materials;
    return draw;
}

bool next_spot(spot *at)
{
    int column = at->visited % SHEET_SIDE, row = at->visited / SHEET_SIDE;
    *at = (spot){column - SHEET_SIDE / 2, SHEET_SIDE / 2 - 1 - row, (column + 0.5) / SHEET_SIDE,
                 (row + 0.5) / SHEET_SIDE, at->visited + 1};
    return row < SHEET_SIDE;
}

double dot(mrw_vec3 a, mrw_vec3 b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

double cosine(mrw_vec3 a, mrw_vec3 b)
{
    return dot(a, b) / sqrt(dot(a, a) * dot(b, b));
}

mrw_vec3 unit(mrw_vec3 vector)
{
    float length = (float)sqrt(dot(vector, vector));
    return (mrw_vec3){vector.x / length, vector.y / length, vector.z / length};
}

double facing(mrw_vec3 normal, mrw_vec3 light, int x, int y)
{
    mrw_vec3 eye = unit((mrw_vec3){-0.5f - (float)x, -0.5f - (float)y, CANVAS_EYE_HEIGHT});
    return fmax(cosine(normal, (mrw_vec3){eye.x - light.x, eye.y - light.y, eye.z - light.z}), 0);
}

mrw_draw_desc load_dome(float height)
{
    sample_corner corners[6];
    quad_corners(&(quad){.size = SHEET_SIDE}, &(sample_texture){0}, corners);
    for (int i = 0; i < 6; i++)
        corners[i].normal = unit((mrw_vec3){corners[i].position.x, corners[i].position.y, height});
    sample_submodel dome = {.meshes = &(sample_mesh){corners, 2, 0}, .mesh_count = 1};
    sample_body_part part = {.submodels = &dome, .submodel_count = 1};
    return load_model((sample_model){.body_parts = &part, .body_part_count = 1});
}

color product(color a, color b)
{
    return (color){a.r * b.r / 255, a.g * b.g / 255, a.b * b.b / 255};
}

color in_full_light(color value)
{
    return product(value, fully_lit(WHITE));
}
