// mesh.h: primitives, attributes and morph targets. compile.c has the levels of detail.
#include "check.h"

static void check_mesh(const ingot_model *model) {
    const ingot_mesh *mesh = model->meshes;
    CHECK(model->mesh_count == 3 && model->primitive_count == 9 && same(mesh->name, "Body"));
    CHECK(mesh->primitives == model->primitives && mesh->primitive_count == 1);
    CHECK(mesh->target_count == 1 && same(mesh->target_names[0], "Lift") && mesh->weights[0] == 0.5);
    CHECK_FLOATS(&mesh->bounds, 0, 0, 0, 1, 2, 0);
    CHECK_FLOATS(&mesh->sphere.center, 0.5, 1, 0);
    CHECK(is_near(mesh->sphere.radius, sqrt(1.25)));
    CHECK_MARKED(mesh, "mesh");
}

static void check_primitive(const ingot_primitive *body) {
    CHECK(body->vertex_count == 3 && body->index_count == 3 && body->indices[2] == 2 && body->generated == 0);
    CHECK_FLOATS(body->positions, 0, 0, 0, 1, 0, 0, 0, 2, 0);
    CHECK_FLOATS(body->normals, 0, 0, 1);
    CHECK(body->tangents[0].x == 1 && body->tangents[0].y == 0 && body->tangents[0].z == 0 && body->tangents[0].w == 1);
    CHECK(body->uvs[1].x == 1 && body->uvs[2].y == 1);
    CHECK_FLOATS(body->colors, 1, 0, 0, 1);
    CHECK_FLOATS(&body->bounds, 0, 0, 0, 1, 2, 0);
    CHECK(body->influence_set_count == 1 && body->influence_sets[0].joints[4] == 1 && body->skin_joint_count == 2);
    CHECK_FLOATS(&body->influence_sets[0].weights[2], 0.75, 0.25, 0, 0);
    CHECK(body->source_vertices[2] == 2);
    CHECK_MARKED(body, "primitive");

    CHECK(body->material == RED && body->variant_mapping_count == 1);
    CHECK(body->variant_mappings[0].variant == 0 && body->variant_mappings[0].material == UNLIT);
    CHECK(ingot_primitive_material(body, 0) == UNLIT && ingot_primitive_material(body, INGOT_NONE) == RED);
}

static void check_attributes(const ingot_primitive *body) {
    static const struct {
        const char *name;
        ingot_semantic semantic;
        uint32_t set, component_count;
    } expected[] = {
        {"POSITION", INGOT_SEMANTIC_POSITION, 0, 3},   {"NORMAL", INGOT_SEMANTIC_NORMAL, 0, 3},
        {"TANGENT", INGOT_SEMANTIC_TANGENT, 0, 4},     {"TEXCOORD_0", INGOT_SEMANTIC_TEXCOORD, 0, 2},
        {"TEXCOORD_1", INGOT_SEMANTIC_TEXCOORD, 1, 2}, {"COLOR_0", INGOT_SEMANTIC_COLOR, 0, 4},
        {"JOINTS_0", INGOT_SEMANTIC_JOINTS, 0, 4},     {"WEIGHTS_0", INGOT_SEMANTIC_WEIGHTS, 0, 4},
        {"_HEAT", INGOT_SEMANTIC_CUSTOM, 0, 1},
    };
    CHECK(body->attribute_count == COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++) {
        const ingot_attribute *attribute = &body->attributes[i];
        CHECK(same(attribute->name, expected[i].name) && attribute->semantic == expected[i].semantic);
        CHECK(attribute->set == expected[i].set && attribute->component_count == expected[i].component_count);
        CHECK(attribute->component_type == (attribute->semantic == INGOT_SEMANTIC_JOINTS ? INGOT_UINT16 : INGOT_FLOAT));
        CHECK(!attribute->normalized);
    }
    CHECK(ingot_primitive_attribute(body, INGOT_SEMANTIC_TEXCOORD, 1) == &body->attributes[4]);
    CHECK(!ingot_primitive_attribute(body, INGOT_SEMANTIC_COLOR, 1));
    CHECK_FLOATS(ingot_primitive_named_attribute(body, "_HEAT")->data, 10, 20, 30);
}

static void check_morph_target(const ingot_primitive *body) {
    const ingot_morph_target *lift = body->targets;
    const ingot_morph_delta *delta = ingot_target_delta(lift, INGOT_SEMANTIC_POSITION, 0);
    CHECK(body->target_count == 1 && lift->delta_count == 1 && delta == lift->deltas);
    CHECK(same(delta->name, "POSITION") && delta->semantic == INGOT_SEMANTIC_POSITION && delta->set == 0);
    CHECK(delta->component_count == 3 && delta->count == 1 && delta->vertices[0] == 2);
    CHECK_FLOATS(delta->values, 0, 0, 4);
    CHECK_FLOATS(&lift->bounds, 0, 0, 0, 0, 0, 4);
}

static void check_modes(const ingot_mesh *mesh) {
    static const struct {
        ingot_mode mode;
        ingot_topology topology;
        uint32_t index_count;
    } expected[] = {
        {INGOT_MODE_POINTS, INGOT_TOPOLOGY_POINTS, 3},
        {INGOT_MODE_LINES, INGOT_TOPOLOGY_LINES, 2},
        {INGOT_MODE_LINE_LOOP, INGOT_TOPOLOGY_LINES, 6},
        {INGOT_MODE_LINE_STRIP, INGOT_TOPOLOGY_LINES, 4},
        {INGOT_MODE_TRIANGLES, INGOT_TOPOLOGY_TRIANGLES, 3},
        {INGOT_MODE_TRIANGLE_STRIP, INGOT_TOPOLOGY_TRIANGLES, 3},
        {INGOT_MODE_TRIANGLE_FAN, INGOT_TOPOLOGY_TRIANGLES, 3},
    };
    for (size_t i = 0; i < COUNT(expected); i++) {
        const ingot_primitive *primitive = &mesh->primitives[i];
        CHECK(primitive->source_index == i && primitive->source_mode == expected[i].mode);
        CHECK(primitive->topology == expected[i].topology && primitive->index_count == expected[i].index_count);
    }
}

int main(void) {
    const ingot_model *model = load(SCENE, &(ingot_load_options){.keep_accessors = true});
    check_mesh(model);
    check_primitive(model->primitives);
    check_attributes(model->primitives);
    check_morph_target(model->primitives);
    check_modes(&model->meshes[2]);
    CHECK(model->primitives[1].generated ==
          (INGOT_GENERATED_INDICES | INGOT_GENERATED_FLAT_NORMALS | INGOT_GENERATED_TANGENTS));
    ingot_free(model);

    model = load(HILL, &(ingot_load_options){.smooth_normals = true});
    CHECK(model->primitives[0].generated == INGOT_GENERATED_SMOOTH_NORMALS);
    ingot_free(model);
    return 0;
}
