// Loads one file, and keeps all that its row shows, so that the model can be freed at once.
#include <string.h>

#include "audit.h"
#include "base/platform.h"
#include "warnings.h"

const char *const audit_verdict_names[AUDIT_VERDICT_COUNT] = {"ok", "warning", "over-budget", "refused"};

static void count_file(void *user, const char *path, const void *data, size_t size) {
    (void)path, (void)data;
    audit_load *load = user;
    load->bytes += size;
    load->file_count++;
}

// A file can be refused before it is read.
static uint64_t size_on_disk(const char *path) {
    os_file file;
    if (ingot__os_open(&file, path) != OS_OK) return 0;
    ingot__os_close(&file);
    return file.size;
}

static void load_model(audit_load *load, audit_row *row, const ingot_load_options *given, const audit_budget *budget) {
    ingot_load_options options = *given;
    options.observer = (ingot_file_observer){count_file, load};
    if (budget) audit_tighten_limits(&options.limits, budget);
    do {
        load->bytes = load->file_count = 0;
        double start = cli_seconds();
        load->model = ingot_load_file(row->path, &options, &load->error);
        load->seconds = cli_seconds() - start;
    } while (audit_relax_limit(row, &options.limits, &given->limits, &load->error));
}

static char *describe_refusal(const ingot_error *error) {
    char place[48] = "";
    if (error->line) snprintf(place, sizeof place, " (line %u, column %u)", error->line, error->column);
    return cli_format("%s%s%s%s", error->location, *error->location ? ": " : "", error->message, place);
}

static char *join_codes(const cli_warnings *warnings) {
    char *text = cli_format("%s", warnings->codes);
    for (const char *code = warnings->codes; *code && *(code += strlen(code) + 1);) {
        char *longer = cli_format("%s, %s", text, code);
        free(text);
        text = longer;
    }
    return text;
}

typedef struct growing_text {
    char *text;
    size_t length;
} growing_text;

static bool append(void *user, const void *data, size_t size) {
    growing_text *line = user;
    line->text = cli_resize(line->text, line->length + size + 1, 1);
    memcpy(line->text + line->length, data, size);
    line->text[line->length += size] = '\0';
    return true;
}

static void write_breach(ingot_writer *writer, const audit_breach *breach) {
    ingot_write_begin_object(writer, NULL);
    ingot_write_string(writer, "budget", breach->budget);
    if (breach->found > 0)
        ingot_write_double(writer, "found", breach->found);
    else
        ingot_write_null(writer, "found");
    ingot_write_double(writer, "limit", breach->limit);
    ingot_write_string(writer, "option", breach->option);
    ingot_write_string(writer, "message", breach->message);
    ingot_write_end_object(writer);
}

static char *format_json(const audit_row *row, const audit_load *load, const cli_warnings *warnings) {
    growing_text line = {0};
    ingot_writer writer;
    ingot_writer_start(&writer, (ingot_sink){append, &line}, 0);
    ingot_write_begin_object(&writer, NULL);
    ingot_write_string(&writer, "file", row->path);
    ingot_write_bool(&writer, "ok", row->verdict <= AUDIT_WARNING);
    ingot_write_string(&writer, "verdict", audit_verdict_names[row->verdict]);
    write_weight(&writer, &row->weight, row->verdict != AUDIT_REFUSED);
    ingot_write_string(&writer, "generator", row->generator);
    ingot_write_string(&writer, "author", row->credits.author);
    ingot_write_string(&writer, "license", row->credits.license);
    ingot_write_string(&writer, "copyright", row->copyright);
    ingot_write_begin_array(&writer, "breaches");
    for (size_t i = 0; i < row->breach_count; i++) write_breach(&writer, &row->breaches[i]);
    ingot_write_end_array(&writer);
    cli_write_warnings(&writer, warnings);
    cli_write_report(&writer, "report", load->model ? &load->model->report : &(const ingot_report){0});
    if (row->verdict == AUDIT_REFUSED) cli_write_error(&writer, "error", &load->error);
    ingot_write_end_object(&writer);
    ingot_writer_finish(&writer, NULL);
    return line.text;
}

audit_row audit_examine(const char *path, const ingot_load_options *options, const audit_budget *budget,
                        bool needs_json) {
    audit_row row = {.path = path};
    audit_load load;
    load_model(&load, &row, options, budget);
    const ingot_model *model = load.model;
    row.weight = model ? weigh_model(model, load.bytes)
                       : (model_weight){.file_bytes = load.bytes ? load.bytes : size_on_disk(path)};
    row.credits = model ? find_credits(model) : (model_credits){cli_allocate(1, 1), cli_allocate(1, 1)};
    row.generator = cli_format("%s", model ? model->asset.generator : "");
    row.copyright = cli_format("%s", model ? model->asset.copyright : "");
    if (model && budget) audit_find_breaches(&row, budget, &load, &options->host);

    cli_warnings warnings;
    cli_list_warnings(&warnings, model ? &model->report : &(const ingot_report){0});
    row.verdict = load.error.code != INGOT_OK ? AUDIT_REFUSED
                  : row.breach_count          ? AUDIT_OVER_BUDGET
                  : warnings.count            ? AUDIT_WARNING
                                              : AUDIT_OK;
    row.notes = row.verdict == AUDIT_REFUSED ? describe_refusal(&load.error) : join_codes(&warnings);
    if (needs_json) row.json = format_json(&row, &load, &warnings);
    ingot_free(model);
    return row;
}

void audit_free_row(audit_row *row) {
    for (size_t i = 0; i < row->breach_count; i++) free(row->breaches[i].message);
    free(row->breaches);
    free_credits(&row->credits);
    free(row->generator);
    free(row->copyright);
    free(row->notes);
    free(row->json);
}
