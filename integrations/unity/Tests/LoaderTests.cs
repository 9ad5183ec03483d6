#nullable disable
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using static Ingot.Tests.Testing;

namespace IngotUnity.Tests
{
    // The double throws if Unity is called from another thread, or a player gives curves to a clip that is not legacy.
    public static class LoaderTests
    {
        public static void APlayerGetsTheSameGeometryAndCanFreeIt()
        {
            using var project = new TestProject();
            string file = Character();
            foreach (bool isInMemory in new[] { false, true })
            {
                LoadedModel loaded = Play(() => isInMemory
                    ? IngotLoader.LoadAsync(File.ReadAllBytes(file), "character")
                    : IngotLoader.LoadAsync(file));
                Equal("character", loaded.Root.name);
                Equal(null, Export.Of(file).Difference(Drawing.Of(loaded.Root)));
                loaded.Root.GetComponent<Animation>().clip.SampleAnimation(loaded.Root, 0.3f);
                Equal(null, Export.Of(file, 0, 0.3f).Difference(Drawing.Of(loaded.Root)));
                loaded.Dispose();
                NothingIsLeft();
            }
        }

        public static void CancellingAtAnyReturnToTheMainThreadLeavesNothing()
        {
            using var project = new TestProject();
            for (int turn = 0; turn < 4; turn++)
            {
                using var source = new CancellationTokenSource();
                int left = turn;
                // How often the load returns depends on timing. If that is fewer times, the hook cancels it.
                var hooks = new[] { new ActingHook(source.Cancel) };
                Throws<OperationCanceledException>(() => Play(
                    () => IngotLoader.LoadAsync(Character(), null, hooks, source.Token),
                    () => { if (left-- == 0) source.Cancel(); }));
                NothingIsLeft();
            }
        }

        public static void AFailureSaysWhyAndLeavesNothing()
        {
            using var project = new TestProject();
            Equal(Ingot.ErrorCode.File,
                Throws<Ingot.IngotException>(() => Play(() => IngotLoader.LoadAsync("absent.glb"))).Code);
            var hooks = new[] { new ActingHook(() => throw new IOException()) };
            Throws<IOException>(() => Play(() => IngotLoader.LoadAsync(Character(), hooks: hooks)));
            NothingIsLeft();
            Shader.AreStripped = true;
            string message = Throws<InvalidOperationException>(() => Play(() => IngotLoader.LoadAsync(Character())))
                .Message;
            True(message.Contains("is not in this build"), "the missing shader");
            NothingIsLeft();
        }

        public static void PlanningAndFillingPutNoVertexOnTheManagedHeap()
        {
            using var project = new TestProject();
            long Allocated(int vertices)
            {
                var document = new Document();
                document.Add("nodes", "'mesh':0,'skin':0");
                document.Add("skins", $"'joints':[{document.Add("nodes", "")}]");
                float[] weights = Enumerable.Range(0, 4 * vertices).Select(i => i % 4 == 0 ? 1f : 0).ToArray();
                string attributes = $"'POSITION':{document.Floats("VEC3", new float[3 * vertices])}," +
                    $"'JOINTS_0':{document.Shorts("VEC4", new ushort[4 * vertices])}," +
                    $"'WEIGHTS_0':{document.Floats("VEC4", weights)}";
                document.Add("meshes", $"'primitives':[{{'mode':0,'attributes':{{{attributes}}}}}]");
                var source = new Planning.Source { Data = System.Text.Encoding.UTF8.GetBytes(document.ToString()) };
                long before = GC.GetAllocatedBytesForCurrentThread();
                using var plan = Planning.ModelPlan.Make(source, new ImportOptions(), default, default);
                using var builder = new PrefabBuilder(plan, Array.Empty<NodeHook>());
                Equal(1, builder.AllocateMeshes().Count());
                builder.FillMeshes();
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            long few = Allocated(10), many = Allocated(100000);
            True(many < few + 20000, $"about {few} bytes, but found {many}");
        }

        private static string Character()
        {
            File.WriteAllText("character.gltf", MeshTests.Character().ToString());
            return "character.gltf";
        }

        private static void NothingIsLeft() => Equal((0, 0), (Rules.Alive.Count, Rules.NativeAllocations));

        /// <summary>
        /// Runs a player's loop until the load is done. `eachTurn` runs before the main thread continues it.
        /// </summary>
        private static LoadedModel Play(Func<Task<LoadedModel>> load, Action eachTurn = null)
        {
            Rules.InEditor = false;
            var loop = new PlayerLoop();
            SynchronizationContext.SetSynchronizationContext(loop);
            try
            {
                Task<LoadedModel> task = load();
                while (!task.IsCompleted)
                {
                    True(loop.Posted.TryTake(out Action next, TimeSpan.FromMinutes(2)), "the load goes on");
                    eachTurn?.Invoke();
                    next();
                }
                return task.GetAwaiter().GetResult();
            }
            finally
            {
                SynchronizationContext.SetSynchronizationContext(null);
            }
        }

        private sealed class PlayerLoop : SynchronizationContext
        {
            public BlockingCollection<Action> Posted { get; } = new();

            public override void Post(SendOrPostCallback d, object state) => Posted.Add(() => d(state));
        }

        private sealed class ActingHook : NodeHook
        {
            private readonly Action _action;

            public ActingHook(Action action) => _action = action;

            public override void OnNode(ImportedNode node) => _action();
        }
    }
}
