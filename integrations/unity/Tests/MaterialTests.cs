#nullable disable
using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using static Ingot.Tests.Testing;
using static IngotUnity.Tests.TestProject;

namespace IngotUnity.Tests
{
    public static class MaterialTests
    {
        private static readonly RenderPipelineAsset Universal = new UniversalRenderPipelineAsset(),
            HighDefinition = new HDRenderPipelineAsset();

        public static void TexturesAreRepackedForEachPipeline()
        {
            foreach (var (pipeline, color, mask, normal, keyword) in new[]
            {
                (null, "_MainTex", "_MetallicGlossMap", "_BumpMap", "_METALLICGLOSSMAP"),
                (Universal, "_BaseMap", "_MetallicGlossMap", "_BumpMap", "_METALLICSPECGLOSSMAP"),
                (HighDefinition, "_BaseColorMap", "_MaskMap", "_NormalMap", null)
            })
            {
                using var project = new TestProject(pipeline);
                Material material = First(project.Import(Textured()));
                Texture2D Map(string name) => (Texture2D)material.Values[name];
                // The image's top row is at V = 1.
                Same<byte>(Map(color).Sample(0, 0.9f), 255, 0, 0, 255);
                Same<byte>(Map(color).Sample(0, 0.1f), 0, 0, 255, 128);
                // Metallic is 200 / 2, occlusion is half way from 255 to 55, and smoothness is 255 - 100 / 4.
                Same<byte>(Map(mask).Sample(0, 0), 100, 155, 0, 230);
                Same<byte>(Map(normal).Sample(0, 0), 255, 60, 255, 30);
                Same(new[] { color, mask, normal }.Select(name => Map(name).IsLinear), false, true, true);
                True(project.Assets<Texture2D>().All(each => each.IsUploaded && each.HasMips && !each.isReadable),
                    "uploaded mips");
                Equal(1f, material.Values[pipeline == null ? "_GlossMapScale" : "_Smoothness"]);
                True(keyword == null ? material.IsValidated : material.Values.ContainsKey(keyword), "the keywords");
                if (keyword != null) Equal(Map(mask), Map("_OcclusionMap"));
                Same(project.UnityWarnings);
            }
        }

        public static void ThePlatformDecidesCompressionAndTheEncodingOfNormals()
        {
            foreach (var (platform, format) in new[]
            {
                (BuildTarget.StandaloneLinux64, TextureFormat.DXT5), (BuildTarget.Android, TextureFormat.ASTC_6x6)
            })
            {
                using var project = new TestProject(platform: platform);
                var document = new Document();
                int texture = document.Texture(8,
                    Enumerable.Repeat(new byte[] { 128, 128, 255, 9 }, 64).SelectMany(each => each).ToArray());
                document.AddSurface($"'normalTexture':{{'index':{texture}}}");
                project.Import(document, options: new ImportOptions { MaxTextureSize = 5 });
                Texture2D normals = project.Assets<Texture2D>().Single();
                Equal((4, format), (normals.width, normals.format));
                Equal(platform == BuildTarget.Android ? 255 : 128, normals.Sample(0, 0)[3]);
            }
        }

        public static void FactorsAndAlphaModesSetAllThatTheInspectorWould()
        {
            var document = new Document();
            document.AddSurface("'alphaMode':'BLEND','doubleSided':true,'emissiveFactor':[0.2140411,0,0]," +
                "'pbrMetallicRoughness':{'baseColorFactor':[0.2140411,0,1,0.25]," +
                "'metallicFactor':0.2140411,'roughnessFactor':0.75}");
            document.AddSurface("'alphaMode':'MASK','alphaCutoff':0.25,'extensions':{'KHR_materials_unlit':{}}");
            foreach (var (pipeline, blended, cut) in new[]
            {
                (null, "_Mode=2 _SrcBlend=5 _DstBlend=10 _ZWrite=0 _ALPHABLEND_ON _EMISSION _Color=0.5 " +
                    "_EmissionColor=0.5 _Metallic=0.5 _Glossiness=0.25",
                    "_Mode=1 _Cutoff=0.25 _ALPHATEST_ON _ZWrite=1 _Cull=2"),
                (Universal, "_Surface=1 _SrcBlend=5 _DstBlend=10 _ZWrite=0 _SURFACE_TYPE_TRANSPARENT _Cull=0 " +
                    "_EMISSION _BaseColor=0.5 _EmissionColor=0.214 _Metallic=0.214 _Smoothness=0.25",
                    "_AlphaClip=1 _Cutoff=0.25 _ALPHATEST_ON"),
                (HighDefinition,
                    "_SurfaceType=1 _DoubleSidedEnable=1 _BaseColor=0.5 _EmissiveColor=0.214 _Smoothness=0.25",
                    "_AlphaCutoffEnable=1 _AlphaCutoff=0.25 _SurfaceType=0")
            })
            {
                using var project = new TestProject(pipeline);
                Material[] materials = All<Renderer>(project.Import(document)).Select(each => each.sharedMaterials[0])
                    .ToArray();
                Same(blended.Split(' ').Except(Settings(materials[0])));
                Same(cut.Split(' ').Except(Settings(materials[1])));
                Same(materials.Select(each => each.renderQueue), 3000, 2450);
                True(materials[1].shader.name.EndsWith("Unlit", StringComparison.Ordinal), "an unlit shader");
                Equal(pipeline == null, project.UnityWarnings.Contains("unity-double-sided"));
            }
        }

        // Whatever the set and the transform, a vertex must sample where glTF says, with V turned over.
        public static void TheFirstUvChannelAndTheTilingGiveGltfsPlace()
        {
            foreach (int rotation in new[] { 0, 1 })
            {
                using var project = new TestProject();
                var document = new Document();
                int texture = document.Texture(1, 1, 2, 3, 4);
                document.AddSurface(
                    $"'occlusionTexture':{{'index':{texture}}},'pbrMetallicRoughness':{{'baseColorTexture':" +
                    $"{{'index':{texture},'texCoord':1,'extensions':{{'KHR_texture_transform':" +
                    $"{{'offset':[0.25,0.5],'scale':[2,3],'rotation':{rotation}}}}}}}}}",
                    $",'TEXCOORD_1':{document.Floats("VEC2", 5, 7, 1, 0, 0, 1)}");
                GameObject root = project.Import(document);
                var uv = Drawing.Of(root)[0].Uvs[0];
                var (scale, offset) =
                    ((Vector2)First(root).Values["_MainTex.scale"], (Vector2)First(root).Values["_MainTex.offset"]);
                Near(0.25 + Math.Cos(rotation) * 2 * 5 + Math.Sin(rotation) * 3 * 7, uv.X * scale.x + offset.x, 1e-4);
                Near(1 - (0.5 - Math.Sin(rotation) * 2 * 5 + Math.Cos(rotation) * 3 * 7), uv.Y * scale.y + offset.y,
                    1e-4);
                Same(project.UnityWarnings, "unity-texture-left-out");
            }
        }

        public static void AMaterialAssetIsMadeOnceAndThenKept()
        {
            using var project = new TestProject();
            Material asset = First(project.Import(Textured()));
            Equal(asset, AssetDatabase.LoadAssetAtPath<Material>("Assets/Art/Oak.mat"));
            Same(project.Assets<Material>());
            string[] identifiers = project.Result.Objects.Keys.ToArray();

            File.WriteAllText("Assets/Art/Oak.mat", "edited");
            Equal(asset, First(project.Import(Textured())));
            Same(project.Result.Objects.Keys, identifiers);
            Equal(asset, First(project.Import(Textured(), "other")));
            Equal("edited", File.ReadAllText("Assets/Art/Oak.mat"));
        }

        public static void ASharedMaterialIsFoundAndNeverMade()
        {
            using var project = new TestProject();
            var document = new Document();
            document.AddSurface("'name':'/metal/steel'");
            document.AddSurface("'name':'/metal/steel'");
            document.AddSurface("'name':'/../../outside'");
            project.Import(document);
            Same(project.UnityWarnings, "unity-material-missing");
            Same(Directory.GetFiles(".", "*.mat", SearchOption.AllDirectories));

            Directory.CreateDirectory("Assets/Materials/metal");
            var steel = new Material(Shader.Find("Standard"));
            AssetDatabase.CreateAsset(steel, "Assets/Materials/metal/steel.mat");
            var again = (GameObject)AssetDatabase.Results["Assets/Art/model.gltf"].mainObject;
            Same(All<Renderer>(again).Select(each => each.sharedMaterials[0] == steel), true, true, false);
        }

        public static void AnyNameBecomesAFileOfItsOwnBesideTheModel()
        {
            using var project = new TestProject();
            var document = new Document();
            foreach (string name in new[] { "Oak", "OAK", "../up", "a:b", "nul", "", new string('é', 300) })
                document.AddSurface($"'name':'{name}'");
            string[] names = All<Renderer>(project.Import(document)).Select(each => each.sharedMaterials[0].name)
                .ToArray();
            Same(names[..6], "Oak", "OAK_1", "%2E.%2Fup", "a%3Ab", "%6Eul", "model material 5");
            True(names.All(name => File.Exists($"Assets/Art/{name}.mat")), "a file for each");
        }

        public static void AnImageThatCannotBeDecodedIsReported()
        {
            using var project = new TestProject();
            using var png = new MemoryStream();
            Ingot.Png.Encode(png, new byte[64], 4, 4);
            byte[] bytes = png.ToArray();
            bytes.AsSpan(bytes.AsSpan().IndexOf(System.Text.Encoding.ASCII.GetBytes("IDAT")) + 4, 4).Fill(0xff);
            File.WriteAllBytes("Assets/Art/broken.png", bytes);
            var document = new Document();
            document.Add("textures", $"'source':{document.Add("images", "'uri':'broken.png'")}");
            document.AddSurface("'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}");
            Same<byte>(((Texture2D)First(project.Import(document)).Values["_MainTex"]).Sample(0, 0), 255, 255, 255,
                255);
            Same(project.UnityWarnings, "unity-texture-undecoded");
        }

        private static Material First(GameObject root) => All<Renderer>(root)[0].sharedMaterials[0];

        /// <summary>Keywords, and each number or colour's red to three places.</summary>
        private static string[] Settings(Material material) => material.Values.Select(each => each.Value switch
        {
            float number => FormattableString.Invariant($"{each.Key}={number:0.###}"),
            Color color => FormattableString.Invariant($"{each.Key}={color.r:0.###}"),
            _ => each.Key
        }).ToArray();

        private static Document Textured()
        {
            var document = new Document();
            document.AddSurface("'name':'Oak','pbrMetallicRoughness':{'metallicFactor':0.5,'roughnessFactor':0.25," +
                $"'baseColorTexture':{{'index':{document.Texture(1, 255, 0, 0, 255, 0, 0, 255, 128)}}}," +
                $"'metallicRoughnessTexture':{{'index':{document.Texture(1, 0, 100, 200, 255)}}}}}," +
                $"'occlusionTexture':{{'index':{document.Texture(1, 55, 0, 0, 255)},'strength':0.5}}," +
                $"'normalTexture':{{'index':{document.Texture(1, 30, 60, 200, 255)}}}");
            return document;
        }
    }
}
