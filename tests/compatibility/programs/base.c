// base.h: versions, matrices, errors and the host's services.
#include "check.h"

static void check_matrices(void) {
    ingot_transform half_turn = {
        .translation = {.x = 1, .y = 2, .z = 3}, .rotation = {.x = 0, .y = 0, .z = 1, .w = 0}, .scale = {2, 2, 2}};
    ingot_mat4 matrix = ingot_matrix_from_transform(&half_turn), inverse;
    CHECK_FLOATS(matrix.m, -2, 0, 0, 0, 0, -2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1);
    CHECK(ingot_matrix_invert_affine(&inverse, &matrix));
    ingot_mat4 product = ingot_matrix_multiply(&inverse, &matrix);
    CHECK_FLOATS(product.m, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    CHECK(!ingot_matrix_invert_affine(&inverse, &(ingot_mat4){{0}}));
}

static void check_error_names(void) {
    static const char *const names[] = {
        [INGOT_OK] = "ok",
        [INGOT_ERROR_ARGUMENT] = "argument",
        [INGOT_ERROR_FILE] = "file",
        [INGOT_ERROR_FORMAT] = "format",
        [INGOT_ERROR_TRUNCATED] = "truncated",
        [INGOT_ERROR_SYNTAX] = "syntax",
        [INGOT_ERROR_INVALID] = "invalid",
        [INGOT_ERROR_STRICT] = "strict",
        [INGOT_ERROR_VERSION] = "version",
        [INGOT_ERROR_UNSUPPORTED] = "unsupported",
        [INGOT_ERROR_PATH] = "path",
        [INGOT_ERROR_LIMIT] = "limit",
        [INGOT_ERROR_MEMORY] = "memory",
        [INGOT_ERROR_CANCELLED] = "cancelled",
        [INGOT_ERROR_ALTERED] = "altered",
        [INGOT_ERROR_WORKER] = "worker",
    };
    for (size_t i = 0; i < COUNT(names); i++) CHECK(same(ingot_error_code_name((ingot_error_code)i), names[i]));
}

static ingot_error refusal_of(const char *text) {
    ingot_error error;
    CHECK(!ingot_load_memory(text, strlen(text), NULL, &error));
    return error;
}

static void check_errors(void) {
    CHECK(refusal_of("no model at all").code == INGOT_ERROR_FORMAT);
    CHECK(refusal_of("{\"asset\":{\"version\":\"1.0\"}}").code == INGOT_ERROR_VERSION);
    ingot_error error = refusal_of("{\"asset\":\n  ?}");
    CHECK(error.code == INGOT_ERROR_SYNTAX && error.line == 2 && error.column == 3 && error.offset == 12);
    error = refusal_of("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":3}]}");
    CHECK(error.code == INGOT_ERROR_INVALID && same(error.location, "/nodes/0/mesh") && error.message[0]);
}

static void run_one_by_one(void *user, ingot_task task, void *context, uint32_t count) {
    (void)user;
    for (uint32_t i = 0; i < count; i++) task(context, i);
}

static bool go_on_if(void *user, const char *stage, float fraction) {
    CHECK(stage[0] && fraction >= 0 && fraction <= 1);
    return *(bool *)user;
}

static void check_host(void) {
    heap counted = {0};
    bool goes_on = true;
    ingot_load_options options = {.host = {
                                      .allocator = allocator_of(&counted),
                                      .scheduler = {.parallel_for = run_one_by_one, .user = NULL},
                                      .progress = {.update = go_on_if, .user = &goes_on},
                                      .thread_count = 3,
                                      .portable = true,
                                  }};
    const ingot_model *plain = load(SCENE, NULL), *hosted = load(SCENE, &options);
    CHECK(ingot_model_hash(plain) == ingot_model_hash(hosted));
    ingot_free(plain);
    ingot_free(hosted);
    goes_on = false;
    ingot_error error;
    CHECK(!ingot_load_file(SCENE, &options, &error) && error.code == INGOT_ERROR_CANCELLED);
    CHECK(is_settled(&counted));
}

int main(void) {
    CHECK(same(ingot_version(), INGOT_VERSION) && ingot_abi_version() == INGOT_ABI_VERSION);
    check_matrices();
    check_error_names();
    check_errors();
    check_host();
    return 0;
}
