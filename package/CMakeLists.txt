install(TARGETS keyarc)
install(FILES keyarc.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES keyarc.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ../resources/icons/keyarc.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(DIRECTORY ../resources/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/keyarc FILES_MATCHING PATTERN *.keyarc)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/keyarc)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/keyarc)

add_custom_command(OUTPUT keyarc.1.gz DEPENDS keyarc.1
    COMMAND gzip -9n < ${CMAKE_CURRENT_SOURCE_DIR}/keyarc.1 > keyarc.1.gz)
add_custom_command(OUTPUT changelog.gz DEPENDS ../CHANGELOG.md
    COMMAND gzip -9n < ${PROJECT_SOURCE_DIR}/CHANGELOG.md > changelog.gz)
add_custom_target(compressed_docs DEPENDS keyarc.1.gz changelog.gz)
add_dependencies(keyarc compressed_docs)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/keyarc)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/keyarc.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME keyarc)
set(CPACK_PACKAGE_CONTACT "The Keyarc project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "keyframe animation editor for 2D and 3D")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Pose, rig and deform things, shape their curves, drag their arcs and ghosts,
see their true motion blur, and export them to glTF with the feet planted.
It includes a small C++ library that plays its scenes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
# These are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "qt6-qpa-plugins, qt6-wayland, qt6-image-formats-plugins, libqt6svg6, libqt6opengl6, libgl1, libgl1-mesa-dri, fonts-inter, \
python3 (>= 3.11), python3-numpy")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS xvfb)
include(CPack)
