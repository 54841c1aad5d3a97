foreach(name animation api bad_models files frustum hitboxes_events json metadata skeleton)
  marrow_test(${name})
endforeach()
find_package(Threads REQUIRED)
marrow_test(threads LIBRARIES Threads::Threads)
marrow_test(planner LIBRARIES marrow_test_internals)
marrow_test(pose_pool LIBRARIES marrow_test_internals)
marrow_test(vertex_cache LIBRARIES marrow_test_internals VARIANTS generated real)

add_library(marrow_test_plain_joints OBJECT ${PROJECT_SOURCE_DIR}/src/core/pose/joints.c)
marrow_strict(marrow_test_plain_joints)
target_link_libraries(marrow_test_plain_joints PUBLIC marrow_headers marrow_test_internals)
target_compile_definitions(marrow_test_plain_joints PRIVATE MRW_PLAIN_LANES
  mrw_joints_from_keys=plain_from_keys mrw_joints_mix=plain_mix
  mrw_joints_to_transforms=plain_to_transforms)
set_target_properties(marrow_test_plain_joints PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
marrow_test(joints LIBRARIES marrow_test_plain_joints)
marrow_test(text LIBRARIES marrow_test_internals)
