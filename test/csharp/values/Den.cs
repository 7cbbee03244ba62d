// A host with one Beast, and a client that is connected to it, on virtual time.
using System;
using Fauna.Net;

namespace Replicate.Tests
{
    internal sealed class Den : IDisposable
    {
        private TimeSpan _now;
        private bool _trades;

        public Den(in Beast.Data value = default, Schema? schema = null)
        {
            Host = new Host(schema ?? ValuesSchema.Schema);
            Id = World.Spawn(value);
            Client.Connect(Host.Local);
            Run();
        }

        public Host Host { get; }
        public Client Client { get; } = new Client(ValuesSchema.Schema);
        public World World => Host.World;
        public Id<Beast> Id { get; }
        public Beast Edited => World.Edit(Id)!.Value;
        public Beast Found => World.Find(Id)!.Value;
        public Beast Replica => Client.Latest(Id)!.Value;

        // A value with something in every field.
        public static Beast.Data Full()
        {
            Stance stance = Stance.Default;
            stance.Crouched = true;
            stance.Paws[3] = new Point(7, 8);
            stance.Claws[19] = 9;
            var coin = new Loot { Uid = 9, Name = "coin", Wear = 0.5f };
            var bag = new Loot { Uid = 4, Charms = new[] { new Charm { Level = 2 } }, Contents = new[] { coin } };
            return new Beast.Data
            {
                At = new Point(1, -2),
                Name = "Zoë",
                Title = "",
                Health = 0,
                Temper = Temper.Cross,
                Marks = Marks.Spots | Marks.Stripes,
                Stance = stance,
                Mana = 0,
                Fever = new Fever { Doses = new Charm[1] },
                Charm = new Charm { Spell = "\U0001F600" },
                Hull = new Crate { Loot = new[] { coin } },
                Trail = new[] { new Point(3, 4) },
                Levels = new[] { 5, 9 },
                Calls = new[] { "moo", "" },
                Tales = new[] { "long ago" },
                Loot = new[] { bag, coin },
                Skills = new[] { new Skill { Name = "dig" } },
                Hulls = new Hull[] { new Ball(), new Point(5, 6), "word", default },
                Chain = new Link { Number = 1, Next = new Link { Number = 2 } },
            };
        }

        public void OnBarter<T>(Func<From<T>, Verdict> handler) where T : struct, IReadable<T>
        {
            World.On(handler);
            _trades = true;
        }

        public void Run(int frames = 30)
        {
            for (int i = 0; i < frames; ++i)
            {
                _now += TimeSpan.FromMilliseconds(20);
                Host.Receive(_now);
                foreach (Step _ in Host.Steps())
                {
                    if (_trades) World.Dispatch();
                }
                Host.Flush();
                Client.Receive(_now);
                Client.Dispatch();
                foreach (Step _ in Client.Steps())
                {
                }
                Client.Flush();
            }
        }

        // Lets the changes travel, and checks that both sides then hold the same.
        public Beast.Data Replicated()
        {
            Run();
            Check.Equal(TableJson.Write(Found.ToValue()), TableJson.Write(Replica.ToValue()));
            return Replica.ToValue();
        }

        public void Dispose()
        {
            Client.Dispose();
            Host.Dispose();
        }
    }
}
