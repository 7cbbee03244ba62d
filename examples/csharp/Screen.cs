// The client's side of the game. It has no window, so a script stands in for the player, and it prints what it would
// draw.
using System;
using System.IO;
using Coop.Net;
using Replicate;

namespace Coop
{
    internal sealed class Screen
    {
        private readonly Client _client;
        private readonly TextWriter _output;
        private TimeSpan _nextSecond;

        public Screen(Client client, TextWriter output)
        {
            _client = client;
            _output = output;
            client.On<Opened>(opened => output.WriteLine($"{opened.By} opened a chest"));
            client.OnOutcome<Hello>(ReportRefusal);
            client.OnOutcome<Open>(ReportRefusal);
            client.Disconnected += end => output.WriteLine(end.Reason);
        }

        public void Frame(TimeSpan now)
        {
            _client.Receive(now);
            _client.Dispatch();
            foreach (Step step in _client.Steps())
            {
                foreach (var (id, player) in _client.Predicted<Player>())
                {
                    if (!step.IsReplay) _client.SetInput(id, ReadPad(player));
                    Rules.Walk(player, _client.Input<Move>(id), step.DeltaTime);
                }
            }
            if (now >= _nextSecond)
            {
                _nextSecond = now + TimeSpan.FromSeconds(1);
                foreach (var (id, _) in _client.Shown<Chest>()) _client.Send(new Open { Chest = id });
                Draw();
            }
            _client.Flush();
        }

        // In place of a pad, this heads for the chest.
        private Move ReadPad(Player me)
        {
            foreach (var (_, chest) in _client.Shown<Chest>())
            {
                float away = Math.Max(1, Rules.Distance(chest.At, me.At));
                var stick = new Vec2 { X = (chest.At.X - me.At.X) / away, Y = (chest.At.Y - me.At.Y) / away };
                return new Move { Stick = stick };
            }
            return default;
        }

        private void Draw()
        {
            foreach (var (id, player) in _client.Shown<Player>())
            {
                // The others' gold is never sent.
                string gold = _client.Owns(id) ? $" with {player.Gold} gold" : "";
                _output.WriteLine($"{player.Name} is at {player.At.X:0.##}, {player.At.Y:0.##}{gold}");
            }
        }

        private void ReportRefusal<T>(Outcome<T> outcome) where T : struct, IRefusable<Refusal>
        {
            if (outcome.IsRefused(out Refusal reason)) _output.WriteLine($"refused: {reason}");
        }
    }
}
