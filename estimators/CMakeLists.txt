triad_layer(estimators src/comparison.cpp src/comparison_table.cpp src/derivative.cpp
            src/estimate.cpp src/exact.cpp src/expectation.cpp src/gradient.cpp src/hidden_steps.cpp
            src/job.cpp src/many_parameters.cpp
            src/options.cpp src/pilot.cpp src/run.cpp src/sampler.cpp src/summary.cpp)
target_link_libraries(triad_estimators PUBLIC triad_distributions)
