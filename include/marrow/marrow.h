/* All of Marrow. Start with renderer.h, model.h and draw.h; base.h has the conventions. */
#ifndef MARROW_MARROW_H
#define MARROW_MARROW_H

#include <marrow/authoring.h>
#include <marrow/backend.h>
#include <marrow/base.h>
#include <marrow/bindings.h>
#include <marrow/camera.h>
#include <marrow/debug_draw.h>
#include <marrow/diagnostics.h>
#include <marrow/draw.h>
#include <marrow/editing.h>
#include <marrow/extra_views.h>
#include <marrow/files.h>
#include <marrow/frustum.h>
#include <marrow/game.h>
#include <marrow/gl.h>
#include <marrow/json.h>
#include <marrow/material.h>
#include <marrow/mdl_format.h>
#include <marrow/mock.h>
#include <marrow/model.h>
#include <marrow/offscreen.h>
#include <marrow/pose.h>
#include <marrow/preview.h>
#include <marrow/preview_controls.h>
#include <marrow/renderer.h>
#include <marrow/shading.h>
#include <marrow/stats.h>
#include <marrow/text.h>
#include <marrow/views.h>
#include <marrow/wire.h>

#endif
