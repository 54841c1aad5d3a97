/* The fake engine's console variables. */
#include "fake_engine/engine.h"

#include <string.h>

static uint32_t place_of(const char *name)
{
    uint32_t i = 0;
    while (i < mrw_fake.variable_count && strcmp(mrw_fake.variables[i].name, name) != 0)
        i++;
    return i;
}

engine_variable *mrw_fake_find_variable(const char *name)
{
    uint32_t i = place_of(name);
    return i < mrw_fake.variable_count ? &mrw_fake.variables[i].base : NULL;
}

float mrw_fake_value(const char *name)
{
    const engine_variable *variable = mrw_fake_find_variable(name);
    return variable ? variable->value : 0;
}

bool mrw_fake_engine_set_variable(mrw_fake_engine *engine, const char *name, const char *value,
                                  mrw_error *error)
{
    uint32_t i = place_of(name);
    if (i == ENGINE_MAX_VARIABLES)
        return mrw_fake_fail(error, MRW_ERROR_LIMIT, name, "the engine has 64 variables already");
    if (strlen(name) >= sizeof engine->variables->name ||
        strlen(value) >= sizeof engine->variables->string)
        return mrw_fake_fail(error, MRW_ERROR_LIMIT, name, "a name or a value has over 31 bytes");
    double number;
    if (!mrw_parse_number(value, value + strcspn(value, " "), &number))
        number = 0;
    engine->variable_count += i == engine->variable_count;
    memmove(engine->variables[i].name, name, strlen(name) + 1);
    memmove(engine->variables[i].string, value, strlen(value) + 1);
    engine->variables[i].base = (engine_variable){.name = engine->variables[i].name,
                                                  .string = engine->variables[i].string,
                                                  .value = (float)number};
    return true;
}

void mrw_fake_reset_variables(void)
{
    static const char *const defaults[][2] = {
        {"brightness", "0"},       {"r_shadows", "0"},
        {"cl_righthand", "0"},     {"r_studio_sort_textures", "0"},
        {"gl_anisotropy", "0"},    {"gl_ansio", "0"},
        {"r_dynamic", "1"},        {"gamma", "2.5"},
        {"r_glowshellfreq", "2.2"}};
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        mrw_fake_engine_set_variable(&mrw_fake, defaults[i][0], defaults[i][1], NULL);
}
