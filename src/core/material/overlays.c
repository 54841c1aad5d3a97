#include "core/material/material_reader.h"

static void check_overlay(const mrw_json *overlay, const char **names, uint32_t *name_count)
{
    if (!mrw_json_record(overlay, (const char *const[]){"name", "rect", "rotation", NULL}))
        return;
    mrw_json name = mrw_json_required(overlay, "name");
    mrw_check_unique_name(&name, mrw_json_text(&name), names, name_count);

    float edges[4], degrees;
    mrw_json rectangle = mrw_json_required(overlay, "rect");
    if (mrw_json_vec4(&rectangle, edges) &&
        !(edges[0] >= 0 && edges[0] < edges[2] && edges[2] <= 1 && edges[1] >= 0 &&
          edges[1] < edges[3] && edges[3] <= 1))
        mrw_json_fail(&rectangle,
                      "found [%s, %s, %s, %s]; it must be [u0, v0, u1, v1], each from 0 to 1, with "
                      "u0 < u1 and v0 < v1",
                      mrw_spell_number(edges[0]).text, mrw_spell_number(edges[1]).text,
                      mrw_spell_number(edges[2]).text, mrw_spell_number(edges[3]).text);
    mrw_json rotation = mrw_json_optional(overlay, "rotation");
    mrw_json_number(&rotation, &degrees);
}

uint32_t mrw_check_overlays(const mrw_json *overlays)
{
    if (!mrw_json_collection(overlays, cJSON_Array, MRW_LIMIT_OVERLAYS))
        return 0;
    const char *names[MRW_LIMIT_OVERLAYS];
    uint32_t name_count = 0;
    for (mrw_json item = mrw_json_first(overlays); item.node && item.index < MRW_LIMIT_OVERLAYS;
         mrw_json_next(&item))
        check_overlay(&item, names, &name_count);
    return (uint32_t)cJSON_GetArraySize(overlays->node);
}
