#include "separate_model.hpp"

triad::Real separate_model(triad::Real p, triad::Rng& rng) {
  triad::Real successes = 0;
  for (int i = 0; i < 20; ++i) successes += rng.sample(triad::Bernoulli(successes > 0 ? p / 2 : p));
  return successes;
}
