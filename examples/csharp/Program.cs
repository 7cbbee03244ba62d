// The tutorial's game in C#. The same loop serves a single player, a host with friends, and a guest.
using System;
using System.Diagnostics;
using System.Threading;
using Coop.Net;
using Replicate;

namespace Coop
{
    internal static class Program
    {
        private static int Main(string[] args)
        {
            string mode = args.Length == 3 ? args[1] : "";
            if (args.Length != 1 && mode != "host" && mode != "join")
            {
                Console.Error.WriteLine("Usage: coop NAME [host ADDR:PORT | join ADDR:PORT]");
                return 2;
            }
            try
            {
                Play(args[0], mode, args[args.Length - 1]);
                return 0;
            }
            catch (Exception failure) when (failure is ReplicateException or ArgumentException)
            {
                Console.Error.WriteLine(failure.Message);
                return 1;
            }
        }

        private static void Play(string name, string mode, string address)
        {
            using Host? host = mode == "join" ? null : new Host(CoopSchema.Schema, Game.Config);
            Game? game = host == null ? null : new Game(host.World);
            if (host != null && mode == "host")
            {
                host.Listen(Endpoint.Udp(address));
                Console.WriteLine($"listening on {host.Address}");
            }

            var config = new ClientConfig { Log = (level, line) => Console.Error.WriteLine(line) };
            using var client = new Client(CoopSchema.Schema, config);
            client.Connect(host?.Local ?? Endpoint.Udp(address), new Hello { Name = name });
            var screen = new Screen(client, Console.Out);

            var clock = Stopwatch.StartNew();
            do
            {
                TimeSpan now = clock.Elapsed;
                if (host != null && game != null)
                {
                    host.Receive(now);
                    foreach (Step step in host.Steps()) game.Step(step);
                    host.Flush();
                }
                screen.Frame(now);
                Thread.Sleep(10);
            }
            while (client.State != ClientState.Disconnected);
        }
    }
}
