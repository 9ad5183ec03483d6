using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using static Ingot.Tests.Testing;

namespace Ingot.Tests
{
    internal static class GpuDataTests
    {
        public static void VerticesAndIndicesArePacked()
        {
            using Model model = Everything();
            Primitive quad = model.Primitives[0];
            var layout = new VertexLayout(
                new VertexElement { Semantic = Semantic.Position },
                new VertexElement { Semantic = Semantic.Custom, Name = "_HEAT", Offset = 12 },
                new VertexElement
                {
                    Semantic = Semantic.Color,
                    Set = 1,
                    Format = VertexFormat.Unorm8,
                    Offset = 16,
                    DefaultValue = new Vec4(1, 0, 0, 1),
                });
            Equal(20, layout.ComputeStride());
            byte[] packed = new byte[80];
            quad.PackVertices(packed, layout);
            float heat = quad.FindAttribute("_HEAT")!.Value.As<float>()[2];
            Same(MemoryMarshal.Cast<byte, float>(packed.AsSpan(40, 16)).ToArray(), 1, 1, 0, heat);
            Same<byte>(packed[76..], 255, 0, 0, 255);
            Equal(ErrorCode.Argument, Throws<IngotException>(() => quad.PackVertices(new byte[79], layout)).Code);

            ushort[] indices = new ushort[6];
            Indices.Pack(MemoryMarshal.AsBytes(indices.AsSpan()), quad.Indices, Indices.FormatFor(104),
                baseVertex: 100);
            Same(indices.Select(index => index - 100u), quad.Indices.ToArray());
        }

        public static void AWholeModelIsPackedWithItsMeshlets()
        {
            using Model source = Everything(), model = source.Process(new() { Meshlets = true });
            True(source.FindMeshlets(0) == null, "none before the step");
            MeshletSet set = model.FindMeshlets(2)!.Value;
            Equal((2u, 1, 6), (set.Meshlets[0].TriangleCount, set.Bounds.Length, set.Indices.Length));

            using PackedModel packed = model.Pack(new()
            {
                Layout = new(new VertexElement { Semantic = Semantic.Position }),
                IndexFormat = IndexFormat.Uint32,
                BakeMirrors = true,
            });
            Draw draw = packed.FindDraws(2)[0];
            Vec3[] vertices = MemoryMarshal.Cast<byte, Vec3>(packed.Vertices).ToArray();
            uint[] indices = MemoryMarshal.Cast<byte, uint>(packed.Indices).Slice((int)draw.FirstIndex, 6).ToArray();
            Vec3[] positions = model.Primitives[2].Positions.ToArray();
            Same(indices.Select(index => $"{vertices[draw.BaseVertex + index]}").OrderBy(text => text),
                model.Primitives[2].Indices.ToArray().Select(i => $"{positions[i]}").OrderBy(text => text).ToArray());
            True(packed.FindDraws(99).IsEmpty, "no such primitive");
        }

        public static void ImagesBecomePixelsAndTextures()
        {
            using Model model = Everything();
            Material glass = model.Materials[0];
            byte[] orange = { 255, 128, 0, 255 };
            using DecodedImage one = model.Images[0].Decode();
            Same(one.Pixels.Levels[0].Data.ToArray(), orange);
            using PixelSet set = model.DecodeImages(new() { BitDepth = 16 });
            Equal(8, set.For(glass.Slots[0])!.Value.Levels[0].Data.Length);

            using TextureSet textures = model.SlotTextures(glass.Slots, GpuFormat.Bc7 | GpuFormat.Bc5);
            GpuTexture texture = textures.Textures[0];
            Equal((2, 1, GpuFormat.Rgba8, "rgba"),
                (textures.Textures.Count, texture.Levels.Count, texture.Format, texture.Swizzle));
            Same(texture.Levels[0].Data.ToArray(), orange);

            RepackRule green = new() { Source = RepackSource.G, Role = TextureRole.BaseColor };
            using DecodedImage repacked =
                glass.Repack(new[] { green, new() { Source = RepackSource.Zero }, new(), green });
            Same<byte>(repacked.Pixels.Levels[0].Data.ToArray(), 128, 0, 255, 128);
            Throws<ArgumentException>(() => glass.Repack(new[] { green }));
        }

        public static void PngIsWrittenAndRead()
        {
            byte[] pixels = { 1, 2, 3, 4, 5, 6, 7, 8 };
            using var png = new MemoryStream();
            Png.Encode(png, pixels, 2, 1);
            using DecodedImage image = DecodedImage.Decode(png.ToArray());
            Same(image.Pixels.Levels[0].Data.ToArray(), pixels);
            Throws<ArgumentException>(() => Png.Encode(png, pixels, 2, 2));
            Throws<IngotException>(() => DecodedImage.Decode(pixels));
        }
    }
}
