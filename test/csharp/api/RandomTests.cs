// Calls the public API in any order and with any arguments. It may throw what it documents, and must not crash.
//
// The methods are found by reflection, so a new one is tried without a change here. Whatever a call returns or a
// handler is given is kept, to be used long after it is stale. RANDOM_SEEDS sets how many runs there are.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using Trial.Net;

namespace Replicate.Tests
{
    internal sealed class RandomTests : IDisposable
    {
        private const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;
        private static readonly Type[] s_subjects =
            { typeof(Host), typeof(World), typeof(Client), typeof(SimulatedLink) };
        private static readonly Type[] s_tables =
        {
            typeof(Hero), typeof(Hero.Data), typeof(Crate), typeof(Crate.Data), typeof(Rocket), typeof(Rocket.Data),
            typeof(Steer), typeof(Greet), typeof(Shoot), typeof(Say), typeof(Bang), typeof(News), typeof(News.View),
            typeof(Coop.Net.Chest), typeof(Coop.Net.Open),
        };
        // A path would have the test read files that it did not make.
        private static readonly MethodInfo[][] s_methods = s_subjects.SelectMany(type => type.GetMethods(Own))
            .Where(method => method.GetParameters().All(parameter => parameter.Name != "path"))
            .Where(method => !method.Name.StartsWith("remove_", StringComparison.Ordinal))
            .Select(method => Instances(method).ToArray()).ToArray();
        private static readonly HashSet<MethodInfo[]> s_succeeded = new HashSet<MethodInfo[]>();

        private readonly Random _random;
        private readonly List<object> _kept = new List<object>();
        private readonly Pipes _pipes = new Pipes();
        private readonly Match _match;
        private readonly SimulatedLink _link = new SimulatedLink();
        private int _depth;

        private RandomTests(int seed)
        {
            _random = new Random(seed);
            _match = Make<Match>(() => new Match(seed % 2 == 0 ? null : (HostConfig?)Any(typeof(HostConfig))));
            _match.Speed = 1;
            _match.HostStep = Misbehave;
            _match.Host.Listen(_pipes.Endpoint);
            for (int i = 0; i < 3; ++i)
            {
                Client client = Make(() => _match.Add(i == 2
                    ? (ClientConfig?)Any(typeof(ClientConfig))
                    : new ClientConfig { Encoding = (WireEncoding)_random.Next(3) }));
                client.Connect(i == 0 ? _match.Host.Local : i == 1 ? _link.To(_match.Host.Local) : _pipes.Endpoint);
            }
            _pipes.Called = _ => Misbehave();
        }

        [Test]
        public static void NoSequenceOfCallsCrashes()
        {
            int seeds = int.Parse(
                Environment.GetEnvironmentVariable("RANDOM_SEEDS") ?? "24", CultureInfo.InvariantCulture);
            for (int seed = 0; seed < seeds; ++seed)
            {
                Console.Write($"{seed} ");
                using var run = new RandomTests(seed);
                for (int i = 0; i < 1000; ++i)
                {
                    if (i < 10 || run._random.Next(8) == 0) Try(() => run._match.Run(2));
                    run.CallSomething(mayDispose: i > 900);
                }
            }
            Console.WriteLine();
            // Only a valid save or key would let these two succeed.
            IEnumerable<string> never = s_methods.Except(s_succeeded).Select(instances => instances[0].Name);
            Check.Equal("", string.Join(" ", never.Except(new[] { "Load", "RequireTokens" })));
        }

        public void Dispose()
        {
            _pipes.Called = null;
            _match.Dispose();
            _link.Dispose();
        }

        // Returns a generic method with every choice of tables that its constraints allow.
        private static IEnumerable<MethodInfo> Instances(MethodInfo method)
        {
            int count = method.GetGenericArguments().Length;
            if (count == 0) return new[] { method };
            IEnumerable<Type[]> choices = count == 1
                ? s_tables.Select(table => new[] { table })
                : s_tables.SelectMany(first => s_tables.Select(second => new[] { first, second }));
            var instances = new List<MethodInfo>();
            foreach (Type[] tables in choices) Try(() => instances.Add(method.MakeGenericMethod(tables)));
            return instances;
        }

        private static bool Try(Action action)
        {
            try
            {
                action();
                return true;
            }
            catch (Exception exception) when (IsDocumented(exception))
            {
                return false;
            }
        }

        private static bool IsDocumented(Exception? exception) => exception is TargetInvocationException
            ? IsDocumented(exception.InnerException)
            : exception is ArgumentException or InvalidOperationException or KeyNotFoundException or ReplicateException;

        private static T Make<T>(Func<T> make) where T : class
        {
            T? made = null;
            while (made == null) Try(() => made = make());
            return made;
        }

        private T Pick<T>(params T[] choices) => choices[_random.Next(choices.Length)];

        private void Misbehave()
        {
            if (_depth < 3 && _random.Next(6) == 0) CallSomething(mayDispose: false);
        }

        private void CallSomething(bool mayDispose)
        {
            ++_depth;
            if (_kept.Count != 0 && _random.Next(3) == 0)
            {
                // A member of a view, a loop, a notice or a save.
                object subject = _kept[_kept.Count - 1 - _random.Next(Math.Min(_kept.Count, Pick(2, 50)))];
                MethodInfo[] methods = subject.GetType().GetMethods(Own)
                    .Where(method => !method.IsGenericMethod && !(subject is Save && method.Name == "Write")).ToArray();
                if (methods.Length != 0) Call(subject, Pick(methods));
            }
            else
            {
                MethodInfo[] instances = Pick(s_methods);
                Type type = instances[0].DeclaringType!;
                object subject = new object[] { _match.Host, _match.World, Pick(_match.Clients.ToArray()), _link }
                    .First(type.IsInstanceOfType);
                // These end the match, after which little else could be tried.
                bool ends = instances[0].Name is "Dispose" or "Close" or "RefuseJoins";
                if ((mayDispose || !ends) && Call(subject, Pick(instances))) s_succeeded.Add(instances);
            }
            --_depth;
        }

        private bool Call(object subject, MethodInfo method) => Try(() =>
            Keep(method.Invoke(subject, method.GetParameters().Select(each => Any(each.ParameterType)).ToArray())));

        private void Keep(object? result)
        {
            if (result is ValueType or Save && !result.GetType().IsPrimitive && !(result is Enum or TimeSpan))
            {
                _kept.Add(result);
                if (result.GetType().GetField("Item2") is FieldInfo view) Keep(view.GetValue(result));
            }
        }

        private object? Any(Type type)
        {
            if (type.IsByRef) return Any(type.GetElementType()!);
            if (!type.IsValueType && _random.Next(20) == 0) return null;
            if (type.IsEnum) return Enum.ToObject(type, Pick(0, 1, 2, 2, 1, 0, -1, 99));
            if (type.IsSubclassOf(typeof(Delegate))) return AnyHandler(type);
            return AnyPlain(type) ?? AnyComposite(type);
        }

        private object? AnyPlain(Type type) => Type.GetTypeCode(type) switch
        {
            TypeCode.Boolean => _random.Next(3) == 0,
            TypeCode.Int32 => Pick(0, 0, 1, 1, 2, 40, 1000, int.MaxValue, -1),
            TypeCode.UInt32 => Pick(0U, 0U, 1U, 2U, uint.MaxValue),
            TypeCode.UInt64 => Pick(0UL, 1UL, 2UL, 3UL, (1UL << 52) - 1, ulong.MaxValue),
            TypeCode.Single => Pick(0, 1, 5, 30, -2, float.Epsilon, float.MaxValue, float.PositiveInfinity, float.NaN),
            TypeCode.Double => Pick(0, 0, 0.1, 1, -1, double.NaN),
            TypeCode.String => Pick("", "Ada", "é\0", "\ud800", new string('x', 5000)),
            _ when type == typeof(TimeSpan) => Pick(
                TimeSpan.Zero, TimeSpan.Zero, TimeSpan.FromTicks(1), TimeSpan.FromMilliseconds(30),
                _match?.Now ?? default,
                _random.Next(30) == 0 ? TimeSpan.FromDays(Pick(365, 36525)) : TimeSpan.FromSeconds(1),
                Pick(TimeSpan.MinValue, TimeSpan.MaxValue)),
            _ when type == typeof(Endpoint) => AnyEndpoint(),
            _ when type == typeof(Recipients) => Pick(
                Recipients.Everyone, Recipients.Nearby, Recipients.NearbyIn(Space.All), Recipients.Watchers(AnyId()),
                new Team(1), (Connection)Any(typeof(Connection))!),
            _ when type == typeof(Verdict) => Pick(Verdict.Accept, Verdict.Accept, Verdict.Refuse, Verdict.Defer),
            _ when type == typeof(AnyId) => AnyId(),
            _ when type.Name == typeof(Id<>).Name => Activator.CreateInstance(type, AnyId().Value),
            _ => null,
        };

        private Endpoint AnyEndpoint() => _random.Next(6) switch
        {
            0 => _link.To(AnyEndpoint()),
            1 => AnyEndpoint().Encrypted((Encryption?)Any(typeof(Encryption))),
            2 => _pipes.Endpoint,
            _ => _match.Host.Local,
        };

        private AnyId AnyId()
        {
            var ids = new List<AnyId> { default, new AnyId((ulong)Any(typeof(ulong))!) };
            Try(() => _match.World.GetObjectsIn(default, ids));
            return ids.Count != 0 && _random.Next(8) != 0 ? Pick(ids.ToArray()) : new AnyId((ulong)Any(typeof(ulong))!);
        }

        private object? AnyComposite(Type type)
        {
            if (_random.Next(2) == 0 && _kept.FindLast(type.IsInstanceOfType) is object kept) return kept;
            if (Nullable.GetUnderlyingType(type) is Type inner) return Any(inner);
            if (type.IsArray || type.IsInterface)
            {
                Type? element = type.GetElementType() ?? type.GetGenericArguments().FirstOrDefault();
                if (element == null) return null;
                var array = Array.CreateInstance(element, Pick(0, 1, 2, 3, 300));
                for (int i = 0; i < Math.Min(array.Length, 3); ++i) array.SetValue(Any(element), i);
                return array;
            }
            if (type.IsValueType && type.GetConstructors().FirstOrDefault() is ConstructorInfo constructor)
            {
                return constructor.Invoke(
                    constructor.GetParameters().Select(each => Any(each.ParameterType)).ToArray());
            }
            if (!type.IsValueType && type.GetConstructor(Type.EmptyTypes) == null) return null;
            object made = Activator.CreateInstance(type)!;
            if (type.Name == typeof(List<>).Name) return made;
            int rarity = type.IsValueType ? 2 : 5;
            foreach (PropertyInfo property in type.GetProperties(Own).Where(each => each.CanWrite))
            {
                if (_random.Next(rarity) == 0) property.SetValue(made, Any(property.PropertyType));
            }
            foreach (FieldInfo field in type.GetFields(Own).Where(_ => _random.Next(rarity) == 0))
            {
                field.SetValue(made, Any(field.FieldType));
            }
            return made;
        }

        // Makes a delegate of any type, which keeps its first argument and may call anything.
        private Delegate? AnyHandler(Type type)
        {
            MethodInfo invoke = type.GetMethod("Invoke")!;
            Type[] arguments = invoke.GetParameters().Select(parameter => parameter.ParameterType).ToArray();
            string name = invoke.ReturnType == typeof(Verdict) ? nameof(Judge)
                : new[] { nameof(Misbehave), nameof(Take), nameof(TakeTwo) }[arguments.Length];
            MethodInfo method = typeof(RandomTests).GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance)!;
            return Delegate.CreateDelegate(
                type, this, arguments.Length == 0 ? method : method.MakeGenericMethod(arguments), false);
        }

        private void Take<T>(T notice)
        {
            Keep(notice);
            // A log may be written while the match is still being made.
            if (_match != null && _match.Clients.Count != 0) Misbehave();
        }

        private void TakeTwo<TFirst, TSecond>(TFirst first, TSecond second) => Take((first, second));

        private Verdict Judge<T>(T message)
        {
            Take(message);
            return (Verdict)Any(typeof(Verdict))!;
        }
    }
}
