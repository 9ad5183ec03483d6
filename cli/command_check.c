// ingot check: imports many files, with a verdict for each.
#include "cli.h"
#include "undecodable.h"
#include "warnings.h"

static void print_line(const char *path, const ingot_report *report, const ingot_error *error) {
    if (error->code != INGOT_OK) {
        cli_text(stdout, CLI_RED, "refused  ");
        cli_text(stdout, CLI_PLAIN, "%s: ", path);
        cli_print_cause(stdout, error);
        return;
    }
    cli_warnings warnings;
    cli_list_warnings(&warnings, report);
    cli_print_verdict(stdout, path, &warnings);
}

static void deny(ingot_error *error, const ingot_report_entry *warning) {
    *error = (ingot_error){.code = INGOT_ERROR_STRICT};
    snprintf(error->location, sizeof error->location, "%s", warning->subject);
    snprintf(error->message, sizeof error->message, "refused by --deny-warnings. %s: %s", warning->code,
             warning->message);
}

static void print_json(const char *path, const ingot_model *model, const ingot_report *report,
                       const ingot_error *error) {
    ingot_writer writer;
    ingot_writer_start(&writer, cli_stream_sink(stdout), 0);
    ingot_write_begin_object(&writer, NULL);
    ingot_write_string(&writer, "file", path);
    ingot_write_bool(&writer, "ok", error->code == INGOT_OK);
    if (model) {
        cli_write_hash(&writer, "hash", model);
        cli_warnings warnings;
        cli_list_warnings(&warnings, report);
        cli_write_warnings(&writer, &warnings);
        cli_write_report(&writer, "report", report);
    }
    if (error->code != INGOT_OK) cli_write_error(&writer, "error", error);
    ingot_write_end_object(&writer);
    cli_progress_clear();
    ingot_writer_finish(&writer, NULL);
}

// Returns the number refused.
static size_t check_files(const cli_call *call, const cli_files *files) {
    bool as_json = cli_flag(call, "--json"), is_quiet = cli_flag(call, "--quiet");
    size_t refused = 0, warned = 0;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].path;
        cli_progress(path, (double)i / (double)files->count);
        ingot_error error;
        const ingot_model *model = ingot_load_file(path, &call->load, &error);
        cli_decode_report checked = {.report = model ? model->report : (ingot_report){0}};
        if (model && cli_flag(call, "--decode-images"))
            cli_report_undecodable_images(&checked, model, &call->load, &error);
        bool has_warnings = error.code == INGOT_OK && checked.report.warning_count;
        if (has_warnings && cli_flag(call, "--deny-warnings")) deny(&error, checked.report.entries);
        bool is_refused = error.code != INGOT_OK;
        refused += is_refused;
        warned += has_warnings && !is_refused;
        bool is_shown = is_refused || has_warnings || !is_quiet;
        if (is_shown && as_json) print_json(path, model, &checked.report, &error);
        if (is_shown && !as_json) print_line(path, &checked.report, &error);
        cli_free_decode_report(&checked);
        ingot_free(model);
    }
    cli_flush();
    if (files->count > 1 && !as_json)
        cli_line(stderr, CLI_BOLD, "%s files: %s ok, %s with warnings, %s refused", cli_count(files->count).text,
                 cli_count(files->count - warned - refused).text, cli_count(warned).text, cli_count(refused).text);
    return refused;
}

static int run(const cli_call *call) {
    if (cli_flag(call, "--decode-images") && call->load.skip_images)
        cli_usage_error(call, "--skip-images leaves nothing for --decode-images");
    cli_files files = {0};
    int status = cli_find_models(&files, call) ? CLI_DONE : CLI_FAILED;
    if (check_files(call, &files)) status = CLI_FAILED;
    cli_free_files(&files);
    return status;
}

const cli_command command_check = {
    .name = "check",
    .usage = "PATH... [--json] [--quiet] [--deny-warnings] [--decode-images]",
    .summary = "Import files or whole folders, with a verdict for each",
    .description =
        "Each file gets a line: ok; warning, with the codes of what was repaired or lost and the names of unsupported "
        "extensions, which 'ingot info' explains; "
        "or refused, with the place and the cause. The exit status is 1 if any file is refused or a folder has none. "
        "With --strict, every breach of the specification is a refusal.\n"
        "A folder is searched at any depth for .gltf, .glb, .vrm, .cnj and .ingot files. Hidden entries and links to "
        "folders are passed over. A CNJ clip is checked alone, and again with each Model that lists it.",
    .examples = "ingot check assets/\n"
                "ingot check --strict --quiet assets/ hero.glb\n"
                "ingot check --json assets/ | jq -r 'select(.ok | not) | .file'",
    .options =
        (const cli_option[]){
            {"--json", NULL, "Print a line of JSON for each file: its hash and report, or its error.", 0},
            {"--quiet", NULL, "Leave out the files that have no warnings.", 'q'},
            {"--deny-warnings", NULL, "Refuse a file that has a warning.", 0},
            {"--decode-images", NULL,
             "Also decode every image in use. One that fails is the warning image-undecodable.", 0},
            {0}},
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .imports = true,
    .run = run,
};
