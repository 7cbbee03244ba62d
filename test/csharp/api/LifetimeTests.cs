// Disposal, finalizers, threads, and handlers and callbacks that call back in.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using Trial.Net;

namespace Replicate.Tests
{
    internal static class LifetimeTests
    {
        private static readonly List<Match> s_leftBehind = new List<Match>();

        [Test]
        public static void ThingsMayBeDisposedInAnyOrderAndThenThrow()
        {
            foreach (string order in new[] { "hcl", "hlc", "chl", "clh", "lhc", "lch" })
            {
                var match = new Match();
                var link = new SimulatedLink();
                Endpoint endpoint = link.To(match.Host.Local);
                Client ada = match.Join("Ada", endpoint);
                using var late = new Client(ApiSchema.Schema);
                foreach (char each in order + order)
                {
                    (each == 'h' ? match.Host : each == 'c' ? (IDisposable)ada : link).Dispose();
                    if (each != 'c') Check.Throws<ObjectDisposedException>(() => late.Connect(endpoint));
                }
                Check.Throws<ObjectDisposedException>(() => _ = match.World.Tick);
                Check.Throws<ObjectDisposedException>(() => match.World.Spawn(default(Crate.Data)));
                Check.Throws<ObjectDisposedException>(match.Host.Flush);
                Check.Throws<ObjectDisposedException>(ada.Dispatch);
                Check.Throws<ObjectDisposedException>(() => link.GetStats(Direction.ToHost));
            }
        }

        [Test]
        public static void DisposingShutsATransportDownAndNothingCallsItAfterwards()
        {
            var calls = new List<string>();
            var pipes = new Pipes();
            using (var match = new Match(new HostConfig { Log = (_, _) => calls.Add("Log") }))
            {
                match.Host.Listen(pipes.Endpoint);
                match.Join("Ada", pipes.Endpoint);
                pipes.Called = calls.Add;
            }
            Check.Equal(2, calls.FindAll(call => call == "Shutdown").Count);
            calls.Clear();
            Collect();
            Check.Equal(0, calls.Count);
        }

        // The finalizer's thread frees clients that share memory with a host which is running meanwhile.
        [Test]
        public static void WhatIsNeverDisposedIsFinalizedWithoutCallingTheGame()
        {
            var pipes = new Pipes();
            using var match = new Match(new HostConfig { MaxConnections = 200, Timeout = TimeSpan.FromDays(1) });
            match.Host.Listen(pipes.Endpoint);
            Thread game = Thread.CurrentThread;
            int strayCalls = 0, left = 0;
            pipes.Called = _ => strayCalls += Thread.CurrentThread == game ? 0 : 1;
            match.World.Left += (_, _) => ++left;
            for (int round = 0; round < 20; ++round)
            {
                Abandon(match, match.Host.Local);
                Abandon(match, pipes.Endpoint);
                GC.Collect();
                match.Run(5);
            }
            Collect();
            match.Run();
            // Mono scans stacks conservatively, and so may keep a few.
            Check.True(left >= 10, $"that enough of the local clients, {left}, were finalized");
            Check.Equal(0, strayCalls);
        }

        // Unity reloads scripts by unloading their domain, which finalizes even what is still in use. The test runs
        // itself in a second domain, which only Mono has. The environment is what the two domains share.
        [Test]
        public static void UnloadingADomainFreesWhatItLeftBehind()
        {
            if (Type.GetType("Mono.Runtime") == null) return;
            if (!AppDomain.CurrentDomain.IsDefaultAppDomain())
            {
                var pipes = new Pipes();
                var match = new Match();
                s_leftBehind.Add(match);
                match.Host.Listen(pipes.Endpoint);
                match.Host.Listen(Endpoint.Udp("127.0.0.1:0"));
                match.Join("Ada", pipes.Endpoint);
                match.Join("Bob", new SimulatedLink().To(match.Host.Local));
                match.Join("Cy", null, new ClientConfig { Encoding = WireEncoding.InPlace });
                pipes.Called = method => Environment.SetEnvironmentVariable("LATE_CALL", method);
                return;
            }
            AppDomain scripts = AppDomain.CreateDomain("scripts");
            string[] thisTest = { nameof(UnloadingADomainFreesWhatItLeftBehind) };
            string[] before = OpenSockets();
            Check.Equal(0, scripts.ExecuteAssembly(typeof(LifetimeTests).Assembly.Location, thisTest));
            Check.Equal(1, OpenSockets().Except(before).Count());
            AppDomain.Unload(scripts);
            Check.Equal(0, OpenSockets().Except(before).Count());
            Check.Equal(null, Environment.GetEnvironmentVariable("LATE_CALL"));
        }

        [Test]
        public static void AViewKeepsItsHostAlive()
        {
            Hero hero = HeroOfAnAbandonedHost();
            Collect();
            Check.Equal("a text that the host owns", hero.Note);
        }

        [Test]
        public static void ASecondThreadIsRefusedUntilTheFirstLetsGo()
        {
            using var match = new Match();
            Client ada = match.Join();
            Hero hero = ada.Shown(Match.HeroOf(ada))!.Value;
            OnAnotherThread(() =>
            {
                Check.Throws<InvalidOperationException>(match.Host.Flush);
                Check.Throws<InvalidOperationException>(match.Host.Dispose);
                Check.Throws<InvalidOperationException>(ada.Dispatch);
                Check.Throws<InvalidOperationException>(() => _ = hero.Name);
                using var bob = new Client(ApiSchema.Schema);
                Check.Throws<InvalidOperationException>(() => bob.Connect(match.Host.Local));
                using var separate = new Match();
                separate.Join();
            });
            ulong tick = match.World.Tick;
            match.Host.ReleaseThread();
            OnAnotherThread(() => match.Run());
            // That thread has ended, which lets go too.
            Check.True(match.World.Tick > tick);
        }

        [Test]
        public static void ALogMayThrowButNotCallBackIn()
        {
            Action? onLog = null;
            using var match = new Match(new HostConfig { Log = (_, _) => onLog?.Invoke() });
            Hero hero = match.World.Edit(match.World.Spawn(default(Hero.Data)))!.Value;
            void Warn() => match.World.Send(Recipients.Everyone, new Bang { At = new Spot { X = 1000 } });
            onLog = () =>
            {
                Check.Throws<InvalidOperationException>(match.Host.Flush);
                Check.Throws<InvalidOperationException>(match.Host.Dispose);
                Check.Throws<InvalidOperationException>(() => hero.Note = "changed");
                Check.Throws<InvalidOperationException>(() => new Client(ApiSchema.Schema).Dispose());
                throw new FormatException();
            };
            Check.Throws<FormatException>(Warn);
            onLog = null;
            match.Join();
        }

        [Test]
        public static void AHandlerMayThrowOrDisposeButNotRunAFrame()
        {
            using var match = new Match();
            Client ada = match.Join();
            int handled = 0;
            match.World.On<Say>(_ =>
            {
                Check.Throws<InvalidOperationException>(match.Host.Flush);
                Check.Throws<InvalidOperationException>(match.World.Dispatch);
                return ++handled == 1 ? throw new FormatException() : Verdict.Accept;
            });
            ada.Send(default(Say));
            ada.Send(default(Say));
            Check.Throws<FormatException>(() => match.Run());
            match.Run();
            Check.Equal((2, 1L), (handled, ada.GetStats().Accepted));

            ada.On<News.View>(news =>
            {
                Check.Throws<InvalidOperationException>(() => ada.Receive(match.Now));
                ada.Dispose();
                Check.Throws<InvalidOperationException>(() => _ = news.Text);
                ++handled;
            });
            ada.On<News>(_ => handled = -1);
            match.World.Send(Recipients.Everyone, default(News));
            match.World.Send(Recipients.Everyone, default(News));
            Check.Throws<ObjectDisposedException>(() => match.Run());
            Check.Equal(3, handled);
        }

        // This process's sockets, as Linux names them. Whether a port is free would depend on other processes too.
        private static string[] OpenSockets() => Directory.GetFileSystemEntries("/proc/self/fd").Select(path =>
        {
            var target = new byte[64];
            int size = (int)ReadLink(Encoding.ASCII.GetBytes(path + "\0"), target, (IntPtr)target.Length);
            return Encoding.ASCII.GetString(target, 0, Math.Max(size, 0));
        }).Where(target => target.StartsWith("socket:", StringComparison.Ordinal)).ToArray();

        [DllImport("libc", EntryPoint = "readlink")]
        private static extern IntPtr ReadLink(byte[] path, [Out] byte[] target, IntPtr capacity);

        private static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static void Abandon(Match match, Endpoint endpoint)
        {
            match.Join("Ada", endpoint);
            match.Clients.Clear();
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static Hero HeroOfAnAbandonedHost()
        {
            World world = new Host(ApiSchema.Schema).World;
            return world.Find(world.Spawn(new Hero.Data { Note = "a text that the host owns" }))!.Value;
        }

        private static void OnAnotherThread(Action action)
        {
            Exception? failure = null;
            var thread = new Thread(() =>
            {
                try
                {
                    action();
                }
                catch (Exception exception)
                {
                    failure = exception;
                }
            });
            thread.Start();
            thread.Join();
            if (failure != null) throw new CheckFailedException(failure.ToString());
        }
    }
}
