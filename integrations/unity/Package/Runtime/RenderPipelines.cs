using System;
using IngotUnity.Planning;
using UnityEngine;
using UnityEngine.Rendering;
#if INGOT_HDRP
using UnityEngine.Rendering.HighDefinition;
#endif

namespace IngotUnity
{
    /// <summary>The calls that depend on the render pipeline, whose package may be absent.</summary>
    internal static class RenderPipelines
    {
        public static Pipeline Current
        {
            get
            {
                RenderPipelineAsset asset = GraphicsSettings.currentRenderPipeline;
                if (asset == null) return Pipeline.BuiltIn;
                return asset.GetType().Name.StartsWith("HDRenderPipeline", StringComparison.Ordinal)
                    ? Pipeline.HighDefinition
                    : Pipeline.Universal;
            }
        }

        public static void Validate(Material material, Pipeline pipeline)
        {
#if INGOT_HDRP
            if (pipeline == Pipeline.HighDefinition) HDMaterial.ValidateMaterial(material);
#endif
        }

        /// <summary>HDRP takes glTF's own units: lux for a directional light, and else candela.</summary>
        public static void SetIntensity(Light light, float intensity, Pipeline pipeline)
        {
#if INGOT_HDRP
            if (pipeline == Pipeline.HighDefinition)
            {
                LightUnit unit = light.type == LightType.Directional ? LightUnit.Lux : LightUnit.Candela;
#if INGOT_HDRP_17
                light.gameObject.AddComponent<HDAdditionalLightData>();
                light.lightUnit = unit;
#else
                HDAdditionalLightData data = light.gameObject.AddComponent<HDAdditionalLightData>();
                data.lightUnit = unit;
                data.intensity = intensity;
                return;
#endif
            }
#endif
            light.intensity = intensity;
        }
    }
}
