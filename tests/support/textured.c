#include "support/textured.h"

#include <math.h>

// The painters use whole numbers and square roots alone, so that their texels are the same everywhere.
static uint32_t wave(uint32_t at, uint32_t height) {
    at %= 2 * height;
    return at < height ? at : 2 * height - at;
}

void paint_photo(uint8_t *rgba, uint32_t x, uint32_t y) {
    uint32_t grain = (x * 2654435761U ^ y * 40503U) * 2246822519U >> 30, patch = (x + y / 3) / 11 + (y + x / 5) / 13;
    rgba[0] = (uint8_t)(wave(3 * x + y, 150) + patch % 3 * 50 + grain);
    rgba[1] = (uint8_t)(wave(2 * y + 40, 180) + patch % 2 * 70 + grain);
    rgba[2] = (uint8_t)(wave(x + 2 * y, 100) + patch % 4 * 50 + grain);
    rgba[3] = 255;
}

void paint_translucent(uint8_t *rgba, uint32_t x, uint32_t y) {
    paint_photo(rgba, x, y);
    rgba[3] = (uint8_t)wave(7 * x + 3 * y, 255);
}

void paint_bumps(uint8_t *rgba, uint32_t x, uint32_t y) {
    int32_t nx = (int32_t)wave(9 * x + y, 160) - 80, ny = (int32_t)wave(7 * y + 2 * x, 160) - 80;
    rgba[0] = (uint8_t)(128 + nx);
    rgba[1] = (uint8_t)(128 + ny);
    rgba[2] = (uint8_t)(128 + (int32_t)sqrt(127.5 * 127.5 - (nx + 0.5) * (nx + 0.5) - (ny + 0.5) * (ny + 0.5)));
    rgba[3] = 255;
}

void paint_noise(uint8_t *rgba, uint32_t x, uint32_t y) {
    uint64_t state = x * 1000 + y + 1;
    for (size_t c = 0; c < 3; c++) rgba[c] = (uint8_t)(random_next(&state) >> 32) >> (y / 4 % 8);
    rgba[3] = 255;
}

uint8_t *paint_texels(texel_painter paint, uint32_t width, uint32_t height) {
    uint8_t *rgba = malloc((size_t)width * height * 4);
    assert_non_null(rgba);
    for (uint32_t i = 0; i < width * height; i++) paint(rgba + (size_t)4 * i, i % width, i / width);
    return rgba;
}

test_bytes png_of_texels(const uint8_t *rgba, uint32_t width, uint32_t height) {
    size_t count = (size_t)width * height * 4;
    uint16_t *samples = malloc(count * sizeof *samples);
    assert_non_null(samples);
    for (size_t i = 0; i < count; i++) samples[i] = rgba[i];
    test_bytes file = make_test_png(&(test_png){width, height, 6, .samples = samples});
    free(samples);
    return file;
}

test_bytes paint_png(texel_painter paint, uint32_t width, uint32_t height) {
    uint8_t *rgba = paint_texels(paint, width, height);
    test_bytes file = png_of_texels(rgba, width, height);
    free(rgba);
    return file;
}

const ingot_model *load_textured(const char *materials, const test_bytes *files, size_t count) {
    test_document doc = {0};
    test_bytes json = {0};
    append_json(&json, "'extensionsUsed':['EXT_texture_webp'");
    for (uint32_t i = 0; ingot_extension_at(i); i++) {
        if (strstr(materials, ingot_extension_at(i)->name)) append_json(&json, ",'%s'", ingot_extension_at(i)->name);
    }
    append_json(&json, "],'materials':[%s],'images':[", materials);
    for (size_t i = 0; i < count; i++) {
        static const char *const types[] = {"png", "png", "jpeg", "webp", "ktx2", "avif"};
        ingot_image image;
        ingot_image_from_memory(&image, files[i].data, files[i].size, NULL);
        append_json(&json, "%s{'bufferView':%u,'mimeType':'image/%s'}", i ? "," : "",
                    add_view(&doc, files[i].data, files[i].size, ""), types[image.format]);
        free(files[i].data);
    }
    append_json(&json, "],'textures':[");
    for (size_t i = 0; i < count; i++) append_json(&json, "%s{'source':%zu}", i ? "," : "", i);
    append_json(&json, "]");
    const ingot_model *model = load_document(&doc, json.data, NULL);
    free(json.data);
    return model;
}

const ingot_image *image_in_role(const ingot_model *model, uint32_t material, ingot_texture_role role) {
    const ingot_texture_slot *slot = ingot_material_slot(&model->materials[material], role);
    assert_non_null(slot);
    assert_true(slot->image < model->image_count);
    return &model->images[slot->image];
}

uint8_t *texels_in_role(const ingot_model *model, uint32_t material, ingot_texture_role role) {
    ingot_error error;
    const ingot_pixels *pixels = ingot_decode_image(image_in_role(model, material, role), NULL, &error);
    assert_string_equal(error.message, "");
    uint8_t *rgba = malloc(pixels->levels[0].size);
    assert_non_null(rgba);
    memcpy(rgba, pixels->levels[0].data, pixels->levels[0].size);
    ingot_pixels_free(pixels);
    return rgba;
}

double decibels_between(const uint8_t *a, const uint8_t *b, size_t texel_count, uint32_t channels) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < 4 * texel_count; i++) {
        if (!(channels >> i % 4 & 1)) continue;
        sum += (a[i] - b[i]) * (a[i] - b[i]);
        count++;
    }
    return sum > 0 ? 10 * log10(255 * 255 * count / sum) : INFINITY;
}
