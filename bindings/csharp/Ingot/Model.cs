// Loading and processing. The model's data is in Generated/Views.cs.
using System;
using System.Buffers;
using Ingot.Native;

namespace Ingot
{
    public sealed unsafe partial class Model
    {
        /// <summary>In place of an index: there is no such object.</summary>
        public const uint None = Api.INGOT_NONE;

        /// <summary>The same for the same input and options, on any platform and in any language.</summary>
        public ulong Hash
        {
            get
            {
                using var call = new Call();
                return Api.ingot_model_hash(call.Use(this)._it);
            }
        }

        /// <summary>Loads any format that ingot reads, told apart by content.</summary>
        /// <exception cref="IngotException">The file is refused.</exception>
        public static Model Load(string path, LoadOptions? options = null)
        {
            using var call = new Call();
            ingot_load_options native = options?.ToNative(call) ?? default;
            ingot_model* it = Api.ingot_load_file(call.Text(path), &native, call.Error);
            return call.Finish(it == null ? null : new Model(it));
        }

        /// <summary>The same from memory, which is free to reuse once this returns.</summary>
        public static Model Load(ReadOnlySpan<byte> data, LoadOptions? options = null)
        {
            if (options is { MapFiles: true })
                throw new ArgumentException("A span cannot outlive the call. Use Model.Map.", nameof(options));
            using var call = new Call();
            ingot_load_options native = options?.ToNative(call) ?? default;
            fixed (byte* first = data)
            {
                ingot_model* it = Api.ingot_load_memory(first, (nuint)data.Length, &native, call.Error);
                return call.Finish(it == null ? null : new Model(it));
            }
        }

        /// <summary>
        /// The same, but the model points into the memory instead of copying it. That stays pinned, and must stay as it
        /// is, until the model and all that was made from it are disposed.
        /// </summary>
        public static Model Map(ReadOnlyMemory<byte> data, LoadOptions? options = null)
        {
            using var pinned = new Pinned(data);
            using var call = new Call();
            ingot_load_options native = options?.ToNative(call) ?? default;
            native.map_files = 1;
            ingot_model* it = Api.ingot_load_memory(pinned.First, (nuint)data.Length, &native, call.Error);
            return call.Finish(it == null ? null : new Model(it, pinned));
        }

        /// <summary>
        /// A new model, which shares the arrays that no step changed. Dispose the two in either order.
        /// </summary>
        public Model Process(ProcessOptions options)
        {
            using var call = new Call();
            ingot_process_options native = options.ToNative(call);
            ingot_model* it = Api.ingot_process(call.Use(this)._it, &native, call.Error);
            return call.Finish(it == null ? null : new Model(it, this));
        }

        /// <summary>The index of the first with that name, or <see cref="None"/>.</summary>
        public uint FindNode(string name)
        {
            fixed (byte* text = Utf8.Terminated(name)) return Api.ingot_find_node(Raw, text);
        }

        /// <inheritdoc cref="FindNode"/>
        public uint FindClip(string name)
        {
            fixed (byte* text = Utf8.Terminated(name)) return Api.ingot_find_clip(Raw, text);
        }

        /// <inheritdoc cref="FindNode"/>
        public uint FindMaterial(string name)
        {
            fixed (byte* text = Utf8.Terminated(name)) return Api.ingot_find_material(Raw, text);
        }

        /// <inheritdoc cref="FindNode"/>
        public uint FindVariant(string name)
        {
            fixed (byte* text = Utf8.Terminated(name)) return Api.ingot_find_variant(Raw, text);
        }

        /// <summary>The world box, at rest, of what a node and its descendants place.</summary>
        public Box SubtreeBounds(long node) => Api.ingot_subtree_bounds(Raw, Memory.Index(node, NodeCount));

        private sealed class Pinned : NativeObject
        {
            private MemoryHandle _handle;

            public Pinned(ReadOnlyMemory<byte> data) : base(Array.Empty<NativeObject>()) => _handle = data.Pin();

            public void* First => _handle.Pointer;

            private protected override void Free() => _handle.Dispose();
        }
    }
}
