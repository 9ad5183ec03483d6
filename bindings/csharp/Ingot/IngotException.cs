using System;
using Ingot.Native;

namespace Ingot
{
    /// <summary>A call of the native library failed. The message has the location and then the cause.</summary>
    public sealed class IngotException : Exception
    {
        internal IngotException(ErrorCode code, string cause, string location = "")
            : base(location.Length == 0 ? cause : $"{location}: {cause}")
        {
            Code = code;
            Cause = cause;
            Location = location;
        }

        internal unsafe IngotException(ingot_error* error)
            : this(error->code, Utf8.Read(error->message), Utf8.Read(error->location))
        {
            Line = error->line;
            Column = error->column;
        }

        public ErrorCode Code { get; }

        /// <summary>What was found and what to do about it.</summary>
        public string Cause { get; }

        /// <summary>A JSON pointer such as "/accessors/3/count"; empty for the file as a whole.</summary>
        public string Location { get; }

        /// <summary>From 1, in the JSON text; 0 where the fault is not in the text.</summary>
        public uint Line { get; }

        /// <inheritdoc cref="Line"/>
        public uint Column { get; }
    }
}
