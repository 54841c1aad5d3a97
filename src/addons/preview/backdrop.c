#include "addons/preview/backdrop.h"

#include "addons/preview/obj.h"
#include "addons/preview/wad.h"
#include "core/base/base.h"
#include "core/io/files.h"
#include "core/model/model.h"

#define PALETTE_BYTES 768u
#define MAX_WADS 64u
#define MAX_TEXELS (32u << 20)

/* The working state of one load, on the stack. */
typedef struct builder {
    mrw_backdrop *backdrop;
    const mrw_backdrop_source *source;
    mrw_obj mesh;
    uint32_t texel_count;
    mrw_error *error;
} builder;

static bool read_mesh(builder *self, const mrw_memory_file *file)
{
    mrw_backdrop *backdrop = self->backdrop;
    if (!mrw_obj_read(&self->mesh, file, self->source->allocator, self->error))
        return false;
    backdrop->surface_count = self->mesh.material_count;
    backdrop->surfaces = mrw_arena_allocate(&backdrop->arena, backdrop->surface_count,
                                            sizeof *backdrop->surfaces, self->error);
    if (!backdrop->surfaces)
        return false;
    for (uint32_t i = 0; i < self->mesh.triangle_count; i++) {
        uint32_t material = self->mesh.triangles[i].material;
        if (material != MRW_NO_MATERIAL)
            backdrop->surfaces[material].corner_count += 3;
    }
    return true;
}

static bool keep_texture(builder *self, const mrw_wad *wad, uint32_t lump,
                         mrw_backdrop_surface *surface)
{
    mrw_wad_texture texture;
    if (!mrw_wad_read_texture(wad, lump, &texture, self->error))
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
    mrw_wad wad;
    if (!mrw_wad_open(&wad, file, self->error))
        return false;
    for (uint32_t lump = 0; lump < wad.lump_count; lump++) {
        const char *name = mrw_wad_texture_name(&wad, lump);
        uint32_t material =
            name ? mrw_obj_find_material(&self->mesh, name, MRW_WAD_NAME_SIZE) : MRW_NO_MATERIAL;
        if (material == MRW_NO_MATERIAL)
            continue;
        mrw_backdrop_surface *surface = &self->backdrop->surfaces[material];
        if (surface->indices || surface->corner_count == 0)
            continue;
        surface->masked = name[0] == '{';
        if (!keep_texture(self, &wad, lump, surface))
            return MRW_FAIL_IN(self->error, "texture %.*s", MRW_WAD_NAME_SIZE, name);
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
        const mrw_obj_triangle *triangle = &self->mesh.triangles[i];
        if (triangle->material == MRW_NO_MATERIAL)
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
        const mrw_obj_material *material = &self->mesh.materials[i];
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
    if (info->bad_faces > 0)
        MRW_WARN(self->source->log, "%s: bad faces were left out: %u, the first on line %u", path,
                 info->bad_faces, self->mesh.first_bad_line);
    if (info->untextured_triangles == 0)
        return;
    MRW_WARN(self->source->log, "%s: triangles with no texture were left out: %u; %s%s", path,
             info->untextured_triangles,
             missing_texture ? "no WAD has, for one, " : "no usemtl names theirs",
             missing_texture ? missing_texture : "");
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
    bool read =
        check_wads(desc, error) && read_file(&self, desc->path, MRW_LIMIT_OBJ_BYTES, read_mesh);
    for (uint32_t i = 0; read && i < desc->wad_count; i++)
        read = read_file(&self, desc->wads[i], MRW_LIMIT_WAD_BYTES, read_wad);
    const char *missing_texture = read ? count_missing_textures(&self) : NULL;
    read = read && (group_triangles(&self) || MRW_FAIL_IN(error, "%s", desc->path));
    if (read) {
        log_omissions(&self, desc->path, missing_texture);
    } else {
        mrw_arena_release(&backdrop->arena);
        *backdrop = (mrw_backdrop){0};
    }
    mrw_obj_release(&self.mesh, source->allocator);
    return read;
}
