// KHR_draco_mesh_compression: each stream is decoded into further accessors, and its primitives are pointed at those.
// From there on, the data is checked like any other.
#include "codec/mesh_codecs.h"
#include "gltf/extensions.h"
#include "gltf/storage/storage.h"

typedef struct compressed_primitive {
    doc_primitive *primitive;
    place where;
    uint32_t first_accessor;  // One for each attribute of the stream, then one for the indices.
    uint32_t original;        // An earlier primitive with the same stream and accessors, or itself.
} compressed_primitive;

typedef struct draco_batch {
    document *doc;
    compressed_primitive *items;
    uint32_t *decoded_from;
    doc_accessor *added;
} draco_batch;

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

static void add_accessor(report_builder *report, const draco_batch *all, uint32_t index, uint32_t source,
                         ingot_accessor values) {
    const doc_accessor *declared = all->doc->accessors.at[source];
    doc_accessor *added = all->doc->accessors.at[index];
    all->decoded_from[index - all->doc->file_accessor_count] = source;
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

static bool decode_primitive(report_builder *report, const draco_batch *all, const compressed_primitive *item) {
    job *work = report->work;
    const doc_primitive *primitive = item->primitive;
    const doc_attributes *ids = &primitive->draco->attributes;
    const doc_view *view = all->doc->views.at[primitive->draco->view];
    draco_mesh mesh = {.attributes = NEW(&work->scratch, draco_attribute, ids->count), .attribute_count = ids->count};
    if (!mesh.attributes) return false;
    for (uint32_t i = 0; i < ids->count; i++) mesh.attributes[i] = (draco_attribute){.unique_id = ids->at[i].accessor};
    if (!ingot__draco_decode(work, &mesh, view->data, (size_t)view->length, item->where)) return false;

    for (uint32_t i = 0; i < ids->count; i++) {
        add_accessor(report, all, item->first_accessor + i, matching_attribute(primitive, &ids->at[i])->accessor,
                     mesh.attributes[i].values);
    }
    uint32_t last = item->first_accessor + ids->count;
    *all->doc->accessors.at[last] = (doc_accessor){.view = INGOT_NONE,
                                                   .count = mesh.index_count,
                                                   .component_type = INGOT_UINT32,
                                                   .is_decoded = true,
                                                   .width = 1,
                                                   .stride = sizeof(uint32_t),
                                                   .data = (const uint8_t *)mesh.indices};
    all->decoded_from[last - all->doc->file_accessor_count] = primitive->indices;
    return true;
}

static bool decode_draco_range(report_builder *report, void *context, size_t begin, size_t end) {
    const draco_batch *all = context;
    for (size_t i = begin; i < end; i++) {
        if (all->items[i].original == i && !decode_primitive(report, all, &all->items[i])) return false;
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
    uint64_t accessor_count, vertices, indices, values, bytes;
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
    if (*original != INGOT_NONE) {
        *item = (compressed_primitive){
            primitive, where, ((compressed_primitive *)sums->items.items)[*original].first_accessor, *original};
        return true;
    }
    *original = (uint32_t)sums->items.count - 1;
    *item = (compressed_primitive){primitive, where, (uint32_t)sums->accessor_count, *original};
    const doc_attributes *ids = &primitive->draco->attributes;
    sums->accessor_count += ids->count + 1;
    draco_size size;
    if (!ingot__draco_measure(work, &size, view->data, (size_t)view->length, where)) return false;
    uint64_t width = 0;
    for (uint32_t i = 0; i < ids->count; i++)
        width += doc->accessors.at[matching_attribute(primitive, &ids->at[i])->accessor]->width;
    sums->vertices = saturating_add(sums->vertices, size.vertex_count);
    sums->indices = saturating_add(sums->indices, size.index_count);
    sums->values =
        saturating_add(sums->values, saturating_add(saturating_multiply(size.vertex_count, width), size.index_count));
    sums->bytes += view->length;
    return true;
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
    place where = AT_POINTER("/meshes");
    return CHECK_LIMIT(work, &builder->limits, vertices, sums->vertices, where) &&
           CHECK_LIMIT(work, &builder->limits, indices, sums->indices, where) &&
           CHECK_LIMIT(work, &builder->limits, decoded_values, sums->values, where) &&
           ingot__arena_expect(&work->result, saturating_multiply(sums->values, sizeof(float))) &&
           (sums->accessor_count < INGOT_NONE ||
            FAIL(work, INGOT_ERROR_LIMIT, where, "more Draco attributes than 32 bits can count"));
}

bool ingot__decode_draco(model_builder *builder, document *doc) {
    if (!has_extension(doc, ID_KHR_draco_mesh_compression)) return true;
    job *work = builder->work;
    uint32_t own_count = doc->accessors.count;
    draco_totals sums = {.accessor_count = own_count};
    if (!list_primitives(builder, doc, &sums)) return false;
    if (sums.items.count == 0) return true;

    doc_accessor **accessors = NEW(&work->scratch, doc_accessor *, sums.accessor_count);
    draco_batch all = {doc, sums.items.items, NEW(&work->scratch, uint32_t, sums.accessor_count - own_count),
                       NEW(&work->scratch, doc_accessor, sums.accessor_count - own_count)};
    if (!accessors || !all.decoded_from || !all.added) return false;
    for (size_t i = 0; i < sums.accessor_count; i++)
        accessors[i] = i < own_count ? doc->accessors.at[i] : &all.added[i - own_count];
    doc->accessors.at = accessors;
    doc->accessors.count = (uint32_t)sums.accessor_count;
    doc->decoded_from = all.decoded_from;
    if (!ingot__for_ranges(&builder->report, sums.items.count, 100 * sums.bytes, decode_draco_range, &all))
        return false;
    for (size_t i = 0; i < sums.items.count; i++) {
        if (!redirect(work, doc, &all.items[i])) return false;
    }
    return true;
}
