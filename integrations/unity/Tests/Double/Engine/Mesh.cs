#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Unity.Collections;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public enum MeshTopology { Triangles = 0, Lines = 3, Points = 5 }

    public struct BoneWeight1
    {
        public float weight { get; set; }
        public int boneIndex { get; set; }
    }

    internal sealed class BlendShape
    {
        public string Name;
        public float FrameWeight;
        public Vector3[] Positions, Normals;
    }

    public sealed class Mesh : Object
    {
        private readonly Dictionary<VertexAttribute, float[]> attributes = new();

        public int vertexCount { get; private set; }
        public IndexFormat indexFormat { get; private set; }
        public Bounds bounds { get; set; }
        public Matrix4x4[] bindposes { get; set; } = Array.Empty<Matrix4x4>();
        internal SubMeshDescriptor[] Submeshes { get; private set; } = Array.Empty<SubMeshDescriptor>();
        internal int[] Indices { get; private set; }
        internal BoneWeight1[][] Influences { get; private set; }
        internal List<BlendShape> Shapes { get; } = new();

        internal float[] Attribute(VertexAttribute attribute) => attributes.GetValueOrDefault(attribute);

        public static MeshDataArray AllocateWritableMeshData(int meshCount) => new(meshCount);

        public static void ApplyAndDisposeWritableMeshData(
            MeshDataArray data, Mesh mesh, MeshUpdateFlags flags = MeshUpdateFlags.Default)
        {
            Rules.Require(data.Length == 1, "one mesh takes the data of one");
            _ = flags;
            mesh.Apply(data[0].Buffers);
            data.Dispose();
        }

        public void SetVertices(Vector3[] inVertices)
        {
            vertexCount = inVertices.Length;
            attributes[VertexAttribute.Position] = MemoryMarshal.Cast<Vector3, float>(inVertices).ToArray();
        }

        public void SetTriangles(int[] triangles, int submesh)
        {
            Rules.Require(submesh == 0 && triangles.All(i => i >= 0 && i < vertexCount), "an index names a vertex");
            Indices = triangles;
            Submeshes = new[] { new SubMeshDescriptor(0, triangles.Length) };
        }

        public void SetBoneWeights(NativeArray<byte> bonesPerVertex, NativeArray<BoneWeight1> weights)
        {
            Rules.OnMainThread();
            Rules.Require(bonesPerVertex.Length == vertexCount, "there is a count of bones for each vertex");
            Rules.Require(Shapes.Count == 0, "the vertex layout is settled before blend shapes are added");
            Influences = new BoneWeight1[vertexCount][];
            int next = 0;
            for (int vertex = 0; vertex < vertexCount; vertex++)
            {
                var own = Influences[vertex] = weights.Span.Slice(next, bonesPerVertex.Span[vertex]).ToArray();
                next += own.Length;
                Rules.Require(Math.Abs(own.Sum(each => each.weight) - 1) < 1e-3, "a vertex's weights sum to one");
                for (int i = 1; i < own.Length; i++)
                    Rules.Require(own[i].weight <= own[i - 1].weight, "the heaviest weights come first");
            }
            Rules.Require(next == weights.Length, "the counts of bones sum to the number of weights");
        }

        public void AddBlendShapeFrame(
            string shapeName, float frameWeight, Vector3[] deltaVertices, Vector3[] deltaNormals,
            Vector3[] deltaTangents)
        {
            Rules.OnMainThread();
            Rules.Require(shapeName != "" && Shapes.All(s => s.Name != shapeName), "each blend shape has its own name");
            Rules.Require(
                deltaVertices.Length == vertexCount && (deltaNormals ?? deltaVertices).Length == vertexCount &&
                (deltaTangents ?? deltaVertices).Length == vertexCount, "there is a delta for each vertex");
            Shapes.Add(new BlendShape
            {
                Name = shapeName,
                FrameWeight = frameWeight,
                Positions = deltaVertices.ToArray(),
                Normals = deltaNormals?.ToArray()
            });
        }

        private void Apply(MeshBuffers data)
        {
            vertexCount = data.VertexCount;
            var offsets = new int[4];
            foreach (var each in data.Layout)
            {
                var stream = MemoryMarshal.Cast<byte, float>(data.Streams[each.stream].Span);
                var values = attributes[each.attribute] = new float[vertexCount * each.dimension];
                int stride = data.FloatsIn(each.stream), offset = offsets[each.stream];
                for (int i = 0; i < values.Length; i++)
                {
                    values[i] = stream[i / each.dimension * stride + offset + i % each.dimension];
                    Rules.Require(float.IsFinite(values[i]), "every vertex is written");
                }
                offsets[each.stream] += each.dimension;
            }
            indexFormat = data.IndexFormat;
            Indices = indexFormat == IndexFormat.UInt32
                ? MemoryMarshal.Cast<byte, int>(data.Indices.Span).ToArray()
                : Array.ConvertAll(MemoryMarshal.Cast<byte, ushort>(data.Indices.Span).ToArray(), i => (int)i);
            Submeshes = data.Submeshes;
            int end = 0;
            foreach (var submesh in Submeshes.OrderBy(each => each.indexStart))
            {
                Rules.Require(submesh.indexStart >= end, "submeshes do not overlap");
                end = submesh.indexStart + submesh.indexCount;
                CheckVerticesOf(submesh);
            }
        }

        // With DontRecalculateBounds, Unity takes a submesh's range and bounds on trust.
        private void CheckVerticesOf(SubMeshDescriptor submesh)
        {
            Rules.Require(submesh.firstVertex + submesh.vertexCount <= vertexCount, "a submesh's vertices exist");
            var positions = MemoryMarshal.Cast<float, System.Numerics.Vector3>(Attribute(VertexAttribute.Position));
            float slack = 1e-6f * (submesh.bounds.size.Numeric.Length() + submesh.bounds.center.Numeric.Length());
            foreach (int index in Indices.AsSpan(submesh.indexStart, submesh.indexCount))
            {
                int vertex = index + submesh.baseVertex;
                Rules.Require(indexFormat == IndexFormat.UInt32 || index < 0xffff, "65535 is no 16-bit index");
                Rules.Require(
                    vertex >= submesh.firstVertex && vertex < submesh.firstVertex + submesh.vertexCount,
                    "an index is within its submesh's vertices");
                Rules.Require(submesh.bounds.Holds(positions[vertex], slack), "a submesh's bounds hold it");
            }
        }

        public struct MeshDataArray : IDisposable
        {
            private MeshBuffers[] meshes;

            internal MeshDataArray(int count)
            {
                Rules.OnMainThread();
                Rules.NativeAllocations++;
                meshes = Enumerable.Range(0, count).Select(_ => new MeshBuffers()).ToArray();
            }

            public int Length => meshes.Length;

            public MeshData this[int index] => new() { Buffers = meshes[index] };

            public void Dispose()
            {
                Rules.OnMainThread();
                Rules.NativeAllocations--;
                foreach (var mesh in meshes) mesh.Free();
                meshes = null;
            }
        }

        public struct MeshData
        {
            internal MeshBuffers Buffers;

            public int subMeshCount
            {
                get => Buffers.Submeshes.Length;
                set => Buffers.Submeshes = new SubMeshDescriptor[value];
            }

            public void SetVertexBufferParams(int vertexCount, params VertexAttributeDescriptor[] attributes) =>
                Buffers.SetLayout(vertexCount, attributes);

            public void SetIndexBufferParams(int indexCount, IndexFormat format)
            {
                Buffers.IndexFormat = format;
                Buffers.Indices = MeshBuffers.Allocate(indexCount * (format == IndexFormat.UInt32 ? 4 : 2));
            }

            public NativeArray<T> GetVertexData<T>(int stream = 0) where T : struct =>
                (NativeArray<T>)(object)Buffers.Streams[stream];

            public NativeArray<T> GetIndexData<T>() where T : struct => (NativeArray<T>)(object)Buffers.Indices;

            public void SetSubMesh(int index, SubMeshDescriptor desc, MeshUpdateFlags flags = MeshUpdateFlags.Default)
            {
                if ((flags & MeshUpdateFlags.DontRecalculateBounds) == 0) throw new NotSupportedException();
                Buffers.Submeshes[index] = desc;
            }
        }
    }

    internal sealed class MeshBuffers
    {
        public int VertexCount;
        public VertexAttributeDescriptor[] Layout;
        public NativeArray<byte>[] Streams = Array.Empty<NativeArray<byte>>();
        public NativeArray<byte> Indices;
        public IndexFormat IndexFormat;
        public SubMeshDescriptor[] Submeshes;
        private bool isFreed;

        public static NativeArray<byte> Allocate(int size) =>
            new(size, Allocator.Persistent, NativeArrayOptions.UninitializedMemory);

        public int FloatsIn(int stream) => Layout.Where(each => each.stream == stream).Sum(each => each.dimension);

        public void SetLayout(int vertexCount, VertexAttributeDescriptor[] layout)
        {
            for (int i = 0; i < layout.Length; i++)
            {
                if (layout[i].format != VertexAttributeFormat.Float32) throw new NotSupportedException();
                Rules.Require(i == 0 || layout[i].attribute > layout[i - 1].attribute, "attributes are in order");
                // Only a SkinnedMeshRenderer needs this, but any mesh may be given to one.
                Rules.Require(
                    layout[i].stream == (layout[i].attribute <= VertexAttribute.Tangent ? 0 : 1),
                    "the first stream has what skinning moves, and the second has colours and UVs");
            }
            (VertexCount, Layout) = (vertexCount, layout);
            Streams = layout.Select(each => each.stream).Distinct()
                .Select(stream => Allocate(4 * FloatsIn(stream) * vertexCount)).ToArray();
        }

        public void Free()
        {
            Rules.Require(!isFreed, "mesh data is disposed of once");
            isFreed = true;
            foreach (var buffer in Streams.Append(Indices).Where(each => each.IsCreated)) buffer.Dispose();
        }
    }
}
