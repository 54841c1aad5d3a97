#include "diagnostics/comma_locale.h"

#include "support/testing.h"

#include <locale.h>
#include <stdlib.h>

void test_enter_comma_locale(void)
{
    setenv("LOCPATH", TEST_LOCALE_FOLDER, 1);
    bool found = setlocale(LC_NUMERIC, "comma") != NULL;
    unsetenv("LOCPATH");
    if (!found)
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
}

void test_leave_comma_locale(void)
{
    setlocale(LC_NUMERIC, "C");
}
