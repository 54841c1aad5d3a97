/* Made-up models, whose meshes are upright squares that face the camera, each behind the last. */
#include "fake_engine/engine.h"

#include <string.h>

#define MAX_MESHES 32

static void write_square(sample_corner corners[6], uint32_t place)
{
    static const int clockwise[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    float step = (float)place * 6;
    for (int i = 0; i < 6; i++) {
        int right = clockwise[i][0], down = clockwise[i][1];
        corners[i] = (sample_corner){
            .position = {step, (right ? -14.0f : 14.0f) - step, (down ? 20.0f : 48.0f) + step},
            .normal = {-1, 0, 0},
            .s = (int16_t)(right * 4),
            .t = (int16_t)(down * 2)};
    }
}

static const sample_texture *textures(void)
{
    static const uint8_t plain[] = {0, 1, 2, 3, 3, 2, 1, 0},
                         holed[] = {0, 1, 2, 255, 2, 0, 255, 255};
    static const uint8_t team[] = {160, 160, 200, 200, 1, 1, 2, 2};
    static const mrw_rgb palette[256] = {
        {220, 60, 30},  {40, 190, 70},         {50, 80, 230},
        {230, 220, 90}, [160] = {240, 20, 20}, [200] = {200, 30, 30}};
    static const sample_texture all[] = {
        {"opaque", 0, 4, 2, plain, palette, 0},
        {"masked", MRW_TEXTURE_MASKED, 4, 2, holed, palette, 0},
        {"chrome", MRW_TEXTURE_CHROME, 2, 4, plain, palette, 0},
        {"additive", MRW_TEXTURE_ADDITIVE, 4, 2, plain, palette, 0},
        {"DM_Base.bmp", 0, 4, 2, team, palette, 0},
    };
    return all;
}

sample_files mrw_fake_write_model(const char *name, const char *letters, bool texture_companion)
{
    static const int16_t skins[] = {0, 1, 2, 3, 4, 2, 1, 0, 3, 4};
    sample_corner corners[MAX_MESHES][6];
    sample_mesh meshes[MAX_MESHES];
    sample_submodel submodels[MAX_MESHES] = {{.name = "first", .meshes = meshes}};
    sample_body_part parts[MAX_MESHES] = {{.submodels = submodels, .submodel_count = 1}};
    sample_submodel *submodel = submodels;
    uint32_t mesh_count = 0, part_count = 1;
    assert(strlen(letters) < MAX_MESHES);
    for (const char *letter = letters; *letter; letter++) {
        if (*letter == ' ' || *letter == '/') {
            *++submodel = (sample_submodel){.name = "later", .meshes = &meshes[mesh_count]};
            if (*letter == ' ')
                parts[part_count++].submodels = submodel;
            parts[part_count - 1].submodel_count++;
            continue;
        }
        write_square(corners[mesh_count], mesh_count);
        meshes[mesh_count] =
            (sample_mesh){corners[mesh_count], 2, (int32_t)strcspn("omcat", (char[]){*letter, 0})};
        mesh_count++;
        submodel->mesh_count++;
    }
    return sample_write(&(sample_model){.name = name,
                                        .body_parts = parts,
                                        .body_part_count = part_count,
                                        .textures = textures(),
                                        .texture_count = 5,
                                        .skins = skins,
                                        .skin_count = 2,
                                        .texture_companion = texture_companion});
}

static bool check_model(const char *name, const char *letters, mrw_error *error)
{
    size_t length = strlen(name);
    if (length < 4 || strcmp(name + length - 4, ".mdl") != 0)
        return mrw_fake_fail(error, MRW_ERROR_MISUSE, name, "the name must end in .mdl");
    if (length >= sizeof(engine_model){0}.name)
        return mrw_fake_fail(error, MRW_ERROR_LIMIT, name, "the name has over 63 bytes");
    if (strlen(letters) >= MAX_MESHES)
        return mrw_fake_fail(error, MRW_ERROR_LIMIT, name, "its meshes take over 31 letters");
    return !letters[strspn(letters, "omcat /")] ||
           mrw_fake_fail(error, MRW_ERROR_MISUSE, name, "a mesh must be o, m, c, a or t");
}

bool mrw_fake_engine_make_model(mrw_fake_engine *engine, const char *name, const char *meshes,
                                mrw_error *error)
{
    if (!check_model(name, meshes, error))
        return false;
    sample_files model = mrw_fake_write_model(name, meshes, false);
    bool loaded = mrw_fake_engine_load_model(engine, model.files, model.count, error);
    sample_files_free(&model);
    return loaded;
}

mrw_model_id mrw_make_fake_model(mrw_renderer *renderer, const char *name, const char *meshes,
                                 mrw_error *error)
{
    if (!check_model(name, meshes, error))
        return (mrw_model_id){0};
    sample_files model = mrw_fake_write_model(name, meshes, false);
    mrw_model_id id = mrw_model_load_memory(renderer, model.files, model.count, error);
    sample_files_free(&model);
    return id;
}
