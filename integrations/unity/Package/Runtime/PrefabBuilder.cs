// Carries out a plan, in the editor and at run time alike. It decides nothing: see Planning for that.
using System;
using System.Collections.Generic;
using System.Linq;
using IngotUnity.Planning;
using UnityEngine;
using Object = UnityEngine.Object;

namespace IngotUnity
{
    /// <summary>
    /// Run AllocateMeshes, FillMeshes, Build and Finish, in that order. The two that are sequences pause after each
    /// object, so that a caller can spread them over frames. Disposing of it before Finish destroys what it made.
    /// </summary>
    internal partial class PrefabBuilder : IDisposable
    {
        private readonly IEnumerable<NodeHook> _hooks;
        private readonly List<MeshBuffers> _buffers = new();
        private readonly Dictionary<object, Object> _made = new();
        private readonly List<GameObject> _objects = new();
        private bool _isFinished;

        public PrefabBuilder(ModelPlan plan, IEnumerable<NodeHook> hooks) => (Plan, _hooks) = (plan, hooks.ToArray());

        /// <summary>
        /// All that it made but the GameObjects. Those of one type differ in name, shared materials apart.
        /// </summary>
        public List<Object> Assets { get; } = new();

        protected ModelPlan Plan { get; }

        public static void Destroy(GameObject? root, List<Object> assets)
        {
            foreach (Object? each in assets.Prepend<Object?>(root).Where(each => each != null))
            {
                if (Application.isPlaying) Object.Destroy(each);
                else Object.DestroyImmediate(each);
            }
            assets.Clear();
        }

        public IEnumerable<object> AllocateMeshes()
        {
            foreach (MeshPlan mesh in Plan.Meshes)
            {
                _buffers.Add(new MeshBuffers(mesh));
                _buffers[^1].Allocate();
                yield return mesh;
            }
        }

        /// <summary>The only step that may run on another thread.</summary>
        public void FillMeshes()
        {
            foreach (MeshBuffers each in _buffers)
            {
                Plan.Cancellation.ThrowIfCancellationRequested();
                each.Fill();
            }
        }

        public IEnumerable<object> Build()
        {
            foreach (TexturePlan texture in Plan.Textures) yield return _made[texture] = MakeTexture(texture);
            foreach (MaterialPlan material in Plan.Materials) yield return _made[material] = GetMaterial(material);
            foreach ((MeshPlan plan, MeshBuffers buffers) in Plan.Meshes.Zip(_buffers, (a, b) => (a, b)))
            {
                Mesh mesh = Keep(new Mesh(), plan.Name);
                buffers.ApplyTo(mesh);
                yield return _made[plan] = mesh;
            }
            foreach (NodePlan node in Plan.Nodes) yield return MakeObject(node);
            foreach (NodePlan node in Plan.Nodes) yield return AddComponents(node);
            foreach (NodePlan node in Plan.Nodes.Where(node => node.Lods.Length > 0)) yield return AddLodGroup(node);
            foreach (ClipPlan clip in Plan.Clips) yield return _made[clip] = MakeClip(clip);
            if (Plan.Clips.Count > 0)
                AddPlayer(_objects[0], Plan.Clips.Select(clip => (AnimationClip)_made[clip]).ToArray());
            // Described first, because a hook may destroy or rename what follows.
            foreach (ImportedNode node in _hooks.Any() ? DescribeNodes().ToArray() : Array.Empty<ImportedNode>())
            {
                foreach (NodeHook hook in _hooks.Where(_ => node.GameObject != null)) hook.OnNode(node);
                yield return node;
            }
        }

        /// <summary>Returns the root. It and the assets are now the caller's.</summary>
        public GameObject Finish()
        {
            _objects[0].SetActive(true);
            _isFinished = true;
            return _objects[0];
        }

        /// <summary>All four steps, without a pause.</summary>
        public GameObject BuildAtOnce()
        {
            _ = AllocateMeshes().LastOrDefault();
            FillMeshes();
            _ = Build().LastOrDefault();
            return Finish();
        }

        public void Dispose()
        {
            foreach (MeshBuffers each in _buffers) each.Dispose();
            if (!_isFinished) Destroy(_objects.FirstOrDefault(), Assets);
        }

        protected T Keep<T>(T asset, string name) where T : Object
        {
            asset.name = name;
            Assets.Add(asset);
            return asset;
        }

        private GameObject MakeObject(NodePlan node)
        {
            var made = new GameObject(node.Name);
            _objects.Add(made);
            // The root stays inactive until all is built.
            made.SetActive(node.IsActive && node.Parent != null);
            if (node.Parent != null) made.transform.SetParent(_objects[node.Parent.Index].transform, false);
            made.transform.localPosition = node.Transform.Translation.ToUnity();
            made.transform.localRotation = node.Transform.Rotation.ToUnity();
            made.transform.localScale = node.Transform.Scale.ToUnity();
            return made;
        }

        private IEnumerable<ImportedNode> DescribeNodes()
        {
            Ingot.Model model = Plan.Model;
            Ingot.Scene scene = model.Scenes[model.Scene];
            yield return new ImportedNode(_objects[0])
            {
                Name = scene.Name,
                Extras = scene.Extras.ToString(),
                Extensions = scene.Extensions.ToString()
            };
            foreach (NodePlan planned in Plan.Nodes.Where(each => each.Source != Ingot.Model.None))
            {
                Ingot.Node node = model.Nodes[planned.Source];
                yield return new ImportedNode(_objects[planned.Index])
                {
                    Name = node.Name,
                    Extras = node.Extras.ToString(),
                    MeshExtras = node.Mesh == Ingot.Model.None ? "" : model.Meshes[node.Mesh].Extras.ToString(),
                    Extensions = node.Extensions.ToString()
                };
            }
        }
    }
}
