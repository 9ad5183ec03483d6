// Keys, baking, clips from other files, root motion and skeletons.
using System;
using Ingot.Native;

namespace Ingot
{
    public readonly unsafe partial struct Channel
    {
        /// <summary>ComponentCount floats for each key; three times as many for a cubic spline.</summary>
        public ReadOnlySpan<float> Values => Memory.Span<float>(Raw->values,
            (Interpolation == Interpolation.CubicSpline ? 3UL : 1UL) * KeyCount * ComponentCount);

        /// <summary>Writes its ComponentCount floats at a time, clamped.</summary>
        public void Sample(Span<float> value, float time)
        {
            Memory.CheckRoom(value.Length, ComponentCount, nameof(value));
            fixed (float* first = value) Api.ingot_channel_sample(first, _it, time);
        }
    }

    public readonly unsafe partial struct Clip
    {
        /// <summary>A copy in which every cubic spline has become linear keys.</summary>
        public BakedClip Bake(BakeOptions? options = null)
        {
            using var call = new Call();
            call.Use(_owner);
            ingot_bake_options native = options?.ToNative(call) ?? default;
            ingot_clip* it = Api.ingot_clip_bake(_it, &native, call.Error);
            return call.Finish(it == null ? null : new BakedClip(it) { Subject = _owner.Subject });
        }

        internal ingot_clip* For(Model model)
        {
            _owner.CheckIsOf(model, "clip");
            return _it;
        }
    }

    /// <summary>Owns a clip that plays like any other of its model.</summary>
    public sealed unsafe class BakedClip : NativeObject
    {
        internal BakedClip(ingot_clip* it) : base(Array.Empty<NativeObject>()) => Clip = new Clip(this, it, 0);

        public Clip Clip { get; }

        private protected override void Free() => Api.ingot_baked_clip_free(Clip._it);
    }

    public sealed unsafe partial class Model
    {
        /// <summary>Points the clips of another model at this one, for its poses.</summary>
        public BoundClips BindClips(ClipLibrary library, Host? host = null)
        {
            Model source = library.Model ?? throw new ArgumentException("It has no model.", nameof(library));
            using var call = new Call();
            ingot_clip_library native = library.ToNative(call);
            ingot_host services = host?.ToNative(call) ?? default;
            ingot_bound_clips* it = Api.ingot_bind_clips(call.Use(this)._it, &native, &services, call.Error);
            return call.Finish(it == null ? null : new BoundClips(it, this, source) { Subject = this });
        }

        /// <summary>How the character moves from one time to another, in its own space at the first.</summary>
        public Transform RootMotion(Clip clip, MotionRoot root, double from, double to, Playback playback)
        {
            Memory.Index(root.Node, NodeCount);
            return Api.ingot_root_motion(_it, clip.For(this), &root, from, to, playback);
        }

        /// <summary>For each instance, a box that holds it at every moment of the clip.</summary>
        public Box[] ClipBounds(Clip clip, Host? host = null)
        {
            using var call = new Call();
            var boxes = new Box[call.Use(this).InstanceCount];
            ingot_host services = host?.ToNative(call) ?? default;
            call.Use(clip._owner);
            fixed (Box* first = boxes)
                call.Finish(Api.ingot_clip_bounds(first, _it, clip.For(this), &services, call.Error));
            return boxes;
        }

        /// <summary>The joints of a skin, in its order, for engines with skeletons of their own.</summary>
        public Joint[] Skeleton(long skin)
        {
            using var call = new Call();
            uint index = Memory.Index(skin, call.Use(this).SkinCount);
            var joints = new Joint[_it->skins[index].joint_count];
            fixed (Joint* first = joints) call.Finish(Api.ingot_skin_skeleton(first, _it, index, null, call.Error));
            return joints;
        }
    }
}
