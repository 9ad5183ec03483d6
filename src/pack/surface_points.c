// Scatters points over a model's world mesh. A point picks its triangle by a search in the running sum of the areas,
// and its place from a parallelogram folded in half. Its random numbers depend only on the seed and its own index, so
// threads change nothing. Textures come last, a few images at a time, so that all are never in memory together.
#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "image/decode.h"
#include "image/texels.h"
#include "pack/world_mesh.h"

enum {
    POINTS_PER_TASK = THRESHOLD(16384, 4)
};

// The points that one image colours, as a chain through surface_sampler.next_points.
typedef struct image_points {
    uint32_t image, first_point;
    const char *warning;
} image_points;

typedef struct surface_sampler {
    const ingot_model *model;
    const ingot_material *materials;
    ingot_world_mesh mesh;
    uint64_t seed;
    uint32_t point_count, triangle_count;
    double *area_sums;         // For each triangle, its area and that of all before it.
    uint32_t *triangle_parts;  // For each triangle.
    ingot_vec3 *positions, *normals;
    ingot_vec4 *colors;
    uint32_t *instances, *primitives;
    ingot_vec2 *uvs;
    uint32_t *next_points;
    image_points *images;
    size_t image_count, first_of_batch;
    texel_format format;
} surface_sampler;

// The finaliser of SplitMix64.
static uint64_t scramble_bits(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

// The number at `position` of a SplitMix64 sequence, from 0 up to but not including 1.
static double random_fraction(uint64_t seed, uint64_t position) {
    return (double)(scramble_bits(seed + (position + 1) * 0x9e3779b97f4a7c15U) >> 11) * 0x1p-53;
}

// Perpendicular to a triangle, and twice as long as its area. In doubles, which no product of floats overflows.
static void triangle_cross(double cross[3], const ingot_vec3 *positions, const uint32_t *corners) {
    ingot_vec3 a = positions[corners[0]], b = positions[corners[1]], c = positions[corners[2]];
    const double u[3] = {(double)b.x - (double)a.x, (double)b.y - (double)a.y, (double)b.z - (double)a.z};
    const double v[3] = {(double)c.x - (double)a.x, (double)c.y - (double)a.y, (double)c.z - (double)a.z};
    for (size_t i = 0; i < 3; i++) cross[i] = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
}

static double cross_length(const double cross[3]) {
    return sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
}

static bool sum_triangle_areas(job *work, surface_sampler *sampler) {
    const ingot_world_mesh *mesh = &sampler->mesh;
    sampler->triangle_count = mesh->triangle_index_count / 3;
    sampler->area_sums = NEW(&work->scratch, double, sampler->triangle_count);
    sampler->triangle_parts = sampler->area_sums ? NEW(&work->scratch, uint32_t, sampler->triangle_count) : NULL;
    if (!sampler->triangle_parts) return false;
    double sum = 0, cross[3];
    for (uint32_t p = 0; p < mesh->part_count; p++) {
        const ingot_world_part *part = &mesh->parts[p];
        if (part->topology != INGOT_TOPOLOGY_TRIANGLES) continue;
        for (uint32_t i = part->first_index; i < part->first_index + part->index_count; i += 3) {
            triangle_cross(cross, mesh->positions, mesh->triangle_indices + i);
            sum += cross_length(cross) / 2;
            sampler->area_sums[i / 3] = sum;
            sampler->triangle_parts[i / 3] = p;
        }
        if (!job_pace(work, 3 * (uint64_t)part->index_count)) return false;
    }
    if (sum > 0) return true;
    return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                "the scene shows no triangle that has an area to put points on");
}

// The first whose sum is above that part of the whole, so never one without an area.
static uint32_t triangle_at_fraction(const surface_sampler *sampler, double fraction) {
    uint32_t low = 0, high = sampler->triangle_count - 1;
    double target = fraction * sampler->area_sums[high];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sampler->area_sums[middle] > target) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

// Interpolates an array of `width` floats for each vertex. What all three corners agree on stays exact.
static void interpolate_corners(void *value, const void *array, size_t width, const uint32_t *corners, double u,
                                double v) {
    const float *values = array;
    for (size_t i = 0; i < width; i++) {
        double a = values[corners[0] * width + i], b = values[corners[1] * width + i];
        double c = values[corners[2] * width + i];
        ((float *)value)[i] = (float)(a + u * (b - a) + v * (c - a));
    }
}

static const ingot_material *material_at_point(const surface_sampler *sampler, size_t point) {
    return &sampler->materials[sampler->model->primitives[sampler->primitives[point]].material];
}

static ingot_vec4 modulate_color(ingot_vec4 a, ingot_vec4 b) {
    return (ingot_vec4){a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

static void place_point(const surface_sampler *sampler, size_t point) {
    const ingot_world_mesh *mesh = &sampler->mesh;
    uint64_t position = 3 * (uint64_t)point;
    uint32_t triangle = triangle_at_fraction(sampler, random_fraction(sampler->seed, position));
    double u = random_fraction(sampler->seed, position + 1), v = random_fraction(sampler->seed, position + 2);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    const uint32_t *corners = mesh->triangle_indices + 3 * (size_t)triangle;
    interpolate_corners(&sampler->positions[point], mesh->positions, 3, corners, u, v);
    interpolate_corners(&sampler->normals[point], mesh->normals, 3, corners, u, v);
    interpolate_corners(&sampler->colors[point], mesh->colors, 4, corners, u, v);
    if (mesh->uvs) interpolate_corners(&sampler->uvs[point], mesh->uvs, 2, corners, u, v);

    // Where the corners' normals cancel, the triangle's own stands in.
    double cross[3];
    triangle_cross(cross, mesh->positions, corners);
    double length = cross_length(cross);
    ingot_vec3 flat = {(float)(cross[0] / length), (float)(cross[1] / length), (float)(cross[2] / length)};
    sampler->normals[point] = vec3_normalize(sampler->normals[point], flat);

    const ingot_world_part *part = &mesh->parts[sampler->triangle_parts[triangle]];
    sampler->instances[point] = part->instance;
    sampler->primitives[point] = part->primitive;
    sampler->colors[point] = modulate_color(sampler->colors[point], material_at_point(sampler, point)->base_color);
}

static bool place_point_range(job *work, void *context, size_t task) {
    const surface_sampler *sampler = context;
    size_t first = task * POINTS_PER_TASK, count = MIN((size_t)POINTS_PER_TASK, sampler->point_count - first);
    for (size_t i = 0; i < count; i++) place_point(sampler, first + i);
    return ingot__job_progress(work, (float)first / (float)sampler->point_count);
}

static bool place_points(job *work, surface_sampler *sampler) {
    uint32_t count = sampler->point_count;
    sampler->positions = NEW(&work->result, ingot_vec3, count);
    sampler->normals = sampler->positions ? NEW(&work->result, ingot_vec3, count) : NULL;
    sampler->colors = sampler->normals ? NEW(&work->result, ingot_vec4, count) : NULL;
    sampler->instances = sampler->colors ? NEW(&work->result, uint32_t, count) : NULL;
    sampler->primitives = sampler->instances ? NEW(&work->result, uint32_t, count) : NULL;
    sampler->uvs = sampler->primitives ? NEW(&work->scratch, ingot_vec2, sampler->mesh.uvs ? count : 0) : NULL;
    size_t task_count = (size_t)(((uint64_t)count + POINTS_PER_TASK - 1) / POINTS_PER_TASK);
    return sampler->uvs && ingot__parallel(work, task_count, place_point_range, sampler);
}

// `texel` is a whole number, of any size.
static size_t wrap_texel_index(double texel, uint32_t size, ingot_wrap wrap) {
    if (wrap == INGOT_WRAP_CLAMP_TO_EDGE) return (size_t)MIN(MAX(texel, 0), (double)size - 1);
    double period = wrap == INGOT_WRAP_MIRRORED_REPEAT ? 2.0 * size : size, within = fmod(texel, period);
    if (within < 0) within += period;
    return (size_t)(within < size ? within : period - 1 - within);
}

// What a GPU gives from close by: the first level under the sampler's magnification filter.
static ingot_vec4 sample_slot(const surface_sampler *sampler, const ingot_texture_slot *slot,
                              const ingot_pixel_level *level, ingot_vec2 uv) {
    const ingot_sampler *state = &sampler->model->samplers[slot->sampler];
    double sine = 0, cosine = 1;
    if (slot->rotation != 0) ingot__sine_and_cosine(&sine, &cosine, slot->rotation);
    double u = (double)slot->scale.x * (double)uv.x, v = (double)slot->scale.y * (double)uv.y;
    double s = (double)slot->offset.x + cosine * u + sine * v, t = (double)slot->offset.y - sine * u + cosine * v;
    if (sampler->model->space.uv_origin_bottom_left) t = 1 - t;
    double x = s * level->width, y = t * level->height;
    if (!(fabs(x + y) <= DBL_MAX)) x = y = 0;  // Morph targets can take a UV out of the range of a float.
    bool is_nearest = state->mag_filter == INGOT_FILTER_NEAREST;
    x = is_nearest ? floor(x) : x - 0.5;
    y = is_nearest ? floor(y) : y - 0.5;
    double left = floor(x), top = floor(y);
    float4 sum = float4_all(0);
    for (uint32_t down = 0; down < 2; down++) {
        for (uint32_t right = 0; right < 2; right++) {
            size_t row = wrap_texel_index(top + down, level->height, state->wrap_t);
            size_t column = wrap_texel_index(left + right, level->width, state->wrap_s);
            double weight = (right ? x - left : 1 - (x - left)) * (down ? y - top : 1 - (y - top));
            float4 texel = load_texel(level->data, row * level->width + column, &sampler->format);
            sum = float4_add_scaled(sum, texel, (float)weight);
        }
    }
    return (ingot_vec4){float4_lane(sum, 0), float4_lane(sum, 1), float4_lane(sum, 2), float4_lane(sum, 3) / 255};
}

static bool apply_image(job *work, const surface_sampler *sampler, const image_points *points) {
    ingot_pixels pixels = {.bit_depth = 8, .content = INGOT_CONTENT_COLOR};
    if (!ingot__decode_to_scratch(work, &pixels, &sampler->model->images[points->image])) return false;
    for (uint32_t i = points->first_point; i != INGOT_NONE; i = sampler->next_points[i]) {
        const ingot_texture_slot *slot = ingot_material_slot(material_at_point(sampler, i), INGOT_ROLE_BASE_COLOR);
        sampler->colors[i] =
            modulate_color(sampler->colors[i], sample_slot(sampler, slot, pixels.levels, sampler->uvs[i]));
        if (!job_pace(work, 100)) return false;
    }
    return true;
}

// Moves an image's own fault from the job's error to its warning.
static bool warn_of_image(job *work, image_points *points) {
    char text[sizeof work->error->message + 32];
    snprintf(text, sizeof text, "/images/%" PRIu32 ": %s", points->image, work->error->message);
    ingot__error_clear(work->error);
    points->warning = ingot__arena_string(&work->result, text, strlen(text));
    return points->warning != NULL;
}

static bool run_image_task(job *work, void *context, size_t index) {
    const surface_sampler *sampler = context;
    image_points *points = &sampler->images[sampler->first_of_batch + index];
    const ingot_image *image = &sampler->model->images[points->image];
    if (!ingot__image_check(image, &(decode_plan){0}, work->error)) return warn_of_image(work, points);
    private_scratch scratch = {0};
    ingot__scratch_enter(work, &scratch);
    bool is_applied = apply_image(work, sampler, points);
    ingot__scratch_leave(work, &scratch);
    ingot__pool_release(&scratch.memory);
    if (is_applied) return true;
    ingot_error_code code = work->error->code;
    if (code == INGOT_ERROR_INVALID || code == INGOT_ERROR_UNSUPPORTED) return warn_of_image(work, points);
    ingot__place_format(work->error->location, AT("/images/#", points->image));
    return false;
}

// Lists the images that some point needs, in the model's order.
static bool chain_points_by_image(job *work, surface_sampler *sampler) {
    uint32_t image_count = sampler->model->image_count;
    sampler->images = NEW(&work->scratch, image_points, image_count);
    sampler->next_points = sampler->images ? NEW(&work->scratch, uint32_t, sampler->point_count) : NULL;
    if (!sampler->next_points) return false;
    for (uint32_t i = 0; i < image_count; i++) sampler->images[i] = (image_points){i, INGOT_NONE, NULL};
    for (uint32_t i = 0; i < sampler->point_count; i++) {
        const ingot_texture_slot *slot = ingot_material_slot(material_at_point(sampler, i), INGOT_ROLE_BASE_COLOR);
        if (!slot || slot->image == INGOT_NONE) continue;
        sampler->next_points[i] = sampler->images[slot->image].first_point;
        sampler->images[slot->image].first_point = i;
    }
    for (uint32_t i = 0; i < image_count; i++) {
        if (sampler->images[i].first_point != INGOT_NONE) sampler->images[sampler->image_count++] = sampler->images[i];
    }
    return true;
}

// As many images at once as fit in half the memory that is left, at four copies of the largest for each.
static bool apply_textures(job *work, surface_sampler *sampler) {
    if (!ingot__job_stage(work, "decode") || !chain_points_by_image(work, sampler)) return false;
    if (sampler->image_count == 0) return true;
    sampler->format.content = INGOT_CONTENT_COLOR;
    if (!ingot__srgb_tables_make(&sampler->format.srgb, &work->scratch, 8)) return false;
    uint64_t most_texels = 1, room = work->root->heap.limit - work->root->heap.used;
    for (size_t i = 0; i < sampler->image_count; i++) {
        const ingot_image *image = &sampler->model->images[sampler->images[i].image];
        most_texels = MAX(most_texels, (uint64_t)image->width * image->height);
    }
    size_t at_once = (size_t)MIN(MAX(room / 2 / 16 / most_texels, 1), sampler->image_count);
    for (; sampler->first_of_batch < sampler->image_count; sampler->first_of_batch += at_once) {
        size_t count = MIN(at_once, sampler->image_count - sampler->first_of_batch);
        if (!ingot__parallel(work, count, run_image_task, sampler)) return false;
    }
    return true;
}

static void apply_alpha_modes(const surface_sampler *sampler) {
    for (uint32_t i = 0; i < sampler->point_count; i++) {
        const ingot_material *material = material_at_point(sampler, i);
        float *alpha = &sampler->colors[i].w;
        if (material->alpha_mode == INGOT_ALPHA_OPAQUE) *alpha = 1;
        if (material->alpha_mode == INGOT_ALPHA_MASK) *alpha = *alpha >= material->alpha_cutoff ? 1 : 0;
    }
}

static const ingot_surface_points *return_points(job *work, const surface_sampler *sampler) {
    const char **warnings = NEW(&work->result, const char *, sampler->image_count);
    if (!warnings) return NULL;
    ingot_surface_points points = {.positions = sampler->positions,
                                   .normals = sampler->normals,
                                   .colors = sampler->colors,
                                   .instances = sampler->instances,
                                   .primitives = sampler->primitives,
                                   .warnings = warnings,
                                   .point_count = sampler->point_count,
                                   .area = sampler->area_sums[sampler->triangle_count - 1]};
    for (size_t i = 0; i < sampler->image_count; i++) {
        if (sampler->images[i].warning) warnings[points.warning_count++] = sampler->images[i].warning;
    }
    return ingot__job_return(work, &points, sizeof points);
}

static const ingot_surface_points *scatter_points(job *work, surface_sampler *sampler,
                                                  const ingot_surface_options *options) {
    ingot_world_mesh_options arrays = {
        .pose = options->pose, .normals = true, .uvs = !options->skip_textures, .colors = true};
    if (!ingot__world_mesh_make(work, &sampler->mesh, &work->scratch, sampler->model, &arrays, true)) return NULL;
    sampler->materials = options->pose ? options->pose->materials : sampler->model->materials;
    if (!ingot__job_stage(work, "sample") || !sum_triangle_areas(work, sampler)) return NULL;
    if (!place_points(work, sampler)) return NULL;
    if (!options->skip_textures && !apply_textures(work, sampler)) return NULL;
    apply_alpha_modes(sampler);
    return return_points(work, sampler);
}

const ingot_surface_points *ingot_sample_surface(const ingot_model *model, uint32_t count, uint64_t seed,
                                                 const ingot_surface_options *options, ingot_error *error) {
    ingot_surface_options chosen = options ? *options : (ingot_surface_options){0};
    job_root root;
    job *work = ingot__job_start(&root, &chosen.host, error);
    // Scrambled, so that no two seeds that a program is likely to use give shifted copies of one sequence.
    surface_sampler sampler = {.model = model, .seed = scramble_bits(seed), .point_count = count};
    const ingot_surface_points *points = scatter_points(work, &sampler, &chosen);
    ingot__job_finish(work);
    return points;
}

void ingot_surface_points_free(const ingot_surface_points *points) {
    ingot__result_free(points);
}
