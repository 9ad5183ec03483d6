// The runner and the assertions. One assembly runs on .NET and on Mono, with no package to fetch.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;

namespace Ingot.Tests
{
    internal static class Testing
    {
        public static readonly string Root = Path.GetFullPath(Path.Combine(AppContext.BaseDirectory, "../.."));

        /// <summary>
        /// Runs each public method of each class whose name ends in "Tests", or those that are named.
        /// </summary>
        public static int Main(string[] names)
        {
            MethodInfo[] tests = typeof(Testing).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => names.Length == 0 || names.Contains(test.Name)).ToArray();
            int failures = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException thrown)
                {
                    Console.WriteLine($"FAILED {test.Name}: {thrown.InnerException}");
                    failures++;
                }
            }
            Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed.");
            return failures == 0 && tests.Length > 0 ? 0 : 1;
        }

        public static string Fixture(string name) => Path.Combine(Root, "tests/compatibility/models", name);

        public static Model Everything(LoadOptions? options = null) => Model.Load(Fixture("everything.gltf"), options);

        /// <summary>A model from the members of its JSON, other than the asset.</summary>
        public static Model FromJson(string members) =>
            Model.Load(Encoding.UTF8.GetBytes($"{{\"asset\":{{\"version\":\"2.0\"}},\n{members}}}"));

        public static void True(bool condition, string what)
        {
            if (!condition) throw new InvalidOperationException($"expected: {what}");
        }

        public static void Equal<T>(T expected, T found, string what = "") =>
            True(EqualityComparer<T>.Default.Equals(expected, found), $"{what} {expected}, but found {found}");

        public static void Same<T>(IEnumerable<T> found, params T[] expected) =>
            Equal(string.Join(" | ", expected), string.Join(" | ", found));

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"expected: {typeof(T).Name}");
        }
    }
}
