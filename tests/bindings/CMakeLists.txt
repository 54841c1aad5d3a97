add_library(marrow_test_client STATIC client.c)
marrow_strict(marrow_test_client)
target_link_libraries(marrow_test_client PUBLIC marrow_test_support)

foreach(name budget limits messages resolution sender sequences)
  marrow_test(${name} LIBRARIES marrow_test_client)
endforeach()
marrow_test(guard LIBRARIES marrow_test_client marrow_test_internals)
