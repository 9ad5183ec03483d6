// Lists a model's draw calls.
using System;
using Ingot;

try
{
    using Model model = Model.Load(args[0]);
    foreach (Instance instance in model.Instances)
    {
        foreach (Primitive primitive in model.Meshes[instance.Mesh].Primitives)
        {
            ReadOnlySpan<Vec3> positions = primitive.Positions; // The native array itself.
            string material = model.Materials[primitive.Material].Name;
            Console.WriteLine($"{primitive.Indices.Length} indices of {positions.Length} vertices, {material}");
        }
    }
    foreach (ReportEntry entry in model.Report.Entries) Console.WriteLine(entry);
    Console.WriteLine($"hash {model.Hash:x16}");
    return 0;
}
catch (IngotException error)
{
    Console.Error.WriteLine($"{error.Code}: {error.Message}");
    return 1;
}
