// Simplifies across seams. The simplifier cannot move a vertex at which seams meet, and flat shading has them at every
// edge. So it is given the mesh with some of its seams welded shut, and each corner of the result then chooses among
// the vertices that were welded into it. Vertices that skinning or morphing can part are never welded.
#include "process/optimize.h"

#if INGOT_HAVE_MESHOPT

#include <string.h>

#include "base/vector.h"
#include "geometry/sorting.h"

enum {
    MOST_CHOICES = 12  // For one corner.
};

// What facing away from the triangle costs a vertex, against a difference of 1 in its UVs or its colour.
#define TURNING_COST 0.02F

static bool parts_vertices(ingot_semantic semantic, kept_seams seams) {
    if (semantic == INGOT_SEMANTIC_NORMAL || semantic == INGOT_SEMANTIC_TANGENT) return false;
    return seams == SEAMS_OF_COLOR || semantic == INGOT_SEMANTIC_POSITION || semantic == INGOT_SEMANTIC_JOINTS ||
           semantic == INGOT_SEMANTIC_WEIGHTS;
}

// For each vertex, the first that is on the same side of every kept seam.
static uint32_t *weld_across_seams(job *work, const ingot_primitive *geometry, kept_seams seams) {
    uint32_t *firsts = NEW(&work->scratch, uint32_t, geometry->vertex_count);
    ingot_attribute *attributes = NEW(&work->scratch, ingot_attribute, geometry->attribute_count);
    ingot_morph_target *targets = NEW(&work->scratch, ingot_morph_target, geometry->target_count);
    if (!firsts || !attributes || !targets) return NULL;
    ingot_primitive view = {.attributes = attributes, .targets = targets};
    view.index_count = view.vertex_count = geometry->vertex_count;
    for (uint32_t i = 0; i < geometry->attribute_count; i++) {
        if (parts_vertices(geometry->attributes[i].semantic, seams))
            attributes[view.attribute_count++] = geometry->attributes[i];
    }
    for (uint32_t t = 0; t < geometry->target_count; t++) {
        const ingot_morph_delta *delta = ingot_target_delta(&geometry->targets[t], INGOT_SEMANTIC_POSITION, 0);
        if (delta) targets[view.target_count++] = (ingot_morph_target){.deltas = delta, .delta_count = 1};
    }
    for (uint32_t v = 0; v < geometry->vertex_count; v++) firsts[v] = v;
    return ingot__weld_indices(work, firsts, &view) ? firsts : NULL;
}

bool ingot__close_seams(job *work, closed_mesh *closed, const ingot_primitive *geometry, triangle_list triangles,
                        kept_seams seams) {
    uint32_t count = geometry->vertex_count;
    *closed = (closed_mesh){triangles.indices, geometry->positions, count, NULL, NULL};
    if (seams == SEAMS_OF_ALL) return true;
    uint32_t *points = weld_across_seams(work, geometry, seams);
    ingot_vec3 *positions = points ? NEW(&work->scratch, ingot_vec3, count) : NULL;
    uint32_t *indices = positions ? NEW(&work->scratch, uint32_t, triangles.index_count) : NULL;
    uint32_t *vertices = indices ? NEW(&work->scratch, uint32_t, 2 * (uint64_t)count + 2) : NULL;
    if (!vertices) return false;
    uint32_t point_count = 0;
    for (uint32_t v = 0; v < count; v++) {
        if (points[v] == v) positions[point_count] = geometry->positions[v];
        points[v] = points[v] == v ? point_count++ : points[points[v]];
    }
    for (size_t i = 0; i < triangles.index_count; i++) indices[i] = points[triangles.indices[i]];
    ingot__list_by_key(vertices + count, vertices, points, count, point_count);
    *closed = (closed_mesh){indices, positions, point_count, vertices + count, vertices};
    return true;
}

static float color_distance(const ingot_primitive *geometry, uint32_t a, uint32_t b) {
    float distance = 0;
    if (geometry->uvs)
        distance += fabsf(geometry->uvs[a].x - geometry->uvs[b].x) + fabsf(geometry->uvs[a].y - geometry->uvs[b].y);
    for (size_t k = 0; geometry->colors && k < 4; k++)
        distance += fabsf(((const float *)&geometry->colors[a])[k] - ((const float *)&geometry->colors[b])[k]);
    return distance;
}

typedef struct corner_choices {
    const uint32_t *vertices;
    uint32_t count;
    float costs[MOST_CHOICES];
} corner_choices;

// The corner's vertex that goes best with `anchor`. Returns its cost.
static float choose_beside(uint32_t *chosen, const corner_choices *corner, const ingot_primitive *geometry,
                           uint32_t anchor) {
    float least = FLT_MAX;
    *chosen = corner->vertices[0];
    for (uint32_t i = 0; i < corner->count; i++) {
        float cost = corner->costs[i] + color_distance(geometry, anchor, corner->vertices[i]);
        if (!(cost < least)) continue;
        least = cost;
        *chosen = corner->vertices[i];
    }
    return least;
}

// The three should lie in one part of the texture, and face as their triangle does.
static void choose_vertices(uint32_t *triangle, const closed_mesh *closed, const ingot_primitive *geometry) {
    const ingot_vec3 *points = closed->positions;
    ingot_vec3 normal = vec3_cross(vec3_subtract(points[triangle[1]], points[triangle[0]]),
                                   vec3_subtract(points[triangle[2]], points[triangle[0]]));
    normal = vec3_normalize(normal, (ingot_vec3){0, 0, 0});
    corner_choices corners[3];
    for (size_t k = 0; k < 3; k++) {
        uint32_t first = closed->starts[triangle[k]], count = closed->starts[triangle[k] + 1] - first;
        corners[k] = (corner_choices){closed->vertices + first, MIN(count, (uint32_t)MOST_CHOICES), {0}};
        for (uint32_t i = 0; i < corners[k].count; i++)
            corners[k].costs[i] = TURNING_COST * (1 - vec3_dot(normal, geometry->normals[corners[k].vertices[i]]));
    }
    float least = FLT_MAX;
    for (uint32_t i = 0; i < corners[0].count; i++) {
        uint32_t trial[3] = {corners[0].vertices[i]};
        float cost = corners[0].costs[i] + choose_beside(&trial[1], &corners[1], geometry, trial[0]);
        cost += choose_beside(&trial[2], &corners[2], geometry, trial[0]);
        if (i > 0 && !(cost < least)) continue;
        least = cost;
        memcpy(triangle, trial, sizeof trial);
    }
}

bool ingot__reopen_seams(job *work, uint32_t *indices, size_t index_count, const closed_mesh *closed,
                         const ingot_primitive *geometry) {
    for (size_t i = 0; closed->vertices && i < index_count; i += 3) {
        choose_vertices(indices + i, closed, geometry);
        if (!job_pace(work, 200)) return false;
    }
    return true;
}

#endif
