#include "addons/game_files/loose.h"

#include "addons/game_files/names.h"
#include "core/base/base.h"

#include <string.h>

/* A folder that is being walked, and those above it. */
typedef struct level {
    struct level *parent;
    const mrw_disk_item *next;
    size_t path_length;
    mrw_disk_status status;
} level;

typedef struct walk {
    mrw_lister *lister;
    mrw_arena arena;
    level *current;
    char path[MRW_MAX_PATH];
    const char *name; /* the end of `path`, from the mounted folder on */
} walk;

static bool is_being_walked(const level *folder, const mrw_disk_status *status)
{
    while (folder && !(status->inode && folder->status.inode == status->inode &&
                       folder->status.device == status->device))
        folder = folder->parent;
    return folder != NULL;
}

static bool descend(walk *self, mrw_error *error)
{
    mrw_disk_status status = mrw_disk_examine(self->path);
    if (is_being_walked(self->current, &status))
        return true;
    level *folder = mrw_arena_allocate(&self->arena, 1, sizeof *folder, error);
    if (!folder)
        return false;
    *folder = (level){self->current, NULL, strlen(self->path), status};
    if (mrw_disk_list(self->path, &self->arena, &folder->next, error))
        self->current = folder;
    else if (!self->current || error->code == MRW_ERROR_OUT_OF_MEMORY)
        return false;
    else
        mrw_lister_skip(self->lister, self->name, "cannot be listed");
    return true;
}

static bool visit(walk *self, const mrw_disk_item *item, mrw_error *error)
{
    /* Tidied, the name would no longer be the disk's. */
    if (strchr(item->name, '\\'))
        mrw_lister_skip(self->lister, self->name, "has a backslash where a folder is meant");
    else if (item->kind == MRW_DISK_FILE || strlen(self->name) > MRW_LIMIT_NAME)
        return mrw_lister_add(self->lister, self->name, 0, 0, error);
    else if (item->kind == MRW_DISK_FOLDER)
        return descend(self, error);
    return true;
}

static bool walk_on(walk *self, mrw_loose_filter *leaves_out, mrw_error *error)
{
    for (uint32_t seen = 0; self->current;) {
        const mrw_disk_item *item = self->current->next;
        if (!item) {
            self->current = self->current->parent;
            continue;
        }
        if (++seen > MRW_LIMIT_FOLDER_ENTRIES)
            return MRW_FAIL(error, MRW_ERROR_LIMIT,
                            "it has more than %u files and folders, which is the limit",
                            MRW_LIMIT_FOLDER_ENTRIES);
        self->current->next = item->next;
        self->path[self->current->path_length] = '\0';
        if (!mrw_join_path(self->path, self->path, item->name, error))
            return false;
        bool wanted = !leaves_out || !leaves_out(self->name, item->kind == MRW_DISK_FOLDER);
        if (wanted && !visit(self, item, error))
            return false;
    }
    return true;
}

bool mrw_list_loose(const char *folder, mrw_loose_filter *leaves_out, mrw_lister *lister,
                    mrw_error *error)
{
    walk self = {.lister = lister, .arena.allocator = lister->allocator};
    if (!mrw_join_path(self.path, folder, "", error))
        return false;
    self.name = self.path + strlen(self.path);
    bool walked = descend(&self, error) && walk_on(&self, leaves_out, error);
    mrw_arena_release(&self.arena);
    return walked;
}
