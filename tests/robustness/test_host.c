// The services that a caller supplies.
#include "ingot/image.h"
#include "support/document.h"
#include "support/hosts.h"

static bool stop_within_a_stage(void *user, const char *stage, float fraction) {
    (void)user, (void)stage;
    return fraction == 0;
}

TEST(a_stage_can_be_cancelled_in_whatever_order_tasks_run) {
    test_bytes nodes = {0};
    append_json(&nodes, "'nodes':[{}");
    for (int i = 0; i < 20000; i++) append_json(&nodes, ",{'translation':[1,2,3]}");
    append_json(&nodes, "]");
    call_counter counter = {0};
    ingot_host host = {
        .scheduler = backward_scheduler(&counter), .progress = {stop_within_a_stage, NULL}, .thread_count = 4};
    ingot_error error = refuse_document(&(test_document){0}, nodes.data, &(ingot_load_options){.host = host});
    assert_int_equal(error.code, INGOT_ERROR_CANCELLED);
    free(nodes.data);
}

TEST(half_an_allocator_is_refused_by_other_calls_than_the_load) {
    const ingot_model *model = load_document(&(test_document){0}, "", NULL);
    call_counter counter = {0};
    ingot_decode_options options = {.host.allocator = counting_allocator(&counter)};
    options.host.allocator.release = NULL;
    ingot_error error;
    assert_null(ingot_decode_images(model, &options, &error));
    assert_error_at(error, INGOT_ERROR_ARGUMENT, "", "allocator");
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stage_can_be_cancelled_in_whatever_order_tasks_run),
        cmocka_unit_test(half_an_allocator_is_refused_by_other_calls_than_the_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
