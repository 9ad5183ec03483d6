// flat.h: scenes as a few arrays.
#include <ingot/flat.h>
#include <ingot/pose.h>

#include "check.h"

static void check_geometry(const ingot_flat_scene *scene) {
    CHECK(scene->instance_count == 5 && scene->shape_count == 2 && scene->vertex_count == 6 && scene->index_count == 6);
    const ingot_flat_instance *sign = &scene->instances[0], *body = &scene->instances[BODY_INSTANCE];
    CHECK(sign->flags == INGOT_FLAT_MIRRORED &&
          scene->instances[3].flags == (INGOT_FLAT_COLLAPSED | INGOT_FLAT_HIDDEN));
    CHECK(sign->material == EVERYTHING && sign->part == 0 && sign->source_node == SIGN && sign->reserved[0] == 0);
    CHECK(body->source_instance == BODY_INSTANCE && sign->world.m[12] == -1 && sign->inverse_world.m[12] == -1);
    CHECK_FLOATS(&sign->bounds_min, -2, 0, 0);
    CHECK_FLOATS(&sign->bounds_max, -1, 2, 0);

    const ingot_flat_shape *shape = &scene->shapes[body->shape];
    CHECK(shape->deformed == 1 && shape->material == UNLIT && shape->part == 0 && shape->source_primitive == 0);
    CHECK(shape->index_count == 3 && shape->vertex_count == 3 && shape->reserved[0] == 0);
    CHECK(scene->indices[shape->first_index] == shape->first_vertex);
    CHECK_FLOATS(&shape->bounds_min, 0, 0, 0);
    CHECK_FLOATS(&shape->bounds_max, 1, 2, 0);
    CHECK_FLOATS(&scene->positions[shape->first_vertex + 2], 0, 2, 0, 1);
    const ingot_flat_vertex *vertex = &scene->vertices[shape->first_vertex + 2];
    CHECK(vertex->normal.z == 1 && vertex->tangent.x == 1 && vertex->uvs[1].y == 1 && vertex->reserved == 0);
    CHECK_FLOATS(&vertex->color, 1, 0, 0, 1);
}

static void check_material(const ingot_flat_scene *scene) {
    const ingot_flat_material *all = &scene->materials[EVERYTHING];
    CHECK_FLOATS(&all->base_color, 1, 0.5, 0.25, 1);
    CHECK_FLOATS(&all->emissive, 0, 1, 0);
    CHECK_FLOATS(&all->attenuation_color, 1, 1, 0.5);
    CHECK_FLOATS(&all->specular_color, 0.5, 1, 1);
    CHECK_FLOATS(&all->sheen_color, 0, 0.5, 1);
    CHECK(all->alpha_cutoff == 0.25 && all->attenuation_distance == 5 && all->specular == 0.5 &&
          all->sheen_roughness == 0.875);
    CHECK(all->metallic == 0.125 && all->roughness == 0.75 && all->normal_scale == 2 && all->occlusion_strength == 0.5);
    CHECK(all->ior == 1.25 && all->transmission == 0.75 && all->thickness == 2);
    CHECK(all->clearcoat == 0.25 && all->clearcoat_roughness == 0.125);
    CHECK(all->alpha_mode == INGOT_ALPHA_MASK && all->double_sided == 1 && (all->features & INGOT_FEATURE_VOLUME));
    CHECK(scene->material_count == 5 && scene->materials[RED].reserved[7] == 0);

    const ingot_flat_texture *textures = scene->textures, *color = &textures[all->base_color_texture];
    CHECK(all->texture_count == 19 && all->first_texture + all->texture_count <= scene->texture_count);
    CHECK(textures[all->metallic_roughness_texture].role == INGOT_ROLE_METALLIC_ROUGHNESS);
    CHECK(textures[all->normal_texture].role == INGOT_ROLE_NORMAL);
    CHECK(textures[all->occlusion_texture].role == INGOT_ROLE_OCCLUSION);
    CHECK(textures[all->emissive_texture].role == INGOT_ROLE_EMISSIVE);
    CHECK(textures[all->transmission_texture].role == INGOT_ROLE_TRANSMISSION);
    CHECK_FLOATS(&color->u_transform, 2, 0, 0.5);
    CHECK_FLOATS(&color->v_transform, 0, 4, 0.25);
    CHECK(color->wrap_s == INGOT_WRAP_CLAMP_TO_EDGE && color->wrap_t == INGOT_WRAP_MIRRORED_REPEAT);
    CHECK(color->mag_filter == INGOT_FILTER_NEAREST && color->min_filter == INGOT_FILTER_NEAREST_MIPMAP_NEAREST);
    CHECK(color->uv_set == 0 && color->color_space == INGOT_COLOR_SPACE_SRGB && color->reserved[0] == 0);
    CHECK(color->image < scene->image_count && scene->images[color->image].part == 0 &&
          scene->images[color->image].source_image == 0);
}

static void check_sharing(ingot_flat_scene *scene, const ingot_flat_part *first) {
    ingot_pose *pose = ingot_pose_create(first->model, NULL, NULL);
    ingot_mat4 raised = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 10, 0, 1}};
    ingot_flat_options options = {.root = &raised, .pose = pose, .share_with = first};
    ingot_flat_part second;
    CHECK(ingot_flat_append(scene, first->model, &options, &second, NULL));
    CHECK(scene->part_count == 2 && second.index == 1 && second.first_instance == 5 && second.instance_count == 4);
    CHECK(second.first_shape == 2 && second.shape_count == 1 && second.first_material == 0 &&
          second.material_count == 5);
    CHECK(second.first_shared_shape == first->first_shared_shape &&
          second.shared_shape_count == first->shared_shape_count);
    CHECK(second.skipped_primitives == 0 && second.approximated_textures == 0);
    CHECK_FLOATS(&scene->bounds, -2, 0, -4, 1, 12, 0);
    ingot_pose_free(pose);
}

int main(void) {
    heap counted = {0};
    const ingot_model *model = load(SCENE, NULL);
    ingot_flat_scene scene = {.allocator = allocator_of(&counted)};
    ingot_flat_options options = {.variant_is_set = true, .variant = 0, .include_hidden = true};
    ingot_flat_part part;
    CHECK(ingot_flat_append(&scene, model, &options, &part, NULL));
    check_geometry(&scene);
    check_material(&scene);
    check_sharing(&scene, &part);
    ingot_flat_clear(&scene);
    CHECK(scene.instance_count == 0 && counted.bytes_held > 0);
    ingot_flat_free(&scene);
    CHECK(is_settled(&counted));
    ingot_free(model);
    return 0;
}
