/* Keeps the sender in step with the game's entities: what each is to show, and on which entity.
 *
 * A weapon is one entity from its spawn to its removal, but is drawn as three: as itself on the
 * ground, as its player in the hand, and as a weaponbox once dropped. So what is bound to it
 * follows its owner. A rule for a model needs none of that: it matches whichever entity has the
 * model now. */
#include "server.h"

#include <string.h>

/* As NextClientServerApi. It also ends a circle of owners. */
#define MOST_OWNERS 4

edict *entities_find(uint32_t index)
{
    if (index < 1 || index > MRW_MAX_ENTITY || (int)index >= server.globals->entity_limit)
        return NULL;
    edict *entity = server.engine->entity_at((int)index);
    return entity && !entity->is_free ? entity : NULL;
}

/* 0 for the world, for a freed entity, and for one that no client can be told of. */
static uint32_t owner_of(const edict *entity)
{
    if (!entity->owner || entity->owner->is_free)
        return 0;
    uint32_t index = (uint32_t)server.engine->index_of(entity->owner);
    return index <= MRW_MAX_ENTITY ? index : 0;
}

static uint32_t find_drawn(uint32_t index, const edict *entity)
{
    for (int step = 0; step < MOST_OWNERS; step++) {
        bool is_drawn = entity->model_index && !(entity->effects & EFFECT_NO_DRAW);
        if (is_drawn || !owner_of(entity))
            break;
        index = owner_of(entity);
        entity = entity->owner;
    }
    return index;
}

static bool is_playing(uint32_t index)
{
    return index < MRW_MAX_CLIENTS && server.clients[index].entity;
}

static uint32_t find_player(uint32_t index, const edict *entity)
{
    for (int step = 0; step < MOST_OWNERS && index && !is_playing(index); step++) {
        index = owner_of(entity);
        entity = entity->owner;
    }
    return is_playing(index) ? index : 0;
}

static entity_traits read_traits(uint32_t index, const edict *entity)
{
    bool is_player = (int)index <= server.globals->client_limit;
    /* A player who has left leaves his entity behind. */
    if (is_player && !is_playing(index))
        return (entity_traits){0};
    return (entity_traits){entity->class_name,
                           {entity->model, entity->view_model, entity->weapon_model},
                           find_player(index, entity),
                           is_player};
}

static bool traits_are_equal(const entity_traits *a, const entity_traits *b)
{
    return a->class_name == b->class_name && a->player == b->player &&
           memcmp(a->models, b->models, sizeof a->models) == 0;
}

static void withdraw(uint32_t index)
{
    tracked_entity *tracked = &server.entities[index];
    if (!tracked->drawn)
        return;
    mrw_sender_clear(server.sender, index);
    finish_release(&tracked->sent);
    tracked->drawn = tracked->age = 0;
}

void entities_forget(uint32_t index)
{
    if (index < 1 || index > MRW_MAX_ENTITY)
        return;
    withdraw(index);
    finish_release(&server.entities[index].own);
    server.entities[index] = (tracked_entity){0};
    server.is_revealed[index] = false;
}

static void follow_owner(uint32_t index, const edict *entity)
{
    uint32_t drawn = find_drawn(index, entity);
    server.entities[index].drawn = drawn;
    mrw_sender_move(server.sender, index, drawn, NULL);
}

static bool update(uint32_t index, const edict *entity, mrw_error *error)
{
    tracked_entity *tracked = &server.entities[index];
    tracked->traits = read_traits(index, entity);
    finish wanted = {0};
    bool done = rules_apply(&tracked->traits, &wanted, error) &&
                finish_overlay(&wanted, &tracked->own, error);
    if (done && finish_is_empty(&wanted)) {
        withdraw(index);
    } else if (done) {
        if (!tracked->drawn)
            tracked->age = ++server.last_age;
        follow_owner(index, entity);
        done = finish_send(index, &tracked->sent, &wanted, error);
    }
    finish_release(&wanted);
    return done;
}

/* The engine reports the freeing only of an entity that has private data. */
static edict *find_and_track(uint32_t index)
{
    edict *entity = entities_find(index);
    if (!entity)
        return NULL;
    if (server.entities[index].serial != entity->serial)
        entities_forget(index);
    server.entities[index].serial = entity->serial;
    return entity;
}

static void scan_entity(uint32_t index, const edict *entity, bool rematch)
{
    tracked_entity *tracked = &server.entities[index];
    if (tracked->drawn)
        follow_owner(index, entity);
    /* A client prefers the newer record, and a weapon's own finish is to beat its holder's. */
    const tracked_entity *holder = &server.entities[tracked->drawn];
    if (holder->drawn == tracked->drawn && holder->age > tracked->age) {
        withdraw(index);
        rematch = true;
    }
    const entity_traits traits = read_traits(index, entity);
    mrw_error error;
    if ((rematch || !traits_are_equal(&traits, &tracked->traits)) &&
        !update(index, entity, &error) && !server.has_complained) {
        say("entity %u: %s (said once on a map)", index, error.message);
        server.has_complained = true;
    }
    if (tracked->through_walls)
        server.is_revealed[tracked->drawn] = true;
}

void entities_scan(bool rematch_all)
{
    memset(server.is_revealed, 0, sizeof server.is_revealed);
    for (uint32_t index = 1; index <= MRW_MAX_ENTITY && (int)index < server.globals->entity_limit;
         index++) {
        const edict *entity = find_and_track(index);
        if (entity)
            scan_entity(index, entity, rematch_all);
        else if (server.entities[index].drawn)
            entities_forget(index);
    }
}

/* Commands and scripts. */

static edict *require(uint32_t index, mrw_error *error)
{
    edict *entity = find_and_track(index);
    if (!entity)
        mrw_set_error(error, MRW_ERROR_MISUSE, "there is no entity %d", (int)index);
    return entity;
}

bool entities_put(uint32_t index, const setting *item, mrw_error *error)
{
    const edict *entity = require(index, error);
    if (!entity)
        return false;
    finish *own = &server.entities[index].own;
    setting_list *list = *item->material ? &own->bindings : &own->values;
    uint32_t place = settings_find(list, item);
    const setting before = place < list->count ? list->items[place] : (setting){0};
    if (!settings_put(list, item, error))
        return false;
    if (update(index, entity, error))
        return true;
    if (*before.name)
        list->items[place] = before;
    else
        list->count--;
    update(index, entity, NULL);
    return false;
}

bool entities_unbind(uint32_t index, const setting *binding, mrw_error *error)
{
    const edict *entity = require(index, error);
    if (!entity)
        return false;
    tracked_entity *tracked = &server.entities[index];
    if (!settings_remove(&tracked->own.bindings, binding))
        return FAIL(error, "entity %u is not bound to %s", index, binding->material);
    tracked->through_walls &= tracked->own.bindings.count > 0;
    update(index, entity, NULL);
    return true;
}

bool entities_clear(uint32_t index, mrw_error *error)
{
    const edict *entity = require(index, error);
    if (!entity)
        return false;
    finish_release(&server.entities[index].own);
    server.entities[index].through_walls = false;
    update(index, entity, NULL);
    return true;
}

bool entities_set_through_walls(uint32_t index, bool enabled, mrw_error *error)
{
    if (!require(index, error))
        return false;
    tracked_entity *tracked = &server.entities[index];
    if (enabled && tracked->own.bindings.count == 0)
        return FAIL(error, "bind a material to entity %u first", index);
    tracked->through_walls = enabled;
    return true;
}
