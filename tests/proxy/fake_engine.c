#include "fake_engine.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

fake_table fake_engine, fake_studio, fake_render, fake_triangles;
char fake_console[4096];

/* The caller removes the arguments, so this stands in for whatever returns no float. */
static intptr_t give_zero(void)
{
    return 0;
}

static float client_time(void)
{
    return 1;
}

static const char *game_directory(void)
{
    return ".";
}

static void print(const char *format, ...)
{
    size_t length = strlen(fake_console);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fake_console + length, sizeof fake_console - length, format, arguments);
    va_end(arguments);
}

/* Every variable is on. */
static engine_variable *register_variable(const char *name, const char *value, int flags)
{
    static engine_variable variable = {.name = "", .string = "1", .value = 1};
    (void)name;
    (void)value;
    (void)flags;
    return &variable;
}

static void clear(fake_table *table)
{
    for (size_t i = 0; i < sizeof table->slots / sizeof *table->slots; i++)
        table->slots[i] = (engine_function)give_zero;
}

void fake_engine_reset(void)
{
    static fake_table idle;
    clear(&idle);
    fake_engine = fake_studio = fake_render = fake_triangles = idle;
    fake_engine.client.print = print;
    fake_engine.client.register_variable = register_variable;
    fake_engine.client.client_time = client_time;
    fake_engine.client.game_directory = game_directory;
    fake_engine.client.triangles = &fake_triangles;
    fake_engine.client.effects = (const void *)&idle;
    fake_engine.client.demos = (const void *)&idle;
    fake_engine.client.network = (const void *)&idle;
    fake_console[0] = '\0';
}
