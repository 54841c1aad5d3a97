#ifndef TESTS_PROXY_SUITES_H
#define TESTS_PROXY_SUITES_H

/* What holds whichever plugin is behind the proxy. */
void test_forwarding(const char *proxy_module);
void test_loading(const char *proxy_module);

/* When the proxy calls the plugin, as the spy sees it. */
void test_hooks(void);

#endif
