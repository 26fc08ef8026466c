#include "coordinates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

namespace triad::detail {
namespace {

using Kind = Constraint::Kind;
using Limits = std::numeric_limits<double>;
using Entries = std::span<const double>;

// A positive value goes as sinh²(u / 2). Starting here, u is its logarithm but for a constant, down
// to about 1e-9 of the start.
constexpr double positive_start = 24;

double square(double x) { return x * x; }

double dot(Entries a, Entries b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

double number_at(const Constraint& constraint, double u) {
  if (constraint.kind == Kind::none) return u;
  if (constraint.kind == Kind::positive) {
    return constraint.scale * square(std::sinh(u / 2) / std::sinh(positive_start / 2));
  }
  // From the nearer end, which keeps the digits of a value close to it.
  const double width = constraint.upper - constraint.lower;
  const double share = square(std::sin(u));
  return share < 0.5 ? constraint.lower + width * share
                     : constraint.upper - width * square(std::cos(u));
}

double slope_at(const Constraint& constraint, double u) {
  if (constraint.kind == Kind::none) return 1;
  if (constraint.kind == Kind::positive) {
    return constraint.scale * (std::sinh(u) / (2 * square(std::sinh(positive_start / 2))));
  }
  return (constraint.upper - constraint.lower) * std::sin(2 * u);
}

double clearance(const Constraint& constraint, double x) {
  if (constraint.kind == Kind::none) return Limits::infinity();
  if (constraint.kind != Kind::interval) return x;
  return std::min(x - constraint.lower, constraint.upper - x);
}

// A simplex is the squares of a point on a sphere, and that is the stereographic image of `u`.
// Unlike a softmax or broken sticks, this leaves no coordinate idle, even on a face.
void simplex_at(Entries u, std::size_t pole, std::span<double> values) {
  const double radius_squared = dot(u, u);
  for (std::size_t i = 0; i < u.size(); ++i) {
    values[i < pole ? i : i + 1] = square(2 * u[i] / (1 + radius_squared));
  }
  values[pole] = square((1 - radius_squared) / (1 + radius_squared));
}

void pull_back_simplex(Entries u, std::size_t pole, Entries gradient, std::span<double> result) {
  const double radius_squared = dot(u, u);
  const auto excess = [&](std::size_t i) {
    return gradient[i < pole ? i : i + 1] - gradient[pole];
  };
  double shared = 0;
  for (std::size_t i = 0; i < u.size(); ++i) shared += square(u[i]) * excess(i);
  shared *= 2 / (1 + radius_squared);
  for (std::size_t i = 0; i < u.size(); ++i) {
    result[i] = 8 * u[i] * (excess(i) - shared) / square(1 + radius_squared);
  }
}

}  // namespace

Coordinates::Coordinates(const std::vector<NamedParameter>& parameters) {
  for (const NamedParameter& parameter : parameters) {
    if (parameter.constraint.kind == Kind::simplex) {
      add_simplex(parameter.start);
      continue;
    }
    Constraint constraint = parameter.constraint;
    // A weight that happens to start near 0 is no smaller in kind than its neighbours.
    if (constraint.kind == Kind::none && constraint.scale == 0) {
      for (const double x : parameter.start) constraint.scale = std::hypot(constraint.scale, x);
      constraint.scale /= std::sqrt(static_cast<double>(parameter.start.size()));
      if (constraint.scale == 0) constraint.scale = 1;
    }
    for (const double x : parameter.start) add_number(x, constraint);
  }
}

void Coordinates::add_number(double start, Constraint constraint) {
  double u = start;
  if (constraint.kind != Kind::none) constraint.scale = clearance(constraint, start);
  if (constraint.kind == Kind::positive) u = positive_start;
  if (constraint.kind == Kind::interval) {
    u = std::atan2(std::sqrt(start - constraint.lower), std::sqrt(constraint.upper - start));
  }
  pieces_.push_back({constraint, start_values_.size(), start_.size()});
  start_.push_back(u);
  start_values_.push_back(start);
}

void Coordinates::add_simplex(const Doubles& start) {
  const auto pole = static_cast<std::size_t>(std::ranges::max_element(start) - start.begin());
  const Constraint constraint{.kind = Kind::simplex,
                              .scale = 1 / static_cast<double>(start.size())};
  pieces_.push_back({constraint, start_values_.size(), start_.size(), start.size(), pole});
  const double sum = std::accumulate(start.begin(), start.end(), 0.0);
  for (std::size_t i = 0; i < start.size(); ++i) {
    start_values_.push_back(start[i] / sum);
    if (i != pole) start_.push_back(std::sqrt(start[i] / sum) / (1 + std::sqrt(start[pole] / sum)));
  }
}

Doubles Coordinates::values_at(const Doubles& point) const {
  Doubles values(start_values_.size());
  for (const Piece& piece : pieces_) {
    if (piece.constraint.kind == Kind::simplex) {
      simplex_at({&point[piece.coordinate], piece.entries - 1}, piece.pole,
                 {&values[piece.value], piece.entries});
    } else {
      values[piece.value] = number_at(piece.constraint, point[piece.coordinate]);
    }
  }
  return kept_inside(std::move(values));
}

Doubles Coordinates::kept_inside(Doubles values) const {
  for (const Piece& piece : pieces_) {
    const Constraint& constraint = piece.constraint;
    if (constraint.kind == Kind::none) continue;
    double lowest = Limits::min();
    double highest = constraint.kind == Kind::simplex ? std::nextafter(1.0, 0.0) : Limits::max();
    if (constraint.kind == Kind::interval) {
      lowest = std::nextafter(constraint.lower, constraint.upper);
      highest = std::nextafter(constraint.upper, constraint.lower);
    }
    for (double& x : std::span(&values[piece.value], piece.entries)) {
      x = std::clamp(x, lowest, highest);
    }
  }
  return values;
}

Doubles Coordinates::pull_back(const Doubles& point, const Doubles& gradient) const {
  Doubles result(point.size());
  for (const Piece& piece : pieces_) {
    const std::size_t at = piece.coordinate;
    if (piece.constraint.kind == Kind::simplex) {
      pull_back_simplex({&point[at], piece.entries - 1}, piece.pole,
                        {&gradient[piece.value], piece.entries}, {&result[at], piece.entries - 1});
    } else {
      result[at] = slope_at(piece.constraint, point[at]) * gradient[piece.value];
    }
  }
  return result;
}

Doubles Coordinates::reach(const Doubles& point) const {
  Doubles result(point.size(), 1);
  for (const Piece& piece : pieces_) {
    const std::size_t at = piece.coordinate;
    const double scale = piece.constraint.scale;
    if (piece.constraint.kind == Kind::none) {
      result[at] = std::max(std::abs(point[at]), scale);
    } else if (piece.constraint.kind == Kind::interval) {
      result[at] =
          std::max(std::abs(std::sin(2 * point[at])), std::abs(std::sin(2 * start_[at]))) / 2;
    } else if (piece.constraint.kind == Kind::simplex) {
      for (std::size_t i = at; i < at + piece.entries - 1; ++i) {
        result[i] = std::max(std::abs(point[i]), std::sqrt(scale) / 2);
      }
    }
  }
  return result;
}

Doubles Coordinates::sizes(const Doubles& values) const {
  Doubles result = clearances(values);
  for (const Piece& piece : pieces_) {
    for (std::size_t i = piece.value; i < piece.value + piece.entries; ++i) {
      if (piece.constraint.kind == Kind::none) result[i] = std::abs(values[i]);
      result[i] = std::max(result[i], piece.constraint.scale);
    }
  }
  return result;
}

Doubles Coordinates::clearances(const Doubles& values) const {
  Doubles result(values.size());
  for (const Piece& piece : pieces_) {
    for (std::size_t i = piece.value; i < piece.value + piece.entries; ++i) {
      result[i] = clearance(piece.constraint, values[i]);
    }
  }
  return result;
}

Doubles Coordinates::pressures(const Doubles& values, const Doubles& gradient) const {
  Doubles result = gradient;
  for (const Piece& piece : pieces_) {
    const std::size_t at = piece.value;
    const Constraint& constraint = piece.constraint;
    if (constraint.kind == Kind::simplex) {
      const double mean = dot({&values[at], piece.entries}, {&gradient[at], piece.entries});
      for (double& pressure : std::span(&result[at], piece.entries)) pressure -= mean;
    } else if (constraint.kind == Kind::interval &&
               constraint.upper - values[at] < values[at] - constraint.lower) {
      result[at] = -result[at];
    }
  }
  return result;
}

bool Coordinates::has_diverged(const Doubles& values) const {
  return std::ranges::any_of(pieces_, [&](const Piece& piece) {
    const double magnitude = std::abs(values[piece.value]);
    const double scale = std::max({piece.constraint.scale, std::abs(start_values_[piece.value]),
                                   piece.constraint.upper - piece.constraint.lower});
    return !(magnitude < std::min(1e30 * scale, Limits::max()));
  });
}

}  // namespace triad::detail
