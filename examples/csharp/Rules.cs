// The movement that the host and the client share. It does the same operations as the C++ game, so that its results
// are the same to the last bit. Mono may keep intermediate results as doubles unless they are cast, which is why each
// has a cast that looks redundant.
using System;
using Coop.Net;

namespace Coop
{
    internal static class Rules
    {
        public static float Distance(Vec2 a, Vec2 b)
        {
            double x = (float)(a.X - b.X);
            double y = (float)(a.Y - b.Y);
            return (float)Math.Sqrt(x * x + y * y);
        }

        public static void Walk(Player player, Move move, float dt)
        {
            float metres = (float)((float)(4 * dt) / Math.Max(1, Distance(move.Stick, default)));
            player.At = new Vec2
            {
                X = Advance(player.At.X, move.Stick.X, metres),
                Y = Advance(player.At.Y, move.Stick.Y, metres),
            };
        }

        private static float Advance(float from, float stick, float metres) =>
            Math.Min(Math.Max((float)(from + (float)(stick * metres)), -64), 64);
    }
}
