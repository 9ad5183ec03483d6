// The parts of `ingot audit`. Files are examined in parallel, a batch at a time, and one of the forms then takes their
// rows in order, on the main thread.
#ifndef INGOT_CLI_AUDIT_H
#define INGOT_CLI_AUDIT_H

#include "cli.h"
#include "info/credits.h"
#include "info/weight.h"

typedef enum audit_verdict {
    AUDIT_OK,
    AUDIT_WARNING,
    AUDIT_OVER_BUDGET,
    AUDIT_REFUSED,
    AUDIT_VERDICT_COUNT
} audit_verdict;

extern const char *const audit_verdict_names[AUDIT_VERDICT_COUNT];

// One budget that a model goes over.
typedef struct audit_breach {
    const char *budget;
    double found, limit;  // `found` is 0 where the import does not say.
    char *message;        // Both figures, what to reduce, and the option.
    char option[64];      // Empty where ingot has none that helps.
} audit_breach;

typedef struct audit_row {
    const char *path;
    audit_verdict verdict;
    model_weight weight;
    model_credits credits;
    char *generator, *copyright;
    char *notes;  // The cause of a refusal, or the codes of the warnings.
    audit_breach *breaches;
    size_t breach_count;
    char *json;  // All of that and the report, as one line; NULL unless it was asked for.
} audit_row;

// What is known of a load beside its model.
typedef struct audit_load {
    const ingot_model *model;
    ingot_error error;
    uint64_t bytes, file_count;
    double seconds;
} audit_load;

// budget.c

typedef struct audit_budget audit_budget;

// For free(). NULL, with a message printed, on failure.
audit_budget *audit_read_budget(const char *name);
// Whether an audit measures this budget on a finished model.
bool audit_measures(const char *key);
// Lowers the limits that only an import can measure to the budget's.
void audit_tighten_limits(ingot_limits *limits, const audit_budget *budget);
// If one of those stopped a load, adds the breach, puts that limit back to the one `given`, and returns true.
bool audit_relax_limit(audit_row *row, ingot_limits *limits, const ingot_limits *given, const ingot_error *error);
// Adds the breaches of all other budgets, for a row that has been weighed. On failure sets the error of `load`.
void audit_find_breaches(audit_row *row, const audit_budget *budget, audit_load *load, const ingot_host *host);

// row.c. `budget` may be NULL. Safe on any thread.

audit_row audit_examine(const char *path, const ingot_load_options *options, const audit_budget *budget,
                        bool needs_json);
void audit_free_row(audit_row *row);

// The forms.

void audit_print_csv_header(void);
void audit_print_csv_row(const audit_row *row);

#define AUDIT_SORT_KEYS "gpu|bytes|triangles|vertices|draws|materials|joints|clips|texture|size|file"

// Sorted by one of those keys, given by its place.
void audit_print_table(const audit_row *rows, size_t count, uint32_t sort_key);

typedef struct audit_page audit_page;

// NULL, with a message printed, on failure. Interruptions are put off until the page is closed.
audit_page *audit_open_page(const cli_call *call, const char *folder);
void audit_add_to_page(audit_page *page, const audit_row *row);
// Publishes the page, unless the program has been interrupted. False, with a message printed, on failure.
bool audit_close_page(audit_page *page);

// gl/thumbnails.c, which a build without OpenGL leaves out.

typedef struct thumbnailer thumbnailer;

// NULL, with the reason in `error`, if nothing can be drawn.
thumbnailer *open_thumbnailer(const cli_call *call, ingot_error *error);
// On failure prints the error and returns false.
bool draw_thumbnail(thumbnailer *drawer, const char *path, const char *output);
void close_thumbnailer(thumbnailer *drawer);

#endif
