using System.Numerics;
using Ingot;
using Ingot.Native;

namespace IngotUnity.Planning
{
    internal static class Geometry
    {
        public static Transform Identity => new() { Rotation = Quaternion.Identity, Scale = Vector3.One };

        public static Box Union(Box a, Box b) =>
            new() { Min = Vector3.Min(a.Min, b.Min), Max = Vector3.Max(a.Max, b.Max) };

        /// <summary>The box around a box that has been transformed.</summary>
        public static Box Transformed(Box box, Matrix4x4 matrix)
        {
            Vector3 half = (box.Max - (Vector3)box.Min) / 2, center = Vector3.Transform(box.Min + half, matrix);
            Vector3 reach = Vector3.Abs(Vector3.TransformNormal(half * Vector3.UnitX, matrix)) +
                Vector3.Abs(Vector3.TransformNormal(half * Vector3.UnitY, matrix)) +
                Vector3.Abs(Vector3.TransformNormal(half * Vector3.UnitZ, matrix));
            return new Box { Min = center - reach, Max = center + reach };
        }

        /// <summary>False if the matrix shears, so that the parts only approximate it.</summary>
        public static unsafe bool Decompose(Mat4 matrix, out Transform parts)
        {
            fixed (Transform* result = &parts) return Api.ingot_transform_from_matrix(result, &matrix);
        }
    }
}
