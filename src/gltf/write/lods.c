// Exports levels of detail as MSFT_lod. Each level is a mesh over the same vertex accessors, on a node outside the
// scenes. Those meshes and nodes come last, so that the importer can take them away again: see import/lod_nodes.c.
#include <stdio.h>

#include "gltf/write/exporter.h"
#include "json/decimal.h"

// A primitive that has fewer levels than its mesh repeats its last.
static bool add_level_mesh(exporter *out, const planned_mesh *base, uint32_t level) {
    list primitives = {0};
    for (uint32_t i = 0; i < base->mesh.primitives.count; i++) {
        const ingot_primitive *source = base->sources[i];
        doc_primitive *primitive = ingot__add_object(out, &primitives, base->mesh.primitives.at[i], sizeof *primitive);
        if (!primitive) return false;
        primitive->extras = primitive->extensions = "";
        if (source->lod_count == 0) continue;
        const ingot_lod *lod = &source->lods[MIN(level, source->lod_count - 1)];
        primitive->indices =
            ingot__add_accessor_of(out, source->topology == INGOT_TOPOLOGY_TRIANGLES ? ROLE_TRIANGLES : ROLE_INDICES,
                                   (ingot_accessor){lod->indices, lod->index_count, 1, INGOT_UINT32, false});
        char member[16 + DECIMAL_CAPACITY] = "\"lodError\":";
        ingot__format_float(member + strlen(member), lod->error);
        primitive->extras = ingot__with_member(out, "", member);
    }
    doc_mesh mesh = base->mesh;
    mesh.primitives.at = primitives.items;
    mesh.extensions = "";
    return ADD_OBJECT(out, &out->objects[IN_MESHES], planned_mesh, .mesh = mesh) != NULL;
}

static bool add_level_nodes(exporter *out, planned_node *base, planned_mesh *mesh) {
    if (mesh->first_level == 0) {
        mesh->first_level = object_count(out, IN_MESHES);
        for (uint32_t level = 0; level < mesh->level_count; level++) {
            if (!add_level_mesh(out, mesh, level)) return false;
        }
    }
    base->first_level = object_count(out, IN_NODES);
    base->level_count = mesh->level_count;
    size_t capacity = 32 + 11 * (size_t)mesh->level_count;
    char *member = NEW(&out->work->scratch, char, capacity);
    if (!member) return false;
    size_t length = (size_t)snprintf(member, capacity, "\"MSFT_lod\":{\"ids\":[");
    for (uint32_t level = 0; level < mesh->level_count; level++) {
        doc_node node = base->node;
        node.mesh = mesh->first_level + level;
        node.name = node.extras = node.extensions = "";
        node.children = NULL;
        if (!ADD_OBJECT(out, &out->objects[IN_NODES], planned_node, .node = node)) return false;
        length += (size_t)snprintf(member + length, capacity - length, "%u%s", (unsigned)(base->first_level + level),
                                   level + 1 < mesh->level_count ? "," : "]}");
    }
    base->node.extensions = ingot__with_member(out, base->node.extensions ? base->node.extensions : "", member);
    out->used |= (uint64_t)1 << ID_MSFT_lod;
    return true;
}

bool ingot__export_lods(exporter *out) {
    for (uint32_t i = 0, count = object_count(out, IN_NODES); i < count; i++) {
        planned_node *node = object_at(out, IN_NODES, i);
        planned_mesh *mesh = node->node.mesh == INGOT_NONE ? NULL : object_at(out, IN_MESHES, node->node.mesh);
        if (mesh && mesh->level_count > 0 && !node->omits_levels && !add_level_nodes(out, node, mesh)) return false;
    }
    for (uint32_t i = 0; i < object_count(out, IN_MESHES); i++) {
        const planned_mesh *mesh = object_at(out, IN_MESHES, i);
        if (mesh->level_count == 0 || mesh->first_level > 0) continue;
        ingot__note_that(out->report, FINDING(REPORT_LODS_DROPPED, AT("/meshes/#", i), .count = mesh->level_count),
                         "No node places the mesh, and MSFT_lod can give levels of detail only to a node.");
    }
    return true;
}
