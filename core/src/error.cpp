#include <triad/core/error.hpp>

#include <fmt/format.h>

namespace triad {

ArgumentError::ArgumentError(const Requirement& requirement, double value)
    : ArgumentError(requirement, fmt::format("{}", value)) {}

ArgumentError::ArgumentError(const Requirement& requirement, std::string_view value)
    : Error(fmt::format("{}: {} is {}, but must be {}", requirement.function, requirement.argument,
                        value, requirement.allowed)) {}

void Requirement::operator()(double value) const { throw ArgumentError(*this, value); }
void Requirement::operator()(std::string_view value) const { throw ArgumentError(*this, value); }

}  // namespace triad
