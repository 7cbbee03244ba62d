// Answers /api/schema, /api/objects, which lists the objects of a type, and /api/object, which gives one object's
// fields and says why a client does or does not see it. See replies.h.
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <replicate/inspect.h>

#include "server/inspector/json.h"
#include "server/inspector/layouts.h"
#include "server/inspector/object_pages.h"
#include "server/inspector/replies.h"

namespace replicate::server::inspector {
namespace {

constexpr std::size_t kObjectsAPage = 100;
// These names are in the order of rep_kind and rep_axes.
constexpr std::array kKinds{"object", "input", "hello", "request", "command", "effect", "event"};
constexpr std::array kAxes{"xyz", "xy", "xz"};

json::object describe_field(const FieldInfo& field, const std::vector<VariableInfo>& all) {
  const bool reference = field.variable_count == 1 && all[field.first_variable].coding == REP_CODING_REFERENCE;
  return {{"name", field.name}, {"audience", audience_name(field.audience)}, {"reference", reference}};
}

json::object describe_type(const Schema& schema, const TypeInfo& type, LayoutList& layouts) {
  const std::vector<VariableInfo> all = variables(type.layout);
  const std::span position(type.position_variables, type.position_variable_count);
  return {
      {"id", type.type},
      {"name", type.name},
      {"kind", kKinds.at(type.kind)},
      {"position_field", type.position_field},
      {"position", json_array(position, [&](std::uint32_t index) { return path_in_layout(all[index]); })},
      {"layout", layouts.add(type.layout)},
      {"radius", json_real(type.radius)},
      {"fields", json_array(schema.fields(type), [&](const FieldInfo& field) { return describe_field(field, all); })}};
}

json::object describe_explanation(const Explanation& why) {
  return {{"sentence", why.sentence},
          {"decided_by", json_id(why.decided_by)},
          {"relevant", why.relevant},
          {"in_view", why.in_view},
          {"held", why.held},
          {"rate_limited", why.rate_limited},
          {"distance", json_real(why.distance)},
          {"radius", json_real(why.radius)},
          {"type_priority", json_real(why.type_priority)},
          {"object_priority", json_real(why.object_priority)},
          {"connection_priority", json_real(why.connection_priority)},
          {"closeness", json_real(why.closeness)},
          {"debt", json_real(why.debt)},
          {"changed", why.changed},
          {"sent", why.sent},
          {"confirmed", why.confirmed},
          {"staleness", why.staleness}};
}

// Adds `fields`, which is JSON that the library wrote, to a reply. The text is spliced in as it is. Parsing it would
// cost time for a long vector, and Boost.JSON 1.81 does not read every double back exactly.
http::Response response_with_fields(json::object reply, std::string_view fields) {
  reply["fields_size"] = fields.size();
  http::Response response = json_response(reply);
  response.body.pop_back();  // The closing brace.
  response.body.append(R"(,"fields":)").append(fields).append("}");
  return response;
}

}  // namespace

http::Formatter schema_reply(const InspectedWorld& inspected, const Query& /*query*/) {
  return [schema = inspected.schema, axes = Inspector(inspected.world).axes()] {
    LayoutList layouts;
    const json::array types =
        json_array(schema.types(), [&](const TypeInfo& type) { return describe_type(schema, type, layouts); });
    return json_response(
        {{"axes", kAxes.at(static_cast<std::size_t>(axes))}, {"types", types}, {"layouts", layouts.described()}});
  };
}

http::Formatter objects_reply(const InspectedWorld& inspected, const Query& query) {
  const std::uint64_t asked = query.required_number("type");
  const std::optional<TypeInfo> type = inspected.schema.find(static_cast<rep_type>(asked));
  if (!type || type->type != asked || type->kind != REP_KIND_OBJECT) {
    throw RequestError(kNotFound, fmt::format("there is no object type {}", asked));
  }
  const std::uint64_t skip = query.number("skip").value_or(0);
  rep_world* world = inspected.world.handle();
  std::vector<std::pair<rep_id, Connection>> found;
  rep_cursor cursor{};
  rep_world_begin(world, type->type, 0, false, &cursor);
  for (std::uint64_t i = 0; found.size() < kObjectsAPage && rep_world_next(world, &cursor); ++i) {
    if (i >= skip) found.emplace_back(cursor.id, inspected.world.owner({cursor.id}));
  }
  return [found = std::move(found), total = rep_world_count(world, type->type)] {
    const auto write = [](const auto& item) {
      return json::object{{"id", json_id(item.first)}, {"owner", json_id(item.second.id)}};
    };
    return json_response({{"total", total}, {"objects", json_array(found, write)}});
  };
}

http::Formatter object_reply(const InspectedWorld& inspected, const Query& query) {
  const World world = inspected.world;
  const AnyId id{query.required_number("id")};
  const Connection client{query.number("client").value_or(0)};
  const bool with_fields = query.number("fields").value_or(1) != 0;
  if (!world.alive(id)) throw RequestError(kNotFound, fmt::format("there is no object {}", id.bits));

  const std::optional<Explanation> why = Inspector(world).explain(client, id);
  json::object reply{{"id", json_id(id.bits)},
                     {"tick", world.tick()},
                     {"type", rep_world_type_of(world.handle(), id.bits)},
                     {"owner", json_id(world.owner(id).id)},
                     {"team", world.team(id).id},
                     {"space", world.space(id).id},
                     {"why", why ? json::value(describe_explanation(*why)) : json::value()}};
  if (with_fields && query.text("elements")) {
    return [reply = std::move(reply), pages = ObjectPages(inspected, id, query)]() mutable {
      reply["vectors"] = pages.describe_pages();
      return response_with_fields(reply, pages.fields_json());
    };
  }
  return [reply = std::move(reply), fields = with_fields ? world.json(id) : "null"] {
    return response_with_fields(reply, fields);
  };
}

}  // namespace replicate::server::inspector
