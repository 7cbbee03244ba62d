// Holds the binding's structs, enums and imports against the C headers, and against what Unity's IL2CPP needs.
//
// The mirror is translated back into C++, and the C++ compiler compares the two, for 64-bit and 32-bit pointers.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;
using Found = System.Text.RegularExpressions.Match;

namespace Replicate.Tests
{
    internal static class MirrorTests
    {
        private const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static |
                                         BindingFlags.Instance | BindingFlags.DeclaredOnly;

        private static readonly Type[] s_types = typeof(Host).Assembly.GetTypes();
        private static readonly MethodInfo[] s_methods = s_types.SelectMany(type => type.GetMethods(All)).ToArray();
        private static readonly string s_source = Environment.GetEnvironmentVariable("REPLICATE_SOURCE")!;
        private static readonly Dictionary<Type, string> s_scalars = new Dictionary<Type, string>
        {
            [typeof(void)] = "void",
            [typeof(byte)] = "uint8_t",
            [typeof(int)] = "int32_t",
            [typeof(uint)] = "uint32_t",
            [typeof(long)] = "int64_t",
            [typeof(ulong)] = "uint64_t",
            [typeof(float)] = "float",
            [typeof(double)] = "double",
            [typeof(UIntPtr)] = "size_t",
            [typeof(IntPtr)] = "void*",
        };

        [Test]
        public static void TheMirrorAgreesWithTheCHeaders()
        {
            string include = Path.Combine(s_source, "libreplicate/include");
            string[] headers = Directory.GetFiles(Path.Combine(include, "replicate/c"));
            string c = Regex.Replace(
                string.Concat(headers.Select(File.ReadAllText)), @"/\*.*?\*/", "", RegexOptions.Singleline);
            var code = new StringBuilder(string.Concat(headers.Select(header => $"#include \"{header}\"\n")));
            code.AppendLine("#include \"mirror.h\"");

            Type[] structs =
                s_types.Where(type => type.Name.StartsWith("rep_", StringComparison.Ordinal) && !type.IsEnum).ToArray();
            foreach (Type type in s_types.Where(type => type.IsEnum)) code.Append(NameEnum(type, c));
            foreach (Type type in structs) code.Append(CompareStruct(type, c));
            MethodInfo[] imports =
                s_methods.Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToArray();
            Check.True(structs.Length > 30 && imports.Length > 120);
            foreach (MethodInfo import in imports)
            {
                Check.Equal(CallingConvention.Cdecl,
                    import.GetCustomAttribute<DllImportAttribute>()!.CallingConvention);
                code.Append(CompareFunction(import, $"decltype(&{import.Name})"));
            }
            foreach (MethodInfo callback in s_methods.Where(IsCallback))
            {
                string member = Regex.Replace(callback.Name, "(?<=.)(?=[A-Z])", "_").ToLowerInvariant();
                // A callback is named after a struct's member, or else after a function's parameter.
                Type? owner = structs.FirstOrDefault(type => type.GetField(member)?.FieldType == typeof(IntPtr));
                string parameter = Regex.Match(c, $@"\w+ \(\*{member}\)\([^)]*\)").Value.Replace($"*{member})", "*)");
                code.Append(CompareFunction(callback, owner != null ? $"decltype({owner.Name}::{member})" : parameter));
            }
            code.AppendLine(Assert($"REP_MAX_PACKET_SIZE + REP_ENCRYPTION_OVERHEAD == {Transport.MaxPacketSize}"));
            object? tokenSize = typeof(Tokens).GetField("MaxTokenSize", All)!.GetValue(null);
            code.AppendLine(Assert($"REP_MAX_TOKEN_SIZE == {tokenSize}"));

            string options = $"-I\"{include}\" -I\"{s_source}/test/csharp/api\"";
            Compile(code.ToString(), options);
            if (RuntimeInformation.OSArchitecture == Architecture.X64) Compile(code.ToString(), options + " -m32");
        }

        [Test]
        public static void EachCallbackIsAStaticCdeclMethodThatIl2CppCanFind()
        {
            Type[] native = s_types.Where(type => type.IsDefined(typeof(UnmanagedFunctionPointerAttribute))).ToArray();
            Check.True(native.Length >= 12 && native.Length == s_methods.Count(IsCallback));
            foreach (Type type in native)
            {
                Check.Equal(CallingConvention.Cdecl,
                    type.GetCustomAttribute<UnmanagedFunctionPointerAttribute>()!.CallingConvention);
                FieldInfo field = type.DeclaringType!.GetFields(All).Single(each => each.FieldType == type);
                MethodInfo method = ((Delegate)field.GetValue(null)!).Method;
                Check.True(method.IsStatic && IsCallback(method), type.Name);
            }
        }

        private static bool IsCallback(MethodInfo method) =>
            method.CustomAttributes.Any(attribute => attribute.AttributeType.Name == "MonoPInvokeCallbackAttribute");

        private static string Assert(string condition) => $"static_assert({condition});\n";

        // A struct or an enum stands for itself, since each is compared on its own.
        private static string InC(Type type) =>
            type.IsPointer ? InC(type.GetElementType()!) + "*"
            : typeof(SafeHandle).IsAssignableFrom(type) ? "void*"
            : type.IsEnum ? $"mirrored_{type.Name}"
            : s_scalars.TryGetValue(type, out string? scalar) ? scalar
            : type.Name;

        private static string Body(string kind, string name, string c) =>
            Regex.Match(c, $@"typedef {kind} {name} \{{([^}}]*)\}}").Groups[1].Value;

        private static string CompareStruct(Type type, string c)
        {
            FieldInfo[] fields =
                type.GetFields(All).OrderBy(field => (long)Marshal.OffsetOf(type, field.Name)).ToArray();
            // With the same members in the same order, both compilers choose the same offsets.
            IEnumerable<string> members = Body("struct", type.Name, c).Split(';').Where(member => member.Trim() != "")
                .Select(member => Regex.Match(member, @"(?<=\(\*)\w+|\w+(?=(\[\d+\])?$)").Value);
            Check.Equal(string.Join(" ", members), string.Join(" ", fields.Select(field => field.Name)));
            return Assert($"sizeof(void*) != {IntPtr.Size} || sizeof({type.Name}) == {Marshal.SizeOf(type)}") +
                string.Concat(fields.Select(field =>
                {
                    FixedBufferAttribute? array = field.GetCustomAttribute<FixedBufferAttribute>();
                    string ours = array == null ? InC(field.FieldType) : $"{InC(array.ElementType)}[{array.Length}]";
                    return $"CHECK(decltype({type.Name}::{field.Name}), {ours});\n";
                }));
        }

        private static string CompareFunction(MethodInfo method, string theirs)
        {
            string parameters = string.Join(", ", method.GetParameters().Select(each => InC(each.ParameterType)));
            return $"CHECK({theirs}, {InC(method.ReturnType)} (*)({parameters}));\n";
        }

        // Finds the C enum that has the same numbers, and names that end in the same words. If there is none, any use
        // of the C# enum in the mirror fails to compile.
        private static string NameEnum(Type type, string c)
        {
            string[] ours = Enum.GetNames(type);
            bool Same(Found member, int index) =>
                member.Groups[2].Value == ((Enum)Enum.Parse(type, ours[index])).ToString("D") &&
                member.Groups[1].Value.Replace("_", "")
                    .EndsWith(ours[index].Replace("_", ""), StringComparison.OrdinalIgnoreCase);
            IEnumerable<string> same = Regex.Matches(c, @"typedef enum (\w+)").Cast<Found>()
                .Select(match => match.Groups[1].Value).Where(name =>
                {
                    Found[] members = Regex.Matches(Body("enum", name, c), @"(\w+) = (\d+)\b").Cast<Found>().ToArray();
                    return members.Length == ours.Length && members.Select(Same).All(equal => equal);
                });
            if (Enum.GetUnderlyingType(type) != typeof(int)) return "";
            return string.Concat(same.Select(name => $"using mirrored_{type.Name} = {name};\n"));
        }

        private static void Compile(string code, string options)
        {
            using Process compiler = Process.Start(new ProcessStartInfo(
                "c++", $"-std=c++20 -ffreestanding -fsyntax-only {options} -x c++ -")
            { UseShellExecute = false, RedirectStandardInput = true })!;
            using (StreamWriter input = compiler.StandardInput) input.Write(code);
            compiler.WaitForExit();
            Check.Equal(0, compiler.ExitCode);
        }
    }
}
