#include "generated_files.h"

#include "pixel/quads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_SIDE 96

bool generated_weights_and_ink;

sample_files generated_model(uint32_t number, const char *name)
{
    static const char *const names[GENERATED_MAX_TEXTURES] = {"DM_Base.bmp", "trim", "glass"};
    static const uint32_t flags[] = {0, MRW_TEXTURE_MASKED, 0, MRW_TEXTURE_CHROME,
                                     MRW_TEXTURE_ADDITIVE};
    static uint8_t indices[LARGEST_SIDE * LARGEST_SIDE + GENERATED_KINDS];
    static mrw_rgb palette[256];
    for (uint32_t i = indices[0] ? sizeof indices : 0; i < sizeof indices; i++) {
        indices[i] = (uint8_t)(255 - i / 3 * 17);
        palette[i % 256] = (mrw_rgb){(uint8_t)(i * 3), (uint8_t)(i * 5 + 90), (uint8_t)(i * 11)};
    }

    uint32_t kind = number % GENERATED_KINDS, count = 1 + kind % GENERATED_MAX_TEXTURES;
    sample_texture textures[GENERATED_MAX_TEXTURES];
    sample_corner corners[GENERATED_MAX_TEXTURES][6];
    sample_mesh meshes[GENERATED_MAX_TEXTURES];
    for (uint32_t i = 0; i < count; i++) {
        textures[i] = (sample_texture){names[i],
                                       flags[(kind + i) % COUNT_OF(flags)],
                                       1 + (kind * 29 + i * 7) % LARGEST_SIDE,
                                       1 + (kind * 13 + i * 31) % LARGEST_SIDE,
                                       indices + kind,
                                       palette,
                                       0};
        quad square = {.x = (float)i * 6, .y = (float)i * 4, .normal = {0.3f, 0, 1}};
        quad_corners(&square, &textures[i], corners[i]);
        for (uint32_t corner = 0; corner < 6; corner++)
            corners[i][corner].weights = (mrw_mdl_weights){{100, 155}, {0, 0, -1, -1}};
        meshes[i] = (sample_mesh){corners[i], 2, (int32_t)i};
    }
    /* A body that is never drawn, so that models take unequal room in the shared buffers. */
    sample_corner ballast[GENERATED_KINDS * 9];
    for (uint32_t i = 0; i < COUNT_OF(ballast); i++)
        ballast[i] = (sample_corner){.s = (int16_t)i};
    const sample_submodel bodies[] = {{"whole", meshes, count},
                                      {"first", meshes, 1},
                                      {"ballast", &(sample_mesh){ballast, 3 + kind * 3, 0}, 1}};
    const mrw_transform shifted = {{{1, 0, 0, 3}, {0, 1}, {0, 0, 1}}};
    return sample_write(&(sample_model){
        .name = name,
        .pose_to_bone = generated_weights_and_ink && kind % 5 == 4 ? &shifted : NULL,
        .body_parts = &(sample_body_part){"body", bodies, 3},
        .body_part_count = 1,
        .textures = textures,
        .texture_count = count});
}

static size_t write_document(uint32_t number, char *text, size_t room)
{
    if (generated_weights_and_ink && number % 8 == 4)
        return (size_t)snprintf(text, room,
                                "{\"version\": 1, \"materials\": {\"DM_Base.bmp\": "
                                "{\"program\": \"cel\", \"params\": {\"uInkWidth\": 2}}}}");
    return (size_t)snprintf(
        text, room,
        "{\"version\": 1, \"materials\": {\"DM_Base.bmp\": {\"program\": \"weapon_finish\", "
        "\"params\": {\"uLayerMix\": 0.5, \"uPattern\": {\"texture\": \"%u.tga\"}}}}}",
        number % GENERATED_KINDS);
}

static size_t write_image(uint32_t number, uint8_t *bytes)
{
    uint8_t width = (uint8_t)(1 + number * 23 % LARGEST_SIDE), height = (uint8_t)(1 + number * 2);
    const uint8_t header[18] = {[2] = 2, [12] = width, [14] = height, [16] = 24};
    size_t size = sizeof header + (size_t)width * height * 3;
    for (size_t i = 0; i < size; i++)
        bytes[i] = i < sizeof header ? header[i] : (uint8_t)(i * (number + 3));
    return size;
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    (void)user;
    (void)error;
    static uint8_t bytes[1 << 16];
    char *suffix;
    uint32_t number = (uint32_t)strtoul(request->path, &suffix, 10);
    if (strcmp(suffix, ".mdl") == 0) {
        sample_files model = generated_model(number, request->path);
        REQUIRE(model.files[0].size <= sizeof bytes);
        memcpy(bytes, model.files[0].data, model.files[0].size);
        *size = model.files[0].size;
        sample_files_free(&model);
    } else if (strcmp(suffix, ".mat") == 0 && number % 4 == 0) {
        *size = write_document(number, (char *)bytes, sizeof bytes);
    } else if (strcmp(suffix, ".tga") == 0) {
        *size = write_image(number % GENERATED_KINDS, bytes);
    } else {
        return NULL;
    }
    return bytes;
}

static bool read_file(void *user, void *file, void *destination, size_t size, mrw_error *error)
{
    (void)user;
    (void)error;
    memcpy(destination, file, size);
    return true;
}

static void close_file(void *user, void *file)
{
    (void)user;
    (void)file;
}

const mrw_files generated_files = {.open = open_file, .read = read_file, .close = close_file};

uint32_t endurance_factor(void)
{
    const char *text = getenv("MARROW_ENDURANCE");
    uint32_t factor = text ? (uint32_t)strtoul(text, NULL, 10) : 0;
    return factor > 0 ? factor : 1;
}
