// pack.h: vertices and indices in the caller's layout.
#include <ingot/pack.h>

#include "check.h"

// The first normal, (0, 0, 1), in each format. Whole numbers do not suit a normal, so they get the first heat, 10.
static void check_formats(const ingot_primitive *primitive) {
    static const struct {
        ingot_vertex_format format;
        uint32_t size;
        uint8_t bytes[12];
    } expected[] = {
        {INGOT_FORMAT_FLOAT, 12, {[10] = 0x80, 0x3f}},
        {INGOT_FORMAT_HALF, 6, {[5] = 0x3c}},
        {INGOT_FORMAT_UNORM8, 3, {[2] = 0xff}},
        {INGOT_FORMAT_SNORM8, 3, {[2] = 0x7f}},
        {INGOT_FORMAT_UNORM16, 6, {[4] = 0xff, 0xff}},
        {INGOT_FORMAT_SNORM16, 6, {[4] = 0xff, 0x7f}},
        {INGOT_FORMAT_UINT8, 1, {10}},
        {INGOT_FORMAT_UINT16, 2, {10}},
        {INGOT_FORMAT_UINT32, 4, {10}},
        {INGOT_FORMAT_UNORM_10_10_10_2, 4, {[2] = 0xf0, 0x3f}},
        {INGOT_FORMAT_SNORM_10_10_10_2, 4, {[2] = 0xf0, 0x1f}},
        {INGOT_FORMAT_OCTAHEDRAL8, 2, {0}},
        {INGOT_FORMAT_OCTAHEDRAL16, 4, {0}},
    };
    for (size_t i = 0; i < COUNT(expected); i++) {
        ingot_vertex_element element = {.semantic = INGOT_SEMANTIC_NORMAL, .format = expected[i].format};
        if (element.format >= INGOT_FORMAT_UINT8 && element.format <= INGOT_FORMAT_UINT32) {
            element.semantic = INGOT_SEMANTIC_CUSTOM;
            element.name = "_HEAT";
        }
        uint8_t packed[36];
        memset(packed, 0x55, sizeof packed);
        CHECK(ingot_vertex_element_size(&element) == expected[i].size);
        CHECK(ingot_pack_vertices(packed, sizeof packed, primitive,
                                  &(ingot_vertex_layout){.elements = &element, .element_count = 1}, NULL));
        CHECK(memcmp(packed, expected[i].bytes, expected[i].size) == 0);
    }
}

static void check_layout(const ingot_primitive *primitive) {
    ingot_vertex_element elements[INGOT_MAX_VERTEX_ELEMENTS] = {
        {.semantic = INGOT_SEMANTIC_CUSTOM, .name = "_HEAT", .format = INGOT_FORMAT_UINT8},
        {.semantic = INGOT_SEMANTIC_POSITION,
         .format = INGOT_FORMAT_UNORM8,
         .component_count = 2,
         .offset = 1,
         .clamp = true},
        {.semantic = INGOT_SEMANTIC_TEXCOORD,
         .set = 5,
         .format = INGOT_FORMAT_UINT8,
         .offset = 3,
         .default_is_set = true,
         .default_value = {7, 8, 0, 0}},
    };
    ingot_vertex_layout layout = {.elements = elements, .element_count = 3, .stride = 6};
    uint8_t packed[18];
    CHECK(ingot_vertex_layout_stride(&layout, NULL) == 6 &&
          ingot_pack_vertices(packed, sizeof packed, primitive, &layout, NULL));
    CHECK(memcmp(packed + 12, (const uint8_t[]){30, 0, 255, 7, 8, 0}, 6) == 0);
    elements[1].clamp = false;
    ingot_error error;
    CHECK(!ingot_pack_vertices(packed, sizeof packed, primitive, &layout, &error) &&
          error.code == INGOT_ERROR_ARGUMENT);
    layout.stride = INGOT_MAX_VERTEX_STRIDE + 1;
    CHECK(ingot_vertex_layout_stride(&layout, NULL) == 0);
}

static void check_indices(const ingot_primitive *primitive) {
    CHECK(ingot_index_format_for(3) == INGOT_INDEX_UINT16 && ingot_index_format_for(70000) == INGOT_INDEX_UINT32);
    uint16_t packed[3];
    CHECK(ingot_pack_indices(packed, sizeof packed, primitive->indices, 3, INGOT_INDEX_UINT16, 100, NULL) &&
          packed[2] == 102);
    CHECK(!ingot_pack_indices(packed, sizeof packed, primitive->indices, 3, INGOT_INDEX_UINT16, 65533, NULL));
}

int main(void) {
    const ingot_model *model = load(SCENE, NULL);
    check_formats(model->primitives);
    check_layout(model->primitives);
    check_indices(model->primitives);
    ingot_free(model);
    return 0;
}
