// Sampling, blending and deforming. The calls of a frame allocate nothing.
using System;
using Ingot.Native;

namespace Ingot
{
    public sealed unsafe partial class Model
    {
        /// <summary>A pose at rest and up to date. One thread at a time may change it.</summary>
        public Pose CreatePose()
        {
            using var call = new Call();
            ingot_pose* it = Api.ingot_pose_create(call.Use(this)._it, null, call.Error);
            return call.Finish(it == null ? null : new Pose(it, this) { Subject = this });
        }
    }

    public sealed unsafe partial class Pose
    {
        public Model Model => Subject!;

        /// <summary>A node's morph weights, which you may change.</summary>
        public Span<float> Weights(long node)
        {
            uint index = Memory.Index(node, Raw->model->node_count);
            return Memory.Span<float>(_it->weights[index], Node.TargetCount(_it->model, &_it->model->nodes[index]));
        }

        /// <summary>For each joint of a skin, its world matrix times its inverse bind matrix.</summary>
        public ReadOnlySpan<Mat4> Palette(long skin)
        {
            uint index = Memory.Index(skin, Raw->model->skin_count);
            return Memory.Span<Mat4>(_it->palettes[index], _it->model->skins[index].joint_count);
        }

        /// <summary>Back to rest.</summary>
        public void Reset() => Api.ingot_pose_reset(Raw);

        public void CopyFrom(Pose source) => Api.ingot_pose_copy(Raw, Sibling(source, nameof(source)));

        /// <summary>Sets the pose to a clip at a time in seconds. What the clip does not move is at rest.</summary>
        public void Sample(Clip clip, double time, Playback playback = Playback.Clamp) =>
            Api.ingot_pose_sample(Raw, clip.For(Model), time, playback);

        /// <summary>The same, but what the clip does not move stays as it is.</summary>
        public void Overlay(Clip clip, double time, Playback playback = Playback.Clamp) =>
            Api.ingot_pose_overlay(Raw, clip.For(Model), time, playback);

        /// <summary>Moves towards another pose. A mask has a factor of the weight for each node.</summary>
        public void Blend(Pose target, float weight, ReadOnlySpan<float> mask = default)
        {
            CheckMask(mask);
            fixed (float* factors = mask) Api.ingot_pose_blend(Raw, Sibling(target, nameof(target)), weight, factors);
        }

        /// <summary>Adds a part of the difference from `reference`, by default the rest pose, to `layer`.</summary>
        public void Add(Pose layer, float weight, Pose? reference = null, ReadOnlySpan<float> mask = default)
        {
            CheckMask(mask);
            ingot_pose* from = reference == null ? null : Sibling(reference, nameof(reference));
            fixed (float* factors = mask) Api.ingot_pose_add(Raw, Sibling(layer, nameof(layer)), from, weight, factors);
        }

        /// <summary>Takes the character's motion out of a pose that was just sampled from the clip.</summary>
        public void RemoveRootMotion(Clip clip, MotionRoot root)
        {
            Memory.Index(root.Node, Raw->model->node_count);
            Api.ingot_pose_remove_root_motion(_it, clip.For(Model), &root);
        }

        /// <summary>Derives World, Shown and the palettes, which the members below read.</summary>
        public void Update() => Api.ingot_pose_update(Raw, null);

        /// <summary>The same, with an affine matrix that places the whole model.</summary>
        public void Update(Mat4 root) => Api.ingot_pose_update(Raw, &root);

        /// <summary>
        /// What is needed to draw a primitive, by its index in the mesh, of one of the model's instances.
        /// </summary>
        public Placement Place(long instance, long primitive)
        {
            ingot_placement it =
                Api.ingot_pose_placement(Raw, (uint)instance, Find(instance, primitive, out Instance of));
            return new Placement(it, it.palette == null ? 0 : _it->model->skins[of.Skin].joint_count,
                _it->model->meshes[of.Mesh].target_count);
        }

        /// <summary>Morphs, skins and places that primitive's vertices. An empty span is left out.</summary>
        public void Deform(long instance, long primitive, Span<Vec3> positions, Span<Vec3> normals = default,
            Span<Vec4> tangents = default)
        {
            ingot_primitive* source = Find(instance, primitive, out _);
            Memory.CheckRoom(positions.Length, source->vertex_count, nameof(positions));
            if (!normals.IsEmpty) Memory.CheckRoom(normals.Length, source->vertex_count, nameof(normals));
            if (!tangents.IsEmpty) Memory.CheckRoom(tangents.Length, source->vertex_count, nameof(tangents));
            ingot_placement placement = Api.ingot_pose_placement(_it, (uint)instance, source);
            fixed (Vec3* p = positions, n = normals)
            fixed (Vec4* t = tangents)
            {
                var deformed = new ingot_vertices { positions = p, normals = n, tangents = t };
                Api.ingot_deform(&deformed, source, &placement);
            }
        }

        /// <summary>The exact world box of all visible instances. It deforms every vertex.</summary>
        public Box ComputeBounds() => Api.ingot_pose_bounds(Raw);

        /// <summary>From world space to that of the camera on a node.</summary>
        public Mat4 ViewMatrix(long node) =>
            Api.ingot_pose_view_matrix(Raw, Memory.Index(node, _it->model->node_count));

        private ingot_pose* Sibling(Pose other, string name)
        {
            other.CheckIsOf(Model, name);
            return other._it;
        }

        private void CheckMask(ReadOnlySpan<float> mask)
        {
            if (!mask.IsEmpty) Memory.CheckRoom(mask.Length, Raw->model->node_count, nameof(mask));
        }

        private ingot_primitive* Find(long instance, long primitive, out Instance of)
        {
            of = Raw->model->instances[Memory.Index(instance, _it->model->instance_count)];
            ingot_mesh* mesh = &_it->model->meshes[of.Mesh];
            return &mesh->primitives[Memory.Index(primitive, mesh->primitive_count)];
        }
    }

    /// <summary>All that is needed to draw one primitive of one instance. Its spans point into the pose.</summary>
    public readonly unsafe ref struct Placement
    {
        internal Placement(ingot_placement it, uint jointCount, uint targetCount)
        {
            World = it.world;
            Palette = Memory.Span<Mat4>(it.palette, jointCount);
            Weights = Memory.Span<float>(it.weights, targetCount);
            Mirrored = it.mirrored != 0;
            Visible = it.visible != 0;
        }

        /// <summary>Applied last. The identity where there is a palette, which is in world space.</summary>
        public Mat4 World { get; }

        /// <summary>Empty unless the primitive is skinned.</summary>
        public ReadOnlySpan<Mat4> Palette { get; }

        /// <summary>One for each morph target; empty means all zero.</summary>
        public ReadOnlySpan<float> Weights { get; }

        /// <summary>Its triangles face the other way: swap the front face.</summary>
        public bool Mirrored { get; }

        public bool Visible { get; }
    }

    public readonly unsafe partial struct Camera
    {
        /// <summary>
        /// From view space to clip space. The ratio, width over height, serves where the camera has none.
        /// </summary>
        public Mat4 ProjectionMatrix(float viewportAspectRatio, DepthRange depth) =>
            Api.ingot_camera_projection(Raw, viewportAspectRatio, depth);
    }
}
