// What the codec tests share.
#ifndef INGOT_TESTS_CODEC_TESTING_H
#define INGOT_TESTS_CODEC_TESTING_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "support/images.h"

// In memory of exactly this size, so that a sanitizer sees a read past it.
static inline test_bytes copy_exactly(const void *data, size_t size) {
    test_bytes copy = {malloc(MAX(size, 1)), size};
    if (!copy.data) abort();
    memcpy(copy.data, data, size);
    return copy;
}

static inline test_bytes read_draco_fixture(const char *name) {
    char path[1024];
    (void)snprintf(path, sizeof path, SOURCE_DIR "/tests/codec/fixtures/%s.drc", name);
    test_bytes file = read_whole_file(path);
    assert_non_null(file.data);
    test_bytes copy = copy_exactly(file.data, file.size);
    free(file.data);
    return copy;
}

static inline const ingot_pixels *decode_or_fail(test_bytes file, const ingot_decode_options *options) {
    ingot_image image = describe_image(file);
    ingot_error error;
    const ingot_pixels *pixels = ingot_decode_image(&image, options, &error);
    if (!pixels) fail_msg("%s", error.message);
    return pixels;
}

// Returns the error of probing or of decoding, whose code is INGOT_OK if there is none.
static inline ingot_error try_decode(const void *data, size_t size, const ingot_decode_options *options) {
    test_bytes copy = copy_exactly(data, size);
    ingot_image image;
    ingot_error error;
    if (ingot_image_from_memory(&image, copy.data, size, &error)) {
        const ingot_pixels *pixels = ingot_decode_image(&image, options, &error);
        assert_int_equal(pixels != NULL, error.code == INGOT_OK);
        ingot_pixels_free(pixels);
    }
    free(copy.data);
    return error;
}

#endif
