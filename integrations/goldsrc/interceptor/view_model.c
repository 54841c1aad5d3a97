#include "interceptor/interceptor.h"

#include <math.h>

#define NARROWEST_FOV 10.0f
#define WIDEST_FOV 170.0f
#define RADIANS_IN_DEGREE 0.017453293f

void mrw_interceptor_set_view_model_fov(mrw_interceptor *interceptor, float fov)
{
    interceptor->view_model.wanted_fov = fov > 0 ? fminf(fmaxf(fov, NARROWEST_FOV), WIDEST_FOV) : 0;
}

/* The angle for mrw_camera_with_fov. The picture keeps the shape that the engine gives it on this
 * screen, and a world narrower than 90 degrees is a zoom, which enlarges the view model as well. */
static float choose_fov(const float projection[16], float wanted)
{
    /* Tangents of half angles, across 4:3. An engine crops that picture or adds to its sides. */
    const float by_height = 1 / fabsf(projection[5]) / 0.75f, by_width = 1 / fabsf(projection[0]);
    const float unzoomed = fmaxf(fminf(by_height, by_width), 1);
    return 2 * atanf(by_height / unzoomed * tanf(wanted * RADIANS_IN_DEGREE / 2)) /
           RADIANS_IN_DEGREE;
}

static void move_into_model(mrw_camera *camera, const mrw_transform *placement)
{
    const mrw_camera world = *camera;
    for (int i = 0; i < 16; i++) {
        const int column = i / 4, row = i % 4;
        camera->view[i] = column == 3 ? world.view[i] : 0;
        for (int axis = 0; axis < 3; axis++)
            camera->view[i] += world.view[axis * 4 + row] * placement->rows[axis][column];
    }
}

void mrw_set_view_model_projection(mrw_interceptor *self)
{
    mrw_view_model *model = &self->view_model;
    mrw_restore_world_projection(self);
    model->fov = 0;
    if (model->wanted_fov == 0 || !mrw_set_up_engine_gl(self, NULL) ||
        !self->context.gl.MatrixMode || !self->context.gl.LoadMatrixf)
        return;
    model->camera = mrw_read_engine_camera(&self->context);
    model->fov = choose_fov(model->camera.projection, model->wanted_fov);
    const mrw_camera changed = mrw_camera_with_fov(&model->camera, model->fov);
    mrw_load_projection(&self->context, changed.projection);
    model->has_own_projection = true;
    move_into_model(&model->camera, self->engine->entity_transform());
}

void mrw_restore_world_projection(mrw_interceptor *self)
{
    if (self->view_model.has_own_projection && self->context.backend)
        mrw_load_projection(&self->context, self->view_model.camera.projection);
    self->view_model.has_own_projection = false;
}

/* A placement turns, mirrors and scales evenly, so its transpose all but undoes it. */
static mrw_vec3 match_fov(const mrw_view_model *model, const mrw_transform *placement,
                          mrw_vec3 point)
{
    const float(*rows)[4] = placement->rows;
    const float offset[3] = {point.x - rows[0][3], point.y - rows[1][3], point.z - rows[2][3]};
    const float squared_scale =
        rows[0][0] * rows[0][0] + rows[0][1] * rows[0][1] + rows[0][2] * rows[0][2];
    float values[3];
    for (int i = 0; i < 3; i++)
        values[i] = (rows[0][i] * offset[0] + rows[1][i] * offset[1] + rows[2][i] * offset[2]) /
                    squared_scale;
    const mrw_vec3 local = mrw_camera_match_fov(&model->camera, model->fov,
                                                (mrw_vec3){values[0], values[1], values[2]});
    for (int i = 0; i < 3; i++)
        values[i] = rows[i][0] * local.x + rows[i][1] * local.y + rows[i][2] * local.z + rows[i][3];
    return (mrw_vec3){values[0], values[1], values[2]};
}

void mrw_move_view_model_attachments(mrw_interceptor *self)
{
    if (self->view_model.fov == 0 || !self->draw.header)
        return;
    engine_entity *entity = self->engine->current_entity();
    if (entity != self->engine->view_entity())
        return;
    const int32_t room = sizeof entity->attachments / sizeof *entity->attachments;
    for (int32_t i = 0; i < self->draw.header->attachments.count && i < room; i++)
        entity->attachments[i] =
            match_fov(&self->view_model, self->engine->entity_transform(), entity->attachments[i]);
}
