// libdraco takes no allocator and believes the counts in a stream, so its decoders are subclassed here to check each
// count before it is used. draco.c has already checked those of the connectivity.
#include "codec/draco/draco_library.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <stdexcept>
#include <vector>

#include <draco/compression/entropy/symbol_decoding.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

namespace {

struct not_admitted {};

// An estimate of what decoding the attributes takes: each is held as integers and in its own type, with two maps.
uint64_t attribute_memory(const draco::PointCloud &cloud, draco_method method) {
    uint64_t point_size = 0;
    uint64_t dimension = 0;
    for (int32_t i = 0; i < cloud.num_attributes(); i++) {
        const draco::PointAttribute &attribute = *cloud.attribute(i);
        point_size += 8 + 4 * uint64_t{attribute.num_components()} + static_cast<uint64_t>(attribute.byte_stride());
        dimension += attribute.num_components();
    }
    if (point_size > UINT32_MAX / 256) return UINT64_MAX;  // So that nothing below overflows.
    const uint64_t tree_stacks = method == DRACO_POINTS_IN_TREE ? 256 * dimension * dimension : 0;
    return point_size * cloud.num_points() + tree_stacks;
}

// A k-d tree counts its points again, after its compression level and its bit length, and that count is looped over.
void check_tree(draco::DecoderBuffer stream, uint32_t point_count) {
    uint32_t count = 0;
    stream.Advance(5);
    if (!stream.Decode(&count) || count != point_count) throw std::runtime_error("The tree has the wrong point count.");
}

template <class Decoder> class bounded : public Decoder {
  public:
    explicit bounded(const draco_request &source) : request(source) {
    }

  protected:
    // Runs just after the header. Metadata is never shown to libdraco, where its cost grows with its size squared.
    bool InitializeDecoder() override {
        this->buffer()->Init(reinterpret_cast<const char *>(request.body), request.body_size);
        return Decoder::InitializeDecoder();
    }

    bool DecodeAllAttributes() override {
        if (!request.admit(request.context, attribute_memory(*this->point_cloud(), request.method))) {
            throw not_admitted{};
        }
        if (request.method == DRACO_POINTS_IN_TREE) check_tree(*this->buffer(), this->point_cloud()->num_points());
        return Decoder::DecodeAllAttributes();
    }

  private:
    const draco_request &request;
};

bool skip_integers(draco::DecoderBuffer &stream, size_t count, int component_count) {
    uint8_t is_compressed = 0;
    if (!stream.Decode(&is_compressed)) return false;
    if (is_compressed != 0) {
        std::vector<uint32_t> symbols(count);
        return draco::DecodeSymbols(static_cast<uint32_t>(count), component_count, &stream, symbols.data());
    }
    uint8_t width = 0;
    if (!stream.Decode(&width)) return false;
    stream.Advance(int64_t{width} * static_cast<int64_t>(count));
    return true;
}

// The UV predictors store a count of flags after the values, and would allocate and loop for up to 2^32 of them.
// There is at most one for each value. `stream` stands after the prediction method and its transform.
void check_uv_flags(draco::DecoderBuffer stream, size_t value_count, int component_count) {
    if (stream.decoded_size() < 2) return;
    const auto method = static_cast<uint8_t>(stream.data_head()[-2]);
    const bool is_portable = method == draco::MESH_PREDICTION_TEX_COORDS_PORTABLE;
    if (!is_portable && method != draco::MESH_PREDICTION_TEX_COORDS_DEPRECATED) return;
    uint32_t flag_count = 0;
    if (component_count != 2 || !skip_integers(stream, 2 * value_count, 2) ||
        !(is_portable ? stream.Decode(&flag_count) : draco::DecodeVarint(&flag_count, &stream)) ||
        flag_count > value_count) {
        throw std::runtime_error("Invalid texture coordinate prediction.");
    }
}

class bounded_edgebreaker final : public bounded<draco::MeshEdgebreakerDecoder> {
  public:
    using bounded::bounded;

    // libdraco asks for this as it makes an attribute's predictor: the last call to here before the values are read.
    const draco::MeshAttributeIndicesEncodingData *GetAttributeEncodingData(int attribute) const override {
        const auto *data = MeshEdgebreakerDecoder::GetAttributeEncodingData(attribute);
        if (data != nullptr && stream != nullptr) {
            check_uv_flags(*stream, data->encoded_attribute_value_index_to_corner_map.size(),
                           point_cloud()->attribute(attribute)->num_components());
        }
        return data;
    }

  protected:
    bool DecodeAllAttributes() override {
        stream = buffer();
        return bounded::DecodeAllAttributes();
    }

  private:
    const draco::DecoderBuffer *stream = nullptr;
};

// A mesh is also a point cloud, so one type holds either.
draco::Status decode(draco::Mesh &mesh, const draco_request &request) {
    const draco::DecoderOptions options;
    draco::DecoderBuffer stream;
    stream.Init(reinterpret_cast<const char *>(request.header), sizeof request.header);
    switch (request.method) {
    case DRACO_POINTS_IN_SEQUENCE:
        return bounded<draco::PointCloudSequentialDecoder>(request).Decode(options, &stream, &mesh);
    case DRACO_POINTS_IN_TREE: return bounded<draco::PointCloudKdTreeDecoder>(request).Decode(options, &stream, &mesh);
    case DRACO_MESH_IN_SEQUENCE: return bounded<draco::MeshSequentialDecoder>(request).Decode(options, &stream, &mesh);
    default: return bounded_edgebreaker(request).Decode(options, &stream, &mesh);
    }
}

draco_status damaged(draco_geometry *geometry, const char *reason) {
    (void)std::snprintf(geometry->reason, sizeof geometry->reason, "%s", reason);
    return DRACO_DAMAGED;
}

const draco::Mesh &mesh_of(const draco_geometry *geometry) {
    return *static_cast<const draco::Mesh *>(geometry->handle);
}

bool find_component_type(ingot_component_type *type, draco::DataType draco_type) {
    switch (draco_type) {
    case draco::DT_INT8: *type = INGOT_INT8; return true;
    case draco::DT_BOOL:
    case draco::DT_UINT8: *type = INGOT_UINT8; return true;
    case draco::DT_INT16: *type = INGOT_INT16; return true;
    case draco::DT_UINT16: *type = INGOT_UINT16; return true;
    case draco::DT_INT32:  // Some encoders know no other integers. Negative ones are refused when they are copied.
    case draco::DT_UINT32: *type = INGOT_UINT32; return true;
    case draco::DT_FLOAT32: *type = INGOT_FLOAT; return true;
    default: return false;
    }
}

size_t element_size_of(const draco::PointAttribute &attribute) {
    return attribute.num_components() * static_cast<size_t>(draco::DataTypeLength(attribute.data_type()));
}

}  // namespace

draco_status ingot__draco_library_decode(draco_geometry *geometry, const draco_request *request) {
    try {
        auto mesh = std::make_unique<draco::Mesh>();
        const draco::Status status = decode(*mesh, *request);
        if (!status.ok()) return damaged(geometry, status.error_msg());
        geometry->vertex_count = mesh->num_points();
        geometry->triangle_count = mesh->num_faces();
        geometry->handle = mesh.release();
        return DRACO_DECODED;
    } catch (const not_admitted &) {
        return DRACO_NOT_ADMITTED;
    } catch (const std::bad_alloc &) {
        return DRACO_OUT_OF_MEMORY;
    } catch (const std::exception &error) {
        return damaged(geometry, error.what());
    } catch (...) {
        return damaged(geometry, "libdraco gave no reason.");
    }
}

void ingot__draco_library_release(const draco_geometry *geometry) {
    delete static_cast<draco::Mesh *>(geometry->handle);
}

const char *ingot__draco_library_describe(ingot_accessor *values, size_t *element_size, const draco_geometry *geometry,
                                          uint32_t unique_id) {
    const draco::PointAttribute *attribute = mesh_of(geometry).GetAttributeByUniqueId(unique_id);
    if (attribute == nullptr) return "is not there";
    if (!find_component_type(&values->component_type, attribute->data_type())) return "has 64-bit components";
    values->count = geometry->vertex_count;
    values->component_count = attribute->num_components();
    values->normalized = attribute->normalized();
    *element_size = element_size_of(*attribute);
    return nullptr;
}

const char *ingot__draco_library_copy_values(void *values, const draco_geometry *geometry, uint32_t unique_id) {
    const draco::PointAttribute &attribute = *mesh_of(geometry).GetAttributeByUniqueId(unique_id);
    const size_t size = element_size_of(attribute);
    const size_t stored_count = attribute.buffer() != nullptr ? attribute.buffer()->data_size() / size : 0;
    const char *const too_short = "has no value for some vertices";
    if (!attribute.is_mapping_identity() && attribute.indices_map_size() < geometry->vertex_count) return too_short;
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        const size_t index = attribute.mapped_index(draco::PointIndex(vertex)).value();
        if (index >= stored_count) return too_short;
        std::memcpy(static_cast<uint8_t *>(values) + vertex * size, attribute.buffer()->data() + index * size, size);
    }
    if (attribute.data_type() != draco::DT_INT32) return nullptr;
    const auto *integers = static_cast<const int32_t *>(values);
    const auto *end = integers + size_t{geometry->vertex_count} * attribute.num_components();
    return std::any_of(integers, end, [](int32_t value) { return value < 0; })
               ? "has negative 32-bit integers, which glTF cannot hold"
               : nullptr;
}

void ingot__draco_library_copy_indices(uint32_t *indices, const draco_geometry *geometry) {
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        for (const draco::PointIndex &corner : mesh_of(geometry).face(draco::FaceIndex(triangle))) {
            *indices++ = corner.value();
        }
    }
}
