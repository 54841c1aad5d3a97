add_library(marrow_engine_abi INTERFACE)
target_include_directories(marrow_engine_abi INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(marrow_engine_abi INTERFACE marrow_headers)

# Always static: its tables' functions share one global, which each plugin must have to itself.
file(GLOB interceptor_sources CONFIGURE_DEPENDS interceptor/*.c)
add_library(marrow_goldsrc STATIC ${interceptor_sources})
marrow_strict(marrow_goldsrc)
target_link_libraries(marrow_goldsrc PUBLIC marrow_static
  PRIVATE $<BUILD_INTERFACE:marrow_engine_abi> $<BUILD_INTERFACE:marrow_gl_loader> ${marrow_system_libraries})
set_target_properties(marrow_goldsrc PROPERTIES
  OUTPUT_NAME marrow-goldsrc EXPORT_NAME goldsrc POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
add_library(marrow::goldsrc ALIAS marrow_goldsrc)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT MARROW_INSTALL)
  set_target_properties(marrow_goldsrc PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(fake_engine)

if(MARROW_PLUGIN AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/client/CMakeLists.txt)
  add_subdirectory(panel)
  add_subdirectory(client)
  if(MINGW AND MARROW_TARGET_IS_I386)
    add_subdirectory(metahook)
  endif()
endif()
