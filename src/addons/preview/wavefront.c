#include "addons/preview/wavefront.h"

#include "addons/preview/words.h"
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/base/memory.h"

#include <string.h>

typedef enum point_kind {
    POSITION,
    TEXTURE_COORDINATE,
    NORMAL,
    POINT_KINDS
} point_kind;

typedef struct point_list {
    mrw_vec3 *points;
    uint32_t count, capacity;
} point_list;

typedef struct reader {
    mrw_wavefront *mesh;
    mrw_words words;
    point_list lists[POINT_KINDS];
    uint32_t material;
    const mrw_allocator *allocator;
    mrw_error *error;
} reader;

static const char *const POINT_KEYWORDS[POINT_KINDS] = {"v", "vt", "vn"};

static int shown_length(mrw_word word)
{
    return (int)MRW_MIN(word.end - word.start, 40);
}

static mrw_wavefront_material lower_case(const char *text, size_t size)
{
    mrw_wavefront_material key = {0};
    for (size_t i = 0; i < MRW_MIN(size, sizeof key.name - 1) && text[i]; i++)
        key.name[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    return key;
}

/* Finds where the name is, or else where it belongs. */
static bool search(const mrw_wavefront *mesh, const char *name, uint32_t *place)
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

uint32_t mrw_wavefront_find_material(const mrw_wavefront *mesh, const char *name, size_t size)
{
    mrw_wavefront_material key = lower_case(name, size);
    uint32_t place;
    return search(mesh, key.name, &place) ? mesh->materials[place].index : MRW_NO_MATERIAL;
}

static bool check_room(reader *self, uint32_t count, uint32_t limit, const char *things)
{
    return count < limit ||
           MRW_FAIL(self->error, MRW_ERROR_LIMIT, "it passes the limit of %u %s", limit, things);
}

static bool use_material(reader *self)
{
    mrw_wavefront *mesh = self->mesh;
    mrw_word name, more;
    self->material = MRW_NO_MATERIAL;
    if (!mrw_words_take(&self->words, &name))
        return true;
    while (mrw_words_take(&self->words, &more))
        name.end = more.end;

    mrw_wavefront_material key = lower_case(name.start, (size_t)(name.end - name.start));
    uint32_t place;
    if (!search(mesh, key.name, &place)) {
        if (!check_room(self, mesh->material_count, MRW_WAVEFRONT_MAX_MATERIALS, "materials"))
            return false;
        mrw_wavefront_material *materials =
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

static bool refuse_number(reader *self, mrw_word word)
{
    bool has_comma = memchr(word.start, ',', (size_t)(word.end - word.start));
    return MRW_FAIL(self->error, MRW_ERROR_CORRUPT, "\"%.*s\" is not a finite number%s",
                    shown_length(word), word.start,
                    has_comma ? "; write decimals with a point, and part numbers with spaces" : "");
}

/* A bad point fails the file, as leaving it out would shift the index of every later one. */
static bool read_point(reader *self, point_kind kind)
{
    int needed = kind == TEXTURE_COORDINATE ? 1 : 3, count = 0;
    vec3 values = {0};
    for (mrw_word word; count < 3 && mrw_words_take(&self->words, &word); count++) {
        if (!mrw_word_to_float(word, &values[count]))
            return refuse_number(self, word);
    }
    if (count < needed)
        return MRW_FAIL(self->error, MRW_ERROR_CORRUPT, "\"%s\" needs %d numbers, and has %d",
                        POINT_KEYWORDS[kind], needed, count);

    point_list *list = &self->lists[kind];
    if (!check_room(self, list->count, MRW_WAVEFRONT_MAX_POINTS, "points of one kind"))
        return false;
    mrw_vec3 *points = mrw_reserve(self->allocator, list->points, &list->capacity, list->count + 1,
                                   sizeof *points, self->error);
    if (!points)
        return false;
    list->points = points;
    points[list->count++] = mrw_vec3_from(values);
    return true;
}

static bool take_point(const reader *self, mrw_word *word, point_kind kind, mrw_vec3 *point)
{
    const point_list *list = &self->lists[kind];
    int32_t number;
    if (!mrw_word_take_integer(word, &number))
        return false;
    int64_t index = number < 0 ? (int64_t)list->count + number : (int64_t)number - 1;
    if (index < 0 || index >= list->count)
        return false;
    *point = list->points[index];
    return true;
}

/* A slash that leads to another index, and not to an empty place. */
static bool take_slash(mrw_word *word)
{
    return mrw_word_accept(word, '/') && word->start < word->end && *word->start != '/';
}

static bool read_corner(const reader *self, mrw_word word, mrw_backdrop_corner *corner)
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
static mrw_vec3 unit(double x, double y, double z)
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
    return unit(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]);
}

static bool add_triangle(reader *self, const mrw_backdrop_corner corners[3], mrw_vec3 fallback)
{
    mrw_wavefront *mesh = self->mesh;
    if (!check_room(self, mesh->triangle_count, MRW_WAVEFRONT_MAX_TRIANGLES, "triangles"))
        return false;
    mrw_wavefront_triangle *triangles =
        mrw_reserve(self->allocator, mesh->triangles, &mesh->triangle_capacity,
                    mesh->triangle_count + 1, sizeof *triangles, self->error);
    if (!triangles)
        return false;
    mesh->triangles = triangles;
    mrw_wavefront_triangle *added = &triangles[mesh->triangle_count++];
    added->material = self->material;
    for (int i = 0; i < 3; i++) {
        mrw_vec3 normal = corners[i].normal;
        added->corners[i] = corners[i];
        added->corners[i].normal =
            mrw_vec3_is_zero(normal) ? fallback : unit(normal.x, normal.y, normal.z);
    }
    return true;
}

static bool read_face(reader *self)
{
    mrw_wavefront *mesh = self->mesh;
    uint32_t first_triangle = mesh->triangle_count, line = self->words.line, count = 0;
    mrw_backdrop_corner fan[3];
    mrw_vec3 normal = {0};
    bool good = true;
    for (mrw_word word; good && mrw_words_take(&self->words, &word); count++) {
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

static bool read_statement(reader *self)
{
    mrw_word word;
    if (!mrw_words_take(&self->words, &word))
        return true;
    mrw_wavefront_material key = lower_case(word.start, (size_t)(word.end - word.start));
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

static bool read_statements(reader *self)
{
    const mrw_wavefront *mesh = self->mesh;
    do {
        if (!read_statement(self))
            return MRW_FAIL_IN(self->error, "line %u", self->words.line);
    } while (mrw_words_next_statement(&self->words));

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

bool mrw_wavefront_read(mrw_wavefront *mesh, const mrw_memory_file *file,
                        const mrw_allocator *allocator, mrw_error *error)
{
    *mesh = (mrw_wavefront){0};
    const char *text = file->data;
    if (memchr(text, 0, file->size))
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "it is binary or UTF-16, and a Wavefront file must be ASCII or UTF-8 text");
    reader self = {.mesh = mesh,
                   .words = {text, text + file->size, 1},
                   .material = MRW_NO_MATERIAL,
                   .allocator = allocator,
                   .error = error};
    bool read = read_statements(&self);
    for (point_kind kind = POSITION; kind < POINT_KINDS; kind++)
        mrw_release(allocator, self.lists[kind].points);
    return read;
}

void mrw_wavefront_release(mrw_wavefront *mesh, const mrw_allocator *allocator)
{
    mrw_release(allocator, mesh->triangles);
    mrw_release(allocator, mesh->materials);
    *mesh = (mrw_wavefront){0};
}
