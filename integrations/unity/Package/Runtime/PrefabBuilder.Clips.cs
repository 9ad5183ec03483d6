using System;
using IngotUnity.Planning;
using UnityEngine;

namespace IngotUnity
{
    // A player can give curves only to legacy clips. The editor's builder overrides this, for an Animator.
    internal partial class PrefabBuilder
    {
        protected static Type TypeOf(CurvePlan curve) => curve.Type switch
        {
            Animated.Transform => typeof(Transform),
            Animated.GameObject => typeof(GameObject),
            Animated.Renderer => typeof(SkinnedMeshRenderer),
            Animated.Camera => typeof(Camera),
            _ => typeof(Light)
        };

        protected static AnimationCurve MakeCurve(CurvePlan curve) =>
            new(Array.ConvertAll(curve.Keys, key => new Keyframe(key.Time, key.Value, key.InTangent, key.OutTangent)));

        protected virtual AnimationClip MakeClip(ClipPlan plan)
        {
            AnimationClip clip = Keep(new AnimationClip(), plan.Name);
            clip.legacy = true;
            clip.wrapMode = Plan.Options.LoopClips ? WrapMode.Loop : WrapMode.ClampForever;
            foreach (CurvePlan curve in plan.Curves)
                clip.SetCurve(curve.Path, TypeOf(curve), curve.ScriptProperty, MakeCurve(curve));
            return clip;
        }

        /// <summary>The first clip plays by itself.</summary>
        protected virtual void AddPlayer(GameObject root, AnimationClip[] clips)
        {
            Animation player = root.AddComponent<Animation>();
            foreach (AnimationClip clip in clips) player.AddClip(clip, clip.name);
            player.clip = clips[0];
        }
    }
}
