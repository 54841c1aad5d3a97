# The library takes only the headers: it compiles stb_image as static functions of one file.
marrow_header_dependency(marrow_stb_headers stb_image.h marrow_stb . PATH_SUFFIXES stb)

# For the project's programs.
file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_FAILURE_USERMSG
#include <stb_image.h>
#include <stb_image_write.h>
]])
add_library(marrow_stb STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/stb.c)
set_target_properties(marrow_stb PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_link_libraries(marrow_stb PUBLIC marrow_stb_headers ${marrow_system_libraries})
if(NOT MSVC)
  # The JPEG writer shifts bits out of a signed integer.
  target_compile_options(marrow_stb PRIVATE -fwrapv)
endif()
