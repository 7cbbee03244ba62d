#include "fuzz/arena.h"

#include <map>

#include <fuzz.net.h>
#include <replicate/value.h>

#include "fuzz/target.h"

namespace fuzz {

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
      {"arena.Steer", R"("stick":{"x":1,"y":-0.5},"yaw":1,"force":2,"colour":"Red","jump":true,"look":)" + turn},
      {"arena.Hello", R"("name":"Ann","stay":1)"},
      {"arena.Shoot", pose + R"(,"target":"1",)" + numbers},
      {"arena.Order", R"("text":"go\n","reals":[0.5,-1e9],"bits":[true],"items":)" + items + "," + tags},
      {"arena.Bang", at + "," + pose + "," + numbers},
      {"arena.News", R"("text":"\ud83d\ude00","about":"1","items":)" + items + "," + tags}};
  return "{" + fields.at(arena_schema().find(type)->name) + "}";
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
