namespace IngotUnity.Planning
{
    internal enum Pipeline
    {
        BuiltIn,
        Universal,
        HighDefinition
    }

    /// <summary>What a plan depends on in the project.</summary>
    internal readonly struct Target
    {
        public Target(Pipeline pipeline, bool normalsInAlpha) =>
            (Pipeline, NormalsInAlpha) = (pipeline, normalsInAlpha);

        public Pipeline Pipeline { get; }

        /// <summary>Normal maps are DXT5nm: (1, y, 1, x).</summary>
        public bool NormalsInAlpha { get; }

        public override string ToString() => $"{Pipeline} {NormalsInAlpha}";
    }
}
