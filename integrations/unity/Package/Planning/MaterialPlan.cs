using System.Collections.Generic;
using System.Numerics;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>A material for one of Unity's own shaders, with the state that its inspector would derive.</summary>
    internal sealed class MaterialPlan
    {
        public MaterialPlan(string name) => Name = name;

        /// <summary>Its file's name without ".mat". That of a shared material is a path that starts with "/".</summary>
        public string Name { get; }
        public string Shader { get; set; } = "";
        public Dictionary<string, float> Floats { get; } = new();
        public Dictionary<string, Vec4> Colors { get; } = new();
        public Dictionary<string, TexturePlan> Textures { get; } = new();
        public List<string> Keywords { get; } = new();
        public List<string> DisabledPasses { get; } = new();

        /// <summary>The texture properties that take the tiling and the offset. The others follow the first.</summary>
        public List<string> Tiled { get; } = new();
        public string RenderType { get; set; } = "";
        public int RenderQueue { get; set; } = -1;
        public bool IsEmissive { get; set; }
        public bool IsDoubleSided { get; set; }
        public bool ShowsVertexColors { get; set; }

        /// <summary>The slot whose UV set and transform all textures are sampled with.</summary>
        public TextureSlot? Mapping { get; set; }
        public Vec2 Tiling => Mapping is { Rotation: 0 } slot ? slot.Scale : new Vec2(1, 1);
        public Vec2 Offset => Mapping is { Rotation: 0 } slot ? slot.Offset : default;

        /// <summary>A material cannot rotate its textures, so such a transform goes into the meshes' UVs.</summary>
        public Matrix3x2? BakedUvTransform => Mapping is { Rotation: not 0 } slot
            ? Matrix3x2.CreateScale(slot.Scale) * Matrix3x2.CreateRotation(-slot.Rotation) *
                Matrix3x2.CreateTranslation(slot.Offset)
            : null;

        public static bool IsShared(string name) => name.StartsWith('/');

        /// <summary>
        /// Where the material of that name is, or would be. All paths are Unity's, with forward slashes.
        /// </summary>
        public static string AssetPath(string name, string modelPath, string sharedFolder) => IsShared(name)
            ? $"{sharedFolder.TrimEnd('/')}{name}.mat"
            : $"{modelPath[..(modelPath.LastIndexOf('/') + 1)]}{name}.mat";
    }
}
