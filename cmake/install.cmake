include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/triad)
install(TARGETS triad EXPORT triad)
install(EXPORT triad NAMESPACE triad:: FILE triad-targets.cmake DESTINATION ${package_dir})
if(TRIAD_MPI)
  install(EXPORT triad_mpi NAMESPACE triad:: FILE triad-mpi-targets.cmake DESTINATION ${package_dir})
endif()
configure_package_config_file(cmake/triad-config.cmake.in triad-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(triad-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/triad-config.cmake
              ${PROJECT_BINARY_DIR}/triad-config-version.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)
