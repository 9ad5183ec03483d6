// Reads packed buffers as a GPU would, with decoders of its own, and holds them to the model.
#ifndef INGOT_TESTS_PACKED_TESTING_H
#define INGOT_TESTS_PACKED_TESTING_H

#include "base/vector.h"
#include "ingot/buffers.h"
#include "model/derive.h"
#include "support/triangles.h"

typedef struct decoded {
    double value[4];
    double step;  // Between two codes; for a half, as a part of the value.
} decoded;

static inline double decode_half(uint32_t bits) {
    double size = bits & 0x7c00 ? ldexp(1024 + bits % 1024, (int)(bits / 1024 % 32) - 25) : ldexp(bits % 1024, -24);
    return bits & 0x8000 ? -size : size;
}

static inline double decode_component(const uint8_t *at, ingot_vertex_format format, size_t c) {
    uint32_t width = c < 3 ? 10 : 2, top = 1U << (width - 1);
    switch (format) {
    case INGOT_FORMAT_FLOAT: return load_float(at + 4 * c);
    case INGOT_FORMAT_HALF: return decode_half(load_u16(at + 2 * c));
    case INGOT_FORMAT_UNORM8: return at[c] / 255.0;
    case INGOT_FORMAT_UNORM16: return load_u16(at + 2 * c) / 65535.0;
    case INGOT_FORMAT_SNORM8:
    case INGOT_FORMAT_OCTAHEDRAL8: return (int8_t)at[c] / 127.0;
    case INGOT_FORMAT_SNORM16:
    case INGOT_FORMAT_OCTAHEDRAL16: return (int16_t)load_u16(at + 2 * c) / 32767.0;
    case INGOT_FORMAT_UINT8: return at[c];
    case INGOT_FORMAT_UINT16: return load_u16(at + 2 * c);
    case INGOT_FORMAT_UINT32: return load_u32(at + 4 * c);
    case INGOT_FORMAT_UNORM_10_10_10_2: return (load_u32(at) >> 10 * c & (2 * top - 1)) / (2.0 * top - 1);
    default: return ((double)((load_u32(at) >> 10 * c & (2 * top - 1)) ^ top) - top) / (top - 1);
    }
}

static inline decoded decode_element(const uint8_t *vertex, const ingot_vertex_element *element, size_t count) {
    static const double codes[] = {INFINITY, 1024,     255,  127, 65535, 32767, INFINITY,
                                   INFINITY, INFINITY, 1023, 511, 127,   32767};
    decoded out = {.step = 1 / codes[element->format]};
    bool is_octahedral = element->format >= INGOT_FORMAT_OCTAHEDRAL8;
    for (size_t c = 0; c < (is_octahedral && count == 3 ? 2 : count); c++)
        out.value[c] = decode_component(vertex + element->offset, element->format, c);
    if (!is_octahedral) return out;
    double *v = out.value, z = 1 - fabs(v[0]) - fabs(v[1]), fold = fmax(-z, 0);
    double x = v[0] - copysign(fold, v[0] >= 0 ? 1 : -1), y = v[1] - copysign(fold, v[1] >= 0 ? 1 : -1);
    double length = sqrt(x * x + y * y + z * z);
    return (decoded){{x / length, y / length, z / length, v[3]}, 4.5 * out.step};
}

// What the shader must end up with.
static inline void expected_value(double *value, const ingot_model *model, const ingot_draw *draw,
                                  const ingot_attribute *attribute, size_t vertex) {
    for (size_t c = 0, count = attribute->component_count; c < count; c++) {
        value[c] = attribute->component_type == INGOT_UINT16
                       ? ((const uint16_t *)attribute->data)[vertex * count + c]
                       : (double)((const float *)attribute->data)[vertex * count + c];
    }
    if (attribute->semantic == INGOT_SEMANTIC_TANGENT && draw->flags & INGOT_DRAW_MIRRORED) value[3] = -value[3];
    if (attribute->semantic != INGOT_SEMANTIC_TEXCOORD || !(draw->flags & INGOT_DRAW_UVS_BAKED)) return;
    const ingot_material *material = &model->materials[draw->material];
    for (uint32_t i = 0; i < material->slot_count; i++) {
        const ingot_texture_slot *slot = &material->slots[i];
        if (slot->uv_set != attribute->set) continue;
        double u = value[0] * slot->scale.x, v = value[1] * slot->scale.y, angle = slot->rotation;
        value[0] = slot->offset.x + cos(angle) * u + sin(angle) * v;
        value[1] = slot->offset.y - sin(angle) * u + cos(angle) * v;
        return;
    }
}

static inline void check_packed_element(const ingot_model *model, const ingot_packed_model *packed,
                                        const ingot_draw *draw, const ingot_vertex_element *element, size_t vertex) {
    const ingot_attribute *attribute =
        ingot_primitive_attribute(&model->primitives[draw->primitive], element->semantic, element->set);
    if (!attribute) return;
    double expected[4], scale[4] = {1, 1, 1, 1}, offset[4] = {0};
    expected_value(expected, model, draw, attribute, packed->source_vertices[vertex]);
    decoded got = decode_element(packed->vertices + vertex * packed->stride, element, attribute->component_count);
    for (size_t c = 0; c < attribute->component_count; c++) {
        if (element->semantic == INGOT_SEMANTIC_POSITION) {
            scale[c] = ((const float *)&draw->position_scale)[c];
            offset[c] = ((const float *)&draw->position_offset)[c];
        } else if (element->semantic == INGOT_SEMANTIC_TEXCOORD) {
            scale[c] = ((const float *)&draw->uv_scales[element->set > 0])[c];
            offset[c] = ((const float *)&draw->uv_offsets[element->set > 0])[c];
        }
        double step = got.step * (element->format == INGOT_FORMAT_HALF ? fmax(fabs(expected[c]), 0x1p-14) : scale[c]);
        // A weight may go the other way, so that the sum is one.
        if (element->semantic == INGOT_SEMANTIC_WEIGHTS) step = 2 * got.step;
        double rounding = FLT_EPSILON * (fabs(expected[c]) + fabs(offset[c]));
        assert_near(got.value[c] * scale[c] + offset[c], expected[c], step / 2 + rounding);
    }
}

static inline uint32_t packed_index(const ingot_packed_model *packed, size_t index) {
    return packed->index_format == 2 ? load_u16(packed->indices + 2 * index) : load_u32(packed->indices + 4 * index);
}

static inline bool box_holds(ingot_vec3 min, ingot_vec3 max, ingot_vec3 p) {
    return p.x >= min.x && p.y >= min.y && p.z >= min.z && p.x <= max.x && p.y <= max.y && p.z <= max.z;
}

// Both ways of drawing a meshlet must give the draw's own indices.
static inline void check_packed_meshlets(const ingot_model *model, const ingot_packed_model *packed,
                                         const ingot_draw *draw) {
    assert_int_equal(draw->meshlet_count > 0, ingot_find_meshlets(model, draw->primitive, draw->level) != NULL);
    uint32_t next = draw->first_index, faults = 0;
    for (uint32_t m = draw->first_meshlet; m < draw->first_meshlet + draw->meshlet_count; m++) {
        const ingot_meshlet *meshlet = &packed->meshlets[m];
        assert_true(m < packed->meshlet_count && meshlet->first_index == next);
        assert_true(meshlet->first_vertex + meshlet->vertex_count <= packed->meshlet_vertex_count);
        for (; next < meshlet->first_index + 3 * meshlet->triangle_count; next++) {
            uint32_t vertex = packed->meshlet_vertices[meshlet->first_vertex + packed->meshlet_indices[next]];
            ingot_vec3 position =
                model->primitives[draw->primitive].positions[packed->source_vertices[draw->base_vertex + vertex]];
            faults += vertex != packed_index(packed, next) || packed->meshlet_indices[next] >= meshlet->vertex_count ||
                      vec3_length(vec3_subtract(position, packed->meshlet_bounds[m].center)) >
                          packed->meshlet_bounds[m].radius;
        }
    }
    assert_int_equal(faults, 0);
    if (draw->meshlet_count) assert_int_equal(next, draw->first_index + draw->index_count);
}

// Writes the draw's corners as the primitive's vertices, with mirrored triangles turned back.
static inline void check_packed_draw(uint32_t *corners, const ingot_model *model, const ingot_packed_model *packed,
                                     const ingot_draw *draw, const ingot_vertex_layout *layout) {
    const ingot_primitive *primitive = &model->primitives[draw->primitive];
    assert_true(draw->index_count > 0 && draw->first_index + draw->index_count <= packed->index_count);
    assert_true(draw->base_vertex + draw->vertex_count <= packed->vertex_count);
    assert_true(packed->index_format == INGOT_INDEX_UINT32 ||
                (draw->vertex_count <= 65535 && draw->first_index % 2 == 0));
    assert_true(draw->material == primitive->material && draw->topology == primitive->topology);
    bool *is_checked = calloc(draw->vertex_count, sizeof *is_checked);
    for (uint32_t i = 0; i < draw->index_count; i++) {
        uint32_t turned = draw->flags & INGOT_DRAW_MIRRORED && i % 3 ? (i % 3 == 1 ? i + 1 : i - 1) : i;
        uint32_t index = packed_index(packed, draw->first_index + turned);
        if (index >= draw->vertex_count) fail_msg("index %u is beyond its draw's vertices", index);
        corners[i] = packed->source_vertices[draw->base_vertex + index];
        if (is_checked[index]) continue;
        is_checked[index] = true;
        assert_true(box_holds(draw->bounds_min, draw->bounds_max, primitive->positions[corners[i]]));
        for (uint32_t e = 0; e < layout->element_count; e++)
            check_packed_element(model, packed, draw, &layout->elements[e], draw->base_vertex + index);
    }
    free(is_checked);
    check_packed_meshlets(model, packed, draw);
}

// Returns how many draws it has.
static inline uint32_t check_packed_level(const ingot_model *model, const ingot_packed_model *packed,
                                          const ingot_vertex_layout *layout, uint32_t primitive, uint32_t level,
                                          bool mirrored) {
    ingot_lod own = primitive_level(&model->primitives[primitive], level);
    ingot_draw_range range = ingot_find_draws(packed, primitive, level, mirrored);
    const ingot_draw *draws = &packed->draws[range.first_draw];
    assert_true(range.draw_count > 0);
    if (mirrored && !(draws->flags & INGOT_DRAW_MIRRORED)) return 0;
    uint32_t *corners = malloc(own.index_count * sizeof *corners), count = 0;
    for (const ingot_draw *draw = draws; draw < draws + range.draw_count; count += draw++->index_count) {
        assert_true(draw->primitive == primitive && draw->level == level && draw->error == own.error);
        assert_true(mirrored == !!(draw->flags & INGOT_DRAW_MIRRORED) && draw->index_count <= own.index_count - count);
        check_packed_draw(corners + count, model, packed, draw, layout);
    }
    assert_int_equal(count, own.index_count);
    if (draws->meshlet_count || (level > 0 && range.draw_count > 1)) {
        assert_int_equal(digest_of_triangles(corners, count), digest_of_triangles(own.indices, count));
    } else {
        assert_true(memcmp(corners, own.indices, count * sizeof *corners) == 0);
    }
    free(corners);
    return range.draw_count;
}

// Packs the model, and fails the test unless the draws are exactly its triangles, lines and points.
static inline const ingot_packed_model *pack_and_check(const ingot_model *model, const ingot_pack_options *options) {
    ingot_error error;
    const ingot_packed_model *packed = ingot_pack_model(model, options, &error);
    if (!packed) {
        fail_msg("%s: %s", error.location, error.message);
        abort();
    }
    assert_int_equal(packed->vertices_size, (size_t)packed->vertex_count * packed->stride);
    assert_int_equal(packed->indices_size, (size_t)packed->index_count * packed->index_format);
    assert_int_equal(packed->indices_size % 4, 0);
    uint32_t draw_count = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        for (uint32_t level = 0; level <= model->primitives[i].lod_count; level++) {
            draw_count += check_packed_level(model, packed, &options->layout, i, level, false);
            draw_count += check_packed_level(model, packed, &options->layout, i, level, true);
        }
    }
    assert_int_equal(draw_count, packed->draw_count);
    return packed;
}

#endif
