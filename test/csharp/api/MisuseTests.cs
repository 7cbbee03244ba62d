// Each bug of a caller that the C library would abort on, or would not notice, must throw.
//
// MismatchTests has the wrong kinds of table. The library's other fatal errors cannot be reached. The types rule out an
// unknown scope or space in recipients, a null pointer and a missing callback, and the binding fills in each struct's
// size itself.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Trial.Net;

namespace Replicate.Tests
{
    internal static class MisuseTests
    {
        private static readonly TimeSpan[] s_badTimes =
            { TimeSpan.FromTicks(-1), TimeSpan.MaxValue, TimeSpan.MinValue };

        [Test]
        public static void EachOptionIsChecked()
        {
            var hosts = new List<HostConfig>
            {
                new() { TickRate = 1001 }, new() { TickRate = -1 }, new() { Budget = 31 }, new() { Axes = (Axes)(-1) },
                new() { MaxSize = int.MaxValue }, new() { FirstTick = ulong.MaxValue }, new() { BuildId = "a\0b" },
                new() { Grace = TimeSpan.FromDays(2) }, new() { MaxRewind = TimeSpan.FromSeconds(61) },
            };
            var clients = new List<ClientConfig> { new() { Encoding = (WireEncoding)3 }, new() { WireLevel = 99 } };
            var links = new List<LinkConditions>
            {
                new() { Loss = double.NaN }, new() { Loss = 1.1 }, new() { Duplicates = -1 }, new() { Bandwidth = -1 },
            };
            var corrections = new List<CorrectionConfig> { new() { SnapDistance = float.NaN } };
            foreach (TimeSpan time in s_badTimes)
            {
                hosts.AddRange(new HostConfig[] { new() { Timeout = time }, new() { VerdictTimeout = time } });
                clients.AddRange(new ClientConfig[] { new() { ConnectTimeout = time }, new() { ResumeAfter = time } });
                links.AddRange(new LinkConditions[] { new() { Latency = time }, new() { Jitter = time } });
                corrections.Add(new CorrectionConfig { EaseTime = time });
            }
            using var client = new Client(ApiSchema.Schema);
            using var link = new SimulatedLink();
            foreach (HostConfig config in hosts) Refused(() => new Host(ApiSchema.Schema, config).Dispose());
            foreach (ClientConfig config in clients) Refused(() => new Client(ApiSchema.Schema, config).Dispose());
            foreach (LinkConditions conditions in links) Refused(() => link.SetConditions(conditions));
            foreach (CorrectionConfig config in corrections) Refused(() => client.SetCorrections(config));
            Refused(() => link.SetConditions((Direction)2, new LinkConditions()));
            Refused(() => link.GetStats((Direction)(-1)));
        }

        [Test]
        public static void TheLargestOptionsWork()
        {
            var host = new HostConfig { TickRate = 1000, MaxRewind = TimeSpan.FromSeconds(60), MaxSize = 1 << 28 };
            var client = new ClientConfig { WireLevel = 2 };
            var tokens = new TokenOptions();
            foreach (object config in new object[] { host, client, tokens })
            {
                foreach (PropertyInfo option in config.GetType().GetProperties())
                {
                    if (option.Name is "TickRate" or "MaxRewind" or "MaxSize" or "WireLevel" or "Grace") continue;
                    if (option.PropertyType == typeof(int)) option.SetValue(config, int.MaxValue);
                    if (option.PropertyType == typeof(TimeSpan)) option.SetValue(config, TimeSpan.FromDays(365));
                }
            }
            using var match = new Match(host);
            match.Host.Listen(Endpoint.Udp("127.0.0.1:0"));
            Client ada = match.Join("Ada", null, client);
            tokens.PublicKey = Tokens.MakeKeys().PublicKey;
            match.Host.RequireTokens(tokens);
            Check.Equal(Code.BadToken, match.FailToJoin(match.Host.Local).Code);
            Check.Equal(1000, ada.TickRate);
        }

        [Test]
        public static void EachArgumentIsChecked()
        {
            using var match = new Match();
            Client ada = match.Join();
            World world = match.World;
            Id<Hero> hero = Match.HeroOf(ada);
            foreach (float bad in new[] { -1, float.NaN, float.NegativeInfinity })
            {
                Refused(() => world.Spawn(default(Hero.Data), new SpawnOptions { ViewRadius = bad }));
                Refused(() => world.SetViewRadius(hero, bad));
                Refused(() => world.SetViewpoint(ada.Connection, 0, 0, 0, bad));
                Refused(() => world.SetPriority(hero, bad));
                Refused(() => world.SetPriority(hero, ada.Connection, bad));
            }
            foreach (TimeSpan time in s_badTimes)
            {
                Refused(() => match.Host.Receive(time));
                Refused(() => ada.Receive(time));
            }
            Refused(() => world.SetVisibility(hero, (Visibility)3));
            Refused(() => world.SetVisibility(hero, new Team(1), (Visibility)(-1)));
            Refused(() => world.SetVisibility(hero, ada.Connection, (Visibility)3));
            Refused(() => world.Send(Recipients.Nearby, default(News)));
            Refused(() => world.Send(Recipients.NearbyIn(Space.All), default(News)));
            Refused(() => world.Rewind(default(Pending<Shoot>), world.Spawn(default(Crate.Data))));
            Refused(() => world.On<News>(_ => Verdict.Accept));
            Refused(() => ada.OnOutcome<News>(_ => { }));
            Refused(() => world.Answer(default(Pending<Shoot>), Verdict.Refuse));
            Refused(() => world.Answer(default(Pending<Shoot>), default(Pending<Shoot>).Refuse((Reason)1)));
            Refused(() => match.Host.Load("a\0b"));
            Refused(() => _ = Enumerable.Range(0, 100).Aggregate(match.Host.Local, (inner, _) => inner.Encrypted()));

            Refused(() => new Host(null!).Dispose());
            Refused(() => new Client(null!).Dispose());
            Refused(() => match.Host.Listen(null!));
            Refused(() => match.Host.Load((string)null!));
            Refused(() => match.Host.RequireTokens(new TokenOptions { Clock = null! }));
            Refused(() => ada.Connect(null!));
            Refused(() => Endpoint.Custom("none", null!));
            using Save save = world.Save();
            Refused(() => save.Write(null!));
            match.Run();
            Check.Equal((ClientState.Ready, 1), (ada.State, world.Count<Hero>()));
        }

        [Test]
        public static void ATypeOfAnotherSchemaIsRefused()
        {
            using var match = new Match();
            Client ada = match.Join();
            Refused(() => match.World.Spawn<Coop.Net.Chest, Coop.Net.Chest.Data>(default));
            Refused(() => match.World.All<Coop.Net.Chest>());
            Refused(() => match.World.Count<Coop.Net.Chest>());
            Refused(() => match.World.Input<Coop.Net.Move>(default));
            Refused(() => match.World.Send(Recipients.Everyone, default(Coop.Net.Opened)));
            Refused(() => ada.Connect(match.Host.Local, default(Coop.Net.Hello)));
            Refused(() => ada.Shown<Coop.Net.Chest>());
            Refused(() => ada.Send(default(Coop.Net.Open)));
            Refused(() => ada.Input<Coop.Net.Move>(default));
            Refused(() => ada.SetInput(default(Id<Coop.Net.Player>), default(Coop.Net.Move)));
            Refused(() => ada.PredictSpawn<Coop.Net.Chest, Coop.Net.Chest.Data>(default, default));

            // This one has a table of the same name, with another layout.
            Schema other = Schema.Parse(
                "include \"replicate.fbs\"; namespace trial; table Crate (object) { a: bool; }");
            using var host = new Host(other);
            other.Dispose();
            Refused(() => host.World.Spawn(default(Crate.Data)));
            Check.Throws<ObjectDisposedException>(() => new Host(other).Dispose());
        }

        [Test]
        public static void AMessageWithoutAHandlerIsReportedBeforeAnyArrives()
        {
            using var host = new Host(ApiSchema.Schema);
            host.World.On<Greet>(_ => Verdict.Accept);
            host.World.On<Shoot>(_ => Verdict.Accept);
            Check.Contains("trial.Say", Check.Throws<InvalidOperationException>(host.World.Dispatch).Message);
        }

        [Test]
        public static void AViewOrALoopThatIsKeptTooLongThrows()
        {
            var ends = new Action<Match, Client>[]
            {
                (match, _) => match.Host.Receive(match.Now), (match, _) => match.Host.Steps().MoveNext(),
                (match, _) => match.Host.Flush(), (match, _) => match.Host.Dispose(),
                (match, client) => client.Receive(match.Now), (_, client) => client.Steps().MoveNext(),
                (_, client) => client.Flush(), (_, client) => client.Disconnect(), (_, client) => client.Dispose(),
                (match, client) => client.Connect(match.Host.Local),
            };
            for (int i = 0; i < ends.Length; ++i)
            {
                using var match = new Match();
                Client ada = match.Join();
                ObjectLoop<Hero>.Enumerator loop =
                    (i < 4 ? match.World.All<Hero>() : ada.Shown<Hero>()).GetEnumerator();
                Check.True(loop.MoveNext() && loop.Current.Value.Name == "Ada");
                ends[i](match, ada);
                Check.Throws<InvalidOperationException>(() => _ = loop.Current.Value.Name);
                Check.Throws<InvalidOperationException>(() => loop.MoveNext());
            }
            Check.True(!default(StepLoop).MoveNext() && !default(ObjectLoop<Hero>).Any());
        }

        [Test]
        public static void ANoticeEndsWithItsHandlerAndOnlyWhatIsMeantForWritingIsWritable()
        {
            using var match = new Match { Speed = 1 };
            Client ada = match.Join();
            Changed<Hero> kept = default;
            Say.View said = default;
            ada.OnChanged<Hero>(hero =>
            {
                kept = hero;
                Refused(() => hero.Has(new Field<Hero>(64)));
            });
            match.World.On<Say.View>(say =>
            {
                said = say.Message;
                return Verdict.Accept;
            });
            ada.Send(new Say { Text = "hi" });
            match.Run();
            Check.Throws<InvalidOperationException>(() => kept.Has(Hero.Fields.At));
            Check.Throws<InvalidOperationException>(() => _ = kept.Before.Name);
            Check.Throws<InvalidOperationException>(() => _ = said.Text);
            Id<Hero> id = Match.HeroOf(ada);
            foreach (Hero hero in new[] { match.World.Find(id)!.Value, ada.Shown(id)!.Value, ada.Latest(id)!.Value })
            {
                Check.Throws<InvalidOperationException>(() => hero.Gold = 1);
            }
        }

        [Test]
        public static void AClientThatReadsInPlaceLosesItsViewsWithTheHosts()
        {
            using Match match = new Match(), other = new Match();
            Client ada = match.Join("Ada", null, new ClientConfig { Encoding = WireEncoding.InPlace });
            Id<Hero> id = Match.HeroOf(ada);
            Hero hero = ada.Latest(id)!.Value;
            Check.Equal("Ada", hero.Name);
            match.Host.Dispose();
            Check.Throws<InvalidOperationException>(() => _ = hero.Name);
            Check.True(ada.Latest(id) == null);
            Check.Throws<InvalidOperationException>(() => ada.Connect(other.Host.Local));
        }

        private static void Refused(Action misuse) => Check.Throws<ArgumentException>(misuse);
    }
}
