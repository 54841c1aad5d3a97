#include "addons/diagnostics/output.h"
#include "addons/diagnostics/phases.h"
#include "core/base/base.h"

static bool check_stopped(const mrw_phases *phases, mrw_error *error)
{
    return phases->status.state != MRW_PHASES_RECORDING ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "it is still recording; call mrw_phases_stop first");
}

static void put_microseconds(mrw_output *output, const char *label, uint64_t nanoseconds)
{
    mrw_put_decimal(output, label, (double)nanoseconds / 1000, 3);
}

static void put_row(mrw_output *output, uint32_t id, const mrw_phases_row *row)
{
    const mrw_phases_view *view = &row->view;
    mrw_put_count(output, "", id);
    mrw_put_count(output, ",", view->host_frame);
    mrw_put_count(output, ",", view->render_frame);
    mrw_put_count(output, ",", view->output);
    mrw_put_integer(output, ",", view->in_demo ? (int64_t)view->demo_frame : -1);
    mrw_put_decimal(output, ",", view->time, 6);
    mrw_put_decimal(output, ",", view->previous_time, 6);
    put_microseconds(output, ",", row->view_ns);
    put_microseconds(output, ",", row->interval_ns);
    put_microseconds(output, ",", row->phase_ns[MRW_PHASE_OPAQUE]);
    put_microseconds(output, ",", row->phase_ns[MRW_PHASE_TRANSPARENT]);
    put_microseconds(output, ",", row->phase_ns[MRW_PHASE_WORLD]);
    mrw_put_count(output, ",", row->counters[MRW_COUNTER_PACKETS]);
    mrw_put_count(output, ",", row->counters[MRW_COUNTER_DRAWS]);
    mrw_put_count(output, ",", row->counters[MRW_COUNTER_MESHES]);
    mrw_put_count(output, ",", row->counters[MRW_COUNTER_TRIANGLES]);
    mrw_put_count(output, ",", row->complete);
    mrw_put_count(output, ",", row->counters[MRW_COUNTER_DRAW_CALLS]);
    mrw_put_count(output, ",", row->counters[MRW_COUNTER_TRIANGLES_SUBMITTED]);
    mrw_put(output, "\n");
}

bool mrw_phases_write_csv(const mrw_phases *phases, mrw_writer writer, mrw_error *error)
{
    if (!check_stopped(phases, error))
        return false;
    mrw_output output = {.writer = writer};
    mrw_put(&output, "view_id,host_frame,render_frame,output_id,demo_frame,client_time,"
                     "old_client_time,view_cpu_us,frame_interval_us,opaque_cpu_us,"
                     "transparent_cpu_us,world_cpu_us,packets,draws,meshes,triangles,complete,"
                     "physical_draws,submitted_triangles\n");
    for (uint32_t i = 0; i < phases->status.views && !output.failed; i++)
        put_row(&output, i, &phases->rows[i]);
    return mrw_output_finish(&output, error);
}

static void put_totals(mrw_output *output, const mrw_phases *phases)
{
    uint64_t view_ns = 0, counters[MRW_COUNTER_COUNT] = {0};
    for (uint32_t i = 0; i < phases->status.views; i++) {
        const mrw_phases_row *row = &phases->rows[i];
        /* It is already in its parent's numbers. */
        if (row->nested)
            continue;
        view_ns += row->view_ns;
        for (int counter = 0; counter < MRW_COUNTER_COUNT; counter++)
            counters[counter] += row->counters[counter];
    }
    put_microseconds(output, ",\n  \"totals\": {\n    \"view_cpu_us\": ", view_ns);
    put_microseconds(output, ",\n    \"capture_cpu_us\": ", counters[MRW_COUNTER_CAPTURE_NS]);
    put_microseconds(output, ",\n    \"submit_cpu_us\": ", counters[MRW_COUNTER_SUBMIT_NS]);
    mrw_put_count(output, ",\n    \"runs\": ", counters[MRW_COUNTER_RUNS]);
    put_microseconds(output, ",\n    \"gpu_us\": ", counters[MRW_COUNTER_GPU_NS]);
    mrw_put_count(output, ",\n    \"gpu_runs\": ", counters[MRW_COUNTER_GPU_RUNS]);
    mrw_put(output, "\n  }");
}

static void put_settings(mrw_output *output, const mrw_phases_desc *desc)
{
    mrw_put(output, ",\n  \"settings\": {");
    for (size_t i = 0; i < desc->setting_count; i++) {
        mrw_put_json(output, i > 0 ? ",\n    " : "\n    ", desc->settings[i].name);
        mrw_put_json(output, ": ", desc->settings[i].value);
    }
    mrw_put(output, desc->setting_count > 0 ? "\n  }" : "}");
}

bool mrw_phases_write_metadata(const mrw_phases *phases, mrw_writer writer, mrw_error *error)
{
    if (!check_stopped(phases, error))
        return false;
    const mrw_phases_status *status = &phases->status;
    bool overflow =
        status->state == MRW_PHASES_TOO_MANY_VIEWS || status->state == MRW_PHASES_TOO_DEEP;
    mrw_output output = {.writer = writer};
    mrw_put_json(&output, "{\n  \"schema\": 2,\n  \"marrow\": ", mrw_version());
    mrw_put_json(&output, ",\n  \"state\": ", mrw_phases_state_name(status->state));
    mrw_put(&output, overflow ? ",\n  \"overflow\": true" : ",\n  \"overflow\": false");
    mrw_put_count(&output, ",\n  \"views\": ", status->views);
    mrw_put_count(&output, ",\n  \"complete_views\": ", status->complete_views);
    if (phases->desc.has_range) {
        mrw_put_count(&output, ",\n  \"first_demo_frame\": ", phases->desc.first_demo_frame);
        mrw_put_count(&output, ",\n  \"last_demo_frame\": ", phases->desc.last_demo_frame);
    }
    put_totals(&output, phases);
    put_settings(&output, &phases->desc);
    mrw_put(&output, "\n}\n");
    return mrw_output_finish(&output, error);
}
