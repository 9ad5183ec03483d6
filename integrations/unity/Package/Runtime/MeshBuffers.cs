using System;
using System.Linq;
using System.Runtime.InteropServices;
using IngotUnity.Planning;
using Unity.Collections;
using Unity.Collections.LowLevel.Unsafe;
using UnityEngine;
using UnityEngine.Rendering;
using Semantic = Ingot.Semantic;

namespace IngotUnity
{
    /// <summary>
    /// Unity's own memory for one mesh. Only Fill may run off the main thread, and it calls nothing of Unity's.
    /// </summary>
    internal sealed unsafe class MeshBuffers : IDisposable
    {
        // ingot has checked the indices and measured the bounds.
        private const MeshUpdateFlags Trusted =
            MeshUpdateFlags.DontValidateIndices | MeshUpdateFlags.DontRecalculateBounds;

        private readonly MeshPlan _plan;
        private Mesh.MeshDataArray? _data;
        private NativeArray<byte> _boneCounts;
        private NativeArray<BoneWeight1> _boneWeights;
        private Block[] _streams = Array.Empty<Block>();
        private Block _indices, _counts, _influences;

        public MeshBuffers(MeshPlan plan) => _plan = plan;

        public void Allocate()
        {
            _data = Mesh.AllocateWritableMeshData(1);
            Mesh.MeshData data = _data.Value[0];
            data.SetVertexBufferParams(_plan.VertexCount, Array.ConvertAll(_plan.Fields, Describe));
            bool isShort = _plan.IndexFormat == Ingot.IndexFormat.Uint16;
            data.SetIndexBufferParams(_plan.IndexCount, isShort ? IndexFormat.UInt16 : IndexFormat.UInt32);
            _streams = Enumerable.Range(0, _plan.StreamCount).Select(i => Block.Of(data.GetVertexData<byte>(i)))
                .ToArray();
            _indices = Block.Of(data.GetIndexData<byte>());
            if (_plan.BindPoses.Length == 0) return;
            _boneCounts = new(_plan.VertexCount, Allocator.Persistent, NativeArrayOptions.UninitializedMemory);
            _boneWeights = new(_plan.InfluenceCount, Allocator.Persistent, NativeArrayOptions.UninitializedMemory);
            (_counts, _influences) = (Block.Of(_boneCounts), Block.Of(_boneWeights));
        }

        public void Fill()
        {
            for (int i = 0; i < _streams.Length; i++) _plan.WriteVertices(i, _streams[i].As<byte>());
            _plan.WriteIndices(_indices.As<byte>());
            if (_plan.BindPoses.Length > 0) _plan.WriteInfluences(_counts.As<byte>(), _influences.As<Influence>());
        }

        public void ApplyTo(Mesh mesh)
        {
            Mesh.MeshDataArray all = _data!.Value;
            Mesh.MeshData data = all[0];
            data.subMeshCount = _plan.Submeshes.Length;
            for (int i = 0; i < _plan.Submeshes.Length; i++) data.SetSubMesh(i, Describe(_plan.Submeshes[i]), Trusted);
            Mesh.ApplyAndDisposeWritableMeshData(all, mesh, Trusted);
            _data = null;
            mesh.bounds = _plan.Bounds.ToUnity();
            if (_plan.BindPoses.Length > 0)
            {
                mesh.bindposes = Array.ConvertAll(_plan.BindPoses, each => each.ToUnity());
                mesh.SetBoneWeights(_boneCounts, _boneWeights);
            }
            if (_plan.ShapeNames.Length > 0) AddBlendShapes(mesh);
            Dispose();
        }

        public void Dispose()
        {
            _data?.Dispose();
            _data = null;
            if (_boneCounts.IsCreated) _boneCounts.Dispose();
            if (_boneWeights.IsCreated) _boneWeights.Dispose();
        }

        // Unity takes blend shapes only as managed arrays. The same three serve all shapes of a mesh.
        private void AddBlendShapes(Mesh mesh)
        {
            Vector3[]? positions = null, normals = null, tangents = null;
            for (int shape = 0; shape < _plan.ShapeNames.Length; shape++)
            {
                mesh.AddBlendShapeFrame(_plan.ShapeNames[shape], MeshPlan.FullWeight,
                    Deltas(shape, Semantic.Position, ref positions),
                    _plan.ShapeMoves(shape, Semantic.Normal) ? Deltas(shape, Semantic.Normal, ref normals) : null,
                    _plan.ShapeMoves(shape, Semantic.Tangent) ? Deltas(shape, Semantic.Tangent, ref tangents) : null);
            }
        }

        private Vector3[] Deltas(int shape, Semantic semantic, ref Vector3[]? array)
        {
            array ??= new Vector3[_plan.VertexCount];
            _plan.WriteShape(shape, semantic, MemoryMarshal.Cast<Vector3, Ingot.Vec3>(array.AsSpan()));
            return array;
        }

        private static VertexAttributeDescriptor Describe(VertexField field)
        {
            VertexAttribute attribute = field.Semantic switch
            {
                Semantic.Position => VertexAttribute.Position,
                Semantic.Normal => VertexAttribute.Normal,
                Semantic.Tangent => VertexAttribute.Tangent,
                Semantic.Color => VertexAttribute.Color,
                _ => VertexAttribute.TexCoord0 + field.Channel
            };
            return new VertexAttributeDescriptor(attribute, VertexAttributeFormat.Float32, field.Dimension,
                field.Stream);
        }

        private static SubMeshDescriptor Describe(Submesh submesh)
        {
            MeshTopology topology = submesh.Primitive.Topology switch
            {
                Ingot.Topology.Points => MeshTopology.Points,
                Ingot.Topology.Lines => MeshTopology.Lines,
                _ => MeshTopology.Triangles
            };
            return new SubMeshDescriptor(submesh.FirstIndex, submesh.IndexCount, topology)
            {
                firstVertex = submesh.FirstVertex,
                vertexCount = submesh.VertexCount,
                bounds = submesh.Primitive.Bounds.ToUnity()
            };
        }

        /// <summary>The elements of a NativeArray, without its checks of the thread.</summary>
        private struct Block
        {
            private void* _first;
            private int _count;

            public static Block Of<T>(NativeArray<T> array) where T : struct =>
                new() { _first = array.GetUnsafePtr(), _count = array.Length };

            public readonly Span<T> As<T>() where T : struct => new(_first, _count);
        }
    }
}
