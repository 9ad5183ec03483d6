// What check --decode-images adds to a report.
#ifndef INGOT_CLI_UNDECODABLE_H
#define INGOT_CLI_UNDECODABLE_H

#include "cli.h"

// A model's report, which may have gained a warning. Start it with `report` alone.
typedef struct cli_decode_report {
    ingot_report report;
    ingot_report_entry *entries;
    char **subjects, **causes;
    uint32_t failure_count;
} cli_decode_report;

// Decodes every image in use, and adds an entry for those that fail. Sets `error` only if they cannot be tried at all.
void cli_report_undecodable_images(cli_decode_report *checked, const ingot_model *model, const ingot_load_options *load,
                                   ingot_error *error);
void cli_free_decode_report(cli_decode_report *checked);

#endif
