using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Ingot.Native;

namespace Ingot
{
    /// <summary>
    /// IL2CPP and Mono's ahead-of-time compiler make an entry from C only for a static method with an attribute of
    /// this name, in any namespace.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    // The callbacks. Each is a static method that finds its call and the user's object through C's `user` pointer.
    internal sealed unsafe partial class Call
    {
        // These keep the entries from C alive.
        private static readonly ingot_progress_update UpdateEntry = Update;
        private static readonly ingot_scheduler_parallel_for ParallelForEntry = ParallelFor;
        private static readonly ingot_file_access_open OpenEntry = Open;
        private static readonly ingot_file_access_read ReadEntry = Read;
        private static readonly ingot_file_access_close CloseEntry = Close;
        private static readonly ingot_file_observer_seen SeenEntry = Seen;
        private static readonly ingot_image_decoder_decode DecodeEntry = Decode;
        private static readonly ingot_sink_write WriteEntry = Write;

        // Unity's Mono copies a span on its way to a stream, so large blocks go in pieces.
        private const int PieceSize = 1 << 20;

        public ingot_progress Hook(ProgressHandler? handler) =>
            handler == null ? default : new() { update = Entry(UpdateEntry), user = User(handler) };

        public ingot_scheduler Hook(TaskScheduler? scheduler) =>
            scheduler == null ? default : new() { parallel_for = Entry(ParallelForEntry), user = User(scheduler) };

        public ingot_file_access Hook(FileOpener? opener) => opener == null ? default : new()
        {
            open = Entry(OpenEntry),
            read = Entry(ReadEntry),
            close = Entry(CloseEntry),
            user = User(opener),
        };

        public ingot_file_observer Hook(FileObserver? observer) =>
            observer == null ? default : new() { seen = Entry(SeenEntry), user = User(observer) };

        public ingot_image_decoder Hook(ImageDecoder? decoder) =>
            decoder == null ? default : new() { decode = Entry(DecodeEntry), user = User(decoder) };

        public ingot_sink Hook(Stream stream) =>
            new() { write = Entry(WriteEntry), user = User(stream ?? throw new ArgumentNullException(nameof(stream))) };

        private static IntPtr Entry<T>(T entry) where T : Delegate => Marshal.GetFunctionPointerForDelegate(entry);

        private void* User(object target)
        {
            var handle = GCHandle.Alloc(new Tuple<Call, object>(this, target));
            _handles.Add(handle);
            return (void*)GCHandle.ToIntPtr(handle);
        }

        private static T Target<T>(void* user, out Call call) where T : class
        {
            var pair = (Tuple<Call, object>)GCHandle.FromIntPtr((IntPtr)user).Target;
            call = pair.Item1;
            return (T)pair.Item2;
        }

        [MonoPInvokeCallback(typeof(ingot_progress_update))]
        private static bool Update(void* user, byte* stage, float fraction)
        {
            ProgressHandler handler = Target<ProgressHandler>(user, out Call call);
            try
            {
                handler(Utf8.Read(stage), fraction);
                return true;
            }
            catch (Exception thrown)
            {
                return call.Fail(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(ingot_scheduler_parallel_for))]
        private static void ParallelFor(void* user, nint task, void* context, uint count)
        {
            // Without a bound, Parallel.For recurses for ever on a scheduler that runs each task at once.
            var options = new ParallelOptions
            {
                TaskScheduler = Target<TaskScheduler>(user, out Call call),
                MaxDegreeOfParallelism = Environment.ProcessorCount,
            };
            ingot_task run = Marshal.GetDelegateForFunctionPointer<ingot_task>(task);
            long taken = 0;
            try
            {
                Parallel.For(0, count, options, _ => run(context, (uint)Interlocked.Increment(ref taken) - 1));
            }
            catch (Exception thrown)
            {
                // C goes on as if every task had run, so those that the scheduler refused run here.
                call.Fail(thrown);
                while (taken < count) run(context, (uint)taken++);
            }
        }

        [MonoPInvokeCallback(typeof(ingot_file_access_open))]
        private static void* Open(void* user, byte* path, ulong* size)
        {
            FileOpener opener = Target<FileOpener>(user, out Call call);
            Stream? stream = null;
            try
            {
                stream = opener(Utf8.Read(path));
                if (stream == null) return null;
                *size = (ulong)stream.Length;
                return call.User(stream);
            }
            catch (Exception thrown)
            {
                call.Fail(thrown);
                if (stream != null) call.Close(stream);
                return null;
            }
        }

        [MonoPInvokeCallback(typeof(ingot_file_access_read))]
        private static bool Read(void* user, void* file, ulong offset, void* destination, nuint size)
        {
            Stream stream = Target<Stream>(file, out Call call);
            try
            {
                stream.Position = (long)offset;
                for (ulong done = 0; done < size;)
                {
                    int read =
                        stream.Read(Memory.Span<byte>((byte*)destination + done, Math.Min(size - done, PieceSize)));
                    if (read <= 0) return false;
                    done += (ulong)read;
                }
                return true;
            }
            catch (Exception thrown)
            {
                return call.Fail(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(ingot_file_access_close))]
        private static void Close(void* user, void* file)
        {
            Stream stream = Target<Stream>(file, out Call call);
            call.Close(stream);
        }

        private void Close(Stream stream)
        {
            try
            {
                stream.Dispose();
            }
            catch (Exception thrown)
            {
                Fail(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(ingot_file_observer_seen))]
        private static void Seen(void* user, byte* path, void* data, nuint size)
        {
            FileObserver observer = Target<FileObserver>(user, out Call call);
            try
            {
                observer(Utf8.Read(path), data != null);
            }
            catch (Exception thrown)
            {
                call.Fail(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(ingot_image_decoder_decode))]
        private static bool Decode(void* user, ingot_image* image, byte* rgba)
        {
            ImageDecoder decoder = Target<ImageDecoder>(user, out Call call);
            try
            {
                return decoder(image->format, Memory.Span<byte>(image->data, image->size), (int)image->width,
                    (int)image->height, Memory.Span<byte>(rgba, 4UL * image->width * image->height));
            }
            catch (Exception thrown)
            {
                return call.Fail(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(ingot_sink_write))]
        private static bool Write(void* user, void* data, nuint size)
        {
            Stream stream = Target<Stream>(user, out Call call);
            try
            {
                for (ulong done = 0; done < size; done += PieceSize)
                    stream.Write(Memory.Span<byte>((byte*)data + done, Math.Min(size - done, PieceSize)));
                return true;
            }
            catch (Exception thrown)
            {
                return call.Fail(thrown);
            }
        }
    }
}
