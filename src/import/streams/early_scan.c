// Lists the large arrays of positions, normals, tangents, UVs and indices that can be used as they lie in the file.
// Their buffer is then read in parallel spans, and each step of a span goes through its array's kernel at once.
//
// This spares a second pass through main memory. Without it, the 56 MB `scan` workload of bench/make_workloads.py takes
// 1.5 times as long to import on two threads (12.1 ms against 8.0), and 2.0 times on one (22.9 against 11.5). The
// figures are medians of five interleaved runs of `ingot bench`, on x86-64 with AVX2.
#include "import/streams/early_scan.h"

#include <stdlib.h>

#include "base/vector.h"
#include "gltf/storage/storage.h"

enum {
    MIN_SCANNED_ELEMENTS = THRESHOLD(1 << 16, 3),
    // Bytes, in whole elements of every size. A task is about a huge page, and a step fits the second-level cache.
    TASK_SIZE = THRESHOLD(48 * 43690, 96),
    STEP_SIZE = THRESHOLD(48 * 5462, 48)
};

typedef struct scanned_array {
    uint32_t accessor, buffer;
    stream_use use;
    uint64_t offset, size;  // Within the buffer.
    scan_result result;     // Not sound until it has been scanned.
} scanned_array;

// The uses whose data can stay as it is in the file, with the format that allows it.
static bool is_final_format(const doc_accessor *accessor, stream_use use) {
    static const element_type types[] = {TYPE_VEC3, TYPE_VEC3, TYPE_VEC4, TYPE_VEC2};
    if (use == USE_INDICES) return accessor->type == TYPE_SCALAR && accessor->component_type == INGOT_UINT32;
    return use <= USE_TEXCOORDS && accessor->type == types[use] && accessor->component_type == INGOT_FLOAT;
}

static size_t size_of_element(stream_use use) {
    return use == USE_INDICES ? 4 : use == USE_TEXCOORDS ? 8 : use == USE_TANGENTS ? 16 : 12;
}

// Lists an accessor if it is large and can be used as it lies. Only its references have been validated so far.
static bool list_if_large(job *work, early_scan *scan, uint32_t index, stream_use use) {
    const doc_accessor *accessor = scan->doc->accessors.at[index];
    if (accessor->count < MIN_SCANNED_ELEMENTS || accessor->view == INGOT_NONE || accessor->sparse ||
        !is_final_format(accessor, use))
        return true;
    const doc_view *view = scan->doc->views.at[accessor->view];
    uint64_t offset = view->offset + (accessor->offset == UINT64_MAX ? 0 : accessor->offset);
    if (view->ext_meshopt || view->khr_meshopt || offset % 4 != 0) return true;
    uint32_t stride = view->stride == INGOT_NONE || view->stride == 0 ? accessor->stride : view->stride;
    if (stride != 0 && stride != size_of_element(use)) return true;

    scanned_array *added = APPEND(&work->scratch, &scan->arrays, scanned_array);
    if (!added) return false;
    *added = (scanned_array){index,        view->buffer, use, offset, (uint64_t)accessor->count * size_of_element(use),
                             .result = {0}};
    if (accessor->min && accessor->max && accessor->min->count == 3 && accessor->max->count == 3) {
        const float *min = accessor->min->values, *max = accessor->max->values;
        added->result.center = box_center((ingot_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}});
    }
    return true;
}

static int compare_arrays(const void *left, const void *right) {
    const scanned_array *a = left, *b = right;
    if (a->buffer != b->buffer) return a->buffer < b->buffer ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool list_large_arrays(job *work, early_scan *scan, const doc_primitive *primitive) {
    const doc_attributes *attributes = &primitive->attributes;
    if (attributes->count == 0 || scan->doc->accessors.at[attributes->at[0].accessor]->count < MIN_SCANNED_ELEMENTS)
        return true;
    for (uint32_t i = 0; i < attributes->count; i++) {
        if (!list_if_large(work, scan, attributes->at[i].accessor, (stream_use)attributes->at[i].semantic))
            return false;
    }
    return primitive->indices == INGOT_NONE || list_if_large(work, scan, primitive->indices, USE_INDICES);
}

bool ingot__early_scan_start(job *work, early_scan *scan, const document *doc) {
    *scan = (early_scan){.doc = doc};
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < doc->buffers.count; i++) bytes = saturating_add(bytes, doc->buffers.at[i]->length);
    // Where the average mesh is small, looking for large ones would cost more than it saves.
    if (bytes / THRESHOLD(4096, 1) < doc->meshes.count) return true;
    for (uint32_t m = 0; m < doc->meshes.count; m++) {
        for (uint32_t p = 0; p < doc->meshes.at[m]->primitives.count; p++) {
            if (!list_large_arrays(work, scan, doc->meshes.at[m]->primitives.at[p])) return false;
        }
    }
    if (scan->arrays.count > 1) qsort(scan->arrays.items, scan->arrays.count, sizeof(scanned_array), compare_arrays);
    return true;
}

static scan_result scan_bytes(const kernels *passes, const scanned_array *array, const void *bytes, size_t size) {
    scan_result found = {.is_valid = true};
    assert(size % size_of_element(array->use) == 0);
    size_t count = size / size_of_element(array->use);
    switch (array->use) {
    case USE_POSITIONS:
        found.is_valid = passes->measure_floats(&found.positions, bytes, 3 * count, 3);
        found.farthest_squared = passes->farthest_squared(bytes, count, array->result.center);
        break;
    case USE_NORMALS: found.is_valid = passes->are_unit_vectors(bytes, count, IMPORT_TOLERANCES); break;
    case USE_TANGENTS: found.is_valid = passes->keep_quad_rule(bytes, count, QUAD_TANGENT, IMPORT_TOLERANCES); break;
    case USE_TEXCOORDS: found.is_valid = passes->are_finite(bytes, 2 * count); break;
    default: found.indices = passes->measure_indices(bytes, count);
    }
    return found;
}

static void merge_scan_results(scan_result *whole, const scan_result *part, bool is_first) {
    ingot_vec3 center = whole->center;
    if (is_first) *whole = *part;
    whole->center = center;
    whole->is_valid &= part->is_valid;
    for (size_t k = 0; k < 3; k++) {
        whole->positions.min[k] = MIN(whole->positions.min[k], part->positions.min[k]);
        whole->positions.max[k] = MAX(whole->positions.max[k], part->positions.max[k]);
    }
    whole->farthest_squared = MAX(whole->farthest_squared, part->farthest_squared);
    whole->indices =
        (index_range){MIN(whole->indices.min, part->indices.min), MAX(whole->indices.max, part->indices.max)};
}

// A task's part of the buffer: of one array, or of what lies between them.
typedef struct buffer_span {
    uint64_t offset;
    size_t size;
    scanned_array *array;
    scan_result result;
} buffer_span;

typedef struct buffer_read {
    input *file;
    uint64_t file_offset;
    uint8_t *destination;  // NULL if the bytes are there already.
    const uint8_t *bytes;
    list spans;
} buffer_read;

static bool read_and_scan_span(job *work, void *context, size_t index) {
    const buffer_read *all = context;
    buffer_span *part = (buffer_span *)all->spans.items + index;
    for (size_t done = 0; done < part->size; done += STEP_SIZE) {
        size_t size = MIN(part->size - done, (size_t)STEP_SIZE), offset = (size_t)part->offset + done;
        if (all->destination &&
            !ingot__input_read(work, all->file, all->file_offset + offset, all->destination + offset, size))
            return false;
        if (!part->array) continue;
        scan_result found = scan_bytes(kernels_of(work), part->array, all->bytes + offset, size);
        merge_scan_results(&part->result, &found, done == 0);
    }
    return true;
}

// Cuts a range into tasks. One that has no array needs a task only if it must be read.
static bool add_spans(job *work, buffer_read *all, uint64_t begin, uint64_t end, scanned_array *array) {
    for (; begin < end && (array || all->destination); begin += TASK_SIZE) {
        buffer_span *added = APPEND(&work->scratch, &all->spans, buffer_span);
        if (!added) return false;
        *added = (buffer_span){begin, (size_t)MIN(end - begin, (uint64_t)TASK_SIZE), .array = array};
    }
    return true;
}

// Divides a buffer into spans. Of arrays that overlap, or are listed twice, only the first is scanned.
static bool divide_buffer(job *work, buffer_read *all, early_scan *scan, uint32_t buffer, uint64_t size) {
    uint64_t covered = 0;
    for (; scan->next < scan->arrays.count; scan->next++) {
        scanned_array *array = (scanned_array *)scan->arrays.items + scan->next;
        if (array->buffer != buffer) break;
        if (array->offset < covered || !span_fits(array->offset, array->size, size)) continue;
        uint32_t *entry = ingot__table_entry(&work->scratch, &scan->by_accessor, &array->accessor, sizeof(uint32_t));
        if (!entry || !add_spans(work, all, covered, array->offset, NULL)) return false;
        *entry = (uint32_t)scan->next;
        covered = array->offset + array->size;
        if (!add_spans(work, all, array->offset, covered, array)) return false;
    }
    return add_spans(work, all, covered, size, NULL);
}

const uint8_t *ingot__read_and_scan(job *work, void *context, uint32_t buffer, input *file, uint64_t offset,
                                    uint64_t size) {
    early_scan *scan = context;
    const scanned_array *arrays = scan->arrays.items;
    while (scan->next < scan->arrays.count && arrays[scan->next].buffer < buffer) scan->next++;
    bool has_arrays = scan->next < scan->arrays.count && arrays[scan->next].buffer == buffer;
    // The caller's file access is for one thread at a time.
    if (!has_arrays || file->from->options->files.open) return ingot__input_keep(work, file, offset, size);

    buffer_read all = {.file = file, .file_offset = offset};
    if (!file->bytes_outlive_job) all.destination = NEW(&work->result, uint8_t, size);
    all.bytes = file->bytes_outlive_job ? file->bytes + offset : all.destination;
    if (!all.bytes || !is_aligned(all.bytes, sizeof(float))) return all.bytes;
    if (!divide_buffer(work, &all, scan, buffer, size) ||
        !ingot__parallel(work, all.spans.count, read_and_scan_span, &all))
        return NULL;
    for (size_t i = 0; i < all.spans.count; i++) {
        const buffer_span *part = (const buffer_span *)all.spans.items + i;
        if (part->array) merge_scan_results(&part->array->result, &part->result, part->offset == part->array->offset);
    }
    return all.bytes;
}

const scan_result *ingot__early_result(const early_scan *scan, uint32_t accessor, stream_use use) {
    uint32_t index = ingot__table_find(&scan->by_accessor, &accessor, sizeof accessor);
    const scanned_array *array = index == INGOT_NONE ? NULL : (const scanned_array *)scan->arrays.items + index;
    return array && array->use == use && array->result.is_valid ? &array->result : NULL;
}
