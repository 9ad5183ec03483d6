// ingot bench: how long a file takes to load, and where the time goes.
#include <string.h>

#include "base/error.h"
#include "cli.h"
#include "ingot/image.h"

enum {
    MAX_STAGES = 32,
    BAR_WIDTH = 30
};

typedef struct stage {
    const char *name;
    double *times;  // Milliseconds in each run; sorted when all have ended.
} stage;

typedef struct stopwatch {
    stage total, stages[MAX_STAGES];
    uint32_t stage_count, run, run_count;
    stage *current;
    double since;
} stopwatch;

static void end_stage(stopwatch *watch) {
    double now = cli_seconds();
    if (watch->current) watch->current->times[watch->run] += (now - watch->since) * 1e3;
    watch->since = now;
}

static bool enter_stage(void *user, const char *name, float fraction) {
    (void)fraction;
    stopwatch *watch = user;
    if (watch->current && watch->current->name == name) return true;
    if (watch->current) end_stage(watch);  // What comes before the first stage counts towards it.
    uint32_t index = 0;
    while (index < watch->stage_count && strcmp(watch->stages[index].name, name) != 0) index++;
    if (index == MAX_STAGES) return true;
    if (index == watch->stage_count)
        watch->stages[watch->stage_count++] = (stage){name, cli_allocate(watch->run_count, sizeof(double))};
    watch->current = &watch->stages[index];
    return true;
}

// An image that fails would make the time look better than it is, so it fails the run.
static const ingot_pixel_set *decode_images(const ingot_model *model, const ingot_host *host, ingot_error *error) {
    const ingot_pixel_set *set = ingot_decode_images(model, &(ingot_decode_options){.host = *host}, error);
    for (uint32_t i = 0; set && i < set->image_count && error->code == INGOT_OK; i++) {
        const ingot_pixels *pixels = &set->images[i];
        if (pixels->failure != INGOT_OK)
            ingot__error_set(error, pixels->failure, AT("/images/#", i), "%s", pixels->message);
    }
    return set;
}

static bool time_load(stopwatch *watch, const cli_call *call) {
    ingot_load_options options = call->load;
    options.host.progress = (ingot_progress){enter_stage, watch};
    ingot_error error;
    double start = watch->since = cli_seconds();
    watch->current = NULL;
    const ingot_model *model = ingot_load_file(call->operands[0], &options, &error);
    bool decodes = model && cli_flag(call, "--decode-images");
    const ingot_pixel_set *pixels = decodes ? decode_images(model, &options.host, &error) : NULL;
    end_stage(watch);
    watch->total.times[watch->run] = (watch->since - start) * 1e3;
    if (error.code != INGOT_OK) cli_print_failure(call, call->operands[0], &error);
    ingot_pixel_set_free(pixels);
    ingot_free(model);
    return error.code == INGOT_OK;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(const stopwatch *watch, const stage *part) {
    return (part->times[(watch->run_count - 1) / 2] + part->times[watch->run_count / 2]) / 2;
}

static void write_times(ingot_writer *writer, const stopwatch *watch, const stage *part) {
    ingot_write_float(writer, "min_ms", (float)part->times[0]);
    ingot_write_float(writer, "median_ms", (float)median(watch, part));
}

static void print_json(const stopwatch *watch, const char *path, double first) {
    ingot_writer writer;
    ingot_writer_start(&writer, cli_stream_sink(stdout), 2);
    ingot_write_begin_object(&writer, NULL);
    ingot_write_string(&writer, "file", path);
    ingot_write_unsigned(&writer, "runs", watch->run_count);
    ingot_write_float(&writer, "first_ms", (float)first);
    write_times(&writer, watch, &watch->total);
    ingot_write_begin_array(&writer, "stages");
    for (uint32_t i = 0; i < watch->stage_count; i++) {
        ingot_write_begin_object(&writer, NULL);
        ingot_write_string(&writer, "name", watch->stages[i].name);
        write_times(&writer, watch, &watch->stages[i]);
        ingot_write_end_object(&writer);
    }
    ingot_write_end_array(&writer);
    ingot_write_end_object(&writer);
    ingot_writer_finish(&writer, NULL);
}

static void print_table(const stopwatch *watch, const char *path, double first) {
    double total = median(watch, &watch->total);
    cli_text(stdout, CLI_BOLD, "%s", path);
    printf(": %u run%s, the first in %.3f ms\n\n", watch->run_count, cli_plural(watch->run_count), first);
    cli_line(stdout, CLI_DIM, "  %-12s%10s%12s", "stage", "min ms", "median ms");
    for (const stage *part = watch->stages; part < watch->stages + watch->stage_count; part++) {
        printf("  %-12s%10.3f%12.3f  ", part->name, part->times[0], median(watch, part));
        for (int i = 0; i < BAR_WIDTH && (i + 0.5) * total < median(watch, part) * (double)BAR_WIDTH; i++)
            cli_text(stdout, CLI_CYAN, "■");
        putchar('\n');
    }
    cli_line(stdout, CLI_BOLD, "  %-12s%10.3f%12.3f", "total", watch->total.times[0], total);
}

static int run(const cli_call *call) {
    stopwatch watch = {.run_count = cli_integer(call, "--runs", 15, 1, 1000000)};
    watch.total.times = cli_allocate(watch.run_count, sizeof(double));
    for (; watch.run < watch.run_count && time_load(&watch, call); watch.run++)
        cli_progress("loading", (double)watch.run / watch.run_count);
    cli_progress_clear();
    bool is_done = watch.run == watch.run_count;
    if (is_done) {
        double first = watch.total.times[0];
        qsort(watch.total.times, watch.run_count, sizeof(double), compare_times);
        for (uint32_t i = 0; i < watch.stage_count; i++)
            qsort(watch.stages[i].times, watch.run_count, sizeof(double), compare_times);
        (cli_flag(call, "--json") ? print_json : print_table)(&watch, call->operands[0], first);
    }
    for (uint32_t i = 0; i < watch.stage_count; i++) free(watch.stages[i].times);
    free(watch.total.times);
    return is_done ? CLI_DONE : CLI_FAILED;
}

const cli_command command_bench = {
    .name = "bench",
    .usage = "FILE [--runs N] [--decode-images] [--json]",
    .summary = "Time a file's load, stage by stage",
    .description = "Loads the file several times in this process, and prints the least and the median time of each "
                   "stage. Freeing the model is not timed. The first run also pays for fresh memory, and for the disk "
                   "if the file is not cached, so it is shown apart as well.",
    .examples = "ingot bench city.glb\n"
                "ingot bench city.glb --threads 1 --runs 50\n"
                "ingot bench city.ingot --map",
    .options =
        (const cli_option[]){{"--runs", "N", "How often to load it. Default: 15.", 0},
                             {"--decode-images", NULL, "Also decode every image in use, as the stage `decode`.", 0},
                             {"--json", NULL, "Print first_ms, min_ms, median_ms and the stages as JSON.", 0},
                             {0}},
    .min_operands = 1,
    .max_operands = 1,
    .imports = true,
    .run = run,
};
