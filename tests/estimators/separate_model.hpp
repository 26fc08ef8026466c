#pragma once

#include <triad/triad.hpp>

/// The successes in 20 trials whose chance halves after the first success.
triad::Real separate_model(triad::Real p, triad::Rng& rng);
