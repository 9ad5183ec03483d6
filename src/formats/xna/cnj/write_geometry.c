// Packs the vertex and index sidecars. It gathers the arrays that the effect's layout needs, making any that the model
// lacks, and has pack.h interleave them. Each is packed once, however many entries use it.

#include "base/vector.h"
#include "formats/xna/cnj/converter.h"
#include "geometry/tangents.h"
#include "ingot/pack.h"
#include "model/derive.h"
#include "process/influences.h"

enum {
    MAX_FIELDS = 8
};

// Whether the lines were a strip or a loop, and each still begins where the last ended.
static bool is_strip(const ingot_primitive *primitive) {
    if (primitive->source_mode != INGOT_MODE_LINE_STRIP && primitive->source_mode != INGOT_MODE_LINE_LOOP) return false;
    for (size_t i = 2; i < primitive->index_count; i += 2) {
        if (primitive->indices[i] != primitive->indices[i - 1]) return false;
    }
    return true;
}

static bool pack_indices(cnj_converter *converter, cnj_indexed *indexed) {
    job *work = converter->work;
    ingot_primitive *primitive = &indexed->primitive;
    // Thousands of primitives may share one large array of vertices.
    if (primitive->vertex_count / 2 > primitive->index_count && !ingot__primitive_compact(work, primitive))
        return false;
    const uint32_t *indices = primitive->indices;
    uint32_t count = primitive->index_count;
    indexed->topology = primitive->topology == INGOT_TOPOLOGY_TRIANGLES ? CNJ_TRIANGLES
                        : primitive->topology == INGOT_TOPOLOGY_LINES   ? CNJ_LINES
                                                                        : CNJ_POINTS;
    if (is_strip(primitive)) {
        count = count / 2 + 1;
        uint32_t *strip = NEW(&work->scratch, uint32_t, count);
        if (!strip) return false;
        for (size_t i = 0; i < count; i++) strip[i] = indices[i ? 2 * i - 1 : 0];
        indices = strip;
        indexed->topology = CNJ_LINE_STRIP;
    }
    ingot_index_format format =
        primitive->vertex_count > CNJ_MAX_SHORT_INDEXED ? INGOT_INDEX_UINT32 : INGOT_INDEX_UINT16;
    uint8_t *bytes = arena_allocate(converter->sidecar_memory, count, format);
    indexed->indices = (cnj_bytes){bytes, (size_t)count * format};
    return bytes && ingot_pack_indices(bytes, indexed->indices.size, indices, count, format, 0, work->error);
}

bool ingot__cnj_index(cnj_converter *converter, const ingot_primitive *primitive, cnj_indexed *indexed) {
    job *work = converter->work;
    if (converter->failed) return false;  // Packing would clear the error.
    bool is_new;
    cnj_indexed *known =
        KEYED_ITEM(&work->scratch, &converter->indexed, cnj_indexed, &primitive, sizeof primitive, &is_new);
    if (!known) return false;
    if (is_new) {
        known->primitive = *primitive;
        if (!pack_indices(converter, known)) return false;
    }
    *indexed = *known;
    return true;
}

// The arrays that go into one vertex file. NULL stands for the default.
typedef struct vertex_arrays {
    const ingot_vec4 *tangents;
    const ingot_vec2 *uvs[CNJ_UV_CHANNELS];
    uint16_t *joints;
    float *weights;
} vertex_arrays;

static float to_float(double value) {
    return (float)MAX(MIN(value, FLT_MAX), -FLT_MAX);
}

static const ingot_vec2 *transform_uvs(job *work, const ingot_vec2 *uvs, uint32_t count,
                                       const ingot_texture_slot *slot) {
    double sine, cosine;
    ingot__sine_and_cosine(&sine, &cosine, slot->rotation);
    ingot_vec2 *moved = NEW(&work->scratch, ingot_vec2, count);
    for (uint32_t i = 0; moved && i < count; i++) {
        double u = (double)slot->scale.x * uvs[i].x, v = (double)slot->scale.y * uvs[i].y;
        moved[i] = (ingot_vec2){to_float(slot->offset.x + cosine * u + sine * v),
                                to_float(slot->offset.y - sine * u + cosine * v)};
    }
    return moved;
}

// The PBR layouts have a tangent even where nothing samples a normal map, so that the import made none. These are as
// the format defines them: no vertex is split, and the sign is for a V that runs the other way than MikkTSpace's.
static const ingot_vec4 *fill_in_tangents(job *work, const ingot_primitive *primitive, const ingot_vec2 *uvs) {
    surface mesh = {primitive->indices,     primitive->positions,   primitive->normals, uvs,
                    primitive->index_count, primitive->vertex_count};
    ingot_vec4 *sums = NEW_ZEROED(&work->scratch, ingot_vec4, mesh.vertex_count);
    ingot_vec3 *shares = ingot__job_workspace(work, (uint64_t)mesh.corner_count * (sizeof(ingot_vec3) + 1));
    if (!sums || !shares) return NULL;
    uint8_t *kinds = (uint8_t *)(shares + mesh.corner_count);
    ingot__tangent_shares(shares, kinds, &mesh);
    for (uint32_t corner = 0; corner < mesh.corner_count; corner++) {
        uint8_t kind = kinds[corner / 3];
        if (kind != TRIANGLE_PLAIN && kind != TRIANGLE_MIRRORED) continue;
        ingot_vec3 share = shares[corner];
        ingot_vec4 *sum = &sums[mesh.indices[corner]];
        float vote = (float)vec3_length(share) * (kind == TRIANGLE_MIRRORED ? 1.0F : -1.0F);
        *sum = (ingot_vec4){sum->x + share.x, sum->y + share.y, sum->z + share.z, sum->w + vote};
    }
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        ingot_vec3 tangent = vec3_normalize((ingot_vec3){sums[v].x, sums[v].y, sums[v].z}, (ingot_vec3){1, 0, 0});
        sums[v] = (ingot_vec4){tangent.x, tangent.y, tangent.z, sums[v].w < 0 ? -1.0F : 1.0F};
    }
    return sums;
}

static bool gather_influences(arena *scratch, vertex_arrays *arrays, const ingot_primitive *primitive,
                              cnj_joint_places joints, float *lost_weight) {
    assert(primitive->influence_set_count > 0);
    arrays->joints = NEW(scratch, uint16_t, 4 * (uint64_t)primitive->vertex_count);
    arrays->weights = NEW(scratch, float, 4 * (uint64_t)primitive->vertex_count);
    if (!arrays->joints || !arrays->weights) return false;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        influence kept[4];
        float lost = ingot__keep_heaviest(kept, 4, primitive, v, SOURCE_ORDER);
        float sum = lost > 0 ? kept[0].weight + kept[1].weight + kept[2].weight + kept[3].weight : 1;
        *lost_weight = MAX(*lost_weight, lost);
        for (size_t k = 0; k < 4; k++) {
            uint32_t joint =
                kept[k].joint < primitive->joint_map_count ? primitive->joint_map[kept[k].joint] : kept[k].joint;
            arrays->joints[4 * v + k] = joint < joints.joint_count ? joints.places[joint] : 0;
            arrays->weights[4 * v + k] = kept[k].weight / sum;
        }
    }
    return true;
}

static bool gather_arrays(job *work, vertex_arrays *arrays, const ingot_primitive *primitive, const cnj_effect *effect,
                          cnj_packing *packing) {
    for (size_t channel = 0; channel < CNJ_UV_CHANNELS; channel++) {
        const ingot_attribute *set =
            ingot_primitive_attribute(primitive, INGOT_SEMANTIC_TEXCOORD, effect->uv_sets[channel]);
        arrays->uvs[channel] = set ? set->data : NULL;
    }
    if (effect->baked &&
        !(arrays->uvs[0] = transform_uvs(work, arrays->uvs[0], primitive->vertex_count, effect->baked))) {
        return false;
    }
    const ingot_vec2 *normal_map_uvs = arrays->uvs[effect->channels[CNJ_SLOT_NORMAL]];
    arrays->tangents = primitive->tangents;
    if (effect->layout->tangent && !arrays->tangents && normal_map_uvs &&
        primitive->topology == INGOT_TOPOLOGY_TRIANGLES &&
        !(arrays->tangents = fill_in_tangents(work, primitive, normal_map_uvs))) {
        return false;
    }
    for (size_t i = 0; primitive->colors && i < 4 * (size_t)primitive->vertex_count; i++) {
        float value = ((const float *)primitive->colors)[i];
        packing->clamps_colors |= value < 0 || value > 1;
    }
    return true;
}

static bool pack_vertices(cnj_converter *converter, cnj_bytes *bytes, const ingot_primitive *primitive,
                          const cnj_layout *layout, const vertex_arrays *arrays) {
    job *work = converter->work;
    const struct {
        ingot_vertex_element element;
        const void *data;
    } fields[MAX_FIELDS] = {
        {{INGOT_SEMANTIC_POSITION, .offset = 0}, primitive->positions},
        {{INGOT_SEMANTIC_NORMAL, .offset = layout->normal}, primitive->normals},
        {{INGOT_SEMANTIC_TANGENT, .offset = layout->tangent}, arrays->tangents},
        {{INGOT_SEMANTIC_TEXCOORD, .offset = layout->uv[0]}, arrays->uvs[0]},
        {{INGOT_SEMANTIC_TEXCOORD, .set = 1, .offset = layout->uv[1]}, arrays->uvs[1]},
        {{INGOT_SEMANTIC_COLOR, .format = INGOT_FORMAT_UNORM8, .offset = layout->color, .clamp = true},
         primitive->colors},
        {{INGOT_SEMANTIC_JOINTS, .format = INGOT_FORMAT_UINT8, .offset = layout->joints}, arrays->joints},
        {{INGOT_SEMANTIC_WEIGHTS, .offset = layout->weights}, arrays->weights}};
    ingot_vertex_element elements[MAX_FIELDS];
    ingot_attribute attributes[MAX_FIELDS];
    ingot_vertex_layout packed = {elements, 0, layout->stride};
    uint32_t attribute_count = 0;
    for (size_t i = 0; i < MAX_FIELDS; i++) {
        const ingot_vertex_element *element = &fields[i].element;
        if (i > 0 && element->offset == 0) continue;
        elements[packed.element_count++] = *element;
        if (!fields[i].data) continue;
        attributes[attribute_count] = ingot__standard_attribute(work, element->semantic, element->set, fields[i].data);
        if (!attributes[attribute_count++].name) return false;
    }
    ingot_primitive source = {.vertex_count = primitive->vertex_count};
    uint8_t *data = arena_allocate(converter->sidecar_memory, source.vertex_count, layout->stride);
    *bytes = (cnj_bytes){data, (size_t)source.vertex_count * layout->stride};
    return data && ingot__primitive_set_attributes(work, &source, attributes, attribute_count) &&
           ingot_pack_vertices(data, bytes->size, &source, &packed, work->error);
}

bool ingot__cnj_pack_vertices(cnj_converter *converter, cnj_packing *packing, const ingot_primitive *primitive,
                              const cnj_effect *effect, cnj_joint_places joints) {
    job *work = converter->work;
    vertex_arrays arrays = {0};
    if (converter->failed) return false;  // Packing would clear the error.
    if (!gather_arrays(work, &arrays, primitive, effect, packing)) return false;
    if (effect->layout->joints && !gather_influences(&work->scratch, &arrays, primitive, joints, &packing->lost_weight))
        return false;
    return pack_vertices(converter, &packing->vertices, primitive, effect->layout, &arrays);
}

static bool pack_sidecars(cnj_group *group, const ingot_primitive *source, const cnj_effect *effect,
                          cnj_packing *packing) {
    cnj_converter *converter = group->converter;
    cnj_joint_places joints = {group->place_of_joint, 0};
    if (group->skin != INGOT_NONE) joints.joint_count = converter->model->skins[group->skin].joint_count;
    cnj_indexed indexed;
    const ingot_primitive *primitive = &indexed.primitive;
    if (!ingot__cnj_index(converter, source, &indexed)) return false;
    if (!ingot__cnj_pack_vertices(converter, packing, primitive, effect, joints)) return false;
    return primitive->target_count == 0 || ingot__cnj_pack_morphs(converter, packing, primitive, effect->layout);
}

bool ingot__cnj_pack(cnj_group *group, const ingot_primitive *primitive, const cnj_effect *effect,
                     cnj_packing *packing) {
    cnj_converter *converter = group->converter;
    uintptr_t use[] = {(uintptr_t)primitive, (uintptr_t)effect->material, group->skin};
    bool is_new;
    cnj_packing *known =
        KEYED_ITEM(&converter->work->scratch, &converter->packings, cnj_packing, use, sizeof use, &is_new);
    if (!known || (is_new && !pack_sidecars(group, primitive, effect, known))) return false;
    *packing = *known;
    return true;
}
