#include "addons/preview/backdrop.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/model/model.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* Splitting a Wavefront file into statements, words and numbers, the same way in every locale. */

/* A stretch of the file. It has no terminator. */
typedef struct token {
    const char *start, *end;
} token;

/* How far the file has been read. */
typedef struct lexer {
    const char *next, *end;
    uint32_t line; /* from 1 */
} lexer;

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define DOS_END_OF_FILE '\x1A'

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v' ||
           letter == DOS_END_OF_FILE;
}

/* A backslash that ends a line joins it to the next. */
static bool at_continuation(const lexer *lex)
{
    return *lex->next == '\\' && lex->end - lex->next > 1 && is_line_end(lex->next[1]);
}

static void skip_line_end(lexer *lex)
{
    if (*lex->next++ == '\r' && lex->next < lex->end && *lex->next == '\n')
        lex->next++;
    lex->line++;
}

/* A byte order mark may stand anywhere that a blank may, since files get joined end to end. */
static void skip_blanks(lexer *lex)
{
    while (lex->next < lex->end) {
        if (is_blank(*lex->next)) {
            lex->next++;
        } else if (at_continuation(lex)) {
            lex->next++;
            skip_line_end(lex);
        } else if (lex->end - lex->next >= 3 && memcmp(lex->next, BYTE_ORDER_MARK, 3) == 0) {
            lex->next += 3;
        } else {
            break;
        }
    }
}

/* Takes the next word of this statement. False at its end, or at a comment. */
static bool next_token(lexer *lex, token *word)
{
    skip_blanks(lex);
    if (lex->next == lex->end || is_line_end(*lex->next) || *lex->next == '#')
        return false;
    word->start = lex->next;
    while (lex->next < lex->end && !is_blank(*lex->next) && !is_line_end(*lex->next) &&
           !at_continuation(lex))
        lex->next++;
    word->end = lex->next;
    return true;
}

/* Passes over the rest of this statement. False at the end of the file. */
static bool next_statement(lexer *lex)
{
    /* What is passed over is not joined: a comment may end in the name of a Windows folder. */
    while (lex->next < lex->end && !is_line_end(*lex->next))
        lex->next++;
    if (lex->next < lex->end)
        skip_line_end(lex);
    return lex->next < lex->end;
}

/* Drops the word's first letter if it is this one. */
static bool accept_letter(token *word, char letter)
{
    bool found = word->start < word->end && *word->start == letter;
    word->start += found;
    return found;
}

static bool starts_with_digit(const token *word)
{
    return word->start < word->end && *word->start >= '0' && *word->start <= '9';
}

/* Drops a sign and digits from the word's start. False if there are no digits. It saturates. */
static bool take_integer(token *word, int32_t *value)
{
    int sign = accept_letter(word, '-') ? -1 : 1;
    if (sign > 0)
        accept_letter(word, '+');
    bool has_digits = starts_with_digit(word);
    int32_t size = 0;
    for (; starts_with_digit(word); word->start++)
        size = size < INT32_MAX / 10 ? size * 10 + (*word->start - '0') : INT32_MAX;
    *value = sign * size;
    return has_digits;
}

/* Whether the whole word is a decimal number that a float can hold. */
static bool token_to_float(token word, float *value)
{
    double number;
    if (!mrw_parse_number(word.start, word.end, &number) || fabs(number) > FLT_MAX)
        return false;
    *value = (float)number;
    return true;
}

/* The triangles of a Wavefront file, and the names of their materials. */

#define OBJ_MAX_BYTES (64u << 20)
#define OBJ_MAX_POINTS (1u << 20) /* of each of v, vt and vn */
#define OBJ_MAX_TRIANGLES (1u << 19)
#define OBJ_MAX_MATERIALS 1024u

/* Longer than any name in a WAD, so that one which is cut to fit matches none. */
#define MATERIAL_NAME_SIZE 48
#define NO_MATERIAL UINT32_MAX

/* A triangle, and its material's index or NO_MATERIAL. */
typedef struct obj_triangle {
    mrw_backdrop_corner corners[3];
    uint32_t material;
} obj_triangle;

/* A name that a usemtl gave. */
typedef struct obj_material {
    char name[MATERIAL_NAME_SIZE]; /* in lower case */
    uint32_t index;                /* in the order of first use */
} obj_material;

/* What the file holds. It owns its arrays, and lasts only while the backdrop is built. */
typedef struct obj_mesh {
    obj_triangle *triangles;
    uint32_t triangle_count, triangle_capacity;
    obj_material *materials; /* sorted by name */
    uint32_t material_count, material_capacity;
    uint32_t bad_faces;
    uint32_t first_bad_line;
} obj_mesh;

typedef enum point_kind {
    POSITION,
    TEXTURE_COORDINATE,
    NORMAL,
    POINT_KINDS
} point_kind;

/* The points of one kind so far. The reader owns them. */
typedef struct point_list {
    mrw_vec3 *points;
    uint32_t count, capacity;
} point_list;

/* The working state of one read, on the stack. */
typedef struct obj_reader {
    obj_mesh *mesh;
    lexer lex;
    point_list lists[POINT_KINDS];
    uint32_t material;
    const mrw_allocator *allocator;
    mrw_error *error;
} obj_reader;

static const char *const POINT_KEYWORDS[POINT_KINDS] = {"v", "vt", "vn"};

static int shown_length(token word)
{
    return (int)MRW_MIN(word.end - word.start, 40);
}

static obj_material lower_case(const char *text, size_t size)
{
    obj_material key = {0};
    for (size_t i = 0; i < MRW_MIN(size, sizeof key.name - 1) && text[i]; i++)
        key.name[i] = (char)mrw_fold_case(text[i]);
    return key;
}

/* Finds where the name is, or else where it belongs. */
static bool search_materials(const obj_mesh *mesh, const char *name, uint32_t *place)
{
    uint32_t low = 0, high = mesh->material_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (strcmp(mesh->materials[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    return low < mesh->material_count && strcmp(mesh->materials[low].name, name) == 0;
}

/* The material of this name, which ends at a NUL or after `size` bytes, in any letter case. */
static uint32_t find_material(const obj_mesh *mesh, const char *name, size_t size)
{
    obj_material key = lower_case(name, size);
    uint32_t place;
    return search_materials(mesh, key.name, &place) ? mesh->materials[place].index : NO_MATERIAL;
}

static bool check_room(obj_reader *self, uint32_t count, uint32_t limit, const char *things)
{
    return count < limit ||
           MRW_FAIL(self->error, MRW_ERROR_LIMIT, "it passes the limit of %u %s", limit, things);
}

static bool use_material(obj_reader *self)
{
    obj_mesh *mesh = self->mesh;
    token name, more;
    self->material = NO_MATERIAL;
    if (!next_token(&self->lex, &name))
        return true;
    while (next_token(&self->lex, &more))
        name.end = more.end;

    obj_material key = lower_case(name.start, (size_t)(name.end - name.start));
    uint32_t place;
    if (!search_materials(mesh, key.name, &place)) {
        if (!check_room(self, mesh->material_count, OBJ_MAX_MATERIALS, "materials"))
            return false;
        obj_material *materials =
            mrw_reserve(self->allocator, mesh->materials, &mesh->material_capacity,
                        mesh->material_count + 1, sizeof key, self->error);
        if (!materials)
            return false;
        mesh->materials = materials;
        memmove(materials + place + 1, materials + place,
                (mesh->material_count - place) * sizeof key);
        key.index = mesh->material_count++;
        materials[place] = key;
    }
    self->material = mesh->materials[place].index;
    return true;
}

static bool refuse_number(obj_reader *self, token word)
{
    bool has_comma = memchr(word.start, ',', (size_t)(word.end - word.start));
    return MRW_FAIL(self->error, MRW_ERROR_CORRUPT, "\"%.*s\" is not a finite number%s",
                    shown_length(word), word.start,
                    has_comma ? "; write decimals with a point, and part numbers with spaces" : "");
}

/* A bad point fails the file, as leaving it out would shift the index of every later one. */
static bool read_point(obj_reader *self, point_kind kind)
{
    int needed = kind == TEXTURE_COORDINATE ? 1 : 3, count = 0;
    vec3 values = {0};
    for (token word; count < 3 && next_token(&self->lex, &word); count++) {
        if (!token_to_float(word, &values[count]))
            return refuse_number(self, word);
    }
    if (count < needed)
        return MRW_FAIL(self->error, MRW_ERROR_CORRUPT, "\"%s\" needs %d numbers, and has %d",
                        POINT_KEYWORDS[kind], needed, count);

    point_list *list = &self->lists[kind];
    if (!check_room(self, list->count, OBJ_MAX_POINTS, "points of one kind"))
        return false;
    mrw_vec3 *points = mrw_reserve(self->allocator, list->points, &list->capacity, list->count + 1,
                                   sizeof *points, self->error);
    if (!points)
        return false;
    list->points = points;
    points[list->count++] = mrw_vec3_from(values);
    return true;
}

static bool take_point(const obj_reader *self, token *word, point_kind kind, mrw_vec3 *point)
{
    const point_list *list = &self->lists[kind];
    int32_t number;
    if (!take_integer(word, &number))
        return false;
    int64_t index = number < 0 ? (int64_t)list->count + number : (int64_t)number - 1;
    if (index < 0 || index >= list->count)
        return false;
    *point = list->points[index];
    return true;
}

/* A slash that leads to another index, and not to an empty place. */
static bool take_slash(token *word)
{
    return accept_letter(word, '/') && word->start < word->end && *word->start != '/';
}

static bool read_corner(const obj_reader *self, token word, mrw_backdrop_corner *corner)
{
    mrw_vec3 position, place = {0}, normal = {0};
    if (!take_point(self, &word, POSITION, &position) ||
        (take_slash(&word) && !take_point(self, &word, TEXTURE_COORDINATE, &place)) ||
        (take_slash(&word) && !take_point(self, &word, NORMAL, &normal)))
        return false;
    *corner = (mrw_backdrop_corner){position, place.x, normal, 1 - place.y};
    return word.start == word.end;
}

/* In doubles, which hold the square of any float. */
static mrw_vec3 normalized(double x, double y, double z)
{
    double length = sqrt(x * x + y * y + z * z);
    if (length == 0)
        return (mrw_vec3){0};
    return (mrw_vec3){(float)(x / length), (float)(y / length), (float)(z / length)};
}

static mrw_vec3 face_normal(const mrw_backdrop_corner corners[3])
{
    double edges[2][3];
    for (int axis = 0; axis < 3; axis++) {
        double first = MRW_XYZ(corners[0].position)[axis];
        edges[0][axis] = MRW_XYZ(corners[1].position)[axis] - first;
        edges[1][axis] = MRW_XYZ(corners[2].position)[axis] - first;
    }
    const double *a = edges[0], *b = edges[1];
    return normalized(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                      a[0] * b[1] - a[1] * b[0]);
}

static bool add_triangle(obj_reader *self, const mrw_backdrop_corner corners[3], mrw_vec3 fallback)
{
    obj_mesh *mesh = self->mesh;
    if (!check_room(self, mesh->triangle_count, OBJ_MAX_TRIANGLES, "triangles"))
        return false;
    obj_triangle *triangles =
        mrw_reserve(self->allocator, mesh->triangles, &mesh->triangle_capacity,
                    mesh->triangle_count + 1, sizeof *triangles, self->error);
    if (!triangles)
        return false;
    mesh->triangles = triangles;
    obj_triangle *added = &triangles[mesh->triangle_count++];
    added->material = self->material;
    for (int i = 0; i < 3; i++) {
        mrw_vec3 normal = corners[i].normal;
        added->corners[i] = corners[i];
        added->corners[i].normal =
            mrw_vec3_is_zero(normal) ? fallback : normalized(normal.x, normal.y, normal.z);
    }
    return true;
}

static bool read_face(obj_reader *self)
{
    obj_mesh *mesh = self->mesh;
    uint32_t first_triangle = mesh->triangle_count, line = self->lex.line, count = 0;
    mrw_backdrop_corner fan[3];
    mrw_vec3 normal = {0};
    bool good = true;
    for (token word; good && next_token(&self->lex, &word); count++) {
        good = read_corner(self, word, &fan[MRW_MIN(count, 2)]);
        if (!good || count < 2)
            continue;
        if (count == 2)
            normal = face_normal(fan);
        if (!add_triangle(self, fan, normal))
            return false;
        fan[1] = fan[2];
    }
    if (!good || count < 3) {
        mesh->triangle_count = first_triangle;
        if (mesh->bad_faces++ == 0)
            mesh->first_bad_line = line;
    }
    return true;
}

static bool read_statement(obj_reader *self)
{
    token word;
    if (!next_token(&self->lex, &word))
        return true;
    obj_material key = lower_case(word.start, (size_t)(word.end - word.start));
    char *rest = key.name + strspn(key.name, "abcdefghijklmnopqrstuvwxyz_");
    bool runs_on = *rest != '\0';
    *rest = '\0';

    point_kind kind = POSITION;
    while (kind < POINT_KINDS && strcmp(key.name, POINT_KEYWORDS[kind]) != 0)
        kind++;
    bool is_face = strcmp(key.name, "f") == 0;
    if (kind == POINT_KINDS && !is_face && strcmp(key.name, "usemtl") != 0)
        return true;
    if (runs_on)
        return MRW_FAIL(self->error, MRW_ERROR_CORRUPT, "\"%.*s\" needs a plain space after \"%s\"",
                        shown_length(word), word.start, key.name);
    if (kind < POINT_KINDS)
        return read_point(self, kind);
    return is_face ? read_face(self) : use_material(self);
}

static bool read_statements(obj_reader *self)
{
    const obj_mesh *mesh = self->mesh;
    do {
        if (!read_statement(self))
            return MRW_FAIL_IN(self->error, "line %u", self->lex.line);
    } while (next_statement(&self->lex));

    if (mesh->triangle_count > 0)
        return true;
    if (mesh->bad_faces > 0)
        return MRW_FAIL(self->error, MRW_ERROR_CORRUPT,
                        "it has no triangles: each face, from line %u on, has under three corners "
                        "or names a point that does not come before it",
                        mesh->first_bad_line);
    return MRW_FAIL(self->error, MRW_ERROR_CORRUPT,
                    "it has no triangles: no line starts with \"f\"");
}

/* Release the result even on failure. An error does not name the file. */
static bool read_obj(obj_mesh *mesh, const mrw_memory_file *file, const mrw_allocator *allocator,
                     mrw_error *error)
{
    *mesh = (obj_mesh){0};
    const char *text = file->data;
    if (memchr(text, 0, file->size))
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "it is binary or UTF-16, and a Wavefront file must be ASCII or UTF-8 text");
    obj_reader self = {.mesh = mesh,
                       .lex = {text, text + file->size, 1},
                       .material = NO_MATERIAL,
                       .allocator = allocator,
                       .error = error};
    bool read = read_statements(&self);
    for (point_kind kind = POSITION; kind < POINT_KINDS; kind++)
        mrw_release(allocator, self.lists[kind].points);
    return read;
}

static void release_obj(obj_mesh *mesh, const mrw_allocator *allocator)
{
    mrw_release(allocator, mesh->triangles);
    mrw_release(allocator, mesh->materials);
    *mesh = (obj_mesh){0};
}

/* The textures of a WAD3 file. */

#define WAD_MAX_BYTES (256u << 20)
#define WAD_MAX_LUMPS 65536u
#define WAD_MAX_SIDE 2048u

#define WAD_NAME_SIZE 16
#define PALETTE_BYTES 768u

/* A file whose directory has been checked. It borrows the bytes. */
typedef struct wad_file {
    const uint8_t *bytes;
    size_t size;
    const uint8_t *directory;
    uint32_t lump_count;
} wad_file;

/* One texture. It points into the file. */
typedef struct wad_texture {
    uint32_t width, height;
    const uint8_t *indices; /* top row first */
    const uint8_t *palette;
    uint32_t color_count; /* 256 at most */
} wad_texture;

#define TEXTURE_LUMP 0x43

/* The start of the file. */
typedef struct wad_header {
    char magic[4];
    uint32_t lump_count, directory;
} wad_header;

/* One record of its directory. */
typedef struct wad_entry {
    uint32_t offset, stored_size, size;
    uint8_t type, compression, padding[2];
    char name[WAD_NAME_SIZE];
} wad_entry;

/* The smallest level is followed by a 16-bit count of colours, and then by those. */
typedef struct texture_header {
    char name[WAD_NAME_SIZE];
    uint32_t width, height;
    uint32_t levels[4]; /* from the start of the lump; each is half the size of the one before */
} texture_header;

static_assert(sizeof(wad_header) == 12 && sizeof(wad_entry) == 32 && sizeof(texture_header) == 40,
              "records must have the size that they have in the file");

static bool open_wad(wad_file *wad, const mrw_memory_file *file, mrw_error *error)
{
    wad_header header = {0};
    memcpy(&header, file->data, MRW_MIN(file->size, sizeof header));
    if (memcmp(header.magic, "WAD2", 4) == 0)
        return MRW_FAIL(
            error, MRW_ERROR_UNSUPPORTED,
            "it is a WAD2 of Quake, whose textures have no colours; convert it to WAD3");
    if (memcmp(header.magic, "WAD3", 4) != 0)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "it is not a WAD3 file");
    if (header.lump_count > WAD_MAX_LUMPS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it claims %u lumps, and the limit is %u",
                        header.lump_count, WAD_MAX_LUMPS);
    if (file->size < sizeof header ||
        header.directory + (uint64_t)header.lump_count * sizeof(wad_entry) > file->size)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT,
                        "its directory, %u lumps at offset %u, lies outside the file's %u bytes",
                        header.lump_count, header.directory, (unsigned)file->size);
    const uint8_t *bytes = file->data;
    *wad = (wad_file){bytes, file->size, bytes + header.directory, header.lump_count};
    return true;
}

/* The name of a lump, which may fill its size with no terminator. NULL unless the lump is a texture
 * and is not compressed. */
static const char *texture_name(const wad_file *wad, uint32_t lump)
{
    assert(lump < wad->lump_count);
    const uint8_t *entry = wad->directory + lump * sizeof(wad_entry);
    if (entry[offsetof(wad_entry, type)] != TEXTURE_LUMP || entry[offsetof(wad_entry, compression)])
        return NULL;
    return (const char *)entry + offsetof(wad_entry, name);
}

static bool check_within(uint64_t end, size_t size, const char *part, mrw_error *error)
{
    return end <= size || MRW_FAIL(error, MRW_ERROR_CORRUPT, "the file ends within its %s", part);
}

/* Tools disagree on what a lump's size includes, so the bound is the end of the file. */
static bool read_texture(const wad_file *wad, uint32_t lump, wad_texture *texture, mrw_error *error)
{
    assert(lump < wad->lump_count);
    wad_entry entry;
    texture_header header;
    memcpy(&entry, wad->directory + lump * sizeof entry, sizeof entry);
    if (!check_within((uint64_t)entry.offset + sizeof header, wad->size, "header", error))
        return false;
    const uint8_t *bytes = wad->bytes + entry.offset;
    size_t size = wad->size - entry.offset;
    memcpy(&header, bytes, sizeof header);
    if (header.width - 1 >= WAD_MAX_SIDE || header.height - 1 >= WAD_MAX_SIDE)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it is %ux%u; each side must be 1 to %u",
                        header.width, header.height, WAD_MAX_SIDE);
    if (header.levels[0] < sizeof header || header.levels[3] < sizeof header)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it has a header, but no pixels");

    uint16_t color_count;
    uint64_t count_at = (uint64_t)header.levels[3] + (header.width / 8) * (header.height / 8);
    uint64_t palette_at = count_at + sizeof color_count;
    if (!check_within((uint64_t)header.levels[0] + header.width * header.height, size, "pixels",
                      error) ||
        !check_within(palette_at, size, "pixels", error))
        return false;
    memcpy(&color_count, bytes + count_at, sizeof color_count);
    if (color_count == 0 || color_count > 256)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "its palette claims %u colours, not 1 to 256",
                        color_count);
    if (!check_within(palette_at + color_count * 3u, size, "palette", error))
        return false;
    *texture = (wad_texture){header.width, header.height, bytes + header.levels[0],
                             bytes + palette_at, color_count};
    return true;
}

/* Building a backdrop from a Wavefront file and its WADs. */

#define MAX_WADS 64u
#define MAX_TEXELS (32u << 20)

/* The working state of one load, on the stack. */
typedef struct builder {
    mrw_backdrop *backdrop;
    const mrw_backdrop_source *source;
    obj_mesh mesh;
    uint32_t texel_count;
    mrw_error *error;
} builder;

static bool read_mesh(builder *self, const mrw_memory_file *file)
{
    mrw_backdrop *backdrop = self->backdrop;
    if (!read_obj(&self->mesh, file, self->source->allocator, self->error))
        return false;
    backdrop->surface_count = self->mesh.material_count;
    backdrop->surfaces = mrw_arena_allocate(&backdrop->arena, backdrop->surface_count,
                                            sizeof *backdrop->surfaces, self->error);
    if (!backdrop->surfaces)
        return false;
    for (uint32_t i = 0; i < self->mesh.triangle_count; i++) {
        uint32_t material = self->mesh.triangles[i].material;
        if (material != NO_MATERIAL)
            backdrop->surfaces[material].corner_count += 3;
    }
    return true;
}

static bool keep_texture(builder *self, const wad_file *wad, uint32_t lump,
                         mrw_backdrop_surface *surface)
{
    wad_texture texture;
    if (!read_texture(wad, lump, &texture, self->error))
        return false;
    uint32_t texels = texture.width * texture.height;
    self->texel_count += texels;
    if (self->texel_count > MAX_TEXELS)
        return MRW_FAIL(self->error, MRW_ERROR_LIMIT, "the backdrop passes the limit of %u texels",
                        MAX_TEXELS);
    uint8_t *copy =
        mrw_arena_allocate(&self->backdrop->arena, texels + PALETTE_BYTES, 1, self->error);
    if (!copy)
        return false;
    assert(texture.color_count * 3 <= PALETTE_BYTES);
    memcpy(copy, texture.indices, texels);
    memcpy(copy + texels, texture.palette, texture.color_count * 3);
    surface->indices = copy;
    surface->width = texture.width;
    surface->height = texture.height;
    self->backdrop->info.texture_count++;
    return true;
}

static bool read_wad(builder *self, const mrw_memory_file *file)
{
    wad_file wad;
    if (!open_wad(&wad, file, self->error))
        return false;
    for (uint32_t lump = 0; lump < wad.lump_count; lump++) {
        const char *name = texture_name(&wad, lump);
        uint32_t material = name ? find_material(&self->mesh, name, WAD_NAME_SIZE) : NO_MATERIAL;
        if (material == NO_MATERIAL)
            continue;
        mrw_backdrop_surface *surface = &self->backdrop->surfaces[material];
        if (surface->indices || surface->corner_count == 0)
            continue;
        surface->masked = name[0] == '{';
        if (!keep_texture(self, &wad, lump, surface))
            return MRW_FAIL_IN(self->error, "texture %.*s", WAD_NAME_SIZE, name);
    }
    return true;
}

/* One file is in memory at a time: a game's WADs are large, and little of each is wanted. */
static bool read_file(builder *self, const char *path, size_t size_limit,
                      bool (*parse)(builder *, const mrw_memory_file *))
{
    const mrw_backdrop_source *source = self->source;
    mrw_arena scratch = {.allocator = source->allocator};
    mrw_source files = {.files = source->files, .size_limit = size_limit};
    mrw_memory_file file;
    bool read = mrw_source_read(&files, path, &scratch, &file, self->error);
    read = source->may_go_on(source->user, self->error) && read && parse(self, &file);
    if (!read && file.name)
        mrw_locate_error(self->error, "%s", file.name);
    mrw_arena_release(&scratch);
    return read;
}

/* A counting sort, which keeps the file's order within each texture. */
static bool group_triangles(builder *self)
{
    mrw_backdrop *backdrop = self->backdrop;
    uint32_t corner_count = 0;
    for (uint32_t i = 0; i < backdrop->surface_count; i++) {
        mrw_backdrop_surface *surface = &backdrop->surfaces[i];
        surface->first_corner = corner_count;
        corner_count += surface->indices ? surface->corner_count : 0;
        surface->corner_count = 0;
    }
    backdrop->corners =
        mrw_arena_allocate(&backdrop->arena, corner_count, sizeof *backdrop->corners, self->error);
    if (!backdrop->corners)
        return false;

    mrw_backdrop_info *info = &backdrop->info;
    info->triangle_count = corner_count / 3;
    info->untextured_triangles = self->mesh.triangle_count - info->triangle_count;
    info->bad_faces = self->mesh.bad_faces;
    info->bounds = MRW_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < self->mesh.triangle_count; i++) {
        const obj_triangle *triangle = &self->mesh.triangles[i];
        if (triangle->material == NO_MATERIAL)
            continue;
        mrw_backdrop_surface *surface = &backdrop->surfaces[triangle->material];
        for (int corner = 0; surface->indices && corner < 3; corner++) {
            backdrop->corners[surface->first_corner + surface->corner_count++] =
                triangle->corners[corner];
            mrw_bounds_add(&info->bounds, triangle->corners[corner].position);
        }
    }
    return true;
}

/* Returns the name of the first, or NULL. */
static const char *count_missing_textures(builder *self)
{
    const char *first = NULL;
    for (uint32_t i = 0; i < self->mesh.material_count; i++) {
        const obj_material *material = &self->mesh.materials[i];
        const mrw_backdrop_surface *surface = &self->backdrop->surfaces[material->index];
        if (surface->corner_count > 0 && !surface->indices &&
            self->backdrop->info.missing_textures++ == 0)
            first = material->name;
    }
    return first;
}

static void log_omissions(const builder *self, const char *path, const char *missing_texture)
{
    const mrw_backdrop_info *info = &self->backdrop->info;
    mrw_error line;
    if (info->bad_faces > 0) {
        mrw_set_error(&line, MRW_OK, "%s: bad faces were left out: %u, the first on line %u", path,
                      info->bad_faces, self->mesh.first_bad_line);
        mrw_log_message(self->source->log, MRW_LOG_WARNING, line.message);
    }
    if (info->untextured_triangles == 0)
        return;
    mrw_set_error(&line, MRW_OK, "%s: triangles with no texture were left out: %u; %s%s", path,
                  info->untextured_triangles,
                  missing_texture ? "no WAD has, for one, " : "no usemtl names theirs",
                  missing_texture ? missing_texture : "");
    mrw_log_message(self->source->log, MRW_LOG_WARNING, line.message);
}

static bool check_wads(const mrw_backdrop_desc *desc, mrw_error *error)
{
    if (desc->wad_count > MAX_WADS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "%s: it is given %u WADs, and the limit is %u",
                        desc->path, desc->wad_count, MAX_WADS);
    for (uint32_t i = 0; i < desc->wad_count; i++) {
        if (!desc->wads || !desc->wads[i])
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "give a path for each of the backdrop's WADs");
    }
    return true;
}

bool mrw_backdrop_read(mrw_backdrop *backdrop, const mrw_backdrop_desc *desc,
                       const mrw_backdrop_source *source, mrw_error *error)
{
    *backdrop = (mrw_backdrop){.arena = {.allocator = source->allocator}};
    builder self = {.backdrop = backdrop, .source = source, .error = error};
    bool read = check_wads(desc, error) && read_file(&self, desc->path, OBJ_MAX_BYTES, read_mesh);
    for (uint32_t i = 0; read && i < desc->wad_count; i++)
        read = read_file(&self, desc->wads[i], WAD_MAX_BYTES, read_wad);
    const char *missing_texture = read ? count_missing_textures(&self) : NULL;
    read = read && (group_triangles(&self) || MRW_FAIL_IN(error, "%s", desc->path));
    if (read) {
        log_omissions(&self, desc->path, missing_texture);
    } else {
        mrw_arena_release(&backdrop->arena);
        *backdrop = (mrw_backdrop){0};
    }
    release_obj(&self.mesh, source->allocator);
    return read;
}
