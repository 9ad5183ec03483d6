using System;
using System.Linq;
using System.Numerics;
using Ingot;

namespace IngotUnity.Planning
{
    internal sealed class RendererPlan
    {
        private float _leastWeight, _mostWeight = 1;

        public RendererPlan(MeshPlan mesh, float[] weights)
        {
            Mesh = mesh;
            ShapeWeights = Array.ConvertAll(weights, weight => weight * MeshPlan.FullWeight);
            foreach (float weight in ShapeWeights) AllowForWeight(weight);
        }

        public MeshPlan Mesh { get; }
        public float[] ShapeWeights { get; }
        public NodePlan[] Bones { get; set; } = Array.Empty<NodePlan>();
        public NodePlan? RootBone { get; set; }
        public Box SkinnedBounds { get; set; }

        /// <summary>Blend shapes need a SkinnedMeshRenderer too.</summary>
        public bool IsSkinned => Bones.Length > 0 || ShapeWeights.Length > 0;

        /// <summary>
        /// What a SkinnedMeshRenderer is culled by: in its root bone's space, or without one in its own.
        /// </summary>
        public Box Bounds => RootBone != null ? SkinnedBounds : Mesh.MorphedBounds(_leastWeight, _mostWeight);

        public void AllowForWeight(float weight)
        {
            _leastWeight = Math.Min(_leastWeight, weight / MeshPlan.FullWeight);
            _mostWeight = Math.Max(_mostWeight, weight / MeshPlan.FullWeight);
        }
    }

    /// <summary>Plans a renderer for each instance and level of detail.</summary>
    internal sealed class RendererPlanner
    {
        // A level takes over where its error is one pixel on a screen of this height.
        private const float ScreenHeight = 1080;

        private readonly ModelPlan _plan;
        private readonly Model _model;
        private readonly Hierarchy _hierarchy;
        private readonly MeshPlanner _meshes;
        private readonly bool[] _moves;
        private Box[]? _reach;

        public RendererPlanner(ModelPlan plan, Hierarchy hierarchy, MeshPlanner meshes)
        {
            (_plan, _model, _hierarchy, _meshes) = (plan, plan.Model, hierarchy, meshes);
            _moves = new bool[_model.NodeCount];
            foreach (Channel channel in _model.Clips.SelectMany(clip => clip.Channels))
            {
                if (channel.Property <= Property.NodeScale) _moves[channel.Object] = true;
            }
            for (uint i = 0; i < _moves.Length; i++)
                _moves[i] |= _model.Nodes[i].Parent != Model.None && _moves[_model.Nodes[i].Parent];
        }

        public void Run()
        {
            for (int i = 0; i < _model.InstanceCount; i++)
            {
                _plan.Cancellation.ThrowIfCancellationRequested();
                if (_model.Meshes[_model.Instances[i].Mesh].PrimitiveCount > 0) Place(i, _model.Instances[i]);
            }
        }

        private void Place(int index, Instance instance)
        {
            Mesh mesh = _model.Meshes[instance.Mesh];
            bool hasNode = instance.Node != Model.None;
            NodePlan place = hasNode
                ? _hierarchy.PlacesOf(instance.Node)[instance.Copy == Model.None ? 0 : instance.Copy]
                : new NodePlan(_plan, _hierarchy.Root, Names.ForObject(mesh.Name, $"Mesh{instance.Mesh}"));
            uint skin = mesh.Primitives.Any(each => each.InfluenceSetCount > 0) ? instance.Skin : Model.None;
            float[] weights = (hasNode ? _model.Nodes[instance.Node].Weights : mesh.Weights).ToArray();
            float[] heights = LodHeights(mesh);
            var levels = new (NodePlan, float)[heights.Length];
            for (int level = 0; level < levels.Length; level++)
            {
                NodePlan holder = level == 0 ? place : new NodePlan(_plan, place, $"{place.Name}_LOD{level}");
                holder.Renderer = new RendererPlan(_meshes.ForDrawing(instance.Mesh, skin, level), weights);
                if (skin != Model.None) Bind(holder.Renderer, place, index, instance);
                Hierarchy.Note(_hierarchy.Drawing, instance.Node, holder);
                levels[level] = (holder, heights[level]);
            }
            if (levels.Length > 1) place.Lods = levels;
        }

        /// <summary>Where each level gives way to the next. The last is never culled.</summary>
        private float[] LodHeights(Mesh mesh)
        {
            int count = (int)mesh.Primitives.Max(each => each.LodCount);
            if (count > ModelPlan.MostLods)
                _plan.Warnings.Add("unity-lods", mesh.Name,
                    "A LODGroup has eight levels, so the coarser ones are left out.");
            var heights = new float[Math.Min(count, ModelPlan.MostLods) + 1];
            Vector3 extent = mesh.Bounds.Max - (Vector3)mesh.Bounds.Min;
            float size = Math.Max(extent.X, Math.Max(extent.Y, extent.Z)), above = 1;
            for (int level = 0; level < heights.Length - 1; level++)
            {
                float error = mesh.Primitives.Where(each => each.LodCount > 0)
                    .Max(each => each.Lods[Math.Min(level, each.Lods.Count - 1)].Error);
                float height = error > 0 && size > 0 ? size / (error * ScreenHeight) : 1;
                heights[level] = above = Math.Min(height, 0.75f * above);
            }
            return heights;
        }

        private void Bind(RendererPlan renderer, NodePlan place, int index, Instance instance)
        {
            uint[] joints = _model.Skins[instance.Skin].Joints.ToArray();
            var bones = joints.Select(joint => _hierarchy[joint]!);
            renderer.Bones = (renderer.Mesh.HasRigidBone ? bones.Append(place) : bones).ToArray();

            uint anchor = Anchor(renderer.Mesh.HasRigidBone ? joints.Append(instance.Node).ToArray() : joints);
            Matrix4x4 world = anchor == Model.None ? Matrix4x4.Identity : _model.Nodes[anchor].World;
            Matrix4x4.Invert(world, out Matrix4x4 inverse);
            renderer.RootBone = _hierarchy[anchor];
            renderer.SkinnedBounds = Geometry.Transformed((_reach ??= Reach())[index], inverse);
            if (instance.Mirrored != world.GetDeterminant() < 0)
            {
                _plan.Warnings.Add("unity-skin-mirrored", place.Path,
                    "Its bones mirror it and its root bone does not, or the reverse, so it may be drawn inside out.");
            }
        }

        // The root bone: the lowest node above all bones that no clip moves. Bounds in its space hold for every clip,
        // so Unity need not skin the mesh in order to cull it.
        private uint Anchor(uint[] bones)
        {
            uint at = bones.Min(), last = bones.Max();
            while (at != Model.None &&
                (_model.Nodes[at].SubtreeEnd <= last || _moves[at] || !Matrix4x4.Invert(_model.Nodes[at].World, out _)))
            {
                at = _model.Nodes[at].Parent;
            }
            return at;
        }

        /// <summary>For each instance, the world box that holds it at rest and throughout all clips.</summary>
        private Box[] Reach()
        {
            Box[] boxes = Array.ConvertAll(_model.Instances.ToArray(), instance => instance.Bounds);
            foreach (Clip clip in _model.Clips.Where(_ => _plan.Options.Clips))
                boxes = boxes.Zip(_model.ClipBounds(clip, _plan.NewHost()), Geometry.Union).ToArray();
            return boxes;
        }
    }
}
