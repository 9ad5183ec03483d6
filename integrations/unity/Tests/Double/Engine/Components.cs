#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public class Renderer : Component
    {
        public Material[] sharedMaterials { get; set; } = Array.Empty<Material>();
        public Bounds localBounds { get; set; }
    }

    public class MeshRenderer : Renderer { }

    public class SkinnedMeshRenderer : Renderer
    {
        public Mesh sharedMesh { get; set; }
        public Transform[] bones { get; set; } = Array.Empty<Transform>();
        public Transform rootBone { get; set; }
        internal Dictionary<int, float> Weights { get; } = new();

        public void SetBlendShapeWeight(int index, float value)
        {
            Rules.Require(index >= 0 && index < sharedMesh.Shapes.Count, "a weight is for a blend shape of the mesh");
            Weights[index] = value;
        }
    }

    public struct LOD
    {
        public float screenRelativeTransitionHeight;
        public Renderer[] renderers;

        public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) =>
            (this.screenRelativeTransitionHeight, this.renderers) = (screenRelativeTransitionHeight, renderers);
    }

    public class LODGroup : Component
    {
        internal LOD[] Levels { get; private set; }

        public void SetLODs(LOD[] lods)
        {
            Rules.Require(lods.Length <= 8, "a LODGroup has at most eight levels");
            float above = 1;
            foreach (float height in lods.Select(level => level.screenRelativeTransitionHeight))
            {
                Rules.Require(height >= 0 && height < above, "each level's height is below that of the one before");
                above = height;
            }
            Levels = lods;
        }

        public void RecalculateBounds() => Rules.Require(Levels != null, "bounds are those of the levels");
    }

    public sealed class Camera : Behaviour
    {
        public bool orthographic { get; set; }
        public float orthographicSize { get; set; } = 5;
        public float fieldOfView { get; set; } = 60;
        public float nearClipPlane { get; set; } = 0.3f;
        public float farClipPlane { get; set; } = 1000;
    }

    public enum LightType { Spot, Directional, Point }

    public sealed class Light : Behaviour
    {
        public LightType type { get; set; } = LightType.Point;
        public Color color { get; set; }
        public bool useColorTemperature { get; set; }
        public float intensity { get; set; } = 1;
        public float range { get; set; } = 10;
        public float spotAngle { get; set; } = 30;
        public float innerSpotAngle { get; set; }
        public Rendering.LightUnit lightUnit { get; set; }
    }

    public class Collider : Component
    {
        private bool trigger;

        public bool isTrigger
        {
            get => trigger;
            set
            {
                Rules.Require(!value || this is not MeshCollider { convex: false }, "a mesh trigger is convex");
                trigger = value;
            }
        }
    }

    public class BoxCollider : Collider
    {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; }
    }

    public class SphereCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
    }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
        public float height { get; set; }
        public int direction { get; set; }
    }

    public class MeshCollider : Collider
    {
        private Mesh mesh;

        public bool convex { get; set; }

        public Mesh sharedMesh
        {
            get => mesh;
            set
            {
                Rules.Require(
                    value.Submeshes.Length > 0 && value.Submeshes.All(s => s.topology == MeshTopology.Triangles),
                    "a collider's mesh has triangles, and nothing else");
                mesh = value;
            }
        }
    }
}

// These two stand in for packages of Unity's.
namespace Unity.AI.Navigation
{
    public class NavMeshModifier : UnityEngine.MonoBehaviour
    {
        public bool overrideArea { get; set; }
        public int area { get; set; }
    }
}

namespace UnityEngine.Rendering.HighDefinition
{
    public class HDAdditionalLightData : MonoBehaviour
    {
        public LightUnit lightUnit { get; set; }
        public float intensity { get; set; }
    }

    public static class HDMaterial
    {
        public static bool ValidateMaterial(Material material) =>
            material.IsValidated = material.shader.name.StartsWith("HDRP/", StringComparison.Ordinal);
    }
}
