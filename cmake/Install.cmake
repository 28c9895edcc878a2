# Each component has an export file of its own, so that a user needs only the dependencies of what they ask for.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tenon)
set(webgpu_dir ${CMAKE_INSTALL_LIBDIR}/tenon/webgpu)

install(DIRECTORY include/tenon TYPE INCLUDE)
foreach(component IN LISTS TENON_COMPONENTS)
  install(TARGETS tenon_${component} EXPORT tenon-${component})
  install(EXPORT tenon-${component} NAMESPACE tenon:: DESTINATION ${package_dir})
endforeach()

# No distribution packages a WebGPU library, so the one that tenon was built with goes along, in a private folder.
if(TENON_BUNDLE_WEBGPU AND TARGET tenon_webgpu AND NOT EMSCRIPTEN)
  file(GLOB webgpu_headers ${WebGPU_INCLUDE_DIR}/webgpu.h ${WebGPU_INCLUDE_DIR}/wgpu.h)
  file(REAL_PATH ${WebGPU_LIBRARY} webgpu_library)
  cmake_path(GET WebGPU_LIBRARY FILENAME webgpu_name)
  install(FILES ${webgpu_headers} DESTINATION ${webgpu_dir}/include)
  install(FILES ${webgpu_library} DESTINATION ${webgpu_dir}/lib RENAME ${webgpu_name})
endif()

if(TARGET tenon)
  file(RELATIVE_PATH to_webgpu ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/tenon/webgpu/lib)
  set_target_properties(tenon PROPERTIES EXPORT_NAME cli)
  if(TENON_BUNDLE_WEBGPU)
    set_property(TARGET tenon APPEND PROPERTY INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_webgpu}")
  endif()
  install(TARGETS tenon EXPORT tenon-cli)
  install(EXPORT tenon-cli NAMESPACE tenon:: DESTINATION ${package_dir})
endif()

configure_package_config_file(cmake/tenon-config.cmake.in tenon-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS webgpu_dir NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(tenon-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/tenon-config.cmake ${PROJECT_BINARY_DIR}/tenon-config-version.cmake
  cmake/TenonShaders.cmake cmake/FindD3D12Headers.cmake cmake/FindEpoxy.cmake cmake/FindWebGPU.cmake
  DESTINATION ${package_dir})
install(DIRECTORY docs/ TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The tenon project")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libfmt-dev, libhwy-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "glslang-dev, spirv-tools, libspirv-cross-c-shared-dev, libepoxy-dev, libvulkan-dev, mesa-vulkan-drivers, libegl1")
  include(CPack)
endif()
