#nullable disable
using System;
using System.Linq;
using UnityEditor.Animations;
using UnityEngine;
using static Ingot.Tests.Testing;
using static IngotUnity.Tests.TestProject;

namespace IngotUnity.Tests
{
    public static class CurveTests
    {
        // Random keys turn by up to half a turn each and change their quaternions' signs. Two share a time: a jump.
        public static void EveryInterpolationFollowsIngotBetweenItsKeys()
        {
            using var project = new TestProject();
            var random = new System.Random(7);
            var document = new Document();
            document.Add("nodes", "'name':'Moved'");
            float[] times = { 10, 10.25f, 11, 11, 11.5f, 14, 14.125f };
            foreach (string interpolation in new[] { "LINEAR", "STEP", "CUBICSPLINE" })
            {
                foreach (var (path, width) in new[] { ("translation", 3), ("rotation", 4), ("scale", 3) })
                {
                    int count = times.Length * width * (interpolation == "CUBICSPLINE" ? 3 : 1);
                    float[] values = Enumerable.Range(0, count).Select(_ => 2 * (float)random.NextDouble() - 1)
                        .ToArray();
                    document.AddClip(path, interpolation, times, $"VEC{width}", values);
                }
            }
            GameObject root = project.Import(document);
            Transform moved = root.transform.Find("Moved");
            using var model = Ingot.Model.Load(
                project.Result.assetPath, new Ingot.LoadOptions { Space = Ingot.Space.FromEngine("unity") });
            AnimationClip[] clips = project.Assets<AnimationClip>();
            Equal(9, clips.Length);
            float[] value = new float[4];
            for (int i = 0; i < clips.Length; i++)
            {
                // A spline's last piece before the jump is cut short, and keeps its tangent.
                double tolerance = model.Clips[i].Channels[0].Interpolation == Ingot.Interpolation.CubicSpline
                    ? 1e-3
                    : 1e-4;
                for (float time = 0; time < 4.5f; time += 1f / 128)
                {
                    clips[i].SampleAnimation(root, time);
                    model.Clips[i].Channels[0].Sample(value, 10 + time);
                    if (i % 3 != 1)
                    {
                        Vector3 vector = i % 3 == 0 ? moved.localPosition : moved.localScale;
                        Near(vector.Numeric, value[0], value[1], value[2], tolerance);
                        continue;
                    }
                    var expected = new System.Numerics.Quaternion(value[0], value[1], value[2], value[3]);
                    var found = moved.localRotation.Numeric;
                    Near(0, 2 * Math.Min((found - expected).Length(), (found + expected).Length()), tolerance);
                }
            }
        }

        public static void PointersMoveCamerasLightsAndVisibility()
        {
            using var project = new TestProject();
            var document = new Document { Extensions = "'KHR_lights_punctual':{'lights':[{'type':'spot','spot':{}}]}" };
            document.Add("cameras", "'type':'perspective','perspective':{'yfov':1,'znear':0.1}");
            document.Add("nodes",
                "'name':'Rig','camera':0,'extensions':{'KHR_lights_punctual':{'light':0},'KHR_node_visibility':{}}");
            document.AddSurface("");
            float[] times = { 0, 2 };
            const string light = "/extensions/KHR_lights_punctual/lights/0";
            document.AddClip("/cameras/0/perspective/yfov", "LINEAR", times, "SCALAR", 0.5f, 1.5f);
            document.AddClip($"{light}/intensity", "LINEAR", times, "SCALAR", 0, 2 * MathF.PI);
            document.AddClip($"{light}/spot/outerConeAngle", "LINEAR", times, "SCALAR", 0.25f, 0.75f);
            document.AddClip($"{light}/color", "STEP", times, "VEC3", 1, 0.2140411f, 0, 0, 0, 0);
            document.AddClip("/nodes/0/extensions/KHR_node_visibility/visible", "STEP", new[] { 0, 0.5f }, "SCALAR", 1,
                0);
            document.AddClip("/materials/0/alphaCutoff", "LINEAR", times, "SCALAR", 0, 1);
            GameObject root = project.Import(document);
            foreach (AnimationClip clip in project.Assets<AnimationClip>()) clip.SampleAnimation(root, 1);
            Near(180 / Math.PI, At<Camera>(root, "Rig/Camera").fieldOfView, 1e-3);
            Light lamp = At<Light>(root, "Rig/Light");
            Near(1, lamp.intensity);
            Near(180 / Math.PI, lamp.spotAngle, 1e-3);
            Near(new(lamp.color.r, lamp.color.g, lamp.color.b), 1, 0.5f, 0);
            True(!root.transform.Find("Rig").gameObject.activeSelf, "the rig is hidden");
            Same(project.UnityWarnings, "unity-channel");
        }

        public static void AControllerPlaysEachClipInAStateOfItsName()
        {
            using var project = new TestProject();
            var document = new Document();
            document.Add("nodes", "");
            for (int i = 0; i < 2; i++) document.AddClip("scale", "STEP", new[] { 0f }, "VEC3", 1, 2, 3);
            System.IO.File.WriteAllText("Assets/twice.gltf",
                document.ToString().Replace("\"channels", "\"name\":\"Run.001\",\"channels"));
            var controller = (AnimatorController)project.Import("Assets/twice.gltf").GetComponent<Animator>()
                .runtimeAnimatorController;
            Same(controller.layers[0].stateMachine.States.Select(state => $"{state.name} {state.motion.name}"),
                "Run_001 Run_001", "Run_001_1 Run_001_1");
            True(project.Assets<AnimationClip>().All(clip => clip.Loops && !clip.legacy),
                "looping clips for an Animator");
        }
    }
}
