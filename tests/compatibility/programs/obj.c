// obj.h: geometry as Wavefront OBJ.
#include <ingot/obj.h>

#include "check.h"

int main(void) {
    static buffer text;
    heap counted = {0};
    const ingot_model *model = load(SCENE, NULL);
    ingot_obj_options options = {.host.allocator = allocator_of(&counted), .indices = INGOT_OBJ_INDICES_BY_SIZE};
    CHECK(ingot_export_obj(model, &options, sink_into(&text), NULL));
    CHECK(strstr(text.data, "\nv -2 0 0\n") && strstr(text.data, "\nf 4/4/4 5/5/5 6/6/6\n") &&
          !strstr(text.data, "\nv 3 0 0\n"));

    options.indices = INGOT_OBJ_INDICES_RELATIVE;
    CHECK(ingot_export_obj(model, &options, sink_into(&text), NULL) &&
          strstr(text.data, "\nf -3/-3/-3 -2/-2/-2 -1/-1/-1\n"));

    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    ingot_pose_sample(pose, &model->clips[0], 3, INGOT_PLAYBACK_CLAMP);
    ingot_pose_update(pose, NULL);
    options.pose = pose;
    options.indices = INGOT_OBJ_INDICES_ABSOLUTE;
    CHECK(ingot_export_obj(model, &options, sink_into(&text), NULL));
    CHECK(strstr(text.data, "\nv 3 0 0\n") && !strstr(text.data, "\nf -") && is_settled(&counted));
    ingot_pose_free(pose);
    ingot_free(model);
    return 0;
}
