using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using IngotUnity.Planning;
using UnityEngine;

namespace IngotUnity
{
    /// <summary>Loads a model while the game runs. Call it on the main thread.</summary>
    public static class IngotLoader
    {
        // After this long on the main thread, the rest waits for the next frame.
        private const int MillisecondsEachFrame = 4;

        /// <summary>
        /// Loads any format that ingot reads. The files are mapped, and must stay as they are meanwhile.
        /// </summary>
        /// <exception cref="Ingot.IngotException">The file is refused.</exception>
        /// <exception cref="InvalidDataException">The model is more than Unity can hold.</exception>
        public static Task<LoadedModel> LoadAsync(string path, ImportOptions? options = null,
            IEnumerable<NodeHook>? hooks = null, CancellationToken cancellation = default) =>
            Load(new Source { Path = path, Name = Path.GetFileNameWithoutExtension(path) }, options, hooks,
                cancellation);

        /// <summary>
        /// The same for a model that refers to no other file, such as a download. `name` is the root's.
        /// </summary>
        public static Task<LoadedModel> LoadAsync(ReadOnlyMemory<byte> data, string name, ImportOptions? options = null,
            IEnumerable<NodeHook>? hooks = null, CancellationToken cancellation = default) =>
            Load(new Source { Data = data, Name = name }, options, hooks, cancellation);

        private static async Task<LoadedModel> Load(
            Source source, ImportOptions? options, IEnumerable<NodeHook>? hooks, CancellationToken cancellation)
        {
            // Normal maps keep X in R, which only a mobile project that was switched to DXT5nm does not read.
            var target = new Target(RenderPipelines.Current, normalsInAlpha: false);
            using ModelPlan plan = await Task.Run(
                () => ModelPlan.Make(source, options ?? new ImportOptions(), target, cancellation), cancellation);
            using var builder = new PrefabBuilder(plan, hooks ?? Array.Empty<NodeHook>());
            await Spread(builder.AllocateMeshes(), cancellation);
            await Task.Run(builder.FillMeshes, cancellation);
            await Spread(builder.Build(), cancellation);
            return new LoadedModel(builder.Finish(), builder.Assets, plan.WarningLines.ToArray());
        }

        private static async Task Spread(IEnumerable<object> steps, CancellationToken cancellation)
        {
            var clock = Stopwatch.StartNew();
            foreach (object _ in steps)
            {
                cancellation.ThrowIfCancellationRequested();
                if (clock.ElapsedMilliseconds < MillisecondsEachFrame) continue;
                await Task.Yield();
                clock.Restart();
            }
        }
    }

    /// <summary>
    /// A model in the scene. Disposing of it destroys its objects, meshes, textures, materials and clips.
    /// </summary>
    public sealed class LoadedModel : IDisposable
    {
        private readonly List<UnityEngine.Object> _assets;

        internal LoadedModel(GameObject root, List<UnityEngine.Object> assets, string[] warnings) =>
            (Root, _assets, Warnings) = (root, assets, warnings);

        /// <summary>If there are clips, it has an Animation component with all of them.</summary>
        public GameObject Root { get; }

        /// <summary>What was repaired, approximated or left out.</summary>
        public IReadOnlyList<string> Warnings { get; }

        public void Dispose() => PrefabBuilder.Destroy(Root, _assets);
    }
}
