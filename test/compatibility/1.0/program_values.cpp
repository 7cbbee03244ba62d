// Schemas and values that are known only at run time.
#include <memory>

#include "program.h"

namespace frozen {
namespace {

using Path = std::unique_ptr<rep_path, decltype(&rep_path_destroy)>;

Path path_to(rep_type type, std::string_view name) {
  rep_path* path = nullptr;
  check(rep::Error(rep_path_create(net::schema().handle(), type, {name.data(), name.size()}, &path)));
  return {path, rep_path_destroy};
}

std::string_view text_at(const Path& path, const void* value, std::size_t index) {
  const rep_text text = rep_path_get_text(path.get(), value, index);
  return {text.data, text.size};
}

void use_enum(const rep_enum* tide) {
  EXPECT(rep::describe(tide).member_count == 3);
  EXPECT(rep::members(tide).at(0).name == "Ebb" && rep::members(tide).at(0).value == -2);
  EXPECT(std::string_view(rep_enum_name(tide, 5)) == "Flood" && rep_enum_name(tide, 1) == nullptr);
}

}  // namespace

void use_paths() {
  net::Sample sample;
  const Path number = path_to(rep::Traits<net::Sample>::type, "rig.at.y");
  EXPECT(!rep::Error(rep_path_set_number(number.get(), &sample, 0, 1.5, nullptr)) && sample.rig.at.y == 1.5F);
  EXPECT(rep_path_get_number(number.get(), &sample, 0) == 1.5);

  const Path tide = path_to(rep::Traits<net::Sample>::type, "tide");
  EXPECT(!rep::Error(rep_path_set_integer(tide.get(), &sample, 0, -2, nullptr)) && sample.tide == net::Tide::Ebb);
  EXPECT(rep::Error(rep_path_set_integer(tide.get(), &sample, 0, 1, nullptr)).code() == rep::Code::Invalid);
  EXPECT(rep_path_get_integer(tide.get(), &sample, 0) == -2 && text_at(tide, &sample, 0) == "Ebb");
  rep_variable_info info{};
  info.size = sizeof info;
  rep_path_describe(tide.get(), &info);
  use_enum(info.enumeration);

  const rep_type type = rep::Traits<net::Load>::type;
  const std::unique_ptr<rep_value, decltype(&rep_value_destroy)> owner(rep_value_create(net::schema().handle(), type),
                                                                       rep_value_destroy);
  void* load = rep_value_data(owner.get());
  const Path tags = path_to(type, "tags[]");
  EXPECT(!rep::Error(rep_path_set_length(tags.get(), load, 2, owner.get())));
  EXPECT(!rep::Error(rep_path_set_text(tags.get(), load, 1, {"fish", 4}, owner.get())));
  EXPECT(rep_path_get_length(tags.get(), load) == 2 && text_at(tags, load, 1) == "fish");
}

void use_schemas(const std::string& folder) {
  rep::Schema schema;
  EXPECT(!schema.load({folder + "/game.fbs"}));
  EXPECT(schema.fingerprint() == net::schema().fingerprint());
  EXPECT(rep::Schema(schema.handle()).fingerprint() == schema.fingerprint());
  EXPECT(schema.types().size() == 13 && schema.hello()->type == rep::Traits<net::Hail>::type);
  const rep::TypeInfo buoy = schema.find("Buoy").value();
  EXPECT(buoy.type == rep::Traits<net::Buoy>::type && schema.fields(buoy).size() == 3);
  EXPECT(rep::variables(buoy.layout).at(3).bits == 10);

  rep::Value value(schema, buoy.type);
  EXPECT(!value.parse(R"({"lit":true})") && static_cast<const net::Buoy*>(value.data())->lit);
  EXPECT(rep::rounded(net::Helm{.rudder = 0.3F}).rudder == 0.25F);

  EXPECT(schema.parse("table").code() == rep::Code::BadSchema);
  EXPECT(!schema.parse(R"(include "replicate.fbs"; namespace cubes; table Player (event) {})"));
  EXPECT(schema.find("cubes.Player").value().type == 0x146fe3e0);
  EXPECT(rep::version().starts_with("1."));
}

}  // namespace frozen
