#include "conformance.hpp"

// clang-format off
ROW(discrete, Bernoulli, (t[0]), PARAMETERS({0.3, 0.8}), 0, 1, x == 1 ? t[0] : 1 - t[0])
ROW(discrete, BernoulliLogit, (t[0]), PARAMETERS({-0.7, 2}), 0, 1, exp(x * t[0]) / (1 + exp(t[0])))
ROW(discrete, Binomial, (t[0], t[1]), PARAMETERS({9, 12, Role::whole}, {0.35, 0.8}), 0, t[0],
    choose(t[0], x) * pow(t[1], x) * pow(1 - t[1], t[0] - x))
ROW(discrete, Categorical, (t[0], t[1], t[2]), PARAMETERS({0.5, 2}, {1, 0.1}, {1.5, 0.25}), 0, 2,
    t[static_cast<std::size_t>(x)] / (t[0] + t[1] + t[2]))
ROW(discrete, CategoricalLogit, (t), PARAMETERS({0.5, 2}, {-1, 0.1}, {0.2, -3}), 0, 2,
    exp(t[static_cast<std::size_t>(x)]) / (exp(t[0]) + exp(t[1]) + exp(t[2])))
ROW(discrete, DiscreteUniform, (t[0], t[1]), PARAMETERS({-2, 1, Role::whole}, {4, 7, Role::whole}), t[0], t[1],
    1 / (t[1] - t[0] + 1))
ROW(discrete, Geometric, (t[0]), PARAMETERS({0.4, 0.7}), 0, 260, t[0] * pow(1 - t[0], x))
ROW(discrete, Hypergeometric, (t[0], t[1], t[2]),
    PARAMETERS({7, 12, Role::whole}, {5, 4, Role::whole}, {8, 6, Role::whole}),
    std::max<Big>(0, t[2] - t[1]), std::min(t[0], t[2]),
    choose(t[0], x) * choose(t[1], t[2] - x) / choose(t[0] + t[1], t[2]))
ROW(discrete, NegativeBinomial, (t[0], t[1]), PARAMETERS({2.5, 4}, {0.55, 0.7}), 0, 180,
    choose(x + t[0] - 1, x) * pow(t[1], t[0]) * pow(1 - t[1], x))
ROW(discrete, Poisson, (t[0]), PARAMETERS({2.5, 1}), 0, 70, exp(-t[0]) * pow(t[0], x) / gamma(x + 1))
ROW(discrete, Multinomial, (t[0], std::array{t[1], t[2], t[3]}),
    PARAMETERS({6, 9, Role::whole}, {0.5, 2}, {1, 0.25}, {1.5, 0.5}), 0, t[0],
    choose(t[0], x) * pow(t[2], x) * pow(t[1] + t[3], t[0] - x) / pow(t[1] + t[2] + t[3], t[0]))
// clang-format on
