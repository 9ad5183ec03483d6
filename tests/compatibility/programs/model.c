// model.h: everything in a model apart from its meshes, materials and report.
#include "check.h"

static void check_document(const ingot_model *model) {
    CHECK(same(model->asset.version, "2.0") && same(model->asset.generator, "ingot tests"));
    CHECK(same(model->asset.copyright, "Nobody"));
    CHECK_MARKED(&model->asset, "asset");
    CHECK_MARKED(model, "document");
    CHECK(model->extension_used_count == 21 && same(model->extensions_used[0], "ACME_mark"));
    CHECK(model->identity == NULL);
    CHECK(model->variant_count == 1 && same(model->variants[0].name, "Green"));
    CHECK_MARKED(model->variants, "variant");
    CHECK(model->annotation_count == 1 && same(model->annotations[0].pointer, "/accessors/0"));
    CHECK(has_text(model->annotations[0].extras, "/is", "accessor") &&
          strstr(model->annotations[0].extensions, "ACME"));
    CHECK(ingot_find_node(model, "Eye") == EYE && ingot_find_node(model, "Ear") == INGOT_NONE);
    CHECK(ingot_find_clip(model, "Pointers") == 1 && ingot_find_material(model, "Unlit") == UNLIT);
    CHECK(ingot_find_variant(model, "Green") == 0);
}

static void check_nodes(const ingot_model *model) {
    const ingot_scene *scene = &model->scenes[model->scene];
    CHECK(model->scene_count == 2 && same(scene->name, "Stage") && scene->root_count == 7 && scene->roots[1] == BODY);
    CHECK_MARKED(scene, "scene");
    const ingot_node *nodes = model->nodes, *hand = &nodes[HAND], *body = &nodes[BODY];
    CHECK_MARKED(&nodes[HIP], "node");
    CHECK(model->node_count == 9 && nodes[HIP].parent == INGOT_NONE && nodes[HIP].subtree_end == BODY);
    CHECK(same(hand->name, "Hand") && hand->parent == HIP && hand->source_index == 2 &&
          model->node_from_source[2] == HAND);
    CHECK_FLOATS(&hand->transform, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1);
    CHECK_FLOATS(&hand->local.m[12], 1, 0, 0);
    CHECK_FLOATS(&hand->world.m[12], 1, 1, 0);
    CHECK(!hand->sheared && hand->visible && hand->in_scene && !nodes[HIDDEN].visible && !nodes[MODES].in_scene);
    CHECK(body->mesh == 0 && body->skin == 0 && body->weights[0] == 0 && nodes[EYE].camera == 0 &&
          nodes[LAMP].light == 0);

    const ingot_skin *skin = model->skins;
    CHECK(model->skin_count == 1 && same(skin->name, "Rig") && skin->skeleton == HIP);
    CHECK(skin->joint_count == 2 && skin->joints[1] == HAND);
    CHECK_FLOATS(&skin->inverse_binds[1].m[12], -1, -1, 0);
    CHECK_MARKED(skin, "skin");
}

static void check_instances(const ingot_model *model) {
    CHECK(model->instance_count == 5 && model->group_count == 2 && model->groups[0].skin == INGOT_NONE);
    CHECK(model->groups[1].first_instance == BODY_INSTANCE && model->groups[1].instance_count == 1);
    const ingot_instance *sign = &model->instances[0], *second_copy = &model->instances[2];
    CHECK(sign->node == SIGN && sign->mesh == 1 && sign->skin == INGOT_NONE && sign->mirrored && sign->visible);
    CHECK_FLOATS(&sign->bounds.min, -2, 0, 0);
    CHECK_FLOATS(&sign->bounds.max, -1, 2, 0);
    CHECK(second_copy->instancing == 0 && second_copy->copy == 1 && second_copy->world.m[14] == -4);
    const ingot_instancing *copies = model->instancings;
    CHECK(model->instancing_count == 1 && copies->node == COPIES && copies->count == 2 &&
          copies->matrices[0].m[14] == -2);
    CHECK(copies->attribute_count == 1 && same(copies->attributes[0].name, "_ID"));
    CHECK_FLOATS(copies->attributes[0].data, 7, 8);
    CHECK_FLOATS(&model->bounds, -2, 0, -4, 1, 2, 0);
    ingot_box bounds = ingot_subtree_bounds(model, COPIES);
    CHECK_FLOATS(&bounds, 0, 0, -4, 1, 2, -2);
}

static void check_clips(const ingot_model *model) {
    const ingot_clip *wave = &model->clips[0], *pointers = &model->clips[1];
    CHECK(model->clip_count == 2 && same(wave->name, "Wave") && wave->start == 1 && wave->end == 3);
    CHECK_MARKED(wave, "clip");
    const ingot_channel *move = &wave->channels[0], *turn = &wave->channels[1], *grow = &wave->channels[2];
    CHECK(move->property == INGOT_PROPERTY_NODE_TRANSLATION && move->interpolation == INGOT_INTERPOLATION_LINEAR);
    CHECK(move->object == HAND && move->key_count == 2 && move->component_count == 3 && grow->source_index == 2);
    CHECK_FLOATS(move->times, 1, 3);
    CHECK_FLOATS(move->values, 1, 0, 0, 3, 0, 0);
    CHECK(turn->property == INGOT_PROPERTY_NODE_ROTATION && turn->interpolation == INGOT_INTERPOLATION_STEP);
    CHECK(grow->property == INGOT_PROPERTY_NODE_SCALE && grow->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE);
    CHECK(wave->channel_count == 4 && wave->channels[3].property == INGOT_PROPERTY_NODE_WEIGHTS);

    static const ingot_property properties[] = {
        INGOT_PROPERTY_NODE_WEIGHT,
        INGOT_PROPERTY_NODE_VISIBLE,
        INGOT_PROPERTY_MATERIAL_PARAMETER,
        INGOT_PROPERTY_MATERIAL_UV_OFFSET,
        INGOT_PROPERTY_MATERIAL_UV_ROTATION,
        INGOT_PROPERTY_MATERIAL_UV_SCALE,
        INGOT_PROPERTY_CAMERA_YFOV,
        INGOT_PROPERTY_CAMERA_ASPECT_RATIO,
        INGOT_PROPERTY_CAMERA_XMAG,
        INGOT_PROPERTY_CAMERA_YMAG,
        INGOT_PROPERTY_CAMERA_ZNEAR,
        INGOT_PROPERTY_CAMERA_ZFAR,
        INGOT_PROPERTY_LIGHT_COLOR,
        INGOT_PROPERTY_LIGHT_INTENSITY,
        INGOT_PROPERTY_LIGHT_RANGE,
        INGOT_PROPERTY_LIGHT_INNER_CONE_ANGLE,
        INGOT_PROPERTY_LIGHT_OUTER_CONE_ANGLE,
    };
    CHECK(pointers->channel_count == COUNT(properties));
    for (size_t i = 0; i < COUNT(properties); i++) CHECK(pointers->channels[i].property == properties[i]);
    CHECK(same(ingot_material_parameter_at(pointers->channels[2].element)->name, "metallic"));
}

static void check_cameras_and_lights(const ingot_model *model) {
    const ingot_camera *lens = &model->cameras[0], *plan = &model->cameras[1];
    CHECK(model->camera_count == 2 && same(lens->name, "Lens") && lens->projection == INGOT_PROJECTION_PERSPECTIVE);
    CHECK(lens->yfov == 1 && lens->aspect_ratio == 2 && lens->znear == 1 && lens->zfar == 9);
    CHECK(lens->forward.z == -1 && lens->up.y == 1);
    CHECK(plan->projection == INGOT_PROJECTION_ORTHOGRAPHIC && plan->xmag == 2 && plan->ymag == 4);
    CHECK_MARKED(lens, "camera");
    const ingot_light *spot = model->lights;
    CHECK(model->light_count == 3 && same(spot->name, "Spot") && spot->type == INGOT_LIGHT_SPOT);
    CHECK(model->lights[1].type == INGOT_LIGHT_POINT && model->lights[2].type == INGOT_LIGHT_DIRECTIONAL);
    CHECK(spot->intensity == 20 && spot->range == 8 && spot->inner_cone_angle == 0.25 && spot->outer_cone_angle == 0.5);
    CHECK(spot->forward.z == -1 && spot->up.y == 1);
    CHECK_FLOATS(&spot->color, 1, 0.5, 0);
    CHECK_MARKED(spot, "light");
}

static void check_colliders(const ingot_model *model) {
    const ingot_collider *box = model->colliders, *sphere = box + 1, *mark = box + 2, *capsule = box + 3;
    CHECK(model->collider_count == 5 && box->node == SIGN && box->shape == INGOT_COLLIDER_BOX && !box->navmesh);
    CHECK_FLOATS(&box->center, 0.5, 1, 0);
    CHECK_FLOATS(&box->half_extents, 0.5, 1, 0);
    CHECK(sphere->shape == INGOT_COLLIDER_SPHERE && is_near(sphere->radius, sqrt(1.25)));
    CHECK(mark->shape == INGOT_COLLIDER_NONE && mark->navmesh && model->colliders[4].shape == INGOT_COLLIDER_MESH);
    CHECK(capsule->shape == INGOT_COLLIDER_CAPSULE && capsule->axis == 1 && is_near(capsule->half_height, 1));
}

static void check_accessors(const ingot_model *model) {
    const ingot_buffer_view *positions = model->buffer_views;
    CHECK(model->buffer_view_count > 6 && positions->size == 36 && positions->stride == 12);
    CHECK_FLOATS(positions->data, 0, 0, 0, 1, 0, 0, 0, 2, 0);
    static const ingot_component_type types[] = {INGOT_FLOAT, INGOT_UINT8,  INGOT_INT8,
                                                 INGOT_INT16, INGOT_UINT16, INGOT_UINT32};
    static const float first_values[] = {0, 1, -127, -300, 0, 70000};
    CHECK(model->accessor_count > COUNT(types));
    for (size_t i = 0; i < COUNT(types); i++) {
        float values[12];
        ingot_accessor_read_floats(values, &model->accessors[i]);
        CHECK(model->accessors[i].component_type == types[i] && values[0] == first_values[i]);
    }
    const ingot_accessor *colors = &model->accessors[1];
    CHECK(colors->count == 3 && colors->component_count == 4 && colors->normalized &&
          *(const uint8_t *)colors->data == 255);
}

int main(void) {
    const ingot_model *model = load(SCENE, &(ingot_load_options){.keep_accessors = true});
    check_document(model);
    check_nodes(model);
    check_instances(model);
    check_clips(model);
    check_cameras_and_lights(model);
    check_colliders(model);
    check_accessors(model);
    ingot_free(model);
    return 0;
}
