// ingot compile: reads the settings, names an artifact for each source, skips those that are up to date, and has
// compile/schedule.c run a worker process for each of the rest.
#include <math.h>
#include <string.h>

#include "base/platform.h"
#include "compile/worker.h"
#include "ingot/writer.h"
#include "publish.h"

enum {
    DEFAULT_SECONDS = 600,
    MOST_WORKERS = 256
};

// 0 if it was not given.
static double read_seconds(const cli_call *call) {
    const char *text = cli_value(call, "--max-seconds");
    if (text && strcmp(text, "none") == 0) return INFINITY;
    double seconds = cli_number(call, "--max-seconds", 0);
    if (text && seconds <= 0) cli_usage_error(call, "--max-seconds must be above 0, or 'none'.");
    return seconds;
}

static bool read_settings(const cli_call *call, compile_settings *settings) {
    *settings = (compile_settings){
        .load = call->load,
        .compile = {.output_bytes = cli_limit(call, "--max-output-bytes"),
                    .process = &call->process,
                    .deny_warnings = cli_flag(call, "--deny-warnings"),
                    .compress = cli_flag(call, "--compress") || cli_flag(call, "--ship")},
        .seconds = read_seconds(call),
        .worker_count = cli_integer(call, "--jobs", 0, 1, MOST_WORKERS),
        .is_folder = cli_is_folder(call->operands[0]),
        .force = cli_flag(call, "--force"),
        .json = cli_flag(call, "--json"),
    };
    const char *budget = cli_value(call, "--budget");
    if (budget && !compile_apply_budget(settings, budget)) return false;
    if (settings->seconds == 0) settings->seconds = DEFAULT_SECONDS;
    return true;
}

static void share_processors(compile_settings *settings, size_t file_count) {
    uint32_t threads = settings->load.host.thread_count;
    if (!threads) threads = ingot__os_processor_count();
    uint32_t workers = settings->worker_count;
    // Models that share a material's name share its file, and one worker makes it plain which of them writes it.
    const ingot_process_options *steps = settings->compile.process;
    if (!workers) workers = steps->materials && !steps->materials_per_model ? 1 : threads;
    if (workers > file_count) workers = file_count ? (uint32_t)file_count : 1;
    settings->worker_count = workers < MOST_RUNNING_WORKERS ? workers : MOST_RUNNING_WORKERS;
    settings->load.host.thread_count = threads > workers ? threads / workers : 1;
}

static int compare_outputs(const void *left, const void *right) {
    const compile_unit *a = *(compile_unit *const *)left, *b = *(compile_unit *const *)right;
    int order = cli_compare_ignoring_case(a->output, b->output);
    return order ? order : strcmp(a->source, b->source);
}

// Letter case does not tell names apart, because on many systems it would not.
static void refuse_clashes(compile_unit *units, size_t count) {
    compile_unit **sorted = cli_allocate(count + 1, sizeof *sorted);
    for (size_t i = 0; i < count; i++) sorted[i] = &units[i];
    qsort((void *)sorted, count, sizeof *sorted, compare_outputs);
    for (size_t i = 1; i < count; i++) {
        if (cli_compare_ignoring_case(sorted[i - 1]->output, sorted[i]->output) != 0) continue;
        for (size_t own = i - 1, other = i; own <= i; own++, other--) {
            compile_refuse(sorted[own], INGOT_ERROR_FILE, "it and \"%.300s\" would both become \"%.300s\"; rename one",
                           sorted[other]->source, sorted[own]->output);
        }
    }
    free((void *)sorted);
}

static void refuse_own_inputs(const compile_settings *settings, compile_unit *unit) {
    if (cli_is_same_file(unit->source, unit->output))
        compile_refuse(unit, INGOT_ERROR_FILE, "the output is the source itself; choose another name");
    if (settings->budget_file && cli_is_same_file(settings->budget_file, unit->output))
        compile_refuse(unit, INGOT_ERROR_FILE, "the output is the budget file; choose another name");
}

// An artifact opens under any name, but other programs would take it for what the name says.
static void warn_of_misleading_name(const char *output) {
    static const char *const extensions[] = {".glb", ".gltf", ".vrm", ".obj", ".cnj", ".cnb", ".xnb", ".fbx"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (!cli_has_extension(output, extensions[i])) continue;
        cli_text(stderr, CLI_YELLOW, "warning  ");
        cli_line(stderr, CLI_PLAIN,
                 "%s is an ingot artifact, whatever its name says; for other formats, use 'ingot export'", output);
    }
}

static void clear_litter(const compile_settings *settings, const char *target, const compile_unit *units,
                         size_t count) {
    if (settings->compile.process->materials) ingot_output_clear_litter(settings->compile.process->materials);
    if (settings->is_folder) ingot_output_clear_litter(target);
    char *cleared = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *slash = strrchr(units[i].output, '/');
        char *folder = cli_format("%.*s.", slash ? (int)(slash + 1 - units[i].output) : 0, units[i].output);
        if (!cleared || strcmp(folder, cleared) != 0) ingot_output_clear_litter(folder);
        free(cleared);
        cleared = folder;
    }
    free(cleared);
}

// Models that watch the folder that they are written to would otherwise put each other out of date in every build.
static void skip_if_only_folder_changed(const compile_settings *settings, compile_unit *unit) {
    if (unit->status != COMPILE_PENDING) return;
    bool is_current = compile_check(settings, unit, unit->output) == INGOT_ARTIFACT_CURRENT;
    if (is_current && compile_watches_folder(unit)) unit->status = COMPILE_UP_TO_DATE;
}

static const char *const status_names[] = {
    [COMPILE_DONE] = "compiled", [COMPILE_UP_TO_DATE] = "up-to-date", [COMPILE_FAILED] = "failed"};

static bool has_warnings(const compile_unit *unit) {
    return unit->status == COMPILE_DONE && unit->warnings.count;
}

static void report(const compile_settings *settings, const compile_unit *unit) {
    if (unit->status == COMPILE_FAILED) cli_print_error(unit->source, &unit->error);
    if (unit->status == COMPILE_DONE) warn_of_misleading_name(unit->output);
    if (has_warnings(unit)) {
        cli_print_verdict(stderr, unit->source, &unit->warnings);
        cli_print_advice(unit->source, &unit->warnings);
    }
    bool has_sizes = unit->status == COMPILE_DONE && settings->compile.compress;
    if (has_sizes && !settings->json && !settings->is_folder) print_sizes(&unit->sizes, "records");
    if (!settings->json) return;
    cli_progress_clear();
    ingot_writer out;
    ingot_writer_start(&out, cli_stream_sink(stdout), 0);
    ingot_write_begin_object(&out, NULL);
    ingot_write_string(&out, "file", unit->source);
    ingot_write_string(&out, "output", unit->output);
    ingot_write_string(&out, "status", status_names[unit->status]);
    if (unit->status == COMPILE_FAILED) {
        cli_write_error(&out, "error", &unit->error);
    } else {
        ingot_write_hex(&out, "identity", unit->identity.digest, sizeof unit->identity.digest);
    }
    if (unit->status == COMPILE_DONE) cli_write_warnings(&out, &unit->warnings);
    if (has_sizes) {
        ingot_write_unsigned(&out, "source_bytes", unit->sizes.source_bytes);
        ingot_write_unsigned(&out, "output_bytes", unit->sizes.output_bytes);
    }
    ingot_write_end_object(&out);
    ingot_writer_finish(&out, NULL);
}

// `sizes` is of those that were compiled.
static void summarize(const compile_settings *settings, const size_t *counts, size_t warned, const size_table *sizes) {
    if (!settings->json) {
        if (sizes->output_bytes)
            cli_line(stdout, CLI_PLAIN, "%s became %s", cli_size(sizes->source_bytes).text,
                     cli_size(sizes->output_bytes).text);
        cli_line(stdout,
                 counts[COMPILE_FAILED] ? CLI_RED
                 : warned               ? CLI_YELLOW
                                        : CLI_GREEN,
                 "%zu compiled (%zu with warnings), %zu up to date, %zu failed", counts[COMPILE_DONE], warned,
                 counts[COMPILE_UP_TO_DATE], counts[COMPILE_FAILED]);
        return;
    }
    printf("{\"summary\":{\"compiled\":%zu,\"with_warnings\":%zu,\"up_to_date\":%zu,\"failed\":%zu}}\n",
           counts[COMPILE_DONE], warned, counts[COMPILE_UP_TO_DATE], counts[COMPILE_FAILED]);
}

static int run(const cli_call *call) {
    const char *target = cli_required_value(call, "--output"), *depfile = cli_value(call, "--depfile");
    if (!*target) cli_usage_error(call, "--output needs a name.");
    compile_settings settings;
    if (!read_settings(call, &settings)) return CLI_FAILED;
    worker_take_over(&settings);

    cli_files files = {0};
    bool good = cli_find_files(&files, call->operands[0], CLI_SOURCES);
    if (files.count == 0) return good ? cli_fail("%s has no .gltf, .glb or .vrm file.", call->operands[0]) : CLI_FAILED;
    bool into_folder = settings.is_folder || cli_is_folder(target) || target[strlen(target) - 1] == '/';
    compile_unit *units = cli_allocate(files.count + 1, sizeof *units);
    for (size_t i = 0; i < files.count; i++) {
        units[i].source = files.items[i].path;
        units[i].output =
            into_folder ? cli_output_in(target, files.items[i].relative, ".ingot") : cli_format("%s", target);
        refuse_own_inputs(&settings, &units[i]);
    }
    refuse_clashes(units, files.count);
    clear_litter(&settings, target, units, files.count);
    share_processors(&settings, files.count);
    if (settings.is_folder && !settings.force) compile_find_up_to_date(&settings, units, files.count);
    for (size_t i = 0; depfile && settings.force && i < files.count; i++)
        skip_if_only_folder_changed(&settings, &units[i]);
    compile_units(&settings, units, files.count, report);

    size_t counts[COMPILE_FAILED + 1] = {0}, warned = 0;
    size_table total = {0};
    for (size_t i = 0; i < files.count; i++) {
        counts[units[i].status]++;
        warned += has_warnings(&units[i]);
        if (units[i].status != COMPILE_DONE) continue;
        total.source_bytes += units[i].sizes.source_bytes;
        total.output_bytes += units[i].sizes.output_bytes;
    }
    if (settings.is_folder) summarize(&settings, counts, warned, &total);
    if (depfile && (settings.is_folder || !counts[COMPILE_FAILED])) {
        good &= compile_write_depfile(depfile, &settings, units, files.count);
    }
    for (size_t i = 0; i < files.count; i++) {
        compile_forget_dependencies(&units[i]);
        free(units[i].output);
    }
    free(units);
    cli_free_files(&files);
    return good && !counts[COMPILE_FAILED] ? CLI_DONE : CLI_FAILED;
}

static const cli_option options[] = {
    {"--output", "PATH", "The artifact to write, or the folder to write into.", 'o'},
    {"--force", NULL, "Replace any existing file, and compile also what is up to date.", 'f'},
    {"--compress", NULL, "Compress geometry, keys and records without loss, and print the sizes.", 0},
    {"--ship", NULL, "Make the artifact small: --prune --optimize --quantize --reduce-keys --compress.", 0},
    {"--deny-warnings", NULL, "Fail a file whose import has a warning.", 0},
    {"--budget", "FILE",
     "Limits from a JSON object, or the preset `upload`. Its keys are output_bytes, seconds, self_contained, and the "
     "names in 'ingot help limits' without --max-, such as input_bytes or input-bytes. The options win over it. "
     "Keys that only audit checks get a warning.",
     0},
    {"--max-output-bytes", "N", "Refuse to write a larger artifact.", 0},
    {"--max-seconds", "S", "The deadline for each file, or 'none'. Default: 600.", 0},
    {"--depfile", "FILE", "Write the files that each artifact depends on, for Make or Ninja.", 0},
    {"--jobs", "N", "Compile N files at once. Default: one for each thread, or 1 with --materials.", 'j'},
    {"--json", NULL, "Print a line of JSON for each file, and for a folder a last one with the summary.", 0},
    {0}};

const cli_command command_compile = {
    .name = "compile",
    .usage = "FILE -o OUT.ingot\nDIR -o DIR",
    .summary = "Compile models to artifacts that open at once",
    .description =
        "Imports a model and writes it as an artifact, which every command and ingot_load_file open as the same model. "
        "An artifact appears whole or not at all. The codes of its warnings go to standard error.\n"
        "For a folder, it compiles every model below it, skips what is up to date, replaces stale artifacts and goes "
        "on past bad files.\n"
        "Each file is compiled in a worker process with a memory cap and a deadline. These are resource limits, not a "
        "sandbox.",
    .examples = "ingot compile fox.glb -o fox.ingot\n"
                "ingot compile art -o build/art --optimize --lods 3\n"
                "ingot compile art -o ship/art --ship\n"
                "ingot compile upload.glb -o upload.ingot --budget upload",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .imports = true,
    .processes = true,
    .run = run,
};
