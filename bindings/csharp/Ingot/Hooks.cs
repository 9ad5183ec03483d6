// What a program can plug into a call. Whatever one of these throws comes out of that call.
using System;
using System.IO;
using System.Threading;
using Ingot.Native;

namespace Ingot
{
    /// <summary>Hears how far the current step of a stage has got, from 0 to 1. Never runs twice at once.</summary>
    public delegate void ProgressHandler(string stage, float fraction);

    /// <summary>Opens a file of your own store as a stream that can seek, or returns null. ingot disposes it.</summary>
    public delegate Stream? FileOpener(string path);

    /// <summary>Hears of each file that a call read or looked for, on the calling thread.</summary>
    public delegate void FileObserver(string path, bool found);

    /// <summary>Decodes an image to 8-bit RGBA, or returns false. May run on several threads at once.</summary>
    public delegate bool ImageDecoder(ImageFormat format, ReadOnlySpan<byte> data, int width, int height,
        Span<byte> rgba);

    public sealed partial class Host
    {
        /// <summary>Stops the call, which then throws an OperationCanceledException.</summary>
        public CancellationToken Cancellation { get; set; }

        partial void Complete(Call call, ref ingot_host it)
        {
            if (!Cancellation.CanBeCanceled) return;
            Cancellation.ThrowIfCancellationRequested();
            it.progress = call.Hook((string stage, float fraction) =>
            {
                Progress?.Invoke(stage, fraction);
                Cancellation.ThrowIfCancellationRequested();
            });
        }
    }
}
