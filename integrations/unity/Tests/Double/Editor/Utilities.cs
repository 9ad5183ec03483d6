#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace UnityEditor
{
    public enum BuildTarget { iOS = 9, Android = 13, StandaloneLinux64 = 24, tvOS = 37 }

    public enum BuildTargetGroup { Standalone = 1, iOS = 4, Android = 7 }

    public enum NormalMapEncoding { XYZ, DXT5nm }

    public enum TextureCompressionQuality { Normal = 50 }

    public static class EditorUserBuildSettings
    {
        public static BuildTarget activeBuildTarget { get; internal set; } = BuildTarget.StandaloneLinux64;
    }

    public static class BuildPipeline
    {
        public static BuildTargetGroup GetBuildTargetGroup(BuildTarget platform) =>
            platform == BuildTarget.Android ? BuildTargetGroup.Android : BuildTargetGroup.Standalone;
    }

    public static class PlayerSettings
    {
        public static NormalMapEncoding GetNormalMapEncoding(Build.NamedBuildTarget buildTarget) =>
            buildTarget.Group == BuildTargetGroup.Standalone ? NormalMapEncoding.DXT5nm : NormalMapEncoding.XYZ;
    }

    public static class EditorUtility
    {
        public static void CompressTexture(Texture2D texture, TextureFormat format, TextureCompressionQuality quality)
        {
            _ = quality;
            Rules.Require(texture.isReadable, "a texture is compressed while it is readable");
            Rules.Require(texture.width % 4 == 0 && texture.height % 4 == 0, "its sides are multiples of four");
            texture.format = format;
        }
    }

    public struct EditorCurveBinding
    {
        public string path, propertyName;

        public Type type { get; set; }

        public static EditorCurveBinding FloatCurve(string inPath, Type inType, string inPropertyName) =>
            new() { path = inPath, type = inType, propertyName = inPropertyName };
    }

    public class AnimationClipSettings
    {
        public bool loopTime;
    }

    public static class AnimationUtility
    {
        public static void SetEditorCurves(AnimationClip clip, EditorCurveBinding[] bindings, AnimationCurve[] curves)
        {
            Rules.Require(bindings.Length == curves.Length, "each binding has a curve");
            for (int i = 0; i < curves.Length; i++)
                clip.Curves[(bindings[i].path, bindings[i].type, bindings[i].propertyName)] = curves[i];
        }

        public static AnimationClipSettings GetAnimationClipSettings(AnimationClip clip) =>
            new() { loopTime = clip.Loops };

        public static void SetAnimationClipSettings(AnimationClip clip, AnimationClipSettings srcClipInfo) =>
            clip.Loops = srcClipInfo.loopTime;
    }
}

namespace UnityEditor.Build
{
    public struct NamedBuildTarget
    {
        internal BuildTargetGroup Group;

        public static NamedBuildTarget FromBuildTargetGroup(BuildTargetGroup buildTargetGroup) =>
            new() { Group = buildTargetGroup };
    }
}

namespace UnityEditor.Animations
{
    public sealed class AnimatorState : UnityEngine.Object
    {
        public Motion motion { get; set; }
    }

    public sealed class AnimatorStateMachine : UnityEngine.Object
    {
        internal List<AnimatorState> States { get; } = new();

        public AnimatorState AddState(string name)
        {
            Rules.Require(name.IndexOfAny(new[] { '.', '/' }) < 0, "a state's name has no dot and no slash");
            States.Add(new AnimatorState { name = name });
            return States[^1];
        }
    }

    public sealed class AnimatorControllerLayer
    {
        public AnimatorStateMachine stateMachine { get; set; }
    }

    public sealed class AnimatorController : RuntimeAnimatorController
    {
        public AnimatorControllerLayer[] layers { get; set; } = Array.Empty<AnimatorControllerLayer>();

        public void AddLayer(string name) =>
            layers = layers.Append(new() { stateMachine = new AnimatorStateMachine { name = name } }).ToArray();
    }
}
