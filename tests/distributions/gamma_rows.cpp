#include "conformance.hpp"

// clang-format off
ROW(continuous, Gamma, (t[0], t[1]), PARAMETERS({0.75, 9}, {1.25, 0.5}), 0, 200,
    pow(x / t[1], t[0] - 1) * exp(-x / t[1]) / (gamma(t[0]) * t[1]))
ROW(continuous, Beta, (t[0], t[1]), PARAMETERS({0.75, 3}, {2.5, 1.25}), 0, 1,
    pow(x, t[0] - 1) * pow(1 - x, t[1] - 1) * gamma(t[0] + t[1]) / (gamma(t[0]) * gamma(t[1])))
ROW(continuous, Dirichlet, (t), PARAMETERS({0.5, 3}, {1.5, 4}, {1.25, 0.75}), 0, 1,
    pow(x, t[1] - 1) * pow(1 - x, t[0] + t[2] - 1) * gamma(t[0] + t[1] + t[2]) / (gamma(t[1]) * gamma(t[0] + t[2])))
ROW(continuous, StudentT, (t[1], t[0], t[2]), PARAMETERS({0.5, -1}, {40, 60}, {0.75, 0.5}), -110, 110,
    gamma((t[1] + 1) / 2) / (gamma(t[1] / 2) * sqrt(t[1] * pi()) * t[2]) *
        pow(1 + pow((x - t[0]) / t[2], 2) / t[1], -(t[1] + 1) / 2))
// clang-format on
