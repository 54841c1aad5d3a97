/* A host whose locale writes one half as "0,5". */
#ifndef TESTS_DIAGNOSTICS_COMMA_LOCALE_H
#define TESTS_DIAGNOSTICS_COMMA_LOCALE_H

/* Skips the test if there is no such locale. */
void test_enter_comma_locale(void);
void test_leave_comma_locale(void);

#endif
