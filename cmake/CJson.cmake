# With cJSON's source, Marrow's binaries need no library beside them. Without it, or if a packager
# prefers, they link to the system's libcjson.
option(MARROW_SYSTEM_CJSON "Link to the system's cJSON even if its source is at hand" OFF)
find_path(MARROW_CJSON_SOURCE_DIR cJSON.c PATHS /usr/local/src/cjson /usr/src/cjson
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

if(MARROW_CJSON_SOURCE_DIR AND NOT MARROW_SYSTEM_CJSON)
  # The code includes a header that renames every public function and then includes the real one.
  set(cjson_header ${MARROW_CJSON_SOURCE_DIR}/cJSON.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cjson_header})
  file(STRINGS ${cjson_header} cjson_declarations REGEX "^CJSON_PUBLIC")
  string(REGEX MATCHALL "cJSON_[A-Za-z]+\\(" cjson_names "${cjson_declarations}")
  list(TRANSFORM cjson_names REPLACE "(.+)\\(" "#define \\1 mrw_\\1")
  list(JOIN cjson_names "\n" cjson_renames)
  file(CONFIGURE OUTPUT cjson/include/cjson/cJSON.h @ONLY CONTENT [[
@cjson_renames@
#define CJSON_HIDE_SYMBOLS
#include "@cjson_header@"
]])
  # A game may have set a locale with a decimal comma.
  file(CONFIGURE OUTPUT cjson/cjson.c @ONLY CONTENT [[
#define ENABLE_LOCALES
#include <cjson/cJSON.h>
#include "@MARROW_CJSON_SOURCE_DIR@/cJSON.c"
]])
  marrow_private_copy(marrow_cjson ${PROJECT_BINARY_DIR}/cjson/cjson.c ${PROJECT_BINARY_DIR}/cjson/include)
  set(marrow_shared_cjson "")
  return()
endif()

if(MARROW_PLUGIN AND CMAKE_SIZEOF_VOID_P EQUAL 4 AND NOT MARROW_SYSTEM_CJSON)
  marrow_require(MARROW_CJSON_SOURCE_DIR "the source of cjson")
endif()
marrow_header_dependency(marrow_cjson_objects cjson/cJSON.h libcjson-dev)
find_library(MARROW_CJSON_LIBRARY cjson)
marrow_require(MARROW_CJSON_LIBRARY libcjson-dev)
set(marrow_shared_cjson ${MARROW_CJSON_LIBRARY})
add_library(marrow_cjson INTERFACE)
target_link_libraries(marrow_cjson INTERFACE marrow_cjson_objects ${marrow_shared_cjson})
