marrow_header_dependency(marrow_stb_headers stb_image.h libstb-dev PATH_SUFFIXES stb)

marrow_renaming_header(stb_image.h
  ORIGINAL ${MARROW_STB_HEADERS_INCLUDE_DIR}/stb_image.h
  MARK STBIDEF
  SETTINGS STBI_ONLY_PNG STBI_ONLY_TGA STBI_NO_LINEAR STBI_FAILURE_USERMSG
           # Version 2.27 makes this one global by mistake.
           "stbi__unpremultiply_on_load_thread mrw_stbi__unpremultiply_on_load_thread")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/stb_image.c
     CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n")
marrow_private_copy(marrow_stb_image ${PROJECT_BINARY_DIR}/stb_image.c ${marrow_renamed_dir})

# For the project's programs: stb_image, stb_image_write, and the rest of stb's headers.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/stb_image_write.c
     CONTENT "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb_image_write.h>\n")
add_library(marrow_stb STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/stb_image_write.c)
set_target_properties(marrow_stb PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_link_libraries(marrow_stb PUBLIC marrow_stb_image marrow_stb_headers)
