#nullable disable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using IngotUnity.Editor;
using Unity.AI.Navigation;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;
using static Ingot.Tests.Testing;
using static IngotUnity.Tests.TestProject;
using Point = System.Numerics.Vector3;

namespace IngotUnity.Tests
{
    /// <summary>The importer finds this as it would a project's own script.</summary>
    public sealed class RecordingHook : NodeHook
    {
        internal static List<string> Seen { get; set; }

        public override void OnNode(ImportedNode node) =>
            Seen?.Add($"{node.Name} {node.GameObject.name} {node.Extras}{node.MeshExtras}".Replace('"', '\''));
    }

    public static class SceneTests
    {
        public static void NodesKeepTheirOwnTransformsUnderNamesThatAPathCanHold()
        {
            using var project = new TestProject();
            var document = new Document();
            document.Add("nodes", "'name':'a/b','translation':[1,2,3],'rotation':[0,0.6,0,0.8],'children':[1,2,3,4]");
            foreach (string name in new[] { "Arm", "Arm", "Arm_1", " " }) document.Add("nodes", $"'name':'{name}'");
            GameObject root = project.Import(document);
            Same(All<Transform>(root).Select(each => each.gameObject.name), "model", "a_b", "Arm", "Arm_1", "Arm_1_1",
                "Node4");
            True(root.transform.World.IsIdentity && root.activeSelf, "an active root that corrects nothing");
            Transform top = root.transform.Find("a_b");
            Near(top.localPosition.Numeric, -1, 2, 3);
            Near(-0.6, top.localRotation.y / top.localRotation.w * 0.8);
        }

        public static void CamerasAndLightsKeepTheirAim()
        {
            var document = new Document
            {
                Extensions = "'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':50,'range':7," +
                    "'spot':{'innerConeAngle':0.2617994,'outerConeAngle':0.5235988}}]}"
            };
            document.Add("cameras", "'type':'orthographic','orthographic':{'xmag':4,'ymag':3,'znear':1,'zfar':9}");
            // A quarter turn about Y takes -Z to glTF's -X, which is Unity's +X.
            document.Add("nodes",
                "'name':'Rig','rotation':[0,0.70710678,0,0.70710678],'camera':0," +
                "'extensions':{'KHR_lights_punctual':{'light':0}}");
            using var project = new TestProject(new HDRenderPipelineAsset());
            GameObject root = project.Import(document);
            Camera camera = At<Camera>(root, "Rig/Camera");
            Light light = At<Light>(root, "Rig/Light");
            foreach (Transform each in new[] { camera.transform, light.transform })
            {
                Near(Point.TransformNormal(Point.UnitZ, each.World), 1, 0, 0);
                Near(Point.TransformNormal(Point.UnitY, each.World), 0, 1, 0);
            }
            Equal((false, true, 3f, 1f, 9f), (camera.enabled, camera.orthographic, camera.orthographicSize,
                camera.nearClipPlane, camera.farClipPlane));
            Equal((LightType.Spot, LightUnit.Candela, 50f, 7f),
                (light.type, light.lightUnit, light.intensity, light.range));
            Near(new Point(light.innerSpotAngle, light.spotAngle, 0), 30, 60, 0, 1e-3);
            root = project.Import(document, options: new ImportOptions { Cameras = false, Lights = false });
            Equal(2, All<Component>(root).Length);
        }

        public static void TheBlenderLevelGivesItsCollidersAndMarks()
        {
            using var project = new TestProject();
            File.Copy(Path.Combine(Root, "examples/models/level.glb"), "Assets/level.glb");
            GameObject root = project.Import("Assets/level.glb");
            Same(All<Collider>(root).Select(Describe), "Floor mesh", "Ball sphere 0.5",
                "Pillar capsule 0.25 3.5 along 1",
                "Crate box 1x1x1 at 0", "Crate.001 box 1x1x1 at 0", "Table box 2x1x1 at 0.5");
            Same(All<NavMeshModifier>(root).Select(each => $"{each.gameObject.name} {each.overrideArea} {each.area}"),
                "Floor True 0");
            Equal(null, Export.Of("Assets/level.glb").Difference(Drawing.Of(root)));
        }

        public static void PhysicsShapesBecomeCollidersOrHulls()
        {
            using var project = new TestProject();
            var document = new Document
            {
                Extensions = "'KHR_implicit_shapes':{'shapes':[" +
                    "{'type':'cylinder','cylinder':{'height':4,'radiusTop':0,'radiusBottom':1}}," +
                    "{'type':'capsule','capsule':{'height':2,'radiusTop':1,'radiusBottom':0.5}}," +
                    "{'type':'sphere','sphere':{'radius':2}}]}"
            };
            document.Add("meshes",
                $"'primitives':[{{'attributes':{{{document.Triangle()}}}}}," +
                $"{{'mode':0,'attributes':{{{document.Triangle()}}}}}]");
            foreach (var (name, kind, geometry) in new[]
            {
                ("Cone", "collider", "'shape':0"), ("Pear", "collider", "'shape':1"),
                ("Egg", "trigger", "'shape':2"), ("Zone", "trigger", "'mesh':0")
            })
            {
                document.Add("nodes",
                    $"'name':'{name}','scale':[1,2,1]," +
                    $"'extensions':{{'KHR_physics_rigid_bodies':{{'{kind}':{{'geometry':{{{geometry}}}}}}}}}");
            }
            GameObject root = project.Import(document);
            Same(All<Collider>(root).Select(Describe), "Cone convex", "Pear convex", "Egg sphere 2 trigger",
                "Zone convex trigger");
            Same(All<Renderer>(root));
            Same(project.UnityWarnings, "unity-collider-scale", "unity-trigger-convex");
            foreach (var (name, bottom, top, widest) in new[] { ("Cone", -2f, 2f, -2f), ("Pear", -1.5f, 2f, 1f) })
            {
                Mesh hull = At<MeshCollider>(root, name).sharedMesh;
                Point[] points = MemoryMarshal.Cast<float, Point>(hull.Attribute(VertexAttribute.Position)).ToArray();
                Near(new Point(points.Min(each => each.Y), points.Max(each => each.Y), 0), bottom, top, 0);
                Near(points.OrderBy(each => each.X).Last(), 1, widest, 0);
                True(hull.Indices.Length <= 3 * 255, "at most 255 triangles");
            }
        }

        public static void AHookGetsEachNodesExtras()
        {
            using var project = new TestProject();
            var document = new Document();
            document.Add("meshes", $"'extras':{{'m':1}},'primitives':[{{'attributes':{{{document.Triangle()}}}}}]");
            document.Add("nodes", "'name':'Door/1','extras':{'locked':true},'children':[1]");
            document.Add("nodes", "'name':'Knob','mesh':0");
            document.Add("scenes", "'name':'Hall','nodes':[0],'extras':{'s':2}");
            RecordingHook.Seen = new List<string>();
            project.Import(document);
            Same(RecordingHook.Seen.Take(3), "Hall model {'s':2}", "Door/1 Door_1 {'locked':true}",
                "Knob Knob {'m':1}");
            RecordingHook.Seen = null;
        }

        public static void AnImportDependsOnEveryFileThatItLookedFor()
        {
            using var project = new TestProject();
            var document = new Document();
            document.Add("textures", $"'source':{document.Add("images", "'uri':'../Textures/not%20there.png'")}");
            document.AddSurface("'emissiveTexture':{'index':0}");
            project.Import(document);
            Same(project.Result.Sources, "Assets/Textures/not there.png", "Assets/Textures/not%20there.png");
            True(project.Result.Warnings.Exists(line =>
                line.StartsWith("Assets/Art/model.gltf: image-missing: /images/0", StringComparison.Ordinal)),
                "the report");

            // Also where it fails, so that it is tried again when the file arrives.
            string text = System.Text.RegularExpressions.Regex.Replace(document.ToString(), "data:application[^\"]*",
                "<b>.bin");
            File.WriteAllText("Assets/broken.gltf", text);
            project.TryImport("Assets/broken.gltf");
            True(project.Result.Sources.Contains("Assets/<b>.bin") && project.Result.mainObject == null,
                "a dependency and no prefab");
            True(project.Result.Errors.Single().Contains("/buffers/0") &&
                !project.Result.Errors[0].Contains("<b>"), "the place, as plain text");
        }

        public static void AWrongOptionIsAnErrorThatNamesIt()
        {
            using var project = new TestProject();
            File.Copy(Fixture("level.glb"), "Assets/level.glb");
            project.TryImport("Assets/level.glb", new ImportOptions { LodCount = 8 });
            Same(project.Result.Errors, "Assets/level.glb: Lod Count must be from 0 to 7.");
        }

        public static void AloneTheImporterClaimsAllThreeExtensions() =>
            Same(typeof(IngotImporter).GetCustomAttribute<ScriptedImporterAttribute>().fileExtensions, "ingot", "gltf",
                "glb");

        private static string Describe(Collider collider)
        {
            FormattableString shape = collider switch
            {
                BoxCollider it => $"box {it.size.x:0.##}x{it.size.y:0.##}x{it.size.z:0.##} at {it.center.y:0.##}",
                SphereCollider it => $"sphere {it.radius:0.##}",
                CapsuleCollider it => $"capsule {it.radius:0.##} {it.height:0.##} along {it.direction}",
                _ => (FormattableString)$"{(((MeshCollider)collider).convex ? "convex" : "mesh")}"
            };
            string trigger = collider.isTrigger ? " trigger" : "";
            return $"{collider.gameObject.name} {FormattableString.Invariant(shape)}{trigger}";
        }
    }
}
