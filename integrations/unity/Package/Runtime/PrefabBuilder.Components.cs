using System;
using System.Linq;
using IngotUnity.Planning;
using UnityEngine;
using ShapeType = Ingot.ShapeType;

namespace IngotUnity
{
    internal partial class PrefabBuilder
    {
        private GameObject AddComponents(NodePlan node)
        {
            GameObject owner = _objects[node.Index];
            if (node.Renderer != null) AddRenderer(owner, node.Renderer);
            if (node.Camera != null) AddCamera(owner, node.Camera);
            if (node.Light != null) AddLight(owner, node.Light);
            foreach (ColliderPlan each in node.Colliders) AddCollider(owner, each).isTrigger = each.Shape.Trigger;
            if (!node.IsWalkable) return owner;
#if INGOT_NAVIGATION
            // Area 0 is Walkable.
            owner.AddComponent<Unity.AI.Navigation.NavMeshModifier>().overrideArea = true;
#else
            Plan.Warnings.Add("unity-navmesh", node.Path,
                "Its mark needs the package AI Navigation. Install it and reimport.");
#endif
            return owner;
        }

        private void AddRenderer(GameObject owner, RendererPlan plan)
        {
            var mesh = (Mesh)_made[plan.Mesh];
            Material[] materials = Array.ConvertAll(plan.Mesh.Submeshes, each => (Material)_made[each.Material!]);
            if (!plan.IsSkinned)
            {
                owner.AddComponent<MeshFilter>().sharedMesh = mesh;
                owner.AddComponent<MeshRenderer>().sharedMaterials = materials;
                return;
            }
            SkinnedMeshRenderer renderer = owner.AddComponent<SkinnedMeshRenderer>();
            renderer.sharedMesh = mesh;
            renderer.sharedMaterials = materials;
            renderer.bones = Array.ConvertAll(plan.Bones, bone => _objects[bone.Index].transform);
            if (plan.RootBone != null) renderer.rootBone = _objects[plan.RootBone.Index].transform;
            renderer.localBounds = plan.Bounds.ToUnity();
            for (int i = 0; i < plan.ShapeWeights.Length; i++) renderer.SetBlendShapeWeight(i, plan.ShapeWeights[i]);
        }

        private LODGroup AddLodGroup(NodePlan node)
        {
            LODGroup group = _objects[node.Index].AddComponent<LODGroup>();
            group.SetLODs(Array.ConvertAll(node.Lods,
                level => new LOD(level.Height, new[] { _objects[level.Node.Index].GetComponent<Renderer>() })));
            group.RecalculateBounds();
            return group;
        }

        private static void AddCamera(GameObject owner, CameraPlan plan)
        {
            Camera camera = owner.AddComponent<Camera>();
            // Enabled, it would draw over the game's own.
            camera.enabled = false;
            camera.orthographic = plan.IsOrthographic;
            camera.orthographicSize = plan.Size;
            camera.fieldOfView = plan.FieldOfView;
            camera.nearClipPlane = plan.NearPlane;
            camera.farClipPlane = plan.FarPlane;
        }

        private void AddLight(GameObject owner, LightPlan plan)
        {
            Light light = owner.AddComponent<Light>();
            light.type = plan.Type switch
            {
                Ingot.LightType.Directional => LightType.Directional,
                Ingot.LightType.Spot => LightType.Spot,
                _ => LightType.Point
            };
            light.useColorTemperature = false;
            light.color = plan.Color.ToColor();
            light.range = plan.Range;
            if (light.type == LightType.Spot)
                (light.spotAngle, light.innerSpotAngle) = (plan.SpotAngle, plan.InnerSpotAngle);
            RenderPipelines.SetIntensity(light, plan.Intensity, Plan.Target.Pipeline);
        }

        private Collider AddCollider(GameObject owner, ColliderPlan plan)
        {
            Vector3 center = plan.Shape.Center.ToUnity();
            if (plan.Mesh != null || plan.Hull != null)
            {
                MeshCollider collider = owner.AddComponent<MeshCollider>();
                collider.convex = plan.IsConvex;
                collider.sharedMesh = plan.Mesh != null ? (Mesh)_made[plan.Mesh] : GetHull(plan.Hull!);
                return collider;
            }
            if (plan.Shape.Type == ShapeType.Box)
            {
                BoxCollider box = owner.AddComponent<BoxCollider>();
                (box.center, box.size) = (center, plan.BoxSize.ToUnity());
                return box;
            }
            if (plan.Shape.Type == ShapeType.Sphere)
            {
                SphereCollider sphere = owner.AddComponent<SphereCollider>();
                (sphere.center, sphere.radius) = (center, plan.Shape.Radius);
                return sphere;
            }
            CapsuleCollider capsule = owner.AddComponent<CapsuleCollider>();
            (capsule.center, capsule.radius) = (center, plan.Shape.Radius);
            (capsule.height, capsule.direction) = (plan.CapsuleHeight, (int)plan.Shape.Axis);
            return capsule;
        }

        private Mesh GetHull(Hull hull)
        {
            if (_made.TryGetValue(hull, out UnityEngine.Object? known)) return (Mesh)known;
            Mesh mesh = Keep(new Mesh(), hull.Name);
            mesh.SetVertices(hull.Points.Select(point => point.ToUnity()).ToArray());
            mesh.SetTriangles(hull.Triangles.ToArray(), 0);
            _made[hull] = mesh;
            return mesh;
        }
    }
}
