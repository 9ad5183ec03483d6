using System;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>The values of a Light.</summary>
    internal sealed class LightPlan
    {
        /// <summary>glTF measures a cone from its axis, in radians, and Unity from side to side, in degrees.</summary>
        public const float ConeFactor = 2 * CameraPlan.DegreesPerRadian;

        public LightPlan(Light light, Pipeline pipeline)
        {
            Type = light.Type;
            Color = Srgb.Encode(new Vec4(light.Color.X, light.Color.Y, light.Color.Z, 1));
            Intensity = light.Intensity * IntensityFactor(pipeline);
            Range = light.Range > 0 ? light.Range : CameraPlan.Far;
            SpotAngle = Math.Min(light.OuterConeAngle * ConeFactor, 179);
            InnerSpotAngle = Math.Min(light.InnerConeAngle * ConeFactor, SpotAngle);
        }

        public LightType Type { get; }
        public Vec4 Color { get; }
        public float Intensity { get; }
        public float Range { get; }
        public float SpotAngle { get; }
        public float InnerSpotAngle { get; }

        /// <summary>The factors of Unity's own glTF importer, so that a scene is as bright with either.</summary>
        public static float IntensityFactor(Pipeline pipeline) => pipeline == Pipeline.BuiltIn ? 1 / MathF.PI : 1;
    }
}
