// Loading a schema in each way, and using generated types with one that is not their own.
using System;
using System.Collections.Generic;
using System.IO;
using Fauna.Net;

namespace Replicate.Tests
{
    internal static class SchemaTests
    {
        private const string Game = "include \"replicate.fbs\"; include \"shared/ähnlich.fbs\";\n" +
            "namespace sea; table Ship (object) { at: Vec (position); } table Hail (hello) {}";
        private const string Shared = "\uFEFFstruct Vec { x: float; y: float; }\r\n";

        [Test]
        public static void TextInMemoryGivesTheSameSchemaAsFiles()
        {
            string folder = Path.Combine(Path.GetTempPath(), "schema test " + Guid.NewGuid());
            Directory.CreateDirectory(Path.Combine(folder, "sdk", "shared"));
            try
            {
                string path = Path.Combine(folder, "sdk", "game.fbs");
                File.WriteAllText(path, Game);
                File.WriteAllText(Path.Combine(folder, "sdk", "shared", "ähnlich.fbs"), Shared);
                using Schema loaded = Schema.Load(new[] { path }), parsed = Parse(Game);
                Check.Equal(loaded.Fingerprint, parsed.Fingerprint);
                Check.Equal("sea.Hail sea.Ship", string.Join(" ", parsed.Types));
                Check.Equal((TableKind.Object, "at"), (parsed.Find("Ship")!.Kind, parsed.Find("Ship")!.FieldNames[0]));
                Check.True(parsed.Hello == parsed.Find("sea.Hail") && parsed.Find("Boat") == null);
                var unread = Check.Throws<ReplicateException>(() => Schema.Parse(Game, path: path));
                Check.Contains("was not found", unread.Message);
            }
            finally
            {
                Directory.Delete(folder, true);
            }
        }

        [Test]
        public static void MistakesThrow()
        {
            var error = Check.Throws<ReplicateException>(() => Parse(Game.Replace("position", "postion")));
            Check.Equal(Code.BadSchema, error.Code);
            Check.Contains("schema.fbs:2: error: Ship.at", error.Message);
            Check.Throws<ReplicateException>(() => Schema.FromBinary(Array.Empty<byte>()));
            Check.Throws<ReplicateException>(() => Schema.FromBinary(new byte[64]));
            Check.Throws<ReplicateException>(() => Schema.Load(Array.Empty<string>()));
            Check.Throws<ReplicateException>(() => TableJson.Parse<Barter>("{\"nose\":1}"));
            Check.Throws<ArgumentException>(() => Schema.Parse(null!));
            Check.Throws<ArgumentException>(() => Schema.Parse("\ud800"));
            Check.Throws<ArgumentException>(() => Schema.Load(new string[1]));
            Check.Throws<ArgumentException>(() => Schema.Load(new List<string> { "a\0b" }));
        }

        [Test]
        public static void ASchemaAcceptsOnlyAnOlderOneThatWouldNotBreak()
        {
            using Schema older = Parse(Game), newer = Parse(Game.Replace("(position);", "(position); crew: int;"));
            using Schema accepting = newer.Accept(older), breaking = Parse(Game.Replace("(hello)", "(event)"));
            Check.Equal(newer.Fingerprint, accepting.Fingerprint);
            Check.Contains("Hail", Check.Throws<ReplicateException>(() => breaking.Accept(older)).Message);
        }

        [Test]
        public static void ASchemaThatWasDisposedOfThrowsUnlessItIsGenerated()
        {
            Schema schema = Parse(Game);
            using var host = new Host(schema);
            schema.Dispose();
            Check.Throws<ObjectDisposedException>(() => schema.Find("Ship"));
            Check.Throws<ObjectDisposedException>(() => new Client(schema).Dispose());
            host.Receive(TimeSpan.Zero);
            ValuesSchema.Schema.Dispose();
            Check.Equal("fauna.Barter", ValuesSchema.Schema.Types[0].Name);
        }

        [Test]
        public static void GeneratedTypesWorkOnlyWithASchemaThatIsTheSameAsTheirs()
        {
            using Schema copy = ValuesSchema.Schema.Accept(ValuesSchema.Schema);
            using var den = new Den(Den.Full(), copy);
            Check.Equal("Zoë", den.Replica.Name);
            using Schema other = Schema.Parse("include \"replicate.fbs\"; namespace fauna; table Beast (object) {}");
            using var host = new Host(other);
            var refused = Check.Throws<ArgumentException>(() => host.World.Spawn(Den.Full()));
            Check.Contains("another schema", refused.Message);
        }

        private static Schema Parse(string text) =>
            Schema.Parse(text, new Dictionary<string, string> { ["shared/ähnlich.fbs"] = Shared });
    }
}
