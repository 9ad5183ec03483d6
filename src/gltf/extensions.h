// The extension registry, and the check of what a document declares against it.
#ifndef INGOT_GLTF_EXTENSIONS_H
#define INGOT_GLTF_EXTENSIONS_H

#include "gltf/document.h"
#include "model/report/report_builder.h"

typedef enum extension_id {
#define EXTENSION(name, ...) ID_##name,
#include "gltf/extensions.def"
#undef EXTENSION
    EXTENSION_COUNT
} extension_id;

// EXTENSION_COUNT for a name that is not in the registry.
extension_id ingot__extension_id(const char *name, size_t length);

// The ingot_material_feature that it brings, or 0.
uint32_t ingot__extension_feature(extension_id id);

// Whether the caller handles this extension itself.
bool ingot__caller_claims(const ingot_load_options *options, const char *name, size_t length);

// Whether the extension is in use: declared, required or found on an object.
bool ingot__document_uses(const document *doc, extension_id id);

// Whether some object has the extension.
static inline bool has_extension(const document *doc, extension_id id) {
    return doc->extensions_found >> id & 1;
}

// Fails, saying how to get an extension that this build lacks. Returns false.
bool ingot__refuse_extension(job *work, const char *name, place where);

// Refuses what is required and not claimed, and notes what is unsupported or undeclared.
bool ingot__check_extensions(report_builder *report, document *doc, const ingot_load_options *options);

#endif
