triad_layer(estimators src/comparison.cpp src/comparison_table.cpp src/derivative.cpp
            src/estimate.cpp src/hidden_steps.cpp src/job.cpp src/pilot.cpp src/replay.cpp
            src/run.cpp src/sampler.cpp)
target_link_libraries(triad_estimators PUBLIC triad_distributions)
