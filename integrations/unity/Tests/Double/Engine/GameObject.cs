#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using Matrix = System.Numerics.Matrix4x4;

namespace UnityEngine
{
    public class Object
    {
        public Object()
        {
            Rules.OnMainThread();
            Rules.Alive.Add(this);
        }

        public string name { get; set; } = "";

        public static void Destroy(Object obj)
        {
            Rules.Require(Application.isPlaying, "Destroy is not called in edit mode");
            DestroyImmediate(obj);
        }

        public static void DestroyImmediate(Object obj)
        {
            Rules.OnMainThread();
            Rules.Alive.Remove(obj);
            if (obj is not GameObject whole) return;
            foreach (var part in whole.transform.Subtree().Select(t => t.gameObject))
            {
                Rules.Alive.Remove(part);
                Rules.Alive.ExceptWith(part.Components);
            }
        }
    }

    public static class Application
    {
        public static bool isPlaying => !Rules.InEditor;
    }

    public static class Debug
    {
        internal static List<string> Console { get; } = new();

        public static void Log(object message) => Console.Add(message.ToString());
    }

    public sealed class GameObject : Object
    {
        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
        }

        public Transform transform { get; }
        public bool activeSelf { get; private set; } = true;
        internal List<Component> Components { get; } = new();

        public void SetActive(bool value) => activeSelf = value;

        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();

        public T AddComponent<T>() where T : Component
        {
            var added = Activator.CreateInstance<T>();
            Rules.Require(added is not Renderer || GetComponent<Renderer>() == null, "an object has one renderer");
            Rules.Require(added is Collider || GetComponent<T>() == null, $"an object has one {typeof(T).Name}");
            added.gameObject = this;
            Components.Add(added);
            return added;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
    }

    public class Behaviour : Component
    {
        public bool enabled { get; set; } = true;
    }

    public class MonoBehaviour : Behaviour { }

    public class Transform : Component
    {
        private readonly Dictionary<string, Transform> childByName = new();

        public Transform parent { get; private set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = new(0, 0, 0, 1);
        public Vector3 localScale { get; set; } = new(1, 1, 1);
        internal List<Transform> Children { get; } = new();
        internal bool IsShown => gameObject.activeSelf && (parent == null || parent.IsShown);

        internal Matrix World =>
            Matrix.CreateScale(localScale.Numeric) * Matrix.CreateFromQuaternion(localRotation.Numeric) *
            Matrix.CreateTranslation(localPosition.Numeric) * (parent?.World ?? Matrix.Identity);

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            if (worldPositionStays || this.parent != null) throw new NotSupportedException();
            Rules.Require(gameObject.name != "" && !gameObject.name.Contains('/'), "a path can name each object");
            Rules.Require(parent.childByName.TryAdd(gameObject.name, this), "siblings have different names");
            this.parent = parent;
            parent.Children.Add(this);
        }

        public Transform Find(string n) =>
            n == "" ? this : n.Split('/').Aggregate(this, (at, step) => at?.childByName.GetValueOrDefault(step));

        internal IEnumerable<Transform> Subtree() => Children.SelectMany(child => child.Subtree()).Prepend(this);
    }
}
