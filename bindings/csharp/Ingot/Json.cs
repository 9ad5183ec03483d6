using System;
using System.Collections.Generic;
using System.Text;
using Ingot.Native;

namespace Ingot
{
    /// <summary>
    /// A value in a model's extras or extensions, read in place. A look-up that finds nothing gives an absent value,
    /// which every member accepts: <c>node.Extras["physics"]["mass"].AsDouble() ?? 1</c>.
    /// </summary>
    public readonly unsafe struct Json
    {
        private readonly NativeObject? _owner;
        private readonly ingot_json _value;

        internal Json(NativeObject owner, byte* text)
        {
            byte whole = 0;
            _owner = owner;
            _value = Api.ingot_extras_find(text, &whole);
        }

        private Json(NativeObject? owner, ingot_json value)
        {
            _owner = owner;
            _value = value;
        }

        public JsonType Type => Value.type;

        public bool Exists => Type != JsonType.Absent;

        /// <summary>The elements of an array or the members of an object; 0 for anything else.</summary>
        public int Count => checked((int)Api.ingot_json_count(Value));

        /// <summary>The members of an object, as written. Those of an array have their index as the key.</summary>
        public IEnumerable<KeyValuePair<string, Json>> Members
        {
            get
            {
                var members = new List<KeyValuePair<string, Json>>();
                for (ingot_json_iterator each = Api.ingot_json_iterate(Value); Api.ingot_json_next(&each);)
                {
                    string key =
                        new Json(_owner, each.key).AsString() ?? FormattableString.Invariant($"{members.Count}");
                    members.Add(new(key, new Json(_owner, each.value)));
                }
                return members;
            }
        }

        /// <summary>The elements of an array, or the values of an object.</summary>
        public IEnumerable<Json> Elements
        {
            get
            {
                var elements = new List<Json>();
                for (ingot_json_iterator each = Api.ingot_json_iterate(Value); Api.ingot_json_next(&each);)
                    elements.Add(new Json(_owner, each.value));
                return elements;
            }
        }

        private ingot_json Value
        {
            get
            {
                _owner?.CheckAlive();
                return _value;
            }
        }

        public Json this[string key]
        {
            get
            {
                fixed (byte* text = Utf8.Terminated(key)) return new(_owner, Api.ingot_json_member(Value, text));
            }
        }

        /// <summary>It reads through the text, so use <see cref="Elements"/> for many.</summary>
        public Json this[int index] => new(_owner, Api.ingot_json_element(Value, (nuint)index));

        /// <summary>The value at a JSON pointer, such as "/tags/0".</summary>
        public Json Find(string path)
        {
            fixed (byte* text = Utf8.Terminated(path)) return new(_owner, Api.ingot_json_find(Value, text));
        }

        /// <summary>Null unless the value is of that type.</summary>
        public bool? AsBool()
        {
            byte result;
            return Api.ingot_json_read_bool(Value, &result) ? result != 0 : null;
        }

        /// <inheritdoc cref="AsBool"/>
        public double? AsDouble()
        {
            double result;
            return Api.ingot_json_read_double(Value, &result) ? result : null;
        }

        /// <summary>Null unless the value is a whole number that fits. It is exact.</summary>
        public long? AsInteger()
        {
            long result;
            return Api.ingot_json_read_integer(Value, &result) ? result : null;
        }

        /// <inheritdoc cref="AsBool"/>
        public string? AsString()
        {
            if (Type != JsonType.String) return null;
            fixed (byte* text = new byte[_value.size])
                return Api.ingot_json_read_string(_value, text, _value.size) ? Utf8.Read(text) : null;
        }

        /// <summary>False, with nothing written, unless the value is an array of exactly that many numbers.</summary>
        public bool TryReadFloats(Span<float> values)
        {
            fixed (float* first = values) return Api.ingot_json_read_floats(Value, first, (uint)values.Length);
        }

        /// <summary>The JSON text, for a serializer of your own. Empty for an absent value.</summary>
        public override string ToString() =>
            Exists ? Encoding.UTF8.GetString(_value.text, checked((int)_value.size)) : "";
    }
}
