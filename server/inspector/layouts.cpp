#include "server/inspector/layouts.h"

#include <algorithm>
#include <array>
#include <vector>

namespace replicate::server::inspector {
namespace {

std::string_view holder_of(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return path.substr(0, dot == std::string_view::npos ? 0 : dot);
}

// Lists each field, at any depth, whose audience is narrower than that of the table around it. A field's audience is
// the widest that any of its variables has.
json::object describe_audiences(const std::vector<VariableInfo>& all) {
  std::map<std::string_view, rep_seen_by> widest{{"", REP_SEEN_BY_EVERYONE}};
  for (const VariableInfo& variable : all) {
    for (std::string_view path = path_in_layout(variable); !path.empty(); path = holder_of(path)) {
      rep_seen_by& audience = widest.try_emplace(path, variable.audience).first->second;
      audience = std::min(audience, variable.audience);
    }
  }
  json::object audiences;
  for (const auto& [path, audience] : widest) {
    if (audience > widest.at(holder_of(path))) audiences[path] = audience_name(audience);
  }
  return audiences;
}

}  // namespace

// A variable's own path begins with the name of a table or a union, or with the path of a vector and "[]".
std::string_view path_in_layout(const VariableInfo& variable) {
  const std::string_view path = variable.path;
  const std::size_t element = path.rfind("[]");
  const std::size_t dot = path.find('.', element == std::string_view::npos ? 0 : element);
  return dot == std::string_view::npos ? "" : path.substr(dot + 1);
}

std::string join_paths(std::string_view outer, std::string_view inner) {
  return std::string(outer).append(outer.empty() || inner.empty() ? "" : ".").append(inner);
}

const char* audience_name(rep_seen_by audience) {
  constexpr std::array kNames{"nearby", "everyone", "team", "owner", "host"};
  return kNames.at(audience);
}

std::size_t LayoutList::add(const rep_layout* layout) {
  const auto [found, fresh] = indices_.try_emplace(layout, described_.size());
  const std::size_t index = found->second;
  if (!fresh) return index;
  described_.emplace_back(nullptr);
  const std::vector<VariableInfo> all = variables(layout);
  json::array references;
  json::object elements;
  for (const VariableInfo& variable : all) {
    if (variable.coding == REP_CODING_REFERENCE) references.emplace_back(path_in_layout(variable));
    if (variable.element != nullptr) elements[path_in_layout(variable)] = add(variable.element);
  }
  described_[index] =
      json::object{{"references", references}, {"elements", elements}, {"audiences", describe_audiences(all)}};
  return index;
}

}  // namespace replicate::server::inspector
