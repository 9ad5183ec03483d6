// A model as an artifact, glTF, OBJ, or a format of the XNA family.
using System.IO;
using Ingot.Native;

namespace Ingot
{
    public sealed unsafe partial class Model
    {
        /// <summary>Writes a file that loads at once, as this same model.</summary>
        public void WriteArtifact(Stream stream, ArtifactOptions? options = null)
        {
            using var call = new Call();
            ingot_artifact_options native = options?.ToNative(call) ?? default;
            call.Finish(Api.ingot_write_artifact(call.Use(this)._it, &native, call.Hook(stream), call.Error));
        }

        /// <summary>Writes the visible geometry, in world space.</summary>
        public void WriteObj(Stream stream, ObjOptions? options = null)
        {
            options?.Pose?.CheckIsOf(this, nameof(options));
            using var call = new Call();
            ingot_obj_options native = options?.ToNative(call) ?? default;
            call.Finish(Api.ingot_export_obj(call.Use(this)._it, &native, call.Hook(stream), call.Error));
        }

        /// <summary>Writes an OBJ file, and beside it those of its materials if they are given: all or none.</summary>
        public void SaveObj(string path, ObjOptions? options = null, Mtl? materials = null)
        {
            options?.Pose?.CheckIsOf(this, nameof(options));
            using var call = new Call();
            ingot_obj_options native = options?.ToNative(call) ?? default;
            ingot_mtl* mtl = materials == null ? null : call.Use(materials)._it;
            call.Finish(Api.ingot_obj_save(call.Use(this)._it, &native, mtl, call.Text(path), call.Error));
        }

        /// <summary>The materials of the OBJ that has the same options, which need an MtlName.</summary>
        public Mtl ToMtl(ObjOptions options)
        {
            options.Pose?.CheckIsOf(this, nameof(options));
            using var call = new Call();
            ingot_obj_options native = options.ToNative(call);
            ingot_mtl* it = Api.ingot_mtl_convert(call.Use(this)._it, &native, call.Error);
            return call.Finish(it == null ? null : new Mtl(it, this));
        }

        /// <summary>Lays out the files. The name is the main file's: it is a GLB unless that ends in ".gltf".</summary>
        public Gltf ToGltf(string name, GltfOptions? options = null)
        {
            using var call = new Call();
            ingot_gltf_options native = options?.ToNative(call) ?? default;
            ingot_gltf* it = Api.ingot_gltf_convert(call.Use(this)._it, call.Text(name), &native, call.Error);
            return call.Finish(it == null ? null : new Gltf(it, this));
        }

        /// <summary>Converts the visible instances to files in memory, whose names begin with `name`.</summary>
        public Cnj ToCnj(string name, CnjOptions? options = null)
        {
            using var call = new Call();
            ingot_cnj_options native = options?.ToNative(call) ?? default;
            ingot_cnj* it = Api.ingot_cnj_convert(call.Use(this)._it, call.Text(name), &native, call.Error);
            return call.Finish(it == null ? null : new Cnj(it));
        }

        /// <summary>The same as CNB, the binary form of CNJ.</summary>
        public Cnj ToCnb(string name, CnjOptions? options = null)
        {
            using var call = new Call();
            ingot_cnj_options native = options?.ToNative(call) ?? default;
            ingot_cnj* it = Api.ingot_cnb_convert(call.Use(this)._it, call.Text(name), &native, call.Error);
            return call.Finish(it == null ? null : new Cnj(it));
        }

        /// <summary>The same as XNB, for FNA and MonoGame.</summary>
        public Cnj ToXnb(string name, XnbOptions? options = null)
        {
            using var call = new Call();
            ingot_xnb_options native = options?.ToNative(call) ?? default;
            ingot_cnj* it = Api.ingot_xnb_convert(call.Use(this)._it, call.Text(name), &native, call.Error);
            return call.Finish(it == null ? null : new Cnj(it));
        }
    }

    public sealed unsafe partial class Gltf
    {
        /// <summary>Streams one of the files. A GLB has only the first.</summary>
        public void Write(Stream stream, long file = 0)
        {
            using var call = new Call();
            call.Finish(Api.ingot_gltf_write(call.Use(this)._it, Memory.Index(file, FileCount), call.Hook(stream),
                call.Error));
        }

        /// <summary>
        /// Writes all files into a folder, which is made if need be. After a failure the old ones stand.
        /// </summary>
        public void Save(string folder, Host? host = null)
        {
            using var call = new Call();
            ingot_host services = host?.ToNative(call) ?? default;
            call.Finish(Api.ingot_gltf_save(call.Use(this)._it, call.Text(folder), &services, call.Error));
        }
    }

    public sealed unsafe partial class Cnj
    {
        /// <inheritdoc cref="Gltf.Save"/>
        public void Save(string folder, Host? host = null)
        {
            using var call = new Call();
            ingot_host services = host?.ToNative(call) ?? default;
            call.Finish(Api.ingot_cnj_save(call.Use(this)._it, call.Text(folder), &services, call.Error));
        }
    }
}
