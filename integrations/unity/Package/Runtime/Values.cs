using UnityEngine;

namespace IngotUnity
{
    /// <summary>ingot's small values as Unity's. The model is in Unity's axes already.</summary>
    internal static class Values
    {
        public static Vector2 ToUnity(this Ingot.Vec2 it) => new(it.X, it.Y);

        public static Vector3 ToUnity(this Ingot.Vec3 it) => new(it.X, it.Y, it.Z);

        public static Quaternion ToUnity(this Ingot.Quat it) => new(it.X, it.Y, it.Z, it.W);

        public static Color ToColor(this Ingot.Vec4 it) => new(it.X, it.Y, it.Z, it.W);

        // Both store their sixteen floats column by column.
        public static unsafe Matrix4x4 ToUnity(this Ingot.Mat4 it) => *(Matrix4x4*)&it;

        public static Bounds ToUnity(this Ingot.Box it) => new(
            new Vector3((it.Min.X + it.Max.X) / 2, (it.Min.Y + it.Max.Y) / 2, (it.Min.Z + it.Max.Z) / 2),
            new Vector3(it.Max.X - it.Min.X, it.Max.Y - it.Min.Y, it.Max.Z - it.Min.Z));
    }
}
