// What the steps that replace images share: adding images and textures, and putting the model in order afterwards.
#ifndef INGOT_PROCESS_IMAGE_EDITS_H
#define INGOT_PROCESS_IMAGE_EDITS_H

#include "model/builder.h"

enum {
    TEXTURE_IMAGE_FIELDS = 5
};

// The fields of a texture that hold an image's index: `image`, and then each that it can be chosen from.
#define TEXTURE_IMAGES(texture)                                                                        \
    {                                                                                                  \
        &(texture)->image, &(texture)->fallback_image, &(texture)->webp_image, &(texture)->ktx2_image, \
            &(texture)->avif_image                                                                     \
    }

// Textures keep their indices, and so do images unless one before them is dropped, since extras and extensions that
// ingot only carries along may refer to them.
typedef struct image_editor {
    model_builder *builder;
    list images, textures;   // The model's own arrays, with room to grow.
    const bool *was_in_use;  // For each image that the model started with, whether a texture had it.
    uint32_t first_new_image;
} image_editor;

bool ingot__image_editor_start(image_editor *editor, model_builder *builder);

// These give the new index, or INGOT_NONE on failure. They move the model's array.
uint32_t ingot__add_image(image_editor *editor, ingot_image image);
uint32_t ingot__add_texture(image_editor *editor, ingot_texture texture);

// Makes an image the texture's only one, in the field that glTF has for its format.
void ingot__set_only_image(ingot_model *model, uint32_t texture, uint32_t image);

// Drops the images that have lost their last texture, and brings every slot into line with its texture.
bool ingot__image_editor_finish(image_editor *editor);

// If the job has failed because an image is damaged or of an unsupported kind, clears its error and returns the
// message, in scratch memory. NULL if it failed for another reason.
const char *ingot__take_image_fault(job *work);

#endif
