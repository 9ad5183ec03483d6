using System;
using System.Collections.Generic;
using System.Numerics;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>
    /// A convex mesh for a shape that Unity lacks: a cylinder, a cone, or a capsule whose ends differ.
    /// </summary>
    internal sealed class Hull
    {
        // A convex collider has at most 255 triangles.
        private const int CylinderSides = 32, CapsuleSides = 12, CapsuleRings = 9;

        public Hull(string name, Collider shape)
        {
            Name = name;
            float low = shape.Radius - Math.Max(shape.Taper, 0), high = shape.Radius + Math.Min(shape.Taper, 0);
            var rings = new List<(float Radius, float Height)>();
            bool isCapsule = shape.Type == ShapeType.Capsule;
            if (!isCapsule) rings.AddRange(new[] { (low, -shape.HalfHeight), (high, shape.HalfHeight) });
            for (int i = 0; isCapsule && i < CapsuleRings; i++)
            {
                // Of the two spheres, the one that reaches further in this direction.
                float angle = MathF.PI * i / (CapsuleRings - 1), up = -MathF.Cos(angle);
                bool isHigh = high + up * shape.HalfHeight > low - up * shape.HalfHeight;
                float radius = isHigh ? high : low;
                rings.Add((radius * MathF.Sin(angle), (isHigh ? shape.HalfHeight : -shape.HalfHeight) + radius * up));
            }
            int sides = isCapsule ? CapsuleSides : CylinderSides;
            foreach ((float radius, float height) in rings) AddRing(shape, sides, radius, height);
            AddTriangles(sides);
        }

        public string Name { get; }
        public List<Vec3> Points { get; } = new();
        public List<int> Triangles { get; } = new();

        private void AddRing(Collider shape, int sides, float radius, float height)
        {
            for (int i = 0; i < sides; i++)
            {
                float angle = 2 * MathF.PI * i / sides, a = radius * MathF.Cos(angle), b = radius * MathF.Sin(angle);
                Vector3 point =
                    shape.Axis switch { 0 => new(height, a, b), 1 => new(b, height, a), _ => new(a, b, height) };
                Points.Add(point + shape.Center);
            }
        }

        private void AddTriangles(int sides)
        {
            int top = Points.Count - sides;
            for (int at = 0; at < top; at++)
            {
                int next = at - at % sides + (at + 1) % sides;
                Triangles.AddRange(new[] { at, next, next + sides, at, next + sides, at + sides });
            }
            for (int i = 1; i < sides - 1; i++) Triangles.AddRange(new[] { 0, i + 1, i, top, top + i, top + i + 1 });
        }
    }
}
