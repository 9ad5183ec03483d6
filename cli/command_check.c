// ingot check: imports many files, with a verdict for each.
#include "cli.h"

enum {
    LISTED_WARNINGS = 5
};

static void print_line(const char *path, const ingot_model *model, const ingot_error *error) {
    if (!model) {
        cli_text(stdout, CLI_RED, "refused  ");
        cli_text(stdout, CLI_PLAIN, "%s: ", path);
        cli_print_cause(stdout, error);
        return;
    }
    const ingot_report *report = &model->report;
    cli_text(stdout, report->warning_count ? CLI_YELLOW : CLI_GREEN, "%-9s", report->warning_count ? "warning" : "ok");
    cli_text(stdout, CLI_PLAIN, "%s", path);
    for (uint32_t i = 0; i < report->warning_count && i < LISTED_WARNINGS; i++)
        cli_text(stdout, CLI_DIM, "%s%s", i ? ", " : ": ", report->entries[i].code);
    if (report->warning_count > LISTED_WARNINGS)
        cli_text(stdout, CLI_DIM, " and %s more", cli_count(report->warning_count - LISTED_WARNINGS).text);
    putchar('\n');
}

static void print_json(const char *path, const ingot_model *model, const ingot_error *error) {
    ingot_writer writer;
    ingot_writer_start(&writer, cli_stream_sink(stdout), 0);
    ingot_write_begin_object(&writer, NULL);
    ingot_write_string(&writer, "file", path);
    ingot_write_bool(&writer, "ok", model != NULL);
    if (model) {
        cli_write_hash(&writer, "hash", model);
        ingot_write_unsigned(&writer, "warnings", model->report.warning_count);
        cli_write_report(&writer, "report", &model->report);
    } else {
        cli_write_error(&writer, "error", error);
    }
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
        bool has_warnings = model && model->report.warning_count;
        refused += !model;
        warned += has_warnings;
        if (!model || has_warnings || !is_quiet) (as_json ? print_json : print_line)(path, model, &error);
        ingot_free(model);
    }
    fflush(stdout);
    if (files->count > 1 && !as_json)
        cli_line(stderr, CLI_BOLD, "%s files: %s ok, %s with warnings, %s refused", cli_count(files->count).text,
                 cli_count(files->count - warned - refused).text, cli_count(warned).text, cli_count(refused).text);
    return refused;
}

static int run(const cli_call *call) {
    int status = CLI_DONE;
    cli_files files = {0};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        size_t before = files.count;
        if (!cli_find_files(&files, call->operands[i], CLI_SOURCES | CLI_ARTIFACTS))
            status = CLI_FAILED;
        else if (files.count == before)
            status = cli_fail("%s has no .gltf, .glb, .vrm or .ingot file.", call->operands[i]);
    }
    if (check_files(call, &files)) status = CLI_FAILED;
    cli_free_files(&files);
    return status;
}

const cli_command command_check = {
    .name = "check",
    .usage = "PATH... [--json] [--quiet]",
    .summary = "Import files or whole folders, with a verdict for each",
    .description =
        "Each file gets a line: ok; warning, with the codes of what was repaired or lost, which 'ingot info' explains; "
        "or refused, with the place and the cause. The exit status is 1 if any file is refused or a folder has none. "
        "With --strict, every breach of the specification is a refusal.\n"
        "A folder is searched at any depth for .gltf, .glb, .vrm and .ingot files. Hidden entries and links to folders "
        "are passed over.",
    .examples = "ingot check assets/\n"
                "ingot check --strict --quiet assets/ hero.glb\n"
                "ingot check --json assets/ | jq -r 'select(.ok | not) | .file'",
    .options = (const cli_option[]){{"--json", NULL,
                                     "Print a line of JSON for each file: its hash and report, or its error.", 0},
                                    {"--quiet", NULL, "Leave out the files that have no warnings.", 'q'},
                                    {0}},
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .imports = true,
    .run = run,
};
