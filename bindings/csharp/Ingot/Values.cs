// Constructors for the small value types, and conversions to and from System.Numerics.
using System;
using System.Numerics;
using Ingot.Native;

namespace Ingot
{
    public partial struct Vec2
    {
        public Vec2(float x, float y) => (X, Y) = (x, y);

        public static implicit operator Vector2(Vec2 it) => new(it.X, it.Y);

        public static implicit operator Vec2(Vector2 it) => new(it.X, it.Y);

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }

    public partial struct Vec3
    {
        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public static implicit operator Vector3(Vec3 it) => new(it.X, it.Y, it.Z);

        public static implicit operator Vec3(Vector3 it) => new(it.X, it.Y, it.Z);

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Vec4
    {
        public Vec4(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        public static implicit operator Vector4(Vec4 it) => new(it.X, it.Y, it.Z, it.W);

        public static implicit operator Vec4(Vector4 it) => new(it.X, it.Y, it.Z, it.W);

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }

    public partial struct Quat
    {
        public Quat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        public static implicit operator Quaternion(Quat it) => new(it.X, it.Y, it.Z, it.W);

        public static implicit operator Quat(Quaternion it) => new(it.X, it.Y, it.Z, it.W);

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }

    public unsafe partial struct Mat4
    {
        /// <summary>Column by column.</summary>
        public float this[int index]
        {
            readonly get => GetM(index);
            set => SetM(index, value);
        }

        // Matrix4x4 is row-major for row vectors, so the same sixteen floats are the same transform.
        public static implicit operator Matrix4x4(Mat4 it) => *(Matrix4x4*)&it;

        public static implicit operator Mat4(Matrix4x4 it) => *(Mat4*)&it;
    }

    public unsafe partial struct Space
    {
        /// <summary>The axes, unit, UV origin and winding of "unity", "unreal", "blender" or "godot".</summary>
        public static Space FromEngine(string engine)
        {
            Space space = default;
            Api.CheckVersion();
            fixed (byte* text = Utf8.Terminated(engine))
            {
                if (Api.ingot_space_parse_engine(&space, text)) return space;
            }
            throw new ArgumentException($"'{engine}' names no engine.", nameof(engine));
        }

        /// <summary>Axes such as "z,-x,y", or "gltf", "unity", "blender" or "unreal". The rest is glTF's.</summary>
        public static Space FromAxes(string axes)
        {
            Space space = default;
            Api.CheckVersion();
            fixed (byte* text = Utf8.Terminated(axes))
            {
                if (Api.ingot_space_parse_axes(&space, text)) return space;
            }
            throw new ArgumentException($"'{axes}' names no axes.", nameof(axes));
        }
    }
}
