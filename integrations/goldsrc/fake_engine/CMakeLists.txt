set(samples ${PROJECT_SOURCE_DIR}/samples)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(marrow_fake_engine STATIC ${sources} ${samples}/buffer.c ${samples}/mdl_writer.c)
marrow_strict(marrow_fake_engine)
# Its copy of the samples' writer takes names that cannot collide in a plugin.
foreach(name allocate append append_aligned files_free require store write)
  target_compile_definitions(marrow_fake_engine PRIVATE sample_${name}=mrw_sample_${name})
endforeach()
target_include_directories(marrow_fake_engine PRIVATE ${samples})
target_link_libraries(marrow_fake_engine PUBLIC marrow_goldsrc marrow_mock
  PRIVATE $<BUILD_INTERFACE:marrow_engine_abi> $<BUILD_INTERFACE:marrow_gl_loader> ${marrow_system_libraries})
set_target_properties(marrow_fake_engine PROPERTIES OUTPUT_NAME marrow-fake-engine
  EXPORT_NAME fake_engine POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
add_library(marrow::fake_engine ALIAS marrow_fake_engine)
if(NOT MARROW_INSTALL)
  set_target_properties(marrow_fake_engine PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
