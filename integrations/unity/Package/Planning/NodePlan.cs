using System;
using System.Collections.Generic;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>One GameObject and its components.</summary>
    internal sealed class NodePlan
    {
        private Names? _childNames;
        private string? _path;

        /// <summary>Adds it to the plan, under a name that no sibling has.</summary>
        public NodePlan(ModelPlan plan, NodePlan? parent, string name)
        {
            (Parent, Index) = (parent, plan.Nodes.Count);
            Name = parent == null ? name : (parent._childNames ??= new Names()).Take(name);
            plan.Nodes.Add(this);
        }

        public NodePlan? Parent { get; }
        public int Index { get; }
        public string Name { get; }

        /// <summary>From the root, as a curve binds to it.</summary>
        public string Path => _path ??= Parent == null ? "" : Parent.Parent == null ? Name : $"{Parent.Path}/{Name}";

        public Transform Transform { get; set; } = Geometry.Identity;
        public bool IsActive { get; set; } = true;
        public bool IsWalkable { get; set; }

        /// <summary>The file's node, or Model.None for the root and the objects that the plan adds.</summary>
        public uint Source { get; set; } = Model.None;
        public RendererPlan? Renderer { get; set; }

        /// <summary>
        /// For a LODGroup: each level's object, and the share of the screen's height down to which it shows.
        /// </summary>
        public (NodePlan Node, float Height)[] Lods { get; set; } = Array.Empty<(NodePlan, float)>();
        public CameraPlan? Camera { get; set; }
        public LightPlan? Light { get; set; }
        public List<ColliderPlan> Colliders { get; } = new();
    }
}
