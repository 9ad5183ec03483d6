// Tells a scene's subject from its backdrops, and fits a camera to the subject's posed vertices.
#include "ingot/gl.h"

#include <string.h>

#include "base/job.h"
#include "base/vector.h"

#define DEFAULT_YFOV ((float)(35 * PI / 180))
#define FLAT_SUBJECT_RISE 0.35F  // Radians.
#define MARGIN 1.08F
// A backdrop is at least this many times as large as all else.
#define LEAST_BACKDROP_RATIO 4
// Beyond this, whatever surrounds the rest is a backdrop, whichever way it faces.
#define SURE_BACKDROP_RATIO 30
// About a second for each pass. A scene with more is framed by its box.
#define MOST_VERTEX_STEPS 2e8

enum {
    MOST_BACKDROPS = 8
};

// One primitive of one instance of one of the poses.
typedef struct scene_part {
    uint32_t pose, instance;
    const ingot_primitive *primitive;
    ingot_box bounds;
    double size;  // The diagonal of those.
} scene_part;

typedef struct subject {
    const ingot_pose *const *poses;
    uint32_t pose_count;
    ingot_box bounds, scene_bounds;  // The second is with the backdrops.
    scene_part backdrops[MOST_BACKDROPS];
    uint32_t backdrop_count;
    bool is_box;            // Only its box is framed, not its vertices.
    ingot_vertices placed;  // Room for the positions and normals of any one part.
} subject;

static double diagonal_of(ingot_box box) {
    return box_is_empty(box) ? 0 : vec3_length(vec3_subtract(box.max, box.min));
}

static ingot_axis axis_of(const ingot_space *space, size_t index) {
    ingot_axis axis = (const ingot_axis[]){space->x, space->y, space->z}[index];
    return axis == INGOT_AXIS_SAME ? (ingot_axis)(INGOT_AXIS_POSITIVE_X + 2 * index) : axis;
}

static ingot_vec3 up_in(const ingot_space *space) {
    float up[3];
    for (size_t i = 0; i < 3; i++)
        up[i] = (float)((axis_of(space, i) == INGOT_AXIS_POSITIVE_Y) - (axis_of(space, i) == INGOT_AXIS_NEGATIVE_Y));
    return (ingot_vec3){up[0], up[1], up[2]};
}

static bool uses_extension(const ingot_model *model, const char *name) {
    for (uint32_t i = 0; i < model->extension_used_count; i++) {
        if (strcmp(model->extensions_used[i], name) == 0) return true;
    }
    return false;
}

// An avatar of VRM 0 faces -Z. One of VRM 1 faces +Z, as glTF does.
static ingot_space facing_space(const ingot_model *model) {
    static const ingot_axis turned[] = {
        [INGOT_AXIS_POSITIVE_X] = INGOT_AXIS_NEGATIVE_X, [INGOT_AXIS_NEGATIVE_X] = INGOT_AXIS_POSITIVE_X,
        [INGOT_AXIS_POSITIVE_Y] = INGOT_AXIS_POSITIVE_Y, [INGOT_AXIS_NEGATIVE_Y] = INGOT_AXIS_NEGATIVE_Y,
        [INGOT_AXIS_POSITIVE_Z] = INGOT_AXIS_NEGATIVE_Z, [INGOT_AXIS_NEGATIVE_Z] = INGOT_AXIS_POSITIVE_Z};
    ingot_space space = model->space;
    if (!uses_extension(model, "VRM") || uses_extension(model, "VRMC_vrm")) return space;
    space.x = turned[axis_of(&model->space, 0)];
    space.y = turned[axis_of(&model->space, 1)];
    space.z = turned[axis_of(&model->space, 2)];
    return space;
}

bool ingot_gl_is_bare_skeleton(const ingot_model *model) {
    bool has_tree = false;
    for (uint32_t i = 0; !model->instance_count && i < model->node_count; i++) {
        const ingot_node *node = &model->nodes[i];
        has_tree |=
            node->in_scene && node->parent != INGOT_NONE && node->camera == INGOT_NONE && node->light == INGOT_NONE;
    }
    return !model->instance_count && (model->skin_count || (has_tree && !model->collider_count));
}

typedef struct point_visitor {
    void (*visit)(void *context, ingot_vec3 point);
    void *context;
} point_visitor;

// The joints that ingot_gl_draw_skeleton draws.
static void visit_joints(const ingot_pose *pose, point_visitor visitor) {
    const ingot_model *model = pose->model;
    for (uint32_t i = 0; i < model->skin_count; i++) {
        for (uint32_t j = 0; j < model->skins[i].joint_count; j++)
            visitor.visit(visitor.context, matrix_column(&pose->world[model->skins[i].joints[j]], 3));
    }
    for (uint32_t i = 0; !model->skin_count && i < model->node_count; i++) {
        const ingot_node *node = &model->nodes[i];
        if (node->in_scene && node->camera == INGOT_NONE && node->light == INGOT_NONE)
            visitor.visit(visitor.context, matrix_column(&pose->world[i], 3));
    }
}

// The arrays hold until the next call.
static ingot_vertices place_vertices(const subject *shown, const scene_part *part, bool with_normals) {
    const ingot_primitive *primitive = part->primitive;
    ingot_vertices placed = shown->placed;
    if (!with_normals) placed.normals = NULL;
    ingot_placement placement = ingot_pose_placement(shown->poses[part->pose], part->instance, primitive);
    ingot_deform(&placed, primitive, &placement);
    return placed;
}

// By the indices, since primitives may share more vertices than each uses.
static void visit_vertices(const subject *shown, const scene_part *part, point_visitor visitor) {
    ingot_vec3 *positions = place_vertices(shown, part, false).positions;
    for (uint32_t i = 0; i < part->primitive->index_count; i++)
        visitor.visit(visitor.context, positions[part->primitive->indices[i]]);
}

// Steps through the visible parts. Start with all zero.
static bool next_part(const subject *shown, scene_part *part) {
    for (; part->pose < shown->pose_count; part->pose++, part->instance = 0) {
        const ingot_pose *pose = shown->poses[part->pose];
        for (; part->instance < pose->model->instance_count; part->instance++, part->primitive = NULL) {
            const ingot_instance *instance = &pose->model->instances[part->instance];
            const ingot_mesh *mesh = &pose->model->meshes[instance->mesh];
            if (!mesh->primitive_count || (instance->node != INGOT_NONE && !pose->shown[instance->node])) continue;
            part->primitive = part->primitive ? part->primitive + 1 : mesh->primitives;
            if (part->primitive < mesh->primitives + mesh->primitive_count) return true;
        }
    }
    return false;
}

static void widen_box(void *box, ingot_vec3 point) {
    *(ingot_box *)box = box_with_point(*(ingot_box *)box, point);
}

// Flat and level, and the rest stands on it.
static bool is_ground(const scene_part *part, ingot_box rest, ingot_vec3 up) {
    ingot_vec3 extent = vec3_subtract(part->bounds.max, part->bounds.min);
    ingot_vec3 offset = vec3_subtract(box_center(rest), box_center(part->bounds)), aside = vec3_reject(offset, up);
    float thickness = fabsf(vec3_dot(extent, up));
    return thickness <= 0.02 * part->size && vec3_dot(offset, up) > 0.5F * thickness &&
           2 * fabsf(aside.x) <= extent.x && 2 * fabsf(aside.y) <= extent.y && 2 * fabsf(aside.z) <= extent.z;
}

// It surrounds the rest from afar, and is made to be seen from within. A house with a lamp in it is not.
static bool is_sky(const subject *shown, const scene_part *part, ingot_box rest) {
    ingot_box around = box_with_point(part->bounds, box_center(rest));
    ingot_vec3 extent = vec3_subtract(part->bounds.max, part->bounds.min);
    if (vec3_length(vec3_subtract(vec3_subtract(around.max, around.min), extent)) > 0.02 * part->size ||
        MIN(extent.x, MIN(extent.y, extent.z)) < 0.1 * part->size) {
        return false;
    }
    const ingot_primitive *primitive = part->primitive;
    ingot_vertices placed = place_vertices(shown, part, true);
    double rest_size = diagonal_of(rest), distant = 0, inward = 0;
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        ingot_vec3 towards = vec3_subtract(box_center(rest), placed.positions[primitive->indices[i]]);
        distant += vec3_length(towards) > rest_size;
        inward += vec3_dot(towards, placed.normals[primitive->indices[i]]) > 0;
    }
    const ingot_material *material = &shown->poses[part->pose]->materials[primitive->material];
    bool glows = (material->features & INGOT_FEATURE_UNLIT) || vec3_length(material->emissive) > 0;
    bool is_vast = part->size > SURE_BACKDROP_RATIO * rest_size;
    return distant > 0.8 * primitive->index_count &&
           (inward > 0.8 * primitive->index_count || (material->double_sided && (glows || is_vast)));
}

static bool is_backdrop(const subject *shown, const scene_part *part, ingot_box rest) {
    double rest_size = diagonal_of(rest);
    if (part->primitive->topology != INGOT_TOPOLOGY_TRIANGLES || rest_size == 0 ||
        part->size < LEAST_BACKDROP_RATIO * rest_size) {
        return false;
    }
    return is_ground(part, rest, up_in(&shown->poses[0]->model->space)) || is_sky(shown, part, rest);
}

// Keeps the largest parts as possible backdrops, the largest first, and adds all others to the subject.
static void rank_part(subject *shown, scene_part part) {
    for (uint32_t i = 0; i < shown->backdrop_count; i++) {
        if (part.size <= shown->backdrops[i].size) continue;
        scene_part smaller = shown->backdrops[i];
        shown->backdrops[i] = part;
        part = smaller;
    }
    if (shown->backdrop_count < MOST_BACKDROPS)
        shown->backdrops[shown->backdrop_count++] = part;
    else
        shown->bounds = box_union(shown->bounds, part.bounds);
}

static void find_box(subject *shown) {
    for (uint32_t i = 0; i < shown->pose_count; i++)
        shown->bounds = box_union(shown->bounds, ingot_pose_bounds(shown->poses[i]));
    shown->scene_bounds = shown->bounds;
    shown->is_box = true;
}

static bool find_subject(job *work, subject *shown) {
    double steps = 0;
    uint32_t most_vertices = 0;
    for (scene_part part = {0}; steps <= MOST_VERTEX_STEPS && next_part(shown, &part);) {
        steps += (double)part.primitive->vertex_count + part.primitive->index_count;
        most_vertices = MAX(most_vertices, part.primitive->vertex_count);
    }
    if (steps > MOST_VERTEX_STEPS) {
        find_box(shown);
        return true;
    }
    shown->placed.positions = NEW(&work->scratch, ingot_vec3, most_vertices);
    shown->placed.normals = NEW(&work->scratch, ingot_vec3, most_vertices);
    if (!shown->placed.positions || !shown->placed.normals) return false;
    for (uint32_t i = 0; i < shown->pose_count; i++) {
        if (ingot_gl_is_bare_skeleton(shown->poses[i]->model))
            visit_joints(shown->poses[i], (point_visitor){widen_box, &shown->bounds});
    }
    for (scene_part part = {0}; next_part(shown, &part);) {
        part.bounds = EMPTY_BOX;
        visit_vertices(shown, &part, (point_visitor){widen_box, &part.bounds});
        part.size = diagonal_of(part.bounds);
        shown->scene_bounds = box_union(shown->scene_bounds, part.bounds);
        rank_part(shown, part);
    }
    // The smallest candidate joins the subject, until all that are left are backdrops to it.
    for (uint32_t passed = 0; passed < shown->backdrop_count;) {
        if (is_backdrop(shown, &shown->backdrops[shown->backdrop_count - 1 - passed], shown->bounds)) {
            passed++;
        } else {
            shown->bounds = box_union(shown->bounds, shown->backdrops[--shown->backdrop_count].bounds);
            passed = 0;
        }
    }
    shown->scene_bounds = box_union(shown->scene_bounds, shown->bounds);
    return true;
}

// Far wider than high, like a map or a tile.
static bool is_flat(const subject *shown) {
    ingot_vec3 extent = vec3_subtract(shown->bounds.max, shown->bounds.min), up = up_in(&shown->poses[0]->model->space);
    return !shown->is_box && fabsf(vec3_dot(extent, up)) < 0.12 * diagonal_of(shown->bounds);
}

enum {
    RIGHT,
    LEFT,
    TOP,
    BOTTOM,
    FRONT,
    PLANE_COUNT
};

// Pushes each side of the view's pyramid out until it has passed every point.
typedef struct fit {
    ingot_vec3 centre, up;
    ingot_vec3 normals[PLANE_COUNT];  // Each has a length of 1 along the line of sight.
    float reaches[PLANE_COUNT];
    float levels[PLANE_COUNT];  // The lengths of the normals' horizontal parts.
    bool is_turntable;
} fit;

// On a turntable a point sweeps a circle, which reaches furthest where it lines up with the normal.
static void fit_point(void *context, ingot_vec3 point) {
    fit *pyramid = context;
    point = vec3_subtract(point, pyramid->centre);
    float radius = 0;
    if (pyramid->is_turntable) {
        radius = (float)vec3_length(vec3_reject(point, pyramid->up));
        point = vec3_scale(pyramid->up, vec3_dot(point, pyramid->up));
    }
    for (size_t i = 0; i < PLANE_COUNT; i++) {
        float reach = vec3_dot(point, pyramid->normals[i]) + radius * pyramid->levels[i];
        pyramid->reaches[i] = MAX(pyramid->reaches[i], reach);
    }
}

static void visit_subject(const subject *shown, point_visitor visitor) {
    for (uint32_t i = 0; shown->is_box && i < 8; i++) {
        ingot_box box = shown->bounds;
        visitor.visit(visitor.context, (ingot_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                                                    i & 4 ? box.max.z : box.min.z});
    }
    for (uint32_t i = 0; !shown->is_box && i < shown->pose_count; i++) {
        if (ingot_gl_is_bare_skeleton(shown->poses[i]->model)) visit_joints(shown->poses[i], visitor);
    }
    for (scene_part part = {0}; !shown->is_box && next_part(shown, &part);) {
        bool is_left_out = false;
        for (const scene_part *other = shown->backdrops; other < shown->backdrops + shown->backdrop_count; other++)
            is_left_out |=
                other->pose == part.pose && other->instance == part.instance && other->primitive == part.primitive;
        if (!is_left_out) visit_vertices(shown, &part, visitor);
    }
}

static void fit_camera(ingot_gl_camera *camera, const subject *shown, float aspect_ratio, bool is_turntable) {
    ingot_gl_camera_frame(camera, shown->bounds, aspect_ratio);
    float size = (float)diagonal_of(shown->bounds);
    if (!(size > 0 && is_finite(size)) || (shown->is_box && !is_turntable)) return;
    ingot_gl_view view;
    ingot_gl_view_from_camera(&view, camera, shown->bounds, aspect_ratio);
    const float *m = view.view.m;
    ingot_vec3 right = {m[0], m[4], m[8]}, up = {m[1], m[5], m[9]}, back = {m[2], m[6], m[10]};
    float rise = tanf(camera->yfov / 2) / MARGIN, run = rise * aspect_ratio;
    fit pyramid = {.centre = camera->target, .up = up_in(&camera->space), .is_turntable = is_turntable};
    pyramid.normals[RIGHT] = vec3_add(back, vec3_scale(right, 1 / run));
    pyramid.normals[LEFT] = vec3_add(back, vec3_scale(right, -1 / run));
    pyramid.normals[TOP] = vec3_add(back, vec3_scale(up, 1 / rise));
    pyramid.normals[BOTTOM] = vec3_add(back, vec3_scale(up, -1 / rise));
    pyramid.normals[FRONT] = back;
    for (size_t i = 0; i < PLANE_COUNT; i++) {
        pyramid.reaches[i] = -FLT_MAX;
        pyramid.levels[i] = (float)vec3_length(vec3_reject(pyramid.normals[i], pyramid.up));
    }
    visit_subject(shown, (point_visitor){fit_point, &pyramid});

    // The eye goes where opposite sides meet. A turntable's target must stay on its axis.
    const float *reaches = pyramid.reaches;
    float distance = MAX(reaches[RIGHT] + reaches[LEFT], reaches[TOP] + reaches[BOTTOM]) / 2;
    distance = MAX(distance, reaches[FRONT] + 0.1F * size);
    ingot_vec3 eye = vec3_add(vec3_scale(right, run * (reaches[RIGHT] - reaches[LEFT]) / 2),
                              vec3_scale(up, rise * (reaches[TOP] - reaches[BOTTOM]) / 2));
    float upright = vec3_dot(up, pyramid.up);
    ingot_vec3 target = is_turntable && upright > 0.1F ? vec3_scale(pyramid.up, vec3_dot(eye, up) / upright) : eye;
    camera->target = vec3_add(pyramid.centre, target);
    camera->eye = vec3_add(pyramid.centre, vec3_add(eye, vec3_scale(back, distance)));
}

static ingot_gl_camera aim_camera(const subject *shown, const ingot_gl_framing_options *options) {
    const ingot_model *first = shown->poses[0]->model;
    float aspect_ratio = options->aspect_ratio > 0 ? options->aspect_ratio : 1;
    ingot_gl_camera camera = {.eye = options->heading,
                              .yfov = options->yfov > 0 ? options->yfov : DEFAULT_YFOV,
                              .space = options->plain ? first->space : facing_space(first)};
    ingot_gl_camera_frame(&camera, shown->bounds, aspect_ratio);
    if (options->plain && !options->turntable) return camera;
    if (vec3_length(options->heading) == 0 && is_flat(shown)) ingot_gl_camera_orbit(&camera, 0, FLAT_SUBJECT_RISE, 1);
    fit_camera(&camera, shown, aspect_ratio, options->turntable);
    return camera;
}

static uint64_t count_points(const ingot_model *model) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        if (model->primitives[i].topology == INGOT_TOPOLOGY_POINTS) count += model->primitives[i].index_count;
    }
    return count;
}

static bool frame_subject(job *work, ingot_gl_framing *framing, subject *shown,
                          const ingot_gl_framing_options *options) {
    if (!shown->poses || !shown->pose_count)
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "there is no pose to frame");
    if (!ingot__job_stage(work, "frame")) return false;
    if (options->plain)
        find_box(shown);
    else if (!find_subject(work, shown))
        return false;
    *framing = (ingot_gl_framing){.camera = aim_camera(shown, options),
                                  .subject = shown->bounds,
                                  .scene = shown->scene_bounds,
                                  .has_backdrop = shown->backdrop_count > 0};
    for (uint32_t i = 0; i < shown->pose_count; i++) framing->point_count += count_points(shown->poses[i]->model);
    return true;
}

bool ingot_gl_frame_subject(ingot_gl_framing *framing, const ingot_pose *const *poses, uint32_t pose_count,
                            const ingot_gl_framing_options *options, ingot_error *error) {
    ingot_gl_framing_options chosen = options ? *options : (ingot_gl_framing_options){0};
    subject shown = {.poses = poses, .pose_count = pose_count, .bounds = EMPTY_BOX, .scene_bounds = EMPTY_BOX};
    job_root root;
    job *work = ingot__job_start(&root, &(ingot_host){.allocator = chosen.allocator}, error);
    bool is_framed = frame_subject(work, framing, &shown, &chosen);
    ingot__job_finish(work);
    return is_framed;
}

// ingot_gl_view_from_camera keeps the near plane at a share of the far one, which under a vast sky could be beyond the
// subject.
void ingot_gl_view_from_framing(ingot_gl_view *view, const ingot_gl_framing *framing, float aspect_ratio) {
    const ingot_gl_camera *camera = &framing->camera;
    ingot_gl_view_from_camera(view, camera, framing->scene, aspect_ratio);
    double distance = vec3_length(vec3_subtract(camera->eye, camera->target));
    double scale = view->projection.m[10], zfar = 1 + scale < 0 ? view->projection.m[14] / (1 + scale) : INFINITY;
    if (!(distance > 0 && zfar > 250 * distance)) return;
    // Sixteen bits that reached to the sky would leave the subject only a few steps.
    if (view->pass == INGOT_GL_PASS_DEPTH) zfar = 50 * distance;
    ingot_camera lens = {.yfov = camera->yfov, .znear = (float)(distance / 20), .zfar = (float)zfar};
    view->projection = ingot_camera_projection(&lens, aspect_ratio, INGOT_DEPTH_MINUS_ONE_TO_ONE);
}

// Points are as large as it takes for those of a scan to close up, and for a few lone ones to be seen.
ingot_gl_look ingot_gl_look_from_framing(const ingot_gl_framing *framing, uint32_t width, uint32_t height) {
    double side = MIN(width, height), spacing = side / sqrt(1 + (double)framing->point_count);
    return (ingot_gl_look){.shadows = true,
                           .ambient_occlusion = true,
                           .point_size = (float)round(fmax(2, fmin(spacing, fmax(side / 50, 5)))),
                           .focus = framing->subject};
}
