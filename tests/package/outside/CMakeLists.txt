cmake_minimum_required(VERSION 3.16)
project(Outside LANGUAGES CXX)

find_package(Keyarc 0.1 REQUIRED)
add_executable(outside Outside.cpp)
target_link_libraries(outside PRIVATE Keyarc::keyarc)
