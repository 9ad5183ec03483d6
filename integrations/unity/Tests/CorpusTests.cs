#nullable disable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using static Ingot.Tests.Testing;
using Model = Ingot.Model;

namespace IngotUnity.Tests
{
    public static class CorpusTests
    {
        public static void TheFixturesGiveTheExportedGeometry() =>
            CheckFolder(Path.GetDirectoryName(Fixture("level.glb")));

        public static void RealModelsGiveTheExportedGeometry()
        {
            string real = Path.GetFullPath(Path.Combine(Root, "../shared/corpus/real"));
            if (!Directory.Exists(real)) Console.WriteLine($"Skipped: there is no {real}.");
            else if (Type.GetType("Mono.Runtime") != null) Console.WriteLine("Skipped: the corpus runs only on .NET.");
            else CheckFolder(real);
        }

        private static void CheckFolder(string folder)
        {
            FileUtil.Packages["Packages/models"] = folder;
            var outcomes = new List<string>();
            var failures = new List<string>();
            foreach (string file in Directory.EnumerateFiles(folder, "*", SearchOption.AllDirectories)
                .Where(file => Path.GetExtension(file) is ".gltf" or ".glb" or ".vrm")
                    .OrderBy(file => file, StringComparer.Ordinal))
            {
                try
                {
                    outcomes.Add(Check(file, $"Packages/models{file[folder.Length..]}"));
                }
                catch (Exception failure)
                {
                    failures.Add($"\n  {file}: {failure.Message}");
                }
            }
            Console.WriteLine($"{Path.GetFileName(folder)}: " +
                string.Join(", ", outcomes.GroupBy(each => each).Select(same => $"{same.Count()} {same.Key}")));
            Same(failures);
            True(outcomes.Contains("equal at rest and in clips"), "a model with clips");
        }

        private static string Check(string file, string asset)
        {
            using var project = new TestProject();
            project.TryImport(asset, new ImportOptions { MaxTextureSize = 16 });
            Export atRest = Export.Of(file);
            Equal(atRest == null, project.Result.Errors.Count > 0,
                $"{project.Result.Errors.FirstOrDefault()} refused:");
            if (atRest == null) return "refused by both";
            var root = (GameObject)project.Result.mainObject;
            using var model =
                Model.Load(file, new Ingot.LoadOptions { Space = Ingot.Space.FromEngine("unity"), SkipImages = true });
            // The first UV channel is then not the first set as it is. MaterialTests has those cases.
            bool withUvs = model.Materials.All(each =>
                each.Slots.ToArray().All(slot => slot is { UvSet: 0, Rotation: 0 }));
            string difference = atRest.Difference(Drawing.Of(root), withUvs) ??
                CheckClips(file, model, project, withUvs);
            if (difference == null) return model.ClipCount > 0 ? "equal at rest and in clips" : "equal at rest";
            string reason = project.UnityWarnings.FirstOrDefault(code =>
                code is "unity-shear" or "unity-skin-mirrored");
            return reason != null ? $"different, with {reason}" : throw new InvalidOperationException(difference);
        }

        // The first clip is held to the export. For the others, each node's place is held to ingot's pose.
        private static string CheckClips(string file, Model model, TestProject project, bool withUvs)
        {
            var root = (GameObject)project.Result.mainObject;
            AnimationClip[] clips = project.Assets<AnimationClip>();
            Equal((int)model.ClipCount, clips.Length, "clips:");
            var rest = TestProject.All<Transform>(root)
                .Select(t => (t, t.localPosition, t.localRotation, t.localScale)).ToArray();
            using Ingot.Pose pose = model.CreatePose();
            for (int i = 0; i < clips.Length; i++)
            {
                Ingot.Clip source = model.Clips[i];
                float time = source.Start + 0.437f * (source.End - source.Start);
                foreach (var (t, position, rotation, scale) in rest)
                    (t.localPosition, t.localRotation, t.localScale) = (position, rotation, scale);
                clips[i].SampleAnimation(root, time - source.Start);
                pose.Sample(source, time);
                pose.Update();
                string difference = i == 0
                    ? Export.Of(file, i, time).Difference(Drawing.Of(root), withUvs)
                    : PlaceDifference(pose, rest.Select(each => each.t.World).ToList());
                if (difference != null) return $"clip {i}: {difference}";
            }
            return null;
        }

        private static string PlaceDifference(Ingot.Pose pose, List<System.Numerics.Matrix4x4> worlds)
        {
            var probe = new System.Numerics.Vector3(0.3f, 0.5f, 0.7f);
            var places = worlds.ConvertAll(world => System.Numerics.Vector3.Transform(probe, world));
            float tolerance = 2e-4f * places.Max(place => place.Length());
            for (int node = 0; node < pose.Model.NodeCount; node++)
            {
                var expected = System.Numerics.Vector3.Transform(probe, pose.World[node]);
                if (pose.Model.Nodes[node].InScene && !places.Exists(place => (place - expected).Length() <= tolerance))
                    return $"no object is placed like node {node}";
            }
            return null;
        }
    }
}
