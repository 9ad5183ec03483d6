// Lists a scene's draws, sorts them, and issues those that differ only in their matrix as one instanced call.
#include <stdlib.h>

#include "gl/backdrop.h"
#include "gl/deform.h"
#include "gl/environment.h"
#include "gl/frame.h"
#include "gl/occlusion.h"

typedef struct draw {
    const ingot_gl_model *model;
    const ingot_primitive *primitive;
    const ingot_material *material;
    ingot_placement placement;
    shading chosen;
    uint32_t joint_count;
    uint32_t item, sequence;
    float depth;  // In view space, so the farthest is the least. Zero unless it is blended.
} draw;

// Which surfaces a trip through the scene draws.
typedef enum surfaces {
    ALL_SURFACES,
    SOLID_SURFACES,  // Their depth alone.
    SHADOW_CASTERS   // The solid ones that are lit.
} surfaces;

typedef struct scene {
    const ingot_gl_item *items;
    uint32_t item_count;
    const ingot_gl_view *view;
    surfaces wanted;
    bool is_occluded;  // The inputs of occlusion.glsl are bound.
    float point_size;
} scene;

static uint64_t program_key(const draw *d) {
    return (uint64_t)d->chosen.flags << 32 | d->chosen.maps << 8 | d->chosen.uv_count;
}

static bool is_deformed(const draw *d) {
    return d->chosen.flags & (SHADER_MORPHED | SHADER_SKINNED);
}

static bool is_glass(const draw *d) {
    return d->chosen.flags & SHADER_TRANSMISSION;
}

static float depth_of(const draw *d, const ingot_pose *pose, uint32_t instance, const ingot_gl_view *view) {
    ingot_box bounds = d->placement.palette ? ingot_pose_instance_bounds(pose, instance) : d->primitive->bounds;
    float depth = transform_point(&view->view, transform_point(&d->placement.world, box_center(bounds))).z;
    return isnan(depth) ? 0 : depth;
}

static bool is_wanted(const scene *shown, const ingot_primitive *primitive, const ingot_material *material) {
    if (shown->wanted == ALL_SURFACES) return true;
    if (shown->wanted == SHADOW_CASTERS && (material->features & INGOT_FEATURE_UNLIT)) return false;
    // A transmission texture can leave parts of a surface solid, but they are few.
    return primitive->topology == INGOT_TOPOLOGY_TRIANGLES && material->transmission == 0;
}

static shading choose_shading(const ingot_gl *gl, const scene *shown, const draw *d) {
    shading chosen = shown->wanted == ALL_SURFACES
                         ? ingot__gl_material_shading(d->model, d->material, shown->view->pass, gl->lights.count > 0)
                         : ingot__gl_solid_shading(d->model, d->material);
    if (shown->is_occluded && !(chosen.flags & SHADER_UNLIT)) chosen.flags |= SHADER_OCCLUDED;
    chosen.flags =
        ingot__gl_primitive_flags(&chosen, d->primitive, ingot__gl_deformation_flags(d->primitive, &d->placement));
    return chosen;
}

static bool list_instance(ingot_gl *gl, const scene *shown, uint32_t item, uint32_t instance) {
    const ingot_gl_item *items = shown->items;
    const ingot_pose *pose = items[item].pose;
    const ingot_model *model = pose->model;
    const ingot_mesh *mesh = &model->meshes[model->instances[instance].mesh];
    uint32_t variant = items[item].variant_is_set ? items[item].variant : INGOT_NONE;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const ingot_primitive *primitive = &mesh->primitives[i];
        ingot_placement placement = ingot_pose_placement(pose, instance, primitive);
        const ingot_material *material = &pose->materials[ingot_primitive_material(primitive, variant)];
        if (!placement.visible || !is_wanted(shown, primitive, material)) continue;
        draw *d = list_append(gl->memory, &gl->draws, sizeof *d);
        if (!d) return false;
        *d = (draw){.model = items[item].model,
                    .primitive = primitive,
                    .material = material,
                    .placement = placement,
                    .joint_count = placement.palette ? model->skins[model->instances[instance].skin].joint_count : 0,
                    .item = item,
                    .sequence = (uint32_t)gl->draws.count};
        d->chosen = choose_shading(gl, shown, d);
        if (d->chosen.is_blended) d->depth = depth_of(d, pose, instance, shown->view);
    }
    return true;
}

static bool list_draws(ingot_gl *gl, const scene *shown) {
    gl->lights.count = gl->draws.count = 0;
    for (uint32_t i = 0; i < shown->item_count; i++) {
        if (!ingot__gl_gather_lights(gl->memory, &gl->lights, shown->items[i].pose)) return false;
    }
    for (uint32_t i = 0; i < shown->item_count; i++) {
        for (uint32_t instance = 0; instance < shown->items[i].pose->model->instance_count; instance++) {
            if (!list_instance(gl, shown, i, instance)) return false;
        }
    }
    return true;
}

// OpenGL 4.5 promises a vertex shader no storage block at all, and mesh.vert deforms from three.
static bool device_can_deform(ingot_gl *gl) {
    const draw *draws = gl->draws.items;
    for (size_t i = 0; i < gl->draws.count; i++) {
        if (is_deformed(&draws[i])) {
            return ingot__gl_fits(gl, GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, 3,
                                  "storage blocks in a vertex shader, which skins and morphs need,");
        }
    }
    return true;
}

#define ORDER_BY(first, second) \
    if ((first) != (second)) return (first) < (second) ? -1 : 1

// Opaque draws by their state, then blended ones from far to near.
static int compare_draws(const void *first, const void *second) {
    const draw *a = first, *b = second;
    ORDER_BY(a->chosen.is_blended, b->chosen.is_blended);
    ORDER_BY(a->depth, b->depth);
    if (!a->chosen.is_blended) {
        ORDER_BY(program_key(a), program_key(b));
        ORDER_BY(a->item, b->item);
        ORDER_BY(a->material, b->material);
        ORDER_BY(a->primitive, b->primitive);
        ORDER_BY(a->placement.mirrored, b->placement.mirrored);
    }
    ORDER_BY(a->sequence, b->sequence);
    return 0;
}

static bool upload_matrices(ingot_gl *gl) {
    const draw *draws = gl->draws.items;
    if (!ingot__list_reserve(gl->memory, &gl->matrices, gl->draws.count, sizeof(ingot_mat4))) return false;
    ingot_mat4 *matrices = gl->matrices.items;
    for (size_t i = 0; i < gl->draws.count; i++) matrices[i] = draws[i].placement.world;
    ingot__gl_fill(gl, gl->streams[STREAM_VERTICES], matrices, gl->draws.count * sizeof *matrices, GL_STREAM_DRAW);
    return true;
}

// A blended surface with two sides takes two calls: its back faces, and then its front faces over them.
static bool draws_back_first(const draw *d) {
    return d->chosen.is_blended && d->material->double_sided && d->primitive->topology == INGOT_TOPOLOGY_TRIANGLES;
}

static bool can_share_call(const draw *a, const draw *b) {
    return a->primitive == b->primitive && a->material == b->material && a->model == b->model &&
           a->placement.mirrored == b->placement.mirrored && !is_deformed(a) && !is_deformed(b) && !draws_back_first(a);
}

static void bind_vertices(ingot_gl *gl, const draw *d) {
    GLuint array = d->model->vertex_array;
    uint32_t present = 0xfU << LOCATION_WORLD;
    gl->BindVertexArray(array);
    for (uint32_t i = 0; i < d->primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &d->primitive->attributes[i];
        uint32_t location = ingot__gl_attribute_location(&d->chosen, attribute->semantic, attribute->set);
        if (location == INGOT_NONE) continue;
        gl->VertexArrayVertexBuffer(array, location, d->model->geometry.name,
                                    (GLintptr)ingot__gl_array_offset(&d->model->geometry, attribute->data),
                                    (GLsizei)(attribute->component_count * sizeof(float)));
        present |= 1U << location;
    }
    for (GLuint location = 0; location < LOCATION_COUNT; location++) {
        float missing = location == LOCATION_COLOR;
        (present >> location & 1 ? gl->EnableVertexArrayAttrib : gl->DisableVertexArrayAttrib)(array, location);
        if (!(present >> location & 1)) gl->VertexAttrib4f(location, missing, missing, missing, 1);
    }
}

// Glass with two sides is two layers, unless it bounds a volume, whose front already stands for all of it.
static bool is_two_layers(const draw *d) {
    return draws_back_first(d) && !(d->chosen.flags & SHADER_VOLUME);
}

static glass_layers count_glass_layers(const ingot_gl *gl) {
    const draw *draws = gl->draws.items;
    glass_layers layers = {0};
    for (size_t i = 0; i < gl->draws.count; i++) {
        if (is_glass(&draws[i]) && (i == 0 || !can_share_call(&draws[i - 1], &draws[i])))
            layers.count += is_two_layers(&draws[i]) ? 2 : 1;
    }
    return layers;
}

static void issue(ingot_gl *gl, const draw *d, size_t first, size_t count, bool view_reflects, glass_layers *layers) {
    static const GLenum modes[] = {[INGOT_TOPOLOGY_POINTS] = GL_POINTS,
                                   [INGOT_TOPOLOGY_LINES] = GL_LINES,
                                   [INGOT_TOPOLOGY_TRIANGLES] = GL_TRIANGLES};
    bind_vertices(gl, d);
    // Glass replaces what is behind it with its own view of that.
    bool blends = d->chosen.flags & SHADER_ALPHA_BLEND;
    ingot__gl_enable(gl, GL_BLEND, blends);
    ingot__gl_enable(gl, GL_CULL_FACE, !d->material->double_sided || draws_back_first(d));
    gl->DepthMask(!blends);
    bool is_clockwise = d->placement.mirrored != d->placement.reverse_winding;
    gl->FrontFace(is_clockwise != view_reflects ? GL_CW : GL_CCW);
    uintptr_t indices = ingot__gl_array_offset(&d->model->geometry, d->primitive->indices);
    for (int first_side = draws_back_first(d) ? 0 : 1, side = first_side; side < 2; side++) {
        if (is_glass(d) && (side == first_side || is_two_layers(d)) && !ingot__gl_begin_glass_layer(gl, layers)) return;
        gl->CullFace(side == 0 ? GL_FRONT : GL_BACK);
        gl->DrawElementsInstancedBaseInstance(modes[d->primitive->topology], (GLsizei)d->primitive->index_count,
                                              GL_UNSIGNED_INT, (const void *)indices, (GLsizei)count, (GLuint)first);
    }
}

static void issue_draws(ingot_gl *gl, const ingot_gl_view *view, float point_size) {
    const draw *draws = gl->draws.items, *previous = NULL;
    const ingot_mat4 *bound_palette = NULL;
    glass_layers layers = count_glass_layers(gl);
    ingot__gl_begin_overlay(gl);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_LEQUAL);
    gl->PointSize(point_size);
    for (size_t first = 0, end; first < gl->draws.count; first = end) {
        const draw *d = &draws[first];
        for (end = first + 1; end < gl->draws.count && can_share_call(d, &draws[end]);) end++;
        if ((!previous || program_key(d) != program_key(previous)) && !ingot__gl_use_shading(gl, &d->chosen)) break;
        if (!previous || d->material != previous->material || d->model != previous->model) {
            ingot__gl_bind_material(d->model, d->material, &d->chosen);
        }
        if (is_deformed(d) && !ingot__gl_bind_deformation(d->model, d->primitive, &d->placement, d->joint_count,
                                                          &d->chosen, &bound_palette)) {
            break;
        }
        issue(gl, d, first, end - first, matrix_determinant(&view->view) < 0, &layers);
        previous = d;
    }
    gl->DepthMask(GL_TRUE);
    gl->BindVertexArray(0);
}

static bool draw_scene(ingot_gl *gl, const scene *shown) {
    if (!list_draws(gl, shown) || gl->draws.count == 0) return !has_failed(gl);
    if (!device_can_deform(gl) || !ingot__gl_bind_frame(gl, shown->view, &gl->lights)) return false;
    if (shown->wanted == ALL_SURFACES && shown->view->pass == INGOT_GL_PASS_SHADED &&
        !ingot__gl_bind_environment(gl, shown->view->environment))
        return false;
    qsort(gl->draws.items, gl->draws.count, sizeof(draw), compare_draws);
    if (upload_matrices(gl)) issue_draws(gl, shown->view, shown->point_size);
    return !has_failed(gl);
}

static bool draw_depth(ingot_gl *gl, const void *whole, const ingot_gl_view *view, bool only_casters) {
    scene part = *(const scene *)whole;
    part.view = view;
    part.wanted = only_casters ? SHADOW_CASTERS : SOLID_SURFACES;
    return draw_scene(gl, &part);
}

static bool check_items(ingot_gl *gl, const ingot_gl_item *items, uint32_t item_count) {
    for (uint32_t i = 0; i < item_count; i++) {
        const ingot_gl_item *item = &items[i];
        if (!item->model || !item->pose || item->model->gl != gl || item->pose->model != item->model->source) {
            return ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT,
                                  "item %u needs a model that was uploaded to this context, and a pose of it", i);
        }
    }
    return true;
}

static bool has_size(ingot_box box) {
    double size = vec3_length(vec3_subtract(box.max, box.min));
    return !box_is_empty(box) && size > 1e-30 && size < 1e30;
}

// Both effects take away from the environment's light, so without that there is nothing to do.
static bool prepare_look(ingot_gl *gl, scene *shown, ingot_gl_look look) {
    const ingot_gl_view *view = shown->view;
    shown->point_size = look.point_size > 0 ? look.point_size : 2;
    look.shadows &= view->environment == INGOT_GL_ENVIRONMENT_STUDIO;
    look.ambient_occlusion &= view->environment != INGOT_GL_ENVIRONMENT_NONE;
    if (view->pass != INGOT_GL_PASS_SHADED || !(look.shadows || look.ambient_occlusion)) return true;
    if (!has_size(look.focus)) {
        look.focus = EMPTY_BOX;
        for (uint32_t i = 0; i < shown->item_count; i++)
            look.focus = box_union(look.focus, ingot_pose_bounds(shown->items[i].pose));
        if (!has_size(look.focus)) return true;
    }
    // The environment comes first, because computing it takes the image unit.
    shown->is_occluded = ingot__gl_bind_environment(gl, view->environment) &&
                         ingot__gl_bind_occlusion(gl, view, &look, draw_depth, shown);
    return shown->is_occluded;
}

bool ingot_gl_draw_with_look(ingot_gl *gl, const ingot_gl_item *items, uint32_t item_count, const ingot_gl_view *view,
                             const ingot_gl_look *look, ingot_error *error) {
    ingot__gl_begin(gl);
    scene shown = {.items = items, .item_count = item_count, .view = view};
    if (check_items(gl, items, item_count) && prepare_look(gl, &shown, look ? *look : (ingot_gl_look){0}))
        draw_scene(gl, &shown);
    return ingot__gl_end(gl, error);
}

bool ingot_gl_draw(ingot_gl *gl, const ingot_gl_item *items, uint32_t item_count, const ingot_gl_view *view,
                   ingot_error *error) {
    return ingot_gl_draw_with_look(gl, items, item_count, view, NULL, error);
}
