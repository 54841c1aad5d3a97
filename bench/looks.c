#include "looks.h"

#include "fail.h"

#include <buffer.h>

#define IMAGE(parameter, path) "\"" parameter "\": {\"texture\": \"materials/" path ".png\"},"

/* clang-format off */
static const char finish[] =
    "{\"program\": \"weapon_finish\", \"params\": {"
    IMAGE("uPattern", "surfaces/brass")
    IMAGE("uWearMap", "masks/wear/blotches")
    IMAGE("uUnderlay", "surfaces/steel_dark")
    IMAGE("uReflectMask", "masks/reflect/brushed")
    IMAGE("uSphereMap", "matcaps/metal_soft")
    "\"uLayerMix\": 1, \"uReflectivity\": 0.3, \"uSpecular\": 0.5}}";

static const char outline[] =
    "{\"program\": \"studio\", \"params\": {"
    "\"uOccludedAmount\": 1, \"uOutlineMode\": 1, \"uOutlineWidth\": 2, \"uGlowStrength\": 0.5}}";
/* clang-format on */

static void set_scalar(mrw_renderer *renderer, const bench_entity *entity, const char *name,
                       float value)
{
    mrw_error error;
    if (!mrw_material_set_scalar(renderer, entity->materials[0], name, value, &error))
        bench_fail(name, error.message);
}

void bench_dress(mrw_renderer *renderer, bench_scene *scene)
{
    const char *text = scene->look == BENCH_FINISHED ? finish : outline;
    for (size_t i = 0; scene->look != BENCH_STOCK && i < scene->entity_count; i++) {
        bench_entity *entity = &scene->entities[i];
        mrw_error error;
        mrw_material_id material = mrw_material_parse(renderer, text, &error);
        if (mrw_material_is_null(material))
            bench_fail(scene->name, error.message);
        uint32_t count = mrw_model_get_info(renderer, entity->model->id)->texture_count;
        entity->materials = sample_allocate(count, sizeof *entity->materials);
        for (uint32_t texture = 0; texture < count; texture++)
            entity->materials[texture] = material;
        if (scene->look == BENCH_FINISHED)
            set_scalar(renderer, entity, "uWear", (float)i / (float)scene->entity_count);
    }
}

void bench_set_glow_radius(mrw_renderer *renderer, const bench_scene *scene, float pixels)
{
    for (size_t i = 0; i < scene->entity_count; i++) {
        if (scene->entities[i].materials)
            set_scalar(renderer, &scene->entities[i], "uGlowRadius", pixels);
    }
}
