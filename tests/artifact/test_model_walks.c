// The table of fields, and the hash and the dump that it drives.
#include <stdio.h>

#include "artifact_testing.h"
#include "ingot/extras.h"
#include "model/builder.h"

static size_t size_in_struct(const field *member) {
    switch (member->kind) {
    case FIELD_SIZE:
    case FIELD_TEXT:
    case FIELD_ARRAY:
    case FIELD_LIST: return sizeof(void *);
    case FIELD_GROUP: return member->child->size;
    default: return ingot__stored_field_size(member);
    }
}

// Whatever no row covers must be padding: less than the alignment of what follows.
static void check_only_padding(const record_type *type) {
    uint8_t alignments[1024] = {0};
    bool covered[1024] = {0};
    assert_true(type->size < sizeof covered);
    for (const field *member = type->fields; member < type->end; member++) {
        // A row that was added to a struct in place comes last in the record, and lies within that struct.
        if (member->name && strchr(member->name, '.')) {
            assert_true(covered[member->offset]);
            continue;
        }
        size_t size = size_in_struct(member);
        for (size_t i = 0; i < size; i++) assert_false(covered[member->offset + i]);
        memset(covered + member->offset, true, size);
        if (member->kind == FIELD_LIST) memset(covered + member->count_offset, true, sizeof(uint32_t));
        alignments[member->offset] = (uint8_t)(member->kind == FIELD_FLOATS ? 4 : MIN(size, 8));
        if (member->child) check_only_padding(member->child);
    }
    if (type == &ingot__model_type) {
        memset(covered + offsetof(ingot_model, primitives), true, sizeof(void *));
        memset(covered + offsetof(ingot_model, primitive_count), true, sizeof(uint32_t));
        memset(covered + offsetof(ingot_model, identity), true, sizeof(void *));
        alignments[offsetof(ingot_model, identity)] = sizeof(void *);
        memset(covered + offsetof(ingot_model, limits), true, sizeof(void *));
        alignments[offsetof(ingot_model, limits)] = sizeof(void *);
    }
    // A collider's `shape` is derived from its `type` whenever a model is made.
    const field *lists[LIST_COUNT];
    ingot__find_lists(lists);
    if (type == lists[LIST_COLLIDERS]->child)
        memset(covered + offsetof(ingot_collider, shape), true, sizeof(ingot_collider_shape));
    for (size_t i = 0, gap = 0; i <= type->size; i++) {
        bool ends_gap = i == type->size || covered[i];
        if (ends_gap && gap && gap >= (i == type->size ? 8U : MAX(alignments[i], 4U))) {
            fail_msg("%zu bytes before offset %zu, beside \"%s\", have no row", gap, i, type->fields->name);
        }
        gap = ends_gap ? 0 : gap + 1;
    }
}

TEST(the_table_covers_every_struct) {
    check_only_padding(&ingot__model_type);
    const field *lists[LIST_COUNT] = {0};
    ingot__find_lists(lists);
    for (size_t id = 0; id < LIST_COUNT; id++) assert_non_null(lists[id]);
}

// Changes each number and each array of each record in turn. Returns how many changed the hash.
static size_t count_felt_changes(const ingot_model *model, const record_type *type, const void *record,
                                 const void *owner) {
    size_t count = 0;
    uint64_t hash = ingot_model_hash(model);
    for (const field *member = type->fields; member < type->end; member++) {
        const uint8_t *at = field_at(record, member), *children = NULL;
        if (member->kind == FIELD_GROUP) count += count_felt_changes(model, member->child, at, record);
        if (member->kind == FIELD_LIST) children = field_pointer(record, member);
        for (size_t i = 0; children && i < field_count(record, member); i++) {
            count += count_felt_changes(model, member->child, children + i * member->child->size, record);
        }
        if (member->kind == FIELD_ARRAY) {
            size_t size = (size_t)array_bytes(member->describe(record, (record_context){model, owner}));
            at = field_pointer(record, member);
            if (!at || !size) continue;
            at += size - 1;
        } else if (member->kind == FIELD_FLOATS) {
            at += 4 * (member->lanes - 1);
        } else if (member->kind != FIELD_FLAG && member->kind != FIELD_DOUBLES) {
            continue;
        }
        *WRITABLE(uint8_t, at) ^= 1;
        bool is_felt = ingot_model_hash(model) != hash;
        // The field table says why this one is left out.
        if (is_felt == (strcmp(member->name, "mesh_matrix") == 0))
            fail_msg("the hash %s \"%s\"", is_felt ? "feels" : "does not feel", member->name);
        *WRITABLE(uint8_t, at) ^= 1;
        count += is_felt;
    }
    return count;
}

TEST(the_hash_feels_every_value) {
    const ingot_model *model = load_everything();
    assert_true(count_felt_changes(model, &ingot__model_type, model, NULL) > 300);
    uint64_t hash = ingot_model_hash(model);
    WRITABLE(ingot_node, model->nodes)->name = "Other";
    assert_int_not_equal(ingot_model_hash(model), hash);
    ingot_free(model);
}

TEST(the_hash_ignores_addresses_and_the_sign_of_zero) {
    const ingot_model *model = load_everything();
    uint64_t hash = ingot_model_hash(model);
    test_bytes before = write_artifact(model);
    WRITABLE(ingot_box, &model->primitives->bounds)->min.x = -0.0F;
    float times[] = {0, 1.5F};
    WRITABLE(ingot_channel, model->clips->channels)[1].times = times;
    assert_same_bytes(before, write_artifact(model));
    times[0] = -0.0F;
    assert_int_equal(ingot_model_hash(model), hash);
    ingot_free(model);
}

// Were the shared array read for each primitive, this would take minutes.
TEST(shared_arrays_are_read_once) {
    enum {
        VERTICES = 300000,
        PRIMITIVES = 10000
    };
    float *positions = calloc(VERTICES, sizeof(ingot_vec3));
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, VERTICES * sizeof(ingot_vec3), "");
    ADD_SHORTS(&doc, "SCALAR", 0, 1);
    test_bytes members = {0};
    append_json(&members, "'meshes':[{'primitives':[");
    for (int i = 0; i < PRIMITIVES; i++) {
        append_json(&members, "%s{'mode':1,'indices':1,'attributes':{'POSITION':0}}", i ? "," : "");
    }
    append_json(&members, "]}]");
    const ingot_model *model = load_document(&doc, members.data, NULL);
    test_bytes bytes = write_artifact(model);
    assert_true(bytes.size < VERTICES * sizeof(ingot_vec3) + PRIMITIVES * 256);
    const ingot_model *opened = load_memory(bytes.data, bytes.size, NULL);
    assert_ptr_equal(opened->primitives[0].positions, opened->primitives[PRIMITIVES - 1].positions);
    assert_int_equal(ingot_model_hash(opened), ingot_model_hash(model));
    ingot_free(opened);
    ingot_free(model);
    free(bytes.data);
    free(members.data);
    free(positions);
}

static void check_member(ingot_json root, const char *pointer, const char *expected) {
    ingot_json value = ingot_json_find(root, pointer);
    char text[128] = "";
    if (value.text) (void)snprintf(text, sizeof text, "%.*s", (int)value.size, value.text);
    assert_string_equal(text, expected);
}

TEST(the_dump_is_json_with_the_structs_names) {
    const ingot_model *model = load_everything();
    test_bytes text = dump_of(model);
    ingot_json root;
    assert_true(ingot_json_parse(&root, text.data, text.size, NULL));
    check_member(root, "/nodes/0/transform/translation", "[1, 2, 3]");
    check_member(root, "/nodes/0/parent", "null");
    check_member(root, "/nodes/2/name",
                 "\"Kn\xc3\xa9"
                 "e\"");
    check_member(root, "/meshes/0/target_names/1", "\"Lift\"");
    check_member(root, "/meshes/0/primitives/0/indices", "[0, 1, 2, 0, 2, 3]");
    check_member(root, "/meshes/0/primitives/0/targets/0/deltas/0/vertices", "null");
    check_member(root, "/meshes/0/primitives/1/source_mode", "\"line-loop\"");
    check_member(root, "/materials/0/thickness", "0.1");
    check_member(root, "/materials/0/slots/1/role", "\"normal\"");
    assert_memory_equal(ingot_json_find(root, "/images/0/data").text, "\"89504e47", 9);

    int calls = 0;
    ingot_error error;
    assert_false(ingot_dump_model(model, refusing_sink(&calls), &error));
    assert_int_equal(error.code, INGOT_ERROR_FILE);
    free(text.data);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_covers_every_struct), cmocka_unit_test(the_hash_feels_every_value),
        cmocka_unit_test(the_hash_ignores_addresses_and_the_sign_of_zero),
        cmocka_unit_test(shared_arrays_are_read_once), cmocka_unit_test(the_dump_is_json_with_the_structs_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
