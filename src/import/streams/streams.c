// Plans the uses of all accessors, and decodes those that are shared or large. The plan keeps each accessor's first use
// in a byte, and a linked list of streams only for those that have more.
#include "import/streams/streams.h"

#include "gltf/extensions.h"
#include "gltf/storage/storage.h"

// An accessor with this many values is worth a task of its own.
enum {
    LARGE_STREAM = THRESHOLD(1 << 17, 12)
};

typedef struct shared_stream {
    stream decoded;
    uint32_t accessor;
    uint32_t next;  // The accessor's next shared stream, counted as in first_shared.
    stream_use use;
} shared_stream;

bool ingot__streams_start(stream_set *set, model_builder *builder, const document *doc, const struct early_scan *scan) {
    arena *scratch = &builder->work->scratch;
    *set = (stream_set){.builder = builder,
                        .doc = doc,
                        .scan = scan,
                        .allows_quantization = ingot__document_uses(doc, ID_KHR_mesh_quantization),
                        .allows_restart = ingot__document_uses(doc, ID_KHR_mesh_primitive_restart) ||
                                          ingot__document_uses(doc, ID_EXT_mesh_primitive_restart),
                        .tangents_needed = NEW_ZEROED(scratch, bool, doc->accessors.count),
                        .vertex_users = NEW_ZEROED(scratch, uint8_t, doc->views.count),
                        .first_use = NEW_ZEROED(scratch, uint8_t, doc->accessors.count),
                        .first_shared = NEW_ZEROED(scratch, uint32_t, doc->accessors.count)};
    return set->tangents_needed && set->vertex_users && set->first_use && set->first_shared;
}

static const shared_stream *find_shared(const stream_set *set, uint32_t accessor, stream_use use) {
    const shared_stream *all = set->shared.items;
    for (uint32_t link = set->first_shared[accessor]; link != 0; link = all[link - 1].next) {
        if (all[link - 1].use == use) return &all[link - 1];
    }
    return NULL;
}

static uint64_t value_count(const doc_accessor *accessor) {
    return (uint64_t)accessor->count * accessor->width;
}

static bool share_stream(stream_set *set, uint32_t accessor, stream_use use) {
    shared_stream *added = APPEND(&set->builder->work->scratch, &set->shared, shared_stream);
    if (!added) return false;
    *added = (shared_stream){.accessor = accessor, .next = set->first_shared[accessor], .use = use};
    set->first_shared[accessor] = (uint32_t)set->shared.count;
    set->shared_cost += 50 + value_count(set->doc->accessors.at[accessor]) / 2;
    return true;
}

// Adds a stream to the totals that are checked against the limits.
static void count_stream(stream_set *set, const doc_accessor *accessor, stream_use use) {
    bool is_delta = use >= USE_POSITION_DELTAS && use <= USE_OTHER_DELTAS;
    uint64_t values = value_count(accessor);
    if (is_delta && !accessor->data && (!accessor->sparse || accessor->sparse->is_ordered)) {
        values = accessor->sparse ? (uint64_t)accessor->sparse->count * accessor->width : 0;
    }
    set->value_count = saturating_add(set->value_count, values);
    if (accessor->component_type < INGOT_UINT32 || !accessor_is_tight(accessor)) {
        set->allocated_size = saturating_add(set->allocated_size, values * (use == USE_JOINTS ? 2 : 4));
    }
    if (use == USE_POSITIONS) set->vertex_count += accessor->count;
    if (use == USE_INDICES) set->index_count += accessor->count;
}

// A view must have a byteStride if more than one accessor of vertex data uses it.
static void count_vertex_user(stream_set *set, uint32_t view) {
    if (view == INGOT_NONE || set->vertex_users[view] == 2) return;
    if (++set->vertex_users[view] == 2 && set->doc->views.at[view]->stride == 0)
        NOTE(&set->builder->report, REPORT_VIEW_LAYOUT, AT("/bufferViews/#", view));
}

bool ingot__streams_plan(stream_set *set, uint32_t accessor, stream_use use) {
    assert(accessor < set->doc->accessors.count && use < USE_COUNT);
    const doc_accessor *source = set->doc->accessors.at[accessor];
    if (set->first_use[accessor] == 0) {
        if (source->lacks_data) return ingot__refuse_accessor(set->builder->work, set->doc, source);
        set->first_use[accessor] = (uint8_t)(use + 1);
        if (use <= USE_OTHER_DELTAS) count_vertex_user(set, source->view);
        count_stream(set, source, use);
        return value_count(source) < LARGE_STREAM || share_stream(set, accessor, use);
    }
    if (!stream_is_shared(set, accessor) && !share_stream(set, accessor, (stream_use)(set->first_use[accessor] - 1)))
        return false;
    if (find_shared(set, accessor, use)) return true;
    count_stream(set, source, use);
    return share_stream(set, accessor, use);
}

static bool decode_stream_range(report_builder *report, void *context, size_t begin, size_t end) {
    const stream_set *set = context;
    shared_stream *all = set->shared.items;
    for (size_t i = begin; i < end; i++) {
        if (!ingot__stream_decode(report, set, &all[i].decoded, all[i].accessor, all[i].use)) return false;
    }
    return true;
}

static bool is_unused(const stream_set *set, uint32_t accessor) {
    return set->first_use[accessor] == 0 && set->doc->accessors.at[accessor]->data &&
           !set->doc->accessors.at[accessor]->lacks_data;
}

bool ingot__streams_decode_shared(stream_set *set) {
    model_builder *builder = set->builder;
    job *work = builder->work;
    uint32_t unused_count = 0;
    for (uint32_t i = 0; i < set->doc->file_accessor_count; i++) {
        if (!is_unused(set, i)) continue;
        set->value_count = saturating_add(set->value_count, value_count(set->doc->accessors.at[i]));
        unused_count++;
    }
    place where = AT_POINTER("/accessors");
    if (!CHECK_LIMIT(work, &builder->limits, vertices, set->vertex_count, where) ||
        !CHECK_LIMIT(work, &builder->limits, indices, set->index_count, where) ||
        !CHECK_LIMIT(work, &builder->limits, decoded_values, set->value_count, where) ||
        !ingot__arena_expect(&work->result, set->allocated_size)) {
        return false;
    }
    for (uint32_t i = 0; unused_count > 0 && i < set->doc->file_accessor_count; i++) {
        if (is_unused(set, i) && !ingot__check_unused_accessor(&builder->report, set->doc, i)) return false;
    }
    return ingot__for_ranges(&builder->report, set->shared.count, set->shared_cost, decode_stream_range, set);
}

bool ingot__stream_get(report_builder *report, const stream_set *set, stream *result, uint32_t accessor,
                       stream_use use) {
    assert(set->first_use[accessor] != 0);
    const shared_stream *shared = find_shared(set, accessor, use);
    if (shared) *result = shared->decoded;
    return shared || ingot__stream_decode(report, set, result, accessor, use);
}
