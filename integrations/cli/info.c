/* `marrow info`: everything about a model, as one tree from which both forms are printed. */
#include "cli_host.h"

static void add_name(cJSON *object, const char *key, const char *name)
{
    char spelled[MRW_SPELLED_NAME_SIZE];
    cJSON_AddStringToObject(object, key, mrw_spell_name(spelled, sizeof spelled, name));
}

/* Nothing is looked up by these, so an empty one can stay so. */
static void add_label(cJSON *object, const char *key, const char *label)
{
    if (*label)
        add_name(object, key, label);
    else
        cJSON_AddStringToObject(object, key, "");
}

static cJSON *add_entry(cJSON *list, const char *name)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    if (name)
        add_label(entry, "name", name);
    return entry;
}

/* The shortest decimal that is this float, rather than all the digits of its double. */
static double shorten(float value)
{
    char text[32];
    snprintf(text, sizeof text, "%.7g", (double)value);
    return strtod(text, NULL);
}

static void add_float(cJSON *object, const char *key, float value)
{
    add_number(object, key, shorten(value));
}

static void add_vector(cJSON *object, const char *key, mrw_vec3 vector)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (int axis = 0; axis < 3; axis++)
        cJSON_AddItemToArray(array,
                             json_number(shorten((float[]){vector.x, vector.y, vector.z}[axis])));
}

static void describe_skeleton(cJSON *root, const mrw_renderer *renderer, mrw_model_id model)
{
    cJSON *list = cJSON_AddArrayToObject(root, "bones");
    const mrw_bone_info *bone;
    for (uint32_t i = 0; (bone = mrw_model_get_bone(renderer, model, i)); i++)
        cJSON_AddNumberToObject(add_entry(list, bone->name), "parent", bone->parent);

    list = cJSON_AddArrayToObject(root, "controllers");
    const mrw_controller_info *controller;
    for (uint32_t i = 0; (controller = mrw_model_get_controller(renderer, model, i)); i++) {
        cJSON *entry = add_entry(list, NULL);
        cJSON_AddNumberToObject(entry, "input", controller->input);
        add_float(entry, "start", controller->start);
        add_float(entry, "end", controller->end);
        cJSON_AddBoolToObject(entry, "rotates", controller->rotates);
        cJSON_AddBoolToObject(entry, "wraps", controller->wraps);
    }

    list = cJSON_AddArrayToObject(root, "attachments");
    const mrw_attachment_info *attachment;
    for (uint32_t i = 0; (attachment = mrw_model_get_attachment(renderer, model, i)); i++)
        cJSON_AddNumberToObject(add_entry(list, attachment->name), "bone", attachment->bone);

    list = cJSON_AddArrayToObject(root, "hitboxes");
    const mrw_hitbox_info *hitbox;
    for (uint32_t i = 0; (hitbox = mrw_model_get_hitbox(renderer, model, i)); i++) {
        cJSON *entry = add_entry(list, NULL);
        cJSON_AddNumberToObject(entry, "bone", hitbox->bone);
        cJSON_AddNumberToObject(entry, "group", hitbox->group);
        add_vector(entry, "min", hitbox->min);
        add_vector(entry, "max", hitbox->max);
    }
}

static void describe_body_parts(cJSON *list, const mrw_renderer *renderer, mrw_model_id model)
{
    const mrw_body_part_info *part;
    for (uint32_t i = 0; (part = mrw_model_get_body_part(renderer, model, i)); i++) {
        cJSON *entry = add_entry(list, part->name);
        cJSON_AddNumberToObject(entry, "base", part->base);
        cJSON *submodels = cJSON_AddArrayToObject(entry, "submodels");
        const mrw_submodel_info *submodel;
        for (uint32_t j = 0; (submodel = mrw_model_get_submodel(renderer, model, i, j)); j++) {
            cJSON *inner = add_entry(submodels, submodel->name);
            cJSON_AddNumberToObject(inner, "meshes", submodel->mesh_count);
            cJSON_AddNumberToObject(inner, "vertices", submodel->vertex_count);
            cJSON_AddNumberToObject(inner, "triangles", submodel->triangle_count);
            cJSON_AddBoolToObject(inner, "weighted", submodel->weighted);
        }
    }
}

static void describe_textures(cJSON *list, mrw_renderer *renderer, mrw_model_id model)
{
    static const struct {
        uint32_t flag;
        const char *key;
    } flags[] = {
        {MRW_TEXTURE_FLAT_SHADE, "flat_shade"},   {MRW_TEXTURE_CHROME, "chrome"},
        {MRW_TEXTURE_FULLBRIGHT, "fullbright"},   {MRW_TEXTURE_ADDITIVE, "additive"},
        {MRW_TEXTURE_MASKED, "masked"},           {MRW_TEXTURE_HALF_FLOAT_UV, "half_float_uv"},
        {MRW_TEXTURE_MIPMAP_FLAG, "mipmap_flag"}, {MRW_TEXTURE_ALPHA, "alpha"},
        {MRW_TEXTURE_NORMAL_MAP, "normal_map"},   {MRW_TEXTURE_SOLID, "solid"},
        {MRW_TEXTURE_TWO_SIDED, "two_sided"},     {MRW_TEXTURE_DOUBLE_FACE, "double_face"},
        {MRW_TEXTURE_HEIGHT_MAP, "height_map"},   {MRW_TEXTURE_CEL_HAIR, "cel_hair"},
    };
    const mrw_texture_info *texture;
    for (uint32_t i = 0; (texture = mrw_model_get_texture(renderer, model, i)); i++) {
        cJSON *entry = add_entry(list, NULL);
        add_name(entry, "name", texture->name);
        cJSON_AddNumberToObject(entry, "width", texture->width);
        cJSON_AddNumberToObject(entry, "height", texture->height);
        cJSON_AddNumberToObject(entry, "flags", texture->flags);
        for (size_t j = 0; j < sizeof flags / sizeof *flags; j++)
            cJSON_AddBoolToObject(entry, flags[j].key, (texture->flags & flags[j].flag) != 0);
        cJSON_AddBoolToObject(entry, "team_colored", texture->team_colored);
        const mrw_replacement_info *image = mrw_model_find_replacement(renderer, model, i);
        if (!image)
            continue;
        cJSON_AddStringToObject(entry, "replacement", printable(image->path));
        cJSON_AddNumberToObject(entry, "replacement_width", image->width);
        cJSON_AddNumberToObject(entry, "replacement_height", image->height);
    }
}

static void describe_skins(cJSON *list, const mrw_renderer *renderer, mrw_model_id model)
{
    for (uint32_t skin = 0; skin < mrw_model_get_info(renderer, model)->skin_count; skin++) {
        cJSON *textures = cJSON_AddArrayToObject(add_entry(list, NULL), "textures");
        int32_t texture;
        for (uint32_t i = 0; (texture = mrw_model_find_texture(renderer, model, skin, i)) >= 0; i++)
            cJSON_AddItemToArray(textures, cJSON_CreateNumber(texture));
    }
}

static void describe_events(cJSON *list, const mrw_sequence_info *sequence)
{
    for (uint32_t i = 0; i < sequence->event_count; i++) {
        cJSON *entry = add_entry(list, NULL);
        cJSON_AddNumberToObject(entry, "frame", sequence->events[i].frame);
        cJSON_AddNumberToObject(entry, "event", sequence->events[i].number);
        add_label(entry, "text", sequence->events[i].text);
    }
}

static void describe_sequences(cJSON *list, const mrw_renderer *renderer, mrw_model_id model)
{
    const mrw_sequence_info *sequence;
    for (uint32_t i = 0; (sequence = mrw_model_get_sequence(renderer, model, i)); i++) {
        cJSON *entry = add_entry(list, NULL);
        add_name(entry, "name", sequence->name);
        cJSON_AddNumberToObject(entry, "frames", sequence->frame_count);
        add_float(entry, "fps", sequence->fps);
        cJSON_AddNumberToObject(entry, "blends", sequence->blend_count);
        cJSON_AddNumberToObject(entry, "group", sequence->group);
        cJSON_AddBoolToObject(entry, "loops", sequence->loops);
        if (sequence->error)
            cJSON_AddStringToObject(entry, "error", sequence->error->message);
        describe_events(cJSON_AddArrayToObject(entry, "events"), sequence);
    }
}

static cJSON *describe_model(mrw_renderer *renderer, mrw_model_id model)
{
    const mrw_model_info *info = mrw_model_get_info(renderer, model);
    cJSON *root = cJSON_CreateObject();
    add_label(root, "name", info->name);
    cJSON_AddNumberToObject(root, "flags", info->flags);
    describe_skeleton(root, renderer, model);
    describe_body_parts(cJSON_AddArrayToObject(root, "body_parts"), renderer, model);
    cJSON *textures = cJSON_AddArrayToObject(root, "textures");
    cJSON *skins = cJSON_AddArrayToObject(root, "skins");
    if (!(info->oddities >> MRW_ODDITY_NO_TEXTURE_COMPANION & 1)) {
        describe_textures(textures, renderer, model);
        describe_skins(skins, renderer, model);
    }
    describe_sequences(cJSON_AddArrayToObject(root, "sequences"), renderer, model);

    cJSON *oddities = cJSON_AddArrayToObject(root, "oddities");
    for (mrw_oddity oddity = 0; mrw_oddity_text(oddity); oddity++) {
        if (info->oddities >> oddity & 1)
            cJSON_AddItemToArray(oddities, cJSON_CreateString(mrw_oddity_text(oddity)));
    }
    return root;
}

static bool is_list_of_entries(const cJSON *item)
{
    return cJSON_IsArray(item) && (!item->child || cJSON_IsObject(item->child));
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
        if (strcmp(field->string, "name") == 0 || cJSON_IsFalse(field) ||
            is_list_of_entries(field) || (cJSON_IsString(field) && !*field->valuestring))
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
        for (const cJSON *field = entry->child; field; field = field->next) {
            int inner_index = 0;
            for (const cJSON *inner = field->child; cJSON_IsObject(inner); inner = inner->next)
                print_entry(inner, inner_index++, 6);
        }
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

static bool run_info(cli_host *host, char **operands)
{
    const char *path = operands[0];
    open_renderer(host, (mrw_renderer_desc){.placeholder_skins = true});
    mrw_model_id model;
    const mrw_model_info *info = load_model(host, path, NULL, &model);
    if (!info)
        return false;
    use_game_folder(host, path, path);
    (option("json") ? print_json : print_text)(describe_model(host->renderer, model));
    /* The log has said why. */
    return !info->draw_error;
}

static const flag flags[] = {
    {"json", NULL, "Print one JSON object"}, REPLACEMENTS_FLAG, GAME_FLAGS, {0}};

const verb info_verb = {"info MODEL [--json]",
                        "Lists a model's bones, hit boxes, body parts, textures, skins, sequences "
                        "and events, and anything odd.",
                        "info barney.mdl",
                        flags,
                        1,
                        run_info};
