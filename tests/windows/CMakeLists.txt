add_executable(test_windows_library library_windows.c ../proxy/check.c
  ${PROJECT_SOURCE_DIR}/integrations/goldsrc/client/platform_windows.c)
marrow_strict(test_windows_library)
target_link_libraries(test_windows_library PRIVATE
  marrow::static marrow_engine_abi marrow_samples opengl32 gdi32)
marrow_portable_test(windows/library test_windows_library)

add_executable(test_windows_game game_windows.c ../proxy/check.c)
marrow_strict(test_windows_game)
target_link_libraries(test_windows_game PRIVATE marrow::static marrow_samples)
marrow_portable_test(windows/game test_windows_game)
