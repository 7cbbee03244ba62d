// Making and checking connect tokens, and reading their keys.
#include "auth/checker.h"

#include <gmock/gmock.h>
#include <replicate/token.h>
#include <sodium.h>

#include "auth/text.h"

namespace replicate {
namespace {

using impl::to_base64url;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The key pair of RFC 8037, appendix A.
const std::string kSeed = "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A";
const std::string kPublic = "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo";
const std::string kSeedHex = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
const std::string kPublicHex = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
const std::string kSpki = "MCowBQYDK2VwAyEA11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=";
const std::string kPem = "-----BEGIN PUBLIC KEY-----\n" + kSpki + "\n-----END PUBLIC KEY-----\n";
const std::string kJwk = R"({"kty":"OKP","crv":"Ed25519","x":")" + kPublic + "\"}";
const std::string kSecretJwk = R"({"d":")" + kSeed + "\"," + kJwk.substr(1);
const std::string kAdmitted = "admitted";

std::string sign(const std::string& payload, const std::string& header = R"({"alg":"EdDSA"})") {
  const std::string secret = *impl::from_base64url(kSeed) + *impl::from_base64url(kPublic);
  const std::string text = to_base64url(header) + "." + to_base64url(payload);
  std::array<unsigned char, crypto_sign_BYTES> signature{};
  crypto_sign_detached(signature.data(), nullptr, impl::unsigned_data(text), text.size(), impl::unsigned_data(secret));
  return text + "." + to_base64url(impl::as_chars(signature));
}

std::string ann(const std::string& more = "", int expires = 2000) {
  return sign(R"({"sub":"ann","exp":)" + std::to_string(expires) + more + "}");
}

std::string utf16(const std::string& ascii) {
  std::string wide = "\xff\xfe";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

std::string wrapped(std::string text, std::size_t width) {
  for (std::size_t at = width; at < text.size(); at += width + 4) text.insert(at, "\r\n  ");
  return text;
}

class Tokens : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(start({.public_key = kPublic}), ""); }

  std::string start(TokenOptions options) {
    options.unix_time = [](void* time) { return *static_cast<std::int64_t*>(time); };
    options.user = &now;
    return impl::TokenChecker::make(options.to_c(), checker).message;
  }

  std::string admit(const std::string& token) {
    const impl::Error error = checker->admit(token, identity);
    if (!error) return kAdmitted;
    EXPECT_EQ(error.code, REP_BAD_TOKEN);
    return error.message;
  }

  std::int64_t now = 1000;
  std::unique_ptr<impl::TokenChecker> checker;
  impl::Identity identity;
};

TEST_F(Tokens, GiveTheUserAndTheClaimsAsSigned) {
  const std::string claims = R"({"sub":"Zo\u00eb", "exp":2000.5, "id":123456789012345678901, "a":{"b\\":":\":"}})";
  EXPECT_EQ(admit(sign(claims)), kAdmitted);
  EXPECT_EQ(identity.user, "Zoë");
  EXPECT_EQ(identity.claims, claims);
}

TEST_F(Tokens, TheSignatureInRfc8037PassesAndItsPayloadIsNoClaims) {
  EXPECT_THAT(admit("eyJhbGciOiJFZERTQSJ9.RXhhbXBsZSBvZiBFZDI1NTE5IHNpZ25pbmc.hgyY0il_MGCjP0JzlnLWG1PPOt7-09PGcvMg3AIbQ"
                    "R6dWbhijcNR4ki4iylGjg5BhVsPt9g7sVvpAr_MuM0KAg"),
              HasSubstr("payload is not a JSON object"));
}

TEST_F(Tokens, TheAlgorithmMayHaveEitherOfItsNamesInATokenAndInAKey) {
  for (const std::string in_key : {"EdDSA", "Ed25519"}) {
    ASSERT_EQ(start({.public_key = R"({"alg":")" + in_key + "\"," + kJwk.substr(1)}), "");
    EXPECT_EQ(admit(sign(R"({"sub":"ann","exp":2000})", R"({"alg":"EdDSA"})")), kAdmitted);
    EXPECT_EQ(admit(sign(R"({"sub":"bob","exp":2000})", R"({"alg":"Ed25519"})")), kAdmitted);
  }
}

TEST_F(Tokens, TimesHoldToTheSecondWithLeeway) {
  EXPECT_THAT(admit(ann("", 970)), HasSubstr("expired 30 s ago"));
  EXPECT_EQ(admit(ann("", 971)), kAdmitted);
  EXPECT_THAT(admit(ann(R"(,"nbf":1031)")), HasSubstr("another 31 s"));
  EXPECT_EQ(admit(ann(R"(,"nbf":1030)")), kAdmitted);
  ++now;
  EXPECT_EQ(admit(ann(R"(,"nbf":1031)")), kAdmitted);
  ASSERT_EQ(start({.public_key = kPublic, .leeway = {}}), "");
  EXPECT_THAT(admit(ann("", 1001)), HasSubstr("expired"));
}

TEST_F(Tokens, TheAudienceMustMatchBothWays) {
  EXPECT_THAT(admit(ann(R"(,"aud":"eu")")), HasSubstr("no audience"));
  ASSERT_EQ(start({.public_key = kPublic, .audience = "eu"}), "");
  EXPECT_EQ(admit(ann(R"(,"aud":"eu")")), kAdmitted);
  EXPECT_EQ(admit(ann(R"(,"aud":["us","eu"])")), kAdmitted);
  EXPECT_THAT(admit(ann()), HasSubstr("no \"aud\""));
  for (const std::string other : {R"("EU")", R"("eu\u0000")", R"(["us"])", "[]"}) {
    EXPECT_THAT(admit(ann(",\"aud\":" + other)), HasSubstr("another audience")) << other;
  }
}

TEST_F(Tokens, MalformedOnesAreRefusedWithTheCauseAndWithoutTheirText) {
  const std::string claims = R"({"sub":"ann","exp":2000})";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" ", "none was given"},
      {"ECHO", "three parts"},
      {ann() + ".ECHO", "three parts"},
      {ann() + " ECHO", "other text"},
      {ann() + "==", "base64url"},
      {ann().substr(0, ann().rfind('.') + 1), "wrong length"},
      {ann(R"(,"a":")" + std::string(3100, 'x') + "\""), "longer than 4096"},
      {std::string(20000, ' '), "longer than 4096"},
      {sign(claims, R"({"alg":"ECHO"})"), "alg"},
      {sign(claims, R"({"alg":"none"})"), "alg"},
      {sign(claims, R"({"alg":"Ed448"})"), "alg"},
      {sign(claims, R"({"alg":"ed25519"})"), "alg"},
      {sign(claims, R"({"alg":"RS256"})"), "alg"},
      {sign(claims, R"({"alg":["Ed25519"]})"), "alg"},
      {sign(claims, "{}"), "alg"},
      {sign(claims, "[]"), "header is not a JSON object"},
      {sign(claims, R"({"alg":"none","alg":"EdDSA"})"), "twice"},
      {sign(claims, R"({"alg":"EdDSA","crit":["ECHO"]})"), "crit"},
      {ann(R"(,"\u0073ub":"ECHO")"), "twice"},
      {ann(R"(,"a":[{"ECHO":1,"ECHO":2}])"), "twice"},
      {ann(",\"a\":" + std::string(20, '[') + std::string(20, ']')), "deep"},
      {ann(",\"a\":\"\xff\""), "not a JSON object"},
      {ann(R"(,"aud":["ECHO",1])"), "list of strings"},
      {ann(R"(,"jti":1)"), "jti"},
      {ann(R"(,"nbf":null)"), "not a number"},
      {sign(R"({"sub":"ann"})"), "never expires"},
      {sign(R"({"sub":"ann","exp":"2000"})"), "not a number"},
      {sign(R"({"sub":"ann","exp":1790000000000})"), "milliseconds"},
      {sign(R"({"sub":"ann","exp":1e999})"), "milliseconds"},
      {sign(R"({"sub":"ann","exp":-1e300})"), "expired"},
      {sign(R"({"exp":2000})"), "no user"},
      {sign(R"({"sub":7,"exp":2000})"), "not a string"},
      {sign(R"({"sub":"","exp":2000})"), "1 to 256"},
      {sign(R"({"sub":"ECHO\u001b[2J","exp":2000})"), "control"},
  };
  for (const auto& [token, cause] : cases) {
    EXPECT_THAT(admit(token), testing::AllOf(HasSubstr(cause), Not(HasSubstr("ECHO")))) << token;
  }
  EXPECT_EQ(identity.user, "");
}

TEST_F(Tokens, NoChangedByteIsAdmitted) {
  const std::string token = ann();
  for (std::size_t at = 0; at < token.size(); ++at) {
    for (const unsigned flip : {1U, 2U, 0x20U, 0x80U}) {
      std::string changed = token;
      changed[at] = static_cast<char>(static_cast<unsigned char>(changed[at]) ^ flip);
      ASSERT_NE(admit(changed), kAdmitted) << changed;
    }
    ASSERT_NE(admit(token.substr(0, at)), kAdmitted);
  }
  EXPECT_EQ(admit(token), kAdmitted);
}

TEST_F(Tokens, EachIsGoodOnceHoweverItIsSpelled) {
  EXPECT_EQ(admit(ann()), kAdmitted);
  EXPECT_THAT(admit("Bearer " + wrapped(ann(), 20)), HasSubstr("used already"));
  EXPECT_EQ(admit(ann(R"(,"jti":"a")")), kAdmitted);
  EXPECT_THAT(admit(ann(R"(,"jti":"\u0061")", 3000)), HasSubstr("used already"));
  now = 2029;
  EXPECT_THAT(admit(ann()), HasSubstr("used already"));
}

TEST_F(Tokens, AClockSetBackRevivesNone) {
  EXPECT_EQ(admit(ann()), kAdmitted);
  now = 5000;
  EXPECT_EQ(admit(ann("", 6000)), kAdmitted);
  now = 1000;
  EXPECT_THAT(admit(ann()), HasSubstr("too old"));
}

TEST_F(Tokens, AFullMemoryAdmitsNewOnesAndNoneTwice) {
  ASSERT_EQ(start({.public_key = kPublic, .max_remembered = 4}), "");
  for (int i = 0; i < 10; ++i) EXPECT_EQ(admit(ann("", 2000 + i)), kAdmitted);
  for (int i = 0; i < 10; ++i) EXPECT_THAT(admit(ann("", 2000 + i)), HasSubstr(i < 6 ? "too old" : "used already"));
}

TEST_F(Tokens, PastedOnesMeanTheSame) {
  const std::string token = ann();
  for (const std::string& pasted :
       {"\xef\xbb\xbf" + token + "\r\n", utf16(token + "\r\n"), "  '" + token + "' ", "“" + token + "”\xc2\xa0",
        "Authorization: bearer " + token, "\"Bearer " + token + "\"", "# Ann's\n" + token, wrapped(token, 7)}) {
    EXPECT_THAT(split_tokens(pasted), ElementsAre(token)) << pasted;
  }
  const std::string little_endian = utf16(token).substr(2);
  const std::string big_endian = '\0' + little_endian.substr(0, little_endian.size() - 1);
  for (const std::string& saved : {little_endian, big_endian, "\xfe\xff" + big_endian}) {
    EXPECT_THAT(split_tokens(saved), ElementsAre(token));
  }
  const std::string other = ann("", 3000);
  for (std::size_t width = 1; width < 150; ++width) {
    EXPECT_THAT(split_tokens(wrapped(token, width) + "\n" + wrapped(other, width)), ElementsAre(token, other));
  }
  EXPECT_THAT(split_tokens("a.b.c\n\n" + token), ElementsAre("a.b.c", token));
}

TEST_F(Tokens, EveryFormOfAPublicKeyWorksAloneAndAmongOthers) {
  const std::string other = make_token_keys().public_key;
  for (const std::string& key :
       {kPem, kJwk, kSpki, kPublicHex, "0x" + kPublicHex, wrapped(kPublicHex, 16), wrapped(kSpki, 20),
        impl::to_base64(*impl::from_base64url(kPublic)), "\xef\xbb\xbf" + kPem, "'" + kJwk + "'", "# [old]\n" + kPem,
        "```json\n// The new one\n" + kJwk + "\n```", R"({"keys":[{"kty":"RSA"},)" + kJwk + "]}",
        R"("-----BEGIN PUBLIC KEY-----\n)" + kSpki + R"(\n-----END PUBLIC KEY-----\n")"}) {
    for (const std::string& text : {key, other + key, (key + "\n").append(other), (key + "\r\n").append(key)}) {
      ASSERT_EQ(start({.public_key = text}), "") << text;
      EXPECT_EQ(admit(ann()), kAdmitted) << text;
    }
  }
  for (const std::string& file :
       {utf16(kPem), kPem + "ED25519 Public-Key:\npub:\n    d7:5a\n", *impl::from_any_base64(kSpki)}) {
    ASSERT_EQ(start({.public_key = file}), "");
    EXPECT_EQ(admit(ann()), kAdmitted);
  }
  ASSERT_EQ(start({.public_key = other}), "");
  EXPECT_THAT(admit(ann()), HasSubstr("signature is wrong"));
}

TEST_F(Tokens, WrongKeysAreNamedForWhatTheyAre) {
  std::string many;
  for (int i = 0; i <= REP_MAX_TOKEN_KEYS; ++i) many += kPem;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {make_token_keys().secret_key, "is a secret key"},
      {kSecretJwk, "is a secret key"},
      {kSeedHex + kPublicHex, "is a secret key"},
      {kPem + kSecretJwk, "key 2 is a secret key"},
      {kSeedHex, "may be the secret key"},
      {std::string(64, '0'), "not an Ed25519 public key"},
      {"\n", "empty"},
      {"keys/public.pem", "not an Ed25519 key"},
      {kPem.substr(0, 60), "cut short"},
      {kJwk.substr(0, 60), "not valid JSON"},
      {R"({"kty":"EC"})", "no Ed25519 key"},
      {std::string(kPem).replace(kPem.find("K2Vw"), 4, "K2Vu"), "X25519"},
      {"ssh-ed25519 AAAA", "SSH"},
      {many, "17 token keys"},
  };
  for (const auto& [key, cause] : cases) EXPECT_THAT(start({.public_key = key}), HasSubstr(cause)) << key;
  EXPECT_THAT(impl::TokenChecker::make(TokenOptions{kPem, "", nullptr}.to_c(), checker).message,
              HasSubstr("unix_time"));
}

TEST_F(Tokens, AKeyThatIsCutAnywhereIsRefused) {
  for (const std::string& key : {kPem.substr(0, kPem.size() - 1), kJwk, kPublic}) {
    for (std::size_t size = 0; size < key.size(); ++size) EXPECT_NE(start({.public_key = key.substr(0, size)}), "");
  }
}

TEST_F(Tokens, MintedOnesDifferAndAreAdmitted) {
  const TokenKeys keys = make_token_keys();
  ASSERT_EQ(start({.public_key = keys.public_key + kPem, .audience = "eu"}), "");
  for (const std::string& secret : {keys.secret_key, keys.secret_key, kSeed, kSeedHex + kPublicHex, kSecretJwk}) {
    std::string token;
    ASSERT_EQ(mint_token(secret, {"a \"b\"", "eu", 2000, R"({"rank":3})"}, token).message(), "");
    EXPECT_EQ(admit(token), kAdmitted);
    EXPECT_EQ(identity.user, "a \"b\"");
    EXPECT_THAT(identity.claims, HasSubstr(R"("rank":3)"));
  }
}

TEST_F(Tokens, MintingRefusesWhatNoHostWouldTake) {
  std::string token;
  EXPECT_THAT(mint_token(kPem, {"ann"}, token).message(), HasSubstr("is a public key"));
  EXPECT_THAT(mint_token(kSeed, {}, token).message(), HasSubstr("sub"));
  EXPECT_THAT(mint_token(kSeed, {.user = "ann", .extra = "{"}, token).message(), HasSubstr("not a JSON object"));
  EXPECT_THAT(mint_token(kSeed, {.user = "ann", .extra = R"({"exp":1})"}, token).message(), HasSubstr("repeat"));
  EXPECT_THAT(mint_token(kSeed, {"ann", std::string(4000, 'a')}, token).message(), HasSubstr("the most is 4096"));
  EXPECT_EQ(token, "");
}

}  // namespace
}  // namespace replicate
