using System.Collections.Generic;
using System.IO;
using System.Linq;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>Plans each mesh once for each way in which it is used.</summary>
    internal sealed class MeshPlanner
    {
        private readonly ModelPlan _plan;
        private readonly MaterialPlanner _materials;
        private readonly Dictionary<(uint Mesh, uint Skin, int Level), MeshPlan> _drawn = new();
        private readonly Dictionary<uint, MeshPlan> _collided = new();
        private readonly Names _names = new();
        private long _bytes;

        public MeshPlanner(ModelPlan plan, MaterialPlanner materials) => (_plan, _materials) = (plan, materials);

        /// <summary>Unity keeps bind poses in the mesh, so each skin needs a mesh of its own.</summary>
        public MeshPlan ForDrawing(uint index, uint skin, int level)
        {
            if (_drawn.TryGetValue((index, skin, level), out MeshPlan? known)) return known;
            Mesh mesh = _plan.AtLevel(level).Meshes[index];
            MeshPlan planned = Add(new MeshPlan(Name(index, level > 0 ? $"_LOD{level}" : ""), mesh,
                mesh.Primitives.Select(each => (each, (MaterialPlan?)_materials[each.Material])),
                skin == Model.None ? null : _plan.Model.Skins[skin]));
            if (level == 0) WarnOfLosses(planned.Name, mesh);
            return _drawn[(index, skin, level)] = planned;
        }

        /// <summary>The mesh that is drawn, where that will do. Null if there are no triangles.</summary>
        public MeshPlan? ForCollision(uint index)
        {
            if (_collided.TryGetValue(index, out MeshPlan? known)) return known;
            Mesh mesh = _plan.Model.Meshes[index];
            Primitive[] surfaces = mesh.Primitives.Where(each => each.Topology == Topology.Triangles).ToArray();
            if (surfaces.Length == 0) return null;
            if (surfaces.Length == mesh.PrimitiveCount && _drawn.TryGetValue((index, Model.None, 0), out known))
                return _collided[index] = known;
            return _collided[index] = Add(new MeshPlan(
                Name(index, "_Collider"), mesh, surfaces.Select(each => (each, (MaterialPlan?)null)), null));
        }

        public string TakeName(string wanted) => _names.Take(wanted);

        private string Name(uint index, string suffix) =>
            _names.Take(Names.ForObject(_plan.Model.Meshes[index].Name, $"Mesh{index}") + suffix);

        // Meshes can share vertices in a model but not in Unity, so a small file could ask for any amount.
        private MeshPlan Add(MeshPlan mesh)
        {
            _bytes += mesh.Bytes;
            if (mesh.Bytes > int.MaxValue)
                throw new InvalidDataException(
                    $"The mesh {mesh.Name} takes over 2 GiB, which Unity cannot hold. Split it.");
            if ((ulong)_bytes > _plan.Model.Limits!.Value.Memory)
            {
                throw new InvalidDataException($"With {mesh.Name}, the meshes take over {_bytes >> 20} MiB, which is " +
                    "beyond the limit on memory. If each uses only a part of shared vertices, turn on Optimize.");
            }
            _plan.Meshes.Add(mesh);
            return mesh;
        }

        private void WarnOfLosses(string name, Mesh mesh)
        {
            foreach (Primitive primitive in mesh.Primitives)
            {
                foreach (MeshAttribute each in primitive.Attributes.Where(each => !MeshPlan.Holds(each)))
                    _plan.Warnings.Add("unity-attribute", name,
                        $"A Mesh has no place for {each.Name}, so it is left out.");
                foreach (MorphDelta each in primitive.Targets.SelectMany(target => target.Deltas))
                {
                    if (each.Semantic > Semantic.Tangent)
                        _plan.Warnings.Add("unity-morph", name, $"A blend shape cannot move {each.Name}.");
                }
                if (!primitive.Colors.IsEmpty && !_materials[primitive.Material].ShowsVertexColors)
                {
                    _plan.Warnings.Add("unity-vertex-colors", name,
                        "The mesh keeps its vertex colours, but Unity's own shaders do not show them.");
                }
                if (primitive.VariantMappingCount > 0)
                    _plan.Warnings.Add("unity-variants", name,
                        "Only the default materials are imported, not their variants.");
            }
        }
    }
}
