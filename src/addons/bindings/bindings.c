/* A client's bindings: the materials that a server's messages, or the console, give to entities. */
#include "addons/bindings/presets.h"
#include "addons/bindings/protocol.h"
#include "core/base/base.h"

#include <math.h>

/* Twice what a server needs for a record on every entity. */
#define MAX_RECORDS 8192u
/* Passing it disconnects, so no part of a record may grow: servers count on what has fitted. */
#define MAX_RECORD_MEBIBYTES 16u

#define BUCKET_COUNT 1024u

/* A set of a higher id comes first. A record's is the server's 16 bits. The console has a set for
 * each texture, whose ids count down from here. */
#define FIRST_CONSOLE_ID (UINT16_MAX + MRW_MAX_BOUND_TEXTURES)

/* A string that the server has registered. The table owns its text. */
typedef struct server_string {
    uint16_t id;
    char *text;
} server_string;

/* A set as it is to become, on the stack. The set itself changes only once nothing can fail. */
typedef struct set_draft {
    uint32_t id, entity;
    mrw_requests lists[MRW_LIST_COUNT];
    const mrw_preset_entry *entries[MRW_MAX_ENTITY_REQUESTS]; /* one for each texture */
    uint32_t entry_count;
    float values[MRW_MAX_BOUND_TEXTURES][4 * MRW_LIMIT_PARAMETERS]; /* of the first entries */
} set_draft;

/* A material for one texture, which shows unless a set of higher id has one. Part of its set. */
typedef struct bound_material {
    mrw_binding info;
    const mrw_preset_entry *entry;
    float *values;
    const struct bound_material *next_active;
} bound_material;

/* The materials that one of the server's records, or a console command, gives an entity. The table
 * owns it: one block, with its values and requests after the candidates. */
typedef struct binding_set {
    uint32_t id, entity;
    uint32_t capacity;         /* of the block, in bytes */
    uint32_t strings_revision; /* the table's, when its names were last looked up */
    struct binding_set *next_in_bucket, *next_on_entity;
    const char *requests;                    /* one list after the other, packed */
    uint16_t request_counts[MRW_LIST_COUNT]; /* 0 in the console's */
    /* Only its first 16 textures: by the 17th, the entity is full or another set has won. */
    uint32_t candidate_count;
    bound_material candidates[];
} binding_set;

/* One entity's sets, and the candidates that it shows. Both lists are borrowed. */
typedef struct bound_entity {
    binding_set *sets; /* by descending id */
    const bound_material *active;
} bound_entity;

/* All of a renderer's bindings. It is made on first use, so that a renderer that binds nothing pays
 * nothing, and frees itself when the renderer shuts down. */
typedef struct binding_table {
    mrw_addon core;
    mrw_presets presets;

    server_string strings[MRW_MAX_SERVER_STRINGS]; /* in the order of their ids */
    uint32_t string_count;
    uint32_t strings_revision; /* counts changes */

    binding_set *buckets[BUCKET_COUNT]; /* the records, by id */
    uint32_t record_count;
    size_t record_bytes;
    bound_entity entities[MRW_MAX_ENTITY + 1];
    bool drawn[MRW_MAX_ENTITY + 1]; /* apart, since padding would make it eight bytes */
} binding_table;

static bool from_console(const binding_set *set)
{
    return set && set->id > UINT16_MAX;
}

/* The server's strings. */

/* Where the id is, or would be. */
static uint32_t string_position(const binding_table *bindings, uint16_t id)
{
    uint32_t low = 0;
    for (uint32_t high = bindings->string_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (bindings->strings[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL for an unknown id. */
static const char *find_string(const binding_table *bindings, uint16_t id)
{
    uint32_t place = string_position(bindings, id);
    bool known = place < bindings->string_count && bindings->strings[place].id == id;
    return known ? bindings->strings[place].text : NULL;
}

/* Id 0 is ignored, and a known id is overwritten. */
static bool set_string(binding_table *bindings, uint16_t id, const char *text, mrw_error *error)
{
    if (id == 0)
        return true;
    bool known = find_string(bindings, id) != NULL;
    if (!known && bindings->string_count == MRW_MAX_SERVER_STRINGS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "the server registers more than %d strings on one map; its plugins must "
                        "use fewer paths, names and keys",
                        MRW_MAX_SERVER_STRINGS);
    size_t size = strlen(text) + 1;
    char *copy = mrw_allocate(&bindings->core.device->allocator, size, 1, error);
    if (!copy)
        return false;

    uint32_t place = string_position(bindings, id);
    server_string *string = &bindings->strings[place];
    if (known)
        mrw_release(&bindings->core.device->allocator, string->text);
    else
        memmove(string + 1, string, (bindings->string_count++ - place) * sizeof *string);
    *string = (server_string){id, memcpy(copy, text, size)};
    bindings->strings_revision++;
    return true;
}

/* Filling a set from a draft. */

static const mrw_material_program *program_of(const mrw_preset_entry *entry)
{
    return &entry->material->manifest->program;
}

static uint32_t count_candidates(const set_draft *draft)
{
    return MRW_MIN(draft->entry_count, MRW_MAX_BOUND_TEXTURES);
}

static void take_preset_values(set_draft *draft, uint32_t place)
{
    const mrw_preset_entry *entry = draft->entries[place];
    memcpy(draft->values[place], entry->material->values,
           program_of(entry)->value_count * sizeof(float));
}

/* A binding is stored without the value that it does not use. */
static size_t packed_size(mrw_list_kind kind)
{
    return kind == MRW_LIST_BINDINGS ? offsetof(mrw_request, value) : sizeof(mrw_request);
}

static size_t set_size(const set_draft *draft)
{
    size_t size = sizeof(binding_set);
    for (mrw_list_kind i = 0; i < MRW_LIST_COUNT; i++)
        size += draft->lists[i].count * packed_size(i);
    for (uint32_t i = 0; i < count_candidates(draft); i++)
        size += sizeof(bound_material) + program_of(draft->entries[i])->value_count * sizeof(float);
    return size;
}

/* Sets its own members, and none of the table's. */
static void fill_set(binding_set *set, const set_draft *draft)
{
    set->id = draft->id;
    set->entity = draft->entity;
    set->candidate_count = count_candidates(draft);

    float *values = (float *)(set->candidates + set->candidate_count);
    for (uint32_t i = 0; i < set->candidate_count; i++) {
        const mrw_preset_entry *entry = draft->entries[i];
        bound_material *candidate = &set->candidates[i];
        *candidate = (bound_material){entry->binding, entry, values, NULL};
        memcpy(values, draft->values[i], program_of(entry)->value_count * sizeof *values);
        candidate->info.from_console = from_console(set);
        candidate->info.record = from_console(set) ? 0 : set->id;
        values += program_of(entry)->value_count;
    }
    char *packed = (char *)values;
    set->requests = packed;
    for (mrw_list_kind kind = 0; kind < MRW_LIST_COUNT; kind++) {
        set->request_counts[kind] = (uint16_t)draft->lists[kind].count;
        for (uint32_t i = 0; i < draft->lists[kind].count; i++, packed += packed_size(kind))
            memcpy(packed, &draft->lists[kind].items[i], packed_size(kind));
    }
    assert(packed <= (char *)set + set->capacity);
}

/* Parameters. A key is "name" or "texture/name", and reaches only instance scalars. */

/* A key, taken apart once for all the entries that it is tried on. It borrows its text. */
typedef struct parsed_key {
    const char *text;
    bool names_texture;
    uint64_t texture_key;
    const mrw_parameter_info *parameters[MRW_MAX_MATERIAL_PROGRAMS]; /* by program */
    bool may_be_choice; /* few are, which spares trying a thousand keys on a thousand entries */
} parsed_key;

/* NULL, which is a string that the server has not registered, reaches nothing. */
static parsed_key parse_key(const binding_table *bindings, const char *text)
{
    if (!text)
        return (parsed_key){0};
    const char *slash = strchr(text, '/');
    char texture[MRW_SPELLED_NAME_SIZE] = "";
    if (slash)
        memcpy(texture, text, MRW_MIN((size_t)(slash - text), sizeof texture - 1));
    parsed_key key = {text, *texture != '\0', .texture_key = mrw_spelled_key(texture)};
    const mrw_catalog *programs = bindings->core.catalog;
    for (uint32_t i = 0; i < programs->count; i++) {
        int32_t index = mrw_manifest_find(programs->manifests[i], slash ? slash + 1 : text, NULL);
        const mrw_parameter_info *found =
            index < 0 ? NULL : &programs->manifests[i]->parameters[index];
        if (found && found->instance && found->type == MRW_PARAMETER_SCALAR) {
            key.parameters[i] = found;
            key.may_be_choice |= found->widget == MRW_WIDGET_CHOICE;
        }
    }
    return key;
}

/* The instance scalar that the key reaches in this entry, or NULL. */
static const mrw_parameter_info *find_target(const parsed_key *key, const mrw_preset_entry *entry)
{
    assert(program_of(entry)->number < MRW_COUNT_OF(key->parameters));
    bool is_meant = !key->names_texture || key->texture_key == entry->texture_key;
    return is_meant ? key->parameters[program_of(entry)->number] : NULL;
}

/* Fails with `code` if the key would give a choice of the entry a fractional value. */
static bool check_choice(const mrw_preset_entry *entry, const parsed_key *key, float value,
                         mrw_code code, mrw_error *error)
{
    const mrw_parameter_info *parameter = find_target(key, entry);
    return !parameter || parameter->widget != MRW_WIDGET_CHOICE || value == floorf(value) ||
           MRW_FAIL(error, code, "%s is %s; a choice must be a whole number", key->text,
                    mrw_spell_number(value).text);
}

/* Clamps the value. False if the key does not reach the entry, whose values these are. */
static bool set_parameter(const mrw_preset_entry *entry, float *values, const parsed_key *key,
                          float value)
{
    const mrw_manifest *manifest = entry->material->manifest;
    const mrw_parameter_info *parameter = find_target(key, entry);
    if (parameter)
        values[manifest->program.slots[parameter - manifest->parameters].index] =
            parameter->bounded ? fminf(fmaxf(value, parameter->min), parameter->max) : value;
    return parameter != NULL;
}

/* The table of sets, and which of their materials each entity shows. */

static bool has_texture(const bound_material *list, uint64_t texture_key)
{
    while (list && list->entry->texture_key != texture_key)
        list = list->next_active;
    return list != NULL;
}

#ifndef NDEBUG
static void validate_entity(const binding_table *bindings, uint32_t index)
{
    for (const binding_set *set = bindings->entities[index].sets; set; set = set->next_on_entity) {
        assert(set->entity == index && set->candidate_count <= MRW_MAX_BOUND_TEXTURES);
        assert(!set->next_on_entity || set->next_on_entity->id < set->id);
    }
    assert(bindings->record_count <= MAX_RECORDS);
    assert(bindings->record_bytes <= MAX_RECORD_MEBIBYTES << 20);
}
#endif

/* It only links candidates, so it cannot fail and rebuilds none. */
static void update_active(binding_table *bindings, uint32_t index)
{
    if (!mrw_is_usable_entity(index))
        return;
#ifndef NDEBUG
    validate_entity(bindings, index);
#endif
    bound_entity *entity = &bindings->entities[index];
    bindings->drawn[index] &= entity->sets != NULL;
    entity->active = NULL;
    const bound_material **end = &entity->active;
    uint32_t room = MRW_MAX_BOUND_TEXTURES;
    for (binding_set *set = entity->sets; set && room > 0; set = set->next_on_entity) {
        for (uint32_t i = 0; i < set->candidate_count && room > 0; i++) {
            bound_material *candidate = &set->candidates[i];
            if (has_texture(entity->active, candidate->entry->texture_key))
                continue;
            candidate->info.entity_drawn = bindings->drawn[index];
            candidate->next_active = NULL;
            *end = candidate;
            end = &candidate->next_active;
            room--;
        }
    }
}

/* The link that holds the record, or else the NULL that ends its bucket. */
static binding_set **find_record(binding_table *bindings, uint32_t id)
{
    binding_set **link = &bindings->buckets[id % BUCKET_COUNT];
    while (*link && (*link)->id != id)
        link = &(*link)->next_in_bucket;
    return link;
}

/* Where the set is among those of its entity, or belongs. */
static binding_set **place_on_entity(binding_table *bindings, const binding_set *set)
{
    binding_set **link = &bindings->entities[set->entity].sets;
    while (*link && (*link)->id > set->id)
        link = &(*link)->next_on_entity;
    return link;
}

static void attach(binding_table *bindings, binding_set *set)
{
    if (mrw_is_usable_entity(set->entity)) {
        binding_set **link = place_on_entity(bindings, set);
        set->next_on_entity = *link;
        *link = set;
    }
    if (!from_console(set)) {
        set->next_in_bucket = NULL;
        *find_record(bindings, set->id) = set;
        bindings->record_count++;
        bindings->record_bytes += set->capacity;
    }
}

static void detach(binding_table *bindings, const binding_set *set)
{
    assert(!mrw_is_usable_entity(set->entity) || *place_on_entity(bindings, set) == set);
    if (mrw_is_usable_entity(set->entity))
        *place_on_entity(bindings, set) = set->next_on_entity;
    if (!from_console(set)) {
        *find_record(bindings, set->id) = set->next_in_bucket;
        bindings->record_count--;
        bindings->record_bytes -= set->capacity;
    }
}

static bool check_record_room(const binding_table *bindings, const binding_set *old, size_t size,
                              mrw_error *error)
{
    if (!old && bindings->record_count == MAX_RECORDS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the server keeps more than %u records at once",
                        MAX_RECORDS);
    size_t others = bindings->record_bytes - (old ? old->capacity : 0);
    return others + size <= MAX_RECORD_MEBIBYTES << 20 ||
           MRW_FAIL(error, MRW_ERROR_LIMIT, "the server's records need more than %u MiB",
                    MAX_RECORD_MEBIBYTES);
}

/* Makes a set, or replaces `old`, whose block it keeps while that fits. On failure the old one
 * stays as it was. */
static bool store_set(binding_table *bindings, binding_set *old, const set_draft *draft,
                      mrw_error *error)
{
    assert(!old || old->id == draft->id);
    size_t size = set_size(draft);
    binding_set *set = old;
    if (!old || size > old->capacity) {
        if (draft->id <= UINT16_MAX && !check_record_room(bindings, old, size, error))
            return false;
        set = mrw_allocate(&bindings->core.device->allocator, 1, size, error);
        if (!set)
            return false;
        set->capacity = (uint32_t)size;
    }
    uint32_t old_entity = old ? old->entity : draft->entity;
    if (old)
        detach(bindings, old);
    fill_set(set, draft);
    set->strings_revision = bindings->strings_revision;
    attach(bindings, set);
    if (old != set)
        mrw_release(&bindings->core.device->allocator, old);

    update_active(bindings, draft->entity);
    if (old_entity != draft->entity)
        update_active(bindings, old_entity);
    return true;
}

static void remove_set(binding_table *bindings, binding_set *set)
{
    detach(bindings, set);
    update_active(bindings, set->entity);
    mrw_release(&bindings->core.device->allocator, set);
}

static void remove_console_sets(binding_table *bindings, uint32_t entity)
{
    while (from_console(bindings->entities[entity].sets))
        remove_set(bindings, bindings->entities[entity].sets);
}

/* Drops every set and preset. The strings stay. */
static void clear_table(binding_table *bindings)
{
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++)
        remove_console_sets(bindings, entity);
    for (uint32_t i = 0; i < BUCKET_COUNT; i++) {
        while (bindings->buckets[i]) {
            binding_set *record = bindings->buckets[i];
            bindings->buckets[i] = record->next_in_bucket;
            mrw_release(&bindings->core.device->allocator, record);
        }
    }
    memset(bindings->entities, 0, sizeof bindings->entities);
    memset(bindings->drawn, 0, sizeof bindings->drawn);
    bindings->record_count = 0;
    bindings->record_bytes = 0;
    mrw_presets_drop(&bindings->presets);
}

/* The renderer's hooks. */

static void notify(void *addon, mrw_event event)
{
    binding_table *bindings = addon;
    if (event == MRW_EVENT_GPU_RELEASED)
        return;
    if (event == MRW_EVENT_LOCKED) {
        for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++)
            remove_console_sets(bindings, entity);
        return;
    }
    /* Also on connecting and leaving: what one side allowed must not reach the next. */
    clear_table(bindings);
    while (bindings->string_count > 0)
        mrw_release(&bindings->core.device->allocator,
                    bindings->strings[--bindings->string_count].text);
    if (event == MRW_EVENT_SHUT_DOWN)
        mrw_addon_destroy(&bindings->core);
}

static uint32_t find_bound(void *addon, uint32_t entity,
                           mrw_entity_material bound[MRW_MAX_BOUND_TEXTURES])
{
    binding_table *bindings = addon;
    if (!mrw_is_usable_entity(entity))
        return 0;
    const bound_entity *shown = &bindings->entities[entity];
    if (shown->active && !bindings->drawn[entity]) {
        bindings->drawn[entity] = true;
        update_active(bindings, entity);
    }
    uint32_t count = 0;
    for (const bound_material *candidate = shown->active; candidate;
         candidate = candidate->next_active)
        bound[count++] = (mrw_entity_material){candidate->entry->texture_key,
                                               candidate->entry->material, candidate->values};
    return count;
}

static const mrw_hooks hooks = {.notify = notify, .find_bound = find_bound};

static binding_table *open_table(mrw_renderer *renderer, mrw_error *error)
{
    binding_table *bindings = mrw_addon_find(renderer, &hooks);
    if (!bindings && (bindings = mrw_addon_create(renderer, &hooks, sizeof *bindings, error)))
        bindings->presets.core = &bindings->core;
    return bindings;
}

/* From a server's message to a record's set. A file callback can change anything, so drafting
 * reads nothing: it names a preset that it lacks, and starts again once that has been read. */

/* `old` is NULL for a create. */
static bool draft_requests(set_draft *draft, const binding_set *old, const mrw_change *change,
                           mrw_error *error)
{
    draft->entity = old && !change->moves ? old->entity : change->entity;
    const char *packed = old ? old->requests : NULL;
    for (mrw_list_kind kind = 0; kind < MRW_LIST_COUNT; kind++) {
        const mrw_list_change *edit = &change->lists[kind];
        mrw_requests *list = &draft->lists[kind];
        uint32_t old_count = old ? old->request_counts[kind] : 0;
        for (uint32_t i = 0; i < old_count; i++, packed += packed_size(kind)) {
            list->items[i].value = 0;
            memcpy(&list->items[i], packed, packed_size(kind));
        }
        list->count = edit->empties ? 0 : old_count;
        for (uint32_t i = 0; i < edit->removed.count; i++)
            mrw_remove_request(list, edit->removed.items[i]);
        for (uint32_t i = 0; i < edit->put.count; i++) {
            uint32_t place = mrw_find_request(*list, edit->put.items[i]);
            if (!mrw_check_request_place(kind, place, error))
                return false;
            list->items[place] = edit->put.items[i];
            list->count += place == list->count;
        }
    }
    return true;
}

#define PLACE_SLOTS (2 * MRW_MAX_ENTITY_REQUESTS)

/* `places` is a hash table, from a texture to 1 plus its place among the draft's entries. */
static void put_entry(set_draft *draft, uint16_t places[PLACE_SLOTS], const mrw_preset_entry *entry)
{
    assert(draft->entry_count < MRW_MAX_ENTITY_REQUESTS);
    uint32_t slot = (uint32_t)(entry->texture_key % PLACE_SLOTS);
    while (places[slot] && draft->entries[places[slot] - 1]->texture_key != entry->texture_key)
        slot = (slot + 1) % PLACE_SLOTS;
    if (!places[slot])
        places[slot] = (uint16_t)++draft->entry_count;
    draft->entries[places[slot] - 1] = entry;
}

/* Returns the path of a preset that must be read first, or NULL. */
static const char *draft_entries(set_draft *draft, const binding_table *bindings)
{
    uint16_t places[PLACE_SLOTS] = {0};
    const mrw_requests *pairs = &draft->lists[MRW_LIST_BINDINGS];
    draft->entry_count = 0;
    for (uint32_t i = 0; i < pairs->count && mrw_is_usable_entity(draft->entity); i++) {
        const char *path = find_string(bindings, pairs->items[i].name);
        const char *name = find_string(bindings, pairs->items[i].material);
        if (!path || !name)
            continue;
        const mrw_preset_entry *entry =
            mrw_presets_find_entry(&bindings->presets, path, name, NULL);
        if (entry)
            put_entry(draft, places, entry);
        else if (mrw_presets_want(&bindings->presets, path))
            return path;
    }
    return NULL;
}

/* A server's guarded values start at zero. */
static bool draft_values(set_draft *draft, const binding_table *bindings, mrw_error *error)
{
    for (uint32_t i = 0; i < count_candidates(draft); i++) {
        take_preset_values(draft, i);
        mrw_guard_effects(program_of(draft->entries[i]), draft->values[i]);
        mrw_guard_coverage(program_of(draft->entries[i]), draft->values[i]);
    }
    const mrw_requests *parameters = &draft->lists[MRW_LIST_PARAMETERS];
    for (uint32_t i = 0; i < parameters->count; i++) {
        parsed_key key = parse_key(bindings, find_string(bindings, parameters->items[i].name));
        float value = parameters->items[i].value;
        for (uint32_t j = 0; key.may_be_choice && j < draft->entry_count; j++) {
            if (!check_choice(draft->entries[j], &key, value, MRW_ERROR_CORRUPT, error))
                return false;
        }
        for (uint32_t j = 0; j < count_candidates(draft); j++)
            set_parameter(draft->entries[j], draft->values[j], &key, value);
    }
    return true;
}

static bool changes_nothing(const binding_table *bindings, const binding_set *old,
                            const mrw_change *change)
{
    return old->strings_revision == bindings->strings_revision &&
           (!change->moves || change->entity == old->entity) &&
           !mrw_changes_list(&change->lists[MRW_LIST_BINDINGS]) &&
           !mrw_changes_list(&change->lists[MRW_LIST_PARAMETERS]);
}

/* Only those that this message adds, or a parameter that changes each frame would flood the log. */
static void log_skipped_pairs(const binding_table *bindings, mrw_requests added, uint32_t entity)
{
    for (uint32_t i = 0; i < added.count && mrw_is_usable_entity(entity); i++) {
        const char *path = find_string(bindings, added.items[i].name);
        const char *name = find_string(bindings, added.items[i].material);
        mrw_error cause;
        if (path && name && !mrw_presets_find_entry(&bindings->presets, path, name, &cause))
            MRW_WARN(&bindings->core.device->log,
                     "the server's material for entity %u is skipped: %s", entity, cause.message);
    }
}

static bool change_record(binding_table *bindings, const mrw_change *change, mrw_error *error)
{
    mrw_request pairs[MRW_MAX_ENTITY_REQUESTS], parameters[MRW_MAX_ENTITY_REQUESTS];
    set_draft draft = {.id = change->id, .lists = {{pairs, 0}, {parameters, 0}}};
    bool creates = change->kind == MRW_MESSAGE_CREATE;
    for (;;) {
        const binding_set *old = creates ? NULL : *find_record(bindings, draft.id);
        if (!creates && (!old || changes_nothing(bindings, old, change)))
            return true;
        if (!draft_requests(&draft, old, change, error))
            return false;
        const char *lacking = draft_entries(&draft, bindings);
        if (!lacking)
            break;
        if (!mrw_presets_read(&bindings->presets, lacking, error))
            return false;
    }
    if (!draft_values(&draft, bindings, error) ||
        !store_set(bindings, *find_record(bindings, draft.id), &draft, error))
        return false;
    log_skipped_pairs(bindings, change->lists[MRW_LIST_BINDINGS].put, draft.entity);
    return true;
}

/* File callbacks run, and a failure may leave `bindings` freed. */
static bool receive(binding_table *bindings, mrw_message_kind kind, const uint8_t *payload,
                    size_t size, mrw_error *error)
{
    mrw_request requests[MRW_MAX_MESSAGE_REQUESTS];
    mrw_change change;
    if (!mrw_decode_change(kind, payload, size, requests, &change, error))
        return false;
    if (change.is_foreign)
        return true;
    if (kind == MRW_MESSAGE_STRING)
        return set_string(bindings, change.id, change.text, error);
    if (kind != MRW_MESSAGE_DESTROY)
        return change_record(bindings, &change, error);
    binding_set *record = *find_record(bindings, change.id);
    if (record)
        remove_set(bindings, record);
    return true;
}

bool mrw_receive_message(mrw_renderer *renderer, mrw_message_kind kind, const void *payload,
                         size_t size, mrw_error *error)
{
    const char *name = mrw_message_name(kind);
    if (!name)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the kind is not an mrw_message_kind");
    if (!payload && size > 0)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the size is set, but the payload is not");
    mrw_set_connected(renderer, true);
    binding_table *bindings = open_table(renderer, error);
    return (bindings && receive(bindings, kind, payload, size, error)) ||
           MRW_FAIL_IN(error, "%s", name);
}

/* The console's sets. Each has one candidate, which a command changes, and keeps no requests. */

static binding_table *open_console(mrw_renderer *renderer, mrw_error *error)
{
    if (!mrw_is_locked(renderer))
        return open_table(renderer, error);
    mrw_set_error(error, MRW_ERROR_MISUSE,
                  "while connected, only the server chooses materials; disconnect first");
    return NULL;
}

/* A file callback that connects cancels the read. One that locks the renderer does not. */
static binding_table *open_console_with(mrw_renderer *renderer, const char *path, mrw_error *error)
{
    binding_table *bindings = open_console(renderer, error);
    bool ready = bindings && (!mrw_presets_want(&bindings->presets, path) ||
                              mrw_presets_read(&bindings->presets, path, error));
    return ready ? open_console(renderer, error) : NULL;
}

bool mrw_bind_material(mrw_renderer *renderer, uint32_t entity, const char *preset,
                       const char *material, mrw_error *error)
{
    if (!preset || !material)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "name a preset and one of its materials");
    binding_table *bindings =
        mrw_check_entity(entity, error) ? open_console_with(renderer, preset, error) : NULL;
    const mrw_preset_entry *entry =
        bindings ? mrw_presets_find_entry(&bindings->presets, preset, material, error) : NULL;
    if (!entry)
        return false;

    set_draft draft = {FIRST_CONSOLE_ID, entity, .entries = {entry}, .entry_count = 1};
    take_preset_values(&draft, 0);
    binding_set *set = bindings->entities[entity].sets;
    for (; from_console(set); set = set->next_on_entity, draft.id--) {
        if (set->candidates->entry->texture_key == entry->texture_key)
            return store_set(bindings, set, &draft, error);
    }
    if (draft.id == UINT16_MAX)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "entity %u has materials on %d textures, and %s would be one more", entity,
                        MRW_MAX_BOUND_TEXTURES, entry->info.texture);
    return store_set(bindings, NULL, &draft, error);
}

bool mrw_unbind_materials(mrw_renderer *renderer, uint32_t entity, mrw_error *error)
{
    binding_table *bindings = open_console(renderer, error);
    if (!bindings || !mrw_check_entity(entity, error))
        return false;
    remove_console_sets(bindings, entity);
    return true;
}

bool mrw_set_bound_parameter(mrw_renderer *renderer, uint32_t entity, const char *key, float value,
                             mrw_error *error)
{
    binding_table *bindings = open_console(renderer, error);
    if (!bindings || !mrw_check_entity(entity, error) || !mrw_check_override(key, value, error))
        return false;
    const binding_set *first = bindings->entities[entity].sets;
    if (!from_console(first))
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND,
                        "the console has bound no material to entity %u", entity);
    parsed_key parsed = parse_key(bindings, key);
    for (const binding_set *set = first; from_console(set); set = set->next_on_entity) {
        if (!check_choice(set->candidates->entry, &parsed, value, MRW_ERROR_MISUSE, error))
            return false;
    }
    bool reached = false;
    for (const binding_set *set = first; from_console(set); set = set->next_on_entity)
        reached |= set_parameter(set->candidates->entry, set->candidates->values, &parsed, value);
    return reached ||
           MRW_FAIL(error, MRW_ERROR_NOT_FOUND,
                    "%s is not an instance scalar of any material bound to entity %u", key, entity);
}

bool mrw_load_preset(mrw_renderer *renderer, const char *path, uint32_t *index, mrw_error *error)
{
    if (!path)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "name a preset");
    const binding_table *bindings = open_console_with(renderer, path, error);
    uint32_t found;
    if (!bindings || !mrw_presets_find(&bindings->presets, path, &found, error))
        return false;
    if (index)
        *index = found;
    return true;
}

bool mrw_clear_presets(mrw_renderer *renderer, mrw_error *error)
{
    if (mrw_is_connected(renderer))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "while connected, the server may need its presets; disconnect first");
    binding_table *bindings = open_table(renderer, error);
    if (bindings)
        clear_table(bindings);
    return bindings != NULL;
}

/* Queries. */

const char *mrw_get_server_string(const mrw_renderer *renderer, uint32_t index, uint32_t *id)
{
    const binding_table *bindings = mrw_addon_find(renderer, &hooks);
    if (!bindings || index >= bindings->string_count)
        return NULL;
    if (id)
        *id = bindings->strings[index].id;
    return bindings->strings[index].text;
}

static const mrw_preset *preset_at(const mrw_renderer *renderer, uint32_t index)
{
    const binding_table *bindings = mrw_addon_find(renderer, &hooks);
    return bindings && index < bindings->presets.count ? bindings->presets.files[index] : NULL;
}

const mrw_preset_info *mrw_get_preset(const mrw_renderer *renderer, uint32_t index)
{
    const mrw_preset *preset = preset_at(renderer, index);
    return preset ? &preset->info : NULL;
}

const mrw_preset_material *mrw_get_preset_material(const mrw_renderer *renderer, uint32_t preset,
                                                   uint32_t index)
{
    const mrw_preset *file = preset_at(renderer, preset);
    return file && index < file->info.material_count ? &file->entries[index].info : NULL;
}

static const bound_material *candidate_at(const mrw_renderer *renderer, uint32_t entity,
                                          uint32_t index)
{
    const binding_table *bindings = mrw_addon_find(renderer, &hooks);
    const bound_material *candidate =
        bindings && mrw_is_usable_entity(entity) ? bindings->entities[entity].active : NULL;
    for (; candidate && index > 0; index--)
        candidate = candidate->next_active;
    return candidate;
}

const mrw_binding *mrw_get_binding(const mrw_renderer *renderer, uint32_t entity, uint32_t index)
{
    const bound_material *candidate = candidate_at(renderer, entity, index);
    return candidate ? &candidate->info : NULL;
}

bool mrw_get_bound_parameter(const mrw_renderer *renderer, uint32_t entity, uint32_t index,
                             const char *name, float *value)
{
    const bound_material *candidate = candidate_at(renderer, entity, index);
    if (!candidate || !name)
        return false;
    const mrw_manifest *manifest = candidate->entry->material->manifest;
    int32_t parameter = mrw_manifest_find(manifest, name, NULL);
    if (parameter < 0 || manifest->parameters[parameter].type != MRW_PARAMETER_SCALAR)
        return false;
    *value = candidate->values[manifest->program.slots[parameter].index];
    return true;
}
