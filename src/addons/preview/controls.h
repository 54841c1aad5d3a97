/* What drawing shares with the controls. */
#ifndef MRW_PREVIEW_CONTROLS_H
#define MRW_PREVIEW_CONTROLS_H

#include <marrow/preview_controls.h>

#define MRW_PREVIEW_NEAR 4.0f
#define MRW_PREVIEW_FAR 4096.0f
#define MRW_ORBIT_FOV 60.0f
#define MRW_WEAPON_FOV 90.0f

/* Fills in the defaults, and brings each value into its range. */
mrw_lamp mrw_lamp_resolve(const mrw_lamp *lamp);

/* From the camera's own space, where it looks along +X, to the world. */
mrw_transform mrw_preview_camera_place(const mrw_preview_camera *camera);

#endif
