// What a posed model shows, with no hierarchy: as one mesh in world space, or as points scattered over it.
//
//     const ingot_surface_points *points = ingot_sample_surface(model, 10000, seed, NULL, &error);
//     for (uint32_t i = 0; points && i < points->point_count; i++) plot(points->positions[i], points->colors[i]);
//     ingot_surface_points_free(points);
//
// Both calls keep to the model's limits, and their results do not refer to the model. Any number may run at once.
#ifndef INGOT_SURFACE_H
#define INGOT_SURFACE_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_world_mesh_options {
    ingot_host host;
    const ingot_pose *pose;     // Of this model, and up to date. Default: at rest, skinned and morphed.
    bool normals, uvs, colors;  // Which arrays to make beside the positions.
} ingot_world_mesh_options;

// One primitive of one instance.
typedef struct ingot_world_part {
    uint32_t instance, primitive;  // Into the model's.
    ingot_topology topology;
    uint32_t first_vertex, vertex_count;  // Some of them may be unused.
    uint32_t first_index, index_count;    // Into the indices of its topology.
} ingot_world_part;

typedef struct ingot_world_mesh {
    const ingot_vec3 *positions;
    // These three are NULL unless they were asked for.
    const ingot_vec3 *normals;         // Zero for points and lines that have none.
    const ingot_vec2 *uvs;             // TEXCOORD_0, else zero.
    const ingot_vec4 *colors;          // COLOR_0, else white.
    const uint32_t *triangle_indices;  // Counter-clockwise from the front, also where the instance is mirrored.
    const uint32_t *line_indices;
    const uint32_t *point_indices;
    const ingot_world_part *parts;  // In the order of the model's instances.
    uint32_t vertex_count, triangle_index_count, line_index_count, point_index_count, part_count;
} ingot_world_mesh;

// Morphs, skins and places every visible instance, and joins them. Returns a mesh for ingot_world_mesh_free; or NULL,
// with `error` filled in.
INGOT_API const ingot_world_mesh *ingot_world_mesh_create(const ingot_model *model,
                                                          const ingot_world_mesh_options *options, ingot_error *error);
// NULL is fine.
INGOT_API void ingot_world_mesh_free(const ingot_world_mesh *mesh);

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_surface_options {
    ingot_host host;
    const ingot_pose *pose;  // As above. Its materials give the colours.
    bool skip_textures;      // Decode no image: colours come from factors and vertex colours alone.
} ingot_surface_options;

typedef struct ingot_surface_points {
    const ingot_vec3 *positions;  // In world space.
    const ingot_vec3 *normals;    // Interpolated from the vertices, of length 1. Normal maps are not applied.
    // The base colour's factor, texture and vertex colour together, linear. Alpha is 1 for an opaque material, and 0 or
    // 1 for a masked one.
    const ingot_vec4 *colors;
    const uint32_t *instances, *primitives;  // What each point lies on: into the model's.
    // For each texture that could not be decoded and was taken as white, its image's JSON pointer and the cause.
    const char *const *warnings;
    uint32_t point_count, warning_count;
    double area;  // Of all the triangles.
} ingot_surface_points;

// Scatters points over the visible triangles, each independently and uniformly by area. The same seed gives the same
// points everywhere, and a larger `count` only adds to them. Returns points for ingot_surface_points_free; or NULL,
// with `error` filled in: INGOT_ERROR_ARGUMENT if there is no area to put them on.
INGOT_API const ingot_surface_points *ingot_sample_surface(const ingot_model *model, uint32_t count, uint64_t seed,
                                                           const ingot_surface_options *options, ingot_error *error);
// NULL is fine.
INGOT_API void ingot_surface_points_free(const ingot_surface_points *points);

#ifdef __cplusplus
}
#endif
#endif
