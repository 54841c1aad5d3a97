/* The materials that a scene file gives an entity. */
#include "scene.h"

#include <string.h>

#define EVERY_OTHER_TEXTURE "*"

static void warn(const scene *stage, const entity *each, const cJSON *entry, const char *cause)
{
    /* The key may be a stranger's. */
    int printable = 0;
    while (printable < 64 && (unsigned char)entry->string[printable] >= ' ')
        printable++;
    report("%s: entities[%u].materials[\"%.*s\"]: %s (the material is ignored)", stage->path,
           (unsigned)(each - stage->entities), printable, entry->string, cause);
}

static mrw_material_id parse_entry(const scene *stage, const entity *each, const cJSON *entry,
                                   mrw_renderer *renderer)
{
    mrw_error error;
    char *text = cJSON_PrintUnformatted(entry);
    mrw_material_id material = mrw_material_parse(renderer, text, &error);
    cJSON_free(text);
    if (mrw_material_is_null(material))
        warn(stage, each, entry, error.message);
    return material;
}

/* Returns why it cannot, or NULL. */
static const char *assign(const mrw_renderer *renderer, mrw_model_id model, const char *name,
                          mrw_material_id material, mrw_material_id *materials)
{
    const char *cause = "the model has no such texture; marrow info lists them";
    for (uint32_t i = 0; mrw_model_get_texture(renderer, model, i); i++) {
        if (!mrw_model_texture_has_name(renderer, model, i, name))
            continue;
        if (!mrw_material_is_null(materials[i]))
            return "this texture is given twice";
        materials[i] = material;
        cause = NULL;
    }
    return cause;
}

void make_inline_materials(const scene *stage, entity *each, mrw_renderer *renderer)
{
    if (!each->materials)
        return;
    uint32_t count = mrw_model_get_info(renderer, each->draw.model)->texture_count;
    mrw_material_id *materials = allocate(count, sizeof *materials), for_the_rest = {0};
    for (const cJSON *entry = each->materials->child; entry; entry = entry->next) {
        mrw_material_id material = parse_entry(stage, each, entry, renderer);
        if (mrw_material_is_null(material))
            continue;
        const char *cause = NULL;
        if (strcmp(entry->string, EVERY_OTHER_TEXTURE) != 0)
            cause = assign(renderer, each->draw.model, entry->string, material, materials);
        else if (mrw_material_is_null(for_the_rest))
            for_the_rest = material;
        else
            cause = "it is given twice";
        if (cause)
            warn(stage, each, entry, cause);
    }
    for (uint32_t i = 0; i < count; i++)
        materials[i] = mrw_material_is_null(materials[i]) ? for_the_rest : materials[i];
    each->draw.materials = materials;
}
