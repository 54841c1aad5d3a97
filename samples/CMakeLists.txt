add_library(marrow_samples STATIC
    archive_writer.c
    buffer.c
    mdl_writer.c
    paint.c
    pistol.c
    player.c
    prop.c
    shape.c
    skeleton.c
    slab.c
    tentacle.c
    weapon.c)
target_include_directories(marrow_samples PUBLIC .)
target_link_libraries(marrow_samples PUBLIC marrow_headers PRIVATE marrow_cglm)
marrow_strict(marrow_samples)

if(NOT MARROW_TOOLS)
  return()
endif()
add_executable(marrow-samples main.c)
target_link_libraries(marrow-samples PRIVATE marrow_samples marrow::static marrow_common)
set_target_properties(marrow-samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
marrow_strict(marrow-samples)
