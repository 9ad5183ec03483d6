using System;
using IngotUnity.Planning;
using UnityEngine;

namespace IngotUnity
{
    internal partial class PrefabBuilder
    {
        protected virtual void Compress(Texture2D texture, TexturePlan plan)
        {
        }

        protected virtual Material GetMaterial(MaterialPlan plan)
        {
            Shader shader = Shader.Find(plan.Shader);
            if (shader == null)
            {
                throw new InvalidOperationException($"The shader {plan.Shader} is not in this build. " +
                    "Put a material that uses it, with the keywords that your models need, in a Resources folder.");
            }
            Material material = Keep(new Material(shader), plan.Name);
            foreach ((string name, float value) in plan.Floats) material.SetFloat(name, value);
            foreach ((string name, Ingot.Vec4 color) in plan.Colors) material.SetColor(name, color.ToColor());
            foreach ((string name, TexturePlan texture) in plan.Textures)
                material.SetTexture(name, (Texture)_made[texture]);
            foreach (string name in plan.Tiled)
            {
                material.SetTextureScale(name, plan.Tiling.ToUnity());
                material.SetTextureOffset(name, plan.Offset.ToUnity());
            }
            foreach (string keyword in plan.Keywords) material.EnableKeyword(keyword);
            foreach (string pass in plan.DisabledPasses) material.SetShaderPassEnabled(pass, false);
            material.SetOverrideTag("RenderType", plan.RenderType);
            material.renderQueue = plan.RenderQueue;
            material.doubleSidedGI = plan.IsDoubleSided;
            // Without this flag, the inspector turns emission off again.
            if (plan.IsEmissive) material.globalIlluminationFlags = MaterialGlobalIlluminationFlags.BakedEmissive;
            RenderPipelines.Validate(material, Plan.Target.Pipeline);
            return material;
        }

        private static TextureWrapMode WrapModeOf(Ingot.Wrap wrap) => wrap switch
        {
            Ingot.Wrap.ClampToEdge => TextureWrapMode.Clamp,
            Ingot.Wrap.MirroredRepeat => TextureWrapMode.Mirror,
            _ => TextureWrapMode.Repeat
        };

        private Texture2D MakeTexture(TexturePlan plan)
        {
            bool isLinear = plan.Kind != TextureKind.Color;
            Texture2D texture =
                Keep(new Texture2D(plan.Width, plan.Height, TextureFormat.RGBA32, plan.HasMips, isLinear), plan.Name);
            texture.wrapModeU = WrapModeOf(plan.WrapU);
            texture.wrapModeV = WrapModeOf(plan.WrapV);
            texture.filterMode =
                plan.IsPointFiltered ? FilterMode.Point : plan.IsTrilinear ? FilterMode.Trilinear : FilterMode.Bilinear;
            texture.LoadRawTextureData(plan.Data, plan.Size);
            plan.Dispose();
            Compress(texture, plan);
            texture.Apply(false, true);
            return texture;
        }
    }
}
