// Plain values, and what the library makes of them.
using System;
using System.Collections.Generic;
using Fauna.Net;
using Names = System_.GameNames.Net;

namespace Replicate.Tests
{
    internal static class ValueTests
    {
        [Test]
        public static void ANewValueHasTheDefaultsOfItsSchemaUntilTheyAreSet()
        {
            var beast = new Beast.Data { Name = "Rex" };
            Check.Equal(("Rex", "Stranger", 100, Temper.Calm), (beast.Name, beast.Title, beast.Health, beast.Temper));
            Check.Equal((1f, 1, 0), (beast.Stance.Turn.W, beast.Stance.Claws[19], beast.Loot.Count));
            Check.Equal("light", beast.Charm.Spell);
            Check.True(beast.Mana == null && beast.Fever == null && beast.Hull.Tag == Hull.Kind.None);
            Check.Equal(0, new Beast.Data { Health = 0 }.Health);
        }

        [Test]
        public static void EveryFieldReachesTheLibraryAndAClient()
        {
            using var den = new Den(Den.Full());
            string json = den.Client.ToJson(den.Id);
            Check.Contains("{'at':{'x':1,'y':-2},'name':'Zoë','title':'','health':0,'temper':'Cross'", Quiet(json));
            Check.Contains("'marks':'Spots Stripes','stance':{'crouched':true,", Quiet(json));
            Check.Contains("'calls':['moo',''],'tales':['long ago'],'loot':[{'uid':4,", Quiet(json));
            Check.Contains("'hulls':[{'Ball':{'radius':1}},{'Dot':{'x':5,'y':6}},{'Word':'word'},null]", Quiet(json));
            Check.Contains("'chain':{'number':1,'next':{'number':2,'next':null}}", Quiet(json));
            Check.Equal(Den.Full(), den.Found.ToValue());
            Check.Equal(den.World.ToJson(den.Id).Replace(",\"secret\":0", ""), json.Replace(",\"secret\":0", ""));
        }

        [Test]
        public static void AMessageArrivesAsAViewOrAsACopy()
        {
            var sent = new Barter
            {
                Counts = new List<int> { 1, 2 },
                Words = new[] { "a", "é" },
                Offer = Den.Full().Loot,
            };
            using Den viewing = new Den(), copying = new Den();
            Barter.View kept = default;
            Barter copy = default;
            string seen = "";
            viewing.OnBarter<Barter.View>(from =>
            {
                kept = from.Message;
                seen = $"{kept.Note} {kept.Counts[1]} {kept.Words[1]} {kept.Offer[4].Contents[9].Name}";
                Check.Throws<InvalidOperationException>(() => kept.Counts.Add(3));
                return Verdict.Accept;
            });
            copying.OnBarter<Barter>(from =>
            {
                copy = from.Message;
                return Verdict.Accept;
            });
            foreach (Den den in new[] { viewing, copying })
            {
                den.Client.Send(sent);
                den.Run();
            }
            Check.Equal("Deal? 2 é coin", seen);
            Check.Equal(sent, copy);
            Check.Throws<InvalidOperationException>(() => _ = kept.Note);
        }

        [Test]
        public static void AUnionHoldsOnlyTheMemberThatWasSetLast()
        {
            Hull hull = new Ball { Radius = 2 };
            hull.Word = null;
            Check.Equal((Hull.Kind.Ball, 2f), (hull.Tag, hull.Ball?.Radius));
            hull.Word = "flat";
            Check.True(hull.Tag == Hull.Kind.Word && hull.Ball == null && hull == "flat");
            hull.Word = null;
            Check.Equal(default, hull);
        }

        [Test]
        public static void ValuesAreComparedByTheirContents()
        {
            Beast.Data other = Den.Full();
            Check.True(other == Den.Full() && other.GetHashCode() == Den.Full().GetHashCode());
            other.Chain = new Link { Number = 1, Next = new Link { Number = 3 } };
            Check.True(other != Den.Full());
            Check.True(new Beast.Data { Health = 100, Levels = new List<int>() } == default);
            Check.True(new Beast.Data { Trail = new Point[1] } != new Beast.Data { Trail = Den.Full().Trail });
            Check.Equal("(1.5, -2)", new Point(1.5f, -2).ToString());
        }

        [Test]
        public static void AValueThatItsTableCannotHoldThrowsAndSpawnsNothing()
        {
            var endless = new List<Loot>();
            endless.Add(new Loot { Contents = endless });
            using var den = new Den();
            foreach (Beast.Data value in new[]
            {
                new Beast.Data { Name = "éééé" },
                new Beast.Data { Title = new string('a', 65536) },
                new Beast.Data { Title = "\ud800" },
                new Beast.Data { Calls = new[] { "four" } },
                new Beast.Data { Trail = new Point[5] },
                new Beast.Data { Skills = new[] { new Skill { Name = "ninechars" } } },
                new Beast.Data { Loot = endless },
            })
            {
                Check.Throws<ArgumentException>(() => den.World.Spawn(value));
            }
            Check.Equal(1, den.World.Count<Beast>());
            var alike = new List<Loot>();
            alike.Add(new Loot { Contents = alike });
            Check.Throws<ArgumentException>(() => _ = endless[0] == alike[0]);
        }

        [Test]
        public static void AFixedArrayChecksItsIndex()
        {
            var stance = default(Stance);
            Check.Equal((4, 20), (stance.Paws.Length, stance.Claws.Length));
            Check.Throws<ArgumentOutOfRangeException>(() => stance.Paws[4] = default);
            Check.Throws<ArgumentOutOfRangeException>(() => _ = stance.Claws[-1]);
        }

        [Test]
        public static void NamesThatWouldCollideGainAnUnderscore()
        {
            var player = new Names.Player_.Data
            {
                Player = 1,
                ABC = 2,
                ABC_ = 3,
                Data_ = new byte[] { 4 },
                Fields_ = new Names.Default_ { Default__ = 5, ThisArray = 6, Equals_ = true },
                Part = new Names.View_ { View__ = 7, ToValue_ = 8 },
                SetPart = 9,
                Kind = new Names.Kind_ { Tag_ = new Names.AB_ { X = 10 } },
            };
            Check.Contains(
                "{'player':1,'a_b_c':2,'aBC':3,'data':[4],'fields':{'default':5,'this':[0,0],'this_array':6," +
                "'equals':true},'part':{'view':7,'to_value':8},'set_part':9,'kind':{'Tag':{'x':10}},'result':'TOO_FAR'",
                Quiet(TableJson.Write(player)));
            Check.Equal((Names.Result.TooFar, long.MinValue), (player.Result, (long)player.Result));
            Check.Equal(("\"é\\\n\U0001F600", ulong.MaxValue), (player.Value, player.GetType_));
        }

        private static string Quiet(string json) => json.Replace('"', '\'');
    }
}
