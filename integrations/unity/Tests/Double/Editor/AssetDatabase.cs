#nullable disable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor.AssetImporters;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    /// <summary>A project in the current folder. It imports again whatever depends on an asset that appears.</summary>
    public static class AssetDatabase
    {
        private static readonly Dictionary<string, Object> Created = new(StringComparer.OrdinalIgnoreCase);
        private static readonly Queue<string> Queued = new();
        private static AssetImportContext running;
        private static bool isRefreshing;

        internal static Dictionary<string, ScriptedImporter> Importers { get; } = new();
        internal static Dictionary<string, AssetImportContext> Results { get; } = new();
        internal static Dictionary<string, Hash128> CustomDependencies { get; } = new();

        public static bool IsAssetImportWorkerProcess() => false;

        public static void RegisterCustomDependency(string dependency, Hash128 hashOfValue)
        {
            NotWhileImporting();
            CustomDependencies[dependency] = hashOfValue;
        }

        public static T LoadAssetAtPath<T>(string assetPath) where T : Object
        {
            Rules.Require(
                running == null || running.Artifacts.Contains(assetPath), "an import depends on the assets it loads");
            return Created.GetValueOrDefault(assetPath) as T;
        }

        public static Object[] LoadAllAssetsAtPath(string assetPath) =>
            Results.TryGetValue(assetPath, out var result) ? result.Objects.Values.ToArray() : Array.Empty<Object>();

        public static void CreateAsset(Object asset, string path)
        {
            NotWhileImporting();
            Rules.Require(!Results.Values.Any(each => each.Objects.ContainsValue(asset)), "an object is in one asset");
            Rules.Require(path.StartsWith("Assets/", StringComparison.Ordinal), "a new asset is under Assets");
            Rules.Require(!path.StartsWith("Assets/StreamingAssets/", StringComparison.Ordinal), "nor is it streamed");
            string name = Path.GetFileName(path);
            Rules.Require(name[0] != '.' && name.IndexOfAny("<>:\"\\|?*".ToCharArray()) < 0, "Unity takes the name");
            File.WriteAllText(path, "");
            Created[path] = asset;
            foreach (var result in Results.Values.Where(each => each.Artifacts.Contains(path)).ToList())
                ImportAsset(result.assetPath);
        }

        public static void ImportAsset(string path)
        {
            NotWhileImporting();
            if (!Queued.Contains(path)) Queued.Enqueue(path);
            if (isRefreshing) return;
            isRefreshing = true;
            try
            {
                for (int round = 0; Queued.Count > 0; round++)
                {
                    Rules.Require(round < 10, "importing comes to an end");
                    string next = Queued.Dequeue();
                    Import(next);
                    Postprocess(next);
                }
            }
            finally
            {
                (isRefreshing, running) = (false, null);
                Queued.Clear();
            }
        }

        /// <summary>An empty project, whose scripts have just been loaded.</summary>
        internal static void Reset()
        {
            Created.Clear();
            Importers.Clear();
            Results.Clear();
            CustomDependencies.Clear();
            Postprocess();
        }

        private static void Import(string path)
        {
            var context = running = new AssetImportContext(path);
            var importer = Importers[path];
            var gather = importer.GetType().GetMethod("GatherDependenciesFromSourceFile", AnyStatic);
            context.Artifacts.UnionWith((string[])gather?.Invoke(null, new object[] { path }) ?? Array.Empty<string>());
            var before = Rules.Alive.ToHashSet();
            importer.OnImportAsset(context);
            running = null;
            // Whatever the import made and did not add is lost, and references to it with it.
            foreach (var made in Rules.Alive.Except(before).Where(each => each is not Component))
            {
                var kept = made is GameObject part ? RootOf(part) : made;
                Rules.Require(context.Objects.ContainsValue(kept), $"the {made.GetType().Name} {made.name} is added");
            }
            Results[path] = context;
        }

        private const BindingFlags AnyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private static GameObject RootOf(GameObject part) =>
            part.transform.parent == null ? part : RootOf(part.transform.parent.gameObject);

        private static void Postprocess(params string[] imported)
        {
            string[] none = Array.Empty<string>();
            foreach (var type in TypeCache.GetTypesDerivedFrom<AssetPostprocessor>())
            {
                type.GetMethod("OnPostprocessAllAssets", AnyStatic)
                    ?.Invoke(null, new object[] { imported, none, none, none, imported.Length == 0 });
            }
        }

        private static void NotWhileImporting() => Rules.Require(running == null, "an import changes no other asset");
    }

    public class AssetImporter : Object
    {
        public static AssetImporter GetAtPath(string path) => AssetDatabase.Importers.GetValueOrDefault(path);
    }

    public class AssetPostprocessor { }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class InitializeOnLoadMethodAttribute : Attribute { }

    public static class TypeCache
    {
        private static readonly Lazy<Type[]> Scripts = new(() => AppDomain.CurrentDomain.GetAssemblies()
            .Where(each => each.GetName().Name.StartsWith("Ingot.Unity", StringComparison.Ordinal))
            .SelectMany(each => each.GetTypes()).ToArray());

        public static IEnumerable<Type> GetTypesDerivedFrom<T>() =>
            Scripts.Value.Where(type => type != typeof(T) && typeof(T).IsAssignableFrom(type));
    }

    public static class FileUtil
    {
        /// <summary>Where each package really lies, by its asset path.</summary>
        internal static Dictionary<string, string> Packages { get; } = new();

        public static string GetPhysicalPath(string path) => Packages.GetValueOrDefault(path, path);
    }
}

namespace UnityEditor.AssetImporters
{
    public abstract class ScriptedImporter : AssetImporter
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    [AttributeUsage(AttributeTargets.Class, Inherited = false)]
    public sealed class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string[] exts) : this(version, exts, null) { }

        public ScriptedImporterAttribute(int version, string[] exts, string[] overrideExts) =>
            (this.version, fileExtensions, overrideFileExtensions) = (version, exts, overrideExts);

        public int version { get; }
        public string[] fileExtensions { get; }
        public string[] overrideFileExtensions { get; }
    }

    public class AssetImportContext
    {
        internal AssetImportContext(string path) => assetPath = path;

        public string assetPath { get; }
        public Object mainObject { get; private set; }
        public BuildTarget selectedBuildTarget => EditorUserBuildSettings.activeBuildTarget;
        internal Dictionary<string, Object> Objects { get; } = new();
        internal HashSet<string> Sources { get; } = new();
        internal HashSet<string> Artifacts { get; } = new(StringComparer.OrdinalIgnoreCase);
        internal List<string> Warnings { get; } = new();
        internal List<string> Errors { get; } = new();

        public void AddObjectToAsset(string identifier, Object obj)
        {
            Rules.Require(!Objects.ContainsValue(obj), "an object is added once");
            Rules.Require(Objects.TryAdd(identifier, obj), $"the identifier {identifier} is unique");
        }

        public void SetMainObject(Object obj)
        {
            Rules.Require(Objects.ContainsValue(obj), "the main object has been added");
            mainObject = obj;
        }

        public void DependsOnSourceAsset(string path) => Sources.Add(InProject(path));

        public void DependsOnArtifact(string path) => Artifacts.Add(InProject(path));

        public void DependsOnCustomDependency(string dependency) =>
            Rules.Require(AssetDatabase.CustomDependencies.ContainsKey(dependency), "the dependency is registered");

        public void LogImportWarning(string msg, Object obj = null) => Warnings.Add(msg);

        public void LogImportError(string msg, Object obj = null) => Errors.Add(msg);

        private static string InProject(string path)
        {
            string[] steps = path.Split('/');
            Rules.Require(
                steps[0] is "Assets" or "Packages" &&
                !steps.Any(step => step is "" or "." or ".." || step.Contains('\\')),
                $"{path} is an asset's path");
            return path;
        }
    }
}
