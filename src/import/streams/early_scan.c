#include "import/streams/early_scan.h"

#include <stdlib.h>

#include "base/vector.h"
#include "gltf/storage/storage.h"

enum {
    FEWEST_ELEMENTS = THRESHOLD(1 << 16, 3),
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

// Nothing has been validated yet but the references.
static bool consider(job *work, early_scan *scan, uint32_t index, stream_use use) {
    const doc_accessor *accessor = scan->doc->accessors.at[index];
    if (accessor->count < FEWEST_ELEMENTS || accessor->view == INGOT_NONE || accessor->sparse ||
        !is_final_format(accessor, use))
        return true;
    const doc_view *view = scan->doc->views.at[accessor->view];
    uint64_t offset = view->offset + (accessor->offset == UINT64_MAX ? 0 : accessor->offset);
    if (view->ext_meshopt || view->khr_meshopt || offset % 4 != 0) return true;
    if (view->stride != INGOT_NONE && view->stride != size_of_element(use)) return true;

    uint32_t *listed = ingot__table_entry(&work->scratch, &scan->by_accessor, &index, sizeof index);
    if (!listed || *listed != INGOT_NONE) return listed != NULL;
    *listed = 0;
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

static bool consider_primitive(job *work, early_scan *scan, const doc_primitive *primitive) {
    const doc_attributes *attributes = &primitive->attributes;
    if (attributes->count == 0 || scan->doc->accessors.at[attributes->at[0].accessor]->count < FEWEST_ELEMENTS)
        return true;
    for (uint32_t i = 0; i < attributes->count; i++) {
        if (!consider(work, scan, attributes->at[i].accessor, (stream_use)attributes->at[i].semantic)) return false;
    }
    return primitive->indices == INGOT_NONE || consider(work, scan, primitive->indices, USE_INDICES);
}

bool ingot__early_scan_start(job *work, early_scan *scan, const document *doc) {
    *scan = (early_scan){.doc = doc};
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < doc->buffers.count; i++) bytes = saturating_add(bytes, doc->buffers.at[i]->length);
    // Where the average mesh is small, looking for large ones would cost more than it saves.
    if (bytes / THRESHOLD(4096, 1) < doc->meshes.count) return true;
    for (uint32_t m = 0; m < doc->meshes.count; m++) {
        for (uint32_t p = 0; p < doc->meshes.at[m]->primitives.count; p++) {
            if (!consider_primitive(work, scan, doc->meshes.at[m]->primitives.at[p])) return false;
        }
    }
    scanned_array *arrays = scan->arrays.items;
    if (scan->arrays.count > 1) qsort(arrays, scan->arrays.count, sizeof *arrays, compare_arrays);
    for (uint32_t i = 0; i < scan->arrays.count; i++) {
        uint32_t *entry = ingot__table_entry(&work->scratch, &scan->by_accessor, &arrays[i].accessor, sizeof(uint32_t));
        if (!entry) return false;
        *entry = i;
    }
    return true;
}

static scan_result scan_bytes(const kernels *passes, const scanned_array *array, const void *bytes, size_t size) {
    scan_result found = {.is_sound = true};
    size_t count = size / size_of_element(array->use);
    switch (array->use) {
    case USE_POSITIONS:
        found.is_sound = passes->measure_floats(&found.positions, bytes, 3 * count, 3);
        found.farthest_squared = passes->farthest_squared(bytes, count, array->result.center);
        break;
    case USE_NORMALS: found.is_sound = passes->are_unit_vectors(bytes, count, IMPORT_TOLERANCES); break;
    case USE_TANGENTS: found.is_sound = passes->keep_quad_rule(bytes, count, QUAD_TANGENT, IMPORT_TOLERANCES); break;
    case USE_TEXCOORDS: found.is_sound = passes->are_finite(bytes, 2 * count); break;
    default: found.indices = passes->measure_indices(bytes, count);
    }
    return found;
}

static void combine(scan_result *whole, const scan_result *part, bool is_first) {
    ingot_vec3 center = whole->center;
    if (is_first) *whole = *part;
    whole->center = center;
    whole->is_sound &= part->is_sound;
    for (size_t k = 0; k < 3; k++) {
        whole->positions.min[k] = MIN(whole->positions.min[k], part->positions.min[k]);
        whole->positions.max[k] = MAX(whole->positions.max[k], part->positions.max[k]);
    }
    whole->farthest_squared = MAX(whole->farthest_squared, part->farthest_squared);
    whole->indices =
        (index_range){MIN(whole->indices.min, part->indices.min), MAX(whole->indices.max, part->indices.max)};
}

// A task's part of the buffer: of one array, or of what lies between them.
typedef struct span {
    uint64_t offset;
    size_t size;
    scanned_array *array;
    scan_result result;
} span;

typedef struct reading {
    input *file;
    uint64_t file_offset;
    uint8_t *destination;  // NULL if the bytes are there already.
    const uint8_t *bytes;
    list spans;
} reading;

static bool read_span(job *work, void *context, size_t index) {
    const reading *all = context;
    span *part = (span *)all->spans.items + index;
    for (size_t done = 0; done < part->size; done += STEP_SIZE) {
        size_t size = MIN(part->size - done, (size_t)STEP_SIZE), offset = (size_t)part->offset + done;
        if (all->destination &&
            !ingot__input_read(work, all->file, all->file_offset + offset, all->destination + offset, size))
            return false;
        if (!part->array) continue;
        scan_result found = scan_bytes(kernels_of(work), part->array, all->bytes + offset, size);
        combine(&part->result, &found, done == 0);
    }
    return true;
}

static bool add_spans(job *work, reading *all, uint64_t begin, uint64_t end, scanned_array *array) {
    for (; begin < end && (array || all->destination); begin += TASK_SIZE) {
        span *added = APPEND(&work->scratch, &all->spans, span);
        if (!added) return false;
        *added = (span){begin, (size_t)MIN(end - begin, (uint64_t)TASK_SIZE), .array = array};
    }
    return true;
}

// Of arrays that overlap, only the first is scanned.
static bool divide(job *work, reading *all, scanned_array *array, const scanned_array *end, uint64_t size) {
    uint64_t covered = 0;
    for (uint32_t buffer = array->buffer; array < end && array->buffer == buffer; array++) {
        if (array->offset < covered || !span_fits(array->offset, array->size, size)) continue;
        if (!add_spans(work, all, covered, array->offset, NULL)) return false;
        covered = array->offset + array->size;
        if (!add_spans(work, all, array->offset, covered, array)) return false;
    }
    return add_spans(work, all, covered, size, NULL);
}

static int compare_buffer(const void *key, const void *element) {
    uint32_t wanted = *(const uint32_t *)key, own = ((const scanned_array *)element)->buffer;
    return (wanted > own) - (wanted < own);
}

const uint8_t *ingot__read_and_scan(job *work, void *context, uint32_t buffer, input *file, uint64_t offset,
                                    uint64_t size) {
    early_scan *scan = context;
    scanned_array *arrays = scan->arrays.items;
    scanned_array *first = arrays ? bsearch(&buffer, arrays, scan->arrays.count, sizeof *arrays, compare_buffer) : NULL;
    // The caller's file access is for one thread at a time.
    if (!first || file->from->options->files.open) return ingot__input_keep(work, file, offset, size);
    while (first > arrays && first[-1].buffer == buffer) first--;

    reading all = {.file = file, .file_offset = offset};
    if (!file->bytes_outlive_job) all.destination = NEW(&work->result, uint8_t, size);
    all.bytes = file->bytes_outlive_job ? file->bytes + offset : all.destination;
    if (!all.bytes || !is_aligned(all.bytes, sizeof(float))) return all.bytes;
    if (!divide(work, &all, first, arrays + scan->arrays.count, size) ||
        !ingot__parallel(work, all.spans.count, read_span, &all))
        return NULL;
    for (size_t i = 0; i < all.spans.count; i++) {
        const span *part = (const span *)all.spans.items + i;
        if (part->array) combine(&part->array->result, &part->result, part->offset == part->array->offset);
    }
    return all.bytes;
}

const scan_result *ingot__early_result(const early_scan *scan, uint32_t accessor, stream_use use) {
    uint32_t index = ingot__table_find(&scan->by_accessor, &accessor, sizeof accessor);
    const scanned_array *array = index == INGOT_NONE ? NULL : (const scanned_array *)scan->arrays.items + index;
    return array && array->use == use && array->result.is_sound ? &array->result : NULL;
}
