using System;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>The values of a Camera. Its aspect ratio is left to the screen.</summary>
    internal sealed class CameraPlan
    {
        public const float DegreesPerRadian = 180 / MathF.PI;

        /// <summary>Stands in where glTF has no far plane or no range, since Unity needs a number.</summary>
        public const float Far = 100000;

        public CameraPlan(Camera camera)
        {
            IsOrthographic = camera.Projection == Projection.Orthographic;
            FieldOfView = IsOrthographic ? 60 : camera.Yfov * DegreesPerRadian;
            Size = IsOrthographic ? camera.Ymag : 5;
            NearPlane = camera.Znear;
            FarPlane = camera.Zfar > 0 ? camera.Zfar : Math.Max(Far, 2 * camera.Znear);
        }

        public bool IsOrthographic { get; }
        public float FieldOfView { get; }
        public float Size { get; }
        public float NearPlane { get; }
        public float FarPlane { get; }
    }
}
