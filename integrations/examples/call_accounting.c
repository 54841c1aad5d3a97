/* A test of what a frame sends to GL, on the mock: it needs no GPU, no driver and no window.
 *
 *     marrow-example-call-accounting trooper.mdl
 *
 * Put your own drawing code in draw_frame, and what it must cost in check_frame. */
#include <marrow/marrow.h>

#include <stdio.h>
#include <stdlib.h>

#define SQUAD 3

static mrw_error error;

static void check(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "Failed: %s\n", otherwise);
        exit(1);
    }
}

/* Entities 1 to 3, and then a translucent one. */
static void draw_frame(mrw_renderer *renderer, mrw_model_id model)
{
    check(mrw_begin_pass(renderer, &(mrw_pass_desc){0}, &error), error.message);
    for (uint32_t entity = 1; entity <= SQUAD; entity++)
        check(mrw_draw(renderer, &(mrw_draw_desc){.model = model, .entity = entity}, &error),
              error.message);
    mrw_draw_desc ghost = {.model = model, .render_mode = MRW_RENDER_TEXTURE, .render_amount = 128};
    check(mrw_draw(renderer, &ghost, &error), error.message);
    check(mrw_end_pass(renderer, &error), error.message);
}

static void check_frame(const mrw_mock *mock)
{
    const mrw_mock_totals *totals = mrw_mock_get_totals(mock);
    check(totals->multi_draws == 2, "the squad is not one draw call; has it an additive mesh?");
    check(totals->calls[MRW_COMMAND_WRITE_TEXTURE] == 0, "a warm frame uploads a skin");

    const mrw_mock_draw *squad = mrw_mock_get_draw(mock, 0), *ghost = mrw_mock_get_draw(mock, 1);
    uint32_t meshes = ghost->range_count;
    check(squad->range_count == SQUAD * meshes, "the squad has lost a mesh");
    for (uint32_t i = 0; i < squad->range_count; i++)
        check(squad->ranges[i].entity == 1 + i / meshes, "the squad is out of order");
    check(squad->blend == MRW_BLEND_OFF && ghost->blend == MRW_BLEND_ALPHA,
          "the blending is wrong");
    check(squad->end == MRW_END_RASTER_STATE, "something but the ghost ended the squad's call");
}

int main(int argc, char **argv)
{
    check(argc == 2, "name one model");
    mrw_mock *mock = mrw_mock_create(NULL);
    check(mock != NULL, "out of memory");
    mrw_renderer_desc desc = {.backend = mrw_mock_get_backend(mock)};
    mrw_renderer *renderer = mrw_renderer_create(&desc, &error);
    check(renderer != NULL, error.message);
    mrw_model_id model = mrw_model_load(renderer, argv[1], &error);
    check(!mrw_model_is_null(model), error.message);

    /* The first frame uploads the model and compiles programs, so count the second. */
    draw_frame(renderer, model);
    mrw_mock_clear(mock);
    draw_frame(renderer, model);

    /* The same on every system, so it can also be compared with a file. */
    const char *text = mrw_mock_print_draws(mock);
    check(text != NULL, "out of memory");
    fputs(text, stdout);
    check_frame(mock);

    /* A leak, a use after delete or a call with no context is a violation. */
    mrw_renderer_destroy(renderer);
    mrw_mock_check_leaks(mock);
    check(!mrw_mock_get_violation(mock), mrw_mock_get_violation(mock));
    mrw_mock_destroy(mock);
    printf("%d models took one draw call.\n", SQUAD);
    return 0;
}
