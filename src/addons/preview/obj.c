#include "addons/preview/obj.h"

#include "core/base/base.h"
#include "core/base/geometry.h"

#include <float.h>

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
        } else if (lex->end - lex->next >= 3 && memcmp(lex->next, MRW_BYTE_ORDER_MARK, 3) == 0) {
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

/* Reading its statements. */

#define OBJ_MAX_POINTS (1u << 20) /* of each of v, vt and vn */
#define OBJ_MAX_TRIANGLES (1u << 19)
#define OBJ_MAX_MATERIALS 1024u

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
    mrw_obj *mesh;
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

static mrw_obj_material lower_case(const char *text, size_t size)
{
    mrw_obj_material key = {0};
    for (size_t i = 0; i < MRW_MIN(size, sizeof key.name - 1) && text[i]; i++)
        key.name[i] = (char)mrw_fold_case(text[i]);
    return key;
}

/* Finds where the name is, or else where it belongs. */
static bool search_materials(const mrw_obj *mesh, const char *name, uint32_t *place)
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

uint32_t mrw_obj_find_material(const mrw_obj *mesh, const char *name, size_t size)
{
    mrw_obj_material key = lower_case(name, size);
    uint32_t place;
    return search_materials(mesh, key.name, &place) ? mesh->materials[place].index
                                                    : MRW_NO_MATERIAL;
}

static bool check_room(obj_reader *self, uint32_t count, uint32_t limit, const char *things)
{
    return count < limit ||
           MRW_FAIL(self->error, MRW_ERROR_LIMIT, "it passes the limit of %u %s", limit, things);
}

static bool use_material(obj_reader *self)
{
    mrw_obj *mesh = self->mesh;
    token name, more;
    self->material = MRW_NO_MATERIAL;
    if (!next_token(&self->lex, &name))
        return true;
    while (next_token(&self->lex, &more))
        name.end = more.end;

    mrw_obj_material key = lower_case(name.start, (size_t)(name.end - name.start));
    uint32_t place;
    if (!search_materials(mesh, key.name, &place)) {
        if (!check_room(self, mesh->material_count, OBJ_MAX_MATERIALS, "materials"))
            return false;
        if (!MRW_RESERVE(self->allocator, mesh->materials, mesh->material_capacity,
                         mesh->material_count + 1, self->error))
            return false;
        memmove(mesh->materials + place + 1, mesh->materials + place,
                (mesh->material_count - place) * sizeof key);
        key.index = mesh->material_count++;
        mesh->materials[place] = key;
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
    if (!MRW_RESERVE(self->allocator, list->points, list->capacity, list->count + 1, self->error))
        return false;
    list->points[list->count++] = mrw_vec3_from(values);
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
    mrw_obj *mesh = self->mesh;
    if (!check_room(self, mesh->triangle_count, OBJ_MAX_TRIANGLES, "triangles"))
        return false;
    if (!MRW_RESERVE(self->allocator, mesh->triangles, mesh->triangle_capacity,
                     mesh->triangle_count + 1, self->error))
        return false;
    mrw_obj_triangle *added = &mesh->triangles[mesh->triangle_count++];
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
    mrw_obj *mesh = self->mesh;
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
    mrw_obj_material key = lower_case(word.start, (size_t)(word.end - word.start));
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
    const mrw_obj *mesh = self->mesh;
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

bool mrw_obj_read(mrw_obj *mesh, const mrw_memory_file *file, const mrw_allocator *allocator,
                  mrw_error *error)
{
    *mesh = (mrw_obj){0};
    const char *text = file->data;
    if (memchr(text, 0, file->size))
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "it is binary or UTF-16, and a Wavefront file must be ASCII or UTF-8 text");
    obj_reader self = {.mesh = mesh,
                       .lex = {text, text + file->size, 1},
                       .material = MRW_NO_MATERIAL,
                       .allocator = allocator,
                       .error = error};
    bool read = read_statements(&self);
    for (point_kind kind = POSITION; kind < POINT_KINDS; kind++)
        mrw_release(allocator, self.lists[kind].points);
    return read;
}

void mrw_obj_release(mrw_obj *mesh, const mrw_allocator *allocator)
{
    mrw_release(allocator, mesh->triangles);
    mrw_release(allocator, mesh->materials);
    *mesh = (mrw_obj){0};
}
