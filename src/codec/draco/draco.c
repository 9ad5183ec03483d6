// KHR_draco_mesh_compression. The start of a stream is read here, after the Draco bitstream specification 2.2, so that
// its counts meet the limits before libdraco allocates for them.
#include "codec/mesh_codecs.h"

#include <inttypes.h>

#include "base/checked.h"
#include "codec/draco/draco_library.h"

// Where the header keeps what.
enum {
    MAJOR_VERSION = 5,
    MINOR_VERSION = 6,
    GEOMETRY_TYPE = 7,
    ENCODING_METHOD = 8,
    HIGH_FLAGS = 10,
    METADATA_FLAG = 0x80
};

// Reading past the end gives zeros and sets `failed`.
typedef struct draco_reader {
    const uint8_t *next, *end;
    bool failed;
} draco_reader;

static void skip(draco_reader *in, uint32_t size) {
    if (size > (size_t)(in->end - in->next)) in->failed = true;
    in->next = in->failed ? in->end : in->next + size;
}

static uint32_t read_byte(draco_reader *in) {
    uint32_t value = in->next < in->end ? *in->next : 0;
    skip(in, 1);
    return value;
}

static uint32_t read_varint(draco_reader *in) {
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 32; shift += 7) {
        uint32_t byte = read_byte(in);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    in->failed = true;
    return 0;
}

// Skips an element's named values, and returns how many elements it has within it.
static uint32_t skip_entries(draco_reader *in) {
    for (uint32_t left = read_varint(in); left > 0 && !in->failed; left--) {
        skip(in, read_byte(in));
        skip(in, read_varint(in));
    }
    return read_varint(in);
}

static void skip_metadata_tree(draco_reader *in) {
    for (uint64_t pending = skip_entries(in); pending > 0 && !in->failed; pending--) {
        skip(in, read_byte(in));
        pending += skip_entries(in);
    }
}

static void skip_metadata(draco_reader *in) {
    for (uint32_t attributes = read_varint(in); attributes > 0 && !in->failed; attributes--) {
        (void)read_varint(in);
        skip_metadata_tree(in);
    }
    skip_metadata_tree(in);
}

typedef struct draco_outline {
    draco_request request;
    draco_size size;
    uint64_t connectivity_memory;  // About what libdraco needs before it comes to the attributes.
} draco_outline;

static void outline_edgebreaker(draco_outline *outline, draco_reader *in) {
    bool has_plain_symbols = read_byte(in) == 0;
    uint64_t vertices = read_varint(in);
    uint64_t faces = read_varint(in);
    uint64_t seam_sets = read_byte(in);
    uint64_t symbols = read_varint(in);
    vertices += read_varint(in);  // Those that are split.
    if (faces > symbols + symbols / 3 || (has_plain_symbols && symbols / 8 > outline->request.body_size)) {
        in->failed = true;
    }
    // Seams can give each corner a vertex of its own.
    outline->size = (draco_size){seam_sets ? MAX(vertices, 3 * faces) : vertices, 3 * faces};
    outline->connectivity_memory = faces * (80 + 32 * seam_sets) + vertices * (16 + 32 * seam_sets);
}

static void outline_counts(draco_outline *outline, draco_reader *in) {
    if (outline->request.method == DRACO_MESH_EDGEBREAKER) {
        outline_edgebreaker(outline, in);
    } else if (outline->request.method == DRACO_MESH_IN_SEQUENCE) {
        outline->size.index_count = 3 * (uint64_t)read_varint(in);
        outline->size.vertex_count = read_varint(in);
        outline->connectivity_memory = 12 * outline->size.index_count;
    } else {
        skip(in, sizeof(uint32_t));
        if (!in->failed) outline->size.vertex_count = load_u32(outline->request.body);
    }
}

static bool read_header(job *work, draco_request *request, const uint8_t *data, size_t size, place where) {
    if (size < DRACO_HEADER_SIZE || memcmp(data, "DRACO", 5) != 0) {
        return FAIL(work, INGOT_ERROR_INVALID, where, "the buffer view does not start with a Draco header");
    }
    if (data[GEOMETRY_TYPE] > 1 || data[ENCODING_METHOD] > 1) {
        return FAIL(work, INGOT_ERROR_INVALID, where, "the Draco stream has an unknown geometry type or method");
    }
    int minor = data[GEOMETRY_TYPE] ? 2 : 3;
    if (data[MAJOR_VERSION] != 2 || data[MINOR_VERSION] != minor) {
        return FAIL(work, INGOT_ERROR_VERSION, where,
                    "the Draco stream is of version %d.%d, not 2.%d; compress the model again with a current tool",
                    data[MAJOR_VERSION], data[MINOR_VERSION], minor);
    }
    memcpy(request->header, data, DRACO_HEADER_SIZE);
    request->header[HIGH_FLAGS] &= METADATA_FLAG - 1;
    request->method = (draco_method)(2 * data[GEOMETRY_TYPE] + data[ENCODING_METHOD]);
    return true;
}

static bool read_outline(job *work, draco_outline *outline, const uint8_t *data, size_t size, place where) {
    *outline = (draco_outline){0};
    if (!read_header(work, &outline->request, data, size, where)) return false;
    draco_reader in = {data + DRACO_HEADER_SIZE, data + size, false};
    if (data[HIGH_FLAGS] & METADATA_FLAG) skip_metadata(&in);
    outline->request.body = in.next;
    outline->request.body_size = (size_t)(in.end - in.next);
    outline_counts(outline, &in);
    if (in.failed || outline->size.vertex_count > INT32_MAX || outline->size.index_count > INT32_MAX) {
        return FAIL(work, INGOT_ERROR_INVALID, where,
                    "the Draco stream is damaged: it is cut short, or declares more than it can hold");
    }
    return true;
}

bool ingot__draco_measure(job *work, draco_size *size, const uint8_t *data, size_t data_size, place where) {
    draco_outline outline;
    bool is_read = read_outline(work, &outline, data, data_size, where);
    *size = outline.size;
    return is_read;
}

#if INGOT_HAVE_DRACO

typedef struct draco_budget {
    job *work;
    uint64_t spent;
} draco_budget;

static bool admit(void *context, uint64_t size) {
    draco_budget *budget = context;
    budget->spent = saturating_add(budget->spent, size);
    return ingot__arena_expect(&budget->work->scratch, budget->spent);
}

static bool take_attribute(job *work, draco_attribute *attribute, const draco_geometry *geometry, place where) {
    size_t element_size = 0;
    const char *fault =
        ingot__draco_library_describe(&attribute->values, &element_size, geometry, attribute->unique_id);
    if (!fault) {
        void *values = arena_allocate(&work->result, geometry->vertex_count, element_size);
        if (!values) return false;
        attribute->values.data = values;
        fault = ingot__draco_library_copy_values(values, geometry, attribute->unique_id);
    }
    return !fault || FAIL(work, INGOT_ERROR_INVALID, where, "attribute %" PRIu32 " of the Draco stream %s",
                          attribute->unique_id, fault);
}

static bool take_geometry(job *work, draco_mesh *mesh, const draco_geometry *geometry, bool is_mesh, place where) {
    mesh->vertex_count = geometry->vertex_count;
    mesh->index_count = 3 * geometry->triangle_count;
    mesh->indices = NULL;
    if (is_mesh) {
        uint32_t *indices = NEW(&work->result, uint32_t, mesh->index_count);
        if (!indices) return false;
        ingot__draco_library_copy_indices(indices, geometry);
        mesh->indices = indices;
    }
    for (size_t i = 0; i < mesh->attribute_count; i++) {
        if (!take_attribute(work, &mesh->attributes[i], geometry, where)) return false;
    }
    return true;
}

bool ingot__draco_decode(job *work, draco_mesh *mesh, const uint8_t *data, size_t size, place where) {
    draco_outline outline;
    draco_budget budget = {work, 0};
    if (!read_outline(work, &outline, data, size, where) || !admit(&budget, outline.connectivity_memory)) return false;
    outline.request.admit = admit;
    outline.request.context = &budget;
    draco_geometry geometry;
    switch (ingot__draco_library_decode(&geometry, &outline.request)) {
    case DRACO_DECODED: break;
    case DRACO_NOT_ADMITTED: return false;
    case DRACO_OUT_OF_MEMORY: return FAIL(work, INGOT_ERROR_MEMORY, where, "libdraco ran out of memory");
    default: return FAIL(work, INGOT_ERROR_INVALID, where, "the Draco stream is damaged: %s", geometry.reason);
    }
    bool is_taken = take_geometry(work, mesh, &geometry, outline.request.method >= DRACO_MESH_IN_SEQUENCE, where);
    ingot__draco_library_release(&geometry);
    return is_taken;
}

#else

bool ingot__draco_decode(job *work, draco_mesh *mesh, const uint8_t *data, size_t size, place where) {
    (void)mesh, (void)data, (void)size;
    return FAIL(work, INGOT_ERROR_UNSUPPORTED, where,
                "this build cannot decode KHR_draco_mesh_compression; install libdraco (Debian: libdraco-dev) and "
                "configure with -DINGOT_WITH_DRACO=ON");
}

#endif
