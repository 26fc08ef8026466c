triad_layer(estimators
            src/control_fit.cpp src/controls.cpp src/derivative.cpp src/differentiator.cpp src/entry_summary.cpp src/estimate.cpp src/exact.cpp
            src/expectation.cpp src/gradient.cpp src/hessian.cpp src/hidden_steps.cpp src/job.cpp
            src/line.cpp src/loss.cpp src/options.cpp src/pilot.cpp src/tuning.cpp src/rare_jumps.cpp src/run.cpp
            src/sampler.cpp src/sharing.cpp src/simulate.cpp src/summary.cpp src/weighted_sums.cpp
            src/workshop.cpp
            src/boundary/boundary_terms.cpp src/boundary/cells.cpp src/boundary/crossing.cpp
            src/boundary/prober.cpp src/boundary/rare_branches.cpp src/boundary/result_steps.cpp
            src/boundary/root_search.cpp src/boundary/root_weight.cpp src/boundary/slopes.cpp
            src/chains/long_run.cpp src/chains/memory.cpp src/chains/script.cpp
            src/comparison/agreement.cpp src/comparison/comparison.cpp
            src/comparison/enumeration.cpp src/comparison/judge.cpp src/comparison/measure.cpp
            src/comparison/result.cpp
            src/diagnostics/breakdown.cpp src/diagnostics/diagnose.cpp
            src/diagnostics/lane_stops.cpp src/diagnostics/rerun.cpp src/diagnostics/text.cpp
            src/diagnostics/user_line.cpp
            src/fit/axes.cpp src/fit/coordinates.cpp src/fit/input_checks.cpp src/fit/matrix.cpp
            src/fit/minimize.cpp src/fit/result.cpp src/fit/round.cpp src/fit/search.cpp
            src/fit/stepper.cpp
            src/processes/birth_density.cpp src/processes/changes.cpp src/processes/checks.cpp
            src/processes/mass_action.cpp src/processes/path_record.cpp src/processes/simulator.cpp
            src/report/canvas.cpp src/report/convergence_plot.cpp src/report/csv.cpp
            src/report/distribution_plot.cpp src/report/figure.cpp src/report/json.cpp
            src/report/kept.cpp src/report/page.cpp src/report/palette.cpp src/report/panel.cpp
            src/report/paths_plot.cpp src/report/records.cpp src/report/save.cpp
            src/report/scale.cpp src/report/sweep_plots.cpp src/report/table.cpp
            src/report/terminal.cpp src/report/text.cpp src/report/trace_plot.cpp
            src/sampling/call.cpp src/sampling/chunks.cpp src/sampling/exchange.cpp
            src/sampling/meter.cpp src/sampling/stages.cpp src/sampling/stopping.cpp
            src/sampling/tally.cpp)

find_library(TRIAD_LIBDW dw REQUIRED)
target_link_libraries(triad_estimators PUBLIC triad_distributions PRIVATE dw)

# Headers alone, and in one source file, so an installed Triad's users do not need it.
target_link_libraries(triad_estimators PRIVATE $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)
