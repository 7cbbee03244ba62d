#include "fuzz/arena.h"

#include <map>

#include <fuzz.net.h>
#include <replicate/value.h>

#include "fuzz/target.h"

namespace fuzz {
namespace {

constexpr std::string_view kEcho = R"({"first":{"Echo":{"delay":2}},"again":{"first":{"Name":"far"}}})";
constexpr std::string_view kCharms = R"([{"Aura":{"glow":2}},null,{"Vec3":{"x":1}},{"Words":{"volume":"-inf"}}])";
constexpr std::string_view kPages = R"([{"number":-1.5,"lines":["one",""]},{"number":2}])";
constexpr std::string_view kSpell =
    R"({"name":"fog","aura":{},"cost":4,"runes":[{"colour":"Red","marks":[1,2]},{}],"variants":[{"name":"mist"}]})";

std::string field(std::string_view name, std::string_view json) {
  return ",\"" + std::string(name) + "\":" + std::string(json);
}

std::string listed(std::string_view json) { return "[" + std::string(json) + "]"; }

}  // namespace

const rep::Schema& arena_schema() {
  static const rep::Schema schema = net::schema();
  return schema;
}

const std::vector<rep::TypeInfo>& arena_objects() {
  static const std::vector<rep::TypeInfo> objects = [] {
    std::vector<rep::TypeInfo> types = arena_schema().types();
    std::erase_if(types, [](const rep::TypeInfo& type) { return type.kind != REP_KIND_OBJECT; });
    return types;
  }();
  return objects;
}

const Validator& arena_validator() {
  static const Validator validator(arena_schema());
  return validator;
}

std::string sample_json(rep_type type) {
  const std::string at = R"("at":{"x":1,"y":-2.5,"z":3})";
  const std::string turn = R"({"x":0.5,"y":-0.5,"z":0.5,"w":0.5})";
  const std::string pose = R"("pose":{"offset":{"x":1,"y":2,"z":-4},"turn":)" + turn + R"(,"yaw":90})";
  const std::string items = R"([{"what":"4294967297","count":7,"colour":"Red","wear":0.25},{"count":99,"colour":5}])";
  const std::string tags = R"("tags":["a","\u20ac",""])";
  const std::string numbers =
      R"("numbers":{"flag":true,"i8":-3,"i16":-11,"u16":9,"i32":5000,"i64":"-9000000000","u64":18446744073709551615,)"
      R"("mood":"Happy Sleepy","exact":1e30,"precise":-1e300,"fine":999.5,"weights":[1,-1]})";
  const std::map<std::string_view, std::string> fields{
      {"arena.Avatar", at + R"(,"heading":3,"speed":2,"name":"Zo\u00eb","ammo":30,"bag":)" + items},
      {"arena.Sampler", at + R"(,"depth":8,"colour":"Red","rival":null,)" + numbers + "," + pose},
      {"arena.Chest", R"("bits":[true,false,true],"keys":["1","2"],"turns":[)" + turn + "]," + tags},
      {"arena.Hat", R"("colour":"Blue")"},
      {"arena.Rocket", at},
      {"arena.Wheel", at},
      {"arena.Wizard", R"("aura":{"source":"1"},"voice":{"text":"hum"},"charm":{"Words":{}},"mana":0)" +
                           field("charms", kCharms) + field("spells", listed(kSpell)) + field("pages", kPages) +
                           field("echoes", listed(kEcho))},
      {"arena.Steer", R"("stick":{"x":1,"y":-0.5},"yaw":1,"force":2,"colour":"Red","jump":true,"look":)" + turn +
                          R"(,"gesture":{"Aura":{"glow":3}},"lean":-1)"},
      {"arena.Hello", R"("name":"Ann","stay":1)" + field("echo", kEcho)},
      {"arena.Shoot", pose + R"(,"target":"1","charm":{"Name":"zap"},)" + numbers},
      {"arena.Order", R"("text":"go\n","reals":[0.5,-1e9],"bits":[true],"items":)" + items + "," + tags +
                          field("spells", listed(kSpell)) + field("charms", kCharms)},
      {"arena.Bang", at + "," + pose + "," + numbers},
      {"arena.News", R"("text":"\ud83d\ude00","about":"1","items":)" + items + "," + tags + field("pages", kPages) +
                         field("spell", kSpell)}};
  return "{" + fields.at(arena_schema().find(type)->name) + "}";
}

const void* changed_wizard() {
  static const rep::Value wizard = [] {
    rep::Value value(arena_schema(), rep::Traits<net::Wizard>::type);
    const rep::Error error = value.parse(
        R"({"voice":{"text":"roar"},"charm":{"Echo":{"delay":1}},"charms":[{"Aura":{"glow":3}},{"Name":"new"}],)"
        R"("spells":[{"name":"fire"},{"name":"fog","cost":5,"charm":{"Vec3":{}},"runes":[{"colour":"Red",)"
        R"("marks":[1,3,4]},{"colour":"Blue"}],"variants":[{"name":"mist","aura":{}}]}],"pages":[{"number":-1.5,)"
        R"("lines":["one","two","three"]}],"echoes":[{"first":{"Echo":{"delay":3}},"again":{"again":{}}},{}]})");
    require(!error, "a sample does not parse", error.message());
    return value;
  }();
  return wizard.data();
}

const void* sample(rep_type type) {
  static const std::map<rep_type, rep::Value> samples = [] {
    std::map<rep_type, rep::Value> all;
    for (const rep::TypeInfo& info : arena_schema().types()) {
      rep::Value& value = all.try_emplace(info.type, arena_schema(), info.type).first->second;
      const rep::Error error = value.parse(sample_json(info.type));
      require(!error, "a sample does not parse", error.message());
    }
    return all;
  }();
  return samples.at(type).data();
}

}  // namespace fuzz
