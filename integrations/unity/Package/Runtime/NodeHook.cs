using System.Runtime.CompilerServices;
using UnityEngine;

[assembly: InternalsVisibleTo("Ingot.Unity.Editor")]

namespace IngotUnity
{
    /// <summary>
    /// Lets a project's own script act on each node, such as to add a component that its extras ask for. The importer
    /// runs each public subclass that it can construct without arguments. At run time, pass them to the loader.
    /// </summary>
    public abstract class NodeHook
    {
        /// <summary>Raise it when the hook changes, so that all models are imported again.</summary>
        public virtual int Version => 1;

        /// <summary>
        /// Called for the root and then each node, parents first, once all is built and before it is active.
        /// </summary>
        public abstract void OnNode(ImportedNode node);
    }

    /// <summary>A node of the file, or for the root its scene. JSON is text, and empty where there is none.</summary>
    public sealed class ImportedNode
    {
        internal ImportedNode(GameObject gameObject) => GameObject = gameObject;

        public GameObject GameObject { get; }

        /// <summary>As in the file. The object's may differ, since it must be unique among its siblings.</summary>
        public string Name { get; internal set; } = "";

        /// <summary>Blender's custom properties of the object.</summary>
        public string Extras { get; internal set; } = "";

        /// <summary>Those of its mesh.</summary>
        public string MeshExtras { get; internal set; } = "";

        /// <summary>The extensions that ingot does not turn into fields, such as a rigid body's.</summary>
        public string Extensions { get; internal set; } = "";
    }
}
