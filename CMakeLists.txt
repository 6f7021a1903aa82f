cmake_minimum_required(VERSION 3.25)
project(Keyarc VERSION 0.1.0 LANGUAGES CXX)

option(KEYARC_CORE_ONLY "Build the core library and its tests, without the window" OFF)
option(BUILD_TESTING "Build the tests and the benchmarks" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local> -Wno-missing-field-initializers)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

include(GNUInstallDirs)
include(cmake/Unity.cmake)

add_subdirectory(core)
if(NOT KEYARC_CORE_ONLY)
    add_subdirectory(widgets)
    add_subdirectory(app)
    add_subdirectory(library)
    add_subdirectory(package)
endif()

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
