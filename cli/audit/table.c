// ingot audit, for people: a table with the heaviest model first, and under a row whatever else there is to say.
#include <math.h>
#include <string.h>

#include "audit.h"

// In the order of AUDIT_SORT_KEYS.
typedef enum column {
    GPU,
    BYTES,
    TRIANGLES,
    VERTICES,
    DRAWS,
    MATERIALS,
    JOINTS,
    CLIPS,
    TEXTURE,
    METRES,
    COLUMN_COUNT
} column;

static const char *const headings[COLUMN_COUNT] = {"GPU",  "Bytes",  "Triangles", "Vertices", "Draws",
                                                   "Mats", "Joints", "Clips",     "Texture",  "Metres"};

// What a column sorts by; 0 for the file's name.
static double amount_of(const model_weight *weight, column which) {
    switch (which) {
    case GPU: return (double)weight->gpu_bytes;
    case BYTES: return (double)weight->file_bytes;
    case TRIANGLES: return (double)weight->triangles;
    case VERTICES: return (double)weight->vertices;
    case DRAWS: return (double)weight->draw_calls;
    case MATERIALS: return (double)weight->materials;
    case JOINTS: return (double)weight->joints;
    case CLIPS: return (double)weight->clips;
    case TEXTURE: return (double)weight->texture_width * (double)weight->texture_height;
    case METRES: return fmaxf(weight->size.x, fmaxf(weight->size.y, weight->size.z));
    default: return 0;
    }
}

static cli_label cell_of(const audit_row *row, column which) {
    const model_weight *weight = &row->weight;
    if (which == BYTES) return cli_size(weight->file_bytes);
    if (row->verdict == AUDIT_REFUSED) return (cli_label){"-"};
    if (which == GPU) return cli_size(weight->gpu_bytes);
    if (which == TEXTURE) return texture_label(weight);
    return which == METRES ? size_label(weight) : cli_count((uint64_t)amount_of(weight, which));
}

typedef struct ranked_row {
    double amount;
    const audit_row *row;
} ranked_row;

static int compare_ranks(const void *first, const void *second) {
    const ranked_row *a = first, *b = second;
    return a->amount != b->amount ? (a->amount > b->amount ? -1 : 1) : strcmp(a->row->path, b->row->path);
}

static void print_remark(cli_style style, const char *label, const char *text, int indent) {
    if (*text) cli_line(stdout, style, "%*s%s%s", indent, "", label, text);
}

static void print_row(const audit_row *row, const int widths[COLUMN_COUNT], int verdict_width) {
    static const cli_style styles[AUDIT_VERDICT_COUNT] = {CLI_GREEN, CLI_YELLOW, CLI_RED, CLI_RED};
    char figures[COLUMN_COUNT * (sizeof(cli_label) + 2)];
    size_t length = 0;
    for (column i = 0; i < COLUMN_COUNT; i++)
        length += (size_t)snprintf(figures + length, sizeof figures - length, "  %*s", widths[i], cell_of(row, i).text);
    cli_text(stdout, styles[row->verdict], "%-*s", verdict_width, audit_verdict_names[row->verdict]);
    fputs(figures, stdout);
    cli_text(stdout, CLI_PLAIN, "  %s", row->path);
    cli_line(stdout, CLI_DIM, *row->generator ? "  (%s)" : "%s", row->generator);
    int indent = verdict_width + 2;
    print_remark(CLI_DIM, "Author: ", row->credits.author, indent);
    print_remark(CLI_DIM, "Licence: ", row->credits.license, indent);
    if (!*row->credits.author && !*row->credits.license) print_remark(CLI_DIM, "Copyright: ", row->copyright, indent);
    print_remark(row->verdict == AUDIT_REFUSED ? CLI_PLAIN : CLI_YELLOW, "", row->notes, indent);
    for (size_t i = 0; i < row->breach_count; i++) print_remark(CLI_CYAN, "", row->breaches[i].message, indent);
}

void audit_print_table(const audit_row *rows, size_t count, uint32_t sort_key) {
    ranked_row *ranks = cli_allocate(count, sizeof *ranks);
    int widths[COLUMN_COUNT], verdict_width = (int)strlen("Verdict");
    for (column j = 0; j < COLUMN_COUNT; j++) widths[j] = (int)strlen(headings[j]);
    for (size_t i = 0; i < count; i++) {
        ranks[i] = (ranked_row){amount_of(&rows[i].weight, (column)sort_key), &rows[i]};
        verdict_width = MAX(verdict_width, (int)strlen(audit_verdict_names[rows[i].verdict]));
        for (column j = 0; j < COLUMN_COUNT; j++) {
            int width = (int)strlen(cell_of(&rows[i], j).text);
            widths[j] = MAX(widths[j], width);
        }
    }
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    cli_text(stdout, CLI_BOLD, "%-*s", verdict_width, "Verdict");
    for (column j = 0; j < COLUMN_COUNT; j++) cli_text(stdout, CLI_BOLD, "  %*s", widths[j], headings[j]);
    cli_line(stdout, CLI_BOLD, "  File");
    for (size_t i = 0; i < count; i++) print_row(ranks[i].row, widths, verdict_width);
    free(ranks);
}
