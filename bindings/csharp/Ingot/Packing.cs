// Vertices and indices in your own layout and your own memory, such as a mapped GPU buffer.
using System;
using Ingot.Native;

namespace Ingot
{
    public sealed unsafe partial class Model
    {
        /// <summary>Packs every primitive into one vertex buffer and one index buffer, which the result owns.</summary>
        public PackedModel Pack(PackOptions options)
        {
            using var call = new Call();
            ingot_pack_options native = options.ToNative(call);
            ingot_packed_model* it = Api.ingot_pack_model(call.Use(this)._it, &native, call.Error);
            return call.Finish(it == null ? null : new PackedModel(it));
        }

        /// <summary>The meshlets of a primitive, or from level 1 of its levels of detail; or null.</summary>
        public MeshletSet? FindMeshlets(long primitive, uint level = 0)
        {
            ingot_meshlet_set* found = Api.ingot_find_meshlets(Raw, Memory.Index(primitive, PrimitiveCount), level);
            return found == null ? null : new MeshletSet(this, found, 0);
        }
    }

    public sealed unsafe partial class PackedModel
    {
        /// <summary>The draws of one level of a primitive, or of its coarsest if it has fewer.</summary>
        public ReadOnlySpan<Draw> FindDraws(long primitive, uint level = 0, bool mirrored = false)
        {
            DrawRange range = Api.ingot_find_draws(Raw, Memory.Index(primitive, Model.None), level, mirrored);
            return Memory.Span<Draw>(_it->draws + range.FirstDraw, range.DrawCount);
        }
    }

    public sealed unsafe partial class VertexLayout
    {
        public VertexLayout(params VertexElement[] elements) => Elements = elements;

        /// <summary>The bytes of one vertex.</summary>
        /// <exception cref="IngotException">The layout makes no sense.</exception>
        public int ComputeStride()
        {
            using var call = new Call();
            ingot_vertex_layout native = ToNative(call);
            uint stride = Api.ingot_vertex_layout_stride(&native, call.Error);
            call.Finish(stride != 0);
            return (int)stride;
        }
    }

    public readonly unsafe partial struct Primitive
    {
        /// <summary>Writes every vertex.</summary>
        /// <exception cref="IngotException">There is too little room, or a value does not fit its format.</exception>
        public void PackVertices(Span<byte> destination, VertexLayout layout)
        {
            using var call = new Call();
            call.Use(_owner);
            ingot_vertex_layout native = layout.ToNative(call);
            fixed (byte* first = destination)
                call.Finish(Api.ingot_pack_vertices(first, (nuint)destination.Length, _it, &native, call.Error));
        }
    }

    public static unsafe class Indices
    {
        /// <summary>The smaller format that holds every index into this many vertices.</summary>
        public static IndexFormat FormatFor(uint vertexCount) => Api.ingot_index_format_for(vertexCount);

        /// <summary>
        /// Writes the indices of a primitive or of a level of detail, with a base vertex added to each.
        /// </summary>
        /// <exception cref="IngotException">There is too little room, or an index does not fit.</exception>
        public static void Pack(Span<byte> destination, ReadOnlySpan<uint> indices, IndexFormat format,
            uint baseVertex = 0)
        {
            using var call = new Call();
            fixed (byte* to = destination)
            fixed (uint* from = indices)
            {
                call.Finish(Api.ingot_pack_indices(to, (nuint)destination.Length, from, (uint)indices.Length, format,
                    baseVertex, call.Error));
            }
        }
    }
}
