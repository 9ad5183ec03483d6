using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>A box, sphere or capsule; or a MeshCollider, if it has a mesh or a hull.</summary>
    internal sealed class ColliderPlan
    {
        public ColliderPlan(Collider shape) => Shape = shape;

        public Collider Shape { get; }
        public MeshPlan? Mesh { get; set; }
        public Hull? Hull { get; set; }

        /// <summary>Unity has no concave triggers.</summary>
        public bool IsConvex => Shape.Type != ShapeType.Mesh || Shape.Trigger;
        public Vec3 BoxSize => 2 * (Vector3)Shape.HalfExtents;
        public float CapsuleHeight => 2 * (Shape.HalfHeight + Shape.Radius);
    }

    /// <summary>Plans the colliders and the marks for the NavMesh.</summary>
    internal sealed class ColliderPlanner
    {
        private readonly ModelPlan _plan;
        private readonly Hierarchy _hierarchy;
        private readonly MeshPlanner _meshes;

        public ColliderPlanner(ModelPlan plan, Hierarchy hierarchy, MeshPlanner meshes) =>
            (_plan, _hierarchy, _meshes) = (plan, hierarchy, meshes);

        public void Run()
        {
            foreach (Collider shape in _plan.Model.Colliders)
            {
                Node node = _plan.Model.Nodes[shape.Node];
                if (!node.InScene) continue;
                NodePlan owner = _hierarchy[shape.Node]!;
                owner.IsWalkable |= shape.Navmesh;
                if (shape.Type == ShapeType.None || Plan(shape, owner) is not { } collider) continue;
                bool isMoved = collider.Mesh != null && !((Matrix4x4)shape.MeshMatrix).IsIdentity;
                foreach (NodePlan place in _hierarchy.PlacesOf(shape.Node))
                {
                    NodePlan holder = isMoved ? _hierarchy.AddChild(place, "Collider", shape.MeshMatrix) : place;
                    holder.Colliders.Add(collider);
                }
                WarnOfChanges(collider, node, owner);
            }
        }

        private ColliderPlan? Plan(Collider shape, NodePlan owner)
        {
            if (shape.Type == ShapeType.Cylinder || (shape.Type == ShapeType.Capsule && shape.Taper != 0))
                return new ColliderPlan(shape) { Hull = new Hull(_meshes.TakeName($"{owner.Name}_Hull"), shape) };
            if (shape.Type is not (ShapeType.Mesh or ShapeType.Convex)) return new ColliderPlan(shape);
            if (_meshes.ForCollision(shape.Mesh) is { } mesh) return new ColliderPlan(shape) { Mesh = mesh };
            _plan.Warnings.Add("unity-collider-empty", owner.Path,
                "A MeshCollider needs triangles, so it is left out.");
            return null;
        }

        private void WarnOfChanges(ColliderPlan collider, Node node, NodePlan owner)
        {
            if (collider.Shape is { Type: ShapeType.Mesh, Trigger: true })
                _plan.Warnings.Add("unity-trigger-convex", owner.Path,
                    "A trigger must be convex, so this is its mesh's hull.");
            if (collider.Hull == null && collider.Shape.Type is ShapeType.Sphere or ShapeType.Capsule &&
                IsSquashed(collider.Shape, node.World))
            {
                _plan.Warnings.Add("unity-collider-scale", owner.Path,
                    "Unity keeps a sphere or a capsule round, at the largest of its scales. Apply the scale.");
            }
            for (NodePlan? at = owner; at != null; at = at.Parent)
            {
                if (at.IsActive) continue;
                _plan.Warnings.Add("unity-collider-hidden", owner.Path,
                    "A hidden node is inactive, and so is this collider. Mark it as collision only instead.");
                break;
            }
        }

        private static bool IsSquashed(Collider shape, Matrix4x4 world)
        {
            IEnumerable<float> scales = new[] { Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ }
                .Where((_, axis) => shape.Type == ShapeType.Sphere || axis != shape.Axis)
                .Select(axis => Vector3.TransformNormal(axis, world).Length()).ToArray();
            return scales.Max() > 1.01f * scales.Min();
        }
    }
}
