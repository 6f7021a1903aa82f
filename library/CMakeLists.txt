add_library(keyarc_library SHARED keyarc.cpp)
target_link_libraries(keyarc_library PRIVATE keyarc_core)
target_include_directories(keyarc_library INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(keyarc_library INTERFACE cxx_std_17)
# Only what the header declares can be linked to, so the core is free to change.
target_link_options(keyarc_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
set_target_properties(keyarc_library PROPERTIES
    OUTPUT_NAME keyarc EXPORT_NAME keyarc VERSION ${PROJECT_VERSION} SOVERSION 0
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Keyarc)
write_basic_package_version_file(KeyarcConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS keyarc_library EXPORT Keyarc)
install(EXPORT Keyarc NAMESPACE Keyarc:: FILE KeyarcConfig.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/KeyarcConfigVersion.cmake DESTINATION ${package_folder})
install(DIRECTORY keyarc TYPE INCLUDE)

add_subdirectory(python)
