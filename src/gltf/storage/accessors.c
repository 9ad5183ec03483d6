// Finds the bytes of each accessor in its buffer view, and checks that all its elements and sparse indices are in
// range. Also copies an accessor into a tight array, for data that cannot be used where it lies.
#include <inttypes.h>

#include "gltf/storage/storage.h"

// In the order of element_type.
static const struct {
    uint8_t rows, columns;
} ELEMENT_SHAPES[] = {{1, 1}, {2, 1}, {3, 1}, {4, 1}, {2, 2}, {3, 3}, {4, 4}};

// How an element is stored. The columns of a matrix start on multiples of 4.
typedef struct element_layout {
    size_t column_size, column_stride, column_count;
} element_layout;

static element_layout layout_of(const doc_accessor *accessor) {
    assert(accessor->type < COUNT_OF(ELEMENT_SHAPES));
    size_t size = ELEMENT_SHAPES[accessor->type].rows * component_size(accessor->component_type);
    size_t count = ELEMENT_SHAPES[accessor->type].columns;
    return (element_layout){size, count > 1 ? align_up(size, 4) : size, count};
}

static size_t padded_size(element_layout layout) {
    return layout.column_stride * layout.column_count;
}

ALWAYS_INLINE void copy_strided(uint8_t *to, const uint8_t *from, size_t count, size_t stride, size_t size) {
    for (size_t i = 0; i < count; i++) memcpy(to + i * size, from + i * stride, size);
}

static void copy_elements(uint8_t *to, const uint8_t *from, size_t count, size_t stride, element_layout layout) {
    size_t size = layout.column_size * layout.column_count;
    if (layout.column_size != layout.column_stride) {
        for (size_t i = 0; i < count; i++) {
            copy_strided(to + i * size, from + i * stride, layout.column_count, layout.column_stride,
                         layout.column_size);
        }
        return;
    }
    // With a constant size, each copy compiles to a move or two.
    switch (stride == size ? 0 : size) {
    case 0: memcpy(to, from, count * size); break;
    case 3: copy_strided(to, from, count, stride, 3); break;
    case 4: copy_strided(to, from, count, stride, 4); break;
    case 6: copy_strided(to, from, count, stride, 6); break;
    case 8: copy_strided(to, from, count, stride, 8); break;
    case 12: copy_strided(to, from, count, stride, 12); break;
    case 16: copy_strided(to, from, count, stride, 16); break;
    default: copy_strided(to, from, count, stride, size);
    }
}

void ingot__accessor_gather(void *destination, const doc_accessor *accessor) {
    assert(accessor->width > 0 && !accessor->lacks_data);
    element_layout layout = layout_of(accessor);
    size_t size = element_size(accessor), stored_size = padded_size(layout);
    if (accessor->data) {
        copy_elements(destination, accessor->data, accessor->count, accessor->stride, layout);
    } else {
        memset(destination, 0, accessor->count * size);
    }
    const doc_sparse *sparse = accessor->sparse;
    for (size_t i = 0; sparse && i < sparse->count; i++) {
        copy_elements((uint8_t *)destination + index_at(sparse->indices, i, sparse->index_type) * size,
                      sparse->values + i * stored_size, 1, stored_size, layout);
    }
}

// Elements within a view.
typedef struct strided_span {
    uint32_t view, count;
    uint64_t offset;
    size_t stride, last_size, alignment;
} strided_span;

// Checks that the span lies within its view, and points `*data` at it. That stays NULL if the view has no bytes.
ALWAYS_INLINE bool locate_span(report_builder *report, const uint8_t **data, const document *doc, strided_span span,
                               const char *pattern, uint32_t index) {
    const doc_view *view = doc->views.at[span.view];
    uint64_t size = span.count == 0 ? 0 : (uint64_t)span.stride * (span.count - 1) + span.last_size;
    if (UNLIKELY(span.count == 0)) span.offset = 0;  // No element, so none is out of range.
    if (UNLIKELY(!span_fits(span.offset, size, view->length))) {
        return FAIL(report->work, INGOT_ERROR_INVALID, AT(pattern, index),
                    "its %u elements end at byte %" PRIu64 ", past the end of /bufferViews/%u, which has %" PRIu64,
                    (unsigned)span.count, saturating_add(span.offset, size), (unsigned)span.view, view->length);
    }
    if ((span.offset | view->offset) & (span.alignment - 1))
        NOTE(report, REPORT_ACCESSOR_UNALIGNED, AT(pattern, index));
    if (view->data) *data = view->data + span.offset;
    return true;
}

bool ingot__refuse_accessor(job *work, const document *doc, const doc_accessor *accessor) {
    if (accessor->view != INGOT_NONE && !accessor->data) return ingot__refuse_view(work, doc, accessor->view);
    const doc_sparse *sparse = accessor->sparse;
    return ingot__refuse_view(work, doc, sparse->indices ? sparse->value_view : sparse->index_view);
}

// The last column's padding need not be there.
static size_t unpadded_size(element_layout layout) {
    return padded_size(layout) - layout.column_stride + layout.column_size;
}

typedef struct sparse_index_summary {
    uint32_t highest;
    uint32_t faults;  // Indices that are not above the one before.
} sparse_index_summary;

ALWAYS_INLINE sparse_index_summary summarize_indices(const uint8_t *indices, size_t count, uint32_t type) {
    uint32_t highest = index_at(indices, 0, type), faults = 0;
    for (size_t i = 1; i < count; i++) {
        highest = MAX(highest, index_at(indices, i, type));
        faults += index_at(indices, i, type) <= index_at(indices, i - 1, type);
    }
    return (sparse_index_summary){highest, faults};
}

static bool resolve_sparse(report_builder *report, const document *doc, doc_accessor *accessor, uint32_t index) {
    doc_sparse *sparse = accessor->sparse;
    if (sparse->count == 0) {
        NOTE(report, REPORT_EMPTY_COLLECTION, AT("/accessors/#/sparse", index));
        accessor->sparse = NULL;
        return true;
    }
    if (sparse->index_type != INGOT_UINT8 && sparse->index_type != INGOT_UINT16 && sparse->index_type != INGOT_UINT32) {
        return FAIL(report->work, INGOT_ERROR_INVALID, AT("/accessors/#/sparse/indices/componentType", index),
                    "expected 5121, 5123 or 5125, found %u", (unsigned)sparse->index_type);
    }
    size_t index_size = component_size(sparse->index_type);
    element_layout layout = layout_of(accessor);
    strided_span indices = {sparse->index_view, sparse->count, sparse->index_offset,
                            index_size,         index_size,    index_size};
    strided_span values = {sparse->value_view,  sparse->count,         sparse->value_offset,
                           padded_size(layout), unpadded_size(layout), component_size(accessor->component_type)};
    if (!locate_span(report, &sparse->indices, doc, indices, "/accessors/#/sparse/indices", index) ||
        !locate_span(report, &sparse->values, doc, values, "/accessors/#/sparse/values", index)) {
        return false;
    }
    accessor->lacks_data |= !sparse->indices || !sparse->values;
    if (doc->views.at[sparse->index_view]->stride || doc->views.at[sparse->value_view]->stride) {
        NOTE(report, REPORT_VIEW_LAYOUT, AT("/accessors/#/sparse", index));
    }
    accessor->is_decoded |= doc->views.at[sparse->value_view]->is_decoded;
    if (!sparse->indices) return true;
    sparse_index_summary summary = sparse->index_type == INGOT_UINT16
                                       ? summarize_indices(sparse->indices, sparse->count, INGOT_UINT16)
                                       : summarize_indices(sparse->indices, sparse->count, sparse->index_type);
    if (summary.highest >= accessor->count) {
        size_t entry = 0;
        while (index_at(sparse->indices, entry, sparse->index_type) != summary.highest) entry++;
        return FAIL(report->work, INGOT_ERROR_INVALID, AT("/accessors/#/sparse/indices", index),
                    "entry %zu is %u, but the accessor has %u elements", entry, (unsigned)summary.highest,
                    (unsigned)accessor->count);
    }
    sparse->is_ordered = summary.faults == 0;
    if (!sparse->is_ordered) NOTE(report, REPORT_SPARSE_UNORDERED, AT("/accessors/#/sparse/indices", index));
    return true;
}

static bool is_component_type(uint32_t type) {
    return type >= INGOT_INT8 && type <= INGOT_FLOAT && type != INGOT_UINT16 + 1;
}

static void repair_properties(report_builder *report, doc_accessor *accessor, uint32_t index) {
    if (accessor->count == 0) NOTE(report, REPORT_ACCESSOR_EMPTY, AT("/accessors/#", index));
    if (accessor->normalized && accessor->component_type >= INGOT_UINT32) {
        NOTE(report, REPORT_PROPERTY_MISPLACED, AT("/accessors/#/normalized", index));
        accessor->normalized = false;
    }
    if ((accessor->min && accessor->min->count != accessor->width) ||
        (accessor->max && accessor->max->count != accessor->width)) {
        NOTE(report, REPORT_BOUNDS_MISSING, AT("/accessors/#", index));
        accessor->min = accessor->max = NULL;
    }
    if (accessor->view == INGOT_NONE && accessor->offset != UINT64_MAX) {
        NOTE(report, REPORT_PROPERTY_MISPLACED, AT("/accessors/#/byteOffset", index));
    }
    if (accessor->offset == UINT64_MAX) accessor->offset = 0;
}

// The stride of an accessor that has a byteStride of its own, as in drafts of glTF 2.0, in a view that has none.
static COLD uint32_t draft_stride(report_builder *report, const doc_accessor *accessor, const doc_view *view,
                                  uint32_t index) {
    element_layout layout = layout_of(accessor);
    uint32_t tight = (uint32_t)padded_size(layout);
    if (accessor->stride == tight || accessor->count < 2) return tight;
    NOTE(report, REPORT_ACCESSOR_STRIDE, AT("/accessors/#/byteStride", index));
    uint64_t size = (uint64_t)accessor->stride * (accessor->count - 1) + unpadded_size(layout);
    return accessor->stride > tight && span_fits(accessor->offset, size, view->length) ? accessor->stride : tight;
}

static bool resolve_accessor(report_builder *report, const document *doc, uint32_t index) {
    doc_accessor *accessor = doc->accessors.at[index];
    // An extension may add formats, so an unknown one is a fault only in an accessor that is used.
    if (accessor->type == UNKNOWN_KEYWORD || !is_component_type(accessor->component_type)) return true;
    accessor->width = (uint8_t)(ELEMENT_SHAPES[accessor->type].rows * ELEMENT_SHAPES[accessor->type].columns);
    repair_properties(report, accessor, index);
    if (accessor->view != INGOT_NONE) {
        const doc_view *view = doc->views.at[accessor->view];
        element_layout layout = layout_of(accessor);
        accessor->stride = view->stride       ? view->stride
                           : accessor->stride ? draft_stride(report, accessor, view, index)
                                              : (uint32_t)padded_size(layout);
        accessor->is_decoded = view->is_decoded;
        if (accessor->stride < padded_size(layout) && accessor->count > 0) {
            return FAIL(report->work, INGOT_ERROR_INVALID, AT("/accessors/#", index),
                        "its elements take %zu bytes, but the byteStride of /bufferViews/%u is %u", padded_size(layout),
                        (unsigned)accessor->view, (unsigned)view->stride);
        }
        strided_span span = {accessor->view,   accessor->count,       accessor->offset,
                             accessor->stride, unpadded_size(layout), component_size(accessor->component_type)};
        if (!locate_span(report, &accessor->data, doc, span, "/accessors/#", index)) return false;
        accessor->lacks_data = !accessor->data;
    }
    return !accessor->sparse || resolve_sparse(report, doc, accessor, index);
}

static bool resolve_accessor_range(report_builder *report, void *context, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        if (!resolve_accessor(report, context, (uint32_t)i)) return false;
    }
    return true;
}

bool ingot__resolve_accessors(report_builder *report, document *doc) {
    return ingot__for_ranges(report, doc->accessors.count, 15 * (uint64_t)doc->accessors.count, resolve_accessor_range,
                             doc);
}
