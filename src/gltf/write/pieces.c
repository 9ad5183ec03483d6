// The small things that the stages build with: the document's objects and lists, and the pieces of files.
#include <stdio.h>

#include "gltf/write/exporter.h"

void *ingot__add_object(exporter *out, list *objects, const void *object, size_t size) {
    void *copy = ingot__arena_copy(&out->work->scratch, object, 1, size);
    void **slot = copy && job_pace(out->work, 100) ? APPEND(&out->work->scratch, objects, void *) : NULL;
    out->failed |= !slot;
    return slot ? (*slot = copy) : NULL;
}

const float_list *ingot__float_list(exporter *out, const float *values, uint32_t count) {
    float_list *copy = arena_allocate(&out->work->scratch, (uint64_t)count + 1, sizeof(float));
    out->failed |= !copy;
    if (!copy) return NULL;
    copy->count = count;
    memcpy(copy->values, values, count * sizeof(float));
    return copy;
}

index_list *ingot__index_list(exporter *out, uint32_t count) {
    index_list *indices = arena_allocate(&out->work->scratch, (uint64_t)count + 1, sizeof(uint32_t));
    out->failed |= !indices;
    if (indices) indices->count = count;
    return indices;
}

void ingot__add_piece(exporter *out, piece_list *to, const void *data, size_t size) {
    if (size == 0) return;
    file_piece *piece = APPEND(&out->work->result, &to->pieces, file_piece);
    out->failed |= !piece;
    if (piece) *piece = (file_piece){data, size};
    to->size += size;
}

void ingot__add_pieces(exporter *out, piece_list *to, const piece_list *from) {
    const file_piece *pieces = from->pieces.items;
    for (size_t i = 0; i < from->pieces.count; i++) ingot__add_piece(out, to, pieces[i].data, pieces[i].size);
}

void ingot__pad_pieces(exporter *out, piece_list *to, size_t alignment) {
    static const uint8_t zeros[8] = {0};
    assert(alignment <= sizeof zeros);
    ingot__add_piece(out, to, zeros, (size_t)((0 - to->size) % alignment));
}

static bool is_unreserved_in_uri(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || strchr("-._~", c);
}

text_span ingot__add_sidecar(exporter *out, const char *suffix, piece_list content) {
    size_t size = strlen(out->stem) + strlen(suffix) + 1, length = 0;
    char *name = NEW(&out->work->result, char, size), *uri = NEW(&out->work->scratch, char, 3 * (uint64_t)size);
    planned_file *file = name && uri ? APPEND(&out->work->result, &out->files, planned_file) : NULL;
    out->failed |= !file;
    if (!file) return (text_span){0};
    (void)snprintf(name, size, "%s%s", out->stem, suffix);
    *file = (planned_file){name, content};
    for (const char *c = name; *c; c++)
        length += (size_t)snprintf(uri + length, 4, is_unreserved_in_uri(*c) ? "%c" : "%%%02X", (unsigned char)*c);
    return (text_span){uri, length};
}

const char *ingot__with_member(exporter *out, const char *object, const char *member) {
    size_t kept = *object ? (size_t)(strrchr(object, '}') - object) : 0, size = kept + strlen(member) + 3;
    char *text = NEW(&out->work->scratch, char, size);
    out->failed |= !text;
    if (!text) return "";
    memcpy(text, object, kept);
    (void)snprintf(text + kept, size - kept, "%s%s}", kept == 0 ? "{" : strchr(object, '"') ? "," : "", member);
    return text;
}
