marrow_test(manager LIBRARIES marrow_test_effects)
marrow_test(overlays LIBRARIES marrow_test_effects VARIANTS osmesa-compatibility egl-core-only33)
marrow_test(hooks LIBRARIES marrow_test_game VARIANTS osmesa-compatibility)
