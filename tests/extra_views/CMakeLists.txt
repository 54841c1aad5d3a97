marrow_test(manager)
marrow_test(overlays LIBRARIES marrow_test_stage VARIANTS osmesa-compatibility egl-core-only33)
marrow_test(hooks LIBRARIES marrow_test_game VARIANTS osmesa-compatibility)
