// report.h: entries, losses and the table of codes.
#include "check.h"

static void check_entries(const ingot_report *report) {
    CHECK(report->warning_count >= 4 && report->entry_count > report->warning_count);
    CHECK(report->entries[0].severity == INGOT_SEVERITY_WARNING && !ingot_report_find(report, "no-such-code"));
    const ingot_report_entry *missing = ingot_report_find(report, "image-missing");
    CHECK(same(missing->code, "image-missing") && missing->kind == INGOT_KIND_INVALID_SOURCE && missing->message[0]);
    CHECK(same(missing->subject, "/images/2") && missing->detail_count == 1 && same(missing->details[0], "absent.png"));
    const ingot_report_entry *normals = ingot_report_find(report, "normals-generated");
    CHECK(normals->severity == INGOT_SEVERITY_INFO && normals->count == 12 && normals->worst == 0);
    CHECK(normals->subject_count == 4 && same(normals->subjects[1], "/meshes/2/primitives/4"));
    ingot_losses losses;
    CHECK(ingot_report_has_losses(report, &losses) && losses.dropped == 3 && losses.approximated == 1);
}

static void check_tables(void) {
    static const char *const kinds[] = {
        [INGOT_KIND_INFORMATION] = "information",
        [INGOT_KIND_GENERATED] = "generated",
        [INGOT_KIND_INVALID_SOURCE] = "invalid-source",
        [INGOT_KIND_APPROXIMATED] = "approximated",
        [INGOT_KIND_DROPPED] = "dropped",
        [INGOT_KIND_UNSUPPORTED] = "unsupported",
    };
    for (size_t i = 0; i < COUNT(kinds); i++) CHECK(same(ingot_report_kind_name((ingot_report_kind)i), kinds[i]));
    CHECK(same(ingot_severity_name(INGOT_SEVERITY_INFO), "info") &&
          same(ingot_severity_name(INGOT_SEVERITY_WARNING), "warning"));

    const ingot_report_code_info *row;
    for (uint32_t i = 0; (row = ingot_report_code_at(i)) && !same(row->code, "normals-generated");) i++;
    CHECK(row && row->severity == INGOT_SEVERITY_INFO && row->kind == INGOT_KIND_GENERATED && row->meaning[0]);
}

int main(void) {
    const ingot_model *model = load(SCENE, NULL);
    check_entries(&model->report);
    check_tables();
    ingot_free(model);
    return 0;
}
