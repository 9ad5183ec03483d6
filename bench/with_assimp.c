// assimp as a contender. Its import unpacks everything by itself. It also reshapes the scene, with a root of its own,
// whole morphed meshes and weights by bone, so its result has no comparable checksum.
#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "contender.h"

static void make_world_matrices(struct aiNode *node) {
    if (node->mParent) {
        struct aiMatrix4x4 world = node->mParent->mTransformation;
        aiMultiplyMatrix4(&world, &node->mTransformation);
        node->mTransformation = world;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) make_world_matrices(node->mChildren[i]);
}

static void *load(const char *path) {
    static const struct aiScene *scene;
    if (!(scene = aiImportFile(path, 0))) return NULL;
    if (scene->mRootNode) make_world_matrices(scene->mRootNode);
    return &scene;
}

static void release(void *result) {
    aiReleaseImport(*(const struct aiScene **)result);
}

int main(void) {
    return serve(&(contender){load, NULL, release});
}
