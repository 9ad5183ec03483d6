#nullable disable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Draw = UnityEngine.Draw;
using Point = System.Numerics.Vector3;

namespace IngotUnity.Tests
{
    /// <summary>
    /// The geometry of `ingot export --engine unity`, to hold what the double draws against, corner by corner.
    /// </summary>
    internal sealed class Export
    {
        private readonly List<Point> _positions = new(), _normals = new(), _uvs = new();

        // For each primitive, each corner's three indices. Those that it lacks are negative.
        private readonly List<List<(int Position, int Uv, int Normal)>> _primitives = new();

        /// <summary>Runs the program that lies beside the native library. False if it fails.</summary>
        public static bool Run(params string[] arguments)
        {
            string build = Environment.GetEnvironmentVariable("INGOT_BUILD") ?? "build";
            var start = new ProcessStartInfo(Path.Combine(Ingot.Tests.Testing.Root, build, "ingot"))
            {
                Arguments = string.Join(" ", arguments.Select(each => $"\"{each}\"")),
                UseShellExecute = false,
                RedirectStandardError = true,
                RedirectStandardOutput = true
            };
            using var program = Process.Start(start);
            program.StandardError.ReadToEnd();
            program.WaitForExit();
            return program.ExitCode == 0;
        }

        /// <summary>Null if the file is refused.</summary>
        public static Export Of(string file, params string[] options)
        {
            File.Delete("export.obj");
            if (!Run(new[] { "export", file, "-o", "export.obj", "--engine", "unity" }.Concat(options).ToArray()))
                return null;
            var export = new Export();
            foreach (string line in File.ReadLines("export.obj")) export.Read(line.Split(' '));
            return export;
        }

        public static Export Of(string file, int clip, float time) =>
            Of(file, "--clip", $"{clip}", "--time", time.ToString("R", CultureInfo.InvariantCulture));

        /// <summary>Null if each primitive is one of the draws and none is left; else what is wrong.</summary>
        public string Difference(List<Draw> draws, bool withUvs = true)
        {
            if (draws.Count != _primitives.Count) return $"{draws.Count} draws for {_primitives.Count} primitives";
            if (draws.Count == 0) return null;
            Point least = _positions.Aggregate(Point.Min), most = _positions.Aggregate(Point.Max);
            float tolerance = 1e-4f * (most - least).Length() + 1e-6f * most.Length();
            var unmatched = draws.ToList();
            for (int i = 0; i < _primitives.Count; i++)
            {
                int match = unmatched.FindIndex(draw => Matches(_primitives[i], draw, tolerance, withUvs));
                if (match < 0) return $"nothing is drawn like primitive {i}";
                unmatched.RemoveAt(match);
            }
            return null;
        }

        private bool Matches(List<(int Position, int Uv, int Normal)> corners, Draw draw, float tolerance, bool withUvs)
        {
            if (corners.Count != draw.Corners.Length) return false;
            for (int i = 0; i < corners.Count; i++)
            {
                var (position, uv, normal) = corners[i];
                int vertex = draw.Corners[i];
                if (!((_positions[position] - draw.Positions[vertex]).Length() <= tolerance)) return false;
                if (withUvs && uv >= 0 && !((_uvs[uv] - new Point(draw.Uvs[vertex], 0)).Length() <= 1e-5f))
                    return false;
                if (normal < 0 || draw.HasRoughNormals) continue;
                // A collapsed vertex has no normal, which passes.
                if (Point.Dot(_normals[normal], draw.Normals[vertex]) < 0.999f) return false;
            }
            return true;
        }

        private void Read(string[] words)
        {
            float Number(int i) => i < words.Length ? float.Parse(words[i], CultureInfo.InvariantCulture) : 0;
            if (words[0] == "usemtl") _primitives.Add(new());
            var pool = words[0] switch { "v" => _positions, "vn" => _normals, "vt" => _uvs, _ => null };
            pool?.Add(new Point(Number(1), Number(2), Number(3)));
            for (int i = 1; words[0] is "f" or "l" or "p" && i < words.Length; i++)
            {
                string[] parts = words[i].Split('/');
                _primitives[^1].Add((Index(parts, 0, _positions), Index(parts, 1, _uvs), Index(parts, 2, _normals)));
            }
        }

        private static int Index(string[] parts, int part, List<Point> pool)
        {
            if (part >= parts.Length || parts[part] == "") return -1;
            int number = int.Parse(parts[part], CultureInfo.InvariantCulture);
            return number > 0 ? number - 1 : pool.Count + number;
        }
    }
}
