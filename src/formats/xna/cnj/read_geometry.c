// Reads the vertex and index sidecars. The interleaved vertices are unpacked into an array for each attribute, and
// checked on the way. Directions and weights are repaired as in glTF, since converters pass them through.

#include "base/checked.h"
#include "base/vector.h"
#include "formats/xna/cnj/reader.h"
#include "model/derive.h"

// Beyond this, a length or a sum that should be 1 is reported as well as repaired.
#define NOTICEABLE_ERROR 1e-3

typedef struct vertex_file {
    cnj_reader *reader;
    cnj_sidecar sidecar;
    const cnj_layout *layout;
    uint32_t count;
    place where;
    ingot_attribute attributes[8];
    uint32_t attribute_count;
} vertex_file;

static const uint8_t *vertex_field(const vertex_file *file, uint32_t vertex, uint32_t offset) {
    return file->sidecar.at + (size_t)vertex * file->layout->stride + offset;
}

// The array to fill in.
static void *add_attribute(vertex_file *file, ingot_semantic semantic, uint32_t set, size_t element_size) {
    job *work = file->reader->work;
    assert(file->attribute_count < COUNT_OF(file->attributes));
    void *data = arena_allocate(&work->result, file->count, element_size);
    ingot_attribute *attribute = &file->attributes[file->attribute_count++];
    *attribute = ingot__standard_attribute(work, semantic, set, data);
    return attribute->name ? data : NULL;
}

static float *unpack_floats(vertex_file *file, ingot_semantic semantic, uint32_t set, uint32_t offset, uint32_t width) {
    float *values = add_attribute(file, semantic, set, width * sizeof(float));
    for (uint32_t v = 0; values && v < file->count; v++) {
        float *element = values + (size_t)v * width;
        memcpy(element, vertex_field(file, v, offset), width * sizeof(float));
        for (uint32_t c = 0; c < width; c++) {
            if (is_finite(element[c])) continue;
            (void)CNJ_BAD_SIDECAR(&file->sidecar, "the %s of vertex %u is not finite",
                                  file->attributes[file->attribute_count - 1].name, v);
            return NULL;
        }
    }
    return values;
}

// Converters pass authored normals and tangents through, whatever their length.
static bool unpack_directions(vertex_file *file, ingot_semantic semantic, uint32_t offset) {
    bool is_tangent = semantic == INGOT_SEMANTIC_TANGENT;
    uint32_t width = is_tangent ? 4 : 3, repaired = 0;
    float *values = unpack_floats(file, semantic, 0, offset, width);
    if (!values) return false;
    for (uint32_t v = 0; v < file->count; v++, values += width) {
        ingot_vec3 direction = {values[0], values[1], values[2]};
        double error = fabs(vec3_length(direction) - 1);
        repaired += error > NOTICEABLE_ERROR || (is_tangent && fabsf(values[3]) != 1);
        if (error > 1e-6) direction = vec3_normalize(direction, (ingot_vec3){is_tangent, 0, !is_tangent});
        memcpy(values, &direction, sizeof direction);
        if (is_tangent) values[3] = values[3] < 0 ? -1 : 1;
    }
    if (repaired) NOTE(&file->reader->builder->report, REPORT_VECTORS_RENORMALIZED, file->where, .count = repaired);
    return true;
}

static bool unpack_colors(vertex_file *file) {
    float *colors = add_attribute(file, INGOT_SEMANTIC_COLOR, 0, sizeof(ingot_vec4));
    for (uint32_t v = 0; colors && v < file->count; v++) {
        const uint8_t *bytes = vertex_field(file, v, file->layout->color);
        for (size_t c = 0; c < 4; c++) colors[4 * (size_t)v + c] = (float)bytes[c] / 255;
    }
    return colors != NULL;
}

static bool unpack_weights(vertex_file *file) {
    float *weights = unpack_floats(file, INGOT_SEMANTIC_WEIGHTS, 0, file->layout->weights, 4);
    if (!weights) return false;
    uint32_t unweighted = 0, renormalized = 0;
    for (uint32_t v = 0; v < file->count; v++, weights += 4) {
        double sum = 0;
        bool has_negative = false;
        for (size_t k = 0; k < 4; k++) {
            has_negative |= weights[k] < 0;
            weights[k] = MAX(weights[k], 0);
            sum += (double)weights[k];
        }
        if (sum == 0) {
            weights[0] = 1;
            unweighted++;
            continue;
        }
        renormalized += has_negative || fabs(sum - 1) > NOTICEABLE_ERROR;
        for (size_t k = 0; fabs(sum - 1) > 1e-6 && k < 4; k++) weights[k] = (float)((double)weights[k] / sum);
    }
    report_builder *report = &file->reader->builder->report;
    if (unweighted) NOTE(report, REPORT_WEIGHTS_ALL_ZERO, file->where, .count = unweighted);
    if (renormalized) NOTE(report, REPORT_WEIGHTS_RENORMALIZED, file->where, .count = renormalized);
    return true;
}

static bool unpack_joints(vertex_file *file) {
    uint32_t joint_count = file->reader->skeleton.joint_count;
    uint16_t *joints = add_attribute(file, INGOT_SEMANTIC_JOINTS, 0, 4 * sizeof(uint16_t));
    for (uint32_t v = 0; joints && v < file->count; v++) {
        const uint8_t *bytes = vertex_field(file, v, file->layout->joints);
        for (size_t k = 0; k < 4; k++) {
            joints[4 * (size_t)v + k] = bytes[k];
            if (bytes[k] < joint_count) continue;
            return CNJ_BAD_SIDECAR(&file->sidecar, "vertex %u has joint %u, but the model's skeleton has %u joints", v,
                                   bytes[k], joint_count);
        }
    }
    return joints != NULL;
}

static bool count_elements(const cnj_sidecar *sidecar, uint32_t element_size, const char *elements, uint32_t *count) {
    *count = (uint32_t)(sidecar->left / element_size);
    if (sidecar->left / element_size > INT32_MAX) return CNJ_BAD_SIDECAR(sidecar, "there are too many %s", elements);
    return sidecar->left % element_size == 0 ||
           CNJ_BAD_SIDECAR(sidecar, "%llu bytes are not a whole number of %u-byte %s",
                           (unsigned long long)sidecar->left, element_size, elements);
}

static bool read_vertices(cnj_reader *reader, const cnj_field *entry, const cnj_geometry_format *format,
                          ingot_primitive *primitive) {
    const cnj_layout *layout = format->layout;
    vertex_file file = {reader, .layout = layout, .where = AT("/meshes/#/vertices", (uint32_t)entry->index)};
    if (!ingot__cnj_open_sidecar(&file.sidecar, ingot__cnj_member(entry, "vertices")) ||
        !count_elements(&file.sidecar, layout->stride, "vertices", &file.count)) {
        return false;
    }
    reader->vertex_count += primitive->vertex_count = file.count;
    if (!CHECK_LIMIT(reader->work, &reader->builder->limits, vertices, reader->vertex_count, file.where) ||
        !unpack_floats(&file, INGOT_SEMANTIC_POSITION, 0, 0, 3) ||
        (layout->normal && !unpack_directions(&file, INGOT_SEMANTIC_NORMAL, layout->normal)) ||
        (layout->tangent && !unpack_directions(&file, INGOT_SEMANTIC_TANGENT, layout->tangent)) ||
        (layout->color && format->has_colors && !unpack_colors(&file)) ||
        (layout->joints && !(unpack_joints(&file) && unpack_weights(&file)))) {
        return false;
    }
    for (uint32_t set = 0; set < CNJ_UV_CHANNELS && layout->uv[set]; set++) {
        if (!unpack_floats(&file, INGOT_SEMANTIC_TEXCOORD, set, layout->uv[set], 2)) return false;
    }
    ingot_attribute *kept = NEW_COPY(&reader->work->result, ingot_attribute, file.attributes, file.attribute_count);
    return kept && ingot__primitive_set_attributes(reader->work, primitive, kept, file.attribute_count);
}

static bool read_indices(cnj_reader *reader, const cnj_field *entry, cnj_topology topology,
                         ingot_primitive *primitive) {
    static const struct {
        ingot_topology topology;
        ingot_mode mode;
    } kinds[] = {[CNJ_TRIANGLES] = {INGOT_TOPOLOGY_TRIANGLES, INGOT_MODE_TRIANGLES},
                 [CNJ_POINTS] = {INGOT_TOPOLOGY_POINTS, INGOT_MODE_POINTS},
                 [CNJ_LINES] = {INGOT_TOPOLOGY_LINES, INGOT_MODE_LINES},
                 [CNJ_LINE_STRIP] = {INGOT_TOPOLOGY_LINES, INGOT_MODE_LINE_STRIP}};
    primitive->topology = kinds[topology].topology;
    primitive->source_mode = kinds[topology].mode;
    bool is_strip = topology == CNJ_LINE_STRIP;
    uint32_t width = primitive->vertex_count > CNJ_MAX_SHORT_INDEXED ? 4 : 2, count = 0;
    cnj_sidecar sidecar;
    if (!ingot__cnj_open_sidecar(&sidecar, ingot__cnj_member(entry, "indices")) ||
        !count_elements(&sidecar, width, "indices", &count)) {
        return false;
    }
    if (count < (uint32_t)primitive->topology || (!is_strip && count % (uint32_t)primitive->topology != 0)) {
        return CNJ_BAD_SIDECAR(&sidecar, "%u indices make an incomplete primitive of %s", count,
                               ingot__cnj.topologies[topology]);
    }
    reader->index_count += primitive->index_count = is_strip ? 2 * (count - 1) : count;
    place where = AT("/meshes/#/indices", (uint32_t)entry->index);
    if (!CHECK_LIMIT(reader->work, &reader->builder->limits, indices, reader->index_count, where)) return false;
    uint32_t *indices = NEW(&reader->work->result, uint32_t, primitive->index_count);
    for (uint32_t i = 0; indices && i < primitive->index_count; i++) {
        uint32_t stored = is_strip ? (i + 1) / 2 : i;
        const uint8_t *bytes = sidecar.at + (size_t)stored * width;
        indices[i] = width == 2 ? load_u16(bytes) : load_u32(bytes);
        if (indices[i] < primitive->vertex_count) continue;
        return CNJ_BAD_SIDECAR(&sidecar, "index %u is %u, but there are %u vertices", stored, indices[i],
                               primitive->vertex_count);
    }
    primitive->indices = indices;
    return indices != NULL;
}

// Entries with the same files and the same format share their geometry. NULL on failure.
static ingot_primitive *find_geometry(cnj_reader *reader, const cnj_field *entry, const cnj_geometry_format *format,
                                      bool *is_new) {
    ingot_json files[3] = {ingot__cnj_member(entry, "vertices").json, ingot__cnj_member(entry, "indices").json,
                           ingot__cnj_member(entry, "morphTargets").json};
    uint32_t numbers[] = {format->layout->stride, format->topology, format->has_colors};
    char *key = ingot__job_workspace(reader->work, sizeof numbers + files[0].size + files[1].size + files[2].size);
    if (!key) return NULL;
    memcpy(key, numbers, sizeof numbers);
    size_t size = sizeof numbers;
    for (size_t i = 0; i < COUNT_OF(files) && files[i].size; i++) {
        memcpy(key + size, files[i].text, files[i].size);
        size += files[i].size;
    }
    return KEYED_ITEM(&reader->work->scratch, &reader->geometries, ingot_primitive, key, size, is_new);
}

bool ingot__cnj_read_geometry(cnj_reader *reader, const cnj_field *entry, const cnj_geometry_format *format,
                              ingot_primitive *primitive) {
    bool is_new;
    ingot_primitive *geometry = find_geometry(reader, entry, format, &is_new);
    if (!geometry) return false;
    if (is_new) {
        geometry->extras = geometry->extensions = "";
        if (!read_vertices(reader, entry, format, geometry)) return false;
        if (!read_indices(reader, entry, (cnj_topology)format->topology, geometry)) return false;
        if (!ingot__cnj_read_targets(reader, entry, geometry)) return false;
    }
    *primitive = *geometry;
    if (format->has_flat_morph_normals && primitive->target_count && format->topology == CNJ_TRIANGLES) {
        primitive->generated = INGOT_GENERATED_FLAT_NORMALS;
    }
    return true;
}
