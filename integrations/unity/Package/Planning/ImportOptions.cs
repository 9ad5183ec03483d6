using System;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Ingot.Unity")]
[assembly: InternalsVisibleTo("Ingot.Unity.Editor")]

namespace IngotUnity
{
    /// <summary>
    /// What to make of a model, in the editor or at run time. Unity serializes fields, so these are fields.
    /// </summary>
    [Serializable]
    public sealed class ImportOptions
    {
        /// <summary>Multiplies every length. No transform is scaled for it.</summary>
        public float Scale = 1;

        /// <summary>Weld vertices, drop unused ones and order the rest for the GPU.</summary>
        public bool Optimize;

        /// <summary>Make this many levels of detail, up to 7. With 0, those that the file has are used.</summary>
        public int LodCount;

        /// <summary>A larger texture is halved until it fits.</summary>
        public int MaxTextureSize = 16384;

        public bool Clips = true;
        public bool LoopClips = true;
        public bool Cameras = true;
        public bool Lights = true;
    }
}
