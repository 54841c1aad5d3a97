#include "description.h"
#include "game.h"

#include <string.h>

static bool is_list_of_entries(const cJSON *item)
{
    return cJSON_IsArray(item) && cJSON_IsObject(item->child);
}

static void print_value(const cJSON *value)
{
    if (cJSON_IsString(value))
        printf(" %s", value->valuestring);
    else if (cJSON_IsNumber(value))
        printf(" %.10g", value->valuedouble);
}

/* One line: its number, its name, then "key value" for the rest, and the key alone for a truth. */
static void print_entry(const cJSON *entry, int index, int indent)
{
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "name"));
    printf("%*d  %-*s", indent + 3, index, name ? 30 - indent : 0, name ? name : "");
    for (const cJSON *field = entry->child; field; field = field->next) {
        if (strcmp(field->string, "name") == 0 || cJSON_IsFalse(field) || is_list_of_entries(field))
            continue;
        printf("  %s", field->string);
        print_value(field);
        for (const cJSON *item = field->child; item; item = item->next)
            print_value(item);
    }
    putchar('\n');
}

static void print_list(const cJSON *list)
{
    int index = 0;
    for (const cJSON *entry = list->child; entry; entry = entry->next) {
        if (cJSON_IsString(entry)) {
            printf("  - %s\n", entry->valuestring);
            continue;
        }
        print_entry(entry, index++, 2);
        const cJSON *submodels = cJSON_GetObjectItemCaseSensitive(entry, "submodels");
        int inner_index = 0;
        for (const cJSON *inner = submodels ? submodels->child : NULL; inner; inner = inner->next)
            print_entry(inner, inner_index++, 6);
    }
}

/* Deletes it. */
static void print_text(cJSON *description)
{
    for (const cJSON *section = description->child; section; section = section->next) {
        if (cJSON_IsArray(section)) {
            printf("\n%s: %d\n", section->string, cJSON_GetArraySize(section));
            print_list(section);
        } else {
            printf("%s:", section->string);
            print_value(section);
            putchar('\n');
        }
    }
    cJSON_Delete(description);
}

exit_status run_info(int argc, char **argv)
{
    const char *path, *json = NULL;
    game_options game = {0};
    const flag flags[] = {
        {"json", NULL, "Print one JSON object", &json, 0},
        GAME_FLAGS(&game),
        {0},
    };
    const syntax verb = {"info MODEL [--json]",
                         "Lists a model's bones, body parts, textures, skins and sequences, and "
                         "anything odd.",
                         "info barney.mdl",
                         flags,
                         &path,
                         1};
    exit_status status;
    if (!parse_arguments(&verb, argc, argv, &status))
        return status;

    mrw_renderer *renderer =
        create_game_renderer(&game, (mrw_renderer_desc){.placeholder_skins = true});
    mrw_model_id model = renderer ? load_model(renderer, path, NULL) : (mrw_model_id){0};
    status = STATUS_FAILURE;
    if (!mrw_model_is_null(model)) {
        (json ? print_json : print_text)(describe_model(renderer, model));
        /* The log has said why. */
        status = mrw_model_get_info(renderer, model)->draw_error ? STATUS_FAILURE : STATUS_SUCCESS;
    }
    mrw_renderer_destroy(renderer);
    close_game(&game);
    return status;
}
