// The raw layer against the C compiler's numbers, which api.json holds, and against the library's exports.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Ingot.Native;
using static Ingot.Tests.Testing;

namespace Ingot.Tests
{
    internal static class RawTests
    {
        private const BindingFlags Every = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        private static readonly Type[] Types = typeof(Model).Assembly.GetTypes();

        public static void SizesAndOffsetsAreThoseOfC()
        {
            using Model carrier = Description();
            foreach (Json record in OfCore(carrier.Extras, "structs"))
            {
                string name = record["name"].AsString()!;
                Type type =
                    Types.SingleOrDefault(each => each.Name == name) ?? Types.Single(each => Is(each.Name, name));
                Equal(record["size"].AsInteger(), Marshal.SizeOf(type), name);
                // Pointers to these cross to C as they are, so the runtime's own layout must be the marshaller's.
                GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
                FieldInfo[] fields = type.GetFields(Every | BindingFlags.Instance);
                foreach (Json member in record["fields"].Elements)
                {
                    string called = member["name"].AsString()!;
                    FieldInfo field = fields.Single(each => Is(each.Name, called) || Is(each.Name, called + "0"));
                    Equal(member["offset"].AsInteger(),
                        (long)Marshal.OffsetOf(type, field.Name), $"{name}.{field.Name}");
                }
            }
        }

        public static void EveryFunctionIsDeclaredAndExported()
        {
            using Model carrier = Description();
            foreach (Json function in OfCore(carrier.Extras, "functions"))
                Marshal.Prelink(typeof(Api).GetMethod(function["name"].AsString()!)!);
        }

        public static unsafe void StructsPassByValue()
        {
            var moved = new Transform { Translation = new(1, 2, 3), Rotation = new(0, 0, 0, 1), Scale = new(2, 2, 2) };
            Mat4 matrix = Api.ingot_matrix_from_transform(&moved);
            Equal(new(3, 4, 5),
                System.Numerics.Vector3.Transform(new Vec3(1, 1, 1), (System.Numerics.Matrix4x4)matrix));
            Equal(2, matrix[13]);
            Throws<ArgumentOutOfRangeException>(() => _ = matrix[16]);
        }

        /// <summary>
        /// IL2CPP's rule: a delegate that goes to C is of a static method, marked with the delegate's type.
        /// </summary>
        public static void CallbacksSuitAheadOfTimeCompilers()
        {
            Delegate[] entries = Types.Where(type => !type.ContainsGenericParameters)
                .SelectMany(type => type.GetFields(Every | BindingFlags.Static))
                .Where(field => field.FieldType.IsDefined(typeof(UnmanagedFunctionPointerAttribute)))
                .Select(field => (Delegate)field.GetValue(null)).ToArray();
            True(entries.Length > 0, "some callbacks");
            foreach (Delegate entry in entries)
            {
                True(entry.Method.IsStatic && entry.Target == null, $"{entry.Method.Name} is static");
                CustomAttributeData mark = entry.Method.CustomAttributes
                    .Single(each => each.AttributeType.Name == "MonoPInvokeCallbackAttribute");
                Equal(entry.GetType(), mark.ConstructorArguments[0].Value);
            }
        }

        // As a model's extras, it needs no JSON library.
        private static Model Description() =>
            FromJson("\"extras\":" + File.ReadAllText(Path.Combine(Root, "bindings/api.json")));

        private static Json[] OfCore(Json api, string kind)
        {
            string?[] headers = api["headers"].Elements.Where(each => each["library"].AsString() == "ingot")
                .Select(each => each["name"].AsString()).ToArray();
            Json[] found = api[kind].Elements.Where(each => headers.Contains(each["header"].AsString())).ToArray();
            True(found.Length > 50, $"many {kind}");
            return found;
        }

        private static bool Is(string name, string cName) => Bare(name) == Bare(cName);

        private static string Bare(string name) => name.Replace("ingot_", "").Replace("_", "").ToUpperInvariant();
    }
}
