using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace IngotUnity.Planning
{
    /// <summary>Names that must differ, such as siblings'. A repeat gets "_1", "_2" and so on.</summary>
    internal sealed class Names
    {
        // Three bytes for each, with a hash, a number and ".mat.meta", fit the 255 bytes that file systems allow.
        private const int LongestFileName = 70;
        private static readonly Regex Device = new(
            @"^(CON|PRN|AUX|NUL|COM\d|LPT\d) *(\.|$)", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

        private readonly Dictionary<string, int> _repeats;

        public Names(bool ignoreCase = false) =>
            _repeats = new(ignoreCase ? StringComparer.OrdinalIgnoreCase : StringComparer.Ordinal);

        public string Take(string wanted)
        {
            string name = wanted;
            while (!_repeats.TryAdd(name, 0)) name = $"{wanted}_{++_repeats[wanted]}";
            return name;
        }

        /// <summary>Fit for one step of a curve's path. A name that is blank gives way to the fallback.</summary>
        public static string ForObject(string name, string fallback) => string.IsNullOrWhiteSpace(name)
            ? fallback
            : string.Concat(name.Select(letter => letter == '/' || char.IsControl(letter) ? '_' : letter));

        /// <summary>
        /// Fit for a file on any system, and not one that Unity hides. What is unsafe is percent-encoded.
        /// </summary>
        public static string ForFile(string name)
        {
            var safe = new StringBuilder();
            for (int i = 0; i < name.Length; i++)
            {
                char letter = name[i];
                bool isUnsafe = char.IsControl(letter) || "<>:\"/\\|?*%".Contains(letter, StringComparison.Ordinal) ||
                    (i == 0 && (letter is '.' or ' ' || Device.IsMatch(name)));
                safe.Append(isUnsafe ? $"%{(int)letter:X2}" : letter.ToString());
            }
            if (safe.Length <= LongestFileName) return safe.ToString();
            uint hash = name.Aggregate(2166136261, (sum, letter) => unchecked((sum ^ letter) * 16777619));
            int end = char.IsLowSurrogate(safe[LongestFileName]) ? LongestFileName - 1 : LongestFileName;
            return $"{safe.ToString(0, end)}~{hash:x8}";
        }
    }
}
