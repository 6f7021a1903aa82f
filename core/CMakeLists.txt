find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(meshoptimizer REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_package(TBB REQUIRED)
find_library(CLIPPER_LIBRARY polyclipping REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_library(BASE64_LIBRARY modpbase64 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
qt_wrap_cpp(sources ops/History.h ops/SceneEditor.h)
add_library(keyarc_core STATIC ${sources})
compile_in_batches(keyarc_core)
target_include_directories(keyarc_core PUBLIC ${PROJECT_SOURCE_DIR})
# Only QtCore is on the include path, so the core cannot reach for the window.
target_link_libraries(keyarc_core
    PUBLIC Qt6::Core Eigen3::Eigen
    PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB tinyobjloader::tinyobjloader TBB::tbb
        meshoptimizer::meshoptimizer ${DRACO_LIBRARY} ${BASE64_LIBRARY} ${STB_LIBRARY}
        ${CLIPPER_LIBRARY} ${ZIP_LIBRARY})
target_precompile_headers(keyarc_core PRIVATE
    <Eigen/Geometry> <QHash> <QMap> <QSet> <QStringList> <algorithm> <functional> <map> <memory> <optional> <ranges> <span>)
# The hot loops' vectors never cross a call, so how they would be passed without AVX does not matter.
target_compile_options(keyarc_core PRIVATE -Wno-psabi)
# oneTBB has a function named emit, which Qt's headers define away.
set_source_files_properties(base/Parallel.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
# This is another library's code, which no edit of ours should compile again.
set_source_files_properties(geometry/Solvers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
