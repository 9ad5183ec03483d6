using System;
using System.Buffers;
using System.IO;
using System.Runtime.InteropServices;
using static Ingot.Tests.Testing;

namespace Ingot.Tests
{
    internal static class LifetimeTests
    {
        public static void UseAfterDisposalThrows()
        {
            Model model = Everything();
            NativeList<Node> nodes = model.Nodes;
            (Primitive primitive, Json extras, Clip clip) = (model.Primitives[0], model.Extras, model.Clips[0]);
            using Pose pose = model.CreatePose();
            using Model other = Everything();
            model.Dispose();
            model.Dispose();
            Action[] uses =
            {
                () => _ = model.Hash,
                () => _ = model.Instances,
                () => _ = nodes[0],
                () => _ = primitive.Positions,
                () => _ = extras["level"],
                () => _ = extras.ToString(),
                () => model.FindNode("Hip"),
                () => model.CreatePose(),
                () => model.Process(new()),
                () => other.Process(new() { ClipLibraries = new[] { new ClipLibrary { Model = model } } }),
                () => primitive.PackVertices(new byte[48], new(new VertexElement())),
                () => pose.Sample(clip, 0),
            };
            foreach (Action use in uses) Throws<ObjectDisposedException>(use);
        }

        public static void MemoryLastsUntilItsLastUserIsDisposed()
        {
            var memory = new CountedPins(File.ReadAllBytes(Fixture("rich.glb")));
            Model model = Model.Map(memory.Memory);
            Model processed = model.Process(new());
            Pose pose = processed.CreatePose();
            Box bounds = pose.ComputeBounds();
            model.Dispose();
            processed.Dispose();
            Equal((1, bounds), (memory.Pins, pose.ComputeBounds()));
            pose.Dispose();
            Equal(0, memory.Pins);
            Throws<ObjectDisposedException>(pose.Update);

            Throws<IngotException>(() => Model.Map(memory.Memory[..20]));
            Equal(0, memory.Pins);
            Throws<ArgumentException>(() => Model.Load(memory.GetSpan(), new() { MapFiles = true }));
        }

        public static void ACallKeepsWhatIsDisposedMeanwhile()
        {
            var memory = new CountedPins(File.ReadAllBytes(Fixture("level.glb")));
            Model model = Model.Map(memory.Memory);
            int pinsWithin = 0;
            model.WriteObj(new HookTests.WatchedStream(() =>
            {
                model.Dispose();
                pinsWithin = memory.Pins;
            }));
            Equal((1, 0), (pinsWithin, memory.Pins));
        }

        /// <summary>A mapped model unpins its memory as it is freed, which shows when that is.</summary>
        private sealed class CountedPins : MemoryManager<byte>
        {
            private readonly byte[] _bytes;

            public CountedPins(byte[] bytes) => _bytes = bytes;

            public int Pins { get; private set; }

            public override Span<byte> GetSpan() => _bytes;

            public override unsafe MemoryHandle Pin(int elementIndex = 0)
            {
                var handle = GCHandle.Alloc(_bytes, GCHandleType.Pinned);
                Pins++;
                return new MemoryHandle((byte*)handle.AddrOfPinnedObject() + elementIndex, handle, this);
            }

            public override void Unpin() => Pins--;

            protected override void Dispose(bool disposing)
            {
            }
        }
    }
}
