// Every real file of the corpus, packed with 16-bit indices and everything baked, must draw its own triangles.
#include "base/platform.h"
#include "packed_testing.h"

#define REAL_FILES CORPUS "real"

typedef struct packing_totals {
    uint64_t files, split_files;
    uint64_t vertices_of_primitives, packed_vertices;
} packing_totals;

typedef struct folder_visit {
    const char *folder;
    packing_totals *totals;
} folder_visit;

static void pack_file(const char *path, packing_totals *totals) {
    static const ingot_vertex_element elements[] = {
        {INGOT_SEMANTIC_POSITION, .format = INGOT_FORMAT_SNORM16},
        {INGOT_SEMANTIC_TANGENT, .format = INGOT_FORMAT_SNORM8, .offset = 8},
        {INGOT_SEMANTIC_TEXCOORD, .format = INGOT_FORMAT_UNORM16, .offset = 12},
    };
    const ingot_model *model =
        ingot_load_file(path, &(ingot_load_options){.root = REAL_FILES, .skip_images = true}, NULL);
    if (!model) return;
    ingot_pack_options options = {.layout = {elements, COUNT_OF(elements), 0}, .index_format = INGOT_INDEX_UINT16};
    options.bake_texture_transforms = options.bake_mirrors = true;
    const ingot_packed_model *packed = pack_and_check(model, &options);
    bool is_split = false;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        is_split |= ingot_find_draws(packed, i, 0, false).draw_count > 1;
        totals->vertices_of_primitives += model->primitives[i].vertex_count;
    }
    totals->files++;
    totals->split_files += is_split;
    totals->packed_vertices += packed->vertex_count;
    ingot_packed_model_free(packed);
    ingot_free(model);
}

static void visit_entry(void *context, const char *name) {
    const folder_visit *visit = context;
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, "%s/%s", visit->folder, name);
    if (name[0] == '.' || ingot__os_list_folder(path, visit_entry, &(folder_visit){path, visit->totals})) return;
    if (strstr(name, ".gl") || strstr(name, ".vrm")) pack_file(path, visit->totals);
}

TEST(every_real_file_draws_the_same_triangles) {
    packing_totals totals = {0};
    assert_true(ingot__os_list_folder(REAL_FILES, visit_entry, &(folder_visit){REAL_FILES, &totals}));
    print_message("%llu files, %llu of them split; %llu vertices for the primitives' %llu\n",
                  (unsigned long long)totals.files, (unsigned long long)totals.split_files,
                  (unsigned long long)totals.packed_vertices, (unsigned long long)totals.vertices_of_primitives);
    assert_true(totals.packed_vertices > 0 && totals.packed_vertices < totals.vertices_of_primitives);
}

int main(void) {
    require_corpus("real");
    // It would take long in a stress build, and show nothing more.
    if (THRESHOLD(false, true)) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_real_file_draws_the_same_triangles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
