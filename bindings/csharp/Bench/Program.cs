// The binding as a contender, over the protocol of docs/benchmarks.md: Ingot.Bench [--images]
using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using Ingot;

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
bool decodesImages = args.Contains("--images");
for (string? line; (line = Console.ReadLine()) != null;)
{
    try
    {
        string[] words = line.Split(' ', 3);
        int runs = words[0] == "time" ? int.Parse(words[1], CultureInfo.InvariantCulture) : 0;
        Console.WriteLine("ok " + string.Join(" ", Enumerable.Range(0, runs).Select(_ => Milliseconds(words[2]))));
    }
    catch (IngotException)
    {
        Console.WriteLine("refused");
    }
}

double Milliseconds(string path)
{
    long start = Stopwatch.GetTimestamp();
    using Model model = Model.Load(path, new LoadOptions());
    using PixelSet? pixels = decodesImages ? model.DecodeImages() : null;
    return (Stopwatch.GetTimestamp() - start) * 1e3 / Stopwatch.Frequency;
}
