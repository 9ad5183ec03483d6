using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using static Ingot.Tests.Testing;

namespace Ingot.Tests
{
    internal static class ModelTests
    {
        /// <summary>The options are those of test_pinned_hashes.c.</summary>
        public static void EveryFixtureHasItsPinnedHashes()
        {
            var turned = new Space { X = Axis.PositiveX, Y = Axis.PositiveZ, Z = Axis.PositiveY, UnitScale = 100 };
            for (int i = 0; i < 3; i++) turned.SetOrigin(i, i + 1);
            Equal(Axis.NegativeX, Space.FromAxes("unity").X);
            LoadOptions?[] sets =
            {
                null,
                new() { Space = Space.FromEngine("unity"), Tangents = TangentMode.Always },
                new() { Space = turned },
                new() { SmoothNormals = true, Tangents = TangentMode.Never, SkipImages = true },
                new() { MaxInfluences = 2, MaxJointsPerDraw = 6, KeepAccessors = true },
            };
            foreach (string pinned in File.ReadLines(Fixture("../hashes.txt")))
            {
                string name = pinned.Split(' ')[0];
                Equal(pinned, $"{name} {string.Join(" ", sets.Select(options => Outcome(name, options)))}");
            }
        }

        public static void ArraysHaveTheirLengths()
        {
            using Model model = Everything(new() { KeepAccessors = true });
            Same(model.Nodes.Select(node => node.Name), "Hip", "Eye", "Knée", "Body", "Crowd", "Wall");
            Same(model.Nodes[model.FindNode("Body")].Weights.ToArray(), 0.5f, 0);
            Equal(0, model.Nodes[model.FindNode("Knée")].Weights.Length);
            Same(model.Meshes[0].TargetNames, "Push", "Lift");

            Primitive quad = model.Meshes[0].Primitives[0];
            Same(quad.Positions.ToArray(), new Vec3(0, 0, 0), new Vec3(1, 0, 0), new Vec3(1, 1, 0), new Vec3(0, 1, 0));
            Equal(6, quad.Indices.Length);
            Same(quad.InfluenceSets.Select(set => (set.Joints.Length, set.Weights.Length)), (16, 4), (16, 4));
            Equal(4, quad.FindAttribute(Semantic.Texcoord, 1)!.Value.As<Vec2>().Length);
            Equal(16, quad.FindAttribute("_HEAT")!.Value.Data.Length);
            Equal(32, quad.Attributes.First(each => each.Semantic == Semantic.Joints).Data.Length);
            Throws<InvalidCastException>(() => quad.Attributes[0].As<Vec2>());
            Equal(12, quad.Targets[0].FindDelta(Semantic.Position)!.Value.Values.Length);
            True(quad.FindAttribute(Semantic.Color, 1) == null && model.Meshes[1].Primitives[0].Uvs.IsEmpty, "absence");

            Equal(2, model.Instancings[0].Matrices.Length);
            Equal(2, model.Instancings[0].Attributes[0].As<float>().Length);
            Same(model.Clips[0].Channels.Select(channel => channel.Values.Length).OrderBy(length => length), 2, 4, 8,
                18);
            Equal(12, model.Accessors[11].Data.Length);
            Throws<ArgumentOutOfRangeException>(() => _ = model.Nodes[Model.None]);
            Throws<ArgumentOutOfRangeException>(() => _ = model.Nodes[-1]);
        }

        public static unsafe void SpansAreTheNativeArrays()
        {
            using Model model = Everything();
            fixed (Vec3* first = model.Primitives[0].Positions)
                True(first == model.Raw->primitives->positions, "no copy");
        }

        public static void MaterialsAndLookUps()
        {
            using Model model = Everything();
            Material glass = model.Materials[model.FindMaterial("Glass")];
            Equal((0.25f, MaterialFeature.Volume, false), (glass.Roughness, glass.Features, glass.DoubleSided));
            Equal(new Vec2(0.5f, 0), glass.FindSlot(TextureRole.BaseColor)!.Value.Offset);
            True(glass.FindSlot(TextureRole.Emissive) == null && model.Identity == null, "absence");
            Equal((Model.None, 0u, 1u), (model.FindNode("nobody"), model.FindClip("Walk"), model.FindVariant("Night")));
            Same(new[] { Model.None, 1u }.Select(model.Primitives[0].MaterialIn), 0u, 1u);
            Equal(new Vec3(1, 1, 0), model.SubtreeBounds(model.FindNode("Wall")).Max);
            Equal("© ingot", model.Asset.Copyright);
        }

        public static void ErrorsHaveCodeAndLocation()
        {
            IngotException error = Throws<IngotException>(() => FromJson("\"nodes\":[{\"mesh\":3}]"));
            Equal((ErrorCode.Invalid, "/nodes/0/mesh"), (error.Code, error.Location));
            Equal($"/nodes/0/mesh: {error.Cause}", error.Message);
            error = Throws<IngotException>(() => FromJson("\"nodes\":[?]"));
            Equal((2u, 10u), (error.Line, error.Column));
            Equal(ErrorCode.File, Throws<IngotException>(() => Model.Load(Fixture("absent.glb"))).Code);
            Equal(ErrorCode.Limit,
                Throws<IngotException>(() => Everything(new() { Limits = new() { Nodes = 2 } })).Code);
            Throws<IngotException>(() => Model.Load(ReadOnlySpan<byte>.Empty));
            Throws<ArgumentException>(() => Model.Load(Fixture("draco.glb") + "\0.txt"));
            Throws<ArgumentException>(() => Space.FromAxes("sideways"));
        }

        public static void OptionsOfEveryKindArrive()
        {
            byte[] file = Encoding.UTF8.GetBytes(@"{""asset"":{""version"":""2.0""},""scene"":1,""scenes"":[{},{}],
                ""extensionsUsed"":[""ACME_é""],""extensionsRequired"":[""ACME_é""]}");
            Equal(ErrorCode.Unsupported, Throws<IngotException>(() => Model.Load(file)).Code);
            var options = new LoadOptions { ClaimedExtensions = new[] { "ACME_other", "ACME_é" } };
            using Model usual = Model.Load(file, options);
            options.Scene = 0;
            using Model chosen = Model.Load(file, options);
            Equal((1u, 0u), (usual.Scene, chosen.Scene));
        }

        public static void TheReportIsThere()
        {
            using Model model = Model.Load(Fixture("quirks/leftover-indices/model.gltf"));
            ReportEntry first = model.Report.Entries[0];
            Equal(Severity.Warning, first.Severity);
            Equal(first.Subject, model.Report.Find(first.Code)!.Value.Subjects[0]);
            True(model.Report.Find("no-such-code") == null && model.Report.Losses.Dropped > 0, "one loss");
        }

        public static void ExtrasAreReadInPlace()
        {
            using Model model = FromJson(@"""nodes"":[{}],""extras"":{""a/b"":{""on"":true,""id"":9007199254740993},
                ""name"":""caf\u00e9 \""x\"""",""at"":[1,2.5,3]}");
            Json extras = model.Extras;
            Same(extras.Members.Select(member => member.Key), "a/b", "name", "at");
            Equal(true, extras.Find("/a~1b/on").AsBool());
            Equal(9007199254740993, extras["a/b"]["id"].AsInteger());
            Equal("café \"x\"", extras["name"].AsString());
            Equal((3, 2.5, "[1,2.5,3]"), (extras["at"].Count, extras["at"][1].AsDouble(), extras["at"].ToString()));
            float[] at = new float[3];
            True(!extras["at"].TryReadFloats(at.AsSpan(1)) && extras["at"].TryReadFloats(at), "exactly three");
            Same(at, 1, 2.5f, 3);
            foreach (Json absent in new[] { extras["no"]["such"], extras["at"][-1], model.Nodes[0].Extras, default })
                True(!absent.Exists && absent.AsDouble() == null && absent.AsString() == null
                    && absent.Count == 0, "absence");
        }

        public static void ProcessingMakesANewModel()
        {
            using Model source = Everything(), library = Everything();
            using Model made = source.Process(new()
            {
                Space = new Space { UnitScale = 100 },
                ClipLibraries = new[] { new ClipLibrary { Model = library } },
            });
            Equal((1f, 100f), (source.Primitives[0].Positions[1].X, made.Primitives[0].Positions[1].X));
            Equal(2, made.Clips.Count);
            Equal(ErrorCode.Argument, Throws<IngotException>(() => source.Process(new() { LodCount = 99 })).Code);
        }

        public static void WhatIsWrittenLoadsAgain()
        {
            using Model model = Model.Load(Fixture("level.glb"));
            using MemoryStream artifact = new(), glb = new(), obj = new();
            model.WriteArtifact(artifact);
            using Model compiled = Model.Load(artifact.ToArray());
            True(compiled.Hash == model.Hash && compiled.Identity!.Value.FormatVersion > 0, "the same model");

            using Gltf gltf = model.ToGltf("lével.glb");
            gltf.Write(glb);
            Equal((ulong)glb.Length, gltf.Files[0].Size);
            model.WriteObj(obj);
            True(Encoding.UTF8.GetString(obj.ToArray()).Contains("\nf "), "faces");
            using Mtl mtl = model.ToMtl(new() { MtlName = "level.mtl" });
            True(Encoding.UTF8.GetString(mtl.Files[^1].Data).Contains("newmtl "), "materials");

            using Cnj cnj = model.ToCnj("level"), cnb = model.ToCnb("level"), xnb = model.ToXnb("level");
            Same(new[] { cnb, xnb }.Select(each => each.Files[^1].Name), "level.cnb", "level.xnb");
            string folder = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
            gltf.Save(folder);
            cnj.Save(folder);
            model.SaveObj(Path.Combine(folder, "level.obj"), new() { MtlName = "level.mtl" }, mtl);
            Same(File.ReadAllBytes(Path.Combine(folder, "level.mtl")), mtl.Files[^1].Data.ToArray());
            using Model saved = Model.Load(Path.Combine(folder, "lével.glb"));
            Equal(model.Bounds, saved.Bounds);
            Same(File.ReadAllBytes(Path.Combine(folder, cnj.Files[0].Name)), cnj.Files[0].Data.ToArray());
            Directory.Delete(folder, recursive: true);
        }

        public static void ManagedAllocationsDoNotGrowWithTheModel()
        {
            byte[] small = Grid(3), large = Grid(30000);
            _ = AllocatedByUsing(small);
            long bytes = AllocatedByUsing(small);
            Equal(bytes, AllocatedByUsing(large), "bytes");
            True(bytes < 2048, $"{bytes} bytes are few");
        }

        private static long AllocatedByUsing(byte[] file)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            using Model model = Model.Load(file);
            float sum = 0;
            foreach (Primitive primitive in model.Primitives)
                foreach (Vec3 position in primitive.Positions) sum += position.X;
            foreach (Channel channel in model.Clips[0].Channels)
                foreach (float value in channel.Values) sum += value;
            True(sum > 0, "data");
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        /// <summary>That many vertices, and as many keys.</summary>
        private static byte[] Grid(int count)
        {
            byte[] data = Enumerable.Range(0, 3 * count).SelectMany(i => BitConverter.GetBytes((float)i)).ToArray();
            return Encoding.UTF8.GetBytes(@"{'asset':{'version':'2.0'},'nodes':[{'mesh':0}],
                'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],
                'animations':[{'samplers':[{'input':1,'output':0}],
                    'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}],
                'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':COUNT},
                             {'bufferView':0,'componentType':5126,'type':'SCALAR','count':COUNT}],
                'bufferViews':[{'buffer':0,'byteLength':SIZE}],
                'buffers':[{'byteLength':SIZE,'uri':'data:application/octet-stream;base64,DATA'}]}"
                .Replace('\'', '"').Replace("COUNT", $"{count}").Replace("SIZE", $"{data.Length}")
                .Replace("DATA", Convert.ToBase64String(data)));
        }

        private static string Outcome(string name, LoadOptions? options)
        {
            try
            {
                using Model model = Model.Load(Fixture(name), options);
                return model.Hash.ToString("x16", CultureInfo.InvariantCulture);
            }
            catch (IngotException error)
            {
                return error.Code.ToString().ToLowerInvariant();
            }
        }
    }
}
