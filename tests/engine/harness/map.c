#include "map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum lump {
    ENTITIES,
    PLANES,
    TEXTURES,
    VERTICES,
    VISIBILITY,
    NODES,
    TEXTURE_AXES,
    FACES,
    LIGHT,
    CLIP_NODES,
    LEAVES,
    LEAF_FACES,
    EDGES,
    FACE_EDGES,
    MODELS,
    LUMP_COUNT
};

enum {
    EMPTY = -1,
    SOLID = -2,
    SIDES = 6,
    TEXTURE_SIZE = 64,
    LIGHT_SPACING = 16 /* texels */
};

typedef struct plane {
    float normal[3], distance;
    int32_t axis;
} plane;

typedef struct node {
    int32_t plane;
    int16_t children[2], low[3], high[3]; /* a negative child is the complement of a leaf */
    uint16_t first_face, face_count;
} node;

typedef struct clip_node {
    int32_t plane;
    int16_t children[2];
} clip_node;

typedef struct texture_axes {
    float s[4], t[4];
    int32_t texture, flags;
} texture_axes;

typedef struct face {
    uint16_t plane, faces_back;
    int32_t first_edge;
    uint16_t edge_count, axes;
    uint8_t light_styles[4];
    int32_t light;
} face;

typedef struct leaf {
    int32_t contents, visibility;
    int16_t low[3], high[3];
    uint16_t first_face, face_count;
    uint8_t ambient_sounds[4];
} leaf;

typedef struct model {
    float low[3], high[3], origin[3];
    int32_t hulls[4], leaf_count, first_face, face_count;
} model;

typedef struct box {
    int16_t low[3], high[3];
    bool hollow;
    int32_t texture;
    float texel_size;
} box;

typedef struct map {
    sample_buffer lumps[LUMP_COUNT];
} map;

/* Returns the index of the record. */
static int32_t add(map *out, enum lump lump, const void *record, size_t size)
{
    return sample_append(&out->lumps[lump], record, size) / (int32_t)size;
}

#define ADD(out, lump, record) add(out, lump, &(record), sizeof(record))
#define NEXT(out, lump, type) ((int32_t)((out)->lumps[lump].size / sizeof(type)))

static int32_t add_plane(map *out, const box *shape, int side, float outwards)
{
    int axis = side / 2;
    plane added = {.axis = axis};
    added.normal[axis] = 1;
    added.distance =
        side % 2 ? (float)shape->high[axis] + outwards : (float)shape->low[axis] - outwards;
    return ADD(out, PLANES, added);
}

/* The light varies in colour and strength, since that is what gives models a light direction. */
static int32_t add_light(map *out, const box *shape, int s_axis, int t_axis)
{
    const float step = LIGHT_SPACING * shape->texel_size;
    int32_t offset = (int32_t)out->lumps[LIGHT].size;
    int first_s = (int)floorf((float)shape->low[s_axis] / step);
    int first_t = (int)floorf((float)shape->low[t_axis] / step);
    for (int t = first_t; t <= (int)ceilf((float)shape->high[t_axis] / step); t++) {
        for (int s = first_s; s <= (int)ceilf((float)shape->high[s_axis] / step); s++) {
            uint8_t color[3] = {(uint8_t)(195 + 60 * ((s + t) & 1)), (uint8_t)(205 + 30 * (s & 1)),
                                (uint8_t)(245 - 20 * (t & 3))};
            ADD(out, LIGHT, color);
        }
    }
    return offset;
}

static int32_t add_face(map *out, const box *shape, int side, int32_t plane_index)
{
    const int axis = side / 2, s = (axis + 1) % 3, t = (axis + 2) % 3;
    const bool faces_back = (side % 2 == 1) == shape->hollow;
    texture_axes axes = {.texture = shape->texture};
    axes.s[s] = axes.t[t] = 1 / shape->texel_size;
    face added = {.plane = (uint16_t)plane_index,
                  .faces_back = faces_back,
                  .first_edge = NEXT(out, FACE_EDGES, int32_t),
                  .edge_count = 4,
                  .axes = (uint16_t)ADD(out, TEXTURE_AXES, axes),
                  .light_styles = {0, 255, 255, 255},
                  .light = add_light(out, shape, s, t)};

    int32_t first_vertex = NEXT(out, VERTICES, float[3]);
    for (int i = 0; i < 4; i++) {
        int corner = faces_back ? i : 3 - i; /* clockwise from the front */
        float vertex[3];
        vertex[axis] = (float)(side % 2 ? shape->high[axis] : shape->low[axis]);
        vertex[s] = (float)(corner == 1 || corner == 2 ? shape->high[s] : shape->low[s]);
        vertex[t] = (float)(corner >= 2 ? shape->high[t] : shape->low[t]);
        ADD(out, VERTICES, vertex);
        uint16_t edge[2] = {(uint16_t)(first_vertex + i), (uint16_t)(first_vertex + (i + 1) % 4)};
        int32_t edge_index = ADD(out, EDGES, edge);
        ADD(out, FACE_EDGES, edge_index);
    }
    return ADD(out, FACES, added);
}

/* One hull for every size of body, which keeps a standing player's feet on the floor. */
static int32_t add_hull(map *out, const box *shape)
{
    int32_t first = NEXT(out, CLIP_NODES, clip_node);
    for (int side = 0; side < SIDES; side++) {
        clip_node added = {.plane = add_plane(out, shape, side, shape->hollow ? -36 : 16)};
        int inside = shape->hollow ? EMPTY : SOLID;
        added.children[side % 2] = (int16_t)(side + 1 < SIDES ? first + side + 1 : inside);
        added.children[1 - side % 2] = shape->hollow ? SOLID : EMPTY;
        ADD(out, CLIP_NODES, added);
    }
    return first;
}

/* A chain of nodes, each of which cuts off what lies outside one side. */
static void add_box(map *out, box shape)
{
    leaf open = {.contents = EMPTY, .visibility = -1, .face_count = SIDES};
    open.first_face = (uint16_t)NEXT(out, LEAF_FACES, uint16_t);
    model whole = {.leaf_count = 1, .first_face = NEXT(out, FACES, face), .face_count = SIDES};
    node link = {.face_count = 1};
    for (int axis = 0; axis < 3; axis++) {
        whole.low[axis] = open.low[axis] = link.low[axis] = shape.low[axis];
        whole.high[axis] = open.high[axis] = link.high[axis] = shape.high[axis];
    }
    whole.hulls[0] = NEXT(out, NODES, node);
    whole.hulls[1] = whole.hulls[2] = whole.hulls[3] = add_hull(out, &shape);
    ADD(out, MODELS, whole);

    const int open_leaf = ~ADD(out, LEAVES, open), solid_leaf = ~0;
    for (int side = 0; side < SIDES; side++) {
        int inside = shape.hollow ? open_leaf : solid_leaf;
        link.plane = add_plane(out, &shape, side, 0);
        link.first_face = (uint16_t)add_face(out, &shape, side, link.plane);
        link.children[side % 2] = (int16_t)(side + 1 < SIDES ? whole.hulls[0] + side + 1 : inside);
        link.children[1 - side % 2] = (int16_t)(shape.hollow ? solid_leaf : open_leaf);
        ADD(out, NODES, link);
        ADD(out, LEAF_FACES, link.first_face);
    }
}

/* A chequer of two colours. In a texture whose name starts with "{", the second is a hole. */
static int32_t add_texture(sample_buffer *lump, const char *name, const uint8_t color[3])
{
    struct {
        char name[16];
        int32_t width, height, levels[4];
    } header = {.width = TEXTURE_SIZE, .height = TEXTURE_SIZE};
    memcpy(header.name, name, strlen(name) + 1);
    int32_t start = sample_append_aligned(lump, NULL, sizeof header);
    for (int level = 0; level < 4; level++) {
        header.levels[level] = (int32_t)lump->size - start;
        for (int y = 0; y < TEXTURE_SIZE; y += 1 << level)
            for (int x = 0; x < TEXTURE_SIZE; x += 1 << level)
                sample_append(lump, &(uint8_t){(x ^ y) & 8 ? 255 : 0}, 1);
    }
    sample_append(lump, &(int16_t){256}, sizeof(int16_t));
    for (int entry = 0; entry < 256; entry++)
        for (int channel = 0; channel < 3; channel++)
            sample_append(lump, &(uint8_t){(uint8_t)(color[channel] - entry / 16)}, 1);
    sample_store(lump, start, 0, &header, sizeof header);
    return start;
}

static void add_textures(sample_buffer *lump)
{
    int32_t directory[4] = {3};
    sample_append(lump, NULL, sizeof directory);
    directory[1] = add_texture(lump, "room", (uint8_t[]){50, 60, 80});
    directory[2] = add_texture(lump, "panel", (uint8_t[]){190, 130, 60});
    directory[3] = add_texture(lump, "{grille", (uint8_t[]){70, 180, 120});
    sample_store(lump, 0, 0, directory, sizeof directory);
}

sample_buffer map_write(const char *entities)
{
    static const char world[] = "{\n\"classname\" \"worldspawn\"\n}\n";
    map out = {0};
    sample_append(&out.lumps[ENTITIES], world, strlen(world));
    sample_append(&out.lumps[ENTITIES], entities, strlen(entities) + 1);
    add_textures(&out.lumps[TEXTURES]);
    add(&out, EDGES, NULL, sizeof(uint16_t[2])); /* edge 0 is reserved, and leaf 0 is solid */
    add(&out, LEAVES, &(leaf){.contents = SOLID, .visibility = -1}, sizeof(leaf));
    add_box(&out, (box){{-1024, -1024, 0}, {1024, 1024, 1024}, true, 0, 8});
    add_box(&out, (box){{-4, -32, -32}, {4, 32, 32}, false, 1, 1});
    add_box(&out, (box){{-4, -32, -32}, {4, 32, 32}, false, 2, 1});

    sample_buffer file = {0};
    sample_append(&file, &(int32_t){30}, sizeof(int32_t));
    int32_t directory = sample_append(&file, NULL, sizeof(int32_t[LUMP_COUNT][2]));
    for (size_t i = 0; i < LUMP_COUNT; i++) {
        sample_buffer *lump = &out.lumps[i];
        int32_t entry[2] = {sample_append_aligned(&file, lump->data, lump->size),
                            (int32_t)lump->size};
        sample_store(&file, directory, i, entry, sizeof entry);
        free(lump->data);
    }
    return file;
}
