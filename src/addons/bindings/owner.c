#include "addons/bindings/owner.h"

#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/json.h"

#include <math.h>

static const mrw_material_program *program_of(const mrw_preset_entry *entry)
{
    return &entry->material->manifest->program;
}

uint32_t mrw_draft_place(const mrw_draft *draft, const mrw_preset_entry *entry)
{
    uint32_t place = 0;
    while (place < draft->entry_count && draft->entries[place]->texture_key != entry->texture_key)
        place++;
    return place;
}

static uint32_t count_candidates(const mrw_draft *draft)
{
    return MRW_MIN(draft->entry_count, MRW_MAX_BOUND_TEXTURES);
}

size_t mrw_owner_size(const mrw_draft *draft)
{
    size_t size = sizeof(mrw_owner) + draft->requests.pair_count * sizeof(mrw_pair) +
                  draft->requests.override_count * sizeof(mrw_override);
    for (uint32_t i = 0; i < count_candidates(draft); i++)
        size += sizeof(mrw_candidate) + program_of(draft->entries[i])->value_count * sizeof(float);
    return size;
}

void mrw_owner_fill(mrw_owner *owner, const mrw_draft *draft)
{
    bool from_console = mrw_is_console_id(draft->id);
    owner->id = draft->id;
    owner->entity = draft->entity;
    owner->candidate_count = count_candidates(draft);

    float *values = (float *)(owner->candidates + owner->candidate_count);
    for (uint32_t i = 0; i < owner->candidate_count; i++) {
        const mrw_preset_entry *entry = draft->entries[i];
        const mrw_material_program *program = program_of(entry);
        owner->candidates[i] = (mrw_candidate){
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
    owner->requests.overrides = (mrw_override *)values;
    owner->requests.pairs =
        (mrw_pair *)(owner->requests.overrides + draft->requests.override_count);
    mrw_copy_requests(&owner->requests, &draft->requests);
}

/* A key, taken apart once for all the entries that it is tried on. */
typedef struct split_key {
    bool names_texture;
    uint64_t texture_key;
    const char *name;
    const mrw_parameter_info *parameters[MRW_MAX_MATERIAL_PROGRAMS]; /* by program, once asked */
    uint32_t asked;
} split_key;

static split_key split(const char *key)
{
    const char *slash = strchr(key, '/');
    char texture[MRW_SPELLED_NAME_SIZE] = "";
    if (slash)
        memcpy(texture, key, MRW_MIN((size_t)(slash - key), sizeof texture - 1));
    return (split_key){.names_texture = *texture != '\0',
                       .texture_key = mrw_spelled_key(texture),
                       .name = slash ? slash + 1 : key};
}

/* The instance scalar that the key reaches in this entry, or NULL. */
static const mrw_parameter_info *find_target(split_key *key, const mrw_preset_entry *entry)
{
    if (key->names_texture && key->texture_key != entry->texture_key)
        return NULL;
    const mrw_manifest *manifest = entry->material->manifest;
    uint32_t program = manifest->program.number;
    if (!(key->asked >> program & 1)) {
        key->asked |= 1u << program;
        int32_t index = mrw_manifest_find(manifest, key->name, NULL);
        if (index >= 0 && manifest->parameters[index].instance &&
            manifest->parameters[index].type == MRW_PARAMETER_SCALAR)
            key->parameters[program] = &manifest->parameters[index];
    }
    return key->parameters[program];
}

bool mrw_check_choices(const mrw_preset_entry *const *entries, uint32_t count, const char *key,
                       float value, mrw_code code, mrw_error *error)
{
    if (value == floorf(value))
        return true;
    split_key parts = split(key);
    for (uint32_t i = 0; i < count; i++) {
        const mrw_parameter_info *parameter = find_target(&parts, entries[i]);
        if (parameter && parameter->widget == MRW_WIDGET_CHOICE)
            return MRW_FAIL(error, code, "%s is %s; a choice must be a whole number", key,
                            mrw_spell_number(value).text);
    }
    return true;
}

bool mrw_may_be_choice(const mrw_catalog *programs, const char *key)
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

bool mrw_owner_set(mrw_owner *owner, const char *key, float value)
{
    split_key parts = split(key);
    bool reached = false;
    for (uint32_t i = 0; i < owner->candidate_count; i++) {
        mrw_candidate *candidate = &owner->candidates[i];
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
