using System;
using System.IO;
using System.Linq;
using System.Threading;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>A model's file or bytes, and how to load them into Unity's space.</summary>
    internal sealed class Source
    {
        private const uint MostInfluences = 255;

        public string Name { get; set; } = "";

        /// <summary>Null for a model in memory.</summary>
        public string? Path { get; set; }
        public ReadOnlyMemory<byte> Data { get; set; }

        /// <summary>The folder that no URI may leave. Null means the model's own.</summary>
        public string? Root { get; set; }
        public FileObserver? Observer { get; set; }

        private static ReadOnlySpan<byte> ArtifactMagic => new byte[] { 0x89, 0x49, 0x4e, 0x47, 0x4f, 0x54 };

        public Model Load(ImportOptions options, CancellationToken cancellation)
        {
            if (!(options.Scale > 0) || float.IsInfinity(options.Scale))
                throw new ArgumentException("Scale must be above 0.");
            if (options.LodCount is < 0 or > ModelPlan.MostLods)
                throw new ArgumentException($"Lod Count must be from 0 to {ModelPlan.MostLods}.");
            if (options.MaxTextureSize is < 1 or > 16384)
                throw new ArgumentException("Max Texture Size must be from 1 to 16384.");

            Space space = Space.FromEngine("unity");
            space.UnitScale = options.Scale;
            // An artifact refuses to open in another space than its own, so it is converted afterwards.
            bool isArtifact = IsArtifact();
            var host = new Host { Cancellation = cancellation };
            var loading = new LoadOptions
            {
                Host = host,
                Space = isArtifact ? default : space,
                Root = Root,
                Observer = Observer,
                MapFiles = true
            };
            Model loaded = Path == null ? Model.Map(Data, loading) : Model.Load(Path, loading);
            // One that was compiled about a far origin stays near Unity's.
            for (int i = 0; i < 3; i++) space.SetOrigin(i, loaded.Space.GetOrigin(i));
            var steps = new ProcessOptions
            {
                Host = host,
                Space = isArtifact && !loaded.Space.Equals(space) ? space : null,
                Optimize = options.Optimize,
                LodCount = (uint)options.LodCount,
                MaxInfluences = loaded.Primitives.Any(p => 4 * p.InfluenceSetCount > MostInfluences)
                    ? MostInfluences : 0,
                ConvertGloss = loaded.Materials.Any(m => m.Features.HasFlag(MaterialFeature.SpecularGlossiness))
            };
            if (steps is { Space: null, Optimize: false, LodCount: 0, MaxInfluences: 0, ConvertGloss: false })
                return loaded;
            using (loaded) return loaded.Process(steps);
        }

        private bool IsArtifact()
        {
            if (Path == null) return Data.Span.StartsWith(ArtifactMagic);
            // The load says what is wrong with a file that is not there.
            if (!File.Exists(Path)) return false;
            using FileStream file = File.OpenRead(Path);
            Span<byte> start = stackalloc byte[ArtifactMagic.Length];
            return file.Read(start) == start.Length && start.SequenceEqual(ArtifactMagic);
        }
    }
}
