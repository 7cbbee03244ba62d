// The example's client predicts against the tutorial's C++ host, over UDP on loopback.
//
// A late input is a correction, so the machine's load must not delay one. The test keeps the clock of both sides, and
// repeats each moment until every byte that either side has sent has arrived.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using Coop.Net;

namespace Replicate.Tests
{
    internal static class PredictionTests
    {
        [Test]
        public static void AClientIsNeverCorrectedByACppHostOnACleanLink()
        {
            var (stats, inexact, metres, gold) = Play("1");
            Check.Equal((0, 0), (stats.Corrections, inexact));
            Check.True(stats.Steps > 280 && metres > 25 && gold >= 30, $"{stats.Steps} steps, {metres} m, {gold} gold");
        }

        [Test]
        public static void AHostThatMovesOnePercentFasterCorrectsIt() =>
            Check.True(Play("1.01").Stats.Corrections > 20);

        // `Inexact` counts the frames in which the host's position was not, to the bit, one that had been predicted.
        private static (ClientStats Stats, int Inexact, float Metres, uint Gold) Play(string speed)
        {
            string program =
                Path.Combine(Environment.GetEnvironmentVariable("REPLICATE_BIN")!, "../test/bin/stepped_host");
            using Process host = Process.Start(new ProcessStartInfo(Path.GetFullPath(program), speed)
            {
                UseShellExecute = false,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
            })!;
            // The host ends with its input.
            using StreamWriter clock = host.StandardInput;
            using var client = new Client(CoopSchema.Schema);
            client.Connect(Endpoint.Udp(host.StandardOutput.ReadLine()!), new Hello { Name = "Ada" });
            var screen = new Coop.Screen(client, TextWriter.Null);

            bool RunMoment(int milliseconds)
            {
                clock.WriteLine(milliseconds.ToString(CultureInfo.InvariantCulture));
                string hostBytes = host.StandardOutput.ReadLine()!;
                screen.Frame(TimeSpan.FromMilliseconds(milliseconds));
                ClientStats stats = client.GetStats();
                return stats.BytesOut > 0 && hostBytes == $"{stats.BytesOut} {stats.BytesIn}";
            }

            float metres = 0;
            Vec2 last = default;
            var predicted = new HashSet<(float, float)> { default };
            int inexact = 0;
            for (int now = 0; now < 10000; now += 10)
            {
                for (int repeats = 0; !RunMoment(now); ++repeats)
                {
                    Check.True(repeats < 60000 && client.State != ClientState.Disconnected, "that the bytes arrived");
                    if (repeats > 3) Thread.Sleep(1);
                }
                foreach (var (_, player) in client.Predicted<Player>())
                {
                    metres += Coop.Rules.Distance(last, player.At);
                    last = player.At;
                    predicted.Add((last.X, last.Y));
                }
                inexact += client.Owned<Player>().Count(own => !predicted.Contains((own.Value.At.X, own.Value.At.Y)));
            }
            return (client.GetStats(), inexact, metres, client.Owned<Player>().Single().Value.Gold);
        }
    }
}
