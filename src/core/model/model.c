#include "core/model/model.h"

#include "core/base/base.h"
#include "core/base/geometry.h"

/* Up to three digits, at an offset that may be past the end. */
static unsigned number_at(const char *name, size_t offset)
{
    size_t end = MRW_MIN(offset + 3, strlen(name));
    unsigned number = 0;
    for (size_t i = offset; i < end && name[i] >= '0' && name[i] <= '9'; i++)
        number = number * 10 + (unsigned)(name[i] - '0');
    return number;
}

mrw_remap mrw_remap_from_name(const char *name, const mrw_profile *profile)
{
    if (mrw_starts_ignoring_case(name, "DM_Base")) {
        bool exact = mrw_equal_ignoring_case(name, "DM_Base.bmp");
        return (mrw_remap){exact || profile->remaps_by_prefix, !exact, 160, 191, 223};
    }
    if (!mrw_starts_ignoring_case(name, "Remap"))
        return (mrw_remap){0};

    size_t length = strlen(name);
    bool exact =
        length == sizeof "Remap?_LLL_MMM_HHH.bmp" - 1 ||
        (length == sizeof "RemapC_LLL_MMM.bmp" - 1 && mrw_starts_ignoring_case(name, "RemapC"));
    unsigned low = number_at(name, 7), middle = number_at(name, 11), high = number_at(name, 15);
    return (mrw_remap){
        .applies = exact || profile->remaps_by_prefix,
        .irregular = !exact || low > 255 || middle > 255 || high > 255,
        .top_first = (uint8_t)MRW_MIN(low, 255),
        .top_last = (uint8_t)MRW_MIN(middle, 255),
        .bottom_last = (uint8_t)MRW_MIN(high, 255),
    };
}

/* Keeps the largest and smallest channel. The ramp between them is the engines', not HSV's. */
static void replace_hue(uint8_t color[3], uint8_t hue)
{
    /* A third of the circle is 85 steps, so whole numbers give the exact result. */
    int sector = hue ? (hue - 1) / 85 : 0;
    int step = hue - sector * 85;
    int most = MRW_MAX(color[0], MRW_MAX(color[1], color[2]));
    int least = MRW_MIN(color[0], MRW_MIN(color[1], color[2]));
    bool leading = step * 2 < 85;
    color[sector] = (uint8_t)(leading ? most : least + (most - least) * (85 - step) / step);
    color[(sector + 1) % 3] =
        (uint8_t)(leading ? least + (most - least) * step / (85 - step) : most);
    color[(sector + 2) % 3] = (uint8_t)least;
}

static void remap_palette(mrw_remap remap, mrw_team_colors colors, uint8_t palette[256][3])
{
    if (!remap.applies)
        return;
    for (int i = remap.top_first; i <= remap.top_last; i++)
        replace_hue(palette[i], colors.top);
    for (int i = remap.top_last + 1; i <= remap.bottom_last; i++)
        replace_hue(palette[i], colors.bottom);
}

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
    assert(!model || (model->indices.count == 0 && model->vertices[0].count == 0 &&
                      model->vertices[1].count == 0 && !model->materials));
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
        [MRW_ODDITY_BAD_HITBOX] = "a hit box has no bone or no finite size, and is left out",
        [MRW_ODDITY_EVENT_OUTSIDE_SEQUENCE] = "an event is at a frame that its sequence lacks",
        [MRW_ODDITY_SHARED_EVENTS] = "sequences share so many events that some are left out",
    };
    return (size_t)oddity < MRW_COUNT_OF(texts) ? texts[oddity] : NULL;
}

#define TRANSPARENT_INDEX 255

void mrw_decode_skin(const mrw_texture *texture, mrw_team_colors colors, const mrw_look *look,
                     uint8_t *rgba)
{
    assert(texture->indices);
    size_t texel_count = (size_t)texture->info.width * texture->info.height;
    uint8_t palette[256][3];
    memcpy(palette, texture->indices + texel_count, sizeof palette);
    remap_palette(texture->remap, colors, palette);

    bool masked = texture->info.flags & MRW_TEXTURE_MASKED;
    bool skips_gamma = masked && look->profile->masked_skins_skip_gamma;
    uint8_t texels[256][4];
    for (int i = 0; i < 256; i++) {
        for (int channel = 0; channel < 3; channel++) {
            uint8_t value = palette[i][channel];
            texels[i][channel] = skips_gamma ? value : look->gamma.texture[value];
        }
        texels[i][3] = 255;
    }
    if (masked)
        memset(texels[TRANSPARENT_INDEX], 0, sizeof *texels);

    for (size_t i = 0; i < texel_count; i++)
        memcpy(rgba + i * 4, texels[texture->indices[i]], 4);
    bool flagged = texture->info.flags & MRW_TEXTURE_MIPMAP_FLAG;
    if (masked && !(flagged && look->profile->mipmap_flag_keeps_holes_black))
        mrw_image_bleed((mrw_image){rgba, texture->info.width, texture->info.height});
}

bool mrw_texture_check_pixels(const mrw_texture *texture, mrw_error *error)
{
    return texture->indices ||
           MRW_FAIL(error, MRW_ERROR_MISUSE,
                    "the pixels of %s are the engine's; draw it with a host skin",
                    texture->info.name);
}

bool mrw_skin_has_mipmaps(const mrw_texture *texture, const mrw_look *look)
{
    bool flagged = texture->info.flags & MRW_TEXTURE_MIPMAP_FLAG;
    if (look->mipmaps == MRW_MIPMAPS_BY_FLAG)
        return flagged != look->profile->mipmap_flag_means_none;
    return look->mipmaps == MRW_MIPMAPS_ALL;
}
