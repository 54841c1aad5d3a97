#include <marrow/base.h>

#define TEXT(token) #token
#define DOTTED(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *mrw_version(void)
{
    return DOTTED(MRW_VERSION_MAJOR, MRW_VERSION_MINOR, MRW_VERSION_PATCH);
}
