// Plans the meshes before any data is decoded. It lists every primitive with the streams and the memory that it will
// need, so that the limits can be checked first, and finds the primitives that repeat another's geometry.
#include <string.h>

#include "base/checked.h"
#include "geometry/topology.h"
#include "import/primitives.h"

// Nanoseconds for each primitive and for each index, for sharing the work out.
enum {
    PRIMITIVE_COST = 200,
    STREAM_COST = 1,
    CONVERTING_COST = 2,  // For each element of a quantized attribute.
    GENERATING_COST = 30,
    GENERATING_SIZE = 64,           // Bytes for each index.
    MOST_CORNERS_FOR_A_VERTEX = 16  // A closed mesh has six.
};

static bool plan_streams(importer *import, const primitive_plan *plan) {
    const doc_primitive *source = plan->source;
    stream_set *streams = &import->streams;
    if (source->indices != INGOT_NONE && !ingot__streams_plan(streams, source->indices, USE_INDICES)) return false;
    for (uint32_t i = 0; i < source->attributes.count; i++) {
        const doc_attribute *attribute = &source->attributes.at[i];
        const doc_accessor *values = import->doc->accessors.at[attribute->accessor];
        if (values->component_type < INGOT_UINT32) import->primitives_cost += (uint64_t)values->count * CONVERTING_COST;
        if (plan->needs_tangents && attribute->semantic == INGOT_SEMANTIC_TANGENT)
            streams->tangents_needed[attribute->accessor] = true;
        if (!ingot__streams_plan(streams, attribute->accessor, ingot__attribute_use(&source->attributes, attribute)))
            return false;
    }
    for (uint32_t t = 0; t < source->targets.count; t++) {
        const doc_attributes *deltas = &source->targets.at[t]->deltas;
        for (uint32_t i = 0; i < deltas->count; i++) {
            if (!ingot__streams_plan(streams, deltas->at[i].accessor, ingot__delta_use(&deltas->at[i]))) return false;
        }
    }
    return true;
}

// Attributes are sorted by semantic, so normals come second.
static bool has_own_normals(const doc_primitive *source) {
    return source->attributes.count > 1 && source->attributes.at[1].semantic == INGOT_SEMANTIC_NORMAL;
}

// The accessor that has an element for each corner: the indices, or without those the positions.
static const doc_accessor *corners_of(const document *doc, const doc_primitive *source) {
    assert(positions_of(source) != INGOT_NONE);
    return doc->accessors.at[source->indices == INGOT_NONE ? positions_of(source) : source->indices];
}

// What a primitive will take beyond its streams, so that a file that asks for too much is refused before any is filled.
static uint64_t derived_size(const document *doc, const primitive_plan *plan) {
    const doc_primitive *source = plan->source;
    if (positions_of(source) == INGOT_NONE) return 0;
    ingot_mode mode = (ingot_mode)source->mode;
    uint64_t size = plan->target_count * (uint64_t)sizeof(ingot_morph_target),
             per_index = mode_is_list(mode) ? 0 : sizeof(uint32_t);
    // Generating normals or tangents takes tables for each corner. The default memory limit grows with the input, and
    // so allows for those, unless the corners have no data in the file, or so few vertices that many primitives could
    // share them.
    bool generates = mode >= INGOT_MODE_TRIANGLES && (!has_own_normals(source) || plan->tangent_uv_set != INGOT_NONE);
    const doc_accessor *corners = corners_of(doc, source);
    bool is_paid_for =
        corners->data && corners->count / MOST_CORNERS_FOR_A_VERTEX <= doc->accessors.at[positions_of(source)]->count;
    if (generates) per_index += is_paid_for ? sizeof(uint32_t) : GENERATING_SIZE;
    return per_index == 0 ? size : size + per_index * ingot__list_length(mode, corners->count);
}

static bool plan_primitive(importer *import, primitive_plan *plan) {
    const doc_primitive *source = plan->source;
    if (source->mode > INGOT_MODE_TRIANGLE_FAN) {
        return FAIL(import->work, INGOT_ERROR_INVALID, AT("/meshes/#/primitives/#/mode", plan->mesh, plan->index),
                    "expected a mode from 0 to 6, found %u", (unsigned)source->mode);
    }
    if (positions_of(source) == INGOT_NONE) return true;
    ingot__plan_tangents(import, plan);
    uint32_t index_count = corners_of(import->doc, source)->count;
    if (source->indices == INGOT_NONE) import->longest_unindexed = MAX(import->longest_unindexed, index_count);
    uint32_t vertex_count = import->doc->accessors.at[positions_of(source)]->count;
    if (source->indices == INGOT_NONE || keeps_accessors(import))
        import->sequence_length = MAX(import->sequence_length, vertex_count);
    bool generates = !has_own_normals(source) || plan->tangent_uv_set != INGOT_NONE;
    import->primitives_cost += PRIMITIVE_COST * (1 + (uint64_t)source->targets.count) +
                               (uint64_t)index_count * (generates ? GENERATING_COST : STREAM_COST);
    return plan_streams(import, plan);
}

static bool append_words(arena *from, list *key, const void *words, size_t size) {
    if (!ingot__list_reserve(from, key, key->count + size, 1)) return false;
    memcpy((uint8_t *)key->items + key->count, words, size);
    key->count += size;
    return true;
}

static bool append_attributes(arena *from, list *key, const doc_attributes *attributes) {
    bool succeeded = append_words(from, key, &attributes->count, sizeof attributes->count);
    for (const doc_attribute *attribute = attributes->at; succeeded && attribute < attributes->at + attributes->count;
         attribute++) {
        const char *name = ingot__attribute_name(attribute);
        succeeded = append_words(from, key, &attribute->accessor, sizeof attribute->accessor) &&
                    append_words(from, key, name, strlen(name) + 1);
    }
    return succeeded;
}

// Finds primitives with the same accessors and settings, so that their geometry is built, and stored, only once.
static bool find_duplicates(importer *import) {
    arena *scratch = &import->work->scratch;
    table by_geometry = {0};
    list key = {0};
    for (uint32_t i = 0; import->streams.shared.count > 0 && i < import->plan_count; i++) {
        primitive_plan *plan = &import->plans[i];
        const doc_primitive *source = plan->source;
        if (positions_of(source) == INGOT_NONE || !stream_is_shared(&import->streams, positions_of(source))) continue;
        if (source->indices != INGOT_NONE && !stream_is_shared(&import->streams, source->indices)) continue;
        const uint32_t settings[] = {source->mode, source->indices, plan->target_count, plan->tangent_uv_set};
        key.count = 0;
        bool succeeded = append_words(scratch, &key, settings, sizeof settings) &&
                         append_attributes(scratch, &key, &source->attributes);
        for (uint32_t t = 0; succeeded && t < source->targets.count; t++)
            succeeded = append_attributes(scratch, &key, &source->targets.at[t]->deltas);
        uint32_t *first = succeeded ? ingot__table_entry(scratch, &by_geometry, key.items, key.count) : NULL;
        if (!first) return false;
        plan->duplicate_of = *first;
        if (*first == INGOT_NONE) *first = i;
    }
    return true;
}

bool ingot__plan_meshes(importer *import) {
    const document *doc = import->doc;
    uint64_t total = 0;
    for (uint32_t m = 0; m < doc->meshes.count; m++) total += doc->meshes.at[m]->primitives.count;
    const ingot_limits limits = {.primitives = MIN(import->builder->limits.primitives, (uint64_t)INGOT_NONE - 1)};
    if (!CHECK_LIMIT(import->work, &limits, primitives, total, AT_POINTER("/meshes"))) return false;
    import->plans = NEW(&import->work->scratch, primitive_plan, total);
    if (!import->plans) return false;

    for (uint32_t m = 0; m < doc->meshes.count; m++) {
        const doc_mesh *mesh = doc->meshes.at[m];
        uint32_t target_count = 0;
        for (uint32_t p = 0; p < mesh->primitives.count; p++)
            target_count = MAX(target_count, mesh->primitives.at[p]->targets.count);
        for (uint32_t p = 0; p < mesh->primitives.count; p++) {
            primitive_plan *plan = &import->plans[import->plan_count++];
            *plan = (primitive_plan){mesh->primitives.at[p], m, p, target_count, INGOT_NONE, INGOT_NONE, 0, false};
            if (!plan_primitive(import, plan)) return false;
        }
    }
    if (!find_duplicates(import)) return false;
    uint64_t size = import->sequence_length * (uint64_t)sizeof(uint32_t);
    for (const primitive_plan *plan = import->plans; plan < import->plans + import->plan_count; plan++) {
        if (plan->duplicate_of == INGOT_NONE) size = saturating_add(size, derived_size(doc, plan));
    }
    import->streams.index_count += import->longest_unindexed;
    import->streams.allocated_size = saturating_add(import->streams.allocated_size, size);
    return true;
}
