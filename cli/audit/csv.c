// ingot audit --csv: RFC 4180, with each record on one line, and with text that a spreadsheet will not run or convert.
#include <inttypes.h>
#include <string.h>

#include "audit.h"

// Spreadsheets in East Asia take the full-width forms of these signs too.
static bool starts_formula(const char *text) {
    static const char *const signs[] = {"=",           "+", "-", "@", "\xef\xbc\x9d", "\xef\xbc\x8b", "\xef\xbc\x8d",
                                        "\xef\xbc\xa0"};
    text += strspn(text, " \"");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strncmp(text, signs[i], strlen(signs[i])) == 0) return true;
    }
    return false;
}

// Such as "007", "1e5" or "3-4", which would become 7, 100000 and a date.
static bool looks_numeric(const char *text) {
    return strpbrk(text, "0123456789") && !text[strspn(text, "0123456789eE+-.,:/% ")];
}

// An apostrophe keeps a cell as text. Where the semicolon parts columns, what follows one starts a cell too.
static void print_text(const char *text, char end) {
    char *quoted = cli_allocate(2 * strlen(text) + 2, 1), *out = quoted;
    if (starts_formula(text) || looks_numeric(text)) *out++ = '\'';
    for (; *text; text++) {
        *out++ = *text;
        if (*text == '"') *out++ = '"';
        if (*text == ';' && starts_formula(text + 1)) *out++ = '\'';
    }
    if (*quoted) cli_text(stdout, CLI_PLAIN, "\"%s\"", quoted);
    putchar(end);
    free(quoted);
}

void audit_print_csv_header(void) {
    fputs("file,ok,verdict,", stdout);
    for (const weight_figure *figure = weight_figures; figure->key; figure++) printf("%s,", figure->key);
    puts("size_x,size_y,size_z,generator,author,license,copyright,notes,breaches");
}

static void print_breaches(const audit_row *row) {
    char *text = cli_allocate(1, 1);
    for (size_t i = 0; i < row->breach_count; i++) {
        char *longer = cli_format("%s%s%s", text, i ? " | " : "", row->breaches[i].message);
        free(text);
        text = longer;
    }
    print_text(text, '\n');
    free(text);
}

void audit_print_csv_row(const audit_row *row) {
    const model_weight *weight = &row->weight;
    bool is_loaded = row->verdict != AUDIT_REFUSED;
    print_text(row->path, ',');
    printf("%s,%s,", row->verdict <= AUDIT_WARNING ? "true" : "false", audit_verdict_names[row->verdict]);
    for (const weight_figure *figure = weight_figures; figure->key; figure++) {
        if (is_loaded || figure->offset == offsetof(model_weight, file_bytes))
            printf("%" PRIu64, figure_of(weight, figure));
        putchar(',');
    }
    if (is_loaded)
        printf("%g,%g,%g,", weight->size.x, weight->size.y, weight->size.z);
    else
        fputs(",,,", stdout);
    const char *texts[] = {row->generator, row->credits.author, row->credits.license, row->copyright, row->notes};
    for (size_t i = 0; i < COUNT_OF(texts); i++) print_text(texts[i], ',');
    print_breaches(row);
}
