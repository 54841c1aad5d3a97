add_library(marrow_test_driver STATIC driver.c scenes.c)
marrow_strict(marrow_test_driver)
target_link_libraries(marrow_test_driver PUBLIC marrow_test_effects)

marrow_test(drawing LIBRARIES marrow_test_driver VARIANTS osmesa-compatibility)
marrow_test(storage LIBRARIES marrow_test_driver VARIANTS osmesa-compatibility)
marrow_test(multisampling LIBRARIES marrow_test_driver VARIANTS osmesa-compatibility-msaa)
if(TARGET marrow_plugin)
  target_link_libraries(test_drivers_multisampling PRIVATE marrow_plugin)
  target_compile_definitions(test_drivers_multisampling PRIVATE WITH_PLUGIN)
endif()
marrow_test(egl LIBRARIES marrow_test_driver marrow_egl VARIANTS egl-compatibility)
target_link_options(test_drivers_egl PRIVATE LINKER:--wrap=dlsym)

# The rest would find nothing more in another build.
if(NOT MARROW_TOOLS OR NOT CMAKE_BUILD_TYPE STREQUAL "Release" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()

marrow_test(shaders LIBRARIES marrow_test_driver marrow_test_preview marrow_test_programs
            VARIANTS osmesa-compatibility-msaa)

# zink turns GL into Vulkan, here on the CPU, and so shares little with llvmpipe but its rasteriser.
marrow_test(zink LIBRARIES marrow_test_canvas VARIANTS egl-core)
set(on_zink "")
function(marrow_zink_test path variant)
  string(MAKE_C_IDENTIFIER test_${path} target)
  add_test(NAME drivers/zink/${path}:${variant} COMMAND ${target} ${variant})
  set(on_zink ${on_zink} drivers/zink/${path}:${variant} PARENT_SCOPE)
endfunction()
marrow_zink_test(tools/reference_frames zink)
marrow_zink_test(pixel/schedules egl-compatibility)
marrow_zink_test(pixel/schedules egl-core-only33)
marrow_zink_test(pixel/order egl-core)
marrow_zink_test(pixel/skin_filtering egl-compatibility)
marrow_zink_test(effects/pictures egl-core-msaa)
set_tests_properties(drivers/zink:egl-core PROPERTIES FIXTURES_SETUP zink)
set_tests_properties(${on_zink} PROPERTIES FIXTURES_REQUIRED zink SKIP_RETURN_CODE 77 TIMEOUT 300)
# Mesa's layer for choosing a device would look for a display.
set_property(TEST drivers/zink:egl-core ${on_zink} PROPERTY ENVIRONMENT
  MESA_LOADER_DRIVER_OVERRIDE=zink LIBGL_ALWAYS_SOFTWARE=1 NODEVICE_SELECT=1)
