// The planning assembly makes every decision, and has no Unity type. A plan says which objects to make and can write
// their buffers; PrefabBuilder only carries it out.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>
    /// All that a model becomes in Unity. It holds the model, and the textures' pixels, until disposed.
    /// </summary>
    internal sealed class ModelPlan : IDisposable
    {
        /// <summary>A LODGroup has at most eight levels, the full mesh among them.</summary>
        public const int MostLods = 7;

        private readonly Dictionary<int, Model> _levels = new();

        private ModelPlan(Model model, Source source, ImportOptions options, Target target,
            CancellationToken cancellation)
        {
            (Model, Source, Options, Target, Cancellation) = (model, source, options, target, cancellation);
            Name = Names.ForObject(source.Name, "Model");
        }

        public Model Model { get; }
        public Source Source { get; }
        public string Name { get; }
        public ImportOptions Options { get; }
        public Target Target { get; }
        public CancellationToken Cancellation { get; }
        public Warnings Warnings { get; } = new();

        /// <summary>The root, and then parents before their children.</summary>
        public List<NodePlan> Nodes { get; } = new();
        public List<MeshPlan> Meshes { get; } = new();
        public List<MaterialPlan> Materials { get; } = new();
        public List<TexturePlan> Textures { get; } = new();
        public List<ClipPlan> Clips { get; } = new();

        public IEnumerable<string> WarningLines => ReportLines(Severity.Warning).Concat(Warnings.Lines);
        public IEnumerable<string> InformationLines => ReportLines(Severity.Info);

        public static ModelPlan Make(Source source, ImportOptions options, Target target,
            CancellationToken cancellation)
        {
            var plan = new ModelPlan(source.Load(options, cancellation), source, options, target, cancellation);
            try
            {
                var hierarchy = new Hierarchy(plan);
                var meshes = new MeshPlanner(plan, new MaterialPlanner(plan));
                new RendererPlanner(plan, hierarchy, meshes).Run();
                new ColliderPlanner(plan, hierarchy, meshes).Run();
                if (options.Clips) new ClipPlanner(plan, hierarchy).Run();
                TexturePlan.DecodeAll(plan);
                return plan;
            }
            catch
            {
                plan.Dispose();
                throw;
            }
        }

        public Host NewHost() => new() { Cancellation = Cancellation };

        /// <summary>
        /// The model with a level of detail in place of each mesh, and only the vertices that it uses.
        /// </summary>
        public Model AtLevel(int level)
        {
            if (level == 0) return Model;
            if (!_levels.TryGetValue(level, out Model? coarse))
                _levels[level] = coarse = Model.Process(new ProcessOptions { Lod = (uint)level, Host = NewHost() });
            return coarse;
        }

        public void Dispose()
        {
            foreach (TexturePlan texture in Textures) texture.Dispose();
            foreach (Model level in _levels.Values) level.Dispose();
            Model.Dispose();
        }

        private IEnumerable<string> ReportLines(Severity severity) =>
            Model.Report.Entries.Where(entry => entry.Severity == severity).Select(entry => entry.ToString());
    }
}
