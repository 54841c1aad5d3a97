/* What a model may hold. They bound the time and memory that a stranger's file can cost, and are
 * far above what real files need. docs/reference/models.md lists them. */
#ifndef MRW_MODEL_LIMITS_H
#define MRW_MODEL_LIMITS_H

enum {
    /* Over the whole model, companions included. */
    MRW_LIMIT_FILE_BYTES = 256 << 20,
    MRW_LIMIT_TEXELS = 64 << 20,
    MRW_LIMIT_TRIANGLES = 2 << 20,
    MRW_LIMIT_POINTS = 8 << 20, /* vertices and normals */
    MRW_LIMIT_ANIMATION_STEPS = 64 << 20,
    MRW_LIMIT_SUBMODELS = 16384,
    MRW_LIMIT_MESHES = 8192,
    MRW_LIMIT_BODY_PARTS = 1024,
    MRW_LIMIT_TEXTURES = 2048,
    MRW_LIMIT_SKIN_FAMILIES = 1024,
    MRW_LIMIT_SEQUENCES = 8192,
    MRW_LIMIT_GROUPS = 256,
    MRW_LIMIT_CONTROLLERS = 64,
    MRW_LIMIT_ATTACHMENTS = 1024,

    /* With what it shares spelled out, each kind of data may take this many times the model's
     * size, and this many bytes more. */
    MRW_LIMIT_SHARING = 4,
    MRW_LIMIT_SHARED_BYTES = 1 << 20,

    /* For each one. */
    MRW_LIMIT_TEXTURE_SIDE = 4096,
    MRW_LIMIT_SUBMODEL_POINTS = 32768, /* a corner's index is an int16_t */
    MRW_LIMIT_FRAMES = 1 << 20,
    MRW_LIMIT_BLENDS = 64
};

#endif
