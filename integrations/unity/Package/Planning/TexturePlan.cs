using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Ingot;

namespace IngotUnity.Planning
{
    internal enum TextureKind
    {
        Color,
        Normal,

        /// <summary>Metallic in R, occlusion in G and smoothness in A, which suits all three pipelines.</summary>
        Mask
    }

    /// <summary>
    /// A texture as Unity stores RGBA32: the bottom row first, and level after level, in native memory.
    /// </summary>
    internal sealed unsafe class TexturePlan : IDisposable
    {
        private readonly TextureSlot _slot;
        private Material _material;
        private RepackRule[]? _rules;

        // One texel that changes nothing, for an image that cannot be decoded.
        private byte[] _neutral;
        private string? _failure;

        public TexturePlan(TextureKind kind, TextureSlot slot)
        {
            (Kind, _slot) = (kind, slot);
            byte level = kind == TextureKind.Normal ? (byte)128 : byte.MaxValue;
            _neutral = new byte[] { level, level, 255, 255 };
        }

        public string Name { get; set; } = "";
        public TextureKind Kind { get; }
        public int Width { get; private set; }
        public int Height { get; private set; }
        public bool HasMips { get; private set; }
        public bool HasAlpha { get; private set; }
        public Wrap WrapU { get; private set; }
        public Wrap WrapV { get; private set; }
        public bool IsPointFiltered { get; private set; }
        public bool IsTrilinear { get; private set; }
        public IntPtr Data { get; private set; }
        public int Size { get; private set; }

        /// <summary>Unity compresses mips only at powers of two, and blocks would smear pixel art.</summary>
        public bool CanCompress =>
            !IsPointFiltered && Math.Min(Width, Height) >= 4 && (Width & (Width - 1)) == 0 &&
                (Height & (Height - 1)) == 0;

        public static TexturePlan Mask(TextureSlot slot, Material material, bool hasMetal, bool hasOcclusion)
        {
            static RepackRule Rule(bool isUsed, RepackSource source, TextureRole role, bool invert = false) =>
                isUsed ? new RepackRule { Source = source, Role = role, BakeFactor = true, Invert = invert } : default;
            byte Factor(float value) => (byte)(hasMetal ? MathF.Round(255 * value) : 255);
            return new TexturePlan(TextureKind.Mask, slot)
            {
                _material = material,
                _neutral = new byte[] { Factor(material.Metallic), 255, 0, Factor(1 - material.Roughness) },
                _rules = new[]
                {
                    Rule(hasMetal, RepackSource.B, TextureRole.MetallicRoughness),
                    Rule(hasOcclusion, RepackSource.R, TextureRole.Occlusion),
                    new RepackRule { Source = RepackSource.Zero },
                    Rule(hasMetal, RepackSource.G, TextureRole.MetallicRoughness, invert: true)
                }
            };
        }

        public static void DecodeAll(ModelPlan plan)
        {
            var options = new ParallelOptions { CancellationToken = plan.Cancellation };
            Parallel.ForEach(plan.Textures, options, each => each.Decode(plan));
            foreach (TexturePlan each in plan.Textures.Where(each => each._failure != null))
                plan.Warnings.Add("unity-texture-undecoded", each.Name, $"A plain texture stands in: {each._failure}");
        }

        public void Dispose()
        {
            Marshal.FreeHGlobal(Data);
            Data = IntPtr.Zero;
        }

        private void Decode(ModelPlan plan)
        {
            Image image = plan.Model.Images[_slot.Image];
            Sampler sampler = plan.Model.Samplers[_slot.Sampler];
            bool movesX = Kind == TextureKind.Normal && plan.Target.NormalsInAlpha;
            (WrapU, WrapV, IsPointFiltered) = (sampler.WrapS, sampler.WrapT, sampler.MagFilter == Filter.Nearest);
            IsTrilinear =
                sampler.MinFilter is Filter.Unspecified or Filter.NearestMipmapLinear or Filter.LinearMipmapLinear;
            HasMips = sampler.MinFilter is not (Filter.Nearest or Filter.Linear);
            HasAlpha = Kind == TextureKind.Color ? image.HasAlpha : Kind == TextureKind.Mask || movesX;
            var options = new DecodeOptions
            {
                Host = plan.NewHost(),
                Mips = true,
                Content = Kind switch
                {
                    TextureKind.Color => PixelContent.Color,
                    TextureKind.Normal => PixelContent.Normals,
                    _ => PixelContent.Data
                }
            };
            try
            {
                using DecodedImage decoded = _rules == null ? image.Decode(options) : _material.Repack(_rules, options);
                PixelLevel[] levels = decoded.Pixels.Levels
                    .SkipWhile(level => Math.Max(level.Width, level.Height) > plan.Options.MaxTextureSize).ToArray();
                Store(HasMips ? levels : levels[..1]);
            }
            catch (IngotException failure) when (failure.Code != ErrorCode.Memory)
            {
                _failure = failure.Message;
                _neutral.CopyTo(Allocate(1, 1, _neutral.Length));
            }
            if (Kind == TextureKind.Normal) EncodeNormals(new Span<byte>((void*)Data, Size), movesX);
        }

        private Span<byte> Allocate(uint width, uint height, int size)
        {
            (Width, Height, Size, Data) = ((int)width, (int)height, size, Marshal.AllocHGlobal(size));
            return new Span<byte>((void*)Data, size);
        }

        private void Store(PixelLevel[] levels)
        {
            Span<byte> rest = Allocate(levels[0].Width, levels[0].Height, levels.Sum(level => level.Data.Length));
            foreach (PixelLevel level in levels)
            {
                ReadOnlySpan<byte> rows = level.Data;
                int size = 4 * (int)level.Width;
                for (int row = rows.Length - size; row >= 0; row -= size, rest = rest[size..])
                    rows.Slice(row, size).CopyTo(rest);
            }
        }

        // Most platforms' shaders take X as R times A, so one of the two must be 1.
        private static void EncodeNormals(Span<byte> texels, bool movesX)
        {
            for (int i = 0; i < texels.Length; i += 4)
            {
                texels[i + 3] = movesX ? texels[i] : byte.MaxValue;
                if (movesX) texels[i] = texels[i + 2] = byte.MaxValue;
            }
        }
    }
}
