using System;
using System.IO;
using System.Linq;
using IngotUnity.Planning;
using UnityEditor;
using UnityEngine;

namespace IngotUnity.Editor
{
    /// <summary>After an import, saves each material that is still inside the model as an asset beside it.</summary>
    internal sealed class MaterialExtractor : AssetPostprocessor
    {
        /// <summary>Unity finds this by its name.</summary>
        internal static void OnPostprocessAllAssets(
            string[] importedAssets, string[] deletedAssets, string[] movedAssets, string[] movedFromAssetPaths,
            bool didDomainReload)
        {
            // A package may be read-only, so its models keep their materials.
            foreach (string model in importedAssets.Where(path => path.StartsWith("Assets/", StringComparison.Ordinal)))
            {
                if (AssetImporter.GetAtPath(model) is IngotImporter importer && Extract(model, importer))
                    AssetDatabase.ImportAsset(model);
            }
        }

        private static bool Extract(string model, IngotImporter importer)
        {
            bool hasCreated = false;
            foreach (Material material in AssetDatabase.LoadAllAssetsAtPath(model).OfType<Material>())
            {
                string path = MaterialPlan.AssetPath(material.name, model, importer.SharedMaterials);
                // CreateAsset would overwrite.
                if (MaterialPlan.IsShared(material.name) || File.Exists(path) ||
                    AssetDatabase.LoadAssetAtPath<Material>(path) != null)
                    continue;
                AssetDatabase.CreateAsset(new Material(material), path);
                hasCreated = true;
            }
            return hasCreated;
        }
    }
}
