#nullable disable
using System;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using static Ingot.Tests.Testing;
using static IngotUnity.Tests.TestProject;

namespace IngotUnity.Tests
{
    public static class MeshTests
    {
        public static void IndicesAre32BitsOnlyWhereNeeded()
        {
            using var project = new TestProject();
            foreach (var (count, format) in new[] { (65535, IndexFormat.UInt16), (65536, IndexFormat.UInt32) })
            {
                var document = new Document();
                int positions = document.Floats("VEC3", Enumerable.Range(0, 3 * count).Select(i => (float)i).ToArray());
                document.Add("meshes", $"'primitives':[{{'mode':0,'attributes':{{'POSITION':{positions}}}}}]");
                project.Import(document);
                Mesh mesh = project.Assets<Mesh>().Single();
                Equal((format, count - 1), (mesh.indexFormat, mesh.Indices[^1]));
            }
        }

        public static void SubmeshesShareTheVerticesThatTheFileShares()
        {
            using var project = new TestProject();
            var document = new Document();
            string shared = document.Triangle();
            document.Add("meshes",
                $"'primitives':[{{'attributes':{{{shared}}}}},{{'attributes':{{{document.Triangle()}}}}}," +
                $"{{'attributes':{{{shared}}},'indices':{document.Shorts("SCALAR", 1, 2, 0)}}}]");
            GameObject root = project.Import(document);
            Equal(6, project.Assets<Mesh>().Single().vertexCount);
            Equal(null, Export.Of(project.Result.assetPath).Difference(Drawing.Of(root)));
        }

        public static void EachAttributeLandsInItsPlace()
        {
            using var project = new TestProject();
            var document = new Document();
            document.AddSurface("", $",'TANGENT':{document.Floats("VEC4", 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1)}" +
                $",'COLOR_0':{document.Floats("VEC3", 0.25f, 0.5f, 0.75f, 0, 0, 0, 0, 0, 0)}" +
                $",'TEXCOORD_1':{document.Floats("VEC2", 3, 5, 0, 0, 0, 0)}" +
                $",'_HEAT':{document.Floats("SCALAR", 1, 2, 3)}");
            project.Import(document);
            Mesh mesh = project.Assets<Mesh>().Single();
            Same(mesh.Attribute(VertexAttribute.Tangent).Take(4).Select(each => each + 0), -1, 0, 0, -1);
            Same(mesh.Attribute(VertexAttribute.Color).Take(4), 0.25f, 0.5f, 0.75f, 1);
            Same(mesh.Attribute(VertexAttribute.TexCoord1).Take(2), 3, -4);
            Same(project.UnityWarnings, "unity-attribute", "unity-vertex-colors");
        }

        public static void MeshesThatWouldMultiplySharedVerticesAreRefused()
        {
            using var project = new TestProject();
            var document = new Document();
            string primitive = $"'mode':0,'indices':{document.Shorts("SCALAR", 0)}," +
                $"'attributes':{{'POSITION':{document.Floats("VEC3", new float[300000])}}}";
            for (int i = 0; i < 2000; i++) document.Add("meshes", $"'primitives':[{{{primitive}}}]");
            File.WriteAllText("Assets/many.gltf", document.ToString());
            project.TryImport("Assets/many.gltf");
            True(project.Result.Errors.Single().EndsWith("turn on Optimize.", StringComparison.Ordinal), "the advice");
        }

        public static void SkinsAndBlendShapesDeformAsIngotDoes()
        {
            using var project = new TestProject();
            Document document = Character();
            GameObject root = project.Import(document);
            Equal(null, Export.Of(project.Result.assetPath).Difference(Drawing.Of(root)));
            Mesh mesh = At<SkinnedMeshRenderer>(root, "Body").sharedMesh;
            Same(mesh.Influences[0].Select(each => each.boneIndex), 15, 13, 11, 9, 6, 4, 2, 0);
            Same(mesh.Shapes.Select(each => $"{each.Name} {each.FrameWeight}"), "Smile 100", "Smile_1 100");
            for (int clip = 0; clip < 2; clip++)
            {
                root = project.Import(document);
                project.Assets<AnimationClip>()[clip].SampleAnimation(root, 0.75f);
                Equal(null, Export.Of(project.Result.assetPath, clip, 0.75f).Difference(Drawing.Of(root)));
                True(Export.Of(project.Result.assetPath).Difference(Drawing.Of(root)) != null,
                    "a pose that is not at rest");
            }
        }

        public static void AnArtifactInAnySpaceGivesItsSourcesGeometry()
        {
            using var project = new TestProject();
            File.WriteAllText("source.gltf", Character().ToString());
            Export expected = Export.Of("source.gltf");
            foreach (string engine in new[] { "unity", "unreal" })
            {
                string path = $"Assets/{engine}.ingot";
                string[] options = { "--engine", engine, "--max-joints-per-draw", "12" };
                True(Export.Run(new[] { "compile", "source.gltf", "-o", path }.Concat(options).ToArray()), "compiled");
                Equal(null, expected.Difference(Drawing.Of(project.Import(path))));
            }
        }

        public static void EachLevelOfDetailHasFewerVerticesAndALowerHeight()
        {
            using var project = new TestProject();
            const int side = 33;
            var grid = Enumerable.Range(0, side * side).Select(i => (X: i % side, Y: i / side)).ToArray();
            var document = new Document();
            int positions = document.Floats("VEC3",
                grid.SelectMany(at => new[] { at.X, at.Y, MathF.Sin(at.X / 5f + at.Y / 7f) }).ToArray());
            int normals = document.Floats("VEC3", grid.SelectMany(_ => new[] { 0f, 0, 1 }).ToArray());
            int indices = document.Shorts("SCALAR", grid.Where(at => Math.Max(at.X, at.Y) < side - 1).SelectMany(
                at => new[] { 0, 1, side, 1, side + 1, side }.Select(step => (ushort)(at.Y * side + at.X + step)))
                .ToArray());
            document.Add("meshes",
                $"'primitives':[{{'attributes':{{'POSITION':{positions},'NORMAL':{normals}}},'indices':{indices}}}]");
            document.Add("nodes", "'name':'Hill','mesh':0");
            GameObject root = project.Import(document, options: new ImportOptions { LodCount = 3 });
            LOD[] levels = At<LODGroup>(root, "Hill").Levels;
            Same(levels.Select(level => level.renderers.Single().gameObject.name), "Hill", "Hill_LOD1", "Hill_LOD2",
                "Hill_LOD3");
            Equal(0, levels[3].screenRelativeTransitionHeight);
            for (int level = 1; level <= 3; level++)
            {
                Export expected = Export.Of(project.Result.assetPath, "--lods", "3", "--lod", $"{level}");
                Equal(null, expected.Difference(Drawing.Of(root, level)));
                True(Drawing.Of(root, level)[0].Positions.Length < Drawing.Of(root, level - 1)[0].Positions.Length,
                    "fewer vertices");
            }
        }

        public static void ScaleChangesLengthsAndNoTransformsScale()
        {
            using var project = new TestProject();
            File.Copy(Fixture("level.glb"), "Assets/level.glb");
            GameObject root = project.Import("Assets/level.glb", new ImportOptions { Scale = 4 });
            Equal(null, Export.Of("Assets/level.glb", "--unit-scale", "4").Difference(Drawing.Of(root)));
            Near(root.transform.localScale.Numeric, 1, 1, 1);
        }

        // Eight influences, lightest first; a primitive with none; blend shapes and joints that share their
        // names; and weights that a clip drives beyond 0 to 1.
        internal static Document Character()
        {
            var document = new Document();
            document.Add("nodes", "'name':'Body','mesh':0,'skin':0,'translation':[5,0,0],'weights':[0.5,0.25]");
            for (int i = 0; i < 16; i++)
                document.Add("nodes", $"'name':'Bone/','translation':[{i},{i * i},1],'scale':[2,2,2]");
            document.Add("skins", $"'joints':[{string.Join(",", Enumerable.Range(1, 16))}]");
            static T[] Thrice<T>(params T[] each) => each.Concat(each).Concat(each).ToArray();
            string influences = $"'JOINTS_0':{document.Shorts("VEC4", Thrice<ushort>(0, 2, 4, 6))}," +
                $"'JOINTS_1':{document.Shorts("VEC4", Thrice<ushort>(9, 11, 13, 15))}," +
                $"'WEIGHTS_0':{document.Floats("VEC4", Thrice(0.02f, 0.03f, 0.05f, 0.1f))}," +
                $"'WEIGHTS_1':{document.Floats("VEC4", Thrice(0.11f, 0.19f, 0.2f, 0.3f))}";
            string targets = $"'targets':[{{'POSITION':{document.Floats("VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 4)}}}," +
                $"{{'POSITION':{document.Floats("VEC3", Thrice(1f, 2, 3))}}}]";
            document.Add("meshes", "'extras':{'targetNames':['Smile','Smile']},'primitives':[" +
                $"{{'attributes':{{{document.Triangle()},{influences}}},{targets}}}," +
                $"{{'attributes':{{{document.Triangle()}}},{targets}}}]");
            document.Add("nodes", "'name':'Unskinned','mesh':0");
            document.AddClip("weights", "LINEAR", new[] { 0f, 1 }, "SCALAR", 0, 0, 6, -4);
            document.AddClip("/nodes/17/weights", "LINEAR", new[] { 0f, 1 }, "SCALAR", 0, 0, 6, -4);
            document.AddSurface($"'emissiveTexture':{{'index':{document.Texture(1, 1, 2, 3, 4)}}}");
            return document;
        }
    }
}
