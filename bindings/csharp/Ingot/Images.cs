// Decoding, textures in a GPU's formats, repacking and PNG.
using System;
using System.IO;
using Ingot.Native;

namespace Ingot
{
    public sealed unsafe partial class Model
    {
        /// <summary>Decodes every image in use, in parallel. A bad image fails only its own entry.</summary>
        public PixelSet DecodeImages(DecodeOptions? options = null)
        {
            using var call = new Call();
            ingot_decode_options native = options?.ToNative(call) ?? default;
            ingot_pixel_set* it = Api.ingot_decode_images(call.Use(this)._it, &native, call.Error);
            return call.Finish(it == null ? null : new PixelSet(it));
        }

        /// <summary>
        /// A texture for each slot, in the best of the device's formats. A bad image fails only its own.
        /// </summary>
        public TextureSet SlotTextures(ReadOnlySpan<TextureSlot> slots, GpuFormat formats,
            DecodeOptions? options = null)
        {
            using var call = new Call();
            ingot_decode_options native = options?.ToNative(call) ?? default;
            fixed (TextureSlot* first = slots)
            {
                ingot_texture_set* it = Api.ingot_slot_textures(call.Use(this)._it, first, (uint)slots.Length,
                    (uint)formats, &native, call.Error);
                return call.Finish(it == null ? null : new TextureSet(it, this));
            }
        }
    }

    public sealed unsafe partial class PixelSet
    {
        /// <summary>The pixels for a slot, with the mips that suit it; null if it has none.</summary>
        public Pixels? For(TextureSlot slot)
        {
            ingot_pixels* found = Api.ingot_slot_pixels(Raw, &slot);
            return found == null ? null : new Pixels(this, found, 0);
        }
    }

    public readonly unsafe partial struct Image
    {
        public DecodedImage Decode(DecodeOptions? options = null)
        {
            using var call = new Call();
            call.Use(_owner);
            return DecodedImage.Decode(call, _it, options);
        }
    }

    public readonly unsafe partial struct Material
    {
        /// <summary>Builds an image from channels of its textures, by a rule for each of R, G, B and A.</summary>
        public DecodedImage Repack(ReadOnlySpan<RepackRule> rules, DecodeOptions? options = null)
        {
            if (rules.Length != 4) throw new ArgumentException("There must be four.", nameof(rules));
            using var call = new Call();
            ingot_model* model = call.Use(_owner).Subject!._it;
            ingot_decode_options native = options?.ToNative(call) ?? default;
            fixed (RepackRule* first = rules)
            {
                ingot_pixels* it = Api.ingot_repack_channels(model, _it, first, &native, call.Error);
                return call.Finish(it == null ? null : new DecodedImage(it));
            }
        }
    }

    /// <summary>Owns the pixels of one image.</summary>
    public sealed unsafe class DecodedImage : NativeObject
    {
        internal DecodedImage(ingot_pixels* it) : base(Array.Empty<NativeObject>()) => Pixels = new Pixels(this, it, 0);

        public Pixels Pixels { get; }

        /// <summary>Decodes the bytes of an image file that comes from no model.</summary>
        public static DecodedImage Decode(ReadOnlySpan<byte> data, DecodeOptions? options = null)
        {
            using var call = new Call();
            ingot_image image;
            fixed (byte* first = data)
            {
                call.Finish(Api.ingot_image_from_memory(&image, first, (nuint)data.Length, call.Error));
                return Decode(call, &image, options);
            }
        }

        internal static DecodedImage Decode(Call call, ingot_image* image, DecodeOptions? options)
        {
            ingot_decode_options native = options?.ToNative(call) ?? default;
            ingot_pixels* it = Api.ingot_decode_image(image, &native, call.Error);
            return call.Finish(it == null ? null : new DecodedImage(it));
        }

        private protected override void Free() => Api.ingot_pixels_free(Pixels._it);
    }

    public static unsafe class Png
    {
        /// <summary>Writes tight rows of pixels, by default 8-bit RGBA, as a PNG file.</summary>
        public static void Encode(Stream stream, ReadOnlySpan<byte> pixels, uint width, uint height,
            PngOptions? options = null)
        {
            using var call = new Call();
            ingot_png_options native = options?.ToNative(call) ?? default;
            ulong pixelSize =
                (native.channel_count == 0 ? 4 : native.channel_count) * (native.bit_depth == 16 ? 2UL : 1UL);
            Memory.CheckRoom(pixels.Length, checked(pixelSize * width * height), nameof(pixels));
            fixed (byte* first = pixels)
                call.Finish(Api.ingot_encode_png(first, width, height, &native, call.Hook(stream), call.Error));
        }
    }
}
