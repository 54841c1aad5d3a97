/* The message about the first illegal command, and leaks. */
#include "backend_mock/mock.h"

#include <inttypes.h>
#include <stdio.h>

object_text mrw_mock_spell_object(const mrw_mock *mock, mrw_gpu_name name)
{
    static const char *const kinds[] = {[MRW_OBJECT_BUFFER] = "buffer",
                                        [MRW_OBJECT_TEXTURE] = "texture",
                                        [MRW_OBJECT_VERTEX_ARRAY] = "vertex array",
                                        [MRW_OBJECT_PROGRAM] = "program",
                                        [MRW_OBJECT_QUERY] = "query",
                                        [MRW_OBJECT_FRAMEBUFFER] = "framebuffer"};
    const mock_object *object = object_named(mock, name);
    object_text spelled = {"no object"};
    if (name >= FIRST_NAME)
        snprintf(spelled.text, sizeof spelled.text, "%s %" PRIu32,
                 object ? kinds[object->kind] : "lost object", name - FIRST_NAME + 1);
    else if (name)
        snprintf(spelled.text, sizeof spelled.text, "host's %" PRIu32, name);
    return spelled;
}

static void report_at(mrw_mock *mock, command_place place, mrw_gpu_name object, const char *fault)
{
    if (mock->totals.violations++ > 0)
        return;
    char clears[48] = "";
    if (place.clears > 0)
        snprintf(clears, sizeof clears, " after clear %" PRIu64, place.clears);
    snprintf(mock->violation, sizeof mock->violation, "%s: %s (%s, command %" PRIu64 "%s)",
             mrw_command_name(place.command), fault, mrw_mock_spell_object(mock, object).text,
             place.index, clears);
}

void mrw_mock_report(mrw_mock *mock, mrw_gpu_name object, const char *fault)
{
    report_at(mock, (command_place){mock->command, mock->totals.commands - 1, mock->clears}, object,
              fault);
}

const char *mrw_mock_get_violation(const mrw_mock *mock)
{
    return mock->totals.violations ? mock->violation : NULL;
}

bool mrw_mock_check_leaks(mrw_mock *mock)
{
    for (size_t i = 0; i < mock->object_count; i++) {
        if (mock->objects[i].alive) {
            report_at(mock, mock->objects[i].creation, FIRST_NAME + (mrw_gpu_name)i,
                      "leak: an object was never deleted");
            return false;
        }
    }
    return true;
}
