foreach(name capture instancing lifetime ring scheduling storage)
  marrow_test(${name})
endforeach()
marrow_test(violations LIBRARIES marrow_test_internals)
