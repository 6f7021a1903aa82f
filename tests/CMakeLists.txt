find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
# Tests are quicker to build this way, and spend their time in the optimised libraries.
string(REPLACE "-O2" "-O0" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# The generated files that clang-tidy needs in order to read the tests.
add_custom_target(test_mocs)

# One program for these *Test.cpp, and a CTest test for each, which has the program's name as its label.
function(add_test_program program support)
    cmake_parse_arguments(PARSE_ARGV 2 "" "" "MAIN;LAUNCHER" "FILES")
    add_executable(${program} ${_MAIN} ${_FILES})
    compile_in_batches(${program})
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    target_link_libraries(${program} PRIVATE ${support})
    # First, so that the linker keeps the core's optimised copies of templates, and not the tests'.
    target_link_options(${program} PRIVATE LINKER:--whole-archive,$<TARGET_FILE:keyarc_core>,--no-whole-archive)
    target_precompile_headers(${program} REUSE_FROM ${support})
    add_dependencies(test_mocs ${program}_autogen)
    foreach(file IN LISTS _FILES)
        cmake_path(GET file STEM name)
        add_test(NAME ${name} COMMAND ${_LAUNCHER} $<TARGET_FILE:${program}> ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 1800 LABELS ${program})
    endforeach()
endfunction()

add_library(source_path OBJECT support/SourcePath.cpp)
target_link_libraries(source_path PRIVATE keyarc_core)
target_compile_definitions(source_path PRIVATE KEYARC_SOURCE="${PROJECT_SOURCE_DIR}")

add_library(core_test_support STATIC support/Registry.cpp support/Reopening.cpp support/Samples.cpp support/Repertory.cpp support/Walker.cpp
    $<TARGET_OBJECTS:source_path>)
target_link_libraries(core_test_support PUBLIC keyarc_core Qt6::Test)
target_precompile_headers(core_test_support PRIVATE <Eigen/Geometry> <QTest> <functional> <map> <random> <ranges> <span>)
file(GLOB_RECURSE core_tests CONFIGURE_DEPENDS core/*Test.cpp)
add_test_program(core-tests core_test_support MAIN support/CoreMain.cpp FILES ${core_tests})
add_test(NAME Layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers)

# libFuzzer comes with Clang, so only the fuzz preset links these.
foreach(reader Scene Bvh Gltf Fbx Svg Psd OpenRaster)
    add_executable(${reader}Fuzzer EXCLUDE_FROM_ALL fuzz/${reader}Fuzzer.cpp)
    target_link_libraries(${reader}Fuzzer PRIVATE keyarc_core)
    target_link_options(${reader}Fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()

# All of a benchmark is optimised, since the linker would use its copies of the libraries' templates in place of theirs.
function(add_benchmark name)
    add_executable(${name} ${ARGN})
    compile_in_batches(${name})
    target_compile_options(${name} PRIVATE -O2)
    target_link_libraries(${name} PRIVATE keyarc_core)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_benchmark(keyarc-bench bench/Bench.cpp bench/Workloads.cpp)
    add_benchmark(keyarc-file-bench bench/FileBench.cpp)
    add_benchmark(keyarc-pose-bench bench/PoseBench.cpp)
    add_library(bench_scenes STATIC bench/Production.cpp support/Samples.cpp support/Walker.cpp)
    compile_in_batches(bench_scenes)
    target_compile_options(bench_scenes PRIVATE -O2)
    target_link_libraries(bench_scenes PUBLIC keyarc_core)
    foreach(subject Physics Shot)
        string(TOLOWER keyarc-${subject}-bench name)
        add_benchmark(${name} bench/${subject}Bench.cpp)
        target_link_libraries(${name} PRIVATE bench_scenes)
    endforeach()
endif()

# Orocos KDL is only a yardstick for this benchmark.
find_library(KDL_LIBRARY orocos-kdl)
if(KDL_LIBRARY)
    add_benchmark(keyarc-ik-bench EXCLUDE_FROM_ALL bench/IkBench.cpp)
    target_link_libraries(keyarc-ik-bench PRIVATE ${KDL_LIBRARY})
endif()

if(NOT KEYARC_CORE_ONLY)
    set(window_driver support/SoleInput.cpp support/WindowDriver.cpp support/WindowDriver.h)
    add_library(window_test_support STATIC support/ReferencePages.cpp ${window_driver})
    target_link_libraries(window_test_support PUBLIC core_test_support keyarc_widgets)
    target_precompile_headers(window_test_support PRIVATE
        <Eigen/Geometry> <QtWidgets> <QTest> <functional> <map> <random> <ranges> <span>)
    set_target_properties(window_test_support PROPERTIES AUTOMOC ON)
    find_package(Qt6 REQUIRED COMPONENTS Network)
    target_link_libraries(window_test_support PUBLIC Qt6::Network)

    set(on_display MAIN support/WindowMain.cpp LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/on-display)
    file(GLOB_RECURSE window_tests CONFIGURE_DEPENDS widgets/*Test.cpp jobs/*Test.cpp app/*Test.cpp)
    list(FILTER window_tests EXCLUDE REGEX MonkeyTest)
    add_test_program(window-tests window_test_support ${on_display} FILES ${window_tests})
    add_dependencies(window-tests keyarc)
    # The longest start first, so that no core waits at the end.
    set_tests_properties(OneDoorTest PanelsTest PROPERTIES COST 200)

    # Apart, since it is the one test of the window that is also built with the sanitizers.
    add_test_program(monkey window_test_support ${on_display} FILES jobs/MonkeyTest.cpp)
    # Qt3D and the OpenGL driver leak, and the driver is unloaded before a suppression could name it.
    set_tests_properties(MonkeyTest PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 COST 100)

    add_test(NAME Python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on-display ${Python_EXECUTABLE} -B -m pytest -q
        -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(Python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python COST 50)

    add_test(NAME Install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${PROJECT_BINARY_DIR}/prefix)
    add_test(NAME Installed
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on-display ${CMAKE_CURRENT_SOURCE_DIR}/package/installed ${PROJECT_BINARY_DIR}/prefix)
    set_tests_properties(Install PROPERTIES FIXTURES_SETUP prefix)
    set_tests_properties(Installed PROPERTIES FIXTURES_REQUIRED prefix)
    # So that the compiler's warnings and clang-tidy see it too.
    add_executable(outside package/outside/Outside.cpp)
    target_link_libraries(outside PRIVATE keyarc_library)

    add_executable(keyarc-pictures pictures/Pictures.cpp)
    target_link_libraries(keyarc-pictures PRIVATE window_test_support)
    target_precompile_headers(keyarc-pictures REUSE_FROM window_test_support)

    foreach(subject Window Review)
        string(TOLOWER keyarc-${subject}-bench name)
        add_benchmark(${name}
            bench/${subject}Bench.cpp bench/WindowTiming.cpp support/Samples.cpp ${window_driver})
        set_target_properties(${name} PROPERTIES AUTOMOC ON)
        target_link_libraries(${name} PRIVATE keyarc_widgets Qt6::Test)
    endforeach()
    add_dependencies(keyarc-window-bench keyarc)
    add_benchmark(keyarc-growth-bench bench/GrowthBench.cpp bench/Preparations.cpp)
    target_link_libraries(keyarc-growth-bench PRIVATE bench_scenes keyarc_widgets)
endif()
