#nullable disable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;

namespace IngotUnity.Tests
{
    /// <summary>
    /// Builds a glTF file. Its JSON is written with single quotes, and each array gets a buffer of its own.
    /// </summary>
    internal sealed class Document
    {
        private readonly Dictionary<string, List<string>> _lists = new();

        /// <summary>Appends to a top-level list, and returns the index.</summary>
        public int Add(string list, string members)
        {
            _lists.TryAdd(list, new List<string>());
            _lists[list].Add($"{{{members}}}");
            return _lists[list].Count - 1;
        }

        public string Extensions { get; set; } = "";

        public int Floats(string type, params float[] values) => Accessor(5126, type, values);

        public int Shorts(string type, params ushort[] values) => Accessor(5123, type, values);

        /// <summary>The attributes of a right triangle in the XY plane.</summary>
        public string Triangle() => $"'POSITION':{Floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)}," +
            $"'NORMAL':{Floats("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1)},'TEXCOORD_0':{Floats("VEC2", 0, 0, 1, 0, 0, 1)}";

        /// <summary>A node with a triangle in a new material.</summary>
        public void AddSurface(string material, string attributes = "")
        {
            int mesh = Add("meshes",
                $"'primitives':[{{'attributes':{{{Triangle()}{attributes}}}," +
                $"'material':{Add("materials", material)}}}]");
            Add("nodes", $"'mesh':{mesh}");
        }

        /// <summary>A texture from RGBA bytes, with the top row first.</summary>
        public int Texture(uint width, params byte[] texels)
        {
            using var png = new MemoryStream();
            Ingot.Png.Encode(png, texels, width, (uint)texels.Length / 4 / width);
            int image = Add("images", $"'uri':'data:image/png;base64,{Convert.ToBase64String(png.ToArray())}'");
            return Add("textures", $"'source':{image}");
        }

        /// <summary>A clip of one channel. The target is a path of node 0, or a pointer.</summary>
        public void AddClip(string target, string interpolation, float[] times, string type, params float[] values)
        {
            target = target[0] == '/'
                ? $"'path':'pointer','extensions':{{'KHR_animation_pointer':{{'pointer':'{target}'}}}}"
                : $"'node':0,'path':'{target}'";
            Add("animations", $"'channels':[{{'sampler':0,'target':{{{target}}}}}],'samplers':[{{" +
                $"'input':{Floats("SCALAR", times)},'output':{Floats(type, values)}," +
                $"'interpolation':'{interpolation}'}}]");
        }

        public override string ToString() => ($"{{'asset':{{'version':'2.0'}},'extensions':{{{Extensions}}}" +
            string.Concat(_lists.Select(list => $",'{list.Key}':[{string.Join(",", list.Value)}]")) + "}")
            .Replace('\'', '"');

        private int Accessor<T>(int componentType, string type, T[] values) where T : struct
        {
            byte[] bytes = MemoryMarshal.AsBytes(values.AsSpan()).ToArray();
            int buffer = Add("buffers", $"'byteLength':{bytes.Length}," +
                $"'uri':'data:application/octet-stream;base64,{Convert.ToBase64String(bytes)}'");
            int view = Add("bufferViews", $"'buffer':{buffer},'byteLength':{bytes.Length}");
            int width = type switch { "SCALAR" => 1, "MAT4" => 16, _ => type[3] - '0' };
            return Add("accessors",
                $"'bufferView':{view},'componentType':{componentType},'type':'{type}','count':{values.Length / width}");
        }
    }
}
