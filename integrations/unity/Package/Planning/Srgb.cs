using System;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>glTF's colours are linear. Unity takes them as sRGB, and above 1 with a gamma of 2.2.</summary>
    internal static class Srgb
    {
        public static float Encode(float linear) => linear switch
        {
            <= 0.0031308f => 12.92f * linear,
            < 1 => 1.055f * MathF.Pow(linear, 1 / 2.4f) - 0.055f,
            _ => MathF.Pow(linear, 1 / 2.2f)
        };

        public static Vec4 Encode(Vec4 linear) => new(Encode(linear.X), Encode(linear.Y), Encode(linear.Z), linear.W);
    }
}
