// print_table NAME: prints one of the library's tables as Markdown, for docs/NAME.md.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ingot/ingot.h"

static void print_report_codes(void) {
    puts("| Code | Severity | Kind | Meaning |\n|---|---|---|---|");
    const ingot_report_code_info *row;
    for (uint32_t i = 0; (row = ingot_report_code_at(i)); i++)
        printf("| `%s` | %s | %s | %s |\n", row->code, ingot_severity_name(row->severity),
               ingot_report_kind_name(row->kind), row->meaning);
}

static void print_limits(void) {
    puts("| Field | Flag | Default | What it bounds |\n|---|---|--:|---|");
    const ingot_limit_info *row;
    for (uint32_t i = 0; (row = ingot_limit_at(i)); i++) {
        printf("| `%s` | `--max-", row->name);
        for (const char *c = row->name; *c; c++) putchar(*c == '_' ? '-' : *c);
        uint64_t value = row->default_value;
        size_t suffix = 0;
        for (; suffix < 3 && value % 1024 == 0; suffix++) value /= 1024;
        printf("` | %" PRIu64 "%s | %s |\n", value, (const char *[]){"", "K", "M", "G"}[suffix], row->meaning);
    }
}

// The page describes every build, so a row that depends on a library shows only what it needs.
static void print_extensions(void) {
    puts("| Extension | Support | May be required | Typed in the model | Drawn | Note |\n|---|---|---|---|---|---|");
    const ingot_extension_info *row;
    for (uint32_t i = 0; (row = ingot_extension_at(i)); i++) {
        if (*row->build_option)
            printf("| `%s` | with `%s` | with it | with it | with it |", row->name, row->build_option);
        else
            printf("| `%s` | %s | %s | %s | %s |", row->name, ingot_support_name(row->support),
                   row->claimed ? "yes" : "no", row->in_model ? "yes" : "no", row->drawn ? "yes" : "no");
        printf(" %s |\n", row->note);
    }
}

int main(int argc, char **argv) {
    const char *name = argc == 2 ? argv[1] : "";
    if (strcmp(name, "report-codes") == 0)
        print_report_codes();
    else if (strcmp(name, "limits") == 0)
        print_limits();
    else if (strcmp(name, "extensions") == 0)
        print_extensions();
    else
        return 2;
    return 0;
}
