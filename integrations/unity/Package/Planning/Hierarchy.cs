using System.Collections.Generic;
using System.Linq;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>Plans an object for each node of the scene, and finds those objects for the other planners.</summary>
    internal sealed class Hierarchy
    {
        private readonly ModelPlan _plan;
        private readonly NodePlan?[] _nodes;
        private readonly Dictionary<uint, NodePlan[]> _copies = new();

        public Hierarchy(ModelPlan plan)
        {
            _plan = plan;
            Model model = plan.Model;
            _nodes = new NodePlan?[model.NodeCount];
            Root = new NodePlan(plan, null, plan.Name);
            bool[] needed = NeededNodes(model);
            for (uint i = 0; i < needed.Length; i++)
            {
                if (needed[i]) _nodes[i] = AddNode(i, model.Nodes[i]);
            }
            // The file's nodes have their names by now, so nothing that is added takes one from them.
            foreach (Instancing each in model.Instancings.Where(each => model.Nodes[each.Node].InScene))
                AddCopies(each);
            for (uint i = 0; i < needed.Length; i++) AddCameraAndLight(i, model.Nodes[i]);
        }

        public NodePlan Root { get; }
        public Dictionary<uint, List<NodePlan>> ByCamera { get; } = new();
        public Dictionary<uint, List<NodePlan>> ByLight { get; } = new();

        /// <summary>By the file's node: the objects that draw its mesh, at any level of detail.</summary>
        public Dictionary<uint, List<NodePlan>> Drawing { get; } = new();

        /// <summary>Null for a node that the prefab lacks.</summary>
        public NodePlan? this[uint node] => node == Model.None ? Root : _nodes[node];

        /// <summary>
        /// Where a node's mesh stands: on its own object, or under GPU instancing on one for each copy.
        /// </summary>
        public NodePlan[] PlacesOf(uint node) =>
            _copies.TryGetValue(node, out NodePlan[]? copies) ? copies : new[] { this[node]! };

        public static void Note(Dictionary<uint, List<NodePlan>> users, uint used, NodePlan user)
        {
            if (!users.TryGetValue(used, out List<NodePlan>? list)) users[used] = list = new();
            list.Add(user);
        }

        public NodePlan AddChild(NodePlan parent, string name, Mat4 matrix)
        {
            bool isExact = Geometry.Decompose(matrix, out Transform parts);
            var child = new NodePlan(_plan, parent, name) { Transform = parts };
            if (!isExact) WarnOfShear(child);
            return child;
        }

        // A skin's joints may lie outside the scene.
        private static bool[] NeededNodes(Model model)
        {
            bool[] needed = model.Nodes.Select(node => node.InScene).ToArray();
            foreach (Group group in model.Groups)
            {
                if (group.Skin == Model.None) continue;
                foreach (uint joint in model.Skins[group.Skin].Joints)
                {
                    for (uint at = joint; at != Model.None && !needed[at]; at = model.Nodes[at].Parent)
                        needed[at] = true;
                }
            }
            return needed;
        }

        private NodePlan AddNode(uint index, Node node)
        {
            string name = node.Name == "" && node.Mesh != Model.None ? _plan.Model.Meshes[node.Mesh].Name : node.Name;
            var added = new NodePlan(_plan, this[node.Parent], Names.ForObject(name, $"Node{node.SourceIndex}"))
            {
                Transform = node.Transform,
                IsActive = node.Visible,
                Source = index
            };
            if (node.Sheared) WarnOfShear(added);
            return added;
        }

        private void AddCopies(Instancing instancing)
        {
            NodePlan parent = this[instancing.Node]!;
            NodePlan[] copies = _copies[instancing.Node] = new NodePlan[instancing.Count];
            for (int i = 0; i < copies.Length; i++) copies[i] = AddChild(parent, $"Copy{i}", instancing.Matrices[i]);
        }

        private void AddCameraAndLight(uint index, Node node)
        {
            if (!node.InScene) return;
            if (node.Camera != Model.None && _plan.Options.Cameras)
            {
                NodePlan holder = AddFacingBack(index, "Camera");
                holder.Camera = new CameraPlan(_plan.Model.Cameras[node.Camera]);
                Note(ByCamera, node.Camera, holder);
            }
            if (node.Light != Model.None && _plan.Options.Lights)
            {
                NodePlan holder = AddFacingBack(index, "Light");
                holder.Light = new LightPlan(_plan.Model.Lights[node.Light], _plan.Target.Pipeline);
                Note(ByLight, node.Light, holder);
            }
        }

        // glTF's cameras and lights point along -Z and Unity's along +Z. A child takes the half turn, so that the node
        // keeps its own rotation, its keys and its other children.
        private NodePlan AddFacingBack(uint node, string name) => new(_plan, this[node], name)
        {
            Transform = new Transform { Rotation = new Quat(0, 1, 0, 0), Scale = new Vec3(1, 1, 1) }
        };

        private void WarnOfShear(NodePlan node) => _plan.Warnings.Add(
            "unity-shear", node.Path, "A Transform cannot shear, so this one only approximates the file's matrix.");
    }
}
