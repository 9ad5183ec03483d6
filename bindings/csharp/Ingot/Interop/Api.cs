namespace Ingot.Native
{
    /// <summary>The functions and constants of the C library, under their C names and with C's rules.</summary>
    public static partial class Api
    {
        // These players link the library into the program.
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "ingot";
#endif

        /// <summary>Throws unless the native library lays its structs out as this assembly does.</summary>
        public static void CheckVersion()
        {
            uint found = ingot_abi_version();
            if (found != INGOT_ABI_VERSION)
            {
                throw new IngotException(ErrorCode.Version,
                    $"the native library has ABI {found}, and this binding needs {INGOT_ABI_VERSION}");
            }
        }
    }
}
