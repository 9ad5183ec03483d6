// dump.h: the model as JSON.
#include <ingot/dump.h>

#include "check.h"

int main(void) {
    static buffer text;
    const ingot_model *model = load(SCENE, NULL);
    CHECK(ingot_dump_model(model, sink_into(&text), NULL));
    CHECK(has_text(text.data, "/nodes/1/name", "Hand") && has_text(text.data, "/lights/0/type", "spot"));
    CHECK(ingot_extras_find(text.data, "/nodes/0/parent").type == INGOT_JSON_NULL);
    CHECK(ingot_extras_number(text.data, "/meshes/0/primitives/0/attributes/0/data/7", 0) == 2);
    ingot_free(model);
    return 0;
}
