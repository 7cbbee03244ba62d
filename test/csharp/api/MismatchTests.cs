// Types that say one thing of a table while the schema in use says another.
using System;
using System.IO;
using Replicate.Generated;
using Trial.Net;

namespace Replicate.Tests
{
    internal static class MismatchTests
    {
        [Test]
        public static void ATypeThatClaimsTheWrongKindIsRefused()
        {
            using var match = new Match();
            Client ada = match.Join();
            World world = match.World;
            AnyId hero = Match.HeroOf(ada);
            Ticket ticket = ada.Send(default(Say));
            Refused(
                () => world.Count<AnyKind<News>>(),
                () => world.All<AnyKind<News>>(),
                () => world.Input<AnyKind<News>>(hero),
                () => world.Send(Recipients.Everyone, default(AnyKind<Say>)),
                () => world.Spawn<AnyKind<Hero.Data>, AnyKind<News>>(default),
                () => ada.Shown<AnyKind<News>>(),
                () => ada.Input<AnyKind<News>>(hero),
                () => ada.SetInput(hero.As<AnyKind<News>>(), default(AnyKind<News>)),
                () => ada.Send(default(AnyKind<News>)),
                () => ada.PredictSpawn<AnyKind<Hero.Data>, AnyKind<Rocket.Data>>(ticket, default),
                () => ada.Connect(match.Host.Local, default(AnyKind<Steer>)));
            match.Run();
            Check.Equal((ClientState.Ready, 1), (ada.State, world.Count<AnyKind<Hero.Data>>()));
        }

        [Test]
        public static void TheHostsOwnSchemaSaysWhetherAnObjectHasAHistory()
        {
            using Schema schema = Without(", history");
            using var host = new Host(schema);
            Id<Hero> hero = host.World.Spawn(default(Hero.Data));
            var refused = Check.Throws<ArgumentException>(() => host.World.Rewind(default(Pending<Shoot>), hero));
            Check.Contains("not marked `history`", refused.Message);
        }

        [Test]
        public static void TheClientsOwnSchemaSaysWhichFieldsNotify()
        {
            using Schema schema = Without(" (notify)");
            using var match = new Match();
            Id<Crate> id = match.World.Spawn(default(Crate.Data));
            var client = new Client(schema);
            match.Clients.Add(client);
            int changes = 0;
            client.OnChanged<Crate>(_ => ++changes);
            client.Connect(match.Host.Local);
            match.RunUntil(() => client.Shown(id) != null);
            Crate crate = match.World.Edit(id)!.Value;
            crate.Open = true;
            match.Run();
            Check.Equal(1, changes);
        }

        // The tests' schema without an attribute that the fingerprint leaves out.
        private static Schema Without(string attribute)
        {
            string path = Path.Combine(Environment.GetEnvironmentVariable("REPLICATE_SOURCE")!, "test/csharp/api.fbs");
            return Schema.Parse(File.ReadAllText(path).Replace(attribute, ""));
        }

        private static void Refused(params Action[] misuses)
        {
            foreach (Action misuse in misuses) Check.Throws<ArgumentException>(misuse);
        }

        // Stands for the table T, and has the interface of every kind.
        private struct AnyKind<T> : IObject<AnyKind<T>>, IObjectData<AnyKind<Hero.Data>>, IControlledBy<AnyKind<T>>,
            IInput, IHello, IClientMessage, IHostMessage
            where T : struct, ITable
        {
            public readonly TableType Type => TableType.Of<T>();

            public readonly AnyKind<T> Read(Place place) => this;

            public readonly void Write(Place place)
            {
            }
        }
    }
}
