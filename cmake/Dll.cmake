# On Windows the shared library has the whole API, with the mock, the interceptor and the fake engine.
# Static libraries do not pass between compilers there, and a DLL does.
target_sources(marrow_shared PRIVATE ${PROJECT_BINARY_DIR}/marrow.def)
foreach(name static mock goldsrc fake_engine)
  target_sources(marrow_shared PRIVATE $<TARGET_OBJECTS:marrow_${name}>)
endforeach()
# Windows ignores case, so it would take the MetaHook plugin, Marrow.dll, for a marrow.dll.
set_target_properties(marrow_shared PROPERTIES PREFIX lib LINKER_LANGUAGE C)
if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(marrow_shared PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()

# It exports what the headers declare.
file(GLOB headers CONFIGURE_DEPENDS include/marrow/*.h)
if(NOT MARROW_OFFSCREEN)
  list(FILTER headers EXCLUDE REGEX "/offscreen\\.h$")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports)
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "\nMRW_API[^(]*" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *\n]" "")
  list(APPEND exports ${declarations})
endforeach()
list(JOIN exports "\n" exports)
file(CONFIGURE OUTPUT marrow.def CONTENT "LIBRARY libmarrow.dll\nEXPORTS\n@exports@\n")

if(NOT MINGW)
  return()
endif()
# A player's machine has no MinGW runtime.
target_link_options(marrow_shared PRIVATE -static)

find_program(MARROW_LLVM_DLLTOOL llvm-dlltool)
if(NOT MARROW_LLVM_DLLTOOL)
  message(STATUS "Without llvm-dlltool (llvm), the DLL has no import library for Microsoft's linker")
  return()
endif()
set(marrow_import_library ${PROJECT_BINARY_DIR}/marrow.lib)
add_custom_command(OUTPUT ${marrow_import_library} DEPENDS ${PROJECT_BINARY_DIR}/marrow.def VERBATIM
  COMMAND ${MARROW_LLVM_DLLTOOL} -m $<IF:$<BOOL:${MARROW_TARGET_IS_I386}>,i386,i386:x86-64>
          -d marrow.def -l marrow.lib)
add_custom_target(marrow_import_library DEPENDS ${marrow_import_library})
add_dependencies(marrow_shared marrow_import_library)
