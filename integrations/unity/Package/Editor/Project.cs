using System;
using System.Collections.Generic;
using System.Linq;
using IngotUnity.Planning;
using UnityEditor;
using UnityEditor.Build;
using UnityEngine;

namespace IngotUnity.Editor
{
    /// <summary>
    /// What imports depend on besides their files: the render pipeline, the encoding of normals, and the hooks.
    /// </summary>
    internal sealed class Project : AssetPostprocessor
    {
        public const string Dependency = "ingot/project";

        public static IEnumerable<NodeHook> Hooks => TypeCache.GetTypesDerivedFrom<NodeHook>()
            .Where(type => type.IsVisible && !type.IsAbstract && !type.ContainsGenericParameters &&
                type.GetConstructor(Type.EmptyTypes) != null)
            .OrderBy(type => type.FullName, StringComparer.Ordinal)
            .Select(type => (NodeHook)Activator.CreateInstance(type));

        public static Target TargetFor(BuildTarget platform)
        {
            NamedBuildTarget named = NamedBuildTarget.FromBuildTargetGroup(BuildPipeline.GetBuildTargetGroup(platform));
            return new Target(RenderPipelines.Current,
                PlayerSettings.GetNormalMapEncoding(named) == NormalMapEncoding.DXT5nm);
        }

        /// <summary>Unity finds this by its name. Settings are assets, so it also runs when they are saved.</summary>
        internal static void OnPostprocessAllAssets(
            string[] importedAssets, string[] deletedAssets, string[] movedAssets, string[] movedFromAssetPaths,
            bool didDomainReload) =>
            Register();

        [InitializeOnLoadMethod]
        private static void Register()
        {
            if (AssetDatabase.IsAssetImportWorkerProcess()) return;
            string hooks = string.Join(" ", Hooks.Select(hook => $"{hook.GetType().FullName} {hook.Version}"));
            AssetDatabase.RegisterCustomDependency(
                Dependency, Hash128.Compute($"{TargetFor(EditorUserBuildSettings.activeBuildTarget)} {hooks}"));
        }
    }
}
