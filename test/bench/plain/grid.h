// The plain reference's spatial index: objects by square cell, kept up to date as they move. The host asks it for each
// client's surroundings in every tick. Lengths are in centimetres.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace bench::plain {

class Grid {
 public:
  Grid(std::uint32_t objects, std::int32_t side, std::int32_t radius)
      : radius_(radius), cell_(radius / 2), across_(side / cell_ + 1), cells_(across_ * across_), places_(objects) {}

  // Adds the object, or moves it.
  void put(std::uint32_t index, std::int32_t x, std::int32_t y) {
    Place& place = places_[index];
    const std::int32_t cell = line(y) * across_ + line(x);
    if (place.cell != cell) {
      if (place.cell >= 0) take_out(place);
      place = {cell, cells_[cell].size()};
      cells_[cell].emplace_back();
    }
    cells_[cell][place.slot] = {index, x, y};
  }

  // Calls visit(index, closeness) for each object within the radius. Closeness is 1 at the centre and 0 at the edge.
  template <class Visit>
  void around(std::int32_t x, std::int32_t y, Visit visit) const {
    const std::int64_t limit = std::int64_t{radius_} * radius_;
    const float per_limit = 1 / static_cast<float>(limit);
    const std::int32_t west = line(x - radius_);
    const std::int32_t east = line(x + radius_);
    for (std::int32_t row = line(y - radius_), last = line(y + radius_); row <= last; ++row) {
      for (std::int32_t column = west; column <= east; ++column) {
        for (const Entry& entry : cells_[row * across_ + column]) {
          const std::int64_t dx = entry.x - x;
          const std::int64_t dy = entry.y - y;
          const std::int64_t spare = limit - dx * dx - dy * dy;
          if (spare >= 0) visit(entry.index, static_cast<float>(spare) * per_limit);
        }
      }
    }
  }

 private:
  struct Entry {
    std::uint32_t index;
    std::int32_t x;
    std::int32_t y;
  };

  struct Place {
    std::int32_t cell = -1;
    std::size_t slot = 0;
  };

  std::int32_t line(std::int32_t coordinate) const { return std::clamp(coordinate / cell_, 0, across_ - 1); }

  void take_out(Place place) {
    std::vector<Entry>& cell = cells_[place.cell];
    cell[place.slot] = cell.back();
    places_[cell.back().index].slot = place.slot;
    cell.pop_back();
  }

  std::int32_t radius_;
  std::int32_t cell_;
  std::int32_t across_;
  std::vector<std::vector<Entry>> cells_;
  std::vector<Place> places_;
};

}  // namespace bench::plain
