// Turns a channel into Unity's curves: one for each component, of Hermite keys whose times rise. A tangent is a slope
// per second, and an infinite one holds the value until the next key.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Ingot;

namespace IngotUnity.Planning
{
    internal struct Key
    {
        public float Time, Value, InTangent, OutTangent;

        public Key(float time, float value, float inTangent, float outTangent) =>
            (Time, Value, InTangent, OutTangent) = (time, value, inTangent, outTangent);
    }

    internal static class Curves
    {
        private const float Hold = float.PositiveInfinity;

        // Unity follows four curves and normalises the result. Along an arc of the unit sphere no longer than this,
        // Hermite curves with the arc's own tangents stay within 0.0001 radians of slerp.
        private const double LongestArc = Math.PI / 8;

        // Seconds that a jump takes.
        private const float JumpTime = 0.0001f;

        /// <summary>The clip's `start` becomes time 0.</summary>
        public static Key[][] From(Channel channel, float start)
        {
            bool isSlerp = channel is { Property: Property.NodeRotation, Interpolation: Interpolation.Linear };
            IEnumerable<List<Key>> curves = isSlerp
                ? Slerp(channel, start)
                : Enumerable.Range(0, (int)channel.ComponentCount).Select(i => Component(channel, i, start));
            return curves.Select(WithRisingTimes).ToArray();
        }

        public static Key[] Scaled(Key[] keys, float factor) => Array.ConvertAll(
            keys, key => new Key(key.Time, key.Value * factor, key.InTangent * factor, key.OutTangent * factor));

        /// <summary>Exact at the keys. Between them the light's colour blends as sRGB.</summary>
        public static Key[] AsSrgb(Key[] keys)
        {
            Key[] encoded = Array.ConvertAll(keys, key => new Key(key.Time, Srgb.Encode(key.Value), Hold, Hold));
            for (int i = 1; i < keys.Length; i++)
            {
                if (float.IsInfinity(keys[i].InTangent)) continue;
                encoded[i - 1].OutTangent = encoded[i].InTangent = Slope(encoded[i - 1], encoded[i]);
            }
            return encoded;
        }

        /// <summary>Values between which the whole curve stays: those of its Bezier control points.</summary>
        public static IEnumerable<float> Extremes(Key[] keys)
        {
            for (int i = 0; i < keys.Length; i++)
            {
                yield return keys[i].Value;
                if (i == 0 || float.IsInfinity(keys[i].InTangent) || float.IsInfinity(keys[i - 1].OutTangent)) continue;
                float third = (keys[i].Time - keys[i - 1].Time) / 3;
                yield return keys[i - 1].Value + third * keys[i - 1].OutTangent;
                yield return keys[i].Value - third * keys[i].InTangent;
            }
        }

        private static float Slope(Key from, Key to) =>
            to.Time > from.Time ? (float)(((double)to.Value - from.Value) / (to.Time - from.Time)) : 0;

        private static List<Key> Component(Channel channel, int component, float start)
        {
            ReadOnlySpan<float> times = channel.Times, values = channel.Values[component..];
            int width = (int)channel.ComponentCount;
            Interpolation interpolation = channel.Interpolation;
            var keys = new List<Key>(times.Length);
            for (int i = 0; i < times.Length; i++)
            {
                float time = times[i] - start;
                if (interpolation == Interpolation.CubicSpline)
                    keys.Add(new Key(time, values[(3 * i + 1) * width], values[3 * i * width],
                        values[(3 * i + 2) * width]));
                else if (interpolation == Interpolation.Step)
                    keys.Add(new Key(time, values[i * width], Hold, Hold));
                else
                    AddStraight(keys, new Key(time, values[i * width], 0, 0));
            }
            return keys;
        }

        private static void AddStraight(List<Key> keys, Key next)
        {
            float slope = keys.Count > 0 ? Slope(keys[^1], next) : 0;
            Extend(keys, slope, next, slope);
        }

        /// <summary>Adds a piece of curve: the slope with which it leaves the last key, and how it arrives.</summary>
        private static void Extend(List<Key> keys, float leaving, Key next, float arriving)
        {
            if (keys.Count > 0) keys[^1] = new Key(keys[^1].Time, keys[^1].Value, keys[^1].InTangent, leaving);
            keys.Add(new Key(next.Time, next.Value, arriving, 0));
        }

        private static List<Key>[] Slerp(Channel channel, float start)
        {
            ReadOnlySpan<float> times = channel.Times;
            ReadOnlySpan<Vector4> rotations = MemoryMarshal.Cast<float, Vector4>(channel.Values);
            var curves = new List<Key>[] { new(times.Length), new(times.Length), new(times.Length), new(times.Length) };
            Vector4 from = rotations[0];
            Extend(curves, default, times[0] - start, from, default);
            for (int i = 1; i < times.Length; i++)
            {
                // q and -q are one rotation, and slerp takes the shorter way.
                Vector4 to = Vector4.Dot(from, rotations[i]) < 0 ? -rotations[i] : rotations[i];
                AddArc(curves, from, to, times[i - 1] - start, times[i] - start);
                from = to;
            }
            return curves;
        }

        // The arc is cos(a) * from + sin(a) * across, for a from 0 to its angle.
        private static void AddArc(List<Key>[] curves, Vector4 from, Vector4 to, float fromTime, float toTime)
        {
            double angle = 2 * Math.Atan2((to - from).Length(), (to + from).Length()), duration = toTime - fromTime;
            if (angle < 1e-3 || duration <= 0)
            {
                Vector4 slope = duration > 0 ? (to - from) / (float)duration : default;
                Extend(curves, slope, toTime, to, slope);
                return;
            }
            Vector4 across = Vector4.Normalize(to - Vector4.Dot(from, to) * from);
            Vector4 At(double a) => (float)Math.Cos(a) * from + (float)Math.Sin(a) * across;
            Vector4 Velocity(double a) => (float)Math.Min(angle / duration, float.MaxValue / 2) * At(a + Math.PI / 2);
            int pieces = (int)Math.Ceiling(angle / LongestArc);
            for (int i = 1; i <= pieces; i++)
            {
                double reached = angle * i / pieces;
                float time = i == pieces ? toTime : (float)(fromTime + duration * i / pieces);
                Extend(curves, Velocity(reached - angle / pieces), time, i == pieces ? to : At(reached),
                    Velocity(reached));
            }
        }

        private static void Extend(List<Key>[] curves, Vector4 leaving, float time, Vector4 value, Vector4 arriving)
        {
            Extend(curves[0], leaving.X, new Key(time, value.X, 0, 0), arriving.X);
            Extend(curves[1], leaving.Y, new Key(time, value.Y, 0, 0), arriving.Y);
            Extend(curves[2], leaving.Z, new Key(time, value.Z, 0, 0), arriving.Z);
            Extend(curves[3], leaving.W, new Key(time, value.W, 0, 0), arriving.W);
        }

        // Keys with one time are a jump. The first of them moves a little back along its curve, and holds until the
        // last. The new times depend only on the old, so the curves of a vector keep the same ones.
        private static Key[] WithRisingTimes(List<Key> keys)
        {
            var rising = new List<Key>(keys.Count);
            for (int first = 0, last; first < keys.Count; first = last + 1)
            {
                Key key = keys[first];
                for (last = first; last + 1 < keys.Count && keys[last + 1].Time <= key.Time;) last++;
                if (last > first)
                {
                    float previous = rising.Count > 0 ? rising[^1].Time : 0;
                    float before = Math.Max(key.Time - Math.Max(JumpTime, key.Time / 1e6f), (previous + key.Time) / 2);
                    float rise = float.IsInfinity(key.InTangent) ? 0 : key.InTangent * (key.Time - before);
                    if (before > previous && before < key.Time)
                        rising.Add(new Key(before, key.Value - (first > 0 ? rise : 0), key.InTangent, Hold));
                    key = new Key(key.Time, keys[last].Value, Hold, keys[last].OutTangent);
                }
                rising.Add(key);
            }
            return rising.ToArray();
        }
    }
}
