# xsimd's headers alone: Debian's xsimd target links to xtl, which is neither installed nor needed.
if(NOT TARGET triad::xsimd)
  add_library(triad::xsimd INTERFACE IMPORTED GLOBAL)
  get_target_property(triad_xsimd_includes xsimd INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(triad::xsimd INTERFACE ${triad_xsimd_includes})
endif()
