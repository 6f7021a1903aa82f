find_package(nlohmann_json 3.11 REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(assimp 5.2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(keyarc_core STATIC ${sources})
target_include_directories(keyarc_core PUBLIC ${PROJECT_SOURCE_DIR})
# Only QtCore is on the include path, so the core cannot reach for the window.
target_link_libraries(keyarc_core
    PUBLIC Qt6::Core Eigen3::Eigen
    PRIVATE nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF assimp::assimp)
target_precompile_headers(keyarc_core PRIVATE
    <Eigen/Geometry> <QHash> <QMap> <QSet> <QStringList> <algorithm> <functional> <map> <memory> <optional> <ranges> <span>)
