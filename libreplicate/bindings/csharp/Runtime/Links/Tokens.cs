// Connect tokens, by which a host admits only the players that the game's backend has vouched for.
using System;

namespace Replicate
{
    /// <summary>Which connect tokens a host admits.</summary>
    public sealed class TokenOptions
    {
        /// <summary>
        /// The backend's public key, as PEM, a JSON Web Key or key set, hex or base64. While keys are being rotated,
        /// give several, one after another.
        /// </summary>
        public string PublicKey { get; set; } = "";
        /// <summary>A token's <c>aud</c> must be or contain this text. Without it, a token must have none.</summary>
        public string? Audience { get; set; }
        /// <summary>By how much the backend's clock may differ from this one, in whole seconds.</summary>
        public TimeSpan Leeway { get; set; } = TimeSpan.FromSeconds(30);
        /// <summary>How many used tokens the host remembers, so that they cannot be used again.</summary>
        public int MaxRemembered { get; set; } = 250000;
        /// <summary>Tells the time by which tokens expire.</summary>
        public Func<DateTimeOffset> Clock { get; set; } = () => DateTimeOffset.UtcNow;

        // Call this within a call of the host.
        internal unsafe void ApplyTo(IntPtr host)
        {
            int leeway = (int)(Require.Duration(Leeway, nameof(Leeway)) / 1000000000);
            byte[] key = Utf8.Terminated(PublicKey);
            byte[] audience = Utf8.Terminated(Audience);
            fixed (byte* pinnedKey = key, pinnedAudience = audience)
            {
                var options = new rep_token_options
                {
                    size = (uint)sizeof(rep_token_options),
                    public_key = Utf8.Text(pinnedKey, key),
                    audience = Utf8.Text(pinnedAudience, audience),
                    // The library takes 0 for its default, and a negative number for no leeway.
                    leeway_seconds = leeway == 0 ? -1 : leeway,
                    max_remembered = Require.Count(MaxRemembered, nameof(MaxRemembered)),
                    unix_time = Callbacks.UnixTimePointer,
                    user = Handle.Current.Register(Require.NotNull(Clock, nameof(Clock))),
                };
                Native.Check(Native.rep_host_require_tokens(host, &options));
            }
        }
    }

    /// <summary>Makes keys and connect tokens, for tests and development. A game's backend mints its own.</summary>
    public static unsafe class Tokens
    {
        private const int MaxTokenSize = 4096;

        /// <summary>Makes a signing key pair, as PEM.</summary>
        public static (string SecretKey, string PublicKey) MakeKeys()
        {
            rep_token_keys keys;
            Native.rep_token_make_keys(&keys);
            return (Utf8.DecodeTerminated(keys.secret_key), Utf8.DecodeTerminated(keys.public_key));
        }

        /// <summary>Signs a token for a user. Further claims are given as a JSON object.</summary>
        /// <exception cref="ReplicateException">The key is bad, or no host would accept the claims.</exception>
        public static string Mint(
            string secretKey, string user, DateTimeOffset expires, string? audience = null, string? extraClaims = null)
        {
            byte[] key = Utf8.Terminated(Require.NotNull(secretKey, nameof(secretKey)));
            byte[] sub = Utf8.Terminated(Require.NotNull(user, nameof(user)));
            byte[] aud = Utf8.Terminated(audience);
            byte[] extra = Utf8.Terminated(extraClaims);
            byte* token = stackalloc byte[MaxTokenSize + 1];
            fixed (byte* pinnedKey = key, pinnedSub = sub, pinnedAud = aud, pinnedExtra = extra)
            {
                var claims = new rep_token_claims
                {
                    size = (uint)sizeof(rep_token_claims),
                    user = Utf8.Text(pinnedSub, sub),
                    audience = Utf8.Text(pinnedAud, aud),
                    expires = expires.ToUnixTimeSeconds(),
                    extra = Utf8.Text(pinnedExtra, extra),
                };
                Native.Check(Native.rep_token_mint(Utf8.Text(pinnedKey, key), &claims, token));
            }
            return Utf8.DecodeTerminated(token);
        }
    }
}
