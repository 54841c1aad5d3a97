# libzip reads .pk3 archives. Usually only its header is compiled in, and the library is loaded at run
# time, so nothing that links Marrow comes to need it. A game's process cannot count on finding it, so
# the plugin's presets compile its source in. Without either, a .pk3 is skipped with a warning.
option(MARROW_LIBZIP "Read .pk3 archives, if libzip is found" ON)
option(MARROW_BUILTIN_LIBZIP "Compile libzip's source in, and link zlib statically" OFF)
add_library(marrow_libzip INTERFACE)
if(NOT MARROW_LIBZIP)
  return()
endif()

# Only its reader, on Marrow's own streams. Its own build probes for all that this leaves out.
function(marrow_build_libzip source)
  set(generated ${PROJECT_BINARY_DIR}/libzip)
  set(ZIP_STATIC ON)
  set(ZIP_NULLABLE_DEFINES "#define _Nullable\n#define _Nonnull")
  set(LIBZIP_TYPES_INCLUDE "#include <inttypes.h>")
  foreach(bits 8 16 32 64)
    set(ZIP_INT${bits}_T int${bits}_t)
    set(ZIP_UINT${bits}_T uint${bits}_t)
  endforeach()
  foreach(name FSEEKO FTELLO SNPRINTF STRCASECMP STRDUP STDBOOL_H STRINGS_H UNISTD_H)
    set(HAVE_${name} ON)
  endforeach()
  set(SIZEOF_OFF_T 8)
  set(SIZEOF_SIZE_T ${CMAKE_SIZEOF_VOID_P})
  configure_file(${source}/cmake-zipconf.h.in ${generated}/zipconf.h)
  configure_file(${source}/cmake-config.h.in ${generated}/config.h)
  # What only writing, opening by name and error strings call, which would need the system's libraries.
  file(CONFIGURE OUTPUT ${generated}/unused.c CONTENT [[
#include "zipint.h"
const int _zip_nerr_str = 0, _zip_err_type[1] = {0};
bool zip_secure_random(zip_uint8_t *bytes, zip_uint16_t size) { return false; }
zip_source_t *zip_source_file_create(const char *name, zip_uint64_t start, zip_int64_t size, zip_error_t *error) { return NULL; }
]])

  file(GLOB sources ${source}/lib/*.c)
  list(FILTER sources EXCLUDE REGEX "(crypto_|winzip|source_file|random|mkstemp|fdopen|bzip2|xz)[^/]*$")
  add_library(marrow_zip STATIC ${sources} ${generated}/unused.c)
  target_include_directories(marrow_zip SYSTEM PUBLIC ${source}/lib ${generated})
  target_compile_definitions(marrow_zip PRIVATE _FILE_OFFSET_BITS=64)
  target_compile_options(marrow_zip PRIVATE -O1 -w)
  target_link_libraries(marrow_zip PRIVATE -l:libz.a)
  set_target_properties(marrow_zip PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

if(MARROW_BUILTIN_LIBZIP)
  if(MARROW_INSTALL OR MSVC)
    message(FATAL_ERROR "MARROW_BUILTIN_LIBZIP is for the game's libraries: it needs GCC or MinGW, and "
                        "MARROW_INSTALL off.")
  endif()
  find_path(MARROW_LIBZIP_SOURCE_DIR lib/zipint.h PATHS /usr/local/src/libzip
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  marrow_require(MARROW_LIBZIP_SOURCE_DIR "the source package libzip")
  marrow_build_libzip(${MARROW_LIBZIP_SOURCE_DIR})
  target_link_libraries(marrow_libzip INTERFACE marrow_zip)
  set(marrow_libzip_definition MRW_BUILTIN_LIBZIP)
  return()
endif()

find_path(MARROW_LIBZIP_INCLUDE_DIR zip.h)
find_library(MARROW_LIBZIP_LIBRARY zip)
if(MARROW_LIBZIP_INCLUDE_DIR AND MARROW_LIBZIP_LIBRARY)
  file(REAL_PATH ${MARROW_LIBZIP_LIBRARY} libzip_file)
  string(REGEX MATCH "libzip\\.so\\.[0-9]+" libzip_name ${libzip_file})
endif()
if(libzip_name)
  set(marrow_libzip_definition MRW_LIBZIP_NAME="${libzip_name}")
  target_include_directories(marrow_libzip SYSTEM INTERFACE ${MARROW_LIBZIP_INCLUDE_DIR})
  list(APPEND marrow_system_libraries ${CMAKE_DL_LIBS})
else()
  message(STATUS "Without a shared libzip (libzip-dev), .pk3 archives will be skipped")
endif()
