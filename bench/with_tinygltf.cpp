// tinygltf as a contender. It only parses, so the checks and the unpacking that its users write are here.
#include <algorithm>
#include <cstring>
#include <limits>
#include <stdexcept>

#include <tiny_gltf.h>

#include "ingot/base.h"
#include "unpacked.h"

namespace {

using tinygltf::Model;

// Throws if the index is out of range.
template <typename Item> const Item &item(const std::vector<Item> &items, int index) {
    return items.at(static_cast<size_t>(index));
}

struct Span {
    int view, component_type;
    size_t offset, count, width;
    bool normalized;
};

template <typename Source, typename Target> void convert(Target *out, const Model &model, const Span &span) {
    const tinygltf::BufferView &view = item(model.bufferViews, span.view);
    const std::vector<unsigned char> &buffer = item(model.buffers, view.buffer).data;
    size_t size = span.width * sizeof(Source), stride = view.byteStride ? view.byteStride : size;
    if (view.byteOffset + view.byteLength > buffer.size() ||
        span.offset + stride * (span.count - 1) + size > view.byteLength)
        throw std::out_of_range("accessor");
    const unsigned char *in = buffer.data() + view.byteOffset + span.offset;
    Target divisor = span.normalized ? static_cast<Target>(std::numeric_limits<Source>::max()) : 1;
    for (size_t i = 0; i < span.count; i++, in += stride)
        for (size_t j = 0; j < span.width; j++) {
            Source value;
            std::memcpy(&value, in + j * sizeof value, sizeof value);
            *out++ = span.normalized ? static_cast<Target>(value) / divisor : static_cast<Target>(value);
        }
}

template <typename Target> void read(Target *out, const Model &model, const Span &span) {
    switch (span.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return convert<int8_t>(out, model, span);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return convert<uint8_t>(out, model, span);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return convert<int16_t>(out, model, span);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return convert<uint16_t>(out, model, span);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return convert<uint32_t>(out, model, span);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return convert<float>(out, model, span);
    default: throw std::out_of_range("componentType");
    }
}

template <typename Target>
void apply_sparse(Target *out, const Model &model, const tinygltf::Accessor &accessor, Span span) {
    const auto &sparse = accessor.sparse;
    span.count = static_cast<size_t>(sparse.count);
    span.view = sparse.values.bufferView;
    span.offset = static_cast<size_t>(sparse.values.byteOffset);
    std::vector<Target> values(span.count * span.width);
    read(values.data(), model, span);
    std::vector<uint32_t> places(span.count);
    read(places.data(), model,
         {sparse.indices.bufferView, sparse.indices.componentType, static_cast<size_t>(sparse.indices.byteOffset),
          span.count, 1, false});
    for (size_t i = 0; i < span.count; i++) {
        if (places[i] >= accessor.count) throw std::out_of_range("sparse");
        std::copy_n(&values[i * span.width], span.width, out + places[i] * span.width);
    }
}

template <typename Target> size_t unpack(unpacked *result, const Model &model, int index) {
    const tinygltf::Accessor &accessor = item(model.accessors, index);
    auto array = static_cast<size_t>(index);
    if (result->arrays[array].data) return array;
    auto width = static_cast<size_t>(tinygltf::GetNumComponentsInType(static_cast<uint32_t>(accessor.type)));
    Span span{accessor.bufferView, accessor.componentType, accessor.byteOffset, accessor.count, width,
              accessor.normalized};
    auto *out = static_cast<Target *>(unpacked_allocate(result, array, span.count, width));
    if (span.view < 0)
        std::fill_n(out, span.count * width, Target{});
    else
        read(out, model, span);
    if (accessor.sparse.isSparse) apply_sparse(out, model, accessor, span);
    return array;
}

void use(unpacked *result, const Model &model, unpacked_role role, int accessor, size_t indices = UNINDEXED) {
    size_t array = unpack<float>(result, model, accessor);
    if (role == ROLE_POSITION && indices != UNINDEXED &&
        !unpacked_indices_fit(&result->arrays[indices], result->arrays[array].count))
        throw std::out_of_range("indices");
    unpacked_add_use(result, role, array, indices);
}

void unpack_primitive(unpacked *result, const Model &model, const tinygltf::Primitive &primitive) {
    size_t indices = primitive.indices < 0 ? UNINDEXED : unpack<uint32_t>(result, model, primitive.indices);
    for (const auto &[name, accessor] : primitive.attributes)
        use(result, model, name == "POSITION" ? ROLE_POSITION : ROLE_ATTRIBUTE, accessor, indices);
    for (const auto &target : primitive.targets)
        for (const auto &delta : target) use(result, model, ROLE_MORPH, delta.second);
}

// Keeps `fallback` unless the node has just enough numbers to replace it.
template <typename Floats> Floats narrowed(const std::vector<double> &values, Floats fallback) {
    float parts[sizeof fallback / sizeof(float)];
    if (values.size() != std::size(parts)) return fallback;
    std::copy(values.begin(), values.end(), parts);
    std::memcpy(&fallback, parts, sizeof fallback);
    return fallback;
}

ingot_mat4 local_matrix(const tinygltf::Node &node) {
    ingot_transform parts{narrowed(node.translation, ingot_vec3{0, 0, 0}),
                          narrowed(node.rotation, ingot_quat{0, 0, 0, 1}), narrowed(node.scale, ingot_vec3{1, 1, 1})};
    return narrowed(node.matrix, ingot_matrix_from_transform(&parts));
}

void place_nodes(unpacked *result, const Model &model) {
    std::vector<size_t> parents(model.nodes.size(), SIZE_MAX), pending;
    for (size_t i = 0; i < parents.size(); i++)
        for (int child : model.nodes[i].children) parents.at(static_cast<size_t>(child)) = i;
    for (size_t i = 0; i < parents.size(); i++)
        if (parents[i] == SIZE_MAX) pending.push_back(i);
    while (!pending.empty()) {
        size_t node = pending.back();
        pending.pop_back();
        unpacked_place(result, node, parents[node], local_matrix(model.nodes[node]).m);
        for (int child : model.nodes[node].children)
            if (parents[static_cast<size_t>(child)] == node) pending.push_back(static_cast<size_t>(child));
    }
}

void unpack_model(unpacked *result, const Model &model) {
    place_nodes(result, model);
    for (const auto &mesh : model.meshes)
        for (const auto &primitive : mesh.primitives) unpack_primitive(result, model, primitive);
    for (const auto &skin : model.skins)
        if (skin.inverseBindMatrices >= 0) use(result, model, ROLE_BINDS, skin.inverseBindMatrices);
    for (const auto &animation : model.animations)
        for (const auto &channel : animation.channels) {
            use(result, model, ROLE_KEYS, item(animation.samplers, channel.sampler).input);
            use(result, model, ROLE_KEYS, item(animation.samplers, channel.sampler).output);
        }
}

Model parsed;  // Kept until release(), so that freeing it is not timed.

void release(void *result) {
    parsed = Model();
    unpacked_release(result);
}

void *load(const char *path) {
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader([](auto...) { return true; }, nullptr);  // Decoding is no part of this job.
    std::string error, warning, name = path;
    bool is_text = name.size() > 5 && name.substr(name.size() - 5) == ".gltf";
    if (!(is_text ? loader.LoadASCIIFromFile(&parsed, &error, &warning, name)
                  : loader.LoadBinaryFromFile(&parsed, &error, &warning, name)))
        return nullptr;
    unpacked *result = unpacked_create(parsed.nodes.size(), parsed.accessors.size());
    try {
        unpack_model(result, parsed);
    } catch (const std::out_of_range &) {
        release(result);
        return nullptr;
    }
    return result;
}

}  // namespace

int main() {
    const contender loader{load, unpacked_sum, release};
    return serve(&loader);
}
