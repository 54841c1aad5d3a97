add_library(marrow_test_edit_session STATIC session.c)
marrow_strict(marrow_test_edit_session)
target_link_libraries(marrow_test_edit_session PUBLIC marrow_test_game_folder)

foreach(name documents failures presets sessions weapons)
  marrow_test(${name} LIBRARIES marrow_test_edit_session marrow_test_comma_locale)
endforeach()

# The system's own calls fail on demand, so the library needs no way in for tests.
foreach(call open64 write fsync close rename)
  target_link_options(test_editing_failures PRIVATE LINKER:--wrap=${call})
endforeach()

if(MARROW_TOOLS)
  marrow_test(command LIBRARIES marrow_test_programs)
endif()
