add_library(marrow_samples STATIC
    buffer.c
    mdl_animation.c
    mdl_geometry.c
    mdl_writer.c)
target_include_directories(marrow_samples PUBLIC .)
target_link_libraries(marrow_samples PUBLIC marrow_headers PRIVATE marrow_cglm m)
marrow_strict(marrow_samples)
