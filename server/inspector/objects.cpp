#include <array>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <replicate/inspect.h>

#include "server/inspector/json.h"
#include "server/inspector/replies.h"
#include "server/inspector/vector_pages.h"

namespace replicate::server::inspector {
namespace {

constexpr std::size_t kObjectsAPage = 100;
// In the order of rep_kind, rep_seen_by and rep_axes.
constexpr std::array kKinds{"object", "input", "hello", "request", "command", "effect", "event"};
constexpr std::array kAudiences{"nearby", "everyone", "team", "owner", "host"};
constexpr std::array kAxes{"xyz", "xy", "xz"};

std::string describe_field(const FieldInfo& field, const std::vector<VariableInfo>& all) {
  const bool reference = field.variable_count == 1 && all[field.first_variable].coding == REP_CODING_REFERENCE;
  return JsonObject()
      .text("name", field.name)
      .text("audience", kAudiences.at(field.audience))
      .flag("reference", reference)
      .str();
}

std::string describe_type(const Schema& schema, const TypeInfo& type) {
  const std::vector<VariableInfo> all = variables(type.layout);
  return JsonObject()
      .count("id", type.type)
      .text("name", type.name)
      .text("kind", kKinds.at(type.kind))
      .real("position_field", type.position_field)
      .real("radius", type.radius)
      .raw("fields",
           json_array(schema.fields(type), [&](const FieldInfo& field) { return describe_field(field, all); }))
      .str();
}

std::string describe_explanation(const Explanation& why) {
  return JsonObject()
      .text("sentence", why.sentence)
      .id("decided_by", why.decided_by)
      .flag("relevant", why.relevant)
      .flag("in_view", why.in_view)
      .flag("held", why.held)
      .flag("rate_limited", why.rate_limited)
      .real("distance", why.distance)
      .real("radius", why.radius)
      .real("type_priority", why.type_priority)
      .real("object_priority", why.object_priority)
      .real("connection_priority", why.connection_priority)
      .real("closeness", why.closeness)
      .real("debt", why.debt)
      .count("changed", why.changed)
      .count("sent", why.sent)
      .count("confirmed", why.confirmed)
      .count("staleness", why.staleness)
      .str();
}

JsonObject& add_fields(JsonObject& reply, std::string_view fields) {
  return reply.count("fields_size", fields.size()).raw("fields", fields);
}

}  // namespace

http::Formatter schema_reply(const InspectedWorld& inspected, const Query& /*query*/) {
  return [schema = inspected.schema, axes = Inspector(inspected.world).axes()] {
    return JsonObject()
        .text("axes", kAxes.at(static_cast<std::size_t>(axes)))
        .raw("types", json_array(schema.types(), [&](const TypeInfo& type) { return describe_type(schema, type); }))
        .response();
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
      return JsonObject().id("id", item.first).id("owner", item.second.id).str();
    };
    return JsonObject().count("total", total).raw("objects", json_array(found, write)).response();
  };
}

http::Formatter object_reply(const InspectedWorld& inspected, const Query& query) {
  const World world = inspected.world;
  const AnyId id{query.required_number("id")};
  const Connection client{query.number("client").value_or(0)};
  const bool with_fields = query.number("fields").value_or(1) != 0;
  if (!world.alive(id)) throw RequestError(kNotFound, fmt::format("there is no object {}", id.bits));

  JsonObject reply;
  reply.id("id", id.bits)
      .count("tick", world.tick())
      .count("type", rep_world_type_of(world.handle(), id.bits))
      .id("owner", world.owner(id).id)
      .count("team", world.team(id).id);
  const std::optional<Explanation> why = Inspector(world).explain(client, id);
  reply.raw("why", why ? describe_explanation(*why) : "null");
  if (with_fields && query.text("elements")) {
    return [reply = std::move(reply), pages = VectorPages(inspected, id, query)]() mutable {
      return add_fields(reply, pages.fields_json()).raw("vectors", pages.pages_json()).response();
    };
  }
  add_fields(reply, with_fields ? world.json(id) : "null");
  return [reply = std::move(reply)] { return reply.response(); };
}

}  // namespace replicate::server::inspector
