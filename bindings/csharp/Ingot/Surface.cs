// What a posed model shows, with no hierarchy.
using Ingot.Native;

namespace Ingot
{
    public sealed unsafe partial class Model
    {
        /// <summary>Morphs, skins and places every visible instance, and joins them.</summary>
        public WorldMesh CreateWorldMesh(WorldMeshOptions? options = null)
        {
            options?.Pose?.CheckIsOf(this, nameof(options));
            using var call = new Call();
            ingot_world_mesh_options native = options?.ToNative(call) ?? default;
            ingot_world_mesh* it = Api.ingot_world_mesh_create(call.Use(this)._it, &native, call.Error);
            return call.Finish(it == null ? null : new WorldMesh(it));
        }

        /// <summary>Scatters points over the visible triangles, uniformly by area.</summary>
        public SurfacePoints SampleSurface(uint count, ulong seed, SurfaceOptions? options = null)
        {
            options?.Pose?.CheckIsOf(this, nameof(options));
            using var call = new Call();
            ingot_surface_options native = options?.ToNative(call) ?? default;
            ingot_surface_points* it = Api.ingot_sample_surface(call.Use(this)._it, count, seed, &native, call.Error);
            return call.Finish(it == null ? null : new SurfacePoints(it));
        }
    }
}
