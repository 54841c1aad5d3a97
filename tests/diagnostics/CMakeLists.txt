# Few machines have a locale with a decimal comma installed, so one is compiled from Debian's
# `locales`. Without that package, the tests that need it are skipped.
set(locale_folder ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locale_folder}/comma/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locale_folder})
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${locale_folder}/comma
                  OUTPUT_QUIET ERROR_QUIET)
endif()
add_library(marrow_test_comma_locale STATIC comma_locale.c)
marrow_strict(marrow_test_comma_locale)
target_compile_definitions(marrow_test_comma_locale PRIVATE TEST_LOCALE_FOLDER="${locale_folder}")
target_link_libraries(marrow_test_comma_locale PUBLIC marrow_test_support)

add_library(marrow_test_recording STATIC recording.c)
marrow_strict(marrow_test_recording)
target_link_libraries(marrow_test_recording PUBLIC marrow_test_comma_locale)

foreach(name dump light_watch phases)
  marrow_test(${name} LIBRARIES marrow_test_recording)
endforeach()
