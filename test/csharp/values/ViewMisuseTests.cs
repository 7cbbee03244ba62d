// Wrong uses of views. Each would abort the process, or touch freed memory, if the binding did not throw.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Fauna.Net;
using Replicate.Generated;

namespace Replicate.Tests
{
    internal static class ViewMisuseTests
    {
        [Test]
        public static void ADefaultViewRefersToNothing() => Refused(
            "refers to nothing",
            () => _ = default(Beast).Health,
            () => _ = new Beast { Name = "Rex" },
            () => _ = default(Hull.View).Tag,
            () => default(Hull.View).Assign(default),
            () => _ = default(VectorView<int>).Count,
            () => default(StringListView).Add(""),
            () => default(MapView<string, Skill.View, Skill>).Remove("dig"));

        [Test]
        public static void AViewEndsWithItsStepOrItsHost()
        {
            var den = new Den(Den.Full());
            Action[] uses = Writes(den.Edited).Concat(Reads(den.Found)).Concat(Reads(den.Replica)).ToArray();
            den.Run();
            Refused("lasted only until", uses);
            uses = Writes(den.Edited).Concat(Reads(den.Found)).Concat(Reads(den.Replica)).ToArray();
            den.Dispose();
            Refused("", uses);
        }

        [Test]
        public static void AReadOnlyViewCannotBeWritten()
        {
            using var den = new Den(Den.Full());
            Refused("read-only", Writes(den.Found));
            Refused("read-only", Writes(den.Replica));
            Refused("read-only", Writes(den.Edited.AsReadOnly()));
            Check.Equal(Den.Full(), den.Found.ToValue());
        }

        [Test]
        public static void AnEntryEndsWithWhateverHeldItAndNoSooner()
        {
            var removals = new Action<Beast>[]
            {
                beast => beast.Loot.Remove(4),
                beast => beast.Loot.Clear(),
                beast => beast.Loot[4].Contents.RemoveAll(_ => true),
                beast => beast.Loot.Set(new Loot { Uid = 4 }),
            };
            foreach (Action<Beast> remove in removals)
            {
                using var den = new Den(Den.Full());
                Beast beast = den.Edited;
                Loot.View inner = beast.Loot[4].Contents[9], read = den.Found.Loot[4].Contents[9];
                var charms = inner.Charms;
                Skill.View unrelated = beast.Skills["dig"];
                remove(beast);
                // The allocator is likely to give these the addresses that were freed.
                for (uint uid = 20; uid < 30; ++uid) beast.Loot.GetOrAdd(uid).Name = "new";
                Refused("entry was removed", () => inner.Name = "x", () => _ = read.Uid, () => charms.Add(default));
                Check.Equal(10, unrelated.Rank);
            }
        }

        [Test]
        public static void AnEntryThatWasReadEndsWhenItsSharedStateIsEdited()
        {
            using var den = new Den(Den.Full());
            Loot.View read = den.Found.Loot[9];
            den.Edited.Loot.GetOrAdd(9).Name = "ring";
            Refused("edited through another view", () => _ = read.Name);
        }

        [Test]
        public static void APartEndsWhenItIsRemoved()
        {
            using var den = new Den(Den.Full());
            Beast beast = den.Edited;
            Fever.View fever = beast.Fever!.Value;
            Charm.View dose = fever.Doses[0];
            Crate.View crate = beast.Hull.Crate!.Value;
            Link.View next = beast.Chain!.Value.Next!.Value;
            beast.SetFever(null);
            beast.Hull.Assign("word");
            beast.SetChain(null);
            Refused("no longer holds", () => fever.Seconds = 1, () => fever.Doses.Clear(), () => crate.Label = "x");
            Refused("entry was removed", () => dose.Level = 1, () => next.Number = 1);
        }

        [Test]
        public static void AShownObjectEndsWhenItsPredictionFreesWhatItPointsTo()
        {
            using var den = new Den(Den.Full());
            Check.True(den.Client.SetPredicted(den.Id, true));
            den.Run();
            Beast predicted = den.Client.Predicted(den.Id)!.Value;
            predicted.Title = "Mine";
            Beast shown = den.Client.Shown(den.Id)!.Value;
            predicted.At = new Point(4, 4);
            Check.Equal("Mine", shown.Title);
            predicted.Title = "Freed";
            Refused("lasted only until", () => _ = shown.Title, () => _ = shown.Trail[0], () => shown.Loot.Find(4));
            Check.Equal(("Zoë", Temper.Cross), (shown.Name, shown.Temper));
        }

        [Test]
        public static void IndicesAndLengthsAreChecked()
        {
            using var den = new Den(Den.Full());
            Beast beast = den.Edited;
            foreach (Action use in new Action[]
            {
                () => _ = beast.Trail[1],
                () => beast.Trail.Set(-1, default),
                () => beast.Trail.Insert(2, default),
                () => beast.Trail.RemoveAt(1),
                () => beast.Trail.Resize(5),
                () => beast.Trail.Resize(-1),
                () => _ = beast.Tales[1],
                () => beast.Calls.Add("four"),
                () => beast.Hulls.RemoveAt(4),
                () => beast.Hulls.Add("\udc00"),
                () => beast.Loot.At(2),
                () => beast.Loot.Set(new Loot { Uid = 1, Name = "\ud800" }),
                () => beast.Skills.GetOrAdd("ninechars"),
                () => beast.Skills.Find(null!),
                () => beast.Name = "seven77",
            })
            {
                Check.Throws<ArgumentException>(use);
            }
            Refused("key of a map", () => beast.Loot.At(0).Uid = 5, () => beast.Skills.At(0).Name = "run");
            Check.Equal(Den.Full(), beast.ToValue());
            beast.Trail.Resize(4);
            beast.Skills.GetOrAdd("run");
            Refused("is full", () => beast.Trail.Add(default), () => beast.Skills.GetOrAdd("fly"));
            Refused("in a loop", () => _ = beast.Loot.Count(loot => beast.Loot.Remove(loot.Uid)));
        }

        [Test]
        public static void NestingStopsAtTheDepthThatIsSent()
        {
            using var den = new Den();
            Loot.View loot = den.Edited.Loot.GetOrAdd(1);
            for (int depth = 1; depth < 32; ++depth) loot = loot.Contents.GetOrAdd(1);
            Check.Throws<ArgumentException>(() => loot.Contents.GetOrAdd(1));
            den.Replicated();
        }

        [Test]
        public static void AListThatDisposesOfTheHostWhileItIsCopiedEndsTheCopy()
        {
            using var den = new Den();
            Beast beast = den.Edited;
            Refused("", () => beast.Levels.Assign(new Trap(den.Host)));
        }

        [Test]
        public static void WrongGeneratedCodeCannotReachAPointerOrASelector()
        {
            foreach (Action<Place> write in new Action<Place>[]
            {
                place => place[Beast.Fields.Title.Index].Set(1L),
                place => place[Beast.Fields.Name.Index].Set(99),
                place => place[Beast.Fields.Mana.Index].Set(-1),
                place => place[Beast.Fields.Health.Index].SetString("text"),
                place => place[Beast.Fields.Health.Index].Emplace(),
                place => place[Beast.Fields.Mana.Index].AsUnion(2)[1].Emplace(),
                place => place[Beast.Fields.Levels.Index].EmplaceBox(),
                place => place[Beast.Fields.Hulls.Index].IndexOf(1, true),
                place => new VectorView<long>(place[Beast.Fields.Levels.Index]).Assign(new long[2]),
                place => _ = place[99],
            })
            {
                Refused("does not match its schema", () => TableJson.Write(new Handwritten(write)));
            }
        }

        private static void Refused(string reason, params Action[] uses)
        {
            foreach (Action use in uses) Check.Contains(reason, Check.Throws<InvalidOperationException>(use).Message);
        }

        private static Action[] Reads(Beast beast)
        {
            var (levels, tales, loot, hull) = (beast.Levels, beast.Tales, beast.Loot, beast.Hull);
            return new Action[]
            {
                () => _ = beast.Health, () => _ = beast.Title, () => _ = beast.Fever, () => _ = beast.Chain,
                () => _ = levels[0], () => levels.ToArray(), () => _ = tales[0], () => loot.Find(4), () => _ = hull.Tag,
            };
        }

        private static Action[] Writes(Beast beast)
        {
            var (levels, tales, loot, hulls) = (beast.Levels, beast.Tales, beast.Loot, beast.Hulls);
            Loot.View entry = loot[4];
            return new Action[]
            {
                () => beast.Health = 1, () => beast.Title = "x", () => beast.Mana = null, () => beast.SetChain(null),
                () => beast.SetFever(new Fever()), () => levels[0] = 5, () => levels.Add(5), () => levels.Clear(),
                () => levels.Assign(new int[2]), () => tales[0] = "x", () => tales.RemoveAt(0), () => loot.GetOrAdd(1),
                () => loot.Remove(4), () => loot.Clear(), () => hulls.Add(default), () => entry.Name = "x",
            };
        }

        private readonly struct Handwritten : IWritable
        {
            private readonly Action<Place> _write;

            public Handwritten(Action<Place> write) => _write = write;

            public TableType Type => TableType.Of<Beast>();

            public void Write(Place place) => _write(place.AsTable<Beast>());
        }

        private sealed class Trap : IReadOnlyList<int>
        {
            private readonly Host _host;

            public Trap(Host host) => _host = host;

            public int Count => 2;

            public int this[int index]
            {
                get
                {
                    _host.Dispose();
                    return 5;
                }
            }

            public IEnumerator<int> GetEnumerator() => Enumerable.Range(0, Count).Select(i => this[i]).GetEnumerator();

            IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        }
    }
}
