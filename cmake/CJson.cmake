# The tools write their JSON with cJSON; the library does not use it. With its source, they need no
# library beside them. Without it, or if a packager prefers, they link to the system's libcjson.
option(MARROW_SYSTEM_CJSON "Link the tools to the system's cJSON even if its source is at hand" OFF)
find_path(MARROW_CJSON_SOURCE_DIR cJSON.c PATHS /usr/local/src/cjson /usr/src/cjson
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

if(MARROW_CJSON_SOURCE_DIR AND NOT MARROW_SYSTEM_CJSON)
  configure_file(${MARROW_CJSON_SOURCE_DIR}/cJSON.h cjson/include/cjson/cJSON.h COPYONLY)
  marrow_private_copy(marrow_cjson ${MARROW_CJSON_SOURCE_DIR}/cJSON.c ${PROJECT_BINARY_DIR}/cjson/include)
else()
  marrow_header_dependency(marrow_cjson cjson/cJSON.h libcjson-dev)
  find_library(MARROW_CJSON_LIBRARY cjson)
  marrow_require(MARROW_CJSON_LIBRARY libcjson-dev)
  target_link_libraries(marrow_cjson INTERFACE ${MARROW_CJSON_LIBRARY})
endif()
