// The text of a material file.
#ifndef INGOT_PROCESS_MATERIAL_JSON_H
#define INGOT_PROCESS_MATERIAL_JSON_H

#include "ingot/extras.h"
#include "ingot/material.h"

// A file's lengths are in the source's units, so that it serves any `unit_scale`.
// `model` is the way to the model, for the member "written_from"; NULL leaves that out.
bool ingot__write_material(const ingot_material *material, float unit_scale, const char *model, ingot_sink sink,
                           ingot_error *error);
// A zero byte follows the text. What the file leaves out stays as it is.
bool ingot__read_material(ingot_material *material, float unit_scale, const char *text, size_t size,
                          ingot_error *error);
// The model that a file was written from, unless that had this very material; else absent. The text has been read.
ingot_json ingot__other_material_source(const ingot_material *material, float unit_scale, const char *text,
                                        size_t size);
// Compares all that a file can set.
bool ingot__material_values_differ(const ingot_material *a, const ingot_material *b);

#endif
