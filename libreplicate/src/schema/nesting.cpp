#include "schema/nesting.h"

#include "schema/names.h"

namespace replicate::impl {
namespace {

using Form = FieldDeclaration::Form;
using Edges = std::vector<std::vector<std::size_t>>;

// Appends the nodes that can be reached from `start` and are not yet `seen`, each after all that it leads to. It keeps
// its own stack, since a chain may be as long as there are tables.
void search(const Edges& edges, std::size_t start, std::vector<bool>& seen, std::vector<std::size_t>& finished) {
  if (seen[start]) return;
  seen[start] = true;
  std::vector<std::pair<std::size_t, std::size_t>> stack{{start, 0}};
  while (!stack.empty()) {
    const auto [node, next] = stack.back();
    ++stack.back().second;
    if (next == edges[node].size()) {
      finished.push_back(node);
      stack.pop_back();
    } else if (const std::size_t target = edges[node][next]; !seen[target]) {
      seen[target] = true;
      stack.emplace_back(target, 0);
    }
  }
}

// Numbers the strongly connected components, by Kosaraju's method. Two nodes share a number if each leads to the other.
std::vector<std::size_t> find_components(const Edges& edges) {
  Edges reversed(edges.size());
  std::vector<bool> seen(edges.size());
  std::vector<std::size_t> order;
  for (std::size_t node = 0; node < edges.size(); ++node) {
    for (const std::size_t target : edges[node]) reversed[target].push_back(node);
    search(edges, node, seen, order);
  }
  seen.assign(edges.size(), false);
  std::vector<std::size_t> components(edges.size());
  for (; !order.empty(); order.pop_back()) {
    std::vector<std::size_t> members;
    search(reversed, order.back(), seen, members);
    for (const std::size_t member : members) components[member] = order.back();
  }
  return components;
}

// The nodes are the records, and then the enums.
class Graph {
 public:
  explicit Graph(Declarations& all) : all_(all) {}

  std::size_t size() const { return all_.records.size() + all_.enums.size(); }
  CompoundDeclaration& operator[](std::size_t node) const {
    if (node < all_.records.size()) return all_.records[node];
    return all_.enums[node - all_.records.size()];
  }
  std::size_t target(const FieldDeclaration& field) const {
    return field.form == Form::Record ? field.index : all_.records.size() + field.index;
  }
  Edges edges(bool through_vectors) const {
    Edges found(size());
    for (std::size_t node = 0; node < size(); ++node) {
      for (const FieldDeclaration& field : (*this)[node].fields) {
        if (field.form >= Form::Record && (through_vectors || !field.vector)) found[node].push_back(target(field));
      }
    }
    return found;
  }

 private:
  Declarations& all_;
};

bool has_kind(const RecordDeclaration& record) {
  return !record.is_struct && std::ranges::any_of(kKindNames, [&](auto kind) { return record.find(kind) != nullptr; });
}

}  // namespace

void find_nesting(Declarations& declarations) {
  const Graph graph(declarations);
  const Edges edges = graph.edges(true);
  std::vector<bool> seen(graph.size());
  std::vector<std::size_t> reached;
  for (std::size_t node = 0; node < declarations.records.size(); ++node) {
    if (has_kind(declarations.records[node])) search(edges, node, seen, reached);
  }
  const std::vector<std::size_t> components = find_components(graph.edges(false));
  for (const std::size_t node : reached) {
    graph[node].reached = true;
    for (const std::size_t target : edges[node]) graph[target].nested = true;
    for (FieldDeclaration& field : graph[node].fields) {
      const bool table = field.form == Form::Record && !declarations.records[field.index].is_struct;
      field.boxed = table && !field.vector && components[field.index] == components[node];
    }
  }
}

}  // namespace replicate::impl
