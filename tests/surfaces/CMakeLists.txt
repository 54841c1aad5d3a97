add_library(marrow_test_materials STATIC materials.c)
marrow_strict(marrow_test_materials)
target_link_libraries(marrow_test_materials PUBLIC marrow_test_canvas marrow_test_comma_locale marrow_stb)

marrow_test(accounting LIBRARIES marrow_test_game_folder)

# A material's program takes llvmpipe a second to compile, so each test program has one variant.
# Together they cover both APIs, both profiles and both ways of merging.
function(marrow_surface_test name variant)
  marrow_pixel_test(${name} ${variant})
  target_link_libraries(test_surfaces_${name} PRIVATE marrow_test_materials)
endfunction()

marrow_surface_test(agreement osmesa-core)
marrow_surface_test(cel egl-core-only33)
marrow_surface_test(coverage osmesa-compatibility-true33)
marrow_surface_test(dds egl-core)
marrow_surface_test(images egl-core)
marrow_surface_test(normal_map osmesa-core)
marrow_surface_test(programs egl-core-only33)
marrow_surface_test(replacements egl-core)
marrow_surface_test(shading osmesa-compatibility)
marrow_surface_test(sources osmesa-compatibility)
target_link_libraries(test_surfaces_cel PRIVATE marrow_test_internals)
target_link_libraries(test_surfaces_dds PRIVATE marrow_test_internals)
target_link_libraries(test_surfaces_normal_map PRIVATE marrow_test_internals)
