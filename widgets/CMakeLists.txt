find_package(Qt6 6.4 REQUIRED COMPONENTS Gui Widgets Svg Multimedia 3DCore 3DRender)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Vectors REQUIRED IMPORTED_TARGET librsvg-2.0>=2.52 cairo pangocairo>=1.46)
set(CMAKE_AUTOMOC ON)

# Qt3D is private to this target, so nothing else can name its types.
file(GLOB_RECURSE render_sources CONFIGURE_DEPENDS render/*.cpp media/*.cpp output/*.cpp)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/shaders/*)
add_library(keyarc_render STATIC ${render_sources})
compile_in_batches(keyarc_render)
set_target_properties(keyarc_render PROPERTIES AUTOMOC OFF)
target_link_libraries(keyarc_render PUBLIC keyarc_core Qt6::Gui PRIVATE Qt6::3DCore Qt6::3DRender PkgConfig::Vectors)
# GLib's headers must come before Qt's.
set_source_files_properties(render/SvgPicture.cpp render/flat/Fonts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
qt_add_resources(keyarc_render shaders PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${shaders})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/widgets/(render|media|output)/")
file(GLOB assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg ${PROJECT_SOURCE_DIR}/resources/*.qss
    ${PROJECT_SOURCE_DIR}/resources/examples/*)
add_library(keyarc_widgets STATIC ${sources})
compile_in_batches(keyarc_widgets)
target_link_libraries(keyarc_widgets PUBLIC keyarc_render Qt6::Widgets Qt6::Svg PRIVATE Qt6::Multimedia keyarc_interpreter)
target_precompile_headers(keyarc_widgets PRIVATE
    <Eigen/Geometry> <QtWidgets> <algorithm> <functional> <map> <memory> <optional> <ranges> <span>)
qt_add_resources(keyarc_widgets assets PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${assets})

file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png
    ${PROJECT_SOURCE_DIR}/docs/*.gif)
qt_add_resources(keyarc_widgets manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
