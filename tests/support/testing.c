#include "support/testing.h"

#include <math.h>
#include <sys/stat.h>

void require_corpus(const char *folder) {
    char path[4096];
    (void)snprintf(path, sizeof path, CORPUS "%s", folder);
    struct stat status;
    if (stat(path, &status) == 0) return;
    printf("skipped: there is no %s\n", path);
    exit(EXIT_SKIPPED);
}

void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.9g, expected %.9g within %g\n", what, actual, expected, tolerance);
    _fail(file, line);
}

void check_floats(const void *actual, const double *expected, size_t count, double tolerance, const char *what,
                  const char *file, int line) {
    if (!actual) {
        print_error("%s is NULL\n", what);
        _fail(file, line);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        char name[256];
        float value;
        memcpy(&value, (const char *)actual + i * sizeof value, sizeof value);
        (void)snprintf(name, sizeof name, "float %zu of %s", i, what);
        check_near(value, expected[i], tolerance, name, file, line);
    }
}

void check_vec3(ingot_vec3 actual, ingot_vec3 expected, double tolerance, const char *what, const char *file,
                int line) {
    check_floats(&actual, (const double[]){expected.x, expected.y, expected.z}, 3, tolerance, what, file, line);
}

void check_contains(const char *text, const char *words, const char *file, int line) {
    if (text && strstr(text, words)) return;
    print_error("\"%s\" lacks \"%s\"\n", text ? text : "(NULL)", words);
    _fail(file, line);
}

void check_error(ingot_error error, ingot_error_code code, const char *location, const char *words, const char *file,
                 int line) {
    bool is_in_place = !location || strcmp(error.location, location) == 0;
    if (error.code == code && is_in_place && strstr(error.message, words)) return;
    print_error("expected %s at \"%s\" with \"%s\"; found %s at \"%s\": %s\n", ingot_error_code_name(code),
                location ? location : "any place", words, ingot_error_code_name(error.code), error.location,
                error.message);
    _fail(file, line);
}

const ingot_report_entry *check_reported(const ingot_model *model, const char *code, const char *subject,
                                         const char *file, int line) {
    const ingot_report_entry *entry = ingot_report_find(&model->report, code);
    if (entry && !subject) return entry;
    for (uint32_t i = 0; entry && i < entry->subject_count; i++) {
        if (strcmp(entry->subjects[i], subject) == 0) return entry;
    }
    for (uint32_t i = 0; i < model->report.entry_count; i++)
        print_error("found %s at %s\n", model->report.entries[i].code, model->report.entries[i].subject);
    print_error("%s is not reported at \"%s\"\n", code, subject ? subject : "any place");
    _fail(file, line);
    abort();
}

void assert_same_bytes(test_bytes a, test_bytes b) {
    assert_int_equal(a.size, b.size);
    assert_true(memcmp(a.data, b.data, a.size) == 0);
    free(a.data);
    free(b.data);
}

// SplitMix64.
uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

float random_between(uint64_t *state, float low, float high) {
    return low + (high - low) * ((float)(random_next(state) >> 40) / (float)(1 << 24));
}
