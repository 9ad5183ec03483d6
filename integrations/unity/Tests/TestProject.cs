#nullable disable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using IngotUnity.Editor;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;
using static Ingot.Tests.Testing;

namespace IngotUnity.Tests
{
    /// <summary>An empty Unity project in a temporary folder, open in the double's editor.</summary>
    internal sealed class TestProject : IDisposable
    {
        private readonly string _outside = Environment.CurrentDirectory;
        private readonly string _folder = Path.Combine(Path.GetTempPath(), $"ingot-unity-{Guid.NewGuid():N}");

        public TestProject(RenderPipelineAsset pipeline = null, BuildTarget platform = BuildTarget.StandaloneLinux64)
        {
            Directory.CreateDirectory(Path.Combine(_folder, "Assets/Art"));
            Environment.CurrentDirectory = _folder;
            (Rules.MainThread, Rules.InEditor, Rules.NativeAllocations) = (Environment.CurrentManagedThreadId, true, 0);
            Rules.Alive.Clear();
            Shader.AreStripped = false;
            GraphicsSettings.currentRenderPipeline = pipeline;
            EditorUserBuildSettings.activeBuildTarget = platform;
            AssetDatabase.Reset();
        }

        /// <summary>Of the last import.</summary>
        public AssetImportContext Result { get; private set; }

        public IEnumerable<string> UnityWarnings => Result.Warnings.Select(line => line.Split(": ")[1])
            .Where(code => code.StartsWith("unity-", StringComparison.Ordinal))
                .OrderBy(code => code, StringComparer.Ordinal);

        public GameObject Import(Document document, string name = "model", ImportOptions options = null)
        {
            File.WriteAllText($"Assets/Art/{name}.gltf", document.ToString());
            return Import($"Assets/Art/{name}.gltf", options);
        }

        public GameObject Import(string path, ImportOptions options = null)
        {
            TryImport(path, options);
            Same(Result.Errors);
            return (GameObject)Result.mainObject;
        }

        public void TryImport(string path, ImportOptions options = null)
        {
            AssetDatabase.Importers[path] = new IngotImporter { Options = options ?? new ImportOptions() };
            AssetDatabase.ImportAsset(path);
            Result = AssetDatabase.Results[path];
            Equal(0, Rules.NativeAllocations, "native arrays left:");
        }

        public T[] Assets<T>() => Result.Objects.Values.OfType<T>().ToArray();

        public static T[] All<T>(GameObject root) =>
            root.transform.Subtree().SelectMany(each => each.gameObject.Components).OfType<T>().ToArray();

        public static T At<T>(GameObject root, string path) => root.transform.Find(path).gameObject.GetComponent<T>();

        public static void Near(double expected, double found, double tolerance = 1e-5) =>
            True(Math.Abs(expected - found) <= tolerance, $"{expected}, but found {found}");

        public static void Near(System.Numerics.Vector3 found, float x, float y, float z, double tolerance = 1e-5) =>
            True((found - new System.Numerics.Vector3(x, y, z)).Length() <= tolerance,
                $"<{x}, {y}, {z}>, but found {found}");

        public void Dispose()
        {
            Environment.CurrentDirectory = _outside;
            Directory.Delete(_folder, recursive: true);
        }
    }
}
