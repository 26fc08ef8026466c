find_package(Catch2 REQUIRED)
find_package(Eigen3 REQUIRED)

# The runner is slow to compile under Catch2 2, so it is built once, without optimisation.
add_library(test_support STATIC support/main.cpp)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC Catch2::Catch2)
target_compile_features(test_support PUBLIC cxx_std_23)
target_compile_options(test_support PRIVATE -O0)

function(triad_test name)
  triad_program(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_support triad_workloads)
  add_test(NAME ${name} COMMAND test_${name})
  if(name STREQUAL core)
    target_precompile_headers(test_core PRIVATE support/catch.hpp <triad/triad.hpp>)
  elseif(NOT other_instruction_set AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(test_${name} REUSE_FROM test_core)
  endif()
endfunction()

triad_test(core core/moments.cpp core/pack.cpp core/parallel.cpp core/random_stream.cpp)
triad_test(ad ad/math.cpp ad/number.cpp ad/reductions.cpp ad/reservoir.cpp)
triad_test(distributions distributions/count_expansion.cpp distributions/edge_cases.cpp distributions/inversion.cpp
           distributions/kernels.cpp distributions/parameters.cpp distributions/user_defined.cpp)
triad_test(conformance distributions/conformance.cpp distributions/reference.cpp
           distributions/continuous_rows.cpp distributions/discrete_rows.cpp
           distributions/gamma_rows.cpp)
triad_test(exact exact/exact.cpp exact/multiprecision.cpp exact/proof.cpp)
triad_test(expectation expectation/eigen.cpp expectation/expectations.cpp
           expectation/many_parameters.cpp)
target_link_libraries(test_expectation PRIVATE Eigen3::Eigen)
triad_test(estimators estimators/comparison.cpp estimators/control_flow.cpp estimators/controls.cpp
           estimators/errors.cpp
           estimators/hybrid.cpp estimators/lanes.cpp estimators/long_runs.cpp estimators/methods.cpp
           estimators/propagate.cpp estimators/real_programs.cpp estimators/separate_model.cpp
           estimators/streams.cpp)
triad_test(boundaries boundaries/event_loops.cpp boundaries/interfaces.cpp
           boundaries/known_answers.cpp boundaries/random_programs.cpp boundaries/refusals.cpp
           boundaries/with_primitives.cpp)
triad_test(gradients gradients/estimator.cpp gradients/hessian.cpp gradients/interface.cpp
           gradients/loss.cpp gradients/recording.cpp)
triad_test(processes processes/closed_forms.cpp processes/errors.cpp processes/generic.cpp
           processes/replays.cpp)
triad_test(chains chains/generic.cpp chains/long_run.cpp chains/metropolis.cpp
           chains/resampling.cpp)
triad_test(fit fit/convergence.cpp fit/interface.cpp)
triad_test(reports reports/comparisons.cpp reports/formats.cpp reports/plots.cpp
           reports/verdicts.cpp)
target_link_libraries(test_reports PRIVATE nlohmann_json::nlohmann_json)
triad_test(eigen eigen/lanes.cpp eigen/products.cpp eigen/solves.cpp)
target_link_libraries(test_eigen PRIVATE Eigen3::Eigen)
triad_test(sampling sampling/coverage.cpp sampling/diagnostics.cpp sampling/lines.cpp
           sampling/stopping.cpp sampling/strata.cpp sampling/textbook.cpp)
set_source_files_properties(sampling/lines.cpp PROPERTIES COMPILE_OPTIONS -g
                            SKIP_PRECOMPILE_HEADERS ON)
triad_test(random_programs estimators/random_programs.cpp)
triad_test(memory estimators/memory.cpp)

# The same source on each narrower instruction set that this machine can run.
include(CheckCXXSourceRuns)
function(triad_instruction_set_test name flag)
  set(TRIAD_SIMD_FLAGS ${flag})
  set(other_instruction_set ON)
  triad_test(${name} core/pack.cpp core/random_stream.cpp estimators/lanes.cpp)
endfunction()
triad_instruction_set_test(portable -DTRIAD_PORTABLE)
foreach(set sse2 avx2)
  check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"${set}\"); }" TRIAD_RUNS_${set})
  if(TRIAD_RUNS_${set})
    triad_instruction_set_test(${set} -m${set})
  endif()
endforeach()

if(TRIAD_MPI)
  find_program(MPIEXEC_EXECUTABLE mpirun REQUIRED)
  # On loopback. Containers run as root, which Open MPI refuses unless told.
  set(mpirun ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe --bind-to none --timeout 120
             --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo)
  triad_program(test_mpi mpi/ranks.cpp)
  target_link_libraries(test_mpi PRIVATE triad::mpi)
  foreach(ranks 1 2 3)
    add_test(NAME mpi_${ranks} COMMAND ${mpirun} -n ${ranks} $<TARGET_FILE:test_mpi>)
  endforeach()
endif()

include(docs.cmake)

add_test(NAME package
         COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                 -DGENERATOR=${CMAKE_GENERATOR} -DWITH_MPI=${TRIAD_MPI}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/package/check.cmake)
