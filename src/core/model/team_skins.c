#include "core/model/team_skins.h"

#include "core/base/memory.h"

#include <assert.h>

/* Even a tiny skin counts as this much, so that the budget also bounds the search for one. */
#define LEAST_COST (32u << 10)

static uint64_t cost_of(const mrw_team_skin *skin)
{
    return skin->slot.bytes ? MRW_MAX(skin->slot.bytes, LEAST_COST) : 0;
}

static void empty(mrw_team_skins *skins, mrw_team_skin *skin)
{
    assert(skins->bytes >= cost_of(skin));
    skins->bytes -= cost_of(skin);
    mrw_skin_pages_remove(skins->pages, skins->device, &skin->slot);
}

static void unlink_by_age(mrw_team_skins *skins, const mrw_team_skin *skin)
{
    *(skin->older ? &skin->older->newer : &skins->oldest) = skin->newer;
    *(skin->newer ? &skin->newer->older : &skins->newest) = skin->older;
}

static void link_as_newest(mrw_team_skins *skins, mrw_team_skin *skin)
{
    skin->last_pass = skins->pass;
    skin->older = skins->newest;
    skin->newer = NULL;
    *(skins->newest ? &skins->newest->newer : &skins->oldest) = skin;
    skins->newest = skin;
}

static void drop(mrw_team_skins *skins, mrw_team_skin *skin)
{
    empty(skins, skin);
    unlink_by_age(skins, skin);
    mrw_team_skin **link = &skin->texture->team_skins;
    while (*link != skin)
        link = &(*link)->next;
    *link = skin->next;
    mrw_release(&skins->device->allocator, skin);
}

static uint32_t age_of(const mrw_team_skins *skins, const mrw_team_skin *skin)
{
    return skins->pass - skin->last_pass;
}

/* Neither the queue nor a silhouette that is still to be drawn can refer to it. */
static bool is_free(const mrw_team_skins *skins, const mrw_team_skin *skin)
{
    return age_of(skins, skin) > skins->pass - skins->view_pass;
}

static void drop_idle(mrw_team_skins *skins, uint64_t wanted)
{
    for (mrw_team_skin *skin = skins->oldest, *newer; skin; skin = newer) {
        newer = skin->newer;
        if (age_of(skins, skin) < MRW_IDLE_PASSES || !is_free(skins, skin) ||
            (skin->slot.bytes && skins->bytes + wanted <= skins->budget))
            return;
        drop(skins, skin);
    }
}

void mrw_team_skins_begin_pass(mrw_team_skins *skins, bool begins_view)
{
    skins->pass++;
    if (begins_view)
        skins->view_pass = skins->pass;
    drop_idle(skins, 0);
}

static void make_room(mrw_team_skins *skins, const mrw_texture *texture)
{
    uint64_t wanted = (uint64_t)texture->info.width * texture->info.height * 4;
    drop_idle(skins, wanted);
    if (skins->bytes + wanted <= skins->budget)
        return;
    mrw_team_skin *oldest = NULL;
    for (mrw_team_skin *skin = texture->team_skins; skin; skin = skin->next) {
        if (skin->slot.bytes && (!oldest || age_of(skins, skin) >= age_of(skins, oldest)))
            oldest = skin;
    }
    if (oldest && is_free(skins, oldest))
        empty(skins, oldest);
}

mrw_team_skin *mrw_team_skins_find(mrw_team_skins *skins, mrw_texture *texture,
                                   mrw_team_colors colors, mrw_error *error)
{
    if (texture->remap.bottom_last <= texture->remap.top_last)
        colors.bottom = 0;
    for (mrw_team_skin *skin = texture->team_skins; skin; skin = skin->next) {
        if (skin->colors.top != colors.top || skin->colors.bottom != colors.bottom)
            continue;
        if (skin->last_pass != skins->pass) {
            unlink_by_age(skins, skin);
            link_as_newest(skins, skin);
        }
        return skin;
    }

    make_room(skins, texture);
    mrw_team_skin *skin = mrw_allocate(&skins->device->allocator, 1, sizeof *skin, error);
    if (!skin)
        return NULL;
    *skin = (mrw_team_skin){.colors = colors, .texture = texture, .next = texture->team_skins};
    link_as_newest(skins, skin);
    return texture->team_skins = skin;
}

void mrw_team_skins_filled(mrw_team_skins *skins, const mrw_team_skin *skin)
{
    skins->bytes += cost_of(skin);
}

void mrw_team_skins_evict(mrw_team_skins *skins, mrw_texture *texture)
{
    while (texture->team_skins)
        drop(skins, texture->team_skins);
}
