// extras.h: reading JSON.
#include "check.h"

static const char TEXT[] =
    "{\"none\": null, \"on\": true, \"mass\": 2.5,\n\"tag\": \"d\\u006for\", \"at\": [1, 2, 3], \"a/b\": {}}";

static void check_short_cuts(void) {
    char tag[8];
    float at[3];
    CHECK(ingot_extras_bool(TEXT, "/on", false) && ingot_extras_bool(TEXT, "/mass", true));
    CHECK(ingot_extras_number(TEXT, "/at/1", 0) == 2 && ingot_extras_number(TEXT, "/tag", 7) == 7);
    CHECK(ingot_extras_string(TEXT, "/tag", tag, sizeof tag) && same(tag, "door"));
    CHECK(ingot_extras_vector(TEXT, "/at", at, 3) && at[2] == 3 && !ingot_extras_vector(TEXT, "/at", at, 2));
    CHECK(ingot_extras_find(TEXT, "/a~1b").type == INGOT_JSON_OBJECT &&
          ingot_extras_find(TEXT, "/b").type == INGOT_JSON_ABSENT);
}

static void check_values(ingot_json root) {
    ingot_json at = ingot_json_member(root, "at"), mass = ingot_json_find(root, "/mass");
    CHECK(ingot_json_count(at) == 3 && mass.size == 3 && memcmp(mass.text, "2.5", 3) == 0 &&
          mass.limit == TEXT + strlen(TEXT));
    bool on = false;
    double precise = 0;
    float floats[3];
    int64_t integer = 0;
    char tag[8];
    CHECK(ingot_json_read_bool(ingot_json_member(root, "on"), &on) && on);
    CHECK(ingot_json_read_double(mass, &precise) && precise == 2.5);
    CHECK(ingot_json_read_float(mass, floats) && floats[0] == 2.5);
    CHECK(ingot_json_read_integer(ingot_json_element(at, 2), &integer) && integer == 3 &&
          !ingot_json_read_integer(mass, &integer));
    CHECK(ingot_json_read_floats(at, floats, 3) && floats[1] == 2);
    CHECK(ingot_json_read_string(ingot_json_member(root, "tag"), tag, sizeof tag) && same(tag, "door"));
    ingot_error error;
    ingot_json_locate(&error, TEXT, ingot_json_member(root, "tag"));
    CHECK(error.line == 2 && error.column == 8);
}

static void check_iteration(ingot_json root) {
    static const char *const keys[] = {"none", "on", "mass", "tag", "at", "a/b"};
    static const ingot_json_type types[] = {INGOT_JSON_NULL,   INGOT_JSON_BOOL,  INGOT_JSON_NUMBER,
                                            INGOT_JSON_STRING, INGOT_JSON_ARRAY, INGOT_JSON_OBJECT};
    ingot_json_iterator each = ingot_json_iterate(root);
    for (size_t i = 0; i < COUNT(keys); i++) {
        CHECK(ingot_json_next(&each) && each.index == i && each.container.text == root.text);
        CHECK(ingot_json_string_equals(each.key, keys[i]) && each.value.type == types[i]);
        CHECK((each.next == NULL) == (i + 1 == COUNT(keys)));
    }
    CHECK(!ingot_json_next(&each));
}

int main(void) {
    ingot_json root;
    ingot_error error;
    CHECK(!ingot_json_parse(&root, "[1,]", 4, &error) && error.code == INGOT_ERROR_SYNTAX);
    CHECK(ingot_json_parse(&root, TEXT, strlen(TEXT), &error));
    check_short_cuts();
    check_values(root);
    check_iteration(root);
    return 0;
}
