/* A test of what a frame costs, on the mock: it needs no GPU, no driver and no window.
 *
 *     marrow-example-call-accounting trooper.mdl
 *
 * Put your own drawing code in draw_frame, and your own budget in main. */
#include <marrow/marrow.h>

#include <stdio.h>
#include <stdlib.h>

#define CROWD 100

static mrw_error error;

static void check(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "Failed: %s\n", otherwise);
        exit(1);
    }
}

static void draw_frame(mrw_renderer *renderer, mrw_model_id model)
{
    check(mrw_begin_pass(renderer, &(mrw_pass_desc){0}, &error), error.message);
    for (int i = 0; i < CROWD; i++) {
        mrw_draw_desc draw = {.model = model, .team_colors = {.top = i % 2 ? 0 : 170}};
        check(mrw_draw(renderer, &draw, &error), error.message);
    }
    check(mrw_end_pass(renderer, &error), error.message);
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

    const mrw_mock_record *record;
    for (size_t i = 0; (record = mrw_mock_get_record(mock, i)); i++)
        puts(mrw_command_name(record->command));

    const mrw_mock_totals *totals = mrw_mock_get_totals(mock);
    check(totals->draw_calls == 1, "the crowd is not one draw call; has it an additive mesh?");
    check(totals->calls[MRW_COMMAND_SAVE_STATE] == 1, "the host's state is not saved just once");
    check(totals->calls[MRW_COMMAND_WRITE_TEXTURE] == 0, "a warm frame uploads a skin");

    /* A leak, a use after delete or a call with no context is a violation. */
    mrw_renderer_destroy(renderer);
    mrw_mock_check_leaks(mock);
    check(!mrw_mock_get_violation(mock), mrw_mock_get_violation(mock));
    mrw_mock_destroy(mock);
    printf("%d models took one draw call.\n", CROWD);
    return 0;
}
