#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Rendering;
using Matrix = System.Numerics.Matrix4x4;
using Point = System.Numerics.Vector3;
using Uv = System.Numerics.Vector2;

namespace UnityEngine
{
    /// <summary>One submesh in world space. A triangle's corners are in the order that makes its front.</summary>
    internal sealed class Draw
    {
        public int CornersEach;
        public int[] Corners;
        public Point[] Positions, Normals;
        public Uv[] Uvs;

        /// <summary>
        /// Morphed, or skinned by bones that scale unevenly, where Unity's normals are only approximate.
        /// </summary>
        public bool HasRoughNormals;
    }

    /// <summary>What Unity would draw: blend shapes first, then bones and bind poses, or else the transform.</summary>
    internal static class Drawing
    {
        public static List<Draw> Of(GameObject root, int level = 0)
        {
            var objects = root.transform.Subtree().Where(each => each.IsShown).Select(each => each.gameObject).ToList();
            var otherLevels = objects.Select(each => each.GetComponent<LODGroup>()).Where(group => group != null)
                .SelectMany(group => group.Levels.Where((_, i) => i != Math.Min(level, group.Levels.Length - 1)))
                .SelectMany(lod => lod.renderers);
            return objects.Select(each => each.GetComponent<Renderer>()).Where(renderer => renderer != null)
                .Except(otherLevels).SelectMany(Of).ToList();
        }

        private static IEnumerable<Draw> Of(Renderer renderer)
        {
            var skinned = renderer as SkinnedMeshRenderer;
            var mesh = skinned?.sharedMesh ?? renderer.gameObject.GetComponent<MeshFilter>().sharedMesh;
            Rules.Require(
                renderer.sharedMaterials.Count(each => each != null) == mesh.Submeshes.Length,
                "each submesh has a material");
            Rules.Require(skinned != null || mesh.Shapes.Count == 0, "blend shapes need a SkinnedMeshRenderer");
            var positions = Read<Point>(mesh, VertexAttribute.Position);
            var normals = Read<Point>(mesh, VertexAttribute.Normal);
            var uvs = Read<Uv>(mesh, VertexAttribute.TexCoord0);
            bool isMorphed = skinned != null && Morph(positions, normals, skinned);
            bool isUneven = Place(positions, normals, mesh, renderer).Any(IsUneven);
            Matrix frame = (skinned?.rootBone ?? renderer.transform).World;
            foreach (var submesh in mesh.Submeshes)
            {
                int each = submesh.topology switch { MeshTopology.Triangles => 3, MeshTopology.Lines => 2, _ => 1 };
                var corners = new int[submesh.indexCount];
                for (int i = 0; i < corners.Length; i++)
                    corners[i] = mesh.Indices[submesh.indexStart + i] + submesh.baseVertex;
                bool mirrored = each == 3 && frame.GetDeterminant() < 0;
                for (int i = 0; mirrored && i < corners.Length; i += 3) corners.AsSpan(i + 1, 2).Reverse();
                CheckCulling(skinned?.localBounds ?? mesh.bounds, frame, positions, corners);
                yield return new Draw
                {
                    CornersEach = each,
                    Corners = corners,
                    Positions = positions,
                    Normals = normals,
                    Uvs = uvs,
                    HasRoughNormals = isMorphed || isUneven
                };
            }
        }

        private static T[] Read<T>(Mesh mesh, VertexAttribute attribute) where T : struct =>
            mesh.Attribute(attribute) is { } values ? MemoryMarshal.Cast<float, T>(values).ToArray() : null;

        private static bool Morph(Point[] positions, Point[] normals, SkinnedMeshRenderer renderer)
        {
            var active = renderer.Weights.Where(each => each.Value != 0).ToList();
            foreach (var (index, weight) in active)
            {
                var shape = renderer.sharedMesh.Shapes[index];
                for (int i = 0; i < positions.Length; i++)
                {
                    positions[i] += shape.Positions[i].Numeric * (weight / shape.FrameWeight);
                    if (shape.Normals != null) normals[i] += shape.Normals[i].Numeric * (weight / shape.FrameWeight);
                }
            }
            return active.Count > 0;
        }

        /// <summary>Returns the bones' matrices.</summary>
        private static Matrix[] Place(Point[] positions, Point[] normals, Mesh mesh, Renderer renderer)
        {
            var bones = (renderer as SkinnedMeshRenderer)?.bones ?? Array.Empty<Transform>();
            Rules.Require(bones.Length == mesh.bindposes.Length, "each bone has a bind pose");
            Rules.Require(bones.Length == 0 == (mesh.Influences == null), "bones and weights go together");
            var palette = bones.Select((bone, i) => mesh.bindposes[i].Numeric * bone.World).ToArray();
            Matrix matrix = renderer.transform.World, forNormals = ForNormals(matrix);
            for (int i = 0; i < positions.Length; i++)
            {
                if (bones.Length > 0)
                {
                    matrix = default;
                    foreach (var each in mesh.Influences[i]) matrix += palette[each.boneIndex] * each.weight;
                    forNormals = matrix;
                }
                positions[i] = Point.Transform(positions[i], matrix);
                if (normals != null) normals[i] = Point.Normalize(Point.TransformNormal(normals[i], forNormals));
            }
            return palette;
        }

        private static bool IsUneven(Matrix matrix) =>
            !Matrix.Decompose(matrix, out Point scale, out _, out _) ||
            (Point.Abs(scale) / Math.Abs(scale.X) - Point.One).Length() > 0.01f;

        private static Matrix ForNormals(Matrix matrix) =>
            Matrix.Invert(matrix, out var inverse) ? Matrix.Transpose(inverse) : matrix;

        // Unity culls by the world box around these bounds, so what lies outside can vanish while it is in view.
        private static void CheckCulling(Bounds bounds, Matrix frame, Point[] positions, int[] corners)
        {
            Point center = Point.Transform(bounds.center.Numeric, frame), size = Point.Zero;
            foreach (var axis in new[] { Point.UnitX, Point.UnitY, Point.UnitZ })
                size += Point.Abs(Point.TransformNormal(axis * bounds.size.Numeric, frame));
            var world = new Bounds(new(center.X, center.Y, center.Z), new(size.X, size.Y, size.Z));
            float slack = 1e-3f * size.Length() + 1e-5f * center.Length();
            foreach (int corner in corners)
                Rules.Require(world.Holds(positions[corner], slack), "a renderer's bounds hold what it draws");
        }
    }
}
