// Keys, and the options for encrypting an endpoint.
using System;

namespace Replicate
{
    /// <summary>How an endpoint encrypts. The endpoint copies the options.</summary>
    public sealed unsafe class Encryption
    {
        internal delegate IntPtr Use(rep_encryption* options);

        /// <summary>The server's key, for listening. Without it, each listen makes a key and logs it.</summary>
        public SecretKey? Key { get; set; }
        /// <summary>
        /// The key to pin, for connecting. Without it, someone who can intercept the connection can pose as the server.
        /// </summary>
        public PublicKey? ServerKey { get; set; }
        /// <summary>A password that both ends share. Make it long and random.</summary>
        public string? MatchKey { get; set; }
        /// <summary>Switches encryption off. Both ends must set this, and give no key.</summary>
        public bool Plain { get; set; }

        internal static Encryption CopyOf(Encryption? options) =>
            options == null ? new Encryption() : (Encryption)options.MemberwiseClone();

        internal IntPtr With(Use use)
        {
            rep_secret_key key = Key?.Raw ?? default;
            rep_public_key serverKey = ServerKey?.Raw ?? default;
            byte[] matchKey = Utf8.Terminated(MatchKey);
            fixed (byte* pinned = matchKey)
            {
                var options = new rep_encryption
                {
                    size = (uint)sizeof(rep_encryption),
                    key = Key == null ? null : &key,
                    server_key = ServerKey == null ? null : &serverKey,
                    plain = Native.Bool(Plain),
                    match_key = Utf8.Text(pinned, matchKey),
                };
                return use(&options);
            }
        }
    }

    /// <summary>The X25519 key with which a server proves who it is. <c>ToString</c> does not reveal it.</summary>
    public sealed unsafe class SecretKey
    {
        private SecretKey(rep_secret_key raw)
        {
            Raw = raw;
            PublicKey = new PublicKey(Native.rep_public_key_of(&raw));
        }

        /// <summary>The half that clients pin.</summary>
        public PublicKey PublicKey { get; }

        internal rep_secret_key Raw { get; }

        /// <summary>Makes a key from the system's random generator.</summary>
        public static SecretKey Generate() => new SecretKey(Native.rep_secret_key_generate());

        /// <summary>Finds the one secret key in a text, which may be the whole contents of a key file.</summary>
        /// <exception cref="ReplicateException">The text does not have exactly one.</exception>
        public static SecretKey Parse(string text)
        {
            byte[] bytes = Utf8.Terminated(Require.NotNull(text, nameof(text)));
            rep_secret_key key;
            fixed (byte* pinned = bytes) Native.Check(Native.rep_secret_key_parse(Utf8.Text(pinned, bytes), &key));
            return new SecretKey(key);
        }

        /// <summary>The key as it is written in a key file: "x25519-secret:" and 64 hexadecimal digits.</summary>
        public string Export()
        {
            rep_secret_key key = Raw;
            rep_key_text text = Native.rep_secret_key_text(&key);
            return Utf8.DecodeTerminated(text.text);
        }
    }

    /// <summary>The public half of a server's key, which a client pins.</summary>
    public sealed unsafe class PublicKey
    {
        internal PublicKey(rep_public_key raw) => Raw = raw;

        internal rep_public_key Raw { get; }

        /// <summary>Finds the one public key in a text, which may be the whole contents of a key file.</summary>
        /// <exception cref="ReplicateException">The text does not have exactly one.</exception>
        public static PublicKey Parse(string text)
        {
            byte[] bytes = Utf8.Terminated(Require.NotNull(text, nameof(text)));
            rep_public_key key;
            fixed (byte* pinned = bytes) Native.Check(Native.rep_public_key_parse(Utf8.Text(pinned, bytes), &key));
            return new PublicKey(key);
        }

        /// <summary>The key as text: "x25519-public:" and 64 hexadecimal digits.</summary>
        public override string ToString()
        {
            rep_public_key key = Raw;
            rep_key_text text = Native.rep_public_key_text(&key);
            return Utf8.DecodeTerminated(text.text);
        }
    }
}
