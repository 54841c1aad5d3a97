marrow_test(lifetime)
marrow_test(pixels LIBRARIES marrow_test_canvas VARIANTS egl-core osmesa-compatibility-only33)
