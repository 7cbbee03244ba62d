"""The Conan 2 recipe. It packages the checkout that it is in: conan create packaging/conan --build=missing"""

import re
from pathlib import Path

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.build import check_min_cppstd, cross_building, stdcpp_library
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load, rm, rmdir

SOURCES = ("CMakeLists.txt", "LICENSE", "README.md", "cli/*", "client/*", "cmake/*", "docs/*", "examples/*",
           "libreplicate/*", "schemas/*", "server/*", "packaging/conan/ReplicateConan.cmake")
CMAKE_FOLDER = "lib/cmake/replicate"


class Replicate(ConanFile):  # type: ignore[misc]  # Conan has no type annotations.
    name = "replicate"
    description = "Replication middleware for multiplayer games"
    license = "MIT"
    topics = ("networking", "multiplayer", "games")
    package_type = "library"
    settings = ("os", "arch", "compiler", "build_type")
    options = {"shared": [True, False], "with_enet": [True, False], "programs": [True, False]}
    default_options = {"shared": False, "with_enet": True, "programs": False}
    options_description = {
        "with_enet": "Build the UDP transport. Turn it off if the game brings its own",
        "programs": "Build the dedicated server and the client tool",
    }

    def set_version(self) -> None:
        text = load(self, Path(self.recipe_folder, "../../CMakeLists.txt"))
        [self.version] = re.findall(r"project\(replicate VERSION (\S+)", text)

    def export_sources(self) -> None:
        checkout = Path(self.recipe_folder).parents[1]
        for pattern in SOURCES:
            copy(self, pattern, checkout, self.export_sources_folder,
                 excludes=("build*", "*/build", "*/node_modules", "*/__pycache__", "*/obj"))

    def layout(self) -> None:
        cmake_layout(self)

    def requirements(self) -> None:
        # Only the programs link a compiled part of Boost, so a game inherits none of it.
        self.requires("boost/[>=1.81 <2]", visible=False, options={"header_only": not self.has("programs")})
        self.requires("flatbuffers/[>=2.0.8 <26]")
        self.requires("fmt/[>=9 <13]")
        self.requires("libsodium/[~1.0.18]")
        if self.has("with_enet"):
            self.requires("enet/[~1.3.17]")

    def build_requirements(self) -> None:
        if cross_building(self):
            self.tool_requires("flatbuffers/<host_version>")
            # The server's default game has a schema.
            if self.has("programs"):
                self.tool_requires(f"replicate/{self.version}")

    def validate(self) -> None:
        check_min_cppstd(self, 20)
        if self.dependencies["flatbuffers"].options.get_safe("header_only"):
            raise ConanInvalidConfiguration("Replicate needs the schema parser of FlatBuffers, which is not a header")

    def generate(self) -> None:
        dependencies = CMakeDeps(self)
        dependencies.set_property("flatbuffers", "cmake_file_name", "FlatBuffers")
        dependencies.set_property("fmt", "cmake_target_name", "fmt::fmt")
        dependencies.set_property("libsodium", "cmake_file_name", "Sodium")
        dependencies.set_property("libsodium", "cmake_target_name", "Sodium::Sodium")
        # Our own FindENet is used, since the build needs the library's file to keep it apart from a game's ENet.
        dependencies.set_property("enet", "cmake_find_mode", "none")
        dependencies.generate()

        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(
            REPLICATE_ENET=self.has("with_enet"), REPLICATE_BUILD_PROGRAMS=self.has("programs"),
            REPLICATE_BUILD_EXAMPLES=False, REPLICATE_BUILD_TESTS=False, REPLICATE_WEB=False)
        if cross_building(self) and self.has("programs"):
            programs = Path(self.dependencies.build["replicate"].cpp_info.bindir)
            toolchain.cache_variables["REPLICATE_GENERATOR"] = next(programs.glob("replicate-gen*")).as_posix()
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        package = Path(self.package_folder)
        copy(self, "LICENSE", self.source_folder, package / "licenses")
        # Conan writes its own files for CMake and pkg-config, which know where it keeps the dependencies.
        rm(self, "replicateConfig*.cmake", package / CMAKE_FOLDER)
        rm(self, "replicateTargets*.cmake", package / CMAKE_FOLDER)
        rmdir(self, package / "lib/pkgconfig")
        copy(self, "ReplicateConan.cmake", Path(self.source_folder, "packaging/conan"), package / CMAKE_FOLDER)

    def package_info(self) -> None:
        self.cpp_info.set_property("cmake_target_name", "replicate::replicate")
        self.cpp_info.set_property("cmake_build_modules", [f"{CMAKE_FOLDER}/ReplicateConan.cmake"])
        self.cpp_info.set_property("pkg_config_name", "replicate")

        headers = self.cpp_info.components["headers"]
        headers.libdirs = []
        library = self.cpp_info.components["library"]
        library.set_property("cmake_target_name", "replicate::replicate")
        library.set_property("pkg_config_name", "replicate")
        library.libs = ["replicate"]
        library.requires = ["headers", "flatbuffers::flatbuffers", "fmt::fmt", "libsodium::libsodium"]
        if self.has("with_enet"):
            library.requires.append("enet::enet")

        if self.settings.os in ("Linux", "FreeBSD"):  # type: ignore[attr-defined]
            headers.system_libs = ["pthread"]
            library.system_libs = ["dl", "m"]
        # A game in C must link the C++ runtime too.
        if not self.has("shared") and stdcpp_library(self):
            library.system_libs.append(stdcpp_library(self))

    def has(self, option: str) -> bool:
        return bool(getattr(self.options, option))
