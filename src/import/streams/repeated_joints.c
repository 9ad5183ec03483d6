// Finds vertices that give weight to one joint more than once, which the specification forbids. Nearly all meshes have
// one set of joints and no such vertex, and a vector pass proves that. The others are searched vertex by vertex.
#include <string.h>

#include "import/streams/weights.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>

// Tests four vertices at a time, and returns how many come before the first group that has a repeat.
static TARGET_AVX2 size_t vertices_without_repeats(ingot_influence_set set, size_t count) {
    size_t vertex = 0;
    for (; vertex + 4 <= count; vertex += 4) {
        const float *weights = (const float *)(set.weights + vertex);
        __m256i first = _mm256_castps_si256(_mm256_cmp_ps(_mm256_loadu_ps(weights), _mm256_setzero_ps(), _CMP_GT_OQ));
        __m256i second =
            _mm256_castps_si256(_mm256_cmp_ps(_mm256_loadu_ps(weights + 8), _mm256_setzero_ps(), _CMP_GT_OQ));
        __m256i weighted = _mm256_permute4x64_epi64(_mm256_packs_epi32(first, second), 0xd8);
        __m256i joints = _mm256_loadu_si256((const void *)((const uint16_t *)set.joints + 4 * vertex));
        // A vertex is 64 bits. Shifting it by one, two and three joints pairs each joint with every later one.
        __m256i repeats = _mm256_setzero_si256();
        for (int bits = 16; bits < 64; bits += 16) {
            __m256i same = _mm256_cmpeq_epi16(joints, _mm256_srli_epi64(joints, bits));
            repeats = _mm256_or_si256(repeats, _mm256_and_si256(same, _mm256_srli_epi64(weighted, bits)));
        }
        if (!_mm256_testz_si256(repeats, weighted)) break;
    }
    return vertex;
}
#endif

// `last_user` holds for each joint the mark of the last vertex that gave it weight.
static bool repeats_a_joint(const ingot_primitive *primitive, size_t vertex, uint32_t *last_user, uint32_t mark) {
    bool repeats = false;
    for (uint32_t set = 0; set < primitive->influence_set_count; set++) {
        const uint16_t *joints = (const uint16_t *)primitive->influence_sets[set].joints + 4 * vertex;
        const float *weights = (const float *)(primitive->influence_sets[set].weights + vertex);
        for (size_t k = 0; k < 4; k++) {
            if (!(weights[k] > 0)) continue;
            repeats |= last_user[joints[k]] == mark;
            last_user[joints[k]] = mark;
        }
    }
    return repeats;
}

bool ingot__check_influences(report_builder *report, const ingot_primitive *primitive, place where) {
    assert(primitive->influence_set_count > 0);
    // A primitive that uses only a part of shared arrays is checked by its indices.
    bool by_index = primitive->index_count < primitive->vertex_count;
    uint32_t next = 0, count = MIN(primitive->index_count, primitive->vertex_count);
#ifdef HAVE_X86_KERNELS
    if (report->work->vectors && !by_index && primitive->influence_set_count == 1)
        next = (uint32_t)vertices_without_repeats(primitive->influence_sets[0], count);
#endif
    uint32_t *last_user = ingot__job_workspace(report->work, primitive->skin_joint_count * sizeof *last_user);
    if (!last_user) return false;
    memset(last_user, 0xff, primitive->skin_joint_count * sizeof *last_user);
    while (next < count && !repeats_a_joint(primitive, by_index ? primitive->indices[next] : next, last_user, next))
        next++;
    if (next < count) NOTE(report, REPORT_INFLUENCE_REPEATED, where);
    return true;
}
