#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public enum WrapMode { Default = 0, Loop = 2, ClampForever = 8 }

    public struct Keyframe
    {
        public Keyframe(float time, float value, float inTangent, float outTangent) =>
            (this.time, this.value, this.inTangent, this.outTangent) = (time, value, inTangent, outTangent);

        public float time { get; set; }
        public float value { get; set; }
        public float inTangent { get; set; }
        public float outTangent { get; set; }
    }

    public class AnimationCurve
    {
        public AnimationCurve(params Keyframe[] keys)
        {
            for (int i = 0; i < keys.Length; i++)
            {
                Rules.Require(i == 0 ? keys[i].time >= 0 : keys[i].time > keys[i - 1].time, "key times rise from 0");
                Rules.Require(
                    float.IsFinite(keys[i].value) && !float.IsNaN(keys[i].inTangent) &&
                    !float.IsNaN(keys[i].outTangent),
                    "keys hold numbers");
            }
            this.keys = keys;
        }

        public Keyframe[] keys { get; }

        /// <summary>A Hermite curve, which holds its value where either tangent is infinite.</summary>
        public float Evaluate(float time)
        {
            int next = Array.FindIndex(keys, key => key.time > time);
            if (next <= 0) return keys[next == 0 ? 0 : keys.Length - 1].value;
            Keyframe from = keys[next - 1], to = keys[next];
            if (float.IsInfinity(from.outTangent) || float.IsInfinity(to.inTangent)) return from.value;
            double span = to.time - from.time, t = (time - from.time) / span, s = 1 - t;
            return (float)(s * s * ((1 + 2 * t) * from.value + t * span * from.outTangent) +
                           t * t * ((1 + 2 * s) * to.value - s * span * to.inTangent));
        }
    }

    public class Motion : Object { }

    public sealed class AnimationClip : Motion
    {
        public bool legacy { get; set; }
        public WrapMode wrapMode { get; set; }
        internal bool Loops { get; set; }
        internal Dictionary<(string Path, Type Type, string Property), AnimationCurve> Curves { get; } = new();

        public void SetCurve(string relativePath, Type type, string propertyName, AnimationCurve curve)
        {
            Rules.OnMainThread();
            Rules.Require(legacy || Rules.InEditor, "in a player, only a legacy clip takes curves");
            // The scripting names of a Transform's properties stand for the serialized ones.
            if (propertyName.StartsWith("local", StringComparison.Ordinal)) propertyName = "m_L" + propertyName[1..];
            Curves[(relativePath, type, propertyName)] = curve;
        }

        public void SampleAnimation(GameObject go, float time)
        {
            foreach (var ((path, type, property), curve) in Curves)
            {
                var target = go.transform.Find(path)?.gameObject;
                Rules.Require(target != null, $"the path {path} leads to an object");
                object bound = type == typeof(GameObject) ? target : target.Components.Find(type.IsInstanceOfType);
                if (bound is Transform transform) Move(transform, path, property, time);
                else Set(bound, property, curve.Evaluate(time));
            }
        }

        // Unity makes one curve of a vector's components, so all must be there, with the same times.
        private void Move(Transform transform, string path, string property, float time)
        {
            string vector = property[..^2];
            var times = Curves[(path, typeof(Transform), property)].keys.Select(key => key.time);
            float Part(char letter)
            {
                var curve = Curves[(path, typeof(Transform), $"{vector}.{letter}")];
                Rules.Require(curve.keys.Select(key => key.time).SequenceEqual(times), "components share their times");
                return curve.Evaluate(time);
            }
            if (vector == "m_LocalPosition") transform.localPosition = new(Part('x'), Part('y'), Part('z'));
            else if (vector == "m_LocalScale") transform.localScale = new(Part('x'), Part('y'), Part('z'));
            else if (vector == "m_LocalRotation")
                transform.localRotation = new(Part('x'), Part('y'), Part('z'), Part('w'));
            else throw new BrokenRule($"a Transform has no {property}");
        }

        private static void Set(object bound, string property, float value)
        {
            switch (bound, property)
            {
                case (GameObject whole, "m_IsActive"): whole.SetActive(value != 0); break;
                case (SkinnedMeshRenderer renderer, _):
                    int shape = renderer.sharedMesh.Shapes.FindIndex(each => "blendShape." + each.Name == property);
                    renderer.SetBlendShapeWeight(shape, value);
                    break;
                case (Camera camera, "field of view"): camera.fieldOfView = value; break;
                case (Camera camera, "orthographic size"): camera.orthographicSize = value; break;
                case (Camera camera, "near clip plane"): camera.nearClipPlane = value; break;
                case (Camera camera, "far clip plane"): camera.farClipPlane = value; break;
                case (Light light, "m_Intensity"): light.intensity = value; break;
                case (Light light, "m_Range"): light.range = value; break;
                case (Light light, "m_SpotAngle"): light.spotAngle = value; break;
                case (Light light, "m_InnerSpotAngle"): light.innerSpotAngle = value; break;
                case (Light light, "m_Color.r"): light.color = new(value, light.color.g, light.color.b, 1); break;
                case (Light light, "m_Color.g"): light.color = new(light.color.r, value, light.color.b, 1); break;
                case (Light light, "m_Color.b"): light.color = new(light.color.r, light.color.g, value, 1); break;
                default: throw new BrokenRule($"the curve {property} binds to nothing");
            }
        }
    }

    public sealed class Animation : Behaviour
    {
        public AnimationClip clip { get; set; }
        internal Dictionary<string, AnimationClip> Clips { get; } = new();

        public void AddClip(AnimationClip clip, string newName)
        {
            Rules.Require(clip.legacy, "an Animation plays legacy clips");
            Rules.Require(Clips.TryAdd(newName, clip), "a clip of the same name would be replaced");
        }
    }

    public class RuntimeAnimatorController : Object { }

    public class Animator : Behaviour
    {
        public RuntimeAnimatorController runtimeAnimatorController { get; set; }
    }
}
