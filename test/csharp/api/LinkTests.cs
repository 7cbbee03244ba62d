// UDP, encryption, connect tokens and a game's own transport.
using System;
using System.Collections.Generic;
using System.Threading;
using Trial.Net;

namespace Replicate.Tests
{
    internal static class LinkTests
    {
        [Test]
        public static void OnlyTheRightKeysConnectOverUdp()
        {
            var key = SecretKey.Parse($"\uFEFF# The server's key\r\n{SecretKey.Generate().Export()}\r\n");
            Check.True(!key.ToString()!.Contains("x25519"));
            Check.Equal(Code.Invalid, Check.Throws<ReplicateException>(() => PublicKey.Parse(key.Export())).Code);

            // Virtual time must not outrun the sockets.
            using var match = new Match { HostStep = () => Thread.Sleep(5) };
            match.Host.Listen(Endpoint.Udp("127.0.0.1:0", new Encryption { Key = key, MatchKey = "sésame" }));
            string address = match.Host.Address;
            Endpoint With(PublicKey pin, string word) =>
                Endpoint.Udp(address, new Encryption { ServerKey = pin, MatchKey = word });

            Client ada = match.Join("Ada", With(PublicKey.Parse(key.PublicKey.ToString()), "sésame"));
            Check.Contains("127.0.0.1:", match.World.GetStats(ada.Connection)!.Value.Address);
            Check.Equal(Code.KeyMismatch, match.FailToJoin(With(SecretKey.Generate().PublicKey, "sésame")).Code);
            Check.Equal(Code.KeyMismatch, match.FailToJoin(With(key.PublicKey, "barley")).Code);
            Endpoint plain = Endpoint.Udp(address, new Encryption { Plain = true });
            Check.Equal(Code.EncryptionMismatch, match.FailToJoin(plain).Code);

            using var second = new Host(ApiSchema.Schema);
            Check.Equal(Code.System, Check.Throws<ReplicateException>(() => second.Listen(Endpoint.Udp(address))).Code);
            Check.Equal(Code.Invalid, Check.Throws<ReplicateException>(() => second.Listen(Endpoint.Udp(""))).Code);
        }

        [Test]
        public static void AHostAdmitsOnlyValidTokens()
        {
            var (secretKey, publicKey) = Tokens.MakeKeys();
            var now = new DateTimeOffset(2030, 1, 1, 0, 0, 0, TimeSpan.Zero);
            Func<DateTimeOffset> clock = () => now;
            using var match = new Match();
            Check.Throws<ReplicateException>(() => match.Host.RequireTokens(new TokenOptions()));
            match.Host.RequireTokens(
                new TokenOptions { PublicKey = publicKey, Audience = "eu", Leeway = default, Clock = () => clock() });
            Client With(int seconds)
            {
                Client client = match.Add();
                client.SetToken(Tokens.Mint(secretKey, "åda", now.AddSeconds(seconds), "eu", "{\"rank\":3}"));
                return client;
            }

            Client ada = With(60);
            ada.Connect(match.Host.Local);
            match.RunUntil(() => ada.State == ClientState.Ready);
            Check.Equal("åda", match.World.GetUser(ada.Connection));
            Check.Contains("\"rank\":3", match.World.GetClaims(ada.Connection));
            Check.Equal(Code.BadToken, match.FailToJoin(match.Host.Local).Code);
            Check.Equal(Code.BadToken, match.FailToJoin(match.Host.Local, With(-5)).Code);

            clock = () => throw new TimeZoneNotFoundException();
            Client bob = With(60);
            Check.Throws<TimeZoneNotFoundException>(() => match.FailToJoin(match.Host.Local, bob));
            match.Run();
            Check.Equal((ClientState.Disconnected, 3L), (bob.State, match.Host.GetStats().BadTokens));
        }

        [Test]
        public static void AGamesTransportCarriesAMatchAndMayReuseItsPeers()
        {
            var pipes = new Pipes();
            using var match = new Match();
            Ending failure = match.FailToJoin(pipes.Endpoint);
            Check.Equal((Code.Unreachable, "cannot connect to pipes: nobody listens"), (failure.Code, failure.Reason));
            match.Host.Listen(pipes.Endpoint.Encrypted());
            Check.Equal("the pipes", match.Host.Address);
            for (int round = 0; round < 2; ++round)
            {
                Client ada = match.Join("Ada", pipes.Endpoint.Encrypted());
                Check.Equal("pipe 0", match.World.GetStats(ada.Connection)!.Value.Address);
                ada.Disconnect();
                match.RunUntil(() => ada.IsClosed && match.World.Count<Hero>() == 0);
            }
        }

        [Test]
        public static void ATransportThatBreaksTheRulesHarmsOnlyItsOwnPeer()
        {
            var pipes = new Pipes();
            using var match = new Match();
            match.Host.Listen(pipes.Endpoint);
            Client ada = match.Join("Ada", pipes.Endpoint), bob = match.Join("Bob", pipes.Endpoint);
            Client cy = match.Join("Cy", pipes.Endpoint);
            Queue<TransportEvent> arrivals = pipes.Listener!.Arrivals;
            arrivals.Enqueue(TransportEvent.Packet(77, Traffic.State, default));
            arrivals.Enqueue(TransportEvent.Closed(77, (Code)(-1)));
            arrivals.Enqueue(TransportEvent.Packet(1, Traffic.State, new ArraySegment<byte>(new byte[70000])));
            arrivals.Enqueue(TransportEvent.Packet(2, (Traffic)(-1), default));
            arrivals.Enqueue(TransportEvent.Opened(0));
            Check.Throws<InvalidOperationException>(() => match.Run());
            match.Run();
            Check.Equal((ClientState.Ready, ClientState.Disconnected, ClientState.Disconnected),
                (ada.State, bob.State, cy.State));
            Check.Throws<InvalidOperationException>(() => match.Host.Listen(Endpoint.Custom("none", _ => null!)));
        }

        [Test]
        public static void AnExceptionFromAnyMethodOfATransportComesOutOfTheCall()
        {
            string[] methods =
            {
                "Open", "LocalAddress", "Poll", "GetAddress", "Send", "Flush", "GetBacklog", "Close", "IsClosing",
                "Shutdown",
            };
            foreach (string method in methods)
            {
                var pipes = new Pipes();
                var match = new Match();
                pipes.Called = called =>
                {
                    if (called == method) throw new FormatException(method);
                };
                Check.Equal(method, Check.Throws<FormatException>(() =>
                {
                    match.Host.Listen(pipes.Endpoint);
                    match.World.GetStats(match.Join("Ada", pipes.Endpoint).Connection);
                    match.Host.Close();
                    match.RunUntil(() => match.Host.IsClosed);
                    match.Dispose();
                }).Message);
                pipes.Called = null;
                match.Dispose();
            }
        }
    }
}
