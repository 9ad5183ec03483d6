// Makes each step of a load go wrong in turn. Every outcome must be a clean error or a sound model, with no leak.
#include <inttypes.h>

#include "robustness/fixtures.h"
#include "support/hosts.h"

// A stress build has hundreds of allocations to fail in each load, and is slow. It fails every one of them on one
// thread, and leaves most other cases to a normal build.
enum {
    STRIDE = THRESHOLD(1, 13)
};

// Each returns the number of cases.
typedef uint64_t (*sweep)(fixture *made, uint64_t hash);

static void sweep_fixtures(const char *what, sweep run) {
    uint64_t total = 0;
    fixture made;
    for (size_t i = 0; make_fixture(&made, i); i++) {
        uint64_t count = run(&made, fixture_hash(&made));
        assert_true(count > 0);
        total += count;
        free_fixture(&made);
    }
    print_message("%s: %" PRIu64 " cases\n", what, total);
}

// Either the expected refusal, or the very model of an undisturbed load.
static void judge(const fixture *made, const ingot_model *model, uint64_t hash, const ingot_error *error,
                  ingot_error_code expected, uint64_t step) {
    if (model && take_hash(model) != hash) fail_msg("%s, step %" PRIu64 ": the model differs", made->name, step);
    if (!model && (error->code != expected || !*error->message)) {
        fail_msg("%s, step %" PRIu64 ": %s: %s", made->name, step, ingot_error_code_name(error->code), error->message);
    }
}

// `run_length` allocations in a row fail.
static uint64_t fail_allocations_with(fixture *made, uint64_t hash, uint32_t thread_count, uint64_t run_length,
                                      uint64_t stride) {
    for (uint64_t step = 1;; step += stride) {
        call_counter counter = {.first_failure = step, .last_failure = step + run_length - 1};
        ingot_error error;
        ingot_host host = {.allocator = counting_allocator(&counter), .thread_count = thread_count};
        const ingot_model *model = try_fixture(made, host, &error);
        assert_true(model || counter.call_count >= step);
        judge(made, model, hash, &error, INGOT_ERROR_MEMORY, step);
        assert_int_equal(counter.held, 0);
        if (counter.call_count < step) return (step - 1) / stride;
    }
}

static uint64_t fail_allocations(fixture *made, uint64_t hash) {
    return fail_allocations_with(made, hash, 1, 1, 1) + fail_allocations_with(made, hash, 1, UINT32_MAX, STRIDE) +
           fail_allocations_with(made, hash, 2, 1, STRIDE);
}

TEST(each_allocation_can_fail) {
    sweep_fixtures("failed allocations", fail_allocations);
}

static uint64_t tighten_memory(fixture *made, uint64_t hash) {
    uint64_t count = 0;
    for (bool has_loaded = false; !has_loaded; count++) {
        made->options.limits.memory += 64 + made->options.limits.memory / THRESHOLD(32, 4);
        call_counter counter = {0};
        ingot_error error;
        const ingot_model *model =
            try_fixture(made, (ingot_host){.allocator = counting_allocator(&counter), .thread_count = 1}, &error);
        has_loaded = model != NULL;
        judge(made, model, hash, &error, INGOT_ERROR_LIMIT, made->options.limits.memory);
        assert_int_equal(counter.held, 0);
        // The model itself is allocated before the limit is known.
        assert_in_range(counter.peak, 0, MAX(made->options.limits.memory, 32U << 10));
    }
    return count;
}

TEST(any_memory_limit_is_kept) {
    sweep_fixtures("memory limits", tighten_memory);
}

static bool is_complaint_about_input(ingot_error_code code) {
    return (code >= INGOT_ERROR_FORMAT && code <= INGOT_ERROR_INVALID) || code == INGOT_ERROR_ALTERED;
}

static bool admits_damage(const ingot_report *report) {
    return ingot_report_find(report, "glb-length") || ingot_report_find(report, "image-broken") ||
           ingot_report_find(report, "image-format-unknown");
}

static uint64_t cut_file(fixture *made, test_bytes *file, uint64_t hash) {
    size_t whole = file->size, count = 0;
    // CNJ does not state the length of every sidecar, so a part of one can be a smaller model.
    bool may_be_valid = strcmp(made->name, "CNJ") == 0 && file != &made->files[0].bytes;
    for (file->size = 0; file->size<whole; file->size += whole> 100 ? STRIDE : 1, count++) {
        call_counter counter = {0};
        ingot_error error;
        const ingot_model *model =
            try_fixture(made, (ingot_host){.allocator = counting_allocator(&counter), .thread_count = 1}, &error);
        bool is_honest = model ? may_be_valid || ingot_model_hash(model) == hash || admits_damage(&model->report)
                               : is_complaint_about_input(error.code) && *error.message;
        if (!is_honest) fail_msg("%s, cut to %zu of %zu bytes: %s", made->name, file->size, whole, error.message);
        ingot_free(model);
        assert_int_equal(counter.held, 0);
    }
    file->size = whole;
    return count;
}

static uint64_t cut_files(fixture *made, uint64_t hash) {
    uint64_t count = 0;
    for (size_t i = 0; i < made->file_count; i++) count += cut_file(made, &made->files[i].bytes, hash);
    return count;
}

TEST(each_file_can_be_cut_at_each_byte) {
    sweep_fixtures("cuts", cut_files);
}

static uint64_t fail_reads(fixture *made, uint64_t hash) {
    uint64_t count = made->read_count;
    for (made->failing_read = 1; made->failing_read <= count; made->failing_read++) {
        call_counter counter = {0};
        ingot_error error;
        const ingot_model *model = try_fixture(made, (ingot_host){.allocator = counting_allocator(&counter)}, &error);
        if (model) {
            // Only an image can be done without.
            assert_non_null(ingot_report_find(&model->report, "image-missing"));
            assert_int_not_equal(take_hash(model), hash);
        } else {
            judge(made, NULL, hash, &error, INGOT_ERROR_FILE, made->failing_read);
        }
        assert_int_equal(counter.held, 0);
    }
    return count;
}

TEST(each_read_can_fail) {
    sweep_fixtures("failed reads", fail_reads);
}

static uint64_t cancel_with(fixture *made, uint64_t hash, uint32_t thread_count) {
    for (uint64_t step = 1;; step++) {
        call_counter counter = {0}, calls = {.first_failure = step, .last_failure = step};
        ingot_host host = {counting_allocator(&counter), .progress = counting_progress(&calls),
                           .thread_count = thread_count};
        ingot_error error;
        const ingot_model *model = try_fixture(made, host, &error);
        assert_true((model != NULL) == (calls.call_count < step));
        judge(made, model, hash, &error, INGOT_ERROR_CANCELLED, step);
        assert_int_equal(counter.held, 0);
        if (calls.call_count < step) return step - 1;
        assert_int_equal(calls.call_count, step);
    }
}

static uint64_t cancel(fixture *made, uint64_t hash) {
    return cancel_with(made, hash, 1) + cancel_with(made, hash, 3);
}

TEST(each_callback_can_cancel) {
    sweep_fixtures("cancellations", cancel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_can_fail),          cmocka_unit_test(any_memory_limit_is_kept),
        cmocka_unit_test(each_file_can_be_cut_at_each_byte), cmocka_unit_test(each_read_can_fail),
        cmocka_unit_test(each_callback_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
