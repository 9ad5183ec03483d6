#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public sealed class Shader : Object
    {
        private const string Blending = " _SrcBlend _DstBlend _ZWrite _ALPHATEST_ON ";
        private const string Maps = " _Metallic _MetallicGlossMap _BumpMap _BumpScale _NORMALMAP _OcclusionMap " +
            "_OcclusionStrength _EmissionColor _EmissionMap _EMISSION ";
        private const string BuiltIn = Blending + "_Color _MainTex _Cutoff _Mode _ALPHABLEND_ON ";
        private const string Universal = Blending + "_BaseColor _BaseMap _Cutoff _Surface _Blend _Cull _AlphaClip " +
            "_SrcBlendAlpha _DstBlendAlpha _SURFACE_TYPE_TRANSPARENT ";
        private const string HighDefinition =
            "_AlphaCutoffEnable _AlphaCutoff _SurfaceType _BlendMode _DoubleSidedEnable ";

        // Some of the properties and keywords that each of Unity's shaders declares.
        private static readonly Dictionary<string, string> Declared = new()
        {
            ["Standard"] = BuiltIn + Maps + "_Glossiness _GlossMapScale _METALLICGLOSSMAP",
            ["Particles/Standard Unlit"] = BuiltIn + "_Cull",
            ["Universal Render Pipeline/Lit"] =
                Universal + Maps + "_Smoothness _BlendModePreserveSpecular _METALLICSPECGLOSSMAP _OCCLUSIONMAP",
            ["Universal Render Pipeline/Unlit"] = Universal,
            ["HDRP/Lit"] = HighDefinition + "_BaseColor _BaseColorMap _Metallic _Smoothness _MaskMap _NormalMap " +
                "_NormalScale _EmissiveColor _EmissiveColorMap _EmissiveExposureWeight _MetallicRemapMax " +
                "_SmoothnessRemapMax _EnableBlendModePreserveSpecularLighting _DoubleSidedNormalMode",
            ["HDRP/Unlit"] = HighDefinition + "_UnlitColor _UnlitColorMap"
        };

        internal static bool AreStripped { get; set; }
        internal HashSet<string> Names { get; private set; }

        public static Shader Find(string name)
        {
            if (AreStripped || !Declared.TryGetValue(name, out string names)) return null;
            var shader = new Shader { name = name, Names = names.Split(' ').ToHashSet() };
            Rules.Alive.Remove(shader);
            return shader;
        }
    }

    public enum MaterialGlobalIlluminationFlags { BakedEmissive = 2, EmissiveIsBlack = 4 }

    public class Material : Object
    {
        public Material(Shader shader) => this.shader = shader ?? throw new ArgumentNullException(nameof(shader));

        public Material(Material source) : this(source.shader) =>
            (name, Values, renderQueue, IsValidated) =
                (source.name, new(source.Values), source.renderQueue, source.IsValidated);

        public Shader shader { get; set; }
        public int renderQueue { get; set; } = -1;
        public bool doubleSidedGI { get; set; }

        public MaterialGlobalIlluminationFlags globalIlluminationFlags { get; set; } =
            MaterialGlobalIlluminationFlags.EmissiveIsBlack;

        internal Dictionary<string, object> Values { get; } = new();
        internal bool IsValidated { get; set; }

        public void SetFloat(string name, float value) => Set(name, "", value);
        public void SetColor(string name, Color value) => Set(name, "", value);
        public void SetTexture(string name, Texture value) => Set(name, "", value);
        public void SetTextureScale(string name, Vector2 value) => Set(name, ".scale", value);
        public void SetTextureOffset(string name, Vector2 value) => Set(name, ".offset", value);
        public void EnableKeyword(string keyword) => Set(keyword, "", true);
        public void SetOverrideTag(string tag, string val) => Values[tag] = val;
        public void SetShaderPassEnabled(string passName, bool enabled) => Values[passName] = enabled;

        private void Set(string property, string part, object value)
        {
            Rules.Require(shader.Names.Contains(property), $"{shader.name} has no {property}");
            Values[property + part] = value;
            IsValidated = false;
        }
    }

    public enum TextureFormat { RGBA32 = 4, DXT1 = 10, DXT5 = 12, ASTC_6x6 = 50 }

    public enum TextureWrapMode { Repeat, Clamp, Mirror }

    public enum FilterMode { Point, Bilinear, Trilinear }

    public class Texture : Object
    {
        public int width { get; internal set; }
        public int height { get; internal set; }
        public TextureWrapMode wrapModeU { get; set; }
        public TextureWrapMode wrapModeV { get; set; }
        public FilterMode filterMode { get; set; }
    }

    public sealed class Texture2D : Texture
    {
        private byte[] texels;

        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear)
        {
            Rules.Require(width is > 0 and <= 16384 && height is > 0 and <= 16384, "a side is at most 16384");
            (this.width, this.height, format, HasMips, IsLinear) = (width, height, textureFormat, mipChain, linear);
        }

        public TextureFormat format { get; internal set; }
        public bool isReadable { get; private set; } = true;
        internal bool HasMips { get; }
        internal bool IsLinear { get; }
        internal bool IsUploaded { get; private set; }

        public unsafe void LoadRawTextureData(IntPtr data, int size)
        {
            int needed = 4 * width * height;
            for (int w = width, h = height; HasMips && (w > 1 || h > 1); needed += 4 * w * h)
                (w, h) = (Math.Max(1, w / 2), Math.Max(1, h / 2));
            Rules.Require(isReadable && size == needed, "raw data fills every level of a readable texture");
            texels = new Span<byte>((void*)data, 4 * width * height).ToArray();
        }

        public void Apply(bool updateMipmaps, bool makeNoLongerReadable)
        {
            Rules.Require(isReadable && !updateMipmaps, "a readable texture is uploaded with the mips that it has");
            (IsUploaded, isReadable) = (true, !makeNoLongerReadable);
        }

        /// <summary>The nearest texel's four bytes. The first row is at V = 0.</summary>
        internal byte[] Sample(float u, float v) =>
            texels.AsSpan(4 * ((int)(v * height) * width + (int)(u * width)), 4).ToArray();
    }
}
