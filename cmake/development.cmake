# For the project's own programs. The library itself is built for any processor, as it is installed.
include(CheckCXXCompilerFlag)

check_cxx_compiler_flag(-march=native TRIAD_HAS_MARCH_NATIVE)
if(TRIAD_HAS_MARCH_NATIVE)
  set(default_simd_flags -march=native)
endif()
set(TRIAD_SIMD_FLAGS "${default_simd_flags}" CACHE STRING
    "Instruction set of the tests, examples and benchmarks")

function(triad_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE triad::triad)
  target_compile_options(${name} PRIVATE ${TRIAD_SIMD_FLAGS})
endfunction()
