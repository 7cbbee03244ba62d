"""Stands in for a recipe of ConanCenter: it has that recipe's name and CMake targets, and the system's library."""

from conan import ConanFile


class StandIn(ConanFile):
    package_type = "shared-library"
    options = {"header_only": [True, False]}
    default_options = {"header_only": False}

    def package_info(self):
        parts = [self.cpp_info]
        if self.name == "boost":
            self.cpp_info.set_property("cmake_file_name", "Boost")
            parts = [self.cpp_info.components["headers"]]
            parts[0].set_property("cmake_target_name", "Boost::headers")
            if not self.options.header_only:
                parts.append(self.cpp_info.components["program_options"])
                parts[1].set_property("cmake_target_name", "Boost::program_options")
                parts[1].system_libs = ["boost_program_options"]
        else:
            self.cpp_info.system_libs = [self.name.removeprefix("lib")]
        if self.name == "fmt":
            self.cpp_info.defines = ["FMT_SHARED"]
        if self.name == "flatbuffers":
            self.cpp_info.set_property("cmake_target_name", "flatbuffers::flatbuffers_shared")
        for part in parts:
            part.includedirs = part.libdirs = part.bindirs = []
