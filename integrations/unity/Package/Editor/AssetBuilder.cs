using System.Linq;
using IngotUnity.Planning;
using UnityEditor;
using UnityEditor.Animations;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace IngotUnity.Editor
{
    /// <summary>
    /// What the editor does better than a player: material assets, compression, and clips for an Animator.
    /// </summary>
    internal sealed class AssetBuilder : PrefabBuilder
    {
        private readonly AssetImportContext _context;
        private readonly IngotImporter _importer;

        public AssetBuilder(ModelPlan plan, AssetImportContext context, IngotImporter importer)
            : base(plan, Project.Hooks) => (_context, _importer) = (context, importer);

        // Until its asset exists, a material is part of the model. An import may create no asset, so MaterialExtractor
        // does that afterwards.
        protected override Material GetMaterial(MaterialPlan plan)
        {
            string path = MaterialPlan.AssetPath(plan.Name, _context.assetPath, _importer.SharedMaterials);
            _context.DependsOnArtifact(path);
            Material existing = AssetDatabase.LoadAssetAtPath<Material>(path);
            if (existing != null) return existing;
            if (MaterialPlan.IsShared(plan.Name))
                Plan.Warnings.Add("unity-material-missing", plan.Name,
                    $"There is no {path}, so the model's own values stand in.");
            return base.GetMaterial(plan);
        }

        protected override void Compress(Texture2D texture, TexturePlan plan)
        {
            if (!_importer.CompressTextures || !plan.CanCompress) return;
            bool isMobile = _context.selectedBuildTarget is BuildTarget.Android or BuildTarget.iOS or BuildTarget.tvOS;
            TextureFormat format =
                isMobile ? TextureFormat.ASTC_6x6 : plan.HasAlpha ? TextureFormat.DXT5 : TextureFormat.DXT1;
            EditorUtility.CompressTexture(texture, format, TextureCompressionQuality.Normal);
        }

        protected override AnimationClip MakeClip(ClipPlan plan)
        {
            AnimationClip clip = Keep(new AnimationClip(), plan.Name);
            EditorCurveBinding[] bindings = plan.Curves
                .Select(curve => EditorCurveBinding.FloatCurve(curve.Path, TypeOf(curve), curve.Property)).ToArray();
            AnimationUtility.SetEditorCurves(clip, bindings, plan.Curves.Select(MakeCurve).ToArray());
            AnimationClipSettings settings = AnimationUtility.GetAnimationClipSettings(clip);
            settings.loopTime = Plan.Options.LoopClips;
            AnimationUtility.SetAnimationClipSettings(clip, settings);
            return clip;
        }

        /// <summary>A controller with a state for each clip. The first is the default.</summary>
        protected override void AddPlayer(GameObject root, AnimationClip[] clips)
        {
            AnimatorController controller = Keep(new AnimatorController(), "Clips");
            controller.AddLayer("Base Layer");
            AnimatorStateMachine machine = Keep(controller.layers[0].stateMachine, "Base Layer");
            foreach (AnimationClip clip in clips) Keep(machine.AddState(clip.name), clip.name).motion = clip;
            root.AddComponent<Animator>().runtimeAnimatorController = controller;
        }
    }
}
