// A test double of the part of Unity that the package calls, written from Unity's documentation. What is public has
// Unity's signature. What is internal is for the tests, and the package cannot see it.
#nullable disable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("UnityEditor")]

namespace UnityEngine
{
    /// <summary>Unity would throw, log an error or silently do the wrong thing.</summary>
    internal sealed class BrokenRule : Exception
    {
        public BrokenRule(string rule) : base(rule) { }
    }

    internal static class Rules
    {
        public static int MainThread { get; set; }
        public static bool InEditor { get; set; }
        public static HashSet<Object> Alive { get; } = new();
        public static int NativeAllocations { get; set; }

        public static void Require(bool holds, string rule)
        {
            if (!holds) throw new BrokenRule(rule);
        }

        public static void OnMainThread() =>
            Require(Environment.CurrentManagedThreadId == MainThread, "Unity is called only from the main thread");
    }
}
