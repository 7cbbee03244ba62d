// Checks every generated table in the program against the library's JSON. test_generator.py compiles this with every
// schema in the repository.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Replicate.Tests
{
    internal static class EveryTableTests
    {
        private static readonly Type[] s_tables = typeof(EveryTableTests).Assembly.GetTypes()
            .Where(type => type.IsVisible && typeof(IWritable).IsAssignableFrom(type)).ToArray();

        [Test]
        public static void ANewValueEqualsTheDefaultsOfTheLibrary()
        {
            Check.True(s_tables.Length > 10);
            foreach (Type table in s_tables)
                Check.True(Activator.CreateInstance(table).Equals(Call("Parse", table, "{}")), $"equality of {table}");
        }

        [Test]
        public static void EachValueLiesWhereTheLibraryLooksForIt()
        {
            int parsed = 0;
            foreach (Type table in s_tables)
            {
                var filler = new Filler();
                object value = filler.Make(table, 0);
                string json = (string)Call("Write", table, value);
                Check.Equal((table, string.Join(" ", filler.Leaves)), (table, string.Join(" ", Leaves(json))));
                try
                {
                    Check.True(value.Equals(Call("Parse", table, json)), $"equality of {table} after {json}");
                    ++parsed;
                }
                catch (TargetInvocationException refused) when (refused.InnerException is ReplicateException)
                {
                    // The filler knows no ranges, and parsing checks them.
                }
            }
            Check.True(2 * parsed > s_tables.Length, $"that most tables were read back, with {parsed}");
        }

        private static object Call(string method, Type table, object argument) =>
            typeof(TableJson).GetMethod(method).MakeGenericMethod(table).Invoke(null, new[] { argument });

        // The values in a JSON text, without the names of their fields.
        private static IEnumerable<string> Leaves(string json) => Regex.Matches(json, "\"[^\"]*\":?|[^\\][{},\"]+")
            .Cast<Capture>().Select(match => match.Value).Where(token => token[token.Length - 1] != ':').Select(Plain);

        private static string Plain(string token) => Regex.Replace(token, "[\"_]", "").ToUpperInvariant();

        // Makes values in which neighbours differ, and lists what JSON should show of them.
        private sealed class Filler
        {
            private int _count;

            public List<string> Leaves { get; } = new List<string>();

            public object Make(Type type, int depth)
            {
                int number = ++_count % 100 + 1;
                if (type == typeof(string)) return Leaf(((char)('a' + number % 26)).ToString());
                if (type == typeof(bool)) return Leaf(number % 2 == 0);
                // These are exact, and no more than an angle may be.
                if (type == typeof(float)) return Leaf(number / 32f);
                if (type == typeof(double)) return Leaf(number / 32d);
                if (type.IsPrimitive) return Leaf(Convert.ChangeType(number, type, CultureInfo.InvariantCulture));
                if (type.IsEnum) return Leaf(Enum.GetValues(type).Cast<object>().OrderBy(Convert.ToDecimal).Last());
                if (type.Namespace == nameof(Replicate)) return Leaf(Activator.CreateInstance(type, (ulong)number));
                if (Nullable.GetUnderlyingType(type) is Type inner)
                    return depth < 4 ? Make(inner, depth + 1) : Absent();
                if (!type.IsInterface) return MakeStruct(type, depth);
                Array list = Array.CreateInstance(type.GenericTypeArguments[0], depth < 4 ? 1 : 0);
                if (list.Length > 0) list.SetValue(Make(type.GenericTypeArguments[0], depth + 1), 0);
                return list;
            }

            private object MakeStruct(Type type, int depth)
            {
                object value = Activator.CreateInstance(type);
                const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance;
                FieldInfo[] fields = type.GetFields(Public).OrderBy(each => each.MetadataToken).ToArray();
                // Parsing normalises a quaternion, so whatever may be one is given a length of 1.
                bool turns = fields.Length == 4 && fields.All(each => each.FieldType == typeof(float));
                for (int i = 0; i < fields.Length; ++i)
                    fields[i].SetValue(value, turns ? Leaf(i == 1 ? -0.5f : 0.5f) : Make(fields[i].FieldType, depth));
                PropertyInfo[] properties = type.GetProperties(Public).Where(each => each.GetSetMethod() != null)
                    .OrderBy(each => each.MetadataToken).ToArray();
                if (properties.Length == 1 && properties[0].GetIndexParameters().Length == 1)
                {
                    for (int i = 0; i < (int)type.GetProperty("Length").GetValue(value); ++i)
                        properties[0].SetValue(value, Make(properties[0].PropertyType, depth), new object[] { i });
                    return value;
                }
                if (type.GetNestedType("Kind") != null)
                {
                    if (properties.Length == 0) Absent();
                    properties = properties.Skip(_count % Math.Max(properties.Length, 1)).Take(1).ToArray();
                }
                foreach (PropertyInfo property in properties)
                    property.SetValue(value, Make(property.PropertyType, depth));
                return value;
            }

            private object Leaf(object value)
            {
                Leaves.Add(Plain(Convert.ToString(value, CultureInfo.InvariantCulture)));
                return value;
            }

            private object Absent()
            {
                Leaves.Add("NULL");
                return null!;
            }
        }
    }
}
