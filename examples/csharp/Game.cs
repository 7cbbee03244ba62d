// The host's side of the game. It edits its objects, and the library sends what changed to the clients that are near.
using Coop.Net;
using Replicate;

namespace Coop
{
    internal sealed class Game
    {
        private readonly World _world;

        public Game(World world)
        {
            _world = world;
            world.On<Hello>(OnHello);
            world.On<Open>(OnOpen);
            world.Spawn(new Chest.Data { At = new Vec2 { X = 6 } });
        }

        public static HostConfig Config => new HostConfig { TickRate = 30, MaxConnections = 8 };

        public void Step(Step step)
        {
            _world.Dispatch();
            foreach (var (id, player) in _world.EditAll<Player>())
            {
                Rules.Walk(player, _world.Input<Move>(id), step.DeltaTime);
            }
        }

        // The client steers what it owns and sees 50 m round it. When it leaves, that is destroyed.
        private Verdict OnHello(From<Hello> hello)
        {
            if (hello.Message.Name.Length == 0) return hello.Refuse(Refusal.NoName);
            var options = new SpawnOptions { Owner = hello.Sender, ViewRadius = 50 };
            _world.Spawn(new Player.Data { Name = hello.Message.Name }, options);
            return Verdict.Accept;
        }

        private Verdict OnOpen(From<Open> open)
        {
            // Somebody else may have been quicker.
            if (_world.Find(open.Message.Chest) is not Chest chest) return open.Refuse(Refusal.Gone);

            foreach (var (_, opener) in _world.Owned<Player>(open.Sender))
            {
                if (Rules.Distance(opener.At, chest.At) > 2) continue;
                foreach (var (_, player) in _world.EditAll<Player>()) player.Gold += chest.Gold;
                _world.Send(Recipients.Everyone, new Opened { By = opener.Name });
                _world.Spawn(new Chest.Data { At = new Vec2 { X = chest.At.Y, Y = -chest.At.X } });
                _world.Destroy(open.Message.Chest);
                return Verdict.Accept;
            }
            return open.Refuse(Refusal.TooFar);
        }
    }
}
