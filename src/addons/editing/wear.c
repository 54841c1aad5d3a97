/* Wear maps, baked for a session's textures and written into the game's folder. */
#include "addons/editing/session.h"

#include "core/io/image.h"
#include "core/io/replace.h"

#include <marrow/authoring.h>

#include <stdio.h>

#define LONGEST_SIDE 1024u /* a larger square would be past the limit for an image */
#define MOST_NAMES 1000u

/* The maps of one bake. The host owns it. It shares nothing with the session, so that another
 * thread can run it. */
struct mrw_wear_bake {
    mrw_allocator allocator;
    mrw_unwrap *unwrap;
    mrw_unwrap_image_desc wanted;
    uint64_t document_key;
    mrw_edit_selection selection;
    struct baked_map {
        void *png; /* NULL until it is baked */
        size_t size;
    } maps[MRW_MAX_EDIT_SELECTION];
};

static bool check_programs(const mrw_edit *edit, const mrw_edit_selection *selection,
                           mrw_error *error)
{
    for (uint32_t i = 0; i < selection->count; i++) {
        const mrw_edit_texture *texture = &edit->slots[selection->textures[i]].info;
        if (strcmp(texture->program->name, "weapon_finish") != 0)
            return MRW_FAIL(error, MRW_ERROR_MISUSE,
                            "wear is baked for weapon_finish; give %s that program first",
                            texture->name);
    }
    return true;
}

static bool unwrap_model(mrw_edit *edit, mrw_wear_bake *bake, uint32_t skin, mrw_error *error)
{
    mrw_model_id model = mrw_model_load(edit->core.renderer, edit->state.model_path, error);
    if (mrw_model_is_null(model) || !mrw_edit_check_alive(edit, error))
        return false;
    bake->unwrap = mrw_unwrap_create(edit->core.renderer, model, skin, error);
    for (uint32_t i = 0; bake->unwrap && i < bake->selection.count; i++) {
        uint32_t texture = bake->selection.textures[i];
        const char *name = edit->slots[texture].info.name;
        const mrw_texture_info *loaded = mrw_model_get_texture(edit->core.renderer, model, texture);
        if (!loaded || strcmp(loaded->name, name) != 0)
            return MRW_FAIL(error, MRW_ERROR_MISUSE,
                            "%s has other textures now; save, and open it again",
                            edit->state.model_path);
        if (mrw_unwrap_get_triangle_count(bake->unwrap, texture) == 0)
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "no triangle uses %s in skin %u", name, skin);
    }
    return bake->unwrap != NULL;
}

mrw_wear_bake *mrw_wear_bake_create_sized(mrw_edit *edit, const mrw_wear_bake_desc *desc,
                                          size_t desc_size, mrw_error *error)
{
    mrw_wear_bake_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (given.longer_side > LONGEST_SIDE) {
        mrw_set_error(error, MRW_ERROR_LIMIT, "a wear map's side may be at most %u pixels",
                      LONGEST_SIDE);
        return NULL;
    }
    if (!mrw_edit_check_selection(edit, error) || !check_programs(edit, &edit->selection, error))
        return NULL;
    mrw_wear_bake *bake = mrw_allocate_zeroed(&edit->allocator, 1, sizeof *bake, error);
    if (!bake)
        return NULL;
    bake->allocator = edit->allocator;
    bake->wanted = (mrw_unwrap_image_desc){
        .content = MRW_UNWRAP_EDGES,
        .longer_side = given.longer_side ? given.longer_side : LONGEST_SIDE,
        .scratches = given.scratches,
    };
    bake->document_key = edit->core.listener.document_key;
    bake->selection = edit->selection;
    if (unwrap_model(edit, bake, given.skin, error))
        return bake;
    mrw_wear_bake_destroy(bake);
    return NULL;
}

bool mrw_wear_bake_run(mrw_wear_bake *bake, mrw_error *error)
{
    for (uint32_t i = 0; i < bake->selection.count; i++) {
        struct baked_map *map = &bake->maps[i];
        bake->wanted.texture = bake->selection.textures[i];
        mrw_unwrap_image *image =
            map->png ? NULL : mrw_unwrap_draw(bake->unwrap, &bake->wanted, error);
        if (image)
            map->png = mrw_encode_grey_png(&(mrw_image){image->rgba, image->width, image->height},
                                           &bake->allocator, &map->size, error);
        mrw_unwrap_release_image(bake->unwrap, image);
        if (!map->png)
            return false;
    }
    return true;
}

void mrw_wear_bake_destroy(mrw_wear_bake *bake)
{
    if (!bake)
        return;
    for (uint32_t i = 0; i < bake->selection.count; i++)
        mrw_release(&bake->allocator, bake->maps[i].png);
    mrw_unwrap_destroy(bake->unwrap);
    mrw_release(&bake->allocator, bake);
}

/* Writing the maps, and giving them to the materials */

/* A name that is safe in a path. It is a plain value. */
typedef struct plain_name {
    char text[32]; /* so that a path of two is short enough for a preset */
} plain_name;

/* A texture's name is a stranger's bytes, so nothing of it may mean anything in a path. */
static plain_name make_plain(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    plain_name plain = {""};
    size_t length = MRW_MIN(mrw_stem_length(name), sizeof plain.text - 1);
    for (size_t i = 0; i < length; i++)
        plain.text[i] = (char)(strchr(allowed, name[i]) ? name[i] : '_');
    return plain;
}

/* Anything but a plain "not found" counts as a file. */
static bool is_taken(const mrw_files *files, const char *path)
{
    mrw_error cause;
    return mrw_probe_file(files, &(mrw_file_request){.path = path}, &cause) ||
           cause.code != MRW_ERROR_NOT_FOUND;
}

static bool write_at(mrw_edit *edit, const mrw_destination *target, const char *path,
                     const struct baked_map *map, mrw_error *error)
{
    mrw_generated_image *image = mrw_arena_allocate(&edit->arena, 1, sizeof *image, error);
    const char *kept = mrw_arena_copy_text(&edit->arena, path, SIZE_MAX, error);
    const char *on_disk = mrw_arena_copy_text(&edit->arena, target->path, SIZE_MAX, error);
    if (!image || !kept || !on_disk || !mrw_destination_replace(target, map->png, map->size, error))
        return false;
    *image = (mrw_generated_image){edit->generated, kept, on_disk, false};
    edit->generated = image;
    return true;
}

/* Under the first number that is free, since another document may use an earlier map. */
static bool write_map(mrw_edit *edit, const char *texture, const struct baked_map *map,
                      mrw_error *error)
{
    const mrw_files disk = mrw_directory_files(NULL);
    char path[MRW_LIMIT_PATH + 1], joined[MRW_MAX_PATH];
    for (unsigned number = 1; number < MOST_NAMES; number++) {
        snprintf(path, sizeof path, "materials/generated/%s_%s_%u.png",
                 make_plain(mrw_file_name(edit->state.model_path)).text, make_plain(texture).text,
                 number);
        if (!mrw_edit_check_usable(edit, error))
            return false;
        mrw_destination target;
        const mrw_game_files *game = edit->core.game;
        if (!mrw_join_game_path(game, path, joined, error) ||
            !mrw_destination_open(&target, game->files, joined, error))
            return MRW_FAIL_IN(error, "%s", path);
        bool taken = is_taken(&disk, target.path) || is_taken(game->files, joined);
        bool written = !taken && write_at(edit, &target, path, map, error);
        mrw_destination_close(&target);
        if (!taken)
            return written || MRW_FAIL_IN(error, "%s", path);
    }
    return MRW_FAIL(error, MRW_ERROR_UNWRITABLE,
                    "%s: no name up to this one is free, or the folder cannot be read", path);
}

static bool assign_wear_map(mrw_material *material, const char *path, mrw_error *error)
{
    /* A discarded map may have had this name. */
    mrw_images_forget(material->cache, path);
    mrw_given_value map = {MRW_PARAMETER_TEXTURE, .path = path};
    return mrw_material_set(material, "uWearMap", &map, MRW_PATH_IMAGE, error) &&
           mrw_material_set(material, "uWearMapTransform", NULL, MRW_PATH_IMAGE, error);
}

static bool check_bake(const mrw_edit *edit, const mrw_wear_bake *bake, mrw_error *error)
{
    /* The model may have changed since the bake, so that two of its textures now share an entry. */
    mrw_edit_selection distinct = {0};
    for (uint32_t i = 0; i < bake->selection.count; i++) {
        uint32_t texture = bake->selection.textures[i];
        bool is_ours = bake->document_key == edit->core.listener.document_key &&
                       texture < edit->state.texture_count;
        if (is_ours && !mrw_edit_add_texture(edit, &distinct, texture, error))
            return false;
        if (distinct.count <= i)
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "the bake was made for another model");
        if (!bake->maps[i].png)
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "run the bake before it is applied");
    }
    return check_programs(edit, &bake->selection, error);
}

bool mrw_edit_apply_wear(mrw_edit *edit, const mrw_wear_bake *bake, mrw_error *error)
{
    if (!mrw_edit_check_usable(edit, error) || !check_bake(edit, bake, error))
        return false;
    const char *paths[MRW_MAX_EDIT_SELECTION] = {0};
    for (uint32_t i = 0; i < bake->selection.count; i++) {
        if (!write_map(edit, edit->slots[bake->selection.textures[i]].info.name, &bake->maps[i],
                       error))
            return false;
        paths[i] = edit->generated->path;
    }
    mrw_edit_end_gesture(edit);
    if (!mrw_edit_check_usable(edit, error))
        return false;
    mrw_edit_step *step = mrw_edit_begin_step(edit, &bake->selection, error);
    bool changed = step != NULL;
    for (uint32_t i = 0; changed && i < bake->selection.count; i++)
        changed = assign_wear_map(step->materials[i], paths[i], error);
    return mrw_edit_end_step(edit, step, changed);
}
