marrow_test(manager)
marrow_test(overlays LIBRARIES marrow_test_stage VARIANTS osmesa-compatibility egl-core-only33)
