/* A backdrop's triangles, from a Wavefront file. */
#include "addons/preview/backdrop.h"

#include "core/base/base.h"
#include "core/base/geometry.h"

#include <float.h>
#include <stdlib.h>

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
    mrw_backdrop *backdrop;
    lexer lex;
    point_list lists[POINT_KINDS];
    mrw_backdrop_surface *surface; /* NULL while no material is named */
    const mrw_allocator *allocator;
    mrw_error *error;
} obj_reader;

static const char *const POINT_KEYWORDS[POINT_KINDS] = {"v", "vt", "vn"};

static int shown_length(token word)
{
    return (int)MRW_MIN(word.end - word.start, 40);
}

static mrw_obj_name lower_case(const char *text, size_t size)
{
    mrw_obj_name name = {0};
    for (size_t i = 0; i < MRW_MIN(size, sizeof name.text - 1) && text[i]; i++)
        name.text[i] = (char)mrw_fold_case(text[i]);
    return name;
}

static int compare_name(const void *name, const void *surface)
{
    return strcmp(name, ((const mrw_backdrop_surface *)surface)->name.text);
}

mrw_backdrop_surface *mrw_obj_find_surface(const mrw_backdrop *backdrop, const char *name,
                                           size_t size)
{
    mrw_obj_name key = lower_case(name, size);
    if (!backdrop->surfaces)
        return NULL;
    return bsearch(key.text, backdrop->surfaces, backdrop->surface_count,
                   sizeof *backdrop->surfaces, compare_name);
}

static bool check_room(obj_reader *self, uint32_t count, uint32_t limit, const char *things)
{
    return count < limit ||
           MRW_FAIL(self->error, MRW_ERROR_LIMIT, "it passes the limit of %u %s", limit, things);
}

static bool use_material(obj_reader *self)
{
    mrw_backdrop *backdrop = self->backdrop;
    token word, more;
    self->surface = NULL;
    if (!next_token(&self->lex, &word))
        return true;
    while (next_token(&self->lex, &more))
        word.end = more.end;
    mrw_obj_name name = lower_case(word.start, (size_t)(word.end - word.start));
    self->surface = mrw_obj_find_surface(backdrop, name.text, sizeof name.text);
    if (self->surface)
        return true;

    if (!check_room(self, backdrop->surface_count, OBJ_MAX_MATERIALS, "materials") ||
        !MRW_RESERVE(self->allocator, backdrop->surfaces, backdrop->surface_capacity,
                     backdrop->surface_count + 1, self->error))
        return false;
    mrw_backdrop_surface *place = backdrop->surfaces + backdrop->surface_count;
    for (; place > backdrop->surfaces && compare_name(name.text, place - 1) < 0; place--)
        *place = place[-1];
    *place = (mrw_backdrop_surface){.name = name, .first_use = backdrop->surface_count++};
    self->surface = place;
    return true;
}

/* The whole word must be a decimal number that a float can hold. */
static bool read_number(obj_reader *self, token word, float *value)
{
    double number;
    if (mrw_parse_number(word.start, word.end, &number) && fabs(number) <= FLT_MAX) {
        *value = (float)number;
        return true;
    }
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
        if (!read_number(self, word, &values[count]))
            return false;
    }
    if (count < needed)
        return MRW_FAIL(self->error, MRW_ERROR_CORRUPT, "\"%s\" needs %d numbers, and has %d",
                        POINT_KEYWORDS[kind], needed, count);

    point_list *list = &self->lists[kind];
    if (!check_room(self, list->count, OBJ_MAX_POINTS, "points of one kind") ||
        !MRW_RESERVE(self->allocator, list->points, list->capacity, list->count + 1, self->error))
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

/* One with no material is only counted. */
static bool add_triangle(obj_reader *self, const mrw_backdrop_corner corners[3], mrw_vec3 fallback)
{
    mrw_backdrop_surface *surface = self->surface;
    if (!check_room(self, self->backdrop->triangle_count++, OBJ_MAX_TRIANGLES, "triangles") ||
        (surface && !MRW_RESERVE(self->allocator, surface->corners, surface->corner_capacity,
                                 surface->corner_count + 3, self->error)))
        return false;
    for (int i = 0; surface && i < 3; i++) {
        mrw_vec3 normal = corners[i].normal;
        mrw_backdrop_corner *added = &surface->corners[surface->corner_count++];
        *added = corners[i];
        added->normal =
            mrw_vec3_is_zero(normal) ? fallback : normalized(normal.x, normal.y, normal.z);
    }
    return true;
}

static bool read_face(obj_reader *self)
{
    mrw_backdrop *backdrop = self->backdrop;
    uint32_t first_triangle = backdrop->triangle_count, line = self->lex.line, count = 0;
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
        if (self->surface)
            self->surface->corner_count -= 3 * (backdrop->triangle_count - first_triangle);
        backdrop->triangle_count = first_triangle;
        if (backdrop->info.bad_faces++ == 0)
            backdrop->first_bad_line = line;
    }
    return true;
}

static bool read_statement(obj_reader *self)
{
    token word;
    if (!next_token(&self->lex, &word))
        return true;
    mrw_obj_name key = lower_case(word.start, (size_t)(word.end - word.start));
    char *rest = key.text + strspn(key.text, "abcdefghijklmnopqrstuvwxyz_");
    bool runs_on = *rest != '\0';
    *rest = '\0';

    point_kind kind = POSITION;
    while (kind < POINT_KINDS && strcmp(key.text, POINT_KEYWORDS[kind]) != 0)
        kind++;
    bool is_face = strcmp(key.text, "f") == 0;
    if (kind == POINT_KINDS && !is_face && strcmp(key.text, "usemtl") != 0)
        return true;
    if (runs_on)
        return MRW_FAIL(self->error, MRW_ERROR_CORRUPT, "\"%.*s\" needs a plain space after \"%s\"",
                        shown_length(word), word.start, key.text);
    if (kind < POINT_KINDS)
        return read_point(self, kind);
    return is_face ? read_face(self) : use_material(self);
}

static bool read_statements(obj_reader *self)
{
    do {
        if (!read_statement(self))
            return MRW_FAIL_IN(self->error, "line %u", self->lex.line);
    } while (next_statement(&self->lex));

    if (self->backdrop->triangle_count > 0)
        return true;
    if (self->backdrop->info.bad_faces > 0)
        return MRW_FAIL(self->error, MRW_ERROR_CORRUPT,
                        "it has no triangles: each face, from line %u on, has under three corners "
                        "or names a point that does not come before it",
                        self->backdrop->first_bad_line);
    return MRW_FAIL(self->error, MRW_ERROR_CORRUPT,
                    "it has no triangles: no line starts with \"f\"");
}

bool mrw_obj_read(mrw_backdrop *backdrop, const mrw_memory_file *file,
                  const mrw_allocator *allocator, mrw_error *error)
{
    const char *text = file->data;
    if (memchr(text, 0, file->size))
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                        "it is binary or UTF-16, and a Wavefront file must be ASCII or UTF-8 text");
    obj_reader self = {.backdrop = backdrop,
                       .lex = {text, text + file->size, 1},
                       .allocator = allocator,
                       .error = error};
    bool read = read_statements(&self);
    for (point_kind kind = POSITION; kind < POINT_KINDS; kind++)
        mrw_release(allocator, self.lists[kind].points);
    return read;
}
