#include "codec/draco/libdraco.h"

#include <cstdlib>
#include <memory>

#include <draco/compression/decode.h>
#include <draco/compression/expert_encode.h>

namespace {

void add_attribute(draco::Mesh &mesh, const libdraco_attribute &source) {
    draco::GeometryAttribute description;
    description.Init(static_cast<draco::GeometryAttribute::Type>(source.kind), nullptr,
                     static_cast<uint8_t>(source.component_count), static_cast<draco::DataType>(source.data_type),
                     source.is_normalized, source.value_size, 0);
    draco::PointAttribute &added = *mesh.attribute(mesh.AddAttribute(description, false, source.value_count));
    added.set_unique_id(source.unique_id);
    for (uint32_t value = 0; value < source.value_count; value++) {
        added.SetAttributeValue(draco::AttributeValueIndex(value), source.values + size_t{value} * source.value_size);
    }
    for (uint32_t point = 0; point < mesh.num_points(); point++) {
        added.SetPointMapEntry(draco::PointIndex(point), draco::AttributeValueIndex(source.value_of[point]));
    }
}

void add_metadata(draco::Mesh &mesh) {
    auto inner = std::make_unique<draco::Metadata>();
    inner->AddEntryString("long", std::string(300, 'x'));
    auto outer = std::make_unique<draco::GeometryMetadata>();
    outer->AddSubMetadata("inner", std::move(inner));
    mesh.AddMetadata(std::move(outer));
    auto named = std::make_unique<draco::AttributeMetadata>();
    named->AddEntryInt("number", 7);
    mesh.AddAttributeMetadata(0, std::move(named));
}

void configure(draco::EncoderOptions &options, const libdraco_mesh &mesh, const libdraco_settings &settings) {
    const auto choose = [&options](const char *name, int value) {
        if (value != LIBDRACO_CHOOSES) options.SetGlobalInt(name, value);
    };
    options.SetSpeed(settings.speed, settings.speed);
    choose("encoding_method", settings.method);
    choose("edgebreaker_method", settings.edgebreaker_coding);
    choose("symbol_encoding_method", settings.symbol_scheme);
    choose("symbol_encoding_compression_level", settings.symbol_level);
    choose("split_mesh_on_seams", settings.splits_on_seams);
    options.SetGlobalBool("compress_connectivity", settings.compresses_indices);
    options.SetGlobalBool("use_built_in_attribute_compression", settings.compresses_attributes);
    for (int32_t i = 0; i < static_cast<int32_t>(mesh.attribute_count); i++) {
        const libdraco_attribute &attribute = mesh.attributes[i];
        if (attribute.quantization_bits > 0)
            options.SetAttributeInt(i, "quantization_bits", attribute.quantization_bits);
        if (attribute.predictor != LIBDRACO_CHOOSES)
            options.SetAttributeInt(i, "prediction_scheme", attribute.predictor);
    }
}

template <class Element> Element *allocate(size_t count) {
    return static_cast<Element *>(std::calloc(count + 1, sizeof(Element)));
}

libdraco_attribute take_attribute(const draco::PointAttribute &attribute, uint32_t point_count) {
    libdraco_attribute taken{};
    taken.data_type = attribute.data_type();
    taken.component_count = attribute.num_components();
    taken.value_size = static_cast<uint32_t>(attribute.byte_stride());
    taken.unique_id = attribute.unique_id();
    taken.is_normalized = attribute.normalized();
    taken.value_count = point_count;
    taken.values = allocate<uint8_t>(size_t{point_count} * taken.value_size);
    for (uint32_t point = 0; point < point_count; point++) {
        attribute.GetMappedValue(draco::PointIndex(point), taken.values + size_t{point} * taken.value_size);
    }
    return taken;
}

}  // namespace

uint8_t *libdraco_encode(size_t *size, const libdraco_mesh *mesh, const libdraco_settings *settings) {
    draco::Mesh built;
    built.set_num_points(mesh->point_count);
    for (const uint32_t *face = mesh->indices; built.num_faces() < mesh->face_count; face += 3) {
        built.AddFace({draco::PointIndex(face[0]), draco::PointIndex(face[1]), draco::PointIndex(face[2])});
    }
    for (uint32_t i = 0; i < mesh->attribute_count; i++) add_attribute(built, mesh->attributes[i]);
    if (mesh->point_count == 3 * mesh->face_count) built.DeduplicatePointIds();
    if (settings->has_metadata) add_metadata(built);
    const draco::PointCloud &cloud = built;
    const auto encoder = mesh->indices != nullptr ? std::make_unique<draco::ExpertEncoder>(built)
                                                  : std::make_unique<draco::ExpertEncoder>(cloud);
    configure(encoder->options(), *mesh, *settings);
    draco::EncoderBuffer buffer;
    if (!encoder->EncodeToBuffer(&buffer).ok()) return nullptr;
    *size = buffer.size();
    return static_cast<uint8_t *>(std::memcpy(std::malloc(*size), buffer.data(), *size));
}

bool libdraco_decode(libdraco_mesh *mesh, const uint8_t *stream, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(stream), size);
    const auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok() || decoded.value()->num_attributes() > LIBDRACO_MOST_ATTRIBUTES) return false;
    const draco::PointCloud &cloud = *decoded.value();
    *mesh = libdraco_mesh{};
    mesh->point_count = cloud.num_points();
    for (int32_t i = 0; i < cloud.num_attributes(); i++) {
        mesh->attributes[mesh->attribute_count++] = take_attribute(*cloud.attribute(i), mesh->point_count);
    }
    if (const auto *faces = dynamic_cast<const draco::Mesh *>(&cloud)) {
        mesh->face_count = faces->num_faces();
        uint32_t *index = mesh->indices = allocate<uint32_t>(3 * size_t{mesh->face_count});
        for (draco::FaceIndex face(0); face < mesh->face_count; ++face) {
            for (const draco::PointIndex &point : faces->face(face)) *index++ = point.value();
        }
    }
    return true;
}

void libdraco_free(libdraco_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->attribute_count; i++) {
        std::free(mesh->attributes[i].values);
        std::free(mesh->attributes[i].value_of);
    }
    std::free(mesh->indices);
}
