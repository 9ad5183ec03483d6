// KHR_draco_mesh_compression: each stream is decoded into further accessors, and its primitives are pointed at those.
// From there on, the data is checked like any other.
#include <stdlib.h>

#include "codec/mesh_codecs.h"
#include "gltf/extensions.h"
#include "gltf/storage/storage.h"

enum {
    // Of faces or points in all streams. From here on a second thread saves more time than it takes to start.
    LEAST_COST_TO_SHARE_STREAMS = THRESHOLD(1200, 0)
};

typedef struct compressed_primitive {
    doc_primitive *primitive;
    const doc_view *view;
    place where;
    uint32_t first_accessor;  // One for each attribute of the stream, then one for the indices.
    uint32_t original;        // An earlier primitive with the same stream and accessors, or itself.

    // The rest is for originals only.
    draco_size size;
    uint64_t width;  // Components of a vertex.
    draco_mesh mesh;
} compressed_primitive;

// The primitive's attribute of the same name as one of the stream's, or NULL.
static doc_attribute *matching_attribute(const doc_primitive *primitive, const doc_attribute *wanted) {
    for (doc_attribute *own = primitive->attributes.at; own < primitive->attributes.at + primitive->attributes.count;
         own++) {
        if (own->semantic != wanted->semantic || own->set != wanted->set) continue;
        if (own->semantic != INGOT_SEMANTIC_CUSTOM || strcmp(own->name, wanted->name) == 0) return own;
    }
    return NULL;
}

static bool is_in_stream(const doc_primitive *primitive, const doc_attribute *attribute) {
    return matching_attribute(&(doc_primitive){.attributes = primitive->draco->attributes}, attribute) != NULL;
}

static bool has_data(const doc_accessor *accessor) {
    return accessor->data || accessor->sparse;
}

// Without the decoder, only a primitive with a plain copy of everything can load.
static bool check_plain_copy(job *work, const document *doc, const doc_primitive *primitive, place where) {
    bool is_complete = primitive->indices == INGOT_NONE || has_data(doc->accessors.at[primitive->indices]);
    for (uint32_t i = 0; i < primitive->attributes.count; i++)
        is_complete &= has_data(doc->accessors.at[primitive->attributes.at[i].accessor]);
    return is_complete || ingot__refuse_extension(work, "KHR_draco_mesh_compression", where);
}

static void add_accessor(report_builder *report, const document *doc, uint32_t index, uint32_t source,
                         ingot_accessor values) {
    const doc_accessor *declared = doc->accessors.at[source];
    doc_accessor *added = doc->accessors.at[index];
    *added = (doc_accessor){.min = declared->min,
                            .max = declared->max,
                            .view = INGOT_NONE,
                            .count = values.count,
                            .component_type = values.component_type,
                            .type = values.component_count - 1,
                            .normalized = declared->normalized && values.component_type < INGOT_UINT32,
                            .is_decoded = true,
                            .width = (uint8_t)(values.component_count <= 4 ? values.component_count : 0),
                            .data = values.data};
    added->stride = (uint32_t)element_size(added);
    if (added->count != declared->count || added->width != declared->width ||
        added->component_type != declared->component_type) {
        NOTE(report, REPORT_DRACO_MISMATCH, AT("/accessors/#", source));
    }
}

static void add_accessors(report_builder *report, const document *doc, uint32_t *decoded_from,
                          const compressed_primitive *item) {
    const doc_attributes *ids = &item->primitive->draco->attributes;
    uint32_t *replaced = decoded_from + (item->first_accessor - doc->file_accessor_count);
    for (uint32_t i = 0; i < ids->count; i++) {
        replaced[i] = matching_attribute(item->primitive, &ids->at[i])->accessor;
        add_accessor(report, doc, item->first_accessor + i, replaced[i], item->mesh.attributes[i].values);
    }
    replaced[ids->count] = item->primitive->indices;
    *doc->accessors.at[item->first_accessor + ids->count] = (doc_accessor){.view = INGOT_NONE,
                                                                           .count = item->mesh.index_count,
                                                                           .component_type = INGOT_UINT32,
                                                                           .is_decoded = true,
                                                                           .width = 1,
                                                                           .stride = sizeof(uint32_t),
                                                                           .data = (const uint8_t *)item->mesh.indices};
}

static bool decode_queued_stream(job *work, void *context, size_t index) {
    compressed_primitive *item = ((compressed_primitive **)context)[index];
    const doc_attributes *ids = &item->primitive->draco->attributes;
    draco_attribute *attributes = NEW(&work->scratch, draco_attribute, ids->count);
    if (!attributes) return false;
    for (uint32_t i = 0; i < ids->count; i++) attributes[i] = (draco_attribute){.unique_id = ids->at[i].accessor};
    item->mesh = (draco_mesh){.attributes = attributes, .attribute_count = ids->count};
    return ingot__draco_decode(work, &item->mesh, item->view->data, (size_t)item->view->length, item->where);
}

static uint64_t decoding_cost(const compressed_primitive *item) {
    return MAX(item->size.vertex_count, item->size.index_count / 3);
}

static int compare_decoding_costs(const void *a, const void *b) {
    const compressed_primitive *first = *(compressed_primitive *const *)a, *second = *(compressed_primitive *const *)b;
    if (decoding_cost(first) != decoding_cost(second)) return decoding_cost(first) > decoding_cost(second) ? -1 : 1;
    return (first > second) - (first < second);
}

// The largest go first, so that the threads finish together. One that would far outlast all the rest is decoded alone,
// and shares its own stages among the threads. The order is the same for any number of them, and so is the first error.
static bool decode_queued_streams(job *work, compressed_primitive **queue, size_t count) {
    qsort((void *)queue, count, sizeof *queue, compare_decoding_costs);
    uint64_t left = 0;
    for (size_t i = 0; i < count; i++) left += decoding_cost(queue[i]);
    for (size_t i = 0; i < count; i++) {
        uint64_t cost = decoding_cost(queue[i]);
        if (left > LEAST_COST_TO_SHARE_STREAMS && 3 * (left - cost) >= cost) {
            return ingot__parallel(work, count - i, decode_queued_stream, (void *)(queue + i));
        }
        if (!decode_queued_stream(work, (void *)queue, i) || !ingot__job_progress(work, (float)(i + 1) / (float)count))
            return false;
        left -= cost;
    }
    return true;
}

static bool redirect(job *work, const document *doc, const compressed_primitive *item) {
    doc_primitive *primitive = item->primitive;
    const doc_attributes *ids = &primitive->draco->attributes;
    // Another attribute that the stream lacks may really be all zeros, as exporters leave unused joints.
    const doc_attribute *positions =
        matching_attribute(primitive, &(doc_attribute){.semantic = INGOT_SEMANTIC_POSITION});
    if (positions && !is_in_stream(primitive, positions) && !has_data(doc->accessors.at[positions->accessor])) {
        return FAIL(work, INGOT_ERROR_INVALID, item->where,
                    "/accessors/%u has no data, and the stream supplies no positions", (unsigned)positions->accessor);
    }
    for (uint32_t i = 0; i < ids->count; i++)
        matching_attribute(primitive, &ids->at[i])->accessor = item->first_accessor + i;
    bool has_faces = doc->accessors.at[item->first_accessor + ids->count]->data != NULL;
    if (has_faces && primitive->mode >= INGOT_MODE_TRIANGLES) {
        primitive->indices = item->first_accessor + ids->count;
        primitive->mode = INGOT_MODE_TRIANGLES;
    }
    return primitive->indices == INGOT_NONE || has_data(doc->accessors.at[primitive->indices]) ||
           FAIL(work, INGOT_ERROR_INVALID, item->where, "/accessors/%u has no data, and the stream supplies no indices",
                (unsigned)primitive->indices);
}

typedef struct draco_totals {
    list items;
    table by_contents;

    uint64_t accessor_count;
} draco_totals;

// Keeps only the stream's attributes that the primitive has, and finds an earlier primitive that is the same.
static uint32_t *find_same_stream(job *work, draco_totals *sums, doc_primitive *primitive) {
    doc_attributes *ids = &primitive->draco->attributes;
    uint32_t *key = ingot__job_workspace(work, (2 * (uint64_t)ids->count + 1) * sizeof *key);
    if (!key) return NULL;
    size_t kept = 0;
    key[0] = primitive->draco->view;
    for (uint32_t i = 0; i < ids->count; i++) {
        const doc_attribute *own = matching_attribute(primitive, &ids->at[i]);
        if (!own) continue;
        key[2 * kept + 1] = ids->at[i].accessor;
        key[2 * kept + 2] = own->accessor;
        ids->at[kept++] = ids->at[i];
    }
    ids->count = (uint32_t)kept;
    return ingot__table_entry(&work->scratch, &sums->by_contents, key, (2 * kept + 1) * sizeof *key);
}

static bool count_primitive(job *work, const document *doc, draco_totals *sums, doc_primitive *primitive, place where) {
    const doc_view *view = doc->views.at[primitive->draco->view];
    if (!view->data) return ingot__refuse_view(work, doc, primitive->draco->view);
    uint32_t *original = find_same_stream(work, sums, primitive);
    compressed_primitive *item = original ? APPEND(&work->scratch, &sums->items, compressed_primitive) : NULL;
    if (!item) return false;
    *item = (compressed_primitive){.primitive = primitive, .view = view, .where = where, .original = *original};
    if (*original != INGOT_NONE) {
        item->first_accessor = ((compressed_primitive *)sums->items.items)[*original].first_accessor;
        return true;
    }
    item->original = *original = (uint32_t)sums->items.count - 1;
    item->first_accessor = (uint32_t)sums->accessor_count;
    const doc_attributes *ids = &primitive->draco->attributes;
    sums->accessor_count += ids->count + 1;
    for (uint32_t i = 0; i < ids->count; i++)
        item->width += doc->accessors.at[matching_attribute(primitive, &ids->at[i])->accessor]->width;
    return ingot__draco_measure(work, &item->size, view->data, (size_t)view->length, where);
}

static bool list_primitives(model_builder *builder, const document *doc, draco_totals *sums) {
    job *work = builder->work;
    for (uint32_t m = 0; m < doc->meshes.count; m++) {
        for (uint32_t p = 0; p < doc->meshes.at[m]->primitives.count; p++) {
            doc_primitive *primitive = doc->meshes.at[m]->primitives.at[p];
            if (!primitive->draco) continue;
            place where = AT("/meshes/#/primitives/#/extensions/KHR_draco_mesh_compression", m, p);
            if (!(INGOT_HAVE_DRACO ? count_primitive(work, doc, sums, primitive, where)
                                   : check_plain_copy(work, doc, primitive, where))) {
                return false;
            }
        }
    }
    return sums->accessor_count < INGOT_NONE ||
           FAIL(work, INGOT_ERROR_LIMIT, AT_POINTER("/meshes"), "more Draco attributes than 32 bits can count");
}

// Before decoding, this goes by the least number of vertices that each stream can have. Seams cannot raise that above
// the number of indices, so the work is bounded all the same.
static bool check_draco_limits(model_builder *builder, compressed_primitive *const *queue, size_t count,
                               bool is_decoded) {
    uint64_t vertices = 0, indices = 0, values = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t vertex_count = is_decoded ? queue[i]->mesh.vertex_count : queue[i]->size.vertex_count;
        vertices += vertex_count;
        indices += queue[i]->size.index_count;
        values = saturating_add(values, saturating_multiply(vertex_count, queue[i]->width));
    }
    values = saturating_add(values, indices);
    job *work = builder->work;
    // Half as much again allows for the seams.
    if (!is_decoded) ingot__pool_plan(&work->root->result, saturating_multiply(values, sizeof(float) * 3 / 2));
    place where = AT_POINTER("/meshes");
    return CHECK_LIMIT(work, &builder->limits, vertices, vertices, where) &&
           CHECK_LIMIT(work, &builder->limits, indices, indices, where) &&
           CHECK_LIMIT(work, &builder->limits, decoded_values, values, where) &&
           (is_decoded || ingot__arena_expect(&work->result, saturating_multiply(values, sizeof(float))));
}

static bool decode_originals(model_builder *builder, compressed_primitive *items, size_t item_count) {
    compressed_primitive **queue = NEW(&builder->work->scratch, compressed_primitive *, item_count);
    if (!queue) return false;
    size_t count = 0;
    for (size_t i = 0; i < item_count; i++) {
        if (items[i].original == i) queue[count++] = &items[i];
    }
    return check_draco_limits(builder, queue, count, false) && decode_queued_streams(builder->work, queue, count) &&
           check_draco_limits(builder, queue, count, true);
}

bool ingot__decode_draco(model_builder *builder, document *doc) {
    if (!has_extension(doc, ID_KHR_draco_mesh_compression)) return true;
    job *work = builder->work;
    uint32_t own_count = doc->accessors.count;
    draco_totals sums = {.accessor_count = own_count};
    if (!list_primitives(builder, doc, &sums)) return false;
    if (!INGOT_HAVE_DRACO || sums.items.count == 0) return true;
    compressed_primitive *items = sums.items.items;
    if (!decode_originals(builder, items, sums.items.count)) return false;

    doc_accessor **accessors = NEW(&work->scratch, doc_accessor *, sums.accessor_count);
    doc_accessor *added = NEW(&work->scratch, doc_accessor, sums.accessor_count - own_count);
    uint32_t *decoded_from = NEW(&work->scratch, uint32_t, sums.accessor_count - own_count);
    if (!accessors || !added || !decoded_from) return false;
    for (size_t i = 0; i < sums.accessor_count; i++)
        accessors[i] = i < own_count ? doc->accessors.at[i] : &added[i - own_count];
    doc->accessors.at = accessors;
    doc->accessors.count = (uint32_t)sums.accessor_count;
    doc->decoded_from = decoded_from;
    for (size_t i = 0; i < sums.items.count; i++) {
        if (items[i].original == i) add_accessors(&builder->report, doc, decoded_from, &items[i]);
        if (!redirect(work, doc, &items[i])) return false;
    }
    return true;
}
