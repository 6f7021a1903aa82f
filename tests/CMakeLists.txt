set(CMAKE_AUTOMOC ON)
# Tests are quicker to build this way, and spend their time in the optimised libraries.
string(REPLACE "-O2" "-O0" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# The generated files that clang-tidy needs in order to read the tests.
add_custom_target(test_mocs)
# Those that run again under the sanitizers.
add_custom_target(sanitized_tests)

# One program for each *Test.cpp under `folder`.
function(add_tests_in folder support)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*Test.cpp)
    foreach(file IN LISTS files)
        cmake_path(GET file STEM name)
        add_executable(${name} ${file})
        target_link_libraries(${name} PRIVATE ${support})
        target_precompile_headers(${name} REUSE_FROM ${support})
        add_dependencies(test_mocs ${name}_autogen)
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 600)
        if(folder STREQUAL core OR name STREQUAL MonkeyTest)
            add_dependencies(sanitized_tests ${name})
            set_tests_properties(${name} PROPERTIES LABELS sanitized
                ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt)
        endif()
    endforeach()
endfunction()

add_library(core_test_support STATIC support/Samples.cpp)
target_link_libraries(core_test_support PUBLIC keyarc_core Qt6::Test)
target_compile_definitions(core_test_support PUBLIC KEYARC_SOURCE="${PROJECT_SOURCE_DIR}")
target_precompile_headers(core_test_support PRIVATE <Eigen/Geometry> <QTest> <functional> <map> <random> <ranges> <span>)
add_tests_in(core core_test_support)
add_test(NAME Layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers)

# libFuzzer comes with Clang, so only the fuzz preset links these.
foreach(reader Scene Bvh Gltf)
    add_executable(${reader}Fuzzer EXCLUDE_FROM_ALL fuzz/${reader}Fuzzer.cpp)
    target_link_libraries(${reader}Fuzzer PRIVATE keyarc_core)
    target_link_options(${reader}Fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()

# All of a benchmark is optimised, since the linker would use its copies of the libraries' templates in place of theirs.
function(add_benchmark name)
    add_executable(${name} ${ARGN})
    target_compile_options(${name} PRIVATE -O2)
    target_link_libraries(${name} PRIVATE keyarc_core)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_benchmark(keyarc-bench bench/Bench.cpp bench/Workloads.cpp)
    add_benchmark(keyarc-file-bench bench/FileBench.cpp)
endif()

# Orocos KDL is only a yardstick for this benchmark.
find_library(KDL_LIBRARY orocos-kdl)
if(KDL_LIBRARY)
    add_benchmark(keyarc-ik-bench EXCLUDE_FROM_ALL bench/IkBench.cpp)
    target_link_libraries(keyarc-ik-bench PRIVATE ${KDL_LIBRARY})
endif()

if(NOT KEYARC_CORE_ONLY)
    add_library(window_test_support STATIC support/ShortcutPage.cpp support/WindowDriver.cpp support/WindowDriver.h)
    target_link_libraries(window_test_support PUBLIC core_test_support keyarc_widgets)
    target_precompile_headers(window_test_support PRIVATE
        <Eigen/Geometry> <QtWidgets> <QTest> <functional> <map> <random> <ranges> <span>)
    add_tests_in(widgets window_test_support)
    add_tests_in(jobs window_test_support)
    # Qt3D and the OpenGL driver leak, and the driver is unloaded before a suppression could name it.
    set_tests_properties(MonkeyTest PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

    add_tests_in(app window_test_support)
    foreach(name CommandLineTest SafetyTest)
        add_dependencies(${name} keyarc)
        set_tests_properties(${name} PROPERTIES ENVIRONMENT KEYARC=$<TARGET_FILE:keyarc>)
    endforeach()
    find_package(Qt6 REQUIRED COMPONENTS Network)
    target_link_libraries(window_test_support PUBLIC Qt6::Network)

    add_test(NAME Install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${PROJECT_BINARY_DIR}/prefix)
    add_test(NAME Installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/installed ${PROJECT_BINARY_DIR}/prefix)
    set_tests_properties(Install PROPERTIES FIXTURES_SETUP prefix)
    set_tests_properties(Installed PROPERTIES FIXTURES_REQUIRED prefix)
    # So that the compiler's warnings and clang-tidy see it too.
    add_executable(outside package/outside/Outside.cpp)
    target_link_libraries(outside PRIVATE keyarc_library)

    add_executable(keyarc-pictures pictures/Pictures.cpp)
    target_link_libraries(keyarc-pictures PRIVATE window_test_support)
    target_precompile_headers(keyarc-pictures REUSE_FROM window_test_support)

    add_benchmark(keyarc-window-bench
        bench/WindowBench.cpp bench/WindowTiming.cpp support/Samples.cpp support/WindowDriver.cpp support/WindowDriver.h)
    target_link_libraries(keyarc-window-bench PRIVATE keyarc_widgets Qt6::Test)
    target_compile_definitions(keyarc-window-bench PRIVATE KEYARC_SOURCE="${PROJECT_SOURCE_DIR}")
    add_dependencies(keyarc-window-bench keyarc)
endif()
