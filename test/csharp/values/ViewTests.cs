// Reading and writing an object through its view.
using System;
using System.Collections.Generic;
using System.Linq;
using Fauna.Net;

namespace Replicate.Tests
{
    internal static class ViewTests
    {
        [Test]
        public static void FieldsThatAreSetReachAClient()
        {
            using var den = new Den(Den.Full());
            foreach (var (_, beast) in den.World.EditAll<Beast>())
            {
                beast.Health += 7;
                beast.Name = "Al";
                beast.Title = "Elder";
                beast.Mana = null;
                Charm.View charm = beast.Charm;
                charm.Level = 4;
                beast.Chain!.Value.Next!.Value.SetNext(new Link { Number = 3 });
            }
            Beast.Data seen = den.Replicated();
            Check.Equal((7, "Al", "Elder", null, 4), (seen.Health, seen.Name, seen.Title, seen.Mana, seen.Charm.Level));
            Check.Equal(3, seen.Chain?.Next?.Next?.Number);
        }

        [Test]
        public static void AssigningOverwritesEverything()
        {
            using var den = new Den();
            den.Edited.Assign(Den.Full());
            Check.Equal(Den.Full(), den.Found.ToValue());
            den.Replicated();
            den.Edited.Assign(default);
            Check.Equal(default, den.Found.ToValue());
            den.Replicated();
        }

        [Test]
        public static void PartsAndUnionMembersComeAndGo()
        {
            using var den = new Den(Den.Full());
            Beast beast = den.Edited;
            beast.SetFever(null);
            beast.SetChain(null);
            beast.Hull.Assign(new Point(1, 2));
            Check.True(beast.Fever == null && beast.Chain == null && beast.Hull.Crate == null);
            Check.Equal(new Point(1, 2), den.Replicated().Hull.Dot);
            den.Edited.SetFever(new Fever { Seconds = 9 });
            den.Edited.Hull.Assign(new Crate());
            den.Edited.Hull.Crate!.Value.Loot.GetOrAdd(2);
            Beast.Data seen = den.Replicated();
            Check.Equal(new Fever { Seconds = 9, Cause = "bite" }, seen.Fever);
            Check.Equal(new Crate { Label = "wood", Loot = new[] { new Loot { Uid = 2 } } }, seen.Hull.Crate);
        }

        [Test]
        public static void VectorsAndListsBehaveAsListsDo()
        {
            using var den = new Den();
            var model = new List<int>();
            var random = new Random(1);
            for (int round = 0; round < 300; ++round)
            {
                Beast beast = den.Edited;
                int index = random.Next(model.Count + 1), number = random.Next(5, 10);
                if (index < model.Count && random.Next(3) == 0)
                {
                    model.RemoveAt(index);
                    beast.Levels.RemoveAt(index);
                    beast.Calls.RemoveAt(index);
                    beast.Tales.RemoveAt(index);
                    beast.Hulls.RemoveAt(index);
                }
                else
                {
                    model.Insert(index, number);
                    beast.Levels.Insert(index, number);
                    beast.Calls.Insert(index, new string('a', number % 4));
                    beast.Tales.Insert(index, new string('a', number));
                    beast.Hulls.Insert(index, new Ball { Radius = number });
                }
                if (round % 10 == 0) den.Run(2);
            }
            den.Replicated();
            Check.True(model.Count > 50 && den.Replica.Levels.SequenceEqual(model));
            Check.True(den.Replica.Calls.Select(call => call.Length).SequenceEqual(model.Select(each => each % 4)));
            Check.True(den.Replica.Tales.Select(tale => tale.Length).SequenceEqual(model));
            Check.True(den.Replica.Hulls.Select(hull => (int)hull.Ball!.Value.Radius).SequenceEqual(model));
        }

        [Test]
        public static void AResizedVectorHasDefaultsAndIsCopiedInOnePiece()
        {
            using var den = new Den();
            VectorView<int> levels = den.Edited.Levels;
            levels.Add(9);
            levels.Resize(4);
            levels[2] = 7;
            var copy = new int[5];
            levels.CopyTo(copy, 1);
            Check.Equal("0 9 5 7 5", string.Join(" ", copy));
            Check.Throws<ArgumentOutOfRangeException>(() => levels.CopyTo(copy, 2));
        }

        [Test]
        public static void AMapKeepsItsEntriesInTheOrderOfTheirKeys()
        {
            using var den = new Den(Den.Full());
            var loot = den.Edited.Loot;
            loot.GetOrAdd(6).Name = "gem";
            loot.Set(new Loot { Uid = 9, Name = "ring" });
            loot[4].Contents.Clear();
            Check.Equal("4: 6:gem 9:ring", string.Join(" ", loot.Select(each => $"{each.Uid}:{each.Name}")));
            Check.True(loot.Remove(6) && !loot.Remove(6) && !loot.ContainsKey(6) && loot.Find(6) == null);
            Check.Throws<KeyNotFoundException>(() => _ = loot[6]);
            Check.Equal(1, loot.RemoveAll(each => each.Name == "ring"));
            den.Edited.Skills.GetOrAdd("12345678").Rank = 1;
            Check.True(!den.Edited.Skills.ContainsKey("123456789"));
            Beast.Data seen = den.Replicated();
            Check.Equal((4u, 0), (seen.Loot.Single().Uid, seen.Loot[0].Contents.Count));
            Check.Equal("12345678:1 dig:10", string.Join(" ", seen.Skills.Select(each => $"{each.Name}:{each.Rank}")));
        }

        [Test]
        public static void BothZerosAreOneKey()
        {
            using var den = new Den();
            den.Edited.Weights.Set(new Weight { Kilos = 0, Count = 1 });
            den.Edited.Weights.Set(new Weight { Kilos = -0f, Count = 2 });
            Check.Equal(2, den.Replicated().Weights.Single().Count);
        }

        [Test]
        public static void ANoticeListsTheEntriesThatChanged()
        {
            using var den = new Den(Den.Full());
            var changes = new List<EntryChange<Loot.View>>();
            var seen = new List<string>();
            using IDisposable handler = den.Client.OnChanged<Beast>(changed =>
            {
                Check.True(changed.Has(Beast.Fields.Loot) && !changed.Has(Beast.Fields.Skills));
                changed.Value.Loot.GetChanges(changed.Before.Loot, changes);
                seen.AddRange(changes.Select(each => $"{each.Index}:{each.Before?.Uid}>{each.After?.Name}"));
            });
            den.Edited.Loot.Remove(4);
            den.Edited.Loot.GetOrAdd(9).Name = "ring";
            den.Edited.Loot.GetOrAdd(12).Name = "gem";
            den.Run();
            Check.Equal("0:4> 0:9>ring 1:>gem", string.Join(" ", seen));
        }

        [Test]
        public static void ASteadyFrameMakesNoGarbage()
        {
            Beast.Data full = Den.Full();
            using var den = new Den(full);
            var barter = new Barter { Counts = new List<int> { 1 }, Words = full.Tales, Offer = full.Loot };
            long sum = 0, before = 0;
            den.OnBarter<Barter.View>(from => from.Message.Words[0].Length > 0 ? Verdict.Accept : Verdict.Refuse);
            for (int frame = 0; frame < 60; ++frame)
            {
                if (frame == 30) before = Check.AllocatedBytes();
                Beast beast = den.Edited, replica = den.Replica;
                beast.Assign(full);
                beast.Title = frame % 2 == 0 ? "Even" : "Odd";
                beast.Levels.Add(6);
                beast.Skills.GetOrAdd("run").Rank += 1;
                beast.Hulls.Add(new Ball());
                foreach (Loot.View loot in beast.Loot) loot.Wear = frame;
                foreach (Loot.View loot in replica.Loot) sum += loot.Name.Length + loot.Charms.Count;
                foreach (string call in replica.Calls) sum += call.Length + replica.Title.Length;
                foreach (int level in replica.Levels) sum += level + (replica.Skills.Find("dig")?.Rank ?? 0);
                den.Client.Send(barter);
                den.Run(1);
            }
            Check.Equal(0, Check.AllocatedBytes() - before);
            Check.True(sum > 0);
        }
    }
}
