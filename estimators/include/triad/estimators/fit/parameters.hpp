// What a fit searches over: named numbers and vectors, each with a start and a constraint.
#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace triad {

/// Made by one of the four functions below. End points are excluded.
struct Constraint {
  enum class Kind { none, positive, interval, simplex };

  Kind kind = Kind::none;
  double lower = 0;
  double upper = 0;
  double scale = 0;  ///< 0 takes it from the start.
};

/// Any number. Its scale is the start's magnitude, or 1 for a start of 0.
inline Constraint unconstrained() { return {}; }

/// Any number, with first steps and the tolerance measured against `scale`.
Constraint unconstrained(double scale);

inline Constraint positive() { return {.kind = Constraint::Kind::positive}; }

Constraint between(double lower, double upper);

/// Positive entries that sum to 1.
inline Constraint simplex() { return {.kind = Constraint::Kind::simplex}; }

/// `{"rate", 1.5, triad::positive()}`, or `{"shares", {0.2, 0.8}, triad::simplex()}`.
struct NamedParameter {
  NamedParameter(std::string called, double number, Constraint allowed = {})
      : name(std::move(called)), start{number}, constraint(allowed), is_vector(false) {}
  NamedParameter(std::string called, std::vector<double> numbers, Constraint allowed = {})
      : name(std::move(called)), start(std::move(numbers)), constraint(allowed) {}
  NamedParameter(std::string called, std::initializer_list<double> numbers, Constraint allowed = {})
      : name(std::move(called)), start(numbers), constraint(allowed) {}

  std::string name;
  std::vector<double> start;
  Constraint constraint;
  bool is_vector = true;
};

}  // namespace triad
