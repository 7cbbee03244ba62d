// A host and its clients on virtual time. Each client is given a Hero, which both sides move by its input.
using System;
using System.Collections.Generic;
using System.Linq;
using Trial.Net;

namespace Replicate.Tests
{
    internal sealed class Match : IDisposable
    {
        public Match(HostConfig? config = null)
        {
            Host = new Host(ApiSchema.Schema, config);
            World.On<Greet>(greet =>
            {
                if (greet.Message.Name == "Eve") return greet.Refuse(Reason.Cheat);
                var options = new SpawnOptions { Owner = greet.Sender, ViewRadius = 20 };
                World.Spawn(new Hero.Data { Name = greet.Message.Name }, options);
                return Verdict.Accept;
            });
            World.On<Shoot>(_ => Verdict.Accept);
            World.On<Say>(_ => Verdict.Accept);
        }

        public Host Host { get; }
        public World World => Host.World;
        public List<Client> Clients { get; } = new List<Client>();
        public TimeSpan Now { get; private set; }
        // The input of every client.
        public float Speed { get; set; }
        // What the host's game does in each step, besides moving the heroes.
        public Action? HostStep { get; set; }
        public int Replays { get; private set; }

        public static Id<Hero> HeroOf(Client client) => client.Owned<Hero>().Single().Id;

        public Client Add(ClientConfig? config = null)
        {
            Clients.Add(new Client(ApiSchema.Schema, config));
            return Clients[Clients.Count - 1];
        }

        public Client Join(string name = "Ada", Endpoint? endpoint = null, ClientConfig? config = null)
        {
            Client client = Add(config);
            client.Connect(endpoint ?? Host.Local, new Greet { Name = name });
            RunUntil(() => client.State == ClientState.Ready && client.Shown<Hero>().Any(hero => client.Owns(hero.Id)));
            return client;
        }

        // Tries to join, and returns why that failed.
        public Ending FailToJoin(Endpoint endpoint, Client? client = null, string name = "Ada")
        {
            Ending? ending = null;
            client ??= Add();
            client.Disconnected += why => ending = why;
            client.Connect(endpoint, new Greet { Name = name });
            RunUntil(() => ending != null);
            return ending!;
        }

        public void RunUntil(Func<bool> done)
        {
            for (int frames = 0; !done(); ++frames)
            {
                Check.True(frames < 3000, "that it happened within 30 s");
                Run(1);
            }
        }

        public void Run(int frames = 50)
        {
            for (int i = 0; i < frames; ++i)
            {
                Now += TimeSpan.FromMilliseconds(10);
                Host.Receive(Now);
                foreach (Step step in Host.Steps())
                {
                    World.Dispatch();
                    foreach (var (id, hero) in World.EditAll<Hero>()) Walk(hero, World.Input<Steer>(id), step);
                    HostStep?.Invoke();
                }
                Host.Flush();
                foreach (Client client in Clients) RunFrame(client);
            }
        }

        public void Dispose()
        {
            foreach (Client client in Clients) client.Dispose();
            Host.Dispose();
        }

        private static void Walk(Hero hero, Steer steer, Step step) =>
            hero.At = new Spot { X = hero.At.X + steer.Speed * step.DeltaTime, Y = hero.At.Y };

        private void RunFrame(Client client)
        {
            client.Receive(Now);
            client.Dispatch();
            foreach (Step step in client.Steps())
            {
                if (step.IsReplay) ++Replays;
                foreach (var (id, hero) in client.Predicted<Hero>())
                {
                    if (!step.IsReplay) client.SetInput(id, new Steer { Speed = Speed });
                    Walk(hero, client.Input<Steer>(id), step);
                }
            }
            client.Flush();
        }
    }
}
