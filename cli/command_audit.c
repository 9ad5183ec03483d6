// ingot audit: a row for each model of a library. Only the table keeps its rows, to sort them; the other forms write
// each batch and forget it.
#include "audit/audit.h"
#include "base/job.h"
#include "base/platform.h"
#include "system.h"

enum {
    MOST_JOBS = 64,
    FILES_PER_JOB = 64  // In one batch. The more, the less time is lost waiting for its last file.
};

typedef enum form {
    FORM_TABLE,
    FORM_JSON,
    FORM_CSV,
    FORM_HTML
} form;

typedef struct audit {
    form output;
    cli_files files;
    ingot_load_options load;
    audit_budget *budget;
    audit_page *page;
    uint32_t job_count;
    size_t first, batch_size;  // Which files are being examined.
    audit_row *batch;          // Their rows.
    size_t verdicts[AUDIT_VERDICT_COUNT];
} audit;

static form read_form(const cli_call *call) {
    bool json = cli_flag(call, "--json"), csv = cli_flag(call, "--csv"), html = cli_flag(call, "--html");
    if (json + csv + html > 1) cli_usage_error(call, "choose one of --json, --csv and --html.");
    if (json + csv + html && cli_flag(call, "--sort")) cli_usage_error(call, "--sort is only for the table.");
    if (!html && cli_flag(call, "--no-pictures")) cli_usage_error(call, "--no-pictures needs --html.");
    if (html) cli_required_value(call, "--html");
    return json ? FORM_JSON : csv ? FORM_CSV : html ? FORM_HTML : FORM_TABLE;
}

static bool goes_on(void *user, const char *stage, float fraction) {
    (void)user, (void)stage, (void)fraction;
    return !cli_is_interrupted();
}

static void share_threads(audit *state) {
    uint32_t threads = state->load.host.thread_count ? state->load.host.thread_count : ingot__os_processor_count();
    if (!state->job_count) state->job_count = MIN(threads, (uint32_t)MOST_JOBS);
    state->job_count = (uint32_t)MIN(state->job_count, state->files.count);
    state->load.host.thread_count = MAX(threads / state->job_count, 1);
    if (state->output == FORM_HTML) state->load.host.progress = (ingot_progress){goes_on, NULL};
}

static bool examine(job *work, void *context, size_t index) {
    (void)work;
    const audit *state = context;
    state->batch[index] = audit_examine(state->files.items[state->first + index].path, &state->load, state->budget,
                                        state->output == FORM_JSON || state->output == FORM_HTML);
    return true;
}

static void show_progress(const audit *state, double done) {
    char label[64];
    snprintf(label, sizeof label, "%.0f of %zu", done, state->files.count);
    cli_progress(label, done / (double)state->files.count);
}

// A page takes far longer to draw a batch than to examine it, so there the bar follows the drawing.
static bool show_batch(void *user, const char *stage, float fraction) {
    (void)stage;
    const audit *state = user;
    show_progress(state, (double)state->first + (state->page ? 0 : fraction * (double)state->batch_size));
    return true;
}

static void take_batch(audit *state) {
    cli_progress_clear();
    for (size_t i = 0; i < state->batch_size; i++) {
        audit_row *row = &state->batch[i];
        state->verdicts[row->verdict]++;
        if (state->output == FORM_JSON) fputs(row->json, stdout);
        if (state->output == FORM_CSV) audit_print_csv_row(row);
        if (state->output == FORM_HTML && !cli_is_interrupted()) {
            show_progress(state, (double)(state->first + i));
            audit_add_to_page(state->page, row);
        }
        if (state->output != FORM_TABLE) audit_free_row(row);
    }
}

static void examine_all(audit *state, uint32_t sort_key) {
    size_t count = state->files.count, most = MIN((size_t)state->job_count * FILES_PER_JOB, count);
    bool keeps_rows = state->output == FORM_TABLE;
    audit_row *rows = cli_allocate(keeps_rows ? count : most, sizeof *rows);
    job_root root;
    job *work =
        ingot__job_start(&root, &(ingot_host){.thread_count = state->job_count, .progress = {show_batch, state}}, NULL);
    for (; state->first < count && !cli_is_interrupted() && !cli_flush(); state->first += most) {
        state->batch_size = MIN(most, count - state->first);
        state->batch = keeps_rows ? rows + state->first : rows;
        // No task fails and nothing cancels, so only memory can run out, which ends the program as everywhere else.
        if (!ingot__job_stage(work, "audit") || !ingot__parallel(work, state->batch_size, examine, state))
            exit(cli_fail("%s", work->error->message));
        take_batch(state);
    }
    ingot__job_finish(work);
    if (keeps_rows) audit_print_table(rows, count, sort_key);
    for (size_t i = 0; keeps_rows && i < count; i++) audit_free_row(&rows[i]);
    free(rows);
}

static void summarize(const audit *state) {
    const size_t *verdicts = state->verdicts;
    if (cli_flush() || state->files.count < 2 || state->output == FORM_JSON || state->output == FORM_CSV) return;
    cli_text(stderr, CLI_BOLD, "%s files: %s ok, %s with warnings, ", cli_count(state->files.count).text,
             cli_count(verdicts[AUDIT_OK]).text, cli_count(verdicts[AUDIT_WARNING]).text);
    if (state->budget) cli_text(stderr, CLI_BOLD, "%s over budget, ", cli_count(verdicts[AUDIT_OVER_BUDGET]).text);
    cli_line(stderr, CLI_BOLD, "%s refused", cli_count(verdicts[AUDIT_REFUSED]).text);
}

static bool run_audit(audit *state, const cli_call *call, uint32_t sort_key) {
    share_threads(state);
    cli_keep_freed_memory();
    if (state->output == FORM_HTML && !(state->page = audit_open_page(call, cli_value(call, "--html")))) return false;
    if (state->output == FORM_CSV) audit_print_csv_header();
    examine_all(state, sort_key);
    if (state->page && !audit_close_page(state->page)) return false;
    summarize(state);
    return !state->verdicts[AUDIT_OVER_BUDGET] && !state->verdicts[AUDIT_REFUSED];
}

static int run(const cli_call *call) {
    audit state = {
        .output = read_form(call), .load = call->load, .job_count = cli_integer(call, "--jobs", 0, 1, MOST_JOBS)};
    uint32_t sort_key = cli_choice(call, "--sort", 0);
    const char *budget = cli_value(call, "--budget");
    if (budget && !(state.budget = audit_read_budget(budget))) return CLI_FAILED;
    if (state.load.skip_images) {
        cli_text(stderr, CLI_YELLOW, "warning  ");
        cli_line(stderr, CLI_PLAIN, "with --skip-images, no texture counts towards GPU memory or a budget");
    }
    bool is_good = cli_find_models(&state.files, call);
    if (state.files.count) is_good &= run_audit(&state, call, sort_key);
    cli_free_files(&state.files);
    free(state.budget);
    return is_good ? CLI_DONE : CLI_FAILED;
}

const cli_command command_audit = {
    .name = "audit",
    .usage = "PATH... [--json | --csv | --html DIR] [--budget FILE]",
    .summary = "Weigh a library of models: a row for each, with its costs and licence",
    .description =
        "Imports each file, as check does, and shows its verdict, estimated GPU memory, file size, triangles, "
        "vertices, draw calls, materials, joints, clips, largest texture and size in metres, with its generator, and "
        "its author and licence where it carries them. The table has the heaviest first; the other forms are in the "
        "order of the paths.\n"
        "With --budget it lists every breach, with what to reduce and the option of export or compile that does it. "
        "The exit status is 1 if any file is refused or over budget, or a folder has none.",
    .examples = "ingot audit assets/ --sort triangles\n"
                "ingot audit assets/ --budget mobile.json --html audit/\n"
                "ingot audit assets/ --json | jq -r 'select(.license == \"\") | .file'",
    .options =
        (const cli_option[]){
            {"--json", NULL, "Print a line of JSON for each file, with its report.", 0},
            {"--csv", NULL, "Print a table for a spreadsheet.", 0},
            {"--html", "DIR", "Write index.html there: a page with thumbnails that needs no server and no network.", 0},
            {"--no-pictures", NULL, "Leave the thumbnails out of the page.", 0},
            {"--sort", AUDIT_SORT_KEYS, "What orders the table. Default: gpu.", 0},
            {"--budget", "FILE",
             "A budget as for compile, or the preset `upload`. It may also have file_bytes, triangles, draw_calls, "
             "joints, clips, texture_size, geometry_bytes, texture_bytes and gpu_bytes.",
             0},
            {"--jobs", "N", "Load N files at once. Default: one for each thread.", 'j'},
            {0}},
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .imports = true,
    .draws = true,
    .run = run,
};
