using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using static Ingot.Tests.Testing;

namespace Ingot.Tests
{
    internal static class HookTests
    {
        private static readonly string External = Fixture("external/external.gltf");

        public static void FilesComeFromYourStoreAndAreClosed()
        {
            var opened = new List<Stream>();
            var seen = new SortedSet<string>(StringComparer.Ordinal);
            using Model usual = Model.Load(External);
            using Model stored = Model.Load("external.gltf", new()
            {
                Files = path =>
                {
                    GC.Collect(); // Nothing that C holds may depend on the collector's not running.
                    if (!File.Exists(Fixture("external/" + path))) return null;
                    opened.Add(File.OpenRead(Fixture("external/" + path)));
                    return opened[^1];
                },
                Observer = (path, found) => seen.Add($"{path} {found}"),
            });
            Same(stored.Primitives[0].Positions.ToArray(), usual.Primitives[0].Positions.ToArray());
            Same(seen, "a b.png True", "absent.png False", "external.gltf True", "points.bin True");
            True(opened.Count >= 3 && opened.All(stream => !stream.CanRead), "every stream is closed");
        }

        public static void ProgressIsHeardAndCanCancel()
        {
            using var source = new CancellationTokenSource();
            var stages = new List<string>();
            var options =
                new LoadOptions { Host = { Cancellation = source.Token, Progress = (stage, _) => stages.Add(stage) } };
            Everything(options).Dispose();
            True(stages.Contains("parse"), "the stage parse");
            options.Host.Progress = (_, _) => source.Cancel();
            Equal(source.Token, Throws<OperationCanceledException>(() => Everything(options)).CancellationToken);
        }

        public static void WhatACallbackThrowsComesOutOfTheCall()
        {
            var own = new InvalidDataException();
            using Model model = Everything();
            Action[] calls =
            {
                () => Everything(new() { Host = { Progress = (_, _) => throw own } }),
                () => Everything(new() { Observer = (_, _) => throw own }),
                () => Everything(new() { Files = _ => throw own }),
                () => model.WriteArtifact(new WatchedStream(() => throw own)),
                () => DecodedImage.Decode(BasisImage(), new() { Decoder = (_, _, _, _, _) => throw own }),
            };
            foreach (Action call in calls) Equal(own, Throws<InvalidDataException>(call));
        }

        public static void YourDecoderFillsThePixels()
        {
            static bool Fill(ImageFormat format, ReadOnlySpan<byte> data, int width, int height, Span<byte> rgba)
            {
                rgba.Fill(7);
                return format == ImageFormat.Ktx2 && data.SequenceEqual(BasisImage())
                    && rgba.Length == 4 * width * height;
            }
            using DecodedImage image = DecodedImage.Decode(BasisImage(), new() { Decoder = Fill });
            Same(image.Pixels.Levels[0].Data.ToArray().Distinct(), (byte)7);
        }

        public static void YourSchedulerRunsTheTasks()
        {
            byte[] noise = new byte[4 << 20];
            new Random(1).NextBytes(noise.AsSpan(0, 1 << 16));
            using var png = new MemoryStream();
            Png.Encode(png, noise, 1024, 1024);
            ulong Mips(TaskScheduler? scheduler)
            {
                var options = new DecodeOptions { Mips = true, Host = { Scheduler = scheduler, ThreadCount = 4 } };
                using DecodedImage image = DecodedImage.Decode(png.ToArray(), options);
                return image.Pixels.Levels[1].Data.ToArray().Aggregate(0UL, (hash, next) => (hash * 31) + next);
            }
            var counting = new InlineScheduler();
            Equal(Mips(null), Mips(counting));
            True(counting.Count > 0, "tasks on the scheduler");
            Equal(Mips(null), Mips(TaskScheduler.Default));
            Throws<Exception>(() => Mips(new InlineScheduler { Refuses = true }));
        }

        private static byte[] BasisImage() =>
            File.ReadAllBytes(Directory.GetFiles(Path.Combine(Root, "tests/image/fixtures"), "*etc1s*.ktx2").Min());

        internal sealed class WatchedStream : MemoryStream
        {
            private readonly Action _written;

            public WatchedStream(Action written) => _written = written;

            public override void Write(ReadOnlySpan<byte> buffer) => _written();
        }

        private sealed class InlineScheduler : TaskScheduler
        {
            public int Count { get; private set; }

            public bool Refuses { get; set; }

            protected override void QueueTask(Task task) => TryExecuteTaskInline(task, false);

            protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued)
            {
                Count++;
                return Refuses ? throw new NotSupportedException() : TryExecuteTask(task);
            }

            protected override IEnumerable<Task> GetScheduledTasks() => Array.Empty<Task>();
        }
    }
}
