# The tools write their JSON with cJSON; the library does not use it. With its source, they need no
# library beside them. Without it, or if a packager prefers, they link to the system's libcjson.
option(MARROW_SYSTEM_CJSON "Link the tools to the system's cJSON even if its source is at hand" OFF)
find_path(MARROW_CJSON_SOURCE_DIR cJSON.c PATHS /usr/local/src/cjson /usr/src/cjson
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_path(MARROW_CJSON_INCLUDE_DIR cjson/cJSON.h)
find_library(MARROW_CJSON_LIBRARY cjson)

if(MARROW_CJSON_INCLUDE_DIR AND MARROW_CJSON_LIBRARY AND (MARROW_SYSTEM_CJSON OR NOT MARROW_CJSON_SOURCE_DIR))
  add_library(marrow_cjson INTERFACE)
  target_include_directories(marrow_cjson SYSTEM INTERFACE ${MARROW_CJSON_INCLUDE_DIR})
  target_link_libraries(marrow_cjson INTERFACE ${MARROW_CJSON_LIBRARY})
  return()
endif()

if(NOT MARROW_CJSON_SOURCE_DIR OR FETCHCONTENT_SOURCE_DIR_MARROW_CJSON)
  FetchContent_MakeAvailable(marrow_cjson)
  set(MARROW_CJSON_SOURCE_DIR ${marrow_cjson_SOURCE_DIR})
endif()
configure_file(${MARROW_CJSON_SOURCE_DIR}/cJSON.h cjson/include/cjson/cJSON.h COPYONLY)
marrow_private_copy(marrow_cjson ${MARROW_CJSON_SOURCE_DIR}/cJSON.c ${PROJECT_BINARY_DIR}/cjson/include)
target_compile_definitions(marrow_cjson PUBLIC CJSON_HIDE_SYMBOLS)
