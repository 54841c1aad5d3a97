add_library(marrow_test_effects STATIC effect.c reference.c)
marrow_strict(marrow_test_effects)
target_link_libraries(marrow_test_effects PUBLIC marrow_test_canvas)

marrow_test(accounting LIBRARIES marrow_test_effects)
marrow_test(pictures LIBRARIES marrow_test_effects
            VARIANTS osmesa-compatibility-only33 egl-core-msaa)
marrow_test(picking LIBRARIES marrow_test_effects VARIANTS egl-core osmesa-compatibility-only33-msaa)
marrow_pixel_test(pass_state egl-core osmesa-compatibility-true33)
target_link_libraries(test_effects_pass_state PRIVATE marrow_test_effects)
