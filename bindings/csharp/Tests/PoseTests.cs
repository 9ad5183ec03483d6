using System;
using System.Linq;
using System.Numerics;
using static Ingot.Tests.Testing;

namespace Ingot.Tests
{
    internal static class PoseTests
    {
        public static void SamplingAndBlendingFollowTheKeys()
        {
            using Model model = Everything();
            using Pose pose = model.CreatePose(), rest = model.CreatePose();
            (Clip walk, uint body) = (model.Clips[0], model.FindNode("Body"));
            Channel weights = walk.Channels.Single(channel => channel.Property == Property.NodeWeights);
            float[] last = new float[2];
            weights.Sample(last, 9);
            Same(last, weights.Values[^2..].ToArray());

            pose.Sample(walk, 9);
            Same(pose.Weights(body).ToArray(), last);
            pose.Blend(rest, 1, new float[model.NodeCount]);
            Same(pose.Weights(body).ToArray(), last);
            rest.Add(pose, 1);
            Near(last[1], rest.Weights(body)[1]);
            rest.Reset();
            pose.Blend(rest, 0.5f);
            Near((last[0] + 0.5f) / 2, pose.Weights(body)[0]);
            pose.CopyFrom(rest);
            Same(pose.Weights(body).ToArray(), 0.5f, 0);
        }

        public static void DeformingFollowsWhatYouWrite()
        {
            using Model model = Everything();
            using Pose pose = model.CreatePose();
            int skinned = Array.FindIndex(model.Instances.ToArray(), instance => instance.Skin != Model.None);
            Vec3[] before = new Vec3[4], after = new Vec3[4], normals = new Vec3[4];
            pose.Deform(skinned, 0, before);
            pose.Transforms[0].Translation.X += 10;
            pose.Update(Matrix4x4.CreateTranslation(0, 20, 0));
            pose.Deform(skinned, 0, after, normals);
            Near(0, Vector3.Distance(before[2] + new Vector3(10, 20, 0), after[2]));
            Near(1, ((Vector3)normals[3]).Length());
            Equal((11f, 22f), (pose.World[0][12], pose.World[0][13]));
            Placement placement = pose.Place(skinned, 0);
            Equal((2, 2, true), (placement.Palette.Length, placement.Weights.Length, placement.Visible));
            Equal<Matrix4x4>(pose.Palette(0)[1], placement.Palette[1]);
            Near(-11, pose.ViewMatrix(model.FindNode("Eye"))[12]);
            Near(1 / MathF.Tan(0.5f), pose.Cameras[0].ProjectionMatrix(1, DepthRange.ZeroToOne)[5]);
        }

        public static void APosedModelBecomesOneMeshOrPoints()
        {
            using Model model = Everything();
            using Pose pose = model.CreatePose();
            pose.Update(Matrix4x4.CreateTranslation(0, 0, 50));
            using WorldMesh mesh = model.CreateWorldMesh(new() { Pose = pose, Uvs = true });
            Equal((24, mesh.Positions.Length, 0),
                (mesh.TriangleIndices.Length, mesh.Uvs.Length, mesh.Normals.Length));
            Equal(pose.ComputeBounds().Max.Z, mesh.Positions.ToArray().Max(position => position.Z));
            using SurfacePoints points = model.SampleSurface(10, seed: 1, new() { Pose = pose });
            Equal(10, points.Positions.ToArray().Count(position => position.Z > 40));
        }

        public static void WhatWouldCorruptMemoryThrows()
        {
            using Model model = Everything(), other = Everything();
            using Pose pose = model.CreatePose(), foreign = other.CreatePose();
            Action[] misuses =
            {
                () => pose.Sample(other.Clips[0], 0),
                () => pose.Blend(foreign, 1),
                () => pose.Blend(pose, 1, new float[1]),
                () => pose.Deform(0, 0, new Vec3[1]),
                () => pose.Deform(0, 0, new Vec3[9], new Vec3[1]),
                () => pose.Deform(0, 1, new Vec3[9]),
                () => pose.Place(99, 0),
                () => pose.Palette(Model.None),
                () => pose.RemoveRootMotion(model.Clips[0], new MotionRoot { Node = 99 }),
                () => model.Clips[0].Channels[0].Sample(default, 0),
                () => model.CreateWorldMesh(new() { Pose = foreign }),
                () => model.WriteObj(System.IO.Stream.Null, new() { Pose = foreign }),
            };
            foreach (Action misuse in misuses) Throws<ArgumentException>(misuse);
        }

        public static void BakedAndBoundClipsPlay()
        {
            using Model model = Everything(), library = Everything();
            using Pose pose = model.CreatePose();
            using BakedClip baked = model.Clips[0].Bake();
            using BoundClips bound = model.BindClips(new() { Model = library });
            library.Dispose();
            True(baked.Clip.Channels.All(channel => channel.Interpolation != Interpolation.CubicSpline), "no spline");
            uint knee = model.FindNode("Knée");
            Vector3 KneeIn(Clip clip, double time)
            {
                pose.Sample(clip, time);
                return pose.Transforms[(int)knee].Translation;
            }
            Vector3 expected = KneeIn(model.Clips[0], 0.7);
            True(expected != Vector3.Zero, "motion");
            Near(0, Vector3.Distance(expected, KneeIn(baked.Clip, 0.7)));
            Equal(expected, KneeIn(bound.Clips[0], 0.7));

            var root = new MotionRoot { Node = knee, Vertical = true, NoTurn = true };
            Vector3 travel = model.RootMotion(model.Clips[0], root, 0, 0.7, Playback.Clamp).Translation;
            Near(0, Vector3.Distance(expected - KneeIn(model.Clips[0], 0), travel));
            Same(model.Skeleton(0).Select(joint => joint.Node), 0u, knee);
            Equal(model.Instances[0].Bounds.Max.X, MathF.Round(model.ClipBounds(model.Clips[0])[0].Max.X));
        }

        public static void AFrameAllocatesNothing()
        {
            using Model model = Everything();
            using Pose pose = model.CreatePose(), other = model.CreatePose();
            var positions = new Vec3[64];
            long Frame()
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                pose.Sample(model.Clips[0], 0.3, Playback.Loop);
                pose.Blend(other, 0.5f);
                pose.Update();
                pose.Deform(0, 0, positions);
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Frame();
            Equal(0, Frame());
        }

        private static void Near(float expected, float found) =>
            True(Math.Abs(expected - found) < 1e-3f, $"about {expected}, but found {found}");
    }
}
