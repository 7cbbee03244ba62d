// What a host's game does with its world, as its clients see it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Trial.Net;

namespace Replicate.Tests
{
    internal static class WorldTests
    {
        [Test]
        public static void ObjectsReachTheClientsThatAreNearWithTheFieldsThatEachMaySee()
        {
            using var match = new Match();
            Client ada = match.Join(), bob = match.Join("Bôb");
            Id<Hero> hero = Match.HeroOf(ada);
            Id<Crate> near = match.World.Spawn(new Crate.Data { At = new Spot { X = 5 }, Weight = 7 });
            Id<Crate> far = match.World.Spawn(new Crate.Data { At = new Spot { X = 90 } });
            Hero edited = match.World.Edit(hero)!.Value;
            edited.Gold = 12;
            match.Run();

            Check.Equal(7, ada.Shown(near)!.Value.Weight);
            Check.True(ada.Latest(far) == null && !match.World.Sees(ada.Connection, far));
            Check.Equal((12U, 0U), (ada.Latest(hero)!.Value.Gold, bob.Latest(hero)!.Value.Gold));
            Check.Equal("Bôb", ada.Latest(Match.HeroOf(bob))!.Value.Name);
            Check.Equal((true, false), (ada.Owns(hero), bob.Owns(hero)));
            Check.Equal(ada.Connection, match.World.GetOwner(hero));
            Check.Equal(("trial.Crate", "trial.Hero"), (match.World.TypeOf(far)!.Name, bob.TypeOf(hero)!.Name));
            Check.Equal(match.World.ToJson(near), bob.ToJson(near));
            Check.Contains("\"weight\":7", bob.ToJson(near));

            match.World.SetViewpoint(bob.Connection, 90, 0, 0, 5);
            Check.True(match.World.Destroy(near) && !match.World.Destroy(near));
            match.Run();
            Check.Equal(far, bob.Shown<Crate>().Single().Id);
            Check.Equal((1, 0), (match.World.Count<Crate>(), ada.Shown<Crate>().Count()));
            Check.True(match.World.Find(new Id<Hero>(far.Value)) == null, "that an id of another type finds nothing");
        }

        [Test]
        public static void AConnectionsVisibilityWinsOverItsTeamsWhichWinsOverEveryones()
        {
            using var match = new Match();
            Client ada = match.Join(), bob = match.Join(), cy = match.Join();
            Id<Crate> crate = match.World.Spawn(default(Crate.Data));
            match.World.SetTeam(ada.Connection, new Team(4));
            match.World.SetTeam(bob.Connection, new Team(4));
            match.World.SetVisibility(crate, Visibility.Hidden);
            match.World.SetVisibility(crate, new Team(4), Visibility.Shown);
            match.World.SetVisibility(crate, bob.Connection, Visibility.Hidden);
            // No connection is not all connections.
            match.World.SetVisibility(crate, default(Connection), Visibility.Shown);
            match.Run();
            Check.Equal((true, false, false),
                (ada.Latest(crate).HasValue, bob.Latest(crate).HasValue, cy.Latest(crate).HasValue));
            Check.Equal(new Team(4), match.World.GetTeam(Match.HeroOf(ada)));
            Check.Equal(0, match.World.Owned<Hero>(default).Count());
        }

        [Test]
        public static void AClientTravelsToASpace()
        {
            using var match = new Match();
            Client ada = match.Join();
            var cave = new Space(9);
            Id<Crate> crate = match.World.Spawn(default(Crate.Data), new SpawnOptions { Space = cave });
            var heard = new List<string>();
            ada.Traveled += space => heard.Add(space.ToString());
            ada.Ready += () => heard.Add("ready");
            match.World.Loaded += _ => heard.Add("loaded");
            match.World.Travel(ada.Connection, cave);
            match.Run(100);

            Check.Equal("loaded,ready,space 9", string.Join(",", heard.OrderBy(word => word)));
            Check.True(ada.Space == cave && match.World.GetSpace(ada.Connection) == cave && ada.Latest(crate) != null);
            var spaces = new List<Space> { Space.All };
            var objects = new List<AnyId>();
            match.World.GetSpaces(spaces);
            match.World.GetObjectsIn(cave, objects);
            Check.True(spaces.SequenceEqual(new[] { default, cave }));
            Check.True(objects.Count == 2 && objects.Contains(crate) && objects.Contains(Match.HeroOf(ada)));
        }

        [Test]
        public static void MessagesGoToTheirRecipients()
        {
            using var match = new Match();
            Client ada = match.Join(), bob = match.Join();
            var heard = new List<string>();
            ada.On<News>(news => heard.Add($"ada {news.Text} {string.Join("+", news.Numbers)}"));
            bob.On<News.View>(news => heard.Add($"bob {news.Text} {news.Numbers.Count}"));
            bob.On<Bang>(bang => heard.Add($"bob bang {bang.At.X:0}"));
            match.World.Send(Recipients.Everyone.Except(bob.Connection),
                new News { Text = "é", Numbers = new[] { 1, 2 } });
            match.World.Send(bob.Connection, new News { Text = "b", Numbers = new[] { 3 } });
            match.World.Send(Recipients.EveryoneIn(new Space(2)), new News { Text = "nobody" });
            match.World.Send(Recipients.Nearby, new Bang { At = new Spot { X = 3 } });
            match.World.Send(Recipients.Nearby, new Bang { At = new Spot { X = 80 } });
            match.Run();
            heard.Sort(StringComparer.Ordinal);
            Check.Equal("ada é 1+2,bob b 1,bob bang 3", string.Join(",", heard));
        }

        [Test]
        public static void EachVerdictComesBackAsAnOutcome()
        {
            using var match = new Match();
            Client ada = match.Join();
            Pending<Shoot> deferred = default;
            match.World.On<Shoot>(shoot =>
            {
                deferred = shoot.Pending;
                return Verdict.Defer;
            });
            match.World.On<Say.View>(say => say.Message.Text == "yes" ? Verdict.Accept : Verdict.Refuse);
            var said = new Dictionary<Ticket, OutcomeStatus>();
            Reason? refusal = null;
            ada.OnOutcome<Say>(outcome => said.Add(outcome.Ticket, outcome.Status));
            ada.OnOutcome<Shoot>(outcome => refusal = outcome.IsRefused(out Reason reason) ? reason : Reason.Busy);
            Ticket yes = ada.Send(new Say { Text = "yes" }), no = ada.Send(new Say { Text = "no" });
            ada.Send(default(Shoot));
            match.Run();
            Check.Equal((OutcomeStatus.Accepted, OutcomeStatus.Refused, null), (said[yes], said[no], refusal));

            Check.True(match.World.Answer(deferred, deferred.Refuse(Reason.Cheat)));
            Check.True(!match.World.Answer(deferred, Verdict.Accept));
            match.Host.SetPaused(true);
            Ticket paused = ada.Send(new Say { Text = "yes" });
            match.Run();
            Check.Equal((Reason.Cheat, OutcomeStatus.Paused, true), (refusal, said[paused], ada.IsPaused));
        }

        [Test]
        public static void ARewindShowsWhatTheSenderSaw()
        {
            using var match = new Match();
            using var link = new SimulatedLink(new LinkConditions { Latency = TimeSpan.FromMilliseconds(80) });
            Client ada = match.Join("Ada", link.To(match.Host.Local));
            Id<Hero> target = Match.HeroOf(match.Join("Bob"));
            match.Speed = 1;
            match.Run(200);
            float rewound = 0, present = 0, seen = ada.Shown(target)!.Value.At.X;
            match.World.On<Shoot>(shoot =>
            {
                Hero past = match.World.Rewind(shoot.Pending, shoot.Message.Target)!.Value;
                (rewound, present) = (past.At.X, match.World.Find(target)!.Value.At.X);
                match.World.Rewind(default(Pending<Say>), target);
                Check.Throws<InvalidOperationException>(() => _ = past.At);
                return Verdict.Accept;
            });
            ada.Send(new Shoot { Target = target });
            match.Run();
            Check.True(Math.Abs(rewound - seen) < 0.02 && present - seen > 0.15, $"{seen}, {rewound}, {present}");
        }

        [Test]
        public static void ARewoundObjectDoesNotReadWhatAnEditHasFreed()
        {
            using var match = new Match();
            Client ada = match.Join("Ada");
            Id<Hero> target = Match.HeroOf(match.Join("Bob"));
            match.Run();
            match.World.On<Shoot>(shoot =>
            {
                Hero present = match.World.Edit(target)!.Value;
                present.Assign(new Hero.Data { Note = "alive", Marks = new byte[2], Tools = new Tool[1] });
                Hero past = match.World.Rewind(shoot.Pending, target)!.Value;
                Check.Equal(("alive", 1), (past.Note, past.Tools.Count));
                present.Assign(default);
                Check.Throws<InvalidOperationException>(() => _ = past.Note);
                Check.Throws<InvalidOperationException>(() => _ = past.Marks[0]);
                Check.Throws<InvalidOperationException>(() => past.Tools.Find(0));
                Check.Throws<InvalidOperationException>(
                    () => present.Tools.GetChanges(past.Tools, new List<EntryChange<Tool.View>>()));
                Check.Equal(default, past.At);
                Check.Equal("", match.World.Rewind(shoot.Pending, target)!.Value.Note);
                return Verdict.Accept;
            });
            ada.Send(default(Shoot));
            match.Run();
            Check.Equal(1L, ada.GetStats().Accepted);
        }

        [Test]
        public static void ConnectionsEndWithTheirReasons()
        {
            using var match = new Match(new HostConfig { BuildId = "β1" });
            var config = new ClientConfig { BuildId = "β1" };
            Check.Equal(Code.BuildMismatch, match.FailToJoin(match.Host.Local).Code);
            Check.Contains("Cheat", match.FailToJoin(match.Host.Local, match.Add(config), "Eve").Reason);
            match.Host.RefuseJoins("not now");
            Check.Equal("not now", match.FailToJoin(match.Host.Local, match.Add(config)).Reason);
            match.Host.AllowJoins();

            var heard = new List<string>();
            match.World.Joined += _ => heard.Add("joined");
            match.World.Left += (_, end) => heard.Add($"left {end.Code}");
            Client ada = match.Join("Ada", null, config), bob = match.Join("Bob", null, config);
            ada.Disconnected += end => heard.Add(end.Reason);
            bob.Disconnected += end => heard.Add(end.Reason);
            var connections = new List<Connection>();
            match.World.GetConnections(connections);
            Check.True(connections.SequenceEqual(new[] { ada.Connection, bob.Connection }));
            Check.Equal("local", match.World.GetStats(ada.Connection)!.Value.Address);
            match.World.Kick(ada.Connection, "adiós");
            match.Run();
            Check.Equal((2L, 1), (match.Host.GetStats().Joined, match.Host.GetStats().Connections));
            match.Host.Close("bedtime");
            match.RunUntil(() => match.Host.IsClosed && bob.IsClosed);
            heard.Sort(StringComparer.Ordinal);
            Check.Contains("adiós,bedtime,joined,joined,", string.Join(",", heard));
            Check.True(heard.Contains("left Kicked") && match.World.GetStats(connections[0]) == null);
        }

        [Test]
        public static void ASaveCarriesTheWorldAndItsUsersToANewHost()
        {
            string folder = Path.Combine(Path.GetTempPath(), $"é {Guid.NewGuid()}");
            Directory.CreateDirectory(folder);
            try
            {
                string path = Path.Combine(folder, "wörld.save");
                byte[] bytes;
                Id<Hero> hero;
                using (var first = new Match())
                {
                    Client ada = first.Join();
                    hero = Match.HeroOf(ada);
                    Check.True(first.World.SetUser(ada.Connection, "ada"));
                    first.World.SetSaveData(new byte[] { 1, 2 });
                    using Save save = first.World.Save();
                    first.Host.Dispose();
                    System.Threading.Tasks.Task.Run(() => save.Write(path)).Wait();
                    bytes = save.ToArray();
                }
                Check.True(bytes.SequenceEqual(File.ReadAllBytes(path)));

                using Match fromFile = new Match(), fromBytes = new Match();
                Check.Equal(Code.System, Check.Throws<ReplicateException>(() => fromFile.Host.Load(path + "x")).Code);
                Check.Throws<ReplicateException>(() => fromBytes.Host.Load(Array.Empty<byte>()));
                fromFile.Host.Load(path);
                fromBytes.Host.Load(bytes);
                foreach (World world in new[] { fromFile.World, fromBytes.World })
                {
                    Check.Equal((true, "Ada", "ada"),
                        (world.IsLoaded, world.Find(hero)!.Value.Name, world.GetUser(hero)));
                    Check.True(world.GetSaveData().SequenceEqual(new byte[] { 1, 2 }));
                }
            }
            finally
            {
                Directory.Delete(folder, true);
            }
        }
    }
}
