// The look-ups in a model's parts, and the arrays whose length is no plain product.
using System;
using System.Runtime.InteropServices;
using Ingot.Native;

namespace Ingot
{
    public readonly unsafe partial struct Node
    {
        /// <summary>One for each morph target of its mesh: the node's own, else the mesh's.</summary>
        public ReadOnlySpan<float> Weights => Memory.Span<float>(Raw->weights, TargetCount(_owner.Subject!._it, _it));

        internal static uint TargetCount(ingot_model* model, ingot_node* node) =>
            node->mesh == Model.None ? 0 : model->meshes[node->mesh].target_count;
    }

    public readonly unsafe partial struct Primitive
    {
        /// <summary>Null where it is absent.</summary>
        public MeshAttribute? FindAttribute(Semantic semantic, uint set = 0) =>
            View(Api.ingot_primitive_attribute(Raw, semantic, set));

        /// <summary>By its name in glTF, such as "_TEMPERATURE". Null where it is absent.</summary>
        public MeshAttribute? FindAttribute(string name)
        {
            fixed (byte* text = Utf8.Terminated(name)) return View(Api.ingot_primitive_named_attribute(Raw, text));
        }

        /// <summary>Its material while a variant is active; its own for a variant that it does not map.</summary>
        public uint MaterialIn(uint variant) => Api.ingot_primitive_material(Raw, variant);

        private MeshAttribute? View(ingot_attribute* found) =>
            found == null ? null : new MeshAttribute(_owner, found, VertexCount);
    }

    public readonly unsafe partial struct MeshAttribute
    {
        /// <summary>The data as components, such as float, or as whole elements, such as Vec2.</summary>
        /// <exception cref="InvalidCastException">T has the size of neither.</exception>
        public ReadOnlySpan<T> As<T>() where T : unmanaged
        {
            uint size = Memory.SizeOf(ComponentType);
            if (sizeof(T) == size || sizeof(T) == size * ComponentCount) return MemoryMarshal.Cast<byte, T>(Data);
            throw new InvalidCastException($"{Name} has {ComponentCount} of {ComponentType}, which is no {typeof(T)}.");
        }
    }

    public readonly unsafe partial struct MorphTarget
    {
        /// <summary>Null where it does not move that attribute.</summary>
        public MorphDelta? FindDelta(Semantic semantic, uint set = 0)
        {
            ingot_morph_delta* found = Api.ingot_target_delta(Raw, semantic, set);
            return found == null ? null : new MorphDelta(_owner, found, 0);
        }
    }

    public readonly unsafe partial struct Material
    {
        /// <summary>Null where it has no texture in that role.</summary>
        public TextureSlot? FindSlot(TextureRole role)
        {
            TextureSlot* found = Api.ingot_material_slot(Raw, role);
            return found == null ? null : *found;
        }
    }

    public readonly unsafe partial struct Report
    {
        /// <summary>How much was dropped or approximated.</summary>
        public Losses Losses
        {
            get
            {
                Losses losses = default;
                Api.ingot_report_has_losses(Raw, &losses);
                return losses;
            }
        }

        /// <summary>The first entry with a code such as "normals-generated", or null.</summary>
        public ReportEntry? Find(string code)
        {
            fixed (byte* text = Utf8.Terminated(code))
            {
                ingot_report_entry* found = Api.ingot_report_find(Raw, text);
                return found == null ? null : new ReportEntry(_owner, found, 0);
            }
        }
    }

    public readonly partial struct ReportEntry
    {
        /// <summary>A line for a log.</summary>
        public override string ToString() =>
            Subject.Length == 0 ? $"{Code}: {Message}" : $"{Code}: {Subject}: {Message}";
    }
}
