using System;
using System.Text;

namespace Ingot
{
    /// <summary>Strings to and from C's terminated UTF-8.</summary>
    internal static unsafe class Utf8
    {
        private static readonly UTF8Encoding Strict = new(false, throwOnInvalidBytes: true);

        public static string Read(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0) length++;
            return length == 0 ? "" : Encoding.UTF8.GetString(text, length);
        }

        /// <summary>Refuses what C would take for other text: a zero character, or half a surrogate pair.</summary>
        public static byte[] Terminated(string text)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            if (text.Contains('\0')) throw new ArgumentException("The text holds a zero character.", nameof(text));
            return Strict.GetBytes(text + '\0');
        }
    }
}
