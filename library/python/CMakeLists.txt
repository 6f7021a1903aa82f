set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that the module is built for, and that the editor embeds")
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development)
find_package(pybind11 2.10 REQUIRED CONFIG)

function(use_pybind target)
    target_link_libraries(${target} PRIVATE pybind11::headers keyarc_render)
    target_include_directories(${target} SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endfunction()

# These are compiled once, for the module and for the editor. They only pass values on, so they are not worth -O2.
string(REPLACE "-O2" "-Og" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_library(keyarc_bindings STATIC Casts.cpp Editing.cpp Output.cpp ScriptScene.cpp Values.cpp)
compile_in_batches(keyarc_bindings)
use_pybind(keyarc_bindings)
target_compile_definitions(keyarc_bindings PRIVATE KEYARC_VERSION="${PROJECT_VERSION}")

add_library(keyarc_interpreter STATIC Interpreter.cpp)
use_pybind(keyarc_interpreter)
target_link_libraries(keyarc_interpreter PRIVATE keyarc_bindings Python::Python)
target_compile_definitions(keyarc_interpreter PRIVATE KEYARC_PYTHON="${Python_EXECUTABLE}")
qt_add_resources(keyarc_interpreter console PREFIX /python FILES console.py)

# The module is a package, since type checkers look for an installed module's stubs only in one.
set(package ${PROJECT_BINARY_DIR}/python/keyarc)
Python_add_library(keyarc_python MODULE WITH_SOABI module/Module.cpp)
use_pybind(keyarc_python)
target_link_libraries(keyarc_python PRIVATE keyarc_bindings)
target_link_options(keyarc_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:--as-needed)
set_target_properties(keyarc_python PROPERTIES OUTPUT_NAME __init__ LIBRARY_OUTPUT_DIRECTORY ${package})
add_custom_command(TARGET keyarc_python POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONUTF8=1
        ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/stubs.py > ${package}/__init__.pyi
    COMMAND ${CMAKE_COMMAND} -E touch ${package}/py.typed)

set(installed lib/python3/dist-packages/keyarc)
install(TARGETS keyarc_python LIBRARY DESTINATION ${installed})
install(FILES ${package}/__init__.pyi ${package}/py.typed DESTINATION ${installed})
