using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>One attribute of a vertex, as floats. Unity orders them as they are listed in a plan.</summary>
    internal readonly struct VertexField
    {
        public VertexField(Semantic semantic, int channel = 0) => (Semantic, Channel) = (semantic, channel);

        public Semantic Semantic { get; }
        public int Channel { get; }
        public int Dimension =>
            Semantic switch { Semantic.Texcoord => 2, Semantic.Tangent or Semantic.Color => 4, _ => 3 };

        /// <summary>
        /// Skinning needs what it moves in a stream of its own. Unity adds the stream of the weights.
        /// </summary>
        public int Stream => Semantic <= Semantic.Tangent ? 0 : 1;
    }

    /// <summary>Laid out as Unity's BoneWeight1.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal struct Influence
    {
        public float Weight;
        public int Bone;
    }

    /// <summary>One primitive within a Unity mesh.</summary>
    internal sealed class Submesh
    {
        public Primitive Primitive { get; set; }

        /// <summary>Null in a mesh that is only a collider's.</summary>
        public MaterialPlan? Material { get; set; }
        public int FirstIndex { get; set; }
        public int FirstVertex { get; set; }
        public int IndexCount => (int)Primitive.IndexCount;
        public int VertexCount => (int)Primitive.VertexCount;

        /// <summary>
        /// Unity's shaders read the first UV channel, so that gets the set which the material samples.
        /// </summary>
        public uint UvSetOf(int channel)
        {
            uint sampled = Material?.Mapping?.UvSet ?? 0;
            return channel == 0 ? sampled : channel == sampled ? 0 : (uint)channel;
        }
    }

    /// <summary>The layout of one Unity mesh. Its writers fill Unity's own buffers, on any thread.</summary>
    internal sealed class MeshPlan
    {
        /// <summary>The weight of a blend shape where glTF's is 1, as with Unity's other importers.</summary>
        public const float FullWeight = 100;
        private const int MostUvChannels = 8;

        // The submeshes that bring vertices of their own. Others use the same as one of these.
        private readonly List<Submesh> _owners = new();

        public MeshPlan(string name, Mesh mesh, IEnumerable<(Primitive, MaterialPlan?)> parts, Skin? skin)
        {
            Name = name;
            Submeshes = parts.Select(part => new Submesh { Primitive = part.Item1, Material = part.Item2 }).ToArray();
            bool isDrawn = Submeshes[0].Material != null;
            Fields = isDrawn ? FieldsOf(Submeshes).ToArray() : new[] { new VertexField(Semantic.Position) };
            Bounds = Submeshes.Select(each => each.Primitive.Bounds).Aggregate(Geometry.Union);
            var names = new Names();
            ShapeNames = mesh.TargetNames.Where(_ => isDrawn)
                .Select((each, i) => names.Take(Names.ForObject(each, $"Shape{i}"))).ToArray();
            (long vertices, long indices) = Arrange();
            Bytes = vertices * (Stride(0) + Stride(1)) + 4 * indices;
            (VertexCount, IndexCount) = ((int)vertices, (int)indices);
            if (skin == null) return;

            HasRigidBone = Submeshes.Any(each => each.Primitive.InfluenceSetCount == 0);
            Mat4[] binds = skin.Value.InverseBinds.ToArray();
            BindPoses = HasRigidBone ? binds.Append(Matrix4x4.Identity).ToArray() : binds;
            long influences = _owners.Sum(each => CountInfluences(each.Primitive));
            Bytes += 8 * influences;
            InfluenceCount = (int)influences;
        }

        public string Name { get; }
        public Submesh[] Submeshes { get; }
        public VertexField[] Fields { get; }
        public string[] ShapeNames { get; }
        public Box Bounds { get; }
        public long Bytes { get; }
        public int VertexCount { get; }
        public int IndexCount { get; }
        public int InfluenceCount { get; }
        public Mat4[] BindPoses { get; } = Array.Empty<Mat4>();

        /// <summary>A primitive without influences follows its node, which then is one more bone, the last.</summary>
        public bool HasRigidBone { get; }
        public int StreamCount => Fields[^1].Stream + 1;
        public IndexFormat IndexFormat => Indices.FormatFor((uint)VertexCount);

        public static bool Holds(MeshAttribute attribute) => attribute.Semantic switch
        {
            Semantic.Custom => false,
            Semantic.Color => attribute.Set == 0,
            Semantic.Texcoord => attribute.Set < MostUvChannels,
            _ => true
        };

        public void WriteVertices(int stream, Span<byte> vertices)
        {
            int stride = Stride(stream);
            foreach (Submesh submesh in _owners)
            {
                var elements = new List<VertexElement>();
                int offset = 0, uvOffset = -1;
                foreach (VertexField field in Fields.Where(each => each.Stream == stream))
                {
                    uint set = field.Semantic == Semantic.Texcoord ? submesh.UvSetOf(field.Channel) : 0;
                    elements.Add(new VertexElement { Semantic = field.Semantic, Set = set, Offset = (uint)offset });
                    if (field is { Semantic: Semantic.Texcoord, Channel: 0 }) uvOffset = offset;
                    offset += 4 * field.Dimension;
                }
                Span<byte> own = vertices.Slice(submesh.FirstVertex * stride, submesh.VertexCount * stride);
                submesh.Primitive.PackVertices(own, new VertexLayout(elements.ToArray()));
                if (uvOffset < 0 || submesh.Material?.BakedUvTransform is not { } transform) continue;
                for (int at = uvOffset; at < own.Length; at += stride)
                {
                    ref Vector2 uv = ref MemoryMarshal.Cast<byte, Vector2>(own[at..])[0];
                    uv = Vector2.Transform(uv, transform);
                }
            }
        }

        public void WriteIndices(Span<byte> indices)
        {
            IndexFormat format = IndexFormat;
            foreach (Submesh each in Submeshes)
                Indices.Pack(indices[(each.FirstIndex * (int)format)..], each.Primitive.Indices, format,
                    (uint)each.FirstVertex);
        }

        /// <summary>Writes each vertex's influences that are not zero, heaviest first, and how many it has.</summary>
        public void WriteInfluences(Span<byte> counts, Span<Influence> influences)
        {
            int end = 0;
            foreach (Submesh submesh in _owners)
            {
                InfluenceSet[] sets = submesh.Primitive.InfluenceSets.ToArray();
                ReadOnlySpan<uint> jointMap = submesh.Primitive.JointMap;
                for (int vertex = 0, count = submesh.VertexCount; vertex < count; vertex++)
                {
                    int first = end;
                    if (sets.Length == 0) influences[end++] = new Influence { Weight = 1, Bone = BindPoses.Length - 1 };
                    foreach (InfluenceSet set in sets)
                    {
                        ReadOnlySpan<float> weights = MemoryMarshal.Cast<Vec4, float>(set.Weights.Slice(vertex, 1));
                        ReadOnlySpan<ushort> joints = set.Joints.Slice(4 * vertex, 4);
                        for (int i = 0; i < 4; i++)
                        {
                            if (weights[i] == 0) continue;
                            int bone = jointMap.IsEmpty ? joints[i] : (int)jointMap[joints[i]];
                            Insert(influences[first..++end], new Influence { Weight = weights[i], Bone = bone });
                        }
                    }
                    counts[submesh.FirstVertex + vertex] = (byte)(end - first);
                }
            }
        }

        public bool ShapeMoves(int shape, Semantic semantic) =>
            _owners.Any(each => each.Primitive.Targets[shape].FindDelta(semantic) != null);

        /// <summary>Writes a delta for every vertex.</summary>
        public void WriteShape(int shape, Semantic semantic, Span<Vec3> deltas)
        {
            deltas.Clear();
            foreach (Submesh submesh in _owners)
            {
                if (submesh.Primitive.Targets[shape].FindDelta(semantic) is not { } delta) continue;
                ReadOnlySpan<Vec3> values = MemoryMarshal.Cast<float, Vec3>(delta.Values);
                ReadOnlySpan<uint> vertices = delta.Vertices;
                if (vertices.IsEmpty) values.CopyTo(deltas[submesh.FirstVertex..]);
                for (int i = 0; i < vertices.Length; i++) deltas[submesh.FirstVertex + (int)vertices[i]] = values[i];
            }
        }

        /// <summary>Holds the mesh while every blend shape's weight is in this range, which includes 0.</summary>
        public Box MorphedBounds(float least, float most) => Submeshes.Select(submesh =>
        {
            Box box = submesh.Primitive.Bounds;
            foreach (Box moved in submesh.Primitive.Targets.Select(target => target.Bounds))
            {
                box.Min += Vector3.Min(most * (Vector3)moved.Min, least * (Vector3)moved.Max);
                box.Max += Vector3.Max(most * (Vector3)moved.Max, least * (Vector3)moved.Min);
            }
            return box;
        }).Aggregate(Geometry.Union);

        private int Stride(int stream) => 4 * Fields.Where(each => each.Stream == stream).Sum(each => each.Dimension);

        /// <summary>What any primitive has. The others get ingot's neutral defaults.</summary>
        private static IEnumerable<VertexField> FieldsOf(Submesh[] submeshes)
        {
            MeshAttribute[] all = submeshes.SelectMany(each => each.Primitive.Attributes).ToArray();
            Semantic[] inOrder = { Semantic.Position, Semantic.Normal, Semantic.Tangent, Semantic.Color };
            foreach (Semantic semantic in inOrder)
            {
                if (all.Any(each => each.Semantic == semantic)) yield return new VertexField(semantic);
            }
            long sets = all.Max(each => each.Semantic == Semantic.Texcoord ? each.Set + 1L : 0);
            for (int i = 0; i < Math.Min(sets, MostUvChannels); i++) yield return new VertexField(Semantic.Texcoord, i);
        }

        private unsafe (long Vertices, long Indices) Arrange()
        {
            var byPositions = new Dictionary<IntPtr, Submesh>();
            long vertices = 0, indices = 0;
            foreach (Submesh submesh in Submeshes)
            {
                submesh.FirstIndex = (int)indices;
                indices += submesh.IndexCount;
                var positions = (IntPtr)submesh.Primitive.Raw->positions;
                if (byPositions.TryGetValue(positions, out Submesh? earlier) && HaveSameVertices(earlier, submesh))
                {
                    submesh.FirstVertex = earlier.FirstVertex;
                    continue;
                }
                submesh.FirstVertex = (int)vertices;
                vertices += submesh.VertexCount;
                _owners.Add(byPositions[positions] = submesh);
            }
            return (vertices, indices);
        }

        // Spans are equal here only if they are the same memory.
        private static bool HaveSameVertices(Submesh one, Submesh other)
        {
            Primitive a = one.Primitive, b = other.Primitive;
            return one.UvSetOf(0) == other.UvSetOf(0) &&
                one.Material?.BakedUvTransform == other.Material?.BakedUvTransform &&
                a.JointMap == b.JointMap &&
                Match(a.Attributes, b.Attributes, (x, y) => x.Name == y.Name && x.Data == y.Data) &&
                Match(a.Targets, b.Targets, (s, t) => Match(s.Deltas, t.Deltas,
                    (x, y) => x.Name == y.Name && x.Values == y.Values && x.Vertices == y.Vertices));
        }

        private static bool Match<T>(NativeList<T> a, NativeList<T> b, Func<T, T, bool> same) =>
            a.Count == b.Count && a.Zip(b, same).All(each => each);

        private static long CountInfluences(Primitive primitive)
        {
            long count = primitive.InfluenceSetCount == 0 ? primitive.VertexCount : 0;
            foreach (InfluenceSet set in primitive.InfluenceSets)
            {
                foreach (float weight in MemoryMarshal.Cast<Vec4, float>(set.Weights)) count += weight != 0 ? 1 : 0;
            }
            return count;
        }

        /// <summary>The last place of `sorted` is free.</summary>
        private static void Insert(Span<Influence> sorted, Influence influence)
        {
            int at = sorted.Length - 1;
            for (; at > 0 && sorted[at - 1].Weight < influence.Weight; at--) sorted[at] = sorted[at - 1];
            sorted[at] = influence;
        }
    }
}
