#nullable disable
using System;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        internal System.Numerics.Vector3 Numeric => new(x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        internal System.Numerics.Quaternion Numeric => System.Numerics.Quaternion.Normalize(new(x, y, z, w));
    }

    /// <summary>The fields are named by row and column, and stored column by column.</summary>
    public struct Matrix4x4
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;

        // System.Numerics multiplies row vectors, so its rows are these columns.
        internal System.Numerics.Matrix4x4 Numeric =>
            new(m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33);
    }

    public struct Color
    {
        public float r, g, b, a;

        public Color(float r, float g, float b, float a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
    }

    public struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (this.center, this.size) = (center, size);

        public Vector3 center { get; set; }
        public Vector3 size { get; set; }

        internal bool Holds(System.Numerics.Vector3 point, float slack)
        {
            var outside = System.Numerics.Vector3.Abs(point - center.Numeric) - size.Numeric / 2;
            return Math.Max(outside.X, Math.Max(outside.Y, outside.Z)) <= slack;
        }
    }

    public struct Hash128
    {
        internal string Of;

        public static Hash128 Compute(string data) => new() { Of = data };
    }

    [AttributeUsage(AttributeTargets.All)]
    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) => _ = tooltip;
    }
}
