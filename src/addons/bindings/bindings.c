/* A client's bindings: the materials that a server's messages, or the console, give to entities. */
#include "addons/bindings/presets.h"
#include "addons/bindings/protocol.h"
#include "core/base/base.h"
#include "core/renderer/renderer.h"

#include <math.h>

/* Twice what a server needs for a record on every entity. */
#define MAX_RECORDS 8192u
#define MAX_RECORD_MEBIBYTES 16u

#define BUCKET_COUNT 1024u

/* A string that the server has registered. The table owns its text. */
typedef struct server_string {
    uint16_t id;
    char *text;
} server_string;

/* All of them on this map. Part of the binding table. */
typedef struct string_table {
    server_string *strings; /* in the order of their ids */
    uint32_t count, capacity;
    uint32_t revision; /* counts changes */
} string_table;

/* A set as it is to become, on the stack. The set itself changes only once nothing can fail. */
typedef struct set_draft {
    uint32_t id, entity;
    mrw_requests requests;
    const mrw_preset_entry *entries[MRW_MAX_ENTITY_REQUESTS]; /* one for each texture */
    uint32_t entry_count;
    const float *kept_values[MRW_MAX_BOUND_TEXTURES]; /* where set, in place of the preset's */
} set_draft;

/* A material for one texture, which shows unless a set of higher id has one. Part of its set. */
typedef struct bound_material {
    mrw_binding info;
    const mrw_preset_entry *entry;
    float *values;
    const struct bound_material *next_active;
} bound_material;

/* The materials that one of the server's records, or the console, gives an entity. The table owns
 * it: one block, with its values and requests after the candidates. */
typedef struct binding_set {
    uint32_t id, entity;
    size_t capacity;           /* of the block, in bytes */
    uint32_t strings_revision; /* of the string table, when its names were last looked up */
    struct binding_set *next_in_bucket, *next_on_entity;
    mrw_requests requests;
    /* Only its first 16 textures: by the 17th, the entity is full or another set has won. */
    uint32_t candidate_count;
    bound_material candidates[];
} binding_set;

/* One entity's sets, and the candidates that it shows. Both lists are borrowed. */
typedef struct bound_entity {
    binding_set *sets; /* by descending id */
    const bound_material *active;
    bool drawn;
} bound_entity;

/* All of a renderer's bindings. It is made on first use, so that a renderer that binds nothing pays
 * nothing, and frees itself when the renderer shuts down. */
typedef struct binding_table {
    mrw_renderer *renderer;
    mrw_listener listener;
    const mrw_device *device; /* for its allocator and log */
    string_table strings;
    mrw_presets presets;

    binding_set *buckets[BUCKET_COUNT]; /* by id */
    uint32_t record_count;              /* the console's sets do not count */
    size_t record_bytes;
    bound_entity entities[MRW_MAX_ENTITY + 1];
} binding_table;

/* A higher id comes first. A record's is the server's 16 bits, and the console's lie above. */
static uint32_t console_id(uint32_t entity)
{
    return UINT16_MAX + entity;
}

static bool is_console_id(uint32_t id)
{
    return id > UINT16_MAX;
}

/* The server's strings. */

/* Where the id is, or would be. */
static uint32_t string_position(const string_table *table, uint16_t id)
{
    uint32_t low = 0;
    for (uint32_t high = table->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (table->strings[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL for an unknown id. */
static const char *find_string(const string_table *table, uint16_t id)
{
    uint32_t place = string_position(table, id);
    bool known = place < table->count && table->strings[place].id == id;
    return known ? table->strings[place].text : NULL;
}

static bool reserve_string(string_table *table, const mrw_allocator *allocator, mrw_error *error)
{
    if (table->count == MRW_MAX_SERVER_STRINGS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "the server registers more than %d strings on one map; its plugins must "
                        "use fewer paths, names and keys",
                        MRW_MAX_SERVER_STRINGS);
    return MRW_RESERVE(allocator, table->strings, table->capacity, table->count + 1, error);
}

/* Id 0 is ignored, and a known id is overwritten. */
static bool set_string(string_table *table, const mrw_allocator *allocator, uint16_t id,
                       const char *text, mrw_error *error)
{
    if (id == 0)
        return true;
    bool known = find_string(table, id) != NULL;
    if (!known && !reserve_string(table, allocator, error))
        return false;
    size_t size = strlen(text) + 1;
    char *copy = mrw_allocate(allocator, size, 1, error);
    if (!copy)
        return false;

    uint32_t place = string_position(table, id);
    server_string *string = &table->strings[place];
    if (known)
        mrw_release(allocator, string->text);
    else
        memmove(string + 1, string, (table->count++ - place) * sizeof *string);
    *string = (server_string){id, memcpy(copy, text, size)};
    table->revision++;
    return true;
}

static void release_strings(string_table *table, const mrw_allocator *allocator)
{
    for (uint32_t i = 0; i < table->count; i++)
        mrw_release(allocator, table->strings[i].text);
    mrw_release(allocator, table->strings);
    *table = (string_table){0};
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

static size_t set_size(const set_draft *draft)
{
    size_t size = sizeof(binding_set) + draft->requests.pair_count * sizeof(mrw_pair) +
                  draft->requests.override_count * sizeof(mrw_override);
    for (uint32_t i = 0; i < count_candidates(draft); i++)
        size += sizeof(bound_material) + program_of(draft->entries[i])->value_count * sizeof(float);
    return size;
}

/* Sets all but the capacity and the links. A server's guarded values start at zero. */
static void fill_set(binding_set *set, const set_draft *draft)
{
    bool from_console = is_console_id(draft->id);
    set->id = draft->id;
    set->entity = draft->entity;
    uint32_t count = set->candidate_count = count_candidates(draft);

    float *values = (float *)(set->candidates + count);
    for (uint32_t i = 0; i < count; i++) {
        const mrw_preset_entry *entry = draft->entries[i];
        const mrw_material_program *program = program_of(entry);
        set->candidates[i] = (bound_material){
            .info = {.texture = entry->info.texture,
                     .preset = entry->preset_path,
                     .material = entry->info.name,
                     .program = entry->info.program,
                     .record = from_console ? 0 : draft->id,
                     .from_console = from_console},
            .entry = entry,
            .values = values,
        };
        memcpy(values, draft->kept_values[i] ? draft->kept_values[i] : entry->material->values,
               program->value_count * sizeof *values);
        if (!from_console)
            mrw_zero_guarded_values(program, values);
        values += program->value_count;
    }
    set->requests.overrides = (mrw_override *)values;
    set->requests.pairs = (mrw_pair *)(set->requests.overrides + draft->requests.override_count);
    assert((char *)(set->requests.pairs + draft->requests.pair_count) <=
           (char *)set + set->capacity);
    mrw_copy_requests(&set->requests, &draft->requests);
}

/* Parameters. A key is "name" or "texture/name", and reaches only instance scalars. */

/* A key, taken apart once for all the entries that it is tried on. */
typedef struct parsed_key {
    bool names_texture;
    uint64_t texture_key;
    const char *name;
    const mrw_parameter_info *parameters[MRW_MAX_MATERIAL_PROGRAMS]; /* by program, once asked */
    uint64_t asked;
} parsed_key;

static_assert(MRW_MAX_MATERIAL_PROGRAMS <= 64, "each has a bit of `asked`");

static parsed_key parse_key(const char *key)
{
    const char *slash = strchr(key, '/');
    char texture[MRW_SPELLED_NAME_SIZE] = "";
    if (slash)
        memcpy(texture, key, MRW_MIN((size_t)(slash - key), sizeof texture - 1));
    return (parsed_key){.names_texture = *texture != '\0',
                        .texture_key = mrw_spelled_key(texture),
                        .name = slash ? slash + 1 : key};
}

/* The instance scalar that the key reaches in this entry, or NULL. */
static const mrw_parameter_info *find_target(parsed_key *key, const mrw_preset_entry *entry)
{
    if (key->names_texture && key->texture_key != entry->texture_key)
        return NULL;
    const mrw_manifest *manifest = entry->material->manifest;
    uint32_t program = manifest->program.number;
    assert(program < MRW_COUNT_OF(key->parameters));
    if (!(key->asked >> program & 1)) {
        key->asked |= (uint64_t)1 << program;
        int32_t index = mrw_manifest_find(manifest, key->name, NULL);
        if (index >= 0 && manifest->parameters[index].instance &&
            manifest->parameters[index].type == MRW_PARAMETER_SCALAR)
            key->parameters[program] = &manifest->parameters[index];
    }
    return key->parameters[program];
}

/* Fails with `code` if the key would give a choice of one of the entries a fractional value. */
static bool check_choices(const mrw_preset_entry *const *entries, uint32_t count, const char *key,
                          float value, mrw_code code, mrw_error *error)
{
    if (value == floorf(value))
        return true;
    parsed_key parts = parse_key(key);
    for (uint32_t i = 0; i < count; i++) {
        const mrw_parameter_info *parameter = find_target(&parts, entries[i]);
        if (parameter && parameter->widget == MRW_WIDGET_CHOICE)
            return MRW_FAIL(error, code, "%s is %s; a choice must be a whole number", key,
                            mrw_spell_number(value).text);
    }
    return true;
}

/* Few keys are choices, which spares trying each of a thousand keys on a thousand entries. */
static bool may_be_choice(const mrw_catalog *programs, const char *key)
{
    const char *slash = strchr(key, '/');
    for (uint32_t i = 0; i < programs->count; i++) {
        const mrw_manifest *manifest = programs->manifests[i];
        int32_t index = mrw_manifest_find(manifest, slash ? slash + 1 : key, NULL);
        if (index >= 0 && manifest->parameters[index].widget == MRW_WIDGET_CHOICE)
            return true;
    }
    return false;
}

/* Clamps the value. False if the key reaches no candidate. */
static bool set_parameter(binding_set *set, const char *key, float value)
{
    parsed_key parts = parse_key(key);
    bool reached = false;
    for (uint32_t i = 0; i < set->candidate_count; i++) {
        bound_material *candidate = &set->candidates[i];
        const mrw_manifest *manifest = candidate->entry->material->manifest;
        const mrw_parameter_info *parameter = find_target(&parts, candidate->entry);
        if (!parameter)
            continue;
        const mrw_slot *slot = &manifest->program.slots[parameter - manifest->parameters];
        candidate->values[slot->index] =
            parameter->bounded ? fminf(fmaxf(value, parameter->min), parameter->max) : value;
        reached = true;
    }
    return reached;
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
    entity->drawn = entity->drawn && entity->sets;
    entity->active = NULL;
    const bound_material **end = &entity->active;
    uint32_t room = MRW_MAX_BOUND_TEXTURES;
    for (binding_set *set = entity->sets; set && room > 0; set = set->next_on_entity) {
        for (uint32_t i = 0; i < set->candidate_count && room > 0; i++) {
            bound_material *candidate = &set->candidates[i];
            if (has_texture(entity->active, candidate->entry->texture_key))
                continue;
            candidate->info.entity_drawn = entity->drawn;
            candidate->next_active = NULL;
            *end = candidate;
            end = &candidate->next_active;
            room--;
        }
    }
}

/* NULL past the last, and for an entity that cannot have any. */
static const bound_material *active_at(const binding_table *bindings, uint32_t entity,
                                       uint32_t index)
{
    const bound_material *candidate =
        mrw_is_usable_entity(entity) ? bindings->entities[entity].active : NULL;
    for (; candidate && index > 0; index--)
        candidate = candidate->next_active;
    return candidate;
}

static binding_set *find_set(const binding_table *bindings, uint32_t id)
{
    binding_set *set = bindings->buckets[id % BUCKET_COUNT];
    while (set && set->id != id)
        set = set->next_in_bucket;
    return set;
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
    binding_set **link = &bindings->buckets[set->id % BUCKET_COUNT];
    set->next_in_bucket = *link;
    *link = set;
    if (mrw_is_usable_entity(set->entity)) {
        link = place_on_entity(bindings, set);
        set->next_on_entity = *link;
        *link = set;
    }
    if (!is_console_id(set->id)) {
        bindings->record_count++;
        bindings->record_bytes += set->capacity;
    }
}

static void detach(binding_table *bindings, const binding_set *set)
{
    binding_set **link = &bindings->buckets[set->id % BUCKET_COUNT];
    while (*link != set)
        link = &(*link)->next_in_bucket;
    *link = set->next_in_bucket;
    assert(!mrw_is_usable_entity(set->entity) || *place_on_entity(bindings, set) == set);
    if (mrw_is_usable_entity(set->entity))
        *place_on_entity(bindings, set) = set->next_on_entity;
    if (!is_console_id(set->id)) {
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

/* A record keeps its block while it fits. The console's draft borrows values from its old one. */
static binding_set *find_block(const binding_table *bindings, binding_set *old,
                               const set_draft *draft, mrw_error *error)
{
    size_t size = set_size(draft);
    if (!is_console_id(draft->id)) {
        if (old && size <= old->capacity)
            return old;
        if (!check_record_room(bindings, old, size, error))
            return NULL;
    }
    binding_set *block = mrw_allocate(&bindings->device->allocator, 1, size, error);
    if (block)
        block->capacity = size;
    return block;
}

/* Makes or replaces the set of the draft's id. On failure the old one stays as it was. */
static binding_set *store_set(binding_table *bindings, const set_draft *draft, mrw_error *error)
{
    binding_set *old = find_set(bindings, draft->id);
    binding_set *set = find_block(bindings, old, draft, error);
    if (!set)
        return NULL;
    uint32_t old_entity = old ? old->entity : draft->entity;
    if (old)
        detach(bindings, old);
    fill_set(set, draft);
    attach(bindings, set);
    if (old != set)
        mrw_release(&bindings->device->allocator, old);

    update_active(bindings, draft->entity);
    if (old_entity != draft->entity)
        update_active(bindings, old_entity);
    return set;
}

/* An unknown id is ignored. */
static void remove_set(binding_table *bindings, uint32_t id)
{
    binding_set *set = find_set(bindings, id);
    if (!set)
        return;
    detach(bindings, set);
    update_active(bindings, set->entity);
    mrw_release(&bindings->device->allocator, set);
}

/* Drops every set and preset. The strings stay. */
static void clear_table(binding_table *bindings)
{
    for (uint32_t i = 0; i < BUCKET_COUNT; i++) {
        while (bindings->buckets[i]) {
            binding_set *set = bindings->buckets[i];
            bindings->buckets[i] = set->next_in_bucket;
            mrw_release(&bindings->device->allocator, set);
        }
    }
    memset(bindings->entities, 0, sizeof bindings->entities);
    bindings->record_count = 0;
    bindings->record_bytes = 0;
    mrw_presets_drop(&bindings->presets);
    bindings->presets.session++;
}

/* The renderer's hooks. */

static void on_event(mrw_listener *listener, mrw_event event)
{
    binding_table *bindings = MRW_CONTAINER_OF(listener, binding_table, listener);
    if (event == MRW_EVENT_PROGRAMS_RELOADED || event == MRW_EVENT_GPU_RELEASED)
        return;
    if (event == MRW_EVENT_LOCKED) {
        for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++)
            remove_set(bindings, console_id(entity));
        return;
    }
    /* Also on connecting and leaving: what one side allowed must not reach the next. */
    clear_table(bindings);
    release_strings(&bindings->strings, &bindings->device->allocator);
    if (event != MRW_EVENT_SHUT_DOWN)
        return;
    bindings->renderer->materials.entity_hook = (mrw_entity_hook){0};
    mrw_renderer_remove_listener(bindings->renderer, listener);
    mrw_release(&bindings->device->allocator, bindings);
}

static uint32_t find_bound(void *user, uint32_t entity,
                           mrw_entity_material bound[MRW_MAX_BOUND_TEXTURES])
{
    binding_table *bindings = user;
    if (active_at(bindings, entity, 0) && !bindings->entities[entity].drawn) {
        bindings->entities[entity].drawn = true;
        update_active(bindings, entity);
    }
    uint32_t count = 0;
    for (const bound_material *candidate = active_at(bindings, entity, 0); candidate;
         candidate = candidate->next_active)
        bound[count++] = (mrw_entity_material){candidate->entry->texture_key,
                                               candidate->entry->material, candidate->values};
    return count;
}

/* NULL before the first use. */
static binding_table *find_table(const mrw_renderer *renderer)
{
    return renderer->materials.entity_hook.user;
}

static binding_table *open_table(mrw_renderer *renderer, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    if (find_table(renderer))
        return find_table(renderer);
    binding_table *bindings =
        mrw_allocate_zeroed(&renderer->device.allocator, 1, sizeof *bindings, error);
    if (bindings) {
        bindings->renderer = renderer;
        bindings->device = &renderer->device;
        bindings->presets.materials = &renderer->materials;
        bindings->listener.notify = on_event;
        mrw_renderer_add_listener(renderer, &bindings->listener);
        renderer->materials.entity_hook = (mrw_entity_hook){find_bound, bindings};
    }
    return bindings;
}

/* From a server's message to a record's set. A file callback can change anything, so drafting
 * reads nothing: it names a preset that it lacks, and starts again once that has been read. */

static bool change_pairs(mrw_requests *requests, const mrw_change *change, mrw_error *error)
{
    if (change->empties_pairs)
        requests->pair_count = 0;
    for (uint32_t i = 0; i < change->removed_count; i++)
        mrw_remove_pair(requests, change->removed[i]);
    for (uint32_t i = 0; i < change->added_count; i++) {
        if (mrw_find_pair(requests, change->added[i]) < requests->pair_count)
            continue;
        if (!mrw_check_request_room(requests->pair_count, "bindings", error))
            return false;
        requests->pairs[requests->pair_count++] = change->added[i];
    }
    return true;
}

static bool change_overrides(mrw_requests *requests, const mrw_change *change, mrw_error *error)
{
    if (change->empties_overrides)
        requests->override_count = 0;
    for (uint32_t i = 0; i < change->unset_count; i++)
        mrw_remove_override(requests, change->unset[i]);
    for (uint32_t i = 0; i < change->set_count; i++) {
        uint32_t place = mrw_find_override(requests, change->set[i].key);
        if (place == requests->override_count &&
            !mrw_check_request_room(requests->override_count++, "parameters", error))
            return false;
        requests->overrides[place] = change->set[i];
    }
    return true;
}

/* `old` is NULL for a create. */
static bool draft_requests(set_draft *draft, const binding_set *old, const mrw_change *change,
                           mrw_error *error)
{
    draft->requests.pair_count = 0;
    draft->requests.override_count = 0;
    draft->entity = change->entity;
    if (old) {
        mrw_copy_requests(&draft->requests, &old->requests);
        if (!(change->fields & MRW_CHANGES_ENTITY))
            draft->entity = old->entity;
    }
    return change_pairs(&draft->requests, change, error) &&
           change_overrides(&draft->requests, change, error);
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
    draft->entry_count = 0;
    if (!mrw_is_usable_entity(draft->entity))
        return NULL;
    for (uint32_t i = 0; i < draft->requests.pair_count; i++) {
        mrw_pair pair = draft->requests.pairs[i];
        const char *path = find_string(&bindings->strings, pair.preset);
        const char *name = find_string(&bindings->strings, pair.material);
        if (!path || !name)
            continue;
        const mrw_preset_entry *entry =
            mrw_presets_find_entry(&bindings->presets, path, name, NULL);
        if (entry) {
            put_entry(draft, places, entry);
        } else if (mrw_presets_want(&bindings->presets, path)) {
            return path;
        }
    }
    return NULL;
}

static bool commit_record(binding_table *bindings, const set_draft *draft, mrw_error *error)
{
    const mrw_override *overrides = draft->requests.overrides;
    for (uint32_t i = 0; i < draft->requests.override_count; i++) {
        const char *key = find_string(&bindings->strings, overrides[i].key);
        if (key && may_be_choice(&bindings->presets.materials->programs, key) &&
            !check_choices(draft->entries, draft->entry_count, key, overrides[i].value,
                           MRW_ERROR_CORRUPT, error))
            return false;
    }
    binding_set *set = store_set(bindings, draft, error);
    for (uint32_t i = 0; set && i < draft->requests.override_count; i++) {
        const char *key = find_string(&bindings->strings, overrides[i].key);
        if (key)
            set_parameter(set, key, overrides[i].value);
    }
    if (set)
        set->strings_revision = bindings->strings.revision;
    return set != NULL;
}

static bool changes_nothing(const binding_table *bindings, const binding_set *old,
                            const mrw_change *change)
{
    return old->strings_revision == bindings->strings.revision &&
           (!(change->fields & MRW_CHANGES_ENTITY) || change->entity == old->entity) &&
           !change->empties_pairs && !change->empties_overrides &&
           change->added_count + change->removed_count + change->set_count + change->unset_count ==
               0;
}

/* Only those that this message adds, or a parameter that changes each frame would flood the log. */
static void log_skipped_pairs(const binding_table *bindings, const mrw_change *change,
                              uint32_t entity)
{
    for (uint32_t i = 0; i < change->added_count && mrw_is_usable_entity(entity); i++) {
        const char *path = find_string(&bindings->strings, change->added[i].preset);
        const char *name = find_string(&bindings->strings, change->added[i].material);
        mrw_error cause;
        if (path && name && !mrw_presets_find_entry(&bindings->presets, path, name, &cause))
            MRW_WARN(&bindings->device->log, "the server's material for entity %u is skipped: %s",
                     entity, cause.message);
    }
}

static bool change_record(binding_table *bindings, bool creates, const mrw_change *change,
                          mrw_error *error)
{
    mrw_pair pairs[MRW_MAX_ENTITY_REQUESTS];
    mrw_override overrides[MRW_MAX_ENTITY_REQUESTS];
    set_draft draft = {.id = change->record, .requests = {.pairs = pairs, .overrides = overrides}};
    for (;;) {
        const binding_set *old = creates ? NULL : find_set(bindings, draft.id);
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
    if (!commit_record(bindings, &draft, error))
        return false;
    log_skipped_pairs(bindings, change, draft.entity);
    return true;
}

/* File callbacks run, and a failure may leave `bindings` freed. */
static bool receive(binding_table *bindings, mrw_message_kind kind, const uint8_t *payload,
                    size_t size, mrw_error *error)
{
    if (kind == MRW_MESSAGE_STRING) {
        uint16_t id;
        const char *text;
        return mrw_decode_string(payload, size, &id, &text, error) &&
               set_string(&bindings->strings, &bindings->device->allocator, id, text, error);
    }
    if (mrw_is_foreign_record(payload, size))
        return true;
    mrw_change change;
    if (!mrw_decode_change(kind, payload, size, &change, error))
        return false;
    if (kind != MRW_MESSAGE_DESTROY)
        return change_record(bindings, kind == MRW_MESSAGE_CREATE, &change, error);
    remove_set(bindings, change.record);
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

/* The console's sets. They keep no requests: a command changes their candidates. */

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

    set_draft draft = {.id = console_id(entity), .entity = entity};
    const binding_set *old = find_set(bindings, draft.id);
    draft.entry_count = old ? old->candidate_count : 0;
    uint32_t place = draft.entry_count;
    for (uint32_t i = 0; i < draft.entry_count; i++) {
        draft.entries[i] = old->candidates[i].entry;
        draft.kept_values[i] = old->candidates[i].values;
        if (draft.entries[i]->texture_key == entry->texture_key)
            place = i;
    }
    if (place == MRW_MAX_BOUND_TEXTURES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "entity %u has materials on %d textures, and %s would be one more", entity,
                        MRW_MAX_BOUND_TEXTURES, entry->info.texture);
    draft.entries[place] = entry;
    draft.kept_values[place] = NULL;
    draft.entry_count += place == draft.entry_count;
    return store_set(bindings, &draft, error) != NULL;
}

bool mrw_unbind_materials(mrw_renderer *renderer, uint32_t entity, mrw_error *error)
{
    binding_table *bindings = open_console(renderer, error);
    if (!bindings || !mrw_check_entity(entity, error))
        return false;
    remove_set(bindings, console_id(entity));
    return true;
}

bool mrw_set_bound_parameter(mrw_renderer *renderer, uint32_t entity, const char *key, float value,
                             mrw_error *error)
{
    binding_table *bindings = open_console(renderer, error);
    if (!bindings || !mrw_check_entity(entity, error) || !mrw_check_override(key, value, error))
        return false;
    binding_set *set = find_set(bindings, console_id(entity));
    if (!set)
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND,
                        "the console has bound no material to entity %u", entity);
    for (uint32_t i = 0; i < set->candidate_count; i++) {
        if (!check_choices(&set->candidates[i].entry, 1, key, value, MRW_ERROR_MISUSE, error))
            return false;
    }
    return set_parameter(set, key, value) ||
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
    const binding_table *bindings = find_table(renderer);
    if (!bindings || index >= bindings->strings.count)
        return NULL;
    if (id)
        *id = bindings->strings.strings[index].id;
    return bindings->strings.strings[index].text;
}

static const mrw_preset *preset_at(const mrw_renderer *renderer, uint32_t index)
{
    const binding_table *bindings = find_table(renderer);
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
    const binding_table *bindings = find_table(renderer);
    return bindings ? active_at(bindings, entity, index) : NULL;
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
