// A client's notices, prediction and resuming, and the garbage of a whole frame.
using System;
using System.Collections.Generic;
using System.Linq;
using Trial.Net;

namespace Replicate.Tests
{
    internal static class ClientTests
    {
        [Test]
        public static void NoticesFollowAnObjectsLife()
        {
            using var match = new Match();
            Client ada = match.Join();
            var heard = new List<string>();
            ada.OnAppeared<Crate>(crate => heard.Add($"appeared {crate.Value.Weight}"));
            ada.OnChanged<Crate>(crate => heard.Add(
                $"{crate.Before.Open} to {crate.Value.Open} " +
                $"{crate.Has(Crate.Fields.Open)} {crate.Has(Crate.Fields.At)}"));
            ada.OnVanished<Crate>(crate => heard.Add($"{crate.Cause} {crate.Value.Weight}"));
            ada.OnRebound<Hero>(hero => heard.Add($"pet {hero.IsPresent}"));
            ada.OnAppeared<Crate>(_ => heard.Add("removed")).Dispose();

            Id<Crate> id = match.World.Spawn(new Crate.Data { Weight = 1 });
            match.Run();
            Crate edited = match.World.Edit(id)!.Value;
            // The weight is not marked `notify`.
            edited.Weight = 2;
            Hero owner = match.World.Edit(Match.HeroOf(ada))!.Value;
            owner.Pet = id;
            match.Run();
            edited = match.World.Edit(id)!.Value;
            edited.Open = true;
            match.Run();
            match.World.Destroy(id);
            match.Run();
            Check.Equal("appeared 1,False to True True False,Destroyed 2,pet False", string.Join(",", heard));
        }

        [Test]
        public static void AWrongPredictionIsCorrectedAndReplayed()
        {
            using var match = new Match();
            using var link = new SimulatedLink(new LinkConditions { Latency = TimeSpan.FromMilliseconds(60) });
            var log = new List<string>();
            Client ada = match.Join("Ada", link.To(match.Host.Local), new ClientConfig { Log = (_, l) => log.Add(l) });
            ada.SetCorrections(new CorrectionConfig { Log = true });
            Id<Hero> id = Match.HeroOf(ada);
            match.Run(200);
            match.Speed = 1;
            match.Run(200);
            Check.Equal((0L, 0), (ada.GetStats().Corrections, match.Replays));
            Check.True(ada.Predicted(id)!.Value.At.X > ada.Latest(id)!.Value.At.X + 0.1, "that prediction is ahead");

            float error = 0;
            ada.OnCorrected<Hero>(hero =>
                error = hero.Differs(Hero.Fields.At) ? hero.Value.At.Y - hero.Predicted.At.Y : 0);
            Hero pushed = match.World.Edit(id)!.Value;
            pushed.At = new Spot { X = pushed.At.X, Y = 3 };
            match.Run();
            Check.True(Math.Abs(error - 3) < 0.01 && match.Replays > 0 && ada.Predicted(id)!.Value.At.Y > 2.99);
            Check.Equal(1L, ada.GetStats().Corrections);
            Check.Contains("Hero", log.Single());
        }

        [Test]
        public static void APredictedSpawnGivesWayToTheHostsObject()
        {
            using var match = new Match();
            Client ada = match.Join();
            Id<Rocket> real = default;
            match.World.On<Say>(say =>
            {
                real = match.World.Spawn(default(Rocket.Data),
                    new SpawnOptions { Owner = say.Sender, Ticket = say.Ticket });
                return Verdict.Accept;
            });
            (Id<Rocket>, VanishCause, Id<Rocket>) vanished = default;
            ada.OnVanished<Rocket>(rocket => vanished = (rocket.Id, rocket.Cause, rocket.Successor));
            Id<Rocket> standIn = ada.PredictSpawn(ada.Send(default(Say)), new Rocket.Data { At = new Spot { X = 2 } });
            Check.Equal(2F, ada.Shown(standIn)!.Value.At.X);
            match.Run();
            Check.Equal((standIn, VanishCause.Matched, real), vanished);

            Id<Rocket> others = match.World.Spawn(default(Rocket.Data));
            match.Run();
            Check.True(ada.Predicted(others) == null && ada.SetPredicted(others, true));
            match.Run();
            Check.True(ada.Predicted(others) != null);
        }

        [Test]
        public static void AClientResumesAfterItsLinkWasCut()
        {
            using var match = new Match(
                new HostConfig { Grace = TimeSpan.FromSeconds(20), Timeout = TimeSpan.FromSeconds(4) });
            using var link = new SimulatedLink();
            Client ada = match.Join("Ada", link.To(match.Host.Local));
            var heard = new List<string>();
            ada.Interrupted += _ => heard.Add("interrupted");
            ada.Resumed += () => heard.Add("resumed");
            match.World.Away += (_, _) => heard.Add("away");
            match.World.Returned += _ => heard.Add("returned");
            link.SetConditions(new LinkConditions { Loss = 1 });
            match.RunUntil(() => heard.Count == 2);
            Check.True(ada.IsInterrupted && link.GetStats(Direction.ToClient).Lost > 0);
            link.SetConditions(new LinkConditions());
            match.RunUntil(() => heard.Count == 4);
            Check.Equal("interrupted,away,resumed,returned", string.Join(",", heard));
        }

        [Test]
        public static void ASteadyFrameMakesNoGarbage()
        {
            using var match = new Match();
            using var link = new SimulatedLink(
                new LinkConditions { Latency = TimeSpan.FromMilliseconds(30), Loss = 0.02 });
            var pipes = new Pipes();
            match.Host.Listen(pipes.Endpoint.Encrypted());
            Client ada = match.Join("Ada", link.To(match.Host.Local));
            Client bob = match.Join("Bob", pipes.Endpoint.Encrypted());
            Id<Hero> target = Match.HeroOf(bob);
            var counts = new int[8];
            var connections = new List<Connection>();
            int[] numbers = { 1, 2, 3 };
            Id<Crate> crate = default;
            match.Speed = 0.5F;
            match.World.On<Shoot>(shoot =>
            {
                if (match.World.Rewind(shoot.Pending, shoot.Message.Target) != null) ++counts[0];
                return shoot.Refuse(Reason.Busy);
            });
            match.HostStep = () =>
            {
                match.World.GetConnections(connections);
                match.World.Send(Recipients.Everyone, new News { Text = "again", Numbers = numbers });
                if (match.World.Tick % 10 != 0) return;
                match.World.Destroy(crate);
                crate = match.World.Spawn(new Crate.Data { Weight = (int)match.Host.GetStats().Ticks });
                foreach (var (_, hero) in match.World.EditAll<Hero>()) hero.At = new Spot { X = hero.At.X - 0.1F };
            };
            ada.On<News.View>(news => counts[1] += news.Text == "again" && news.Numbers[2] == 3 ? 1 : 0);
            ada.OnOutcome<Shoot>(outcome => counts[2] += outcome.IsRefused(out Reason _) ? 1 : 0);
            ada.OnAppeared<Crate>(_ => ++counts[3]);
            ada.OnVanished<Crate>(_ => ++counts[4]);
            ada.OnChanged<Hero>(hero => counts[5] += hero.Has(Hero.Fields.At) ? 1 : 0);
            ada.OnCorrected<Hero>(_ => ++counts[6]);

            void Play(int frames)
            {
                for (int i = 0; i < frames; ++i)
                {
                    ada.Send(new Shoot { Target = target });
                    bob.Send(new Say { Text = "hello" });
                    match.Run(1);
                    foreach (var (_, hero) in ada.Shown<Hero>()) counts[7] += hero.Name.Length;
                }
            }
            Play(300);
            Array.Clear(counts, 0, counts.Length);
            long before = Check.AllocatedBytes();
            Play(600);
            Check.Equal(0, Check.AllocatedBytes() - before);
            Check.True(counts.All(count => count >= 10), $"that all of {string.Join(" ", counts)} happened often");
        }

        [Test]
        public static void AShownObjectOutlastsTheChoiceToPredictAnother()
        {
            using var match = new Match();
            Client ada = match.Join("Ada");
            Id<Hero> other = Match.HeroOf(match.Join("Bob"));
            match.Run();
            Hero shown = ada.Shown(Match.HeroOf(ada))!.Value;
            Check.True(ada.SetPredicted(other, true));
            Check.Equal(("Ada", default(Spot), ""), (shown.Name, shown.At, shown.Note));
        }
    }
}
