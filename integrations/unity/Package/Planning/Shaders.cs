// The properties and keywords of Unity's own shaders. Their inspectors derive keywords, blending and the queue from
// a few properties; a script has to set them all.
using Ingot;

namespace IngotUnity.Planning
{
    internal static class Shaders
    {
        private const string UniversalFolder = "Packages/com.unity.render-pipelines.universal/Shaders";
        private const string HighDefinitionFolder =
            "Packages/com.unity.render-pipelines.high-definition/Runtime/Material";

        // Values of Unity's BlendMode, CullMode and RenderQueue.
        private const float Zero = 0, One = 1, SourceAlpha = 5, OneMinusSourceAlpha = 10, CullOff = 0, CullBack = 2;
        private const int AlphaTestQueue = 2450, TransparentQueue = 3000;

        /// <summary>The assets that must be imported before a model. The built-in shaders are none.</summary>
        public static string[] AssetPaths(Pipeline pipeline) => pipeline switch
        {
            Pipeline.Universal => new[] { $"{UniversalFolder}/Lit.shader", $"{UniversalFolder}/Unlit.shader" },
            Pipeline.HighDefinition =>
                new[] { $"{HighDefinitionFolder}/Lit/Lit.shader", $"{HighDefinitionFolder}/Unlit/Unlit.shader" },
            _ => System.Array.Empty<string>()
        };

        public static void Apply(MaterialPlan material, Surface surface, Pipeline pipeline)
        {
            material.IsEmissive = !surface.IsUnlit && surface.Emission is not { X: 0, Y: 0, Z: 0 };
            if (pipeline == Pipeline.BuiltIn) ApplyBuiltIn(material, surface);
            else if (pipeline == Pipeline.Universal) ApplyUniversal(material, surface);
            else ApplyHighDefinition(material, surface);
        }

        private static void ApplyBuiltIn(MaterialPlan material, Surface surface)
        {
            // Of the built-in unlit shaders, only that for particles has a colour, a texture and all three alpha modes.
            material.Shader = surface.IsUnlit ? "Particles/Standard Unlit" : "Standard";
            material.ShowsVertexColors = surface.IsUnlit;
            SetColor(material, surface, "_Color", "_MainTex");
            SetBlending(material, surface, "_ALPHABLEND_ON");
            material.Floats["_Mode"] = surface.AlphaMode switch { AlphaMode.Mask => 1, AlphaMode.Blend => 2, _ => 0 };
            if (surface.IsUnlit)
            {
                material.Floats["_Cull"] = material.IsDoubleSided ? CullOff : CullBack;
                return;
            }
            // This shader takes its metallic value and its emission as sRGB too.
            material.Floats["_Metallic"] = Srgb.Encode(surface.Metallic);
            material.Floats["_Glossiness"] = material.Floats["_GlossMapScale"] = surface.Smoothness;
            SetMap(material, "_MetallicGlossMap", surface.MetalMap, "_METALLICGLOSSMAP");
            SetMap(material, "_OcclusionMap", surface.OcclusionMap);
            SetNormalsAndEmission(material, surface, Srgb.Encode(surface.Emission));
        }

        private static void ApplyUniversal(MaterialPlan material, Surface surface)
        {
            bool blends = surface.AlphaMode == AlphaMode.Blend;
            material.Shader = $"Universal Render Pipeline/{(surface.IsUnlit ? "Unlit" : "Lit")}";
            SetColor(material, surface, "_BaseColor", "_BaseMap");
            SetBlending(material, surface, "_SURFACE_TYPE_TRANSPARENT");
            material.Floats["_Surface"] = blends ? 1 : 0;
            material.Floats["_AlphaClip"] = surface.AlphaMode == AlphaMode.Mask ? 1 : 0;
            material.Floats["_SrcBlendAlpha"] = One;
            material.Floats["_DstBlendAlpha"] = blends ? OneMinusSourceAlpha : Zero;
            material.Floats["_Cull"] = material.IsDoubleSided ? CullOff : CullBack;
            if (blends) material.DisabledPasses.AddRange(new[] { "DepthOnly", "ShadowCaster" });
            if (surface.IsUnlit) return;
            // glTF's alpha is coverage, so highlights fade with it.
            material.Floats["_BlendModePreserveSpecular"] = 0;
            material.Floats["_Metallic"] = surface.Metallic;
            material.Floats["_Smoothness"] = surface.Smoothness;
            SetMap(material, "_MetallicGlossMap", surface.MetalMap, "_METALLICSPECGLOSSMAP");
            SetMap(material, "_OcclusionMap", surface.OcclusionMap, "_OCCLUSIONMAP");
            SetNormalsAndEmission(material, surface, surface.Emission);
        }

        // HDMaterial.ValidateMaterial derives the keywords and the blending from these.
        private static void ApplyHighDefinition(MaterialPlan material, Surface surface)
        {
            material.Shader = surface.IsUnlit ? "HDRP/Unlit" : "HDRP/Lit";
            string color = surface.IsUnlit ? "_UnlitColor" : "_BaseColor";
            SetColor(material, surface, color, $"{color}Map");
            SetQueue(material, surface);
            material.Floats["_SurfaceType"] = surface.AlphaMode == AlphaMode.Blend ? 1 : 0;
            material.Floats["_AlphaCutoffEnable"] = surface.AlphaMode == AlphaMode.Mask ? 1 : 0;
            material.Floats["_AlphaCutoff"] = surface.Cutoff;
            material.Floats["_DoubleSidedEnable"] = material.IsDoubleSided ? 1 : 0;
            if (surface.IsUnlit) return;
            material.Floats["_EnableBlendModePreserveSpecularLighting"] = 0;
            // The back of a surface has the opposite normal, as in glTF, and not the mirrored one.
            material.Floats["_DoubleSidedNormalMode"] = 0;
            material.Floats["_Metallic"] = material.Floats["_MetallicRemapMax"] = surface.Metallic;
            material.Floats["_Smoothness"] = material.Floats["_SmoothnessRemapMax"] = surface.Smoothness;
            SetMap(material, "_MaskMap", surface.MetalMap ?? surface.OcclusionMap);
            SetMap(material, "_NormalMap", surface.NormalMap);
            material.Floats["_NormalScale"] = surface.NormalScale;
            SetMap(material, "_EmissiveColorMap", surface.EmissionMap);
            material.Tiled.Add("_EmissiveColorMap");
            material.Colors["_EmissiveColor"] = surface.Emission;
            // An emission of 1 would be one nit, and invisible in daylight, if exposure applied to it.
            material.Floats["_EmissiveExposureWeight"] = 0;
        }

        private static void SetColor(MaterialPlan material, Surface surface, string color, string map)
        {
            material.Colors[color] = Srgb.Encode(surface.Color);
            SetMap(material, map, surface.ColorMap);
            material.Tiled.Add(map);
        }

        private static void SetQueue(MaterialPlan material, Surface surface) =>
            (material.RenderType, material.RenderQueue) = surface.AlphaMode switch
            {
                AlphaMode.Mask => ("TransparentCutout", AlphaTestQueue),
                AlphaMode.Blend => ("Transparent", TransparentQueue),
                _ => ("", -1)
            };

        private static void SetBlending(MaterialPlan material, Surface surface, string blendKeyword)
        {
            bool blends = surface.AlphaMode == AlphaMode.Blend;
            SetQueue(material, surface);
            material.Floats["_Cutoff"] = surface.Cutoff;
            material.Floats["_SrcBlend"] = blends ? SourceAlpha : One;
            material.Floats["_DstBlend"] = blends ? OneMinusSourceAlpha : Zero;
            material.Floats["_ZWrite"] = blends ? 0 : 1;
            if (surface.AlphaMode != AlphaMode.Opaque) material.Keywords.Add(blends ? blendKeyword : "_ALPHATEST_ON");
        }

        private static void SetNormalsAndEmission(MaterialPlan material, Surface surface, Vec4 emission)
        {
            SetMap(material, "_BumpMap", surface.NormalMap, "_NORMALMAP");
            material.Floats["_BumpScale"] = surface.NormalScale;
            SetMap(material, "_EmissionMap", surface.EmissionMap);
            material.Colors["_EmissionColor"] = emission;
            if (material.IsEmissive) material.Keywords.Add("_EMISSION");
        }

        private static void SetMap(MaterialPlan material, string property, TexturePlan? texture, string? keyword = null)
        {
            if (texture == null) return;
            material.Textures[property] = texture;
            if (keyword != null) material.Keywords.Add(keyword);
        }
    }
}
