# What `cmake --install` lays out. No installed file names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(data_dir "${CMAKE_INSTALL_DATADIR}/scarp")
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/scarp")

# Builds what is installed, and no test.
add_custom_target(scarp_installed)
add_dependencies(scarp_installed ${scarp_libraries})

install(TARGETS ${scarp_libraries} EXPORT scarp INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY renderer/include/ src/include/ TYPE INCLUDE)
install(FILES "${generated_dir}/shaders/shading/lighting.glsl" DESTINATION "${data_dir}/shaders")
install(FILES LICENSE TYPE DOC RENAME copyright)

# The library's own dependencies are private, so the exported target is the whole package.
install(EXPORT scarp NAMESPACE scarp:: FILE scarpConfig.cmake DESTINATION "${config_dir}")
# A project that asks for an earlier version gets this one; CHANGELOG.md lists the exceptions.
write_basic_package_version_file("${generated_dir}/scarpConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
install(FILES "${generated_dir}/scarpConfigVersion.cmake" DESTINATION "${config_dir}")

file(RELATIVE_PATH libdir_to_includedir
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
foreach(library IN LISTS scarp_libraries)
  if(SCARP_WINDOWS_PREFIX) # The files would name libraries that are not in the zip.
    break()
  endif()
  get_target_property(name ${library} OUTPUT_NAME)
  get_target_property(needed ${library} LINK_LIBRARIES)
  list(TRANSFORM needed PREPEND -l REGEX "^[a-z]")
  list(JOIN needed " " needed)
  configure_file(cmake/scarp.pc.in "${generated_dir}/${name}.pc" @ONLY)
  install(FILES "${generated_dir}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()

if(TARGET scarp_program)
  add_dependencies(scarp_installed scarp_program)
  install(TARGETS scarp_program)
  if(WIN32)
    install(TARGETS scarp_console)
  elseif(NOT APPLE)
    install(FILES src/app/desktop/scarp.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
    install(FILES src/app/desktop/scarp.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages")
    install(FILES src/app/desktop/scarp.png
      DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/256x256/apps")
  endif()
  install(FILES LICENSE-font TYPE DOC RENAME copyright-font)
  # Dear ImGui is linked statically, so its notice goes along.
  find_file(SCARP_IMGUI_NOTICE NAMES LICENSE.txt copyright NO_DEFAULT_PATH
    PATHS "${SCARP_IMGUI_DIR}" /usr/share/doc/libimgui-dev)
  if(SCARP_IMGUI_NOTICE)
    install(FILES "${SCARP_IMGUI_NOTICE}" TYPE DOC RENAME copyright-imgui)
  endif()
  install(DIRECTORY data/ DESTINATION "${data_dir}/data")
endif()

# These come from running the program, which a cross build cannot do.
if(TARGET scarp_program AND NOT CMAKE_CROSSCOMPILING)
  set(help_dir "${generated_dir}/help")
  file(GLOB help_scripts CONFIGURE_DEPENDS cmake/help/*)
  add_custom_command(
    OUTPUT "${help_dir}/scarp.bash" "${help_dir}/_scarp"
    COMMAND sh "${PROJECT_SOURCE_DIR}/cmake/help/generate.sh" "$<TARGET_FILE:scarp_program>"
            "${help_dir}"
    DEPENDS scarp_program ${help_scripts}
    COMMENT "Writing the manual pages and the shell completions"
    VERBATIM)
  add_custom_target(scarp_help ALL DEPENDS "${help_dir}/_scarp")
  add_dependencies(scarp_installed scarp_help)
  install(DIRECTORY "${help_dir}/man1" TYPE MAN)
  install(FILES "${help_dir}/scarp.bash" RENAME scarp
    DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  install(FILES "${help_dir}/_scarp" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
endif()
