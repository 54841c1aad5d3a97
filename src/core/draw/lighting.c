#include "core/draw/lighting.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"

#include <string.h>

/* What the engines give a model when there is no world. */
#define DEFAULT_AMBIENT 192

static uint8_t to_byte(float level)
{
    return (uint8_t)(int)(mrw_clamp(level, 0, 255) + 0.5f); // NOLINT(bugprone-incorrect-roundings)
}

static mrw_light_record record_light(const mrw_entity_light *light, const mrw_look *look)
{
    const mrw_gamma_entry *entries = look->gamma.entries;
    return (mrw_light_record){
        .origin = {light->origin.x, light->origin.y, light->origin.z},
        .radius_squared = light->radius * light->radius,
        .linear_color = {entries[light->color.r * 4].linear, entries[light->color.g * 4].linear,
                         entries[light->color.b * 4].linear},
    };
}

/* Keeps the strongest, and of equals the earliest. */
static void choose_entity_lights(mrw_packet_record *record, const mrw_draw_desc *desc,
                                 const mrw_look *look)
{
    uint32_t most = look->profile->entity_light_count;
    float strengths[MRW_MAX_ENTITY_LIGHTS] = {0};
    for (uint32_t i = 0; i < desc->entity_light_count; i++) {
        const mrw_entity_light *light = &desc->entity_lights[i];
        float reach = light->radius * light->radius;
        float distance = glm_vec3_distance2(MRW_XYZ(light->origin), MRW_XYZ(desc->origin));
        float strength = distance < reach ? 1 : reach / distance;
        if (!(strength > look->profile->entity_light_threshold && strength > strengths[most - 1]))
            continue;

        uint32_t place = MRW_MIN(record->light_count, most - 1);
        record->light_count = place + 1;
        for (; place > 0 && strengths[place - 1] < strength; place--) {
            strengths[place] = strengths[place - 1];
            record->lights[place] = record->lights[place - 1];
        }
        strengths[place] = strength;
        record->lights[place] = record_light(light, look);
    }
}

void mrw_light_surface(mrw_packet_record *record, const mrw_draw_desc *desc, const mrw_look *look)
{
    const mrw_light *light = &desc->light;
    bool white = mrw_vec3_is_zero(light->color), downward = mrw_vec3_is_zero(light->direction);
    bool unset = white && downward && light->ambient == 0 && light->shade == 0;

    memset(record, 0, offsetof(mrw_packet_record, lights));
    glm_vec3_normalize_to(downward ? (vec3){0, 0, -1} : MRW_XYZ(light->direction),
                          record->light_direction);
    mrw_vec3 color = white ? (mrw_vec3){1, 1, 1} : light->color;
    record->color[0] = mrw_clamp(color.x, 0, 1);
    record->color[1] = mrw_clamp(color.y, 0, 1);
    record->color[2] = mrw_clamp(color.z, 0, 1);
    record->ambient = unset ? DEFAULT_AMBIENT : to_byte(light->ambient);
    record->shade = to_byte(light->shade);
    record->amount = desc->render_mode == MRW_RENDER_NORMAL ? 255 : desc->render_amount;
    if (desc->entity_light_count > 0)
        choose_entity_lights(record, desc, look);
}

void mrw_light_shell(mrw_packet_record *record, const mrw_draw_desc *desc, const mrw_look *look)
{
    const mrw_profile *profile = look->profile;
    mrw_rgb color = desc->render_color;
    if (profile->black_shell_is_white && !color.r && !color.g && !color.b)
        color = (mrw_rgb){255, 255, 255};

    memset(record, 0, offsetof(mrw_packet_record, lights));
    glm_vec3_divs((vec3){color.r, color.g, color.b}, 255, record->color);
    record->amount = 255;
    record->shell_thickness = profile->shell_thickness_per_amount *
                              (float)MRW_MAX(desc->render_amount, profile->shell_least_amount);
}

void mrw_light_shadow(mrw_packet_record *record, const mrw_packet_record *surface, float ground,
                      const mrw_look *look)
{
    const mrw_profile *profile = look->profile;
    memset(record, 0, offsetof(mrw_packet_record, lights));
    glm_vec2_scale((float *)surface->light_direction, profile->shadow_slant_by_light,
                   record->light_direction);
    record->light_direction[0] += profile->shadow_slant_x;
    record->light_direction[2] = ground;
    record->amount = surface->amount;
}
