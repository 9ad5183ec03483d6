// Imports scenes, each as a list of distinct root nodes, and chooses the one to place. A file without scenes gets one
// that holds all its roots.
#include "import/importer.h"

// `last_scene_of` tells for each node the last scene that listed it, plus one.
static bool import_scene(importer *import, ingot_scene *scene, uint32_t index, uint32_t *last_scene_of) {
    const doc_scene *source = import->doc->scenes.at[index];
    const ingot_model *model = import->model;
    uint32_t listed = source->nodes ? source->nodes->count : 0;
    uint32_t *roots = NEW(&import->work->result, uint32_t, listed);
    if (!roots) return false;
    *scene = (ingot_scene){source->name, source->extras, source->extensions, roots, 0};
    for (uint32_t i = 0; i < listed; i++) {
        uint32_t node = model->node_from_source[source->nodes->values[i]];
        if (model->nodes[node].parent != INGOT_NONE) {
            NOTE(import->report, REPORT_CHILD_AS_ROOT, AT("/scenes/#/nodes/#", index, i));
        } else if (last_scene_of[node] == index + 1) {
            NOTE(import->report, REPORT_DUPLICATE_ENTRY, AT("/scenes/#/nodes/#", index, i));
        } else {
            last_scene_of[node] = index + 1;
            roots[scene->root_count++] = node;
        }
    }
    return true;
}

static bool generate_scene(importer *import, ingot_scene *scene) {
    const ingot_model *model = import->model;
    uint32_t count = 0;
    for (uint32_t node = 0; node < model->node_count; node = model->nodes[node].subtree_end) count++;
    uint32_t *roots = NEW(&import->work->result, uint32_t, count);
    if (!roots) return false;
    *scene = (ingot_scene){"", "", "", roots, count};
    for (uint32_t node = 0; node < model->node_count; node = model->nodes[node].subtree_end) *roots++ = node;
    if (count > 0) NOTE(import->report, REPORT_SCENE_GENERATED, AT_POINTER("/scenes"));
    return true;
}

bool ingot__import_scenes(importer *import) {
    const document *doc = import->doc;
    const ingot_load_options *options = import->builder->options;
    ingot_model *model = import->model;
    model->scene_count = MAX(doc->scenes.count, 1U);
    model->scene = options->scene_is_set ? options->scene : doc->scene == INGOT_NONE ? 0 : doc->scene;
    if (model->scene >= model->scene_count) {
        return FAIL(import->work, INGOT_ERROR_ARGUMENT, AT_POINTER("/scenes"),
                    "there is no scene %u: choose one from 0 to %u", (unsigned)model->scene,
                    (unsigned)model->scene_count - 1);
    }
    ingot_scene *scenes = NEW(&import->work->result, ingot_scene, model->scene_count);
    uint32_t *last_scene_of = NEW_ZEROED(&import->work->scratch, uint32_t, model->node_count);
    if (!scenes || !last_scene_of) return false;
    model->scenes = scenes;
    for (uint32_t i = 0; i < doc->scenes.count; i++) {
        if (!import_scene(import, &scenes[i], i, last_scene_of)) return false;
    }
    return doc->scenes.count > 0 || generate_scene(import, scenes);
}
