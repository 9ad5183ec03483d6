using System;
using System.IO;
using System.Linq;
using System.Threading;
using IngotUnity.Planning;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace IngotUnity.Editor
{
    /// <summary>Imports a model as a prefab.</summary>
    // Unity rejects both of two importers that claim one extension, so beside another this one only offers itself.
#if INGOT_OTHER_IMPORTER && !INGOT_DEFAULT_IMPORTER
    [ScriptedImporter(Version, new[] { "ingot" }, new[] { "gltf", "glb" })]
#else
    [ScriptedImporter(Version, new[] { "ingot", "gltf", "glb" })]
#endif
    public sealed class IngotImporter : ScriptedImporter
    {
        // Raise it when an import's result changes, so that Unity imports every model again.
        private const int Version = 1;

        public ImportOptions Options = new();

        [Tooltip("A material named /metal/steel is metal/steel.mat in this folder.")]
        public string SharedMaterials = "Assets/Materials";

        public bool CompressTextures = true;

        [Tooltip("Besides warnings, log what ingot generated or noted.")]
        public bool LogFullReport;

        public override void OnImportAsset(AssetImportContext ctx)
        {
            ctx.DependsOnCustomDependency(Project.Dependency);
            try
            {
                Import(ctx);
            }
            catch (Exception failure)
                when (failure is Ingot.IngotException or InvalidDataException or ArgumentException)
            {
                ctx.LogImportError(AsPlainText($"{ctx.assetPath}: {failure.Message}"));
            }
        }

        /// <summary>Unity finds this by its name, and imports these first.</summary>
        internal static string[] GatherDependenciesFromSourceFile(string _) =>
            Shaders.AssetPaths(RenderPipelines.Current);

        // The console reads tags such as <color=red>, unless a space of no width breaks them.
        private static string AsPlainText(string text) => text.Replace("<", "<\u200b");

        private void Import(AssetImportContext ctx)
        {
            Target target = Project.TargetFor(ctx.selectedBuildTarget);
            using var plan = ModelPlan.Make(SourceOf(ctx), Options, target, CancellationToken.None);
            using var builder = new AssetBuilder(plan, ctx, this);
            GameObject root = builder.BuildAtOnce();

            // Scenes and materials find these objects by their identifiers, which therefore come from names alone.
            ctx.AddObjectToAsset("Root", root);
            ctx.SetMainObject(root);
            var identifiers = new Names();
            foreach (UnityEngine.Object asset in builder.Assets)
                ctx.AddObjectToAsset(identifiers.Take($"{asset.GetType().Name}/{asset.name}"), asset);

            foreach (string line in plan.WarningLines)
                ctx.LogImportWarning(AsPlainText($"{ctx.assetPath}: {line}"), root);
            foreach (string line in plan.InformationLines.Where(_ => LogFullReport))
                Debug.Log(AsPlainText($"{ctx.assetPath}: {line}"));
        }

        // A model may refer to any file of Assets, or of its own package. The import depends on those that are missing
        // too, so that it runs again when they arrive.
        private static Source SourceOf(AssetImportContext ctx)
        {
            string[] steps = ctx.assetPath.Split('/');
            string top = steps[0] == "Packages" ? $"Packages/{steps[1]}" : steps[0];
            string folder = Path.GetFullPath(FileUtil.GetPhysicalPath(top));
            return new Source
            {
                Name = Path.GetFileNameWithoutExtension(ctx.assetPath),
                Path = folder + ctx.assetPath[top.Length..],
                Root = folder,
                Observer = (path, _) =>
                {
                    string asset =
                        $"{top}/{Path.GetRelativePath(folder, path).Replace(Path.DirectorySeparatorChar, '/')}";
                    if (asset != ctx.assetPath && !asset.StartsWith($"{top}/../", StringComparison.Ordinal))
                        ctx.DependsOnSourceAsset(asset);
                }
            };
        }
    }
}
