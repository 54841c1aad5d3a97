#include "effect.h"

mrw_material_id effect_material(mrw_renderer *renderer, effect wanted)
{
    mrw_error *error = &test_error;
    const float tint[] = {1, 1, 1, 1 - wanted.transparency};
    mrw_material_id made = mrw_material_create(renderer, "studio", error);
    assert_ok(
        mrw_material_set_scalar(renderer, made, "uOutlineWidth", wanted.width, error) &&
        mrw_material_set_scalar(renderer, made, "uOutlineMode", (float)wanted.mode, error) &&
        mrw_material_set_scalar(renderer, made, "uGlowRadius", wanted.glow_radius, error) &&
        mrw_material_set_scalar(renderer, made, "uGlowStrength", wanted.glow_strength, error) &&
        mrw_material_set_vec4(renderer, made, "uOutlineColor", wanted.line_color, error) &&
        mrw_material_set_scalar(renderer, made, "uOccludedAmount", wanted.fill, error) &&
        mrw_material_set_vec4(renderer, made, "uOccludedColor", wanted.fill_color, error) &&
        mrw_material_set_vec4(renderer, made, "uBaseTint", tint, error));
    return made;
}
