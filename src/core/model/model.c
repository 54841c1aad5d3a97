#include "core/model/model.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"

void mrw_bounds_add(mrw_bounds *bounds, mrw_vec3 point)
{
    mrw_bounds old = mrw_bounds_are_empty(bounds) ? (mrw_bounds){point, point} : *bounds;
    vec3 min, max;
    glm_vec3_minv(MRW_XYZ(old.min), MRW_XYZ(point), min);
    glm_vec3_maxv(MRW_XYZ(old.max), MRW_XYZ(point), max);
    *bounds = (mrw_bounds){mrw_vec3_from(min), mrw_vec3_from(max)};
}

void mrw_model_rest_pose(const mrw_model *model, mrw_transform *bones)
{
    for (uint32_t i = 0; i < model->info.bone_count; i++) {
        uint32_t index = model->bone_order[i];
        const mrw_bone *bone = &model->bones[index];
        const mrw_bone_group *group = &model->bone_groups[index / MRW_BONES_IN_GROUP];
        float defaults[6];
        for (int channel = 0; channel < 6; channel++)
            defaults[channel] = group->defaults[channel][index % MRW_BONES_IN_GROUP];
        bones[index] =
            mrw_transform_from_radians(mrw_vec3_from(defaults), mrw_vec3_from(defaults + 3));
        if (bone->info.parent >= 0)
            bones[index] = mrw_transform_multiply(&bones[bone->info.parent], &bones[index]);
    }
}

void mrw_model_free(mrw_model *model)
{
    if (!model)
        return;
    /* The model lives in its own arena. */
    mrw_arena arena = model->arena;
    mrw_arena_release(&arena);
}

const char *mrw_oddity_text(mrw_oddity oddity)
{
    static const char *const texts[] = {
        [MRW_ODDITY_EMPTY_HEADER_BOXES] = "the header's bounding boxes are all zero",
        [MRW_ODDITY_UNTERMINATED_NAME] = "a name fills its field and has no terminator",
        [MRW_ODDITY_NON_ASCII_NAME] = "a name is not ASCII",
        [MRW_ODDITY_SEVERAL_ROOTS] = "there are several root bones",
        [MRW_ODDITY_DUPLICATE_BONE_NAME] = "two bones have the same name",
        [MRW_ODDITY_PARENT_AFTER_CHILD] = "a bone is stored before its parent",
        [MRW_ODDITY_ONE_FRAME_SEQUENCE] = "a sequence has a single frame",
        [MRW_ODDITY_STOPPED_SEQUENCE] = "a sequence's speed is zero or negative",
        [MRW_ODDITY_UNUSUAL_BLEND_COUNT] = "a sequence has other than 1, 2, 4 or 9 blends",
        [MRW_ODDITY_UNAVAILABLE_GROUP] = "a sequence group is missing or broken",
        [MRW_ODDITY_NON_POWER_OF_TWO] = "a texture's size is not a power of two",
        [MRW_ODDITY_CHROME_SIZE] = "a chrome texture is not 64x64",
        [MRW_ODDITY_UNKNOWN_TEXTURE_FLAGS] = "a texture has unknown flag bits",
        [MRW_ODDITY_IRREGULAR_REMAP_NAME] = "a team-colour texture's name is off the pattern",
        [MRW_ODDITY_EMPTY_SUBMODEL] = "a submodel has no mesh",
        [MRW_ODDITY_ZERO_NORMAL] = "a triangle uses a normal of zero length",
        [MRW_ODDITY_REPEATING_UV] = "texture coordinates lie outside their texture",
        [MRW_ODDITY_ADDITIVE_BEFORE_OPAQUE] = "an additive mesh is stored before an opaque one",
        [MRW_ODDITY_PARENT_LOOP] =
            "bones' parents form a loop, whose first bone is taken as a root",
        [MRW_ODDITY_WRONG_LENGTH] = "a header gives another length than its file has",
        [MRW_ODDITY_NO_TEXTURE_COMPANION] = "the texture companion is missing",
    };
    return (size_t)oddity < MRW_COUNT_OF(texts) ? texts[oddity] : NULL;
}
