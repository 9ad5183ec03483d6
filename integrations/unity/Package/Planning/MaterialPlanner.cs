using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>What of a glTF material Unity's shaders can show, whichever the pipeline. Colours are linear.</summary>
    internal sealed class Surface
    {
        public bool IsUnlit { get; set; }
        public AlphaMode AlphaMode { get; set; }
        public float Cutoff { get; set; }
        public Vec4 Color { get; set; }
        public Vec4 Emission { get; set; }
        public float Metallic { get; set; }
        public float Smoothness { get; set; }
        public float NormalScale { get; set; }
        public TexturePlan? ColorMap { get; set; }
        public TexturePlan? NormalMap { get; set; }
        public TexturePlan? EmissionMap { get; set; }

        /// <summary>With this, Metallic and Smoothness are 1: the factors are in its texels.</summary>
        public TexturePlan? MetalMap { get; set; }

        /// <summary>The same texture as MetalMap, where there are both.</summary>
        public TexturePlan? OcclusionMap { get; set; }
    }

    /// <summary>Plans each material, and its textures, when a mesh first asks for it.</summary>
    internal sealed class MaterialPlanner
    {
        private const MaterialFeature Shown = MaterialFeature.Unlit | MaterialFeature.EmissiveStrength |
            MaterialFeature.SpecularGlossiness | MaterialFeature.Transmission;

        // How much of fully clear glass stays, so that it can still be seen.
        private const float GlassOpacity = 0.25f;

        // The first of these that a material has decides how all are mapped.
        private static readonly TextureRole[] Roles =
        {
            TextureRole.BaseColor, TextureRole.MetallicRoughness, TextureRole.Normal, TextureRole.Emissive,
            TextureRole.Occlusion
        };

        private readonly ModelPlan _plan;
        private readonly string[] _names;
        private readonly MaterialPlan?[] _planned;
        private readonly Dictionary<object, TexturePlan> _textures = new();
        private readonly Names _textureNames = new();

        public MaterialPlanner(ModelPlan plan)
        {
            _plan = plan;
            var names = new Names(ignoreCase: true);
            _names = plan.Model.Materials.Select((material, i) => NameOf(material.Name, i, names)).ToArray();
            _planned = new MaterialPlan?[_names.Length];
        }

        public MaterialPlan this[uint index] => _planned[index] ??= Plan(_plan.Model.Materials[index], _names[index]);

        private string NameOf(string name, int index, Names taken)
        {
            string[] steps = name.Split('/', StringSplitOptions.RemoveEmptyEntries);
            // Two materials that name one shared file both mean it.
            if (MaterialPlan.IsShared(name) && steps.Length > 0)
                return string.Concat(steps.Select(step => $"/{Names.ForFile(step)}"));
            // One without a name belongs to its model alone.
            if (index == _plan.Model.DefaultMaterial) name = $"{_plan.Name} default";
            if (string.IsNullOrWhiteSpace(name)) name = $"{_plan.Name} material {index}";
            return taken.Take(Names.ForFile(name));
        }

        private MaterialPlan Plan(Material material, string name)
        {
            var planned = new MaterialPlan(name) { IsDoubleSided = material.DoubleSided };
            bool isUnlit = material.Features.HasFlag(MaterialFeature.Unlit);
            Dictionary<TextureRole, TextureSlot> slots = UsableSlots(planned, material, isUnlit ? Roles[..1] : Roles);
            TexturePlan? Map(TextureRole role, TextureKind kind) => slots.TryGetValue(role, out TextureSlot slot)
                ? Texture((kind, slot.Image, slot.Sampler), slot, name, () => new TexturePlan(kind, slot))
                : null;

            TexturePlan? mask = Mask(material, slots, name);
            bool hasMetalMap = slots.ContainsKey(TextureRole.MetallicRoughness);
            // Without the texture that confines it, the whole surface would glow.
            bool lostEmission = material.FindSlot(TextureRole.Emissive) != null &&
                !slots.ContainsKey(TextureRole.Emissive);
            float strength = lostEmission ? 0 : material.EmissiveStrength;
            var surface = new Surface
            {
                IsUnlit = isUnlit,
                AlphaMode = material.AlphaMode,
                Cutoff = material.AlphaCutoff,
                Color = material.BaseColor,
                Emission = new Vector4(strength * (Vector3)material.Emissive, 1),
                Metallic = hasMetalMap ? 1 : material.Metallic,
                Smoothness = hasMetalMap ? 1 : 1 - material.Roughness,
                NormalScale = material.NormalScale,
                ColorMap = Map(TextureRole.BaseColor, TextureKind.Color),
                NormalMap = Map(TextureRole.Normal, TextureKind.Normal),
                EmissionMap = Map(TextureRole.Emissive, TextureKind.Color),
                MetalMap = hasMetalMap ? mask : null,
                OcclusionMap = slots.ContainsKey(TextureRole.Occlusion) ? mask : null
            };
            if (!isUnlit) Approximate(surface, material, name);
            Shaders.Apply(planned, surface, _plan.Target.Pipeline);
            _plan.Materials.Add(planned);
            return planned;
        }

        private void Approximate(Surface surface, Material material, string name)
        {
            if ((material.Features & ~Shown) != 0)
                _plan.Warnings.Add("unity-material-features", name,
                    $"These are left out: {material.Features & ~Shown}.");
            if (material.DoubleSided && _plan.Target.Pipeline == Pipeline.BuiltIn)
                _plan.Warnings.Add("unity-double-sided", name,
                    "The Standard shader draws only the fronts of triangles.");
            if (material.Transmission == 0) return;
            _plan.Warnings.Add("unity-transmission", name, "Blending stands in for transmission.");
            surface.AlphaMode = AlphaMode.Blend;
            surface.Color *= new Vector4(1, 1, 1, 1 - (1 - GlassOpacity) * material.Transmission);
        }

        /// <summary>Unity's shaders sample all of a material's textures at one place.</summary>
        private Dictionary<TextureRole, TextureSlot> UsableSlots(
            MaterialPlan planned, Material material, TextureRole[] roles)
        {
            var usable = new Dictionary<TextureRole, TextureSlot>();
            foreach (TextureRole role in roles)
            {
                // ingot's own report tells of a missing or broken image.
                if (material.FindSlot(role) is not { Status: ImageStatus.Ok } slot) continue;
                TextureSlot first = planned.Mapping ??= slot;
                bool cannotShareMask = role == TextureRole.Occlusion &&
                    usable.TryGetValue(TextureRole.MetallicRoughness, out TextureSlot metal) &&
                    !AreMappedAlike(metal, slot);
                if (slot.UvSet != first.UvSet || cannotShareMask)
                {
                    _plan.Warnings.Add("unity-texture-left-out", planned.Name,
                        $"The {role} texture is mapped unlike the others, so it is left out.");
                    continue;
                }
                if (!AreMappedAlike(first, slot))
                {
                    _plan.Warnings.Add("unity-texture-transform", planned.Name,
                        $"The {role} texture gets the transform of the {first.Role} texture in place of its own.");
                }
                usable[role] = slot;
            }
            return usable;
        }

        private static bool AreMappedAlike(TextureSlot a, TextureSlot b) =>
            a.UvSet == b.UvSet && a.Rotation == b.Rotation && (Vector2)a.Offset == b.Offset &&
                (Vector2)a.Scale == b.Scale;

        private TexturePlan? Mask(Material material, Dictionary<TextureRole, TextureSlot> slots, string name)
        {
            bool hasMetal = slots.TryGetValue(TextureRole.MetallicRoughness, out TextureSlot metal);
            bool hasOcclusion = slots.TryGetValue(TextureRole.Occlusion, out TextureSlot occlusion);
            if (!hasMetal && !hasOcclusion) return null;
            TextureSlot slot = hasMetal ? metal : occlusion;
            var key = (slot.Sampler,
                hasMetal ? (metal.Image, material.Metallic, material.Roughness) : (Model.None, 0, 0),
                hasOcclusion ? (occlusion.Image, material.OcclusionStrength) : (Model.None, 0));
            return Texture(key, slot, name, () => TexturePlan.Mask(slot, material, hasMetal, hasOcclusion));
        }

        // Material assets find a texture by its name, so that comes from the image, which outlasts a new export best.
        private TexturePlan Texture(object key, TextureSlot slot, string material, Func<TexturePlan> make)
        {
            if (_textures.TryGetValue(key, out TexturePlan? known)) return known;
            TexturePlan made = _textures[key] = make();
            Image image = _plan.Model.Images[slot.Image];
            string name = image.Name != "" ? image.Name : image.Uri[(image.Uri.LastIndexOf('/') + 1)..];
            name = Names.ForObject(name, Names.ForObject($"{material} {slot.Role}", ""));
            made.Name = _textureNames.Take(made.Kind == TextureKind.Color ? name : $"{name} {made.Kind}");
            _plan.Textures.Add(made);
            return made;
        }
    }
}
