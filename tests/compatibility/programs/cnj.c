// cnj.h: converting to CNJ, saving it and loading it again.
#include <ingot/cnj.h>

#include "check.h"

static void check_files(const ingot_cnj *cnj) {
    bool has_kind[INGOT_CNJ_MODEL + 1] = {false};
    for (uint32_t i = 0; i < cnj->file_count; i++) {
        const ingot_cnj_file *file = &cnj->files[i];
        CHECK(strncmp(file->name, "scene", 5) == 0 && file->size > 0);
        CHECK((file->report.entry_count > 0) == (file->kind == INGOT_CNJ_MODEL));
        CHECK(file->kind != INGOT_CNJ_CLIP || file->data[0] == '{');
        has_kind[file->kind] = true;
    }
    CHECK(has_kind[INGOT_CNJ_SIDECAR] && has_kind[INGOT_CNJ_IMAGE] && has_kind[INGOT_CNJ_CLIP] &&
          has_kind[INGOT_CNJ_MODEL]);
}

int main(void) {
    heap counted = {0};
    const ingot_model *model = load(SCENE, NULL);
    ingot_cnj_options options = {.host.allocator = allocator_of(&counted), .memory_limit = 1};
    ingot_error error;
    CHECK(!ingot_cnj_convert(model, "scene", &options, &error) && error.code == INGOT_ERROR_LIMIT);
    options.memory_limit = 0;
    const ingot_cnj *cnj = ingot_cnj_convert(model, "scene", &options, &error);
    ingot_free(model);
    CHECK(cnj);
    check_files(cnj);

    (void)remove("cnj/scene_Rig.cnj");
    CHECK(ingot_cnj_save(cnj, "cnj", NULL, &error));
    ingot_cnj_free(cnj);
    CHECK(is_settled(&counted));
    model = load("cnj/scene_Rig.cnj", NULL);
    CHECK(model->skin_count == 1 && ingot_find_clip(model, "Wave") != INGOT_NONE);
    CHECK_FLOATS(model->primitives[0].positions, 0, 0, 0, 1, 0, 0, 0, 2, 0);
    ingot_free(model);
    CHECK(ingot_cnj_code_at(0)->code[0] && !ingot_cnj_code_at(INGOT_NONE));
    return 0;
}
