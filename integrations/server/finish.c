/* Lists of bindings and values, and the calls that take the sender from one to another. */
#include "server.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool copy_text(char copy[TEXT_SIZE], const char *text, mrw_error *error)
{
    size_t length = strlen(text);
    if (length == 0 || length >= TEXT_SIZE)
        return FAIL(error, "\"%.40s\" must have 1 to %d bytes", text, MRW_MAX_STRING_LENGTH);
    memcpy(copy, text, length + 1);
    return true;
}

bool setting_make(setting *made, const char *name, const char *material, float value,
                  mrw_error *error)
{
    *made = (setting){.value = value};
    return copy_text(made->name, name, error) &&
           (!material || copy_text(made->material, material, error)) &&
           (isfinite(value) || FAIL(error, "%s must be a finite number", name));
}

static bool is_same(const setting *a, const setting *b)
{
    return strcmp(a->name, b->name) == 0 && strcmp(a->material, b->material) == 0;
}

uint32_t settings_find(const setting_list *list, const setting *wanted)
{
    uint32_t place = 0;
    while (place < list->count && !is_same(&list->items[place], wanted))
        place++;
    return place;
}

static bool reserve(setting_list *list, uint32_t count, mrw_error *error)
{
    if (count > MAX_SETTINGS)
        return FAIL(error, "an entity can have at most %d materials, and as many values",
                    MAX_SETTINGS);
    if (count <= list->capacity)
        return true;
    setting *items = realloc(list->items, sizeof *items * 2 * count);
    if (!items)
        return FAIL(error, "out of memory");
    list->items = items;
    list->capacity = 2 * count;
    return true;
}

bool settings_put(setting_list *list, const setting *item, mrw_error *error)
{
    uint32_t place = settings_find(list, item);
    if (!reserve(list, place + 1, error))
        return false;
    list->items[place] = *item;
    list->count += place == list->count;
    return true;
}

bool settings_remove(setting_list *list, const setting *item)
{
    uint32_t place = settings_find(list, item);
    if (place == list->count)
        return false;
    list->count--;
    memmove(&list->items[place], &list->items[place + 1], (list->count - place) * sizeof *item);
    return true;
}

static bool overlay(setting_list *base, const setting_list *top, mrw_error *error)
{
    for (uint32_t i = 0; i < top->count; i++) {
        settings_remove(base, &top->items[i]);
        if (!settings_put(base, &top->items[i], error))
            return false;
    }
    return true;
}

bool finish_overlay(finish *base, const finish *top, mrw_error *error)
{
    return overlay(&base->bindings, &top->bindings, error) &&
           overlay(&base->values, &top->values, error);
}

bool finish_is_empty(const finish *subject)
{
    return subject->bindings.count == 0 && subject->values.count == 0;
}

static bool send_setting(uint32_t entity, const setting *item, mrw_error *error)
{
    return *item->material
               ? mrw_sender_bind(server.sender, entity, item->name, item->material, error)
               : mrw_sender_set_parameter(server.sender, entity, item->name, item->value, error);
}

static bool withdraw_setting(uint32_t entity, const setting *item, mrw_error *error)
{
    return *item->material
               ? mrw_sender_unbind(server.sender, entity, item->name, item->material, error)
               : mrw_sender_remove_parameter(server.sender, entity, item->name, error);
}

/* The later of two wins on a client, and the sender can only append. So what is out of order is
 * withdrawn first. */
static bool send_list(uint32_t entity, setting_list *sent, const setting_list *wanted,
                      mrw_error *error)
{
    if (!reserve(sent, wanted->count, error))
        return false;
    for (uint32_t kept = 0; kept < sent->count;) {
        const setting item = sent->items[kept];
        if (kept < wanted->count && is_same(&item, &wanted->items[kept]))
            kept++;
        else if (!withdraw_setting(entity, &item, error) || !settings_remove(sent, &item))
            return false;
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        if (i < sent->count && sent->items[i].value == wanted->items[i].value)
            continue;
        if (!send_setting(entity, &wanted->items[i], error))
            return false;
        sent->items[i] = wanted->items[i];
        sent->count += i == sent->count;
    }
    assert(sent->count == wanted->count);
    return true;
}

bool finish_send(uint32_t entity, finish *sent, const finish *wanted, mrw_error *error)
{
    return send_list(entity, &sent->bindings, &wanted->bindings, error) &&
           send_list(entity, &sent->values, &wanted->values, error);
}

void finish_release(finish *subject)
{
    free(subject->bindings.items);
    free(subject->values.items);
    *subject = (finish){0};
}
