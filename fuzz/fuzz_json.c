// The JSON scanner, its numbers against the C library's, and any text as a document's extras.
#include <math.h>

#include "base/job.h"
#include "base/text.h"
#include "fuzzing.h"
#include "ingot/extras.h"
#include "json/number.h"
#include "json/scan.h"

enum {
    WALKED_DEPTH = 16
};

// `text` is padded. The C library also reads hexadecimal and such, so it is shown only the number.
static void check_number(const char *text, const char *end) {
    float single = 0, quick = 0;
    double wide = 0;
    uint32_t integer = 0;
    const char *after = ingot__json_float(text, end, &single);
    REQUIRE(after == ingot__json_double(text, end, &wide));
    if (!after || __builtin_isnan(wide)) return;
    test_bytes number = {0};
    append_bytes(&number, text, (size_t)(after - text));
    REQUIRE(single == strtof(number.data, NULL));
    REQUIRE(wide == strtod(number.data, NULL));
    const char *after_quick = json_quick_float(text, &quick), *after_integer = json_quick_integer(text, &integer);
    REQUIRE(!after_quick || (after_quick == after && quick == single));
    REQUIRE(!after_integer || (after_integer == after && integer == wide));
    free(number.data);
}

static void check_scalar(ingot_json value) {
    if (value.type == INGOT_JSON_NUMBER) check_number(value.text, value.limit);
    if (value.type != INGOT_JSON_STRING) return;
    char *text = malloc(value.size);
    REQUIRE(text && ingot_json_read_string(value, text, value.size));
    REQUIRE(ingot__utf8_is_valid(text, strlen(text)) && ingot_json_string_equals(value, text));
    free(text);
}

static void walk(ingot_json root) {
    ingot_json_iterator open[WALKED_DEPTH] = {ingot_json_iterate(root)};
    check_scalar(root);
    for (size_t depth = 1; depth > 0;) {
        ingot_json_iterator *each = &open[depth - 1];
        if (!ingot_json_next(each)) {
            depth--;
            continue;
        }
        REQUIRE(each->value.text > each->container.text && each->value.size < each->container.size);
        check_scalar(each->key);
        check_scalar(each->value);
        if (depth < WALKED_DEPTH) open[depth++] = ingot_json_iterate(each->value);
    }
}

static void compare_scanners(const char *text, size_t size) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    json_scanner plain = {.end = text + size, .depth_limit = 100}, vector = plain;
    vector.vectors = work->vectors;
    REQUIRE(ingot__json_skip_value(&plain, text, 0) == ingot__json_skip_value(&vector, text, 0));
    REQUIRE(plain.fault_at == vector.fault_at && (plain.fault_at || plain.seen == vector.seen));
    ingot__job_finish(work);
}

static void load_as_extras(const uint8_t *data, size_t size) {
    test_bytes file = {0};
    append_json(&file, "{'asset':{'version':'2.0'},'nodes':[{'extras':");
    append_bytes(&file, data, size);
    append_json(&file, "}]}");
    ingot_load_options options = small_limits();
    check_loading(file.data, file.size, &options);
    free(file.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *exact = calloc(size + 1, 1), *padded = calloc(size + JSON_QUICK_REACH, 1);
    REQUIRE(exact && padded);
    memcpy(exact, data, size);
    memcpy(padded, data, size);
    compare_scanners(exact, size);
    ingot_json root;
    ingot_error error;
    check_outcome(ingot_json_parse(&root, exact, size, &error), &error);
    if (ingot_json_parse(&root, padded, size, NULL)) walk(root);
    load_as_extras(data, size);
    free(exact);
    free(padded);
    return 0;
}
