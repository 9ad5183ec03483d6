using System;
using System.Collections.Generic;
using System.Linq;
using Ingot;

namespace IngotUnity.Planning
{
    /// <summary>The type that has an animated property.</summary>
    internal enum Animated
    {
        Transform,
        GameObject,
        Renderer,
        Camera,
        Light
    }

    internal sealed class CurvePlan
    {
        public CurvePlan(string path, Animated type, string property, Key[] keys) =>
            (Path, Type, Property, Keys) = (path, type, property, keys);

        public string Path { get; }
        public Animated Type { get; }

        /// <summary>As the editor serializes it, such as "m_LocalPosition.x".</summary>
        public string Property { get; }

        /// <summary>As AnimationClip.SetCurve documents it, such as "localPosition.x".</summary>
        public string ScriptProperty => Type == Animated.Transform ? $"l{Property[3..]}" : Property;
        public Key[] Keys { get; }
    }

    internal sealed class ClipPlan
    {
        public ClipPlan(string name) => Name = name;

        public string Name { get; }
        public List<CurvePlan> Curves { get; } = new();
    }

    /// <summary>Binds the curves of each channel to the objects that it moves.</summary>
    internal sealed class ClipPlanner
    {
        private readonly ModelPlan _plan;
        private readonly Hierarchy _hierarchy;

        public ClipPlanner(ModelPlan plan, Hierarchy hierarchy) => (_plan, _hierarchy) = (plan, hierarchy);

        public void Run()
        {
            var names = new Names();
            foreach (Clip clip in _plan.Model.Clips)
            {
                // A clip's name is also its state's, in which a dot would part a layer from a state.
                var planned = new ClipPlan(
                    names.Take(Names.ForObject(clip.Name, $"Clip{_plan.Clips.Count}").Replace('.', '_')));
                foreach (Channel channel in clip.Channels)
                {
                    _plan.Cancellation.ThrowIfCancellationRequested();
                    Bind(planned, channel, Curves.From(channel, clip.Start));
                }
                _plan.Clips.Add(planned);
            }
        }

        private void Bind(ClipPlan clip, Channel channel, Key[][] curves)
        {
            void Node(Animated type, string property)
            {
                if (_hierarchy[channel.Object] is { } node) Add(clip, new[] { node }, type, property, "xyzw", curves);
            }
            void Camera(string property, float factor = 1) => Add(
                clip, Users(_hierarchy.ByCamera, channel), Animated.Camera, property, "",
                Curves.Scaled(curves[0], factor));
            void Light(string property, params Key[][] parts) =>
                Add(clip, Users(_hierarchy.ByLight, channel), Animated.Light, property, "rgb", parts);

            switch (channel.Property)
            {
                case Property.NodeTranslation: Node(Animated.Transform, "m_LocalPosition"); break;
                case Property.NodeRotation: Node(Animated.Transform, "m_LocalRotation"); break;
                case Property.NodeScale: Node(Animated.Transform, "m_LocalScale"); break;
                case Property.NodeVisible: Node(Animated.GameObject, "m_IsActive"); break;
                case Property.NodeWeights or Property.NodeWeight: BindShapes(clip, channel, curves); break;
                case Property.CameraYfov: Camera("field of view", CameraPlan.DegreesPerRadian); break;
                case Property.CameraYmag: Camera("orthographic size"); break;
                case Property.CameraZnear: Camera("near clip plane"); break;
                case Property.CameraZfar: Camera("far clip plane"); break;
                case Property.LightColor: Light("m_Color", Array.ConvertAll(curves, Curves.AsSrgb)); break;
                case Property.LightRange: Light("m_Range", curves); break;
                case Property.LightOuterConeAngle:
                    Light("m_SpotAngle", Curves.Scaled(curves[0], LightPlan.ConeFactor));
                    break;
                case Property.LightInnerConeAngle:
                    Light("m_InnerSpotAngle", Curves.Scaled(curves[0], LightPlan.ConeFactor));
                    break;
                case Property.LightIntensity:
                    Light("m_Intensity", Curves.Scaled(curves[0], LightPlan.IntensityFactor(_plan.Target.Pipeline)));
                    break;
                default:
                    _plan.Warnings.Add("unity-channel", clip.Name,
                        $"Channels of the kind {channel.Property} are left out.");
                    break;
            }
        }

        private void BindShapes(ClipPlan clip, Channel channel, Key[][] curves)
        {
            for (int i = 0; i < curves.Length; i++)
            {
                Key[] keys = Curves.Scaled(curves[i], MeshPlan.FullWeight);
                float least = Curves.Extremes(keys).Min(), most = Curves.Extremes(keys).Max();
                foreach (NodePlan node in Users(_hierarchy.Drawing, channel))
                {
                    RendererPlan renderer = node.Renderer!;
                    string shape = renderer.Mesh.ShapeNames[channel.Element + i];
                    clip.Curves.Add(new CurvePlan(node.Path, Animated.Renderer, $"blendShape.{shape}", keys));
                    renderer.AllowForWeight(least);
                    renderer.AllowForWeight(most);
                }
            }
        }

        private static IEnumerable<NodePlan> Users(Dictionary<uint, List<NodePlan>> users, Channel channel) =>
            users.TryGetValue(channel.Object, out List<NodePlan>? found) ? found : Enumerable.Empty<NodePlan>();

        /// <summary>Where there are several curves, `letters` name their components.</summary>
        private static void Add(
            ClipPlan clip, IEnumerable<NodePlan> nodes, Animated type, string property, string letters,
            params Key[][] curves)
        {
            for (int i = 0; i < curves.Length; i++)
            {
                string name = curves.Length > 1 ? $"{property}.{letters[i]}" : property;
                foreach (NodePlan node in nodes) clip.Curves.Add(new CurvePlan(node.Path, type, name, curves[i]));
            }
        }
    }
}
