#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <triad/estimators/fit/parameters.hpp>
#include <triad/estimators/fit/settings.hpp>

namespace triad::detail {

inline constexpr std::int64_t largest_batch = 1'000'000'000'000;

/// `beta`, or `weights[3]`.
std::string entry_name(const NamedParameter& parameter, std::size_t i);

void check_parameters(const char* caller, const std::vector<NamedParameter>& parameters);
void check_settings(const char* caller, const FitSettings& settings, bool can_set_batch);

}  // namespace triad::detail
