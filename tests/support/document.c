#include "support/document.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *comma_before(const char *members) {
    return *members ? "," : "";
}

uint32_t add_view(test_document *doc, const void *data, size_t size, const char *members) {
    append_json(&doc->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s%s}", doc->view_count ? "," : "",
                doc->binary.size, size, comma_before(members), members);
    append_bytes(&doc->binary, data, size);
    append_bytes(&doc->binary, "\0\0\0", -size % 4);
    return doc->view_count++;
}

uint32_t add_accessor_json(test_document *doc, const char *members) {
    append_json(&doc->accessors, "%s{%s}", doc->accessor_count ? "," : "", members);
    return doc->accessor_count++;
}

static void append_bounds(test_bytes *json, const float *values, size_t count, size_t width) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) return;
    }
    for (int sign = -1; sign <= 1; sign += 2) {
        append_json(json, ",'%s':[", sign < 0 ? "min" : "max");
        for (size_t k = 0; k < width; k++) {
            float bound = values[k];
            for (size_t i = k; i < count; i += width)
                bound = sign < 0 ? fminf(bound, values[i]) : fmaxf(bound, values[i]);
            append_json(json, "%.9g%s", (double)bound, k + 1 < width ? "," : "]");
        }
    }
}

uint32_t add_accessor(test_document *doc, const char *type, ingot_component_type component_type, const void *data,
                      size_t size, const char *members) {
    size_t side = type[0] == 'S' ? 1 : (size_t)(type[3] - '0');
    size_t width = type[0] == 'M' ? side * side : side;
    size_t count = size / (component_type <= INGOT_UINT8 ? 1 : component_type <= INGOT_UINT16 ? 2 : 4);
    test_bytes json = {0};
    append_json(&json, "'bufferView':%u,'type':'%s','componentType':%d,'count':%zu%s%s",
                (unsigned)add_view(doc, data, size, ""), type, (int)component_type, count / width,
                comma_before(members), members);
    if (component_type == INGOT_FLOAT && (width == 1 || width == 3) && !*members && count >= width) {
        append_bounds(&json, data, count, width);
    }
    uint32_t index = add_accessor_json(doc, json.data);
    free(json.data);
    return index;
}

test_bytes finish_document(test_document *doc, const char *members) {
    test_bytes json = {0}, file = {0};
    append_json(&json, "{'asset':{'version':'2.0'}%s%s", comma_before(members), members);
    if (doc->accessor_count) append_json(&json, ",'accessors':[%s]", doc->accessors.data);
    if (doc->view_count)
        append_json(&json, ",'bufferViews':[%s],'buffers':[{'byteLength':%zu}]", doc->views.data, doc->binary.size);
    append_bytes(&json, "}   ", 1 + (3 - json.size % 4));

    size_t size = 20 + json.size + (doc->view_count ? 8 + doc->binary.size : 0);
    append_bytes(&file, (uint32_t[]){0x46546c67, 2, (uint32_t)size, (uint32_t)json.size, 0x4e4f534a}, 20);
    append_bytes(&file, json.data, json.size);
    if (doc->view_count) append_bytes(&file, (uint32_t[]){(uint32_t)doc->binary.size, 0x004e4942}, 8);
    append_bytes(&file, doc->binary.data, doc->binary.size);

    free(json.data);
    free(doc->binary.data);
    free(doc->views.data);
    free(doc->accessors.data);
    *doc = (test_document){0};
    return file;
}

test_document one_triangle(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return doc;
}
